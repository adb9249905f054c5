//! Decides how each pack reaches the GPU, and culls those that are copied out.

use glam::Vec2;
use shipyard::{UniqueView, UniqueViewMut};

use super::cull::{Culler, bounds_of};
use super::fold::{Fold, Scene};
use super::radix::Span;
use super::viewers::Viewers;
use super::{DrawPath, PackState, Pipeline, Plan, Settings, retained};
use crate::asset::Assets;
use crate::cpu::vectorized;
use crate::frame::Layout;
use crate::input::Screen;
use crate::math::Rect;
use crate::pack::{CHUNK, Dirt};
use crate::parallel::{self, CHUNKS_IN_PIECE, PIECE};
use crate::scene::fields::*;
use crate::scene::{Camera, Cameras, Order, PackTag, SpritesMut};

/// A pack of up to this many rows that is at rest is sent whole, once, so that a moving camera
/// uploads nothing. A larger one would keep the GPU busy with what is out of view.
pub(super) const SMALL: usize = 64 * 1024;

/// The columns that go to the GPU.
const DRAWN: Dirt = super::summary::Summary::DEPENDS_ON.and(Dirt::of(POSITION));

pub(super) fn transform(
    mut sprites: SpritesMut,
    assets: UniqueView<Assets>,
    cameras: UniqueView<Cameras>,
    screen: UniqueView<Screen>,
    settings: UniqueView<Settings>,
    mut pipeline: UniqueViewMut<Pipeline>,
) {
    let Pipeline { packs, views, path, path_changed, revised, cells, entries, poses, .. } =
        &mut *pipeline;
    cells.forget_edits();
    for (id, state) in sprites.packs.ids().zip(packs) {
        let pack = sprites.packs.get(id);
        let (layer, dirt) = (PackTag(pack.tag()).layer(), pack.dirt());
        if dirt.touches(Dirt::of(POSITION)) {
            let moved = |&chunk: &usize| pack.dirt_of(chunk).touches(Dirt::of(POSITION));
            pack.dirty_chunks().filter(moved).for_each(|chunk| state.chunks[chunk].bounds = None);
        }
        let showing = Viewers { cameras: &cameras, screen: &screen }.of(layer);
        views.clear();
        if state.total.shown > 0 {
            views.extend(showing.map(|camera| view_of(camera, &screen)));
        }
        if !settings.culling {
            views.truncate(1);
            views.fill(Rect::EVERYTHING);
        }

        let revised = revised.touches(pack, state);
        let sorted = matches!(layer.order, Order::Y | Order::Depth);
        let changed = dirt.touches(if sorted { DRAWN.and(Dirt::of(DEPTH)) } else { DRAWN })
            || revised
            || *path_changed;
        let covered = state.plan == Plan::Records
            && views.iter().all(|view| state.culled_to.iter().any(|area| area.holds(*view)));
        let rests = !changed && state.plan != Plan::Nothing;
        let kin = poses.kin(id.index());
        let culler = Culler { pack, assets: &assets, order: layer.order, kin, views };
        if settings.folding && Fold::pays(&state.total, state.fold.is_some()) {
            // The layout and the shapes of the pack may change with a sprite that is out of view.
            let form = (Layout::holding(state.total.attributes), state.expands(*path));
            let anew = state.fold.is_none() || revised;
            let fold = state.fold.get_or_insert_default();
            fold.update(id, &sprites.packs, &culler, cells, anew);
            let plan = if views.is_empty() { Plan::Nothing } else { Plan::Records };
            let scene =
                Scene { id, packs: &sprites.packs, cells, chunks: &state.chunks, culler, changed };
            state.outdated = fold.cull(scene, entries)
                | (std::mem::replace(&mut state.plan, plan) != plan)
                | (fold.form.replace(form) != Some(form))
                | *path_changed;
            state.span.count = fold.window.len();
            state.culled_to.clear();
            fold.watch(sprites.packs.get_mut(id));
            continue;
        }
        let was_folded = state.fold.take().is_some();
        let plan = if views.is_empty() {
            Plan::Nothing
        } else if sorted
            || state.total.is_shaped()
            || !kin.is_empty()
            || *path == DrawPath::Vertices
            || rests && covered
        {
            Plan::Records
        } else if rests && pack.len() <= SMALL || is_mostly_seen(&culler, state.plan) {
            Plan::Columns
        } else {
            Plan::Records
        };
        state.outdated = changed || plan != state.plan || plan == Plan::Records && !covered;
        state.plan = plan;
        if plan == Plan::Records && state.outdated {
            if rests {
                widen(views, pack.len());
            }
            cull(state, &Culler { pack, assets: &assets, order: layer.order, kin, views });
        }
        if was_folded {
            (0..state.chunks.len()).for_each(|chunk| sprites.packs.get_mut(id).watch(chunk, false));
        }
    }
    pipeline.stats.stages.transform = pipeline.watch.lap();
}

/// What a camera shows, with room for rounding.
fn view_of(camera: &Camera, screen: &Screen) -> Rect {
    let view = camera.world_rect(screen);
    let rounding = view.min.abs().max(view.max.abs()) * 4.0 * f32::EPSILON;
    within_range(view.expanded(rounding + camera.zoom.abs().recip()))
}

pub(super) fn within_range(Rect { min, max }: Rect) -> Rect {
    // These take the other number in place of NaN.
    let (low, high) = (f32::MIN, f32::MAX);
    Rect {
        min: Vec2::new(min.x.max(low), min.y.max(low)),
        max: Vec2::new(max.x.min(high), max.y.min(high)),
    }
}

/// Only the camera moved, so it will probably move on. Takes in where it may go.
fn widen(views: &mut Vec<Rect>, rows: usize) {
    if rows <= SMALL {
        views.truncate(1);
        views.fill(Rect::EVERYTHING);
    } else {
        views.iter_mut().for_each(|view| *view = within_range(view.expanded(view.size() / 4.0)));
    }
}

/// Judges by a sample. It takes more to start using the columns than to go on, since each change
/// of plan uploads everything.
fn is_mostly_seen(culler: &Culler, plan: Plan) -> bool {
    const SAMPLES: usize = 64;
    let (positions, looks) = (culler.pack.column(POSITION), culler.pack.column(LOOK));
    let samples = looks.len().min(SAMPLES);
    let seen = (0..samples).filter(|&i| {
        // Off the even spacing, which might follow the columns of a grid.
        let row = i * (looks.len() / samples) + (i * 40_503) % (looks.len() / samples);
        let shows = |view: &Rect| {
            view.contains(positions[row]) || view.overlaps(culler.bounds(row, looks[row]))
        };
        looks[row].is_drawn() && culler.views.iter().any(shows)
    });
    seen.count() * if plan == Plan::Columns { 4 } else { 2 } >= samples
}

fn cull(state: &mut PackState, culler: &Culler) {
    let Culler { pack, views, .. } = *culler;
    retained(&mut state.keys, pack.capacity());
    let keys = state.keys[..pack.len()].chunks_mut(PIECE);
    let pieces = state.chunks.chunks_mut(CHUNKS_IN_PIECE).zip(keys).enumerate();
    parallel::for_each(pack.len(), pieces, |(piece, (chunks, keys))| {
        let chunks = chunks.iter_mut().zip(keys.chunks_mut(CHUNK));
        for (chunk, (state, keys)) in (piece * CHUNKS_IN_PIECE..).zip(chunks) {
            let (rows, radius) = (pack.rows_of(chunk), state.summary.radius());
            if state.bounds.is_none() && !pack.dirt_of(chunk).touches(Dirt::of(POSITION)) {
                state.bounds = Some(bounds_of(&pack.column(POSITION)[rows.clone()]));
            }
            let reach = state.bounds.unwrap_or(Rect::EVERYTHING).expanded(Vec2::splat(radius));
            state.span = Span::default();
            if state.summary.shown > 0 && views.iter().any(|view| view.overlaps(reach)) {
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
    if culler.kin.is_empty() {
        state.seen.extend(chunks.filter(|rows| is_seen(rows.start)));
    } else {
        culler.kin.arrange(chunks, is_seen, &mut state.seen);
    }
    state.culled_to.clear();
    let complete = state.span.count == state.total.shown;
    state.culled_to.extend_from_slice(if complete { &[Rect::EVERYTHING] } else { views });
}
