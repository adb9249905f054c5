//! Brings the packs into order after the game's edits, and checks their handles.

use shipyard::{UniqueView, UniqueViewMut};

use super::summary::Summary;
use super::{ChunkState, DrawPath, PackState, Pipeline, Settings};
use crate::asset::{Assets, AtlasId, Look};
use crate::cpu::vectorized;
use crate::error::{Error, error};
use crate::pack::{CHUNK, Dirt, Move, Pack, PackId};
use crate::parallel::{self, CHUNKS_IN_PIECE, PIECE};
use crate::scene::fields::*;
use crate::scene::{Alarm, Layer, Order, PackTag, SpriteStorage, SpritesMut};

pub(super) fn prepare(
    mut sprites: SpritesMut,
    assets: UniqueView<Assets>,
    settings: UniqueView<Settings>,
    mut pipeline: UniqueViewMut<Pipeline>,
) {
    let (sprites, pipeline) = (&mut *sprites, &mut *pipeline);
    let path = if pipeline.lacks_instancing { DrawPath::Vertices } else { settings.path };
    pipeline.path_changed |= std::mem::replace(&mut pipeline.path, path) != path;
    let revision = assets.revision();
    pipeline.revised.atlases |= std::mem::replace(&mut pipeline.revision, revision) != revision;
    pipeline.revised.meshes_or_materials |=
        std::mem::replace(&mut pipeline.removals, assets.removals) != assets.removals;

    retag(sprites, &mut pipeline.moves);
    sprites.packs.tidy();
    pipeline.omissions.extend(sprites.error.take());
    if crate::linked::FAMILIES.is_linked()
        && let Err(error) = pipeline.poses.place_children(sprites)
    {
        pipeline.omissions.push(error);
    }
    pipeline.packs.resize_with(sprites.packs.all().len(), PackState::default);
    for ((_, pack), state) in sprites.packs.iter_mut().zip(&mut pipeline.packs) {
        let dirt = pack.note_use();
        let revised = pipeline.revised.touches(pack, state);
        if dirt == Dirt::NONE && !revised {
            continue;
        }
        state.chunks.reserve(pack.capacity().div_ceil(CHUNK).saturating_sub(state.chunks.len()));
        state.chunks.resize_with(pack.chunk_count(), ChunkState::default);
        if dirt.has(Dirt::REMOVED) {
            bury(pack);
        }
        if crate::linked::MATERIALS.is_linked()
            && pack.uses(MATERIAL)
            && let Err(error) = super::coats::drop_stale_materials(pack, &assets, revised)
        {
            pipeline.omissions.push(error);
        }
        if pipeline.revised.atlases {
            ring_all(pack);
        }
        if revised || dirt.touches(Summary::DEPENDS_ON.and(Dirt::REMOVED)) {
            summarise(pack, state, &assets, revised);
        }
        if state.total.stale {
            pipeline.omissions.extend(empty_stale(pack, state, &assets).err());
            summarise(pack, state, &assets, false);
        }
    }
    pipeline.stats.stages.prepare = pipeline.watch.lap();
}

/// Moves the rows whose layer, or whose group in a grouped layer, has changed.
fn retag(sprites: &mut SpriteStorage, moves: &mut Vec<Move>) {
    moves.clear();
    for from in sprites.packs.ids() {
        let pack = sprites.packs.get(from);
        let mut causes = Dirt::of(NEXT_LAYER);
        if PackTag(pack.tag()).layer().order == Order::Grouped {
            causes = causes.and(Dirt::of(ATLAS)).and(Dirt::of(LOOK));
        }
        for chunk in if pack.dirt().has(causes) { pack.dirty_chunks() } else { 0..0 } {
            let mut rows = sprites.packs.get(from).rows_of(chunk);
            if !sprites.packs.get(from).dirt_of(chunk).has(causes) {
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
    let (layers, atlases, looks) = (pack.column(NEXT_LAYER), pack.column(ATLAS), pack.column(LOOK));
    rows.find_map(|row| {
        let layer = Layer::from_bits(layers[row]).unwrap_or(layer);
        let tag = PackTag::new(layer, atlases[row].id(), looks[row]);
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
fn bury(pack: &mut Pack) {
    let (dirty, animated) = (pack.dirty_chunks(), pack.uses(ALARM));
    let pieces =
        pack.chunks_mut((LOOK, ALARM, CURSOR), PIECE).take(dirty.end.div_ceil(CHUNKS_IN_PIECE));
    parallel::for_each(
        dirty.len() * CHUNK,
        pieces.skip(dirty.start / CHUNKS_IN_PIECE),
        |mut piece| {
            for chunk in 0..piece.entities.len().div_ceil(CHUNK) {
                if piece.dirt_of(chunk).has(Dirt::REMOVED) {
                    for row in piece.dead_rows(chunk) {
                        piece.columns.0[row] = Look(Look::HIDDEN);
                        if animated {
                            piece.columns.1[row] = Alarm::OFF;
                        }
                    }
                    piece.mark(chunk, Dirt::of(LOOK));
                }
            }
        },
    );
}

/// Has every clip looked at again, since its frames may have changed.
fn ring_all(pack: &mut Pack) {
    for row in 0..if pack.uses(CURSOR) { pack.len() } else { 0 } {
        if !pack.is_dead(row) {
            pack.set(ALARM, row, Alarm::for_new(pack.column(CURSOR)[row]));
        }
    }
}

fn summarise(pack: &Pack, state: &mut PackState, assets: &Assets, revised: bool) {
    let range = if revised { 0..state.chunks.len() } else { pack.dirty_chunks() };
    let revised = if revised { Dirt::of(ATLAS) } else { Dirt::NONE };
    let dirt_of = |chunk| pack.dirt_of(chunk).and(revised);
    let rows = range.clone().filter(|&i| dirt_of(i).touches(Summary::DEPENDS_ON)).count() * CHUNK;
    let pieces =
        range.clone().step_by(CHUNKS_IN_PIECE).zip(state.chunks[range].chunks_mut(CHUNKS_IN_PIECE));
    parallel::for_each(rows, pieces, |(first, piece)| {
        vectorized(
            #[inline(always)]
            || {
                for (chunk, state) in (first..).zip(piece) {
                    state.summary.update(pack, pack.rows_of(chunk), dirt_of(chunk), assets);
                }
            },
        );
    });
    state.total = state.chunks.iter().fold(Summary::default(), |all, one| all.union(&one.summary));
}

/// Empties the rows whose atlas has been removed, before another can take its frames.
#[cold]
fn empty_stale(pack: &mut Pack, state: &PackState, assets: &Assets) -> Result<(), Error> {
    let (mut count, mut example) = (0, AtlasId::BUILT_IN);
    for chunk in (0..state.chunks.len()).filter(|&chunk| state.chunks[chunk].summary.stale) {
        for row in pack.rows_of(chunk) {
            let atlas = pack.column(ATLAS)[row].id();
            if assets.group(atlas).is_some() {
                continue;
            }
            pack.set(ATLAS, row, AtlasId::BUILT_IN.into());
            pack.set(LOOK, row, pack.column(LOOK)[row].with_frame(0));
            pack.set(CURSOR, row, pack.column(CURSOR)[row].stopped());
            pack.set(ALARM, row, Alarm::OFF);
            if !pack.is_dead(row) {
                (count, example) = (count + 1, atlas);
            }
        }
    }
    if count == 0 {
        return Ok(());
    }
    let layer = PackTag(pack.tag()).layer();
    Err(error!(
        Stale,
        "{count} sprites of {layer:?} are empty now, since an atlas of theirs was removed: {example:?}"
    ))
}
