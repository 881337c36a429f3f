//! The page, in a real Chromium.

use super::View;
use crate::hook::{record, steps};
use crate::support::{Scratch, Tab, wait_until};
use crate::video::media::Decoded;
use serde_json::json;

const GAME: &str = "./sdl-game callback";
const MARKUP: &str = "<img/src=x/onerror=alert(1)>";

/// The step that `sdl-game` has drawn in the picture's top row.
const STEP: &str = "[...Array(16).keys()].reduce((sum, bit) => \
    sum + (($('#picture').getContext('2d').getImageData(bit * 10 + 5, 5, 1, 1).data[1] > 128) << bit), 0)";

/// Notes the peak of each piece of sound that the page starts.
const LISTEN: &str = "(window.peaks = [], AudioBufferSourceNode.prototype.start = function () { \
    peaks.push(Math.max(...this.buffer.getChannelData(0))) }, 0)";

fn open(scratch: &Scratch, arguments: &str) -> (View, Tab) {
    let script = format!(
        "10 press right\n20 release right\n30 tap space\n70 marker boss\n90 marker {MARKUP}\n200 end"
    );
    record(scratch, &script, GAME).ok();
    let (view, mut tab) =
        (View::start(scratch, &format!("a.take {arguments} -- {GAME}")), Tab::new());
    tab.open(&view.address);
    tab.until("$('#key-list dt') && $('#status').textContent === 'Preview ready'");
    (view, tab)
}

/// Requires that the picture comes to be this frame's, by its pixels.
#[track_caller]
fn shows(tab: &mut Tab, frame: u64) {
    assert_eq!(tab.eval("$('#frame').textContent"), format!("frame {frame}"));
    tab.until(&format!("$('#picture').dataset.frame === '{frame}'"));
    assert_eq!(tab.eval(STEP), frame);
}

fn go_to(tab: &mut Tab, moment: &str, frame: u64) {
    tab.press("g");
    tab.command("Input.insertText", json!({ "text": moment }));
    tab.press("Enter");
    tab.until("document.activeElement === document.body");
    shows(tab, frame);
}

#[test]
fn the_player_steps_jumps_plays_and_scrubs_to_exact_frames() {
    let scratch = Scratch::with_sdl_game();
    let (_view, mut tab) = open(&scratch, "");
    for (keys, frame) in [
        ("ArrowLeft", 0),
        ("ArrowRight", 1),
        ("Shift+ArrowRight ArrowRight ArrowRight", 63),
        ("ArrowRight", 64),
        ("ArrowLeft", 63),
        ("ArrowDown ArrowDown ArrowUp", 70),
        ("End ArrowRight", 199),
    ] {
        tab.press(keys);
        shows(&mut tab, frame);
    }
    for (moment, frame) in [("0:02.5", 150), (MARKUP, 90), ("15", 15)] {
        go_to(&mut tab, moment, frame);
    }
    assert_eq!(
        tab.eval("[...document.querySelectorAll('.held')].map((it) => it.textContent)"),
        json!(["right"])
    );
    assert_eq!(
        tab.eval("[document.images.length, $('#markers').lastChild.value]"),
        json!([1, MARKUP])
    );

    tab.click("#tracks", 120.5 / 200.0);
    shows(&mut tab, 120);
    // A quarter of the take shows, with the playhead where it was.
    tab.press("+ +");
    tab.click("#tracks", 0.5 / 50.0);
    shows(&mut tab, 90);

    tab.eval(LISTEN);
    for (keys, end) in [("j", 0), ("Space", 199)] {
        tab.press(keys);
        tab.until("!$('#play').classList.contains('on')");
        shows(&mut tab, end);
    }
    // No picture comes between these keys, so playing cannot reach an end.
    let shuttle = "[...'llljjk'].map((key) => \
                   (dispatchEvent(new KeyboardEvent('keydown', { key })), $('#speed').value)).join()";
    assert_eq!(tab.eval(shuttle), "1,2,4,-1,-2,-2");
    // Only the first second has the beep. A busy machine may skip it.
    wait_until("the beep is heard", || {
        tab.press("Home l");
        tab.until("parseInt($('#frame').textContent.slice(6)) > 40");
        tab.press("k");
        tab.eval("peaks.some((peak) => peak > 0.1)") == true
    });
    assert_eq!(tab.eval("$('#play').className"), "icon primary");
    assert_eq!(tab.errors, [""; 0]);
}

#[test]
fn shots_are_saved_at_once_and_the_buttons_run_their_commands() {
    let scratch = Scratch::with_sdl_game();
    let (header, own) = ("Source;Idea;From;To\n", format!("../a.take;{MARKUP};boss;72\n"));
    scratch.write("cuts/list.csv", format!("{header}{own}"));
    let (view, mut tab) = open(&scratch, "--shots cuts/list.csv");
    let mut lists = |act: &dyn Fn(&mut Tab), rows: &[&str]| {
        act(&mut tab);
        let wanted = format!("{header}{}", rows.concat());
        wait_until(&wanted, || scratch.text("cuts/list.csv") == wanted);
        let version = view.get("state")["list"]["version"].take();
        tab.until(&format!("(await import('./server.js')).state.list.version === {version}"));
        assert_eq!(tab.eval("$('#shots').children.length"), rows.len());
    };
    let [first, second] = ["../a.take;;1;4\n", "../a.take;;198;200\n"];
    lists(&|tab| tab.press("ArrowRight i ArrowRight ArrowRight o"), &[&own, first]);
    lists(&|tab| tab.press("End i ArrowLeft o"), &[&own, first, second]);
    lists(&|tab| tab.click(".shot:nth-child(3) [title='Move up']", 0.5), &[&own, second, first]);
    lists(&|tab| tab.click(".shot:nth-child(1) [title='Remove']", 0.5), &[second, first]);
    lists(&|tab| tab.press("Ctrl+z"), &[&own, second, first]);
    let drag = "($('.shot:last-child').dispatchEvent(new DragEvent('dragstart')), \
                $('.shot').dispatchEvent(new DragEvent('drop')))";
    lists(&|tab| drop(tab.eval(drag)), &[first, &own, second]);
    let edited = format!("{header}{first}{own}");
    lists(&|_| drop(scratch.write("cuts/list.csv", &edited)), &[first, &own]);

    tab.click(".shot:nth-child(2)", 0.1);
    tab.until("!$('#play').classList.contains('on')");
    shows(&mut tab, 71);
    tab.click("#still", 0.5);
    tab.until("$('#toast').textContent === 'Saved cuts/a-71.png'");
    let decoded = |file| {
        let to_stream =
            format!("ffmpeg -v error -i {file} -an -c:v rawvideo -pix_fmt rgba -f nut -");
        steps(&Decoded::stream(&scratch.sh(&to_stream).ok().stdout))
    };
    assert_eq!(decoded("cuts/a-71.png"), [71]);

    scratch.write("cuts/list.mp4", "an earlier one");
    tab.click("#render", 0.5);
    tab.until("!$('#rendered').hidden");
    assert_eq!(
        tab.eval("[$('#rendered').textContent, $('#progress').value]"),
        json!(["Saved cuts/list-2.mp4", 1])
    );
    assert_eq!(decoded("cuts/list-2.mp4"), [1, 2, 3, 70, 71]);

    tab.command(
        "Browser.grantPermissions",
        json!({ "permissions": ["clipboardReadWrite", "clipboardSanitizedWrite"] }),
    );
    tab.click("#continue", 0.5);
    tab.until("$('#toast').textContent.startsWith('Copied')");
    let command = format!("retake rec -o a-2.take --continue a.take --at 71 -- {GAME}");
    assert_eq!(tab.eval("navigator.clipboard.readText()"), command);
    assert_eq!(tab.errors, [""; 0]);
}
