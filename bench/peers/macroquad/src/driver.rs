//! The few calls below macroquad that timing needs. Those that reach GL need the window's thread.

use macroquad::miniquad::gl;
use std::ffi::CStr;

const GL_RENDERER: u32 = 0x1F01;

/// Whether Mesa has been told to draw nothing.
pub fn is_noop() -> bool {
    let off = ["", "0", "n", "no", "f", "false"];
    std::env::var("GALLIUM_NOOP").is_ok_and(|value| !off.contains(&value.to_lowercase().as_str()))
}

/// Makes the GL calls for all that has been drawn, which macroquad would put off until the swap.
pub fn submit() {
    // SAFETY: no other borrow of macroquad's context is alive, and this one ends here.
    unsafe { macroquad::window::get_internal_gl() }.flush();
}

/// Waits until the driver has drawn everything.
pub fn finish() {
    // SAFETY: the window's context is current.
    unsafe { gl::glFinish() }
}

pub fn renderer() -> String {
    // SAFETY: the window's context is current.
    let name = unsafe { gl::glGetString(GL_RENDERER) };
    if name.is_null() {
        return "unknown".into();
    }
    // SAFETY: GL returns a static string that ends in a zero.
    unsafe { CStr::from_ptr(name.cast()) }.to_string_lossy().into()
}
