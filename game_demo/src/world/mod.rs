//! A generated landscape: a tilemap, a million static props, and animals that walk among them.
//!
//! The props and the animals share one y-sorted layer. The props are marked static, so the engine
//! folds them, and a frame costs only what is near the view.

mod animals;
mod edit;
pub(crate) mod ground;
pub(crate) mod land;
pub(crate) mod props;

use bowsprite::prelude::*;
use fastrand::Rng;

use self::land::Land;
use self::props::Flora;
use crate::view::{self, Steering};

pub const CONTROLS: &str = "\
World: A click or a tap plants a prop, or removes one. A drag moves a prop, or pans from the ground.
       Arrows and WASD pan too. Q and E, the wheel or a pinch zoom. Escape leaves.";

/// The props and the animals. The ground is in layer 0, under them.
pub const ACTORS: Layer = Layer::y_sorted(1);
pub const ANIMALS: usize = 1000;

const DEFAULT_PROPS: u32 = 1_000_000;
/// In world units. About 100,000 props fit in such a view, and a tree is a few pixels tall.
const WIDEST_VIEW: f32 = 10_240.0;

/// The source of every choice, so that a seed gives one world.
#[derive(Unique)]
struct Dice(Rng);

pub fn build(engine: &mut Engine, props: Option<u32>, seed: u64) -> Result<(), Error> {
    let props = props.unwrap_or(DEFAULT_PROPS);
    let mut rng = Rng::with_seed(seed);
    engine.unique::<Assets>().set_default_filter(Filter::Nearest);
    engine.unique::<Screen>().background = ground::OCEAN;
    engine.unique::<Spatial>().track(ACTORS);

    let land = Land::generate(props, rng.i32(..));
    let map = ground::tilemap(&mut engine.unique::<Assets>(), &land, &mut rng)?;
    engine.world.add_entity(map);
    let flora = Flora::load(&mut engine.unique::<Assets>(), rng.i32(..))?;
    engine.spawn_all(flora.scatter(props, &land, &mut rng));
    let herds = animals::herds(&mut engine.unique::<Assets>(), &land, &mut rng)?;
    engine.spawn_all(herds);

    engine.world.add_unique(land);
    engine.world.add_unique(flora);
    engine.world.add_unique(Dice(rng));
    engine.world.add_unique(edit::Hand::default());
    engine.world.add_unique(Steering::up_to(WIDEST_VIEW));
    engine.on_update(edit::follow_pointer)?;
    engine.on_update(view::pan_and_zoom)?;
    engine.on_update(edit::plant_or_remove)?;
    engine.on_update(edit::carry)?;
    engine.on_update(edit::highlight)?;
    engine.on_update(animals::wander)?;

    bowsprite::host::note(format_args!("Props: {}.", engine.fold_report()?));
    Ok(())
}
