//! A `libGL.so` that passes on to the real one, and acts as a worse driver. `MOCK_GL` says how:
//!
//! - `core-only`: it has nothing past 2.1 but the core profile.
//! - A number: the `glClear` with that number, counting from 0, is an error.

use std::ffi::{CStr, c_char, c_void};
use std::sync::atomic::{AtomicU32, Ordering};

#[link(name = "libGL.so.1", modifiers = "+verbatim")]
unsafe extern "C" {
    fn glXGetProcAddressARB(name: *const c_char) -> *const c_void;
    fn glGetString(name: u32) -> *const c_char;
    fn glClear(mask: u32);
}

fn mode() -> String {
    std::env::var("MOCK_GL").unwrap()
}

unsafe extern "C" fn get_string(name: u32) -> *const c_char {
    const GL_VERSION: u32 = 0x1f02;
    // SAFETY: these are the engine's own calls, and a version ends with a zero.
    unsafe {
        let text = glGetString(name);
        let is_compatibility =
            name == GL_VERSION && !CStr::from_ptr(text).to_string_lossy().contains("Core");
        if is_compatibility && mode() == "core-only" { c"2.1 Mock".as_ptr() } else { text }
    }
}

unsafe extern "C" fn clear(mask: u32) {
    static CLEARS: AtomicU32 = AtomicU32::new(0);
    let is_due = mode().parse() == Ok(CLEARS.fetch_add(1, Ordering::Relaxed));
    // SAFETY: this is the engine's own call. GL refuses a mask with unknown bits.
    unsafe { glClear(if is_due { u32::MAX } else { mask }) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn glXGetProcAddress(name: *const c_char) -> *const c_void {
    // SAFETY: the name ends with a zero.
    match unsafe { CStr::from_ptr(name) }.to_bytes() {
        b"glGetString" => get_string as _,
        b"glClear" => clear as _,
        // SAFETY: as above.
        _ => unsafe { glXGetProcAddressARB(name) },
    }
}
