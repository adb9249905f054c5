//! The fields of LDtk's levels and entities.

use std::path::Path;

use glam::{IVec2, Vec2};
use serde::Deserialize;
use serde_json::Value;

use super::schema::{Field, TileRect};
use super::tilesets::Tilesets;
use crate::asset::files::normalized;
use crate::asset::format::{Repairs, beside, whole};
use crate::tilemap::format::color;
use crate::tilemap::format::untyped::untyped;
use crate::tilemap::{Properties, Property};

/// What the values of fields refer to.
#[derive(Clone, Copy)]
pub(super) struct Context<'a> {
    pub tilesets: &'a Tilesets,
    pub project: &'a Path,
    /// The corner of an entity's layer, and the side of its cells. A level has no points.
    pub offset: Vec2,
    pub side: f32,
}

/// A value that is not of its type is kept as it is written.
pub(super) fn read(raw: &[Field], context: Context, repairs: &mut Repairs) -> Properties {
    Properties::from_iter(raw.iter().map(|Field { identifier, kind, value }| {
        let property = property(kind, value, context).unwrap_or_else(|| {
            repairs.note(format_args!(
                "field {identifier:?} is kept as it is written: its value is no {kind}"
            ));
            untyped(value)
        });
        (identifier.clone(), property)
    }))
}

/// `None` if the value is not of that kind.
fn property(kind: &str, value: &Value, context: Context) -> Option<Property> {
    let Context { tilesets, project, offset, side } = context;
    let text = |key| value.get(key)?.as_str().map(str::to_owned);
    let item_kind = kind.strip_prefix("Array<").and_then(|kind| kind.strip_suffix('>'));
    let coordinate = |key| i32::try_from(value.get(key)?.as_i64()?).ok();
    match (kind, value) {
        (_, Value::Null) => Some(Property::Null),
        (_, Value::Array(items)) => {
            let items = items.iter().map(|item| property(item_kind?, item, context));
            items.collect::<Option<_>>().map(Property::List)
        }
        ("Int", _) => value.as_i64().or_else(|| whole(value.as_f64()?).ok()).map(Property::Int),
        ("Float", _) => value.as_f64().map(Property::Float),
        ("Bool", _) => value.as_bool().map(Property::Bool),
        ("Color", Value::String(text)) => color(text).ok().map(Property::Color),
        ("FilePath", Value::String(name)) => {
            Some(Property::File(normalized(&beside(project, name))))
        }
        ("Point", _) => {
            let cell = coordinate("cx").zip(coordinate("cy")).map(IVec2::from);
            cell.map(|cell| Property::Point {
                cell,
                position: offset + (cell.as_vec2() + 0.5) * side,
            })
        }
        ("EntityRef", _) => {
            text("entityIid").map(|id| Property::Object { id, level: text("levelIid") })
        }
        ("Tile", _) => {
            let part = TileRect::deserialize(value).ok();
            part.map(|part| tilesets.part(part).map_or(Property::Null, Property::Tile))
        }
        // Text of either length, and enums.
        _ => value.as_str().map(|text| Property::String(text.to_owned())),
    }
}
