//! Shadows.

use bowsprite::prelude::*;
use bowsprite::{ErrorKind, Occluder, Settings, Stagger};

use crate::lights::{place, room};
use crate::rig::{Rig, egl, everywhere, flat};

/// The way to the GPU of the sprites plays no part in these.
fn on_both_backends(name: &str, size: (u32, u32), test: impl Fn(&mut Rig)) {
    for target in [Some(Offscreen::software()), egl()].into_iter().flatten() {
        let name = format!("{name} on {}", target.renderer());
        let mut rig = Rig::on(target, size);
        rig.name = name;
        test(&mut rig);
    }
}

fn random_occluder(rng: &mut fastrand::Rng, size: f32) -> (Sprite, Occluder) {
    let mut pair = || vec2(rng.f32(), rng.f32());
    let sprite = Sprite::empty().at((pair() - 0.5) * vec2(110.0, 80.0)).scale(pair() + 0.5);
    let bent = [[0, 0], [3, 0], [3, 1], [1, 1], [1, 3], [0, 3]]
        .map(|it| IVec2::from(it).as_vec2() * size / 2.0);
    let occluder = match rng.u32(..5) {
        0 => Occluder::circle(Vec2::X, size / 2.0),
        1 => Occluder::polygon(bent),
        2 => Occluder::polygon([Vec2::ZERO, vec2(3.0 * size, 1.0)]),
        _ => Occluder::rect(Rect::centered(Vec2::ZERO, vec2(size, size / 2.0))),
    };
    (sprite.rotation(rng.f32() * 6.0).flip_x(rng.bool()), occluder)
}

/// Many small occluders crowd the wedges, so that pixels walk the grid.
#[test]
fn hard_and_soft_shadows_are_those_of_rays() {
    for (seed, (occluders, size)) in (0..).zip([(8, 10.0), (25, 5.0), (120, 1.0)]) {
        on_both_backends("rays", (72, 48), |rig| {
            let mut rng = fastrand::Rng::with_seed(seed);
            room(rig);
            for (sprite, occluder) in (0..occluders).map(|_| random_occluder(&mut rng, size)) {
                let id = rig.spawn(sprite);
                rig.engine.world.add_component(id, occluder);
            }
            let lamp = place(rig, Vec2::ZERO, Light::point(1.0));
            for light in [Light::point(70.0).falloff(0.5), Light::directional(15.0).direction(2.2)]
            {
                for source in [0.0, 3.0] {
                    let at = (vec2(rng.f32(), rng.f32()) - 0.5) * 50.0;
                    rig.engine
                        .world
                        .add_component(lamp, (Sprite::empty().at(at), light.soft_shadows(source)));
                    rig.check(format_args!("{seed} {:?} {source}", light.kind));
                }
            }
        });
    }
}

fn is_dark(picture: &Image, mut pixels: impl Iterator<Item = (u32, u32)>) -> bool {
    pixels.all(|(x, y)| picture.get(x, y).unwrap().r <= 19)
}

#[test]
fn a_wall_is_lit_and_no_light_comes_through_its_joints() {
    on_both_backends("joints", (64, 64), |rig| {
        room(rig);
        // Each joint runs through the centres of a row of pixels.
        for y in -9..9 {
            place(
                rig,
                vec2(0.0, y as f32 * 8.0 + 0.5),
                Occluder::rect(Rect::new(0.0, 0.0, 8.0, 8.0)),
            );
        }
        let lamp = place(rig, Vec2::ZERO, Light::point(1.0));
        // In line with a joint, on a face, on a corner, within a joint, and within a block.
        for at in [
            vec2(-9.5, 0.5),
            vec2(-8.0, -7.5),
            vec2(0.0, 3.0),
            vec2(0.0, 8.5),
            vec2(4.0, 0.5),
            vec2(4.0, 4.0),
        ] {
            for source in [0.0, 3.0] {
                let light = Light::point(60.0).falloff(0.0).soft_shadows(source);
                rig.engine.world.add_component(lamp, (Sprite::empty().at(at), light));
                let picture = rig.picture();
                let beyond = (40..64).flat_map(|x| (0..64).map(move |y| (x, y)));
                assert!(is_dark(&picture, beyond), "{}: {at} {source}", rig.name);
                let own = picture.get(36, (at.y + 32.0) as u32 + 1).unwrap();
                assert!(source > 0.0 || own.r > 230, "{}: {at}", rig.name);
            }
        }
    });
}

#[test]
fn a_light_that_slides_along_an_edge_or_a_rim_does_not_flicker() {
    on_both_backends("flicker", (32, 32), |rig| {
        room(rig);
        let far = vec2(1000.3, -777.7);
        rig.spawn(Sprite::solid(Color::WHITE, Vec2::splat(99.0)).at(far));
        rig.camera(|camera| camera.position = far);
        let wall = rig.spawn(Sprite::empty().at(far).rotation(0.3));
        let lamp = place(rig, Vec2::ZERO, Light::point(60.0).falloff(0.0).hard_shadows());
        let slanted = |t: f32| Vec2::from_angle(0.3) * 8.0 * t;
        let round = |t: f32| vec2(0.0, 8.0) + Vec2::from_angle(t - 2.0) * 8.0;
        let block = Occluder::rect(Rect::new(0.0, 0.0, 8.0, 8.0));
        let disc = Occluder::circle(Vec2::from_angle(-0.3).rotate(vec2(0.0, 8.0)), 8.0);
        for (occluder, path) in [(block, &slanted as &dyn Fn(f32) -> Vec2), (disc, &round)] {
            rig.engine.world.add_component(wall, occluder);
            for step in 0..=16 {
                rig.engine
                    .sprites()
                    .get_mut(lamp)
                    .unwrap()
                    .set_position(far + path(step as f32 / 16.0));
                let picture = rig.picture();
                assert!(picture.get(16, 2).unwrap().r == 255, "{step}");
            }
        }
    });
}

fn walls(rig: &mut Rig, grid: TileGrid, is_wall: impl Fn(IVec2) -> bool) -> Tilemap {
    let mut map = Tilemap::new(grid).unwrap();
    let tile = map.add_tile(rig.image(flat(1, 1, Color::CLEAR), Filter::Nearest)).unwrap();
    let layer = map.add_layer("walls");
    layer.fill(IVec2::splat(-40), UVec2::splat(80), |cell| is_wall(cell).then_some(tile)).unwrap();
    map
}

#[test]
fn tiles_cast_the_shadow_of_their_outline_and_follow_edits() {
    on_both_backends("tiles", (96, 64), |rig| {
        room(rig);
        place(rig, vec2(-21.3, -13.2), Light::point(120.0).falloff(0.3).soft_shadows(1.0));
        // An L that crosses the borders of chunks.
        let corners = [[1, -3], [3, -3], [3, 2], [-2, 2], [-2, 1], [1, 1]];
        let polygon = place(
            rig,
            vec2(3.0, 1.0),
            Occluder::polygon(corners.map(|it| IVec2::from(it).as_vec2() * 8.0)),
        );
        let expected = rig.check("polygon");
        rig.engine.world.delete_entity(polygon);
        let open = rig.check("open");

        let is_wall = |IVec2 { x, y }| {
            (1..3).contains(&x) && (-3..2).contains(&y) || (-2..1).contains(&x) && y == 1
        };
        let mut map = walls(rig, TileGrid::orthogonal(8, 8), is_wall);
        (map.position, map.layers_mut()[0].offset) = (vec2(3.0, 0.0), Vec2::Y);
        let entity = rig.engine.world.add_entity((map, Occluder::tiles("walls")));
        let found = rig.picture();
        rig.same(&expected, &found, 2.0, "tiles");
        assert_eq!(rig.step().uploaded_bytes, 0);

        // Two maps side by side have no wall at their joint.
        rig.engine.world.delete_component::<Occluder>(entity);
        let halves = [0, -1].map(|shift| {
            let is_own = |cell: IVec2| {
                is_wall(cell + ivec2(0, shift)) && (cell.y + shift < -1) == (shift < 0)
            };
            let mut half = walls(rig, TileGrid::orthogonal(8, 8), is_own);
            half.position = vec2(3.0, 1.0 + 8.0 * shift as f32);
            rig.engine.world.add_entity((half, Occluder::tiles("walls")))
        });
        let found = rig.picture();
        rig.same(&expected, &found, 2.0, "two maps");
        halves.into_iter().for_each(|half| _ = rig.engine.world.delete_entity(half));
        rig.engine.world.add_component(entity, Occluder::tiles("walls"));

        // Numbers take the place of tiles.
        rig.engine.world.get::<&mut Tilemap>(entity).unwrap().layers_mut()[0]
            .set_value(ivec2(30, 30), 2)
            .unwrap();
        let found = rig.picture();
        rig.same(&open, &found, 0.0, "a number far away");
        let cells = (-4..4).flat_map(|x| (-4..4).map(move |y| ivec2(x, y)));
        for cell in cells {
            let mut map = rig.engine.world.get::<&mut Tilemap>(entity).unwrap();
            map.layers_mut()[0].set_value(cell, if is_wall(cell) { 1 } else { 2 }).unwrap();
        }
        rig.engine.world.add_component(
            entity,
            Occluder::tiles_where("walls", |_, layer, cell| layer.value(cell) == 1),
        );
        let found = rig.picture();
        rig.same(&expected, &found, 2.0, "chosen numbers");

        rig.engine.world.add_component(entity, Occluder::tiles("wals"));
        let error = rig.try_step(0.0).unwrap_err();
        assert!(
            error.kind() == ErrorKind::NotFound && error.to_string().contains("\"walls\""),
            "{error}"
        );
    });
}

#[test]
fn a_ring_of_tiles_lets_no_light_out_on_any_grid() {
    for grid in [
        TileGrid::orthogonal(6, 4),
        TileGrid::isometric(9, 5),
        TileGrid::staggered(8, 4, Stagger::OddRows),
        TileGrid::staggered(8, 6, Stagger::EvenColumns),
        TileGrid::hexagonal(6, 8, 3, Stagger::EvenRows),
        TileGrid::hexagonal(8, 6, 4, Stagger::OddColumns),
    ] {
        on_both_backends("ring", (80, 80), |rig| {
            room(rig);
            let probe = walls(rig, grid, |_| false);
            let radius = |cell| probe.layers()[0].cell_rect(cell).center().length();
            let map = walls(rig, grid, |cell| (14.0..24.0).contains(&radius(cell)));
            rig.engine.world.add_entity((map, Occluder::tiles("walls")));
            place(rig, vec2(0.5, 0.5), Light::point(90.0).falloff(0.0).hard_shadows());
            let picture = rig.picture();
            let pixels = (0..80).flat_map(|x| (0..80).map(move |y| (x, y)));
            let from_middle = |&(x, y): &(u32, u32)| (uvec2(x, y).as_vec2() - 39.5).length();
            assert!(
                is_dark(&picture, pixels.clone().filter(|it| from_middle(it) > 29.0)),
                "{grid:?}"
            );
            let mut within = pixels.filter(|it| from_middle(it) < 12.0);
            assert!(within.all(|(x, y)| picture.get(x, y).unwrap().r > 200), "{grid:?}");
        });
    }
}

/// The second and first laws. The camera roams, so the windows of lights and walls move.
#[test]
fn a_lit_scene_reached_by_edits_equals_one_built_anew_with_no_culling() {
    let random_light = |rng: &mut fastrand::Rng| {
        let sprite = Sprite::empty().at((vec2(rng.f32(), rng.f32()) - 0.5) * 160.0);
        let light =
            [Light::point(50.0), Light::cone(70.0, 2.0), Light::directional(9.0).intensity(0.1)];
        let mut light = light[rng.usize(..3)].direction(rng.f32() * 6.0);
        light.shadows = [None, Some(0.0), Some(2.0)][rng.usize(..3)];
        (sprite, light)
    };
    on_both_backends("edits", (40, 30), |rig| {
        let (mut rng, mut ids) = (fastrand::Rng::with_seed(7), Vec::new());
        room(rig);
        for round in 0..60 {
            let world = &mut rig.engine.world;
            for _ in 0..if round == 0 { 30 } else { rng.u32(..3) } {
                let old = ids.get(rng.usize(..=ids.len())).copied();
                match (rng.u32(..7), old) {
                    (0, Some(id)) => _ = world.delete_entity(id),
                    (1, Some(id)) if world.is_entity_alive(id) => {
                        world.add_component(id, random_occluder(&mut rng, 9.0))
                    }
                    (2, Some(id)) if world.is_entity_alive(id) => {
                        world.add_component(id, Sprite::empty().visible(rng.bool()))
                    }
                    (3 | 4, _) => ids.push(world.add_entity(random_light(&mut rng))),
                    _ => ids.push(world.add_entity(random_occluder(&mut rng, 6.0))),
                }
            }
            let eye = Vec2::from_angle(round as f32 / 9.0) * 40.0;
            rig.camera(|camera| camera.position = eye);
            let found = rig.picture();
            if round % 4 != 3 {
                continue;
            }
            let mut anew = Rig::software((40, 30));
            room(&mut anew);
            anew.camera(|camera| camera.position = eye);
            anew.engine.unique::<Settings>().culling = false;
            for &id in &ids {
                let Ok(sprite) = rig.engine.sprites().get(id).map(|it| it.to_sprite()) else {
                    continue;
                };
                let (copy, world) = (anew.spawn(sprite), &rig.engine.world);
                world
                    .get::<&Light>(id)
                    .into_iter()
                    .for_each(|it| anew.engine.world.add_component(copy, **it));
                world
                    .get::<&Occluder>(id)
                    .into_iter()
                    .for_each(|it| anew.engine.world.add_component(copy, it.clone()));
            }
            rig.same(&anew.picture(), &found, 4.0, round);
        }
    });
}

/// The fifth law.
#[test]
fn shadows_are_the_same_far_from_the_origin() {
    everywhere("far", (48, 32), |rig| {
        let floor = room(rig);
        let lamp = place(rig, vec2(-10.25, 3.0), Light::point(60.0).soft_shadows(1.5));
        let post = place(rig, vec2(2.0, 1.5), Occluder::rect(Rect::new(0.0, 0.0, 3.0, 4.0)));
        let (near, far) = (rig.check("near"), vec2(1_000_000.0, -2_000_000.0));
        for id in [floor, lamp, post] {
            let mut sprites = rig.engine.sprites();
            let mut sprite = sprites.get_mut(id).unwrap();
            sprite.set_position(sprite.position() + far);
        }
        rig.camera(|camera| camera.position = far);
        let found = rig.picture();
        rig.same(&near, &found, 2.0, "far");
    });
}

#[test]
fn too_many_edges_are_an_error_with_figures() {
    let mut rig = Rig::software((8, 8));
    room(&mut rig);
    place(&mut rig, Vec2::ZERO, Light::point(9.0).hard_shadows());
    place(
        &mut rig,
        Vec2::ZERO,
        Occluder::polygon((0..262_145).map(|i| vec2((i % 2) as f32, i as f32 / 1e5))),
    );
    let error = rig.try_step(0.0).unwrap_err();
    assert!(
        error.kind() == ErrorKind::Limit && error.to_string().contains("262145 edges"),
        "{error}"
    );
}
