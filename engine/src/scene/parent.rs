//! The transform hierarchy: the [`Parent`] component and the composition of transforms.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use glam::Vec2;
use shipyard::{Component, EntityId, Get, View};

use super::{SpriteRef, SpriteStorage};
use crate::asset::FrameBits;
use crate::base::error::{Error, error};
use crate::base::linking::LinkFlag;
use crate::base::math::Color;

/// Counts calls to [`Parent::new`]. If it grew no more than the storage did, links were only
/// appended, and [`Links::update_quickly`](super::Links::update_quickly) can skip most of them.
pub(super) static LINKS_MADE: AtomicUsize = AtomicUsize::new(0);

static ANY_TINTED: LinkFlag = LinkFlag::new();

/// Makes an entity part of another.
///
/// - Its sprite's position, rotation and scale are measured in the parent's. It is mirrored and
///   hidden with the parent. A parent with no sprite moves nothing. Its tint is its own, unless it
///   asks to [inherit](Parent::inherit_tint) one.
/// - On its parent's layer it paints right after the parent, or right before if its
///   [depth](crate::Sprite::depth) is negative, so a character sorts as one. Siblings go by depth.
///   On a [grouped](crate::Layer::grouped) layer that holds only within a group.
/// - It is despawned before the next fixed step or frame that follows its parent's end.
///
/// A [`Tilemap`](crate::Tilemap) moves and is hidden with its parent, and stays upright and of its own
/// size. Nothing is converted between the world and a [screen layer](crate::Layer::on_screen).
///
/// Entities that are their own ancestors are hidden, and the step reports it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Component)]
pub struct Parent {
    entity: EntityId,
    /// One byte, since every link may be compared in every frame.
    flags: u8,
}

impl Parent {
    const POSITION_ONLY: u8 = 1;
    const OPACITY: u8 = 2;
    const COLOR: u8 = 4;

    /// The component for a child of `parent`.
    pub fn new(parent: EntityId) -> Self {
        LINKS_MADE.fetch_add(1, Relaxed);
        Self { entity: parent, flags: 0 }
    }

    /// The component for a child that follows `parent` and is not turned, scaled or mirrored with
    /// it, as a health bar. Its position is an offset in the world's axes. It is still hidden,
    /// sorted and despawned with the parent.
    pub fn position_only(parent: EntityId) -> Self {
        Self { flags: Self::POSITION_ONLY, ..Self::new(parent) }
    }

    /// Has the child's tint, with its alpha, multiplied by the one that its parent is drawn with. Each
    /// sprite is still blended by itself, so parts that overlap show through one another as they fade.
    #[must_use]
    pub fn inherit_tint(self) -> Self {
        Self { flags: self.flags | Self::COLOR, ..self }.inherit_opacity()
    }

    /// As [`Parent::inherit_tint`], for the alpha alone.
    #[must_use]
    pub fn inherit_opacity(self) -> Self {
        ANY_TINTED.set();
        Self { flags: self.flags | Self::OPACITY, ..self }
    }

    /// As [`Self::any_made`], for those that inherit a tint or an opacity.
    #[inline]
    pub(crate) fn any_tinted() -> bool {
        ANY_TINTED.is_set()
    }

    /// False in a program that has made none. If it never can, the linker drops what this guards.
    pub(crate) fn any_made() -> bool {
        LINKS_MADE.load(Relaxed) != 0
    }

    /// The parent.
    pub fn get(self) -> EntityId {
        self.entity
    }

    /// Whether it was made by [`Parent::position_only`].
    pub fn is_position_only(self) -> bool {
        self.flags & Self::POSITION_ONLY != 0
    }

    /// Whether the child inherits an opacity, alone or as part of a tint.
    #[doc(hidden)] // For the oracle.
    pub fn inherits_opacity(self) -> bool {
        self.flags & Self::OPACITY != 0
    }

    /// Whether the child inherits a whole tint.
    #[doc(hidden)] // For the oracle.
    pub fn inherits_tint(self) -> bool {
        self.flags & Self::COLOR != 0
    }

    /// What a child that inherits something is drawn with.
    pub(crate) fn tint_of_child(self, own: Color, parent: Color) -> Color {
        own.times(if self.inherits_tint() { parent } else { Color { a: parent.a, ..Color::WHITE } })
    }
}

/// A sprite's transform (translation, rotation, scale), which is its children's coordinate space.
/// It has no shear: a rotated child of a non-uniformly scaled parent scales along its own axes.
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

    /// From a row's cells. A sprite that has a size in place of a scale does not scale its children.
    #[inline]
    pub fn new(origin: Vec2, rotation: f32, scale: Vec2, frame_bits: FrameBits) -> Self {
        let sign = |flag| if frame_bits.has(flag) { -1.0 } else { 1.0 };
        let scale = if frame_bits.has(FrameBits::SIZED) { Vec2::ONE } else { scale };
        Self {
            origin,
            rotation,
            scale: scale * Vec2::new(sign(FrameBits::FLIP_X), sign(FrameBits::FLIP_Y)),
        }
    }

    /// The direction of its x axis.
    #[inline]
    pub fn axis(self) -> Vec2 {
        if self.rotation == 0.0 { Vec2::X } else { Vec2::from_angle(self.rotation) }
    }

    /// Composes transforms: `self * inner`, where `inner` is local to `self`.
    #[inline]
    pub fn compose(self, inner: Self) -> Self {
        self.compose_along(self.axis(), inner)
    }

    /// The same, given [`Self::axis`].
    #[inline]
    pub fn compose_along(self, axis: Vec2, inner: Self) -> Self {
        let mut offset = inner.origin * self.scale;
        if self.rotation != 0.0 {
            offset = axis.rotate(offset);
        }
        let mirrored = self.scale.x * self.scale.y < 0.0;
        Self {
            origin: self.origin + offset,
            rotation: self.rotation + if mirrored { -inner.rotation } else { inner.rotation },
            scale: self.scale * inner.scale,
        }
    }

    /// The space that a child is measured in: `self`, or only its origin if the child is `upright`.
    #[inline]
    pub fn for_child(self, upright: bool) -> Self {
        if upright { Self { origin: self.origin, ..Self::WORLD } } else { self }
    }

    /// The transform of a child whose own is `local`.
    #[inline]
    pub fn child(self, local: Self, upright: bool) -> Self {
        self.for_child(upright).compose(local)
    }

    /// Its mirroring, as the flip flags of a sprite.
    #[inline]
    pub fn flips(self) -> FrameBits {
        FrameBits(0)
            .with(FrameBits::FLIP_X, self.scale.x < 0.0)
            .with(FrameBits::FLIP_Y, self.scale.y < 0.0)
    }

    /// The inverse of [`Self::compose`]: the origin and rotation of `outer`, made local to `self`.
    /// The origin is not finite if `self` has a scale of 0.
    pub fn local(self, outer: Self) -> (Vec2, f32) {
        let offset = Vec2::from_angle(-self.rotation).rotate(outer.origin - self.origin);
        let turn = outer.rotation - self.rotation;
        (offset / self.scale, if self.scale.x * self.scale.y < 0.0 { -turn } else { turn })
    }
}

/// Folds over the ancestors from the root down, as rendering does: composition without shear is not
/// associative. `None` past `most` ancestors (a cycle). Allocates only past 16.
pub(crate) fn fold_ancestors<T>(
    (entity, most): (EntityId, usize),
    parent_of: impl Fn(EntityId) -> Option<EntityId>,
    world: T,
    enter: impl FnMut(T, EntityId) -> T,
) -> Option<T> {
    let (mut near, mut far, mut count) = ([entity; 16], Vec::new(), 0);
    for ancestor in std::iter::successors(parent_of(entity), |&own| parent_of(own)) {
        if count == most {
            return None;
        }
        match near.get_mut(count) {
            Some(free) => *free = ancestor,
            None => far.push(ancestor),
        }
        count += 1;
    }
    Some(far.into_iter().rev().chain(near.into_iter().take(count).rev()).fold(world, enter))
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
        self.get(entity)?;
        let parent_of = |child| parents.get(child).ok().map(|parent| parent.entity);
        let enter = |outer: Space, own| {
            outer.child(self.space_of(own), parents.get(own).is_ok_and(|it| it.is_position_only()))
        };
        let outer = fold_ancestors((entity, parents.len()), parent_of, Space::WORLD, enter);
        let point = Space { origin: point, ..Space::WORLD };
        Ok(enter(outer.ok_or_else(|| cycle(entity))?, entity).compose(point).origin)
    }

    /// The tint that an entity is drawn with: its sprite's, or white if it has none, times what it
    /// [inherits](Parent::inherit_tint). A new [`Parent`] counts from the next system on.
    pub fn drawn_tint(&self, entity: EntityId) -> Color {
        let own = |it| self.find(it).map_or(Color::WHITE, |sprite| sprite.tint());
        if !Parent::any_tinted() {
            return own(entity);
        }
        let link_of = |it| self.links.link_of(it).filter(|link| link.inherits_opacity());
        let enter =
            |above, it| link_of(it).map_or(own(it), |link| link.tint_of_child(own(it), above));
        let parent_of = |it| link_of(it).map(Parent::get);
        let above = fold_ancestors((entity, self.links.len()), parent_of, Color::WHITE, enter);
        enter(above.unwrap_or(Color::WHITE), entity)
    }

    /// The space in the world that an entity's own transform is measured in.
    pub(crate) fn outer_space(&self, entity: EntityId) -> Result<Space, Error> {
        let enter = |outer: Space, own| outer.child(self.space_of(own), self.links.is_upright(own));
        Ok(self.links.fold(entity, Space::WORLD, enter)?.for_child(self.links.is_upright(entity)))
    }

    /// The transform that an entity applies to its children: the identity if it has no sprite.
    pub(crate) fn space_of(&self, entity: EntityId) -> Space {
        self.find(entity).map_or(Space::WORLD, Space::of)
    }
}

#[cold]
pub(crate) fn cycle(entity: EntityId) -> Error {
    error!(Invalid, "the parents of {entity:?} form a cycle")
}
