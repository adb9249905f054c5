//! The way to a goal from everywhere.

use glam::Vec2;
use shipyard::Unique;

use super::grid::NavGrid;
use super::lattice::Lattice;
use super::search::Search;

/// The way to the nearest of some goals, from every cell of a [`NavGrid`]. One search serves any
/// number of walkers. It starts with no goal.
#[derive(Clone, Default, Unique)]
pub struct FlowField {
    lattice: Option<Lattice>,
    search: Search,
    is_open: Vec<bool>,
    /// Each goal's cell and place, by cell.
    goals: Vec<(usize, Vec2)>,
}

impl FlowField {
    /// Searches the whole grid from the goals. It keeps its memory from one call to the next.
    pub fn aim(&mut self, grid: &NavGrid, goals: impl IntoIterator<Item = Vec2>) {
        self.goals.clear();
        self.goals.extend(goals.into_iter().filter_map(|goal| grid.enter(goal)));
        self.goals.sort_unstable_by_key(|&(index, _)| index);
        self.search.run(grid, self.goals.iter().map(|&(index, _)| index), None);
        self.is_open.clear();
        self.is_open.extend((0..grid.lattice.len()).map(|index| grid.is_open_at(index)));
        self.lattice = Some(grid.lattice);
    }

    /// A unit vector towards the middle of the next cell, or in the last cell towards the goal. It is
    /// zero where there is no way.
    pub fn direction(&self, place: Vec2) -> Vec2 {
        let Some((lattice, index)) = self.find(place) else { return Vec2::ZERO };
        let is_in_it = lattice.holds(index, place);
        let target = match if is_in_it { self.search.next(lattice, index) } else { Some(index) } {
            Some(next) => lattice.position_in(next),
            None => self.goals[self.goals.partition_point(|&(goal, _)| goal < index)].1,
        };
        (target - place).normalize_or_zero()
    }

    /// The cost of the way from the cell at a place to that of the goal, which is its length if no
    /// cell has a [cost](NavGrid::set_cost) of its own; or `None` where there is no way.
    pub fn distance(&self, place: Vec2) -> Option<f32> {
        self.search.distance(self.find(place)?.1)
    }

    fn find(&self, place: Vec2) -> Option<(&Lattice, usize)> {
        let lattice = self.lattice.as_ref()?;
        // An open cell that has no way must not borrow that of a neighbour behind a fence.
        let index = lattice.nearest(place, |index| self.is_open[index])?;
        self.search.distance(index).map(|_| (lattice, index))
    }
}

impl std::fmt::Debug for FlowField {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("FlowField").field("goals", &self.goals.len()).finish_non_exhaustive()
    }
}
