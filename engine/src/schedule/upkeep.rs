//! What is done between a game's systems, so that each sees the world as the others left it.

use shipyard::{AllStoragesViewMut, UniqueViewMut, World};

use super::hooks::{Hook, HookPoint};
use super::ownership::Ownership;
use super::relink::Relink;
use crate::base::error::Error;
use crate::scene::{ClipEvents, CommandQueue, Commands, Sprites};
use crate::spatial::Spatial;

#[derive(Default)]
pub(crate) struct Upkeep {
    /// Empty, and swapped with the world's while its requests are carried out.
    commands: CommandQueue,
    pub relink: Relink,
    pub(super) hooks: Vec<Hook>,
    pub(super) ownership: Ownership,
    /// The packs' count of them, when despawned sprites were last forgotten.
    removals: u64,
}

impl Upkeep {
    /// Carries out the commands, and [catches up](Self::catch_up).
    pub fn settle(&mut self, world: &World) -> Result<(), Error> {
        std::mem::swap(&mut self.commands, &mut *world.borrow::<Commands>()?);
        let caught_up = self.catch_up(world);
        std::mem::swap(&mut self.commands, &mut *world.borrow::<Commands>()?);
        caught_up
    }

    /// Takes in any change to the entities, and despawns the children of those that are gone.
    pub fn catch_up(&mut self, world: &World) -> Result<(), Error> {
        self.ownership.check(world)?;
        self.relink.apply(&mut self.commands, &mut *world.borrow::<AllStoragesViewMut>()?)?;
        self.forget_despawned(world)
    }

    /// See [`Engine::add_hook`](crate::Engine::add_hook).
    pub fn run_hooks(&mut self, world: &World, point: HookPoint) -> Result<(), Error> {
        for index in 0..self.hooks.len() {
            self.hooks[index](world, point).and(self.after_system(world, false, false))?;
        }
        Ok(())
    }

    /// The flags say whether the system could change parents, and despawn.
    pub fn after_system(
        &mut self,
        world: &World,
        relinks: bool,
        despawns: bool,
    ) -> Result<(), Error> {
        self.ownership.check(world)?;
        if relinks {
            self.relink.after_system(world, despawns)?;
        }
        self.forget_despawned(world)
    }

    fn forget_despawned(&mut self, world: &World) -> Result<(), Error> {
        let packs = &world.borrow::<Sprites>()?.packs;
        if std::mem::replace(&mut self.removals, packs.removals()) != packs.removals() {
            world.borrow::<UniqueViewMut<ClipEvents>>()?.forget_despawned(packs);
            world.borrow::<UniqueViewMut<Spatial>>()?.forget_despawned(packs);
        }
        Ok(())
    }
}
