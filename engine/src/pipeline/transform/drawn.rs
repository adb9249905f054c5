//! Composes a sprite's drawn transform with its parent's, for both the stages and a game.

use glam::Vec2;
use shipyard::EntityId;

use super::interpolation::{Interpolated, change_of};
use crate::base::error::Error;
use crate::pack::Pack;
use crate::scene::fields::{JUMPED, MOTION_FLAGS};
use crate::scene::{Space, SpriteStorage};

/// Where a sprite is drawn in the world.
#[derive(Clone, Copy)]
pub(super) struct Drawn {
    /// Interpolated, and not rounded.
    pub exact: Space,
    pub position: Vec2,
}

impl Drawn {
    pub const WORLD: Self = Self { exact: Space::WORLD, position: Vec2::ZERO };

    /// The drawn transform of a child of `self`, from the child's local values.
    #[inline]
    pub fn compose(
        self,
        local: Space,
        (pack, row): (&Pack, usize),
        lag: f32,
        snapped: bool,
    ) -> Self {
        let travel: Vec2 = change_of(pack, row);
        let rotation = local.rotation.shown(change_of(pack, row), lag, false);
        let local = Space { origin: local.origin.shown(travel, lag, false), rotation, ..local };
        let inner = Space { origin: Vec2::ZERO, ..self.exact }.compose(local);
        let exact = Space { origin: self.exact.origin + inner.origin, ..inner };
        // Pixel snapping: round a resting child's offset, or it would jitter against its parent.
        // Round a moving child's world position instead, since two roundings would oscillate.
        let position = match snapped && travel != Vec2::ZERO {
            true => exact.origin,
            false => self.position + inner.origin.rounded(snapped),
        };
        Self { exact, position: position.rounded(snapped) }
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
    pub fn drawn_position(&self, entity: EntityId) -> Result<Vec2, Error> {
        self.get(entity)?;
        let outer = self.links.fold(entity, Drawn::WORLD, |outer, it| self.drawn_in(outer, it))?;
        Ok(self.drawn_in(outer, entity).position)
    }

    fn drawn_in(&self, outer: Drawn, entity: EntityId) -> Drawn {
        let outer = Drawn { exact: outer.exact.for_child(self.links.is_upright(entity)), ..outer };
        let Some((id, row)) = self.packs.locate(entity) else { return outer };
        let (pack, snapped) = (self.packs.get(id), self.snapped.get(id.index()) == Some(&true));
        let jumps =
            pack.column(MOTION_FLAGS)[row] & JUMPED != 0 && !self.is_jump_exempt(entity, pack, row);
        outer.compose(
            self.space_of(entity),
            (pack, row),
            if jumps { 0.0 } else { self.lag },
            snapped,
        )
    }

    /// Whether a row is exempt from jumping: it is in `camera_targets`, and within its travel limit.
    pub(super) fn is_jump_exempt(&self, entity: EntityId, pack: &Pack, row: usize) -> bool {
        let travel = change_of::<Vec2>(pack, row).abs();
        self.camera_targets
            .iter()
            .any(|&(target, stride)| target == entity && travel.cmplt(stride).all())
    }
}
