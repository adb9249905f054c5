//! The custom classes of a Tiled project.

use bowsprite::prelude::*;
use bowsprite::{ErrorKind, Properties, Property};

use crate::old_maps::{properties, text};
use crate::support::*;

const PROJECT: &str = r##"{"folders": ["."], "propertyTypes": [
  {"type": "enum", "name": "Mood", "storageType": "string", "values": ["calm", "cross"]},
  {"type": "class", "name": "Loot", "members": [
    {"name": "gold", "type": "int", "value": 1}, {"name": "gems", "type": "int", "value": 2},
    {"name": "glow", "type": "color", "value": ""}]},
  {"type": "class", "name": "Enemy", "members": [
    {"name": "lives", "type": "int", "value": 3}, {"name": "speed", "type": "float", "value": 2},
    {"name": "mood", "type": "string", "propertyType": "Mood", "value": "calm"},
    {"name": "cry", "type": "file", "value": "cry.ogg"},
    {"name": "loot", "type": "class", "propertyType": "Loot", "value": {"gold": 5}}]}]}"##;

const MAP: &str = r##"{"orientation": "orthogonal", "tilewidth": 1, "tileheight": 1, "class": "Loot",
  "tilesets": [{"firstgid": 1, "name": "a", "class": "Loot", "tiles": [
    {"id": 0, "image": "a.png", "type": "Enemy", "properties": [{"name": "lives", "type": "int", "value": 4}]}]}],
  "layers": [{"type": "objectgroup", "class": "Loot", "objects": [
    {"gid": 1, "properties": [
      {"name": "loot", "type": "class", "propertytype": "Loot", "value": {"glow": "#ff102030"}}]},
    {"gid": 1, "type": "Loot"}]}]}"##;

fn loot(gold: i64, glow: Property) -> Properties {
    properties([("gold", Property::Int(gold)), ("gems", Property::Int(2)), ("glow", glow)])
}

fn decode(project: &str) -> Result<Tilemap, Error> {
    let files = [
        ("maps/a.tmj", MAP.as_bytes()),
        ("maps/a.png", &png(&["a"])),
        ("game.tiled-project", project.as_bytes()),
    ];
    Tilemap::decode(&mut Assets::default(), &files, None)
}

#[test]
fn whatever_has_a_class_gets_its_defaults_and_its_types() {
    let map = silently(|| decode(PROJECT));
    for own in [&map.properties, &map.layers()[0].properties, &map.tileset_properties["a"]] {
        assert_eq!(own, &loot(1, Property::Null));
    }
    let [enemy, chest] = map.layers()[0].objects() else { panic!() };
    let mut own = enemy.properties.clone();
    let Some(Property::Class { name, members, .. }) = own.remove("loot") else { panic!() };
    assert_eq!((&*name, members), ("Loot", loot(5, Property::Color(Color::hex(0x102030)))));
    let expected = [
        ("lives", Property::Int(4)),
        ("speed", Property::Float(2.0)),
        ("mood", text("calm")),
        ("cry", Property::File("cry.ogg".into())),
    ];
    assert_eq!(own, properties(expected));
    assert_eq!(map.kind(enemy.tile.unwrap()).unwrap().properties["mood"], text("calm"));
    assert!(
        chest.properties.keys().eq(["gems", "glow", "gold", "lives"]),
        "not those of its tile's class"
    );
}

#[test]
fn the_search_for_a_project_ends_at_the_game_s_folder() {
    for (project, is_found) in [("game/a.tiled-project", true), ("a.tiled-project", false)] {
        let folder = tempfile::tempdir().unwrap();
        write(folder.path(), project, PROJECT);
        write(folder.path(), "game/Cargo.toml", "");
        write(folder.path(), "game/assets/maps/a.tmj", MAP);
        write(folder.path(), "game/assets/maps/a.png", png(&["a"]));
        let map =
            Tilemap::load(&mut Assets::default(), folder.path().join("game/assets/maps/a.tmj"));
        assert_eq!(map.unwrap().properties.contains_key("gold"), is_found);
    }
}

#[test]
fn a_broken_project_is_a_warning_and_a_class_that_holds_itself_ends() {
    assert!(
        warned("its project is left out: game.tiled-project", || decode("{")).properties.is_empty()
    );
    let holding = |count: usize, length: usize| {
        let member = |i| {
            format!(
                r#"{{"name": "{i:length$}", "type": "class", "propertyType": "Loot", "value": {{}}}}"#
            )
        };
        let members = Vec::from_iter((0..count).map(member)).join(",");
        decode(&format!(r#"{{"propertyTypes": [{{"name": "Loot", "members": [{members}]}}]}}"#))
    };
    assert!(holding(1, 1).unwrap().properties.contains_key("0"));
    assert_fails(holding(9, 50_000), ErrorKind::Limit, "limit of 268435456 bytes");
}
