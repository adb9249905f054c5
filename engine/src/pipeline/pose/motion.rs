//! Draws sprites between two fixed steps, and on whole pixels.
//!
//! What a fixed step did to a sprite is kept as a difference, of which a frame takes back the part
//! that is not due yet. So a sprite that an update system moves is never late, and a new one is
//! never smeared. The result goes in a *stand-in* column. That equals the game's column in a chunk
//! at rest, so it also serves to remember the values from before a fixed step.

use std::f32::consts::TAU;
use std::ops::{Mul, Sub};

use bytemuck::Pod;
use glam::Vec2;

use crate::cpu::vectorized;
use crate::pack::{CHUNK, ChunksMut, Dirt, Field, Pack};
use crate::parallel::{self, CHUNKS_IN_PIECE, PIECE};
use crate::scene::fields::*;
use crate::scene::nearest_unit;

/// A property that is interpolated.
pub(super) trait Smooth:
    Pod + PartialEq + Send + Sync + Sub<Output = Self> + Mul<f32, Output = Self>
{
    /// The game's column, its stand-in, and its change in the latest fixed step.
    const FIELDS: (Field<Self>, Field<Self>, Field<Self>);

    /// Zero unless both are finite.
    fn change_from(self, before: Self) -> Self;

    /// As a pixel camera shows it, if `snapped`.
    fn settled(self, snapped: bool) -> Self;

    #[inline(always)]
    fn shown(self, change: Self, lag: f32, snapped: bool) -> Self {
        (self.settled(snapped) - change * lag).settled(snapped)
    }
}

#[inline(always)]
fn or_zero(number: f32) -> f32 {
    if number.is_finite() { number } else { 0.0 }
}

impl Smooth for Vec2 {
    const FIELDS: (Field<Self>, Field<Self>, Field<Self>) = (POSITION, SHOWN_POSITION, TRAVEL);

    #[inline(always)]
    fn change_from(self, before: Self) -> Self {
        (self - before).map(or_zero)
    }

    #[inline(always)]
    fn settled(self, snapped: bool) -> Self {
        if snapped { nearest_unit(self) } else { self }
    }
}

impl Smooth for f32 {
    const FIELDS: (Field<Self>, Field<Self>, Field<Self>) = (ROTATION, SHOWN_ROTATION, SPIN);

    /// The short way round.
    #[inline(always)]
    fn change_from(self, before: Self) -> Self {
        let turn = or_zero(self - before);
        turn - (turn / TAU + 0.5).floor() * TAU
    }

    #[inline(always)]
    fn settled(self, _: bool) -> Self {
        self
    }
}

/// What the latest fixed step added to a row's property.
#[inline]
pub(super) fn change_of<T: Smooth>(pack: &Pack, row: usize) -> T {
    if pack.uses(T::FIELDS.2) { pack.column(T::FIELDS.2)[row] } else { T::zeroed() }
}

/// What is kept about a pack.
#[derive(Default)]
pub(super) struct Motion {
    positions: Track,
    rotations: Track,
    pub snapped: bool,
}

impl Motion {
    pub fn remember(&mut self, pack: &mut Pack) {
        // The setters tell by this column that the pack is interpolated.
        pack.claim(SHOWN_POSITION);
        self.positions.remember::<Vec2>(pack, self.snapped);
        self.rotations.remember::<f32>(pack, false);
    }

    /// For a child, whose stand-ins hold its place in the world.
    pub fn remember_row(&self, pack: &mut Pack, row: usize) {
        pack.put(SHOWN_POSITION, row, pack.column(POSITION)[row].settled(self.snapped));
        pack.put(SHOWN_ROTATION, row, pack.column(ROTATION)[row]);
    }

    pub fn measure(&mut self, pack: &mut Pack) {
        self.positions.measure::<Vec2>(pack, self.snapped);
        self.rotations.measure::<f32>(pack, false);
    }

    /// Writes the stand-ins, and [swaps](Self::swap) them in.
    pub fn show(&mut self, pack: &mut Pack, lag: f32, advanced: bool, modes: (bool, bool)) {
        let (is_smooth, snapped) = modes;
        if std::mem::replace(&mut self.snapped, snapped) != snapped {
            (0..pack.chunk_count()).for_each(|i| pack.mark(Dirt::of(POSITION), pack.rows_of(i)));
        }
        self.positions.stands_in = false;
        if is_smooth || snapped {
            self.positions.show::<Vec2>(pack, lag, advanced, snapped);
        } else {
            self.positions.primed = false;
        }
        if is_smooth {
            self.rotations.show::<f32>(pack, lag, advanced, false);
        }
        self.swap(pack);
    }

    pub fn stand_ins(&self) -> [bool; 2] {
        [self.positions.stands_in, self.rotations.stands_in]
    }

    /// Exchanges the game's columns with the stand-ins that differ from them.
    pub fn swap(&self, pack: &mut Pack) {
        if self.positions.stands_in {
            pack.swap(POSITION, SHOWN_POSITION);
        }
        if self.rotations.stands_in {
            pack.swap(ROTATION, SHOWN_ROTATION);
        }
    }
}

/// The state of one property.
#[derive(Default)]
struct Track {
    /// For each chunk, whether any of its rows was last shown with a change to take back.
    moving: Vec<bool>,
    any_moving: bool,
    /// The stand-ins have been written once.
    primed: bool,
    stands_in: bool,
}

/// One chunk of the three [columns](Smooth::FIELDS).
struct Chunk<'a, 'b, T> {
    piece: &'a mut ChunksMut<'b, T, T, T>,
    index: usize,
    moving: &'a mut bool,
}

impl<T: Smooth> Chunk<'_, '_, T> {
    #[inline(always)]
    fn rows(&mut self) -> impl Iterator<Item = ((&T, &mut T), &mut T)> {
        let ((own, shown, changes), first) = (&mut self.piece.columns, self.index * CHUNK);
        let rows = first..own.len().min(first + CHUNK);
        own[rows.clone()].iter().zip(&mut shown[rows.clone()]).zip(&mut changes[rows])
    }

    /// Marks the rows that are on their way.
    fn mark(&mut self) {
        let dirt = Dirt::of(T::FIELDS.0);
        self.piece.mark(self.index, dirt);
        if self.piece.is_watched(self.index) {
            let changes = self.piece.columns.2.iter().enumerate().skip(self.index * CHUNK);
            for (row, _) in changes.take(CHUNK).filter(|(_, change)| **change != T::zeroed()) {
                self.piece.mark_row(row, dirt);
            }
        }
    }
}

impl Track {
    fn remember<T: Smooth>(&mut self, pack: &mut Pack, snapped: bool) {
        self.visit::<T>(
            pack,
            true,
            #[inline(always)]
            |mut chunk| chunk.rows().for_each(|((own, shown), _)| *shown = own.settled(snapped)),
        );
    }

    fn measure<T: Smooth>(&mut self, pack: &mut Pack, snapped: bool) {
        if pack.dirt().touches(Dirt::of(T::FIELDS.0)) {
            pack.claim(T::FIELDS.2);
        }
        self.visit::<T>(
            pack,
            true,
            #[inline(always)]
            |mut chunk| {
                if *chunk.moving {
                    // A row that has stopped still has to be shown where it stopped.
                    chunk.mark();
                }
                for ((own, before), change) in chunk.rows() {
                    *change = own.settled(snapped).change_from(*before);
                }
            },
        );
    }

    fn show<T: Smooth>(&mut self, pack: &mut Pack, lag: f32, advanced: bool, snapped: bool) {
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
        self.stands_in = self.primed && (self.any_moving || snapped);
    }

    /// Calls `work` with the chunks that have changed, and `with_moving` those on their way too.
    /// Returns whether there may have been any.
    #[inline(always)]
    fn visit<T: Smooth>(
        &mut self,
        pack: &mut Pack,
        with_moving: bool,
        work: impl Fn(Chunk<T>) + Sync,
    ) -> bool {
        let (own, shown, change) = T::FIELDS;
        let causes = Dirt::of(own).and(Dirt::of(shown)).and(Dirt::of(change));
        let (dirt, with_moving) = (pack.note_use(), with_moving && self.any_moving);
        if !pack.uses(own) || self.primed && !with_moving && !dirt.touches(causes) {
            return false;
        }
        let all = !std::mem::replace(&mut self.primed, true);
        pack.claim(shown);
        self.moving.reserve(pack.capacity().div_ceil(CHUNK).saturating_sub(self.moving.len()));
        self.moving.resize(pack.chunk_count(), false);
        let is_due =
            |dirt: Dirt, moving: bool| all || dirt.touches(causes) || with_moving && moving;
        let due = (0..pack.chunk_count()).filter(|&i| is_due(pack.dirt_of(i), self.moving[i]));
        // These passes are light: a thread pays only for several times the usual rows.
        let rows = due.count() * CHUNK / 4;
        let pieces = pack.chunks_mut(T::FIELDS, PIECE).zip(self.moving.chunks_mut(CHUNKS_IN_PIECE));
        parallel::for_each(rows, pieces, |(mut piece, moving)| {
            vectorized(
                #[inline(always)]
                || {
                    for (index, moving) in moving.iter_mut().enumerate() {
                        if is_due(piece.dirt_of(index), *moving) {
                            work(Chunk { piece: &mut piece, index, moving });
                        }
                    }
                },
            );
        });
        true
    }
}
