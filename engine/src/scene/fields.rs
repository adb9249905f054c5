//! The columns of a sprite. Those from `ROTATION` down are zero for a sprite that does not use
//! them, and then take no memory.

use glam::Vec2;

use super::{Alarm, Cursor, ShapeBits};
use crate::asset::{AtlasBits, Look};
use crate::math::Color;
use crate::pack::Field;

pub const POSITION: Field<Vec2> = Field::new(0);
pub const LOOK: Field<Look> = Field::new(1);
pub const ATLAS: Field<AtlasBits> = Field::new(2);
/// A size in world units where the look says so.
pub const SCALE: Field<Vec2> = Field::new(3);
pub const TINT: Field<Color> = Field::new(4);
pub const ROTATION: Field<f32> = Field::new(5);
/// Counts only where the look says so.
pub const PIVOT: Field<Vec2> = Field::new(6);
pub const CUSTOM: Field<[f32; 4]> = Field::new(7);
pub const DEPTH: Field<f32> = Field::new(8);
pub const CURSOR: Field<Cursor> = Field::new(9);
pub const ALARM: Field<Alarm> = Field::new(10);
/// The bits of the layer that the sprite moves to at the end of this step, or 0.
pub const NEXT_LAYER: Field<u32> = Field::new(11);
/// Counts only where the look says so.
pub const SHAPE: Field<ShapeBits> = Field::new(12);
pub const FLASH: Field<f32> = Field::new(13);
/// The bits of a [`MaterialId`](crate::MaterialId), or 0.
pub const MATERIAL: Field<u32> = Field::new(14);
/// 1 where the sprite is not to be drawn on its way in the latest fixed step. See
/// `pipeline/pose/jumps.rs`.
pub const JUMPED: Field<u32> = Field::new(15);
/// Stand-ins for the position and the rotation as they are drawn, and what the latest fixed step
/// added to each. See `pipeline/pose/motion.rs`.
pub const SHOWN_POSITION: Field<Vec2> = Field::new(16);
pub const SHOWN_ROTATION: Field<f32> = Field::new(17);
pub const TRAVEL: Field<Vec2> = Field::new(18);
pub const SPIN: Field<f32> = Field::new(19);

pub const SCHEMA: &[(usize, usize)] = &[
    POSITION.shape(),
    SHOWN_POSITION.shape(),
    SHOWN_ROTATION.shape(),
    TRAVEL.shape(),
    SPIN.shape(),
    JUMPED.shape(),
    LOOK.shape(),
    ATLAS.shape(),
    SCALE.shape(),
    TINT.shape(),
    ROTATION.shape(),
    PIVOT.shape(),
    CUSTOM.shape(),
    DEPTH.shape(),
    CURSOR.shape(),
    ALARM.shape(),
    NEXT_LAYER.shape(),
    SHAPE.shape(),
    FLASH.shape(),
    MATERIAL.shape(),
];
