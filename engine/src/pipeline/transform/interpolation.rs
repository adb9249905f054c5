//! Draws sprites between two fixed steps, and on whole pixels.
//!
//! Interpolation: a sprite is drawn at `position - travel * lag`, where `travel` is what the latest
//! fixed step added and `lag` is `1 - Time::blend`. So a sprite that an update system moves is
//! never late, and a new one has no travel. The result goes in a *drawn* column. In a chunk at rest
//! that equals the game's column, apart from rounding, so it doubles as the snapshot of the values
//! before a fixed step.

use std::f32::consts::TAU;
use std::ops::{Mul, Sub};

use bytemuck::Pod;
use glam::Vec2;

use crate::base::cpu::vectorized;
use crate::base::parallel::{self, CHUNKS_IN_PIECE, PIECE};
use crate::pack::{CHUNK, ChunksMut, DirtyMask, Field, Pack};
use crate::scene::fields::*;
use crate::scene::nearest_unit;

/// A property that is interpolated.
pub(super) trait Interpolated:
    Pod + PartialEq + Send + Sync + Sub<Output = Self> + Mul<f32, Output = Self>
{
    /// The game's column, its drawn column, and its change in the latest fixed step.
    const FIELDS: (Field<Self>, Field<Self>, Field<Self>);

    /// `self - before`, or zero where that is not finite.
    fn change_from(self, before: Self) -> Self;

    /// Rounds to a pixel camera's grid if `snapped`.
    fn rounded(self, snapped: bool) -> Self;

    #[inline(always)]
    fn shown(self, change: Self, lag: f32, snapped: bool) -> Self {
        (self - change * lag).rounded(snapped)
    }
}

#[inline(always)]
fn or_zero(number: f32) -> f32 {
    if number.is_finite() { number } else { 0.0 }
}

impl Interpolated for Vec2 {
    const FIELDS: (Field<Self>, Field<Self>, Field<Self>) =
        (POSITION, DRAWN_POSITION, POSITION_DELTA);

    #[inline(always)]
    fn change_from(self, before: Self) -> Self {
        (self - before).map(or_zero)
    }

    #[inline(always)]
    fn rounded(self, snapped: bool) -> Self {
        if snapped { nearest_unit(self) } else { self }
    }
}

impl Interpolated for f32 {
    const FIELDS: (Field<Self>, Field<Self>, Field<Self>) =
        (ROTATION, DRAWN_ROTATION, ROTATION_DELTA);

    /// Takes the shortest arc: the result is in `-PI..PI`.
    #[inline(always)]
    fn change_from(self, before: Self) -> Self {
        let turn = or_zero(self - before);
        turn - (turn / TAU + 0.5).floor() * TAU
    }

    #[inline(always)]
    fn rounded(self, _: bool) -> Self {
        self
    }
}

/// What the latest fixed step added to a row's property.
#[inline]
pub(super) fn change_of<T: Interpolated>(pack: &Pack, row: usize) -> T {
    pack.cell(T::FIELDS.2, row)
}

/// The state of one pack's interpolation.
#[derive(Default)]
pub(super) struct Motion {
    positions: Track,
    rotations: Track,
    /// A pixel camera has its positions rounded.
    is_on_grid: bool,
    /// The drawn column holds them rounded. In a pack with children the hierarchy rounds instead.
    pub snapped: bool,
}

impl Motion {
    pub fn snapshot(&mut self, pack: &mut Pack) {
        // The setters test for this column to tell that the pack is interpolated.
        pack.claim(POSITION_DELTA);
        self.positions.snapshot::<Vec2>(pack);
        self.rotations.snapshot::<f32>(pack);
    }

    pub fn measure(&mut self, pack: &mut Pack) {
        self.positions.measure::<Vec2>(pack);
        self.rotations.measure::<f32>(pack);
    }

    /// Writes the drawn columns, and returns whether the positions and the rotations there differ
    /// from the game's. With no `lag`, nothing is interpolated and the columns go stale.
    pub fn show(
        &mut self,
        pack: &mut Pack,
        lag: Option<f32>,
        advanced: bool,
        (is_on_grid, has_children): (bool, bool),
    ) -> [bool; 2] {
        let (snapped, before) = (is_on_grid && !has_children, (self.is_on_grid, self.snapped));
        (self.is_on_grid, self.snapped) = (is_on_grid, snapped);
        if before != (is_on_grid, snapped) {
            (0..pack.chunk_count())
                .for_each(|i| pack.mark(DirtyMask::of(POSITION), pack.rows_of(i)));
        }
        let Some(lag) = lag else {
            (self.positions.primed, self.rotations.primed) = (false, false);
            return [false; 2];
        };
        [
            self.positions.show::<Vec2>(pack, lag, advanced, snapped),
            self.rotations.show::<f32>(pack, lag, advanced, false),
        ]
    }
}

/// The state of one property.
#[derive(Default)]
struct Track {
    /// For each chunk, whether any row had a non-zero change when it was last drawn.
    moving: Vec<bool>,
    any_moving: bool,
    /// The drawn column is up to date, apart from the dirty chunks.
    primed: bool,
}

/// One chunk of the three [columns](Interpolated::FIELDS).
struct Chunk<'a, 'b, T> {
    piece: &'a mut ChunksMut<'b, T, T, T>,
    index: usize,
    moving: &'a mut bool,
}

impl<T: Interpolated> Chunk<'_, '_, T> {
    #[inline(always)]
    fn rows(&mut self) -> impl Iterator<Item = ((&T, &mut T), &mut T)> {
        let ((own, shown, changes), first) = (&mut self.piece.columns, self.index * CHUNK);
        let rows = first..own.len().min(first + CHUNK);
        own[rows.clone()].iter().zip(&mut shown[rows.clone()]).zip(&mut changes[rows])
    }

    /// Marks the chunk dirty, and its moving rows too if it has per-row dirty bits.
    fn mark(&mut self) {
        let dirty = DirtyMask::of(T::FIELDS.0);
        self.piece.mark(self.index, dirty);
        if self.piece.is_watched(self.index) {
            let changes = self.piece.columns.2.iter().enumerate().skip(self.index * CHUNK);
            for (row, _) in changes.take(CHUNK).filter(|(_, change)| **change != T::zeroed()) {
                self.piece.mark_row(row, dirty);
            }
        }
    }
}

impl Track {
    fn snapshot<T: Interpolated>(&mut self, pack: &mut Pack) {
        self.visit::<T>(
            pack,
            true,
            #[inline(always)]
            |mut chunk| chunk.rows().for_each(|((own, shown), _)| *shown = *own),
        );
    }

    fn measure<T: Interpolated>(&mut self, pack: &mut Pack) {
        if pack.dirty_mask().touches(DirtyMask::of(T::FIELDS.0)) {
            pack.claim(T::FIELDS.2);
        }
        self.visit::<T>(
            pack,
            true,
            #[inline(always)]
            |mut chunk| {
                if *chunk.moving {
                    // Mark before overwriting the changes: a row that stops needs a last redraw.
                    chunk.mark();
                }
                for ((own, before), change) in chunk.rows() {
                    *change = own.change_from(*before);
                }
            },
        );
    }

    fn show<T: Interpolated>(
        &mut self,
        pack: &mut Pack,
        lag: f32,
        advanced: bool,
        snapped: bool,
    ) -> bool {
        let visited = self.visit::<T>(
            pack,
            advanced,
            #[inline(always)]
            |mut chunk| {
                let mut moving = false;
                for ((own, shown), change) in chunk.rows() {
                    *shown = own.shown(*change, lag, snapped);
                    moving |= *change != T::zeroed();
                }
                if std::mem::replace(chunk.moving, moving) | moving {
                    chunk.mark();
                }
            },
        );
        if visited {
            self.any_moving = self.moving.contains(&true);
        }
        self.primed && (self.any_moving || snapped)
    }

    /// Calls `work` on the dirty chunks, and on the moving ones too if `with_moving`. Returns false
    /// if it skipped the whole pack.
    #[inline(always)]
    fn visit<T: Interpolated>(
        &mut self,
        pack: &mut Pack,
        with_moving: bool,
        work: impl Fn(Chunk<T>) + Sync,
    ) -> bool {
        let (own, shown, change) = T::FIELDS;
        let causes = DirtyMask::of(own) | DirtyMask::of(shown) | DirtyMask::of(change);
        let (dirty, with_moving) = (pack.note_use(), with_moving && self.any_moving);
        if !pack.uses(own) || self.primed && !with_moving && !dirty.touches(causes) {
            return false;
        }
        let all = !std::mem::replace(&mut self.primed, true);
        pack.claim(shown);
        pack.fit_chunks(&mut self.moving);
        let is_due =
            |dirty: DirtyMask, moving: bool| all || dirty.touches(causes) || with_moving && moving;
        let due =
            (0..pack.chunk_count()).filter(|&i| is_due(pack.dirty_mask_of(i), self.moving[i]));
        // These passes are cheap per row, so require 4 times the usual rows before using threads.
        let rows = due.count() * CHUNK / 4;
        let pieces = pack.chunks_mut(T::FIELDS, PIECE).zip(self.moving.chunks_mut(CHUNKS_IN_PIECE));
        parallel::for_each(rows, pieces, |(mut piece, moving)| {
            vectorized(
                #[inline(always)]
                || {
                    for (index, moving) in moving.iter_mut().enumerate() {
                        if is_due(piece.dirty_mask_of(index), *moving) {
                            work(Chunk { piece: &mut piece, index, moving });
                        }
                    }
                },
            );
        });
        true
    }
}
