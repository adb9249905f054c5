//! Normalises the packs after the game's edits: moves the sprites that changed layer, compacts, and
//! hides the remaining tombstones.

use shipyard::{Unique, UniqueViewMut};

use crate::asset::FrameBits;
use crate::base::error::Omissions;
use crate::base::parallel::{self, CHUNKS_IN_PIECE, PIECE};
use crate::pack::{CHUNK, DirtyMask, Move, Pack, PackId};
use crate::scene::fields::*;
use crate::scene::{DueTime, Layer, Order, PackTag, SpriteStorage, SpritesMut};

/// Scratch: the rows that change packs.
#[derive(Default, Unique)]
pub(crate) struct Moves(Vec<Move>);

pub(crate) fn prepare(
    mut sprites: SpritesMut,
    mut moves: UniqueViewMut<Moves>,
    mut omissions: UniqueViewMut<Omissions>,
) {
    retag(&mut sprites, &mut moves.0);
    sprites.packs.tidy();
    omissions.0.extend(sprites.error.take());
    for (_, pack) in sprites.packs.iter_mut() {
        if pack.note_use().has(DirtyMask::REMOVED) {
            hide_dead(pack);
        }
    }
}

/// Moves the rows whose layer, or whose group in a grouped layer, has changed.
fn retag(sprites: &mut SpriteStorage, moves: &mut Vec<Move>) {
    moves.clear();
    for from in sprites.packs.ids() {
        let pack = sprites.packs.get(from);
        let mut causes = DirtyMask::of(NEXT_LAYER);
        if PackTag(pack.tag()).layer().order == Order::Grouped {
            causes = causes | DirtyMask::of(ATLAS) | DirtyMask::of(FRAME_BITS);
        }
        for chunk in if pack.dirty_mask().has(causes) { pack.dirty_chunks() } else { 0..0 } {
            let mut rows = sprites.packs.get(from).rows_of(chunk);
            if !sprites.packs.get(from).dirty_mask_of(chunk).has(causes) {
                continue;
            }
            while let Some((row, tag)) = next_stray(sprites.packs.get(from), &mut rows) {
                leave(sprites, (from, row), tag, moves);
            }
        }
    }
    sprites.packs.retag(moves);
}

/// The next live row that belongs in another pack.
fn next_stray(pack: &Pack, rows: &mut std::ops::Range<usize>) -> Option<(usize, PackTag)> {
    let (own, layer) = (PackTag(pack.tag()), PackTag(pack.tag()).layer());
    let (layers, atlases, all_frame_bits) =
        (pack.column(NEXT_LAYER), pack.column(ATLAS), pack.column(FRAME_BITS));
    rows.find_map(|row| {
        let layer = Layer::from_bits(layers[row]).unwrap_or(layer);
        let tag = PackTag::new(layer, atlases[row].id(), all_frame_bits[row]);
        (tag != own && !pack.is_dead(row)).then_some((row, tag))
    })
}

fn leave(sprites: &mut SpriteStorage, at: (PackId, usize), tag: PackTag, moves: &mut Vec<Move>) {
    let (from, row) = at;
    let pack = sprites.packs.get_mut(from);
    if pack.column(NEXT_LAYER)[row] != 0 {
        pack.set(NEXT_LAYER, row, 0);
    }
    match sprites.pack_for(tag) {
        Ok(to) => moves.push(Move { from, row, to }),
        Err(error) => _ = sprites.error.get_or_insert(error),
    }
}

/// Hides the tombstones and stops their clips, so that no later stage has to know of them.
fn hide_dead(pack: &mut Pack) {
    let (dirty, animated) = (pack.dirty_chunks(), pack.uses(DUE_TIME));
    let pieces = pack
        .chunks_mut((FRAME_BITS, DUE_TIME, CURSOR), PIECE)
        .take(dirty.end.div_ceil(CHUNKS_IN_PIECE));
    parallel::for_each(
        dirty.len() * CHUNK,
        pieces.skip(dirty.start / CHUNKS_IN_PIECE),
        |mut piece| {
            for chunk in 0..piece.entities.len().div_ceil(CHUNK) {
                if piece.dirty_mask_of(chunk).has(DirtyMask::REMOVED) {
                    for row in piece.dead_rows(chunk) {
                        piece.columns.0[row] = FrameBits(FrameBits::HIDDEN);
                        if animated {
                            piece.columns.1[row] = DueTime::NEVER;
                        }
                    }
                    piece.mark(chunk, DirtyMask::of(FRAME_BITS));
                }
            }
        },
    );
}
