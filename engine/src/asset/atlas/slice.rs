//! Named rectangles that an artist draws over frames.

use glam::{IVec2, UVec2};

use super::mips::levels_of_part;
use crate::asset::{Borders, Region};

/// A named rectangle, which may move from frame to frame: a hit box, or a piece of an interface.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Slice {
    /// Unique in its atlas.
    pub name: String,
    /// In order of frame. Each holds until the next.
    pub keys: Vec<SliceKey>,
}

/// Where a [`Slice`] lies, in pixels of the upright, untrimmed frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SliceKey {
    /// The place in the atlas of the first frame that this holds for.
    pub frame: usize,
    /// From the frame's top left. It may lie outside the frame.
    pub origin: IVec2,
    /// A side of 0 means that the slice is absent.
    pub size: UVec2,
    /// Set for a nine-slice.
    pub borders: Option<Borders>,
    /// From `origin`.
    pub pivot: Option<IVec2>,
}

impl SliceKey {
    fn is_present(&self) -> bool {
        self.size.min_element() > 0
    }
}

impl Slice {
    pub(in crate::asset) fn at(&self, frame: usize) -> Option<SliceKey> {
        let begun = self.keys.partition_point(|key| key.frame <= frame);
        self.keys[..begun].last().copied().filter(SliceKey::is_present)
    }

    /// The pixels under the slice where it first appears, and how many of the frames' mip `levels`
    /// they can use.
    pub(in crate::asset) fn cut(&self, regions: &[Region], levels: u32) -> Option<(Region, u32)> {
        let key = self.keys.iter().find(|key| key.is_present())?;
        let whole = regions.get(key.frame)?;
        let part = whole.cut(&self.name, key);
        let start = part.area.origin() - whole.area.origin();
        let levels = levels_of_part(levels, start, part.area.size(), whole.area.size());
        Some((part, levels))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::asset::testing::shown;
    use crate::{Assets, Atlas, Color, Image, PixelRect, Turn};

    #[test]
    fn a_cutout_is_the_pixels_under_its_slice_however_the_frame_is_stored() {
        let mut random = fastrand::Rng::with_seed(1);
        let page = Image::from_fn(9, 9, |x, y| Color::rgb(x as u8, y as u8, 1)).unwrap();
        for _ in 0..2000 {
            let mut pair = |from, to| IVec2::new(random.i32(from..to), random.i32(from..to));
            let (offset, origin, size) = (pair(0, 4), pair(-3, 9), pair(1, 9).as_uvec2());
            let area = PixelRect::new(1, 2, 3, 4);
            let mut region = Region::new("frame", area).trimmed(offset, UVec2::splat(8));
            let turns = [None, Some(Turn::Clockwise), Some(Turn::CounterClockwise)];
            region.turn = random.choice(turns).unwrap();
            let key = SliceKey { frame: 0, origin, size, borders: None, pivot: None };
            let mut atlas = Atlas::regions(page.clone(), [region]);
            atlas.slices.push(Slice { name: "slice".to_owned(), keys: vec![key] });

            let mut assets = Assets::default();
            let atlas = assets.add(atlas).unwrap();
            let whole = shown(&assets, assets.frame_at(atlas, 0).unwrap());
            let under = Image::from_fn(size.x, size.y, |x, y| {
                let at = UVec2::new(x, y).wrapping_add_signed(origin);
                whole.get(at.x, at.y).unwrap_or(Color::CLEAR)
            });
            let cutout = shown(&assets, assets.slice_frame(atlas, "slice").unwrap());
            assert_eq!(cutout.pixels(), under.unwrap().pixels(), "{key:?}");
        }
    }
}
