//! The lamplighter.

use bowsprite::collision::{Body, Collider, Collisions};
use bowsprite::prelude::*;
use bowsprite::{Fade, Particles, Rumble};

use super::art::{Art, Effects, FLAME};
use super::controls::Intent;
use super::things::flicker;
use super::view::SEA_LEVEL;
use super::{ACTORS, Act, CRAB, DEADLY, Levels, Mode, Progress};

pub const FEET: Vec2 = vec2(0.5, 1.0);
pub const GRAVITY: f32 = 900.0;
const RUN: f32 = 96.0;
const ACCELERATION: f32 = 1100.0;
/// A held jump clears three cells.
const JUMP: f32 = 318.0;
/// The fastest that it rises once the button is let go.
const HOP: f32 = 140.0;

#[derive(Default, Unique)]
pub struct Hero {
    pub id: EntityId,
    /// Of the feet, after the last fixed step.
    pub position: Vec2,
    was_falling: bool,
}

pub fn spawn(
    art: UniqueView<Art>,
    (levels, mode): (UniqueView<Levels>, UniqueView<State<Mode>>),
    mut hero: UniqueViewMut<Hero>,
    mut cameras: UniqueViewMut<Cameras>,
    mut tweens: UniqueViewMut<Tweens>,
    mut entities: EntitiesViewMut,
    mut commands: Commands,
) {
    commands.despawn(hero.id);
    let sprite = Sprite::animated(art.stand).at(levels.entrance).layer(ACTORS);
    let collider = Collider::rect(vec2(10.0, 16.0)).pivot(FEET).watches(u32::MAX >> 1);
    let body = Body::falling(GRAVITY).max_fall(330.0).step(2.0);
    let id = commands.spawn_with_id(&mut entities, (sprite, collider, body, art.fireflies.clone()));
    *hero = Hero { id, position: levels.entrance, was_falling: false };

    // It is within the collider, so never inside a wall.
    let lantern = Sprite::empty().at(vec2(3.0, -9.0)).layer(ACTORS);
    let light = Light::point(108.0).color(FLAME).intensity(0.75).soft_shadows(1.5);
    let embers = art.embers.clone().at(vec2(5.0, 1.0));
    let lantern = commands.spawn_with_id(&mut entities, (lantern, light, embers, Parent::new(id)));
    tweens.play(flicker(lantern, 0.66));

    // The title's menu is on the left.
    let offset = vec2(if mode.get() == Mode::Title { -84.0 } else { 0.0 }, -26.0);
    let follow = Follow::new(id).offset(offset).dead_zone(vec2(12.0, 28.0)).lag(0.12);
    cameras.main.follow = Some(follow.look_ahead(vec2(32.0, 0.0)));
    cameras.main.position = levels.entrance + offset;
}

pub fn steer(
    time: UniqueView<Time>,
    intent: UniqueView<Intent>,
    hero: UniqueView<Hero>,
    mut bodies: ViewMut<Body>,
    Effects { art, sounds, mut audio, mut particles }: Effects,
) -> Result<(), Error> {
    let mut body = (&mut bodies).get(hero.id)?;
    let most = ACCELERATION * time.delta;
    body.velocity.x += (intent.walk * RUN - body.velocity.x).clamp(-most, most);
    if intent.jumps {
        body.jump(JUMP);
        audio.play(sounds.jump);
        particles.emit(&art.dust, hero.position);
    } else if intent.drops {
        body.drop_through();
    } else if !intent.holds_jump {
        body.velocity.y = body.velocity.y.max(-HOP);
    }
    Ok(())
}

/// A crab that is landed on is gone. Any other danger leads back to the last lamp.
pub fn meet_dangers(
    collisions: Collisions,
    (hero, mut bodies, mut sprites): (UniqueView<Hero>, ViewMut<Body>, SpritesMut),
    (mut fade, mut progress): (UniqueViewMut<Fade>, UniqueViewMut<Progress>),
    (mut cameras, mut actions): (UniqueViewMut<Cameras>, UniqueViewMut<Actions<Act>>),
    mut commands: Commands,
    Effects { art, sounds, mut audio, mut particles }: Effects,
) -> Result<(), Error> {
    if fade.is_leaving() {
        return Ok(());
    }
    let mut body = (&mut bodies).get(hero.id)?;
    let mut is_hurt = collisions.touches(hero.id, DEADLY) || hero.position.y > SEA_LEVEL + 8.0;
    for crab in collisions.entered().filter(|own| own.categories == CRAB) {
        if hero.was_falling {
            body.jump(0.8 * JUMP);
            commands.despawn(crab.other);
            audio.play(sounds.jump.pitch(0.6));
            particles.emit(&art.sparks, hero.position);
        } else {
            is_hurt = true;
        }
    }
    if is_hurt {
        sprites.get_mut(hero.id)?.set_visible(false);
        particles.emit(&art.sparks.clone().scale(1.4), hero.position - vec2(0.0, 8.0));
        audio.play(sounds.fall);
        cameras.main.shake(3.0, 0.3);
        actions.rumble(Rumble::new(0.7, 0.2));
        progress.falls += 1;
        fade.to(Mode::Play);
    }
    Ok(())
}

pub fn animate(
    art: UniqueView<Art>,
    intent: UniqueView<Intent>,
    bodies: View<Body>,
    mut hero: UniqueViewMut<Hero>,
    mut sprites: SpritesMut,
    mut particles: Particles,
) -> Result<(), Error> {
    let (body, mut sprite) = (bodies.get(hero.id)?, sprites.get_mut(hero.id)?);
    let stands = body.ground().is_some();
    sprite.play(match stands {
        true if body.velocity.x.abs() > 8.0 => art.run,
        true => art.stand,
        false if body.velocity.y < 0.0 => art.rise,
        false => art.fall,
    });
    if intent.walk != 0.0 {
        sprite.set_flip_x(intent.walk < 0.0);
    }
    if stands && hero.was_falling {
        particles.emit(&art.dust, sprite.position());
    }
    (hero.position, hero.was_falling) = (sprite.position(), body.velocity.y > 0.0);
    Ok(())
}
