//! Plays in the player's place.

use bowsprite::Fade;
use bowsprite::prelude::*;

use super::Phase;
use super::controls::Intent;
use super::dice::heading;
use super::hero::Hero;
use super::hexes::Hex;
use super::horde;
use super::loot::Loot;
use super::moor::Moor;
use super::upgrades::{Offer, Upgrade};

const WAYS: u8 = 8;
/// The seconds between its decisions: about a person's reaction time.
const REACTION: f32 = 0.25;
/// How far ahead it looks, in world units.
const STRIDE: f32 = 26.0;

#[derive(Default, Unique)]
pub struct Autoplayer {
    next_decision: Timer,
    /// The seconds for which a menu has been open.
    waited: f32,
}

/// Tries a stride in each direction, and takes the one that ends far from enemies and near loot.
pub fn steer(
    time: UniqueView<Time>,
    hero: UniqueView<Hero>,
    moor: UniqueView<Moor>,
    spatial: UniqueView<Spatial>,
    loot: View<Loot>,
    hexes: View<Hex>,
    sprites: Sprites,
    mut player: UniqueViewMut<Autoplayer>,
    mut intent: UniqueViewMut<Intent>,
) -> Result<(), Error> {
    player.next_decision.advance(time.delta);
    if !player.next_decision.is_finished() {
        return Ok(());
    }
    player.next_decision = Timer::once(REACTION);
    let enemies = horde::in_reach(&spatial)?;
    let danger = |place: Vec2| -> f32 {
        let near = enemies.nearest::<10>(place, 45.0);
        let flying = (&hexes, sprites.positions()).iter();
        let landing = flying.map(|(hex, at)| at + hex.velocity * 0.4 + vec2(0.0, 7.0));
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
    (time, offer): (UniqueView<Time>, UniqueView<Offer>),
    (mut fade, mut phase): (UniqueViewMut<Fade>, UniqueViewMut<State<Phase>>),
    (mut hero, mut player): (UniqueViewMut<Hero>, UniqueViewMut<Autoplayer>),
) {
    player.waited += time.real_delta;
    match phase.get() {
        Phase::Choosing if player.waited > 0.6 => {
            let upgrade = Upgrade::advised(&offer.0, &hero);
            hero.take(upgrade);
            phase.set(Phase::Playing);
            player.waited = 0.0;
        }
        Phase::Over if player.waited > 4.0 => fade.to(Phase::Dusk),
        Phase::Choosing | Phase::Over => {}
        _ => player.waited = 0.0,
    }
}
