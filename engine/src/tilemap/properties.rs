//! The custom data that an editor attaches to maps, layers, tiles and objects.

use std::collections::BTreeMap;
use std::path::PathBuf;

use glam::IVec2;

use super::Tile;
use crate::math::Color;

/// Tiled's custom properties or LDtk's fields, by name.
pub type Properties = BTreeMap<String, Property>;

/// The value of a custom property or a field.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Property {
    /// A colour, file or reference that is not set, or any null field in LDtk.
    Null,
    /// True or false.
    Bool(bool),
    /// A whole number.
    Int(i64),
    /// Any number.
    Float(f64),
    /// Text, or the name of an enum's value.
    String(String),
    /// A colour.
    Color(Color),
    /// A path that the engine's loaders take as it is.
    File(PathBuf),
    /// The [id](crate::MapObject::id) of an object, which in LDtk may be in another level.
    Object(String),
    /// A cell of the layer: LDtk's point.
    Cell(IVec2),
    /// A part of a tileset, in LDtk.
    Tile(Tile),
    /// An array or a list.
    List(Vec<Property>),
    /// The members of a Tiled class that differ from their defaults.
    Class(Properties),
}

impl Property {
    /// The value, if it is a truth value.
    pub fn as_bool(&self) -> Option<bool> {
        if let &Self::Bool(value) = self { Some(value) } else { None }
    }

    /// The value, if it is a whole number.
    pub fn as_int(&self) -> Option<i64> {
        if let &Self::Int(value) = self { Some(value) } else { None }
    }

    /// The value, if it is a number of either kind.
    pub fn as_float(&self) -> Option<f64> {
        if let &Self::Float(value) = self { Some(value) } else { self.as_int().map(|n| n as f64) }
    }

    /// The value, if it is text or an object's id.
    pub fn as_str(&self) -> Option<&str> {
        if let Self::String(text) | Self::Object(text) = self { Some(text) } else { None }
    }
}
