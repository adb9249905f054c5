//! The search for the `N` nearest sprites.
//!
//! Ties go to the lower slot, so the answer is the same from a scan as from any grid.

use glam::{IVec2, Vec2};

use super::changes::has_bit;
use super::grid::{EMPTY, Grid, Item, Node};
use super::{NO_SLOT, Slot};
use crate::base::math::Rect;

/// Returns the slot to report for a sprite, its own or its root's, or `None` to leave it out.
pub(super) type Judge<'a> = &'a dyn Fn(Slot) -> Option<Slot>;

pub(super) struct Nearest<'a, const N: usize> {
    place: Vec2,
    /// Sorted. An entry is `squared_distance.to_bits() << 32 | slot`. Those that are not found yet
    /// are at the radius, with no slot.
    best: [u64; N],
    /// The judge, and what it reported for each of `best`.
    judge: Option<(Judge<'a>, [Slot; N])>,
    /// Two sets of slots to pass over.
    pub skipped: [&'a [u64]; 2],
}

#[inline(always)]
fn entry(distance: f32, slot: Slot) -> u64 {
    u64::from(distance.to_bits()) << 32 | u64::from(slot)
}

impl<'a, const N: usize> Nearest<'a, N> {
    #[inline]
    pub fn new(place: Vec2, radius: f32, judge: Option<Judge<'a>>) -> Self {
        let judge = judge.map(|judge| (judge, [NO_SLOT; N]));
        Self { place, best: [entry(radius * radius, NO_SLOT); N], judge, skipped: [&[]; 2] }
    }

    /// Nearest first, and then [`NO_SLOT`].
    #[inline]
    pub fn slots(&self) -> [Slot; N] {
        self.judge.map_or_else(|| self.best.map(|entry| entry as Slot), |(_, reported)| reported)
    }

    #[inline(always)]
    fn worst(&self) -> u64 {
        self.best.last().copied().unwrap_or(0)
    }

    /// The squared distance beyond which no sprite can be among the best.
    #[inline(always)]
    fn limit(&self) -> f32 {
        f32::from_bits((self.worst() >> 32) as u32)
    }

    /// Holds every position that can be among the best.
    pub fn area(&self) -> Rect {
        self.part_within(self.limit(), Vec2::ZERO)
    }

    /// The box around the part of a circle that lies at least `gap` from its centre along each axis.
    #[inline(always)]
    fn part_within(&self, squared_radius: f32, gap: Vec2) -> Rect {
        // The margin is for rounding, and `min` turns the NaN of an overflow into infinity.
        let half = |gap: f32| (squared_radius * 1.0001 - gap * gap).sqrt().min(f32::INFINITY);
        Rect { min: self.place, max: self.place }.expanded(Vec2::new(half(gap.y), half(gap.x)))
    }

    /// Returns false if it is too far to be among the best.
    #[inline(always)]
    pub fn consider(&mut self, item: &Item) -> bool {
        let entry = entry(item.position.distance_squared(self.place), item.slot);
        let is_near = entry < self.worst();
        if is_near {
            self.offer(entry);
        }
        is_near
    }

    #[inline(always)]
    fn offer(&mut self, mut entry: u64) {
        if self.skipped.iter().any(|skipped| has_bit(skipped, entry as Slot)) {
            return;
        }
        if self.judge.is_some() {
            return self.offer_to_judge(entry);
        }
        for own in &mut self.best {
            (*own, entry) = (entry.min(*own), entry.max(*own));
        }
    }

    /// Keeps only the nearest of the sprites that are reported as the same.
    #[inline(never)]
    fn offer_to_judge(&mut self, entry: u64) {
        let is_near = entry < self.worst();
        let Some((judge, reported)) = self.judge.as_mut().filter(|_| is_near) else { return };
        let Some(slot) = judge(entry as Slot) else { return };
        let replaced = reported.iter().position(|&own| own == slot).unwrap_or(N - 1);
        if entry < self.best[replaced] {
            let at = self.best.partition_point(|&own| own < entry);
            self.best.copy_within(at..replaced, at + 1);
            reported.copy_within(at..replaced, at + 1);
            (self.best[at], reported[at]) = (entry, slot);
        }
    }

    #[inline(always)]
    pub fn search(&mut self, grid: &Grid) {
        if let Some(root) = grid.nodes.first() {
            self.search_node(grid, root);
        }
    }

    #[inline(always)]
    fn search_node(&mut self, grid: &Grid, node: &Node) {
        let gap = node.gap_to(self.place);
        if gap.length_squared() <= self.limit() {
            match node.is_leaf {
                true => self.search_leaf(grid, node, gap),
                false => self.search_children(grid, node, gap),
            }
        }
    }

    /// Visits the cells in square rings around the nearest.
    fn search_children(&mut self, grid: &Grid, node: &Node, gap: Vec2) {
        let home = node.cell(self.place);
        let child = |cell: IVec2| grid.cells[node.first + node.index(cell)];
        let first_ring = match child(home).checked_sub(EMPTY) {
            Some(cells) if ((cells as f32 - 1.001).max(0.0) * node.side).powi(2) > self.limit() => {
                return;
            }
            Some(cells) => cells as i32,
            None => {
                self.search_node(grid, &grid.nodes[child(home) as usize]);
                1
            }
        };
        for ring in first_ring.. {
            let area = self.part_within(self.limit(), gap);
            let (first, last) = (node.cell(area.min), node.cell(area.max));
            if ring > (home - first).max(last - home).max_element() {
                return;
            }
            let (first, last) = (first.max(home - ring), last.min(home + ring));
            for y in first.y..last.y + 1 {
                for x in first.x..last.x + 1 {
                    let cell = IVec2::new(x, y);
                    if (cell - home).abs().max_element() == ring && child(cell) < EMPTY {
                        self.search_node(grid, &grid.nodes[child(cell) as usize]);
                    }
                }
            }
        }
    }

    /// Widens a circle until no item outside it could be among the best.
    fn search_leaf(&mut self, grid: &Grid, leaf: &Node, gap: Vec2) {
        if leaf.bounds.min == leaf.bounds.max {
            // They coincide and are in the order of their slots, so only the first few can count.
            _ = grid.row(leaf, 0, (0, 0)).iter().all(|item| self.consider(item));
            return;
        }
        let (start, mut step) = (gap.length(), leaf.side * (N as f32).sqrt() * 0.45);
        let mut searched = -1.0;
        loop {
            let limit = self.limit();
            let mut within = limit.min((start + step).powi(2));
            let area = self.part_within(within, gap);
            let (first, last) = (leaf.cell(area.min), leaf.cell(area.max));
            if (first, last) == (IVec2::ZERO, leaf.last) {
                within = limit;
            }
            // Branchless filter: always write the candidate, and advance `count` only if it is in
            // the new ring. A branch on the distance would often be mispredicted.
            let (mut near, mut count) = ([0; 32], 0);
            for y in first.y..last.y + 1 {
                for item in grid.row(leaf, y, (first.x, last.x)) {
                    if count == near.len() {
                        near.iter().for_each(|&entry| self.offer(entry));
                        count = 0;
                    }
                    let distance = item.position.distance_squared(self.place);
                    near[count % near.len()] = entry(distance, item.slot);
                    count += usize::from((distance > searched) & (distance <= within));
                }
            }
            near[..count].iter().for_each(|&entry| self.offer(entry));
            if self.limit() <= within {
                return;
            }
            (searched, step) = (within, step * 2.0);
        }
    }
}
