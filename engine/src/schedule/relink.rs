//! Keeps the sprite storage's [`Links`](crate::scene::Links) equal to the [`Parent`] components, and
//! despawns children with their parents.
//!
//! Comparing every link is needed only after a game's own code could have edited them. Commands name
//! the entities that they change, and cost only those.

use std::sync::Mutex;

use shipyard::advanced::tracking::TrackingTimestamp;
use shipyard::all_storages::AllStorages;
use shipyard::{EntitiesView, EntityId, IntoIter, View, World};

use crate::base::error::Error;
use crate::scene::{CommandQueue, Parent, SpritesMut};

#[derive(Default)]
pub(crate) struct Relink {
    /// The world's counter of borrows, when only the engine had used it since the last frame.
    untouched_at: Mutex<Option<TrackingTimestamp>>,
    /// The game may have edited any link, or despawned any parent.
    may_have_relinked: bool,
    may_have_despawned: bool,
    /// Scratch: the entities that commands name, those to despawn, and a queue to do it with.
    named: Vec<EntityId>,
    orphans: Vec<EntityId>,
    commands: CommandQueue,
}

type Views<'a> = (SpritesMut<'a>, EntitiesView<'a>, View<'a, Parent>);

impl Relink {
    /// Whether the game has used the world since the last frame.
    pub fn is_touched(&self, world: &World) -> bool {
        let now = world.get_tracking_timestamp();
        self.untouched_at.lock().ok().and_then(|it| *it).is_none_or(|it| it.is_older_than(now))
    }

    /// Call it before a frame first borrows from the world.
    pub fn begin_frame(&mut self, world: &World) {
        let is_touched = self.is_touched(world);
        self.may_have_relinked |= is_touched;
        self.may_have_despawned |= is_touched;
    }

    pub fn end_frame(&self, world: &World) {
        if let Ok(mut untouched_at) = self.untouched_at.lock() {
            *untouched_at = Some(world.get_tracking_timestamp());
        }
    }

    /// Runs a use of the world between frames that cannot change links or despawn.
    pub fn harmless<R>(&self, world: &World, run: impl FnOnce() -> R) -> R {
        let (was_touched, result) = (self.is_touched(world), run());
        if !was_touched {
            self.end_frame(world);
        }
        result
    }

    /// Call it after a system that can write to the parents.
    pub fn after_system(&mut self, world: &World, despawns: bool) -> Result<(), Error> {
        self.may_have_despawned |= despawns;
        if Parent::any_made() {
            let (mut sprites, entities, parents) = world.borrow::<Views>()?;
            sprites.links.update(&entities, &parents);
        }
        Ok(())
    }

    /// Carries out commands, takes in any other change, and despawns the orphans.
    pub fn apply(
        &mut self,
        commands: &mut CommandQueue,
        storages: &mut AllStorages,
    ) -> Result<(), Error> {
        if !Parent::any_made() {
            commands.apply(storages);
            return Ok(());
        }
        if std::mem::take(&mut self.may_have_relinked) {
            let (mut sprites, entities, parents) = storages.borrow::<Views>()?;
            sprites.links.update(&entities, &parents);
        }
        apply_and_relink(commands, &mut self.named, storages)?;

        let (mut sprites, entities, parents) = storages.borrow::<Views>()?;
        let (links, orphans) = (&mut sprites.links, &mut self.orphans);
        if std::mem::take(&mut self.may_have_despawned) {
            let dead = parents.iter().with_id().filter(|(_, it)| !entities.is_alive(it.get()));
            orphans.extend(dead.map(|(child, _)| child));
        } else {
            let dead = self.named.iter().filter(|&&it| !entities.is_alive(it));
            orphans.extend(dead.flat_map(|&it| links.children(it)).map(|(child, _)| child));
        }
        links.take_dangling(&entities, orphans);
        orphans.sort_unstable_by_key(|orphan| orphan.inner());
        orphans.dedup();
        while let Some(orphan) = orphans.pop() {
            orphans.extend(links.children(orphan).map(|(child, _)| child));
            self.commands.despawn(orphan);
        }
        drop((sprites, entities, parents));
        apply_and_relink(&mut self.commands, &mut self.named, storages)
    }
}

/// Leaves in `named` the entities that the commands named, unless there were no links.
fn apply_and_relink(
    commands: &mut CommandQueue,
    named: &mut Vec<EntityId>,
    storages: &mut AllStorages,
) -> Result<(), Error> {
    named.clear();
    if commands.is_empty() {
        return Ok(());
    }
    let mut sprites = storages.borrow::<SpritesMut>()?;
    if !sprites.links.is_empty() {
        named.extend(commands.named());
        named.iter().for_each(|&entity| sprites.links.expect(entity));
    }
    drop(sprites);
    commands.apply(storages);
    let (mut sprites, entities, parents) = storages.borrow::<Views>()?;
    sprites.links.update_expected(&entities, &parents);
    Ok(())
}
