//! The tilesets that a level uses, each as an atlas and kinds of tile.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;

use glam::{IVec2, UVec2};
use serde::Deserialize;
use serde_json::Value;

use super::schema::{self, TileRect};
use crate::asset::{Atlas, Region};
use crate::error::{Error, error};
use crate::math::PixelRect;
use crate::tilemap::format::collect::{map_of, try_map_of};
use crate::tilemap::format::{Cut, Reader};
use crate::tilemap::{Property, Tile, TileKind};

/// The tiles of each tileset, by its uid and their area. One that has no image has `None`.
pub(super) struct Tilesets(BTreeMap<i64, (UVec2, Option<HashMap<PixelRect, Tile>>)>);

impl TileRect {
    fn area(self) -> PixelRect {
        PixelRect::new(self.x, self.y, self.w, self.h)
    }
}

/// Every part of a tileset that an entity or a field of the level shows.
fn parts(level: &schema::Level) -> impl Iterator<Item = TileRect> {
    let layers = level.layer_instances.iter().flatten();
    let entities = layers.flat_map(|layer| &layer.entity_instances);
    let fields = entities.clone().flat_map(|entity| &entity.field_instances);
    let values = fields.chain(&level.field_instances).flat_map(|field| match &field.value {
        Value::Array(items) => &items[..],
        value => std::slice::from_ref(value),
    });
    let in_fields = values.filter(|value| value.is_object()).flat_map(TileRect::deserialize);
    entities.filter_map(|entity| entity.tile).chain(in_fields)
}

impl Tilesets {
    pub fn read(
        reader: &mut Reader,
        (defs, level): (&schema::Definitions, &schema::Level),
        project: &Path,
    ) -> Result<Self, Error> {
        let by_uid = map_of(defs.tilesets.iter().map(|set| (set.uid, set)));
        let mut wanted = BTreeMap::<_, Vec<_>>::new();
        for layer in level.layer_instances.iter().flatten() {
            let Some(uid) = layer.tileset else { continue };
            let side = by_uid.get(&uid).map_or(0, |set| set.tile_grid_size);
            let tiles = layer.auto_layer_tiles.iter().chain(&layer.grid_tiles);
            let areas = tiles.map(|tile| PixelRect::new(tile.src[0], tile.src[1], side, side));
            wanted.entry(uid).or_default().extend(areas);
        }
        parts(level).for_each(|part| wanted.entry(part.tileset_uid).or_default().push(part.area()));

        let sets = wanted.into_iter().map(|(uid, areas)| {
            let absent = || error!(NotFound, "the project has no tileset with the uid {uid}");
            let set = by_uid.get(&uid).ok_or_else(absent)?;
            let tiles = tiles(reader, set, areas, project);
            let tiles =
                tiles.map_err(|e| e.within(format_args!("tileset {:?}", set.identifier)))?;
            Ok((uid, (UVec2::splat(set.tile_grid_size), tiles)))
        });
        try_map_of(sets).map(Self)
    }

    /// `None` if its tileset has no image.
    pub fn part(&self, part: TileRect) -> Option<Tile> {
        self.0.get(&part.tileset_uid)?.1.as_ref()?.get(&part.area()).copied()
    }

    /// The tile whose top left is at `src`, with its size.
    pub fn tile(&self, uid: i64, [x, y]: [u32; 2]) -> Option<(Tile, UVec2)> {
        let size = self.0.get(&uid)?.0;
        Some((self.part(TileRect { tileset_uid: uid, x, y, w: size.x, h: size.y })?, size))
    }
}

/// A tile for each cell of the sheet, and then for each other one of `areas`.
fn tiles(
    reader: &mut Reader,
    set: &schema::Tileset,
    areas: Vec<PixelRect>,
    project: &Path,
) -> Result<Option<HashMap<PixelRect, Tile>>, Error> {
    let name = &set.identifier;
    let Some(file) = &set.rel_path else {
        reader.skip(format!("the tileset {name:?}, which has no image outside LDtk"));
        return Ok(None);
    };
    let image = reader.loader.watched_image(project, file)?;
    let cut =
        Cut { size: UVec2::splat(set.tile_grid_size), margin: set.padding, spacing: set.spacing };
    let (counts, size) = (cut.counts(image.size())?, image.size());
    let cells =
        (0..counts.element_product()).map(|i| cut.area(UVec2::new(i % counts.x, i / counts.x)));
    let mut seen = HashSet::new();
    let areas: Vec<_> = cells.chain(areas).filter(|&area| seen.insert(area)).collect();
    Atlas::check_frame_count(areas.len())?;

    let regions = areas.iter().enumerate().map(|(i, &area)| {
        // LDtk counts the cells that the image's edge cuts through.
        let inside = size.saturating_sub(area.origin()).min(area.size());
        if inside.min_element() == 0 {
            let UVec2 { x, y } = size;
            return Err(error!(NotFound, "the tile of {area} lies outside its {x}x{y} image"));
        }
        let region = Region::new(i.to_string(), PixelRect::new(area.x, area.y, inside.x, inside.y));
        Ok(if inside == area.size() { region } else { region.trimmed(IVec2::ZERO, area.size()) })
    });
    let regions: Vec<_> = regions.collect::<Result<_, Error>>()?;
    let frames = reader.register(Atlas::regions(image, regions))?;

    let data = map_of(set.custom_data.iter().map(|own| (own.tile_id, &own.data)));
    let mut tags = BTreeMap::<_, Vec<_>>::new();
    for tag in &set.enum_tags {
        tag.tile_ids
            .iter()
            .for_each(|id| tags.entry(id).or_default().push(tag.enum_value_id.clone()));
    }
    let columns = if set.columns == 0 { counts.x } else { set.columns };
    let tiles = areas.into_iter().zip(frames).map(|(area, frame)| {
        let pitch = cut.size.saturating_add(UVec2::splat(cut.spacing));
        let cell = area.origin().saturating_sub(UVec2::splat(cut.margin)) / pitch;
        let id = cell.y.saturating_mul(columns).saturating_add(cell.x);
        let data = data.get(&id).map(|&data| ("data".to_owned(), Property::String(data.clone())));
        let kind = TileKind {
            tileset: name.clone(),
            id,
            tags: tags.get(&id).cloned().unwrap_or_default(),
            properties: map_of(data),
            ..frame.into()
        };
        Ok((area, reader.map.add_tile(kind)?))
    });
    tiles.collect::<Result<_, Error>>().map(Some)
}
