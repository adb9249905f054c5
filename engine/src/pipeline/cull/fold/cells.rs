//! A sparse, multi-level loose grid of the folded sprites.
//!
//! A sprite goes in the smallest level whose squares are at least its size, in the square that
//! holds its centre. So it overhangs by at most half a square. Empty squares are not stored.

use std::collections::BTreeMap;

use glam::{IVec2, Vec2};

use crate::base::cpu::prefetch;
use crate::base::math::Rect;
use crate::pack::{PackId, Packs};

/// The side of a level 0 square, in world units. Each level's is 4 times the one before.
const SMALLEST: f32 = 256.0;

/// A cell's key. The field order makes a row of squares one contiguous range of the B-tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Square {
    pack: PackId,
    level: u8,
    y: i32,
    x: i32,
}

fn side(level: u8) -> f32 {
    SMALLEST * 4f32.powi(level.into())
}

impl Square {
    fn at(pack: PackId, level: u8, point: Vec2) -> Self {
        let IVec2 { x, y } = (point / side(level)).floor().as_ivec2();
        Self { pack, level, y, x }
    }

    fn holding(pack: PackId, bounds: Rect) -> Self {
        // Far from the origin, use a larger level, so that grid coordinates stay exact in `f32`.
        let least = bounds.size().max_element().max(bounds.min.abs().max_element() / 65_536.0);
        let level = (0..59).find(|&level| side(level) >= least).unwrap_or(59);
        Self::at(pack, level, bounds.min + bounds.size() / 2.0)
    }

    /// The loose bounds: the square plus just over half a side, which contains all its sprites.
    fn reach(self) -> Rect {
        let (corner, side) = (IVec2::new(self.x, self.y).as_vec2(), side(self.level));
        Rect { min: (corner - 0.51) * side, max: (corner + 1.51) * side }
    }
}

struct Cell {
    square: Square,
    /// Entity indices. Removal is lazy, so there may be stale entries and duplicates.
    entities: Vec<u32>,
    /// The number of entities in this cell, not counting stale entries.
    live: usize,
    edited: bool,
}

#[derive(Default)]
pub(in crate::pipeline::cull) struct Cells {
    cells: Vec<Cell>,
    free: Vec<u32>,
    by_square: BTreeMap<Square, u32>,
    /// By entity index: the index of its cell plus 1, or 0 for none.
    homes: Vec<u32>,
    /// The cells whose sprites changed in this step.
    edited: Vec<u32>,
    /// By level, the longest side of any sprite ever inserted. Bounds a search's margin.
    largest: Vec<f32>,
}

impl Cells {
    /// Moves an entity to the cell for its bounds, or removes it if `place` is `None`. Returns the
    /// loose bounds of its old and new cells.
    pub fn insert(
        &mut self,
        entity: u32,
        place: Option<(PackId, Rect)>,
    ) -> impl Iterator<Item = Rect> + use<> {
        let old = self.home(entity);
        let square = place.map(|(pack, bounds)| Square::holding(pack, bounds));
        if let Some((square, (_, bounds))) = square.zip(place) {
            let level = usize::from(square.level);
            self.largest.resize(self.largest.len().max(level + 1), 0.0);
            self.largest[level] = self.largest[level].max(bounds.size().max_element());
        }
        let squares = [old.map(|old| self.cells[old as usize].square), square];
        if squares[0] == square {
            self.note(old);
            return [square, None].into_iter().flatten().map(Square::reach);
        }
        let new = square.map(|square| self.cell_for(square));
        if self.homes.len() <= entity as usize {
            self.homes.resize(entity as usize + 1, 0);
        }
        self.homes[entity as usize] = new.map_or(0, |new| new + 1);
        if let Some(new) = new {
            self.cells[new as usize].entities.push(entity);
            self.cells[new as usize].live += 1;
        }
        old.into_iter().for_each(|old| self.leave(old));
        self.note(old);
        self.note(new);
        squares.into_iter().flatten().map(Square::reach)
    }

    fn note(&mut self, cell: Option<u32>) {
        if let Some(cell) = cell.filter(|&cell| !self.cells[cell as usize].edited) {
            self.cells[cell as usize].edited = true;
            self.edited.push(cell);
        }
    }

    pub fn forget_edits(&mut self) {
        self.edited.drain(..).for_each(|cell| self.cells[cell as usize].edited = false);
    }

    pub fn count_edited(&self) -> usize {
        self.edited.len()
    }

    fn cell_for(&mut self, square: Square) -> u32 {
        *self.by_square.entry(square).or_insert_with(|| {
            let index = self.free.pop().unwrap_or_else(|| {
                self.cells.push(Cell { square, entities: Vec::new(), live: 0, edited: false });
                self.cells.len() as u32 - 1
            });
            self.cells[index as usize].square = square;
            index
        })
    }

    fn leave(&mut self, index: u32) {
        let cell = &mut self.cells[index as usize];
        cell.live -= 1;
        if cell.live == 0 {
            cell.entities = Vec::new();
            self.by_square.remove(&cell.square);
            self.free.push(index);
        } else if cell.entities.len() > 2 * cell.live {
            cell.entities.retain(|&entity| self.homes[entity as usize] == index + 1);
            cell.entities.sort_unstable();
            cell.entities.dedup();
        }
    }

    /// The cell of an entity that is folded.
    pub fn home(&self, entity: u32) -> Option<u32> {
        self.homes.get(entity as usize)?.checked_sub(1)
    }

    /// The pack of the cell that holds an entity.
    pub fn pack_of(&self, entity: u32) -> Option<PackId> {
        self.home(entity).map(|cell| self.cells[cell as usize].square.pack)
    }

    /// Calls `found` with the rows of a pack that may reach into `area`. A row may come twice, and
    /// may no longer be folded.
    pub fn search(&self, packs: &Packs, pack: PackId, area: Rect, mut found: impl FnMut(usize)) {
        let mut next = Square { pack, level: 0, y: i32::MIN, x: i32::MIN };
        // Skip scan: seek from each stored square to the next key that could be in the area.
        while let Some((&square, &index)) =
            self.by_square.range(next..).next().filter(|(s, _)| s.pack == pack)
        {
            let level = square.level;
            let overhang = self.largest[usize::from(level)] / 2.0 + side(level) / 64.0;
            let near = area.expanded(Vec2::splat(overhang));
            let [first, last] = [near.min, near.max].map(|corner| Square::at(pack, level, corner));
            next = if square.y < first.y {
                first
            } else if square.y > last.y {
                Square { level: level + 1, y: i32::MIN, x: i32::MIN, ..square }
            } else if square.x < first.x {
                Square { x: first.x, ..square }
            } else if square.x > last.x {
                Square { y: square.y + 1, x: first.x, ..square }
            } else {
                let entities = &self.cells[index as usize].entities;
                for &entity in entities {
                    packs.prefetch_place(entity);
                    prefetch(self.homes.as_ptr().wrapping_add(entity as usize));
                }
                for &entity in entities {
                    let place = packs.place_of(entity).filter(|(own, _)| *own == pack);
                    if let Some((_, row)) =
                        place.filter(|_| self.homes[entity as usize] == index + 1)
                    {
                        found(row);
                    }
                }
                Square { x: square.x + 1, ..square }
            };
        }
    }
}
