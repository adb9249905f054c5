//! Gets OpenGL 3.3 from GLX.
//!
//! miniquad asks for 2.1, to which a driver answers with its newest compatibility profile. That is
//! nearly always 3.3 or later, but some drivers have 3.3 only as a core profile.

use std::ffi::c_int;
use std::ptr::null_mut;

use x11_dl::glx::{self, GLXContext, GLXDrawable, GLXFBConfig, Glx, arb};
use x11_dl::xlib::{Display, True, XErrorEvent};

use super::XLIB;
use crate::backend::Gl;

/// `glXCreateContextAttribsARB`, without which miniquad opens no window.
type Create =
    unsafe extern "C" fn(*mut Display, GLXFBConfig, GLXContext, c_int, *const c_int) -> GLXContext;

#[rustfmt::skip]
const CORE_3_3: [c_int; 7] = [
    arb::GLX_CONTEXT_MAJOR_VERSION_ARB, 3,
    arb::GLX_CONTEXT_MINOR_VERSION_ARB, 3,
    arb::GLX_CONTEXT_PROFILE_MASK_ARB, arb::GLX_CONTEXT_CORE_PROFILE_BIT_ARB,
    0,
];

/// A second context on miniquad's window. Closing the display destroys it.
pub(super) struct CoreContext {
    glx: Glx,
    display: *mut Display,
    drawable: GLXDrawable,
    context: GLXContext,
}

impl CoreContext {
    /// `None` if the current context is already 3.3 or later, or the driver has no 3.3 core
    /// profile. GLX function pointers are context-independent, so the bindings need no reload.
    ///
    /// # Safety
    /// miniquad's GLX context is current, and the result is used only while its window is open.
    pub unsafe fn new(glx: Glx) -> Option<Self> {
        unsafe extern "C" fn ignore(_: *mut Display, _: *mut XErrorEvent) -> c_int {
            0
        }
        // SAFETY: the caller vouches for the context.
        let xlib = XLIB.as_ref().filter(|_| unsafe { Gl::is_before_3_3() })?;
        // SAFETY: the handles are those of the current context, the function is cast to the type
        // that its extension gives it, and both lists of attributes end with a zero.
        unsafe {
            let create = (glx.glXGetProcAddress)(c"glXCreateContextAttribsARB".as_ptr().cast())?;
            let create = std::mem::transmute::<unsafe extern "C" fn(), Create>(create);
            let (display, old) = ((glx.glXGetCurrentDisplay)(), (glx.glXGetCurrentContext)());
            let (mut id, mut screen, mut count) = (0, 0, 0);
            (glx.glXQueryContext)(display, old, glx::GLX_FBCONFIG_ID, &mut id);
            (glx.glXQueryContext)(display, old, glx::GLX_SCREEN, &mut screen);
            let wanted = [glx::GLX_FBCONFIG_ID, id, 0];
            let configs = (glx.glXChooseFBConfig)(display, screen, wanted.as_ptr(), &mut count);
            let config = *configs.as_ref().filter(|_| count > 0)?;
            (xlib.XFree)(configs.cast());

            // Failure also raises an X error, on which Xlib's default handler exits the process.
            let handler = (xlib.XSetErrorHandler)(Some(ignore));
            let context = create(display, config, null_mut(), True, CORE_3_3.as_ptr());
            (xlib.XSync)(display, 0);
            (xlib.XSetErrorHandler)(handler);

            let drawable = (glx.glXGetCurrentDrawable)();
            (!context.is_null()).then_some(Self { glx, display, drawable, context })
        }
    }

    /// Needed every frame, because miniquad makes its own context current before each.
    pub fn make_current(&self) {
        // SAFETY: the window is open, and the context was made for its configuration.
        unsafe { (self.glx.glXMakeCurrent)(self.display, self.drawable, self.context) };
    }
}
