//! How a sprite's frame is mapped to geometry: stretched, nine-sliced, tiled or on a mesh.

use glam::Vec2;

use crate::asset::{FrameBits, MeshId};

/// What a sprite makes of its frame. Whatever it is, the sprite sorts, culls, turns, flips and
/// plays clips like any other. A scale here that is not a positive number draws nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Shape {
    /// The frame is stretched evenly over the sprite.
    #[default]
    Plain,
    /// The frame's [borders](crate::Borders) keep their size, and the rest is stretched. They
    /// shrink only where the sprite is too small for them. A frame with none is stretched evenly.
    /// Between borders that meet, the pixel on each side of the joint is stretched.
    NineSlice {
        /// A multiple of the borders' own size.
        scale: f32,
    },
    /// The frame is repeated over the sprite, and cut off at its edges. Where a great many tiles
    /// would each be under 2 pixels on the screen, the sprite is drawn in the frame's mean colour.
    Tiled {
        /// A multiple of the frame's own size.
        scale: Vec2,
        /// World units from the sprite's top left to that of a tile. Change it to scroll.
        offset: Vec2,
    },
    /// The frame is the texture of a mesh, whose (0, 0) is at the sprite's position. A size or a
    /// pivot that the sprite is given refers to the upright box around the mesh.
    Mesh(MeshId),
}

/// A [`Shape`]'s parameters as stored in a column. Its variant is in the [`FrameBits`].
pub(crate) type ShapeBits = [u32; 4];

impl Shape {
    #[inline]
    pub(crate) fn encode(self, frame_bits: FrameBits) -> (FrameBits, ShapeBits) {
        Self::link_geometry();
        let (kind, bits) = match self {
            Self::Plain => (0, [0; 4]),
            Self::NineSlice { scale } => (FrameBits::NINE_SLICE, [scale.to_bits(), 0, 0, 0]),
            Self::Tiled { scale, offset } => (FrameBits::TILED, bytemuck::cast([scale, offset])),
            Self::Mesh(MeshId { slot, generation }) => (FrameBits::MESH, [slot, generation, 0, 0]),
        };
        (FrameBits(frame_bits.0 & !FrameBits::SHAPED | kind), bits)
    }

    #[inline]
    pub(crate) fn decode(frame_bits: FrameBits, bits: ShapeBits) -> Self {
        let [scale, offset]: [Vec2; 2] = bytemuck::cast(bits);
        match frame_bits.0 & FrameBits::SHAPED {
            FrameBits::NINE_SLICE => Self::NineSlice { scale: scale.x },
            FrameBits::TILED => Self::Tiled { scale, offset },
            FrameBits::MESH => Self::Mesh(MeshId { slot: bits[0], generation: bits[1] }),
            _ => Self::Plain,
        }
    }
}
