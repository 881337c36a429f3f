//! `--junit`: the XML from which CI services show a suite's results.

use super::case::{Case, Status};
use anyhow::{Context, Result};
use retake_shell::{Output, svg_text};
use std::fs;
use std::io::Write;
use std::path::Path;

/// Opens the report before any take runs. In CI its folder is often not there yet.
pub fn open(path: &Path) -> Result<Output> {
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder).with_context(|| format!("cannot make {}", folder.display()))?;
    }
    Output::text(path)
}

pub fn write(mut out: Output, cases: &[Case]) -> Result<()> {
    let count = |status| cases.iter().filter(|case| case.status == status).count();
    let totals = format!(
        r#"name="retake verify" tests="{}" failures="{}" errors="{}" time="{:.3}""#,
        cases.len(),
        count(Status::Fail),
        count(Status::Error),
        cases.iter().map(|case| case.seconds).sum::<f64>()
    );
    writeln!(out, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
    writeln!(out, "<testsuites {totals}>\n  <testsuite {totals}>")?;
    cases.iter().try_for_each(|case| write_case(&mut out, case))?;
    writeln!(out, "  </testsuite>\n</testsuites>")?;
    out.finish()
}

fn write_case(out: &mut Output, case: &Case) -> Result<()> {
    let (name, seconds) = (attribute(&case.take), case.seconds);
    writeln!(
        out,
        r#"    <testcase classname="takes" name="{name}" file="{name}" time="{seconds:.3}">"#
    )?;
    let stats = case.stats.iter().map(|stat| format!("{} = {}\n", stat.name, stat.value));
    let mut output = String::from_iter(stats);
    let tag = match case.status {
        Status::Fail => Some("failure"),
        Status::Error => Some("error"),
        Status::Pass | Status::Updated => None,
    };
    if let Some(tag) = tag {
        let message = attribute(case.faults.first().map_or("", String::as_str));
        writeln!(out, r#"      <{tag} message="{message}">{}</{tag}>"#, text(&case.details()))?;
        writeln!(out, "      <system-err>{}</system-err>", text(&case.last_words))?;
    } else {
        output += &case.details();
    }
    // GitLab and Jenkins show such a file beside the test.
    output.extend(case.evidence.iter().map(|path| format!("[[ATTACHMENT|{path}]]\n")));
    Ok(writeln!(out, "      <system-out>{}</system-out>\n    </testcase>", text(&output))?)
}

fn text(lines: &str) -> String {
    Vec::from_iter(lines.lines().map(svg_text)).join("\n")
}

fn attribute(line: &str) -> String {
    svg_text(line).replace('"', "&quot;")
}
