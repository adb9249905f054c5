//! Actions, from scripted events.

mod menus;
mod rebinding;
mod saving;
mod touch;

use bowsprite::InputEvent::*;
use bowsprite::prelude::*;
use bowsprite::{Binding, Device, PadAxis, Pads, Rumble};

use self::Act::*;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Act {
    Left,
    Right,
    Up,
    Down,
    Jump,
    Fire,
    Map,
}

const MOVES: [Act; 4] = [Left, Right, Up, Down];
const PAD: PadId = PadId(2);
const TICK: f64 = 1.0 / 60.0;

fn bindings() -> Bindings<Act> {
    Bindings::new()
        .bind_each(MOVES, Binding::WASD)
        .bind_each(MOVES, Binding::LEFT_STICK)
        .bind(Jump, Key::Space)
        .bind(Jump, Key::Up)
        .bind(Jump, PadButton::South)
        .bind(Fire, MouseButton::Left)
        .bind(Fire, PadButton::RightTrigger)
        .unbound(Map)
}

struct Game(Engine);

impl Game {
    fn new() -> Self {
        Self::with(Actions::new(bindings()))
    }

    fn with(actions: Actions<Act>) -> Self {
        let mut engine = Engine::new();
        engine.add_actions(actions).unwrap();
        Self(engine)
    }

    fn actions(&self) -> UniqueViewMut<'_, Actions<Act>> {
        self.0.unique()
    }

    /// Runs a frame of one fixed step, and gives the actions as its update saw them.
    fn step(&mut self, events: &[InputEvent]) -> UniqueViewMut<'_, Actions<Act>> {
        self.step_by(TICK, events);
        self.actions()
    }

    fn step_by(&mut self, seconds: f64, events: &[InputEvent]) {
        events.iter().for_each(|&event| self.0.unique::<Input>().apply(event));
        self.0.step(seconds).unwrap();
    }

    /// Whether the action is pressed, held and released in the next frame.
    fn edges(&mut self, action: Act, events: &[InputEvent]) -> [u8; 3] {
        let actions = self.step(events);
        [actions.pressed(action), actions.held(action), actions.released(action)].map(u8::from)
    }
}

fn tap(key: Key) -> [InputEvent; 2] {
    [KeyDown(key), KeyUp(key)]
}

/// How often the update systems and the fixed ones have seen something.
#[derive(Default, Unique)]
struct Counts([u32; 2]);

#[test]
fn an_action_is_down_from_its_first_binding_to_its_last() {
    let mut game = Game::new();
    assert_eq!(game.edges(Jump, &[KeyDown(Key::Space)]), [1, 1, 0]);
    assert_eq!(game.edges(Jump, &[PadDown(PAD, PadButton::South)]), [0, 1, 0]);
    assert_eq!(game.edges(Jump, &[KeyUp(Key::Space)]), [0, 1, 0]);
    assert_eq!(game.edges(Jump, &[PadDisconnected(PAD)]), [0, 0, 1]);
    assert_eq!(game.edges(Jump, &tap(Key::Up)), [1, 0, 1]);
    assert_eq!(game.edges(Fire, &[ButtonDown(MouseButton::Left)]), [1, 1, 0]);
    assert_eq!(game.edges(Fire, &[FocusLost]), [0, 0, 1]);
    assert_eq!(game.edges(Map, &tap(Key::M)), [0, 0, 0]);
}

#[test]
fn keys_and_a_stick_give_one_vector_and_a_stick_gives_presses() {
    let mut game = Game::new();
    let diagonal = game.step(&[KeyDown(Key::D), KeyDown(Key::W)]).vector(MOVES);
    assert!(diagonal.abs_diff_eq(vec2(1.0, -1.0).normalize(), 1e-6), "{diagonal}");
    assert_eq!(game.step(&[KeyDown(Key::A)]).axis(Left, Right), 0.0);

    let push = |x, y| [PadMoved(PAD, PadAxis::LeftX, x), PadMoved(PAD, PadAxis::LeftY, y)];
    game.step(&[FocusLost, FocusGained]);
    assert_eq!(game.step(&push(0.1, 0.1)).vector(MOVES), Vec2::ZERO);
    assert!(game.step(&push(0.36, -0.48)).vector(MOVES).abs_diff_eq(vec2(0.3, -0.4), 1e-6));
    let edges = [0.6, 0.45, 0.6, -0.9].map(|x| game.edges(Right, &push(x, 0.0)));
    assert_eq!(edges, [[1, 1, 0], [0, 1, 0], [0, 1, 0], [0, 0, 1]]);
    assert!(game.actions().pressed(Left));
    assert_eq!(game.step(&[PadMoved(PAD, PadAxis::RightTrigger, 0.25)]).value(Fire), 0.25);
}

#[test]
fn a_press_is_seen_once_by_updates_and_once_by_fixed_steps_at_any_frame_rate() {
    fn count(
        it: UniqueView<Actions<Act>>,
        time: UniqueView<Time>,
        mut seen: UniqueViewMut<Counts>,
    ) {
        seen.0[usize::from(time.is_fixed)] += u32::from(it.pressed(Jump));
    }
    for frame in [0.001, TICK, 0.07] {
        let mut engine = Engine::new();
        engine.world.add_unique(Counts::default());
        // Systems that were added first get the actions too.
        engine.on_update(count).unwrap().on_fixed(count).unwrap();
        engine.add_actions(Actions::new(bindings())).unwrap();
        let mut game = Game(engine);
        for _ in 0..3 {
            game.step_by(frame, &tap(Key::Space));
            (0..20).for_each(|_| game.step_by(frame, &[]));
        }
        assert_eq!(game.0.unique::<Counts>().0, [3; 2], "in frames of {frame} s");
    }
}

/// Counts the buffered presses that are taken from a tick on.
fn game_that_lands_in(tick: u64) -> Game {
    let take = move |mut actions: UniqueViewMut<Actions<Act>>,
                     time: UniqueView<Time>,
                     mut seen: UniqueViewMut<Counts>| {
        let jumps = time.tick >= tick && !time.paused && actions.take_press(Jump, 0.1);
        seen.0[usize::from(time.is_fixed)] += u32::from(jumps);
    };
    let mut game = Game::new();
    game.0.world.add_unique(Counts::default());
    game.0.on_update(take).unwrap().on_fixed(take).unwrap();
    game
}

#[test]
fn a_buffered_press_is_taken_once_and_only_in_time() {
    for (landing, jumps) in [(1, 1), (7, 1), (8, 0)] {
        for frame in [0.004, TICK, 0.05] {
            let mut game = game_that_lands_in(landing);
            game.step_by(frame, &tap(Key::Space));
            (0..60).for_each(|_| game.step_by(frame, &[]));
            let [update, fixed] = game.0.unique::<Counts>().0;
            assert_eq!(fixed, jumps, "landing in tick {landing}, with frames of {frame} s");
            assert!(frame != TICK || update == jumps, "landing in tick {landing}");
        }
    }
}

#[test]
fn a_press_in_a_pause_or_before_a_switch_of_state_is_not_buffered() {
    let mut game = game_that_lands_in(0);
    game.0.unique::<Time>().paused = true;
    game.step(&tap(Key::Space));
    game.0.unique::<Time>().paused = false;
    (0..3).for_each(|_| drop(game.step(&[])));
    assert_eq!(game.0.unique::<Counts>().0, [0; 2]);

    let mut game = game_that_lands_in(2);
    game.0.add_state(false);
    let leave = |actions: UniqueView<Actions<Act>>, mut state: UniqueViewMut<State<bool>>| {
        if actions.pressed(Jump) {
            state.set(true);
        }
    };
    game.0.during(false).on_update(leave).unwrap();
    game.step(&tap(Key::Space));
    (0..3).for_each(|_| drop(game.step(&[])));
    assert!(game.0.unique::<State<bool>>().get());
    assert_eq!(game.0.unique::<Counts>().0, [0; 2]);
}

#[test]
fn what_a_ui_takes_works_no_action() {
    let mut game = Game::new();
    let ui = |mut input: UniqueViewMut<Input>| {
        input.block(Rect::new(0.0, 0.0, 50.0, 50.0));
        input.consume_key(Key::Space);
    };
    game.0.world.add_unique(Counts::default());
    let count = |actions: UniqueView<Actions<Act>>, mut seen: UniqueViewMut<Counts>| {
        seen.0[0] += u32::from(actions.pressed(Jump) || actions.held(Jump));
    };
    game.0.on_update(ui).unwrap().on_update(count).unwrap();
    game.step(&[KeyDown(Key::Space)]);
    assert_eq!(game.edges(Fire, &[ButtonDown(MouseButton::Left)]), [0; 3]);
    assert!(!game.actions().take_press(Jump, 1.0));
    assert_eq!(game.0.unique::<Counts>().0, [0; 2]);
}

#[test]
fn players_have_their_own_keys_pads_and_rumble() {
    let mut game = Game::new();
    let second = Bindings::new().bind(Jump, Key::Enter).bind(Jump, PadButton::South);
    assert_eq!(game.actions().add_player(second, Pads::One(PAD)), 1);
    let mut jumps = |events: &[InputEvent]| {
        Vec::from_iter(game.step(events).players().iter().map(|player| player.pressed(Jump)))
    };
    assert_eq!(jumps(&tap(Key::Space)), [true, false]);
    assert_eq!(jumps(&tap(Key::Enter)), [false, true]);
    assert_eq!(jumps(&[PadDown(PAD, PadButton::South)]), [false, true]);
    assert_eq!(jumps(&[PadDown(PadId(5), PadButton::South)]), [true, false]);

    let mut rumbles = |events: &[InputEvent]| {
        for (player, strength) in game.actions().players_mut().iter_mut().zip([0.25, 0.5]) {
            player.rumble(Rumble::new(strength, 0.1));
        }
        game.step(events);
        [PadId(5), PAD].map(|id| game.0.unique::<Screen>().take_rumble(id).map(|it| it.strong))
    };
    assert_eq!(rumbles(&[]), [Some(0.25), Some(0.5)]);
    assert_eq!(rumbles(&tap(Key::D)), [None, Some(0.5)], "the first has put the pad down");

    assert!(game.actions().remove_player(1).is_some() && game.actions().remove_player(0).is_none());
    game.step(&[PadUp(PadId(5), PadButton::South), PadUp(PAD, PadButton::South)]);
    assert!(game.step(&[PadDown(PAD, PadButton::South)]).pressed(Jump));
}

#[test]
fn a_prompt_follows_the_device_and_the_layout() {
    let mut game = Game::new();
    let mut prompts = |events: &[InputEvent]| {
        let actions = game.step(events);
        (actions.device(), [Up, Jump, Fire, Map].map(|action| actions.prompt(action)).join("|"))
    };
    assert_eq!(prompts(&[KeyLabel(Key::W, 'z')]), (Device::Keyboard, "Z|Space|Left Mouse|".into()));
    let with_pad = prompts(&[PadDown(PAD, PadButton::North)]);
    assert_eq!(with_pad, (Device::Pad, "Left Stick Up|A|RT|".into()));
}

#[test]
fn a_steady_frame_of_actions_allocates_nothing() {
    let mut game = Game::new();
    let [plain, with_actions] = [&mut Engine::new(), &mut game.0].map(|engine| {
        engine.unique::<Input>().apply(KeyDown(Key::D));
        let mut frames = || (0..5).for_each(|_| engine.step(TICK).unwrap());
        frames();
        allocation_counter::measure(frames).count_total
    });
    assert_eq!(with_actions, plain);
}
