//! What a frame is drawn into.

use glam::UVec2;
use miniquad::gl::*;

use super::texture::Texture;
use crate::backend::check_size;
use crate::base::error::{Error, error};

/// The framebuffer that serves as the screen.
pub(crate) struct Output(Kind);

enum Kind {
    Window,
    /// Made when the size is known.
    Offscreen(Option<(Framebuffer, Texture)>),
}

impl Output {
    /// The window system's framebuffer.
    pub const WINDOW: Self = Self(Kind::Window);
    #[cfg_attr(not(target_os = "linux"), expect(dead_code))]
    pub const OFFSCREEN: Self = Self(Kind::Offscreen(None));

    pub(super) fn is_window(&self) -> bool {
        matches!(self.0, Kind::Window)
    }

    pub(super) fn resize(&mut self, size: UVec2, longest_side: u32) -> Result<(), Error> {
        let Kind::Offscreen(held) = &mut self.0 else { return Ok(()) };
        held.take_if(|(_, color)| color.size != size);
        if held.is_some() {
            return Ok(());
        }
        check_size(size, longest_side)?;
        let (framebuffer, color) = (Framebuffer::new(), Texture::rgba(size));
        framebuffer.bind(Some(&color));
        // SAFETY: see the parent module.
        let status = unsafe { glCheckFramebufferStatus(GL_FRAMEBUFFER) };
        if status != GL_FRAMEBUFFER_COMPLETE {
            let (width, height) = size.into();
            return Err(error!(Platform, "the GPU refuses a {width}x{height} target: {status:#x}"));
        }
        *held = Some((framebuffer, color));
        Ok(())
    }

    /// Binds the output's framebuffer.
    pub(super) fn bind(&self) {
        let name = if let Kind::Offscreen(Some((own, _))) = &self.0 { own.0 } else { 0 };
        // SAFETY: see the parent module.
        unsafe { glBindFramebuffer(GL_FRAMEBUFFER, name) }
    }
}

pub(super) struct Framebuffer(GLuint);

impl Framebuffer {
    pub fn new() -> Self {
        let mut name = 0;
        // SAFETY: see the parent module.
        unsafe { glGenFramebuffers(1, &mut name) };
        Self(name)
    }

    /// Binds the framebuffer and attaches `color`. `None` detaches, so the texture can be freed.
    pub fn bind(&self, color: Option<&Texture>) {
        let (kind, name) = color.map_or((GL_TEXTURE_2D, 0), |texture| (texture.kind, texture.name));
        // SAFETY: see the parent module.
        unsafe {
            glBindFramebuffer(GL_FRAMEBUFFER, self.0);
            if kind == GL_TEXTURE_2D {
                glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, kind, name, 0);
            } else {
                glFramebufferTextureLayer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, name, 0, 0);
            }
        }
    }
}

impl Drop for Framebuffer {
    fn drop(&mut self) {
        // SAFETY: see the parent module.
        unsafe { glDeleteFramebuffers(1, &self.0) }
    }
}
