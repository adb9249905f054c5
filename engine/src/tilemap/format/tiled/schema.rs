//! Tiled's files as its JSON has them. `xml.rs` brings its XML into the same shape.
//!
//! Before Tiled 1.2, `properties` was an object of values, with their types in `propertytypes`. A
//! tileset's `tiles` was an object by id, and their properties were apart from them.

use std::collections::BTreeMap;
use std::fmt;

use serde::Deserialize;
use serde::de::{Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::Value;

use crate::asset::format::json::{Members, Whole};
use crate::asset::format::{number, whole};
use crate::base::error::Error;
use crate::tilemap::MapLayer;

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Map {
    #[serde(rename = "type")]
    pub kind: String,
    pub orientation: Option<String>,
    pub renderorder: Option<String>,
    pub width: Whole<u32>,
    pub height: Whole<u32>,
    pub tilewidth: Whole<u32>,
    pub tileheight: Whole<u32>,
    pub hexsidelength: Whole<u32>,
    pub staggeraxis: Option<String>,
    pub staggerindex: Option<String>,
    pub parallaxoriginx: f32,
    pub parallaxoriginy: f32,
    pub infinite: bool,
    pub backgroundcolor: Option<String>,
    pub class: String,
    pub properties: PropertyList,
    pub propertytypes: Value,
    pub tilesets: Vec<Tileset>,
    pub layers: Vec<Layer>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Layer {
    #[serde(rename = "type")]
    pub kind: String,
    pub name: String,
    pub class: String,
    pub properties: PropertyList,
    pub propertytypes: Value,
    pub visible: Option<bool>,
    pub opacity: Option<f32>,
    pub tintcolor: Option<String>,
    pub mode: Option<String>,
    pub offsetx: f32,
    pub offsety: f32,
    pub parallaxx: Option<f32>,
    pub parallaxy: Option<f32>,
    pub x: Whole<i32>,
    pub y: Whole<i32>,
    pub width: Whole<u32>,
    pub height: Whole<u32>,
    pub encoding: Option<String>,
    pub compression: Option<String>,
    pub data: Option<Data>,
    pub chunks: Vec<Chunk>,
    pub draworder: Option<String>,
    pub objects: Vec<Object>,
    pub image: String,
    pub transparentcolor: Option<String>,
    pub repeatx: bool,
    pub repeaty: bool,
    pub layers: Vec<Layer>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Chunk {
    pub x: Whole<i32>,
    pub y: Whole<i32>,
    pub width: Whole<u32>,
    pub height: Whole<u32>,
    pub data: Option<Data>,
}

pub(super) enum Data {
    Ids(Vec<u32>),
    /// CSV or base64.
    Text(String),
}

impl<'de> Deserialize<'de> for Data {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Either;
        impl<'de> Visitor<'de> for Either {
            type Value = Data;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("an array of tile ids, or base64")
            }

            fn visit_str<E>(self, text: &str) -> Result<Data, E> {
                Ok(Data::Text(text.to_owned()))
            }

            fn visit_seq<A: SeqAccess<'de>>(self, mut seq: A) -> Result<Data, A::Error> {
                let (mut ids, most) = (Vec::new(), MapLayer::MAX_AREA);
                while let Some(Whole(id)) = seq.next_element()? {
                    if ids.len() as u64 == most {
                        let message = format_args!("a layer is over the limit of {most} cells");
                        return Err(serde::de::Error::custom(message));
                    }
                    ids.push(id);
                }
                Ok(Data::Ids(ids))
            }
        }
        deserializer.deserialize_any(Either)
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Tileset {
    pub firstgid: Whole<u32>,
    pub source: Option<String>,
    pub name: String,
    pub class: String,
    pub tilewidth: Whole<u32>,
    pub tileheight: Whole<u32>,
    pub margin: Whole<u32>,
    pub spacing: Whole<u32>,
    pub columns: Whole<u32>,
    pub image: Option<String>,
    pub transparentcolor: Option<String>,
    pub tileoffset: Point,
    pub objectalignment: Option<String>,
    pub tilerendersize: Option<String>,
    pub fillmode: Option<String>,
    pub properties: PropertyList,
    pub propertytypes: Value,
    tiles: Option<Members<Tile>>,
    tileproperties: Option<Members<PropertyList>>,
    tilepropertytypes: Value,
}

impl Tileset {
    /// Takes out the tiles in the shape of Tiled 1.2, in the order of the file.
    pub fn take_tiles(&mut self) -> Result<Vec<Tile>, Error> {
        let id = |key: &str| number(key).and_then(whole).map_err(|e| e.within("the id of a tile"));
        let (mut tiles, mut places) = (Vec::new(), BTreeMap::new());
        for (key, mut tile) in self.tiles.take().unwrap_or_default().0 {
            tile.id = key.map_or(Ok(tile.id), |key| id(&key).map(Whole))?;
            places.insert(tile.id.0, tiles.len());
            tiles.push(tile);
        }
        for (key, properties) in self.tileproperties.take().unwrap_or_default().named() {
            let id = id(&key)?;
            let place = *places.entry(id).or_insert_with(|| {
                tiles.push(Tile { id: Whole(id), ..Tile::default() });
                tiles.len() - 1
            });
            tiles[place].properties.0.extend(properties.0);
            if let Some(types) = self.tilepropertytypes.get_mut(&key) {
                tiles[place].propertytypes = types.take();
            }
        }
        Ok(tiles)
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Tile {
    pub id: Whole<u32>,
    #[serde(rename = "type")]
    pub kind: Option<String>,
    /// Tiled 1.9 had it in place of the type.
    pub class: Option<String>,
    pub image: Option<String>,
    pub transparentcolor: Option<String>,
    pub x: Whole<u32>,
    pub y: Whole<u32>,
    pub width: Option<Whole<u32>>,
    pub height: Option<Whole<u32>>,
    pub properties: PropertyList,
    pub propertytypes: Value,
    pub objectgroup: Option<Layer>,
    pub animation: Vec<Step>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Step {
    pub tileid: Whole<i64>,
    /// In milliseconds.
    pub duration: Whole<u32>,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default)]
pub(super) struct Point {
    pub x: f32,
    pub y: f32,
}

/// What is absent comes from the template.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Object {
    pub id: Whole<u32>,
    pub template: Option<String>,
    pub name: Option<String>,
    #[serde(rename = "type")]
    pub kind: Option<String>,
    pub class: Option<String>,
    pub x: f32,
    pub y: f32,
    pub width: Option<f32>,
    pub height: Option<f32>,
    pub rotation: Option<f32>,
    pub opacity: Option<f32>,
    pub visible: Option<bool>,
    pub gid: Whole<u32>,
    pub ellipse: bool,
    pub capsule: bool,
    pub point: bool,
    pub polygon: Option<Vec<Point>>,
    pub polyline: Option<Vec<Point>>,
    pub text: Option<Text>,
    pub properties: PropertyList,
    pub propertytypes: Value,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Text {
    pub text: String,
}

#[derive(Deserialize)]
pub(super) struct Template {
    pub tileset: Option<Tileset>,
    pub object: Object,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Property {
    pub name: String,
    #[serde(rename = "type")]
    pub kind: Option<String>,
    /// The name of a class or an enum.
    #[serde(alias = "propertyType")]
    pub propertytype: String,
    pub value: Value,
    /// In XML, the members of a class.
    pub properties: Vec<Property>,
    /// In XML, the items of a list.
    pub items: Vec<Property>,
}

/// An array of properties, or an object of their values.
#[derive(Default)]
pub(super) struct PropertyList(pub Vec<Property>);

impl<'de> Deserialize<'de> for PropertyList {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Either;
        impl<'de> Visitor<'de> for Either {
            type Value = Vec<Property>;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("an array or an object of properties")
            }

            fn visit_unit<E>(self) -> Result<Self::Value, E> {
                Ok(Vec::new())
            }

            fn visit_seq<A: SeqAccess<'de>>(self, mut seq: A) -> Result<Self::Value, A::Error> {
                std::iter::from_fn(|| seq.next_element().transpose()).collect()
            }

            fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
                let named = |(name, value)| Property { name, value, ..Property::default() };
                std::iter::from_fn(|| map.next_entry().transpose())
                    .map(|it| it.map(named))
                    .collect()
            }
        }
        deserializer.deserialize_any(Either).map(Self)
    }
}

/// A `.tiled-project` file.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Project {
    pub property_types: Vec<CustomType>,
}

/// A class, or an enum, which has no members.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct CustomType {
    pub name: String,
    pub members: Vec<Property>,
}
