//! A stick and buttons on the screen.
//!
//! A finger belongs to the control where it came down, so this keeps no state of its own.

use super::Action;
use super::state::Reading;
use crate::{Align, Canvas, Color, FrameId, Input, Layer, Pad, Rect, TextStyle, Touch, Vec2};

/// Left, right, up and down.
const DIRECTIONS: [Vec2; 4] = [Vec2::NEG_X, Vec2::X, Vec2::NEG_Y, Vec2::Y];

/// A stick or a button on the screen. See [`Actions::touch`](super::Actions::touch).
#[derive(Clone, Debug)]
#[must_use]
pub struct TouchControl<A> {
    kind: Kind<A>,
    /// A fraction of the screen, and points from there. A button has none until it is added.
    place: Option<(Vec2, Vec2)>,
    radius: f32,
    is_anywhere: bool,
    image: Option<FrameId>,
    knob: Option<FrameId>,
}

#[derive(Clone, Debug)]
enum Kind<A> {
    Button(A, String),
    /// An action for each of [`DIRECTIONS`].
    Stick([Option<A>; 4]),
}

impl<A: Action> TouchControl<A> {
    /// A round button with a short label. Buttons fill the bottom right corner, two to a row.
    pub fn button(action: A, label: impl Into<String>) -> Self {
        let kind = Kind::Button(action, label.into());
        Self { kind, place: None, radius: 36.0, is_anywhere: false, image: None, knob: None }
    }

    /// A stick for left, right, up and down, at the bottom left. Its centre is wherever the thumb
    /// comes down, within twice its radius.
    pub fn stick(actions: [A; 4]) -> Self {
        Self::stick_of(actions.map(Some))
    }

    /// As [`TouchControl::stick`], for a game with no up or down.
    pub fn horizontal_stick(left: A, right: A) -> Self {
        Self::stick_of([Some(left), Some(right), None, None])
    }

    fn stick_of(actions: [Option<A>; 4]) -> Self {
        let place = Some((Vec2::Y, Vec2::new(100.0, -100.0)));
        let kind = Kind::Stick(actions);
        Self { kind, place, radius: 56.0, is_anywhere: false, image: None, knob: None }
    }

    /// Puts its centre some points from an anchor, which goes from (0, 0) at the screen's top left
    /// to (1, 1) at its bottom right.
    pub fn at(self, anchor: Vec2, offset: Vec2) -> Self {
        Self { place: Some((anchor, offset)), ..self }
    }

    /// In points, and at least 1. A button has 36, and a stick 56.
    pub fn radius(self, radius: f32) -> Self {
        Self { radius: radius.max(1.0), ..self }
    }

    /// It also takes each finger that lands on no other control, so a stick serves either hand.
    pub fn anywhere(self) -> Self {
        Self { is_anywhere: true, ..self }
    }

    /// Draws an image in place of the plain disc.
    pub fn image(self, frame: FrameId) -> Self {
        Self { image: Some(frame), ..self }
    }

    /// Draws an image in place of a stick's plain knob.
    pub fn knob(self, frame: FrameId) -> Self {
        Self { knob: Some(frame), ..self }
    }

    fn center(&self, screen: Vec2) -> Vec2 {
        let (anchor, offset) = self.place.unwrap_or_default();
        anchor * screen + offset
    }

    /// Each action, with its direction if it is a stick's.
    fn actions(&self) -> impl Iterator<Item = (A, Option<Vec2>)> {
        let (button, stick) = match self.kind {
            Kind::Button(action, _) => (Some((action, None)), [None; 4]),
            Kind::Stick(actions) => (None, actions),
        };
        let stick = stick.into_iter().zip(DIRECTIONS);
        button.into_iter().chain(stick.filter_map(|(action, way)| Some((action?, Some(way)))))
    }

    /// How far a thumb is from where it came down, in radii and at most 1.
    fn push(&self, offset: Vec2) -> Vec2 {
        let is_horizontal = matches!(self.kind, Kind::Stick([.., None]));
        let offset = if is_horizontal { offset.with_y(0.0) } else { offset };
        (offset / self.radius).clamp_length_max(1.0)
    }

    /// A stick has the dead zone of a pad's, and is down past half way.
    fn read(&self, touch: &Touch, direction: Option<Vec2>) -> Reading {
        let is_down = !touch.ended;
        let Some(direction) = direction else {
            let (pressed, released) = (touch.started, touch.ended);
            return Reading { held: is_down, pressed, released, value: is_down.into() };
        };
        let offset = touch.position - touch.origin;
        let [was, is] = [offset - touch.delta, offset].map(|it| self.push(it).dot(direction) > 0.5);
        let (way, length) = self.push(offset).normalize_and_length();
        let length = ((length - Pad::DEAD_ZONE) / (1.0 - Pad::DEAD_ZONE)).max(0.0);
        Reading {
            held: is && is_down,
            pressed: is && !was,
            released: (was || is) && !(is && is_down),
            value: if is_down { (way.dot(direction) * length).clamp(0.0, 1.0) } else { 0.0 },
        }
    }
}

#[derive(Clone, Debug)]
pub(super) struct TouchControls<A> {
    list: Vec<TouchControl<A>>,
    /// How many buttons came with no place of their own.
    in_corner: usize,
    pub layer: Layer,
    pub is_enabled: bool,
    /// `is_enabled` as the last step began and as this one did, for updates and for fixed steps.
    enabled_in: [[bool; 2]; 2],
    is_fixed: bool,
    /// In points.
    pub screen: Vec2,
}

impl<A> Default for TouchControls<A> {
    fn default() -> Self {
        let layer = Layer::new(32_000).on_screen();
        Self {
            list: Vec::new(),
            in_corner: 0,
            layer,
            is_enabled: true,
            enabled_in: [[true; 2]; 2],
            is_fixed: false,
            screen: Vec2::ZERO,
        }
    }
}

impl<A: Action> TouchControls<A> {
    pub fn push(&mut self, mut control: TouchControl<A>) {
        if control.place.is_none() {
            let cell = Vec2::new((self.in_corner % 2) as f32, (self.in_corner / 2) as f32);
            control.place = Some((Vec2::ONE, -64.0 - 88.0 * cell));
            self.in_corner += 1;
        }
        self.list.push(control);
    }

    /// Call it before each read. A switch waits for a new step, so that all its systems see the release.
    pub fn set_step(&mut self, is_fixed: bool, is_new: bool) {
        self.is_fixed = is_fixed;
        if is_new {
            let enabled = &mut self.enabled_in[usize::from(is_fixed)];
            *enabled = [enabled[1], self.is_enabled];
        }
    }

    pub fn actions(&self) -> impl Iterator<Item = A> {
        self.list.iter().flat_map(TouchControl::actions).map(|(action, _)| action)
    }

    pub fn label(&self, action: A) -> Option<&str> {
        self.list.iter().find_map(|control| match &control.kind {
            Kind::Button(own, label) if *own == action && !label.is_empty() => Some(&**label),
            _ => None,
        })
    }

    /// The place in the list of the control that a finger gets there: the nearest for its reach.
    /// A thumb hides what it presses, so a button reaches a quarter past its edge.
    pub fn at(&self, point: Vec2) -> Option<usize> {
        let distances = self.list.iter().map(|control| {
            let reach = if matches!(control.kind, Kind::Button(..)) { 1.25 } else { 2.0 };
            point.distance(control.center(self.screen)) / (control.radius * reach)
        });
        let within = distances.enumerate().filter(|(_, distance)| *distance <= 1.0);
        let nearest = within.min_by(|a, b| a.1.total_cmp(&b.1)).map(|it| it.0);
        nearest.or_else(|| self.list.iter().position(|it| it.is_anywhere))
    }

    /// One for each finger that works the action.
    pub fn read(&self, action: A, input: &Input) -> impl Iterator<Item = Reading> {
        let [was_enabled, is_enabled] = self.enabled_in[usize::from(self.is_fixed)];
        let fingers = input.touches().iter().filter(move |_| was_enabled || is_enabled);
        let fingers = fingers.filter_map(|touch| Some((touch, &self.list[self.at(touch.origin)?])));
        fingers.flat_map(move |(touch, control)| {
            let own = control.actions().filter(move |(own, _)| *own == action);
            own.map(move |(_, direction)| {
                let now = control.read(touch, direction);
                let was_held = (now.held || now.released) && !now.pressed;
                if is_enabled { now } else { Reading { released: was_held, ..Reading::default() } }
            })
        })
    }

    pub fn draw(&self, input: &Input, canvas: &mut Canvas) {
        for (place, control) in self.list.iter().enumerate().filter(|_| self.is_enabled) {
            let is_own = |touch: &&Touch| !touch.ended && self.at(touch.origin) == Some(place);
            let finger = input.touches().iter().find(is_own);
            let rest = control.center(self.screen);
            // A UI covers it, so it could not be pressed.
            if finger.is_none() && input.is_blocked(rest) {
                continue;
            }
            let (mut pen, radius) = (canvas.on(self.layer), control.radius);
            let strength = if finger.is_some() { 1.0 } else { 0.6 };
            // Dark under light, so that it shows on any picture.
            let mut disc = |image: Option<FrameId>, center, radius: f32| {
                if let Some(frame) = image {
                    let area = Rect::centered(center, Vec2::splat(2.0 * radius));
                    return pen.image(frame, area, Color::WHITE.with_alpha(strength));
                }
                pen.circle(center, radius, Color::BLACK.with_alpha(0.35));
                pen.circle(center, radius * 0.92, Color::WHITE.with_alpha(0.45 * strength));
            };
            if let Kind::Button(_, label) = &control.kind {
                disc(control.image, rest, radius);
                let style = TextStyle::new(16.0).align(Align::Center).outline(2.0, Color::BLACK);
                pen.text(label, rest, style);
            } else {
                let center = finger.map_or(rest, |touch| touch.origin);
                let push = control.push(finger.map_or(Vec2::ZERO, |touch| touch.position - center));
                disc(control.image, center, radius);
                disc(control.knob, center + push * radius, radius * 0.45);
            }
        }
    }
}
