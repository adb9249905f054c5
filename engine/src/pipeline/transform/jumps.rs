//! Keeps interpolation from drawing a sprite where it never was.
//!
//! A sprite is drawn at `position - travel * lag`, where `travel` is what the latest fixed step added
//! to its local position; rotation is alike. That is wrong where the step's start was measured in
//! another parent, where the player never saw it, and where a pause has moved the sprite since.
//! These passes correct the travel, before any stage reads it.

use glam::Vec2;
use shipyard::EntityId;

use super::hierarchy::Hierarchy;
use super::interpolation::{Interpolated, Motion, change_of};
use crate::pack::{DirtyMask, Pack, Packs};
use crate::scene::fields::*;
use crate::scene::{Space, SpriteStorage};

/// A sprite with more ancestors than this jumps when its parent changes, which bounds the work.
const MAX_DEPTH: usize = 64;

fn is_moving(pack: &Pack, row: usize) -> bool {
    change_of::<Vec2>(pack, row) != Vec2::ZERO || change_of::<f32>(pack, row) != 0.0
}

fn set_change<T: Interpolated>(pack: &mut Pack, row: usize, change: T) {
    if change != change_of(pack, row) {
        pack.set(T::FIELDS.2, row, change);
        pack.claim(T::FIELDS.2);
    }
}

/// Has a row drawn where it is.
fn stop(pack: &mut Pack, row: usize) {
    set_change(pack, row, Vec2::ZERO);
    set_change(pack, row, 0.0);
}

/// Clears the marks of the rows that jumped, and calls `found` with each.
fn take_jumps(packs: &mut Packs, mut found: impl FnMut(&mut Pack, usize)) {
    for (_, pack) in packs.iter_mut() {
        if !pack.note_use().touches(DirtyMask::of(JUMPED)) || !pack.uses(JUMPED) {
            continue;
        }
        for chunk in pack.dirty_chunks() {
            let is_marked = pack.dirty_mask_of(chunk).touches(DirtyMask::of(JUMPED));
            for row in if is_marked { pack.rows_of(chunk) } else { 0..0 } {
                if pack.column(JUMPED)[row] != 0 {
                    pack.put(JUMPED, row, 0);
                    found(pack, row);
                }
            }
        }
    }
}

/// Call it before a fixed step: what came before that is not interpolated.
pub(super) fn forget(sprites: &mut SpriteStorage) {
    take_jumps(&mut sprites.packs, |_, _| {});
    sprites.links.relinked.clear();
}

/// Stops the sprites that were [marked](JUMPED), with their descendants, unless `goes_on` holds for
/// the entity and its travel.
pub(super) fn stop_marked(
    sprites: &mut SpriteStorage,
    goes_on: impl Fn(EntityId, Vec2) -> bool,
    jumped: &mut Vec<u32>,
) {
    let SpriteStorage { packs, links, .. } = sprites;
    jumped.clear();
    take_jumps(packs, |pack, row| {
        jumped.extend((!pack.is_dead(row)).then(|| pack.entities()[row]))
    });
    jumped.retain(|&index| {
        let Some((pack, row)) = packs.place_of(index) else { return false };
        let stops = !goes_on(packs.entity(index), change_of(packs.get(pack), row));
        if stops {
            stop(packs.get_mut(pack), row);
        }
        stops
    });
    jumped.sort_unstable();
    for &(child, parent) in links.pairs().iter().filter(|_| !jumped.is_empty()) {
        let Some((pack, row)) = packs.locate(child) else { continue };
        let mut line =
            std::iter::successors(Some(parent), |&it| links.parent_of(it)).take(MAX_DEPTH);
        if is_moving(packs.get(pack), row)
            && line.any(|ancestor| jumped.binary_search(&(ancestor.index() as u32)).is_ok())
        {
            stop(packs.get_mut(pack), row);
        }
    }
}

/// Call it after a fixed step. A sprite that it gave another parent starts from the same place in
/// the world, measured in the new one. One that did not move, or teleported, is left to jump.
pub(super) fn follow_relinks(sprites: &mut SpriteStorage, starts: &mut Vec<(EntityId, Vec2, f32)>) {
    let mut relinked = std::mem::take(&mut sprites.links.relinked);
    // Stable, so that the first of an entity's changes is kept. It allocates only for hundreds.
    relinked.sort_by_key(|(entity, _)| entity.inner());
    relinked.dedup_by_key(|(entity, _)| *entity);
    let old_parent = |entity: EntityId| {
        let found = relinked.binary_search_by_key(&entity.inner(), |(own, _)| own.inner());
        found.map_or_else(|_| sprites.links.parent_of(entity), |at| relinked[at].1)
    };
    let local_before = |entity: EntityId| {
        let Space { origin, rotation, scale } = sprites.space_of(entity);
        let Some((pack, row)) = sprites.packs.locate(entity) else { return Space::WORLD };
        let pack = sprites.packs.get(pack);
        let (travel, spin): (Vec2, f32) = (change_of(pack, row), change_of(pack, row));
        Space { origin: origin - travel, rotation: rotation - spin, scale }
    };
    let world_before = |entity: EntityId| {
        let outer = Space::around(entity, MAX_DEPTH, old_parent, local_before)?;
        Some(outer.holding(local_before(entity)))
    };
    for &(entity, old) in &relinked {
        let Some((pack, row)) = sprites.packs.locate(entity) else { continue };
        if !is_moving(sprites.packs.get(pack), row) {
            continue;
        }
        // Where a parent was is not known once it has been despawned.
        let own = world_before(entity).filter(|_| old.is_none_or(|it| sprites.contains(it)));
        let outer = sprites.links.parent_of(entity).map_or(Some(Space::WORLD), world_before);
        let unknown = (Vec2::NAN, f32::NAN);
        let (position, rotation) = own.zip(outer).map_or(unknown, |(own, outer)| outer.local(own));
        starts.push((entity, position, rotation));
    }
    for (entity, position, rotation) in starts.drain(..) {
        let Some((pack, row)) = sprites.packs.locate(entity) else { continue };
        let pack = sprites.packs.get_mut(pack);
        set_change(pack, row, pack.column(POSITION)[row].change_from(position));
        set_change(pack, row, pack.column(ROTATION)[row].change_from(rotation));
    }
    relinked.clear();
    sprites.links.relinked = relinked;
}

/// Stops the sprites whose parent has changed outside a fixed step.
pub(super) fn stop_relinked(sprites: &mut SpriteStorage) {
    for (entity, _) in sprites.links.relinked.drain(..) {
        if let Some((pack, row)) = sprites.packs.locate(entity) {
            stop(sprites.packs.get_mut(pack), row);
        }
    }
}

/// Stops the sprites that were moved or turned since the last frame, which had the same lag. They
/// would else stay short of their places for as long as the pause lasts.
pub(super) fn stop_edited(sprites: &mut SpriteStorage, motions: &[Motion], hierarchy: &Hierarchy) {
    let SpriteStorage { packs, links, lag, .. } = sprites;
    let lag = *lag;
    for (id, motion) in packs.ids().zip(motions) {
        for chunk in packs.get(id).dirty_chunks() {
            let causes = DirtyMask::of(POSITION) | DirtyMask::of(ROTATION);
            let is_due = packs.get(id).dirty_mask_of(chunk).has(causes);
            for row in if is_due { packs.get(id).rows_of(chunk) } else { 0..0 } {
                let pack = packs.get(id);
                let moved = is_edited::<Vec2>(pack, row, lag, motion.snapped);
                let turned = is_edited::<f32>(pack, row, lag, false);
                // The drawn columns of a child hold its place in the world, so it is compared below.
                if (moved || turned)
                    && links.parent_of(packs.entity(pack.entities()[row])).is_none()
                {
                    stop_some(packs.get_mut(id), row, moved, turned);
                }
            }
        }
    }
    for (child, position, rotation) in hierarchy.children() {
        let Some((pack, row)) = packs.locate(child) else { continue };
        let pack = packs.get_mut(pack);
        if is_moving(pack, row) {
            let moved = pack.column(POSITION)[row] != position;
            stop_some(pack, row, moved, pack.column(ROTATION)[row] != rotation);
        }
    }
}

fn is_edited<T: Interpolated>(pack: &Pack, row: usize, lag: f32, snapped: bool) -> bool {
    let ((own, shown, _), change) = (T::FIELDS, change_of::<T>(pack, row));
    change != T::zeroed()
        && pack.column(own)[row].shown(change, lag, snapped) != pack.column(shown)[row]
}

fn stop_some(pack: &mut Pack, row: usize, moved: bool, turned: bool) {
    if moved {
        set_change(pack, row, Vec2::ZERO);
    }
    if turned {
        set_change(pack, row, 0.0);
    }
}
