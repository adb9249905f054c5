//! Tells a game where a sprite is about to be drawn, by the arithmetic of the transform stages.

use glam::Vec2;
use shipyard::EntityId;

use super::interpolation::{Interpolated, change_of};
use crate::base::error::Error;
use crate::scene::fields::JUMPED;
use crate::scene::{Space, SpriteStorage};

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
        let outer = self.links.around(entity, |ancestor| self.drawn_space(ancestor))?;
        Ok(outer.holding(self.drawn_space(entity)).origin.rounded(self.is_snapped(entity)))
    }

    /// In its parent.
    fn drawn_space(&self, entity: EntityId) -> Space {
        let Space { origin, rotation, scale } = self.space_of(entity);
        let Some((pack, row)) = self.packs.locate(entity) else { return Space::WORLD };
        let pack = self.packs.get(pack);
        let lag = if pack.column(JUMPED)[row] == 0 { self.lag } else { 0.0 };
        Space {
            origin: origin.shown(change_of(pack, row), lag, self.is_snapped(entity)),
            rotation: rotation.shown(change_of(pack, row), lag, false),
            scale,
        }
    }

    fn is_snapped(&self, entity: EntityId) -> bool {
        self.packs.locate(entity).is_some_and(|(id, _)| self.snapped.get(id.index()) == Some(&true))
    }
}
