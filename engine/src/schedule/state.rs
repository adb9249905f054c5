//! Switches between the parts of a game, such as its menu and its play.

use std::any::{TypeId, type_name};

use shipyard::{Unique, UniqueView, UniqueViewMut, World};

use super::system::Condition;
use super::{Schedule, System, Upkeep};
use crate::base::error::{Error, error};
use crate::engine::Engine;
use crate::scene::Canvas;

/// The state that a game is in, of those that `S` lists. A unique in the world, from
/// [`Engine::add_state`].
#[derive(Debug)]
pub struct State<S> {
    current: S,
    next: Option<S>,
}

impl<S: Send + Sync + 'static> Unique for State<S> {}

impl<S: Copy> State<S> {
    /// The state whose systems run.
    pub fn get(&self) -> S {
        self.current
    }

    /// Switches once this step's update systems have run; no further fixed step starts before
    /// that. Setting the current state leaves it and enters it again, which restarts a level.
    ///
    /// What the systems of the state that is left drew on the canvas in that step is taken back.
    pub fn set(&mut self, next: S) {
        self.next = Some(next);
    }
}

/// The systems that switch one type of state.
pub(crate) struct StateMachine {
    of: TypeId,
    is_switching: fn(&World) -> bool,
    switch: fn(&World),
    started: bool,
    enter: Schedule,
    exit: Schedule,
}

impl StateMachine {
    pub fn is_switching(&self, world: &World) -> bool {
        (self.is_switching)(world)
    }

    /// Carries out the commands of the systems that leave, and then of those that enter. The state
    /// changes even if one of them fails. `place` is this one's among the game's.
    pub fn switch(
        &mut self,
        place: usize,
        world: &World,
        upkeep: &mut Upkeep,
    ) -> Result<(), Error> {
        if !self.is_switching(world) {
            return Ok(());
        }
        let mut left = Ok(());
        if std::mem::replace(&mut self.started, true) {
            world.borrow::<UniqueViewMut<Canvas>>()?.leave_state(Some(place));
            left = self.exit.run(world, upkeep).and(upkeep.settle(world));
        }
        (self.switch)(world);
        left.and(self.enter.run(world, upkeep)).and(upkeep.settle(world))
    }
}

impl Engine {
    /// Adds the unique [`State<S>`]. The next step enters `first`. A game may have states of
    /// several types at once. For a type that was added before, this is [`State::set`].
    pub fn add_state<S: Copy + PartialEq + Send + Sync + 'static>(&mut self, first: S) {
        if self.machines.iter().any(|machine| machine.of == TypeId::of::<S>()) {
            return self.unique::<State<S>>().set(first);
        }
        self.world.add_unique(State { current: first, next: Some(first) });
        self.machines.push(StateMachine {
            of: TypeId::of::<S>(),
            is_switching: |world| {
                world.borrow::<UniqueView<State<S>>>().is_ok_and(|state| state.next.is_some())
            },
            switch: |world| {
                if let Ok(mut state) = world.borrow::<UniqueViewMut<State<S>>>() {
                    state.current = state.next.take().unwrap_or(state.current);
                }
            },
            started: false,
            enter: Schedule::default(),
            exit: Schedule::default(),
        });
    }

    /// Adds systems that belong to one state.
    pub fn during<S: Copy + PartialEq + Send + Sync + 'static>(
        &mut self,
        state: S,
    ) -> During<'_, S> {
        During { engine: self, state }
    }
}

/// Adds the systems of one state. From [`Engine::during`].
#[derive(Debug)]
pub struct During<'a, S> {
    engine: &'a mut Engine,
    state: S,
}

impl<S: Copy + PartialEq + Send + Sync + 'static> During<'_, S> {
    /// Runs it each time that the state is entered.
    ///
    /// # Errors
    /// If [`Engine::add_state`] has not been called for the type, or shipyard cannot schedule it.
    pub fn on_enter<Views, Output>(
        self,
        system: impl System<Views, Output>,
    ) -> Result<Self, Error> {
        let ((machine, condition), engine) = (self.condition()?, &mut *self.engine);
        engine.machines[machine].enter.push(system.into_workload(), condition, &engine.world)?;
        Ok(self)
    }

    /// Runs it each time that the state is left.
    ///
    /// # Errors
    /// As [`During::on_enter`].
    pub fn on_exit<Views, Output>(self, system: impl System<Views, Output>) -> Result<Self, Error> {
        let ((machine, condition), engine) = (self.condition()?, &mut *self.engine);
        engine.machines[machine].exit.push(system.into_workload(), condition, &engine.world)?;
        Ok(self)
    }

    /// [`Engine::on_fixed`], in this state only.
    ///
    /// # Errors
    /// As [`During::on_enter`].
    pub fn on_fixed<Views, Output>(
        self,
        system: impl System<Views, Output>,
    ) -> Result<Self, Error> {
        let ((_, condition), engine) = (self.condition()?, &mut *self.engine);
        engine.fixed.push(system.into_workload(), condition, &engine.world)?;
        Ok(self)
    }

    /// [`Engine::on_update`], in this state only.
    ///
    /// # Errors
    /// As [`During::on_enter`].
    pub fn on_update<Views, Output>(
        self,
        system: impl System<Views, Output>,
    ) -> Result<Self, Error> {
        let ((_, condition), engine) = (self.condition()?, &mut *self.engine);
        engine.update.push(system.into_workload(), condition, &engine.world)?;
        Ok(self)
    }

    /// With the place of the state's machine.
    fn condition(&self) -> Result<(usize, Option<Condition>), Error> {
        let machine = self.engine.machines.iter().position(|own| own.of == TypeId::of::<S>());
        let unknown = || error!(NotFound, "{} is no state: call add_state first", type_name::<S>());
        let wanted = self.state;
        let holds = move |world: &World| {
            world.borrow::<UniqueView<State<S>>>().is_ok_and(|state| state.current == wanted)
        };
        let machine = machine.ok_or_else(unknown)?;
        Ok((machine, Some(Condition { machine, holds: Box::new(holds) })))
    }
}
