//! The enemies: where they come from, and how tens of thousands of them walk without overlapping.

use std::f32::consts::PI;

use bowsprite::SpatialQuery;
use bowsprite::collision::Jostle;
use bowsprite::prelude::*;

use super::ACTORS;
use super::art::Art;
use super::dice::{Dice, heading};
use super::hero::Hero;
use super::night::Night;

/// The ground that each takes in a crowd, in square world units.
const ROOM: f32 = 90.0;
/// The seconds for which a blow flashes an enemy, throws it back and shields it from the next.
const STUN: f32 = 0.16;
/// No weapon lands farther from the hero than this, even after a dash.
const REACH: f32 = 500.0;
/// The category of the enemies within that reach.
const IN_REACH: u32 = 1;

pub struct Species {
    /// Of its frames, which are on the sheet with this number.
    pub name: &'static str,
    pub sheet: usize,
    /// The progress of the night at which it first comes.
    from: f32,
    health: f32,
    /// In world units a second.
    speed: f32,
    pub bite: f32,
    /// Of its remains.
    pub color: Color,
}

const OGRE: usize = 5;

#[rustfmt::skip]
pub const SPECIES: [Species; 6] = [
    Species { name: "slime",    sheet: 0, from: 0.0,  health: 8.0,   speed: 24.0, bite: 8.0,  color: Color::hex(0x4dba62) },
    Species { name: "bat",      sheet: 0, from: 0.0,  health: 5.0,   speed: 42.0, bite: 6.0,  color: Color::hex(0xbb92f4) },
    Species { name: "skeleton", sheet: 1, from: 0.15, health: 15.0,  speed: 30.0, bite: 10.0, color: Color::hex(0xf2eee2) },
    Species { name: "ghost",    sheet: 1, from: 0.3,  health: 18.0,  speed: 34.0, bite: 12.0, color: Color::hex(0x68b8e4) },
    Species { name: "imp",      sheet: 2, from: 0.45, health: 22.0,  speed: 38.0, bite: 14.0, color: Color::hex(0xf8849a) },
    Species { name: "ogre",     sheet: 2, from: 0.2,  health: 200.0, speed: 34.0, bite: 25.0, color: Color::hex(0x9c74a4) },
];

#[derive(Component)]
pub struct Enemy {
    /// Of the last blow.
    knockback: Vec2,
    /// Where its last step took it, before the others pushed it.
    walked_to: Vec2,
    /// The share of its speed at which it walks.
    pace: f32,
    pub health: f32,
    stunned_for: f32,
    species: u8,
}

impl Enemy {
    pub fn species(&self) -> &'static Species {
        &SPECIES[usize::from(self.species)]
    }

    pub fn is_ogre(&self) -> bool {
        usize::from(self.species) == OGRE
    }

    pub fn can_be_hit(&self) -> bool {
        self.stunned_for <= 0.0
    }

    /// Whether it hurts a hero who is so far away.
    pub fn bites(&self, distance: f32) -> bool {
        !self.is_reeling() && distance < self.radius() + 7.5
    }

    fn radius(&self) -> f32 {
        if self.is_ogre() { 12.0 } else { 5.25 }
    }

    /// It neither walks nor bites. Nothing stops an ogre.
    fn is_reeling(&self) -> bool {
        self.stunned_for > 0.0 && !self.is_ogre()
    }

    pub fn hit(&mut self, damage: f32, knockback: Vec2) {
        self.health -= damage;
        self.stunned_for = STUN;
        self.knockback = knockback;
    }
}

/// Finds the enemies that can be fought. The index then holds none of the others, who are most.
pub fn in_reach(spatial: &Spatial) -> Result<SpatialQuery<'_>, Error> {
    Ok(spatial.on(ACTORS)?.matching(IN_REACH))
}

/// The radius of a crowd around a clearing.
fn crowd_radius(count: usize, clearing: f32) -> f32 {
    (clearing * clearing + count as f32 * ROOM / PI).sqrt()
}

/// Spawns an enemy at a distance from the hero. The species lie in spiral arms, which turn as time passes.
fn recruit(
    art: &Art,
    night: &Night,
    dice: &mut Dice,
    hero: Vec2,
    distance: f32,
    commands: &mut Commands,
) {
    let (turn, progress) = (dice.fraction(), night.progress());
    let awake = SPECIES[..OGRE].iter().filter(|it| it.from <= progress).count();
    let arm = turn * 10.0 + distance / 170.0 + night.seconds / 12.0 + dice.between(0.0, 0.35);
    let is_ogre = SPECIES[OGRE].from <= progress && dice.chance(1.0 / 350.0);
    let species = if is_ogre { OGRE } else { arm as usize % awake };

    let offset = heading(turn) * distance;
    let sprite = Sprite::animated(art.walks[species]).clip_time(dice.fraction().into());
    let health = SPECIES[species].health * (1.0 + 0.5 * progress + 3.5 * progress * progress);
    let sprite = sprite.at(hero + offset).flip_x(offset.x > 0.0).layer(ACTORS);
    let (knockback, walked_to, species) = (Vec2::ZERO, hero + offset, species as u8);
    let enemy = Enemy { knockback, walked_to, pace: 1.0, health, stunned_for: 0.0, species };
    let jostle = Jostle::new(enemy.radius());
    if is_ogre {
        // Its rune shows it from afar.
        let rune = Light::point(60.0).color(Color::hex(0x30b0ff)).intensity(0.55);
        commands.spawn((sprite, enemy, jostle, rune));
    } else {
        commands.spawn((sprite, enemy, jostle));
    }
}

/// Sets out the first enemies of a night, in a ring.
pub fn muster(
    art: UniqueView<Art>,
    night: UniqueView<Night>,
    hero: UniqueView<Hero>,
    mut dice: UniqueViewMut<Dice>,
    mut commands: Commands,
) {
    // A few are spread as widely as thousands.
    let (count, spread) = (night.horde(), night.horde().max(4000));
    for i in 0..count {
        let distance = crowd_radius((i as u64 * spread as u64 / count as u64) as usize, 150.0);
        recruit(&art, &night, &mut dice, hero.position, distance, &mut commands);
    }
}

/// Brings in more, beyond the rest and out of sight.
pub fn grow(
    art: UniqueView<Art>,
    night: UniqueView<Night>,
    hero: UniqueView<Hero>,
    enemies: View<Enemy>,
    mut dice: UniqueViewMut<Dice>,
    mut commands: Commands,
) {
    let edge = crowd_radius(enemies.len(), 380.0);
    for _ in enemies.len()..night.horde() {
        let distance = edge * dice.between(1.0, 1.25);
        recruit(&art, &night, &mut dice, hero.position, distance, &mut commands);
    }
}

/// Every enemy walks at the hero, on all cores, and `push_apart` then parts them. One that was pushed
/// back slows down, as in a queue, or the weight of those behind would crush the middle of the crowd.
pub fn march(
    time: UniqueView<Time>,
    night: UniqueView<Night>,
    hero: UniqueView<Hero>,
    mut enemies: ViewMut<Enemy>,
    mut sprites: SpritesMut,
) {
    let (haste, goal, delta) = (1.0 + 0.4 * night.progress(), hero.position, time.delta);
    (&mut enemies, &mut sprites).par_for_each(|(enemy, mut sprite)| {
        let position = sprite.position();
        if enemy.stunned_for > 0.0 {
            enemy.stunned_for -= delta;
            // An ogre is hit all the time, and would never be seen.
            sprite.set_flash(enemy.stunned_for / STUN * if enemy.is_ogre() { 0.3 } else { 1.2 });
        }
        let (way, distance) = (goal - position, goal.distance(position));
        sprite.set_categories(if distance < REACH { IN_REACH } else { 0 });
        let is_held_up = (enemy.walked_to - position).dot(way) > 0.003 * distance;
        // A table, since in a jam no processor can predict a branch on that.
        let (kept, gained) = [(1.0, 2.0 * delta), (0.5, -0.01)][usize::from(is_held_up)];
        enemy.pace = (enemy.pace * kept + gained).clamp(0.0, 1.0);
        let ahead = way / (distance + 1e-6);
        let walk = ahead * enemy.species().speed * haste * enemy.pace;
        enemy.walked_to =
            position + if enemy.is_reeling() { enemy.knockback } else { walk } * delta;
        sprite.set_position(enemy.walked_to);
        // Those that are nearly above or below the hero would turn to and fro.
        if ahead.x.abs() > 0.05 && sprite.flip_x() != (ahead.x < 0.0) {
            sprite.set_flip_x(ahead.x < 0.0);
        }
    });
}
