//! Turns GL's error flags into errors.
//!
//! A flag stays set until it is read, so reading late or seldom loses no error. That matters since
//! `glGetError` waits until a threaded driver, or a browser's GPU process, has taken every command.

use miniquad::gl::*;

use crate::base::error::{Error, error};

/// miniquad has no names for these.
const GL_INVALID_FRAMEBUFFER_OPERATION: GLenum = 0x0506;
const GL_FRAMEBUFFER_UNDEFINED: GLenum = 0x8219;

/// A window calls `glGetError` once in this many frames. In a browser each call is a round trip to
/// the GPU process, even with no commands queued.
pub(super) const WINDOW_PERIOD: u64 = if cfg!(target_arch = "wasm32") { 64 } else { 1 };

/// Clears the flags, and reports the first. The output's framebuffer is bound.
pub(super) fn take() -> Result<(), Error> {
    // SAFETY: see the parent module.
    let flags = std::iter::repeat_with(|| unsafe { glGetError() });
    // Read at most 8: there may be a flag per kind of error, and a lost context may never clear.
    let flags = flags.take_while(|&flag| flag != GL_NO_ERROR).take(8);
    let faults = flags.filter(|&flag| flag != GL_INVALID_FRAMEBUFFER_OPERATION || has_surface());
    let Some(first) = faults.reduce(|first, _| first) else { return Ok(()) };
    let name = match first {
        0x0500 => "GL_INVALID_ENUM",
        0x0501 => "GL_INVALID_VALUE",
        0x0502 => "GL_INVALID_OPERATION",
        0x0505 => "GL_OUT_OF_MEMORY",
        GL_INVALID_FRAMEBUFFER_OPERATION => "GL_INVALID_FRAMEBUFFER_OPERATION",
        0x0507 => "GL_CONTEXT_LOST",
        _ => "an error",
    };
    Err(error!(Platform, "the OpenGL driver reports {name} ({first:#x}): the picture may be wrong"))
}

/// False for a window that is not mapped yet, whose framebuffer errors are harmless.
fn has_surface() -> bool {
    // SAFETY: see the parent module.
    unsafe { glCheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_UNDEFINED }
}
