//! Tiled's custom classes. A map holds only the values that differ from a class's defaults, which
//! are in the project file.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::properties::PropertyReader;
use super::schema;
use crate::asset::files::Files;
use crate::asset::format::json;
use crate::base::error::Error;
use crate::tilemap::format::Reader;
use crate::tilemap::properties::bytes_in;
use crate::tilemap::{Properties, Property};

/// The folders that are searched for a project: the map's own and those above it.
const SEARCHED_FOLDERS: usize = 5;
/// The limit on nested classes, which also ends a class that contains itself.
const MAX_NESTING: usize = 16;

/// By class, and then by member.
pub(super) type MemberTypes = BTreeMap<String, BTreeMap<String, MemberType>>;

pub(super) struct MemberType {
    pub kind: Option<String>,
    /// The member's own class or enum.
    pub class: String,
}

#[derive(Default)]
pub(super) struct Classes {
    pub member_types: MemberTypes,
    /// A member that is a class has only the values that differ from that one's defaults.
    defaults: BTreeMap<String, Properties>,
}

impl Classes {
    /// Those of the nearest project to a map, if there is one.
    pub fn near(reader: &mut Reader, map: &Path) -> Result<Self, Error> {
        let Some(file) = find_project(reader.loader.files, map) else { return Ok(Self::default()) };
        let project = reader.parse(&file, |_, text| json::parse::<schema::Project>(text));
        let classes = reader.optional("its project", project)?.unwrap_or_default().property_types;
        let member_types = BTreeMap::from_iter(classes.iter().map(|class| {
            let types = class.members.iter().map(|member| {
                let (kind, class) = (member.kind.clone(), member.propertytype.clone());
                (member.name.clone(), MemberType { kind, class })
            });
            (class.name.clone(), BTreeMap::from_iter(types))
        }));
        let mut values = PropertyReader {
            file: &file,
            member_types: &member_types,
            repairs: &mut reader.repairs,
        };
        let defaults =
            classes.iter().map(|it| (it.name.clone(), values.read(&it.members, &Value::Null)));
        Ok(Self { defaults: BTreeMap::from_iter(defaults), member_types })
    }

    /// Adds the defaults of `class` to the properties of something that has it, and likewise those
    /// of each property that is a class.
    pub fn complete(
        &self,
        reader: &mut Reader,
        class: &str,
        mut stated: Properties,
    ) -> Result<Properties, Error> {
        if !self.defaults.is_empty() {
            self.fill(reader, class, &mut stated, 0)?;
        }
        Ok(stated)
    }

    fn fill(
        &self,
        reader: &mut Reader,
        class: &str,
        members: &mut Properties,
        depth: usize,
    ) -> Result<(), Error> {
        if depth == MAX_NESTING {
            return Ok(());
        }
        if let Some(defaults) = self.defaults.get(class) {
            reader.hold(bytes_in(defaults))?;
            inherit(members, defaults);
        }
        let mut waiting: Vec<_> = members.values_mut().collect();
        while let Some(property) = waiting.pop() {
            match property {
                Property::Class { name, members } => self.fill(reader, name, members, depth + 1)?,
                Property::List(items) => waiting.extend(items),
                _ => {}
            }
        }
        Ok(())
    }
}

fn inherit(members: &mut Properties, defaults: &Properties) {
    for (name, default) in defaults {
        match (members.get_mut(name), default) {
            (None, _) => _ = members.insert(name.clone(), default.clone()),
            (Some(Property::Class { members, .. }), Property::Class { members: defaults, .. }) => {
                inherit(members, defaults);
            }
            _ => {}
        }
    }
}

/// The search ends at the game's own folder, which has a `Cargo.toml`.
fn find_project(files: &dyn Files, map: &Path) -> Option<PathBuf> {
    for folder in map.ancestors().skip(1).take(SEARCHED_FOLDERS) {
        let entries = files.list(folder).unwrap_or_default();
        let mut names = entries.iter().filter(|entry| !entry.is_folder).map(|entry| &entry.name);
        if let Some(name) =
            names.clone().find(|name| name.ends_with(".tiled-project") && !name.starts_with('.'))
        {
            return Some(folder.join(name));
        }
        if names.any(|name| name == "Cargo.toml") {
            break;
        }
    }
    None
}
