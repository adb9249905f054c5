//! What a snapshot's sprites inherit from their ancestors, and their places in the painting order.

use glam::Vec2;

use super::Slot;
use super::ancestors::Link;
use crate::asset::{FrameBits, Placement};
use crate::scene::Space;

/// What a sprite inherits from its ancestors.
#[derive(Clone, Copy)]
pub(super) struct Outer {
    pub space: Space,
    pub hidden: bool,
    /// Some ancestor is dynamic.
    pub is_dynamic: bool,
    /// The highest ancestor that has a sprite.
    pub root: Option<Slot>,
    /// The parent's place in its subtree, if it has a sprite.
    pub subtree: Option<Member>,
}

impl Outer {
    pub const WORLD: Self =
        Self { space: Space::WORLD, hidden: false, is_dynamic: false, root: None, subtree: None };
    /// For the entities in or under a cycle. The NaN keeps them out of every answer.
    pub const NOWHERE: Self = Self {
        space: Space { origin: Vec2::NAN, ..Space::WORLD },
        is_dynamic: true,
        ..Self::WORLD
    };

    #[inline(always)]
    pub fn through(self, link: Link) -> Self {
        Self { space: self.space.for_child(link.is_upright()), ..self }
    }

    /// The position and the placement in the world of a sprite that has these local ones.
    #[inline]
    pub fn place(&self, position: Vec2, local: Placement) -> (Vec2, Placement) {
        if self.root.is_none() {
            return (position, local);
        }
        let own = self.space.compose(space_of(position, local));
        let hidden = if self.hidden { FrameBits::HIDDEN } else { 0 };
        let frame_bits = FrameBits((local.frame_bits.0 ^ self.space.flips().0) | hidden);
        let scale = local.scale * self.space.scale.abs();
        (own.origin, Placement { frame_bits, rotation: own.rotation, scale, ..local })
    }
}

/// A place in a subtree, which paints as one.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Member {
    /// The highest ancestor that is reached without leaving the pack, and the links up to it.
    pub top: Slot,
    pub level: u32,
}

/// A sprite's place in the painting order of its layer.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Rank {
    pub pack: u32,
    pub key: u32,
    pub member: Member,
    pub slot: Slot,
}

impl Rank {
    /// Ascends in painting order, and is the same throughout a subtree.
    #[inline]
    pub fn of_subtree(&self) -> (u32, u32, Slot) {
        (self.pack, self.key, self.member.top)
    }
}

/// The dynamic slots, with the children that an ancestor makes so.
#[derive(Default)]
pub(super) struct Carried {
    pub dynamic: Vec<u64>,
    /// How many such children there are.
    pub count: usize,
}

/// What every ancestor passes down, for the chains that are too long to compose for each child.
#[derive(Default)]
pub(super) struct DeepChains {
    /// By entity index.
    pub passed: Vec<Option<Outer>>,
    pub stack: Vec<usize>,
}

#[inline(always)]
pub(super) fn space_of(
    origin: Vec2,
    Placement { frame_bits, rotation, scale, .. }: Placement,
) -> Space {
    Space::new(origin, rotation, scale, frame_bits)
}
