//! Turns the keyboard, a gamepad, the mouse and fingers into what the player means.

use bowsprite::prelude::*;

use super::Phase;
use super::ui::Layout;
use crate::pointer::Pointer;

/// How far a drag goes for full speed, in points.
pub const STICK_REACH: f32 = 40.0;

/// What the player or the autoplayer wants of the hero in this fixed step.
#[derive(Default, Unique)]
pub struct Intent {
    /// At most 1 long.
    pub walk: Vec2,
    pub dash: bool,
    /// The middle of the stick that a drag makes, in points.
    pub anchor: Option<Vec2>,
}

/// A fixed system sees each press once, however the steps fall into frames.
pub fn steer(input: UniqueView<Input>, mut intent: UniqueViewMut<Intent>) {
    let (pad, fingers) = (input.any_pad(), input.touches());
    let arrows = vec2(input.axis(Key::Left, Key::Right), input.axis(Key::Up, Key::Down));
    let letters = vec2(input.axis(Key::A, Key::D), input.axis(Key::W, Key::S));

    let finger = fingers.first().filter(|it| !it.ended).map(|it| it.position);
    let held = finger.or(input.button_held(MouseButton::Left).then(|| input.mouse()));
    // The stick starts under the finger, and trails behind one that goes further than its reach.
    intent.anchor = held.map(|at| at.move_towards(intent.anchor.unwrap_or(at), STICK_REACH));
    let drag = held.zip(intent.anchor).map_or(Vec2::ZERO, |(at, from)| (at - from) / STICK_REACH);

    intent.walk = (arrows + letters + pad.left_stick() + pad.dpad() + drag).clamp_length_max(1.0);
    intent.dash = input.pressed(Key::Space)
        || pad.pressed(PadButton::South)
        || input.button_pressed(MouseButton::Right)
        || fingers.iter().skip(1).any(|it| it.started);
}

pub fn pause(
    input: UniqueView<Input>,
    screen: UniqueView<Screen>,
    mut phase: UniqueViewMut<State<Phase>>,
) {
    let (wish, layout) = (MenuWish::read(&input), Layout::of(&screen));
    let on_button = |at| layout.pause_button().contains(at / layout.unit);
    if wish.back || wish.tap.is_some_and(on_button) {
        phase.set(Phase::Paused);
    }
}

/// What the player wants of a menu in this frame. Places are in points.
pub struct MenuWish {
    /// Up is -1 and down is 1.
    pub step: isize,
    /// The same for a stick, which stays where it is pushed.
    pub lean: isize,
    pub confirm: bool,
    pub back: bool,
    pub hover: Option<Vec2>,
    pub tap: Option<Vec2>,
}

impl MenuWish {
    pub fn read(input: &Input) -> Self {
        let (pad, pointer) = (input.any_pad(), Pointer::read(input));
        let any = |keys: [Key; 2], button| {
            keys.iter().any(|&it| input.pressed(it)) || pad.pressed(button)
        };
        let up = any([Key::Up, Key::W], PadButton::Up);
        let down = any([Key::Down, Key::S], PadButton::Down);
        Self {
            step: isize::from(down) - isize::from(up),
            lean: pad.left_stick().y.round() as isize,
            confirm: any([Key::Enter, Key::Space], PadButton::South),
            back: any([Key::Escape, Key::P], PadButton::Start),
            hover: pointer.filter(|it| it.delta != Vec2::ZERO).map(|it| it.position),
            tap: pointer.filter(|it| it.pressed).map(|it| it.position),
        }
    }
}
