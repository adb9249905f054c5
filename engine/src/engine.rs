//! A game's world, and the ways to add to it.

use std::path::Path;

use shipyard::error::GetStorage;
use shipyard::sparse_set::TupleAddComponent;
use shipyard::{
    AllStoragesViewMut, EntitiesView, EntityId, Unique, UniqueViewMut, View, Workload, World,
};

use crate::actions::{Action, Actions};
use crate::asset::{Assets, Atlas, AtlasId, Clip, ClipId, FrameId, Ticks};
use crate::audio::{Audio, Sound};
use crate::base::error::Error;
use crate::frame::Stats;
use crate::input::{Input, Screen, Time};
use crate::pack::DirtyMask;
use crate::pipeline::cull::{self, Visible};
use crate::pipeline::{FoldReport, Settings};
use crate::render::sprites::SpriteBuffers;
use crate::scene::{self, Cameras, Canvas, ClipEvents, CommandQueue, Parent, SpritesMut};
use crate::schedule::{self, Fixed, Schedule, Stages, StateMachine, System, Upkeep};
use crate::spatial::Spatial;
use crate::tilemap::Tilemap;
use crate::tween::{Fade, Tweens};
use crate::ui::Ui;

/// A game: a shipyard world and the systems that run on it. It needs no window.
///
/// The world starts with these uniques: [`Assets`], [`Audio`], [`Cameras`], [`Canvas`], [`ClipEvents`],
/// [`CommandQueue`], [`Input`], [`Screen`], [`Settings`], [`Spatial`], [`Stats`] and [`Time`]. The
/// methods that reach them are shorthands, which panic if the unique has been removed or is borrowed already.
pub struct Engine {
    /// The game's entities, components and uniques, and the engine's.
    pub world: World,
    pub(crate) start: Schedule,
    pub(crate) machines: Vec<StateMachine>,
    pub(crate) fixed: Fixed,
    pub(crate) update: Schedule,
    pub(crate) late: Schedule,
    pub(crate) stages: Stages,
    pub(crate) upkeep: Upkeep,
    /// Total game time over all steps.
    pub(crate) elapsed: Ticks,
    /// Why parts of the last frame were left out.
    pub(crate) omissions: Vec<Error>,
}

impl Default for Engine {
    fn default() -> Self {
        Self::new()
    }
}

impl Engine {
    /// An empty game.
    #[cold]
    pub fn new() -> Self {
        let world = World::new();
        world.add_unique(Assets::default());
        world.add_unique(Audio::default());
        world.add_unique(Cameras::default());
        world.add_unique(Canvas::default());
        world.add_unique(ClipEvents::default());
        world.add_unique(CommandQueue::default());
        world.add_unique(Input::default());
        world.add_unique(Screen::default());
        world.add_unique(Settings::default());
        world.add_unique(Spatial::default());
        world.add_unique(Stats::default());
        world.add_unique(Time::default());
        schedule::add_uniques(&world);
        let (start, machines, fixed, update, late, stages, upkeep, elapsed, omissions) =
            Default::default();
        Self { world, start, machines, fixed, update, late, stages, upkeep, elapsed, omissions }
    }

    /// Adds a system that runs once, at the start of the next step. Its commands are carried out
    /// before the next system runs.
    ///
    /// # Errors
    /// If shipyard cannot schedule it.
    pub fn on_start<Views, Output>(
        &mut self,
        system: impl System<Views, Output>,
    ) -> Result<&mut Self, Error> {
        self.start.push(system.into_workload(), None, &self.world)?;
        Ok(self)
    }

    /// Adds a system that runs once for each [fixed step](Time::fixed_step) of game time, after
    /// those added before it. A frame runs none, one or several, before its update systems.
    ///
    /// Sprites that these systems move or turn are drawn on their way, up to one fixed step late,
    /// unless they [teleport](crate::SpriteMut::teleport). Draw on the canvas and move cameras in
    /// update systems.
    ///
    /// # Errors
    /// If shipyard cannot schedule it.
    pub fn on_fixed<Views, Output>(
        &mut self,
        system: impl System<Views, Output>,
    ) -> Result<&mut Self, Error> {
        self.fixed.push(system.into_workload(), None, &self.world)?;
        Ok(self)
    }

    /// Adds a system that runs in every step, after those added before it.
    ///
    /// # Errors
    /// If shipyard cannot schedule it.
    pub fn on_update<Views, Output>(
        &mut self,
        system: impl System<Views, Output>,
    ) -> Result<&mut Self, Error> {
        self.add_workload(system.into_workload())
    }

    /// Adds a system that runs in every step after all the update systems, whenever they were added,
    /// and before any switch of state.
    ///
    /// # Errors
    /// If shipyard cannot schedule it.
    pub fn on_late_update<Views, Output>(
        &mut self,
        system: impl System<Views, Output>,
    ) -> Result<&mut Self, Error> {
        self.late.push(system.into_workload(), None, &self.world)?;
        Ok(self)
    }

    /// Adds the unique [`Ui`], its default skin and the systems that run it. Call it before adding
    /// the systems that use it, or they hear of each press a frame late. A second call does nothing.
    ///
    /// # Errors
    /// If the assets have no room for another atlas.
    pub fn add_ui(&mut self) -> Result<&mut Self, Error> {
        Ui::add_to(self).map(|()| self)
    }

    /// Adds the unique [`Egui`](crate::tools::Egui), and has it drawn. A second call does nothing.
    ///
    /// # Errors
    /// If shipyard cannot schedule its system.
    #[cfg(feature = "tools")]
    pub fn add_egui(&mut self) -> Result<&mut Self, Error> {
        crate::tools::Egui::add_to(self).map(|()| self)
    }

    /// Adds egui and the unique [`Inspector`](crate::tools::Inspector), which a key opens and closes.
    /// Another call changes the key.
    ///
    /// # Errors
    /// If shipyard cannot schedule its systems.
    #[cfg(feature = "tools")]
    pub fn add_inspector(&mut self, key: crate::Key) -> Result<&mut Self, Error> {
        crate::tools::Inspector::add_to(self, key).map(|()| self)
    }

    /// As [`Engine::on_update`], for a whole shipyard workload with its own ordering and conditions.
    ///
    /// # Errors
    /// If shipyard cannot schedule it.
    pub fn add_workload(&mut self, workload: Workload) -> Result<&mut Self, Error> {
        self.update.push(workload, None, &self.world)?;
        Ok(self)
    }

    /// Adds the unique [`Actions`], in place of any that has the same type of action.
    ///
    /// # Errors
    /// If shipyard cannot schedule its system.
    pub fn add_actions<A: Action>(&mut self, actions: Actions<A>) -> Result<&mut Self, Error> {
        actions.add_to(self).map(|()| self)
    }

    /// Adds the unique [`Tweens`], and has it advanced before the game's systems. A second call does
    /// nothing.
    pub fn add_tweens(&mut self) -> &mut Self {
        Tweens::add_to(self);
        self
    }

    /// Adds the unique [`Fade`], and has it drawn. A second call does nothing.
    pub fn add_fade(&mut self) -> &mut Self {
        Fade::add_to(self);
        self
    }

    /// One of the world's uniques, to read or change.
    #[track_caller]
    pub fn unique<T: Unique + Send + Sync>(&self) -> UniqueViewMut<'_, T> {
        self.try_unique().expect("the unique is there and not in use")
    }

    /// Unlike a borrow from [`Self::world`], it does not make the next step compare the parents.
    pub(crate) fn try_unique<T: Unique + Send + Sync>(
        &self,
    ) -> Result<UniqueViewMut<'_, T>, GetStorage> {
        self.upkeep.relink.harmless(&self.world, || self.world.borrow::<UniqueViewMut<T>>())
    }

    /// The sprites, to read or change.
    #[track_caller]
    pub fn sprites(&self) -> SpritesMut<'_> {
        let (world, relink) = (&self.world, &self.upkeep.relink);
        let sprites = relink.harmless(world, || world.borrow::<SpritesMut>());
        let mut sprites = sprites.expect("the sprites are not in use");
        if Parent::any_made()
            && relink.is_touched(world)
            && let Ok((entities, parents)) = world.borrow::<(EntitiesView, View<Parent>)>()
        {
            sprites.links.update_quickly(&entities, &parents);
        }
        sprites
    }

    /// The counts and times of the last step.
    pub fn stats(&self) -> Stats {
        *self.unique::<Stats>()
    }

    /// What has become of the sprites that are marked static. It takes in the sprites' edits since
    /// the last step, and looks at every sprite.
    ///
    /// # Errors
    /// As [`Engine::step`], if the world has been edited since the last.
    pub fn fold_report(&mut self) -> Result<FoldReport, Error> {
        let rebuilt_chunks = self.unique::<Visible>().edited_squares();
        if self.sprites().packs.all().iter().any(|pack| pack.dirty_mask() != DirtyMask::NONE) {
            self.build_frame()?;
            self.first_omission()?;
        }
        let buffers = self.world.borrow::<UniqueViewMut<SpriteBuffers>>().ok();
        let draws_of = |pack| buffers.as_ref().map_or(0, |own| own.draws_of(pack));
        let report = self.world.run_with_data(cull::fold_report, &draws_of as &dyn Fn(_) -> _);
        Ok(FoldReport { rebuilt_chunks, ..report })
    }

    /// [`Assets::add_image`].
    ///
    /// # Errors
    /// Those of that method.
    pub fn add_image(&mut self, bytes: &[u8]) -> Result<FrameId, Error> {
        self.unique::<Assets>().add_image(bytes)
    }

    /// [`Assets::load`].
    ///
    /// # Errors
    /// Those of that method.
    pub fn load(&mut self, path: impl AsRef<Path>) -> Result<AtlasId, Error> {
        self.unique::<Assets>().load(path)
    }

    /// [`Assets::load_image`].
    ///
    /// # Errors
    /// Those of that method.
    pub fn load_image(&mut self, path: impl AsRef<Path>) -> Result<FrameId, Error> {
        self.unique::<Assets>().load_image(path)
    }

    /// [`Audio::load`].
    ///
    /// # Errors
    /// Those of that method.
    pub fn load_sound(&mut self, path: impl AsRef<Path>) -> Result<Sound, Error> {
        self.unique::<Audio>().load(path)
    }

    /// [`Audio::add`].
    ///
    /// # Errors
    /// Those of that method.
    pub fn add_sound(&mut self, bytes: &[u8]) -> Result<Sound, Error> {
        self.unique::<Audio>().add(bytes)
    }

    /// [`Audio::load_music`].
    ///
    /// # Errors
    /// Those of that method.
    pub fn load_music(&mut self, path: impl AsRef<Path>) -> Result<Sound, Error> {
        self.unique::<Audio>().load_music(path)
    }

    /// [`Audio::add_music`].
    ///
    /// # Errors
    /// Those of that method.
    pub fn add_music(&mut self, bytes: &'static [u8]) -> Result<Sound, Error> {
        self.unique::<Audio>().add_music(bytes)
    }

    /// [`Assets::load_font`].
    ///
    /// # Errors
    /// Those of that method.
    pub fn load_font(&mut self, path: impl AsRef<Path>) -> Result<crate::FontId, Error> {
        self.unique::<Assets>().load_font(path)
    }

    /// [`Assets::add_font`].
    ///
    /// # Errors
    /// Those of that method.
    pub fn add_font(&mut self, bytes: &[u8]) -> Result<crate::FontId, Error> {
        self.unique::<Assets>().add_font(bytes)
    }

    /// [`Tilemap::load`]. Give the map to an entity to show it.
    ///
    /// # Errors
    /// Those of that method.
    pub fn load_map(&mut self, path: impl AsRef<Path>) -> Result<Tilemap, Error> {
        Tilemap::load(&mut self.unique::<Assets>(), path)
    }

    /// [`Tilemap::load_level`].
    ///
    /// # Errors
    /// Those of that method.
    pub fn load_level(&mut self, path: impl AsRef<Path>, level: &str) -> Result<Tilemap, Error> {
        Tilemap::load_level(&mut self.unique::<Assets>(), path, level)
    }

    /// [`Assets::add`].
    ///
    /// # Errors
    /// Those of that method.
    pub fn add_atlas(&mut self, atlas: Atlas) -> Result<AtlasId, Error> {
        self.unique::<Assets>().add(atlas)
    }

    /// [`Assets::add_clip`].
    ///
    /// # Errors
    /// Those of that method.
    pub fn add_clip(&mut self, clip: Clip) -> Result<ClipId, Error> {
        self.unique::<Assets>().add_clip(clip)
    }

    /// Adds an entity for each sprite or tuple. Unlike `World::bulk_add_entity` it takes sprites,
    /// and uses the ids of deleted entities again.
    pub fn spawn_all<B: TupleAddComponent>(
        &mut self,
        bundles: impl IntoIterator<Item = B>,
    ) -> Vec<EntityId> {
        let (mut bundles, mut batch, mut ids) = (bundles.into_iter(), Vec::new(), Vec::new());
        self.world.run(|mut storages: AllStoragesViewMut| {
            loop {
                batch.extend(bundles.by_ref().take(scene::BATCH));
                let (start, count) = (ids.len(), batch.len());
                ids.resize(start + count, EntityId::dead());
                scene::spawn_batch(&mut storages, batch.drain(..), &mut ids[start..]);
                if count < scene::BATCH {
                    break;
                }
            }
        });
        ids
    }
}

impl std::fmt::Debug for Engine {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Engine").finish_non_exhaustive()
    }
}
