//! Where the entities that have lights and occluders are drawn.

use glam::Vec2;
use shipyard::EntityId;

use crate::asset::FrameBits;
use crate::pack::PackId;
use crate::pipeline::transform::Transforms;
use crate::scene::fields::{FRAME_BITS, POSITION, ROTATION, SCALE};
use crate::scene::{Layer, PackTag, Space, SpriteStorage, TransformFields, View};

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Pose {
    pub space: Space,
    /// `None` for an entity with no sprite, which counts in every view.
    pub layer: Option<Layer>,
}

impl Pose {
    pub fn is_in(&self, view: &View) -> bool {
        self.layer.is_none_or(|layer| view.shows(layer))
    }
}

pub(super) struct Poses<'a> {
    sprites: &'a SpriteStorage,
    transforms: &'a Transforms,
}

/// The columns of a pack whose sprites are drawn just where the game put them.
#[derive(Clone, Copy)]
pub(super) struct PlainPack<'a> {
    id: PackId,
    positions: &'a [Vec2],
    frame_bits: &'a [FrameBits],
    is_in_view: bool,
}

impl<'a> Poses<'a> {
    pub fn new(sprites: &'a SpriteStorage, transforms: &'a Transforms) -> Self {
        Self { sprites, transforms }
    }

    fn is_plain(&self, id: PackId) -> bool {
        self.transforms.drawn(id, &self.sprites.packs).fields == TransformFields::LOCAL
    }

    /// `None` if it is hidden.
    #[inline]
    pub fn of(&self, entity: EntityId) -> Option<Pose> {
        let place = self.sprites.packs.locate(entity);
        let layer = place.map(|(id, _)| PackTag(self.sprites.packs.get(id).tag()).layer());
        let (space, is_hidden) = match place.filter(|&(id, _)| self.is_plain(id)) {
            Some((id, row)) => {
                let pack = self.sprites.packs.get(id);
                let (position, bits) = (pack.column(POSITION)[row], pack.column(FRAME_BITS)[row]);
                let space =
                    Space::new(position, pack.cell(ROTATION, row), pack.column(SCALE)[row], bits);
                (space, bits.has(FrameBits::HIDDEN))
            }
            // Not from the world columns, which hide the trees that are far from every view.
            None => {
                let drawn = self.sprites.drawn(entity).ok()?;
                (Space { origin: drawn.position, ..drawn.exact }, drawn.is_hidden)
            }
        };
        (!is_hidden).then_some(Pose { space, layer })
    }

    /// What the map of an entity is measured from: its parent, and never a sprite of its own.
    pub fn of_map(&self, entity: EntityId) -> Option<Pose> {
        let world = Some(Pose { space: Space::WORLD, layer: None });
        self.sprites.links.parent_of(entity).map_or(world, |parent| self.of(parent))
    }

    /// The position alone, if it is shown in the view. It is quick for an entity in the `last` one's pack.
    #[inline(always)]
    pub fn position(
        &self,
        entity: EntityId,
        view: &View,
        last: &mut Option<PlainPack<'a>>,
    ) -> Option<Vec2> {
        match (self.sprites.packs.locate(entity), *last) {
            (Some((id, row)), Some(pack)) if id == pack.id => {
                let is_shown = pack.is_in_view && !pack.frame_bits[row].has(FrameBits::HIDDEN);
                is_shown.then(|| pack.positions[row])
            }
            _ => self.position_in_other_pack(entity, view, last),
        }
    }

    #[inline(never)]
    fn position_in_other_pack(
        &self,
        entity: EntityId,
        view: &View,
        last: &mut Option<PlainPack<'a>>,
    ) -> Option<Vec2> {
        if let Some((id, _)) = self.sprites.packs.locate(entity).filter(|it| self.is_plain(it.0)) {
            let pack = self.sprites.packs.get(id);
            let (positions, frame_bits) = (pack.column(POSITION), pack.column(FRAME_BITS));
            let is_in_view = view.shows(PackTag(pack.tag()).layer());
            *last = Some(PlainPack { id, positions, frame_bits, is_in_view });
        }
        self.of(entity).filter(|pose| pose.is_in(view)).map(|pose| pose.space.origin)
    }
}
