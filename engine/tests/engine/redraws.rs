//! Targets that keep their picture between steps.

use bowsprite::prelude::*;
use bowsprite::{CameraId, ErrorKind, Redraw};

use crate::rig::{Rig, STEP, corner_of, count, everywhere};
use crate::targets::{film, only, target};

const FILMED: Layer = Layer::new(1);

/// A target that films one layer and fills the screen.
fn monitor(rig: &mut Rig, redraw: Redraw) -> (Target, CameraId) {
    let target = target(rig, 16, 16);
    rig.engine.unique::<Assets>().set_redraw(target, redraw).unwrap();
    rig.spawn(Sprite::new(target.frame()));
    rig.camera(|camera| camera.layers = only(0));
    (target, film(rig, only(1), target))
}

fn mark(rig: &Rig, x: f32, color: Color) {
    rig.engine.unique::<Canvas>().on(FILMED).rect(Rect::new(x, 0.0, 1.0, 1.0), color);
}

#[test]
fn marks_accumulate_once_each_until_a_redraw_is_requested() {
    for resolution in [None, Some(UVec2::splat(16))] {
        everywhere("accumulate", (16, 16), |rig| {
            let (target, camera) = monitor(rig, Redraw::Accumulate);
            rig.engine.unique::<Cameras>().get_mut(camera).unwrap().set_resolution(resolution);
            for x in 1..5 {
                mark(rig, x as f32, Color::rgba(255, 0, 0, 128));
                // The screenshot draws the step's canvas a second time.
                assert_eq!(count(&rig.picture(), Color::rgb(128, 0, 0)), x, "{}", rig.name);
            }
            rig.engine.unique::<Assets>().request_redraw(target).unwrap();
            mark(rig, 0.0, Color::RED);
            rig.step();
            rig.engine.unique::<Cameras>().remove(camera).unwrap();
            assert_eq!(count(&rig.picture(), Color::BLACK), 255);
            assert!(!rig.engine.unique::<Assets>().take_lost(target).unwrap());
        });
    }
}

#[test]
fn a_lost_picture_is_told_once_and_in_time_to_draw_it_again() {
    everywhere("lost marks", (16, 16), |rig| {
        let (target, _) = monitor(rig, Redraw::Accumulate);
        let restore = move |mut assets: UniqueViewMut<Assets>,
                            mut canvas: UniqueViewMut<Canvas>| {
            if assets.take_lost(target).unwrap() {
                canvas.on(FILMED).rect(Rect::new(0.0, 0.0, 2.0, 1.0), Color::rgba(0, 0, 255, 128));
            }
        };
        rig.engine.on_update(restore).unwrap();
        mark(rig, 0.0, Color::RED);
        assert_eq!(count(&rig.picture(), Color::RED), 1);
        rig.engine.step(STEP).unwrap();
        for _ in 0..2 {
            assert_eq!(count(&rig.picture(), Color::rgb(0, 0, 128)), 2, "{}", rig.name);
        }
    });
}

#[test]
fn a_target_that_is_not_due_keeps_its_picture_and_costs_nothing() {
    everywhere("every third", (16, 16), |rig| {
        monitor(rig, Redraw::Every(3));
        let dot = rig.spawn(Sprite::solid(Color::RED, Vec2::ONE).pivot(Vec2::ZERO).layer(FILMED));
        for x in 0..7 {
            rig.engine.sprites().get_mut(dot).unwrap().set_position(vec2(x as f32, 0.0));
            assert_eq!(corner_of(&rig.picture(), Color::RED).x, 8 + x / 3 * 3, "{}", rig.name);
            let Stats { draws, visible, uploaded_bytes, .. } = rig.engine.stats();
            assert_eq!((draws, visible), if x % 3 == 0 { (2, 2) } else { (1, 1) });
            assert_eq!(uploaded_bytes > 0, x % 3 == 0);
        }
    });
}

#[test]
fn a_target_is_drawn_on_request_and_for_a_late_backend() {
    everywhere("on request", (16, 16), |rig| {
        let (target, _) = monitor(rig, Redraw::OnRequest);
        let dot = rig.spawn(Sprite::solid(Color::RED, Vec2::splat(2.0)).layer(FILMED));
        rig.step();
        rig.engine.sprites().get_mut(dot).unwrap().set_tint(Color::GREEN);
        assert_eq!(count(&rig.picture(), Color::RED), 4);
        assert!(!rig.engine.unique::<Assets>().is_redraw_due(target));
        rig.engine.unique::<Assets>().request_redraw(target).unwrap();
        assert!(rig.engine.unique::<Assets>().is_redraw_due(target));
        assert_eq!(count(&rig.picture(), Color::GREEN), 4);
        rig.engine.step(STEP).unwrap();
        assert_eq!(count(&rig.screenshot().unwrap(), Color::GREEN), 4);
    });
}

#[test]
fn a_period_of_zero_and_a_removed_target_are_refused() {
    let mut assets = Assets::default();
    let target = assets.add_target(UVec2::ONE, Filter::Linear).unwrap();
    assert_eq!(assets.set_redraw(target, Redraw::Every(0)).unwrap_err().kind(), ErrorKind::Invalid);
    assets.remove(target.frame().atlas()).unwrap();
    assert_eq!(assets.request_redraw(target).unwrap_err().kind(), ErrorKind::Stale);
}
