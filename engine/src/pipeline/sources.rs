//! Finds the bytes of the buffers that a frame lists.

use super::Pipeline;
use crate::asset::Assets;
use crate::frame::{Attribute, BufferId, Owner, Part, Sources};
use crate::pack::{Dirt, Pack, Packs};
use crate::scene::fields::*;

/// What the last frame's uploads are read from. Nothing may have changed since it was written.
pub(crate) struct FrameSources<'a> {
    pub pipeline: &'a Pipeline,
    pub packs: &'a Packs,
    pub assets: &'a Assets,
}

impl Sources for FrameSources<'_> {
    fn assets(&self) -> &Assets {
        self.assets
    }

    fn bytes(&self, BufferId { owner, part }: BufferId) -> &[u8] {
        match owner {
            Owner::Pack(index) => {
                let state = &self.pipeline.packs[index as usize];
                match part {
                    Part::Column(attribute) => {
                        let pack = &self.packs.all()[index as usize];
                        match (attribute, self.pipeline.poses.stand_ins(index as usize)) {
                            (Attribute::Position, [true, _]) => {
                                bytemuck::cast_slice(pack.column(SHOWN_POSITION))
                            }
                            (Attribute::Rotation, [_, true]) => {
                                bytemuck::cast_slice(pack.column(SHOWN_ROTATION))
                            }
                            _ => column(pack, attribute).0,
                        }
                    }
                    Part::Records => state.record_bytes(),
                    Part::Extras => bytemuck::cast_slice(&state.expansion.extras),
                    Part::Quads if state.expands(self.pipeline.path) => {
                        bytemuck::cast_slice(&state.expansion.quads)
                    }
                    Part::Quads => bytemuck::cast_slice(&state.quads[..state.record_count()]),
                }
            }
            Owner::Tiles(batch) => self.pipeline.tiles.bytes(batch),
            Owner::Canvas(bits) => {
                let states = &self.pipeline.canvas;
                let state = &states[states.partition_point(|state| state.layer.to_bits() < bits)];
                match part {
                    Part::Quads => bytemuck::cast_slice(state.quads()),
                    Part::Extras => bytemuck::cast_slice(state.extras()),
                    _ => bytemuck::cast_slice(&state.records),
                }
            }
        }
    }
}

/// The bytes of an attribute's column, and the dirt that marks it.
pub(super) fn column(pack: &Pack, attribute: Attribute) -> (&[u8], Dirt) {
    fn of<T: bytemuck::Pod>(pack: &Pack, field: crate::pack::Field<T>) -> (&[u8], Dirt) {
        (bytemuck::cast_slice(pack.column(field)), Dirt::of(field))
    }
    match attribute {
        Attribute::Position => of(pack, POSITION),
        Attribute::Look => of(pack, LOOK),
        Attribute::Scale => of(pack, SCALE),
        Attribute::Rotation => of(pack, ROTATION),
        Attribute::Tint => of(pack, TINT),
        Attribute::Pivot => of(pack, PIVOT),
        Attribute::Custom => of(pack, CUSTOM),
        Attribute::Flash => of(pack, FLASH),
    }
}
