//! Input that a UI blocks or consumes.

use bowsprite::InputEvent::*;
use bowsprite::prelude::*;
use bowsprite::{PadAxis, TouchId, TouchPhase};

const PAD: PadId = PadId(1);
const FINGER: TouchId = TouchId(4);
const PANEL: Rect = Rect::new(0.0, 0.0, 100.0, 100.0);
const INSIDE: Vec2 = Vec2::splat(50.0);
const OUTSIDE: Vec2 = Vec2::splat(150.0);

/// A press, a hold and a release of one thing on each device.
fn stages(from: Vec2, to: Vec2) -> [Vec<InputEvent>; 3] {
    let push = |by| [PadAxis::LeftX, PadAxis::RightTrigger].map(|axis| PadMoved(PAD, axis, by));
    let down = [KeyDown(Key::Space), ButtonDown(MouseButton::Left), PadDown(PAD, PadButton::South)];
    let up = [KeyUp(Key::Space), ButtonUp(MouseButton::Left), PadUp(PAD, PadButton::South)];
    let begin = [MouseMoved(from), Wheel(Vec2::Y), Touch(FINGER, TouchPhase::Started, from)];
    let go_on = [MouseMoved(to), KeyRepeat(Key::Space), Touch(FINGER, TouchPhase::Moved, to)];
    [
        [&begin[..], &down, &push(0.9)].concat(),
        [&go_on[..], &down[1..], &push(0.7)].concat(),
        [&up[..], &push(0.0), &[Touch(FINGER, TouchPhase::Ended, to)]].concat(),
    ]
}

/// A bit for each of the seven things of which there is any sign.
fn signs(input: &Input) -> u8 {
    let (key, left, pad) = (Key::Space, MouseButton::Left, input.pad(PAD));
    let on_pad = |it| pad.pressed(it) || pad.value(it) > 0.0 || pad.held(it) || pad.released(it);
    let signs = [
        input.pressed(key) || input.held(key) || input.repeated(key) || input.released(key),
        input.button_pressed(left) || input.button_held(left) || input.button_released(left),
        input.wheel() != Vec2::ZERO,
        !input.touches().is_empty(),
        on_pad(PadButton::South),
        on_pad(PadButton::LeftStickRight),
        on_pad(PadButton::RightTrigger),
    ];
    signs.into_iter().rev().fold(0, |bits, sign| bits << 1 | u8::from(sign))
}

const ALL: u8 = 127;

#[derive(Default, Unique)]
struct Seen {
    update: u8,
    fixed: u8,
    raw: u8,
    /// What the UI does in the next frame, and only then.
    claim: Option<fn(&mut Input)>,
}

fn game() -> Engine {
    let mut engine = Engine::new();
    engine.world.add_unique(Seen::default());
    let ui = |mut input: UniqueViewMut<Input>, mut seen: UniqueViewMut<Seen>| {
        seen.claim.take().inspect(|claim| claim(&mut input));
        seen.raw |= signs(input.raw());
    };
    let update = |input: UniqueView<Input>, mut it: UniqueViewMut<Seen>| it.update |= signs(&input);
    let fixed = |input: UniqueView<Input>, mut it: UniqueViewMut<Seen>| it.fixed |= signs(&input);
    engine.on_update(ui).unwrap().on_update(update).unwrap().on_fixed(fixed).unwrap();
    engine
}

/// Gives what the update systems, the fixed ones and the UI have seen since the last call.
fn play(engine: &mut Engine, stages: &[Vec<InputEvent>], frame: f64) -> [u8; 3] {
    for events in stages {
        events.iter().for_each(|&event| engine.unique::<Input>().apply(event));
        engine.step(frame).unwrap();
    }
    let Seen { update, fixed, raw, .. } = std::mem::take(&mut *engine.unique::<Seen>());
    [update, fixed, raw]
}

fn block(input: &mut Input) {
    input.block(PANEL);
    input.block_keys();
    input.block_pads();
}

fn consume(input: &mut Input) {
    input.consume_key(Key::Space);
    input.consume_button(MouseButton::Left);
    input.consume_wheel();
    input.consume_touch(FINGER);
    input.consume_pad_button(PAD, PadButton::South);
    input.consume_pad_button(None, PadButton::LeftStickRight);
    input.consume_pad_button(None, PadButton::RightTrigger);
}

#[test]
fn a_blocked_press_is_hidden_whole_even_after_the_block_and_the_next_is_not() {
    let mut engine = game();
    engine.unique::<Seen>().claim = Some(block);
    play(&mut engine, &[vec![]], 0.02);
    assert!([INSIDE, OUTSIDE].map(|at| engine.unique::<Input>().is_blocked(at)) == [true, false]);
    assert_eq!(play(&mut engine, &stages(INSIDE, OUTSIDE), 0.02), [0, 0, ALL]);
    assert_eq!(play(&mut engine, &stages(INSIDE, OUTSIDE), 0.02), [ALL; 3]);
}

#[test]
fn a_block_takes_only_what_it_names() {
    let mut engine = game();
    engine.unique::<Input>().block(PANEL);
    engine.unique::<Input>().block_key(Key::Enter);
    engine.unique::<Input>().block_pad_button(PadButton::South);
    let seen = ALL & !16;
    assert_eq!(play(&mut engine, &stages(OUTSIDE, INSIDE), 0.02), [seen, seen, ALL]);
}

#[test]
fn what_was_down_before_a_block_is_still_released() {
    let mut engine = game();
    let [down, held, up] = stages(OUTSIDE, INSIDE);
    play(&mut engine, &[down], 0.02);
    engine.unique::<Seen>().claim = Some(block);
    play(&mut engine, &[held], 0.02);
    let without_wheel = ALL & !4;
    assert_eq!(play(&mut engine, &[up], 0.02), [without_wheel; 3]);
    assert_eq!(play(&mut engine, &[vec![]], 0.02), [0; 3]);
}

#[test]
fn a_consumed_press_is_hidden_whole_from_later_systems_and_later_fixed_steps() {
    let [down, held, up] = stages(INSIDE, OUTSIDE);
    // In the short frame no fixed step runs before the UI, and in the long one a step does.
    for (frame, before) in [(0.001, 0), (0.02, ALL)] {
        let mut engine = game();
        engine.unique::<Seen>().claim = Some(consume);
        assert_eq!(play(&mut engine, std::slice::from_ref(&down), frame), [0, before, ALL]);
        assert_eq!(play(&mut engine, &[held.clone(), up.clone()], 0.02), [0, 0, ALL & !4]);
        assert_eq!(play(&mut engine, &stages(INSIDE, OUTSIDE), 0.02), [ALL; 3]);
    }
}

#[test]
fn what_is_swallowed_is_hidden_from_the_ui_too() {
    let mut engine = game();
    engine.unique::<Seen>().claim = Some(Input::swallow);
    let [down, held, up] = stages(INSIDE, OUTSIDE);
    assert_eq!(play(&mut engine, &[down], 0.001), [4, 0, 4]);
    assert_eq!(play(&mut engine, &[held, up], 0.02), [0, 4, 0]);
    assert_eq!(play(&mut engine, &stages(INSIDE, OUTSIDE), 0.02), [ALL; 3]);
}
