//! Runs a game in a page's canvas. The JavaScript in `engine/web` calls the functions exported here.
//!
//! miniquad's event loop is not used on the web. It loses several keys, a button let go outside the
//! canvas, a change of pixel ratio and a lost context, and it takes over the page's paste and drop.
#![allow(unsafe_code)]

mod controls;
mod pads;
mod text;

use std::cell::RefCell;

use glam::{UVec2, Vec2};

use super::Window;
use super::window::Running;
use crate::base::browser::{self, Channel};
use crate::base::error::{Error, ErrorKind, error};
use crate::engine::Engine;
use crate::input::{
    Controls, InputEvent, Key, MouseButton, Screen, Surface, TouchId, TouchPhase, for_each_key,
};

thread_local! {
    /// Static because `main` has already returned when the page requests the first frame.
    static GAME: RefCell<Option<Running>> = const { RefCell::new(None) };
}

macro_rules! list {
    ($($same:ident)*; $($ours:ident $theirs:ident),*) => {
        const KEY_NAMES: &str = concat!($(stringify!($same), " ",)* $(stringify!($ours), " ",)*);
    };
}
for_each_key!(list);

pub(super) fn run(window: Window, engine: Engine) -> Result<(), Error> {
    GAME.with(|game| match game.try_borrow_mut().as_deref_mut() {
        Ok(game @ None) => {
            browser::say(Channel::Title, &window.title);
            browser::say(Channel::Keys, KEY_NAMES);
            *game = Some(Running::new(window, engine));
            Ok(())
        }
        _ => Err(error!(Platform, "a page has one window, and it is running already")),
    })
}

fn with_game<R>(action: impl FnOnce(&mut Running) -> R) -> Option<R> {
    GAME.with_borrow_mut(|game| game.as_mut().map(action))
}

fn send(event: Option<InputEvent>) {
    with_game(|game| game.send(event));
}

/// Called before `main`.
#[unsafe(no_mangle)]
extern "C" fn bowsprite_prepare() {
    std::panic::set_hook(Box::new(|panic| browser::say(Channel::Failure, &panic.to_string())));
}

/// Returns whether the game goes on.
#[unsafe(no_mangle)]
extern "C" fn bowsprite_frame(width: u32, height: u32, scale: f32, seconds: f64) -> bool {
    let surface = Surface { pixels: UVec2::new(width, height), scale, can_resize: false };
    let frame = |game: &mut Running, seconds| {
        pads::poll(|event| game.send(event));
        game.fit(surface, seconds);
        // SAFETY: the page has one context, and its loader is the bindings.
        match unsafe { game.frame(seconds) } {
            // A context lost in mid-frame fails every shader and size check. Wait for its restore.
            Err(error)
                if matches!(error.kind(), ErrorKind::Platform | ErrorKind::Limit)
                    && browser::bowsprite_is_context_lost() => {}
            Err(error) => browser::say(Channel::Failure, &error.to_string()),
            // SAFETY: as above.
            Ok(()) if game.is_quitting() => unsafe { game.finish() },
            Ok(()) => {}
        }
        game.with_unique(crate::audio::output::page::update);
    };
    let goes_on = with_game(|game| {
        if Controls::any_used() {
            let size = game.with_unique(|screen: &mut Screen| screen.pixel_size());
            controls::around_frame(game, seconds, size != Some(surface.pixels), frame);
            game.with_unique(text::follow);
            game.with_unique(pads::rumble);
        } else {
            frame(game, seconds);
        }
        if game.is_layout_due(seconds) {
            text::bowsprite_read_layout();
        }
        !game.is_quitting()
    });
    goes_on.unwrap_or(false)
}

#[unsafe(no_mangle)]
extern "C" fn bowsprite_context_lost() {
    // The GL objects died with the context, so dropping them only frees their names.
    with_game(|game| game.gl.take().map(std::mem::ManuallyDrop::into_inner));
}

#[unsafe(no_mangle)]
extern "C" fn bowsprite_key(key: usize, down: bool, is_repeat: bool) {
    send(Key::ALL.get(key).map(|&key| match (down, is_repeat) {
        (true, false) => InputEvent::KeyDown(key),
        (true, true) => InputEvent::KeyRepeat(key),
        (false, _) => InputEvent::KeyUp(key),
    }));
}

#[unsafe(no_mangle)]
extern "C" fn bowsprite_label(key: usize, character: u32) {
    let character = char::from_u32(character);
    send(Key::ALL.get(key).zip(character).map(|(&key, it)| InputEvent::KeyLabel(key, it)));
}

#[unsafe(no_mangle)]
extern "C" fn bowsprite_text(length: usize, is_unfinished: bool) {
    if Controls::any_used() {
        with_game(|game| text::receive(game, length, is_unfinished));
    }
}

#[unsafe(no_mangle)]
extern "C" fn bowsprite_button(button: usize, down: bool) {
    let button = MouseButton::ALL.get(button).copied();
    send(button.map(if down { InputEvent::ButtonDown } else { InputEvent::ButtonUp }));
}

#[unsafe(no_mangle)]
extern "C" fn bowsprite_mouse(x: f32, y: f32) {
    send(Some(InputEvent::MouseMoved(Vec2::new(x, y))));
}

#[unsafe(no_mangle)]
extern "C" fn bowsprite_wheel(x: f32, y: f32) {
    send(Some(InputEvent::Wheel(Vec2::new(x, y))));
}

#[unsafe(no_mangle)]
extern "C" fn bowsprite_touch(id: u32, phase: usize, x: f32, y: f32) {
    use TouchPhase::{Cancelled, Ended, Moved, Started};
    let phase = [Started, Moved, Ended, Cancelled].get(phase).copied();
    send(phase.map(|phase| InputEvent::Touch(TouchId(id.into()), phase, Vec2::new(x, y))));
}

#[unsafe(no_mangle)]
extern "C" fn bowsprite_focus(has_focus: bool) {
    with_game(|game| game.set_focus(has_focus));
    if !has_focus {
        pads::let_go();
    }
}
