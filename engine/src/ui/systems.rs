//! The UI's two systems, one on each side of the game's, and what any device does to a widget.

use glam::Vec2;
use shipyard::{UniqueView, UniqueViewMut};

use super::editor::Edit;
use super::focus::mark_stops;
use super::layout::Layout;
use super::paint::Painter;
use super::tree::{Kind, Memory};
use super::{Device, Event, Ui};
use crate::{Assets, Canvas, Input, Rect, Screen, Time};

/// The seconds that a switch's knob takes to cross.
const SWITCH_TIME: f32 = 0.1;

/// Turns this frame's input into events for the widgets that the player sees.
pub(super) fn read(
    mut ui: UniqueViewMut<Ui>,
    (input, time, assets): (UniqueView<Input>, UniqueView<Time>, UniqueView<Assets>),
) {
    let ui = &mut *ui;
    if std::mem::replace(&mut ui.is_mid_frame, true) {
        // A system failed in the last frame, so its widgets were never shown.
        ui.building.clear();
    }
    ui.now += f64::from(time.real_delta);
    ui.focus.has_moved = false;
    ui.events.clear();
    ui.events.extend(ui.keyboard.pending.take());
    for place in ui.shown.places.iter_mut().filter(|place| place.memory.velocity != 0.0) {
        place.coast(time.real_delta);
    }
    ui.read_keys(input.raw());
    let field = ui.shown.index(ui.editor.id);
    ui.read_pointers(input.raw(), &assets, time.real_delta);
    // A press elsewhere keeps the unfinished text: in Korean, and on many phones, the last word.
    if let Some(at) = field.filter(|_| ui.editor.id.is_none()) {
        input.raw().composing().chars().for_each(|it| ui.send(at, Event::Edit(Edit::Insert(it))));
    }
}

/// Lays out and draws the widgets that the game has declared, and blocks the input that is theirs.
pub(super) fn show(
    mut ui: UniqueViewMut<Ui>,
    (time, assets): (UniqueView<Time>, UniqueView<Assets>),
    (mut input, mut screen): (UniqueViewMut<Input>, UniqueViewMut<Screen>),
    mut canvas: UniqueViewMut<Canvas>,
) {
    let ui = &mut *ui;
    ui.is_mid_frame = false;
    ui.building.finish();
    let field = ui.building.index(ui.editor.id).filter(|&at| ui.building.is_live(at));
    ui.editor.id = ui.editor.id.filter(|_| field.is_some());
    ui.keyboard.is_open &= field.is_some();
    if let Some(field) = field.filter(|_| ui.keyboard.is_open) {
        ui.declare_keyboard(field);
        ui.building.finish();
    }
    ui.scale = scale_of(&screen, ui.design_size);
    ui.lay_out(&assets, screen.size(), time.real_delta);
    ui.follow_caret(&assets);
    Painter { ui, canvas: &mut canvas, assets: &assets, screen: &screen }.paint();

    ui.block_pointers(&mut input);
    ui.block_keys(&mut input);
    if let Some(field) = ui.shown.index(ui.editor.id).and_then(|at| ui.shown.field(at)) {
        screen.want_text(ui.to_points(ui.shown.places[field].rect));
    }
    if let Some(text) = ui.editor.copied.take() {
        screen.copy(text);
    }
}

/// A pixel of the default font and skin is 2 units, and is kept a whole number of the screen's.
fn scale_of(screen: &Screen, design_size: Vec2) -> f32 {
    let (fit, pixels) = ((screen.size() / design_size).min_element(), 2.0 * screen.scale());
    let fit = if fit.is_finite() { fit } else { 1.0 };
    (fit * pixels + 1e-3).floor().max((pixels - 1e-3).ceil()).max(pixels) / pixels
}

impl Ui {
    /// Makes the declared widgets the shown ones.
    fn lay_out(&mut self, assets: &Assets, screen: Vec2, seconds: f32) {
        let (skin, scale) = (self.skin, self.scale);
        let (screen, min_target) = (screen / scale, Self::MIN_TARGET / scale);
        let layout = Layout { skin: &skin, assets, screen, min_target, scale };
        layout.measure(&mut self.building, &self.shown);
        self.remember(seconds);
        std::mem::swap(&mut self.building, &mut self.shown);
        self.building.clear();
        layout.arrange(&mut self.shown);
        mark_stops(&mut self.shown);
        if self.focus.settle(&self.shown) || self.focus.id.is_none() {
            self.repeat.0 = None;
        }
        // A field stays in view while it is typed in, though a phone's keyboard shrinks the screen.
        let revealed = self.focus.id.filter(|_| self.focus.wants_reveal).or(self.editor.id);
        if let Some(at) = self.shown.index(revealed) {
            self.shown.reveal(at, &skin);
            layout.arrange(&mut self.shown);
        }
        self.focus.wants_reveal = false;
        let tree = &self.shown;
        let asks = |&at: &usize| tree.nodes[at].wants_focus && tree.places[at].memory.is_new;
        let is_field = |&at: &usize| tree.field_kind(at) == Some(&Kind::Field) && tree.is_live(at);
        if let Some(at) = (0..tree.nodes.len()).filter(asks).find(is_field) {
            self.start_typing(at, self.device == Device::Pad);
        }
    }

    /// Hands each widget its memory from the last frame.
    fn remember(&mut self, seconds: f32) {
        let (old, new) = (&self.shown, &mut self.building);
        for at in 0..new.nodes.len() {
            let is_on = f32::from(new.field_kind(at) == Some(&Kind::Switch(true)));
            let fresh = Memory { born: self.now, is_new: true, travel: is_on, ..Memory::default() };
            new.places[at].memory = old.index(new.nodes[at].id).map_or(fresh, |before| {
                let Memory { born, travel, .. } = old.places[before].memory;
                let most = seconds / SWITCH_TIME;
                Memory {
                    // A menu that another uncovers is as new to the player as one that opens.
                    born: if old.is_live(before) { born } else { self.now },
                    is_new: false,
                    travel: travel + (is_on - travel).min(most).max(-most),
                    ..old.places[before].memory
                }
            });
        }
    }

    fn block_pointers(&self, input: &mut Input) {
        let tree = &self.shown;
        if tree.top_menu().is_some() {
            return input.block(Rect { min: Vec2::MIN, max: Vec2::MAX });
        }
        let is_outermost =
            |&at: &usize| tree.ancestors(at).filter(|&at| tree.is_solid(at)).eq([at]);
        let areas =
            (0..tree.nodes.len()).filter(is_outermost).filter_map(|at| tree.places[at].visible());
        areas.for_each(|area| input.block(self.to_points(area)));
    }

    /// Whether the latest press counts for a widget.
    pub(super) fn admits(&self, at: usize) -> bool {
        self.guard.admits(self.shown.places[at].memory.born, self.now, self.guard_time)
    }

    /// Whether a widget has been there long enough to be seen.
    pub(super) fn has_settled(&self, at: usize) -> bool {
        self.now - self.shown.places[at].memory.born >= f64::from(self.guard_time.max(0.0))
    }

    pub(super) fn send(&mut self, at: usize, event: Event) {
        self.events.extend(self.shown.nodes[at].id.map(|id| (id, event)));
        if let Event::Edit(_) = event {
            self.editor.touched = self.now;
        }
    }

    /// Does what a click, Enter or a pad's south button does.
    pub(super) fn activate(&mut self, at: usize) {
        match self.shown.field_kind(at) {
            Some(Kind::Field) => self.start_typing(at, self.device == Device::Pad),
            Some(Kind::Chooser(_)) => self.send(at, Event::Step(1)),
            Some(Kind::Track(_)) => {}
            // A menu takes one choice at a time, though two thumbs lift together.
            _ if self.has_menu() && self.events.iter().any(|event| event.1 == Event::Click) => {}
            _ if self.shown.nodes[at].is_control() => self.send(at, Event::Click),
            _ => {}
        }
    }

    pub(super) fn start_typing(&mut self, at: usize, by_pad: bool) {
        self.editor.start(self.shown.nodes[at].id);
        (self.editor.touched, self.keyboard.is_open) = (self.now, by_pad);
    }
}
