//! A game's systems, and what they see.

use bowsprite::prelude::*;
use bowsprite::{ErrorKind, InputEvent, TouchId, TouchPhase};

#[derive(Default, Unique)]
struct Log(Vec<String>);

fn engine() -> Engine {
    let engine = Engine::new();
    engine.world.add_unique(Log::default());
    engine
}

#[test]
fn closures_of_one_type_keep_their_own_captures_and_order() {
    let mut engine = engine();
    for name in ["a", "b"] {
        let note = move |time: UniqueView<Time>, mut log: UniqueViewMut<Log>| {
            log.0.push(format!("{name} {} {} {}", time.frame, time.delta, time.elapsed));
        };
        engine.on_update(note).unwrap();
    }
    [0.5, f64::NAN].into_iter().for_each(|seconds| engine.step(seconds).unwrap());
    assert_eq!(engine.unique::<Log>().0, ["a 1 0.5 0.5", "b 1 0.5 0.5", "a 2 0 0.5", "b 2 0 0.5"]);
}

#[test]
fn a_failure_names_its_system_and_the_frame_is_still_made() {
    fn lose_track(sprites: Sprites) -> Result<(), Error> {
        sprites.get(EntityId::dead()).map(drop)
    }
    let mut engine = engine();
    engine.world.add_entity(Sprite::solid(Color::RED, Vec2::ONE));
    engine.on_update(lose_track).unwrap();
    let error = engine.step(0.1).unwrap_err();
    assert!(
        error.kind() == ErrorKind::NotFound && error.to_string().contains("lose_track"),
        "{error}"
    );
    assert_eq!(engine.stats().draws, 1);

    let mut engine = Engine::new();
    engine.on_update(|_: UniqueView<Log>| {}).unwrap();
    let error = engine.step(0.1).unwrap_err();
    assert!(error.kind() == ErrorKind::System && error.to_string().contains("Log"), "{error}");

    let mut engine = Engine::new();
    engine.on_update(|| "x".parse::<u8>().map(drop)).unwrap();
    let error = engine.step(0.1).unwrap_err();
    assert!(std::error::Error::source(&error).unwrap().is::<std::num::ParseIntError>());
}

#[test]
fn a_tap_between_two_steps_is_seen_once() {
    let mut engine = engine();
    let watch = |input: UniqueView<Input>, mut log: UniqueViewMut<Log>| {
        let keys = [input.pressed(Key::A), input.held(Key::A), input.held(Key::B)];
        log.0.push(format!("{keys:?} {} {}", input.touches().len(), input.wheel().y));
    };
    engine.on_update(watch).unwrap();
    let touch = |phase| InputEvent::Touch(TouchId(3), phase, Vec2::ONE);
    let tap = [InputEvent::KeyDown(Key::A), InputEvent::KeyUp(Key::A), InputEvent::KeyDown(Key::B)];
    let rest = [touch(TouchPhase::Started), touch(TouchPhase::Ended), InputEvent::Wheel(Vec2::Y)];
    for events in [&[tap, rest].concat()[..], &[], &[InputEvent::FocusLost]] {
        events.iter().for_each(|&event| engine.unique::<Input>().apply(event));
        engine.step(0.1).unwrap();
    }
    let expected =
        ["[true, false, true] 1 1", "[false, false, true] 0 0", "[false, false, false] 0 0"];
    assert_eq!(engine.unique::<Log>().0, expected);
}

#[test]
fn a_system_spawns_a_parent_and_its_children() {
    let mut engine = Engine::new();
    let family = |mut entities: EntitiesViewMut, mut commands: Commands| {
        let parent = commands.spawn_with_id(&mut entities, Sprite::empty().at(Vec2::X));
        commands.spawn_all([(Sprite::empty(), Parent::new(parent)); 3]);
    };
    let fade = |mut sprites: SpritesMut| {
        (&mut sprites).iter().for_each(|mut sprite| sprite.set_opacity(0.0));
    };
    engine.on_start(family).unwrap().on_update(fade).unwrap().step(0.0).unwrap();
    let ids: Vec<_> = engine.sprites().ids().collect();
    assert!(engine.sprites().tints().iter().map(|tint| tint.a).eq([0; 4]));
    engine.world.delete_entity(ids[0]);
    engine.step(0.0).unwrap();
    assert!(engine.sprites().is_empty());
}

#[test]
fn removals_keep_their_place_among_inserts() {
    #[derive(Component)]
    struct Mark;
    let mut engine = Engine::new();
    let [kept, lost, bare, dead] = [(); 4].map(|()| engine.world.add_entity(Sprite::empty()));
    let freed = engine.world.add_entity((Sprite::empty(), Parent::new(dead)));
    engine.step(0.0).unwrap();
    engine.world.run(|mut commands: Commands| {
        commands.remove::<Mark>(kept);
        [kept, lost].into_iter().for_each(|entity| commands.insert(entity, Mark));
        [lost, bare, dead].into_iter().for_each(|entity| commands.remove::<Mark>(entity));
        commands.remove::<Parent>(freed);
        commands.despawn(dead);
    });
    engine.step(0.0).unwrap();
    assert!(engine.world.borrow::<View<Mark>>().unwrap().iter().ids().eq([kept]));
    assert!(engine.sprites().ids().eq([kept, lost, bare, freed]));
}

#[test]
fn entering_a_state_adds_a_unique_and_entering_again_replaces_it() {
    #[derive(Unique)]
    struct Visits(u32);
    let mut engine = engine();
    engine.add_state(true);
    let begin = |mut commands: Commands| commands.add_unique(Visits(0));
    let count = |mut visits: UniqueViewMut<Visits>| visits.0 += 1;
    engine.during(true).on_enter(begin).unwrap().on_update(count).unwrap();
    for steps in [3, 2] {
        engine.unique::<State<bool>>().set(true);
        (0..steps).for_each(|_| engine.step(0.0).unwrap());
        assert_eq!(engine.unique::<Visits>().0, steps);
    }
}

#[test]
fn mixed_commands_do_what_they_would_one_by_one() {
    #[derive(Component)]
    struct Number(usize);
    let (mut engine, mut rng) = (Engine::new(), fastrand::Rng::with_seed(5));
    // The number of each entity's latest sprite, in the order of their first.
    let (mut expected, mut known) = (Vec::<(Option<EntityId>, usize)>::new(), Vec::new());
    for round in 0..12 {
        let mut dead = Vec::new();
        engine.world.run(|mut entities: EntitiesViewMut, mut commands: Commands| {
            for number in 1000 * round..1000 * round + 700 {
                let bundle = (Sprite::empty().at(vec2(number as f32, 0.0)), Number(number));
                // Some rounds have only new entities, and some one long run.
                match rng.usize(..[1, 2, 4][round % 3]) {
                    0 => {
                        known.push(commands.spawn_with_id(&mut entities, bundle));
                        expected.push((known.last().copied(), number));
                    }
                    1 => {
                        commands.spawn((bundle, ()));
                        expected.push((None, number));
                    }
                    2 => {
                        let id = known[known.len() - 1 - rng.usize(..3)];
                        commands.insert(id, bundle);
                        expected
                            .iter_mut()
                            .filter(|it| it.0 == Some(id))
                            .for_each(|it| it.1 = number);
                    }
                    _ => {
                        dead.push(Some(known[rng.usize(..known.len())]));
                        commands.despawn(dead[dead.len() - 1].unwrap());
                    }
                }
            }
        });
        expected.retain(|(id, _)| !dead.contains(id));
        engine.step(0.0).unwrap();
        let (sprites, numbers) = (engine.sprites(), engine.world.borrow::<View<Number>>().unwrap());
        let found = sprites.ids().map(|id| (sprites.get(id).unwrap().position().x, numbers[id].0));
        assert!(found.eq(expected.iter().map(|&(_, number)| (number as f32, number))), "{round}");
        assert_eq!(numbers.len(), expected.len());
    }
}

#[test]
fn a_hook_hears_of_each_point_of_a_frame_in_order() {
    let (mut engine, (sender, heard)) = (Engine::new(), std::sync::mpsc::channel());
    engine.add_hook(move |_, point| sender.send(format!("{point:?}")).map_err(Error::other));
    engine.on_fixed(|_: UniqueView<Input>| {}).unwrap();
    engine.on_update(|_: UniqueViewMut<Input>| {}).unwrap().step(0.02).unwrap();
    let expected = "FrameStart InputChanged BeforeFixedStep InputChanged \
        BeforeUpdate { has_fixed_steps: true } InputChanged";
    assert_eq!(Vec::from_iter(heard.try_iter()).join(" "), expected);
}
