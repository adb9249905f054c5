//! A game's systems, and their errors.

use shipyard::borrow::BorrowInfo;
use shipyard::error::{Run, RunWorkload};
use shipyard::scheduler::info::WorkloadInfo;
use shipyard::scheduler::{IntoWorkloadSystem, IntoWorkloadTrySystem, ScheduledWorkload};
use shipyard::{AllStoragesViewMut, UniqueViewMut, ViewMut, Workload, World};

use super::{HookPoint, Upkeep};
use crate::base::error::{Error, error};
use crate::input::Input;
use crate::scene::{Author, Cameras, Canvas, Parent, SpritesMut};

/// A function or closure whose parameters are views, and which returns nothing or a `Result`.
#[diagnostic::on_unimplemented(
    message = "this is not a system",
    note = "a system takes up to 10 views, such as `View<T>`, `UniqueView<T>` or `SpritesMut`, \
            and returns nothing or a `Result<(), E>`; a closure must be `Fn + Send + Sync`"
)]
pub trait System<Views, Output>: Sealed<Views, Output> {}

impl<Views, S: IntoWorkloadSystem<Views, ()>> System<Views, ()> for S {}

impl<Views, E, S> System<Views, Result<(), E>> for S
where
    E: Into<Box<dyn std::error::Error + Send + Sync>> + 'static,
    S: IntoWorkloadTrySystem<Views, Result<(), E>>,
{
}

/// No game can name it, so its method never meets shipyard's of the same name.
pub trait Sealed<Views, Output> {
    fn into_workload(self) -> Workload;
}

impl<Views, S: IntoWorkloadSystem<Views, ()>> Sealed<Views, ()> for S {
    fn into_workload(self) -> Workload {
        Workload::new("update").with_system(self)
    }
}

impl<Views, E, S> Sealed<Views, Result<(), E>> for S
where
    E: Into<Box<dyn std::error::Error + Send + Sync>> + 'static,
    S: IntoWorkloadTrySystem<Views, Result<(), E>>,
{
    fn into_workload(self) -> Workload {
        Workload::new("update").with_try_system(self)
    }
}

/// The state that a system belongs to.
pub(crate) struct Condition {
    /// The place of the state's type among the game's.
    pub(super) machine: usize,
    pub(super) holds: Box<dyn Fn(&World) -> bool + Send + Sync>,
}

/// Workloads that run in order. Each system is one, since two closures of one type in a workload
/// would both run the first one's captures.
#[derive(Default)]
pub(crate) struct Schedule(Vec<Entry>);

struct Entry {
    workload: ScheduledWorkload,
    condition: Option<Condition>,
    /// It can add, change or remove a [`Parent`].
    relinks: bool,
    /// It has all the storages.
    despawns: bool,
    draws: bool,
    /// It can move a sprite or a camera.
    moves: bool,
    /// It can consume input.
    consumes: bool,
}

impl Schedule {
    pub fn push(
        &mut self,
        workload: Workload,
        condition: Option<Condition>,
        world: &World,
    ) -> Result<(), Error> {
        let (workload, info) = workload.build().map_err(|error| error!(System, "{error}"))?;
        workload.apply_tracking(world)?;
        let [relinks, despawns, draws] =
            [writes::<ViewMut<Parent>>, writes::<()>, writes::<UniqueViewMut<Canvas>>]
                .map(|writes| writes(&info));
        let moves = relinks || writes::<(SpritesMut, UniqueViewMut<Cameras>)>(&info);
        let consumes = writes::<UniqueViewMut<Input>>(&info);
        self.0.push(Entry { workload, condition, relinks, despawns, draws, moves, consumes });
        Ok(())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Stops at the first that fails.
    pub fn run(&self, world: &World, upkeep: &mut Upkeep) -> Result<(), Error> {
        self.run_with(world, upkeep, || Ok(()))
    }

    /// The same, calling `prepare` before the first and before each that follows a move.
    pub fn run_with(
        &self,
        world: &World,
        upkeep: &mut Upkeep,
        prepare: impl Fn() -> Result<(), Error>,
    ) -> Result<(), Error> {
        let is_due = |it: &&Entry| it.condition.as_ref().is_none_or(|when| (when.holds)(world));
        let mut has_moved = true;
        for entry in self.0.iter().filter(is_due) {
            if std::mem::replace(&mut has_moved, entry.moves) {
                prepare()?;
            }
            entry.run(world, upkeep)?;
        }
        Ok(())
    }

    /// Runs the first and forgets it. `None` if there is none.
    pub fn run_first(&mut self, world: &World, upkeep: &mut Upkeep) -> Option<Result<(), Error>> {
        (!self.0.is_empty()).then(|| self.0.remove(0).run(world, upkeep))
    }
}

impl Entry {
    fn run(&self, world: &World, upkeep: &mut Upkeep) -> Result<(), Error> {
        let author = self.condition.as_ref().filter(|_| self.draws).map(|when| when.machine);
        let sign = |own: Author| match author {
            Some(_) => world.borrow::<UniqueViewMut<Canvas>>().map(|mut it| it.author = own),
            None => Ok(()),
        };
        sign(author)?;
        let ran = self.workload.run_with_world(world).map_err(failure);
        let signed = sign(None).map_err(Error::from);
        ran.and(signed).and(upkeep.after_system(world, self.relinks, self.despawns))?;
        if self.consumes { upkeep.run_hooks(world, HookPoint::InputChanged) } else { Ok(()) }
    }
}

/// Whether a system of the workload can write to a storage of the views `V`.
fn writes<V: BorrowInfo>(workload: &WorkloadInfo) -> bool {
    let mut wanted = Vec::new();
    <(V, AllStoragesViewMut)>::borrow_info(&mut wanted);
    let mut systems = workload.batches_info.iter().flat_map(|batch| batch.systems());
    systems.any(|system| system.borrow.iter().any(|borrow| wanted.contains(borrow)))
}

pub(crate) fn failure(error: RunWorkload) -> Error {
    let RunWorkload::Run((system, cause)) = error else { return error!(System, "{error}") };
    let error = match cause {
        Run::GetStorage(error) => error.into(),
        Run::Custom(cause) => Error::other(cause),
    };
    error.within(format_args!("{system:?}"))
}
