//! One frame of a game: the one place where the order of its systems and the engine's is written.

use shipyard::{UniqueView, UniqueViewMut};

use super::failure;
use crate::asset::{Assets, Ticks};
use crate::audio::Audio;
use crate::engine::Engine;
use crate::error::Error;
use crate::frame::{Frame, Sources, Stats};
use crate::input::{Input, Screen, Stopwatch, Time};
use crate::linked::{AUDIO, FIXED_STEP, STATES, TILEMAPS};
use crate::pack::CHUNK;
use crate::parallel;
use crate::pipeline::{self, FrameSources, Pipeline, Settings, Spatial};
use crate::scene::{Cameras, Canvas, ClipEvents, Sprites};

impl Engine {
    /// Makes one frame: runs the start-up systems, the fixed steps that are due, the update systems
    /// and any switch of state, and then the engine's stages, which leave a frame for a backend to
    /// draw. A time that is negative or not finite counts as 0.
    ///
    /// # Errors
    /// The first failure: of a system, which stops the later ones for this step; or of something
    /// that is left out of the picture, such as a sprite with a stale handle. The frame is complete
    /// all the same, and the game can go on. No frame is made if one of the engine's uniques has
    /// been removed.
    pub fn step(&mut self, seconds: f64) -> Result<(), Error> {
        self.make_frame(seconds)?.and(self.first_omission())
    }

    /// [`Engine::step`], with what was left out kept in [`Engine::omissions`]. The outer error says
    /// that there is no frame, and the inner one that a system failed.
    pub(crate) fn make_frame(&mut self, seconds: f64) -> Result<Result<(), Error>, Error> {
        let mut watch = Stopwatch::default();
        self.omissions.clear();
        let passed = self.begin_frame(seconds)?;
        let played = self.play(passed);
        self.world.borrow::<UniqueViewMut<Input>>()?.end_step();
        self.world.borrow::<UniqueViewMut<ClipEvents>>()?.list.clear();
        self.world.run(|mut pipeline: UniqueViewMut<Pipeline>| {
            pipeline.watch.lap();
            pipeline.stats.stages.game = watch.lap();
        });

        self.upkeep.settle(&self.world)?;
        let switched = self.switch_states();
        self.run_stages()?;
        self.world.borrow::<UniqueViewMut<Canvas>>()?.end_step();
        *self.world.borrow::<UniqueViewMut<Stats>>()? = self.unique::<Pipeline>().stats;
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
        let scale = if time.is_stopped() { 0.0 } else { f64::from(time.scale) };
        let passed = ticks(seconds * scale);
        self.elapsed.0 += passed.0;
        (time.delta, time.elapsed) = (passed.seconds() as f32, self.elapsed.seconds());
        (time.real_delta, time.frame) = (ticks(seconds).seconds() as f32, time.frame + 1);
        if self.fixed.is_empty() {
            self.unique::<Pipeline>().clock.0 += passed.0;
        }
        if AUDIO.is_linked() {
            // Sound keeps real time, whatever the game's clock does.
            self.world.borrow::<UniqueViewMut<Audio>>()?.advance(ticks(seconds).seconds());
        }
        self.world.borrow::<UniqueViewMut<Assets>>()?.reload_changed();
        self.world.borrow::<UniqueViewMut<Canvas>>()?.begin_step();
        Ok(passed)
    }

    fn play(&mut self, passed: Ticks) -> Result<(), Error> {
        // The game may have changed the world since the last frame.
        self.upkeep.catch_up(&self.world)?;
        while let Some(started) = self.start.run_first(&self.world, &mut self.upkeep) {
            started.and(self.upkeep.settle(&self.world))?;
        }
        self.switch_states()?;
        let Self { world, machines, fixed, upkeep, update, .. } = self;
        if FIXED_STEP.is_linked() {
            fixed.run(world, passed, machines, upkeep)?;
        }
        pipeline::foresee(world)?;
        update.run(world, upkeep)
    }

    fn switch_states(&mut self) -> Result<(), Error> {
        let Self { world, machines, fixed, upkeep, .. } = self;
        if !(STATES.is_linked() && machines.iter().any(|machine| machine.is_switching(world))) {
            return Ok(());
        }
        // The press that leaves a menu is not meant for the play that follows.
        fixed.forget_presses();
        (0..).zip(machines).try_for_each(|(place, machine)| machine.switch(place, world, upkeep))
    }

    /// Has the frame catch up with any edits, outside a step. No time passes.
    pub(crate) fn build_frame(&mut self) -> Result<(), Error> {
        self.omissions.clear();
        self.upkeep.catch_up(&self.world)?;
        self.run_stages()
    }

    fn run_stages(&mut self) -> Result<(), Error> {
        let (world, stages) = (&self.world, self.stages.workload());
        // A stage that could not borrow one of these would leave the others' work half done.
        world.borrow::<(UniqueView<Cameras>, UniqueView<Screen>, UniqueView<Settings>)>()?;
        world.borrow::<(UniqueView<Canvas>, UniqueView<ClipEvents>, UniqueView<Spatial>)>()?;
        if TILEMAPS.is_linked() {
            pipeline::free_unused_tilesets(world)?;
        }
        let busy_rows = world.run(|sprites: Sprites| {
            sprites.packs.all().iter().map(|pack| pack.dirty_chunks().len() * CHUNK).sum()
        });
        parallel::enter(busy_rows, || stages.run_with_world(world)).map_err(failure)?;
        self.omissions.append(&mut world.borrow::<UniqueViewMut<Pipeline>>()?.omissions);
        Ok(())
    }

    /// Lends the frame that was just built.
    pub(crate) fn with_frame<R>(
        &self,
        read: impl FnOnce(&Frame, &dyn Sources) -> Result<R, Error>,
    ) -> Result<R, Error> {
        let (pipeline, sprites, assets) =
            self.world.borrow::<(UniqueView<Pipeline>, Sprites, UniqueView<Assets>)>()?;
        read(
            &pipeline.frame,
            &FrameSources { pipeline: &pipeline, packs: &sprites.packs, assets: &assets },
        )
    }
}
