//! Decides how each pack reaches the GPU, and culls those that are copied out. Culling a row also
//! gives it its sort key, so that its position is read once.

mod fold;
mod keys;
mod report;

use std::f32::consts::SQRT_2;
use std::ops::Range;

use glam::Vec2;
use shipyard::{Unique, UniqueView, UniqueViewMut};

pub(super) use self::fold::Window;
use self::fold::{Cells, Fold, Scene};
pub(crate) use self::keys::{Culler, y_key};
use self::keys::{SMALL, bounds_of, within_range};
pub use self::report::FoldReport;
pub(crate) use self::report::fold_report;
use super::Settings;
use super::entries::SortScratch;
use super::invalidation::Invalidation;
use super::radix::Span;
use super::summary::{Summaries, Summary};
use super::transform::Transforms;
use crate::asset::Assets;
use crate::base::cpu::{retained, vectorized};
use crate::base::math::Rect;
use crate::base::parallel::{self, CHUNKS_IN_PIECE, PIECE};
use crate::frame::DrawPath;
use crate::pack::{CHUNK, DirtyMask, PackId};
use crate::scene::fields::*;
use crate::scene::{Order, PackTag, SpritesMut, View, Views};

/// What the views show of each pack.
#[derive(Default, Unique)]
pub(crate) struct Visible {
    packs: Vec<VisibleRows>,
    /// The grid of the folded sprites of all packs.
    cells: Cells,
    /// Scratch.
    areas: Vec<Rect>,
    entries: SortScratch,
}

impl Visible {
    pub fn of(&self, pack: PackId) -> &VisibleRows {
        &self.packs[pack.index()]
    }

    /// How many squares of folded sprites the last frame edited.
    pub fn edited_squares(&self) -> usize {
        self.cells.count_edited()
    }
}

#[derive(Default)]
pub(crate) struct VisibleRows {
    pub route: Route,
    /// The pack may look different from the last frame.
    pub changed: bool,
    /// For [`Route::Records`]: each row's sort key, the row ranges to sort (in tie-break order),
    /// and the range and count of the keys that are not culled.
    pub(super) keys: Vec<u32>,
    pub(super) seen: Vec<Range<usize>>,
    pub(super) span: Span,
    /// Present while the pack is folded, when it replaces `keys` and `seen`.
    fold: Option<Box<Fold>>,
    /// The areas of the last culling. Its result is reusable while they contain every view.
    culled_to: Vec<Rect>,
    chunks: Vec<Chunk>,
}

impl VisibleRows {
    /// With [`Route::Records`], the sprites that are left after culling.
    pub fn count(&self) -> usize {
        self.span.count
    }

    pub(super) fn window(&self) -> Option<&Window> {
        self.fold.as_ref().map(|fold| &fold.window)
    }
}

#[derive(Default)]
struct Chunk {
    /// The bounding box of the positions. Computed only in a frame in which none changed.
    bounds: Option<Rect>,
    span: Span,
}

/// How the sprites of a pack reach the GPU.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Route {
    #[default]
    Nothing,
    /// The columns are the vertex buffers. The GPU does the culling.
    Columns,
    /// The sprites in view are copied out in painting order.
    Records,
}

/// The columns that go to the GPU.
const DRAWN: DirtyMask = Summary::DEPENDS_ON.union(DirtyMask::of(POSITION)).union(FRAME_ADVANCED);

/// Borrows the sprites mutably only to switch per-row dirty bits for folded chunks.
pub(crate) fn cull(
    mut sprites: SpritesMut,
    (assets, settings, invalid): (
        UniqueView<Assets>,
        UniqueView<Settings>,
        UniqueView<Invalidation>,
    ),
    (transforms, summaries): (UniqueView<Transforms>, UniqueView<Summaries>),
    views: UniqueView<Views>,
    mut visible: UniqueViewMut<Visible>,
) {
    let Visible { packs, cells, areas, entries } = &mut *visible;
    cells.forget_edits();
    packs.resize_with(sprites.packs.all().len(), VisibleRows::default);
    for (id, own) in sprites.packs.ids().zip(packs) {
        let (pack, summary) = (sprites.packs.get(id), summaries.of(id));
        let (layer, dirty, total) =
            (PackTag(pack.tag()).layer(), pack.dirty_mask(), &summary.total);
        if dirty.touches(DirtyMask::of(POSITION)) {
            pack.fit_chunks(&mut own.chunks);
            let moved = |&chunk: &usize| pack.dirty_mask_of(chunk).touches(DirtyMask::of(POSITION));
            pack.dirty_chunks().filter(moved).for_each(|chunk| own.chunks[chunk].bounds = None);
        }
        areas.clear();
        let shown_by = views.of(layer).filter(|_| total.shown > 0);
        areas.extend(shown_by.map(|view| area_of(view, total.outline)));
        if !settings.culling {
            areas.truncate(1);
            areas.fill(Rect::EVERYTHING);
        }

        let sorted = matches!(layer.order, Order::Y | Order::Depth);
        let changed = dirty.touches(if sorted { DRAWN | DirtyMask::of(DEPTH) } else { DRAWN })
            || summary.is_invalid
            || invalid.path_changed;
        let culler =
            Culler::new(transforms.drawn(id, &sprites.packs), transforms.subtrees(id), &assets);
        if settings.folding && Fold::is_worthwhile(total, own.fold.is_some()) {
            // Even an off-screen sprite can change how the pack's records are drawn.
            let form = (total.attributes, total.expands(invalid.path));
            let (anew, culler) = (own.fold.is_none() || summary.is_invalid, culler.seeing(areas));
            let fold = own.fold.get_or_insert_default();
            fold.update(id, &sprites.packs, &culler, cells, anew);
            let route = if areas.is_empty() { Route::Nothing } else { Route::Records };
            let scene = Scene {
                id,
                packs: &sprites.packs,
                cells,
                chunks: &summary.chunks,
                culler,
                changed,
            };
            own.changed = fold.cull(scene, entries)
                | (std::mem::replace(&mut own.route, route) != route)
                | (fold.form.replace(form) != Some(form))
                | invalid.path_changed;
            own.span.count = fold.window.len();
            own.culled_to.clear();
            fold.watch(sprites.packs.get_mut(id));
            continue;
        }

        let covered = own.route == Route::Records
            && areas.iter().all(|view| own.culled_to.iter().any(|area| area.holds(*view)));
        let rests = !changed && own.route != Route::Nothing;
        let needs_records = sorted
            || total.is_shaped()
            || !culler.subtrees.is_empty()
            || invalid.path == DrawPath::Vertices;
        let route = if areas.is_empty() {
            Route::Nothing
        } else if needs_records || rests && covered {
            Route::Records
        } else if rests && pack.len() <= SMALL || is_mostly_seen(&culler.seeing(areas), own.route) {
            Route::Columns
        } else {
            Route::Records
        };
        own.changed = changed || route != own.route || route == Route::Records && !covered;
        own.route = route;
        if route == Route::Records && own.changed {
            if rests {
                widen(areas, pack.len());
            }
            cull_rows(own, &culler.seeing(areas), &summary.chunks, total.shown);
        }
        if own.fold.take().is_some() {
            (0..own.chunks.len()).for_each(|chunk| sprites.packs.get_mut(id).watch(chunk, false));
        }
    }
}

/// A view's world area, padded by one pixel, by the floating-point error and by the widest outline.
fn area_of(view: &View, outline: f32) -> Rect {
    let rounding = view.area.min.abs().max(view.area.max.abs()) * 4.0 * f32::EPSILON;
    within_range(view.area.expanded(rounding + view.zoom.abs().recip() + SQRT_2 * outline))
}

/// Pads the views when only the camera moved, so that the next frames can reuse the culling.
fn widen(views: &mut Vec<Rect>, rows: usize) {
    if rows <= SMALL {
        views.truncate(1);
        views.fill(Rect::EVERYTHING);
    } else {
        views.iter_mut().for_each(|view| *view = within_range(view.expanded(view.size() / 4.0)));
    }
}

/// Estimates from 64 sampled rows. Hysteresis: switch to columns at 50% in view, and back below
/// 25%, because each change of route uploads everything.
fn is_mostly_seen(culler: &Culler, route: Route) -> bool {
    const SAMPLES: usize = 64;
    let (positions, bits_column) = (culler.placed.positions(), culler.placed.frame_bits());
    let samples = bits_column.len().min(SAMPLES);
    let seen = (0..samples).filter(|&i| {
        // Jitter the samples: an even stride could alias with sprites laid out in a grid.
        let row = i * (bits_column.len() / samples) + (i * 40_503) % (bits_column.len() / samples);
        let shows =
            |view: &Rect| view.contains(positions[row]) || view.overlaps(culler.bounds(row));
        bits_column[row].is_drawn() && culler.views.iter().any(shows)
    });
    seen.count() * if route == Route::Columns { 4 } else { 2 } >= samples
}

fn cull_rows(state: &mut VisibleRows, culler: &Culler, summaries: &[Summary], shown: usize) {
    let (pack, views) = (culler.placed.pack, culler.views);
    retained(&mut state.keys, pack.capacity());
    let keys = state.keys[..pack.len()].chunks_mut(PIECE);
    let pieces = state.chunks.chunks_mut(CHUNKS_IN_PIECE).zip(keys).enumerate();
    parallel::for_each(pack.len(), pieces, |(piece, (chunks, keys))| {
        let chunks = chunks.iter_mut().zip(keys.chunks_mut(CHUNK));
        for (chunk, (state, keys)) in (piece * CHUNKS_IN_PIECE..).zip(chunks) {
            let (rows, radius) = (pack.rows_of(chunk), summaries[chunk].radius());
            if state.bounds.is_none() && !pack.dirty_mask_of(chunk).touches(DirtyMask::of(POSITION))
            {
                state.bounds = Some(bounds_of(&culler.placed.positions()[rows.clone()]));
            }
            let reach = state.bounds.unwrap_or(Rect::EVERYTHING).expanded(Vec2::splat(radius));
            state.span = Span::default();
            if summaries[chunk].shown > 0 && views.iter().any(|view| view.overlaps(reach)) {
                state.span = vectorized(
                    #[inline(always)]
                    || {
                        culler.write_keys(rows, radius, keys);
                        Span::of(keys)
                    },
                );
            }
        }
    });
    state.span = state.chunks.iter().fold(Span::default(), |all, chunk| all.union(chunk.span));
    state.seen.clear();
    state.seen.reserve(state.chunks.capacity());
    let chunks = (0..state.chunks.len()).map(|chunk| pack.rows_of(chunk));
    let is_seen = |row: usize| state.chunks[row / CHUNK].span.count > 0;
    if culler.subtrees.is_empty() {
        state.seen.extend(chunks.filter(|rows| is_seen(rows.start)));
    } else {
        culler.subtrees.arrange(chunks, is_seen, &mut state.seen);
    }
    state.culled_to.clear();
    let complete = state.span.count == shown;
    state.culled_to.extend_from_slice(if complete { &[Rect::EVERYTHING] } else { views });
}
