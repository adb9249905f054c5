//! Keeps the hero's level in the world, and the levels that touch it.

use bowsprite::collision::{Solid, Solids};
use bowsprite::prelude::*;
use bowsprite::{Neighbor, Occluder, Property};

use super::things::Spawner;
use super::{CAVE, DEADLY, Hero, embed};

const FIRST: &str = "Shore";

#[derive(Unique)]
pub struct Levels {
    /// The hero's is first.
    loaded: Vec<Level>,
    /// Where the hero starts.
    pub(super) entrance: Vec2,
    pub(super) ambient: Color,
}

struct Level {
    name: String,
    /// The parent of all that is in it. It is at the world's origin.
    root: EntityId,
    bounds: Rect,
    ambient: Color,
    neighbors: Vec<Neighbor>,
}

impl Default for Levels {
    fn default() -> Self {
        Self { loaded: Vec::new(), entrance: Vec2::ZERO, ambient: Color::WHITE }
    }
}

impl Levels {
    /// The names of those in the world, with the hero's first.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.loaded.iter().map(|level| level.name.as_str())
    }

    pub(super) fn bounds(&self) -> Option<Rect> {
        self.loaded.iter().map(|level| level.bounds).reduce(Rect::union)
    }

    /// The root of the hero's level.
    pub(super) fn root(&self) -> EntityId {
        self.loaded[0].root
    }

    /// Spawns the first level's neighbours, and despawns all others.
    fn surround(&mut self, spawner: &mut Spawner) -> Result<(), Error> {
        let near = self.loaded[0].neighbors.clone();
        let far = self.loaded.extract_if(1.., |level| near.iter().all(|it| it.name != level.name));
        far.for_each(|level| spawner.commands.despawn(level.root));
        for Neighbor { name, .. } in near {
            if self.names().all(|loaded| loaded != name) {
                self.loaded.push(spawn(decode(&mut spawner.assets, &name)?, spawner)?);
            }
        }
        Ok(())
    }
}

/// Builds the world around the saved lamp, or around the start if the project has no such lamp.
pub fn start(mut levels: UniqueViewMut<Levels>, mut spawner: Spawner) -> Result<(), Error> {
    levels.loaded.drain(..).for_each(|level| spawner.commands.despawn(level.root));
    let saved = spawner.progress.checkpoint.as_ref().and_then(|checkpoint| {
        let map = decode(&mut spawner.assets, &checkpoint.level).ok()?;
        let lamp = map.objects().find(|own| own.id == checkpoint.lamp)?.position;
        Some((map, lamp))
    });
    let (map, place) = match saved {
        Some(saved) => saved,
        None => {
            let map = decode(&mut spawner.assets, FIRST)?;
            let start = map.objects().find(|own| own.class == "Start").map(|own| own.position);
            (map, start.ok_or_else(|| Error::other("the first level has no Start"))?)
        }
    };
    levels.entrance = map.position + place;
    levels.loaded.push(spawn(map, &mut spawner)?);
    let ambient = levels.loaded[0].ambient;
    levels.ambient = ambient;
    spawner.tweens.play(change_ambient(ambient, 0.0));
    levels.surround(&mut spawner)
}

pub fn stream(
    hero: UniqueView<Hero>,
    mut levels: UniqueViewMut<Levels>,
    mut spawner: Spawner,
) -> Result<(), Error> {
    let found = levels.loaded.iter().position(|level| level.bounds.contains(hero.position));
    let Some(index @ 1..) = found else { return Ok(()) };
    levels.loaded.swap(0, index);
    spawner.tweens.play(change_ambient(levels.loaded[0].ambient, 1.2));
    levels.surround(&mut spawner)
}

pub fn change_ambient(to: Color, seconds: f32) -> Tween {
    Tween::unique(|levels: &mut Levels| &mut levels.ambient, to, seconds)
}

fn decode(assets: &mut Assets, name: &str) -> Result<Tilemap, Error> {
    let mut map = Tilemap::decode(assets, &[embed!("wick.ldtk"), embed!("tiles.png")], Some(name))?;
    map.position = map.world_position;
    map.layer_mut("Wall")?.layer = CAVE;
    Ok(map)
}

fn spawn(map: Tilemap, spawner: &mut Spawner) -> Result<Level, Error> {
    let root = spawner.commands.spawn_with_id(&mut spawner.entities, Sprite::empty());
    map.objects().try_for_each(|object| spawner.entity(&map, object, root))?;
    let level = Level {
        name: map.name.clone(),
        root,
        bounds: Rect { min: map.position, max: map.position + map.bounds().size() },
        ambient: match map.properties.get("ambient") {
            Some(&Property::Color(color)) => color,
            _ => Color::WHITE,
        },
        neighbors: map.neighbors().to_vec(),
    };
    let solids = Solids::new()
        .value("Ground", "rock", Solid::BLOCK)
        .value("Ground", "up", Solid::SLOPE_UP)
        .value("Ground", "down", Solid::SLOPE_DOWN)
        .value("Fittings", "plank", Solid::ONE_WAY)
        .value("Fittings", "urchins", Solid::area(DEADLY).part(Rect::new(0.15, 0.7, 0.7, 0.3)));
    let shadows = Occluder::tiles_where("Ground", |_, layer, cell| {
        layer.value_name(layer.value(cell)) == Some("rock")
    });
    spawner.commands.spawn((map, solids, shadows, Parent::new(root)));
    Ok(level)
}
