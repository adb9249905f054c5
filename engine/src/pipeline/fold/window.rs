//! The folded sprites near the views, sorted once, and their merge with the loose ones.

use glam::Vec2;

use super::{Cells, Fold, WORDS};
use crate::cpu::prefetch;
use crate::frame::{Layout, Plain, Slim, Wide};
use crate::math::Rect;
use crate::pack::{CHUNK, Pack, PackId, Packs, bits_of, rows_in};
use crate::pipeline::coats::position_or_row;
use crate::pipeline::cull::Culler;
use crate::pipeline::entries::{Entry, SortScratch};
use crate::pipeline::pose::Kin;
use crate::pipeline::radix::CULLED;
use crate::pipeline::transform::{SMALL, within_range};
use crate::pipeline::{ChunkState, retained};
use crate::scene::fields::*;

#[derive(Default)]
pub(in crate::pipeline) struct Window {
    /// One around each view.
    pub areas: Vec<Rect>,
    /// Something in it may have changed.
    pub stale: bool,
    /// In painting order.
    folded: Vec<Entry>,
    /// Those of `folded`, in `layout` if that is set.
    records: Vec<u32>,
    layout: Option<Layout>,
    /// The loose sprites in the areas, in painting order.
    loose: Vec<Entry>,
}

impl Window {
    pub(super) fn note_edit(&mut self, reach: Rect) {
        self.stale |= self.areas.iter().any(|area| area.overlaps(reach));
    }

    pub(super) fn folded_count(&self) -> usize {
        self.folded.len()
    }

    pub fn len(&self) -> usize {
        self.folded.len() + self.loose.len()
    }

    /// Writes the records of all its sprites, in painting order.
    pub fn merge(&mut self, pack: &Pack, kin: &Kin, layout: Layout, merged: &mut Vec<u32>) {
        let words = layout.stride() / 4;
        let records = retained(&mut self.records, self.folded.len() * words);
        if self.layout.replace(layout) != Some(layout) {
            for (i, to) in records.chunks_exact_mut(words).enumerate() {
                self.folded.get(i + AHEAD).into_iter().for_each(|later| fetch(pack, later));
                write(pack, self.folded[i], layout, to);
            }
        }
        let mut merged = retained(merged, (self.folded.len() + self.loose.len()) * words);
        let mut done = 0;
        for &entry in &self.loose {
            let place = Entry { index: kin.place(entry.index)[0], ..entry };
            let before = self.folded[done..].iter().take_while(|own| **own < place).count();
            let (run, own);
            (run, merged) = merged.split_at_mut(before * words);
            (own, merged) = merged.split_at_mut(words);
            run.copy_from_slice(&records[done * words..][..before * words]);
            write(pack, entry, layout, own);
            done += before;
        }
        merged.copy_from_slice(&records[done * words..]);
    }
}

/// How many entries ahead their rows are asked for. They lie all over the pack.
const AHEAD: usize = 16;

#[inline]
fn fetch(pack: &Pack, entry: &Entry) {
    prefetch(pack.column(POSITION).as_ptr().wrapping_add(entry.index as usize));
    prefetch(pack.column(LOOK).as_ptr().wrapping_add(entry.index as usize));
}

#[inline]
fn write(pack: &Pack, Entry { key, index }: Entry, layout: Layout, to: &mut [u32]) {
    let (row, look) = (index as usize, pack.column(LOOK)[index as usize]);
    let slim = Slim { position: position_or_row(pack, row), look, key };
    let plain = || Plain {
        slim,
        scale: pack.column(SCALE)[row],
        rotation: pack.column(ROTATION)[row],
        tint: pack.column(TINT)[row],
    };
    let wide = || Wide {
        plain: plain(),
        pivot: pack.column(PIVOT)[row],
        custom: pack.column(CUSTOM)[row],
    };
    match layout {
        Layout::Slim => to.copy_from_slice(bytemuck::cast_slice(&[slim])),
        Layout::Plain => to.copy_from_slice(bytemuck::cast_slice(&[plain()])),
        Layout::Wide => to.copy_from_slice(bytemuck::cast_slice(&[wide()])),
    }
}

/// What culling a folded pack reads.
pub(in crate::pipeline) struct Scene<'a> {
    pub id: PackId,
    pub packs: &'a Packs,
    pub cells: &'a Cells,
    pub chunks: &'a [ChunkState],
    pub culler: Culler<'a>,
    /// Some row has changed since the last frame.
    pub changed: bool,
}

impl Fold {
    /// Brings the window up to date. Returns whether its picture may have changed.
    pub fn cull(&mut self, scene: Scene, scratch: &mut SortScratch) -> bool {
        let (areas, views) = (&mut self.window.areas, scene.culler.views);
        // With nothing that moves, a small pack is sent whole, and the camera uploads nothing.
        let whole = self.loose_chunks.is_empty() && scene.culler.pack.len() <= SMALL;
        let fits = |(area, view): (&Rect, &Rect)| {
            area.holds(*view) && (whole || area.size().cmple(view.size() * 2.0).all())
        };
        if areas.len() != views.len() || !areas.iter().zip(views).all(fits) {
            let around = |view: &Rect| match whole && !scene.changed {
                true => Rect::EVERYTHING,
                false => within_range(view.expanded(view.size() / 10.0)),
            };
            areas.clear();
            areas.extend(views.iter().map(around));
            self.window.stale = true;
        }
        let stale = std::mem::take(&mut self.window.stale);
        if stale {
            self.gather_folded(&scene, scratch);
        }
        let had_loose = !self.window.loose.is_empty();
        if stale || scene.changed {
            self.gather_loose(&scene, scratch);
        }
        stale || scene.changed && (had_loose || !self.window.loose.is_empty())
    }

    fn gather_folded(&mut self, scene: &Scene, scratch: &mut SortScratch) {
        let (culler, Window { areas, folded, layout, .. }) = (&scene.culler, &mut self.window);
        let (positions, looks) = (culler.pack.column(POSITION), culler.pack.column(LOOK));
        folded.clear();
        for &area in &*areas {
            let add = |row| folded.push(Entry { key: row as u32, index: row as u32 });
            scene.cells.search(scene.packs, scene.id, area, add);
        }
        // First into the order of spawning, which breaks ties.
        scratch.sort(folded);
        folded.dedup();
        let mut kept = 0;
        for i in 0..folded.len() {
            if let Some(later) = folded.get(i + AHEAD) {
                fetch(culler.pack, later);
            }
            let row = folded[i].index as usize;
            let radius = Vec2::splat(scene.chunks[row / CHUNK].summary.radius());
            let shows = |area: &Rect| {
                area.contains(positions[row])
                    || area.expanded(radius).contains(positions[row])
                        && area.overlaps(culler.bounds(row, looks[row]))
            };
            if self.folded[row / 64] >> (row % 64) & 1 != 0 && areas.iter().any(shows) {
                folded[kept] = Entry { key: culler.key(row), index: row as u32 };
                kept += 1;
            }
        }
        folded.truncate(kept);
        scratch.sort(folded);
        *layout = None;
    }

    fn gather_loose(&mut self, scene: &Scene, scratch: &mut SortScratch) {
        let (Window { areas, loose, .. }, mut keys) = (&mut self.window, [CULLED; 64]);
        let culler = Culler { views: areas, ..scene.culler };
        loose.clear();
        for &chunk in &self.loose_chunks {
            let (rows, radius) = (culler.pack.rows_of(chunk), scene.chunks[chunk].summary.radius());
            for word in (chunk * WORDS..(chunk + 1) * WORDS).filter(|&word| self.loose[word] != 0) {
                let bits = self.loose[word] & bits_of(&rows, word);
                let (start, end) =
                    (bits.trailing_zeros() as usize, 64 - bits.leading_zeros() as usize);
                culler.write_keys(
                    word * 64 + start..word * 64 + end,
                    radius,
                    &mut keys[start..end],
                );
                let entries =
                    rows_in(word, bits).map(|row| Entry { key: keys[row % 64], index: row as u32 });
                loose.extend(entries.filter(|entry| entry.key != CULLED));
            }
        }
        if !culler.kin.is_empty() {
            loose.sort_unstable_by_key(|entry| culler.kin.place(entry.index));
        }
        scratch.sort(loose);
    }
}
