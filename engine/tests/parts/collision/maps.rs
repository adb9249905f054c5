//! What a map's files and rules make solid.

use bowsprite::{ErrorKind, MapObject, ObjectShape, Stagger, TileKind};

use super::*;

/// Decodes a map whose `tiles.png` is 32x16, and white where `is_opaque`.
fn decoded(text: &str, is_opaque: fn(u32, u32) -> bool, solids: Solids) -> Level {
    let pixel = |x, y| image::Rgba([if is_opaque(x, y) { 255u8 } else { 0 }; 4]);
    let mut png = std::io::Cursor::new(Vec::new());
    image::RgbaImage::from_fn(32, 16, pixel).write_to(&mut png, image::ImageFormat::Png).unwrap();
    let (engine, files) = (Engine::new(), [("map", text.as_bytes()), ("tiles.png", png.get_ref())]);
    engine.unique::<Assets>().set_default_filter(Filter::Nearest);
    let map = Tilemap::decode(&mut engine.unique::<Assets>(), &files, None).unwrap();
    let mut level = Level::of(engine, map, solids);
    level.step(1);
    level
}

fn tiled(orientation: &str, tileset: &str, layers: &str) -> String {
    format!(
        r#"<map orientation="{orientation}" width="4" height="2" tilewidth="16" tileheight="16">
        <tileset firstgid="1" name="set" {tileset}<image source="tiles.png"/></tileset>{layers}</map>"#
    )
}

fn layer(name: &str, gids: [u32; 8]) -> String {
    let data = gids.map(|gid| gid.to_string()).join(",");
    format!(
        r#"<layer name="{name}" width="4" height="2"><data encoding="csv">{data}</data></layer>"#
    )
}

fn is_in(level: &Level, mask: u32, place: Vec2) -> bool {
    !level.ask().matching(mask).fits(Collider::circle(0.0), place)
}

#[test]
fn tileds_shapes_are_solid_exactly_where_their_tiles_are_drawn_in_every_flip() {
    // An L, on a tile that is wider than its cell and has an offset.
    let tileset = r#"tilewidth="32" tileheight="16"><tileoffset x="3" y="-5"/><tile id="0"><objectgroup>
        <object x="2" y="2"><polygon points="0,0 4,0 4,8 26,8 26,12 0,12"/></object></objectgroup></tile>"#;
    let is_opaque = |x, y| (2..14).contains(&y) && (2..if y < 10 { 6 } else { 28 }).contains(&x);
    let flipped = |flags: u32| 1 | flags << 29;
    let objects = format!(
        r#"<objectgroup><object gid="{}" x="-30" y="-30" width="64" height="16" rotation="90"/></objectgroup>"#,
        flipped(4)
    );
    let cases =
        (0..8).map(|flags| ("orthogonal", layer("a", [0, flipped(flags), 0, 0, 0, 0, 0, 0])));
    let others =
        [("orthogonal", objects), ("isometric", layer("a", [0, 0, 0, 0, 0, flipped(6), 0, 0]))];
    for (orientation, layers) in cases.chain(others) {
        let mut level = decoded(&tiled(orientation, tileset, &layers), is_opaque, Solids::new());
        level.engine.unique::<Screen>().resize(128, 96);
        level.engine.unique::<Screen>().background = Color::BLACK;
        let picture = Offscreen::software().screenshot(&mut level.engine).unwrap();
        assert!(picture.pixels().iter().filter(|&&own| own == Color::WHITE).count() >= 136);
        for (x, y) in (0..128).flat_map(|x| (x % 2..96).step_by(2).map(move |y| (x, y))) {
            let place = uvec2(x, y).as_vec2() - vec2(63.5, 47.5);
            let is_drawn = picture.get(x, y) == Some(Color::WHITE);
            assert_eq!(is_in(&level, SOLID, place), is_drawn, "{place} {layers}");
        }
    }
}

#[test]
fn rules_go_by_layer_class_and_property() {
    let tileset = r#"tilewidth="16" tileheight="16"><tile id="0" type="ramp"/><tile id="1"><objectgroup>
        <object width="16" height="4"><properties><property name="one_way" type="bool" value="true"/></properties></object>
        <object type="thorn" y="12" width="16" height="4"/></objectgroup></tile>"#;
    let layers = layer("front", [1, 1 | 1 << 31, 2, 0, 0, 0, 0, 0])
        + &layer("back", [0, 0, 0, 0, 1, 2, 0, 0]);
    let solids = Solids::new().class("ramp", Solid::SLOPE_UP).class("thorn", Solid::area(COIN));
    let level = decoded(&tiled("orthogonal", tileset, &layers), |_, _| true, solids.clone());
    let floor =
        |level: &Level, x| level.ask().ray(vec2(x, -9.0), vec2(x, 99.0)).unwrap().position.y;
    assert_eq!([4.0, 20.0, 40.0].map(|x| floor(&level, x)), [12.0, 4.0, 0.0]);
    assert_eq!(level.ask().ray(vec2(40.0, 99.0), vec2(40.0, -9.0)), None);
    assert!(is_in(&level, COIN, vec2(40.0, 14.0)) && is_in(&level, SOLID, vec2(14.0, 30.0)));

    let mut level = level;
    level.engine.world.add_component(level.map, solids.layer("back", Solid::NONE));
    level.step(1);
    assert!(!is_in(&level, !0, vec2(14.0, 30.0)) && !is_in(&level, !0, vec2(20.0, 30.0)));
    level.engine.world.add_component(level.map, Solids::new().layer("front", Solid::BLOCK));
    level.step(1);
    assert_eq!([4.0, 20.0].map(|x| floor(&level, x)), [0.0; 2]);
}

#[test]
fn a_concave_one_way_tile_catches_only_on_its_tops_in_every_flip() {
    let property =
        r#"<properties><property name="one_way" type="bool" value="true"/></properties>"#;
    let by_layer = Solids::new().layer("a", Solid::ONE_WAY);
    let mut caught = Vec::new();
    for (properties, solids) in [("", by_layer), (property, Solids::new())] {
        // A square with a notch, 4 deep, in its top.
        let tileset = format!(
            r#"tilewidth="16" tileheight="16"><tile id="0">{properties}<objectgroup><object>
            <polygon points="0,0 4,0 4,4 12,4 12,0 16,0 16,16 0,16"/></object></objectgroup></tile>"#
        );
        for (flips, middle) in [(0, 4.0), (4, 4.0), (2, 0.0), (6, 0.0)] {
            let layers = layer("a", [1 | flips << 29, 0, 0, 0, 0, 0, 0, 0]);
            let text = tiled("orthogonal", &tileset, &layers);
            let mut level = decoded(&text, |_, _| true, solids.clone());
            for (x, top) in [(2.0, 0.0), (6.0, middle), (10.0, middle), (14.0, 0.0)] {
                // From above it lands, and from inside it falls out.
                for (from, to) in [(-5.0, top - 0.5), (5.0, 205.0)] {
                    let body = Body::moving(vec2(0.0, 12_000.0));
                    let ball = level.spawn(vec2(x, from), Collider::rect(Vec2::ONE), body);
                    level.step(1);
                    if !level.at(ball).abs_diff_eq(vec2(x, to), 0.01) {
                        caught.push((properties.is_empty(), flips, from, level.at(ball)));
                    }
                }
            }
        }
    }
    assert_eq!(caught, []);
}

#[test]
fn the_objects_of_a_layer_are_solid_by_their_outlines() {
    let objects = r#"<objectgroup name="walls">
        <object x="0" y="50" width="20" height="10" rotation="-90"/>
        <object x="100" y="50" width="40" height="20"><ellipse/></object>
        <object x="200" y="50"><polyline points="0,0 20,20 40,0"/></object>
        <object x="300" y="50"><polygon points="0,0 0,40 30,40 30,0 20,0 20,30 10,30 10,0"/></object>
        <object x="400" y="50"><polygon points="0,0 20,20 20,0 0,20"/></object>
        <object x="500" y="50"><point/></object></objectgroup>"#;
    let text = tiled("orthogonal", r#"tilewidth="16" tileheight="16">"#, objects);
    let mut level = decoded(&text, |_, _| true, Solids::new().layer("walls", Solid::BLOCK));
    let ends =
        [(5.0, 28.0), (120.0, 48.0), (220.0, 67.17), (315.0, 78.0), (410.0, 57.17), (500.0, 200.0)];
    for (x, y) in ends {
        let ball =
            level.spawn(vec2(x, 0.0), Collider::circle(2.0), Body::moving(vec2(0.0, 12_000.0)));
        level.step(1);
        assert_near(level.at(ball), vec2(x, y));
    }
    level.edit_map(|map| map.layers_mut()[0].objects_mut().remove(0));
    level.step(1);
    assert!(!is_in(&level, SOLID, vec2(5.0, 40.0)) && is_in(&level, SOLID, vec2(120.0, 60.0)));
}

#[test]
fn ldtks_values_go_by_name_or_number_and_its_tiles_are_decoration() {
    let text = include_str!("../../assets/maps/cave.ldtk");
    let solid_cells = |solids| {
        let level = decoded(text, |_, _| true, solids);
        [vec2(1.0, 1.0), vec2(3.0, 0.5), vec2(3.0, 3.0)].map(|place| is_in(&level, SOLID, place))
    };
    let walls = || Solids::new().layer("Walls", Solid::BLOCK);
    assert_eq!(solid_cells(Solids::new()), [false; 3]);
    assert_eq!(solid_cells(walls()), [true, false, true]);
    assert_eq!(solid_cells(walls().value("Walls", "rock", Solid::NONE)), [false; 3]);
    assert_eq!(solid_cells(Solids::new().value("Water", 7, Solid::BLOCK)), [true; 3]);
    assert_eq!(solid_cells(Solids::new().class("enemy", Solid::BLOCK)), [false, false, true]);

    let mut level = decoded(text, |_, _| true, Solids::new());
    for (solids, hint) in [
        (Solids::new().layer("Wall", Solid::BLOCK), "\"Walls\""),
        (Solids::new().value("Walls", "rocks", Solid::BLOCK), "\"rock\""),
    ] {
        level.engine.world.add_component(level.map, solids);
        let error = level.engine.world.run(collide).unwrap_err();
        assert!(error.kind() == ErrorKind::NotFound && error.to_string().contains(hint), "{error}");
    }
}

#[test]
fn edits_to_cells_count_at_once_and_edits_to_kinds_in_the_next_step() {
    let mut map = Tilemap::new(TileGrid::orthogonal(16, 16)).unwrap();
    let mut kind = TileKind::from(FrameId::WHITE);
    kind.size = Some(Vec2::splat(16.0));
    let tile = map.add_tile(kind).unwrap();
    map.add_layer("Ground");
    let mut level = Level::of(Engine::new(), map, Solids::new().layer("Ground", Solid::BLOCK));
    level.step(1);
    level.edit_map(|map| map.layers_mut()[0].set(ivec2(-100, 7), tile).unwrap());
    let corner = vec2(-1600.0, 112.0);
    assert!(is_in(&level, SOLID, corner + 1.0));
    let mut shape = MapObject::default();
    (shape.shape, shape.size) = (ObjectShape::Ellipse, Vec2::ONE);
    level.edit_map(|map| map.kind_mut(tile).unwrap().shapes.push(shape));
    level.step(1);
    assert!(!is_in(&level, SOLID, corner + 1.0) && is_in(&level, SOLID, corner + 8.0));
}

#[test]
fn a_solid_cell_is_the_diamond_or_the_hexagon_that_the_map_says_it_is() {
    let mut rng = fastrand::Rng::with_seed(1);
    for grid in [
        TileGrid::isometric(32, 16),
        TileGrid::staggered(32, 16, Stagger::EvenRows),
        TileGrid::staggered(32, 16, Stagger::OddColumns),
        TileGrid::hexagonal(28, 32, 16, Stagger::OddRows),
        TileGrid::hexagonal(32, 28, 16, Stagger::EvenColumns),
    ] {
        let mut map = Tilemap::new(grid).unwrap();
        let layer = map.add_layer("Ground");
        for _ in 0..150 {
            layer.set_value(ivec2(rng.i32(-10..10), rng.i32(-10..10)), 1).unwrap();
        }
        let mut level = Level::of(Engine::new(), map, Solids::new().layer("Ground", Solid::BLOCK));
        level.step(1);
        for _ in 0..300 {
            let place = (vec2(rng.f32(), rng.f32()) - 0.5) * 200.0;
            let value = level.edit_map(|map| map.layers()[0].value(grid.cell_at(place)));
            assert_eq!(is_in(&level, SOLID, place), value == 1, "{grid:?} {place}");
        }
    }
}

#[test]
fn a_layer_that_is_given_parallax_later_is_left_out_from_then_on() {
    let tileset = r#"tilewidth="16" tileheight="16"><tile id="0"><objectgroup>
        <object width="16" height="16"/></objectgroup></tile>"#;
    let text = tiled("orthogonal", tileset, &layer("a", [1; 8]));
    let mut level = decoded(&text, |_, _| true, Solids::new());
    for (parallax, is_solid) in [(0.5, false), (1.0, true)] {
        level.edit_map(|map| map.layers_mut()[0].parallax.x = parallax);
        level.step(1);
        assert_eq!(is_in(&level, SOLID, vec2(8.0, 8.0)), is_solid);
    }
}
