//! The game that the tests open in a browser and in a window. `?=NAME` draws a scene; with no name, it
//! prints its input.

mod devices;
mod probe;
mod remote;
mod saves;
mod slips;
mod sound;
#[cfg(feature = "tools")]
mod tools;
mod typing;

use std::path::Path;

use bowsprite::host::{self, print};
use bowsprite::prelude::*;
use bowsprite_scenes::{SCENES, SIZE};

fn main() -> Result<(), Error> {
    let mut engine = Engine::new();
    let window = Window::new("</title><b>Page");
    let name = host::args().into_iter().nth(1).unwrap_or_default();
    if let Some(scene) = SCENES.iter().find(|scene| scene.name == name) {
        (scene.build)(&mut engine, Path::new("assets"))?;
        let window = window.frame_time(0.0).size(SIZE.x, SIZE.y);
        return probe::save_if_asked(window).run(engine);
    }
    if name == "probe" || name == "controls" {
        probe::build(&mut engine)?;
        let fullscreen = host::args().iter().any(|it| it == "--fullscreen");
        let window = window.size(200, 100).fullscreen(fullscreen);
        return if name == "probe" { window.run(engine) } else { remote::run(engine, window) };
    }
    if name == "devices" {
        devices::build(&mut engine)?;
        return window.run(engine);
    }
    if name == "saves" {
        return saves::run();
    }
    if name == "sound" {
        sound::build(&mut engine)?;
        return window.run(engine);
    }
    if name == "typing" {
        typing::build(&mut engine)?;
        return window.size(200, 100).run(engine);
    }
    if name == "slips" {
        return slips::run(engine, window);
    }
    #[cfg(feature = "tools")]
    if name == "tools" {
        return tools::run(engine, window);
    }
    if name == "panic" {
        panic!("before the <b>window");
    }
    print(format_args!("args {:?}", host::args()));
    engine.on_update(print_input)?;
    engine.on_update(obey)?;
    window.run(engine)
}

#[rustfmt::skip]
const KEYS: [Key; 14] = {
    use Key::*;
    [A, Digit1, Left, Space, Slash, Apostrophe, Backquote, LeftBracket, RightShift, LeftSuper,
     NumpadAdd, Menu, Tab, F1]
};

fn print_input(input: UniqueView<Input>, time: UniqueView<Time>) {
    let edges = |name: &dyn std::fmt::Debug, down, up| {
        for (_, way) in [(down, "down"), (up, "up")].into_iter().filter(|edge| edge.0) {
            print(format_args!("{name:?} {way} at {}", input.mouse()));
        }
    };
    KEYS.iter().for_each(|key| edges(key, input.pressed(*key), input.released(*key)));
    for button in [MouseButton::Left, MouseButton::Middle, MouseButton::Right] {
        let name = format_args!("button {button:?}");
        edges(&name, input.button_pressed(button), input.button_released(button));
    }
    if input.wheel() != Vec2::ZERO {
        print(format_args!("wheel {}", input.wheel()));
    }
    for touch in input.touches().iter().filter(|touch| touch.started || touch.ended) {
        print(format_args!("touch at {}, ended: {}", touch.position, touch.ended));
        if touch.cancelled {
            print("it was cancelled");
        }
    }
    if let Some(pinch) = input.pinch().filter(|pinch| pinch.scale != 1.0) {
        print(format_args!("pinch {} about {}", pinch.scale, pinch.center));
    }
    if time.delta == 0.0 && time.frame > 1 {
        print("no time passed");
    }
}

fn obey(
    input: UniqueView<Input>,
    mut screen: UniqueViewMut<Screen>,
    mut assets: UniqueViewMut<Assets>,
) -> Result<(), Error> {
    if input.pressed(Key::S) {
        print(format_args!("screen {} at {}", screen.pixel_size(), screen.scale()));
    }
    if input.pressed(Key::E) {
        assets.load_image("assets/no such.png")?;
    }
    if input.pressed(Key::Q) {
        screen.quit();
    }
    assert!(!input.pressed(Key::P), "in a system");
    Ok(())
}
