//! Composes a sprite's drawn transform with its parent's, for both the stages and a game.

use glam::Vec2;
use shipyard::EntityId;

use super::interpolation::{Interpolated, change_of};
use crate::asset::FrameBits;
use crate::base::error::Error;
use crate::pack::{DirtyMask, Pack};
use crate::scene::fields::*;
use crate::scene::{Space, SpriteStorage};

/// Where a sprite is drawn in the world.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Drawn {
    /// Interpolated, and not rounded.
    pub exact: Space,
    /// That of `exact`, after [`Self::with_axis`].
    pub axis: Vec2,
    pub position: Vec2,
    pub is_hidden: bool,
}

/// A sprite as the game left it, and what the latest fixed step added.
pub(crate) struct Local {
    pub space: Space,
    pub travel: Vec2,
    pub spin: f32,
    pub is_hidden: bool,
}

impl Drawn {
    pub const WORLD: Self =
        Self { exact: Space::WORLD, axis: Vec2::X, position: Vec2::ZERO, is_hidden: false };
    /// For the sprites in a cycle of parents.
    pub const NOWHERE: Self = Self { is_hidden: true, ..Self::WORLD };

    /// Call it before composing with children, which then share one sine and cosine.
    #[inline]
    pub fn with_axis(self) -> Self {
        Self { axis: self.exact.axis(), ..self }
    }

    /// As [`Space::for_child`].
    #[inline]
    pub fn for_child(self, upright: bool) -> Self {
        if upright {
            Self { exact: self.exact.for_child(true), axis: Vec2::X, ..self }
        } else {
            self
        }
    }

    /// The drawn transform of a child of `self`.
    #[inline(always)]
    pub fn compose(
        self,
        Local { space, travel, spin, is_hidden }: Local,
        lag: f32,
        snapped: bool,
    ) -> Self {
        let (origin, rotation) =
            (space.origin.shown(travel, lag, false), space.rotation.shown(spin, lag, false));
        let outer = Space { origin: Vec2::ZERO, ..self.exact };
        let inner = outer.compose_along(self.axis, Space { origin, rotation, ..space });
        let exact = Space { origin: self.exact.origin + inner.origin, ..inner };
        // Pixel snapping: round a resting child's offset, or it would jitter against its parent.
        // Round a moving child's world position instead, since two roundings would oscillate.
        let position = match snapped && travel != Vec2::ZERO {
            true => exact.origin,
            false => self.position + inner.origin.rounded(snapped),
        };
        Self {
            exact,
            axis: Vec2::X,
            position: position.rounded(snapped),
            is_hidden: self.is_hidden | is_hidden,
        }
    }
}

impl SpriteStorage {
    /// Where in the world this frame draws an entity's pivot: through its parents, on its way
    /// between two [fixed steps](crate::Engine::on_fixed), and on the grid of a
    /// [pixel camera](crate::Camera::set_resolution). Put a label or a health bar there, from an
    /// update system. In a fixed system no sprite is on its way.
    ///
    /// ```
    /// # use bowsprite::prelude::*;
    /// # #[derive(Component)]
    /// # struct Health(f32);
    /// fn bars(healths: View<Health>, sprites: Sprites, mut canvas: UniqueViewMut<Canvas>) -> Result<(), Error> {
    ///     for (id, health) in healths.iter().with_id() {
    ///         let at = sprites.drawn_position(id)?;
    ///         canvas.on(Layer::new(9)).rect(Rect::new(at.x - 8.0, at.y - 20.0, 16.0 * health.0, 2.0), Color::RED);
    ///     }
    ///     Ok(())
    /// }
    /// ```
    ///
    /// # Errors
    /// If the entity has no sprite, or is its own ancestor.
    #[inline]
    pub fn drawn_position(&self, entity: EntityId) -> Result<Vec2, Error> {
        self.get(entity)?;
        Ok(self.drawn(entity)?.position)
    }

    /// An entity with no sprite is drawn where its parent is.
    pub(crate) fn drawn(&self, entity: EntityId) -> Result<Drawn, Error> {
        if self.links.link_of(entity).is_none() {
            return Ok(self.drawn_in(Drawn::WORLD, entity));
        }
        let enter = |outer: Drawn, it| {
            self.drawn_in(outer.with_axis().for_child(self.links.is_upright(it)), it)
        };
        Ok(enter(self.links.fold(entity, Drawn::WORLD, enter)?, entity))
    }

    #[inline(always)]
    fn drawn_in(&self, outer: Drawn, entity: EntityId) -> Drawn {
        let Some((id, row)) = self.packs.locate(entity) else { return outer };
        let (pack, snapped) = (self.packs.get(id), self.snapped.get(id.index()) == Some(&true));
        // A cell that was set since the last frame may be in a column that is not yet known as used.
        let is_flagged =
            pack.uses(MOTION_FLAGS) || pack.dirty_mask().has(DirtyMask::of(MOTION_FLAGS));
        let jumps = is_flagged
            && pack.column(MOTION_FLAGS)[row] & JUMPED != 0
            && !self.is_jump_exempt(entity, pack, row);
        let (frame_bits, rotation) = (pack.column(FRAME_BITS)[row], pack.column(ROTATION)[row]);
        let local = Local {
            space: Space::new(
                pack.column(POSITION)[row],
                rotation,
                pack.column(SCALE)[row],
                frame_bits,
            ),
            travel: change_of(pack, row),
            spin: change_of(pack, row),
            is_hidden: frame_bits.has(FrameBits::HIDDEN),
        };
        outer.compose(local, if jumps { 0.0 } else { self.lag }, snapped)
    }

    /// Whether a row is exempt from jumping: it is in `camera_targets`, and within its travel limit.
    pub(super) fn is_jump_exempt(&self, entity: EntityId, pack: &Pack, row: usize) -> bool {
        let travel = change_of::<Vec2>(pack, row).abs();
        self.camera_targets
            .iter()
            .any(|&(target, stride)| target == entity && travel.cmplt(stride).all())
    }
}
