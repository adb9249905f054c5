//! Screen layers, shakes and bounds.

use bowsprite::prelude::*;
use bowsprite_oracle::Stamp;

use crate::rig::{Rig, corner_of, count, everywhere};

const HUD: Layer = Layer::new(-9).on_screen();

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
            assert_eq!(rig.engine.stats().draws, 6);
        }
        let still = rig.picture();
        rig.camera(|camera| camera.shake(9.0, 1.0));
        assert!(rig.picture() == still, "{}", rig.name);
    });
}

#[test]
fn a_shake_is_as_strong_whatever_room_the_bounds_leave() {
    for (room, resolution) in [(0.0, None), (0.0, Some(uvec2(40, 40))), (1.0, None), (50.0, None)] {
        let mut rig = Rig::software((40, 40));
        rig.spawn(Sprite::solid(Color::RED, Vec2::splat(2.0)));
        rig.camera(|camera| {
            camera.set_resolution(resolution);
            camera.bounds = Some(Rect::new(-20.0, -20.0, 40.0 + room, 40.0 + room));
            camera.shake(8.0, 99.0);
        });
        let moves = (0..40).map(|_| (corner_of(&rig.picture(), Color::RED) - 19).abs());
        let furthest = moves.reduce(IVec2::max).unwrap();
        assert!(
            (6..=8).contains(&furthest.x) && (6..=8).contains(&furthest.y),
            "{room}: {furthest}"
        );
    }
}

#[test]
fn a_camera_trails_a_walker_by_as_much_at_any_frame_rate() {
    for rate in [10, 60, 144] {
        let mut engine = Engine::new();
        let id = engine.world.add_entity(Sprite::empty());
        engine.unique::<Cameras>().main.follow = Some(Follow::new(id).lag(0.2));
        for _ in 0..3 * rate {
            engine.sprites().get_mut(id).unwrap().translate(Vec2::X * 100.0 / rate as f32);
            engine.step(1.0 / f64::from(rate)).unwrap();
        }
        let x = engine.unique::<Cameras>().main.position.x;
        assert!((x - 280.0).abs() < 0.02, "{rate}: {x}");
    }
}

#[test]
fn a_camera_that_is_put_past_its_bounds_converts_points_from_where_it_will_be() {
    let (screen, mut camera) = (Screen::default(), Camera::default());
    (camera.position, camera.bounds) =
        (vec2(20.0, 360.0), Some(Rect::new(0.0, 0.0, 5000.0, 720.0)));
    assert_eq!(camera.world_to_screen(&screen, vec2(20.0, 9.0)), vec2(20.0, 9.0));
    assert_eq!(camera.screen_to_world(&screen, vec2(20.0, 9.0)), vec2(20.0, 9.0));
}
