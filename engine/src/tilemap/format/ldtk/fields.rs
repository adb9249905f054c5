//! The fields of LDtk's levels and entities.

use std::path::Path;

use glam::IVec2;
use serde::Deserialize;
use serde_json::Value;

use super::schema::{Field, TileRect};
use super::tilesets::Tilesets;
use crate::asset::files::normalized;
use crate::asset::format::beside;
use crate::error::{Error, error};
use crate::tilemap::format::collect::try_map_of;
use crate::tilemap::format::color;
use crate::tilemap::{Properties, Property};

pub(super) fn read(
    raw: &[Field],
    tilesets: &Tilesets,
    project: &Path,
) -> Result<Properties, Error> {
    let named = raw.iter().map(|Field { identifier, kind, value }| {
        let value = property(kind, value, tilesets, project);
        Ok((identifier.clone(), value.map_err(|e| e.within(format_args!("field {identifier:?}")))?))
    });
    try_map_of(named)
}

fn property(
    kind: &str,
    value: &Value,
    tilesets: &Tilesets,
    project: &Path,
) -> Result<Property, Error> {
    let item_kind = kind.strip_prefix("Array<").and_then(|kind| kind.strip_suffix('>'));
    let coordinate = |key| i32::try_from(value.get(key)?.as_i64()?).ok();
    let property = match (kind, value) {
        (_, Value::Null) => Some(Property::Null),
        (_, Value::Array(items)) => {
            let items =
                |kind| items.iter().map(move |item| property(kind, item, tilesets, project));
            item_kind.map(|kind| items(kind).collect()).transpose()?.map(Property::List)
        }
        ("Int", _) => value.as_i64().map(Property::Int),
        ("Float", _) => value.as_f64().map(Property::Float),
        ("Bool", _) => value.as_bool().map(Property::Bool),
        ("Color", Value::String(text)) => Some(Property::Color(color(text)?)),
        ("FilePath", Value::String(name)) => {
            Some(Property::File(normalized(&beside(project, name))))
        }
        ("Point", _) => {
            coordinate("cx").zip(coordinate("cy")).map(|cell| Property::Cell(IVec2::from(cell)))
        }
        ("EntityRef", _) => value["entityIid"].as_str().map(|iid| Property::Object(iid.to_owned())),
        ("Tile", _) => {
            let part = TileRect::deserialize(value).ok();
            part.map(|part| tilesets.part(part).map_or(Property::Null, Property::Tile))
        }
        // Text of either length, and enums.
        _ => value.as_str().map(|text| Property::String(text.to_owned())),
    };
    property.ok_or_else(|| error!(Decode, "its value is no {kind}"))
}
