//! Runs an engine in a window, or in a page's canvas.
#![allow(unsafe_code)]

use std::cell::Cell;
use std::mem::ManuallyDrop;
use std::rc::Rc;

use miniquad::conf::{Conf, Platform, WebGLVersion};
use miniquad::{EventHandler, KeyCode, KeyMods, window};

use super::{events, step_and_draw};
use crate::asset::Image;
use crate::backend::{Backend, Gl, Target};
use crate::engine::Engine;
use crate::error::{Error, error};
use crate::input::{Input, InputEvent, Screen, Stopwatch, TouchId};

type Hook = Box<dyn FnMut(&mut Engine, Shown) -> Result<(), Error>>;

/// A window on the desktop, and the page's canvas on the web. A process has one.
#[must_use]
pub struct Window {
    title: String,
    size: [u32; 2],
    fullscreen: bool,
    fixed_step: Option<f64>,
    after_frame: Option<Hook>,
}

/// The frame that a [`Window`] has just drawn.
pub struct Shown<'a>(&'a mut dyn Backend);

impl Shown<'_> {
    /// Reads its pixels back, which waits for the GPU.
    ///
    /// # Errors
    /// If the window has no pixels.
    pub fn screenshot(&mut self) -> Result<Image, Error> {
        self.0.read()
    }

    /// The name of the GPU.
    pub fn renderer(&self) -> &str {
        self.0.name()
    }
}

impl Window {
    /// The longest step, in seconds. After a stall or a hidden tab, the game does not leap ahead.
    pub const MAX_STEP: f64 = 0.25;

    /// A window of 1280x720 that can be resized.
    pub fn new(title: impl Into<String>) -> Self {
        let title = title.into();
        Self { title, size: [1280, 720], fullscreen: false, fixed_step: None, after_frame: None }
    }

    /// The size to open at. On the web the page decides.
    pub fn size(self, width: u32, height: u32) -> Self {
        Self { size: [width, height], ..self }
    }

    /// Whether to open over the whole display.
    pub fn fullscreen(self, fullscreen: bool) -> Self {
        Self { fullscreen, ..self }
    }

    /// Makes every frame a step of these seconds whatever the clock says, so that a run repeats.
    pub fn fixed_step(self, seconds: f64) -> Self {
        Self { fixed_step: Some(seconds), ..self }
    }

    /// Calls a function after each frame is drawn and before it is shown.
    pub fn after_frame(
        self,
        hook: impl FnMut(&mut Engine, Shown) -> Result<(), Error> + 'static,
    ) -> Self {
        Self { after_frame: Some(Box::new(hook)), ..self }
    }

    /// Whether there is a display to open it on. Only Linux can lack one.
    pub fn has_display() -> bool {
        !cfg!(target_os = "linux")
            || std::env::var_os("DISPLAY").is_some_and(|name| !name.is_empty())
    }

    /// Steps and draws the engine once for each refresh of the display, until the player closes
    /// the window or the game [quits](Screen::quit). On the web it returns at once, and the page
    /// goes on.
    ///
    /// # Errors
    /// If no window can be opened, or the first error of a [step](Engine::step), which ends the run.
    pub fn run(self, engine: Engine) -> Result<(), Error> {
        if !Self::has_display() {
            return Err(error!(Platform, "cannot open a window: DISPLAY is not set"));
        }
        let [window_width, window_height] = self.size.map(|side| side.clamp(1, 16_384) as i32);
        let conf = Conf {
            window_title: self.title.replace('\0', ""),
            window_width,
            window_height,
            high_dpi: true,
            fullscreen: self.fullscreen,
            icon: None,
            platform: Platform { webgl_version: WebGLVersion::WebGL2, ..Default::default() },
            ..Default::default()
        };
        // `None` until the window is open.
        let outcome = Rc::new(Cell::new(None));
        let shared = Rc::clone(&outcome);
        let start = std::panic::AssertUnwindSafe(|| {
            miniquad::start(conf, move || {
                shared.set(Some(Ok(())));
                Box::new(Running { engine, options: self, gl: None, watch: None, outcome: shared })
            });
        });
        // miniquad panics where the display or its libraries are missing.
        match (std::panic::catch_unwind(start), outcome.take()) {
            (Ok(()), outcome) => outcome.unwrap_or(Ok(())),
            (Err(panic), Some(_)) => std::panic::resume_unwind(panic),
            (Err(_), None) => Err(error!(
                Platform,
                "cannot open a window: the display does not answer, or its X11 or OpenGL libraries are missing"
            )),
        }
    }
}

impl std::fmt::Debug for Window {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Window").field("title", &self.title).finish_non_exhaustive()
    }
}

struct Running {
    engine: Engine,
    options: Window,
    /// Never dropped: the context may be gone by then, and takes all that it holds with it.
    gl: Option<ManuallyDrop<Gl>>,
    /// Since the last frame.
    watch: Option<Stopwatch>,
    outcome: Rc<Cell<Option<Result<(), Error>>>>,
}

impl Running {
    fn frame(&mut self) -> Result<(), Error> {
        let gl = match &mut self.gl {
            Some(gl) => gl,
            // SAFETY: miniquad has loaded the bindings, and calls us with its context current.
            none => none.insert(ManuallyDrop::new(unsafe { Gl::new(Target::WINDOW) }?)),
        };
        let (width, height) = window::screen_size();
        self.engine.unique::<Screen>().resize(width as u32, height as u32);
        self.engine.unique::<Screen>().set_scale(window::dpi_scale());
        let passed = self.watch.get_or_insert_default().lap().as_secs_f64();
        let seconds = self.options.fixed_step.unwrap_or(passed.min(Window::MAX_STEP));
        step_and_draw(&mut self.engine, seconds, &mut **gl)?;
        match &mut self.options.after_frame {
            Some(hook) => hook(&mut self.engine, Shown(&mut **gl)),
            None => Ok(()),
        }
    }

    fn send(&mut self, event: impl Into<Option<InputEvent>>) {
        if let Some(event) = event.into() {
            self.engine.unique::<Input>().apply(event);
        }
    }
}

impl EventHandler for Running {
    fn update(&mut self) {}

    fn draw(&mut self) {
        if self.engine.unique::<Screen>().is_quitting() {
            return window::order_quit();
        }
        if let Err(error) = self.frame() {
            self.outcome.set(Some(Err(error)));
            self.engine.unique::<Screen>().quit();
        }
    }

    fn key_down_event(&mut self, code: KeyCode, _: KeyMods, _: bool) {
        self.send(events::key(code).map(InputEvent::KeyDown));
    }

    fn key_up_event(&mut self, code: KeyCode, _: KeyMods) {
        self.send(events::key(code).map(InputEvent::KeyUp));
    }

    fn mouse_motion_event(&mut self, x: f32, y: f32) {
        self.send(InputEvent::MouseMoved(events::point(x, y)));
    }

    fn mouse_wheel_event(&mut self, x: f32, y: f32) {
        self.send(InputEvent::Wheel(events::notches(x, y)));
    }

    fn mouse_button_down_event(&mut self, button: miniquad::MouseButton, x: f32, y: f32) {
        self.mouse_motion_event(x, y);
        self.send(events::button(button).map(InputEvent::ButtonDown));
    }

    fn mouse_button_up_event(&mut self, button: miniquad::MouseButton, x: f32, y: f32) {
        self.mouse_motion_event(x, y);
        self.send(events::button(button).map(InputEvent::ButtonUp));
    }

    fn touch_event(&mut self, phase: miniquad::TouchPhase, id: u64, x: f32, y: f32) {
        self.send(InputEvent::Touch(TouchId(id), events::phase(phase), events::point(x, y)));
    }

    /// miniquad reports a loss of focus this way.
    fn window_minimized_event(&mut self) {
        self.send(InputEvent::FocusLost);
    }
}
