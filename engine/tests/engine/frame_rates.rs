//! What fixed systems see does not depend on the frame rate.

use std::fmt::Write;

use bowsprite::prelude::*;
use fastrand::Rng;

use crate::rig::flat;

const RATES: [f64; 6] = [60.0, 10.0, 20.0, 30.0, 47.3, 144.0];

#[derive(Default, Unique)]
struct Log(String);

fn engine() -> Engine {
    let engine = Engine::new();
    engine.world.add_unique(Log::default());
    engine
}

/// Of three frames that differ in size.
fn frames(engine: &mut Engine) -> Vec<FrameId> {
    let regions = [4, 12, 30].map(|side| {
        bowsprite::Region::new(side.to_string(), bowsprite::PixelRect::new(0, 0, side, side))
    });
    let atlas = engine.add_atlas(Atlas::regions(flat(30, 30, Color::RED), regions)).unwrap();
    engine.unique::<Assets>().frames(atlas).unwrap().collect()
}

#[test]
fn a_fixed_system_that_stops_time_is_the_last_to_run() {
    let stops: [fn(&mut Time); 3] =
        [|it| it.paused = true, |it| it.scale = 0.0, |it| it.max_fixed_steps = 0];
    for (stop, rate) in stops.into_iter().flat_map(|stop| RATES.map(|rate| (stop, rate))) {
        let mut engine = engine();
        let at_13 = move |mut time: UniqueViewMut<Time>| {
            if time.tick == 13 {
                stop(&mut time);
            }
        };
        engine.on_fixed(at_13).unwrap();
        (0..100).for_each(|_| engine.step(1.0 / rate).unwrap());
        assert_eq!(engine.unique::<Time>().tick, 13, "{rate}");
        *engine.unique::<Time>() = {
            let mut time = *engine.unique::<Time>();
            (time.paused, time.scale, time.max_fixed_steps) = (false, 1.0, 8);
            time
        };
        engine.step(1.0 / 60.0).unwrap();
        assert_eq!(engine.unique::<Time>().tick, 14, "{rate}: no steps were saved up");
    }
}

#[test]
fn a_tap_while_the_scale_is_0_never_reaches_the_fixed_systems() {
    for scale in [0.0, -1.0, f32::NAN] {
        let mut engine = engine();
        let watch = |input: UniqueView<Input>, mut log: UniqueViewMut<Log>| {
            log.0 += if input.pressed(Key::A) { "A" } else { "." }
        };
        engine.on_fixed(watch).unwrap().unique::<Time>().scale = scale;
        engine.unique::<Input>().apply(InputEvent::KeyDown(Key::A));
        engine.unique::<Input>().apply(InputEvent::KeyUp(Key::A));
        engine.step(10.0).unwrap();
        engine.unique::<Time>().scale = 1.0;
        engine.step(1.0 / 60.0).unwrap();
        assert_eq!(engine.unique::<Log>().0, ".");
    }
}

#[test]
fn a_mark_comes_after_as_many_ticks_at_any_frame_rate() {
    for (rate, start) in
        RATES.into_iter().chain([3.0]).flat_map(|rate| [1, 2, 5].map(|start| (rate, start)))
    {
        let mut engine = engine();
        let frames = frames(&mut engine);
        let swing =
            engine.add_clip(Clip::new([frames[0], frames[1]], 10.0).once().mark(1)).unwrap();
        let id = engine.world.add_entity(Sprite::new(frames[2]));
        let fight = move |time: UniqueView<Time>,
                          events: UniqueView<ClipEvents>,
                          mut sprites: SpritesMut,
                          mut log: UniqueViewMut<Log>| {
            if time.tick == start {
                sprites.get_mut(id).unwrap().play(swing);
            }
            events
                .iter()
                .for_each(|event| _ = write!(log.0, "{:?} {} ", event.kind, time.tick - start));
        };
        let count = |events: UniqueView<ClipEvents>, mut log: UniqueViewMut<Log>| {
            log.0 += &"u".repeat(events.iter().len())
        };
        engine.on_fixed(fight).unwrap().on_update(count).unwrap();
        (0..60).for_each(|_| engine.step(1.0 / rate).unwrap());
        let log = &engine.unique::<Log>().0;
        assert_eq!(log.replace('u', ""), "Marked(1) 6 Finished 12 ", "{rate} fps, from {start}");
        assert_eq!(log.matches('u').count(), 2, "update systems see each once too");
    }
}

#[derive(Unique)]
struct Troupe {
    rng: Rng,
    clips: Vec<ClipId>,
}

/// Writes down all that it can see, and then changes some of it.
fn improvise(
    (mut time, mut troupe, mut log): (
        UniqueViewMut<Time>,
        UniqueViewMut<Troupe>,
        UniqueViewMut<Log>,
    ),
    (events, spatial, assets): (UniqueView<ClipEvents>, UniqueView<Spatial>, UniqueView<Assets>),
    mut sprites: SpritesMut,
    mut commands: Commands,
) -> Result<(), Error> {
    let Troupe { rng, clips } = &mut *troupe;
    let (mut ids, mut found) = (Vec::from_iter(sprites.ids()), Vec::new());
    ids.sort_unstable();
    spatial.on(Layer::new(0))?.in_radius(Vec2::ZERO, 30.0, &mut found);
    _ = write!(
        log.0,
        "{} {} {found:?} {:?}",
        time.tick,
        time.elapsed,
        Vec::from_iter(events.iter())
    );
    for &id in &ids {
        let it = sprites.get(id)?;
        let (bounds, drawn) = (sprites.bounds(id, &assets)?, sprites.drawn_position(id)?);
        _ = write!(log.0, "{:?}", (it.frame(), it.is_finished(), it.clip_time(), bounds, drawn));
    }
    log.0 += "\n";
    for _ in 0..rng.choice([0, 0, 0, 2]).unwrap() {
        let (id, clip) = (*rng.choice(&ids).unwrap(), *rng.choice(&*clips).unwrap());
        let (place, mut sprite) = (vec2(rng.f32(), rng.f32()) * 90.0 - 45.0, sprites.get_mut(id)?);
        match rng.u32(..10) {
            0 => sprite.set_speed(rng.choice([0.5, 1.0, 3.0]).unwrap()),
            1 => sprite.set_paused(!sprite.is_paused()),
            2 => sprite.set_clip_time(0.0),
            3 => sprite.set_position(place),
            4 => sprite.set_layer(Layer::new(rng.i16(0..2))),
            5 => time.fixed_step = rng.choice([1.0 / 60.0, 0.02, 0.03]).unwrap(),
            6 if ids.len() > 9 => commands.despawn(id),
            7 => commands.spawn((Sprite::animated(clip).at(place), Parent::new(ids[0]))),
            _ => sprite.play(clip),
        }
    }
    commands.spawn_all((ids.len() < 12).then(|| Sprite::animated(clips[0])));
    Ok(())
}

#[test]
fn fixed_systems_see_the_same_at_any_frame_rate() {
    for seed in 0..4 {
        let run = |rate: f64| {
            let (mut engine, mut rng) = (engine(), Rng::with_seed(seed));
            let frames = frames(&mut engine);
            let clips = [
                Clip::new(frames.clone(), 7.0).mark(0).mark(2),
                Clip::new(frames.clone(), 100.0).mark(1),
                Clip::new(frames.clone(), 12.0).once(),
            ];
            let clips = Vec::from(clips.map(|clip| engine.add_clip(clip).unwrap()));
            engine.spawn_all(
                (0..20).map(|i| Sprite::animated(clips[i % 3]).at(vec2(i as f32 * 3.0, 0.0))),
            );
            engine.world.add_unique(Troupe { rng: rng.fork(), clips });
            engine.unique::<Spatial>().track(Layer::new(0));
            engine.on_fixed(improvise).unwrap();
            while engine.unique::<Time>().tick < 200 {
                engine
                    .step(if rate > 0.0 { 1.0 / rate } else { rng.f64() * rng.f64() * 0.4 })
                    .unwrap();
            }
            std::mem::take(&mut engine.unique::<Log>().0)
        };
        let expected = run(60.0);
        assert!(expected.contains("Marked(1)") && expected.contains("Finished"));
        // 0 is frames of any length, some too long for their steps.
        for rate in [0.0, 10.0, 47.3, 144.0] {
            for (expected, found) in expected.lines().zip(run(rate).lines()) {
                assert_eq!(expected, found, "seed {seed} at {rate} fps");
            }
        }
    }
}

#[test]
fn a_layer_that_a_fixed_system_tracks_is_indexed_for_the_next_step() {
    for rate in RATES {
        let mut engine = engine();
        engine.world.add_entity(Sprite::empty());
        let ask = |time: UniqueView<Time>, mut spatial: UniqueViewMut<Spatial>| {
            if time.tick == 13 {
                spatial.track(Layer::new(0));
            }
            let found =
                spatial.on(Layer::new(0)).map_or(0, |it| it.nearest::<1>(Vec2::ZERO, 9.0).count());
            assert_eq!(found, usize::from(time.tick > 13), "tick {}", time.tick);
        };
        engine.on_fixed(ask).unwrap();
        (0..60).for_each(|_| engine.step(1.0 / rate).unwrap());
    }
}
