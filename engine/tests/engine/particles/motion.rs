//! Emitters that move, jump, change and end, and the clock.

use bowsprite::Emitter;
use bowsprite::prelude::*;

use super::{SIZE, Show, dots, edit, gradient, on_both, particles, run_frames, white};
use crate::rig::{Rig, STEP, count};

/// The middle of a pixel.
const LEFT: Vec2 = vec2(-40.5, 0.5);

fn along(steps: impl IntoIterator<Item = i32>) -> Vec<Vec2> {
    steps.into_iter().map(|x| LEFT + Vec2::X * x as f32).collect()
}

#[test]
fn a_fast_emitter_spaces_its_particles_evenly_at_any_frame_rate() {
    on_both("even spacing", |show| {
        for frames in [1, 3, 15, 16, 36, 250] {
            particles(&show.engine).clear();
            let entity = show.add(dots(80.0, 5.0), FrameId::WHITE, LEFT);
            show.run(0.0);
            for frame in 1..=frames {
                show.put(entity, LEFT + Vec2::X * 80.0 * frame as f32 / frames as f32, 0.0);
                show.run(0.25 / f64::from(frames));
            }
            assert_eq!(white(show), along((0..=80).step_by(4)), "{frames} frames");
            show.engine.world.delete_entity(entity);
        }
    });
}

#[test]
fn particles_show_when_their_emitter_is_off_screen_and_outlive_it() {
    on_both("outliving", |show| {
        let emitter = dots(10.0, 2.0).speed(100.0).spread(0.0);
        let entity = show.add(emitter, FrameId::WHITE, LEFT - Vec2::X * 100.0);
        show.run(0.0);
        show.run(1.3);
        assert_eq!(white(show), along([0, 10, 20, 30]));
        show.engine.world.delete_entity(entity);
        show.run(1.5);
        assert_eq!(white(show), along([50, 60, 70, 80]));
        assert_eq!(show.run(0.6).draws, 0);
        assert_eq!(particles(&show.engine).quads(), 0);
    });
}

#[test]
fn after_days_they_are_as_smooth_as_at_the_start() {
    on_both("days", |show| {
        let frame = show.image(gradient(40), Filter::Linear);
        let emitter = Emitter::new(frame).rate(13.7).burst_every(0.77, 2).speed(30.0).spin(4.0);
        let entity = show.add(emitter, frame, Vec2::ZERO);
        let mut moves = 0;
        // It leaps by days. Then it keeps moving while the GPU's clock wraps, and while it passes again.
        for (seconds, steps) in [(0.0, 1), (30.0 * 86_400.0, 1), (97.0, 90), (0.03, 40)] {
            for _ in 0..steps {
                moves += 1;
                show.put(entity, Vec2::from_angle(moves as f32 / 9.0) * 15.0, 0.0);
                show.run(seconds);
                if moves > 2 && moves % 13 == 0 {
                    show.check(moves);
                }
            }
        }
    });
}

#[test]
fn one_long_step_equals_many_short_ones() {
    let picture = |steps: u32| {
        let mut rig = Rig::software(SIZE);
        let emitter = dots(37.0, 1.0).burst_every(0.3, 5).burst_at(19.5, 9).speed(5.0..40.0);
        rig.engine.world.add_entity(emitter.gravity(Vec2::Y * 9.0).drag(1.0));
        rig.engine.step(0.0).unwrap();
        (0..steps).for_each(|_| rig.engine.step(20.0 / f64::from(steps)).unwrap());
        white(&mut rig)
    };
    assert!(picture(1).len() > 50);
    assert_eq!(picture(1), picture(400));
}

#[test]
fn they_stop_in_a_pause_and_follow_the_scale_of_time() {
    on_both("pause", |show| {
        let entity = show.add(dots(10.0, 9.0).speed(100.0).spread(0.0), FrameId::WHITE, LEFT);
        show.run(0.0);
        show.run(0.2);
        show.engine.unique::<Time>().paused = true;
        show.put(entity, LEFT + Vec2::X * 3.0, 0.0);
        show.run(5.0);
        assert_eq!((white(show), show.run(5.0).uploaded_bytes), (along([0, 10, 20]), 0));
        show.engine.unique::<Time>().paused = false;
        show.engine.unique::<Time>().scale = 0.25;
        show.run(0.8);
        assert_eq!(white(show), along([3, 13, 20, 30, 40]));
    });
}

#[test]
fn a_teleport_leaves_no_particles_along_the_way() {
    for (is_child, has_fixed_steps) in [(false, false), (true, false), (false, true), (true, true)]
    {
        let mut rig = Rig::software(SIZE);
        if has_fixed_steps {
            rig.engine.on_fixed(|| {}).unwrap();
        }
        let mover = rig.engine.world.add_entity(Sprite::empty().at(LEFT));
        match is_child {
            true => _ = rig.engine.world.add_entity((dots(600.0, 5.0), Parent::new(mover))),
            false => rig.engine.world.add_component(mover, dots(600.0, 5.0)),
        }
        for x in [0.0, 30.0, 70.0] {
            rig.engine.sprites().get_mut(mover).unwrap().teleport(LEFT + Vec2::X * x);
            run_frames(&mut rig, 2);
        }
        assert_eq!(white(&mut rig), along([0, 30, 70]));
    }
}

#[test]
fn they_leave_from_where_a_child_is_drawn_between_fixed_steps() {
    on_both("parents", |show| {
        let hull = show.engine.world.add_entity(Sprite::empty().at(LEFT).flip_x(true));
        show.engine.unique::<Time>().fixed_step = 0.1;
        let drive = move |mut sprites: SpritesMut| {
            sprites.get_mut(hull).map(|mut it| it.translate(Vec2::X * 8.0))
        };
        show.engine.on_fixed(drive).unwrap();
        show.engine.step(0.1).unwrap();
        // One is on a child's sprite, and one has no sprite. Both are mirrored.
        let on_sprite = (Sprite::empty().at(vec2(-2.0, 0.0)), dots(20.0, 5.0).at(vec2(-1.0, 0.0)));
        show.engine.world.add_entity((on_sprite.0, on_sprite.1, Parent::new(hull)));
        show.engine.world.add_entity((dots(20.0, 5.0).at(vec2(-1.0, 0.0)), Parent::new(hull)));
        show.run(0.0);
        (0..20).for_each(|_| _ = show.run(0.025));
        assert_eq!(white(show), along((1..=43).step_by(2)));

        show.engine.sprites().get_mut(hull).unwrap().set_visible(false);
        (0..10).for_each(|_| _ = show.run(0.025));
        assert_eq!(white(show).len(), 22, "a hidden parent's emitters rest");
    });
}

#[test]
fn a_long_journey_is_unbroken() {
    on_both("journey", |show| {
        // It passes the reach of an anchor several times.
        let entity = show.add(dots(1000.0, 1.0), FrameId::WHITE, LEFT);
        show.run(0.0);
        for frame in 1..=41 {
            show.put(entity, LEFT + Vec2::X * 200.0 * frame as f32, 0.0);
            show.run(0.02);
        }
        for eye in [4000, 8000] {
            show.camera(|camera| camera.position.x = eye as f32);
            assert_eq!(white(show), along((eye..=eye + 80).step_by(10)));
        }
    });
}

#[test]
fn many_emitters_keep_their_paths_as_the_history_grows_and_its_tracks_are_used_again() {
    on_both("tracks", |show| {
        let mut rng = fastrand::Rng::with_seed(3);
        let mut movers = Vec::new();
        for step in 0..90 {
            if step % 3 == 0 {
                let (life, at) =
                    (0.2 + step as f32 / 60.0, vec2(rng.f32() - 0.5, rng.f32() - 0.5) * 50.0);
                let emitter = dots(11.0, life)
                    .size(2.0)
                    .color_over_life([Color::hex(rng.u32(..) | 0x404040)]);
                movers.push((show.add(emitter, FrameId::WHITE, at), at, step + rng.u32(10..60)));
            }
            for (entity, at, end) in &mut movers {
                if step == *end {
                    show.engine.world.delete_entity(*entity);
                } else if step < *end && (step + *end) % 40 < 14 {
                    *at += vec2(rng.f32() - 0.5, rng.f32() - 0.5) * 6.0;
                    show.put(*entity, *at, 0.0);
                }
            }
            show.run(0.03);
            if step % 10 == 9 {
                show.check(step);
            }
        }
    });
}

#[test]
fn local_particles_go_with_their_emitter_even_when_it_has_stopped_or_jumps() {
    on_both("local", |show| {
        let emitter = dots(10.0, 9.0).speed(50.0).spread(0.0).prewarm(0.2).local(true);
        let entity = show.add(emitter, FrameId::WHITE, LEFT);
        show.run(0.0);
        edit(&show.engine, entity, |it| it.set_emitting(false));
        show.put(entity, LEFT + Vec2::X * 20.0, 0.0);
        show.run(0.2);
        assert_eq!(white(show), along([30, 35, 40]));
        show.engine.sprites().get_mut(entity).unwrap().teleport(LEFT);
        show.run(0.0);
        assert_eq!(white(show), along([10, 15, 20]));
        show.put(entity, LEFT + Vec2::X, 0.0);
        show.run(0.2);
        show.engine.world.delete_entity(entity);
        show.run(0.2);
        assert_eq!(white(show), along([31, 36, 41]));
    });
}

#[test]
fn an_edit_changes_only_the_particles_to_come_and_loses_none() {
    let mut rig = Rig::software(SIZE);
    let entity = rig.engine.world.add_entity(dots(5.0, 9.0).speed(20.0).spread(0.0).at(LEFT));
    rig.try_step(0.0).unwrap();
    // An edit in every frame, each of which is too short for a birth.
    for _ in 0..60 {
        edit(&rig.engine, entity, |it| it.emission_mut().rate = 5.0);
        rig.step();
    }
    assert_eq!(white(&mut rig), along((0..=20).step_by(4)));
    assert!(particles(&rig.engine).quads() < 60, "closed streams keep only the room that they use");
    edit(&rig.engine, entity, |it| *it = it.clone().rate(10.0).color_over_life([Color::RED]));
    run_frames(&mut rig, 60);
    assert_eq!(white(&mut rig), along((20..=40).step_by(4)));
    assert_eq!(count(&rig.screenshot().unwrap(), Color::RED), 10);

    edit(&rig.engine, entity, |it| it.set_tint(Color::BLUE));
    assert_eq!(count(&rig.picture(), Color::BLUE), 6, "a tint is of the living too");
}

#[test]
fn a_duration_ends_the_births_and_a_restart_begins_them_again() {
    let mut rig = Rig::software(SIZE);
    let emitter = dots(10.0, 9.0).duration(0.3).speed(10.0).spread(0.0).at(LEFT);
    let entity = rig.engine.world.add_entity(emitter.emitting(false));
    let run = |rig: &mut Rig| rig.try_step(0.0).and(rig.try_step(1.0)).map(|_| white(rig)).unwrap();
    assert_eq!(run(&mut rig), []);
    edit(&rig.engine, entity, |it| it.set_emitting(true));
    assert_eq!(run(&mut rig), along([8, 9, 10]));
    edit(&rig.engine, entity, Emitter::restart);
    assert_eq!(run(&mut rig), along([8, 9, 10, 18, 19, 20]));

    // Another component is another emitter.
    rig.engine.world.add_component(entity, dots(0.0, 9.0).burst(1).at(LEFT));
    assert_eq!(run(&mut rig), along([0, 18, 19, 20, 28, 29, 30]));
}

#[test]
fn an_emitter_that_is_put_back_emits_what_it_did() {
    let mut rig = Rig::software(SIZE);
    let entity = rig.engine.world.add_entity(dots(600.0, 0.01).at(LEFT));
    let mut other = dots(600.0, 0.01).at(LEFT).color_over_life([Color::RED]);
    for color in [Color::WHITE, Color::RED, Color::WHITE, Color::RED] {
        assert_eq!(count(&rig.picture(), color), 1);
        edit(&rig.engine, entity, |it| std::mem::swap(it, &mut other));
    }
}

#[test]
fn clearing_removes_the_particles_and_keeps_the_emitters() {
    let mut rig = Rig::software(SIZE);
    let mut show = Show::new(&mut rig);
    show.add(dots(10.0, 9.0).speed(10.0).spread(0.0).prewarm(3.0), FrameId::WHITE, LEFT);
    show.run(0.0);
    assert_eq!(white(&mut show).len(), 31);
    particles(&show.engine).emit(&dots(0.0, 9.0).burst(1), Vec2::ZERO);
    particles(&show.engine).clear();
    show.run(STEP);
    assert_eq!(white(&mut show), []);
    show.run(0.2 - STEP);
    assert_eq!(white(&mut show), along([0, 1]));
}
