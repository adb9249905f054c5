//! Named rectangles that an artist draws over frames.

use glam::{IVec2, UVec2};

use super::{Borders, Region};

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
    pub(super) fn at(&self, frame: usize) -> Option<SliceKey> {
        let begun = self.keys.partition_point(|key| key.frame <= frame);
        self.keys[..begun].last().copied().filter(SliceKey::is_present)
    }

    /// The pixels under the slice where it first appears.
    pub(super) fn cut(&self, regions: &[Region]) -> Option<Region> {
        let key = self.keys.iter().find(|key| key.is_present())?;
        Some(regions.get(key.frame)?.cut(&self.name, key))
    }
}
