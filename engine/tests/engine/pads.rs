//! Gamepads, from scripted events.

use bowsprite::InputEvent::{FocusLost, PadConnected, PadDisconnected, PadDown, PadMoved, PadUp};
use bowsprite::prelude::*;
use bowsprite::{Pad, PadAxis};

const ONE: PadId = PadId(0);
const TWO: PadId = PadId(3);

#[test]
fn a_tap_is_seen_once_by_updates_and_once_by_fixed_steps() {
    #[derive(Default, Unique)]
    struct Seen([[u32; 2]; 2]);
    fn count<const WHO: usize>(input: UniqueView<Input>, mut seen: UniqueViewMut<Seen>) {
        seen.0[WHO][0] += u32::from(input.any_pad().pressed(PadButton::South));
        seen.0[WHO][1] += u32::from(input.pad(TWO).released(PadButton::South));
    }
    for frame in [0.001, 1.0 / 60.0, 0.07] {
        let mut engine = Engine::new();
        engine.world.add_unique(Seen::default());
        engine.on_update(count::<0>).unwrap();
        engine.on_fixed(count::<1>).unwrap();
        for _ in 0..3 {
            engine.unique::<Input>().apply(PadDown(TWO, PadButton::South));
            engine.unique::<Input>().apply(PadUp(TWO, PadButton::South));
            (0..20).for_each(|_| engine.step(frame).unwrap());
        }
        assert_eq!(engine.unique::<Seen>().0, [[3; 2]; 2], "in frames of {frame} s");
    }
}

#[test]
fn the_dead_zone_is_round_and_leaves_the_whole_range() {
    let stick = |x, y| {
        let mut input = Input::default();
        input.apply(PadMoved(ONE, PadAxis::LeftX, x));
        input.apply(PadMoved(ONE, PadAxis::LeftY, y));
        input.pad(ONE).left_stick()
    };
    for (found, expected) in [
        (stick(0.14, -0.14), Vec2::ZERO),
        (stick(0.36, -0.48), vec2(0.3, -0.4)),
        (stick(1.0, 1.0), Vec2::ONE.normalize()),
        (stick(f32::NEG_INFINITY, f32::NAN), Vec2::NEG_X),
    ] {
        assert!(found.abs_diff_eq(expected, 1e-6), "{found} is not {expected}");
    }
}

#[test]
fn a_trigger_is_a_button_that_does_not_chatter() {
    let mut input = Input::default();
    let held = [0.45, 0.55, 0.45, 0.35, 0.45].map(|pull| {
        input.apply(PadMoved(ONE, PadAxis::RightTrigger, pull));
        input.pad(ONE).held(PadButton::RightTrigger)
    });
    assert_eq!(held, [false, true, true, false, false]);
}

#[test]
fn pads_come_and_go_apart_and_add_up() {
    let mut input = Input::default();
    let ids = |input: &Input| input.pads().map(|(id, _)| id).collect::<Vec<_>>();
    for event in [
        PadConnected(PadId(Pad::MAX as u8)),
        PadMoved(ONE, PadAxis::RightX, 0.5),
        PadDown(ONE, PadButton::Up),
        PadMoved(TWO, PadAxis::RightY, 1.0),
        PadDown(TWO, PadButton::Start),
    ] {
        input.apply(event);
    }
    assert_eq!(ids(&input), [ONE, TWO]);
    assert_eq!((input.any_pad().right_stick(), input.any_pad().dpad()), (Vec2::Y, Vec2::NEG_Y));
    assert!(!input.pad(ONE).held(PadButton::Start));

    input.apply(PadDisconnected(TWO));
    assert!(input.pad(TWO).released(PadButton::Start) && input.any_pad().right_stick().y == 0.0);
    input.apply(FocusLost);
    assert_eq!((input.any_pad().right_stick(), input.any_pad().dpad()), (Vec2::ZERO, Vec2::ZERO));
    assert_eq!(ids(&input), [ONE]);
}
