//! Immediate-mode drawing, layer by layer. Calls are recorded as compact commands, which
//! `render/canvas` expands into vertices in parallel.

use std::ops::Range;

use glam::Vec2;
use shipyard::Unique;

use super::texts::Texts;
use super::{Layer, Pen, Sprite};
use crate::asset::{AtlasId, FrameBits, Vertex};
use crate::base::math::{Color, Rect};

/// Immediate drawing on any layer. A unique in the world.
///
/// What is drawn on a layer paints over that layer's entities, in the order of the calls. It is
/// shown by the next step and then cleared, unless the layer is [kept](Canvas::keep).
#[derive(Default, Unique)]
pub struct Canvas {
    /// In painting order.
    pub(crate) layers: Vec<CanvasLayer>,
    /// The author that new calls are attributed to.
    pub(crate) author: Author,
}

/// The index of the state type whose systems made a call, so that leaving a state can undo its
/// calls. `None` is for the systems that run in every state.
pub(crate) type Author = Option<usize>;

/// Where the calls of one author start in the lists of a [`CanvasLayer`].
#[derive(Clone, Copy)]
pub(super) struct AuthorStart {
    author: Author,
    pub item: usize,
    instance: usize,
    text: usize,
}

#[derive(Default)]
pub(crate) struct CanvasLayer {
    pub layer: Layer,
    /// Each is one quad, unless it is a shaped sprite.
    pub items: Vec<Item>,
    /// Some item is a shaped sprite.
    pub shaped: bool,
    pub regions: Vec<[Rect; 2]>,
    pub sprites: Vec<Sprite>,
    pub corners: Vec<[Vertex; 4]>,
    /// (Number of `items` painted before the batch, its range of `instances`).
    pub batches: Vec<(usize, Range<usize>)>,
    pub instances: Vec<Instance>,
    pub texts: Texts,
    /// Modified since the renderer last read it.
    pub changed: bool,
    /// A state was exited after these calls were recorded, so stale handles in them are no error.
    pub outlived_state: bool,
    kept: bool,
    /// In order. The calls before the first have no author.
    pub(super) author_starts: Vec<AuthorStart>,
    /// Already drawn. Clearing waits for the next step or call, so a screenshot can still see it.
    spent: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct Item {
    pub frame_bits: FrameBits,
    pub atlas: AtlasId,
    pub tint: Color,
    pub geometry: Geometry,
}

/// The numbers index the lists of the [`CanvasLayer`].
#[derive(Clone, Copy)]
pub(crate) enum Geometry {
    Whole(Rect),
    /// The source and the destination.
    Region(u32),
    Sprite(u32),
    Corners(u32),
}

#[derive(Clone, Copy)]
pub(crate) struct Instance {
    pub frame_bits: FrameBits,
    pub atlas: AtlasId,
    pub position: Vec2,
    pub rotation: f32,
    pub scale: Vec2,
    pub tint: Color,
}

impl CanvasLayer {
    fn clear(&mut self) {
        self.changed |= !self.items.is_empty() || !self.batches.is_empty();
        (self.spent, self.shaped, self.outlived_state) = (false, false, false);
        self.items.clear();
        self.regions.clear();
        self.sprites.clear();
        self.corners.clear();
        self.batches.clear();
        self.instances.clear();
        self.texts.clear();
        self.author_starts.clear();
    }

    /// A marker at the current end of each list.
    fn start(&self, author: Author) -> AuthorStart {
        let (item, instance) = (self.items.len(), self.instances.len());
        AuthorStart { author, item, instance, text: self.texts.calls.len() }
    }

    /// Blanks an author's calls in place, because other calls hold indices into the same lists.
    fn withdraw(&mut self, author: Author) {
        let blank = |frame_bits: FrameBits| FrameBits(0).with_blend(frame_bits.blend());
        let ends = self.author_starts.iter().skip(1).copied().chain([self.start(None)]);
        for (from, to) in
            self.author_starts.iter().zip(ends).filter(|(start, _)| start.author == author)
        {
            for item in &mut self.items[from.item..to.item] {
                if let Geometry::Sprite(index) = item.geometry {
                    self.sprites[index as usize] = Sprite::empty();
                }
                (item.frame_bits, item.atlas) = (blank(item.frame_bits), AtlasId::BUILT_IN);
                item.geometry = Geometry::Whole(Rect::default());
            }
            for instance in &mut self.instances[from.instance..to.instance] {
                (instance.frame_bits, instance.atlas) =
                    (blank(instance.frame_bits), AtlasId::BUILT_IN);
            }
            self.texts.withdraw(from.text..to.text);
        }
    }

    /// Batches `instances[start..]` after the current items, extending the last batch if adjacent.
    pub(super) fn end_batch(&mut self, start: usize) {
        let (items, end) = (self.items.len(), self.instances.len());
        match self.batches.last_mut() {
            Some((after, batch)) if *after == items => batch.end = end,
            _ => self.batches.push((items, start..end)),
        }
    }
}

impl Canvas {
    /// A pen for a layer, which blends by alpha until it is told otherwise.
    #[inline]
    pub fn on(&mut self, layer: Layer) -> Pen<'_> {
        let (author, layer) = (self.author, self.entry(layer));
        if layer.spent {
            layer.clear();
        }
        if layer.author_starts.last().and_then(|start| start.author) != author && !layer.kept {
            layer.author_starts.push(layer.start(author));
        }
        Pen::new(layer)
    }

    /// Sets whether calls on a layer accumulate from step to step until it is
    /// [cleared](Canvas::clear). A kept layer that does not change uploads nothing.
    pub fn keep(&mut self, layer: Layer, keep: bool) {
        let layer = self.entry(layer);
        layer.kept = keep;
        if layer.spent {
            layer.clear();
        }
    }

    /// Forgets what has been drawn on a layer.
    pub fn clear(&mut self, layer: Layer) {
        if let Ok(index) = self.find(layer) {
            self.layers[index].clear();
        }
    }

    /// How many layers have been used.
    pub fn layer_count(&self) -> usize {
        self.layers.len()
    }

    #[inline]
    fn find(&self, layer: Layer) -> Result<usize, usize> {
        self.layers.binary_search_by_key(&layer, |known| known.layer)
    }

    #[inline]
    fn entry(&mut self, layer: Layer) -> &mut CanvasLayer {
        let index = self.find(layer).unwrap_or_else(|index| {
            self.layers.insert(index, CanvasLayer { layer, changed: true, ..Default::default() });
            index
        });
        &mut self.layers[index]
    }

    /// Undoes this step's calls by the systems of a state that is being exited.
    pub(crate) fn leave_state(&mut self, author: Author) {
        for layer in self.layers.iter_mut().filter(|layer| !layer.kept && !layer.spent) {
            layer.outlived_state = !layer.items.is_empty() || !layer.instances.is_empty();
            layer.withdraw(author);
        }
    }

    /// Whether the last step's calls predate a state change. The new state draws on the next step.
    pub(crate) fn is_between_states(&self) -> bool {
        self.layers.iter().any(|layer| layer.outlived_state)
    }

    pub(crate) fn begin_step(&mut self) {
        self.layers.iter_mut().filter(|layer| layer.spent).for_each(CanvasLayer::clear);
    }

    pub(crate) fn end_step(&mut self) {
        self.layers.iter_mut().for_each(|layer| layer.spent = !layer.kept);
    }
}

impl std::fmt::Debug for Canvas {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_list().entries(self.layers.iter().map(|own| own.layer)).finish()
    }
}
