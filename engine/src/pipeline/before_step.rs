//! The stages that run before each fixed step, so that its systems find the clips and the spatial
//! index as of its own time. They leave the dirt for the frame.

use shipyard::error::RunWorkload;
use shipyard::scheduler::ScheduledWorkload;
use shipyard::{UniqueView, UniqueViewMut, Workload, World};

use super::{Pipeline, Spatial, anim, pose, prepare, spatial};
use crate::asset::Assets;
use crate::error::Error;
use crate::pack::{CHUNK, Dirt, Pack};
use crate::parallel;
use crate::scene::fields::ALARM;
use crate::scene::{ClipEvents, SpritesMut};

pub(crate) struct BeforeStep(ScheduledWorkload);

impl BeforeStep {
    pub fn new() -> Self {
        let stages = Workload::new("bowsprite")
            .with_system(prepare::prepare)
            .with_system(anim::anim)
            .with_system(spatial::index)
            .with_system(pose::put_back);
        Self(stages.build().expect("the stages have no cycle").0)
    }

    /// The inner error is a stage's failure to borrow.
    pub fn run(&self, world: &World) -> Result<Result<(), RunWorkload>, Error> {
        let (mut sprites, mut pipeline, mut events, assets, spatial) = world.borrow::<(
            SpritesMut,
            UniqueViewMut<Pipeline>,
            UniqueViewMut<ClipEvents>,
            UniqueView<Assets>,
            UniqueView<Spatial>,
        )>()?;
        let (packs, is_tracking) = (sprites.packs.all(), spatial.is_tracking());
        let has_clips = |pack: &Pack| pack.uses(ALARM) || pack.dirt().has(Dirt::of(ALARM));
        if !is_tracking && !packs.iter().any(has_clips) {
            sprites.clock = pipeline.clock;
            return Ok(Ok(()));
        }
        let busy_rows = packs.iter().map(|pack| pack.dirty_chunks().len() * CHUNK).sum();
        let is_edited = packs.iter().any(|pack| pack.dirt() != Dirt::NONE)
            || pipeline.revision != assets.revision()
            || pipeline.poses.lags_behind(&sprites.links);
        // The first step of a frame usually finds all as the last frame left it. The clips then
        // run alone, and the index stands unless a new frame has another box.
        if !is_edited {
            let resized = pipeline.advance_clips(&mut sprites, &assets, &mut events, is_tracking);
            if !resized {
                return Ok(Ok(()));
            }
        }
        drop((sprites, pipeline, events, assets, spatial));
        let stages = &self.0;
        Ok(parallel::enter(busy_rows, || stages.run_with_world(world)))
    }
}
