//! Ties the sprite storage and the assets to one engine.
//!
//! Safe code can swap either with another engine's, or swap whole worlds. The stages' caches and
//! the GPU's buffers would then describe other rows and frames, so the engine refuses to use them.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use shipyard::{UniqueView, World};

use crate::asset::Assets;
use crate::base::error::{Error, error};
use crate::scene::Sprites;

pub(crate) struct Ownership {
    /// Differs between all the engines of a process.
    serial: u64,
    /// A frame has been made. Until then nothing is cached, so unclaimed values are accepted.
    pub is_fixed: bool,
}

impl Default for Ownership {
    fn default() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self { serial: NEXT.fetch_add(1, Relaxed), is_fixed: false }
    }
}

impl Ownership {
    /// Fails unless the world's sprites and assets are this engine's.
    pub fn check(&self, world: &World) -> Result<(), Error> {
        let (sprites, assets) = world.borrow::<(Sprites, UniqueView<Assets>)>()?;
        self.claim(&sprites.owner, "SpriteStorage").and(self.claim(&assets.owner, "Assets"))
    }

    fn claim(&self, owner: &OnceLock<u64>, name: &str) -> Result<(), Error> {
        let owner =
            if self.is_fixed { owner.get() } else { Some(owner.get_or_init(|| self.serial)) };
        if owner == Some(&self.serial) {
            return Ok(());
        }
        Err(error!(Stale, "the world's {name} was swapped or replaced: put the engine's own back"))
    }
}
