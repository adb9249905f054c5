//! Tilemaps on the screen.

use bowsprite::prelude::*;
use bowsprite::{MapLayer, MapObject, Settings, Stagger, TileKind};

use crate::rig::{Rig, count, everywhere, flat, letter};

const GRIDS: [TileGrid; 6] = [
    TileGrid::orthogonal(4, 4),
    TileGrid::isometric(8, 4),
    TileGrid::staggered(8, 4, Stagger::OddRows),
    TileGrid::staggered(8, 4, Stagger::EvenColumns),
    TileGrid::hexagonal(6, 8, 4, Stagger::EvenRows),
    TileGrid::hexagonal(8, 6, 4, Stagger::OddColumns),
];

/// The same for a cell in every run, and unlike that of its neighbours.
pub fn noise(cell: IVec2) -> usize {
    fastrand::Rng::with_seed(bowsprite::glam::I64Vec2::from(cell).dot([1, 1 << 32].into()) as u64)
        .u16(..)
        .into()
}

pub fn edit<R>(rig: &Rig, map: EntityId, edit: impl FnOnce(&mut Tilemap) -> R) -> R {
    edit(&mut rig.engine.world.get::<&mut Tilemap>(map).unwrap())
}

fn look_at(rig: &mut Rig, position: Vec2, zoom: f32) {
    rig.camera(|camera| (camera.position, camera.zoom) = (position, zoom));
}

/// One layer of `side` cells each way around `middle`, with the kinds at random.
pub fn filled(grid: TileGrid, kinds: &[TileKind], middle: IVec2, side: u32) -> Tilemap {
    let mut map = Tilemap::new(grid).unwrap();
    let tiles = Vec::from_iter(kinds.iter().map(|kind| map.add_tile(kind.clone()).unwrap()));
    let tile = |cell: IVec2| tiles[noise(cell - middle) % tiles.len()];
    map.add_layer("a").fill(middle - side as i32 / 2, UVec2::splat(side), tile).unwrap();
    map
}

/// Three pictures of different sizes, on two pages, that overlap their neighbours.
fn overlapping(rig: &mut Rig) -> Vec<TileKind> {
    let colors = [Color::RED, Color::GREEN, Color::rgba(0, 0, 255, 200)];
    let kinds = [(6, 10), (22, 12), (8, 16)].into_iter().zip(colors).map(|(size, color)| {
        let mut kind =
            TileKind::from(rig.sheet(&[letter(size, (size.0 - 6, 0), color)], Filter::Nearest)[0]);
        kind.offset = vec2(-3.0, 2.0);
        kind
    });
    kinds.collect()
}

/// The tiles as sprites, from the top row to the bottom one and from left to right.
fn as_sprites(map: &Tilemap, layer: &MapLayer) -> Vec<Sprite> {
    let mut tiles = Vec::from_iter(layer.tiles().map(|(cell, tile)| (layer.cell_rect(cell), tile)));
    tiles.sort_by_key(|(rect, _)| (rect.min.y as i32, rect.min.x as i32));
    let sprites = tiles.into_iter().map(|(rect, tile)| {
        let kind = map.kind(tile).unwrap();
        Sprite::new(kind.frame()).pivot(Vec2::Y).at(vec2(rect.min.x, rect.max.y) + kind.offset)
    });
    sprites.collect()
}

#[test]
fn overlapping_tiles_keep_their_order_across_chunks_on_every_grid() {
    everywhere("order", (80, 60), |rig| {
        let kinds = overlapping(rig);
        for (grid, layer) in GRIDS
            .into_iter()
            .flat_map(|grid| [Layer::new(0), Layer::y_sorted(0)].map(|l| (grid, l)))
        {
            let mut map = filled(grid, &kinds, IVec2::ZERO, 40);
            map.layers_mut()[0].layer = layer;
            let sprites = as_sprites(&map, &map.layers()[0]);
            let map = rig.engine.world.add_entity(map);
            let found = rig.picture();
            rig.engine.world.delete_entity(map);
            let sprites = rig.engine.spawn_all(sprites);
            let expected = rig.picture();
            sprites.into_iter().for_each(|id| _ = rig.engine.world.delete_entity(id));
            assert!(count(&expected, Color::GREEN) > 100);
            rig.same(&expected, &found, 0.0, format_args!("{grid:?} in {layer:?}"));
        }
    });
}

#[test]
fn every_place_is_in_the_cell_whose_outline_holds_it() {
    for grid in GRIDS {
        let mut map = Tilemap::new(grid).unwrap();
        let layer = map.add_layer("a");
        layer.offset = vec2(3.0, -5.0);
        for cell in (0..81).map(|i| IVec2::new(i % 9, i / 9) - 4) {
            let rect = layer.cell_rect(cell);
            for towards in
                [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y, Vec2::splat(0.5)]
            {
                assert_eq!(
                    layer.cell_at(rect.center() + towards * 0.49 * rect.size()),
                    cell,
                    "{grid:?}"
                );
            }
            assert_eq!(layer.cell_at(rect.min + 0.1) == cell, grid == GRIDS[0], "{grid:?}");
        }
    }
}

#[test]
fn there_are_no_seams_within_or_between_chunks() {
    everywhere("seams", (48, 48), |rig| {
        rig.engine.unique::<Screen>().background = Color::RED;
        for (filter, layer) in [
            (Filter::Nearest, Layer::new(0)),
            (Filter::Linear, Layer::new(0)),
            (Filter::Linear, Layer::y_sorted(0)),
        ] {
            let cell = |i| flat(6, 6, if i == 1 { Color::GREEN } else { Color::hex(0xff00ff) });
            let mut map = Tilemap::new(TileGrid::orthogonal(6, 6)).unwrap();
            let green = map.add_tile(rig.sheet(&[0, 1, 2].map(cell), filter)[1]).unwrap();
            let flipped = |bits: usize| {
                green.flip_x(bits & 1 != 0).flip_y(bits & 2 != 0).flip_diagonal(bits & 4 != 0)
            };
            let own = map.add_layer("a");
            (own.layer, own.offset) = (layer, vec2(0.25, 0.5));
            for middle in [0, 1 << 16] {
                own.fill(IVec2::splat(middle - 40), UVec2::splat(80), |cell| flipped(noise(cell)))
                    .unwrap();
            }
            let ids = [
                rig.engine.world.add_entity(map),
                rig.spawn(Sprite::solid(Color::GREEN, Vec2::ONE).layer(layer)),
            ];
            for (zoom, step) in [0.37, 1.0, 1.075, 4.54]
                .into_iter()
                .flat_map(|zoom| (0..17).map(move |step| (zoom, step)))
            {
                let middle = Vec2::splat((step % 2 * (6 << 16)) as f32);
                look_at(rig, middle + step as f32 / 16.0 * vec2(1.0, -1.0), zoom);
                rig.camera(|camera| camera.rotation = if step == 16 { 0.3 } else { 0.0 });
                assert_eq!(
                    count(&rig.picture(), Color::GREEN),
                    48 * 48,
                    "{}, {zoom}, {step}",
                    rig.name
                );
            }
            ids.into_iter().for_each(|id| _ = rig.engine.world.delete_entity(id));
        }
    });
}

#[test]
fn a_patch_looks_the_same_far_from_the_origin() {
    everywhere("far", (48, 48), |rig| {
        let frames = rig.sheet(
            &[Color::RED, Color::BLUE].map(|color| letter((8, 8), (1, 0), color)),
            Filter::Linear,
        );
        let kinds = Vec::from_iter(frames.into_iter().map(TileKind::from));
        let places = [0, 1 << 14, 1 << 19];
        for place in places {
            rig.engine.world.add_entity(filled(
                TileGrid::orthogonal(8, 8),
                &kinds,
                IVec2::splat(place / 8),
                20,
            ));
        }
        for (pan, zoom) in [(0.0, 1.0), (0.0625, 1.075), (3.4375, 4.54), (-7.5, 0.6)] {
            let [near, further, far] = places.map(|place| {
                look_at(rig, Vec2::splat(place as f32 + pan), zoom);
                rig.picture()
            });
            assert!(count(&near, Color::BLACK) < 48 * 48);
            [further, far].iter().for_each(|picture| rig.same(&near, picture, 0.0, zoom));
        }
    });
}

#[test]
fn an_actor_walks_between_two_tall_tiles() {
    const ACTORS: Layer = Layer::y_sorted(0);
    everywhere("actors", (32, 64), |rig| {
        let trees =
            rig.sheet(&[Color::RED, Color::GREEN].map(|color| flat(8, 24, color)), Filter::Nearest);
        let mut map = Tilemap::new(TileGrid::orthogonal(8, 8)).unwrap();
        let [upper, lower] = [0, 1].map(|i| map.add_tile(trees[i]).unwrap());
        let layer = map.add_layer("trees");
        layer.layer = ACTORS;
        layer.set(IVec2::new(0, -1), upper).and(layer.set(IVec2::new(0, 1), lower)).unwrap();
        let map = rig.engine.world.add_entity(map);
        let hero = Sprite::new(rig.image(flat(4, 40, Color::BLUE), Filter::Nearest));
        let hero = rig.spawn(hero.pivot(vec2(0.5, 0.75)).layer(ACTORS));
        let (red, green, blue) = (Color::RED, Color::GREEN, Color::BLUE);
        for (y, expected) in [
            (-1.0, [red, green]),
            (0.0, [blue, green]),
            (15.0, [blue, green]),
            (16.0, [blue, blue]),
        ] {
            rig.engine.sprites().get_mut(hero).unwrap().set_position(vec2(4.0, y));
            let picture = rig.picture();
            assert_eq!(
                [22, 34].map(|row| picture.get(20, row).unwrap()),
                expected,
                "{}, {y}",
                rig.name
            );
            let stats = rig.engine.stats();
            assert_eq!((stats.draws, stats.sprites, stats.visible), (1, 1, 1));
        }
        // With enough static sprites to be folded, and none of them in view.
        let prop = Sprite::solid(Color::WHITE, Vec2::ONE).layer(ACTORS).mark_static();
        let props = rig.engine.spawn_all((0..5000).map(|i| prop.at(vec2(999.0 + i as f32, 0.0))));
        assert_eq!([0; 3].map(|_| count(&rig.picture(), green)), [8 * 24 - 4 * 24; 3]);
        props.into_iter().for_each(|id| _ = rig.engine.world.delete_entity(id));
        // With a nine-slice among the sprites, with no sprite, and with no tile.
        let panel = Sprite::new(FrameId::WHITE).nine_slice(Vec2::splat(60.0)).layer(ACTORS);
        let panel = rig.spawn(panel.at(Vec2::Y));
        assert_eq!([red, green].map(|color| count(&rig.picture(), color)), [0, 4 * 24]);
        rig.engine.world.delete_entity(panel);
        edit(rig, map, |map| map.layers_mut()[0].visible = false);
        assert_eq!([red, green, blue].map(|color| count(&rig.picture(), color)), [0, 0, 160]);
        edit(rig, map, |map| map.layers_mut()[0].visible = true);
        rig.engine.world.delete_entity(hero);
        assert_eq!([red, green].map(|color| count(&rig.picture(), color)), [8 * 16, 8 * 24]);
    });
}

#[test]
fn tiles_and_objects_have_all_eight_of_tileds_flips() {
    // As Tiled's manual has it: swap x and y, then mirror, and keep the bottom left corner.
    let art = letter((6, 10), (0, 0), Color::RED);
    everywhere("flips", (16, 16), |rig| {
        let frame = rig.stored(
            bowsprite_oracle::Art::new(art.clone(), Filter::Nearest),
            Some(bowsprite::Turn::Clockwise),
            true,
        );
        for (bits, way) in
            (0..8).flat_map(|bits| ["tile", "object", "sprite"].map(|way| (bits, way)))
        {
            let [diagonal, y_flip, x_flip] = [1, 2, 4].map(|bit| bits & bit != 0);
            let (width, height) = if diagonal { (10, 6) } else { (6, 10) };
            let expected = Image::from_fn(16, 16, |x, y| {
                let (x, y) = (x.wrapping_sub(2), (y + height).wrapping_sub(12));
                let mirrored =
                    |at: u32, side: u32, flip| if flip { (side - 1).wrapping_sub(at) } else { at };
                let (x, y) = (mirrored(x, width, x_flip), mirrored(y, height, y_flip));
                let color = if diagonal { art.get(y, x) } else { art.get(x, y) };
                let color = color.unwrap_or(Color::CLEAR);
                Color::BLACK.lerp(Color { a: 255, ..color }, f32::from(color.a) / 255.0)
            });
            let mut map = Tilemap::new(TileGrid::orthogonal(4, 4)).unwrap();
            map.position.x = -6.0;
            let tile =
                map.add_tile(frame).unwrap().flip_x(x_flip).flip_y(y_flip).flip_diagonal(diagonal);
            let mut object = MapObject::default();
            (object.tile, object.position, object.size, object.pivot) =
                (Some(tile), vec2(0.0, 4.0), vec2(6.0, 10.0), Vec2::Y);
            let mut sprite = Sprite::empty();
            match way {
                "tile" => map.add_layer("a").set(IVec2::ZERO, tile).unwrap(),
                "object" => map.add_layer("a").objects_mut().push(object),
                _ => sprite = map.sprite(&rig.engine.unique::<Assets>(), &object).unwrap(),
            }
            let entity = rig.engine.world.add_entity((map, sprite));
            let found = rig.picture();
            rig.same(&expected.unwrap(), &found, 1.0, format_args!("{way} {bits}"));
            rig.engine.world.delete_entity(entity);
        }
    });
}

#[test]
fn each_camera_has_its_own_parallax_and_layers() {
    everywhere("parallax", (64, 16), |rig| {
        let white = rig.image(flat(2, 2, Color::WHITE), Filter::Nearest);
        let mut map = filled(TileGrid::orthogonal(2, 2), &[white.into()], IVec2::ZERO, 1);
        (map.position, map.parallax_origin) = (vec2(100.0, 0.0), vec2(4.0, 0.0));
        let layer = &mut map.layers_mut()[0];
        (layer.parallax.x, layer.tint, layer.opacity) = (0.25, Color::RED, 0.5);
        rig.engine.world.add_entity(map);
        let mut second = Camera::default();
        (second.viewport, second.position.x) = (Rect::new(0.5, 0.0, 0.5, 1.0), 128.0);
        rig.camera(|main| {
            (main.viewport, main.position.x) = (Rect::new(0.0, 0.0, 0.5, 1.0), 104.0)
        });
        let second = rig.engine.unique::<Cameras>().add(second);
        let lit = |picture: Image| {
            Vec::from_iter((0..64).filter(|&x| picture.get(x, 8) == Some(Color::rgb(128, 0, 0))))
        };
        assert_eq!(lit(rig.picture()), [12, 13, 38, 39]);
        rig.engine.unique::<Cameras>().get_mut(second).unwrap().layers =
            LayerMask::except([Layer::new(0)]);
        assert_eq!(lit(rig.picture()), [12, 13]);
    });
}

/// Makes the same edit to any map that has had the same ones before.
fn random_edit(map: &mut Tilemap, seed: u64) {
    let mut random = fastrand::Rng::with_seed(seed);
    let tiles = Vec::from_iter(map.kinds().map(|(tile, _)| tile));
    let tile = random.choice(&tiles).unwrap().flip_diagonal(random.u8(..4) == 0);
    let cell = IVec2::new(random.i32(-8..8), random.i32(-8..8));
    let layer = &mut map.layers_mut()[random.usize(..2)];
    match random.u8(..14) {
        0 => {
            layer.layer =
                random.choice([Layer::new(-1), Layer::y_sorted(0), Layer::new(1)]).unwrap()
        }
        1 => layer.offset = cell.as_vec2(),
        2 => layer.opacity = random.f32(),
        3 => layer.visible = random.u8(..4) > 0,
        4 => layer.blend = random.choice([Blend::Alpha, Blend::Additive, Blend::Screen]).unwrap(),
        5 => layer.fill(cell, UVec2::splat(9), |_| None).unwrap(),
        6 => {
            let mut object = MapObject::default();
            (object.tile, object.position, object.size) =
                (Some(tile), cell.as_vec2() * 3.0, Vec2::splat(8.0));
            layer.objects_mut().push(object);
        }
        7 => map.kind_mut(tile).unwrap().offset = cell.as_vec2(),
        8 => map.layers_mut().swap(0, 1),
        9 => layer.depth = cell.x as f32,
        _ => layer.fill(cell, UVec2::splat(3), |_| tile).unwrap(),
    }
}

#[test]
fn edits_culling_and_a_late_backend_give_the_picture_of_a_fresh_map() {
    for (seed, grid) in (0..).step_by(100).zip(GRIDS) {
        let build = |edits| {
            let mut rig = Rig::software((56, 40));
            let mut kinds = overlapping(&mut rig);
            let dots = rig.sheet(
                &[Color::WHITE, Color::BLUE].map(|color| flat(4, 4, color)),
                Filter::Nearest,
            );
            kinds.insert(0, rig.engine.add_clip(Clip::new(dots, 20.0)).unwrap().into());
            let mut map = filled(grid, &kinds[..1], IVec2::ZERO, 70);
            kinds[1..].iter().for_each(|kind| _ = map.add_tile(kind.clone()));
            map.add_layer("b").layer = Layer::y_sorted(0);
            (0..edits).for_each(|edit| random_edit(&mut map, seed + edit));
            rig.spawn(Sprite::solid(Color::GREEN, Vec2::splat(14.0)).layer(Layer::y_sorted(0)));
            let map = rig.engine.world.add_entity(map);
            (rig, map)
        };
        let (mut rig, map) = build(0);
        for step in 0..40 {
            edit(&rig, map, |map| random_edit(map, seed + step));
            let place = [0.0, 0.0, 9.0, 120.0, -30.0][step as usize / 2 % 5] * vec2(1.0, 0.5);
            look_at(&mut rig, place, 1.0);
            let edited = rig.picture();
            let (mut fresh, _) = build(step + 1);
            fresh.engine.unique::<Settings>().culling = step % 4 != 0;
            look_at(&mut fresh, place, 1.0);
            fresh.engine.step(rig.engine.unique::<Time>().elapsed).unwrap();
            let expected = fresh.screenshot().unwrap();
            rig.same(&expected, &edited, 0.0, format_args!("seed {seed}, step {step}"));
            if step == 39 {
                assert!(Offscreen::software().screenshot(&mut rig.engine).unwrap() == edited);
            }
        }
    }
}
