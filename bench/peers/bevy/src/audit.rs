//! Counts what Bevy's renderer does in a frame, since the `noop` backend leaves no picture.
//! The counting is off during the timed frames.

use bevy::core_pipeline::core_2d::Transparent2d;
use bevy::ecs::system::lifetimeless::SRes;
use bevy::prelude::*;
use bevy::render::render_phase::{
    AddRenderCommand, DrawFunctions, RenderCommand, RenderCommandResult, TrackedRenderPass,
    ViewSortedRenderPhases,
};
use bevy::render::{Render, RenderApp, RenderSystems};
use bevy::sprite_render::{DrawSprite, ExtractedSprites};
use peer_common::args::Run;
use peer_common::scene::Scene;
use std::sync::{Arc, Mutex, MutexGuard};

#[derive(Clone, Copy, Debug, Default)]
pub struct Counts {
    extracted: usize,
    queued: usize,
    /// Sprites that come straight after one lower on the screen.
    out_of_y_order: usize,
    draw_calls: usize,
    drawn: usize,
}

impl Counts {
    /// Whether every sprite went through every stage, in the order that the scene asks for.
    pub fn covers(&self, run: Run) -> bool {
        [self.extracted, self.queued, self.drawn] == [run.sprites; 3]
            && self.draw_calls == 1
            && (run.scene != Scene::Horde || self.out_of_y_order == 0)
    }
}

#[derive(Default)]
struct Ledger {
    enabled: bool,
    current: Counts,
    finished: Counts,
}

#[derive(Resource, Clone, Default)]
pub struct Audit(Arc<Mutex<Ledger>>);

impl Audit {
    pub fn install(app: &mut App) -> Self {
        let audit = Self::default();
        let systems = (
            inspect.after(RenderSystems::Prepare).before(RenderSystems::Render),
            close_frame.in_set(RenderSystems::Cleanup),
        );
        app.sub_app_mut(RenderApp)
            .insert_resource(audit.clone())
            .add_render_command::<Transparent2d, CountedDraw>()
            .add_systems(Render, systems.run_if(|audit: Res<Audit>| audit.ledger().enabled));
        audit
    }

    /// Runs a few more frames and returns the counts of one.
    pub fn count(&self, app: &mut App) -> Counts {
        self.ledger().enabled = true;
        // Rendering lags by a frame: the second update waits for the first one's.
        app.update();
        app.update();
        self.ledger().finished
    }

    fn ledger(&self) -> MutexGuard<'_, Ledger> {
        self.0.lock().expect("nothing panics with the ledger held")
    }
}

fn inspect(
    audit: Res<Audit>,
    extracted: Res<ExtractedSprites>,
    functions: Res<DrawFunctions<Transparent2d>>,
    mut phases: ResMut<ViewSortedRenderPhases<Transparent2d>>,
) {
    let counted_draw = functions.read().id::<CountedDraw>();
    let mut counts = Counts { extracted: extracted.sprites.len(), ..default() };
    for phase in phases.values_mut() {
        let mut last_y = f32::INFINITY;
        for item in phase.items.values_mut() {
            let y = extracted.sprites[item.extracted_index].transform.translation().y;
            counts.queued += 1;
            counts.out_of_y_order += usize::from(y > last_y);
            last_y = y;
            item.draw_function = counted_draw;
        }
    }
    audit.ledger().current = counts;
}

fn close_frame(audit: Res<Audit>) {
    let mut ledger = audit.ledger();
    ledger.finished = ledger.current;
}

/// A chain of commands stops at the first that skips, so only a draw that was issued is counted.
type CountedDraw = (DrawSprite, CountDraw);

struct CountDraw;

impl RenderCommand<Transparent2d> for CountDraw {
    type Param = SRes<Audit>;
    type ViewQuery = ();
    type ItemQuery = ();

    fn render<'w>(
        item: &Transparent2d,
        _view: (),
        _entity: Option<()>,
        audit: Res<'w, Audit>,
        _pass: &mut TrackedRenderPass<'w>,
    ) -> RenderCommandResult {
        let counts = &mut audit.ledger().current;
        counts.draw_calls += 1;
        counts.drawn += item.batch_range.len();
        RenderCommandResult::Success
    }
}
