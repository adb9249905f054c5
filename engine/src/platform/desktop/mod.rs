//! Runs a game in miniquad's window.
#![allow(unsafe_code)]

mod events;
mod native;
#[cfg(any(feature = "gamepad", windows, target_os = "macos"))]
mod pads;
#[cfg_attr(not(any(feature = "audio", windows, target_os = "macos")), path = "speakers/absent.rs")]
mod speakers;
#[cfg_attr(windows, path = "windows/mod.rs")]
#[cfg_attr(target_os = "macos", path = "macos.rs")]
#[cfg_attr(not(any(windows, target_os = "macos")), path = "x11/mod.rs")]
mod system;

use std::cell::Cell;
use std::rc::Rc;
use std::sync::RwLock;
use std::sync::atomic::{AtomicBool, Ordering};

use glam::{UVec2, Vec2};
use miniquad::conf::Conf;
use miniquad::{EventHandler, KeyCode, KeyMods, window};

use self::events::Stroke;
use self::native::Native;
use self::system::System;
use super::Window;
use super::window::Running;
use crate::base::error::{Error, error};
use crate::engine::Engine;
use crate::input::{InputEvent, Stopwatch, Surface, TouchId};

/// Guards miniquad's global GL function pointers. A window overwrites them and assumes that its
/// context stays current, so it holds the write lock while it runs. Other GL users take read locks.
pub(super) static BINDINGS: RwLock<()> = RwLock::new(());
static HAS_STARTED: AtomicBool = AtomicBool::new(false);

pub(super) fn run(options: Window, engine: Engine) -> Result<(), Error> {
    if !Window::has_display() {
        return Err(error!(Platform, "cannot open a window: DISPLAY is not set"));
    }
    if HAS_STARTED.swap(true, Ordering::Relaxed) {
        return Err(error!(Platform, "a process has one window, and it has been opened already"));
    }
    let size = UVec2::from(options.size).clamp(UVec2::ONE, Surface::MAX);
    let (window_width, window_height) = size.as_ivec2().into();
    let conf = Conf {
        window_title: options.title.replace('\0', ""),
        window_width,
        window_height,
        high_dpi: true,
        fullscreen: options.fullscreen,
        icon: None,
        // WGL and EGL treat the default of 1 as a request for multisampling.
        sample_count: 0,
        ..Default::default()
    };
    // `None` until the window is open.
    let outcome = Rc::new(Cell::new(None));
    let shared = Rc::clone(&outcome);
    let start = std::panic::AssertUnwindSafe(|| {
        miniquad::start(conf, move || {
            shared.set(Some(Ok(())));
            Box::new(Handler {
                // SAFETY: miniquad calls this and the handler only while its window is open.
                system: unsafe { System::attach() },
                opened_fullscreen: options.fullscreen,
                game: Running::new(options, engine),
                watch: None,
                outcome: shared,
                speakers: Default::default(),
                #[cfg(any(feature = "gamepad", windows, target_os = "macos"))]
                pads: pads::Pads::new(),
            })
        });
    });
    let bindings = BINDINGS.write();
    // miniquad panics where the display or its libraries are missing.
    let ended = std::panic::catch_unwind(start);
    drop(bindings);
    match (ended, outcome.take()) {
        (Ok(()), outcome) => outcome.unwrap_or(Ok(())),
        (Err(panic), Some(_)) => std::panic::resume_unwind(panic),
        (Err(_), None) => {
            HAS_STARTED.store(false, Ordering::Relaxed);
            Err(error!(
                Platform,
                "cannot open a window: the display does not answer, or its X11 or OpenGL libraries are missing"
            ))
        }
    }
}

struct Handler {
    system: System,
    opened_fullscreen: bool,
    game: Running,
    /// Since the last frame.
    watch: Option<Stopwatch>,
    outcome: Rc<Cell<Option<Result<(), Error>>>>,
    speakers: speakers::Speakers,
    #[cfg(any(feature = "gamepad", windows, target_os = "macos"))]
    pads: pads::Pads,
}

impl EventHandler for Handler {
    fn update(&mut self) {}

    fn draw(&mut self) {
        self.system.begin_frame(|event| self.game.send(event));
        if self.game.is_quitting() {
            // SAFETY: miniquad has loaded the bindings, and the game's context is now current.
            unsafe { self.game.finish() };
            return window::order_quit();
        }
        #[cfg(any(feature = "gamepad", windows, target_os = "macos"))]
        self.pads.poll(|event| self.game.send(event));
        let passed = self.watch.get_or_insert_default().lap().as_secs_f64();
        let surface = Surface {
            pixels: self.system.pixels(),
            scale: window::dpi_scale(),
            can_resize: self.system.can_resize(self.opened_fullscreen),
        };
        if let Some(pixels) = self.game.fit(surface, passed) {
            self.system.resize(pixels);
        }
        // SAFETY: miniquad has loaded the bindings, and the game's context is now current.
        if let Err(error) = unsafe { self.game.frame(passed) } {
            self.outcome.set(Some(Err(error)));
            return window::order_quit();
        }
        self.game.with_unique(|audio| self.speakers.update(audio));
    }

    fn key_down_event(&mut self, code: KeyCode, _: KeyMods, is_repeat: bool) {
        let stroke = if is_repeat { Stroke::Repeat } else { Stroke::Down };
        self.system.key(code, stroke, |event| self.game.send(event));
    }

    fn key_up_event(&mut self, code: KeyCode, _: KeyMods) {
        self.system.key(code, Stroke::Up, |event| self.game.send(event));
    }

    fn mouse_motion_event(&mut self, x: f32, y: f32) {
        self.game.send(InputEvent::MouseMoved(events::point(x, y)));
    }

    fn mouse_wheel_event(&mut self, x: f32, y: f32) {
        self.game.send(InputEvent::Wheel(self.system.notches(Vec2::new(x, y))));
    }

    fn mouse_button_down_event(&mut self, button: miniquad::MouseButton, x: f32, y: f32) {
        self.mouse_motion_event(x, y);
        self.system.button(button, true);
        self.game.send(events::button(button).map(InputEvent::ButtonDown));
    }

    fn mouse_button_up_event(&mut self, button: miniquad::MouseButton, x: f32, y: f32) {
        self.mouse_motion_event(x, y);
        self.system.button(button, false);
        self.game.send(events::button(button).map(InputEvent::ButtonUp));
    }

    fn touch_event(&mut self, phase: miniquad::TouchPhase, id: u64, x: f32, y: f32) {
        self.game.send(InputEvent::Touch(TouchId(id), events::phase(phase), events::point(x, y)));
    }

    /// miniquad reports a loss of focus this way.
    fn window_minimized_event(&mut self) {
        if self.system.lose_focus() {
            self.game.send(InputEvent::FocusLost);
            #[cfg(any(feature = "gamepad", windows, target_os = "macos"))]
            self.pads.set_focus(false);
        }
    }

    #[cfg(any(feature = "gamepad", windows, target_os = "macos"))]
    fn window_restored_event(&mut self) {
        self.pads.set_focus(true);
    }
}
