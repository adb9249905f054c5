//! What the channels of a page mean. Most tools write zeros for the fields that should say, so it
//! is mostly read from the pixels.

use glam::UVec2;

use super::Common;
use crate::asset::{AtlasPage, Image};
use crate::base::math::Color;

pub(super) struct Sheet {
    image: Image,
    common: Common,
    kind: Kind,
}

enum Kind {
    /// Distances, or colour that is premultiplied already.
    Raw,
    /// Solid, with white glyphs on black.
    Grey,
    Straight,
}

impl Sheet {
    pub fn new(page: AtlasPage, common: Common, is_field: bool) -> Self {
        let AtlasPage { image, premultiplied } = page;
        let all = |test: fn(&Color) -> bool| image.pixels().iter().all(test);
        let grey = all(|pixel| pixel.r == pixel.g && pixel.g == pixel.b);
        let kind = if is_field {
            Kind::Raw
        } else if grey && all(|pixel| pixel.a == u8::MAX) {
            Kind::Grey
        } else if premultiplied || grey && !common.encoded && all(|pixel| pixel.r == pixel.a) {
            Kind::Raw
        } else {
            Kind::Straight
        };
        Self { image, common, kind }
    }

    pub fn size(&self) -> UVec2 {
        self.image.size()
    }

    /// Premultiplied, unless it is a distance. `channel` is a letter's `chnl`.
    pub fn get(&self, at: UVec2, channel: u8) -> Color {
        let pixel = self.image.get(at.x, at.y).unwrap_or(Color::CLEAR);
        let Common { packed, encoded, .. } = self.common;
        let level = match (&self.kind, if packed { channel } else { 0 }) {
            (_, 1) => pixel.b,
            (_, 2) => pixel.g,
            (_, 4) | (Kind::Grey, _) => pixel.r,
            (_, 8) => pixel.a,
            (Kind::Straight, 0) if encoded => pixel.a,
            (Kind::Straight, _) => return pixel.premultiplied(),
            (Kind::Raw, _) => return pixel,
        };
        let (white, alpha) = match level {
            _ if !encoded => (level, level),
            ..128 => (0, level * 2),
            _ => ((level - 128) * 2 + 1, u8::MAX),
        };
        Color::rgba(white, white, white, alpha)
    }
}
