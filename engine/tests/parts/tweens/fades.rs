//! Screen fades.

use bowsprite::Fade;
use bowsprite::prelude::*;

use super::RATES;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Room {
    Red,
    Green,
}

fn house() -> Engine {
    let mut engine = Engine::new();
    engine.add_state(Room::Red);
    engine.add_fade();
    engine.add_fade();
    engine
}

#[test]
fn a_state_is_switched_once_under_full_cover_even_in_a_pause() {
    for (is_paused, is_fixed) in [(false, false), (true, false), (false, true), (true, true)] {
        let (mut engine, mut target) = (house(), Offscreen::software());
        engine.unique::<Screen>().resize(7, 5);
        engine.unique::<Screen>().set_scale(1.5);
        engine.unique::<Time>().paused = is_paused;
        if is_fixed {
            engine.on_fixed(|_: UniqueView<Time>| {}).unwrap();
        }
        for (room, color) in [(Room::Red, Color::RED), (Room::Green, Color::GREEN)] {
            let paint = move |mut canvas: UniqueViewMut<Canvas>, mut fade: UniqueViewMut<Fade>| {
                canvas.on(Layer::new(900).on_screen()).rect(Rect::new(0.0, 0.0, 9.0, 9.0), color);
                if room == Room::Red {
                    fade.to(Room::Green);
                }
            };
            engine.during(room).on_update(paint).unwrap();
        }
        let frames = [(); 11].map(|()| {
            target.step(&mut engine, 0.1).unwrap();
            let picture = target.screenshot(&mut engine).unwrap();
            let Color { r, g, .. } = picture.pixels()[0];
            assert!(picture.pixels().iter().all(|pixel| *pixel == picture.pixels()[0]));
            i32::from(r) - i32::from(g)
        });
        assert_eq!(frames, [255, 170, 85, 0, 0, 0, -85, -170, -255, -255, -255]);
        assert_eq!((engine.stats().draws, engine.unique::<Fade>().is_leaving()), (1, false));
    }
}

#[test]
fn the_switch_comes_in_the_same_fixed_step_at_any_frame_rate() {
    for rate in RATES {
        let mut engine = house();
        let leave = |time: UniqueView<Time>, mut fade: UniqueViewMut<Fade>| {
            if time.tick >= 5 {
                fade.to(Room::Green);
            }
        };
        engine.during(Room::Red).on_fixed(leave).unwrap();
        while engine.unique::<State<Room>>().get() == Room::Red {
            engine.step(1.0 / rate).unwrap();
        }
        assert_eq!(
            (engine.unique::<Time>().tick, engine.unique::<Fade>().opacity()),
            (23, 1.0),
            "{rate}"
        );
    }
}

#[test]
fn a_game_can_start_covered_and_a_fade_to_no_state_is_an_error() {
    let mut engine = house();
    engine.unique::<Fade>().seconds = 1.0;
    engine.unique::<Fade>().reveal();
    let covers =
        [(); 4].map(|()| engine.step(0.5).map(|()| engine.unique::<Fade>().opacity()).unwrap());
    assert_eq!(covers, [1.0, 0.5, 0.0, 0.0]);

    engine.unique::<Fade>().to(7u8);
    assert_eq!(
        engine.step(1.0).unwrap_err().to_string(),
        "cannot fade to u8: call add_state first"
    );
    (0..3).for_each(|_| engine.step(1.0).unwrap());
    assert_eq!(engine.unique::<Fade>().opacity(), 0.0);
}

#[test]
fn a_fade_takes_real_time_in_slow_motion_and_when_a_tween_stops_the_clock() {
    let frames = [0.001, 0.0].map(|scale| {
        let mut engine = Engine::new();
        engine.add_state(Room::Red);
        engine.add_tweens();
        engine.add_fade();
        engine.on_fixed(|_: UniqueView<Time>| {}).unwrap();
        engine.unique::<Tweens>().play(Tween::unique(|it: &mut Time| &mut it.scale, scale, 0.0));
        engine.unique::<Fade>().to(Room::Green);
        (1..60).find(|_| {
            engine.step(1.0 / 60.0).unwrap();
            engine.unique::<State<Room>>().get() == Room::Green
        })
    });
    assert!(frames.iter().all(|frame| matches!(frame, Some(17..=19))), "{frames:?}");
}
