//! Lights, with no shadows.

use std::f32::consts::PI;

use bowsprite::prelude::*;
use bowsprite::{LightKind, Occluder, Pixels, Turn};
use bowsprite_oracle::Art;

use crate::rig::{Rig, count, everywhere, flat, letter};

pub const NIGHT: Color = Color::rgb(20, 24, 40);

/// A pale floor in the dark.
pub fn room(rig: &mut Rig) -> EntityId {
    rig.camera(|camera| camera.set_ambient(NIGHT));
    rig.spawn(Sprite::solid(Color::rgb(230, 220, 200), Vec2::splat(1000.0)).layer(Layer::new(-1)))
}

pub fn place(rig: &mut Rig, at: Vec2, component: impl Component) -> EntityId {
    let id = rig.spawn(Sprite::empty().at(at));
    rig.engine.world.add_component(id, component);
    id
}

#[test]
fn every_kind_of_light_follows_its_sprite() {
    everywhere("kinds of light", (96, 64), |rig| {
        room(rig);
        rig.check("ambient alone");
        let art = Art::new(letter((12, 16), (2, 3), Color::GREEN), Filter::Linear);
        let picture = rig.stored(art, Some(Turn::Clockwise), true);
        let mut sharp = Light::cone(50.0, 1.0);
        sharp.kind = LightKind::Cone { angle: 4.0, fade: 0.01 };
        let entity = place(rig, Vec2::ZERO, Light::point(1.0));
        // Its centre is off the screen.
        place(rig, vec2(-60.0, 40.0), Light::point(45.0).color(Color::rgba(80, 120, 255, 200)));
        for light in [
            Light::point(40.0).color(Color::hex(0xffc080)).intensity(1.7),
            Light::point(25.0).falloff(0.0),
            Light::cone(60.0, 1.2).direction(0.5).falloff(0.7),
            sharp,
            Light::directional(10.0).color(Color::hex(0x405020)),
            Light::point(30.0).image(picture).falloff(0.5).direction(0.3),
        ] {
            let plain = Sprite::empty().at(vec2(5.3, -4.1));
            for sprite in [plain, plain.rotation(2.0).flip_x(true).scale(vec2(3.0, 2.0))] {
                rig.engine.world.add_component(entity, (sprite, light));
                rig.check(format_args!("{:?} {}", light.kind, light.radius));
            }
        }
        rig.engine.sprites().get_mut(entity).unwrap().set_visible(false);
        rig.check("hidden");
        assert_eq!(rig.engine.stats().lights, 1);
    });
}

#[test]
fn light_leaves_out_what_glows_adds_multiplies_or_is_on_another_layer() {
    everywhere("what is lit", (96, 48), |rig| {
        room(rig);
        place(rig, vec2(-10.0, 30.0), Light::point(45.0).intensity(2.0));
        rig.camera(|camera| camera.lit_layers = LayerMask::except([Layer::new(5)]));
        let sprite = Sprite::new(rig.image(letter((8, 12), (1, 1), Color::RED), Filter::Nearest));
        let sprites = [
            sprite,
            sprite.glow(true),
            sprite.flash(0.5),
            sprite.blend(Blend::Additive),
            sprite.blend(Blend::Multiply),
            sprite.blend(Blend::Screen),
            sprite.outline(Color::WHITE, 1.0).tint(Color::rgba(255, 255, 255, 180)),
            Sprite::solid(Color::rgb(90, 90, 90), Vec2::splat(8.0)).blend(Blend::Multiply),
        ];
        for (y, layer) in [(-16.0, Layer::new(5)), (0.0, Layer::y_sorted(0)), (16.0, Layer::new(1))]
        {
            for (x, sprite) in (0..).zip(sprites) {
                rig.spawn(sprite.at(vec2(x as f32 * 11.0 - 40.0, y)).layer(layer));
            }
        }
        rig.spawn(Sprite::solid(Color::BLUE, Vec2::splat(6.0)).layer(Layer::new(0).on_screen()));
        assert_eq!(count(&rig.check("mixed"), Color::BLUE), 9);
    });
}

#[test]
fn maps_text_and_the_canvas_are_lit_as_sprites_are() {
    everywhere("other sources", (64, 32), |rig| {
        let floor = room(rig);
        place(rig, vec2(-8.0, 3.0), Light::point(40.0));
        let tile = rig.image(flat(16, 16, Color::WHITE), Filter::Nearest);
        rig.engine.sprites().get_mut(floor).unwrap().set_tint(Color::WHITE);
        let expected = rig.check("sprite");
        rig.engine.world.delete_entity(floor);

        rig.engine
            .unique::<Canvas>()
            .on(Layer::new(0))
            .rect(Rect::new(-32.0, -16.0, 64.0, 32.0), Color::WHITE);
        let found = rig.picture();
        rig.same(&expected, &found, 0.0, "canvas");

        let mut map = Tilemap::new(TileGrid::orthogonal(16, 16)).unwrap();
        let tile = map.add_tile(tile).unwrap();
        map.add_layer("floor").fill(ivec2(-2, -1), uvec2(4, 2), |_| tile).unwrap();
        rig.engine.world.add_entity(map);
        rig.engine.unique::<Canvas>().on(Layer::new(1)).text(
            "White",
            vec2(-30.0, -8.0),
            TextStyle::new(16.0),
        );
        let found = rig.picture();
        rig.same(&expected, &found, 2.0, "map and text");
    });
}

#[test]
fn the_light_in_the_world_is_the_same_for_every_camera() {
    everywhere("cameras", (96, 64), |rig| {
        room(rig);
        place(rig, vec2(3.4, 2.2), Light::point(30.0).color(Color::YELLOW).hard_shadows());
        place(rig, vec2(12.0, 6.0), Occluder::circle(Vec2::ZERO, 3.0));
        rig.camera(|camera| {
            (camera.zoom, camera.rotation, camera.position) = (1.7, 0.6, vec2(4.0, 1.0))
        });
        rig.check("zoomed and turned");

        rig.camera(|camera| camera.viewport = Rect::new(0.0, 0.25, 0.5, 0.75));
        let mut other = Camera::default();
        other.viewport = Rect::new(0.5, 0.0, 0.5, 0.6);
        other.set_ambient(Color::hex(0x400000));
        let other = rig.engine.unique::<Cameras>().add(other);
        rig.check("split");

        for pixels in [Pixels::default(), Pixels::Smooth, Pixels::Fine] {
            rig.camera(|camera| {
                (camera.zoom, camera.rotation, camera.position) = (1.0, 0.0, vec2(4.3, 1.6));
                camera.set_resolution(Some(uvec2(16, 16)));
                camera.pixels = pixels;
            });
            rig.check(format_args!("{pixels:?}"));
        }
        rig.engine.unique::<Cameras>().remove(other).unwrap();
        rig.camera(|camera| {
            (camera.viewport, camera.pixels) = (Rect::new(0.0, 0.0, 1.0, 1.0), Pixels::default())
        });
        rig.camera(|camera| camera.set_resolution(Some(uvec2(24, 16))));
        let picture = rig.check("whole");
        let is_blocky = |x: u32, y: u32| picture.get(x, y) == picture.get(x & !3, y & !3);
        assert!((0..96).all(|x| (0..64).all(|y| is_blocky(x, y))));

        rig.camera(|camera| camera.set_resolution(None));
        rig.camera(|camera| camera.position = Vec2::ZERO);
        let direct = rig.check("direct");
        let target =
            rig.engine.unique::<Assets>().add_target(uvec2(96, 64), Filter::Nearest).unwrap();
        rig.camera(|camera| camera.target = Some(target));
        let shown = Sprite::new(target.frame()).at(vec2(48.0, 32.0));
        rig.engine.world.add_entity(shown.layer(Layer::new(0).on_screen()));
        let found = rig.picture();
        rig.same(&direct, &found, 1.0, "target");
    });
}

#[test]
fn a_wide_dim_light_has_no_bands() {
    everywhere("bands", (256, 32), |rig| {
        room(rig);
        place(rig, vec2(-128.0, 0.0), Light::point(256.0).intensity(0.02));
        let picture = rig.check("dim");
        // Undithered, each column is one whole value, and the means of neighbours jump by 1.
        let mean = |x| (0..32).map(|y| f32::from(picture.get(x, y).unwrap().r)).sum::<f32>() / 32.0;
        assert!(mean(0) - mean(255) > 4.0);
        assert!((0..255).all(|x| (mean(x) - mean(x + 1)).abs() < 0.35));
    });
}

#[test]
fn a_light_counts_from_a_parent_that_is_far_out_of_view() {
    everywhere("parent", (64, 48), |rig| {
        room(rig);
        let lamp = Light::cone(900.0, 0.1).falloff(0.0).hard_shadows();
        let alone = place(rig, vec2(-790.0, 4.0), lamp);
        let post = place(rig, vec2(-700.0, 4.0), Occluder::rect(Rect::new(0.0, 0.0, 1.0, 1.0)));
        let expected = rig.check("alone");
        assert!(expected.get(32, 20).unwrap().r > 200 && expected.get(32, 32).unwrap().r < 30);
        let parent =
            rig.engine.world.add_entity(Sprite::empty().at(vec2(-900.0, 0.0)).rotation(PI));
        rig.engine.world.add_component(
            alone,
            (Sprite::empty().at(vec2(-10.0, -4.0)).rotation(PI), Parent::new(parent)),
        );
        rig.engine.world.add_component(
            post,
            (Sprite::empty().at(vec2(100.0, 4.0)), Parent::position_only(parent)),
        );
        rig.step();
        rig.engine.sprites().get_mut(parent).unwrap().set_position(vec2(-800.0, 0.0));
        let found = rig.picture();
        rig.same(&expected, &found, 3.0, "moved");
        rig.engine.sprites().get_mut(parent).unwrap().set_visible(false);
        assert_eq!(rig.step().lights, 0);
    });
}

#[test]
fn bad_numbers_put_a_light_out_and_bad_pictures_are_errors() {
    everywhere("bad lights", (16, 16), |rig| {
        room(rig);
        let dark = rig.picture();
        let (good, entity) = (Light::point(20.0), place(rig, Vec2::ZERO, Light::point(0.0)));
        let wall = place(rig, vec2(4.0, 0.0), Occluder::circle(Vec2::ZERO, 1.0));
        for bad in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY] {
            for (at, light) in [
                (Vec2::splat(bad), good),
                (Vec2::ZERO, Light::point(bad)),
                (Vec2::ZERO, good.intensity(bad)),
                (Vec2::ZERO, good.falloff(bad)),
                (Vec2::ZERO, good.height(bad)),
                (Vec2::ZERO, good.soft_shadows(bad)),
                (Vec2::ZERO, Light::cone(20.0, bad)),
                (Vec2::ZERO, Light::directional(20.0).direction(bad)),
            ] {
                rig.engine.world.add_component(entity, (Sprite::empty().at(at), light));
                assert!(rig.picture() == dark, "{light:?}");
            }
        }
        rig.engine.world.add_component(entity, (Sprite::empty(), good));
        let open = rig.picture();
        rig.engine.world.add_component(entity, good.soft_shadows(-3.0));
        for occluder in [
            Occluder::circle(Vec2::ZERO, f32::NAN),
            Occluder::circle(Vec2::ZERO, -1.0),
            Occluder::polygon([]),
            Occluder::polygon([Vec2::ONE; 3]),
            Occluder::polygon([Vec2::ZERO, Vec2::X, Vec2::INFINITY]),
        ] {
            rig.engine.world.add_component(wall, occluder);
            assert!(rig.picture() == open);
        }
        rig.engine
            .world
            .add_component(wall, Occluder::polygon([Vec2::MIN, Vec2::MAX, vec2(1e30, 0.0)]));
        for extreme in [1e-30, 1e30, f32::MAX] {
            let light = Light::point(extreme).intensity(extreme).soft_shadows(extreme);
            rig.engine
                .world
                .add_component(entity, (Sprite::empty().at(Vec2::splat(extreme)), light));
            rig.step();
        }

        let target =
            rig.engine.unique::<Assets>().add_target(uvec2(4, 4), Filter::Nearest).unwrap();
        rig.engine.world.add_component(entity, (Sprite::empty(), good.image(target.frame())));
        assert_eq!(
            rig.try_step(0.0).unwrap_err().to_string(),
            "a light's picture cannot be a target"
        );
        let picture = rig.image(flat(2, 2, Color::WHITE), Filter::Linear);
        rig.engine.world.add_component(entity, good.image(picture));
        rig.engine.unique::<Assets>().remove(picture.atlas()).unwrap();
        assert!(rig.try_step(0.0).unwrap_err().to_string().starts_with("a light's picture"));
    });
}

#[test]
fn draws_do_not_grow_with_the_lights_and_nothing_at_rest_is_uploaded() {
    for count in [10, 3000] {
        let (mut rig, mut rng) = (Rig::software((400, 400)), fastrand::Rng::with_seed(2));
        room(&mut rig);
        let mut anywhere = || vec2(rng.f32(), rng.f32()) * 300.0 - 150.0;
        let light = |i| {
            if i % 2 == 0 { Light::point(20.0).soft_shadows(2.0) } else { Light::cone(30.0, 1.0) }
        };
        let lights: Vec<_> = (0..count).map(|i| place(&mut rig, anywhere(), light(i))).collect();
        (0..count).for_each(|_| {
            _ = place(&mut rig, anywhere(), Occluder::rect(Rect::new(0.0, 0.0, 3.0, 3.0)))
        });
        let step = |rig: &mut Rig| rig.engine.step(0.0).map(|()| rig.engine.stats()).unwrap();
        let stats = step(&mut rig);
        assert_eq!((stats.draws, stats.lights), (3, count));
        assert_eq!(stats.breaks.iter().map(|(_, count)| count).sum::<usize>(), 2);
        rig.camera(|camera| camera.position.x += 1.0);
        step(&mut rig);
        rig.camera(|camera| camera.position.x += 10.0);
        assert_eq!(step(&mut rig).uploaded_bytes, 0);
        rig.engine.world.get::<&mut Light>(lights[5]).unwrap().intensity = 0.5;
        assert_eq!(step(&mut rig).uploaded_bytes, 48);
        rig.camera(|camera| camera.position.x += 2000.0);
        assert_eq!(step(&mut rig).lights, 0);
    }
}

/// A dome on a clear border, and its normals with green for up.
fn dome() -> (Image, Image) {
    let slope = |x: u32, y: u32| (uvec2(x, y).as_vec2() - vec2(8.5, 6.5)) / 6.0;
    let color =
        |x, y| if slope(x, y).length() < 1.0 { Color::rgb(200, 200, 160) } else { Color::CLEAR };
    let normal = |x, y| {
        let slope = if slope(x, y).length() < 1.0 { slope(x, y) } else { Vec2::ZERO };
        let [r, g, b] = [slope.x, -slope.y, (1.0 - slope.length_squared()).sqrt()];
        let [r, g, b] = [r, g, b].map(|part| (128.0 + 127.0 * part).round() as u8);
        Color::rgb(r, g, b)
    };
    (Image::from_fn(20, 14, color).unwrap(), Image::from_fn(20, 14, normal).unwrap())
}

#[test]
fn a_normal_map_is_lit_from_the_side_of_the_light_however_it_is_stored_or_turned() {
    everywhere("normals", (64, 48), |rig| {
        room(rig);
        place(rig, vec2(-40.0, -5.0), Light::point(120.0).color(Color::hex(0x905020)).height(10.0));
        place(
            rig,
            Vec2::ZERO,
            Light::directional(10.0).direction(-1.4).color(Color::hex(0x002060)),
        );
        let (entity, (image, normals)) = (rig.spawn(Sprite::empty()), dome());
        // It shares a draw with a sprite that has none.
        let plain = rig.image(flat(4, 4, Color::WHITE), Filter::Linear);
        rig.spawn(Sprite::new(plain).at(vec2(26.0, 18.0)));
        for (filter, turn) in [
            (Filter::Nearest, None),
            (Filter::Nearest, Some(Turn::Clockwise)),
            (Filter::Linear, Some(Turn::CounterClockwise)),
        ] {
            let art = Art { normals: Some(normals.clone()), ..Art::new(image.clone(), filter) };
            let sprite = Sprite::new(rig.stored(art, turn, turn.is_some())).scale(vec2(2.0, 3.0));
            for sprite in [
                sprite.flip_y(true).rotation(1.0),
                sprite.tiled(vec2(40.0, 30.0)),
                sprite.flip_x(true),
            ] {
                rig.engine.world.add_component(entity, sprite);
                rig.check(format_args!("{filter:?} {turn:?}"));
                assert_eq!(rig.engine.stats().draws, 3);
            }
            let picture = rig.picture();
            let [left, right, top, bottom] =
                [(25, 24), (43, 24), (34, 10), (34, 38)].map(|(x, y)| picture.get(x, y).unwrap());
            assert!(
                left.r > 2 * right.r && bottom.b > top.b + 30,
                "{left:?} {right:?} {top:?} {bottom:?}"
            );
        }
        rig.camera(|camera| (camera.rotation, camera.zoom) = (2.0, 0.8));
        rig.check("turned camera");
        rig.camera(|camera| camera.set_resolution(Some(uvec2(32, 24))));
        rig.engine.world.add_component(entity, Sprite::empty());
        let art = Art { normals: Some(normals), ..Art::new(image, Filter::Nearest) };
        let frame = rig.stored(art, None, false);
        rig.spawn(Sprite::new(frame));
        rig.check("pixel camera");
    });
}

#[test]
fn a_sun_whose_shadows_have_no_length_still_shines() {
    let pictures = [0.0, 10.0].map(|length| {
        let mut rig = Rig::software((8, 8));
        room(&mut rig);
        rig.engine.world.add_entity(Light::directional(length).intensity(0.5).hard_shadows());
        rig.picture()
    });
    assert!(pictures[0] == pictures[1]);
}

#[test]
fn a_maps_shadows_lie_by_its_tiles_though_its_entity_has_a_sprite_too() {
    let pictures = [false, true].map(|has_sprite| {
        let mut rig = Rig::software((48, 32));
        room(&mut rig);
        place(&mut rig, vec2(-12.0, 0.0), Light::point(60.0).hard_shadows());
        let mut map = Tilemap::new(TileGrid::orthogonal(4, 4)).unwrap();
        map.add_layer("walls").set_value(IVec2::ZERO, 1).unwrap();
        let map = rig.engine.world.add_entity((map, Occluder::tiles("walls")));
        if has_sprite {
            rig.engine.world.add_component(map, Sprite::empty().at(vec2(0.0, -9.0)));
        }
        rig.picture()
    });
    assert!(pictures[0] == pictures[1]);
}
