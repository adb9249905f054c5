//! The map, from a Tiled file.

use bowsprite::collision::{Jostle, Solid, Solids};
use bowsprite::prelude::*;
use bowsprite::{Occluder, Property};

use super::art::Art;
use super::{ACTORS, AIR, GROUND, embed};

/// Of a lamp: the radius of its post, and the height of its flame.
const POST: f32 = 3.0;
const FLAME: f32 = 27.0;

#[derive(Unique)]
pub struct Moor {
    pub bounds: Rect,
    /// Where the hero stands at dusk.
    pub start: Vec2,
}

impl Moor {
    pub fn spawn(engine: &mut Engine, art: &Art) -> Result<Self, Error> {
        let files = [
            embed!("moor.tmx"),
            embed!("ground.png"),
            embed!("ground_n.png"),
            embed!("scenery.png"),
            embed!("scenery_n.png"),
        ];
        let mut map = Tilemap::decode(&mut engine.unique(), &files, None)?;
        map.layer_mut("ground")?.layer = GROUND;
        map.layer_mut("scenery")?.layer = ACTORS;

        for object in map.layer("lights")?.objects() {
            let Some(&Property::Color(color)) = object.properties.get("color") else { continue };
            let light = Light::point(object.size.x / 2.0).color(color).intensity(0.9).falloff(3.0);
            let foot = Sprite::empty().at(object.bounds().center()).layer(AIR);
            if object.name == "lamp" {
                let halo = art.halo(color, 44.0).at(object.bounds().center() - vec2(0.5, FLAME));
                engine.world.add_entity((halo.layer(AIR), art.sparks.embers.clone()));
                engine.world.add_entity((foot, light.soft_shadows(2.0)));
            } else {
                engine.world.add_entity((foot, light));
            }
        }
        for circle in map.layer("obstacles")?.objects() {
            let (foot, radius) =
                (Sprite::empty().at(circle.bounds().center()), circle.size.x / 2.0);
            let id = engine.world.add_entity((foot.layer(AIR), Jostle::fixed(radius)));
            // A post would shut its own lamp's light in.
            if radius > POST {
                engine.world.add_component(id, Occluder::circle(Vec2::ZERO, radius));
            }
        }

        let bounds = map.bounds();
        let start = map.objects().find(|it| it.name == "hero").map(|it| it.position);
        let solids = Solids::new().layer("obstacles", Solid::BLOCK).layer("fence", Solid::BLOCK);
        engine.world.add_entity((map, solids));
        Ok(Self { bounds, start: start.unwrap_or(bounds.center()) })
    }
}
