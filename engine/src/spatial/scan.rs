//! Lists the sprites of a snapshot that pass a filter: to answer one query, or to fill a grid.

use glam::Vec2;

use super::Slot;
use super::ancestors::Link;
use super::grid::Item;
use super::snapshot::Snapshot;
use crate::base::cpu::vectorized;
use crate::base::math::Rect;
use crate::pack::rows_in;
use crate::scene::Space;

/// What a query makes of a sprite that has another among its ancestors.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Children {
    #[default]
    Kept,
    LeftOut,
    AsRoots,
}

/// Which sprites are listed, and how.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Filter {
    /// A sprite must be in one of these categories.
    pub mask: Option<u32>,
    pub children: Children,
    /// The query is of boxes and not of positions, so each item needs its reach.
    pub boxes: bool,
}

impl Filter {
    #[inline(always)]
    pub fn passes(self, categories: u32) -> bool {
        self.mask.is_none_or(|mask| mask & categories != 0)
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Part {
    Dynamic,
    Settled,
}

impl Snapshot {
    /// Calls `visit` with each sprite of a part that may reach `area`, which is not inside out.
    /// Sprites that have been despawned since are listed too.
    #[inline(always)]
    pub fn scan(&self, filter: Filter, part: Part, area: Rect, mut visit: impl FnMut(Item)) {
        let (columns, dynamic) = (&self.columns, self.dynamic());
        let inverted = if part == Part::Settled { u64::MAX } else { 0 };
        let is_near = |position: Vec2, reach: f32| {
            area.expanded(Vec2::splat(reach)).contains(position) && position.is_finite()
        };
        let reach = |slot, outer: &Space| if filter.boxes { self.reach(slot, outer) } else { 0.0 };
        // Siblings are mostly neighbours, so the last parent is kept.
        let mut last = (Link::NONE, Space::WORLD, None);
        for (word, dynamic) in dynamic[..self.own_slots() / 64].iter().enumerate() {
            let (present, linked) =
                (columns.live[word] & (dynamic ^ inverted), columns.linked[word]);
            if present == 0 {
                continue;
            }
            let matching = filter.mask.map_or(u64::MAX, |mask| self.matching(word, mask));
            for slot in rows_in(word, present & matching & !linked) {
                let (position, slot) = (columns.positions[slot], slot as Slot);
                let reach = reach(slot, &Space::WORLD);
                if is_near(position, reach) {
                    visit(Item { position, slot, reach });
                }
            }
            let as_roots = filter.children == Children::AsRoots;
            for slot in rows_in(word, present & linked & if as_roots { u64::MAX } else { matching })
            {
                let (origin, slot) = (columns.positions[slot], slot as Slot);
                let link = columns.links.get(slot);
                if link != last.0 {
                    let outer = self.outer_through(link);
                    last = (link, outer.space, outer.root);
                }
                let (_, outer, root) = last;
                let passes = match filter.children {
                    Children::Kept => true,
                    Children::LeftOut => root.is_none(),
                    Children::AsRoots => {
                        filter.passes(columns.categories.get(root.unwrap_or(slot)))
                    }
                };
                if !passes {
                    continue;
                }
                // However the parent is turned, the child is this near it. That saves most sines.
                let (reach, arm) =
                    (reach(slot, &outer), (origin * outer.scale).abs().element_sum());
                let rounding = outer.origin.abs().max_element() * 1e-6;
                if is_near(outer.origin, reach + arm * 1.001 + rounding) {
                    let position = outer.compose(Space { origin, ..Space::WORLD }).origin;
                    if is_near(position, reach) {
                        visit(Item { position, slot, reach });
                    }
                }
            }
        }
    }

    /// A bit for each of the 64 slots from `64 * word` that is in a category of the mask.
    #[inline]
    fn matching(&self, word: usize, mask: u32) -> u64 {
        let (words, _) = self.columns.categories.as_slice().as_chunks::<64>();
        words.get(word).map_or(0, |categories| {
            vectorized(
                #[inline(always)]
                || {
                    let bits = categories.iter().enumerate();
                    bits.fold(0, |all, (i, own)| all | u64::from(own & mask != 0) << i)
                },
            )
        })
    }
}
