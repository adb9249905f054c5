//! Entities that belong to others.

use glam::Vec2;
use shipyard::all_storages::AllStorages;
use shipyard::{Component, EntitiesView, EntityId, Get, IntoIter, View};

use super::{SpriteRef, SpriteStorage};
use crate::error::{Error, error};

/// Makes an entity part of another.
///
/// - Its sprite's position, rotation and scale are measured in the parent's. It is mirrored and
///   hidden with the parent. A parent with no sprite moves nothing.
/// - On its parent's layer it paints right after the parent, or right before if its
///   [depth](crate::Sprite::depth) is negative, so a character sorts as one. Siblings go by depth.
///   On a [grouped](crate::Layer::grouped) layer that holds only within a group.
/// - It is despawned before the next fixed step or frame that follows its parent's end.
///
/// Only sprites are placed: a [`Tilemap`](crate::Tilemap) does not follow its parent, and nothing is
/// converted between the world and a [screen layer](crate::Layer::on_screen).
///
/// Entities that are their own ancestors are hidden, and the step reports it. Each frame looks at
/// every child, moved or not.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Component)]
pub struct Parent(EntityId);

impl Parent {
    /// The component for a child of `parent`.
    pub fn new(parent: EntityId) -> Self {
        crate::linked::FAMILIES.link();
        Self(parent)
    }

    /// The parent.
    pub fn get(self) -> EntityId {
        self.0
    }
}

/// The space in which the children of a sprite are measured. It has no shear: a child that is
/// turned in a stretched parent is stretched along its own axes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Space {
    pub origin: Vec2,
    pub rotation: f32,
    /// Negative where it is mirrored.
    pub scale: Vec2,
}

impl Space {
    pub const WORLD: Self = Self { origin: Vec2::ZERO, rotation: 0.0, scale: Vec2::ONE };

    pub fn of(sprite: SpriteRef) -> Self {
        let sign = |flipped| if flipped { -1.0 } else { 1.0 };
        let scale = sprite.scale() * Vec2::new(sign(sprite.flip_x()), sign(sprite.flip_y()));
        Self { origin: sprite.position(), rotation: sprite.rotation(), scale }
    }

    /// A space that is measured in this one, measured in what this one is.
    pub fn holding(self, inner: Self) -> Self {
        let mut offset = inner.origin * self.scale;
        if self.rotation != 0.0 {
            offset = Vec2::from_angle(self.rotation).rotate(offset);
        }
        let mirrored = self.scale.x * self.scale.y < 0.0;
        Self {
            origin: self.origin + offset,
            rotation: self.rotation + if mirrored { -inner.rotation } else { inner.rotation },
            scale: self.scale * inner.scale,
        }
    }
}

impl SpriteStorage {
    /// Where a point that is measured from a sprite's pivot, such as a gun's muzzle, is in the
    /// world now, through all the sprite's ancestors.
    ///
    /// # Errors
    /// If the entity has no sprite, or is its own ancestor.
    pub fn to_world(
        &self,
        entity: EntityId,
        point: Vec2,
        parents: &View<Parent>,
    ) -> Result<Vec2, Error> {
        // From the root down, as the sprites are drawn, which without shear is not the same as
        // from the point up. Only a line of more than 16 ancestors allocates.
        let (mut near, mut far, mut count) = ([Space::WORLD; 16], Vec::new(), 0);
        let (own, mut ancestor) = (Space::of(self.get(entity)?), entity);
        while let Ok(&Parent(parent)) = parents.get(ancestor) {
            if count == parents.len() {
                return Err(cycle(ancestor));
            }
            let space = self.get(parent).map_or(Space::WORLD, Space::of);
            match near.get_mut(count) {
                Some(free) => *free = space,
                None => far.push(space),
            }
            (ancestor, count) = (parent, count + 1);
        }
        let line = far.into_iter().rev().chain(near.into_iter().take(count).rev());
        let point = Space { origin: point, ..Space::WORLD };
        Ok(line.chain([own, point]).fold(Space::WORLD, Space::holding).origin)
    }
}

#[cold]
pub(crate) fn cycle(entity: EntityId) -> Error {
    error!(Invalid, "the parents of {entity:?} form a cycle")
}

/// Despawns the descendants of the entities that are gone. It keeps its memory.
#[derive(Default)]
pub(crate) struct Orphans {
    /// Each parent's bits, with a child.
    links: Vec<(u64, EntityId)>,
    doomed: Vec<EntityId>,
}

impl Orphans {
    pub fn despawn(&mut self, storages: &mut AllStorages) {
        let Self { links, doomed } = self;
        storages.run(|entities: EntitiesView, parents: View<Parent>| {
            let children = || parents.iter().with_id();
            let orphans = children().filter(|(_, parent)| !entities.is_alive(parent.0));
            doomed.extend(orphans.map(|(child, _)| child));
            links.clear();
            if !doomed.is_empty() {
                links.extend(children().map(|(child, parent)| (parent.0.inner(), child)));
                links.sort_unstable_by_key(|(parent, child)| (*parent, child.inner()));
            }
        });
        while let Some(entity) = doomed.pop() {
            let first = links.partition_point(|(parent, _)| *parent < entity.inner());
            let children = links[first..].iter().take_while(|link| link.0 == entity.inner());
            doomed.extend(children.map(|(_, child)| child));
            storages.delete_entity(entity);
        }
    }
}
