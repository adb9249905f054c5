//! From the scene to a [`Frame`], as one shipyard workload: see [`Stages`].
//!
//! Invariants:
//! - What is worked out about a pack is kept in a [`PackState`], and worked out again only for the
//!   chunks that are dirty, or for all of them when the assets are revised. Only sync cleans dirt.
//! - Rows move only in prepare. From there on the columns hold places in the world, and
//!   [`pose::rest`] gives the game its own values back.
//! - A failure leaves its part out of the frame and is kept in [`Pipeline::omissions`]. No stage
//!   stops.

mod anim;
mod before_step;
mod canvas;
mod coats;
mod cull;
mod enlarge;
mod entries;
mod fold;
mod pass;
mod pose;
mod prepare;
mod radix;
mod runs;
mod settings;
mod shapes;
mod sort;
mod sources;
mod spatial;
pub mod stages;
mod stamps;
mod summary;
mod sync;
mod targets;
mod text;
mod tiles;
mod transform;
mod viewers;

use std::ops::Range;

use bytemuck::Pod;
use glam::Vec2;
use shipyard::scheduler::ScheduledWorkload;
use shipyard::{Unique, Workload};

pub(crate) use before_step::BeforeStep;
pub use fold::FoldReport;
pub(crate) use pose::foresee;
pub use settings::{DrawPath, Settings};
pub(crate) use sources::FrameSources;
pub use spatial::{Found, LayerIndex, Spatial};
pub(crate) use tiles::free_unused_tilesets;

use crate::asset::{PageId, Ticks};
use crate::error::Error;
use crate::frame::{Attributes, Frame, Layout, Quad, Stats};
use crate::input::Stopwatch;
use crate::linked::{SPATIAL, TILEMAPS};
use crate::math::Rect;
use crate::pack::PackId;
use crate::scene::{Alarm, ClipEvent};

/// The engine's workload. It leaves out the stages that are not [linked](crate::linked), and is
/// built again when one comes into use.
#[derive(Default)]
pub(crate) struct Stages(Option<([bool; 2], ScheduledWorkload)>);

impl Stages {
    pub fn workload(&mut self) -> &ScheduledWorkload {
        let linked = [SPATIAL.is_linked(), TILEMAPS.is_linked()];
        self.0.take_if(|(built_for, _)| *built_for != linked);
        &self.0.get_or_insert_with(|| (linked, Self::build())).1
    }

    #[cold]
    fn build() -> ScheduledWorkload {
        let mut stages = Workload::new("bowsprite");
        stages = stages.with_system(pose::cut_jumps);
        stages = stages.with_system(prepare::prepare).with_system(anim::anim);
        if SPATIAL.is_linked() {
            stages = stages.with_system(spatial::index);
        }
        stages = stages.with_system(pose::pose);
        stages = stages.with_system(transform::transform).with_system(sort::sort);
        if TILEMAPS.is_linked() {
            stages = stages.with_system(tiles::tiles);
        }
        stages = stages.with_system(sync::sync).with_system(pose::rest);
        stages.build().expect("the stages have no cycle").0
    }
}

/// All that the stages keep from frame to frame, and hand to one another.
#[derive(Default, Unique)]
pub(crate) struct Pipeline {
    /// The time that the clips and the cameras are to reach: game time, less what the fixed steps
    /// have dropped.
    pub clock: Ticks,
    /// Set by a backend that cannot draw instances.
    pub lacks_instancing: bool,
    pub frame: Frame,
    pub stats: Stats,
    pub poses: pose::Poses,
    pub watch: Stopwatch,
    /// Why parts of the frame are left out.
    pub omissions: Vec<Error>,
    /// By [`PackId::index`].
    packs: Vec<PackState>,
    /// In the order of the canvas's layers.
    canvas: Vec<canvas::CanvasState>,
    tiles: tiles::Tiles,
    /// Of a hidden type, so that a game with no text links none of its code.
    typesetter: Option<Box<dyn std::any::Any + Send + Sync>>,
    /// The targets that the last frame drew into.
    painted: Vec<PageId>,
    revision: u64,
    removals: u64,
    revised: Revised,
    path: DrawPath,
    /// The path differs from the last frame's.
    path_changed: bool,
    moves: Vec<crate::pack::Move>,
    views: Vec<Rect>,
    /// The packs that draw, in painting order.
    order: Vec<PackId>,
    /// Words, shared by all the sorts.
    scratch: Vec<u32>,
    entries: entries::SortScratch,
    cells: fold::Cells,
}

#[derive(Default)]
struct PackState {
    chunks: Vec<ChunkState>,
    total: summary::Summary,
    /// What the clips of each piece of rows did.
    events: Vec<Vec<ClipEvent>>,
    /// The earliest of the chunks'.
    alarm: Alarm,
    /// While it has many static sprites. It then stands in for `keys`, `seen` and `culled_to`.
    fold: Option<Box<fold::Fold>>,
    plan: Plan,
    /// The plan's buffers and runs must be made again.
    outdated: bool,
    /// The columns that the GPU holds.
    resident: Attributes,
    /// The records hold all that can be seen in these.
    culled_to: Vec<Rect>,
    /// One for each row, valid in `seen`.
    keys: Vec<u32>,
    seen: Vec<Range<usize>>,
    span: radix::Span,
    layout: Layout,
    records: Vec<u32>,
    /// The tiles of maps among the records, besides the span's sprites.
    tiles: usize,
    quads: Vec<Quad>,
    /// What the quads are measured from.
    origin: Vec2,
    runs: Vec<runs::Run>,
    /// Used only while the pack has shapes or coats.
    positions_or_rows: Vec<Vec2>,
    coated: Vec<coats::Coated>,
    /// Takes the place of `quads` while the pack [expands](Self::expands).
    expansion: shapes::Expansion,
}

impl Pipeline {
    /// How many chunks of folded sprites the last frame edited.
    pub fn rebuilt_chunks(&self) -> usize {
        self.cells.count_edited()
    }
}

impl PackState {
    /// Whether its quads are those of the expansion.
    fn expands(&self, path: DrawPath) -> bool {
        self.total.is_shaped() || self.total.has_materials() && path == DrawPath::Vertices
    }

    fn record_count(&self) -> usize {
        self.span.count + self.tiles
    }

    fn record_bytes(&self) -> &[u8] {
        &bytemuck::cast_slice(&self.records)[..self.record_count() * self.layout.stride()]
    }
}

#[derive(Clone, Default)]
struct ChunkState {
    summary: summary::Summary,
    /// The earliest of the rows'.
    alarm: Alarm,
    /// Around the positions. Found only once they rest.
    bounds: Option<Rect>,
    span: radix::Span,
}

/// How the sprites of a pack reach the GPU.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Plan {
    #[default]
    Nothing,
    /// The columns are the vertex buffers. The GPU does the culling.
    Columns,
    /// The sprites in view are copied out in painting order.
    Records,
}

/// The first `len` items of a buffer that only grows. Growing loses its contents, and takes memory
/// only as it is written.
fn retained<T: Pod>(buffer: &mut Vec<T>, len: usize) -> &mut [T] {
    if buffer.len() < len {
        *buffer = Vec::new();
        *buffer = crate::cpu::zeroed(len.next_power_of_two());
    }
    &mut buffer[..len]
}

/// Which of the things that were worked out from the assets may be wrong.
#[derive(Clone, Copy, Default)]
struct Revised {
    atlases: bool,
    meshes_or_materials: bool,
}

impl Revised {
    fn any(self) -> bool {
        self.atlases || self.meshes_or_materials
    }

    fn touches(self, pack: &crate::pack::Pack, state: &PackState) -> bool {
        let has_either = || state.total.is_shaped() || pack.uses(crate::scene::fields::MATERIAL);
        self.atlases || self.meshes_or_materials && has_either()
    }
}
