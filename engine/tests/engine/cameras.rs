//! Screen layers and pixel cameras.

use bowsprite::prelude::*;
use bowsprite_oracle::Stamp;

use crate::random::Dice;
use crate::rig::{Rig, STEP, count, everywhere, flat};

const HUD: Layer = Layer::new(-9).on_screen();

/// The top left of what has the colour.
fn corner_of(picture: &Image, color: Color) -> IVec2 {
    let index = picture.pixels().iter().position(|pixel| *pixel == color).unwrap() as i32;
    let width = picture.size().x as i32;
    IVec2::new(index % width, index / width)
}

#[test]
fn a_screen_layer_is_drawn_once_over_every_camera_in_points() {
    everywhere("hud", (0, 0), |rig| {
        let half = Color::rgba(255, 0, 0, 128);
        rig.spawn(Sprite::solid(half, Vec2::splat(8.0)).at(vec2(40.0, 8.0)).layer(HUD));
        for (color, y) in [(Color::GREEN, 24.0), (Color::WHITE, 22.0)] {
            let sprite = Sprite::solid(color, Vec2::splat(4.0)).at(vec2(6.0, y));
            rig.spawn(sprite.layer(Layer::y_sorted(0).on_screen()));
        }
        rig.spawn(Sprite::solid(Color::BLUE, Vec2::splat(900.0)).layer(Layer::new(50)));
        let bar = Rect::new(70.0, 34.0, 10.0, 6.0);
        rig.engine.unique::<Canvas>().keep(HUD, true);
        rig.engine.unique::<Canvas>().on(HUD).rect(bar, Color::RED);
        rig.oracle.canvas.push((HUD, Stamp::over(FrameId::WHITE, bar, Color::RED)));
        let mut second = Camera::default();
        second.set_resolution(Some(UVec2::new(9, 7)));
        rig.engine.unique::<Cameras>().add(second);
        rig.camera(|it| (it.position, it.zoom, it.rotation) = (vec2(31.0, 9.0), 3.0, 1.0));
        for scale in [1.0, 1.5, 2.0] {
            rig.engine.unique::<Screen>().resize((82.0 * scale) as u32, (42.0 * scale) as u32);
            rig.engine.unique::<Screen>().set_scale(scale);
            let picture = rig.check(scale);
            assert_eq!(corner_of(&picture, Color::RED), (bar.min * scale).as_ivec2());
            assert_eq!(count(&picture, Color::GREEN), (16.0 * scale * scale) as usize);
            assert_eq!(rig.engine.stats().draws, 5);
        }
        let still = rig.picture();
        rig.camera(|camera| camera.shake(9.0, 1.0));
        assert!(rig.picture() == still, "{}", rig.name);
    });
}

#[test]
fn a_pixel_camera_takes_the_largest_whole_scale_and_agrees_with_the_mouse() {
    everywhere("letterbox", (0, 0), |rig| {
        rig.spawn(Sprite::solid(Color::RED, Vec2::splat(2.0)).at(vec2(13.4, -2.5)));
        rig.camera(|camera| {
            camera.set_resolution(Some(UVec2::new(21, 12)));
            (camera.position, camera.background) = (vec2(10.5, -0.6), Some(Color::GREEN));
        });
        for (size, density, scale, corner) in [
            ((63, 36), 1.0, 3, (0, 0)),
            ((100, 47), 1.5, 3, (18, 5)),
            ((45, 90), 2.0, 2, (1, 33)),
            ((15, 30), 1.0, 1, (0, 9)),
        ] {
            rig.engine.unique::<Screen>().resize(size.0, size.1);
            rig.engine.unique::<Screen>().set_scale(density);
            let picture = rig.check(size.0);
            assert_eq!(corner_of(&picture, Color::GREEN), corner.into());
            assert_eq!(count(&picture, Color::RED), 4 * scale * scale);
            let shown = (size.0 as usize).min(21) * 12;
            assert_eq!(count(&picture, Color::GREEN), (shown - 4) * scale * scale);

            let (screen, cameras) = (rig.engine.unique::<Screen>(), rig.engine.unique::<Cameras>());
            let (camera, place) = (&cameras.main, vec2(12.0, -3.0));
            let point = corner_of(&picture, Color::RED).as_vec2() / density;
            assert!(camera.screen_to_world(&screen, point).abs_diff_eq(place, 1e-4));
            assert!(camera.world_to_screen(&screen, place).abs_diff_eq(point, 1e-4));
            assert!((camera.world_rect(&screen).size().y - 12.0).abs() < 1e-4);
            assert_eq!(camera.position, vec2(10.5, -0.6));
        }
    });
}

#[test]
fn a_pixel_camera_shows_what_the_oracle_does() {
    everywhere("pixel oracle", (130, 100), |rig| {
        let mut dice = Dice::new(rig, 3);
        (0..80).for_each(|_| dice.spawn(rig));
        for round in 0..6 {
            let resolution = UVec2::new(dice.rng.u32(30..70), dice.rng.u32(30..60));
            rig.camera(|camera| camera.set_resolution((round != 3).then_some(resolution)));
            dice.aim(rig);
            (0..20).for_each(|_| dice.edit(rig));
            rig.check(round);
        }
    });
}

#[test]
fn a_pixel_camera_does_not_jitter() {
    for fixed in [false, true] {
        everywhere("jitter", (150, 100), |rig| {
            let hero = rig.image(flat(31, 31, Color::RED), Filter::Nearest);
            let hero = rig.spawn(Sprite::new(hero).at(vec2(-7.3, -3.1)));
            let props = [(Color::GREEN, vec2(-20.5, 1.3)), (Color::BLUE, vec2(19.49, -7.8))];
            for (color, at) in props {
                rig.spawn(Sprite::solid(color, Vec2::splat(4.0)).at(at).layer(Layer::y_sorted(1)));
            }
            rig.camera(|camera| {
                camera.set_resolution(Some(UVec2::new(72, 48)));
                camera.follow = Some(Follow::new(hero));
            });
            let walk = move |mut sprites: SpritesMut| {
                sprites.get_mut(hero).map(|mut hero| hero.translate(vec2(0.37, 0.16)))
            };
            if fixed { rig.engine.on_fixed(walk) } else { rig.engine.on_update(walk) }.unwrap();
            let mut passed = Vec::new();
            for frame in 0..40 {
                rig.try_step(STEP * [1.0, 0.4, 1.5][frame % 3]).unwrap();
                let picture = rig.screenshot().unwrap();
                let [hero, green, blue] =
                    [Color::RED, Color::GREEN, Color::BLUE].map(|it| corner_of(&picture, it));
                assert_eq!((hero, blue - green), ((44, 19).into(), (78, -18).into()), "{frame}");
                passed.push(green.x);
            }
            assert!(passed.is_sorted_by(|a, b| a >= b) && passed[0] - passed[39] > 24);
        });
    }
}

#[test]
fn a_pixel_camera_stays_in_bounds_and_shakes_by_whole_pixels() {
    let mut rig = Rig::software((64, 48));
    let bounds = Rect::new(-20.0, -15.0, 40.0, 30.0);
    rig.spawn(Sprite::solid(Color::GREEN, bounds.size()));
    rig.spawn(Sprite::solid(Color::RED, Vec2::splat(2.0)).at(vec2(12.0, 9.0)));
    rig.camera(|camera| {
        camera.set_resolution(Some(UVec2::new(16, 12)));
        (camera.position, camera.bounds) = (vec2(70.3, 70.7), Some(bounds));
        camera.shake(3.0, 9.0);
    });
    let corners = (0..20).map(|_| {
        let picture = rig.picture();
        assert_eq!(count(&picture, Color::BLACK), 0);
        corner_of(&picture, Color::RED)
    });
    let corners: Vec<_> = corners.collect();
    assert!(corners.iter().all(|corner| corner % 4 == IVec2::ZERO));
    assert!(corners.iter().any(|corner| *corner != corners[0]));
}
