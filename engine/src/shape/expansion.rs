//! The quads of a layer that has shapes, in painting order.

use std::ops::Range;

use bytemuck::Zeroable;
use glam::Vec2;

use super::figure::{Figure, Shaped};
use super::tiles::{Block, Tiles};
use crate::asset::{Assets, FrameBits, FrameId, FrameTable};
use crate::base::error::{Error, ErrorKind, error};
use crate::base::math::Rect;
use crate::frame::runs::{self, Run};
use crate::frame::{DrawPath, Extra, Quad, ShadingBits, Shared};
use crate::scene::{Layer, Shape, Views};

/// Up to this many quads, shapes are not culled, so camera movement uploads nothing. Beyond it,
/// only the parts near a view are written.
const WHOLE: f64 = 16_384.0;
/// The most quads from the shapes of one layer: 512 MiB.
const MOST: f64 = 4_194_304.0;

#[derive(Default)]
pub(crate) struct Expansion {
    quads: Vec<Quad>,
    /// One for each quad, up to the last that has a material.
    extras: Vec<[Extra; 4]>,
    /// The first failure since [`Self::begin`].
    error: Option<Error>,
    /// One for each quad that is in no run yet.
    bits_column: Vec<FrameBits>,
    /// An upper bound on the quads that shapes have made, checked against `WHOLE` and `MOST`.
    spent: f64,
    origin: Vec2,
    /// One for each view.
    windows: Vec<Cutoff>,
    /// Something outside the windows was left out.
    clipped: bool,
}

struct Cutoff {
    /// The view plus 1/8 of its size on each side, relative to the origin.
    area: Rect,
    /// The view's pixels per world unit.
    density: f32,
    /// The densities for which the choice between tiles and their mean colour stays valid.
    densities: Range<f32>,
}

impl Expansion {
    /// Clears the quads, keeping their memory, and records the layer's views.
    pub fn begin(&mut self, origin: Vec2, views: &Views, layer: Layer) {
        self.reset(origin, views.of(layer).map(|view| (view.area, view.density())));
    }

    fn reset(&mut self, origin: Vec2, views: impl Iterator<Item = (Rect, f32)>) {
        self.quads.clear();
        self.extras.clear();
        (self.origin, self.spent, self.clipped) = (origin, 0.0, false);
        self.windows.clear();
        self.windows.extend(views.map(|(view, density)| Cutoff {
            area: less(view, origin).expanded(view.size() / 8.0),
            density,
            densities: 0.0..f32::INFINITY,
        }));
    }

    /// Swaps its quads and extras with two shared buffers. Call it before [`Self::begin`], to write
    /// into their memory, and again when all are written.
    pub fn swap(&mut self, quads: &mut Shared<Quad>, extras: &mut Shared<[Extra; 4]>) {
        std::mem::swap(&mut self.quads, quads.edit());
        std::mem::swap(&mut self.extras, extras.edit());
    }

    /// For hit tests: the quads of one sprite that may cover `point`, relative to that point.
    pub fn only_at(&mut self, point: Vec2, sprite: Shaped, assets: &Assets) -> &[Quad] {
        self.reset(point, [(Rect::centered(point, Vec2::ONE), f32::INFINITY)].into_iter());
        self.bits_column.clear();
        self.spent = WHOLE;
        self.add(sprite, assets);
        &self.quads
    }

    /// Whether the cached quads are still valid for the current views.
    pub fn covers(&self, views: &Views, layer: Layer) -> bool {
        let mut windows = self.windows.iter();
        let all_held = views.of(layer).all(|view| {
            windows.next().is_some_and(|window| {
                window.densities.contains(&view.density())
                    && (!self.clipped || window.area.holds(less(view.area, self.origin)))
            })
        });
        all_held && windows.next().is_none()
    }

    pub fn extend(&mut self, frame_bits: FrameBits, quads: impl IntoIterator<Item = Quad>) {
        let before = self.quads.len();
        self.quads.extend(quads);
        self.bits_column.extend(std::iter::repeat_n(frame_bits, self.quads.len() - before));
    }

    /// Adds the one quad of a sprite.
    pub fn push(
        &mut self,
        quad: Quad,
        frame_bits: FrameBits,
        shading_bits: ShadingBits,
        custom: [f32; 4],
    ) {
        self.extend(frame_bits, [quad]);
        self.add_extras(self.quads.len() - 1, frame_bits, shading_bits, custom);
    }

    /// Adds material data for the quads from `first` on, if they have a material.
    fn add_extras(
        &mut self,
        first: usize,
        frame_bits: FrameBits,
        shading_bits: ShadingBits,
        custom: [f32; 4],
    ) {
        if shading_bits.material() != 0 {
            let extra = Extra { frame_bits, material: shading_bits.material().into(), custom };
            self.extras.resize(first, Zeroable::zeroed());
            self.extras.resize(self.quads.len(), [extra; 4]);
        }
    }

    /// Cuts the quads since the last call into runs.
    pub fn cut(&mut self, table: &FrameTable, runs: &mut Vec<Run>) {
        let first = self.quads.len() - self.bits_column.len();
        if self.extras.len() > first {
            let material =
                |i: usize| self.extras.get(i).map_or(0, |extras| extras[0].material as u16);
            let quad = |i: usize| (self.bits_column[i - first], material(i));
            runs::cut_by_material(first..self.quads.len(), &quad, table, DrawPath::Vertices, runs);
            return self.bits_column.clear();
        }
        runs::cut(first as u32, self.bits_column.drain(..), table, DrawPath::Vertices, runs);
    }

    /// Adds the quads of a shaped sprite. The caller must have checked its atlas.
    pub fn add(&mut self, sprite: Shaped, assets: &Assets) {
        let (figure, frame_bits) =
            (Figure::new(sprite, assets, self.origin), sprite.placement.frame_bits);
        if !frame_bits.is_drawn()
            || !figure.transform.is_finite()
            || figure.record.size.contains(&0)
        {
            return;
        }
        let positive = |scale: Vec2| scale.is_finite() && scale.min_element() > 0.0;
        let first = self.quads.len();
        match (sprite.shape, figure.mesh) {
            (Shape::NineSlice { scale }, _) if positive(Vec2::splat(scale)) => {
                self.add_whole(&figure, frame_bits, 9, figure.nine_slices(scale));
            }
            (Shape::Tiled { scale, offset }, _) if positive(scale) && offset.is_finite() => {
                self.add_tiles(&Tiles::new(&figure, scale, offset), frame_bits);
            }
            (Shape::Mesh(_), Some(mesh)) => {
                self.add_whole(&figure, frame_bits, mesh.quads.len(), figure.triangles(mesh));
            }
            (Shape::Mesh(id), None) => _ = self.error.get_or_insert_with(|| id.stale()),
            _ => {}
        }
        self.add_extras(first, frame_bits, sprite.shading_bits, sprite.custom);
    }

    fn add_whole(
        &mut self,
        figure: &Figure,
        frame_bits: FrameBits,
        count: usize,
        quads: impl Iterator<Item = Quad>,
    ) {
        let near = |bounds: Rect| self.windows.iter().any(|window| window.area.overlaps(bounds));
        if self.spent + count as f64 > WHOLE && !near(figure.bounds()) {
            self.clipped = true;
        } else if self.spend(count as f64) {
            self.extend(frame_bits, quads);
        }
    }

    fn add_tiles(&mut self, tiles: &Tiles, frame_bits: FrameBits) {
        if self.spent + tiles.all.count() <= WHOLE {
            self.spent += tiles.all.count();
            return self.extend(frame_bits, tiles.all.iter().filter_map(|tile| tiles.quad(tile)));
        }
        let least = if tiles.all.count() > WHOLE { tiles.least_density() } else { 0.0 };
        let mut windows = std::mem::take(&mut self.windows);
        for Cutoff { density, densities, .. } in &mut windows {
            if *density < least {
                densities.end = densities.end.min(least);
            } else {
                densities.start = densities.start.max(least);
            }
        }
        let seen = |is_far: bool| {
            let windows = windows.iter().filter(move |window| (window.density < least) == is_far);
            windows.map(|window| tiles.within(window.area)).filter(|block| block.count() > 0.0)
        };
        let (near, far) = (seen(false), seen(true).reduce(Block::union));
        self.clipped |= near.clone().all(|block| block != tiles.all);
        // Every camera draws all the quads, so a tile that two of them see must be written once.
        if self.spend(near.clone().map(|block| block.count()).sum()) {
            for (i, block) in near.clone().enumerate() {
                let new =
                    block.iter().filter(|&tile| !near.clone().take(i).any(|b| b.contains(tile)));
                self.extend(frame_bits, new.filter_map(|tile| tiles.quad(tile)));
            }
        }
        if let Some(far) = far {
            let (mean, white) = (tiles.mean_color(), frame_bits.with_frame(FrameId::WHITE.index));
            far.without(near, &mut |block| self.extend(white, tiles.flat_quad(block, mean)));
        }
        self.windows = windows;
    }

    /// Takes `count` quads from the budget. If they do not fit, records an error and returns false.
    fn spend(&mut self, count: f64) -> bool {
        let total = self.spent + count;
        if total <= MOST {
            self.spent = total;
        } else {
            self.error.get_or_insert_with(|| {
                error!(
                    Limit,
                    "a tiled sprite, nine-slice or mesh is not drawn: its {count} quads near the \
                     view would take the shapes of the layer over the limit of {MOST}"
                )
            });
        }
        total <= MOST
    }

    /// Returns the first error, if any. After a limit error the expansion is invalidated, so that
    /// the next step retries with a view that may be smaller.
    pub fn finish(&mut self) -> Result<(), Error> {
        let Some(error) = self.error.take() else { return Ok(()) };
        if error.kind() == ErrorKind::Limit {
            self.windows.clear();
        }
        Err(error)
    }
}

fn less(Rect { min, max }: Rect, origin: Vec2) -> Rect {
    Rect { min: min - origin, max: max - origin }
}
