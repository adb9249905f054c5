//! What LDtk's entities become, and what they do.

use bowsprite::collision::{Body, Collider, Collisions};
use bowsprite::prelude::*;
use bowsprite::{MapObject, Property, Saves};
use shipyard::{BorrowInfo, WorldBorrow};

use super::art::{AQUA, Art, Effects, FLAME};
use super::autoplay::Route;
use super::dialogue::Speaker;
use super::hero::{FEET, GRAVITY};
use super::progress::{self, Checkpoint};
use super::{ACTORS, BEACON, CRAB, EMBER, LAMP, PROPS, Progress, SPEAKER};

const LIFT_SPEED: f32 = 50.0;
const CRAB_SPEED: f32 = 22.0;
/// How far a crab goes from its home.
const CRAB_RANGE: f32 = 24.0;
/// From a lamp's foot.
const WICK: Vec2 = vec2(0.0, -25.0);

/// With its iid.
#[derive(Component)]
pub struct Ember(String);

#[derive(Component)]
pub struct Lamp {
    checkpoint: Checkpoint,
    is_lit: bool,
}

#[derive(Component)]
pub struct Crab {
    home: f32,
}

/// All that a system needs to fill a level.
#[derive(WorldBorrow, BorrowInfo)]
pub struct Spawner<'v> {
    pub commands: Commands<'v>,
    pub entities: EntitiesViewMut<'v>,
    pub assets: UniqueViewMut<'v, Assets>,
    pub tweens: UniqueViewMut<'v, Tweens>,
    pub progress: UniqueView<'v, Progress>,
    pub art: UniqueView<'v, Art>,
}

impl Spawner<'_> {
    pub fn picture(&self, name: &str) -> Result<Sprite, Error> {
        Ok(Sprite::new(self.assets.frame(self.art.sheet, name)?).layer(PROPS))
    }

    pub fn entity(&mut self, map: &Tilemap, own: &MapObject, root: EntityId) -> Result<(), Error> {
        let (at, class) = (map.position + own.position, own.class.as_str());
        let collider = Collider::rect(own.size).pivot(own.pivot);
        let place = |point: &Property| point.as_point().map(|point| map.position + point);
        let list = |name| own.properties.get(name).and_then(Property::as_list).unwrap_or_default();
        let (picture, level) = (|| self.picture(class).map(|it| it.at(at)), Parent::new(root));
        match class {
            "Tree" => {
                let tree = picture()?;
                self.commands.spawn((tree, level));
            }
            "Hut" => {
                let smoke = self.art.smoke.clone().at(vec2(17.0, -53.0)).layer(PROPS);
                let hut = (picture()?, smoke, level);
                let hut = self.commands.spawn_with_id(&mut self.entities, hut);
                let window = self.picture("window")?.at(vec2(-13.0, -14.0)).glow(true);
                let light = Light::point(56.0).color(FLAME).intensity(0.3);
                self.commands.spawn((window, light, Parent::new(hut)));
            }
            "Crystal" | "Stalactite" => {
                let crystal = self.picture("Crystal")?.at(at).flip_y(class == "Stalactite");
                let crystal = (crystal.glow(true), level);
                let crystal = self.commands.spawn_with_id(&mut self.entities, crystal);
                let light = Light::point(100.0).color(AQUA).intensity(0.7).hard_shadows();
                let heart = Sprite::empty().at(vec2(0.0, -6.0));
                self.commands.spawn((heart, light, Parent::new(crystal)));
            }
            "Ember" if !self.progress.embers.contains(&own.id) => {
                let sprite = self.flame().at(at - vec2(0.0, 4.0)).layer(ACTORS);
                let light = Light::point(30.0).color(FLAME).intensity(0.7);
                let reach = Collider::circle(7.0).pivot(FEET).categories(EMBER);
                let ember = (sprite, light, reach, Ember(own.id.clone()), level);
                let ember = self.commands.spawn_with_id(&mut self.entities, ember);
                let bob = Tween::move_by(ember, vec2(0.0, -3.0), 0.8).ease(Ease::InOutSine);
                self.tweens.play(bob.and_back().forever());
            }
            "Lamp" => {
                let checkpoint = Checkpoint { level: map.name.clone(), lamp: own.id.clone() };
                let is_lit = self.progress.lamps.contains(&own.id);
                let lamp = Lamp { checkpoint, is_lit };
                // It is too tall to jump over.
                let reach = Collider::rect(own.size * vec2(1.0, 2.0)).pivot(FEET).categories(LAMP);
                let lamp = (picture()?, reach, lamp, level);
                let lamp = self.commands.spawn_with_id(&mut self.entities, lamp);
                if is_lit {
                    self.kindle(lamp);
                }
            }
            "Crab" => {
                let sprite = Sprite::animated(self.art.crab).at(at).layer(ACTORS);
                let body = Body::falling(GRAVITY).velocity(Vec2::X * CRAB_SPEED);
                let collider = collider.categories(CRAB);
                self.commands.spawn((sprite, collider, body, Crab { home: at.x }, level));
            }
            "Lift" => {
                let lift = (picture()?, collider.one_way(), level);
                let lift = self.commands.spawn_with_id(&mut self.entities, lift);
                // A point is the middle of a cell, and a lift hangs from the top of one.
                let to =
                    own.properties.get("to").and_then(place).map_or(at, |to| to - vec2(0.0, 8.0));
                let way =
                    Tween::position(lift, to, at.distance(to) / LIFT_SPEED).ease(Ease::InOutSine);
                let trip = Tween::wait(0.5).then(way).then(Tween::wait(0.5));
                self.tweens.play(trip.and_back().forever());
            }
            "Speaker" => {
                let name =
                    own.properties.get("name").and_then(Property::as_str).unwrap_or_default();
                let lines = list("lines").iter().filter_map(Property::as_str).map(String::from);
                let portrait = self.assets.frame(self.art.sheet, &format!("{name}_0"))?;
                let speaker = Speaker { name: name.into(), portrait, lines: lines.collect() };
                let clip = if name == "Hermit" { self.art.hermit } else { self.art.keeper };
                let sprite = Sprite::animated(clip).at(at).flip_x(true).layer(PROPS);
                let earshot = Collider::rect(vec2(56.0, 24.0)).pivot(FEET).categories(SPEAKER);
                self.commands.spawn((sprite, earshot, speaker, level));
            }
            "Lighthouse" => {
                let door = Collider::rect(vec2(4.0, own.size.y)).pivot(FEET).categories(BEACON);
                let lighthouse = picture()?;
                self.commands.spawn((lighthouse, door, level));
            }
            "Route" => {
                let feet = list("points").iter().filter_map(place).map(|at| at + vec2(0.0, 8.0));
                self.commands.insert(root, Route(feet.collect()));
            }
            _ => {}
        }
        Ok(())
    }

    pub fn flame(&self) -> Sprite {
        Sprite::animated(self.art.flame).glow(true).layer(PROPS)
    }

    fn kindle(&mut self, lamp: EntityId) {
        let light = Light::point(120.0).color(FLAME).intensity(0.8).soft_shadows(2.0);
        let flame = (self.flame().at(WICK), light, self.art.embers.clone(), Parent::new(lamp));
        let flame = self.commands.spawn_with_id(&mut self.entities, flame);
        self.tweens.play(flicker(flame, 0.68));
    }
}

pub fn flicker(light: EntityId, lowest: f32) -> Tween {
    let dim = Tween::component(light, |own: &mut Light| &mut own.intensity, lowest, 0.45);
    dim.ease(Ease::InOutBounce).and_back().forever()
}

pub fn patrol(crabs: View<Crab>, mut bodies: ViewMut<Body>, sprites: Sprites) {
    for (crab, body, at) in (&crabs, &mut bodies, sprites.positions()).iter() {
        if (at.x - crab.home).abs() > CRAB_RANGE || body.wall().is_some() {
            body.velocity.x = CRAB_SPEED.copysign(crab.home - at.x);
        }
    }
}

pub fn gather(
    collisions: Collisions,
    embers: View<Ember>,
    sprites: Sprites,
    mut progress: UniqueViewMut<Progress>,
    mut commands: Commands,
    Effects { art, sounds, mut audio, mut particles }: Effects,
) -> Result<(), Error> {
    for found in collisions.entered().filter(|own| own.categories == EMBER) {
        progress.embers.insert(embers.get(found.other)?.0.clone());
        particles.emit(&art.sparks.clone().scale(0.6), sprites.get(found.other)?.position());
        audio.play(sounds.ember);
        commands.despawn(found.other);
    }
    Ok(())
}

/// A lamp is a checkpoint, and saves each time that it is passed.
pub fn reach_lamps(
    collisions: Collisions,
    lamps: View<Lamp>,
    saves: UniqueView<Saves>,
    mut progress: UniqueViewMut<Progress>,
) -> Result<(), Error> {
    for reached in collisions.entered().filter(|own| own.categories == LAMP) {
        let checkpoint = &lamps.get(reached.other)?.checkpoint;
        progress.lamps.insert(checkpoint.lamp.clone());
        progress.checkpoint = Some(checkpoint.clone());
        progress::store(&saves, &progress);
    }
    Ok(())
}

pub fn light_lamps(
    mut lamps: ViewMut<Lamp>,
    sprites: Sprites,
    mut spawner: Spawner,
    Effects { art, sounds, mut audio, mut particles }: Effects,
) {
    for (id, (lamp, &at)) in (&mut lamps, sprites.positions()).iter().with_id() {
        if !lamp.is_lit && spawner.progress.lamps.contains(&lamp.checkpoint.lamp) {
            lamp.is_lit = true;
            spawner.kindle(id);
            particles.emit(&art.sparks, at + WICK);
            audio.play(sounds.lamp);
        }
    }
}
