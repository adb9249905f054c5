//! What is done between a game's systems, so that each sees the world as the others left it.

use shipyard::{AllStoragesViewMut, UniqueViewMut, View, World};

use super::ownership::Ownership;
use crate::base::error::Error;
use crate::scene::{ClipEvents, CommandQueue, Commands, Orphans, Parent, Sprites, SpritesMut};
use crate::spatial::Spatial;

#[derive(Default)]
pub(crate) struct Upkeep {
    /// Empty, and swapped with the world's while its requests are carried out.
    commands: CommandQueue,
    orphans: Orphans,
    pub(super) ownership: Ownership,
    /// The packs' count of them, when despawned sprites were last forgotten.
    removals: u64,
}

impl Upkeep {
    /// Carries out the commands, and then [catches up](Self::catch_up).
    pub fn settle(&mut self, world: &World) -> Result<(), Error> {
        let mut storages = world.borrow::<AllStoragesViewMut>()?;
        std::mem::swap(&mut self.commands, &mut *storages.borrow::<Commands>()?);
        self.commands.apply(&mut storages);
        std::mem::swap(&mut self.commands, &mut *storages.borrow::<Commands>()?);
        drop(storages);
        self.catch_up(world)
    }

    /// Takes in any change to the entities: despawns the children of those that are gone, and does
    /// what follows a system that can change parents.
    pub fn catch_up(&mut self, world: &World) -> Result<(), Error> {
        if !world.borrow::<View<Parent>>()?.is_empty() {
            self.ownership.check(world)?;
            self.orphans.despawn(&mut *world.borrow::<AllStoragesViewMut>()?);
        }
        self.after_system(world, true)
    }

    /// `relinks` says whether the system could change parents.
    pub fn after_system(&mut self, world: &World, relinks: bool) -> Result<(), Error> {
        self.ownership.check(world)?;
        if relinks {
            let (mut sprites, parents) = world.borrow::<(SpritesMut, View<Parent>)>()?;
            sprites.links.update(&parents);
        }
        let packs = &world.borrow::<Sprites>()?.packs;
        if std::mem::replace(&mut self.removals, packs.removals()) != packs.removals() {
            world.borrow::<UniqueViewMut<ClipEvents>>()?.forget_despawned(packs);
            world.borrow::<UniqueViewMut<Spatial>>()?.forget_despawned(packs);
        }
        Ok(())
    }
}
