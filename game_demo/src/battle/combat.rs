//! The rules, in fixed steps: march, find an enemy, aim, fire, and replace the dead.

use bowsprite::prelude::*;

use super::field::Field;
use super::kinds::{Art, KINDS};
use super::muster::{Unit, enlist};
use super::{AIR, CRATERS, Dice, UNITS};

/// In world units a second.
const MARCH_SPEED: f32 = 12.0;
const SHOT_SPEED: f32 = 340.0;
/// In radians a second.
const TURRET_SPEED: f32 = 2.5;
/// The fixed steps from one shot to the next, and those that a unit takes to aim.
const RELOAD: u8 = 16;
const AIMING: u8 = 6;

/// Only a unit that has been hit has it.
#[derive(Component)]
pub struct Wound {
    /// The share of its health that is gone.
    pub lost: f32,
}

#[derive(Component)]
pub struct Shot {
    velocity: Vec2,
    seconds_left: f32,
    target: EntityId,
    damage: f32,
}

/// It is despawned after a while, and may fade in its last second.
#[derive(Component)]
pub struct Fleeting {
    seconds_left: f32,
    fades: bool,
}

pub fn march(time: UniqueView<Time>, units: View<Unit>, mut sprites: SpritesMut) {
    let stride = MARCH_SPEED * time.delta;
    (&units, sprites.positions_mut())
        .par_for_each(|(unit, at)| at.x += unit.team.facing() * stride);
}

pub fn look_out(
    spatial: UniqueView<Spatial>,
    mut units: ViewMut<Unit>,
    sprites: Sprites,
) -> Result<(), Error> {
    let (index, places) = (spatial.on(UNITS)?, sprites.positions());
    (&mut units).par_for_each_with_id(|id, unit| {
        unit.wait = unit.wait.checked_sub(1).unwrap_or(RELOAD);
        let looks = unit.wait == AIMING || unit.foe.is_some_and(|foe| places.get(foe).is_none());
        if let Some(&place) = looks.then(|| places.get(id)).flatten() {
            let enemies = index.matching(unit.team.enemy().category());
            let near = enemies.nearest::<8>(place, KINDS[usize::from(unit.kind)].range);
            // If all took the very nearest, most shots would fly at a wreck.
            unit.foe = near.take(1 + id.uindex() / 2 % 8).last().map(|found| found.entity);
        }
    });
    Ok(())
}

pub fn aim_and_fire(
    (time, art): (UniqueView<Time>, UniqueView<Art>),
    units: View<Unit>,
    mut sprites: SpritesMut,
    mut commands: Commands,
) -> Result<(), Error> {
    let most = TURRET_SPEED * time.delta;
    for (id, unit) in units.iter().with_id() {
        let Some((target, Ok(foe))) = unit.foe.map(|foe| (foe, sprites.get(foe))) else { continue };
        let (kind, place) = (&KINDS[usize::from(unit.kind)], sprites.get(id)?.position());
        let (way, distance) = (foe.position() - place).normalize_and_length();
        // A red hull is mirrored, and its turret with it.
        let wanted = vec2(way.x * unit.team.facing(), way.y).to_angle();
        let mut turret = sprites.get_mut(unit.turret)?;
        turret.set_rotation(turret.rotation() + (wanted - turret.rotation()).clamp(-most, most));
        if unit.wait == 0 {
            let picture = Sprite::new(if kind.fires_rays { art.ray } else { art.shell });
            let sprite = picture.layer(AIR).at(place + way * kind.muzzle).rotation(way.to_angle());
            let seconds_left = (distance - kind.muzzle) / SHOT_SPEED;
            let shot =
                Shot { velocity: way * SHOT_SPEED, seconds_left, target, damage: kind.damage };
            commands.spawn((sprite, shot));
        }
    }
    Ok(())
}

pub fn fly(
    (time, art, field): (UniqueView<Time>, UniqueView<Art>, UniqueView<Field>),
    (mut shots, units, mut wounds): (ViewMut<Shot>, View<Unit>, ViewMut<Wound>),
    (entities, mut sprites): (EntitiesView, SpritesMut),
    mut commands: Commands,
) -> Result<(), Error> {
    for (shot, place) in (&mut shots, sprites.positions_mut()).iter() {
        *place += shot.velocity * time.delta;
        shot.seconds_left -= time.delta;
    }
    for (id, shot) in shots.iter().with_id().filter(|(_, shot)| shot.seconds_left <= 0.0) {
        commands.despawn(id);
        let spark = Sprite::animated(art.spark).layer(AIR).at(sprites.get(id)?.position());
        commands.spawn((spark, Fleeting { seconds_left: 0.2, fades: false }));
        let Ok(unit) = units.get(shot.target) else { continue };
        let mut hull = sprites.get_mut(shot.target)?;
        hull.set_flash(0.8);
        // Hits tell more on enemy ground, which keeps the front where it is.
        let beyond = (hull.position().x - field.front(hull.position().y)) * unit.team.facing();
        let lost =
            shot.damage * (1.0 + beyond / 200.0).max(0.4) / KINDS[usize::from(unit.kind)].health;
        match (&mut wounds).get(shot.target) {
            Ok(mut wound) => wound.lost += lost,
            Err(_) => entities.add_component(shot.target, &mut wounds, Wound { lost }),
        }
    }
    Ok(())
}

/// Lets flashes die down. A dead unit's place in the formation is filled again at its army's rear.
pub fn mend_or_replace(
    (art, field, mut dice): (UniqueView<Art>, UniqueView<Field>, UniqueViewMut<Dice>),
    (units, wounds): (View<Unit>, View<Wound>),
    (mut entities, mut sprites): (EntitiesViewMut, SpritesMut),
    mut commands: Commands,
) {
    for (id, (unit, wound, mut hull)) in (&units, &wounds, &mut sprites).iter().with_id() {
        hull.set_flash((hull.flash() - 0.25).max(0.0));
        if wound.lost >= 1.0 {
            commands.despawn(id);
            let (place, flip) = (hull.position(), dice.0.bool());
            let blast = Sprite::animated(art.blast).layer(AIR).at(place).flip_x(flip);
            commands.spawn((blast, Fleeting { seconds_left: 0.5, fades: false }));
            let crater = Sprite::new(art.crater).layer(CRATERS).at(place + vec2(0.0, 6.0));
            commands.spawn((crater.flip_x(flip), Fleeting { seconds_left: 12.0, fades: true }));
            let rear = place - vec2(unit.team.facing() * field.depth, 0.0);
            enlist(*unit, rear, &art, &mut dice.0, (&mut entities, &mut commands));
        }
    }
}

pub fn fade(
    time: UniqueView<Time>,
    mut fleeting: ViewMut<Fleeting>,
    mut sprites: SpritesMut,
    mut commands: Commands,
) {
    for (id, (own, mut sprite)) in (&mut fleeting, &mut sprites).iter().with_id() {
        own.seconds_left -= time.delta;
        if own.seconds_left <= 0.0 {
            commands.despawn(id);
        } else if own.fades {
            sprite.set_opacity(own.seconds_left.min(1.0));
        }
    }
}
