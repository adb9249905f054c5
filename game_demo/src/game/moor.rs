//! The map, from a Tiled file.

use bowsprite::Property;
use bowsprite::prelude::*;

use super::art::Art;
use super::{ACTORS, FLOOR, embed};

#[derive(Unique)]
pub struct Moor {
    pub bounds: Rect,
    /// Where the hero stands at dusk.
    pub start: Vec2,
    /// The middle and the radius of each trunk and stone.
    obstacles: Vec<(Vec2, f32)>,
}

impl Moor {
    pub fn spawn(engine: &mut Engine, art: &Art) -> Result<Self, Error> {
        let files = [embed!("moor.tmx"), embed!("ground.png"), embed!("scenery.png")];
        let mut map = Tilemap::decode(&mut engine.unique(), &files, None)?;
        map.layer_mut("scenery")?.layer = ACTORS;

        for light in map.layer("lights")?.objects() {
            if let Some(&Property::Color(color)) = light.properties.get("color") {
                let pool = art.light(color, light.size.x).at(light.bounds().center());
                engine.world.add_entity(pool.layer(FLOOR));
            }
        }
        let circles = map.layer("obstacles")?.objects().iter();
        let obstacles = Vec::from_iter(circles.map(|it| (it.bounds().center(), it.size.x / 2.0)));
        // Enemies keep apart from every sprite of their layer, so these part the horde.
        engine.spawn_all(obstacles.iter().map(|&(at, _)| Sprite::empty().at(at).layer(ACTORS)));

        let bounds = map.bounds();
        let start = map.objects().find(|it| it.name == "hero").map(|it| it.position);
        engine.world.add_entity(map);
        Ok(Self { bounds, start: start.unwrap_or(bounds.center()), obstacles })
    }

    /// The nearest place where the hero can stand.
    pub fn make_way(&self, mut place: Vec2) -> Vec2 {
        for &(middle, radius) in &self.obstacles {
            let reach = radius + 3.0;
            if place.distance_squared(middle) < reach * reach {
                place = middle + (place - middle).normalize_or(Vec2::Y) * reach;
            }
        }
        place.clamp(self.bounds.min + 40.0, self.bounds.max - 40.0)
    }
}
