//! The draws of the canvas: each layer's calls, as quads and instances.

mod cull;
mod quads;

use std::sync::{Mutex, PoisonError};

use glam::Vec2;
use shipyard::{Unique, UniqueView, UniqueViewMut};

use self::quads::{Tally, write_quads};
use super::Own;
use crate::asset::{Assets, FrameBits, FrameTable, MaterialId};
use crate::base::cpu::{retained, vectorized};
use crate::base::error::{Error, ErrorKind, Omissions, error};
use crate::base::parallel::{self, PIECE};
use crate::frame::runs::{self, Run};
use crate::frame::{
    Break, Customized, DrawList, DrawPath, Extra, Instances, Layout, Owner, Part, Positioned, Quad,
    RunSet, Shared, Source, Transformed,
};
use crate::pipeline::Settings;
use crate::pipeline::invalidation::Invalidation;
use crate::scene::{Calls, Canvas, Geometry, Instance, Layer, Pen, Style, Views};
use crate::shape::{Expansion, Shaped};

const SOURCE: Source = Source(200);

/// In bytes. Quad buffers above this size are written with non-temporal stores.
const LARGER_THAN_CACHE: usize = 8 << 20;

/// In the order of the canvas's layers.
#[derive(Default, Unique)]
pub(crate) struct CanvasBuffers(Vec<Buffers>);

#[derive(Default)]
struct Buffers {
    layer: Layer,
    /// The GPU holds these buffers.
    resident: bool,
    origin: Vec2,
    runs: Vec<Run>,
    /// Some sprite flashes.
    flashes: bool,
    /// One for each item. Without instancing, one for each instance follows.
    quads: Shared<Quad>,
    quad_count: usize,
    records: Shared<Transformed>,
    /// The layer has shapes or styles, so `expanded` is drawn instead of `quads`.
    shaped: bool,
    expansion: Expansion,
    expanded: Shared<Quad>,
    extras: Shared<[Extra; 4]>,
}

type Inputs<'a> = (&'a Assets, &'a Views, &'a Invalidation);

/// Registered by the first pen, so that a program which takes none does not link them.
struct Stages {
    cull: fn(&mut Canvas, Inputs, &Settings),
    draw: fn(&mut Canvas, Inputs, &mut Vec<Buffers>, &mut DrawList, &mut Omissions),
}

impl Canvas {
    /// A pen for a layer, which blends by alpha until it is told otherwise.
    #[inline]
    pub fn on(&mut self, layer: Layer) -> Pen<'_> {
        self.stages = Some(&Stages { cull: cull::cull_layers, draw: draw_layers });
        self.pen(layer)
    }

    fn stages(&self) -> Option<&'static Stages> {
        self.stages?.downcast_ref()
    }
}

pub(crate) fn cull_canvas(
    mut canvas: UniqueViewMut<Canvas>,
    (assets, views, invalid): (UniqueView<Assets>, UniqueView<Views>, UniqueView<Invalidation>),
    settings: UniqueView<Settings>,
) {
    if let Some(stages) = canvas.stages() {
        (stages.cull)(&mut canvas, (&assets, &views, &invalid), &settings);
    }
}

/// Borrows the canvas mutably only to clear each layer's `changed` flag.
pub(crate) fn draw_canvas(
    mut canvas: UniqueViewMut<Canvas>,
    (assets, views, invalid): (UniqueView<Assets>, UniqueView<Views>, UniqueView<Invalidation>),
    mut all: Own<CanvasBuffers>,
    mut list: UniqueViewMut<DrawList>,
    mut omissions: UniqueViewMut<Omissions>,
) {
    if let Some(stages) = canvas.stages() {
        let inputs = (&*assets, &*views, &*invalid);
        (stages.draw)(&mut canvas, inputs, &mut all.0, &mut list, &mut omissions);
    }
}

fn draw_layers(
    canvas: &mut Canvas,
    (assets, views, invalid): Inputs,
    all: &mut Vec<Buffers>,
    list: &mut DrawList,
    omissions: &mut Omissions,
) {
    if all.len() > canvas.layers.len() {
        all.clear();
    }
    for (index, calls) in canvas.layers.iter_mut().enumerate() {
        let layer = calls.layer;
        if all.get(index).is_none_or(|own| own.layer != layer) {
            all.insert(index, Buffers { layer, ..Buffers::default() });
        }
        let own = &mut all[index];
        let Some(origin) = views.origin(layer) else {
            own.resident = false;
            continue;
        };
        let changed = std::mem::take(&mut calls.changed)
            | !std::mem::replace(&mut own.resident, true)
            | (std::mem::replace(&mut own.origin, origin) != origin)
            | (own.shaped && !own.expansion.covers(views, layer))
            | invalid.path_changed;
        if changed
            && let Err(error) = own.rebuild(calls.drawn(), assets, invalid.path, views)
            && !(calls.outlived_state && error.kind() == ErrorKind::Stale)
        {
            omissions.0.push(error);
        }
        own.push_to(list, changed);
    }
    all.truncate(canvas.layers.len());
}

impl Buffers {
    fn push_to(&self, list: &mut DrawList, changed: bool) {
        let Self { layer, origin, flashes, .. } = *self;
        let owner = Owner { source: SOURCE, index: layer.to_bits() };
        if self.shaped {
            list.share(owner, Part::Quads, self.expanded.all(), changed);
            list.share(owner, Part::Extras, self.extras.all(), changed);
        } else {
            list.share(owner, Part::Quads, self.quads.first(self.quad_count), changed);
        }
        list.share(owner, Part::Records, self.records.all(), changed);
        let instances = Some(Instances::Records(owner, Layout::Transformed));
        list.push_runs(
            RunSet { layer, owner, origin, instances, flashes, cause: Break::Canvas },
            &self.runs,
        );
    }

    fn rebuild(
        &mut self,
        calls: &Calls,
        assets: &Assets,
        path: DrawPath,
        views: &Views,
    ) -> Result<(), Error> {
        let (origin, table) = (self.origin, &assets.table);
        let expanded = if path == DrawPath::Vertices { calls.instances.len() } else { 0 };
        self.quad_count = calls.items.len() + expanded;
        let quads = retained(self.quads.edit(), self.quad_count);
        let (of_items, of_instances) = quads.split_at_mut(calls.items.len());

        let (tally, piece) = (Mutex::new(Tally::NONE), PIECE / Quad::WORK);
        let streaming = size_of_val(of_items) > LARGER_THAN_CACHE;
        let pieces = calls.items.chunks(piece).zip(of_items.chunks_mut(piece));
        parallel::for_each(calls.items.len() * Quad::WORK, pieces, |piece| {
            let own = vectorized(
                #[inline(always)]
                || write_quads(piece, calls, assets, origin, streaming),
            );
            let mut all = tally.lock().unwrap_or_else(PoisonError::into_inner);
            *all = all.union(own);
        });
        let tally = tally.into_inner().unwrap_or_else(PoisonError::into_inner);
        let mut stale = tally.stale;
        let records = self.records.edit();
        records.clear();
        records.extend(calls.instances.iter().map(|instance| {
            let Instance { mut frame_bits, atlas, position, rotation, scale, tint } = *instance;
            if assets.group(atlas).is_none() {
                (frame_bits, stale) = (FrameBits(FrameBits::HIDDEN), stale + 1);
            }
            Transformed {
                positioned: Positioned { position, frame_bits, key: 0 },
                scale,
                rotation,
                tint,
            }
        }));
        for (&transformed, quad) in records.iter().zip(of_instances) {
            *quad = Quad::of_instance(
                table.of(transformed.positioned.frame_bits),
                &Customized { transformed, ..Customized::DEFAULT },
                origin,
            );
        }

        self.runs.clear();
        self.flashes = calls.sprites.iter().any(|sprite| sprite.flash > 0.0);
        let mut materials =
            calls.sprites.iter().filter_map(|sprite| MaterialId::from_bits(sprite.style.material));
        self.shaped =
            calls.shaped || calls.sprites.iter().any(|sprite| sprite.style != Style::PLAIN);
        let materials = materials.try_for_each(|id| assets.check_material(id));
        if self.shaped {
            self.expansion.swap(&mut self.expanded, &mut self.extras);
            self.expansion.begin(origin, views, self.layer);
            self.expand(calls, assets, path);
            self.expansion.swap(&mut self.expanded, &mut self.extras);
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
            self.records.edit().clear();
        }
        if stale > 0 {
            return Err(error!(
                Stale,
                "{stale} shapes on the canvas of {layer:?} name a removed atlas"
            ));
        }
        shapes.map_err(|error| error.within(format_args!("the canvas of {layer:?}")))
    }

    fn cut(&mut self, calls: &Calls, table: &FrameTable, path: DrawPath) {
        for (items, batch) in calls.stretches() {
            let all_frame_bits = calls.items[items.clone()].iter().map(|item| item.frame_bits);
            runs::cut(
                items.start as u32,
                all_frame_bits,
                table,
                DrawPath::Vertices,
                &mut self.runs,
            );
            let first =
                batch.start + if path == DrawPath::Vertices { calls.items.len() } else { 0 };
            let all_frame_bits =
                self.records[batch].iter().map(|record| record.positioned.frame_bits);
            runs::cut(first as u32, all_frame_bits, table, path, &mut self.runs);
        }
    }

    /// Copies the quads into the expansion, replacing each shaped sprite's quad with its geometry.
    fn expand(&mut self, calls: &Calls, assets: &Assets, path: DrawPath) {
        let (expansion, table) = (&mut self.expansion, &assets.table);
        for (items, batch) in calls.stretches() {
            for (item, &quad) in calls.items[items.clone()].iter().zip(&self.quads[items]) {
                match (item.geometry, assets.group(item.atlas)) {
                    (Geometry::Sprite(index), Some(_)) => {
                        let sprite = &calls.sprites[index as usize];
                        match MaterialId::from_bits(sprite.style.material) {
                            Some(id) if !assets.has_material(id) => {}
                            _ if item.frame_bits.is_shaped() => {
                                expansion.add(Shaped::of_sprite(sprite), assets)
                            }
                            _ => expansion.push(quad, item.frame_bits, sprite.style, sprite.custom),
                        }
                    }
                    _ => expansion.extend(item.frame_bits, [quad]),
                }
            }
            let all_frame_bits =
                self.records[batch.clone()].iter().map(|record| record.positioned.frame_bits);
            if path == DrawPath::Vertices {
                let quads = &self.quads[calls.items.len() + batch.start..];
                all_frame_bits
                    .zip(quads)
                    .for_each(|(frame_bits, &quad)| expansion.extend(frame_bits, [quad]));
            } else {
                expansion.cut(assets, &mut self.runs);
                runs::cut(batch.start as u32, all_frame_bits, table, path, &mut self.runs);
            }
        }
        expansion.cut(assets, &mut self.runs);
    }
}
