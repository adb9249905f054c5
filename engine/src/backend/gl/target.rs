//! What a frame is drawn into.

use glam::UVec2;
use miniquad::gl::*;

use super::memory::Texture;
use crate::asset::Filter;
use crate::backend::check_size;
use crate::error::{Error, error};

pub(crate) struct Target(Kind);

enum Kind {
    Window,
    /// Made when the size is known.
    Offscreen(Option<Framebuffer>),
}

struct Framebuffer {
    name: GLuint,
    color: Texture,
}

impl Target {
    /// The framebuffer that the window system has bound.
    pub const WINDOW: Self = Self(Kind::Window);
    #[cfg_attr(not(target_os = "linux"), expect(dead_code))]
    pub const OFFSCREEN: Self = Self(Kind::Offscreen(None));

    pub(super) fn is_window(&self) -> bool {
        matches!(self.0, Kind::Window)
    }

    pub(super) fn bind(&mut self, size: UVec2, longest_side: u32) -> Result<(), Error> {
        if let Kind::Offscreen(framebuffer) = &mut self.0 {
            framebuffer.take_if(|framebuffer| framebuffer.color.size != size);
            if framebuffer.is_none() {
                check_size(size, longest_side)?;
                *framebuffer = Some(Framebuffer::bound(size)?);
            }
        }
        Ok(())
    }
}

impl Framebuffer {
    fn bound(size: UVec2) -> Result<Self, Error> {
        let mut own = Self { name: 0, color: Texture::rgba(size, Filter::Nearest, None) };
        // SAFETY: see the parent module.
        let status = unsafe {
            glGenFramebuffers(1, &mut own.name);
            glBindFramebuffer(GL_FRAMEBUFFER, own.name);
            glFramebufferTexture2D(
                GL_FRAMEBUFFER,
                GL_COLOR_ATTACHMENT0,
                GL_TEXTURE_2D,
                own.color.name,
                0,
            );
            glCheckFramebufferStatus(GL_FRAMEBUFFER)
        };
        if status != GL_FRAMEBUFFER_COMPLETE {
            let (width, height) = size.into();
            return Err(error!(Platform, "the GPU refuses a {width}x{height} target: {status:#x}"));
        }
        Ok(own)
    }
}

impl Drop for Framebuffer {
    fn drop(&mut self) {
        // SAFETY: see the parent module.
        unsafe { glDeleteFramebuffers(1, &self.name) }
    }
}
