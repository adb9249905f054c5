//! Turns the calls on a layer of the canvas into quads and instances.

use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use bytemuck::Zeroable;
use glam::Vec2;

use super::coats::coat_of_sprite;
use super::runs::{self, Run};
use super::shapes::{Expansion, Shaped};
use super::stamps::{Tally, write_quads};
use super::viewers::Viewers;
use super::{DrawPath, retained};
use crate::asset::{Assets, FrameRecord, FrameTable, Look, MaterialId};
use crate::cpu::vectorized;
use crate::error::{Error, error};
use crate::frame::{Extra, Plain, Quad, Slim, Wide};
use crate::linked::{COATS, MATERIALS};
use crate::math::Rect;
use crate::parallel::{self, PIECE};
use crate::scene::{CanvasLayer, Geometry, Instance, Item, Layer};

/// A quad is the work of this many rows of a light pass.
pub(super) const QUAD_WORK: usize = 4;

/// In bytes.
const LARGER_THAN_CACHE: usize = 8 << 20;

#[derive(Default)]
pub(super) struct CanvasState {
    pub layer: Layer,
    /// The GPU holds its buffers.
    pub resident: bool,
    pub origin: Vec2,
    pub runs: Vec<Run>,
    /// Some sprite flashes.
    pub flashes: bool,
    /// One for each item. Without instancing, one for each instance follows.
    quads: Vec<Quad>,
    quad_count: usize,
    pub records: Vec<Plain>,
    /// The layer has shapes or materials, so the expansion takes the place of the quads.
    shaped: bool,
    expansion: Expansion,
}

impl CanvasState {
    pub fn new(layer: Layer) -> Self {
        Self { layer, ..Self::default() }
    }

    pub fn quads(&self) -> &[Quad] {
        if self.shaped { &self.expansion.quads } else { &self.quads[..self.quad_count] }
    }

    pub fn extras(&self) -> &[[Extra; 4]] {
        if self.shaped && MATERIALS.is_linked() { &self.expansion.extras } else { &[] }
    }

    /// Whether the quads hold all that the cameras show.
    pub fn covers(&self, viewers: Viewers) -> bool {
        !self.shaped || self.expansion.covers(viewers, self.layer)
    }

    pub fn rebuild(
        &mut self,
        calls: &CanvasLayer,
        assets: &Assets,
        path: DrawPath,
        viewers: Viewers,
    ) -> Result<(), Error> {
        let (origin, table) = (self.origin, &assets.table);
        let expanded = if path == DrawPath::Vertices { calls.instances.len() } else { 0 };
        self.quad_count = calls.items.len() + expanded;
        let quads = retained(&mut self.quads, self.quad_count);
        let (of_items, of_instances) = quads.split_at_mut(calls.items.len());

        let (tally, piece) = (Mutex::new(Tally::NONE), PIECE / QUAD_WORK);
        let streaming = size_of_val(of_items) > LARGER_THAN_CACHE;
        let pieces = calls.items.chunks(piece).zip(of_items.chunks_mut(piece));
        parallel::for_each(calls.items.len() * QUAD_WORK, pieces, |piece| {
            let own = vectorized(
                #[inline(always)]
                || write_quads(piece, calls, assets, origin, streaming),
            );
            let mut all = tally.lock().unwrap_or_else(PoisonError::into_inner);
            *all = all.union(own);
        });
        let tally = tally.into_inner().unwrap_or_else(PoisonError::into_inner);
        let mut stale = tally.stale;
        self.records.clear();
        self.records.extend(calls.instances.iter().map(|instance| {
            let Instance { mut look, atlas, position, rotation, scale, tint } = *instance;
            if assets.group(atlas).is_none() {
                (look, stale) = (Look(Look::HIDDEN), stale + 1);
            }
            Plain { slim: Slim { position, look, key: 0 }, scale, rotation, tint }
        }));
        for (&plain, quad) in self.records.iter().zip(of_instances) {
            *quad = Quad::of_instance(
                table.of(plain.slim.look),
                &Wide { plain, ..Wide::DEFAULT },
                origin,
            );
        }

        self.runs.clear();
        self.flashes = COATS.is_linked() && calls.sprites.iter().any(|sprite| sprite.flash > 0.0);
        let mut materials = calls
            .sprites
            .iter()
            .filter(|_| MATERIALS.is_linked())
            .filter_map(|sprite| MaterialId::from_bits(sprite.material));
        self.shaped = calls.shaped || materials.clone().next().is_some();
        let materials = materials.try_for_each(|id| assets.check_material(id));
        if self.shaped {
            self.expansion.begin(origin, viewers, self.layer);
            self.expand(calls, assets, path);
        } else if let Some(shared) = tally.shared().filter(|_| calls.batches.is_empty()) {
            runs::cut_alike(
                0..calls.items.len() as u32,
                DrawPath::Vertices,
                shared,
                &mut self.runs,
            );
        } else {
            self.cut(calls, table, path);
        }
        let (layer, shapes) = (self.layer, self.expansion.finish().and(materials));
        if expanded > 0 {
            self.records.clear();
        }
        if stale > 0 {
            return Err(error!(
                Stale,
                "{stale} shapes on the canvas of {layer:?} name a removed atlas"
            ));
        }
        shapes.map_err(|error| error.within(format_args!("the canvas of {layer:?}")))
    }

    fn cut(&mut self, calls: &CanvasLayer, table: &FrameTable, path: DrawPath) {
        for (items, batch) in stretches(calls) {
            let looks = calls.items[items.clone()].iter().map(|item| item.look);
            runs::cut(items.start as u32, looks, table, DrawPath::Vertices, &mut self.runs);
            let first =
                batch.start + if path == DrawPath::Vertices { calls.items.len() } else { 0 };
            let looks = self.records[batch].iter().map(|record| record.slim.look);
            runs::cut(first as u32, looks, table, path, &mut self.runs);
        }
    }

    /// Copies the quads into the expansion, with those of each shaped sprite in place of its one.
    fn expand(&mut self, calls: &CanvasLayer, assets: &Assets, path: DrawPath) {
        let (expansion, table) = (&mut self.expansion, &assets.table);
        for (items, batch) in stretches(calls) {
            for (item, &quad) in calls.items[items.clone()].iter().zip(&self.quads[items]) {
                match (item.geometry, assets.group(item.atlas)) {
                    (Geometry::Sprite(index), Some(_)) => {
                        let sprite = &calls.sprites[index as usize];
                        match MaterialId::from_bits(sprite.material) {
                            Some(id) if !assets.has_material(id) => {}
                            _ if item.look.is_shaped() => {
                                expansion.add(Shaped::of_sprite(sprite), assets)
                            }
                            _ => expansion.push(
                                quad,
                                item.look,
                                coat_of_sprite(sprite),
                                sprite.custom,
                            ),
                        }
                    }
                    _ => expansion.extend(item.look, [quad]),
                }
            }
            let looks = self.records[batch.clone()].iter().map(|record| record.slim.look);
            if path == DrawPath::Vertices {
                let quads = &self.quads[calls.items.len() + batch.start..];
                looks.zip(quads).for_each(|(look, &quad)| expansion.extend(look, [quad]));
            } else {
                expansion.cut(table, &mut self.runs);
                runs::cut(batch.start as u32, looks, table, path, &mut self.runs);
            }
        }
        expansion.cut(table, &mut self.runs);
    }
}

/// The items and the instances, by turns in painting order.
fn stretches(calls: &CanvasLayer) -> impl Iterator<Item = (Range<usize>, Range<usize>)> {
    let (mut done, batches) = (0, calls.batches.iter().cloned().chain([(calls.items.len(), 0..0)]));
    batches.map(move |(before, batch)| (std::mem::replace(&mut done, before)..before, batch))
}

#[inline]
pub(super) fn quad_of(
    item: &Item,
    record: &FrameRecord,
    calls: &CanvasLayer,
    origin: Vec2,
) -> Quad {
    let Item { look, tint, .. } = *item;
    match item.geometry {
        Geometry::Whole(to) => {
            stretched(record, item, Rect { min: Vec2::ZERO, max: record.full_size() }, to, origin)
        }
        Geometry::Region(index) => {
            let [from, to] = calls.regions[index as usize];
            let record = record.cropped(from);
            // A source that runs backwards mirrors the picture.
            let (source, covered) = (Rect::around([from.min, from.max]), record.covered());
            let seen = Rect { min: covered.min.max(source.min), max: covered.max.min(source.max) };
            if seen.min.cmplt(seen.max).all() {
                part(&record, item, seen, (from, to), origin)
            } else {
                Quad::zeroed()
            }
        }
        Geometry::Sprite(index) => {
            let sprite = &calls.sprites[index as usize];
            let place = sprite.position - origin;
            let positions = record.corners(sprite.placement()).map(|corner| place + corner);
            Quad::new(record, look, positions, record.covered().corners(), [tint; 4])
                .flashed(coat_of_sprite(sprite))
        }
        Geometry::Corners(index) => {
            let corners = &calls.corners[index as usize];
            let positions = corners.map(|corner| corner.position - origin);
            let points = corners.map(|corner| corner.uv * record.full_size());
            Quad::new(record, look, positions, points, corners.map(|corner| corner.color))
        }
    }
}

#[inline(always)]
fn stretched(record: &FrameRecord, item: &Item, from: Rect, to: Rect, origin: Vec2) -> Quad {
    if record.has(FrameRecord::TRIMMED) {
        return part(record, item, record.covered(), (from, to), origin);
    }
    let to = Rect { min: to.min - origin, max: to.max - origin };
    Quad::new(record, item.look, to.corners(), from.corners(), [item.tint; 4])
}

/// The part `seen` of a picture whose part `from` is stretched over `to`.
fn part(
    record: &FrameRecord,
    item: &Item,
    seen: Rect,
    (from, to): (Rect, Rect),
    origin: Vec2,
) -> Quad {
    // Exact at both ends, so that neighbours meet.
    let place = |point: Vec2| {
        let along = (point - from.min) / from.size();
        (to.min - origin) * (1.0 - along) + (to.max - origin) * along
    };
    Quad::new(record, item.look, seen.corners().map(place), seen.corners(), [item.tint; 4])
}
