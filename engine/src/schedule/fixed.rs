//! The systems that run at a fixed rate, whatever the display's.

use shipyard::{EntitiesView, UniqueView, UniqueViewMut, Workload, World};

use super::stages::{Stages, When};
use super::system::Condition;
use super::{HookPoint, Schedule, StateMachine, Upkeep};
use crate::asset::Ticks;
use crate::base::error::{Error, error};
use crate::input::{Input, Time};
use crate::pipeline::anim::Clock;
use crate::pipeline::transform::Motions;
use crate::scene::{ClipEvents, Sprites, SpritesMut};

type Advance =
    fn(&mut Fixed, &World, Ticks, (&[StateMachine], &Stages), &mut Upkeep) -> Result<(), Error>;

#[derive(Default)]
pub(crate) struct Fixed {
    systems: Schedule,
    /// Registered by the first system, so that a program which has none does not link the steps.
    advance: Option<Advance>,
    /// The time that has been simulated, and that which is still to be.
    done: Ticks,
    owed: Ticks,
    /// How far the clips are past the latest step. It is never more than a step, so the next step
    /// finds them at its own time, whatever frames came between.
    ahead: Ticks,
    /// What the next fixed step is to see, in place of the world's.
    input: Input,
    events: ClipEvents,
}

impl Fixed {
    pub fn push(
        &mut self,
        workload: Workload,
        condition: Option<Condition>,
        world: &World,
    ) -> Result<(), Error> {
        world.borrow::<SpritesMut>()?.start_interpolating();
        self.systems.push(workload, condition, world)?;
        self.advance = Some(Self::advance);
        Ok(())
    }

    /// Whether there are no systems, so that the clips keep the frames' time.
    pub fn is_empty(&self) -> bool {
        self.systems.is_empty()
    }

    /// Keeps the presses that no fixed step has seen yet from those to come.
    pub fn forget_presses(&mut self) {
        self.input.forget_presses();
    }

    /// Runs the fixed steps that `passed` makes due, and advances the clips' clock with them.
    pub fn run(
        &mut self,
        world: &World,
        passed: Ticks,
        (machines, stages): (&[StateMachine], &Stages),
        upkeep: &mut Upkeep,
    ) -> Result<(), Error> {
        let frame = *world.borrow::<UniqueView<Time>>()?;
        world.borrow::<UniqueViewMut<Input>>()?.pass_on(&mut self.input);
        if self.is_empty() || frame.is_stopped() || frame.max_fixed_steps == 0 {
            // What is pressed in a pause menu is not meant for the play behind it.
            self.input.end_step();
        }
        self.advance
            .map_or(Ok(()), |advance| advance(self, world, passed, (machines, stages), upkeep))
    }

    fn advance(
        &mut self,
        world: &World,
        passed: Ticks,
        (machines, stages): (&[StateMachine], &Stages),
        upkeep: &mut Upkeep,
    ) -> Result<(), Error> {
        let frame = *world.borrow::<UniqueView<Time>>()?;
        if frame.max_fixed_steps > 0 {
            self.events.extend_from(&*world.borrow::<UniqueView<ClipEvents>>()?, 0);
        } else {
            world.borrow::<UniqueViewMut<Clock>>()?.0.0 += passed.0;
        }
        step_of(&frame)?;
        self.owed.0 += passed.0;

        self.swap(world)?;
        let outcome =
            if passed.0 > 0.0 { self.steps(world, (machines, stages), upkeep) } else { Ok(()) };
        outcome.and(self.swap(world)).and(self.finish(world, frame))
    }

    fn steps(
        &mut self,
        world: &World,
        (machines, stages): (&[StateMachine], &Stages),
        upkeep: &mut Upkeep,
    ) -> Result<(), Error> {
        for count in 0.. {
            // It is read each time, since a fixed system may pause or change the step.
            let time = *world.borrow::<UniqueView<Time>>()?;
            let (step, room) = (step_of(&time)?, time.max_fixed_steps.saturating_sub(count));
            let room = if time.is_stopped() { 0.0 } else { f64::from(room) };
            self.owed.0 = self.owed.0.min(self.owed.0 % step.0 + room * step.0);
            if self.owed < step || machines.iter().any(|machine| machine.is_switching(world)) {
                break;
            }
            self.begin(world, stages, step)?;
            let ready = upkeep
                .run_hooks(world, HookPoint::InputChanged)
                .and(upkeep.run_hooks(world, HookPoint::BeforeFixedStep));
            let played = ready.and_then(|()| self.systems.run(world, upkeep));
            world.borrow::<UniqueViewMut<Input>>()?.end_step();
            world.borrow::<UniqueViewMut<ClipEvents>>()?.list.clear();
            played.and(upkeep.settle(world))?;
        }
        Ok(())
    }

    /// Brings the clock, the clips and the spatial index to a step's time, so that its systems see
    /// the same however the steps fall into frames.
    fn begin(&mut self, world: &World, stages: &Stages, step: Ticks) -> Result<(), Error> {
        (self.owed.0, self.done.0) = (self.owed.0 - step.0, self.done.0 + step.0);
        world.borrow::<UniqueViewMut<Clock>>()?.0.0 += (step.0 - self.ahead.0).max(0.0);
        self.ahead.0 = (self.ahead.0 - step.0).max(0.0);
        let known = world.borrow::<UniqueView<ClipEvents>>()?.list.len();
        stages.run(When::Step, world)?;

        let (mut time, mut events, sprites) =
            world.borrow::<(UniqueViewMut<Time>, UniqueViewMut<ClipEvents>, Sprites)>()?;
        self.events.extend_from(&events, known);
        events.regroup(&sprites.packs);
        (time.delta, time.elapsed) = (step.seconds() as f32, self.done.seconds());
        (time.tick, time.is_fixed) = (time.tick + 1, true);
        Ok(())
    }

    /// Gives the update systems the time of the frame, which was `frame` before the steps.
    fn finish(&mut self, world: &World, frame: Time) -> Result<(), Error> {
        let (mut time, mut clock, mut motions, mut sprites) = world.borrow::<(
            UniqueViewMut<Time>,
            UniqueViewMut<Clock>,
            UniqueViewMut<Motions>,
            SpritesMut,
        )>()?;
        (time.delta, time.elapsed, time.is_fixed) = (frame.delta, frame.elapsed, false);
        let step = step_of(&time)?;
        if time.max_fixed_steps > 0 {
            let ahead = self.owed.0.min(step.0).max(self.ahead.0);
            clock.0.0 += ahead - std::mem::replace(&mut self.ahead.0, ahead);
        }
        time.blend = (self.owed.0 / step.0).min(1.0) as f32;
        motions.measure(
            &mut sprites,
            &*world.borrow::<EntitiesView>()?,
            time.tick != frame.tick,
            time.blend,
        );
        world.borrow::<UniqueViewMut<ClipEvents>>()?.regroup(&sprites.packs);
        Ok(())
    }

    fn swap(&mut self, world: &World) -> Result<(), Error> {
        std::mem::swap(&mut self.input, &mut *world.borrow::<UniqueViewMut<Input>>()?);
        std::mem::swap(&mut self.events, &mut *world.borrow::<UniqueViewMut<ClipEvents>>()?);
        Ok(())
    }
}

fn step_of(time: &Time) -> Result<Ticks, Error> {
    let (seconds, step) = (time.fixed_step, Ticks::from_seconds(time.fixed_step));
    if step.0 == 0.0 || !seconds.is_finite() {
        return Err(error!(Invalid, "a fixed step of {seconds} s is not a positive number"));
    }
    Ok(step)
}
