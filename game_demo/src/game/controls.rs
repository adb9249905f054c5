//! Turns the keyboard, a gamepad, the mouse and fingers into what the player means.

use bowsprite::TouchId;
use bowsprite::prelude::*;

use super::Phase;
use super::ui::Layout;
use crate::pointer::{self, Pointer};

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
    /// The finger that makes it.
    finger: Option<TouchId>,
}

/// A drag from before a menu must not steer the press that closes it.
pub fn let_go(mut intent: UniqueViewMut<Intent>) {
    *intent = Intent::default();
}

/// A fixed system sees each press once, however the steps fall into frames.
pub fn steer(
    input: UniqueView<Input>,
    screen: UniqueView<Screen>,
    mut intent: UniqueViewMut<Intent>,
) {
    let (pad, fingers) = (input.any_pad(), input.touches());
    let arrows = vec2(input.axis(Key::Left, Key::Right), input.axis(Key::Up, Key::Down));
    let letters = vec2(input.axis(Key::A, Key::D), input.axis(Key::W, Key::S));

    let finger = fingers.first().filter(|it| !it.ended);
    let id = finger.map(|it| it.id);
    if std::mem::replace(&mut intent.finger, id) != id {
        intent.anchor = None;
    }
    let held = finger
        .map(|it| it.position)
        .or(input.button_held(MouseButton::Left).then(|| input.mouse()));
    // The stick starts under the finger, and trails behind one that goes further than its reach.
    intent.anchor = held.map(|at| at.move_towards(intent.anchor.unwrap_or(at), STICK_REACH));
    let drag = held.zip(intent.anchor).map_or(Vec2::ZERO, |(at, from)| (at - from) / STICK_REACH);

    intent.walk = (arrows + letters + pad.left_stick() + pad.dpad() + drag).clamp_length_max(1.0);
    intent.dash = input.pressed(Key::Space)
        || pad.pressed(PadButton::South)
        || input.button_pressed(MouseButton::Right)
        || fingers.iter().skip(1).any(|it| it.started && !is_on_pause(it.position, &screen));
}

fn is_on_pause(point: Vec2, screen: &Screen) -> bool {
    let layout = Layout::of(screen);
    layout.pause_button().contains(point / layout.unit)
}

pub fn pause(
    input: UniqueView<Input>,
    screen: UniqueView<Screen>,
    mut phase: UniqueViewMut<State<Phase>>,
) {
    if MenuWish::read(&input).back || pointer::taps(&input).any(|at| is_on_pause(at, &screen)) {
        phase.set(Phase::Paused);
    }
}

/// What the player wants of a menu in this frame. Places are in points.
pub struct MenuWish {
    /// Up is -1 and down is 1.
    pub step: isize,
    /// The same for a stick, which stays where it is pushed.
    pub lean: isize,
    /// By a key that means nothing in a fight.
    pub confirm: bool,
    /// By a key or button that dashes in a fight.
    pub confirm_or_dash: bool,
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
            confirm: input.pressed(Key::Enter),
            confirm_or_dash: input.pressed(Key::Space) || pad.pressed(PadButton::South),
            back: any([Key::Escape, Key::P], PadButton::Start),
            hover: pointer.filter(|it| it.delta != Vec2::ZERO).map(|it| it.position),
            tap: pointer::taps(input).last(),
        }
    }
}
