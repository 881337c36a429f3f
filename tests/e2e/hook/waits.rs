//! Every way to wait follows the virtual clock.

use super::told;
use crate::support::Scratch;

#[test]
fn twenty_five_steps_of_20_ms_take_half_a_second_however_the_game_waits() {
    let scratch = Scratch::with_game("world-game");
    let ways = "select epoll timerfd pause alarm sigsuspend sigwait sigtimedwait signalfd callback
        broken-sleep broken-poll masked-poll masked-select masked-epoll masked-call masked-late
        thread condition lock semaphore spin";
    for way in ways.split_whitespace() {
        let run = scratch.sh(&format!("rec -o a.take --headless -- ./world-game wait {way}")).ok();
        let millis: u32 = told(&run)[0].parse().unwrap();
        assert!((500..=515).contains(&millis), "{way}: {millis}");
    }
}

#[test]
fn the_kernels_timers_outlast_sdl_quit_and_sdls_own_end_with_their_subsystem() {
    let scratch = Scratch::with_game("world-game");
    for way in ["timerfd", "pause"] {
        let rec = format!("rec -o a.take --headless --frames 1s -- ./world-game wait {way} quit");
        assert_eq!(told(&scratch.sh(&rec).ok()), ["500"], "{way}");
    }
}

#[test]
fn a_loop_of_asyncio_keeps_its_pace() {
    let scratch = Scratch::new();
    let game = "import asyncio, pygame, time
pygame.display.set_mode((64, 48))
async def main():
    start = time.monotonic()
    for _ in range(25):
        pygame.display.flip()
        await asyncio.sleep(0.02)
    print(f'game: {time.monotonic() - start:.1f}')
asyncio.run(main())";
    scratch.write("game.py", game);
    let run = scratch.sh("rec -o a.take --headless -- /usr/bin/python3 game.py").ok();
    assert_eq!(told(&run), ["0.5"]);
}

#[test]
fn a_game_that_spins_on_updates_of_its_screen_makes_few_of_them() {
    let scratch = Scratch::with_game("sdl12-game");
    let run = scratch.sh("rec -o a.take --headless --frames 70 -- ./sdl12-game fade").ok();
    let updates: u32 = told(&run)[0].parse().unwrap();
    assert!((60..10_000).contains(&updates), "{updates}");
}
