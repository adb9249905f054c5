//! Puts sprites and cameras where they are drawn, for the length of the later stages.
//!
//! A game's columns hold what the game wrote: local values, as of the latest fixed step. This stage
//! puts the values to draw in their place, and [`rest`] puts the game's back. No other stage knows
//! of interpolation, snapping or shake, and of parents only their [order](Kin).

mod drawn;
mod family;
mod jumps;
mod kin;
mod motion;

use glam::Vec2;
use shipyard::{EntityId, UniqueView, UniqueViewMut, World};

use self::family::Families;
pub(super) use self::kin::{Kin, Member};
use self::motion::Motion;
use super::Pipeline;
use crate::asset::{Look, Ticks};
use crate::error::Error;
use crate::frame::Attribute;
use crate::input::Screen;
use crate::linked::{CAMERA_RIGS, FAMILIES, FIXED_STEP};
use crate::scene::fields::{LOOK, POSITION};
use crate::scene::{Cameras, Links, PackTag, SpriteStorage, SpritesMut};

#[derive(Default)]
pub(crate) struct Poses {
    families: Families,
    /// By [`PackId::index`](crate::pack::PackId::index).
    packs: Vec<Motion>,
    /// The lag or the motions differ from the last frame's.
    advanced: bool,
    /// The time that the cameras have reached.
    clock: Ticks,
    /// Scratch for [`jumps`].
    jumped: Vec<u32>,
    starts: Vec<(EntityId, Vec2, f32)>,
}

impl Poses {
    /// Call it before a fixed step.
    pub fn remember(&mut self, sprites: &mut SpriteStorage) {
        jumps::forget(sprites);
        sprites.lag = 0.0;
        let packs = &mut sprites.packs;
        self.packs.resize_with(packs.all().len(), Motion::default);
        packs.iter_mut().zip(&mut self.packs).for_each(|((_, pack), own)| own.remember(pack));
        for (child, ..) in self.families.children() {
            if let Some((pack, row)) = packs.locate(child) {
                self.packs[pack.index()].remember_row(packs.get_mut(pack), row);
            }
        }
    }

    /// Call it after the last fixed step of a frame.
    pub fn measure_motion(&mut self, sprites: &mut SpriteStorage) {
        let packs = &mut sprites.packs;
        self.packs.resize_with(packs.all().len(), Motion::default);
        packs.iter_mut().zip(&mut self.packs).for_each(|((_, pack), own)| own.measure(pack));
        if FAMILIES.is_linked() {
            jumps::follow_relinks(sprites, &mut self.starts);
        }
        self.advanced = true;
    }

    pub fn set_blend(&mut self, blend: f32, sprites: &mut SpriteStorage) {
        self.advanced |= std::mem::replace(&mut sprites.lag, 1.0 - blend) != 1.0 - blend;
    }

    /// Whether a link has changed since the children were last placed.
    pub(super) fn lags_behind(&self, links: &Links) -> bool {
        self.families.version != links.version
    }

    /// The families of a pack.
    #[inline]
    pub(super) fn kin(&self, pack: usize) -> &Kin {
        self.families.kin.get(pack).filter(|_| FAMILIES.is_linked()).unwrap_or(Kin::NONE)
    }

    /// Whether the pack's positions and rotations were drawn from their stand-ins.
    pub(super) fn stand_ins(&self, pack: usize) -> [bool; 2] {
        self.packs.get(pack).map_or([false; 2], Motion::stand_ins)
    }

    /// Puts children at their places in the world. Rows must not move until [`put_back`].
    pub(super) fn place_children(&mut self, sprites: &mut SpriteStorage) -> Result<(), Error> {
        let linked = self.families.link(&sprites.links, &sprites.packs);
        self.families.place(&mut sprites.packs);
        linked
    }

    fn seconds_to(&self, clock: Ticks) -> f32 {
        Ticks(clock.0 - self.clock.0).seconds() as f32
    }

    /// Corrects the interpolation of the sprites that jumped.
    fn cut_jumps(&mut self, sprites: &mut SpriteStorage, cameras: &Cameras, screen: &Screen) {
        jumps::stop_relinked(sprites);
        // A hero who blinks as he walks is shown again and again. If he jumped ahead each time,
        // so would the camera, and with it the whole picture.
        let is_followed_walk = |entity: EntityId, travel: Vec2| {
            let mut following = cameras.iter().filter(|camera| camera.follows(entity));
            following
                .any(|camera| travel.abs().cmplt(camera.world_rect(screen).size() / 16.0).all())
        };
        jumps::stop_marked(sprites, is_followed_walk, &mut self.jumped);
    }
}

/// Where the nearest ancestor of an entity that has a sprite is drawn, or `None` if it is hidden.
/// The stand-ins are swapped in.
pub(super) fn place_of_parent(entity: EntityId, sprites: &SpriteStorage) -> Option<Vec2> {
    let links = &sprites.links;
    let line = std::iter::successors(links.parent_of(entity), |&own| links.parent_of(own));
    let found = line.take(links.pairs().len()).find_map(|own| sprites.packs.locate(own));
    let Some((pack, row)) = found else { return Some(Vec2::ZERO) };
    let pack = sprites.packs.get(pack);
    (!pack.column(LOOK)[row].has(Look::HIDDEN)).then(|| pack.column(POSITION)[row])
}

fn note_snapping(sprites: &mut SpriteStorage, cameras: &Cameras) {
    let layers = sprites.packs.all().iter().map(|pack| PackTag(pack.tag()).layer());
    sprites.snapped.clear();
    sprites.snapped.extend(layers.map(|layer| cameras.snaps(layer)));
}

/// Runs before the update systems, so that they can ask where this frame draws a sprite, and where
/// a camera that follows one shows it.
pub(crate) fn foresee(world: &World) -> Result<(), Error> {
    let (mut sprites, mut cameras, screen, mut pipeline) = world.borrow::<(
        SpritesMut,
        UniqueViewMut<Cameras>,
        UniqueView<Screen>,
        UniqueViewMut<Pipeline>,
    )>()?;
    if FIXED_STEP.is_linked() {
        note_snapping(&mut sprites, &cameras);
        pipeline.poses.cut_jumps(&mut sprites, &cameras, &screen);
    }
    let seconds = pipeline.poses.seconds_to(pipeline.clock);
    for camera in cameras.iter_mut().filter(|_| CAMERA_RIGS.is_linked()) {
        let entity = camera.follow.map(|follow| follow.entity).filter(|&it| sprites.contains(it));
        camera.foresee(seconds, entity.and_then(|it| sprites.drawn_position(it).ok()), &screen);
    }
    Ok(())
}

/// The first stage, while the columns still hold the game's own values.
pub(super) fn cut_jumps(
    mut sprites: SpritesMut,
    cameras: UniqueView<Cameras>,
    screen: UniqueView<Screen>,
    mut pipeline: UniqueViewMut<Pipeline>,
) {
    if !FIXED_STEP.is_linked() {
        return sprites.links.relinked.clear();
    }
    let poses = &mut pipeline.poses;
    poses.cut_jumps(&mut sprites, &cameras, &screen);
    if sprites.is_smooth && !poses.advanced {
        jumps::stop_edited(&mut sprites, &poses.packs, &poses.families);
    }
}

pub(super) fn pose(
    mut sprites: SpritesMut,
    mut cameras: UniqueViewMut<Cameras>,
    screen: UniqueView<Screen>,
    mut pipeline: UniqueViewMut<Pipeline>,
) {
    let Pipeline { poses, packs: states, clock, omissions, .. } = &mut *pipeline;
    let advanced = std::mem::take(&mut poses.advanced);
    if FIXED_STEP.is_linked() {
        note_snapping(&mut sprites, &cameras);
        let SpriteStorage { packs, is_smooth, lag, snapped, .. } = &mut *sprites;
        poses.packs.resize_with(packs.all().len(), Motion::default);
        for (((id, pack), own), state) in packs.iter_mut().zip(&mut poses.packs).zip(&mut *states) {
            own.show(pack, *lag, advanced, (*is_smooth, snapped[id.index()]));
            if own.stand_ins()[1] {
                // The summary is of the rotations at the end of the step, which may all be 0.
                state.total.attributes.set(Attribute::Rotation, true);
            }
        }
        if FAMILIES.is_linked() {
            let turned = |pack: usize| states[pack].total.attributes.set(Attribute::Rotation, true);
            poses.families.show(packs, snapped, *lag, turned);
        }
    }

    let (seconds, packs) = (poses.seconds_to(*clock), &sprites.packs);
    poses.clock = *clock;
    for camera in cameras.iter_mut() {
        omissions.extend(camera.mend().err());
        let target = camera.follow.and_then(|follow| packs.locate(follow.entity));
        let target = target.map(|(id, row)| packs.get(id).column(POSITION)[row]);
        camera.begin_frame(seconds, target, &screen);
    }
    cameras.fit_overlay(&screen);
}

/// Ends a frame.
pub(super) fn rest(
    mut sprites: SpritesMut,
    mut cameras: UniqueViewMut<Cameras>,
    mut pipeline: UniqueViewMut<Pipeline>,
) {
    (pipeline.revised, pipeline.path_changed) = Default::default();
    let poses = &mut pipeline.poses;
    cameras.iter_mut().for_each(|camera| camera.end_frame());
    if FIXED_STEP.is_linked() {
        sprites.packs.iter_mut().zip(&poses.packs).for_each(|((_, pack), own)| own.swap(pack));
    }
    put_back(sprites, pipeline);
}

/// Gives children their local values again.
pub(super) fn put_back(mut sprites: SpritesMut, pipeline: UniqueViewMut<Pipeline>) {
    if FAMILIES.is_linked() {
        pipeline.poses.families.put_back(&mut sprites.packs);
    }
}
