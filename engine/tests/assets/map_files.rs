//! The readers of Tiled and LDtk, on the small files in `maps/`.

use bowsprite::prelude::*;
use bowsprite::{ErrorKind, MapObject, ObjectShape, Property, TileArt};

use crate::support::{assert_fails, png};

pub const TMX: &str = include_str!("maps/town.tmx");
pub const TMJ: &str = include_str!("maps/town.tmj");
pub const LDTK: &str = include_str!("maps/cave.ldtk");

/// Each tile has a colour of its own.
pub fn decode(
    assets: &mut Assets,
    map: (&str, &[u8]),
    level: Option<&str>,
) -> Result<Tilemap, Error> {
    let files = [
        map,
        ("tiles.png", &png(&["aabb", "aabb", "ccdd", "ccdd"])),
        ("sets/ground.tsx", include_bytes!("maps/sets/ground.tsx")),
        ("sets/torch.tx", include_bytes!("maps/sets/torch.tx")),
        ("sets/depths.ldtkl", include_bytes!("maps/sets/depths.ldtkl")),
    ];
    Tilemap::decode(assets, &files, level)
}

fn read(text: &str) -> Tilemap {
    decode(&mut Assets::default(), ("map", text.as_bytes()), None).unwrap()
}

/// The tileset and id in each cell of the first layer.
pub fn cells(map: &Tilemap) -> Vec<([i32; 2], &str, u32)> {
    let kinds = map.layers()[0].tiles().map(|(cell, tile)| (cell, map.kind(tile).unwrap()));
    kinds.map(|(cell, kind)| (cell.into(), &*kind.tileset, kind.id)).collect()
}

#[test]
fn a_tiled_map_reaches_the_game_from_xml_or_json_however_it_is_saved() {
    let windows = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let shouted = TMX
        .replace("<layer", "<LAYER")
        .replace("</layer", "</LAYER")
        .replace("tiles.png", "TILES.PNG");
    for text in [TMX, TMJ, &windows(TMX), &windows(TMJ), &shouted.replace("sets/", "sets\\")] {
        let map = read(text);
        let (ground, wall) = (map.layer("ground").unwrap(), map.tile("ground", 1).unwrap());
        let ids = [
            ([0, 0], "ground", 0),
            ([1, 0], "ground", 1),
            ([0, 1], "ground", 2),
            ([1, 1], "props", 5),
            ([2, 1], "ground", 3),
        ];
        assert_eq!(cells(&map), ids);
        let turned = map.tile("ground", 2).unwrap().flip_x(true).flip_diagonal(true);
        assert_eq!(ground.get(IVec2::Y), Some(turned));
        assert_eq!(ground.get(ground.cell_at(vec2(3.9, 0.0))), Some(wall));
        let wall = map.kind(wall).unwrap();
        assert_eq!((&*wall.class, &wall.shapes[0].shape), ("wall", &ObjectShape::Ellipse));
        assert!(matches!(map.kind(map.tile("ground", 3).unwrap()).unwrap().art, TileArt::Clip(_)));

        assert_eq!((&*map.class, map.background), ("town", Some(Color::hex(0x102030))));
        assert_eq!(map.properties["title"].as_str(), Some("Café & 東京"));
        assert_eq!(map.properties["notes"].as_str(), Some("one <\ntwo"));
        assert_eq!(map.properties["gravity"].as_float(), Some(9.5));
        assert_eq!(map.properties["music"], Property::File("../sound/theme.ogg".into()));
        let Property::Class { name, members, .. } = &map.properties["boss"] else { panic!() };
        assert_eq!((&**name, members), ("Enemy", &[("lives".into(), Property::Int(3))].into()));
        assert_eq!(map.tileset_properties["ground"]["biome"].as_str(), Some("marsh"));

        let things = map.layer("upper/things").unwrap();
        assert_eq!(
            (things.opacity, things.parallax, things.tint),
            (0.25, vec2(0.25, 1.0), Color::hex(0xff8000))
        );
        assert_eq!(things.groups().next().unwrap().properties["floor"].as_int(), Some(2));
        let [door, chest, fence, sign, torch] = things.objects() else { panic!() };
        assert!(door.bounds().min.abs_diff_eq(vec2(6.0, -2.0), 1e-5), "{door:?}");
        assert_eq!(door.properties["key"].as_str(), Some(&*chest.id));
        assert_eq!(door.properties["glow"], Property::Color(Color::rgba(255, 0, 0, 128)));
        assert_eq!((&*chest.class, chest.bounds()), ("crate", Rect::new(11.0, 0.0, 4.0, 4.0)));
        assert_eq!(
            (chest.properties["weight"].as_int(), chest.properties["wet"].as_bool()),
            (Some(7), Some(true))
        );
        assert_eq!(fence.bounds(), Rect::new(13.0, -2.0, 3.0, 4.0));
        assert!(matches!(&sign.shape, ObjectShape::Text { text, .. } if text == "Hello"));
        assert_eq!((&*torch.name, &*torch.class, torch.size), ("torch", "light", vec2(8.0, 3.0)));
        assert_eq!(torch.tile, map.tile("ground", 3).ok());
        assert_eq!(torch.properties["sound"], Property::File("sets/crackle.ogg".into()));

        let sky = map.layer("sky").unwrap();
        assert_eq!((sky.visible, sky.image().unwrap().1.into()), (false, [true, false]));
        assert_eq!(map.not_drawn(), [r#"the text object 4 of the layer "things""#]);
        assert_eq!(map.atlases().len(), 3, "the template shares the map's tileset");
    }
}

pub fn with_data(attributes: &str, data: &str) -> String {
    format!(
        r#"<map orientation="orthogonal" width="2" height="1" tilewidth="2" tileheight="2" {attributes}>
        <tileset firstgid="1" source="sets/ground.tsx"/><layer name="a" width="2" height="1">{data}</layer></map>"#
    )
}

#[test]
fn every_encoding_gives_the_same_cells() {
    let packed =
        |compression, text| format!(r#"<data encoding="base64" {compression}>{text}</data>"#);
    for data in [
        r#"<data><tile/><tile gid="3"/></data>"#.to_owned(),
        packed("", "\n AAAAAAMA\n AAA= "),
        packed(r#"compression="zlib""#, "eJxjYGBgYAZiAAAUAAQ="),
        packed(r#"compression="gzip""#, "H4sIAAAAAAACA2NgYGBgBmIAh3CXdwgAAAA="),
        #[cfg(feature = "zstd")]
        packed(r#"compression="zstd""#, "KLUv/SAIQQAAAAAAAAMAAAA="),
    ] {
        assert_eq!(cells(&read(&with_data("", &data))), [([1, 0], "ground", 2)], "{data}");
    }
    let chunks = r#"<data encoding="csv"><chunk x="-1000000" y="-1" width="2" height="1">0,3</chunk>
        <chunk x="1000000" y="5" width="1" height="1">1</chunk></data>"#;
    let map = read(&with_data(r#"infinite="1""#, chunks));
    assert_eq!(cells(&map), [([-999_999, -1], "ground", 2), ([1_000_000, 5], "ground", 0)]);
    assert_eq!(cells(&read(&with_data(r#"infinite="1""#, r#"<data encoding="csv"/>"#))), []);
}

#[test]
fn a_layer_s_bounds_are_those_of_its_tiles() {
    let mut map = read(&with_data("", r#"<data encoding="csv">0,3</data>"#));
    let layer = &mut map.layers_mut()[0];
    layer.offset = vec2(10.0, 0.0);
    layer.set(IVec2::new(-2, 4), layer.get(IVec2::X)).unwrap();
    assert_eq!(layer.bounds(), Some(Rect::new(6.0, 0.0, 8.0, 10.0)));
    assert_eq!(map.add_layer("empty").bounds(), None);
}

#[test]
fn tilesets_of_one_name_are_both_kept_and_a_hidden_object_makes_a_hidden_sprite() {
    let set = |first| {
        format!(
            r#"<tileset firstgid="{first}" name="a" tilewidth="2" tileheight="2"><image source="tiles.png"/>
            <properties><property name="first" value="{first}"/></properties></tileset>"#
        )
    };
    let text = format!(
        r#"<map orientation="orthogonal" tilewidth="2" tileheight="2">{}{}
        <objectgroup><object gid="5" visible="0"/></objectgroup></map>"#,
        set(1),
        set(5)
    );
    let mut engine = Engine::new();
    let map = decode(&mut engine.unique::<Assets>(), ("map", text.as_bytes()), None).unwrap();
    let firsts = ["a", "a#2"].map(|name| map.tileset_properties[name]["first"].as_str());
    assert_eq!(firsts, [Some("1"), Some("5")]);
    let object = map.objects().next().unwrap();
    assert_eq!(object.tile, map.tile("a#2", 0).ok());
    let sprite = map.sprite(&engine.unique::<Assets>(), object).unwrap();
    let id = engine.world.add_entity(sprite);
    assert!(!engine.sprites().get(id).unwrap().is_visible());
}

#[test]
fn a_small_map_cannot_ask_for_gigabytes_of_copies() {
    let (value, objects) = ("x".repeat(1 << 20), r#"<object gid="1"/>"#.repeat(100_000));
    let text = format!(
        r#"<map orientation="orthogonal" tilewidth="2" tileheight="2">
        <tileset firstgid="1" tilewidth="2" tileheight="2"><image source="tiles.png"/>
        <tile id="0"><properties><property name="a" value="{value}"/></properties></tile></tileset>
        <objectgroup>{objects}</objectgroup></map>"#
    );
    let map = decode(&mut Assets::default(), ("map", text.as_bytes()), None);
    assert_fails(map, ErrorKind::Limit, "limit of 268435456 bytes");
}

#[test]
fn shapes_on_an_isometric_map_lie_on_its_ground() {
    let map = read(
        r#"<map orientation="isometric" width="3" height="3" tilewidth="8" tileheight="4">
        <layer name="a" width="1" height="1"><data encoding="csv">0</data></layer>
        <objectgroup><object x="4" y="8" width="4" height="4"/></objectgroup></map>"#,
    );
    let MapObject { shape: ObjectShape::Polygon(_), .. } = map.objects().next().unwrap() else {
        panic!()
    };
    let (layer, bounds) = (&map.layers()[0], map.objects().next().unwrap().bounds());
    assert_eq!(bounds, layer.cell_rect(IVec2::new(1, 2)));
    assert_eq!(layer.cell_at(bounds.center()), IVec2::new(1, 2));
    assert_eq!(map.bounds(), Rect::new(0.0, 0.0, 24.0, 12.0));
}

#[test]
fn an_ldtk_level_reaches_the_game() {
    let map = read(LDTK);
    let [water, walls, actors] = map.layers() else { panic!() };
    assert_eq!((&*map.name, map.bounds()), ("Entrance", Rect::new(0.0, 0.0, 4.0, 4.0)));
    assert_eq!(Vec::from_iter(walls.values()), [(IVec2::ZERO, 1), (IVec2::ONE, 1)]);
    assert_eq!((walls.value_name(1), water.value(IVec2::ZERO)), (Some("rock"), 7));
    assert_eq!(walls.parallax, vec2(0.75, 1.0));
    let stack = Vec::from_iter(walls.stack(IVec2::X).map(|tile| map.kind(tile).unwrap()));
    assert_eq!((stack[0].id, stack[1].id, stack[1].tint.a), (0, 3, 128));
    assert_eq!(
        (&*stack[1].tags[0], stack[1].properties["data"].as_str()),
        ("Solid", Some("sharp"))
    );

    let [bat] = actors.objects() else { panic!() };
    assert_eq!(
        (&*bat.class, &*bat.id, bat.bounds()),
        ("Bat", "e-1", Rect::new(1.0, 2.0, 4.0, 2.0))
    );
    assert!(bat.tile.is_some() && bat.tags == ["enemy"] && !actors.visible);
    assert_eq!(bat.properties["speed"], Property::Float(2.0));
    assert_eq!(bat.properties["mood"].as_str(), Some("Wütend"));
    let Property::List(route) = &bat.properties["route"] else { panic!() };
    let [Property::Point { cell, position, .. }, Property::Null] = route[..] else { panic!() };
    assert_eq!((cell, position), (IVec2::X, vec2(4.0, 1.0)), "its layer is offset by 1");
    let Property::Object { id, level, .. } = &bat.properties["friend"] else { panic!() };
    assert_eq!((&**id, level.as_deref()), ("e-2", Some("a-2")));
    assert!(map.not_drawn().is_empty());

    for name in ["Depths", "a-2"] {
        let map = decode(&mut Assets::default(), ("map", LDTK.as_bytes()), Some(name)).unwrap();
        assert_eq!(map.world_position, vec2(4.0, 0.0));
        assert_eq!(map.layer("Floor").unwrap().get(IVec2::new(3, 1)), map.tile("Cave", 2).ok());
        assert_eq!(map.layers()[0].objects()[0].bounds(), map.bounds());
    }
}

#[test]
fn ldtk_tiles_are_painted_in_the_order_of_the_file() {
    let mut engine = Engine::new();
    engine.unique::<Screen>().resize(4, 4);
    let mut map = decode(&mut engine.unique::<Assets>(), ("map", LDTK.as_bytes()), None).unwrap();
    engine.unique::<Cameras>().main.position = map.parallax_origin;
    map.layer_mut("Walls").unwrap().set(IVec2::Y, None).unwrap();
    engine.world.add_entity(map);
    let picture = Offscreen::software().screenshot(&mut engine).unwrap();
    let sheet = Image::decode(&png(&["abd"])).unwrap();
    let &[a, b, d] = sheet.pixels() else { panic!() };
    assert_eq!(picture.pixels()[..4], [Color::BLUE, b, b, a.lerp(d, 128.0 / 255.0)]);
}

#[test]
fn ldtk_s_parallax_scaling_shrinks_a_layer_towards_the_camera() {
    // Tile 0 is at cell 200 and tile 1 below the next, on a layer that lags by a half.
    let text = r#"{"defs": {"layers": [{"uid": 1, "parallaxFactorX": 0.5, "parallaxFactorY": 0.5, "parallaxScaling": true}],
        "tilesets": [{"uid": 8, "identifier": "Cave", "relPath": "tiles.png", "tileGridSize": 2}]},
        "levels": [{"identifier": "a", "pxWid": 900, "pxHei": 70, "layerInstances": [
        {"__identifier": "Far", "__type": "Tiles", "__cWid": 450, "__cHei": 35, "__gridSize": 2,
        "__tilesetDefUid": 8, "layerDefUid": 1,
        "gridTiles": [{"px": [400, 0], "src": [0, 0]}, {"px": [402, 2], "src": [2, 0]}]}]}]}"#;
    let mut engine = Engine::new();
    let map = decode(&mut engine.unique::<Assets>(), ("map", text.as_bytes()), None).unwrap();
    assert_eq!(cells(&map), [([200, 0], "Cave", 0), ([201, 1], "Cave", 1)]);
    engine.unique::<Screen>().resize(8, 4);
    engine.unique::<Screen>().background = Color::CLEAR;
    let (entity, mut target) = (engine.world.add_entity(map), Offscreen::software());
    let mut shown = |engine: &mut Engine, x| {
        engine.unique::<Cameras>().main.position = vec2(x, 2.0);
        crate::support::letters(&target.screenshot(engine).unwrap())
    };
    assert_eq!(shown(&mut engine, 400.0), ["........", "....a...", ".....b..", "........"]);
    assert_eq!(shown(&mut engine, 404.0), ["........", "..a.....", "...b....", "........"]);
    engine.world.get::<&mut Tilemap>(entity).unwrap().layers_mut()[0].parallax = Vec2::ONE;
    assert_eq!(shown(&mut engine, 404.0), ["aa......", "aa......", "..bb....", "..bb...."]);
}

#[test]
fn a_bad_map_is_a_clear_error_and_registers_nothing() {
    use ErrorKind::*;
    let csv = |ids: &str| with_data("", &format!(r#"<data encoding="csv">{ids}</data>"#));
    let bomb =
        r#"<data encoding="base64" compression="zlib">eNrtwTEBAAAAwqD1T20MH6AAAACAtwEPoAAB</data>"#;
    let cases = [
        (csv("1"), Decode, "2x1 cells need 2 tile ids, and it has 1"),
        (csv("1,-1"), Decode, r#"value 2 is "-1""#),
        (with_data("", bomb), Decode, "and it has more"),
        (
            with_data("", r#"<data encoding="base64" compression="lz4"/>"#),
            Decode,
            r#""lz4" is not"#,
        ),
        (TMX.replace("sets/ground", "gone"), Io, r#"tileset "gone.tsx": gone.tsx is not among"#),
        (TMX.replace("torch.tx", "lamp.tx"), Io, "object 5: sets/lamp.tx"),
        (TMJ.replace("tiles.png", "lost.png"), Io, "tile 5: its image lost.png does not exist"),
        (
            TMX.replace(r#"width="3" height="2""#, r#"width="99999" height="99999""#),
            Limit,
            "99999x99999 cells",
        ),
        (TMX.replace(r#"tilewidth="2""#, r#"tilewidth="0""#), Invalid, "cells of 0x2"),
        (
            TMX.replace(r#"offsety="-4""#, r#"offsety="up""#),
            Decode,
            r#"line 26: offsety of <group>: "up""#,
        ),
        (TMX.replace("orthogonal", "oblique"), Decode, r#""oblique" is not"#),
        (TMX.replace("</map>", ""), Decode, "ends before </map>"),
        (TMX.replace("<group", &"<group>".repeat(999)), Limit, "nest deeper"),
        (include_str!("maps/sets/ground.tsx").into(), Decode, "here is <tileset>"),
        (include_str!("maps/sets/depths.ldtkl").into(), Decode, "load the project"),
        (LDTK.replace("tiles.png", "lost.png"), Io, "its image lost.png does not exist"),
        (LDTK.replace("[1, 0, 0, 1]", "[1]"), Decode, r#"layer "Walls": 2x2 cells need 4 values"#),
        (
            LDTK.replace(r#"Uid": 8, "layer"#, r#"Uid": 5, "layer"#),
            NotFound,
            "no tileset with the uid 5",
        ),
        (" ".into(), Decode, "the file is empty"),
    ];
    let mut assets = Assets::default();
    for (text, kind, words) in cases {
        let error = decode(&mut assets, ("map", text.as_bytes()), None).unwrap_err();
        let message = error.to_string();
        assert!(
            error.kind() == kind && message.starts_with("map: ") && message.contains(words),
            "{words}: {message}"
        );
        assert_eq!(assets.atlas_count(), 0, "{message}");
    }
    let error = decode(&mut assets, ("map", LDTK.as_bytes()), Some("depth")).unwrap_err();
    assert!(error.to_string().ends_with(r#"the nearest is "Depths""#), "{error}");
    decode(&mut assets, ("map", TMX.as_bytes()), None).unwrap().unload(&mut assets);
    assert_eq!(assets.atlas_count(), 0);
}

#[cfg(feature = "aseprite")]
#[test]
fn a_tileset_may_be_an_aseprite_file() {
    let map = r#"<map orientation="orthogonal" width="2" height="1" tilewidth="2" tileheight="2">
        <tileset firstgid="1" tilewidth="2" tileheight="2"><image source="a.aseprite"/></tileset>
        <layer width="2" height="1"><data encoding="csv">3,1</data></layer></map>"#;
    let files = [("map", map.as_bytes()), ("a.aseprite", &crate::aseprite_file::tiled())];
    let mut engine = Engine::new();
    let map = Tilemap::decode(&mut engine.unique::<Assets>(), &files, None).unwrap();
    engine.unique::<Screen>().resize(4, 2);
    engine.unique::<Cameras>().main.position = map.bounds().center();
    engine.world.add_entity(map);
    let picture = Offscreen::software().screenshot(&mut engine).unwrap();
    assert_eq!(crate::support::letters(&picture), ["baab", "dccd"]);
}
