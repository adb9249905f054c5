//! Blows, given and taken.

use bowsprite::prelude::*;
use bowsprite::{Found, Particles};

use super::art::{Art, BLOOD, GOLD};
use super::dice::Dice;
use super::effects::{self, Number};
use super::hero::Hero;
use super::hexes::{self, Hex};
use super::horde::{self, Enemy};
use super::loot;
use super::night::Night;
use super::sounds::{Sounds, play_sparingly};

/// More numbers at once would hide the fight.
const MAX_NUMBERS: usize = 30;

/// Hurts the enemies that its circle touches.
#[derive(Clone, Copy, Component)]
pub struct Hazard {
    damage: f32,
    pub radius: f32,
    /// The speed at which it throws them back.
    knockback: f32,
    hits_left: u32,
}

impl Hazard {
    pub fn new(damage: f32, radius: f32) -> Self {
        Self { damage, radius, knockback: 20.0, hits_left: u32::MAX }
    }

    pub fn knockback(self, knockback: f32) -> Self {
        Self { knockback, ..self }
    }

    /// It is spent after this many.
    pub fn hits(self, count: u8) -> Self {
        Self { hits_left: count.into(), ..self }
    }
}

/// Lists that are used again in each step, so that a fight allocates nothing.
#[derive(Default, Unique)]
pub struct Battle {
    touched: Vec<Found>,
    blows: Vec<Blow>,
}

struct Blow {
    victim: Found,
    damage: f32,
    is_critical: bool,
}

pub fn strike(
    hero: UniqueView<Hero>,
    spatial: UniqueView<Spatial>,
    sprites: Sprites,
    mut hazards: ViewMut<Hazard>,
    mut enemies: ViewMut<Enemy>,
    mut battle: UniqueViewMut<Battle>,
    mut dice: UniqueViewMut<Dice>,
    mut commands: Commands,
) -> Result<(), Error> {
    let (foes, Battle { touched, blows }) = (horde::in_reach(&spatial)?, &mut *battle);
    blows.clear();
    for (id, (hazard, &place)) in (&mut hazards, sprites.positions()).iter().with_id() {
        foes.in_radius(place, hazard.radius, touched);
        for &victim in touched.iter() {
            let Ok(mut enemy) = (&mut enemies).get(victim.entity) else { continue };
            if !enemy.can_be_hit() {
                continue;
            }
            let is_critical = dice.chance(0.1);
            let damage =
                hazard.damage * dice.between(0.9, 1.1) * if is_critical { 2.0 } else { 1.0 };
            let away = (victim.position - hero.position).normalize_or_zero();
            enemy.hit(damage, away * hazard.knockback);
            blows.push(Blow { victim, damage, is_critical });
            hazard.hits_left -= 1;
            if hazard.hits_left == 0 {
                commands.despawn(id);
                break;
            }
        }
    }
    Ok(())
}

/// Shows the blows of this step, and takes away the enemies that they killed.
pub fn bury(
    (time, art, sounds): (UniqueView<Time>, UniqueView<Art>, UniqueView<Sounds>),
    battle: UniqueView<Battle>,
    enemies: View<Enemy>,
    numbers: View<Number>,
    mut night: UniqueViewMut<Night>,
    mut dice: UniqueViewMut<Dice>,
    mut audio: UniqueViewMut<Audio>,
    mut particles: Particles,
    mut commands: Commands,
) {
    let mut numbers_left = MAX_NUMBERS.saturating_sub(numbers.len()).min(2);
    for &Blow { victim, damage, is_critical } in &battle.blows {
        let (enemy, chest) = (&enemies[victim.entity], victim.position - vec2(0.0, 6.0));
        if numbers_left > 0 && (is_critical || battle.blows.len() < 8) {
            let color = if is_critical { GOLD } else { Color::WHITE };
            commands.spawn(effects::number(damage, chest, color));
            numbers_left -= 1;
        }
        particles.emit(&art.sparks.hit.clone().tint(enemy.species().color), chest);
        if enemy.health > 0.0 {
            play_sparingly(&mut audio, sounds.hit.at(chest), &time);
            continue;
        }
        night.kills += 1;
        commands.despawn(victim.entity);
        let remains = art.sparks.remains.clone().tint(enemy.species().color);
        particles.emit(&remains.scale(if enemy.is_ogre() { 4.0 } else { 1.0 }), victim.position);
        loot::drop(&art, &night, &mut dice, enemy, victim.position, &mut commands);
        play_sparingly(&mut audio, sounds.kill.at(chest), &time);
    }
}

/// Hurts the hero with the enemies and the hexes that have reached it.
pub fn suffer(
    spatial: UniqueView<Spatial>,
    sounds: UniqueView<Sounds>,
    enemies: View<Enemy>,
    hexes: View<Hex>,
    sprites: Sprites,
    mut hero: UniqueViewMut<Hero>,
    mut audio: UniqueViewMut<Audio>,
    mut cameras: UniqueViewMut<Cameras>,
    mut commands: Commands,
) -> Result<(), Error> {
    if !hero.safety.is_finished() {
        return Ok(());
    }
    let near = horde::in_reach(&spatial)?.nearest::<10>(hero.position, 20.0);
    let biters = near.filter_map(|it| {
        enemies.get(it.entity).ok().filter(|enemy| enemy.bites(it.position.distance(hero.position)))
    });
    let mut damage: f32 = biters.map(|it| it.species().bite).take(2).sum();
    for (id, (_, place)) in (&hexes, sprites.positions()).iter().with_id() {
        if place.distance(hero.chest()) < hexes::RADIUS {
            damage += hexes::DAMAGE;
            commands.despawn(id);
        }
    }
    if damage > 0.0 {
        hero.health -= damage;
        hero.safety = Timer::once(0.6);
        audio.play(sounds.hurt);
        cameras.main.shake(3.0, 0.25);
        commands.spawn(effects::number(damage, hero.chest(), BLOOD));
    }
    Ok(())
}
