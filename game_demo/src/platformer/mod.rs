//! Wick: a lamplighter carries a flame along the coast, to the lighthouse. [`build`] lists every
//! system, in order.

mod art;
mod autoplay;
mod controls;
mod dialogue;
mod ending;
mod hero;
mod levels;
mod menus;
mod progress;
mod things;
mod view;

use bowsprite::Saves;
use bowsprite::collision::collide;
use bowsprite::prelude::*;

pub use self::controls::Act;
pub use self::dialogue::Dialogue;
pub use self::hero::Hero;
pub use self::levels::Levels;
pub use self::progress::Progress;

pub const CONTROLS: &str = "platformer: arrows or A and D walk, Space jumps, S drops through a plank, E talks and Escape pauses.";

const SKY: Layer = Layer::new(-3);
const CAVE: Layer = Layer::new(-2);
/// The maps' other layers are on layer 0, just over these.
const PROPS: Layer = Layer::new(-1);
const ACTORS: Layer = Layer::new(1);
const SEA: Layer = Layer::new(2);
const SIGNS: Layer = Layer::new(3);

// Categories of colliders.
const DEADLY: u32 = 1 << 0;
const CRAB: u32 = 1 << 1;
const EMBER: u32 = 1 << 2;
const LAMP: u32 = 1 << 3;
const SPEAKER: u32 = 1 << 4;
const BEACON: u32 = 1 << 5;

/// What the world is doing. Entering `Title` or `Play` builds it anew, at the last checkpoint.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mode {
    Title,
    Play,
    Ending,
}

/// What is shown over the world.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Page {
    None,
    Title,
    Name,
    Options,
    Pause,
    Dialogue,
    Result,
}

pub fn build(engine: &mut Engine, saves: Saves, autoplay: bool) -> Result<(), Error> {
    view::add_to(engine)?;
    art::add_to(engine)?;
    menus::add_to(engine)?;
    controls::add_to(engine)?;
    progress::add_to(engine, saves);
    engine.world.add_unique(Levels::default());
    engine.world.add_unique(Hero::default());
    engine.world.add_unique(Dialogue::default());
    engine.world.add_unique(ending::Door::default());
    engine.add_tweens();
    engine.add_fade();
    engine.add_state(if autoplay { Mode::Play } else { Mode::Title });
    engine.add_state(Page::None);

    for mode in [Mode::Title, Mode::Play] {
        engine
            .during(mode)
            .on_enter(levels::start)?
            .on_enter(hero::spawn)?
            .on_enter(view::update)?
            .on_enter(menus::start)?;
    }
    if autoplay {
        autoplay::add_to(engine)?;
    } else {
        engine.on_fixed(controls::read)?;
    }
    engine.on_fixed(hero::steer)?.on_fixed(things::patrol)?.on_fixed(collide)?;
    engine
        .during(Mode::Play)
        .on_fixed(things::gather)?
        .on_fixed(things::reach_lamps)?
        .on_fixed(things::light_lamps)?
        .on_fixed(hero::meet_dangers)?
        .on_fixed(dialogue::begin)?
        .on_fixed(ending::arrive)?
        .on_fixed(levels::stream)?
        .on_fixed(progress::count_time)?;
    engine.on_fixed(hero::animate)?;
    engine.during(Mode::Ending).on_enter(ending::begin)?.on_update(ending::play)?;

    engine.on_update(view::update)?.on_update(menus::update)?;
    engine.during(Page::None).on_update(menus::hud)?.on_update(dialogue::prompt)?;
    engine.during(Page::Title).on_update(menus::title)?;
    engine.during(Page::Name).on_update(menus::name)?;
    engine.during(Page::Options).on_update(menus::options)?.on_exit(progress::store_options)?;
    engine.during(Page::Pause).on_update(menus::pause)?;
    engine.during(Page::Dialogue).on_update(dialogue::show)?;
    engine.during(Page::Result).on_update(menus::result)?;
    Ok(())
}

/// A file's name and bytes.
macro_rules! embed {
    ($name:literal) => {
        ($name, include_bytes!(concat!("../../../assets/platformer/", $name)).as_slice())
    };
}
use embed;
