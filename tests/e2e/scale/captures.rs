//! Other tools' captures, each with its quirks.

use super::{baked, column, lap, lines, with_file};
use serde_json::{Value, json};

/// The number of frames, and the mean frame, GPU and CPU times.
#[track_caller]
fn means(capture: &str, options: &str) -> Value {
    let run = with_file("in.csv", capture).sh(&format!("scale stats in.csv --json {options}"));
    let stats = run.ok().json();
    let [frame, gpu, cpu] = ["frame_ms", "gpu_ms", "cpu_ms"].map(|time| &stats[time]["mean"]);
    json!([stats["frames"], frame, gpu, cpu])
}

#[test]
fn stats_summarise_a_profile() {
    let scratch = with_file("in.csv", lap(&(1..=100).map(f64::from).collect::<Vec<_>>()));
    let stats = scratch.sh("scale stats in.csv --json").ok().json();
    let gpu = json!({"mean": 50.5, "median": 50.0, "p95": 95.0, "p99": 99.0, "max": 100.0});
    assert_eq!((&stats["gpu_ms"], stats.get("frame_ms")), (&gpu, Some(&Value::Null)));
    let text = lines(&scratch.sh("scale stats in.csv").ok());
    assert_eq!(text[3], "gpu_ms 50.500 50.000 95.000 99.000 100.000");
    assert_eq!(text.last().unwrap(), "a 100 100 pieces");
}

#[test]
fn a_mean_is_rounded_once() {
    let capture = format!("frame_ms\n{}{}", "11.2504\n".repeat(130), "11.2503\n".repeat(128));
    assert_eq!(means(&capture, ""), json!([258, 11.2504, null, null]));
}

#[test]
fn presentmon_gives_the_busiest_swap_chain_of_one_process() {
    let capture = "\u{feff}Application,ProcessID,SwapChainAddress,MsBetweenPresents,MsCPUBusy,MsGPUTime,MsGPUBusy
dwm.exe,4,0x1,16,1,1,1
Kart.exe,70,0x2,10,4,9,6
dwm.exe,4,0x1,16,1,1,1
Kart.exe,70,0x3,500,1,1,1
dwm.exe,4,0x1,16,1,1,1
Kart.exe,70,0x2,12,6,9,NA
chat.exe,81,0x4,100,2,3,3";
    for options in ["", "--process kart.EXE", "--process kart", "--process 70"] {
        assert_eq!(means(capture, options), json!([2, 11.0, 6.0, 5.0]), "{options}");
    }
    assert_eq!(means(capture, "--process dwm.exe"), json!([3, 16.0, 1.0, 1.0]));
    let scratch = with_file("in.csv", capture);
    scratch
        .sh("scale stats in.csv")
        .ok()
        .says("reading Kart.exe; --process chooses one of chat.exe");
    let run = scratch.sh("scale stats in.csv --process boat");
    run.exits(2).says("has no process boat, only Kart.exe, chat.exe, dwm.exe");
}

#[test]
fn each_version_and_relative_of_presentmon_has_its_columns() {
    for (capture, expected) in [
        (
            "Application,FrameTime,CPUBusy,GPUTime,GPUBusy\nk.exe,10,4,9,6",
            json!([1, 10.0, 6.0, 4.0]),
        ),
        ("Application,msBetweenPresents,msGPUActive\nk.exe,10,6", json!([1, 10.0, 6.0, null])),
        ("Application,msBetweenPresents,msGPUActive\nk.exe,10,0", json!([1, 10.0, null, null])),
        (
            "Application,MsBetweenPresents,OS,GPU\nk.exe,10,\"A, B\",Card,a note\nk.exe,12",
            json!([2, 11.0, null, null]),
        ),
        (
            "Application,GPU,Runtime,Runtime, MsBetweenPresents ,GPU0Clk(MHz)\n\
             k.exe,Card,DXGI,DXGI,   10.0 , NA,\nk.exe,Card,DXGI,DXGI,   13.0 ",
            json!([2, 11.5, null, null]),
        ),
    ] {
        assert_eq!(means(capture, ""), expected, "{capture}");
    }
}

#[test]
fn rows_that_the_game_did_not_draw_are_left_out() {
    // Each has frames of 30 ms, of which the GPU takes 26, and a generated one before each.
    for (columns, generated, drawn) in [
        ("FrameType,FrameTime,GPUBusy", "AMD AFMF,0,0", "Application,30,26"),
        ("FrameType,FrameTime,GPUBusy", "Repeated,NA,NA", "application,30,26"),
        ("FrameTime,GPUBusy", "0.0,0.0", "30,26"),
        ("MsBetweenPresents,MsGPUBusy,MsCPUBusy", "15,0,0", "15,26,NA"),
        ("FrameType,MsBetweenPresents,MsGPUBusy", "Intel XeSS-FG,14,2", "Application,16,26"),
        (
            "FrameType,MsBetweenPresents,MsBetweenAppStart,MsGPUBusy",
            "AMD AFMF,30,0,0",
            "Application,30,30,26",
        ),
    ] {
        let rows = format!("k.exe,{generated}\nk.exe,{drawn}\n").repeat(3);
        let capture = format!("Application,{columns}\n{rows}");
        assert_eq!(means(&capture, ""), json!([3, 30.0, 26.0, null]), "{capture}");
        let run = with_file("in.csv", &capture).sh("scale bake in.csv").ok();
        assert_eq!(column(&run, "percent"), "70");
        run.says("the game did not draw them: 3");
    }
    for capture in ["fps,frametime\n0,0\n50,20", "EVENTS,FrameTime\n,0\n,20", "frame_ms\n0\n20"] {
        with_file("in.csv", capture).sh("scale stats in.csv").ok().says("did not draw them: 1");
        assert_eq!(means(capture, ""), json!([1, 20.0, null, null]), "{capture}");
    }
}

#[test]
fn mangohud_has_rows_above_its_header_and_may_log_intervals() {
    let system = "os,cpu,gpu,ram,kernel,driver,cpuscheduler\nLinux,A,B,16,6.1,Mesa,none\n";
    let versioned = format!("v1\n0.8\n---SYSTEM INFO---\n{system}---FRAME METRICS---\n");
    let frames = "fps,frametime,cpu_load,elapsed\n100,10,5,10000000\n50,20,5,30000000\n";
    let in_micros = "fps,frametime,cpu_load\n100,10000,5\n50,20000,5\n";
    for capture in [[system, frames], [&versioned, frames], [system, in_micros]] {
        assert_eq!(means(&capture.concat(), ""), json!([2, 15.0, null, null]));
    }
    let intervals = "fps,frametime,elapsed\n100,10,7000000000\n45,22,9500000000\n";
    let run = with_file("in.csv", [system, intervals].concat()).sh("scale bake in.csv").ok();
    assert_eq!(column(&run, "percent"), "100 80");
    run.says("a row is an interval, not a frame");
}

/// 450 m at 5 m a frame, of which the second 150 are heavy on the GPU and the third on the CPU.
/// The camera's columns are added after the first header, and it jumps once.
fn unreal() -> String {
    let header = "EVENTS,FrameTime,GameThreadTime,RenderThreadTime,GPUTime";
    let row = |frame: usize| {
        let times = ["10,4,9,10", "22,4,22,22", "25,25,9,10"][frame / 30];
        let x = frame * 300 + if frame > 70 { 1_000_000 } else { 0 };
        format!(",{times},{x},{},120\n", frame * 400 + 100)
    };
    format!(
        "{header}\nLoaded,19,11,9,14\n{}{header},View/PosX,View/PosY,View/PosZ\n\
         [HasHeaderRowAtEnd],1,[commandline],\" -map=\"Ring\" -csv=\"1,[platform],Windows\n",
        (0..90).map(row).collect::<String>()
    )
}

#[test]
fn unreal_is_measured_along_the_path_of_its_camera() {
    assert_eq!(means(&unreal(), ""), json!([91, 19.0, 14.0, 11.0]));
    let scratch = with_file("Ring.csv", unreal());
    let run = scratch.sh("scale bake Ring.csv").ok().says("jumps of the camera");
    assert_eq!(column(&run, "track"), "Ring Ring Ring");
    assert_eq!(column(&run, "percent"), "100 80 0");
    assert_eq!(column(&run, "samples"), "31 30 30");
    assert_eq!(column(&run, "unit"), "m m m");
    scratch.sh("scale bake - <Ring.csv").exits(2).says("give it as a file");
    scratch.write("sum.csv", "EVENTS,FrameTime\n,10\n,12\nTotal,22\n");
    scratch.sh("scale stats sum.csv").exits(2).says("the row \"Total\" is no frame");
}

#[test]
fn a_capture_with_no_position_is_cut_by_time_and_says_so() {
    let frames = |ms: usize| format!("k.exe,{ms}\n").repeat(2000 / ms);
    let capture = format!("Application,MsBetweenPresents\n{}{}", frames(10), frames(25));
    let scratch = with_file("in.csv", &capture);
    let run = scratch.sh("scale bake in.csv -o - -o table.csv").ok();
    assert_eq!([column(&run, "percent"), column(&run, "unit")], ["100 70", "s s"]);
    run.says("has no position, so it is cut by time").says("frame times stand in");
    assert_eq!(baked(&capture, "--piece-seconds 1"), "100 100 70 70");
    for command in ["scale report table.csv", "scale report table.csv -o -"] {
        assert!(scratch.sh(command).ok().text().contains("cut by time"), "{command}");
    }
}

#[test]
fn options_say_what_a_capture_does_not() {
    let scratch = with_file("full.csv", "Application,MsBetweenPresents,MsGPUBusy\nk.exe,24,24");
    scratch.write("half.csv", "Application,MsBetweenPresents,MsGPUBusy\nk.exe,16.5,16.5");
    let run =
        scratch.sh("scale bake full.csv half.csv --track ring --scenario rain --percent 100,50");
    assert!(run.ok().text().contains("\nring,0,50,rain,ok,"));
    let run = scratch.sh("scale bake full.csv half.csv --percent 100,70,50");
    run.exits(2).says("--percent has 3 values for 2 captures");
}
