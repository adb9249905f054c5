//! Light from what glows, and light that bounces off walls.

use std::cell::OnceCell;

use bowsprite::prelude::*;
use bowsprite::{BouncedLight, Occluder};
use bowsprite::{Pixels, Settings};
use bowsprite_oracle::Art;

use crate::lights::place;
use crate::rig::{Rig, everywhere, flat, on_each_backend, on_gl};

/// A white floor with no ambient light, so that a pixel is the light on it.
fn room(rig: &mut Rig, light: BouncedLight) {
    rig.camera(|camera| {
        camera.set_ambient(Color::BLACK);
        camera.bounced_light = Some(light);
    });
    rig.spawn(Sprite::solid(Color::WHITE, Vec2::splat(400.0)).layer(Layer::new(-1)));
}

/// Few probes, so that the software backend is quick.
fn coarse() -> BouncedLight {
    BouncedLight::new(64.0).spacing(4.0)
}

fn ember(at: Vec2) -> Sprite {
    Sprite::solid(Color::hex(0xffa040), Vec2::splat(8.0)).at(at).glow(true)
}

fn wall(rig: &mut Rig, rect: Rect) -> EntityId {
    place(rig, Vec2::ZERO, Occluder::rect(rect))
}

fn red(picture: &Image, x: u32, y: u32) -> u8 {
    picture.get(x, y).unwrap().r
}

/// Glow of both kinds, a lamp, and walls that are round, slanted and off the screen.
fn furnish(rig: &mut Rig) {
    rig.spawn(ember(vec2(-20.0, -10.0)));
    let pool = Sprite::solid(Color::hex(0x103060), vec2(12.0, 30.0)).blend(Blend::Additive);
    rig.spawn(pool.at(vec2(60.0, 20.0)));
    place(rig, vec2(20.0, -24.0), Light::point(40.0).color(Color::hex(0x008000)).soft_shadows(2.0));
    place(rig, vec2(-18.0, 10.0), Occluder::circle(Vec2::ZERO, 5.0));
    let corners = [vec2(2.0, -34.0), vec2(8.0, -34.0), vec2(12.0, 4.0), vec2(6.0, 4.0)];
    place(rig, Vec2::ZERO, Occluder::polygon(corners));
    wall(rig, Rect::new(49.0, 16.0, 3.0, 8.0));
}

#[test]
fn bounced_light_is_near_to_what_rays_give() {
    let (expected, first) = (OnceCell::new(), OnceCell::new());
    on_each_backend("bounced light", (48, 36), |rig| {
        room(rig, BouncedLight::new(96.0).spacing(2.0));
        rig.camera(|camera| camera.zoom = 0.5);
        furnish(rig);
        let picture = rig.picture();
        let errors = expected.get_or_init(|| rig.oracle.paint(&rig.engine)).errors(&picture);
        let mean = errors.iter().sum::<f64>() / errors.len() as f64;
        let found = [mean, errors[errors.len() * 95 / 100], errors[errors.len() - 1]];
        assert!(found[0] < 2.2 && found[1] < 7.5 && found[2] < 32.0, "{}: {found:?}", rig.name);
        rig.same(first.get_or_init(|| picture.clone()), &picture, 2.0, "backends");
    });
}

#[test]
fn no_wall_is_too_thin_to_stop_bounced_light_or_darkens_itself() {
    on_each_backend("thin wall", (64, 32), |rig| {
        room(rig, coarse().intensity(64.0).wall_color(Color::WHITE));
        rig.spawn(ember(vec2(-12.0, 0.0)));
        place(rig, vec2(-20.0, 8.0), Light::point(60.0).hard_shadows());
        let sheet = Occluder::rect(Rect::new(0.0, -200.0, 0.01, 400.0));
        let entity = rig.engine.world.add_entity((Sprite::empty().rotation(0.3), sheet));
        let picture = rig.picture();
        for (x, y) in (0..64).flat_map(|x| (0..32).map(move |y| (x, y))) {
            let past = (uvec2(x, y).as_vec2() - vec2(31.5, 15.5)).dot(Vec2::from_angle(0.3));
            let light = red(&picture, x, y);
            assert!(past.abs() < 0.05 || (past > 0.0) == (light == 0), "({x}, {y}) is {light}");
        }

        rig.engine.world.delete_entity(entity);
        rig.engine.world.run(|mut lights: ViewMut<Light>| lights.clear());
        rig.camera(|camera| camera.bounced_light = Some(coarse().wall_color(Color::BLACK)));
        let open = rig.picture();
        wall(rig, Rect::new(0.0, -200.0, 12.0, 400.0));
        let walled = rig.picture();
        assert!(red(&open, 38, 16) > 12 && red(&walled, 44, 16) == 0);
        // The wall's rim has the light of the probes inside it, up to a spacing further on.
        for x in 32..44 {
            let (found, least) = (red(&walled, x, 16), red(&open, x.max(36), 16));
            assert!(found + 2 >= least, "{x}: {found} is under {least}");
        }
    });
}

#[test]
fn a_wall_passes_on_a_beam_in_its_own_colour() {
    on_each_backend("beam", (48, 32), |rig| {
        room(rig, coarse().wall_color(Color::RED));
        place(rig, vec2(-20.0, 0.0), Light::cone(90.0, 0.4).falloff(0.0).hard_shadows());
        wall(rig, Rect::new(12.0, -40.0, 4.0, 80.0));
        let picture = rig.picture();
        let beside = picture.get(26, 6).unwrap();
        assert!(beside.r > 3 && beside.g == 0 && red(&picture, 44, 16) == 0, "{beside:?}");
    });
}

#[test]
fn bounced_light_stays_in_the_world_as_the_camera_pans_zooms_and_turns() {
    on_gl("steady", (96, 64), |rig| {
        room(rig, BouncedLight::new(128.0));
        furnish(rig);
        let still = rig.picture();
        let part = |picture: &Image, corner: UVec2| {
            Image::from_fn(64, 40, |x, y| picture.get(corner.x + x, corner.y + y).unwrap()).unwrap()
        };
        for shift in [ivec2(1, 0), ivec2(-7, 3), ivec2(16, -11)] {
            rig.camera(|camera| camera.position = shift.as_vec2());
            let found = part(&rig.picture(), (ivec2(16, 12) - shift).as_uvec2());
            rig.same(&part(&still, uvec2(16, 12)), &found, 1.0, shift);
        }
        rig.camera(|camera| {
            (camera.position, camera.rotation) = (Vec2::ZERO, std::f32::consts::PI)
        });
        let turned = rig.picture();
        let found = Image::from_fn(96, 64, |x, y| turned.get(95 - x, 63 - y).unwrap()).unwrap();
        rig.same(&still, &found, 1.0, "turned");

        rig.camera(|camera| (camera.zoom, camera.rotation) = (3.0, 0.0));
        rig.engine.unique::<Screen>().resize(288, 192);
        let near = rig.picture();
        let found = Image::from_fn(96, 64, |x, y| near.get(3 * x + 1, 3 * y + 1).unwrap()).unwrap();
        rig.same(&still, &found, 1.0, "zoomed");
    });
}

#[test]
fn bounced_light_has_no_memory_and_needs_no_culling() {
    on_gl("from scratch", (96, 64), |rig| {
        room(rig, coarse());
        furnish(rig);
        let first = rig.picture();
        let extra = [rig.spawn(ember(Vec2::ZERO)), wall(rig, Rect::new(-40.0, 0.0, 9.0, 9.0))];
        rig.camera(|camera| {
            (camera.zoom, camera.bounced_light) = (0.3, Some(coarse().spacing(2.0)))
        });
        assert!(rig.picture() != first);
        extra.into_iter().for_each(|id| _ = rig.engine.world.delete_entity(id));
        rig.camera(|camera| (camera.zoom, camera.bounced_light) = (1.0, Some(coarse())));
        assert!(rig.picture() == first);
        rig.engine.unique::<Settings>().culling = false;
        assert!(rig.picture() == first);
        rig.lose_context();
        assert!(rig.picture() == first);
    });
}

#[test]
fn bounced_light_is_the_same_in_a_split_screen_a_pixel_camera_and_a_target() {
    on_each_backend("cameras", (64, 48), |rig| {
        room(rig, coarse());
        furnish(rig);
        let plain = rig.picture();

        rig.engine.unique::<Screen>().resize(192, 144);
        rig.camera(|camera| camera.viewport = Rect::new(0.0, 0.0, 1.0 / 3.0, 1.0 / 3.0));
        let mut other = rig.engine.unique::<Cameras>().main.clone();
        (other.viewport, other.pixels) =
            (Rect::new(1.0 / 3.0, 1.0 / 3.0, 2.0 / 3.0, 2.0 / 3.0), Pixels::Smooth);
        other.set_resolution(Some(uvec2(64, 48)));
        let other = rig.engine.unique::<Cameras>().add(other);
        let both = rig.picture();
        let found = Image::from_fn(64, 48, |x, y| both.get(x, y).unwrap()).unwrap();
        rig.same(&plain, &found, 1.0, "split");
        let found = Image::from_fn(128, 96, |x, y| both.get(64 + x, 48 + y).unwrap()).unwrap();
        let twice = Image::from_fn(128, 96, |x, y| plain.get(x / 2, y / 2).unwrap()).unwrap();
        rig.same(&twice, &found, 1.0, "pixel camera");

        rig.engine.unique::<Cameras>().remove(other).unwrap();
        rig.engine.unique::<Screen>().resize(64, 48);
        let target =
            rig.engine.unique::<Assets>().add_target(uvec2(64, 48), Filter::Nearest).unwrap();
        rig.camera(|it| (it.target, it.viewport) = (Some(target), Rect::new(0.0, 0.0, 1.0, 1.0)));
        rig.spawn(
            Sprite::new(target.frame()).at(vec2(32.0, 24.0)).layer(Layer::new(0).on_screen()),
        );
        let found = rig.picture();
        rig.same(&plain, &found, 1.0, "target");
    });
}

#[test]
fn what_shows_in_the_dark_of_a_lit_layer_gives_light_from_off_the_screen() {
    const SKY: Layer = Layer::new(7);
    everywhere("emitters", (16, 16), |rig| {
        room(rig, coarse().intensity(64.0));
        rig.camera(|camera| camera.lit_layers = LayerMask::except([SKY]));
        let plain = Sprite::solid(Color::WHITE, Vec2::splat(8.0)).at(vec2(20.0, 0.0));
        let entity = rig.spawn(plain.glow(true));
        let lit = rig.picture();
        assert!(red(&lit, 15, 8) > 100 && red(&lit, 0, 8) < red(&lit, 15, 8) / 2);
        for sprite in [plain.blend(Blend::Additive), plain.blend(Blend::Screen), plain.flash(1.0)] {
            rig.engine.world.add_component(entity, sprite);
            let found = rig.picture();
            rig.same(&lit, &found, 0.0, "emits");
        }
        rig.spawn(plain.layer(Layer::new(1)));
        rig.spawn(plain.glow(true).layer(SKY));
        assert_eq!(red(&rig.picture(), 15, 8), 0);
    });
}

#[test]
fn a_normal_map_leans_towards_bounced_light() {
    on_each_backend("normals", (32, 32), |rig| {
        room(rig, coarse().intensity(32.0));
        rig.camera(|camera| camera.rotation = 0.5);
        rig.spawn(ember(vec2(-12.0, -12.0)));
        let level = red(&rig.picture(), 16, 16);
        let entity = rig.spawn(Sprite::empty());
        // Green is up.
        for (normal, faces) in
            [(0x3080c0, true), (0xd080c0, false), (0x80d0c0, true), (0x8030c0, false)]
        {
            let art = Art::new(flat(4, 4, Color::WHITE), Filter::Nearest);
            let normals = Some(flat(4, 4, Color::hex(normal)));
            let frame = rig.stored(Art { normals, ..art }, None, false);
            rig.engine.world.add_component(entity, Sprite::new(frame));
            let change = f32::from(red(&rig.picture(), 16, 16)) / f32::from(level);
            assert!(if faces { change > 1.15 } else { change < 0.85 }, "{normal:x}: {change}");
        }
    });
}

#[test]
fn a_moving_ember_gives_a_steady_light() {
    on_gl("flicker", (128, 128), |rig| {
        room(rig, BouncedLight::new(256.0).intensity(64.0));
        let entity = rig.spawn(Sprite::empty());
        let sums = (0..8).map(|step| {
            rig.engine.world.add_component(entity, ember(vec2(step as f32, 0.0)));
            let picture = rig.picture();
            // A patch that moves with it.
            let patch = (0..64).map(|i| red(&picture, 84 + step + i % 8, 76 + i / 8));
            patch.map(f32::from).sum::<f32>() / 64.0
        });
        let sums: Vec<_> = sums.collect();
        assert!(
            sums.iter().all(|sum| (sum / sums[0] - 1.0).abs() < 0.05 && *sum > 20.0),
            "{sums:?}"
        );
    });
}

#[test]
fn bounced_light_takes_as_many_draws_for_any_number_of_embers() {
    on_each_backend("draws", (32, 32), |rig| {
        room(rig, coarse());
        wall(rig, Rect::new(0.0, 0.0, 4.0, 4.0));
        for count in [1, 500] {
            rig.engine.spawn_all((0..count).map(|i| ember(vec2(i as f32 / 10.0, 0.0))));
            let stats = rig.step();
            // Two layers twice, the cells, two sweeps of five levels, and the sum.
            assert_eq!(stats.draws, 2 * 2 + 1 + 2 * 11 + 1);
            assert_eq!(stats.breaks.iter().map(|(_, count)| count).sum::<usize>(), stats.draws - 1);
        }
    });
}

#[test]
fn bad_numbers_turn_bounced_light_off() {
    on_each_backend("bad bounce", (16, 16), |rig| {
        room(rig, coarse());
        rig.spawn(ember(Vec2::ZERO));
        wall(rig, Rect::new(5.0, 0.0, 4.0, 4.0));
        rig.camera(|camera| camera.bounced_light = None);
        let dark = rig.picture();
        for bad in [f32::NAN, f32::INFINITY, -1.0, 0.0] {
            for light in [BouncedLight::new(bad), coarse().spacing(bad), coarse().intensity(bad)] {
                rig.camera(|camera| camera.bounced_light = Some(light));
                assert!(rig.picture() == dark, "{light:?}");
            }
        }
        let huge = BouncedLight::new(f32::MAX).spacing(f32::MAX).intensity(f32::MAX);
        rig.camera(|camera| camera.bounced_light = Some(huge));
        rig.step();
    });
}

#[test]
fn the_probes_are_limited_however_far_the_camera_zooms_out() {
    let Some(target) = crate::rig::egl() else { return };
    let mut rig = Rig::on(target, (64, 4));
    room(&mut rig, BouncedLight::new(1e-30));
    rig.spawn(ember(Vec2::ZERO));
    for zoom in [1.0, 1e-3, 1e-6] {
        rig.camera(|camera| camera.zoom = zoom);
        assert!(rig.step().gpu_bytes < 16 << 20);
    }
}
