//! Finds the sprite or the map under a click.

use shipyard::{EntityId, UniqueView, View, World};

use super::Egui;
use super::tiles::{self, Spot};
use crate::{
    Assets, Camera, Cameras, Error, Layer, LayerIndex, Parent, Screen, Settings, Sprites, Tilemap,
    Vec2,
};

/// A click goes through a pixel that is fainter than this.
const FAINTEST: f32 = 0.05;
/// In points. A click this near the last is at the same place.
const SLOP: f32 = 3.0;

/// Where the pointer was pressed in this frame, unless that was meant for egui.
pub(super) fn press(egui: &Egui) -> Option<Vec2> {
    let at =
        egui.input(|own| own.pointer.interact_pos().filter(|_| own.pointer.primary_pressed()))?;
    let point = Vec2::new(at.x, at.y) * egui.zoom_factor();
    (!egui.covers(point) && !egui::Popup::is_any_open(egui)).then_some(point)
}

#[derive(Default)]
pub(super) struct Picker {
    last_point: Vec2,
    /// What the earlier clicks there have selected.
    passed: Vec<EntityId>,
    /// Where the last click was, if it selected a map.
    pub spot: Option<Spot>,
}

impl Picker {
    /// Each click at one place goes a sprite deeper, then through the maps, and then back to the top.
    pub fn pick(&mut self, point: Vec2, world: &World) -> Result<Option<EntityId>, Error> {
        if std::mem::replace(&mut self.last_point, point).distance(point) > SLOP {
            self.passed.clear();
        }
        let mut found = self.topmost(point, world)?;
        if found.is_none() && !self.passed.is_empty() {
            self.passed.clear();
            found = self.topmost(point, world)?;
        }
        self.passed.extend(found);
        Ok(found)
    }

    fn topmost(&mut self, point: Vec2, world: &World) -> Result<Option<EntityId>, Error> {
        let (sprites, assets) = world.borrow::<(Sprites, UniqueView<Assets>)>()?;
        let maps = world.borrow::<(View<Tilemap>, View<Parent>, Sprites)>()?;
        let (cameras, screen, settings) =
            world.borrow::<(UniqueView<Cameras>, UniqueView<Screen>, UniqueView<Settings>)>()?;
        let (layers, passed) = (Vec::from_iter(sprites.layers().map(|own| own.0)), &self.passed);
        let search = |place: Vec2, is_shown: &dyn Fn(Layer) -> bool| {
            let sprite = layers.iter().rev().filter(|&&layer| is_shown(layer)).find_map(|&layer| {
                let index = LayerIndex::new(layer, &sprites, &assets);
                let rest = index.filter(|found| !passed.contains(&found.entity));
                rest.pick(place, FAINTEST, &sprites, &assets)
            });
            let counts = |map, layer| is_shown(layer) && !passed.contains(&map);
            let map = || tiles::topmost(place, counts, &maps).map(|spot| (spot.0, Some(spot)));
            sprite.map(|entity| (entity, None)).or_else(map)
        };
        let is_under =
            |own: &&Camera| own.target.is_none() && own.screen_rect(&screen).contains(point);
        let found = search(point, &Layer::is_on_screen).or_else(|| {
            cameras.iter().rev().filter(is_under).find_map(|camera| {
                search(camera.screen_to_world(&screen, point), &|layer| {
                    camera.layers.contains(layer)
                        && settings.only_layer.is_none_or(|own| own == layer)
                })
            })
        });
        self.spot = found.and_then(|own| own.1);
        Ok(found.map(|own| own.0))
    }
}
