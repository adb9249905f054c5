//! One frame of a game: the order of its systems, and the points at which the stages run.

use glam::Vec2;
use shipyard::{UniqueView, UniqueViewMut};

use super::HookPoint;
use super::stages::When;
use crate::asset::{Assets, Ticks};
use crate::audio::Audio;
use crate::base::error::{Error, Omissions};
use crate::engine::Engine;
use crate::frame::{Frame, Resources, StageTimes, Stats};
use crate::input::{Controls, Input, Screen, Stopwatch, Time};
use crate::pipeline::Settings;
use crate::pipeline::anim::Clock;
use crate::scene::{Cameras, Canvas, ClipEvents, Sprites};
use crate::spatial::Spatial;

impl Engine {
    /// Makes one frame: runs the start-up systems, the fixed steps that are due, the update systems
    /// and any switch of state, and then the engine's stages, which leave a frame for a backend to
    /// draw. A time that is negative or not finite counts as 0.
    ///
    /// # Errors
    /// The first failure: of a system, which stops the later ones for this step; or of something
    /// that is left out of the picture, such as a sprite with a stale handle. The frame is complete
    /// all the same, and the game can go on. No frame is made if one of the engine's uniques has
    /// been removed, or if its world, sprite storage or [`Assets`] has been swapped for another.
    pub fn step(&mut self, seconds: f64) -> Result<(), Error> {
        self.make_frame(seconds)?.and(self.first_omission())
    }

    /// [`Engine::step`], with what was left out kept in [`Engine::omissions`]. The outer error says
    /// that there is no frame, and the inner one that a system failed.
    pub(crate) fn make_frame(&mut self, seconds: f64) -> Result<Result<(), Error>, Error> {
        let mut watch = Stopwatch::default();
        self.omissions.clear();
        self.upkeep.relink.begin_frame(&self.world);
        let passed = self.begin_frame(seconds)?;
        let played = self.play(passed);
        self.world.borrow::<UniqueViewMut<Input>>()?.end_step();
        self.world.borrow::<UniqueViewMut<ClipEvents>>()?.list.clear();
        let mut stages = StageTimes { game: watch.lap(), ..StageTimes::default() };

        self.upkeep.settle(&self.world)?;
        let switched = self.switch_states();
        self.run_stages(&mut stages, &mut watch)?;
        self.move_listener()?;
        self.world.borrow::<UniqueViewMut<Canvas>>()?.end_step();
        if Controls::any_used() {
            self.world.borrow::<UniqueViewMut<Screen>>()?.end_step();
        }
        *self.world.borrow::<UniqueViewMut<Stats>>()? =
            Stats { stages, ..self.unique::<Frame>().stats };
        self.upkeep.relink.end_frame(&self.world);
        Ok(played.and(switched))
    }

    /// Takes the omissions, and fails with the first.
    pub(crate) fn first_omission(&mut self) -> Result<(), Error> {
        self.omissions.drain(..).next().map_or(Ok(()), Err)
    }

    /// Returns the game time that passes.
    fn begin_frame(&mut self, seconds: f64) -> Result<Ticks, Error> {
        let mut time = self.world.borrow::<UniqueViewMut<Time>>()?;
        let ticks = |of: f64| Ticks::from_seconds(if of.is_finite() { of } else { 0.0 });
        let passed = ticks(time.begin_frame(seconds));
        self.elapsed.0 += passed.0;
        (time.delta, time.elapsed) = (passed.seconds() as f32, self.elapsed.seconds());
        (time.real_delta, time.frame) = (ticks(seconds).seconds() as f32, time.frame + 1);
        if self.fixed.is_empty() {
            self.unique::<Clock>().0.0 += passed.0;
        }
        // Sound keeps real time, whatever the game's clock does.
        self.world.borrow::<UniqueViewMut<Audio>>()?.advance(ticks(seconds).seconds());
        let mut assets = self.world.borrow::<UniqueViewMut<Assets>>()?;
        assets.reload_changed();
        assets.reload_materials();
        assets.material_time = time.elapsed;
        assets.age_targets();
        self.world.borrow::<UniqueViewMut<Canvas>>()?.begin_step();
        if Controls::any_used() {
            self.world.borrow::<UniqueViewMut<Screen>>()?.begin_step();
        }
        Ok(passed)
    }

    fn play(&mut self, passed: Ticks) -> Result<(), Error> {
        // The game may have changed the world since the last frame.
        self.upkeep.catch_up(&self.world)?;
        while let Some(started) = self.start.run_first(&self.world, &mut self.upkeep) {
            started.and(self.upkeep.settle(&self.world))?;
        }
        self.switch_states()?;
        let Self { world, machines, fixed, stages, upkeep, update, late, .. } = self;
        upkeep.run_hooks(world, HookPoint::FrameStart)?;
        fixed.run(world, passed, (machines, stages), upkeep)?;
        upkeep.run_hooks(world, HookPoint::InputChanged)?;
        let has_fixed_steps =
            !fixed.is_empty() && world.borrow::<UniqueView<Time>>()?.max_fixed_steps > 0;
        upkeep.run_hooks(world, HookPoint::BeforeUpdate { has_fixed_steps })?;
        let prepare = || stages.run(When::Update, world);
        [update, late].into_iter().try_for_each(|it| it.run_with(world, upkeep, prepare))
    }

    /// Tells `Audio` where the main camera has come to be.
    fn move_listener(&self) -> Result<(), Error> {
        let (cameras, screen) = self.world.borrow::<(UniqueView<Cameras>, UniqueView<Screen>)>()?;
        let view = cameras.main.screen_rect(&screen);
        let edge = view.center() + Vec2::X * view.size().max_element() / 2.0;
        let [center, edge] =
            [view.center(), edge].map(|at| cameras.main.screen_to_world(&screen, at));
        self.world.borrow::<UniqueViewMut<Audio>>()?.follow_view(center, edge);
        Ok(())
    }

    fn switch_states(&mut self) -> Result<(), Error> {
        let Self { world, machines, fixed, upkeep, .. } = self;
        if !(machines.iter().any(|machine| machine.is_switching(world))) {
            return Ok(());
        }
        // The press that leaves a menu is not meant for the play that follows.
        fixed.forget_presses();
        world.borrow::<UniqueViewMut<Time>>()?.state_switches += 1;
        (0..).zip(machines).try_for_each(|(place, machine)| machine.switch(place, world, upkeep))
    }

    /// Has the frame catch up with any edits, outside a step. No time passes.
    pub(crate) fn build_frame(&mut self) -> Result<(), Error> {
        self.omissions.clear();
        self.upkeep.relink.begin_frame(&self.world);
        self.upkeep.catch_up(&self.world)?;
        self.run_stages(&mut StageTimes::default(), &mut Stopwatch::default())?;
        self.upkeep.relink.end_frame(&self.world);
        Ok(())
    }

    fn run_stages(&mut self, times: &mut StageTimes, watch: &mut Stopwatch) -> Result<(), Error> {
        let world = &self.world;
        self.upkeep.ownership.check(world)?;
        self.upkeep.ownership.is_fixed = true;
        // A stage that could not borrow one of these would leave the others' work half done.
        world.borrow::<(UniqueView<Cameras>, UniqueView<Screen>, UniqueView<Settings>)>()?;
        world.borrow::<(UniqueView<Canvas>, UniqueView<ClipEvents>, UniqueView<Spatial>)>()?;
        self.stages.make_frame(world, times, watch)?;
        self.omissions.append(&mut world.borrow::<UniqueViewMut<Omissions>>()?.0);
        Ok(())
    }

    /// Lends the frame that was just built.
    pub(crate) fn with_frame<R>(
        &self,
        read: impl FnOnce(&Frame, Resources) -> Result<R, Error>,
    ) -> Result<R, Error> {
        let (frame, sprites, assets, canvas) = self.upkeep.relink.harmless(&self.world, || {
            self.upkeep.ownership.check(&self.world)?;
            Ok::<_, Error>(self.world.borrow::<(
                UniqueView<Frame>,
                Sprites,
                UniqueView<Assets>,
                UniqueView<Canvas>,
            )>()?)
        })?;
        read(&frame, Resources { assets: &assets, packs: &sprites.packs, canvas: &canvas })
    }
}
