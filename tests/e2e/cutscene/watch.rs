use super::{production, write_square};
use crate::support::{Display, wait_until};

#[test]
fn the_preview_starts_over_when_a_file_is_saved_and_outlives_a_fault() {
    let steps =
        r#"<step type="wait" duration="-1"><step type="activate"><entity ID="1"/></step></step>"#;
    let scratch = production(steps, r#"<entity ID="1" image="a.png" width="200" active="false"/>"#);
    write_square(&scratch, "a.png", [200, 0, 0]);
    let display = Display::start(&scratch);
    let preview = scratch.spawn(&display.on("exec cutscene stage stage.xml --watch scene.xml"));
    let on_window = |state: &str, script: &str| {
        display.on_window(&scratch, &format!("scene.xml: {state}"), script);
    };
    let press = |key| format!("xdotool windowfocus $window key {key}");
    let shows = |color: [u8; 3]| {
        let grab = "-f x11grab -draw_mouse 0 -window_id $window -i $DISPLAY -frames:v 1";
        wait_until("the picture is shown", || {
            on_window("over", &format!("ffmpeg -y {grab} -f rawvideo -pix_fmt rgb24 shot"));
            scratch.read("shot").starts_with(&color)
        });
    };

    on_window("waiting", &press("space"));
    shows([200, 0, 0]);
    scratch.write("scene.xml", "<cutscene><step type='wiat'/></cutscene>");
    on_window("has faults", "true");
    scratch
        .write("scene.xml", "<cutscene><step type='activate'><entity ID='1'/></step></cutscene>");
    shows([200, 0, 0]);
    write_square(&scratch, "a.png", [0, 90, 0]);
    shows([0, 90, 0]);
    on_window("over", &press("Escape"));
    preview.wait().ok().says("unknown step type `wiat`");
}

#[test]
fn a_preview_needs_its_files_and_a_display() {
    let scratch = production("", "");
    scratch.sh("cutscene stage stage.xml --watch gone.xml").exits(2).says("cannot watch gone.xml");
    scratch.sh("cutscene stage stage.xml --watch scene.xml").exits(2).says("display");
}
