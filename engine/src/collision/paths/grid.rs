//! Where a walker can go on a map.

use glam::{DVec2, IVec2, Vec2};
use shipyard::{EntityId, Unique};

use super::super::bounds::Bounds;
use super::super::map::{CellShape, MapSolids};
use super::super::scene::{Maps, Obstacles, Owner, PlacedMap, Scene};
use super::super::{Collider, Solids};
use super::lattice::Lattice;
use super::search::Search;
use crate::{Assets, Error, MapLayer, Rect, Tilemap};

/// The cells of a map that a walker fits in, and the steps between them that it can take: to eight
/// neighbours, or to six on hexagons. It is for games seen from above.
///
/// It is a copy, so it can be a unique, and any thread can search it.
#[derive(Clone, Unique)]
pub struct NavGrid {
    pub(super) lattice: Lattice,
    cells: Vec<NavCell>,
    solids: Solids,
    walker: Collider,
    map_position: Vec2,
}

#[derive(Clone, Copy)]
struct NavCell {
    fits: bool,
    /// A bit for each free step in the first half of the directions. The neighbours have the others.
    steps: u8,
    cost: u8,
}

impl NavGrid {
    /// The most cells in a grid, as in 4096x4096.
    pub const MAX_CELLS: u64 = 1 << 24;

    /// Tries `walker` in the middle of each cell of a layer's grid, and on the way to each neighbour,
    /// against all of the map that it is [blocked by](field@Collider::blocked_by) but one-way
    /// platforms. Places are measured as the map's position is. Those of paths and fields are the
    /// walker's positions, so they are off the cells' middles by its pivot and offset.
    ///
    /// # Errors
    /// If the map lacks the layer, or one that `solids` names; or if it spans over [`Self::MAX_CELLS`].
    pub fn new(
        assets: &Assets,
        map: &Tilemap,
        layer: &str,
        solids: &Solids,
        walker: Collider,
    ) -> Result<Self, Error> {
        let layer = map.layer(layer)?;
        let shape = CellShape::of(layer.grid());
        let (first, last) = extent(map, layer, &shape);
        let (size, most) = (last.as_dvec2() - first.as_dvec2() + 1.0, Self::MAX_CELLS);
        if size.element_product() > most as f64 {
            let DVec2 { x, y } = size;
            return Err(Error::other(format!(
                "{x}x{y} cells are over the limit of {most} for paths"
            )));
        }
        let offset = walker.hull(DVec2::ZERO).map_or(Vec2::ZERO, |hull| -hull.center.as_vec2());
        let lattice = Lattice::new(shape, map.position + layer.offset, offset, (first, last));
        let mut grid = Self {
            lattice,
            cells: vec![NavCell { fits: false, steps: 0, cost: 1 }; lattice.len()],
            solids: solids.clone(),
            walker: walker.pivot(Vec2::splat(0.5)).offset(Vec2::ZERO),
            map_position: map.position,
        };
        grid.survey(assets, map, (0..lattice.len()).map(|index| lattice.cell(index)))?;
        Ok(grid)
    }

    /// Looks again at an area in which the map has been edited.
    ///
    /// # Errors
    /// If the map lacks a layer that the grid's [`Solids`] name.
    pub fn refresh(&mut self, assets: &Assets, map: &Tilemap, area: Rect) -> Result<(), Error> {
        let Lattice { shape, origin, first, last, .. } = self.lattice;
        let margin = self.walker.size.abs().as_dvec2() + 2.0 * shape.size;
        let area = Bounds::from(area).moved(-origin.as_dvec2()).expanded(margin);
        self.survey(assets, map, shape.cells_in(area, (first, last)))
    }

    fn survey(
        &mut self,
        assets: &Assets,
        map: &Tilemap,
        cells: impl Iterator<Item = IVec2>,
    ) -> Result<(), Error> {
        let (entity, position) = (EntityId::dead(), self.map_position.as_dvec2());
        let owner = Owner { entity, position, moved: DVec2::ZERO, is_waiting: false };
        let maps = vec![PlacedMap { owner, solids: MapSolids::new(assets, map, &self.solids)? }];
        let obstacles = Obstacles { maps, ..Obstacles::default() };
        let scene = Scene::new(&obstacles, Maps::Only(map), self.walker.blocked_by);
        let (scene, lattice) = (Scene { has_one_ways: false, ..scene }, &self.lattice);
        for cell in cells {
            let center = lattice.center(cell).as_dvec2();
            let (Some(index), Some(hull)) = (lattice.index(cell), self.walker.hull(center)) else {
                continue;
            };
            let is_free = |way: &usize| {
                let other = lattice.center(lattice.neighbor(cell, *way)).as_dvec2();
                scene.cast(hull, other - center).is_none()
            };
            let own = &mut self.cells[index];
            own.fits = scene.deepest(hull).0 <= hull.slop();
            let ways = (0..lattice.directions / 2).filter(|_| own.fits).filter(is_free);
            own.steps = ways.map(|way| 1 << way).sum();
        }
        Ok(())
    }

    /// The cell that a place lies in.
    pub fn cell_at(&self, place: Vec2) -> IVec2 {
        self.lattice.cell_at(place)
    }

    /// The middle of a cell.
    pub fn center(&self, cell: IVec2) -> Vec2 {
        self.lattice.center(cell)
    }

    /// Whether a path can go through a cell.
    pub fn is_open(&self, cell: IVec2) -> bool {
        self.lattice.index(cell).is_some_and(|index| self.is_open_at(index))
    }

    /// Makes the way through a cell count this many times, or with 0 closes the cell, as for a door.
    /// Every cell starts at 1. A cell outside the map stays closed.
    pub fn set_cost(&mut self, cell: IVec2, cost: u8) {
        if let Some(index) = self.lattice.index(cell) {
            self.cells[index].cost = cost;
        }
    }

    /// The cheapest way between two places, by A*, or `None` if there is none. It is the middles of
    /// the cells on the way, and then `to`. A place in a closed cell counts as the middle of the
    /// nearest open cell next to it.
    pub fn path(&self, from: Vec2, to: Vec2) -> Option<Vec<Vec2>> {
        let ((start, first), (goal, last)) = (self.enter(from)?, self.enter(to)?);
        let mut search = Search::default();
        search.run(self, [goal].into_iter(), Some(start));
        search.distance(start)?;
        let lattice = &self.lattice;
        let cells = std::iter::successors(Some(start), |&index| search.next(lattice, index));
        let between = cells.skip(usize::from(first == from)).filter(|&index| index != goal);
        Some(between.map(|index| lattice.position_in(index)).chain([last]).collect())
    }

    /// The open cell that stands for a place, and the place in it.
    pub(super) fn enter(&self, place: Vec2) -> Option<(usize, Vec2)> {
        let index = self.lattice.nearest(place, |index| self.is_open_at(index))?;
        let is_in_it = self.lattice.holds(index, place);
        Some((index, if is_in_it { place } else { self.lattice.position_in(index) }))
    }

    pub(super) fn is_open_at(&self, index: usize) -> bool {
        self.cells[index].fits && self.cells[index].cost > 0
    }

    /// The neighbour in a direction and the cost of the step, if it can be taken.
    pub(super) fn step(&self, index: usize, cell: IVec2, way: usize) -> Option<(usize, f32)> {
        let (lattice, half) = (&self.lattice, self.lattice.directions / 2);
        let beside =
            |way| lattice.index(lattice.neighbor(cell, way)).filter(|&at| self.is_open_at(at));
        let other = beside(way)?;
        let (own, theirs) = (self.cells[index], self.cells[other]);
        let steps = if way < half { own.steps >> way } else { theirs.steps >> (way - half) };
        let crosses_corner = lattice.directions == 8 && way.is_multiple_of(2);
        let cuts_corner = crosses_corner && beside(way + 1).and(beside((way + 7) % 8)).is_none();
        let cost = lattice.lengths[way] * (f32::from(own.cost) + f32::from(theirs.cost)) / 2.0;
        (steps & 1 != 0 && !cuts_corner).then_some((other, cost))
    }
}

/// The first and last cell of the map, on the grid of `layer`.
fn extent(map: &Tilemap, layer: &MapLayer, shape: &CellShape) -> (IVec2, IVec2) {
    let alike = map.layers().iter().filter(|own| own.grid() == shape.grid);
    let filled = alike.flat_map(|own| {
        own.tiles().map(|(cell, _)| cell).chain(own.values().map(|(cell, _)| cell))
    });
    // Only on rectangles are the map's bounds a box of cells.
    let inner = map.bounds().expanded(Vec2::splat(-0.5));
    let edges = [inner.min, inner.max].map(|corner| layer.cell_at(corner));
    let edges = edges.into_iter().filter(|_| shape.is_rect && inner.size().min_element() >= 0.0);
    let boxes = filled.chain(edges).map(|cell| (cell, cell));
    boxes.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or_default()
}

impl std::fmt::Debug for NavGrid {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Lattice { first, last, .. } = &self.lattice;
        f.debug_struct("NavGrid").field("first", first).field("last", last).finish_non_exhaustive()
    }
}
