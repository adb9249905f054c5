//! For `?=controls`: the probe, with a key for each thing that a game can do to its window.

use bowsprite::Cursor;
use bowsprite::host::print;
use bowsprite::prelude::*;
use bowsprite_scenes::controls::{COPIED, HOTSPOT, TITLE, badge};

#[derive(Default)]
struct Seen {
    is_fullscreen: bool,
    is_hidden: bool,
    lacks_focus: bool,
    refuses_to_close: bool,
    /// The frames still to be timed, and the seconds of those that have been.
    timed: (u32, f32),
    /// Why they are timed, so that a test cannot take one report for another.
    occasion: &'static str,
}

impl Unique for Seen {}

pub fn run(mut engine: Engine, window: Window) -> Result<(), Error> {
    engine.world.add_unique(Seen::default());
    engine.on_update(print_changes)?.on_update(obey)?;
    window.run(engine)?;
    print("run has returned");
    Ok(())
}

fn obey(
    input: UniqueView<Input>,
    mut screen: UniqueViewMut<Screen>,
    mut seen: UniqueViewMut<Seen>,
) -> Result<(), Error> {
    for (key, _) in bowsprite_scenes::KEYS.into_iter().filter(|(key, _)| input.pressed(*key)) {
        let (is_fullscreen, vsync) = (screen.is_fullscreen(), screen.vsync());
        match key {
            Key::T => screen.set_title(TITLE),
            Key::I => screen.set_icon(&badge()),
            Key::P => screen.set_cursor(&Cursor::image(&badge(), HOTSPOT)?),
            Key::H => screen.set_cursor(&Cursor::HIDDEN),
            Key::X => screen.set_cursor(&Cursor::CROSSHAIR),
            Key::A => screen.set_cursor(&Cursor::ARROW),
            Key::F => screen.set_fullscreen(!is_fullscreen),
            Key::Y => screen.set_vsync(!vsync),
            Key::K => screen.set_frame_cap(Some(10)),
            Key::U => screen.set_frame_cap(None),
            Key::M => (seen.timed, seen.occasion) = ((10, 0.0), "the key"),
            Key::R => screen.set_runs_while_hidden(true),
            Key::C => screen.copy(COPIED),
            Key::V => screen.paste(),
            Key::O => seen.refuses_to_close = true,
            Key::Q => screen.request_close(),
            _ => {}
        }
    }
    if screen.close_requested() {
        let refuses = std::mem::take(&mut seen.refuses_to_close);
        print(format_args!("asked to close, refusing: {refuses}"));
        if refuses {
            screen.keep_open();
        }
    }
    Ok(())
}

fn print_changes(
    input: UniqueView<Input>,
    screen: UniqueView<Screen>,
    time: UniqueView<Time>,
    mut seen: UniqueViewMut<Seen>,
) {
    let changed = |last: &mut bool, now| std::mem::replace(last, now) != now;
    if seen.timed.0 > 0 {
        seen.timed = (seen.timed.0 - 1, seen.timed.1 + time.real_delta);
        if seen.timed.0 == 0 {
            print(format_args!("ten frames after {} took {}", seen.occasion, seen.timed.1));
        }
    }
    if changed(&mut seen.is_hidden, screen.is_hidden()) {
        print(format_args!("hidden: {} in frame {}", seen.is_hidden, time.frame));
        if seen.is_hidden {
            (seen.timed, seen.occasion) = ((10, 0.0), "hiding");
        }
    }
    if changed(&mut seen.is_fullscreen, screen.is_fullscreen()) {
        print(format_args!("fullscreen: {}", seen.is_fullscreen));
    }
    if changed(&mut seen.lacks_focus, !input.has_focus()) {
        print(format_args!("focus: {}", input.has_focus()));
    }
    if let Some(text) = screen.pasted() {
        print(format_args!("pasted {text:?}"));
    }
    if input.button_released(MouseButton::Left) {
        print(format_args!("let go at {}", input.mouse()));
    }
    if input.wheel() != Vec2::ZERO {
        // Adding 0 turns -0 into 0.
        print(format_args!("wheel {}", input.wheel() + 0.0));
    }
}
