//! What can be tweened, and who has a property.

use bowsprite::prelude::*;

use super::{play, sent, stage, to_x, x_after};

#[derive(Component, Default, Unique)]
struct Own {
    first: f32,
    second: f32,
    count: u32,
}

#[test]
fn each_kind_of_property_is_half_way_and_then_exactly_at_its_end() {
    let (mut engine, id) = stage();
    let holder = engine.world.add_entity(Own::default());
    engine.world.add_unique(Own::default());
    let second = engine.unique::<Cameras>().add(Camera::default());
    let tweens = [
        Tween::move_by(id, vec2(0.2, -8.0), 1.0),
        Tween::turn_by(id, 20.0, 1.0),
        Tween::scale(id, vec2(3.0, 5.0), 1.0),
        Tween::tint(id, Color::rgba(55, 255, 155, 5), 1.0),
        Tween::flash(id, 1.0, 1.0),
        Tween::sprite(id, |it| it.custom(), |it, to| it.set_custom(to), [2.0; 4], 1.0),
        Tween::camera(|it| &mut it.zoom, 3.0, 1.0),
        Tween::camera(|it| &mut it.rotation, 6.0, 1.0),
        Tween::added_camera(second, |it| &mut it.zoom, 7.0, 1.0),
        Tween::component(holder, |it: &mut Own| &mut it.first, 8.0, 1.0),
        Tween::component(holder, |it: &mut Own| &mut it.second, 10.0, 1.0),
        Tween::unique(|it: &mut Own| &mut it.count, 12, 1.0),
    ];
    let ids = tweens.map(|tween| play(&engine, tween));
    for (seconds, part, tint) in
        [(0.5, 0.5, Color::rgba(155, 255, 205, 130)), (9.0, 1.0, Color::rgba(55, 255, 155, 5))]
    {
        engine.step(seconds).unwrap();
        let expected = Sprite::new(FrameId::WHITE)
            .at(vec2(0.2, -8.0) * part)
            .rotation(20.0 * part)
            .scale(Vec2::ONE + vec2(2.0, 4.0) * part)
            .tint(tint)
            .flash(part)
            .custom([2.0 * part; 4]);
        assert_eq!(engine.sprites().get(id).unwrap().to_sprite(), expected);
        let (cameras, own) =
            (engine.unique::<Cameras>(), engine.world.get::<&Own>(holder).unwrap());
        let found = [
            cameras.main.zoom - 1.0,
            cameras.main.rotation,
            cameras.get(second).unwrap().zoom - 1.0,
            own.first,
            own.second,
            engine.unique::<Own>().count as f32,
        ];
        assert_eq!(found, [2.0, 6.0, 6.0, 8.0, 10.0, 12.0].map(|whole| whole * part));
    }
    assert!(engine.unique::<Tweens>().finished().eq(ids));
    engine.step(1.0).unwrap();
    let tweens = engine.unique::<Tweens>();
    assert_eq!((tweens.finished().count(), tweens.count()), (0, 0));
}

#[test]
fn a_size_and_a_scale_start_from_what_is_drawn() {
    let (mut engine, id) = stage();
    let image = Image::from_fn(4, 4, |_, _| Color::RED).unwrap();
    let atlas = engine.add_atlas(Atlas::grid(image, Grid::new(1, 1)).unwrap()).unwrap();
    let frame = engine.unique::<Assets>().frame_at(atlas, 0).unwrap();
    let (scaled, sized) =
        (Sprite::new(frame).scale(Vec2::splat(2.0)), Sprite::new(frame).size(Vec2::splat(8.0)));
    for sprite in [scaled, sized] {
        let tweens = [
            Tween::scale(id, Vec2::splat(4.0), 1.0),
            Tween::size(id, Vec2::splat(16.0), 1.0),
            Tween::scale_by(id, 2.0, 1.0),
        ];
        for tween in tweens {
            engine.world.add_component(id, sprite);
            play(&engine, tween);
            engine.step(0.5).unwrap();
            let bounds = engine.sprites().bounds(id, &engine.unique::<Assets>()).unwrap();
            assert_eq!(bounds.size(), Vec2::splat(12.0));
        }
    }
}

#[test]
fn a_new_tween_takes_over_only_its_own_properties() {
    let (mut engine, id) = stage();
    let closing = play(&engine, to_x(id, 100.0, 4.0).send(1u32));
    play(&engine, Tween::tint(id, Color::rgba(0, 0, 0, 0), 4.0).send(2u32));
    assert_eq!(x_after(&mut engine, id, 1.0), 25.0);
    play(&engine, Tween::move_by(id, vec2(-20.0, 0.0), 1.0).with(Tween::opacity(id, 1.0, 0.0)));
    assert_eq!([0.5, 0.5].map(|seconds| x_after(&mut engine, id, seconds)), [15.0, 5.0]);
    assert!(!engine.unique::<Tweens>().is_playing(closing));
    assert_eq!((x_after(&mut engine, id, 9.0), sent(&engine)), (5.0, vec![2]));
    assert_eq!(engine.sprites().get(id).unwrap().tint(), Color::BLACK);
}

#[test]
fn the_later_of_two_tweens_wins_though_it_starts_first() {
    let (mut engine, id) = stage();
    engine.on_fixed(|_: UniqueView<Time>| {}).unwrap().unique::<Time>().paused = true;
    play(&engine, to_x(id, 100.0, 0.1));
    play(&engine, to_x(id, -8.0, 1.0).real_time());
    assert_eq!(x_after(&mut engine, id, 0.5), -4.0);
    engine.unique::<Time>().paused = false;
    assert_eq!(
        [0.125, 0.5, 0.1].map(|seconds| x_after(&mut engine, id, seconds)),
        [-5.0, -8.0, -8.0]
    );
}

#[test]
fn a_tween_stops_with_the_last_of_its_targets_or_with_its_owner() {
    let (mut engine, id) = stage();
    let [gone, level] = [(); 2].map(|()| engine.world.add_entity(Sprite::empty()));
    play(&engine, Tween::turn_by(gone, 1.0, 1.0).send(1u32).forever());
    play(&engine, to_x(gone, 1.0, 1.0).with(to_x(id, 6.0, 1.0)).send(2u32));
    play(&engine, Tween::wait(1.0).send(3u32).forever().tied_to(level));
    engine.step(0.5).unwrap();
    engine.world.delete_entity(gone);
    engine.world.delete_entity(level);
    let heirs = [(); 2].map(|()| engine.world.add_entity(Sprite::empty()));
    assert_eq!((x_after(&mut engine, id, 2.0), sent(&engine)), (6.0, vec![2]));
    assert_eq!(engine.unique::<Tweens>().count(), 0);
    assert_eq!(heirs.map(|it| x_after(&mut engine, it, 0.0)), [0.0; 2]);
}

#[test]
fn a_stopped_tween_stays_where_it_is_and_sends_nothing() {
    for way in 0..3 {
        let (mut engine, id) = stage();
        let tween = play(&engine, to_x(id, 8.0, 1.0).send(1u32));
        let other = play(&engine, Tween::wait(9.0));
        engine.step(0.5).unwrap();
        let mut tweens = engine.unique::<Tweens>();
        match way {
            0 => tweens.stop(tween),
            1 => tweens.stop_all_of(id),
            _ => tweens.stop_all(),
        }
        assert_eq!([tween, other].map(|it| tweens.is_playing(it)), [false, way < 2]);
        drop(tweens);
        assert_eq!((x_after(&mut engine, id, 1.0), sent(&engine)), (4.0, vec![]));
        assert!(!engine.unique::<Tweens>().just_finished(tween));
    }
}

#[test]
fn playing_tweens_allocate_nothing() {
    let (mut engine, _) = stage();
    for id in engine.spawn_all([Sprite::new(FrameId::WHITE); 50]) {
        let pulse = to_x(id, 9.0, 0.05).with(Tween::opacity(id, 0.5, 0.05)).and_back();
        play(&engine, pulse.send(1u32).forever());
    }
    engine.on_fixed(|_: UniqueView<Time>| {}).unwrap();
    let mut run = || (0..20).for_each(|_| engine.step(0.02).unwrap());
    run();
    assert_eq!(allocation_counter::measure(run).count_total, 0);
}

#[test]
fn a_sequence_whose_entity_is_despawned_in_any_of_its_parts_sends_nothing_more() {
    let sequences: [fn(EntityId) -> Tween; 3] = [
        |id| Tween::opacity(id, 0.5, 0.25).then(to_x(id, 8.0, 1.0)).send(1u32),
        |id| to_x(id, 8.0, 1.0).send(1u32).then(Tween::opacity(id, 0.5, 1.0)),
        |id| to_x(id, 8.0, 0.25).then(Tween::wait(1.0)).send(1u32),
    ];
    let outcomes = sequences.map(|sequence| {
        let (mut engine, id) = stage();
        let tween = play(&engine, sequence(id));
        engine.step(0.5).unwrap();
        engine.world.delete_entity(id);
        engine.step(1.0).unwrap();
        let has_finished = engine.unique::<Tweens>().just_finished(tween);
        (sent(&engine).len(), has_finished)
    });
    assert_eq!(outcomes, [(0, false); 3]);
}

#[test]
fn a_tween_goes_on_after_it_has_despawned_its_own_entity() {
    let (mut engine, id) = stage();
    play(&engine, to_x(id, 8.0, 0.25).despawn(id).then(Tween::wait(1.0)).send(1u32));
    (0..3).for_each(|_| engine.step(0.5).unwrap());
    assert_eq!((engine.sprites().len(), sent(&engine)), (0, vec![1]));
}
