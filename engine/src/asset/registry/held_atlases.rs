//! Atlases that a loaded map holds, so that they can be freed once it has been dropped.

use std::sync::{Arc, Weak};

use shipyard::EntityId;

use crate::asset::{Assets, AtlasId};

/// A token that keeps atlases registered until it is dropped.
pub(crate) struct AtlasHolder(#[expect(dead_code, reason = "it is only counted")] Arc<()>);

pub(crate) struct HeldAtlas {
    holder: Weak<()>,
    pub atlas: AtlasId,
    /// A sprite that was last seen to show the atlas.
    pub user: Option<EntityId>,
}

impl HeldAtlas {
    pub fn is_released(&self) -> bool {
        self.holder.strong_count() == 0
    }
}

impl Assets {
    pub(crate) fn hold(&mut self, atlases: &[AtlasId]) -> AtlasHolder {
        let holder = Arc::new(());
        let held = |&atlas| HeldAtlas { holder: Arc::downgrade(&holder), atlas, user: None };
        self.held_atlases.extend(atlases.iter().map(held));
        AtlasHolder(holder)
    }

    /// Makes an atlas that came with a [map](crate::Tilemap::atlases) last until it is
    /// [removed](Assets::remove), as any other does.
    pub fn keep(&mut self, atlas: AtlasId) {
        self.held_atlases.retain(|held| held.atlas != atlas);
    }
}
