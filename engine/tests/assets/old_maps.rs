//! Maps from Tiled before 1.2 and LDtk before 1.0.

use bowsprite::prelude::*;
use bowsprite::{ObjectShape, Properties, Property, TileArt};

use crate::map_files::{cells, decode};
use crate::support::silently;

pub const TILED: &str = include_str!("maps/old.json");
pub const LDTK: &str = include_str!("maps/old.ldtk");

fn read(text: &str) -> Tilemap {
    silently(|| decode(&mut Assets::default(), ("map", text.as_bytes()), None))
}

pub fn properties<const N: usize>(pairs: [(&str, Property); N]) -> Properties {
    pairs.map(|(name, value)| (name.to_owned(), value)).into()
}

pub fn text(text: &str) -> Property {
    Property::String(text.into())
}

#[test]
fn old_tiled_json_keeps_every_property_with_its_type() {
    use Property::{Bool, File, Float, Int};
    let map = read(TILED);
    assert_eq!(cells(&map), [([0, 0], "ground", 0), ([1, 0], "ground", 1), ([2, 0], "props", 2)]);
    let expected = properties([
        ("title", text("Town")),
        ("gravity", Float(9.5)),
        ("lives", Int(3)),
        ("music", File("theme.ogg".into())),
        ("sky", Property::Color(Color::hex(0x102030))),
    ]);
    assert_eq!(map.properties, expected);
    assert_eq!(map.tileset_properties["ground"], properties([("biome", text("marsh"))]));
    assert_eq!(map.layers()[0].properties, properties([("depth", Int(4))]));

    let kind = |id| map.kind(map.tile("ground", id).unwrap()).unwrap();
    assert_eq!(kind(0).properties, properties([("solid", text("true"))]));
    let expected = [("solid", Bool(true)), ("cost", Float(2.0)), ("slope", text("left"))];
    assert_eq!(kind(1).properties, properties(expected));
    assert_eq!((&*kind(1).class, &kind(1).shapes[0].shape), ("wall", &ObjectShape::Ellipse));
    assert!(matches!(kind(3).art, TileArt::Clip(_)));
    let chest = map.objects().next().unwrap();
    assert_eq!((chest.tile, chest.size), (map.tile("props", 10).ok(), vec2(4.0, 4.0)));
    assert_eq!(chest.properties, properties([("weight", Int(7)), ("wet", Bool(true))]));
}

#[test]
fn no_properties_may_be_an_object_an_array_or_null() {
    for none in ["{}", "[]", "null"] {
        let text = format!(
            r#"{{"orientation": "orthogonal", "tilewidth": 2, "tileheight": 2, "properties": {none},
            "propertytypes": {none}, "tilesets": [{{"firstgid": 1, "tiles": {none},
            "tileproperties": {none}, "tilepropertytypes": {none}}}]}}"#
        );
        assert!(read(&text).properties.is_empty());
    }
}

#[test]
fn each_release_of_ldtk_gives_the_same_level() {
    let without = |text: &str, parts: &[&str]| {
        parts.iter().fold(text.to_owned(), |text, part| {
            assert!(text.contains(part), "{part}");
            text.replace(part, "")
        })
    };
    let sizes = r#", "width": 4, "height": 2,"#;
    let v0_7 =
        without(LDTK, &[r#""intGridCsv": [1, 0, 0, 2],"#, r#""value": 1,"#, r#""value": 2,"#]);
    let v0_7 = v0_7.replace(&format!("1]{sizes}"), "1],");
    let v0_6 = without(&v0_7, &[r#""__pivot": [0.5, 1],"#, r#""__tilesetDefUid": 8,"#]);
    for text in [LDTK, &v0_7, &v0_6] {
        let map = read(text);
        let [_, walls, actors] = map.layers() else { panic!() };
        assert_eq!((cells(&map), map.world_position), (vec![([1, 0], "Cave", 2)], vec2(8.0, 0.0)));
        assert_eq!(Vec::from_iter(walls.values()), [(IVec2::ZERO, 1), (IVec2::ONE, 2)]);
        assert_eq!(walls.value_name(2), Some("lava"));
        assert_eq!(map.kind(walls.get(IVec2::ONE).unwrap()).unwrap().tint, Color::hex(0xff0000));
        let [bat] = actors.objects() else { panic!() };
        assert_eq!(
            (bat.bounds(), bat.tile),
            (Rect::new(0.0, 2.0, 4.0, 2.0), map.tile("Cave", 3).ok())
        );
        assert_eq!((&*bat.tags[0], bat.properties["lives"].as_int()), ("enemy", Some(3)));
    }
}
