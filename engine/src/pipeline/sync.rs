//! Writes the frame: the buffers that changed, and a pass of draws for each camera.

use glam::Vec2;
use shipyard::{UniqueView, UniqueViewMut};

use super::canvas::{CanvasState, QUAD_WORK};
use super::coats::look_and_material;
use super::runs;
use super::sources::column;
use super::targets::order_passes;
use super::viewers::Viewers;
use super::{DrawPath, PackState, Pipeline, Plan, retained};
use crate::asset::{Assets, FrameRecord, FrameTable, Look, PageChange};
use crate::error::{Error, ErrorKind};
use crate::frame::{Attribute, Attributes, BufferId, Frame, Owner, Part, Quad, Wide};
use crate::input::Screen;
use crate::pack::{Pack, Packs};
use crate::parallel::{self, PIECE};
use crate::scene::fields::*;
use crate::scene::{Cameras, Canvas, PackTag, SpritesMut};

pub(super) fn sync(
    mut sprites: SpritesMut,
    mut assets: UniqueViewMut<Assets>,
    mut canvas: UniqueViewMut<Canvas>,
    cameras: UniqueView<Cameras>,
    screen: UniqueView<Screen>,
    mut pipeline: UniqueViewMut<Pipeline>,
) {
    let pipeline = &mut *pipeline;
    let viewers = Viewers { cameras: &cameras, screen: &screen };
    if crate::linked::TEXT.is_linked() {
        pipeline.set_texts(&mut canvas, &mut assets, viewers);
    }
    let frame = &mut pipeline.frame;
    frame.begin();
    (frame.size, frame.background) = (screen.pixel_size(), Some(screen.background));
    frame.page_changes.extend(assets.pages.drain_changes());
    frame.table_changes = assets.table.take_changes();

    pipeline.sync_packs(&sprites.packs, &assets, viewers);
    pipeline.sync_canvas(&mut canvas, &assets, viewers);
    pipeline.tiles.list(&mut pipeline.frame);
    pipeline.stats.breaks = Default::default();
    for camera in cameras.seeing(&screen) {
        pipeline.add_pass(camera, viewers, &sprites.packs, &assets);
    }
    if crate::linked::TARGETS.is_linked()
        && let Err(error) = order_passes(&mut pipeline.frame, &mut pipeline.painted, &assets)
    {
        pipeline.omissions.push(error);
    }
    sprites.packs.iter_mut().for_each(|(_, pack)| pack.clean());
    pipeline.stats.sprites = sprites.len();
    pipeline.stats.draws = pipeline.frame.draw_count();
    pipeline.stats.uploaded_bytes = changed_bytes(&pipeline.frame, &assets);
    pipeline.stats.stages.sync = pipeline.watch.lap();
}

fn changed_bytes(frame: &Frame, assets: &Assets) -> usize {
    let pixels = frame.page_changes.iter().filter_map(|change| match *change {
        PageChange::Created(id) => assets.pages.get(id).map(|page| page.bytes_of(page.size)),
        PageChange::Updated(id, area) => {
            assets.pages.get(id).map(|page| page.bytes_of(area.size()))
        }
        PageChange::Removed(_) => None,
    });
    let rows = frame.table_changes.as_ref().map_or(0, |rows| rows.len());
    frame.buffer_changes.iter().map(|bytes| bytes.len()).sum::<usize>()
        + pixels.sum::<usize>()
        + rows * FrameTable::ROW as usize * size_of::<FrameRecord>()
}

impl Pipeline {
    fn sync_packs(&mut self, packs: &Packs, assets: &Assets, viewers: Viewers) {
        self.order.clear();
        self.stats.visible = 0;
        for (id, pack) in packs.in_tag_order() {
            let (state, owner) = (&mut self.packs[id.index()], Owner::Pack(id.index() as u32));
            let resident = std::mem::take(&mut state.resident);
            if state.plan == Plan::Records && state.outdated && state.total.is_coated() {
                state.put_on_coats(pack);
            }
            match state.plan {
                Plan::Nothing => continue,
                Plan::Columns => {
                    list_columns(&mut self.frame, owner, pack, state.total.attributes, resident);
                    state.resident = state.total.attributes;
                    self.stats.visible += state.total.shown;
                }
                Plan::Records if state.expands(self.path) => {
                    if let Err(error) = state.update_shapes(pack, assets, self.path, viewers) {
                        self.omissions.push(error);
                    }
                    state.list_shapes(&mut self.frame, owner);
                    self.stats.visible += state.span.count;
                }
                Plan::Records => {
                    let origin = viewers.origin(PackTag(pack.tag()).layer()).unwrap_or_default();
                    let quads =
                        (self.path == DrawPath::Vertices).then_some((&assets.table, origin));
                    state.list_records(&mut self.frame, owner, quads);
                    self.stats.visible += state.span.count;
                }
            }
            if state.outdated && !state.expands(self.path) {
                state.cut_runs(pack, assets, self.path);
            }
            self.order.push(id);
        }
        self.order.sort_unstable_by_key(|&id| {
            let tag = PackTag(packs.get(id).tag());
            (tag.layer(), assets.order_of_slot(tag.atlas_slot()), tag.0)
        });
    }

    fn sync_canvas(&mut self, canvas: &mut Canvas, assets: &Assets, viewers: Viewers) {
        if self.canvas.len() > canvas.layers.len() {
            self.canvas.clear();
        }
        for (index, calls) in canvas.layers.iter_mut().enumerate() {
            if self.canvas.get(index).is_none_or(|state| state.layer != calls.layer) {
                self.canvas.insert(index, CanvasState::new(calls.layer));
            }
            let state = &mut self.canvas[index];
            let Some(origin) = viewers.origin(calls.layer) else {
                state.resident = false;
                continue;
            };
            let changed = std::mem::take(&mut calls.changed)
                | !std::mem::replace(&mut state.resident, true)
                | (std::mem::replace(&mut state.origin, origin) != origin)
                | !state.covers(viewers)
                | self.revised.any()
                | self.path_changed;
            if changed
                && let Err(error) = state.rebuild(calls, assets, self.path, viewers)
                && !(calls.outlived_state && error.kind() == ErrorKind::Stale)
            {
                self.omissions.push(error);
            }
            let owner = Owner::Canvas(calls.layer.to_bits());
            let sizes = [
                size_of_val(state.quads()),
                size_of_val(&state.records[..]),
                size_of_val(state.extras()),
            ];
            for (part, size) in [Part::Quads, Part::Records, Part::Extras].into_iter().zip(sizes) {
                if size > 0 {
                    self.frame.list(BufferId { owner, part }, changed.then_some(0..size));
                }
            }
        }
        self.canvas.truncate(canvas.layers.len());
    }
}

fn list_columns(
    frame: &mut Frame,
    owner: Owner,
    pack: &Pack,
    wanted: Attributes,
    resident: Attributes,
) {
    let dirt = pack.dirt();
    for attribute in wanted.iter() {
        let (mark, is_new) = (column(pack, attribute).1, !resident.has(attribute));
        let chunks = 0..if is_new || dirt.touches(mark) { pack.chunk_count() } else { 0 };
        let rows = chunks.filter(|&chunk| is_new || pack.dirt_of(chunk).touches(mark));
        let rows = rows.map(|chunk| pack.rows_of(chunk));
        let bytes = rows.map(|rows| rows.start * attribute.width()..rows.end * attribute.width());
        frame.list(BufferId { owner, part: Part::Column(attribute) }, bytes);
    }
}

impl PackState {
    /// With a table and an origin, the records go as quads.
    fn list_records(
        &mut self,
        frame: &mut Frame,
        owner: Owner,
        quads: Option<(&FrameTable, Vec2)>,
    ) {
        let Some((table, origin)) = quads else {
            let change = self.outdated.then_some(0..self.record_bytes().len());
            return frame.list(BufferId { owner, part: Part::Records }, change);
        };
        let changed = self.outdated | (std::mem::replace(&mut self.origin, origin) != origin);
        let (count, stride, piece) = (self.record_count(), self.layout.stride(), PIECE / QUAD_WORK);
        if changed {
            let records = bytemuck::cast_slice::<u32, u8>(&self.records).chunks(piece * stride);
            let pieces = retained(&mut self.quads, count).chunks_mut(piece).zip(records);
            parallel::for_each(count * QUAD_WORK, pieces, |(quads, records)| {
                for (quad, record) in quads.iter_mut().zip(records.chunks_exact(stride)) {
                    let instance = Wide::read(record);
                    *quad =
                        Quad::of_instance(table.of(instance.plain.slim.look), &instance, origin);
                }
            });
        }
        let change = changed.then_some(0..count * size_of::<Quad>());
        frame.list(BufferId { owner, part: Part::Quads }, change);
    }

    fn update_shapes(
        &mut self,
        pack: &Pack,
        assets: &Assets,
        path: DrawPath,
        viewers: Viewers,
    ) -> Result<(), Error> {
        let layer = PackTag(pack.tag()).layer();
        let origin = viewers.origin(layer).unwrap_or_default();
        self.outdated |= std::mem::replace(&mut self.origin, origin) != origin;
        self.outdated |= !self.expansion.covers(viewers, layer);
        if self.outdated {
            self.expansion.begin(origin, viewers, layer);
            self.expand(pack, assets, path);
        }
        self.expansion.finish().map_err(|error| error.within(format_args!("{layer:?}")))
    }

    fn list_shapes(&self, frame: &mut Frame, owner: Owner) {
        for (path, part, size) in [
            (DrawPath::Instanced, Part::Records, self.record_bytes().len()),
            (DrawPath::Vertices, Part::Quads, size_of_val(&self.expansion.quads[..])),
            (DrawPath::Vertices, Part::Extras, size_of_val(&self.expansion.extras[..])),
        ] {
            if size > 0 && self.runs.iter().any(|run| run.path == path) {
                frame.list(BufferId { owner, part }, self.outdated.then_some(0..size));
            }
        }
    }

    fn cut_runs(&mut self, pack: &Pack, assets: &Assets, path: DrawPath) {
        let (mut runs, table) = (std::mem::take(&mut self.runs), &assets.table);
        let pages = self.total.pages.filter(|pages| !assets.pages.any_is_target(pages.as_slice()));
        runs.clear();
        let count = if self.plan == Plan::Columns { pack.len() } else { self.record_count() };
        if self.total.has_materials() {
            let sprite = |i: usize| match self.plan {
                Plan::Columns => (pack.column(LOOK)[i], pack.column(MATERIAL)[i] as u16),
                _ => look_and_material(&self.records, self.layout, i),
            };
            runs::cut_by_material(0..count, &sprite, table, path, &mut runs);
        } else if let Some(shared) = pages.zip(self.total.blend()).filter(|_| self.tiles == 0) {
            runs::cut_alike(0..count as u32, path, shared, &mut runs);
        } else if self.plan == Plan::Columns {
            runs::cut(0, pack.column(LOOK).iter().copied(), table, path, &mut runs);
        } else {
            let words = self.records.chunks_exact(self.layout.stride() / 4).take(count);
            let looks = words.map(|record| Look(record[Attribute::Look.offset() / 4]));
            runs::cut(0, looks, table, path, &mut runs);
        }
        self.runs = runs;
    }
}
