//! Changes to the set of entities that a system asks for, to be made when the systems are done.

use std::any::Any;
use std::collections::VecDeque;

use shipyard::all_storages::AllStorages;
use shipyard::sparse_set::TupleAddComponent;
use shipyard::{EntitiesViewMut, EntityId, Unique, UniqueViewMut};

/// A system's parameter that spawns and despawns. See [`CommandQueue`].
pub type Commands<'v> = UniqueViewMut<'v, CommandQueue>;

/// Requests that are carried out in order, after the game's systems and before the engine's. A
/// unique in the world. It keeps its memory, so a steady flow of requests allocates nothing.
#[derive(Default, Unique)]
pub struct CommandQueue {
    /// Runs of like requests, and their lengths.
    runs: Vec<(Request, usize)>,
    doomed: Vec<EntityId>,
    /// One for each type of bundle seen so far.
    bundles: Vec<Box<dyn Bundles>>,
}

#[derive(Clone, Copy, PartialEq)]
enum Request {
    Despawn,
    Add { bundles: usize },
}

trait Bundles: Any + Send + Sync {
    fn add(&mut self, count: usize, storages: &mut AllStorages);
}

/// Each with the entity that gets it, or `None` for a new one.
type Queue<B> = VecDeque<(Option<EntityId>, B)>;

impl<B: TupleAddComponent + Send + Sync + 'static> Bundles for Queue<B> {
    fn add(&mut self, count: usize, storages: &mut AllStorages) {
        for (entity, bundle) in self.drain(..count) {
            match entity {
                None => _ = storages.add_entity(bundle),
                Some(id) if storages.is_entity_alive(id) => storages.add_component(id, bundle),
                Some(_) => {}
            }
        }
    }
}

impl CommandQueue {
    /// Adds an entity with a sprite, a component, or a tuple of them. For its id at once, use
    /// `entities.add_entity` with the views instead.
    #[inline]
    pub fn spawn(&mut self, bundle: impl TupleAddComponent + Send + Sync + 'static) {
        self.add(None, bundle);
    }

    /// Gives an entity a sprite or components, if it is still alive by then.
    #[inline]
    pub fn insert(
        &mut self,
        entity: EntityId,
        bundle: impl TupleAddComponent + Send + Sync + 'static,
    ) {
        self.add(Some(entity), bundle);
    }

    /// Deletes an entity, if it is still alive by then.
    #[inline]
    pub fn despawn(&mut self, entity: EntityId) {
        self.doomed.push(entity);
        self.note(Request::Despawn);
    }

    #[inline]
    fn add<B>(&mut self, entity: Option<EntityId>, bundle: B)
    where
        B: TupleAddComponent + Send + Sync + 'static,
    {
        let known = self.bundles.iter().position(|queue| (&**queue as &dyn Any).is::<Queue<B>>());
        let index = known.unwrap_or_else(|| {
            self.bundles.push(Box::new(Queue::<B>::new()));
            self.bundles.len() - 1
        });
        let queue = (&mut *self.bundles[index] as &mut dyn Any).downcast_mut::<Queue<B>>();
        queue.expect("the queue was found by its type").push_back((entity, bundle));
        self.note(Request::Add { bundles: index });
    }

    #[inline]
    fn note(&mut self, request: Request) {
        match self.runs.last_mut() {
            Some((last, length)) if *last == request => *length += 1,
            _ => self.runs.push((request, 1)),
        }
    }

    pub(crate) fn apply(&mut self, storages: &mut AllStorages) {
        let mut doomed = &self.doomed[..];
        for (request, count) in self.runs.drain(..) {
            match request {
                Request::Add { bundles } => self.bundles[bundles].add(count, storages),
                Request::Despawn => {
                    let run;
                    (run, doomed) = doomed.split_at(count);
                    storages.run(|mut entities: EntitiesViewMut| {
                        run.iter().for_each(|&entity| _ = entities.delete_unchecked(entity));
                    });
                    // Storage by storage, so that the cache misses of many entities overlap.
                    storages.bulk_strip(run.iter().copied());
                }
            }
        }
        self.doomed.clear();
    }
}
