//! Drawing with no window.

use super::{prepare_for, step_and_draw};
use crate::asset::Image;
use crate::backend::{Backend, Software};
use crate::base::error::Error;
use crate::engine::Engine;
use crate::input::Screen;

/// Draws into memory, at the size of the engine's [`Screen`]: for tests, tools and
/// benchmarks.
///
/// ```
/// # use bowsprite::prelude::*;
/// let mut engine = Engine::new();
/// engine.unique::<Screen>().resize(64, 64);
/// engine.world.add_entity(Sprite::solid(Color::RED, Vec2::splat(8.0)));
/// let picture = Offscreen::software().screenshot(&mut engine)?;
/// assert_eq!(picture.get(32, 32), Some(Color::RED));
/// # Ok::<(), Error>(())
/// ```
pub struct Offscreen {
    backend: Box<dyn Backend>,
}

impl Offscreen {
    /// With the engine's own rasteriser, which needs nothing installed and is slow.
    pub fn software() -> Self {
        Self { backend: Box::new(Software::new()) }
    }

    /// With the GPU or Mesa's rasteriser, through EGL on Linux. It makes the same calls as a window.
    ///
    /// # Errors
    /// If there is no EGL library, if it has no device that works without a display, or a
    /// [window](crate::Window) is running on this thread.
    pub fn egl() -> Result<Self, Error> {
        #[cfg(target_os = "linux")]
        return Ok(Self { backend: Box::new(super::egl::Egl::new()?) });
        #[cfg(not(target_os = "linux"))]
        Err(crate::base::error::error!(Platform, "drawing through EGL needs Linux"))
    }

    /// The name of the GPU or rasteriser.
    pub fn renderer(&self) -> &str {
        self.backend.name()
    }

    /// Does [`Engine::step`] and draws the frame, as a window would.
    ///
    /// # Errors
    /// As [`Engine::step`]. Otherwise, if the screen or an image is too large for the device, it
    /// cannot run a [material](crate::Material), or OpenGL reports an error.
    pub fn step(&mut self, engine: &mut Engine, seconds: f64) -> Result<(), Error> {
        engine.try_unique::<Screen>()?.grant_request();
        let drawn = step_and_draw(engine, seconds, &mut *self.backend)?;
        engine.first_omission().and(drawn)
    }

    /// Waits until the device has drawn all that it was given.
    pub fn finish(&mut self) {
        self.backend.finish();
    }

    /// Draws the world as it is now, with the canvas of the last step. No system runs, no time
    /// passes and the statistics stay as they are.
    ///
    /// # Errors
    /// As [`Offscreen::step`], or if the screen has no pixels.
    pub fn screenshot(&mut self, engine: &mut Engine) -> Result<Image, Error> {
        engine.try_unique::<Screen>()?.grant_request();
        prepare_for(engine, &*self.backend)?;
        engine.build_frame()?;
        engine.first_omission()?;
        let counts =
            engine.with_frame(|frame, resources| self.backend.execute(frame, resources))?;
        counts.omissions.into_iter().next().map_or(Ok(()), Err)?;
        self.backend.read()
    }
}

impl std::fmt::Debug for Offscreen {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Offscreen").field(&self.renderer()).finish()
    }
}
