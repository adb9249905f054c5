//! The window's controls, with no window.

use bowsprite::prelude::*;
use bowsprite::{Cursor, ErrorKind};

#[derive(Default, Unique)]
struct Game {
    saves: u32,
    is_unsure: bool,
    pasted: Vec<String>,
}

fn game() -> Engine {
    let mut engine = Engine::new();
    engine.world.add_unique(Game::default());
    let play = |mut screen: UniqueViewMut<Screen>, mut game: UniqueViewMut<Game>| {
        if screen.close_requested() {
            game.saves += 1;
        }
        if game.is_unsure {
            screen.keep_open();
        }
        game.pasted.extend(screen.pasted().map(String::from));
    };
    engine.on_update(play).unwrap();
    engine
}

fn steps(engine: &mut Engine, count: usize) {
    (0..count).for_each(|_| engine.step(0.01).unwrap());
}

#[test]
fn one_step_sees_a_request_to_close_and_only_that_step_can_refuse_it() {
    let mut engine = game();
    engine.unique::<Game>().is_unsure = true;
    engine.unique::<Screen>().request_close();
    steps(&mut engine, 3);
    assert_eq!(
        (engine.unique::<Game>().saves, engine.unique::<Screen>().is_quitting()),
        (1, false)
    );

    engine.unique::<Game>().is_unsure = false;
    engine.unique::<Screen>().request_close();
    assert!(!engine.unique::<Screen>().is_quitting());
    steps(&mut engine, 1);
    assert_eq!((engine.unique::<Game>().saves, engine.unique::<Screen>().is_quitting()), (2, true));
}

#[test]
fn the_clipboard_is_the_screen_s_own_and_each_paste_is_seen_once() {
    let mut engine = game();
    for text in [None, Some("a\r\nb\0c"), None] {
        text.into_iter().for_each(|text| engine.unique::<Screen>().copy(text));
        engine.unique::<Screen>().paste();
        steps(&mut engine, 2);
    }
    assert_eq!(engine.unique::<Game>().pasted, ["", "a\nbc", "a\nbc"]);
}

#[test]
fn settings_read_back_and_focus_can_be_scripted() {
    let engine = Engine::new();
    let (mut screen, mut input) = (engine.unique::<Screen>(), engine.unique::<Input>());
    assert!(screen.vsync() && !screen.is_fullscreen() && !screen.is_hidden() && input.has_focus());
    screen.set_fullscreen(true);
    screen.set_frame_cap(Some(0));
    screen.set_cursor(&Cursor::HIDDEN);
    assert!(screen.is_fullscreen() && *screen.cursor() == Cursor::HIDDEN);
    assert_eq!(screen.frame_cap(), Some(Screen::MIN_FRAME_CAP));
    for (event, has_focus) in [(InputEvent::FocusLost, false), (InputEvent::FocusGained, true)] {
        input.apply(event);
        assert_eq!(input.has_focus(), has_focus);
    }
}

#[test]
fn a_bad_cursor_is_an_error_with_its_numbers() {
    let cursor =
        |width, hotspot| Cursor::image(&Image::from_fn(width, 8, |_, _| Color::RED)?, hotspot);
    assert!(cursor(128, uvec2(127, 7)).is_ok());
    let [large, outside] =
        [cursor(129, UVec2::ZERO), cursor(8, uvec2(0, 8))].map(Result::unwrap_err);
    assert_eq!([large.kind(), outside.kind()], [ErrorKind::Limit, ErrorKind::Invalid]);
    assert_eq!(large.to_string(), "a cursor of 129x8 is over the limit of 128x128");
    assert_eq!(outside.to_string(), "the hotspot (0, 8) is outside a cursor of 8x8");
}
