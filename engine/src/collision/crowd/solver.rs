//! Finds how far each circle is pushed: one Jacobi iteration, so no result depends on another.

use std::ops::Range;

use glam::{UVec2, Vec2, Vec4};

use super::grid::{COLUMNS, Circle, Grid};
use super::threads::{SharedVec2, for_each};

/// The most candidates that a circle meets in one row of cells, so that a heap of circles on one
/// spot costs linear time.
const MOST_CANDIDATES: usize = 128;

/// Keeps its memory from one call to the next.
#[derive(Default)]
pub(super) struct Solver {
    /// The results, by [`Grid::slot`].
    pushes: Vec<SharedVec2>,
    grid: Grid,
    /// The circles that are too large for the grid, with their indices, and the solver of those
    /// among themselves.
    large: Vec<(usize, Vec2, f32)>,
    next: Option<Box<Self>>,
}

impl Solver {
    /// `radius` and `center` give the circles of `0..count`, and `fixed` more that only push. One that
    /// is not finite, or has no area, is left out.
    pub fn solve(
        &mut self,
        count: usize,
        radius: impl Fn(usize) -> f32 + Sync,
        center: impl Fn(usize) -> Vec2 + Sync,
        fixed: &[(Vec2, f32)],
    ) {
        self.pushes.clear();
        self.pushes.resize_with(count, SharedVec2::default);
        let (mut sum, mut valid, mut largest) = (0.0, 0.0, 0.0);
        for radius in (0..count).map(&radius).filter(|&radius| is_valid(radius)) {
            (sum, valid) = (sum + f64::from(radius), valid + 1.0);
            largest = if radius > largest { radius } else { largest };
        }
        // A few giants must not make every cell as large as they are. Under half can pass this.
        let limit = f32::min(largest, (2.0 * sum / valid) as f32);
        self.large.clear();
        if largest > limit {
            largest = 0.0;
            for index in (0..count).filter(|&at| is_valid(radius(at)) && is_placed(center(at))) {
                let radius = radius(index);
                if radius > limit {
                    self.large.push((index, center(index), radius));
                } else if radius > largest {
                    largest = radius;
                }
            }
        }
        self.grid.fill(count, largest.max(SMALLEST), |index| {
            let (center, radius) = (center(index), radius(index));
            ((radius >= SMALLEST) & (radius <= limit) & is_placed(center))
                .then_some((center, radius))
        });
        self.push_small();
        self.push_from(fixed, largest);
        if !self.large.is_empty() {
            self.push_large(largest, fixed);
        }
    }

    /// How far the last call pushed a circle.
    #[inline]
    pub fn push(&self, index: usize) -> Vec2 {
        self.pushes[self.grid.slot(index)].get()
    }

    fn push_small(&self) {
        let mut end = 0;
        let bands = self.grid.bands.iter().map(|size| {
            end += size;
            end - size..end
        });
        for_each(self.pushes.len(), bands, |band: Range<usize>| {
            for first in band.clone().step_by(4) {
                push_four(&self.grid, first..band.end.min(first + 4), &self.pushes);
            }
        });
    }

    /// Pushes the circles of the grid, whose largest radius is `small`, out of the fixed ones.
    fn push_from(&self, fixed: &[(Vec2, f32)], small: f32) {
        if fixed.is_empty() {
            return;
        }
        // Most of a map's trees are outside the crowd's bounding box.
        let centers = self.grid.circles.iter().map(|it| it.center);
        let (min, max) =
            centers.fold((Vec2::MAX, Vec2::MIN), |(min, max), it| (min.min(it), max.max(it)));
        let is_near = |&&(center, radius): &&(Vec2, f32)| {
            (min - center).max(center - max).max_element() < radius + small
        };
        for &(center, radius) in
            fixed.iter().filter(is_near).filter(|it| is_placed(it.0) && is_valid(it.1))
        {
            near(&self.grid, center, radius + small, |other| {
                let (apart, reach) = (other.center - center, radius + other.radius);
                if apart.length_squared() < reach * reach {
                    let normal = apart.try_normalize().unwrap_or_else(|| scatter(other.slot));
                    let theirs = &self.pushes[other.slot as usize];
                    theirs.set(theirs.get() + normal * (reach - apart.length()));
                }
            });
        }
    }

    /// `small` is the largest radius in the grid.
    fn push_large(&mut self, small: f32, fixed: &[(Vec2, f32)]) {
        let Self { pushes, grid, large, next } = self;
        let next = next.get_or_insert_default();
        next.solve_list(large, fixed);
        for (place, &(index, center, radius)) in large.iter().enumerate() {
            let (mut sum, mut shares) = (Vec2::ZERO, 0.0);
            near(grid, center, radius + small, |other| {
                let (apart, reach) = (center - other.center, radius + other.radius);
                if apart.length_squared() < reach * reach {
                    let normal = apart.try_normalize().unwrap_or_else(|| scatter(other.slot));
                    let push = normal * (reach - apart.length());
                    let share = mass(other.radius) / (mass(radius) + mass(other.radius));
                    (sum, shares) = (sum + push * share, shares + share);
                    let theirs = &pushes[other.slot as usize];
                    theirs.set(theirs.get() - push * (1.0 - share));
                }
            });
            pushes[grid.slot(index)].set(next.push(place) + sum / f32::max(1.0, shares));
        }
    }

    /// Not generic, so that the recursion makes no new types.
    fn solve_list(&mut self, circles: &[(usize, Vec2, f32)], fixed: &[(Vec2, f32)]) {
        self.solve(circles.len(), |index| circles[index].2, |index| circles[index].1, fixed);
    }
}

/// Past these, the cube of a radius would leave the range of `f32`.
const SMALLEST: f32 = 1e-6;
const LARGEST: f32 = 1e9;

#[inline]
fn is_valid(radius: f32) -> bool {
    (SMALLEST..=LARGEST).contains(&radius)
}

/// False for NaN, and where a difference could overflow.
#[inline]
fn is_placed(center: Vec2) -> bool {
    (center.x.abs() < 1e30) & (center.y.abs() < 1e30)
}

#[inline]
fn mass(radius: f32) -> f32 {
    radius * radius
}

/// A direction for a circle that lies exactly on another, from the R2 low-discrepancy sequence.
#[cold]
fn scatter(slot: u32) -> Vec2 {
    let signed = |step: u32| (slot + 1).wrapping_mul(step) as i32 as f32;
    Vec2::new(signed(0xC13F_A9A9), signed(0x91E1_0DA5)).normalize_or(Vec2::X)
}

/// Visits once each circle whose centre may be within `reach` of a place.
fn near(grid: &Grid, place: Vec2, reach: f32, mut visit: impl FnMut(&Circle)) {
    let span = (grid.keys.scale * f64::from(reach)).ceil();
    if (2.0 * span + 1.0).element_product() >= f64::from(grid.keys.mask) {
        return grid.circles.iter().for_each(visit);
    }
    let span = span.as_uvec2();
    let corner = grid.keys.cell(place).wrapping_sub(span);
    for row in (0..=2 * span.y).map(|row| corner.y.wrapping_add(row)) {
        let ranges = grid.ranges(grid.keys.of_cell(UVec2::new(corner.x, row)), 2 * span.x + 1);
        let circles = ranges.into_iter().flat_map(|range| &grid.circles[range]);
        // Two of the rows may share keys.
        circles.filter(|own| grid.keys.cell(own.center).y == row).for_each(&mut visit);
    }
}

/// From one candidate, of this radius, to each of four circles.
struct Gap {
    dx: Vec4,
    dy: Vec4,
    distance: Vec4,
    radius: f32,
}

impl Gap {
    /// Wider than any circle.
    const NONE: Self =
        Self { dx: Vec4::ZERO, dy: Vec4::ZERO, distance: Vec4::splat(2.0 * LARGEST), radius: 0.0 };
}

/// Pushes up to four circles that follow one another in the grid, one in each SIMD lane. They
/// share their candidates, so there are three short loops for all four, and no other branch.
#[inline]
fn push_four(grid: &Grid, own: Range<usize>, pushes: &[SharedVec2]) {
    let four = &grid.circles[own.clone()];
    let lanes = [0, 1, 2, 3].map(|lane| four[lane.min(four.len() - 1)]);
    let x = Vec4::from(lanes.map(|own| own.center.x));
    let y = Vec4::from(lanes.map(|own| own.center.y));
    let radius = Vec4::from(lanes.map(|own| own.radius));
    let own_mass = radius * radius;
    let [mut push_x, mut push_y, mut contacts, mut on_top] = [Vec4::ZERO; 4];
    let mut measure = |other: &Circle| {
        let (dx, dy) = (x - other.center.x, y - other.center.y);
        let squared = dx * dx + dy * dy;
        on_top += Vec4::select(squared.cmpeq(Vec4::ZERO), Vec4::ONE, Vec4::ZERO);
        // The term keeps `share` finite at a distance of 0, where it is multiplied by 0.
        Gap { dx, dy, distance: (squared + 1e-30).sqrt(), radius: other.radius }
    };
    let mut part = |Gap { dx, dy, distance, radius: other }| {
        let overlap = (radius + other - distance).max(Vec4::ZERO);
        let share = overlap * mass(other) / (distance * (own_mass + mass(other)));
        (push_x, push_y) = (push_x + dx * share, push_y + dy * share);
        contacts += Vec4::select(overlap.cmpgt(Vec4::ZERO), Vec4::ONE, Vec4::ZERO);
    };
    // Software pipelining: each candidate is parted while the next is measured. A square root and a
    // division in one chain are too slow for the processor to overlap many turns of the loop.
    let mut gap = Gap::NONE;
    let mut meet = |other: &Circle| part(std::mem::replace(&mut gap, measure(other)));

    let (first, last) = (grid.keys.of(lanes[0].center), grid.keys.of(lanes[3].center));
    for row in [grid.keys.stride.wrapping_neg(), 0, grid.keys.stride] {
        let start = first.wrapping_add(row).wrapping_sub(COLUMNS);
        for range in grid.ranges(start, last - first + 2 * COLUMNS + 1) {
            grid.circles[capped(range, own.start)].iter().for_each(&mut meet);
        }
    }
    part(gap);

    // Each circle has met itself. Averaging over (1 + neighbours) / 2 parts a lone pair at once, and
    // keeps a packed crowd from overshooting.
    let damping = 2.0 / contacts.max(Vec4::splat(2.0));
    let (push_x, push_y) = ((push_x * damping).to_array(), (push_y * damping).to_array());
    for (lane, own) in four.iter().enumerate() {
        let mut push = Vec2::new(push_x[lane], push_y[lane]);
        if on_top[lane] > 1.0 {
            push += scatter(own.slot) * own.radius;
        }
        pushes[own.slot as usize].set(push);
    }
}

/// At most [`MOST_CANDIDATES`] of a range: those around `own` if it is in the range, and else a
/// window that differs from circle to circle.
#[inline]
fn capped(range: Range<usize>, own: usize) -> Range<usize> {
    if range.len() <= MOST_CANDIDATES {
        return range;
    }
    let spare = range.len() - MOST_CANDIDATES;
    let start = match range.contains(&own) {
        true => own.saturating_sub(MOST_CANDIDATES / 2).clamp(range.start, range.start + spare),
        false => range.start + own % (spare + 1),
    };
    start..start + MOST_CANDIDATES
}
