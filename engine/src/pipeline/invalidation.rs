//! Finds the changes that outdate whole layers, which no dirty mask tells of.

use shipyard::{Unique, UniqueView, UniqueViewMut};

use super::Settings;
use crate::asset::Assets;
use crate::frame::DrawPath;

/// The flags gather from one frame to the next, and sync clears them.
#[derive(Default, Unique)]
pub(crate) struct Invalidation {
    /// An atlas was removed or reloaded.
    pub atlases: bool,
    /// One of those was removed.
    pub meshes_or_materials: bool,
    pub path_changed: bool,
    /// The way that sprites take to the GPU now.
    pub path: DrawPath,
    /// Set by a backend that cannot draw instances.
    pub lacks_instancing: bool,
    /// The assets' counters, as they were last seen.
    revision: u64,
    removals: u64,
}

impl Invalidation {
    pub fn of_assets(&self) -> bool {
        self.atlases || self.meshes_or_materials
    }

    pub fn clear(&mut self) {
        (self.atlases, self.meshes_or_materials, self.path_changed) = Default::default();
    }
}

pub(crate) fn invalidate(
    assets: UniqueView<Assets>,
    settings: UniqueView<Settings>,
    mut own: UniqueViewMut<Invalidation>,
) {
    let own = &mut *own;
    let path = if own.lacks_instancing { DrawPath::Vertices } else { settings.path };
    own.path_changed |= std::mem::replace(&mut own.path, path) != path;
    own.atlases |= std::mem::replace(&mut own.revision, assets.revision()) != assets.revision();
    own.meshes_or_materials |=
        std::mem::replace(&mut own.removals, assets.removals) != assets.removals;
}
