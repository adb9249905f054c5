//! Moonwake: an archer holds out until dawn against a horde that grows past 50,000.
//!
//! The rules are fixed systems, and all their chance comes from one seed, so a night depends only
//! on what the player does. Update systems run the menus and draw. [`build`] has the whole order.
#![expect(clippy::too_many_arguments, reason = "a system has one for each thing that it uses")]

mod art;
mod autoplay;
mod camera;
mod combat;
mod controls;
mod dice;
mod effects;
mod hero;
mod hexes;
mod horde;
mod lighting;
mod loot;
mod moor;
mod night;
mod sounds;
mod sparks;
mod ui;
mod upgrades;
mod weapons;

use bowsprite::collision::{collide, push_apart};
use bowsprite::prelude::*;

pub use self::hero::Hero;
pub use self::horde::Enemy;
pub use self::night::Night;

pub const CONTROLS: &str = "\
Game:  Arrows, WASD, a stick, a drag or the left button walk; the bow aims itself. Space, the south
       button or the right button dashes. Escape or Start pauses.";

const GROUND: Layer = Layer::new(0);
/// Loot.
const FLOOR: Layer = Layer::new(1);
/// The hero, the horde and the scenery.
const ACTORS: Layer = Layer::y_sorted(2);
/// Shots, sparks, haloes and numbers.
const AIR: Layer = Layer::new(3);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    Title,
    /// Clears the moor for a new night, and goes on to play.
    Dusk,
    Playing,
    /// An upgrade is being chosen.
    Choosing,
    Paused,
    /// The hero has fallen, or dawn has come.
    Over,
}

#[derive(Clone, Copy, Debug, Default, Unique)]
pub struct Setup {
    pub seed: u64,
    /// Skips the title, and starts each night with this many enemies, at the hour that has them.
    pub horde: Option<u32>,
    /// The game plays itself, night after night.
    pub autoplay: bool,
}

pub fn build(engine: &mut Engine, setup: Setup) -> Result<(), Error> {
    engine.add_tweens();
    engine.add_fade();
    engine.add_ui()?;
    add_uniques(engine, setup)?;
    let skips_title = setup.autoplay || setup.horde.is_some();
    engine.add_state(if skips_title { Phase::Dusk } else { Phase::Title });

    for phase in [Phase::Title, Phase::Dusk] {
        engine
            .during(phase)
            .on_enter(sounds::start_music)?
            .on_enter(night::clear)?
            .on_enter(night::begin)?
            .on_enter(hero::revive)?
            .on_enter(hero::animate)?
            .on_enter(horde::muster)?;
    }
    engine.during(Phase::Choosing).on_enter(upgrades::make_offer)?;
    engine.during(Phase::Over).on_enter(night::end)?.on_enter(sounds::end_music)?;
    for phase in [Phase::Choosing, Phase::Paused] {
        engine
            .during(phase)
            .on_enter(|mut time: UniqueViewMut<Time>| time.paused = true)?
            .on_exit(|mut time: UniqueViewMut<Time>| time.paused = false)?
            .on_enter(sounds::hush)?
            .on_exit(sounds::unhush)?;
    }

    if setup.autoplay {
        engine.during(Phase::Playing).on_fixed(autoplay::steer)?;
        engine.on_update(autoplay::choose)?;
    } else {
        engine.during(Phase::Playing).on_fixed(controls::steer)?;
    }
    engine
        .during(Phase::Playing)
        .on_fixed(hero::walk)?
        .on_fixed(collide)?
        .on_fixed(hero::arrive)?
        .on_fixed(horde::grow)?
        .on_fixed(horde::march)?
        .on_fixed(push_apart)?
        .on_fixed(hexes::cast)?
        .on_fixed(weapons::bow)?
        .on_fixed(weapons::wisps)?
        .on_fixed(weapons::starfall)?
        .on_fixed(weapons::moonburst)?
        .on_fixed(weapons::land)?
        .on_fixed(combat::strike)?
        .on_fixed(combat::bury)?
        .on_fixed(combat::suffer)?
        .on_fixed(loot::collect)?
        .on_fixed(hero::animate)?
        .on_fixed(night::pass)?;
    engine.during(Phase::Over).on_fixed(horde::march)?.on_fixed(push_apart)?;

    engine.on_update(camera::zoom)?;
    engine.on_update(lighting::flicker)?;
    engine.on_update(lighting::sunrise)?;
    engine.on_update(effects::draw_numbers)?;
    engine.on_update(ui::hud::show)?;
    engine.during(Phase::Title).on_update(ui::menus::title)?;
    engine.during(Phase::Choosing).on_update(ui::menus::gifts)?;
    engine.during(Phase::Paused).on_update(ui::menus::pause)?;
    engine.during(Phase::Over).on_update(ui::menus::result)?;
    engine.on_update(ui::click)?;
    engine.on_update(controls::pause)?;
    // A page has nowhere to quit to.
    if cfg!(not(target_arch = "wasm32")) {
        engine.during(Phase::Title).on_update(crate::visit::quit_on_escape)?;
    }
    Ok(())
}

fn add_uniques(engine: &mut Engine, setup: Setup) -> Result<(), Error> {
    engine.unique::<Assets>().set_default_filter(Filter::Nearest);
    engine.unique::<Spatial>().track(ACTORS);
    let art = art::Art::load(&mut engine.unique())?;
    let sounds = sounds::Sounds::load(&mut engine.unique())?;
    let moor = moor::Moor::spawn(engine, &art)?;
    let figure = hero::Figure::spawn(engine, &art);
    camera::follow(&mut engine.unique(), figure.legs, moor.bounds);
    lighting::darken(engine);
    ui::dress(&mut engine.unique(), &art.ui);
    engine.add_actions(controls::actions(&art.ui))?;

    let world = &engine.world;
    world.add_unique(setup);
    world.add_unique(art);
    world.add_unique(sounds);
    world.add_unique(moor);
    world.add_unique(figure);
    world.add_unique(dice::Dice::new(setup.seed));
    world.add_unique(Hero::default());
    world.add_unique(Night::default());
    world.add_unique(combat::Battle::default());
    world.add_unique(controls::Intent::default());
    world.add_unique(upgrades::Offer::default());
    world.add_unique(autoplay::Autoplayer::default());
    world.add_unique(crate::visit::Visit::default());
    Ok(())
}

/// The name and the bytes of a file in `assets/game`. Embedded, the game runs from any folder.
macro_rules! embed {
    ($($name:expr),+) => {
        (concat!($($name),+), include_bytes!(concat!("../../../assets/game/", $($name),+)).as_slice())
    };
}
use embed;
