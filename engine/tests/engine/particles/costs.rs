//! Draws and uploads. `tests/allocations.rs` counts the allocations.

use bowsprite::prelude::*;
use bowsprite::{Emitter, Particles};

use super::{SIZE, dots, gradient, particles};
use crate::rig::{Rig, STEP};

fn orbit(time: UniqueView<Time>, emitters: View<Emitter>, mut sprites: SpritesMut) {
    let turn = Vec2::from_angle(time.delta);
    for (_, mut sprite) in (&emitters, &mut sprites).iter() {
        sprite.set_position(turn.rotate(sprite.position()));
        sprite.set_rotation(time.elapsed as f32);
    }
}

fn step(engine: &mut Engine, seconds: f64) -> Stats {
    engine.step(seconds).map(|()| engine.stats()).unwrap()
}

#[test]
fn a_million_particles_from_a_thousand_moving_emitters_are_one_draw_and_under_10_kb() {
    let mut rig = Rig::software(SIZE);
    let frames = rig.sheet(&[0, 99, 200].map(gradient), Filter::Linear);
    let mut engine = rig.engine;
    engine.spawn_all((0..1000).map(|i| {
        let emitter = Emitter::new(frames[i % 3]).rate(1000.0).speed(i as f32).prewarm(1.0);
        let blend = if i % 2 == 0 { Blend::Alpha } else { Blend::Additive };
        (Sprite::empty().at(vec2(1.0 + i as f32, 0.0)), emitter.blend(blend))
    }));
    engine.on_update(orbit).unwrap();
    (0..2).for_each(|_| _ = step(&mut engine, STEP));
    assert!((1_000_000..1_002_000).contains(&particles(&engine).quads()));
    // At several frame rates, and on past the time when every stream's record is renewed.
    for (seconds, frames) in [(STEP, 10), (1.0 / 240.0, 10), (0.1, 250)] {
        for _ in 0..frames {
            let Stats { draws, uploaded_bytes, .. } = step(&mut engine, seconds);
            assert!(draws == 1 && uploaded_bytes < 10_000, "{draws} draws, {uploaded_bytes} bytes");
        }
    }
}

#[test]
fn an_emitter_that_has_come_to_rest_uploads_nothing() {
    let mut engine = Engine::new();
    let entity = engine.world.add_entity(dots(100.0, 1.0));
    step(&mut engine, STEP);
    assert_eq!(step(&mut engine, STEP).uploaded_bytes, 0);
    super::edit(&engine, entity, |it| it.position.x = 5.0);
    let bytes = [0.5; 6].map(|seconds| step(&mut engine, seconds).uploaded_bytes);
    assert_eq!((bytes[1], &bytes[4..]), (32, &[0, 0][..]), "{bytes:?}");
}

#[test]
fn a_flow_of_bursts_is_one_draw_and_keeps_the_gpu_s_memory_flat() {
    let mut rig = Rig::software((8, 8));
    let burst = dots(0.0, 0.2).burst(20);
    let mut run = |frames: usize| {
        let each = (0..frames).map(|_| {
            (0..9).for_each(|i| particles(&rig.engine).emit(&burst, Vec2::splat(i as f32 * 50.0)));
            rig.step()
        });
        each.collect::<Vec<_>>()
    };
    let settled = run(30).pop().unwrap();
    for stats in run(30) {
        assert_eq!((stats.draws, stats.gpu_bytes), (1, settled.gpu_bytes));
        assert!(stats.uploaded_bytes < 2500, "{} bytes", stats.uploaded_bytes);
    }
}

#[test]
fn each_layer_and_each_blend_state_takes_a_draw() {
    let mut engine = Engine::new();
    for blend in [Blend::Screen, Blend::Alpha, Blend::Multiply, Blend::Additive, Blend::Screen] {
        engine.spawn_all([0, 1].map(|layer| dots(9.0, 1.0).blend(blend).layer(Layer::new(layer))));
    }
    let Stats { draws, breaks, .. } = step(&mut engine, STEP);
    assert_eq!((draws, breaks.particles, breaks.layer), (6, 4, 1));
}

#[test]
fn a_burst_can_be_set_off_from_within_a_tuple_in_the_first_step() {
    let mut engine = Engine::new();
    let emit = |(mut particles, _): (Particles, Sprites)| {
        particles.emit(&Emitter::new(FrameId::WHITE).burst(64), Vec2::ZERO);
    };
    engine.on_start(emit).unwrap().step(STEP).unwrap();
    assert_eq!(engine.world.borrow::<Particles>().unwrap().quads(), 64);
}
