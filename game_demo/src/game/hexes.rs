//! What the horde throws. No weapon stops a hex, so the hero has to keep moving.

use bowsprite::prelude::*;

use super::art::Art;
use super::dice::Dice;
use super::hero::Hero;
use super::night::{Fleeting, Night};
use super::{AIR, effects, horde};

/// In world units a second.
const SPEED: f32 = 72.0;
pub const DAMAGE: f32 = 12.0;
pub const RADIUS: f32 = 8.0;
const PINK: Color = Color::hex(0xff28a0);

#[derive(Component)]
pub struct Hex {
    pub velocity: Vec2,
}

/// None in the first minute, and then more and more.
pub fn cast(
    time: UniqueView<Time>,
    art: UniqueView<Art>,
    night: UniqueView<Night>,
    hero: UniqueView<Hero>,
    spatial: UniqueView<Spatial>,
    mut dice: UniqueViewMut<Dice>,
    mut commands: Commands,
) -> Result<(), Error> {
    let in_a_second = 5.0 * (night.progress() - 0.2);
    if !dice.chance(in_a_second * time.delta) {
        return Ok(());
    }
    let place = hero.position + 150.0 * dice.direction();
    if let Some(caster) = horde::in_reach(&spatial)?.nearest::<1>(place, 50.0).next() {
        let target = hero.chest() + dice.direction() * dice.between(0.0, 30.0);
        let velocity = (target - caster.position).normalize_or_zero() * SPEED;
        let orb = Sprite::animated(art.effects.hex).at(caster.position).layer(AIR);
        let light = Light::point(46.0).color(PINK).intensity(0.6).falloff(3.0);
        let wake = art.sparks.wake.clone().tint(PINK);
        commands.spawn((
            orb,
            Hex { velocity },
            effects::flight(velocity, 3.5),
            light,
            wake,
            Fleeting,
        ));
    }
    Ok(())
}
