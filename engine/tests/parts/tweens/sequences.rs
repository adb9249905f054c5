//! Easings, and the ways to put tweens together.

use bowsprite::Tweened;
use bowsprite::prelude::*;

use super::{RATES, STEP, play, sent, stage, to_x, x_after};

#[test]
fn the_easings_have_penners_values() {
    use Ease::*;
    // The `In` curve at half its time. The others are that one, turned and halved.
    let families = [
        ([InSine, OutSine, InOutSine], 1.0 - 0.5f32.sqrt()),
        ([InQuad, OutQuad, InOutQuad], 0.25),
        ([InCubic, OutCubic, InOutCubic], 0.125),
        ([InQuart, OutQuart, InOutQuart], 0.0625),
        ([InQuint, OutQuint, InOutQuint], 0.03125),
        ([InExpo, OutExpo, InOutExpo], 0.03125),
        ([InCirc, OutCirc, InOutCirc], 1.0 - 0.75f32.sqrt()),
        ([InBack, OutBack, InOutBack], -0.0877),
        ([InElastic, OutElastic, InOutElastic], -0.0156),
        ([InBounce, OutBounce, InOutBounce], 0.2344),
    ];
    for (curves @ [start, end, both], half) in families {
        // These two have other constants.
        let quarter = match both {
            InOutBack => -0.0997,
            InOutElastic => 0.012,
            _ => half / 2.0,
        };
        let found = [start.at(0.5), 1.0 - end.at(0.5), both.at(0.25), 1.0 - both.at(0.75)];
        let mut pairs = found.into_iter().zip([half, half, quarter, quarter]);
        assert!(pairs.all(|(a, b)| (a - b).abs() < 1e-3), "{start:?}: {found:?}");
        for curve in curves {
            assert_eq!(
                [-1.0, 0.0, f32::NAN, 1.0, 2.0].map(|t| curve.at(t)),
                [0.0, 0.0, 0.0, 1.0, 1.0]
            );
        }
    }
}

#[test]
fn a_sequence_plays_its_parts_in_turn_and_backwards() {
    let (mut engine, id) = stage();
    let there = to_x(id, 16.0, 1.0)
        .ease(Ease::InQuad)
        .then(Tween::wait(0.5).send(1u32))
        .then(Tween::move_by(id, vec2(8.0, 0.0), 1.0))
        .ease(Ease::Custom(|t| t * t * t));
    let tween = there.and_back().repeat(2);
    assert_eq!(tween.seconds(), 10.0);
    let tween = play(&engine, tween);
    for cycle in 0..2 {
        for (half, x) in
            [4.0, 16.0, 16.0, 17.0, 24.0, 17.0, 16.0, 16.0, 4.0, 0.0].into_iter().enumerate()
        {
            assert_eq!(x_after(&mut engine, id, 0.5), x, "{half}");
            assert_eq!(sent(&engine).len(), usize::from(half == 2));
            assert_eq!(engine.unique::<Tweens>().just_finished(tween), (cycle, half) == (1, 9));
        }
    }
}

#[test]
fn a_tween_ends_in_the_step_in_which_its_time_is_up() {
    for (rate, tenths) in
        [30, 50, 60, 90, 120, 240].into_iter().flat_map(|it| [(it, 1), (it, 3), (it, 7)])
    {
        let (mut engine, id) = stage();
        let tween = play(&engine, to_x(id, 0.1, tenths as f32 / 10.0).ease(Ease::OutElastic));
        let ends = (1..=rate).filter(|_| {
            engine.step(1.0 / f64::from(rate)).unwrap();
            engine.unique::<Tweens>().just_finished(tween)
        });
        assert_eq!(Vec::from_iter(ends), [rate * tenths / 10]);
        assert_eq!(x_after(&mut engine, id, 0.0), 0.1);
    }
}

#[test]
fn game_time_stops_in_a_pause_and_real_time_does_not() {
    let (mut engine, id) = stage();
    let menu = engine.world.add_entity(Sprite::empty());
    play(&engine, to_x(id, 8.0, 1.0));
    play(&engine, to_x(menu, 8.0, 1.0).real_time());
    engine.unique::<Time>().scale = 0.5;
    assert_eq!([x_after(&mut engine, id, 0.5), x_after(&mut engine, menu, 0.0)], [2.0, 4.0]);
    engine.unique::<Time>().paused = true;
    assert_eq!([x_after(&mut engine, id, 0.5), x_after(&mut engine, menu, 0.0)], [2.0, 8.0]);
}

#[test]
fn strange_times_are_jumps_or_never_end_and_none_hangs() {
    for seconds in [0.0, -1.0, f32::NAN, 1e-30] {
        let (mut engine, id) = stage();
        play(&engine, to_x(id, 3.0, seconds).send(1u32).forever());
        assert_eq!((x_after(&mut engine, id, STEP), sent(&engine)), (3.0, vec![1]));
        assert_eq!(engine.unique::<Tweens>().count(), 0);
    }
    let (mut engine, id) = stage();
    play(&engine, to_x(id, 3.0, f32::INFINITY).and_back().repeat(2).send(1u32));
    play(&engine, Tween::wait(1.0).send(2u32).repeat(0));
    play(&engine, Tween::wait(1e-5).send(3u32).forever());
    assert_eq!(x_after(&mut engine, id, 1e5), 0.0);
    assert!(sent(&engine).iter().all(|&it| it == 3) && sent(&engine).len().abs_diff(4096) < 3);
    assert_eq!(engine.unique::<Tweens>().count(), 2);
}

#[test]
fn a_metronome_keeps_its_beat_after_a_day() {
    let (mut engine, id) = stage();
    play(&engine, to_x(id, 30.0, 0.5).send(1u32).forever());
    engine.step(86_400.0).unwrap();
    for step in 1..=90 {
        let x = x_after(&mut engine, id, STEP);
        assert!((x - (step % 30) as f32).abs() < 1e-3, "{step}: {x}");
        assert_eq!(sent(&engine).len(), usize::from(step % 30 == 0));
    }
}

#[test]
fn a_function_that_runs_before_the_systems_cannot_change_a_link_unseen() {
    let mut engine = Engine::new();
    engine.add_hook(|world, _| Ok(world.borrow::<ViewMut<Parent>>().map(drop)?));
    assert_eq!(engine.step(STEP).unwrap_err().kind(), bowsprite::ErrorKind::System);
}

#[test]
fn a_tween_that_is_spawned_with_its_entity_plays_once_from_the_next_fixed_step() {
    for rate in RATES {
        let mut engine = Engine::new();
        engine.add_tweens();
        let shoot = move |time: UniqueView<Time>, sprites: Sprites, mut commands: Commands| {
            let places = Vec::from_iter(sprites.positions().iter().map(|at| at.x.round()));
            match time.tick {
                3 => commands.spawn((Sprite::empty(), Tweened::new(|id| to_x(id, 30.0, 0.5)))),
                4..=33 => assert_eq!(places, [time.tick as f32 - 3.0], "{rate}"),
                34 => commands.spawn((Sprite::empty(), Tweened::despawn_after(0.1))),
                35..=39 => assert_eq!(places.len(), 2),
                41.. => assert_eq!(places, [30.0]),
                _ => {}
            }
        };
        engine.on_fixed(shoot).unwrap();
        (0..rate as u32).for_each(|_| engine.step(1.0 / rate).unwrap());
        assert_eq!((engine.sprites().len(), engine.unique::<Tweens>().count()), (1, 0));
    }
}

#[test]
fn a_spawned_tween_stops_with_its_entity() {
    let (mut engine, _) = stage();
    let id = engine.world.add_entity(Tweened::new(|_| Tween::wait(0.1).send(1u32).forever()));
    engine.step(0.1).unwrap();
    assert_eq!(sent(&engine), [1]);
    engine.world.delete_entity(id);
    engine.step(0.1).unwrap();
    assert_eq!((sent(&engine), engine.unique::<Tweens>().count()), (vec![], 0));
}
