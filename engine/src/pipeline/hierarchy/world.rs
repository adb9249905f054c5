//! The world columns of the rows that are in no tree: copies of their own.

use std::ops::Range;

use bytemuck::Pod;

use crate::base::cpu::vectorized;
use crate::base::parallel::{self, PIECE};
use crate::pack::{CHUNK, DirtyMask, Field, Pack, rows_in};
use crate::scene::fields::*;
use crate::scene::{TransformFields, nearest_unit};

/// Marks the transforms of rows in one chunk dirty. Skips the rotation if it is unused, since marking
/// it would make the whole pack pay for the column.
pub(super) fn mark(pack: &Pack, rows: Range<usize>) {
    let turns = pack.uses(ROTATION) || pack.uses(WORLD_ROTATION);
    let always = DirtyMask::of(POSITION) | DirtyMask::of(SCALE) | DirtyMask::of(FRAME_BITS);
    pack.mark(always | if turns { DirtyMask::of(ROTATION) } else { DirtyMask::NONE }, rows);
}

/// Copies what has changed in the rows that are not `members`. `turns` says whether any sprite of
/// any pack is rotated.
pub(super) fn copy_unlinked(
    pack: &mut Pack,
    local: TransformFields,
    members: &[u64],
    snapped: bool,
    turns: bool,
) {
    let of = DirtyMask::of;
    if snapped {
        copy(pack, (local.position, WORLD_POSITION), of(POSITION), members, nearest_unit);
    } else {
        copy(pack, (local.position, WORLD_POSITION), of(POSITION), members, |it| it);
    }
    copy(pack, (SCALE, WORLD_SCALE), of(SCALE), members, |it| it);
    let frames = DirtyMask::of(FRAME_BITS) | FRAME_ADVANCED;
    copy(pack, (FRAME_BITS, WORLD_FRAME_BITS), frames, members, |it| it);
    if turns {
        copy(pack, (local.rotation, WORLD_ROTATION), DirtyMask::of(ROTATION), members, |it| it);
    }
}

#[inline]
fn copy<T: Pod + Send + Sync>(
    pack: &mut Pack,
    (from, to): (Field<T>, Field<T>),
    cause: DirtyMask,
    members: &[u64],
    map: impl Fn(T) -> T + Sync,
) {
    pack.claim(to);
    if !pack.dirty_mask().touches(cause) {
        return;
    }
    // A copy is cheap per row, so require 4 times the usual rows before using threads.
    let rows = pack.dirty_chunks().len() * CHUNK / 4;
    let pieces = pack.chunks_mut((from, to, NEXT_LAYER), PIECE).zip((0..).step_by(PIECE / 64));
    parallel::for_each(rows, pieces, |(piece, first_word)| {
        vectorized(
            #[inline(always)]
            || {
                for chunk in 0..piece.entities.len().div_ceil(CHUNK) {
                    let end = piece.entities.len().min((chunk + 1) * CHUNK);
                    let is_due = piece.dirty_mask_of(chunk).touches(cause);
                    for word in if is_due { chunk * CHUNK / 64..end.div_ceil(64) } else { 0..0 } {
                        let linked = members.get(first_word + word).copied().unwrap_or(0);
                        let (bits, rows) =
                            (!linked & piece.touched(word), word * 64..end.min(word * 64 + 64));
                        let (from, to) =
                            (&piece.columns.0[rows.clone()], &mut piece.columns.1[rows]);
                        if bits == u64::MAX {
                            to.iter_mut().zip(from).for_each(|(to, from)| *to = map(*from));
                        } else {
                            let rows = rows_in(0, bits).take_while(|&row| row < from.len());
                            rows.for_each(|row| to[row] = map(from[row]));
                        }
                    }
                }
            },
        );
    });
}
