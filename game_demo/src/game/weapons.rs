//! The four weapons. Each fires by itself, and spawns a [`Hazard`].

use bowsprite::prelude::*;
use bowsprite::{Particles, Tweened};

use super::art::{Art, GOLD};
use super::combat::Hazard;
use super::dice::{Dice, heading};
use super::hero::{Figure, Hero};
use super::night::Fleeting;
use super::sounds::{Sounds, play_sparingly};
use super::upgrades::Upgrade;
use super::{AIR, effects, horde};

/// In world units.
const BOW_RANGE: f32 = 170.0;
const BLAST_RADIUS: f32 = 32.0;

const FIRE: Color = Color::hex(0xff7420);
const WISP: Color = Color::hex(0x20ff80);
const FROST: Color = Color::hex(0x3890ff);

/// Circles the hero.
#[derive(Component)]
pub struct Wisp;

/// The event at the end of a star's fall.
struct Landing(Vec2);

/// Looses a fan of arrows at the nearest enemy.
pub fn bow(
    time: UniqueView<Time>,
    art: UniqueView<Art>,
    sounds: UniqueView<Sounds>,
    spatial: UniqueView<Spatial>,
    figure: UniqueView<Figure>,
    mut hero: UniqueViewMut<Hero>,
    mut audio: UniqueViewMut<Audio>,
    mut sprites: SpritesMut,
    mut commands: Commands,
) -> Result<(), Error> {
    if !hero.bow.is_finished() {
        return Ok(());
    }
    let mut near = horde::in_reach(&spatial)?.nearest::<1>(hero.position, BOW_RANGE);
    let Some(target) = near.next() else { return Ok(()) };
    hero.aim = (target.position - hero.position).normalize_or(hero.aim);
    hero.bow = Timer::once(0.5 / (1.0 + 0.3 * hero.power(Upgrade::Quickdraw)));

    let volley = hero.rank(Upgrade::Volley) as i8;
    let hazard = Hazard::new(hero.damage(10.0), 2.0).hits(2 + hero.rank(Upgrade::Whetstone));
    for place in -volley..=volley {
        let way = hero.aim.rotate(heading(0.03 * f32::from(place)));
        let arrow = Sprite::new(art.effects.arrow).at(hero.chest() + 20.0 * way).layer(AIR);
        let flight = effects::flight(280.0 * way, 0.7);
        commands.spawn((arrow.rotation(way.to_angle()), hazard, flight, Fleeting));
    }
    sprites.get_mut(figure.bow)?.set_clip_time(0.0);
    play_sparingly(&mut audio, sounds.shoot, &time);
    Ok(())
}

pub fn wisps(
    time: UniqueView<Time>,
    art: UniqueView<Art>,
    hero: UniqueView<Hero>,
    wisps: View<Wisp>,
    mut hazards: ViewMut<Hazard>,
    mut sprites: SpritesMut,
    mut commands: Commands,
) {
    let (count, hazard) = (2 * hero.rank(Upgrade::Wisps), Hazard::new(hero.damage(9.0), 4.0));
    if wisps.len() < count.into() {
        let flame = Sprite::animated(art.effects.wisp).at(hero.chest()).layer(AIR);
        let light = Light::point(24.0).color(WISP).intensity(0.45);
        let wake = art.sparks.wake.clone().tint(WISP);
        commands.spawn((flame, hazard, Wisp, light, wake, Fleeting));
    }
    let (turned, radius) = ((time.elapsed * 0.5).fract() as f32, 34.0 + 1.5 * f32::from(count));
    for (i, (_, own, position)) in
        (&wisps, &mut hazards, sprites.positions_mut()).iter().enumerate()
    {
        *position = hero.chest() + heading(turned + i as f32 / f32::from(count)) * radius;
        *own = hazard;
    }
}

/// Drops a star on an enemy near a random place.
pub fn starfall(
    art: UniqueView<Art>,
    spatial: UniqueView<Spatial>,
    mut hero: UniqueViewMut<Hero>,
    mut dice: UniqueViewMut<Dice>,
    mut commands: Commands,
) -> Result<(), Error> {
    let power = hero.power(Upgrade::Starfall);
    if power > 0.0 && hero.starfall.is_finished() {
        hero.starfall = Timer::once(1.8 / power);
        let place = hero.position + dice.direction() * dice.between(50.0, 150.0 + 15.0 * power);
        let mut near = horde::in_reach(&spatial)?.nearest::<1>(place, 80.0);
        let target = near.next().map_or(place, |it| it.position);
        let star = Sprite::new(art.effects.star).at(target - vec2(52.0, 175.0)).rotation(-0.29);
        let fall = Tweened::new(move |id| {
            Tween::position(id, target, 0.35).send(Landing(target)).despawn(id)
        });
        commands.spawn((star.layer(AIR), Light::point(70.0).color(GOLD), fall, Fleeting));
    }
    Ok(())
}

pub fn land(
    time: UniqueView<Time>,
    art: UniqueView<Art>,
    sounds: UniqueView<Sounds>,
    hero: UniqueView<Hero>,
    tweens: UniqueView<Tweens>,
    mut audio: UniqueViewMut<Audio>,
    mut particles: Particles,
    mut commands: Commands,
) {
    for &Landing(place) in tweens.events() {
        let fire = Sprite::animated(art.effects.blast).at(place).layer(AIR);
        commands.spawn((fire, Tweened::despawn_after(0.38), Fleeting));
        // It is gone before those that it hits recover, so it hits them once.
        let hazard = Hazard::new(hero.damage(26.0), BLAST_RADIUS - 8.0).knockback(120.0);
        let blow = Sprite::empty().at(place).layer(AIR);
        commands.spawn((blow, hazard, Tweened::despawn_after(0.1), Fleeting));
        commands.spawn(effects::flash(&art, place, FIRE, 6.0 * BLAST_RADIUS));
        particles.emit(&art.sparks.blast, place);
        play_sparingly(&mut audio, sounds.blast.volume(0.6).at(place), &time);
    }
}

/// A ring that throws everything back.
pub fn moonburst(
    art: UniqueView<Art>,
    sounds: UniqueView<Sounds>,
    mut hero: UniqueViewMut<Hero>,
    mut audio: UniqueViewMut<Audio>,
    mut commands: Commands,
) {
    const SECONDS: f32 = 0.45;
    let power = hero.power(Upgrade::Moonburst);
    if power > 0.0 && hero.moonburst.is_finished() {
        hero.moonburst = Timer::once(5.0 - 0.4 * power);
        let ring = Sprite::new(art.effects.ring).at(hero.chest()).size(Vec2::ZERO).layer(AIR);
        let hazard = Hazard::new(hero.damage(3.0 + power), 0.0).knockback(110.0);
        let reach = 60.0 + 16.0 * power;
        let spread = Tweened::new(move |id| {
            let edge = Tween::component(id, |it: &mut Hazard| &mut it.radius, reach - 8.0, SECONDS);
            let both = Tween::size(id, Vec2::splat(2.0 * reach), SECONDS).with(edge);
            both.ease(Ease::OutQuad).with(effects::die_away(id, SECONDS))
        });
        let light = Light::point(2.0 * reach).color(FROST).intensity(1.2);
        commands.spawn((ring, hazard, light, spread, Fleeting));
        audio.play(sounds.blast.pitch(0.6));
    }
}
