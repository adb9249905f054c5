use bytemuck::{Pod, Zeroable};
use glam::Vec2;

use super::{Corner, Customized, Quad};
use crate::asset::FrameRecord;
use crate::base::math::Color;

/// One quad of a shape, in its sprite's own space, as six texels. An instance whose frame bits are
/// shaped names one in place of a frame, and gives it a position, rotation, tint and shading.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Patch {
    /// The `position` and `local` of each [`Corner`].
    corners: [[Vec2; 2]; 4],
    colors: [Color; 4],
    area: [u16; 4],
    flags: u32,
    /// The sprite's frame.
    pub frame: u32,
}

impl Patch {
    pub fn new(Quad(corners): Quad, frame: u32) -> Self {
        Self {
            corners: corners.map(|corner| [corner.position, corner.local]),
            colors: corners.map(|corner| corner.color),
            area: corners[0].area,
            flags: corners[0].flags.into(),
            frame,
        }
    }

    /// As [`Quad::of_instance`].
    pub fn of_instance(&self, table: &[FrameRecord], instance: &Customized, origin: Vec2) -> Quad {
        let own = instance.transformed;
        let (place, turn) = (own.positioned.position - origin, FrameRecord::turn(own.rotation));
        let page = table.get(self.frame as usize).unwrap_or(&FrameRecord::EMPTY).page;
        Quad(std::array::from_fn(|i| Corner {
            position: place + turn.rotate(self.corners[i][0]),
            local: self.corners[i][1],
            area: self.area,
            color: self.colors[i].times(own.tint),
            page,
            flags: self.flags as u16,
        }))
    }
}
