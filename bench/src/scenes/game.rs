//! The demo's game, playing itself and held at one moment of its night.

use bowsprite::prelude::*;
use bowsprite_demo::game::{self, Hero, Night, Setup};

pub fn build(enemies: usize) -> Result<Engine, Error> {
    let mut engine = Engine::new();
    game::build(&mut engine, Setup { seed: 1, horde: Some(enemies as u32), autoplay: true })?;
    engine.on_fixed(hold)?;
    Ok(engine)
}

/// The game replaces the dead by itself. With the clock stopped it adds no more, and no menu opens.
fn hold(time: UniqueView<Time>, mut night: UniqueViewMut<Night>, mut hero: UniqueViewMut<Hero>) {
    night.seconds -= time.delta;
    (hero.health, hero.gems) = (hero.max_health(), 0);
}
