//! A recursive grid of sprites by position, built by counting sorts and never edited.
//!
//! Each node is a uniform grid over the tight box of its items. A leaf's cells hold a few items, and
//! each of its rows is one slice. A node with many items, or with crowded cells, has a node in each
//! cell instead. So cells are small wherever sprites are dense, however far apart the clumps lie.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::{IVec2, Vec2, Vec4, Vec4Swizzles};

use super::Slot;
use crate::base::cpu::{floor_to_int, prefetch_to_write, retained, vectorized};
use crate::base::math::Rect;

/// The target number of items in a cell of a leaf, and in a cell of any other node.
const ITEMS_IN_CELL: usize = 3;
const ITEMS_IN_LEAF: usize = 2048;
/// A leaf is sorted within the processor's cache.
const MOST_IN_LEAF: usize = 4 * ITEMS_IN_LEAF;
/// A leaf of more than `FEW` items is split if the average item has `CROWDED` in its cell.
const FEW: usize = 128;
const CROWDED: usize = 16;
const MOST_LEVELS: u32 = 32;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Item {
    pub position: Vec2,
    pub slot: Slot,
    /// A bound on how far its box reaches along an axis, or 0 in a grid of positions alone.
    pub reach: f32,
}

#[derive(Default)]
pub(super) struct Grid {
    /// Sorted by cell. A leaf that is a single point is sorted by slot.
    pub items: Vec<Item>,
    /// The root is the first.
    pub nodes: Vec<Node>,
    /// For a leaf, where each cell's items start, and then the end. For another node, the index of
    /// each cell's node, or [`EMPTY`] plus the distance in cells to the nearest that has one.
    pub cells: Vec<u32>,
    /// The largest [`Item::reach`].
    reach: f32,
    /// Scratch: the other buffer of the sort, and each item's cell.
    spare: Vec<Item>,
    keys: Vec<u16>,
}

pub(super) const EMPTY: u32 = 1 << 31;

#[derive(Clone, Copy)]
pub(super) struct Node {
    pub bounds: Rect,
    pub side: f32,
    per_unit: f32,
    /// The coordinates of the last cell.
    pub last: IVec2,
    /// Where its entries start in [`Grid::cells`].
    pub first: usize,
    pub is_leaf: bool,
}

impl Node {
    /// Covers `bounds` with about `count` square cells.
    fn new(bounds: Rect, count: usize, first: usize, is_leaf: bool) -> Self {
        let (size, count) = (bounds.max.as_dvec2() - bounds.min.as_dvec2(), count.max(1) as f64);
        let side =
            (size.x * size.y / count).sqrt().max(size.max_element() / count).clamp(1e-15, 1e38);
        let cells = (size / side).round().max(glam::DVec2::ONE);
        // Rounded so that no row or column is a sliver.
        let side = (size / cells).max_element().max(1e-15);
        let last = ((size / side * 0.999).floor()).as_ivec2();
        Self { bounds, side: side as f32, per_unit: side.recip() as f32, last, first, is_leaf }
    }

    /// The cell that is nearest to a point. Monotonic in both axes.
    #[inline(always)]
    pub fn cell(&self, point: Vec2) -> IVec2 {
        let cell = ((point - self.bounds.min) * self.per_unit).to_array().map(floor_to_int);
        IVec2::from(cell).max(IVec2::ZERO).min(self.last)
    }

    /// From a point to its box, along each axis.
    #[inline(always)]
    pub fn gap_to(&self, point: Vec2) -> Vec2 {
        (self.bounds.min - point).max(point - self.bounds.max).max(Vec2::ZERO)
    }

    #[inline(always)]
    pub fn index(&self, cell: IVec2) -> usize {
        (cell.y * (self.last.x + 1) + cell.x) as usize
    }

    fn cell_count(&self) -> usize {
        self.index(self.last) + 1
    }
}

impl Grid {
    /// Indexes [`Self::items`], whose positions must be finite.
    pub fn build(&mut self) {
        let Self { items, nodes, cells, spare, keys, .. } = self;
        let count = items.len();
        nodes.clear();
        cells.clear();
        // Room for any usual layout, so that sprites can move without an allocation.
        nodes.reserve(count.next_power_of_two() / FEW);
        cells.reserve(count.next_power_of_two() + 16);
        self.reach =
            items.iter().fold(0.0, |most, it| if it.reach > most { it.reach } else { most });
        if count > 0 {
            let buffers = [items.as_mut_slice(), retained(spare, count)];
            Builder { nodes, cells, buffers, keys: retained(keys, count) }.add(0..count, 0);
        }
    }

    /// Whether the box around all the items lies outside a circle.
    #[inline(always)]
    pub fn is_beyond(&self, center: Vec2, radius: f32) -> bool {
        self.nodes.first().is_none_or(|root| root.gap_to(center).length_squared() > radius * radius)
    }

    /// The items of a leaf in the cells from `first` to `last` of one row.
    #[inline(always)]
    pub fn row(&self, leaf: &Node, y: i32, (first, last): (i32, i32)) -> &[Item] {
        let row = &self.cells[leaf.first + leaf.index(IVec2::new(0, y))..];
        &self.items[row[first as usize] as usize..row[last as usize + 1] as usize]
    }

    /// Calls `visit` with each item that may reach `area`, which is not inside out.
    pub fn search(&self, area: Rect, visit: &mut impl FnMut(Slot)) {
        if let Some(root) = self.nodes.first() {
            self.search_in(root, (area, area.expanded(Vec2::splat(self.reach))), visit);
        }
    }

    fn search_in(&self, node: &Node, (area, padded): (Rect, Rect), visit: &mut impl FnMut(Slot)) {
        if !node.bounds.overlaps(padded) {
            return;
        }
        let (first, last) = (node.cell(padded.min), node.cell(padded.max));
        for y in first.y..=last.y {
            if node.is_leaf {
                let row = self.row(node, y, (first.x, last.x)).iter();
                let near =
                    row.filter(|it| area.expanded(Vec2::splat(it.reach)).contains(it.position));
                near.for_each(|item| visit(item.slot));
                continue;
            }
            for x in first.x..=last.x {
                let child = self.cells[node.first + node.index(IVec2::new(x, y))];
                if child < EMPTY {
                    self.search_in(&self.nodes[child as usize], (area, padded), visit);
                }
            }
        }
    }
}

struct Builder<'a> {
    nodes: &'a mut Vec<Node>,
    cells: &'a mut Vec<u32>,
    /// Each level sorts from one into the other. The items start and end in the first.
    buffers: [&'a mut [Item]; 2],
    keys: &'a mut [u16],
}

impl Builder<'_> {
    /// Adds the node of some items, and returns its index.
    fn add(&mut self, items: Range<usize>, level: u32) -> u32 {
        let (count, first, source) = (items.len(), self.cells.len(), level as usize % 2);
        let bounds = bounds_of(&self.buffers[source][items.clone()]);
        if bounds.min == bounds.max {
            self.buffers[source][items.clone()].sort_unstable_by_key(|item| item.slot);
        }
        let may_split = count > FEW && level < MOST_LEVELS && bounds.min != bounds.max;
        let mut node = Node::new(bounds, count.min(MOST_IN_LEAF) / ITEMS_IN_CELL, first, true);
        let is_large = may_split && count > MOST_IN_LEAF;
        let company = if is_large { u64::MAX } else { self.count(&node, items.clone(), source) };
        if may_split && company > (CROWDED * count) as u64 {
            node = Node::new(bounds, (count / ITEMS_IN_LEAF).clamp(16, 1024), first, false);
            self.count(&node, items.clone(), source);
        }
        self.scatter(&node, items.clone(), source);
        let index = self.nodes.len() as u32;
        self.nodes.push(node);
        if !node.is_leaf {
            for cell in first..first + node.cell_count() {
                let own = self.cells[cell] as usize..self.cells[cell + 1] as usize;
                self.cells[cell] = if own.is_empty() { u32::MAX } else { self.add(own, level + 1) };
            }
            measure_gaps(&node, &mut self.cells[first..]);
        } else if let (0, [home, spare]) = (source, &mut self.buffers) {
            home[items.clone()].copy_from_slice(&spare[items]);
        }
        index
    }

    /// Finds each item's cell, and puts each cell's count two entries after its own. Returns the sum
    /// of the squares of the counts.
    fn count(&mut self, node: &Node, items: Range<usize>, source: usize) -> u64 {
        let (keys, items) = (&mut self.keys[items.clone()], &self.buffers[source][items]);
        vectorized(
            #[inline(always)]
            || {
                let node = *node;
                for (key, item) in keys.iter_mut().zip(items) {
                    *key = node.index(node.cell(item.position)) as u16;
                }
            },
        );
        self.cells.truncate(node.first);
        self.cells.resize(node.first + node.cell_count() + 2, 0);
        let counts = &mut self.cells[node.first + 2..];
        keys.iter().for_each(|&key| counts[usize::from(key)] += 1);
        counts.iter().map(|&count| u64::from(count).pow(2)).sum()
    }

    /// Sorts the items into the other buffer, and leaves each cell's start in its entry.
    fn scatter(&mut self, node: &Node, items: Range<usize>, source: usize) {
        let (starts, mut start) = (&mut self.cells[node.first..], items.start as u32);
        for entry in starts.iter_mut() {
            start += *entry;
            *entry = start;
        }
        let [home, spare] = &mut self.buffers;
        let (from, to) = if source == 0 { (&**home, spare) } else { (&**spare, home) };
        for (&key, item) in self.keys[items.clone()].iter().zip(&from[items]) {
            let next = &mut starts[usize::from(key) + 1];
            let at = std::mem::replace(next, *next + 1) as usize;
            // There are too many streams of writes for the processor to follow them itself.
            prefetch_to_write(to.as_ptr().wrapping_add(at + 8));
            to[at] = *item;
        }
    }
}

/// Keeps four boxes at once, since each step of one waits for the last.
fn bounds_of(items: &[Item]) -> Rect {
    let (mut min, mut max) = ([Vec4::INFINITY; 2], [Vec4::NEG_INFINITY; 2]);
    let (fours, rest) = items.as_chunks::<4>();
    for four in fours {
        for (i, pair) in four.as_chunks::<2>().0.iter().enumerate() {
            let both = Vec4::from((pair[0].position, pair[1].position));
            (min[i], max[i]) = (min[i].min(both), max[i].max(both));
        }
    }
    let (min, max) = (min[0].min(min[1]), max[0].max(max[1]));
    let most = Rect { min: min.xy().min(min.zw()), max: max.xy().max(max.zw()) };
    most.union(Rect::around(rest.iter().map(|item| item.position)))
}

/// The two-pass chessboard distance transform: gives each empty cell its distance to a full one.
fn measure_gaps(node: &Node, cells: &mut [u32]) {
    for (sign, start) in [(1, IVec2::ZERO), (-1, node.last)] {
        for (x, y) in (0..=node.last.y).flat_map(|y| (0..=node.last.x).map(move |x| (x, y))) {
            let cell = start + IVec2::new(x, y) * sign;
            let passed =
                [(-1, 0), (-1, -1), (0, -1), (1, -1)].map(|it| cell + IVec2::from(it) * sign);
            for other in passed.into_iter().filter(|it| it.clamp(IVec2::ZERO, node.last) == *it) {
                let through = cells[node.index(other)].max(EMPTY).saturating_add(1);
                cells[node.index(cell)] = cells[node.index(cell)].min(through);
            }
        }
    }
}

#[test]
fn cells_hold_few_items_however_the_clumps_lie() {
    let mut random = fastrand::Rng::with_seed(1);
    for (clumps, width) in [(1, 900.0), (2, 900.0), (2, 0.0), (30, 200.0), (300, 50.0)] {
        let mut pair = || Vec2::new(random.f32(), random.f32());
        let centers = Vec::from_iter((0..clumps).map(|_| pair() * 1e5));
        let mut grid = Grid::default();
        grid.items.extend((0..60_000).map(|slot| {
            let spread = if slot % 1000 == 0 { Vec2::splat(1e9) } else { Vec2::new(width, 500.0) };
            Item { position: centers[slot as usize % clumps] + pair() * spread, slot, reach: 0.0 }
        }));
        grid.build();
        let leaves = grid.nodes.iter().filter(|node| node.is_leaf);
        let cells =
            leaves.flat_map(|it| grid.cells[it.first..=it.first + it.cell_count()].windows(2));
        // For each item, how many are in its cell. It is 4 where they are spread evenly.
        let company: u32 = cells.map(|ends| (ends[1] - ends[0]).pow(2)).sum();
        assert!((60_000..6 * 60_000).contains(&company), "{clumps} clumps: {company}");
    }
}
