//! What tilemaps cost, counted in draws and bytes.

use bowsprite::prelude::*;
use bowsprite::{ErrorKind, TileKind};

use crate::maps::{edit, filled, noise};
use crate::rig::{Rig, count, everywhere, flat};

const GRID: TileGrid = TileGrid::orthogonal(2, 2);
/// 32x32 instances of 16 bytes.
const CHUNK: usize = 16_384;

fn dot(rig: &mut Rig) -> TileKind {
    rig.image(flat(2, 2, Color::RED), Filter::Nearest).into()
}

#[test]
fn a_huge_map_costs_a_frame_what_a_small_one_does() {
    let [small, huge] = [256, 4096].map(|side| {
        let mut rig = Rig::software((64, 48));
        let (dot, mut map) = (dot(&mut rig), None);
        let memory =
            allocation_counter::measure(|| map = Some(filled(GRID, &[dot], IVec2::ZERO, side)));
        assert!(memory.bytes_max < 5 * u64::from(side * side), "{memory:?}");
        let map = rig.engine.world.add_entity(map.unwrap());
        let mut costs = Vec::new();
        for layer in [Layer::new(0), Layer::y_sorted(0)] {
            edit(&rig, map, |map| map.layers_mut()[0].layer = layer);
            for step in -20..20 {
                rig.camera(|camera| camera.position = step as f32 * vec2(7.0, 3.0));
                let stats = rig.step();
                costs.push((stats.draws, stats.uploaded_bytes, stats.gpu_bytes));
            }
            assert_eq!(rig.step().uploaded_bytes, 0);
        }
        costs
    });
    assert_eq!(small, huge);
    assert!(huge.iter().all(|&(draws, ..)| (1..=6).contains(&draws)), "{huge:?}");
}

#[test]
fn only_a_chunk_that_is_new_or_edited_is_uploaded() {
    for grid in [GRID, TileGrid::isometric(2, 2)] {
        let mut rig = Rig::software((40, 40));
        let map = filled(grid, &[dot(&mut rig)], IVec2::ZERO, 512);
        let (tile, _) = map.kinds().next().unwrap();
        let map = rig.engine.world.add_entity(map);
        assert!(rig.step().draws >= 4);
        let mut uploaded = |change: &dyn Fn(&mut Tilemap)| {
            edit(&rig, map, change);
            rig.step().uploaded_bytes
        };
        let set =
            |cell, tile| move |map: &mut Tilemap| map.layers_mut()[0].set(cell, tile).unwrap();
        assert_eq!(uploaded(&set(IVec2::ONE, tile.flip_x(true))), CHUNK);
        assert_eq!(uploaded(&set(IVec2::ONE, tile.flip_x(true))), 0);
        assert_eq!(uploaded(&set(IVec2::splat(200), tile.flip_y(true))), 0);
        assert_eq!(uploaded(&|map| map.position.x = 0.3), 0);
        assert_eq!(uploaded(&|map| map.layers_mut()[0].opacity = 0.5), 0);
        assert_eq!(uploaded(&|map| map.layers_mut()[0].parallax.x = 0.5), 0);
    }
}

#[test]
fn chunks_far_from_the_view_are_freed() {
    let mut rig = Rig::software((8, 8));
    let map = filled(GRID, &[dot(&mut rig)], IVec2::ZERO, 1024);
    let empty = rig.step().gpu_bytes;
    let map = rig.engine.world.add_entity(map);
    for step in -100..100 {
        rig.camera(|camera| camera.position = Vec2::splat(step as f32 * 10.0));
        assert!(rig.step().gpu_bytes <= empty + 8 * CHUNK);
    }
    rig.engine.world.delete_entity(map);
    assert_eq!((0..200).map(|_| rig.step().gpu_bytes).min(), Some(empty));
}

#[test]
fn animated_tiles_upload_nothing() {
    everywhere("animation", (40, 40), |rig| {
        // More clips than one draw can carry, with frames of two sizes.
        let images = [flat(2, 2, Color::RED), flat(4, 6, Color::GREEN), flat(2, 2, Color::BLUE)];
        let atlas = bowsprite::Packer::default()
            .pack(["r", "g", "b"].map(String::from).into_iter().zip(images));
        let atlas = rig.engine.add_atlas(atlas.unwrap()).unwrap();
        let frames = Vec::from_iter(rig.engine.unique::<Assets>().frames(atlas).unwrap());
        let clips = (0..70).map(|i| Clip::new([frames[0], frames[1 + i % 2]], 1.0));
        let kinds = Vec::from_iter(clips.map(|clip| rig.engine.add_clip(clip).unwrap().into()));
        let map = rig.engine.world.add_entity(filled(GRID, &kinds, IVec2::splat(16), 32));
        rig.camera(|camera| camera.position = Vec2::splat(20.0));
        let cells = (0..400).map(|i| IVec2::new(i % 20, i / 20) - 16);
        let green = 4 * cells.filter(|&cell| (noise(cell) % 70).is_multiple_of(2)).count();
        for layer in [Layer::new(0), Layer::y_sorted(0)] {
            edit(rig, map, |map| map.layers_mut()[0].layer = layer);
            rig.step();
            for expected in [[0, green, 1600 - green], [1600, 0, 0]] {
                assert_eq!(rig.try_step(1.0).unwrap().uploaded_bytes, 0);
                let picture = rig.screenshot().unwrap();
                let found =
                    [Color::RED, Color::GREEN, Color::BLUE].map(|color| count(&picture, color));
                assert_eq!(found, expected, "{}", rig.name);
            }
        }
    });
}

#[test]
fn a_view_of_everything_costs_only_what_is_there() {
    let mut rig = Rig::software((16, 16));
    let mut map = filled(GRID, &[dot(&mut rig)], IVec2::splat(-16_000_000), 1);
    let tile = map.kinds().next().unwrap().0;
    map.layers_mut()[0].set(IVec2::splat(16_000_000), tile).unwrap();
    rig.engine.world.add_entity(map);
    rig.camera(|camera| camera.zoom = 1e-20);
    assert_eq!(rig.step().draws, 2);

    let sky = r#"<map orientation="orthogonal" tilewidth="1" tileheight="1">
        <imagelayer name="sky" repeatx="1" repeaty="1"><image source="sky.png"/></imagelayer></map>"#;
    let files =
        [("sky.tmx", sky.as_bytes()), ("sky.png", include_bytes!("../../../assets/ship.png"))];
    let sky = Tilemap::decode(&mut rig.engine.unique::<Assets>(), &files, None).unwrap();
    rig.engine.world.add_entity(sky);
    assert_eq!(rig.try_step(0.0).unwrap_err().kind(), ErrorKind::Limit);
    rig.camera(|camera| (camera.position, camera.zoom) = (Vec2::splat(1e6), 0.1));
    assert!(count(&rig.picture(), Color::BLACK) < 250);
}
