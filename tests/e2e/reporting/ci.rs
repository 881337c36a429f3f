//! `verify --junit` and `--evidence`.

use super::with_lines;
use crate::hook::steps;
use crate::support::Scratch;
use crate::video::media::Decoded;

#[test]
fn the_junit_report_has_each_take_with_its_fault_as_text() {
    let scratch = with_lines("1 statistic note <a>&\"b\"\n9 state x 1");
    scratch
        .sh("mkdir takes; echo junk > takes/c.take
             rec -o 'takes/a \"<&.take' --headless --frames 5 -- ./report-game
             rec -o takes/b.take --headless --frames 20 -- ./report-game")
        .ok();
    scratch.write("lines", "1 statistic note <a>&\"b\"\n9 state x \"]]>\"");
    scratch.sh("retake verify takes --junit out/takes.xml -- ./report-game").exits(2);

    let xml = scratch.text("out/takes.xml");
    let report = roxmltree::Document::parse(&xml).unwrap();
    let all = |tag| Vec::from_iter(report.descendants().filter(|it| it.has_tag_name(tag)));
    let totals =
        ["tests", "failures", "errors"].map(|it| all("testsuite")[0].attribute(it).unwrap());
    assert_eq!(totals, ["3", "1", "1"]);
    assert_eq!(all("testcase")[0].attribute("name"), Some("takes/a \"<&.take"));
    assert_eq!(all("system-out")[0].text(), Some("note = <a>&\"b\""));
    let failure = all("failure")[0];
    assert_eq!(failure.parent().unwrap().attribute("name"), Some("takes/b.take"));
    assert!(failure.attribute("message").unwrap().ends_with("and is now \"]]>\""));
    assert!(failure.text().unwrap().contains("--update"));

    scratch.sh("retake verify takes --junit takes/b.take -- ./report-game").exits(2);
    scratch.sh("retake info takes/b.take").ok();
}

#[test]
fn a_failing_take_leaves_a_clip_up_to_its_fault_and_the_games_last_output() {
    let scratch = Scratch::with_sdl_game();
    scratch.write("keys.txt", "fps 10\n68 press a\n90 end");
    scratch
        .sh("rec -o long.take --script keys.txt -- ./sdl-game
             rec -o short.take --script keys.txt --frames 5 -- ./sdl-game")
        .ok();
    scratch.sh("retake verify . --evidence out -- ./sdl-game log crash=70").exits(1);
    assert_eq!(scratch.list("out"), ["long.failed.mp4", "long.failed.txt"]);
    let text = scratch.text("out/long.failed.txt");
    assert!(text.contains("signal 6 at frame 70") && text.contains("step 68"), "{text}");
    let clip = Decoded::video(&scratch, "out/long.failed.mp4");
    assert_eq!((clip.pictures.len(), &steps(&clip)[..2]), (51, &[20, 21][..]));
    let plain = scratch.sh("play long.take --from 69 --to 70 -- ./sdl-game").ok();
    let plain = Decoded::stream(&plain.stdout);
    let is_overlaid =
        |&(x, y): &(u32, u32)| clip.pixel(49, x, y)[2].abs_diff(plain.pixel(0, x, y)[2]) > 100;
    assert!((0..160).flat_map(|x| (12..120).map(move |y| (x, y))).filter(is_overlaid).count() > 10);

    scratch.sh("retake verify . --evidence out -- ./sdl-game").ok();
    assert_eq!(scratch.list("out"), [""; 0]);
}
