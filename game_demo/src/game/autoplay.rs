//! Plays in the player's place.

use bowsprite::prelude::*;

use super::controls::Intent;
use super::dice::heading;
use super::effects::Velocity;
use super::hero::Hero;
use super::hexes::Hex;
use super::horde::Enemy;
use super::loot::Loot;
use super::moor::Moor;
use super::ui::menu::{Action, Menu};
use super::upgrades::Upgrade;
use super::{ACTORS, Phase, every};

const WAYS: u8 = 8;
/// The seconds between its decisions: about a person's reaction time.
const REACTION: f32 = 0.25;
/// How far ahead it looks, in world units.
const STRIDE: f32 = 26.0;

/// Tries a stride in each direction, and takes the one that ends far from enemies and near loot.
pub fn steer(
    time: UniqueView<Time>,
    hero: UniqueView<Hero>,
    moor: UniqueView<Moor>,
    spatial: UniqueView<Spatial>,
    enemies: View<Enemy>,
    loot: View<Loot>,
    hexes: View<Hex>,
    velocities: View<Velocity>,
    sprites: Sprites,
    mut intent: UniqueViewMut<Intent>,
) -> Result<(), Error> {
    if !every(REACTION, &time) {
        return Ok(());
    }
    let actors = spatial.on(ACTORS)?;
    let danger = |place: Vec2| -> f32 {
        let near = actors.nearest::<10>(place, 45.0).filter(|it| enemies.contains(it.entity));
        let flying = (&hexes, &velocities, sprites.positions()).iter();
        let landing = flying.map(|(_, velocity, at)| at + velocity.0 * 0.4 + vec2(0.0, 7.0));
        let threats = near.map(|it| it.position).chain(landing);
        threats.map(|at| 400.0 / (at.distance_squared(place) + 40.0)).sum()
    };
    let lure =
        |&place: &Vec2| (place - hero.position) / (place.distance_squared(hero.position) + 400.0);
    let greed: Vec2 = (&loot, sprites.positions()).iter().map(|(_, place)| lure(place)).sum();
    let home = (moor.start - hero.position) / 900.0;
    let pull = greed.normalize_or_zero() + home + 0.5 * intent.walk;

    let ways = (0..WAYS).map(|i| heading(f32::from(i) / f32::from(WAYS)));
    let scored = ways.map(|way| (way, way.dot(pull) - danger(hero.position + way * STRIDE)));
    intent.walk = scored.max_by(|a, b| a.1.total_cmp(&b.1)).map_or(Vec2::ZERO, |(way, _)| way);
    intent.dash = danger(hero.position) > 7.0;
    Ok(())
}

/// Answers the menus that stop the game, once they have been seen.
pub fn choose(
    hero: UniqueView<Hero>,
    phase: UniqueView<State<Phase>>,
    mut menu: UniqueViewMut<Menu>,
) {
    match phase.get() {
        Phase::Choosing if menu.age > 0.6 => {
            let offer = Vec::from_iter(menu.items.iter().filter_map(|it| it.upgrade()));
            menu.pending = Some(Action::Take(Upgrade::advised(&offer, &hero)));
        }
        Phase::Over if menu.age > 4.0 => menu.pending = Some(Action::Start),
        _ => {}
    }
}
