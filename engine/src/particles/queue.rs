//! One-off effects, which need no entity.

use glam::Vec2;
use shipyard::advanced::atomic_refcell::SharedBorrow;
use shipyard::advanced::tracking::TrackingTimestamp;
use shipyard::all_storages::AllStorages;
use shipyard::borrow::Borrow;
use shipyard::error::GetStorage;
use shipyard::{BorrowInfo, Unique, UniqueViewMut};

use super::Emitter;

/// Requests that are carried out when the frame is made.
#[derive(Debug, Default, Unique)]
pub(crate) struct ParticleQueue {
    pub requests: Vec<Emitter>,
    pub clears: bool,
    pub quads: usize,
}

impl ParticleQueue {
    /// Adds one to a world that has none.
    pub fn ensure(storages: &AllStorages) {
        if let Err(GetStorage::MissingStorage { .. }) = storages.borrow::<UniqueViewMut<Self>>() {
            storages.add_unique(Self::default());
        }
    }
}

/// A system's parameter that sets off bursts. Outside a system it is `engine.world.borrow::<Particles>()`.
#[derive(Debug, BorrowInfo)]
pub struct Particles<'v> {
    queue: UniqueViewMut<'v, ParticleQueue>,
}

// shipyard's `UniqueOrDefaultViewMut` would add the queue too, but cannot stand in a tuple.
impl Borrow for Particles<'_> {
    type View<'v> = Particles<'v>;

    fn borrow<'v>(
        storages: &'v AllStorages,
        all: Option<SharedBorrow<'v>>,
        last_run: Option<TrackingTimestamp>,
        now: TrackingTimestamp,
    ) -> Result<Particles<'v>, GetStorage> {
        ParticleQueue::ensure(storages);
        Ok(Particles { queue: UniqueViewMut::borrow(storages, all, last_run, now)? })
    }
}

impl Particles<'_> {
    /// Plays an emitter once at a place in the world, to which its own position is added: its bursts,
    /// and its rate for its [duration](Emitter::duration). A steady flow of these allocates nothing.
    ///
    /// The step reports an emitter that would go on for ever, and plays none of it.
    pub fn emit(&mut self, emitter: &Emitter, position: Vec2) {
        self.queue.requests.push(emitter.clone().at(position + emitter.position));
    }

    /// Removes every particle, as between two levels. Emitters that are still there go on.
    pub fn clear(&mut self) {
        self.queue.requests.clear();
        self.queue.clears = true;
    }

    /// The quads that the last frame kept room for: one for each particle that can be alive at once,
    /// and 8 for a curved trail. It is 0 once all the particles of finished emitters have died.
    pub fn quads(&self) -> usize {
        self.queue.quads
    }
}
