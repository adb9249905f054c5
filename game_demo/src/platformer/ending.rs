//! The lighting of the beacon.

use bowsprite::Fade;
use bowsprite::collision::Collisions;
use bowsprite::prelude::*;

use super::art::{Effects, FLAME};
use super::levels::change_ambient;
use super::things::Spawner;
use super::{ACTORS, BEACON, Hero, Levels, Mode, Page};

/// From the lighthouse's door.
const LANTERN_ROOM: Vec2 = vec2(0.0, -96.0);

/// The place of the door.
#[derive(Default, Unique)]
pub struct Door(Vec2);

enum Cue {
    Lit,
    Over,
}

pub fn arrive(
    collisions: Collisions,
    sprites: Sprites,
    fade: UniqueView<Fade>,
    mut door: UniqueViewMut<Door>,
    mut mode: UniqueViewMut<State<Mode>>,
) -> Result<(), Error> {
    let reached = collisions.entered().find(|own| own.categories == BEACON);
    if let Some(reached) = reached.filter(|_| !fade.is_leaving()) {
        door.0 = sprites.get(reached.other)?.position();
        mode.set(Mode::Ending);
    }
    Ok(())
}

pub fn begin(
    (door, hero): (UniqueView<Door>, UniqueView<Hero>),
    (mut cameras, mut tweens): (UniqueViewMut<Cameras>, UniqueViewMut<Tweens>),
) {
    cameras.main.follow = None;
    let pan = Tween::camera(|own| &mut own.position, door.0 + vec2(-30.0, -64.0), 2.0);
    let lighting = pan.ease(Ease::InOutSine).send(Cue::Lit).then(Tween::wait(2.5)).send(Cue::Over);
    tweens.play(lighting.tied_to(hero.id));
}

pub fn play(
    door: UniqueView<Door>,
    levels: UniqueView<Levels>,
    mut page: UniqueViewMut<State<Page>>,
    mut spawner: Spawner,
    Effects { art, sounds, mut audio, mut particles }: Effects,
) -> Result<(), Error> {
    if spawner.tweens.events().any(|cue| matches!(cue, Cue::Over)) {
        page.set(Page::Result);
    }
    if !spawner.tweens.events().any(|cue| matches!(cue, Cue::Lit)) {
        return Ok(());
    }
    let (level, at) = (Parent::new(levels.root()), door.0 + LANTERN_ROOM);
    let flame = spawner.flame().at(at + vec2(0.0, 7.0)).scale(Vec2::splat(2.0));
    let embers = art.embers.clone().scale(2.0);
    let light = Light::point(220.0).color(FLAME).intensity(0.45);
    spawner.commands.spawn((flame, light, embers, level));
    // Seen from the side, a beam that turns shrinks through nothing and grows the other way.
    for side in [1.0, -1.0] {
        let beam = spawner.picture("beam")?.at(at).layer(ACTORS).blend(Blend::Additive);
        let beam = (beam.tint(FLAME).scale(vec2(side, 1.0)), level);
        let beam = spawner.commands.spawn_with_id(&mut spawner.entities, beam);
        let turn = Tween::scale(beam, vec2(-side, 1.0), 4.0).ease(Ease::InOutSine);
        spawner.tweens.play(turn.and_back().forever());
    }
    spawner.tweens.play(change_ambient(Color::hex(0x7874b0), 2.0));
    particles.emit(&art.sparks.clone().scale(2.2), at);
    audio.play(sounds.lamp.pitch(0.5));
    audio.play(sounds.lamp.pitch(0.75));
    Ok(())
}
