//! The systems that move the units and change them.

use bowsprite::Found;
use bowsprite::prelude::*;

use super::Feature::*;
use super::units::{Flea, Scout, Turning};
use super::{AIR, Army, Mix, SHOTS, UNITS, add_rule};
use crate::scenes::{MAX_SPEED, Velocity};

/// Within which a unit sees an enemy.
const SIGHT: f32 = 100.0;

#[derive(Component)]
struct Shot {
    velocity: Vec2,
    seconds_left: f32,
}

/// The places in the roster of the units that are under a spell until the next step.
#[derive(Default, Unique)]
struct Bewitched(Vec<usize>);

#[derive(Default, Unique)]
struct Selected(Vec<Found>);

pub fn add(engine: &mut Engine, mix: Mix) -> Result<(), Error> {
    if mix.has_any(&[Tracked, Front, Neighbours, Selection]) {
        engine.unique::<Spatial>().track(UNITS);
    }
    engine.world.add_unique(Bewitched::default());
    engine.world.add_unique(Selected::default());
    add_rule(engine, (mix, &[Front]), seek)?;
    add_rule(engine, (mix, &[Neighbours]), shy_away)?;
    add_rule(engine, (mix, &[]), march)?;
    add_rule(engine, (mix, &[Aim, Spin]), turn)?;
    add_rule(engine, (mix, &[Shots]), fire)?;
    add_rule(engine, (mix, &[Shots]), fly)?;
    add_rule(engine, (mix, &[Flashes, Outlines, Relayer, Redepth, Blink]), bewitch)?;
    add_rule(engine, (mix, &[Reparent]), leap)?;
    if mix.has(Selection) {
        engine.on_update(select)?;
    }
    Ok(())
}

fn march(
    (time, army): (UniqueView<Time>, UniqueView<Army>),
    mut velocities: ViewMut<Velocity>,
    mut sprites: SpritesMut,
) {
    let (delta, grounds) = (time.delta, [0, 1].map(|team| army.ground(team)));
    let walk = move |velocity: &mut Velocity, position: &mut Vec2, ground: Rect| {
        *position += velocity.0 * delta;
        let outside = position.cmplt(ground.min) | position.cmpgt(ground.max);
        if outside.any() {
            *position = position.clamp(ground.min, ground.max);
            velocity.0 = Vec2::select(outside, -velocity.0, velocity.0);
        }
    };
    let movers = (&mut velocities, sprites.positions_mut());
    if grounds[0] == grounds[1] {
        movers.par_for_each(move |(velocity, position)| walk(velocity, position, grounds[0]));
    } else {
        // A unit on the front itself has just turned back from it.
        movers.par_for_each(move |(velocity, position)| {
            let is_right = position.x > 0.0 || position.x == 0.0 && velocity.0.x > 0.0;
            walk(velocity, position, grounds[usize::from(is_right)]);
        });
    }
}

fn seek(
    spatial: UniqueView<Spatial>,
    mut scouts: ViewMut<Scout>,
    sprites: Sprites,
) -> Result<(), Error> {
    let units = spatial.on(UNITS)?;
    (&mut scouts, sprites.positions()).par_for_each(|(scout, &position)| {
        let mut near = units.matching(scout.enemies).nearest::<1>(position, SIGHT);
        scout.foe = near.next().map(|other| other.entity);
    });
    Ok(())
}

fn shy_away(
    spatial: UniqueView<Spatial>,
    mut velocities: ViewMut<Velocity>,
    sprites: Sprites,
) -> Result<(), Error> {
    let units = spatial.on(UNITS)?.without_children();
    (&mut velocities, sprites.positions()).par_for_each(|(velocity, &position)| {
        // The nearest is itself.
        let away: Vec2 =
            units.nearest::<5>(position, 32.0).map(|other| position - other.position).sum();
        velocity.0 = (velocity.0 + away).clamp_length_max(MAX_SPEED);
    });
    Ok(())
}

fn select(
    (spatial, cameras): (UniqueView<Spatial>, UniqueView<Cameras>),
    mut selected: UniqueViewMut<Selected>,
) -> Result<(), Error> {
    let area = Rect::centered(cameras.main.position, vec2(300.0, 200.0));
    spatial.on(UNITS)?.without_children().in_rect(area, &mut selected.0);
    Ok(())
}

fn turn(time: UniqueView<Time>, turning: View<Turning>, mut sprites: SpritesMut) {
    let delta = time.delta;
    (&turning, sprites.rotations_mut()).par_for_each(|(rate, angle)| *angle += rate.0 * delta);
}

fn fire(
    time: UniqueView<Time>,
    mut army: UniqueViewMut<Army>,
    sprites: Sprites,
    mut commands: Commands,
) {
    let shot = Sprite::new(army.art.sheets[0].turret()).layer(SHOTS).blend(Blend::Additive);
    for _ in 0..army.quota(200, &time) {
        let place = army.anyone();
        // A recruit has no sprite until the step is over.
        let Ok(gunner) = sprites.get(army.roster[place]) else { continue };
        let angle = army.rng.f32() * std::f32::consts::TAU;
        let flight = Shot { velocity: Vec2::from_angle(angle) * 400.0, seconds_left: 0.5 };
        army.spawn(&mut commands, (shot.at(gunner.position()).rotation(angle), flight));
    }
}

fn fly(
    time: UniqueView<Time>,
    mut shots: ViewMut<Shot>,
    mut sprites: SpritesMut,
    mut commands: Commands,
) {
    let delta = time.delta;
    (&mut shots, sprites.positions_mut()).par_for_each(|(shot, position)| {
        *position += shot.velocity * delta;
        shot.seconds_left -= delta;
    });
    let spent = shots.iter().with_id().filter(|(_, shot)| shot.seconds_left < delta / 2.0);
    spent.for_each(|(id, _)| commands.despawn(id));
}

/// Lifts the last step's spells, and casts new ones.
fn bewitch(
    time: UniqueView<Time>,
    (mut army, mut bewitched): (UniqueViewMut<Army>, UniqueViewMut<Bewitched>),
    mut sprites: SpritesMut,
) {
    let mut set = |army: &Army, place: usize, on: bool| {
        let Ok(mut unit) = sprites.get_mut(army.roster[place]) else { return };
        if army.mix.has(Flashes) {
            unit.set_flash(f32::from(on));
            let sheet = &army.art.sheets[place % army.art.sheets.len()];
            if army.has_clips() {
                unit.play(if on { sheet.reel } else { sheet.walk });
            }
        }
        if army.mix.has(Outlines) {
            unit.set_outline(Color::WHITE, f32::from(on));
        }
        if army.mix.has(Relayer) {
            unit.set_layer(if on { AIR } else { UNITS });
        }
        if army.mix.has(Redepth) {
            unit.set_depth(if on { 20.0 } else { 0.0 });
        }
        if army.mix.has(Blink) {
            unit.set_visible(!on);
        }
    };
    bewitched.0.drain(..).for_each(|place| set(&army, place, false));
    for _ in 0..army.quota(100, &time) {
        let place = army.anyone();
        set(&army, place, true);
        bewitched.0.push(place);
    }
}

fn leap(mut army: UniqueViewMut<Army>, fleas: View<Flea>, mut commands: Commands) {
    for flea in fleas.iter().ids() {
        let place = army.anyone();
        commands.insert(flea, Parent::new(army.roster[place]));
    }
}
