//! The small generational handles that stand for assets.

use bytemuck::{Pod, Zeroable};

/// A registered atlas, and so a group of sprites.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct AtlasId {
    pub(crate) slot: u16,
    pub(crate) generation: u16,
}

impl AtlasId {
    /// Holds [`FrameId::EMPTY`] and [`FrameId::WHITE`], and is never removed.
    pub(crate) const BUILT_IN: Self = Self { slot: 0, generation: 0 };
}

/// An [`AtlasId`] as a column holds it. Kept apart so that a game cannot forge a handle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct AtlasBits(u32);

impl From<AtlasId> for AtlasBits {
    #[inline]
    fn from(id: AtlasId) -> Self {
        Self(u32::from(id.generation) << 16 | u32::from(id.slot))
    }
}

impl AtlasBits {
    #[inline]
    pub fn id(self) -> AtlasId {
        AtlasId { slot: self.0 as u16, generation: (self.0 >> 16) as u16 }
    }
}

/// One picture of an atlas.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FrameId {
    pub(crate) atlas: AtlasId,
    /// An index into the frame table.
    pub(crate) index: u32,
}

impl FrameId {
    /// Draws nothing.
    pub(crate) const EMPTY: Self = Self { atlas: AtlasId::BUILT_IN, index: 0 };
    /// One white pixel, which needs no texture and so joins any draw.
    pub const WHITE: Self = Self { atlas: AtlasId::BUILT_IN, index: 1 };

    /// The atlas that the frame is in.
    pub fn atlas(self) -> AtlasId {
        self.atlas
    }
}

/// A registered [`Mesh`](crate::Mesh).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MeshId {
    pub(crate) slot: u32,
    pub(crate) generation: u32,
}

/// A registered animation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ClipId {
    /// Stored here so that spawning gets a sprite's atlas and first frame without borrowing
    /// `Assets`.
    pub(crate) first: FrameId,
    pub(crate) index: u32,
}

impl ClipId {
    /// The frame that the clip started on when it was registered. A reload does not change it.
    pub fn first_frame(self) -> FrameId {
        self.first
    }
}
