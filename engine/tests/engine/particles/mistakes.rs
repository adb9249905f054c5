//! Bad numbers, stale handles and limits.

use bowsprite::prelude::*;
use bowsprite::{Area, Emitter, ErrorKind, Form};

use super::{SIZE, dots, edit, on_both, particles, white};
use crate::rig::{Rig, STEP, count, flat};

#[test]
fn no_number_harms_the_next_picture() {
    let setters: [fn(Emitter, f32) -> Emitter; 22] = [
        Emitter::rate,
        Emitter::duration,
        Emitter::prewarm,
        Emitter::life,
        Emitter::speed,
        Emitter::direction,
        Emitter::spread,
        Emitter::drag,
        Emitter::angle,
        Emitter::spin,
        Emitter::size,
        Emitter::scale,
        Emitter::rotation,
        |it, x| it.at(Vec2::splat(x)),
        |it, x| it.gravity(Vec2::splat(x)),
        |it, x| it.area(Area::Ring(x, 1.0)),
        |it, x| it.area(Area::Box(Vec2::splat(x))),
        |it, x| it.form(Form::Trail(x)),
        |it, x| it.form(Form::Ribbon).rate(x),
        |it, x| it.size_over_life([x, 1.0]),
        |it, x| it.burst_at(x, 2),
        |it, x| it.burst_every(x, 2),
    ];
    on_both("bad numbers", |show| {
        show.engine.unique::<Screen>().resize(8, 8);
        show.engine.world.add_entity(dots(9.0, 0.5).at(vec2(0.5, 0.5)));
        for setter in setters {
            for number in [f32::NAN, f32::INFINITY, -1e9, 1e9, f32::MAX, 1e-40, 0.0] {
                let start = dots(20.0, 0.5).speed(9.0);
                let entity = show.engine.world.add_entity(start.clone());
                show.engine.step(STEP).unwrap();
                edit(&show.engine, entity, |it| *it = setter(it.clone(), number));
                particles(&show.engine).emit(&setter(start.duration(1.0), number), Vec2::ZERO);
                _ = show.try_step(STEP);
                show.engine.step(0.2).expect("a fault is reported once");
                show.engine.world.delete_entity(entity);
                particles(&show.engine).clear();
            }
        }
        show.run(0.2);
        assert_eq!(white(show), [vec2(0.5, 0.5)]);
    });
}

#[test]
fn an_emitter_at_fault_is_named_with_the_figures_and_the_others_go_on() {
    let mut rig = Rig::software(SIZE);
    rig.engine.world.add_entity(dots(9.0, 1.0).at(vec2(0.5, 0.5)));
    let long = rig.engine.add_clip(Clip::new([FrameId::WHITE; 65], 9.0)).unwrap();
    let named = Emitter::decode(br#"{"version": 1, "frame": "spark"}"#).unwrap();
    for (emitter, kind, words) in [
        (dots(-1.0, 1.0), ErrorKind::Invalid, "rate is -1, and must be from 0 to 10000000"),
        (dots(1.0, 601.0), ErrorKind::Limit, "life is 601, over the limit of 600"),
        (dots(1e7, 2.0), ErrorKind::Limit, "20000001 particles beside 10 others"),
        (dots(1.0, 1.0).burst(u32::MAX), ErrorKind::Limit, "the limit is 16777216"),
        (dots(1.0, 1.0).size_over_life([]), ErrorKind::Invalid, "length of size_over_life is 0"),
        (Emitter::animated(long), ErrorKind::Limit, "65 frames in a cycle, over the limit of 64"),
        (named, ErrorKind::NotFound, "\"spark\" and has no atlas"),
    ] {
        let entity = rig.engine.world.add_entity(emitter.tint(Color::RED).at(Vec2::X * 9.0));
        let error = rig.try_step(STEP).unwrap_err();
        let said = error.to_string();
        assert!(error.kind() == kind && said.contains(words), "{said}");
        assert!(said.contains(&format!("{entity:?}")), "{said}");
        rig.step();
        assert_eq!(white(&mut rig).len(), 1);
    }
    particles(&rig.engine).emit(&dots(1.0, 1.0), Vec2::ZERO);
    assert!(rig.try_step(STEP).unwrap_err().to_string().contains("it would never end"));
}

#[test]
fn too_many_moving_emitters_for_their_lives_are_an_error() {
    let mut engine = Engine::new();
    let entities = engine.spawn_all((0..127).map(|_| dots(0.01, 600.0)));
    engine.step(STEP).unwrap();
    entities.iter().for_each(|&entity| edit(&engine, entity, |it| it.position.x = 1.0));
    let said = engine.step(STEP).unwrap_err().to_string();
    assert!(said.contains("127 emitters move, and the limit is 126"), "{said}");
}

#[test]
fn removing_an_atlas_is_a_fault_only_of_an_emitter_that_is_still_there() {
    on_both("stale particles", |show| {
        for stays in [false, true] {
            let frame = show.image(flat(2, 2, Color::RED), Filter::Nearest);
            let entity = show.engine.world.add_entity(Emitter::new(frame).rate(9.0));
            assert_eq!(count(&show.picture(), Color::RED), 4);
            if !stays {
                show.engine.world.delete_entity(entity);
            }
            show.engine.unique::<Assets>().remove(frame.atlas()).unwrap();
            // It may take the same place in the frame table.
            show.image(flat(2, 2, Color::RED), Filter::Nearest);
            let kind = show.try_step(STEP).err().map(|error| error.kind());
            assert_eq!(kind, stays.then_some(ErrorKind::Stale));
            assert_eq!(count(&show.picture(), Color::RED), 0);
        }
    });
}
