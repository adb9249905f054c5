//! Packs pages into the layers of a few texture arrays, so that one draw can sample them all.
//!
//! - **Waste.** A new array is about half full or better, and one that falls under a third is packed
//!   again. Pages that would fill layers badly get an array of their own size. Both rules allow
//!   [`SLACK`], and give way only if the pages would otherwise need more than [`MAX_ARRAYS`].
//! - **Uploads.** An array cannot grow. New pages that fit in none make a new one, together with the
//!   arrays that are not much larger, as in a log-structured merge. So a page is uploaded O(log n)
//!   times, and a small one never moves large ones.

use std::collections::BinaryHeap;

use glam::UVec2;
use guillotiere::{AllocId, AtlasAllocator, Size};

use super::texture::Texture;
use crate::asset::PageId;

pub(super) const MAX_ARRAYS: usize = 6;
/// What OpenGL 3 and WebGL 2 guarantee.
const MAX_LAYERS: u64 = 256;
/// 512 MiB. Some drivers refuse a texture of 1 GiB.
const MAX_PIXELS: u64 = 1 << 27;
/// 4 MiB, in pixels: too little to be worth another array.
const SLACK: u64 = 1 << 20;
/// An array merges with new pages if it holds at most this many times their pixels.
const MERGE_RATIO: u64 = 4;

/// A page that needs a place. They are ordered by area.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Item {
    pixels: u64,
    pub id: PageId,
    size: [u32; 2],
    pub levels: u32,
}

impl Item {
    pub fn new(id: PageId, size: UVec2, levels: u32) -> Self {
        Self { pixels: area(size), id, size: size.into(), levels }
    }
}

pub(super) struct Member {
    pub item: Item,
    pub origin: UVec2,
    allocation: AllocId,
}

struct Layer {
    space: AtlasAllocator,
    members: Vec<Member>,
}

impl Layer {
    fn used(&self) -> u64 {
        self.members.iter().map(|member| member.item.pixels).sum()
    }
}

pub(super) struct Array {
    /// Of a layer. It and every origin are multiples of 2 to the power of `levels`.
    pub size: UVec2,
    pub levels: u32,
    layers: Vec<Layer>,
    /// `None` in an array that is new.
    pub texture: Option<Texture>,
}

impl Array {
    pub fn layer_count(&self) -> u32 {
        self.layers.len() as u32
    }

    /// Each with its layer.
    pub fn members(&self) -> impl Iterator<Item = (u32, &Member)> {
        (0..).zip(&self.layers).flat_map(|(i, layer)| layer.members.iter().map(move |it| (i, it)))
    }

    fn used(&self) -> u64 {
        self.layers.iter().map(Layer::used).sum()
    }

    fn is_sparse(&self) -> bool {
        let used = self.used();
        used == 0 || area(self.size) * self.layers.len() as u64 > 3 * used + SLACK
    }

    /// Mipmaps would add a third to the pages that have none, so those are kept apart.
    fn is_of_kind(&self, item: &Item) -> bool {
        (item.levels > 0) == (self.levels > 0)
    }

    /// Puts the item in the first layer that has room, adding one if there are fewer than `most`.
    fn insert(&mut self, item: Item, most: usize) -> bool {
        let size = UVec2::from(item.size).map(|side| side.next_multiple_of(1 << self.levels));
        if !self.is_of_kind(&item) || item.levels > self.levels || size.cmpgt(self.size).any() {
            return false;
        }
        let [size, whole] = [size, self.size].map(|of| Size::new(of.x as i32, of.y as i32));
        (0..most.max(self.layers.len())).any(|i| {
            if i == self.layers.len() {
                self.layers.push(Layer { space: AtlasAllocator::new(whole), members: Vec::new() });
            }
            let Layer { space, members } = &mut self.layers[i];
            let Some(found) = space.allocate(size) else { return false };
            let origin = UVec2::from(found.rectangle.min.to_u32().to_array());
            members.push(Member { item, origin, allocation: found.id });
            true
        })
    }

    /// Returns whether it had any of them.
    fn remove(&mut self, is_gone: &dyn Fn(PageId) -> bool) -> bool {
        let before = self.used();
        for Layer { space, members } in &mut self.layers {
            members.retain(|member| {
                let stays = !is_gone(member.item.id);
                if !stays {
                    space.deallocate(member.allocation);
                }
                stays
            });
        }
        self.used() != before
    }

    /// Takes what fits of `items`, first fit decreasing, and gives back what lies on layers that
    /// are under half full. Each step of `leniency` allows more waste and more layers.
    fn fill(&mut self, items: &mut Vec<Item>, leniency: u32) {
        let whole = area(self.size);
        let most = ((MAX_PIXELS << leniency) / whole).clamp(1, MAX_LAYERS) as usize;
        offer(items, &mut |item| self.insert(item, most));
        let good: u64 = self.layers.iter().map(Layer::used).filter(|used| 2 * used >= whole).sum();
        let mut allowance = (SLACK << (2 * leniency)).max(good / 8);
        self.layers.retain(|layer| {
            let free = whole - layer.used();
            let cost = if 2 * free > whole { free } else { 0 };
            let Some(rest) = allowance.checked_sub(cost) else {
                items.extend(layer.members.iter().map(|member| member.item));
                return false;
            };
            allowance = rest;
            true
        });
    }

    /// A new array that takes at least one of `items`, unless there are none.
    fn taking(items: &mut Vec<Item>, leniency: u32) -> Option<Self> {
        let largest = *items.iter().max()?;
        let empty = |size, levels| Self { size, levels, layers: Vec::new(), texture: None };
        let mut exact = empty(largest.size.into(), largest.levels);
        let (mut size, mut levels, mut pixels) = (exact.size, 0, 0);
        for item in items.iter().filter(|item| exact.is_of_kind(item)) {
            (size, levels) = (size.max(item.size.into()), levels.max(item.levels));
            pixels += item.pixels;
        }
        // Many small pages would run out of layers. Every GPU with arrays takes a side of 1,024.
        while pixels > 32 * area(size) && size.min_element() <= 512 {
            size *= if size.x < size.y { UVec2::new(2, 1) } else { UVec2::new(1, 2) };
        }
        let mut wide = empty(size.map(|side| side.next_multiple_of(1 << levels)), levels);
        wide.fill(items, leniency);
        if !wide.layers.is_empty() {
            return Some(wide);
        }
        exact.fill(items, leniency);
        Some(exact)
    }
}

/// Takes out the pages that are gone, and gives each of `items` a place. Returns those for which
/// even the largest arrays have no room.
#[cold]
pub(super) fn arrange(
    arrays: &mut Vec<Array>,
    is_gone: &dyn Fn(PageId) -> bool,
    mut items: Vec<Item>,
) -> Vec<Item> {
    let has_shrunk: Vec<_> = arrays.iter_mut().map(|array| array.remove(is_gone)).collect();
    offer(&mut items, &mut |item| arrays.iter_mut().any(|array| array.insert(item, 0)));
    for i in (0..arrays.len()).rev() {
        if has_shrunk[i] && arrays[i].is_sparse() {
            dissolve(arrays, i, &mut items);
        }
    }
    loop {
        let most = (MERGE_RATIO * items.iter().map(|item| item.pixels).sum::<u64>()).max(SLACK);
        let merges =
            |array: &Array| array.used() <= most && items.iter().any(|item| array.is_of_kind(item));
        let Some(i) = arrays.iter().position(merges) else { break };
        dissolve(arrays, i, &mut items);
    }
    let mut leniency = 0;
    loop {
        let (kept, mut rest) = (arrays.len(), items.clone());
        arrays.extend((kept..MAX_ARRAYS).map_while(|_| Array::taking(&mut rest, leniency)));
        if rest.is_empty() || leniency == 12 {
            return rest;
        }
        arrays.truncate(kept);
        match (0..kept).min_by_key(|&i| arrays[i].used()) {
            Some(smallest) => dissolve(arrays, smallest, &mut items),
            None => leniency += 1,
        }
    }
}

fn dissolve(arrays: &mut Vec<Array>, index: usize, items: &mut Vec<Item>) {
    items.extend(arrays.remove(index).members().map(|(_, member)| member.item));
}

/// Offers the items, largest first, and keeps those that are not taken.
fn offer(items: &mut Vec<Item>, take: &mut dyn FnMut(Item) -> bool) {
    // A heap is less code than a sort.
    let mut heap = BinaryHeap::from(std::mem::take(items));
    items.extend(std::iter::from_fn(|| heap.pop()).filter(|&item| !take(item)));
}

fn area(size: UVec2) -> u64 {
    u64::from(size.x) * u64::from(size.y)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn add(arrays: &mut Vec<Array>, first: u16, sizes: &[(u32, u32)]) {
        let items = (first..).zip(sizes).map(|(id, &size)| Item::new(PageId(id), size.into(), 0));
        assert!(arrange(arrays, &|_| false, items.collect()).is_empty());
    }

    fn shapes(arrays: &[Array]) -> Vec<[u32; 3]> {
        arrays.iter().map(|array| [array.size.x, array.size.y, array.layer_count()]).collect()
    }

    #[test]
    fn odd_shapes_get_arrays_of_their_own_size() {
        for (sizes, expected) in [
            (vec![(2048, 2048); 33], vec![[2048, 2048, 32], [2048, 2048, 1]]),
            (vec![(8192, 64), (64, 4096)], vec![[8192, 64, 1], [64, 4096, 1]]),
            (
                [vec![(2048, 2048)], vec![(1100, 1100); 20]].concat(),
                vec![[2048, 2048, 1], [1100, 1100, 20]],
            ),
            (vec![(2, 2); 4096], vec![[16, 32, 32]]),
        ] {
            let mut arrays = Vec::new();
            add(&mut arrays, 0, &sizes);
            assert_eq!(shapes(&arrays), expected);
        }
    }

    #[test]
    fn a_small_page_moves_no_large_one_and_the_arrays_stay_few() {
        let mut arrays = Vec::new();
        add(&mut arrays, 0, &[(2048, 2048); 8]);
        add(&mut arrays, 8, &[(128, 128)]);
        assert_eq!(shapes(&arrays), [[2048, 2048, 8], [128, 128, 1]]);
        for id in 9..200 {
            add(&mut arrays, id, &[(2048, 2048)]);
        }
        assert_eq!(arrays.iter().flat_map(Array::members).count(), 200);
        assert!(arrays.len() <= MAX_ARRAYS);
    }

    #[test]
    fn pages_never_overlap_and_waste_is_bounded_through_churn() {
        for seed in 0..20 {
            let (mut rng, mut arrays) = (fastrand::Rng::with_seed(seed), Vec::new());
            let (mut live, mut ids) = (Vec::<PageId>::new(), (0..).map(PageId));
            for _ in 0..30 {
                let share = rng.f32().powi(3);
                let gone: Vec<_> = live.extract_if(.., |_| rng.f32() < share).collect();
                let items = ids.by_ref().take(rng.usize(..20)).map(|id| {
                    let (levels, longest) = ([0, 0, 2, 4][rng.usize(..4)], 64 << rng.u32(..7));
                    let size = UVec2::from([(); 2].map(|()| rng.u32(1..=longest >> levels)));
                    Item::new(id, size << levels, levels)
                });
                let items: Vec<_> = items.collect();
                live.extend(items.iter().map(|item| item.id));
                assert!(arrange(&mut arrays, &|id| gone.contains(&id), items).is_empty());

                let mut held: Vec<_> =
                    arrays.iter().flat_map(Array::members).map(|it| it.1.item.id).collect();
                held.sort();
                assert!(held == live && arrays.len() <= MAX_ARRAYS);
                for array in &arrays {
                    for (layer, a) in array.members() {
                        let end = |of: &Member| of.origin + UVec2::from(of.item.size);
                        assert!(end(a).cmple(array.size).all());
                        assert_eq!(a.origin % (1 << a.item.levels), UVec2::ZERO);
                        let overlaps = |(other, b): &(u32, &Member)| {
                            *other == layer
                                && a.origin.max(b.origin).cmplt(end(a).min(end(b))).all()
                        };
                        assert_eq!(array.members().filter(overlaps).count(), 1);
                    }
                }
                let all: u64 = arrays.iter().map(|it| area(it.size) * it.layers.len() as u64).sum();
                let used: u64 = arrays.iter().map(Array::used).sum();
                assert!(all <= 3 * used + SLACK * MAX_ARRAYS as u64, "seed {seed}");
            }
        }
    }
}
