//! Keeps interpolation from drawing a sprite where it never was.
//!
//! A sprite is drawn at `position - travel * lag`, where `travel` is what the latest fixed step
//! added to its local position; rotation is alike. That is wrong if the sprite changed parent, was
//! hidden at the start of the step, or was moved during a pause. These passes correct the travel
//! before any stage reads it.

use glam::Vec2;
use shipyard::EntityId;

use super::hierarchy::Hierarchy;
use super::interpolation::{Interpolated, Motion, change_of};
use crate::asset::FrameBits;
use crate::pack::{DirtyMask, Pack, Packs};
use crate::scene::fields::*;
use crate::scene::{Space, SpriteStorage, fold_ancestors};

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

/// Zeroes a row's travel and spin, so that it is drawn without interpolation.
fn stop(pack: &mut Pack, row: usize) {
    set_change(pack, row, Vec2::ZERO);
    set_change(pack, row, 0.0);
}

/// Clears the flags that last for one step, and calls `found` with the entity index of each row that
/// jumped. A sprite jumps too if a new tint or scale has brought it into sight.
fn take_jumps(packs: &mut Packs, mut found: impl FnMut(u32)) {
    let fading = DirtyMask::of(TINT) | DirtyMask::of(SCALE);
    for (_, pack) in packs.iter_mut() {
        pack.note_use();
        for chunk in pack.dirty_chunks() {
            let (dirty, rows) = (pack.dirty_mask_of(chunk), pack.rows_of(chunk));
            let has_flags = dirty.touches(DirtyMask::of(MOTION_FLAGS))
                && pack.uses(MOTION_FLAGS)
                && pack.column(MOTION_FLAGS)[rows.clone()].iter().fold(0, |all, own| all | own)
                    & !FADED
                    != 0;
            for row in if has_flags || dirty.has(fading) { rows } else { 0..0 } {
                let flags = pack.cell(MOTION_FLAGS, row);
                let faded = faded_flag(pack.column(TINT)[row], pack.column(SCALE)[row]);
                if flags != faded {
                    pack.put(MOTION_FLAGS, row, faded);
                    if (flags & !faded) & (JUMPED | FADED) != 0 && !pack.is_dead(row) {
                        found(pack.entities()[row]);
                    }
                }
            }
        }
    }
}

/// Call before a fixed step: discards earlier jumps and parent changes, which precede its start.
pub(super) fn forget(sprites: &mut SpriteStorage) {
    take_jumps(&mut sprites.packs, drop);
    sprites.links.relinked.clear();
}

/// Stops the sprites that have come into sight, with their descendants. `jumped` is scratch.
pub(super) fn stop_flagged(sprites: &mut SpriteStorage, jumped: &mut Vec<u32>) {
    jumped.clear();
    take_jumps(&mut sprites.packs, |index| jumped.push(index));
    jumped.retain(|&index| {
        let Some((pack, row)) = sprites.packs.place_of(index) else { return false };
        let stops =
            !sprites.is_jump_exempt(sprites.packs.entity(index), sprites.packs.get(pack), row);
        if stops {
            stop(sprites.packs.get_mut(pack), row);
        }
        stops
    });
    jumped.sort_unstable();
    let SpriteStorage { packs, links, .. } = sprites;
    let has_jumped = |entity: EntityId| jumped.binary_search(&(entity.index() as u32)).is_ok();
    for &(child, _) in links.pairs().iter().filter(|_| !jumped.is_empty()) {
        let Some((pack, row)) = packs.locate(child) else { continue };
        if is_moving(packs.get(pack), row) && links.ancestors(child).take(MAX_DEPTH).any(has_jumped)
        {
            stop(packs.get_mut(pack), row);
        }
    }
}

/// A reparented sprite's world transform at the start of the fixed step.
pub(super) struct Start {
    entity: EntityId,
    /// `None` if it was hidden there.
    place: Option<Space>,
    /// How many ancestors it has now.
    depth: usize,
}

/// Call after a fixed step. Recomputes the travel of reparented sprites, so that they start from
/// the same world position, expressed in the new parent's space. Skips rows spawned in the step.
pub(super) fn follow_relinks(
    sprites: &mut SpriteStorage,
    first_new_serial: u64,
    starts: &mut Vec<Start>,
) {
    let SpriteStorage { packs, links, .. } = sprites;
    // Stable, so that `dedup` keeps the oldest parent. The sort allocates only for long lists.
    links.relinked.sort_by_key(|(entity, _)| entity.inner());
    links.relinked.dedup_by_key(|(entity, _)| *entity);
    for &(entity, old_parent) in &links.relinked {
        let Some((pack, row)) = packs.locate(entity) else { continue };
        let pack = packs.get(pack);
        if pack.serial(row) >= first_new_serial || pack.cell(MOTION_FLAGS, row) & TELEPORTED != 0 {
            continue;
        }
        // The world columns were last written just before the step.
        let (origin, rotation, is_hidden) = match old_parent {
            Some(_) => (
                pack.column(WORLD_POSITION)[row],
                pack.cell(WORLD_ROTATION, row),
                pack.column(WORLD_FRAME_BITS)[row].has(FrameBits::HIDDEN),
            ),
            None => (pack.column(DRAWN_POSITION)[row], pack.cell(DRAWN_ROTATION, row), false),
        };
        let place = (!is_hidden).then_some(Space { origin, rotation, ..Space::WORLD });
        starts.push(Start {
            entity,
            place,
            depth: links.ancestors(entity).take(MAX_DEPTH).count(),
        });
    }
    links.relinked.clear();

    // Parents first, since a child is measured from where its parent starts.
    starts.sort_unstable_by_key(|start| start.depth);
    for Start { entity, place, .. } in starts.drain(..) {
        let enter =
            |outer: Space, it| outer.child(space_before(sprites, it), sprites.links.is_upright(it));
        let parent_of = |it| sprites.links.parent_of(it);
        let outer = fold_ancestors((entity, MAX_DEPTH), parent_of, Space::WORLD, enter);
        let start = outer
            .zip(place)
            .map(|(outer, place)| outer.for_child(sprites.links.is_upright(entity)).local(place));
        let (position, rotation) = start.unwrap_or((Vec2::NAN, f32::NAN));
        let Some((pack, row)) = sprites.packs.locate(entity) else { continue };
        let pack = sprites.packs.get_mut(pack);
        set_change(pack, row, pack.column(POSITION)[row].change_from(position));
        set_change(pack, row, pack.column(ROTATION)[row].change_from(rotation));
    }
}

/// An entity's local transform at the start of the latest fixed step.
fn space_before(sprites: &SpriteStorage, entity: EntityId) -> Space {
    let Some((pack, row)) = sprites.packs.locate(entity) else { return Space::WORLD };
    let (pack, Space { origin, rotation, scale }) =
        (sprites.packs.get(pack), sprites.space_of(entity));
    Space {
        origin: origin - change_of::<Vec2>(pack, row),
        rotation: rotation - change_of::<f32>(pack, row),
        scale,
    }
}

/// Stops the sprites whose parent has changed outside a fixed step.
pub(super) fn stop_relinked(sprites: &mut SpriteStorage) {
    for (entity, _) in sprites.links.relinked.drain(..) {
        if let Some((pack, row)) = sprites.packs.locate(entity) {
            stop(sprites.packs.get_mut(pack), row);
        }
    }
}

/// While paused (`lag` is the last frame's), stops the sprites that were moved or rotated.
/// Otherwise they would be drawn `travel * lag` short until the pause ends.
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
