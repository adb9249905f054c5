//! The mouse and the fingers. Each has a hold of its own on what it came down on.

use glam::Vec2;

use super::editor::Edit;
use super::paint::{FIELD_PADDING, KNOB_WIDTH};
use super::scroll::BAR_STRIP;
use super::tree::{Id, Kind};
use super::{Device, Event, Ui};
use crate::{Assets, Input, MouseButton, Rect, TouchId};

/// How far a finger moves, in units, before it is dragging and not tapping.
const SLOP: f32 = 10.0;
/// The units that a notch of the wheel scrolls.
const NOTCH: f32 = 52.0;

#[derive(Clone, Copy)]
pub(super) struct Hold {
    /// `None` for the mouse.
    touch: Option<TouchId>,
    /// Dropped for good once it vanishes, is disabled or is covered by a menu.
    control: Option<Id>,
    scroller: Option<Id>,
    origin: Vec2,
    last: Vec2,
    grip: Grip,
    /// Of a scroll, smoothed.
    velocity: f32,
}

#[derive(Clone, Copy, PartialEq)]
enum Grip {
    /// A click, if it ends on the control.
    Press,
    /// The track as it was when it was taken. If it moved with its value, the value would oscillate.
    Slider(Rect),
    Selection,
    Contents,
    ScrollBar,
}

impl Ui {
    pub(super) fn read_pointers(&mut self, input: &Input, assets: &Assets, seconds: f32) {
        let (left, mouse) = (MouseButton::Left, input.mouse() / self.scale);
        let has_moved = input.mouse_delta() != Vec2::ZERO;
        if has_moved || input.button_pressed(left) || input.wheel() != Vec2::ZERO {
            self.device = Device::Mouse;
        }
        let is_cancelled = input.button_cancelled(left);
        if is_cancelled {
            self.holds.retain(|hold| hold.touch.is_some());
        }
        let has_ended = input.button_released(left) || !input.button_held(left);
        self.drag(None, (mouse, has_ended), assets, seconds);
        // A button that is down after a cancelled press has been pressed anew.
        if input.button_pressed(left) && (!is_cancelled || input.button_held(left)) {
            self.press(None, mouse, assets);
            self.drag(None, (mouse, !input.button_held(left)), assets, seconds);
        }
        for touch in input.touches() {
            if touch.cancelled {
                self.holds.retain(|hold| hold.touch != Some(touch.id));
                continue;
            }
            if touch.started {
                self.device = Device::Touch;
                self.press(Some(touch.id), touch.origin / self.scale, assets);
            }
            self.drag(Some(touch.id), (touch.position / self.scale, touch.ended), assets, seconds);
        }
        let is_down = |id| input.touches().iter().any(|touch| touch.id == id);
        self.holds.retain(|hold| hold.touch.is_none_or(is_down));

        let hit = self.shown.hit(mouse).filter(|_| self.device == Device::Mouse);
        let is_free = self.holds.is_empty();
        let control = self.control_at(mouse).filter(|_| hit.is_some() && is_free);
        self.hovered = control.and_then(|at| self.shown.nodes[at].id);
        if let Some(at) = control.filter(|_| has_moved && self.editor.id.is_none()) {
            self.focus.move_to(&self.shown, at);
        }
        if let Some(at) = hit {
            self.shown.scroll_by(at, -input.wheel().y * NOTCH);
        }
    }

    /// Whether a pointer would click a control by lifting now.
    pub(super) fn is_held(&self, id: Option<Id>) -> bool {
        self.holds
            .iter()
            .filter(|hold| hold.control == id && hold.grip == Grip::Press)
            .any(|hold| self.control_at(hold.last).is_some_and(|at| self.shown.nodes[at].id == id))
    }

    fn control_at(&self, point: Vec2) -> Option<usize> {
        self.shown.control_of(self.shown.hit(point)?).filter(|&at| self.shown.is_live(at))
    }

    /// Whether a point is on the part of a control that shows its value, and not on its label.
    fn is_on_field(&self, control: usize, point: Vec2) -> bool {
        let rect = self.shown.field(control).map(|at| self.shown.places[at].rect);
        rect.is_some_and(|rect| rect.expanded(Vec2::splat(8.0)).contains(point))
    }

    fn press(&mut self, touch: Option<TouchId>, point: Vec2, assets: &Assets) {
        self.guard.note(self.now, Some(point * self.scale));
        let (hit, control) = (self.shown.hit(point), self.control_at(point));
        let id_of = |at: Option<usize>| at.and_then(|at| self.shown.nodes[at].id);
        if id_of(control) != self.editor.id && !(self.keyboard.is_open && hit.is_some()) {
            self.editor.id = None;
        }
        let Some(hit) = hit else { return };
        let (control, scroller) =
            (control.filter(|&at| self.admits(at)), self.shown.scrollers(hit).next());
        let mut hold = Hold {
            touch,
            control: id_of(control),
            scroller: id_of(scroller),
            origin: point,
            last: point,
            grip: Grip::Press,
            velocity: 0.0,
        };
        if let Some(place) = scroller.map(|at| &mut self.shown.places[at]) {
            // A touch that stops a fling presses nothing.
            if std::mem::take(&mut place.memory.velocity).abs() > 100.0 && touch.is_some() {
                (hold.grip, hold.control) = (Grip::Contents, None);
            } else if touch.is_none() && point.x >= place.rect.max.x - BAR_STRIP {
                (hold.grip, hold.control) = (Grip::ScrollBar, None);
                let (thumb, _) = place.thumb();
                if !(thumb.min.y..=thumb.max.y).contains(&point.y) {
                    hold.last = thumb.center();
                }
            }
        }
        if let Some(at) = control.filter(|_| hold.control.is_some()) {
            self.focus.move_to(&self.shown, at);
            let is_field = self.shown.field_kind(at) == Some(&Kind::Field);
            if touch.is_none() && is_field && self.editor.composing.is_empty() {
                hold.grip = Grip::Selection;
                self.place_caret(at, point, false, assets);
            }
        }
        self.holds.push(hold);
    }

    fn drag(
        &mut self,
        touch: Option<TouchId>,
        (point, has_ended): (Vec2, bool),
        assets: &Assets,
        seconds: f32,
    ) {
        let Some(index) = self.holds.iter().position(|hold| hold.touch == touch) else { return };
        let mut hold = self.holds.swap_remove(index);
        let [control, scroller] = [hold.control, hold.scroller]
            .map(|id| self.shown.index(id).filter(|&at| self.shown.is_live(at)));
        let (moved, step) = ((point - hold.origin).abs(), point.y - hold.last.y);
        if hold.grip == Grip::Press {
            // A finger in a scroller has to show which way it is going before it moves a slider.
            let may_scroll = touch.is_some() && scroller.is_some();
            let field = control.filter(|&at| self.is_on_field(at, hold.origin));
            let field = field.and_then(|at| self.shown.field(at));
            let track = field.filter(|&at| matches!(self.shown.nodes[at].kind, Kind::Track(_)));
            if may_scroll && moved.y > SLOP.max(moved.x) {
                hold.grip = Grip::Contents;
            } else if let Some(at) = track
                && (!may_scroll || has_ended || moved.x > SLOP)
            {
                hold.grip = Grip::Slider(self.shown.places[at].rect);
            }
        }
        match (hold.grip, control, scroller) {
            (Grip::Press, Some(at), _) if has_ended && self.control_at(point) == Some(at) => {
                self.click(at, point, assets);
            }
            (Grip::Slider(track), Some(at), _) => {
                let along =
                    (point.x - track.min.x - KNOB_WIDTH / 2.0) / (track.size().x - KNOB_WIDTH);
                self.send(at, Event::Slide(along));
            }
            (Grip::Selection, Some(at), _) if point != hold.last => {
                self.place_caret(at, point, true, assets);
            }
            (Grip::Contents, _, Some(at)) => {
                self.shown.scroll_by(at, -step);
                if seconds > 0.0 {
                    hold.velocity += (-step / seconds - hold.velocity) * (seconds * 20.0).min(1.0);
                }
                self.shown.places[at].memory.velocity = if has_ended { hold.velocity } else { 0.0 };
            }
            (Grip::ScrollBar, _, Some(at)) => {
                let place = &mut self.shown.places[at];
                place.scroll_by(step * place.overflow / place.thumb().1.max(1.0));
            }
            _ => {}
        }
        if !has_ended {
            self.holds.push(Hold { last: point, control: control.and(hold.control), ..hold });
        }
    }

    fn click(&mut self, at: usize, point: Vec2, assets: &Assets) {
        match self
            .shown
            .field(at)
            .map(|field| (&self.shown.nodes[field].kind, self.shown.places[field].rect))
        {
            Some((Kind::Chooser(_), rect))
                if self.is_on_field(at, point) && point.x < rect.center().x =>
            {
                self.send(at, Event::Step(-1));
            }
            Some((Kind::Field, _)) => self.place_caret(at, point, false, assets),
            _ => self.activate(at),
        }
    }

    /// Starts the typing in a text field, if need be. It does nothing while there is unfinished text,
    /// which the input method gives up only after a frame with no field.
    fn place_caret(&mut self, control: usize, point: Vec2, selects: bool, assets: &Assets) {
        if !self.editor.composing.is_empty() {
            return;
        }
        if !selects {
            self.start_typing(control, false);
        }
        let is_placed = self.editor.id == self.shown.nodes[control].id
            && (selects || self.is_on_field(control, point));
        if let Some(field) = self.shown.field(control).filter(|_| is_placed) {
            let x =
                point.x - self.shown.places[field].rect.min.x - FIELD_PADDING + self.editor.scroll;
            self.measure_field(field, assets);
            let to = self.editor.line.boundary_near(x);
            self.send(control, Event::Edit(Edit::Place { to, selects }));
        }
    }
}
