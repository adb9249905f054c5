//! Places rectangles on pages.
//!
//! A page is filled along its skyline: the lowest gap takes the tallest rectangle that fits it.
//! The last page is tried at many widths, by rows and by columns, and the smallest result kept.
//! Every coordinate is a sum of sides, so cells that are multiples of a block stay aligned to it.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use glam::{UVec2, Vec2Swizzles};

pub(in crate::asset) struct Layout {
    pub pages: Vec<UVec2>,
    /// The page and the top left of each cell.
    pub spots: Vec<(usize, UVec2)>,
}

/// The cells yet to be placed: by height, their widths and indices.
#[derive(Clone, Default)]
struct Stock(BTreeMap<u32, BTreeSet<(u32, Reverse<usize>)>>);

#[derive(Default)]
struct Filled {
    size: UVec2,
    spots: Vec<(usize, UVec2)>,
}

/// A level stretch of the skyline.
struct Ledge {
    width: u32,
    y: u32,
}

/// No cell is empty, or longer than `max_side`.
pub(in crate::asset) fn arrange(cells: &[UVec2], max_side: u32) -> Layout {
    let mut layout = Layout { pages: Vec::new(), spots: vec![(0, UVec2::ZERO); cells.len()] };
    let mut stock = Stock::new(cells.iter().copied().enumerate());
    while !stock.0.is_empty() {
        let mut page = fill(&mut stock, UVec2::splat(max_side));
        if stock.0.is_empty() {
            page = tighten(page, cells, max_side);
        }
        page.spots.iter().for_each(|&(i, spot)| layout.spots[i] = (layout.pages.len(), spot));
        layout.pages.push(page.size);
    }
    layout
}

/// The same cells on the smallest page that can be found.
fn tighten(page: Filled, cells: &[UVec2], max_side: u32) -> Filled {
    let area = |size: UVec2| u64::from(size.x) * u64::from(size.y);
    // A long thin page counts as a little larger, so a square wins unless it wastes more.
    let cost = |size: UVec2| area(size) + u64::from(size.max_element()).pow(2) / 256;
    let indices: Vec<_> = page.spots.iter().map(|&(i, _)| i).collect();
    let square = indices.iter().map(|&i| area(cells[i])).sum::<u64>().isqrt() as u32;
    // Many cells pack well at any width, and take longer at each.
    let tries = (16_384 / indices.len()).clamp(2, 48) as u32;
    let mut best = page;
    for by_columns in [false, true] {
        let turn = |pair: UVec2| if by_columns { pair.yx() } else { pair };
        let stock = Stock::new(indices.iter().map(|&i| (i, turn(cells[i]))));
        let narrowest = indices.iter().map(|&i| turn(cells[i]).x).fold(square, u32::max);
        for step in 0..tries {
            let (mut stock, width) = (stock.clone(), narrowest + square * step / tries);
            let mut page = fill(&mut stock, UVec2::new(width.min(max_side), max_side));
            if stock.0.is_empty() && cost(page.size) < cost(best.size) {
                page.spots.iter_mut().for_each(|(_, spot)| *spot = turn(*spot));
                best = Filled { size: turn(page.size), ..page };
            }
        }
    }
    best
}

fn fill(stock: &mut Stock, room: UVec2) -> Filled {
    let (mut page, mut skyline) = (Filled::default(), vec![Ledge { width: room.x, y: 0 }]);
    while !stock.0.is_empty() {
        let at = (0..skyline.len()).min_by_key(|&i| skyline[i].y).expect("there is always a ledge");
        let Ledge { width, y } = skyline[at];
        if let Some((index, size)) = stock.take(UVec2::new(width, room.y - y)) {
            let spot = UVec2::new(skyline[..at].iter().map(|ledge| ledge.width).sum(), y);
            page.spots.push((index, spot));
            page.size = page.size.max(spot + size);
            let parts =
                [Ledge { width: size.x, y: y + size.y }, Ledge { width: width - size.x, y }];
            skyline.splice(at..=at, parts.into_iter().filter(|ledge| ledge.width > 0));
        } else {
            // No cell fits, so raise the gap to the height of its lower neighbour.
            let neighbours = [at.wrapping_sub(1), at + 1].map(|i| skyline.get(i).map(|l| l.y));
            let Some(level) = neighbours.into_iter().flatten().min() else { break };
            skyline[at].y = level;
        }
        skyline.dedup_by(|next, ledge| {
            let level = next.y == ledge.y;
            ledge.width += if level { next.width } else { 0 };
            level
        });
    }
    page
}

impl Stock {
    fn new(cells: impl Iterator<Item = (usize, UVec2)>) -> Self {
        let mut stock = Self::default();
        for (index, size) in cells {
            stock.0.entry(size.y).or_default().insert((size.x, Reverse(index)));
        }
        stock
    }

    /// The tallest cell that fits, and of those the widest, and of those the first.
    fn take(&mut self, room: UVec2) -> Option<(usize, UVec2)> {
        let (height, cell) = self.0.range(..=room.y).rev().find_map(|(&height, cells)| {
            Some((height, *cells.range(..=(room.x, Reverse(0))).next_back()?))
        })?;
        let cells = self.0.get_mut(&height)?;
        cells.remove(&cell);
        if cells.is_empty() {
            self.0.remove(&height);
        }
        Some((cell.1.0, UVec2::new(cell.0, height)))
    }
}
