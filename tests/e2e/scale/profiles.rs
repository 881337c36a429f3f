//! Profiles of games that report no times of their own. The loads differ many times over, and are
//! CPU times, so a busy machine does not change the answers.

use crate::hook::record;
use crate::support::Scratch;

/// A column of `p.csv`.
fn cells(scratch: &Scratch, title: &str) -> Vec<String> {
    super::column(&scratch.sh("sed 's/ /_/g' p.csv").ok(), title)
        .split(' ')
        .map(Into::into)
        .collect()
}

/// The least time in the light frames of each 20, which come first, and in the heavy ones.
fn light_and_heavy(scratch: &Scratch, title: &str) -> [f64; 2] {
    let times = Vec::from_iter(cells(scratch, title).iter().map(|it| it.parse::<f64>().unwrap()));
    [2, 12].map(|first| times[first..].iter().take(6).copied().fold(f64::INFINITY, f64::min))
}

fn profiled(game: &str, options: &str) -> Scratch {
    let scratch = Scratch::with_game(game.split(' ').next().unwrap());
    record(&scratch, "40 end", &format!("./{game}")).ok();
    scratch.sh(&format!("play a.take --profile p.csv {options} -- ./{game}")).ok();
    scratch
}

#[test]
fn a_hooked_games_work_counts_on_any_thread_and_its_waits_do_not() {
    for trial in ["main", "thread", "stall"] {
        let scratch = profiled(&format!("load-trial {trial}"), "");
        assert_eq!(cells(&scratch, "frame"), Vec::from_iter((0..40).map(|it| it.to_string())));
        let [light, heavy] = light_and_heavy(&scratch, "cpu_ms");
        assert!(light > 0.0 && heavy > 3.0 * light, "{trial}: {light} and {heavy}");
        assert_eq!(cells(&scratch, "gpu_ms").concat(), "");
    }
}

#[test]
fn opengls_drawing_is_the_gpus_time_and_reading_it_back_is_nobodys() {
    let scratch = profiled("load-trial opengl", "-o frames.nut");
    let [light, heavy] = light_and_heavy(&scratch, "gpu_ms");
    assert!(light > 0.0 && heavy > 3.0 * light, "{light} and {heavy}");
    let [_, cpu] = light_and_heavy(&scratch, "cpu_ms");
    assert!(cpu * 3.0 < heavy, "{cpu} beside {heavy}");
}

#[test]
fn games_on_the_private_server_are_profiled() {
    for (game, has_gpu) in
        [("x11-game glx", true), ("x11-game sleep", false), ("vulkan-trial", true)]
    {
        let scratch = profiled(game, "--from 20 --to 30");
        // The game that sleeps does so through some whole frames.
        let is_timed = |title| {
            cells(&scratch, title).iter().filter(|it| it.parse().unwrap_or(0.0) > 0.0).count() >= 8
        };
        assert_eq!([is_timed("cpu_ms"), is_timed("gpu_ms")], [true, has_gpu], "{game}");
        assert_eq!(cells(&scratch, "frame").len(), 10, "{game}");
    }
}

#[test]
fn repeats_give_the_least_time_and_each_runs_excess() {
    let scratch = profiled("load-trial half-rate", "--repeat 3 --from 10");
    let frames = cells(&scratch, "frame");
    assert!((14..=16).contains(&frames.len()), "a row is a picture: {frames:?}");
    for spread in cells(&scratch, "cpu_spread") {
        let runs = Vec::from_iter(spread.split('_'));
        assert!(runs.len() == 3 && runs.contains(&"0"), "{spread}");
    }
    let table = scratch.sh("scale bake p.csv --piece-seconds 0.25").ok().says("cut by time");
    assert_eq!(super::column(&table, "piece"), "0 1");
    scratch.sh("scale compare p.csv p.csv --fail-over 0").ok();

    record(&scratch, "5 press a\n40 end", "./load-trial half-rate").ok();
    let other = "play a.take --profile q.csv -- ./load-trial half-rate; scale compare p.csv q.csv";
    scratch.sh(other).exits(2).says("different takes");
    scratch.sh("play a.take --repeat 2 -- ./load-trial").exits(2).says("--profile");
}

#[test]
fn a_game_that_reports_its_position_is_cut_by_that() {
    let scratch = profiled("load-trial position", "");
    assert_eq!(cells(&scratch, "distance")[9..12], ["", "0", "10"]);
    let table = scratch.sh("scale bake p.csv").ok().says("as they have no position: 10");
    assert_eq!(["track", "samples"].map(|it| super::column(&table, it)), ["coast coast", "15 15"]);
}

#[test]
fn a_page_has_its_scripts_time_and_webgls() {
    let page = r#"<canvas width=320 height=240></canvas><script>
        const gl = document.querySelector("canvas").getContext("webgl");
        let step = 0, sum = 0;
        requestAnimationFrame(async function draw() {
            requestAnimationFrame(draw);
            const isHeavy = step++ % 20 >= 10;
            gl.enable(gl.SCISSOR_TEST);
            for (let n = 0; n < (isHeavy ? 200 : 1); n++) {
                gl.scissor(n % 2, 0, 318, 240);
                gl.clearColor(n / 200, 0, 0, 1);
                gl.clear(gl.COLOR_BUFFER_BIT);
            }
            await 0;
            for (let n = 0; n < (isHeavy ? 1e6 : 1); n++) sum += Math.sqrt(n);
        });</script>"#;
    let scratch = super::with_file("game/index.html", page);
    scratch.sh("rec -o a.take --headless --frames 20 --display 320x240 -- retake web game").ok();
    scratch.sh("play a.take --profile p.csv -- retake web game").ok();
    assert_eq!(cells(&scratch, "frame").len(), 20);
    for title in ["cpu_ms", "gpu_ms"] {
        let [light, heavy] = light_and_heavy(&scratch, title);
        assert!(light > 0.0 && heavy > 3.0 * light, "{title}: {light} and {heavy}");
    }
}
