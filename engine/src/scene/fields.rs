//! The columns of a sprite. One that is all zeros takes no memory, so zero is the default of each
//! optional property.

use glam::Vec2;

use super::{Cursor, DueTime, ShapeBits};
use crate::asset::{AtlasBits, FrameBits};
use crate::base::math::Color;
use crate::pack::{DirtyMask, Field};

/// Numbers the fields in order, and lists them for [`Packs::new`](crate::pack::Packs::new).
macro_rules! fields {
    ($($(#[$doc:meta])* $name:ident: $cell:ty,)*) => {
        #[expect(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Index { $($name,)* }
        $($(#[$doc])* pub const $name: Field<$cell> = Field::new(Index::$name as u8);)*
        pub const SCHEMA: &[(usize, usize)] = &[$($name.shape(),)*];
    };
}

fields! {
    POSITION: Vec2,
    FRAME_BITS: FrameBits,
    ATLAS: AtlasBits,
    /// A size in world units if the sprite is [`FrameBits::SIZED`].
    SCALE: Vec2,
    TINT: Color,
    ROTATION: f32,
    /// Counts only with [`FrameBits::OWN_PIVOT`].
    PIVOT: Vec2,
    CUSTOM: [f32; 4],
    DEPTH: f32,
    CURSOR: Cursor,
    DUE_TIME: DueTime,
    /// The bits of the layer that the sprite moves to at the end of this step, or 0.
    NEXT_LAYER: u32,
    /// Counts only with [`FrameBits::SHAPED`].
    SHAPE: ShapeBits,
    FLASH: f32,
    /// The bits of a [`MaterialId`](crate::MaterialId), or 0.
    MATERIAL: u32,

    // The rest belong to `pipeline/transform`. They are in the packs so that they move with the rows.
    /// Any of [`JUMPED`], [`TELEPORTED`] and [`FADED`].
    MOTION_FLAGS: u32,
    /// As it is drawn. During a fixed step, the local value from before the step.
    DRAWN_POSITION: Vec2,
    /// As for the position.
    DRAWN_ROTATION: f32,
    /// What the latest fixed step added to the local position.
    TRAVEL: Vec2,
    /// What it added to the local rotation.
    SPIN: f32,
    /// With the parents applied. These four are kept only in a pack that has children.
    WORLD_POSITION: Vec2,
    WORLD_ROTATION: f32,
    WORLD_SCALE: Vec2,
    WORLD_FRAME_BITS: FrameBits,
}

/// The sprite is not to be interpolated over the latest fixed step.
pub const JUMPED: u32 = 1;
/// Its motion in this step starts from a place that the game chose, which is in its new parent if it
/// gets one.
pub const TELEPORTED: u32 = 2;
/// It was clear or had no size when its tint and scale were last read.
pub const FADED: u32 = 4;

/// A clip has changed the frame in [`FRAME_BITS`], and nothing else of it.
pub const FRAME_ADVANCED: DirtyMask = DirtyMask::CUSTOM[0];
/// That new frame may cover another box than the last.
pub const BOX_CHANGED: DirtyMask = DirtyMask::CUSTOM[1];

/// [`FADED`], or 0.
#[inline]
pub fn faded_flag(tint: Color, scale: Vec2) -> u32 {
    if (tint.a == 0) | (scale.x == 0.0) | (scale.y == 0.0) { FADED } else { 0 }
}
