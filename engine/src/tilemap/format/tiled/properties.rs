//! Tiled's custom properties, as a file states them. XML gives every value as text.

use std::path::Path;

use serde::Deserialize;
use serde_json::{Map, Value};

use super::classes::MemberTypes;
use super::schema;
use crate::asset::files::normalized;
use crate::asset::format::{Repairs, beside, boolean, number, whole};
use crate::base::error::{Error, error};
use crate::tilemap::format::color;
use crate::tilemap::format::untyped::untyped;
use crate::tilemap::{Properties, Property};

pub(super) struct PropertyReader<'a> {
    /// The file that the properties are in.
    pub file: &'a Path,
    pub member_types: &'a MemberTypes,
    pub repairs: &'a mut Repairs,
}

impl PropertyReader<'_> {
    /// `types` gives the type, by name, of each property that does not state one.
    pub fn read(&mut self, raw: &[schema::Property], types: &Value) -> Properties {
        Properties::from_iter(raw.iter().map(|raw| {
            let kind = raw.kind.as_deref().or(types[&raw.name].as_str());
            (raw.name.clone(), self.property(&raw.name, kind, raw))
        }))
    }

    fn property(&mut self, name: &str, kind: Option<&str>, raw: &schema::Property) -> Property {
        match (kind, &raw.value) {
            (Some("class"), value) if !value.is_object() => Property::Class {
                name: raw.propertytype.clone(),
                members: self.read(&raw.properties, &Value::Null),
            },
            (Some("list"), value) if !value.is_array() => {
                let items = raw.items.iter();
                Property::List(
                    items.map(|it| self.property(name, it.kind.as_deref(), it)).collect(),
                )
            }
            (_, value) => self.value(name, kind, &raw.propertytype, value),
        }
    }

    /// A value that is not of its type is kept as it is written.
    fn value(&mut self, name: &str, kind: Option<&str>, class: &str, value: &Value) -> Property {
        match (kind, value) {
            (None, _) | (_, Value::Null) => untyped(value),
            (Some("class"), Value::Object(raw)) => {
                Property::Class { name: class.to_owned(), members: self.members(class, raw) }
            }
            (Some("list"), Value::Array(items)) => {
                let items = items.iter().map(|item| match schema::Property::deserialize(item) {
                    Ok(item) => self.property(name, item.kind.as_deref(), &item),
                    Err(_) => untyped(item),
                });
                Property::List(items.collect())
            }
            (Some(kind), _) => scalar(kind, value, self.file).unwrap_or_else(|fault| {
                let file = self.file.file_name().unwrap_or_default().display();
                self.repairs.note(format_args!(
                    "property {name:?} in {file} is kept as it is written: {fault}"
                ));
                untyped(value)
            }),
        }
    }

    /// JSON leaves out the types of a class's members, which are in the Tiled project.
    fn members(&mut self, class: &str, raw: &Map<String, Value>) -> Properties {
        let types = self.member_types.get(class);
        Properties::from_iter(raw.iter().map(|(name, value)| {
            let property = match types.and_then(|types| types.get(name)) {
                Some(member) => self.value(name, member.kind.as_deref(), &member.class, value),
                None => untyped(value),
            };
            (name.clone(), property)
        }))
    }
}

fn scalar(kind: &str, value: &Value, file: &Path) -> Result<Property, Error> {
    let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    Ok(match (kind, text.trim()) {
        ("string" | "", _) => Property::String(text),
        ("bool", digit @ ("0" | "1")) => Property::Bool(digit == "1"),
        ("bool", word) => Property::Bool(
            boolean(word).ok_or_else(|| error!(Decode, "{word:?} is not true or false"))?,
        ),
        ("int", _) => Property::Int(number(&text).and_then(whole)?),
        ("float", _) => Property::Float(number(&text)?),
        ("color" | "file" | "object", "") | ("object", "0") => Property::Null,
        ("color", _) => Property::Color(color(&text)?),
        ("file", _) => Property::File(normalized(&beside(file, &text))),
        ("object", _) => Property::Object { id: text, level: None },
        (other, _) => return Err(error!(Decode, "{other:?} is no type of Tiled's")),
    })
}
