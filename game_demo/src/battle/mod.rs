//! Two armies of 100,000 that march into one another for ever.
//!
//! A unit is a hull with two children, a shadow and a turret. All of them and the trees share one
//! y-sorted layer, whichever of a dozen atlases they come from.

mod combat;
mod field;
mod fog;
mod hud;
mod kinds;
mod muster;

use bowsprite::prelude::*;
use fastrand::Rng;

use self::field::Field;
use self::kinds::Art;
pub use self::muster::{Team, Unit};
use crate::view::{self, Steering};

pub const CONTROLS: &str = "\
Battle: Arrows, WASD, a drag or the minimap pan. Q and E, the wheel or a pinch zoom.
        A drag with the right button selects blue units. Escape leaves.";

const GROUND: Layer = Layer::new(0);
const CRATERS: Layer = Layer::new(1);
const UNITS: Layer = Layer::y_sorted(2);
/// Shots, blasts and health bars.
const AIR: Layer = Layer::new(3);
/// Only the minimap shows it.
const BLIPS: Layer = Layer::new(4);
const FOG: Layer = Layer::new(5);
const HUD: Layer = Layer::new(0).on_screen();

const DEFAULT_UNITS: u32 = 200_000;
/// In world units.
const WIDEST_VIEW: f32 = 5120.0;

/// The source of every choice, so that a seed gives one battle.
#[derive(Unique)]
struct Dice(Rng);

pub fn build(engine: &mut Engine, units: Option<u32>, seed: u64) -> Result<(), Error> {
    // A unit is three sprites, and some have a fourth.
    let units = units.unwrap_or(DEFAULT_UNITS).min(crate::MAX_SPRITES / 4);
    let mut rng = Rng::with_seed(seed);
    engine.unique::<Assets>().set_default_filter(Filter::Nearest);
    engine.unique::<Spatial>().track(UNITS);
    engine.unique::<Time>().fixed_step = 1.0 / 20.0;

    let art = Art::load(&mut engine.unique::<Assets>())?;
    let field = Field::plan(units, &mut rng);
    field.add_scenery(engine, &mut rng)?;
    field.frame(&mut engine.unique::<Cameras>().main);
    fog::add(engine, &field)?;
    hud::add(engine, &field)?;

    engine.world.add_unique(art);
    engine.world.add_unique(field);
    engine.world.add_unique(Dice(rng));
    engine.world.add_unique(Steering::up_to(WIDEST_VIEW));
    engine.on_start(muster::deploy)?;
    engine.on_fixed(combat::march)?.on_fixed(combat::look_out)?.on_fixed(combat::aim_and_fire)?;
    engine.on_fixed(combat::fly)?.on_fixed(combat::mend_or_replace)?.on_fixed(combat::fade)?;
    engine.on_update(hud::follow_minimap)?.on_update(view::pan_and_zoom)?.on_update(hud::select)?;
    engine.on_update(fog::lift)?.on_update(hud::draw_bars)?.on_update(hud::draw_panel)?;
    Ok(())
}
