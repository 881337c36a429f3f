//! Input, pictures and checks, frame by frame.

use crate::fake::{FRAME, Game, settings};
use retake_events::{Event, Key, Size, Window};
use retake_hook_core::{Target, Vsync};
use retake_wire::{Report, Settings};

const A: Event = Event::Key(Key { scancode: 4, down: true, types: false, keycode: 0 });

fn holds_a(game: &Game) -> bool {
    let mut input = game.core.input.lock();
    input.pump(game.core.clock.now());
    input.keyboard.held[4]
}

#[test]
fn input_and_resizes_arrive_in_their_frames() {
    let resize = Event::Window(Window::Resize(Size::new(8, 6)));
    let game = Game::start(settings(), &[(1, A), (2, resize)]);
    let states = [(); 3].map(|()| {
        let state = (holds_a(&game), *game.window.size.lock());
        game.present(Vsync::On, 0);
        state
    });
    assert_eq!(states, [(false, None), (true, None), (true, Some(Size::new(8, 6)))]);
}

#[test]
fn the_players_input_is_reported_before_its_frame_begins_and_ignored_in_a_replay() {
    for live in [true, false] {
        let game = Game::start(Settings { live, ..settings() }, &[]);
        game.window.player.lock().push(A);
        game.core.sleep(FRAME);
        let reports = game.reports();
        assert_eq!(reports.ends_with(&[Report::Event(A), Report::Begin]), live);
        assert_eq!(holds_a(&game), live);
    }
}

#[test]
fn a_frame_shows_the_last_picture_that_was_presented_in_it() {
    let game = Game::start(settings(), &[]);
    game.present(Vsync::Off, 1);
    game.present(Vsync::Off, 2);
    game.core.sleep(2 * FRAME);
    game.present(Vsync::Off, 3);
    game.core.quit();
    assert_eq!(game.pictures(), [Some(2), None, Some(3)]);
}

#[test]
fn a_game_with_no_limit_waits_after_five_presents() {
    let game = Game::start(settings(), &[]);
    (1..=10).for_each(|level| game.present(Vsync::Off, level));
    assert_eq!((game.pictures(), game.millis()), (vec![Some(5), Some(10)], 40));
}

#[test]
fn nothing_is_drawn_for_nobody_until_the_game_reads_its_pixels() {
    let game = Game::start(Settings { first_draw: None, ..settings() }, &[]);
    assert!(!game.core.wants_drawing(Target::Texture));
    game.core.drawn.note_read_back();
    assert!(game.core.wants_drawing(Target::Window));
}

#[test]
fn the_check_follows_the_order_of_calls_but_not_of_images_or_their_unused_bits() {
    let hash = |numbers: [u8; 2], images: [[u8; 4]; 2]| {
        let game = Game::start(settings(), &[]);
        numbers.into_iter().for_each(|number| game.core.drawn.number(number));
        images.iter().for_each(|image| _ = game.core.drawn.image(1, 0xff00_0000, |_| image));
        game.core.sleep(2 * FRAME);
        let drawn: Vec<_> =
            game.reports().into_iter().filter(|it| matches!(it, Report::Drawn(_))).collect();
        assert_eq!(drawn.len(), 1, "the second frame drew nothing");
        drawn
    };
    let first = hash([1, 2], [[1, 1, 1, 0], [2, 2, 2, 0]]);
    assert_eq!(first, hash([1, 2], [[2, 2, 2, 9], [1, 1, 1, 0]]));
    assert_ne!(first, hash([2, 1], [[1, 1, 1, 0], [2, 2, 2, 0]]));
    assert_ne!(first, hash([1, 2], [[1, 1, 1, 0], [2, 2, 3, 0]]));
}
