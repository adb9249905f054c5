//! A snapshot's copy of the parent links: only those that lead up from its layer.

use bytemuck::{Pod, Zeroable};
use shipyard::EntityId;

use super::{NO_SLOT, Slot};
use crate::scene::Links;

/// One more than the parent's entity index, or 0. The top bit is set for an upright child.
#[derive(Clone, Copy, Default, PartialEq, Pod, Zeroable)]
#[repr(transparent)]
pub(super) struct Link(u32);

impl Link {
    pub const NONE: Self = Self(0);
    const UPRIGHT: u32 = 1 << 31;

    pub fn of(child: EntityId, links: &Links) -> Self {
        links.parent_of(child).map_or(Self::NONE, |parent| {
            Self(parent.index() as u32 + 1 + u32::from(links.is_upright(child)) * Self::UPRIGHT)
        })
    }

    /// The parent's entity index.
    #[inline]
    pub fn parent(self) -> Option<usize> {
        (self.0 & !Self::UPRIGHT).checked_sub(1).map(|index| index as usize)
    }

    #[inline]
    pub fn is_upright(self) -> bool {
        self.0 & Self::UPRIGHT != 0
    }
}

#[derive(Clone, Copy)]
pub(super) struct Ancestor {
    pub entity: EntityId,
    /// Where its sprite was last seen. It is stale if the sprite has been removed.
    pub slot: Slot,
    pub link: Link,
}

/// By entity index. Invariant: the parent of every entry, and of every sprite of the layer, has an
/// entry. One that is no longer an ancestor stays until its index is used again.
#[derive(Default)]
pub(super) struct Ancestors(pub Vec<Ancestor>);

impl Ancestors {
    #[inline]
    pub fn get_mut(&mut self, entity: EntityId) -> Option<&mut Ancestor> {
        self.0.get_mut(entity.uindex()).filter(|own| own.entity == entity)
    }

    /// Adds the ancestors of `child` that have no entry.
    pub fn add_above(
        &mut self,
        mut child: EntityId,
        links: &Links,
        mut slot_of: impl FnMut(EntityId) -> Slot,
    ) {
        while let Some(entity) = links.parent_of(child).filter(|&it| self.get_mut(it).is_none()) {
            if self.0.len() <= entity.uindex() {
                let none = Ancestor { entity: EntityId::dead(), slot: NO_SLOT, link: Link::NONE };
                self.0.resize(entity.uindex() + 1, none);
            }
            self.0[entity.uindex()] =
                Ancestor { entity, slot: slot_of(entity), link: Link::of(entity, links) };
            child = entity;
        }
    }
}
