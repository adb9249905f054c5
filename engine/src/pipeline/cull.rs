//! Gives each row of a chunk its sort key, or [`CULLED`].

use std::ops::Range;

use glam::Vec2;

use super::pose::Kin;
use super::radix::{CULLED, float_key};
use super::shapes::{Figure, Shaped};
use crate::asset::{Assets, Look, Placement};
use crate::cpu::floor_to_int;
use crate::math::Rect;
use crate::pack::Pack;
use crate::scene::Order;
use crate::scene::fields::*;

/// Steps of the key of a y-sorted layer in a world unit.
const Y_GRID: f32 = 64.0;

#[inline(always)]
pub(super) fn y_key(y: f32) -> u32 {
    floor_to_int(y * Y_GRID) as u32 ^ 1 << 31
}

#[inline(always)]
fn deep_y_key(y: f32, depth: &f32) -> u32 {
    y_key(y + if depth.is_nan() { 0.0 } else { *depth })
}

#[derive(Clone, Copy)]
pub(super) struct Culler<'a> {
    pub pack: &'a Pack,
    pub assets: &'a Assets,
    pub order: Order,
    pub kin: &'a Kin,
    pub views: &'a [Rect],
}

impl Culler<'_> {
    /// No row reaches further than `radius` from its position.
    #[inline(always)]
    pub fn write_keys(&self, rows: Range<usize>, radius: f32, keys: &mut [u32]) {
        let (first, members) = (rows.start, self.kin.among(rows.clone()));
        match self.order {
            Order::Spawn | Order::Grouped => self.keep_seen(rows, radius, keys, |_, _| 0),
            Order::Depth => self.keep_seen(rows, radius, keys, |_, depth| float_key(*depth)),
            Order::Y if !self.pack.uses(DEPTH) => {
                self.keep_seen(rows, radius, keys, |y, _| y_key(y))
            }
            Order::Y => self.keep_seen(rows, radius, keys, deep_y_key),
        }
        for member in members {
            let key = &mut keys[member.row as usize - first];
            *key = if *key == CULLED { CULLED } else { self.key(member.anchor as usize) };
        }
    }

    #[inline(always)]
    fn keep_seen(
        &self,
        rows: Range<usize>,
        radius: f32,
        keys: &mut [u32],
        key: impl Fn(f32, &f32) -> u32,
    ) {
        let (first, count) = (rows.start, keys.len());
        let positions = &self.pack.column(POSITION)[first..][..count];
        let looks = &self.pack.column(LOOK)[first..][..count];
        let depths = &self.pack.column(DEPTH)[first..][..count];
        keys.fill(CULLED);
        for &view in self.views {
            let near = view.expanded(Vec2::splat(radius));
            let mut undecided = 0u32;
            // A position in view is kept, and one that is far is not, with no look at the frame.
            for i in 0..count {
                let (drawn, inside) = (looks[i].is_drawn(), view.contains(positions[i]));
                let own = key(positions[i].y, &depths[i]);
                keys[i] = keys[i].min(if drawn & inside { own } else { CULLED });
                undecided += u32::from(drawn & !inside & near.contains(positions[i]));
            }
            let mut band = (0..count).filter(|&i| {
                looks[i].is_drawn() & !view.contains(positions[i]) & near.contains(positions[i])
            });
            for i in band.by_ref().take(undecided as usize) {
                if self.bounds(first + i, looks[i]).overlaps(view) {
                    keys[i] = key(positions[i].y, &depths[i]);
                }
            }
        }
    }

    /// The key of one row by itself, seen or not.
    #[inline]
    pub fn key(&self, row: usize) -> u32 {
        let depth = if self.pack.uses(DEPTH) { self.pack.column(DEPTH)[row] } else { 0.0 };
        match self.order {
            Order::Spawn | Order::Grouped => 0,
            Order::Depth => float_key(depth),
            Order::Y => deep_y_key(self.pack.column(POSITION)[row].y, &depth),
        }
    }

    #[inline]
    pub fn bounds(&self, row: usize, look: Look) -> Rect {
        let (pack, assets) = (self.pack, self.assets);
        if look.is_shaped() {
            return Figure::new(Shaped::of_row(pack, row), assets, Vec2::ZERO).bounds();
        }
        // Even reading a column that is not in use has the system map its pages.
        let rotation = if pack.uses(ROTATION) { pack.column(ROTATION)[row] } else { 0.0 };
        let pivot = if pack.uses(PIVOT) { pack.column(PIVOT)[row] } else { Vec2::ZERO };
        let placement = Placement { look, rotation, scale: pack.column(SCALE)[row], pivot };
        let position = pack.column(POSITION)[row];
        Rect::around(assets.table.of(look).corners(placement).map(|corner| position + corner))
    }
}

/// Around the positions that are numbers.
pub(super) fn bounds_of(positions: &[Vec2]) -> Rect {
    Rect::around(positions.iter().copied().filter(|position| !position.is_nan()))
}
