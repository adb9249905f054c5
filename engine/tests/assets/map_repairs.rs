//! Maps with a bad entry: the rest loads, and a warning says what became of it.

use base64::Engine as _;
use bowsprite::prelude::*;
use bowsprite::{ErrorKind, Property, TileArt};

use crate::map_files::{LDTK, cells, decode, with_data};
use crate::old_maps::text;
use crate::support::*;

fn read(text: &str) -> Result<Tilemap, Error> {
    decode(&mut Assets::default(), ("map", text.as_bytes()), None)
}

/// A Tiled map with `more` in it. Its cells are `ids`, and 1 to 4 are those of `ground`.
fn tiled(ids: &str, more: &str) -> String {
    with_data("", &format!(r#"<data encoding="csv">{ids}</data>"#))
        .replace("</map>", &format!("{more}</map>"))
}

fn set(attributes: &str, inside: &str) -> String {
    format!(
        r#"<tileset firstgid="9" name="b" tilewidth="2" tileheight="2" {attributes}>{inside}</tileset>"#
    )
}

const IMAGE: &str = r#"<image source="tiles.png"/>"#;

#[test]
fn an_animation_plays_without_a_tile_that_there_is_not() {
    let frame = |id| format!(r#"<frame tileid="{id}" duration="100"/>"#);
    for (frames, is_clip) in [(frame(0) + &frame(40) + &frame(1), true), (frame(-1), false)] {
        let more =
            set("", &format!(r#"{IMAGE}<tile id="2"><animation>{frames}</animation></tile>"#));
        let map = warned(r#"map: tileset "b": tile 2 is animated without tile "#, || {
            read(&tiled("1,11", &more))
        });
        let kind = map.kind(map.tile("b", 2).unwrap()).unwrap();
        assert_eq!(matches!(kind.art, TileArt::Clip(_)), is_clip);
        assert_eq!(cells(&map), [([0, 0], "ground", 0), ([1, 0], "b", 2)]);
    }
}

#[test]
fn what_cannot_be_read_refuses_a_tiled_map_only_if_the_map_uses_it() {
    let lost = r#"<image source="lost.png"/>"#;
    let cases = [
        (r#"<tileset firstgid="9" source=":/automap-tiles.tsx"/>"#.to_owned(), "automap-tiles.tsx"),
        (r#"<tileset firstgid="9" source="sets/torch.tx"/>"#.to_owned(), "here is <template>"),
        (set("", lost), "its image lost.png does not exist"),
        (set("", IMAGE).replace(r#"tilewidth="2""#, ""), "tiles of 0x2 have no pixels"),
        (
            set("", &format!(r#"<tile id="0">{lost}</tile><tile id="1">{IMAGE}</tile>"#)),
            "tile 0: its image lost.png",
        ),
    ];
    for (more, words) in cases {
        assert_eq!(cells(&warned(words, || read(&tiled("1,0", &more)))), [([0, 0], "ground", 0)]);
        for used in [
            tiled("1,9", &more),
            tiled("1,0", &format!(r#"{more}<objectgroup><object gid="9"/></objectgroup>"#)),
        ] {
            let (result, said) = warnings(|| read(&used));
            assert!(result.unwrap_err().to_string().contains(words) && said.is_empty(), "{words}");
        }
    }
    let layer = |visible| {
        tiled(
            "1,0",
            &format!(r#"<imagelayer name="sketch" visible="{visible}">{lost}</imagelayer>"#),
        )
    };
    warned(r#"the hidden layer "sketch" is left out"#, || read(&layer(0)));
    assert_fails(read(&layer(1)), ErrorKind::Io, "lost.png does not exist");
}

#[test]
fn a_tile_that_no_tileset_has_is_left_out() {
    let words =
        r#"layer "a": cell [1, 0] is left empty: tile id 5 is tile 4 of the tileset "ground""#;
    assert_eq!(cells(&warned(words, || read(&tiled("1,5", "")))), [([0, 0], "ground", 0)]);
    let object =
        r#"<objectgroup><object id="7" gid="5" y="4" width="2" height="2"/></objectgroup>"#;
    let map = warned("object 7 has no picture", || read(&tiled("1,0", object)));
    let object = map.objects().next().unwrap();
    assert_eq!((object.tile, object.bounds()), (None, Rect::new(0.0, 2.0, 2.0, 2.0)));
}

#[test]
fn each_other_slip_in_a_tiled_map_is_a_warning() {
    let tile = |attributes: &str, inside: &str| {
        format!(r#"<tile id="0" {attributes}>{IMAGE}{inside}</tile>"#)
    };
    let solid = r#"<tile id="40"><properties><property name="solid"/></properties></tile>"#;
    let cases = [
        (set(r#"objectalignment="middle""#, IMAGE), r#"unknown alignment "middle""#),
        (set("", r#"<image source="tiles.png" trans="pink"/>"#), r#""pink" is not a colour"#),
        (set("", &tile("", "").repeat(2)), "has two tiles 0"),
        (set("", &tile(r#"x="3" width="2" height="2""#, "")), "reaches past its 4x4 image"),
        (set("", &format!("{IMAGE}{solid}")), "no picture for tile 40"),
        (
            set("", IMAGE).repeat(2).replacen(r#""b""#, r#""c""#, 1),
            "two tilesets have a firstgid of 9",
        ),
        (
            set("", &tile("", r#"<objectgroup><object template="lost.tx"/></objectgroup>"#)),
            "the collision of tile 0",
        ),
        (r##"<group name="g" tintcolor="#zz"/>"##.into(), r#"the tint of the layer "g""#),
        (r#"<layer name="b" width="2" height="1"/>"#.into(), r#"layer "b" has no data"#),
    ];
    for (more, words) in cases {
        assert_eq!(cells(&warned(words, || read(&tiled("1,0", &more)))), [([0, 0], "ground", 0)]);
    }
    for (attribute, words) in
        [(r#"renderorder="up""#, "render order"), (r#"backgroundcolor="x""#, "background")]
    {
        warned(words, || read(&with_data(attribute, r#"<data encoding="csv">1,0</data>"#)));
    }
}

#[test]
fn a_value_that_is_not_of_its_type_is_kept_as_it_is_written() {
    for (kind, value) in [
        ("int", "1.5"),
        ("int", ""),
        ("float", "nan"),
        ("bool", "maybe"),
        ("color", "red"),
        ("vec2", "1,2"),
    ] {
        let more = format!(
            r#"<properties><property name="a" type="{kind}" value="{value}"/></properties>"#
        );
        let map = warned(r#"property "a" in map is kept as it is written"#, || {
            read(&tiled("1,0", &more))
        });
        assert_eq!(map.properties["a"], text(value));
    }
    let map =
        warned(r#"field "speed""#, || read(&LDTK.replace(r#""__value": 2"#, r#""__value": "x""#)));
    assert_eq!(map.objects().next().unwrap().properties["speed"], text("x"));
}

#[test]
fn a_map_s_files_are_found_in_any_letter_case_and_an_image_may_be_embedded() {
    let object = r#"<objectgroup><object template="Sets/Torch.TX"/></objectgroup>"#;
    let map = silently(|| read(&tiled("1,0", object).replace("sets/ground", "SETS/Ground")));
    assert_eq!(map.objects().next().unwrap().tile, map.tile("ground", 3).ok());

    let data = base64::prelude::BASE64_STANDARD.encode(png(&["abcd", "abcd"]));
    let image =
        format!("<image format=\"png\"><data encoding=\"base64\">\n {data}\n</data></image>");
    assert_eq!(cells(&silently(|| read(&tiled("0,10", &set("", &image))))), [([1, 0], "b", 1)]);
}

#[test]
fn ldtk_s_own_icons_are_reported_only_where_a_visible_layer_has_them() {
    let icons = LDTK.replace(r#""__tile": { "tilesetUid": 8"#, r#""__tile": { "tilesetUid": 9"#);
    let map = silently(|| read(&icons));
    assert_eq!(
        (map.objects().next().unwrap().tile, &map.properties["icon"]),
        (None, &Property::Null)
    );
    let layer = |more: &str| {
        icons.replace(r#""__tilesetDefUid": 8"#, &format!(r#""__tilesetDefUid": 9{more}"#))
    };
    silently(|| read(&layer(r#", "visible": false"#)));
    let map = warned(r#"the layer "Walls", whose tileset "Internal_Icons""#, || read(&layer("")));
    assert_eq!(map.not_drawn().len(), 1);
}

#[test]
fn each_slip_in_an_ldtk_level_is_a_warning() {
    let cases = [
        ("[2, 2]", "[2, 4]", "the tile of 2x2 at (2, 4) lies outside its 4x4 image"),
        (r#""x": 0, "y": 2, "w": 4"#, r#""x": 90, "y": 2, "w": 4"#, "4x2 at (90, 2) lies outside"),
        (r#""tilesetUid": 8"#, r#""tilesetUid": 5"#, "no tileset with the uid 5"),
        (r#""relPath": null"#, r#""relPath": "lost.png""#, "its image lost.png does not exist"),
        ("[7]", "[6]", "no colour for its value 6"),
        (r#""layerDefUid": 3"#, r#""layerDefUid": 4"#, r#"layer "Water" is left out"#),
        ("#202020", "grey", "its background colour"),
    ];
    for (from, to, words) in cases {
        let map = warned(words, || read(&LDTK.replace(from, to)));
        assert_eq!((map.layer("Walls").unwrap().value(IVec2::ONE), map.objects().count()), (1, 1));
    }
}

#[test]
fn an_ldtk_background_repeats_from_its_pivot_to_the_level_s_edges() {
    let text = r#"{"defs": {}, "levels": [{"identifier": "a", "pxWid": 10, "pxHei": 3, "layerInstances": [],
        "bgRelPath": "tiles.png", "bgPos": "Repeat",
        "__bgPos": {"topLeftPx": [5, 0], "scale": [1, 1], "cropRect": [0, 1, 4, 3]}}]}"#;
    let mut engine = Engine::new();
    let map = silently(|| decode(&mut engine.unique::<Assets>(), ("map", text.as_bytes()), None));
    engine.unique::<Screen>().resize(12, 4);
    engine.unique::<Screen>().background = Color::CLEAR;
    engine.unique::<Cameras>().main.position = vec2(5.0, 2.0);
    engine.world.add_entity(map);
    let picture = Offscreen::software().screenshot(&mut engine).unwrap();
    assert_eq!(letters(&picture), [".baabbaabba.", ".dccddccddc.", ".dccddccddc.", "............"]);
}
