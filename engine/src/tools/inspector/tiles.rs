//! The tiles under a click. A tile is found by its cell, whatever the size of its picture.

use egui::Ui;
use shipyard::{EntityId, Get, IntoIter, UniqueView, View, World};

use super::{Egui, atlases};
use crate::{Assets, Error, Layer, MapLayer, Parent, Sprites, Tilemap, Vec2};

/// A map's entity, and a place that is measured from its position.
pub(super) type Spot = (EntityId, Vec2);

/// The map with the topmost tile at a place in the world, of those that `counts` accepts.
pub(super) fn topmost(
    place: Vec2,
    counts: impl Fn(EntityId, Layer) -> bool,
    (maps, parents, sprites): &(View<Tilemap>, View<Parent>, Sprites),
) -> Option<Spot> {
    let found = maps.iter().with_id().filter_map(|(entity, map)| {
        let parent = parents.get(entity).ok().map(|own| own.get());
        let origin = parent.and_then(|own| sprites.drawn_position(own).ok()).unwrap_or_default();
        let place = place - origin - map.position;
        let layers = layers_at(map, place).map(|own| own.layer);
        Some((layers.filter(|&layer| counts(entity, layer)).max()?, (entity, place)))
    });
    found.max_by_key(|own| own.0).map(|own| own.1)
}

pub(super) fn show(ui: &mut Ui, spot: Spot, world: &World, egui: &Egui) -> Result<(), Error> {
    let (maps, assets) = world.borrow::<(View<Tilemap>, UniqueView<Assets>)>()?;
    let Ok(map) = maps.get(spot.0) else { return Ok(()) };
    for layer in layers_at(map, spot.1) {
        let cell = layer.cell_at(spot.1);
        for kind in layer.stack(cell).rev().filter_map(|tile| map.kind(tile).ok()) {
            let line = format!("{} {cell}: tile {} {}", layer.path(), kind.id, kind.class);
            ui.label(line.trim_end());
            atlases::show_frame(ui, kind.frame(), 48.0, &assets, egui);
        }
    }
    Ok(())
}

/// From the last to the first. Where parallax puts a layer depends on the camera, so those are left out.
fn layers_at(map: &Tilemap, place: Vec2) -> impl Iterator<Item = &MapLayer> {
    let shown = map.layers().iter().rev().filter(|own| own.visible && own.parallax == Vec2::ONE);
    shown.filter(move |own| own.get(own.cell_at(place)).is_some())
}
