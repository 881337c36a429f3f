//! Changing GLSL that counts in pixels, so that it counts in the game's when it is drawn larger.

use std::ffi::CStr;

/// The uniform: the scale less one, since it is 0 until it is set.
pub const EXTRA: &CStr = c"retake_extra";

/// It may be put in several branches, and counts in the first that is taken.
const DECLARATION: &str = "#ifndef RETAKE_EXTRA\n#define RETAKE_EXTRA\n#ifdef GL_ES\n\
    uniform highp float retake_extra;\n#else\nuniform float retake_extra;\n#endif\n#endif\n";
const PLACE: &str = "(gl_FragCoord / vec4(vec2(1.0 + retake_extra), 1.0, 1.0))";
const NEW_MAIN: &str =
    "#undef main\nvoid main() { retake_main(); gl_PointSize *= 1.0 + retake_extra; }\n";

/// The kinds of shader that know of pixels.
#[derive(Clone, Copy, PartialEq)]
pub enum Stage {
    /// It sets the size of points.
    Vertex,
    /// It reads where its pixel is.
    Fragment,
}

/// The source to compile instead, if this one counts in pixels.
pub fn scaled(source: &str, stage: Stage) -> Option<String> {
    let is_vertex = stage == Stage::Vertex;
    let counts = |line: &str| match stage {
        Stage::Vertex => line.contains("gl_PointSize") && source.contains("main"),
        // A texel of an enlarged texture is at the real place.
        Stage::Fragment => {
            line.contains("gl_FragCoord")
                && !line.contains("texelFetch")
                && !line.contains("vec4 gl_")
        }
    };
    let lines = Vec::from_iter(source.lines());
    lines.iter().find(|line| counts(line))?;

    // Those two must come before any declaration, and may be within conditions.
    let is_heading =
        |line: &&str| ["version", "extension"].iter().any(|it| directive(line).starts_with(it));
    let (headings, rest) =
        lines.split_at(lines.iter().rposition(is_heading).map_or(0, |last| last + 1));
    let mut out = String::from_iter(headings.iter().flat_map(|line| [line, "\n"]));
    out += if is_vertex { "#define main retake_main\n" } else { "" };
    out += DECLARATION;
    let mut depth = 0;
    for line in rest {
        out += &if counts(line) { line.replace("gl_FragCoord", PLACE) } else { line.to_string() };
        out += "\n";
        match directive(line) {
            word if word.starts_with("if") => depth += 1,
            word if word.starts_with("endif") && depth > 0 => depth -= 1,
            word if depth == 0 && (word.starts_with("endif") || word.starts_with("el")) => {
                out += if is_vertex { "#define main retake_main\n" } else { "" };
                out += DECLARATION;
            }
            _ => {}
        }
    }
    Some(out + if is_vertex { NEW_MAIN } else { "" })
}

/// What follows a line's `#`, if it begins with one.
fn directive(line: &str) -> &str {
    line.trim_start().strip_prefix('#').unwrap_or_default().trim_start()
}

#[test]
fn the_uniform_is_declared_after_the_extensions_whichever_branch_is_taken() {
    let source = "#version 120\n#ifdef A\n#extension B : enable\n#endif\n#if C\n#endif\n\
        vec2 at = gl_FragCoord.xy;\nvec4 under = texelFetch(t, ivec2(gl_FragCoord.xy), 0);";
    let changed = scaled(source, Stage::Fragment).unwrap();
    let expected = "#version 120\n#ifdef A\n#extension B : enable\n@#endif\n@#if C\n#endif\n\
        vec2 at = $.xy;\nvec4 under = texelFetch(t, ivec2(gl_FragCoord.xy), 0);\n";
    assert_eq!(changed.replace(DECLARATION, "@").replace(PLACE, "$"), expected);
    assert_eq!(scaled(source, Stage::Vertex), None);
}
