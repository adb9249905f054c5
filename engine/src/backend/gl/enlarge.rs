//! Scales a pixel camera's low-resolution picture up to fill its clip rectangle.

use glam::Vec2;
use miniquad::gl::*;

use super::draw::{Renderer, factors};
use super::effect::Picture;
use super::source::Variant;
use super::texture::Texture;
use crate::asset::{Assets, BlendState};
use crate::base::error::Error;
use crate::base::math::PixelRect;
use crate::frame::{Base, Enlargement};

impl Renderer {
    /// The low-resolution picture is at the origin of `small`, top row first. `clip` is
    /// `picture.area` with y measured from the top.
    pub fn enlarge(
        &mut self,
        (enlargement, small): (&Enlargement, &Texture),
        (picture, clip): (Picture, PixelRect),
        assets: &Assets,
    ) -> Result<(), Error> {
        let Picture { area, is_page, is_window } = picture;
        let variant = Variant { enlarges: true, slots: 1, ..Variant::default() };
        let program = self.programs.bind(variant, &[], assets)?;
        let [mut first, mut last] = [clip.origin(), clip.origin() + clip.size()].map(|corner| {
            (corner.as_vec2() - enlargement.origin) / enlargement.scale / small.size.as_vec2()
        });
        if !is_page {
            std::mem::swap(&mut first.y, &mut last.y);
        }
        let (color, alpha) = match enlargement.base {
            Base::Plain(_) if is_window => ((GL_ONE, GL_ZERO), (GL_ZERO, GL_ONE)),
            Base::Plain(_) => ((GL_ONE, GL_ZERO), (GL_ONE, GL_ZERO)),
            Base::Blended(BlendState::Multiply) => {
                ((GL_DST_COLOR, GL_ZERO), factors(BlendState::Over))
            }
            Base::Blended(blend) => (factors(blend), factors(BlendState::Over)),
        };
        small.bind(0);
        self.point_at_strip(program.corner[0] as GLuint);
        let (span, [x, y, width, height]): ([Vec2; 2], _) =
            ([first, last - first], [area.x, area.y, area.width, area.height].map(|n| n as GLint));
        // SAFETY: see the parent module. The uniform has four numbers, and the strip four corners.
        unsafe {
            glUniform4fv(program.camera, 1, span.as_ptr().cast());
            glViewport(x, y, width, height);
            glBlendFuncSeparate(color.0, color.1, alpha.0, alpha.1);
            glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
        }
        Ok(())
    }
}
