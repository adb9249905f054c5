//! The tiles of a y-sorted layer. Those near the views are kept in order, and join the sorted
//! records of the layer's sprites, so that both go in the same draws.

use std::mem::offset_of;

use super::art::{Piece, current_frame};
use super::batch::Batches;
use super::cut::Area;
use super::layer::LayerState;
use super::source::Source;
use super::{Context, Scratch};
use crate::error::Error;
use crate::frame::{Attributes, Layout, Slim, Wide};
use crate::pipeline::cull::y_key;
use crate::pipeline::radix::CULLED;
use crate::pipeline::{PackState, retained};
use crate::scene::Layer;
use crate::tilemap::Serial;

/// The key of a tile once it is among the records, which no sprite there has.
const TILE: u32 = CULLED;

pub(super) struct Sorted {
    pub layer: Layer,
    /// The layers of maps that it was gathered from, in order.
    pub members: Vec<Serial>,
    /// Its own buffer, while the layer has no sprites.
    pub batch: Option<u32>,
    /// In the world, each with its place before sorting. Its key is in its instance.
    pieces: Vec<(Piece, u32)>,
    attributes: Attributes,
    /// The clips of the pieces, each with the frame that the records have.
    clips: Vec<(u32, u32)>,
    /// The pieces are newer than the records or the batch.
    changed: bool,
}

impl Sorted {
    pub fn new(layer: Layer) -> Self {
        let (members, pieces, clips) = Default::default();
        let attributes = Attributes::REQUIRED;
        Self { layer, members, batch: None, pieces, attributes, clips, changed: true }
    }

    pub fn begin(&mut self) {
        self.members.clear();
        self.pieces.clear();
        self.changed = true;
    }

    /// Adds the pieces of a layer that are near the views in `scratch`.
    pub fn gather(
        &mut self,
        state: &mut LayerState,
        source: Source,
        Scratch { views, keys, pieces, .. }: &mut Scratch,
    ) -> Result<(), Error> {
        self.members.push(state.serial);
        state.covered.clear();
        state.covered.extend(views.iter().map(|view| view.widened(0.125)));
        state
            .index
            .find(source.layer, &state.covered, keys)
            .inspect_err(|_| state.covered.clear())?;
        let style = state.style;
        for &key in &*keys {
            pieces.clear();
            let origin = state.index.pieces(source, key, pieces);
            for piece in &*pieces {
                let bounds = Area::of(piece.bounds(), origin);
                if state.covered.iter().any(|area| area.overlaps(bounds)) {
                    let (mut piece, place) = (*piece, origin + style.origin);
                    let plain = &mut piece.instance.plain;
                    plain.slim.position = (plain.slim.position.as_dvec2() + place).as_vec2();
                    plain.slim.key = y_key((f64::from(piece.foot) + place.y) as f32 + style.depth);
                    plain.tint = plain.tint.times(style.tint);
                    self.pieces.push((piece, self.pieces.len() as u32));
                }
            }
        }
        Ok(())
    }

    pub fn finish(&mut self) {
        self.pieces.sort_unstable_by_key(|(piece, place)| (piece.instance.plain.slim.key, *place));
        let pieces = self.pieces.iter().map(|(piece, _)| piece);
        self.attributes =
            pieces.clone().map(Piece::attributes).fold(Attributes::REQUIRED, Attributes::union);
        self.clips.clear();
        self.clips.extend(pieces.filter_map(|piece| Some((piece.clip?, 0))));
        self.clips.sort_unstable();
        self.clips.dedup();
    }

    /// For a layer that has no sprites to draw.
    pub fn stand_alone(&mut self, context: Context, scratch: &mut Scratch, batches: &mut Batches) {
        if std::mem::take(&mut self.changed) || self.batch.is_none() {
            scratch.pieces.clear();
            scratch.pieces.extend(self.pieces.iter().map(|(piece, _)| *piece));
            batches.release(self.batch);
            self.batch = batches.build(&scratch.pieces, context.assets, context.path);
        }
    }

    /// Merges the pieces into the records of the layer's sprites, where either has changed. A tile
    /// is under a sprite with the same key.
    pub fn join(
        &mut self,
        pack: &mut PackState,
        context: Context,
        words: &mut Vec<u32>,
        batches: &mut Batches,
    ) {
        let mut changed = std::mem::take(&mut self.changed) || self.batch.is_some();
        batches.release(self.batch.take());
        for (clip, frame) in &mut self.clips {
            let current = current_frame(context.assets, *clip, context.clock);
            changed |= std::mem::replace(frame, current) != current;
        }
        if !(changed || pack.outdated) {
            return;
        }
        let instances = self.pieces.iter().map(|(piece, _)| {
            let found =
                piece.clip.and_then(|clip| self.clips.binary_search_by_key(&clip, |c| c.0).ok());
            found.map_or(piece.instance, |found| piece.showing(self.clips[found].1))
        });
        pack.replace_tiles(instances, self.attributes, words);
    }
}

impl PackState {
    /// Takes the tiles out of the records, and merges these in.
    pub(super) fn replace_tiles(
        &mut self,
        tiles: impl ExactSizeIterator<Item = Wide>,
        attributes: Attributes,
        words: &mut Vec<u32>,
    ) {
        let (had_tiles, sprites) = (self.tiles > 0, self.span.count);
        if !had_tiles && tiles.len() == 0 {
            return;
        }
        self.take_off_coats();
        let layout = Layout::holding(self.layout.attributes().union(attributes));
        let (old, new, added) = (self.layout.stride() / 4, layout.stride() / 4, tiles.len());
        let mut room = retained(words, (sprites + added) * new);
        let mut write = |more: &[u32]| {
            room.split_off_mut(..more.len()).expect("it was counted").copy_from_slice(more);
        };
        let key_of = |record: &[u32]| record[offset_of!(Slim, key) / 4];
        let mut rest = &self.records[..self.record_count() * old];
        for tile in tiles.map(Some).chain([None]) {
            let next = tile.map_or(TILE, |tile| tile.plain.slim.key);
            let keys = rest.chunks_exact(old).map(key_of);
            let before = keys.take_while(|&key| key < next || key == TILE).count();
            let before = rest.split_off(..before * old).expect("they are part of it");
            if old == new && !had_tiles {
                write(before);
            } else {
                for record in before.chunks_exact(old).filter(|record| key_of(record) != TILE) {
                    write(
                        &bytemuck::cast_slice(&[Wide::read(bytemuck::cast_slice(record))])[..new],
                    );
                }
            }
            if let Some(mut tile) = tile {
                tile.plain.slim.key = TILE;
                write(&bytemuck::cast_slice(&[tile])[..new]);
            }
        }
        std::mem::swap(&mut self.records, words);
        (self.layout, self.tiles, self.outdated) = (layout, added, true);
    }
}
