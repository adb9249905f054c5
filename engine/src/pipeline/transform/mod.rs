//! Works out where sprites and cameras are drawn: parents, interpolation between fixed steps,
//! rounding to a pixel camera's grid, following and shake.
//!
//! A game's columns always hold what the game wrote: local values, as of the latest fixed step. The
//! results go in columns of the engine's own, and [`Transforms`] says which to read. A pack in which
//! nothing differs is read from the game's.

pub(crate) mod cameras;
mod drawn;
mod hierarchy;
mod interpolation;
mod jumps;
mod subtrees;

use shipyard::{Unique, UniqueView, UniqueViewMut};

pub(crate) use self::hierarchy::Hierarchy;
use self::hierarchy::PackTransform;
use self::interpolation::Motion;
pub(crate) use self::subtrees::Subtrees;
use crate::base::error::Omissions;
use crate::input::Screen;
use crate::pack::{PackId, Packs};
use crate::scene::fields::{DRAWN_POSITION, DRAWN_ROTATION};
use crate::scene::{Cameras, PackTag, Parent, Placed, SpriteStorage, SpritesMut, TransformFields};

/// Which columns hold each pack's world and drawn transforms.
#[derive(Default, Unique)]
pub(crate) struct Transforms(Vec<PackTransform>);

impl Transforms {
    /// In the world, as of the latest fixed step.
    pub fn world<'a>(&self, id: PackId, packs: &'a Packs) -> Placed<'a> {
        Placed { pack: packs.get(id), fields: self.0[id.index()].world }
    }

    /// As this frame draws them.
    pub fn drawn<'a>(&self, id: PackId, packs: &'a Packs) -> Placed<'a> {
        Placed { pack: packs.get(id), fields: self.0[id.index()].drawn }
    }

    pub fn subtrees(&self, id: PackId) -> &Subtrees {
        &self.0[id.index()].subtrees
    }
}

/// What the latest fixed step did to the sprites.
#[derive(Default, Unique)]
pub(crate) struct Motions {
    /// By [`PackId::index`].
    packs: Vec<Motion>,
    /// The lag or the motions differ from the last frame's.
    advanced: bool,
    /// Scratch for [`jumps`].
    jumped: Vec<u32>,
    starts: Vec<jumps::Start>,
    /// The rows from this serial on were spawned in the latest fixed step.
    first_new_serial: u64,
}

impl Motions {
    /// Call after a frame's fixed steps. `stepped` says whether any ran.
    pub fn measure(&mut self, sprites: &mut SpriteStorage, stepped: bool, blend: f32) {
        if stepped {
            self.packs.resize_with(sprites.packs.all().len(), Motion::default);
            let packs = sprites.packs.iter_mut().zip(&mut self.packs);
            packs.for_each(|((_, pack), own)| own.measure(pack));
            jumps::follow_relinks(sprites, self.first_new_serial, &mut self.starts);
        }
        self.advanced |=
            stepped | (std::mem::replace(&mut sprites.lag, 1.0 - blend) != 1.0 - blend);
    }
}

/// Snapshots positions and rotations. Runs last before each fixed step.
pub(crate) fn snapshot(
    mut sprites: SpritesMut,
    hierarchy: UniqueView<Hierarchy>,
    mut motions: UniqueViewMut<Motions>,
) {
    jumps::forget(&mut sprites);
    sprites.lag = 0.0;
    let packs = &mut sprites.packs;
    motions.first_new_serial = packs.next_serial();
    motions.packs.resize_with(packs.all().len(), Motion::default);
    packs.iter_mut().zip(&mut motions.packs).for_each(|((_, pack), own)| own.snapshot(pack));
    for (child, ..) in hierarchy.children() {
        if let Some((pack, row)) = packs.locate(child) {
            Motion::snapshot_row(packs.get_mut(pack), row);
        }
    }
}

/// Corrects the interpolation of the sprites that jumped.
pub(crate) fn cut_jumps(
    mut sprites: SpritesMut,
    (cameras, screen): (UniqueView<Cameras>, UniqueView<Screen>),
    hierarchy: UniqueView<Hierarchy>,
    mut motions: UniqueViewMut<Motions>,
) {
    let SpriteStorage { packs, snapped, camera_targets, links, .. } = &mut *sprites;
    snapped.clear();
    snapped.extend(packs.all().iter().map(|pack| cameras.snaps(PackTag(pack.tag()).layer())));
    // Exempt camera targets and their ancestors from jumping, up to 1/16 of the view per step.
    // Otherwise a blinking player would jerk the camera each time it reappears.
    camera_targets.clear();
    for (camera, entity) in cameras.iter().filter_map(|it| Some((it, it.moving_target()?))) {
        let stride = camera.world_rect(&screen).size() / 16.0;
        camera_targets
            .extend([entity].into_iter().chain(links.ancestors(entity)).map(|it| (it, stride)));
    }
    jumps::stop_relinked(&mut sprites);
    if sprites.is_smooth {
        jumps::stop_flagged(&mut sprites, &mut motions.jumped);
        if !motions.advanced {
            jumps::stop_edited(&mut sprites, &motions.packs, &hierarchy);
        }
    }
}

/// Computes world transforms from the hierarchy.
pub(crate) fn apply_parents(
    mut sprites: SpritesMut,
    mut hierarchy: UniqueViewMut<Hierarchy>,
    mut transforms: UniqueViewMut<Transforms>,
    mut omissions: UniqueViewMut<Omissions>,
) {
    transforms.0.resize_with(sprites.packs.all().len(), PackTransform::default);
    if Parent::any_made() {
        omissions.0.extend(hierarchy.link(&sprites.links, &sprites.packs).err());
        hierarchy.update_world(&mut sprites.packs, &mut transforms.0);
    }
}

/// Computes drawn transforms: interpolation, then pixel snapping.
pub(crate) fn interpolate(
    mut sprites: SpritesMut,
    cameras: UniqueView<Cameras>,
    mut hierarchy: UniqueViewMut<Hierarchy>,
    mut motions: UniqueViewMut<Motions>,
    mut transforms: UniqueViewMut<Transforms>,
) {
    let has_pixel_camera = cameras.iter().any(|camera| camera.resolution().is_some());
    let lag = (sprites.is_smooth || has_pixel_camera).then_some(sprites.lag);
    let (advanced, packs) = (std::mem::take(&mut motions.advanced), &mut sprites.packs);
    motions.packs.resize_with(packs.all().len(), Motion::default);
    for (((_, pack), motion), own) in
        packs.iter_mut().zip(&mut motions.packs).zip(&mut transforms.0)
    {
        let snapped = cameras.snaps(PackTag(pack.tag()).layer());
        let [moved, turned] = motion.show(pack, lag, advanced, snapped);
        let has_drawn_children = lag.is_some() && own.world != TransformFields::LOCAL;
        own.drawn = TransformFields {
            position: if moved || has_drawn_children { DRAWN_POSITION } else { own.world.position },
            rotation: if turned || has_drawn_children {
                DRAWN_ROTATION
            } else {
                own.world.rotation
            },
            ..own.world
        };
    }
    if Parent::any_made() {
        hierarchy.update_drawn(packs, &motions.packs, lag);
        sprites.links.end_frame();
    }
}
