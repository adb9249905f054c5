//! The calls that declare widgets, and apply the player's changes to the game's values.

use std::fmt::Display;
use std::hash::Hash;
use std::ops::{Range, RangeInclusive};

use super::tree::{Id, Kind};
use super::{Event, Ui, Widget};
use crate::{Align, FrameId, RichText};

/// The presses of a key that take a slider with no step of its own from end to end.
const SLIDER_STEPS: f64 = 20.0;

/// Containers. One that is declared outside any other is placed by its [anchor](Widget::anchor).
impl Ui {
    /// A panel in the middle of the screen, over everything else, which takes the pointer, and the
    /// keys and the pads' buttons that work it. Of several, the last one declared is on top and the
    /// others wait. The title, which may be empty, tells one menu from another.
    pub fn menu(&mut self, title: impl Display, contents: impl FnOnce(&mut Self)) -> Widget<'_> {
        let tree = &mut self.building;
        let title = tree.write(title);
        let id = tree.unique(tree.scope.with("menu").with(&tree.letters[title.clone()]));
        let outer = std::mem::replace(&mut tree.scope, id);
        let menu = self.nest(Kind::Menu, id, |ui| {
            if !title.is_empty() {
                ui.add_heading(title);
            }
            contents(ui);
        });
        self.building.scope = outer;
        Widget::new(self, menu)
    }

    /// A column in a box.
    pub fn panel(&mut self, contents: impl FnOnce(&mut Self)) -> Widget<'_> {
        self.container(Kind::Panel, "panel", contents)
    }

    /// Widgets from top to bottom, each as wide as the column.
    pub fn column(&mut self, contents: impl FnOnce(&mut Self)) -> Widget<'_> {
        self.container(Kind::Column, "column", contents)
    }

    /// Widgets from left to right. Those that do not fit go on to further lines, so a row of widgets
    /// with one [width](Widget::width) is a grid.
    pub fn row(&mut self, contents: impl FnOnce(&mut Self)) -> Widget<'_> {
        self.container(Kind::Row, "row", contents)
    }

    /// A column of some height that scrolls. It is lower where its menu would not fit the screen.
    pub fn list(&mut self, height: f32, contents: impl FnOnce(&mut Self)) -> Widget<'_> {
        self.container(Kind::List, "list", contents).height(height)
    }

    /// Makes the widgets within other than those declared under any other key. Use it for the items
    /// of a list that have equal labels, and for a new question with the same answers.
    pub fn keyed<R>(&mut self, key: impl Hash, contents: impl FnOnce(&mut Self) -> R) -> R {
        let outer = self.building.scope;
        self.building.scope = outer.with(key);
        let result = contents(self);
        self.building.scope = outer;
        result
    }

    /// Whether Escape or a pad's east button was pressed in the menu that is being declared. While
    /// the top menu asks this, the game does not get those two.
    pub fn back(&mut self) -> bool {
        let Some(root) = self.building.open.map(|at| self.building.nodes[at].root) else {
            return false;
        };
        let root = &mut self.building.nodes[root];
        root.takes_back = true;
        root.id.is_some_and(|id| self.events.contains(&(id, Event::Back)))
    }

    fn container(
        &mut self,
        kind: Kind,
        name: &str,
        contents: impl FnOnce(&mut Self),
    ) -> Widget<'_> {
        let id = self.building.unique(self.building.scope.with(name));
        let at = self.nest(kind, id, contents);
        Widget::new(self, at)
    }

    fn nest(&mut self, kind: Kind, id: Id, contents: impl FnOnce(&mut Self)) -> usize {
        let at = self.building.push(kind, Some(id), 0..0);
        let outer = self.building.open.replace(at);
        contents(self);
        self.building.open = outer;
        at
    }
}

/// Widgets that only show something. A text is anything that can be displayed, and `format_args!`
/// allocates nothing.
impl Ui {
    /// Text, which wraps.
    pub fn label(&mut self, text: impl Display) -> Widget<'_> {
        let text = self.building.write(text);
        self.leaf(Kind::Label, text)
    }

    /// A label of spans and icons. It takes the room of the whole text, however much is revealed.
    pub fn rich_label(&mut self, text: &RichText) -> Widget<'_> {
        let tree = &mut self.building;
        let letters = tree.write(text.as_str());
        let at = tree.push(Kind::Label, None, letters);
        tree.nodes[at].rich = Some(tree.write_rich(text));
        Widget::new(self, at)
    }

    /// A large label, centred.
    pub fn heading(&mut self, text: impl Display) -> Widget<'_> {
        let text = self.building.write(text);
        self.add_heading(text)
    }

    /// A frame, at its own size. Given a width or a height, it keeps its proportions.
    pub fn image(&mut self, frame: FrameId) -> Widget<'_> {
        self.leaf(Kind::Image(frame), 0..0)
    }

    /// A bar that is filled to a fraction from 0 to 1.
    pub fn bar(&mut self, fraction: f32) -> Widget<'_> {
        self.leaf(Kind::Bar(unit(fraction.into()) as f32), 0..0)
    }

    /// Nothing. It takes the room that its row or column has to spare, unless it is given a size.
    pub fn space(&mut self) -> Widget<'_> {
        self.leaf(Kind::Space, 0..0)
    }

    fn add_heading(&mut self, text: Range<usize>) -> Widget<'_> {
        let (size, color) = (self.skin.heading_size, self.skin.heading_color);
        self.leaf(Kind::Label, text).text_size(size).color(color).align(Align::Center)
    }

    fn leaf(&mut self, kind: Kind, text: Range<usize>) -> Widget<'_> {
        let at = self.building.push(kind, None, text);
        Widget::new(self, at)
    }
}

/// Widgets that the player works. Each is known from frame to frame by its label. One with a value
/// writes to it only when the player has [changed](Widget::changed) it, and its label may be empty.
impl Ui {
    /// A button. Ask whether it was [clicked](Widget::clicked).
    pub fn button(&mut self, label: impl Display) -> Widget<'_> {
        let (id, label) = self.labelled("button", label);
        let at = self.nest(Kind::Button, id, |ui| _ = ui.leaf(Kind::Label, label));
        Widget::new(self, at)
    }

    /// A button that holds a column of anything, such as a card or an icon, and is known by a key.
    pub fn button_with(&mut self, key: impl Hash, contents: impl FnOnce(&mut Self)) -> Widget<'_> {
        let id = self.building.unique(self.building.scope.with("button with").with(key));
        let at = self.nest(Kind::Button, id, contents);
        Widget::new(self, at)
    }

    /// A switch.
    pub fn toggle(&mut self, label: impl Display, on: &mut bool) -> Widget<'_> {
        let (id, label) = self.labelled("toggle", label);
        let changed = self.events.contains(&(id, Event::Click));
        *on ^= changed;
        self.control(id, label, (Kind::Switch(*on), 0..0), changed)
    }

    /// A number in a range. A key moves it by its [step](Widget::step), or else by a twentieth.
    pub fn slider(
        &mut self,
        label: impl Display,
        value: &mut f32,
        range: RangeInclusive<f32>,
    ) -> Widget<'_> {
        let (id, label) = self.labelled("slider", label);
        let (start, end) = (f64::from(*range.start()), f64::from(*range.end()));
        let step = self.shown.index(id).and_then(|at| self.shown.nodes[at].step);
        // 0.1 is not exact as a float, but should still make ten steps of a range of 1.
        let steps = step.map(|step| (end - start).abs() / f64::from(step));
        let steps = steps.map(|n| if (n - n.round()).abs() < 1e-3 { n.round() } else { n });
        let (fraction_of, old) = (|it: f32| unit((f64::from(it) - start) / (end - start)), *value);
        for event in events_of(&self.events, id).filter(|_| (end - start).is_finite()) {
            let fraction = match (event, steps) {
                (Event::Slide(to), Some(steps)) if to < 1.0 => {
                    (f64::from(to) * steps).round() / steps
                }
                (Event::Slide(to), _) => to.into(),
                (Event::Step(by), _) => {
                    let steps = steps.unwrap_or(SLIDER_STEPS);
                    let from = fraction_of(*value) * steps;
                    // The last step may be a short one.
                    let from = if from < steps { from.round() } else { steps.ceil() };
                    (from + f64::from(by)) / steps
                }
                _ => continue,
            };
            *value = (start + (end - start) * unit(fraction)) as f32;
        }
        let track = Kind::Track(fraction_of(*value) as f32);
        self.control(id, label, (track, 0..0), old.to_bits() != value.to_bits())
    }

    /// One of some options, by its index, between arrows that go round them.
    pub fn choice(
        &mut self,
        label: impl Display,
        index: &mut usize,
        options: &[impl Display],
    ) -> Widget<'_> {
        let ((id, label), old, count) = (self.labelled("choice", label), *index, options.len());
        for event in events_of(&self.events, id).filter(|_| count > 0) {
            if let Event::Step(by) = event {
                *index = ((*index).min(count - 1) + if by < 0 { count - 1 } else { 1 }) % count;
            }
        }
        let (start, mut chosen) = (self.building.letters.len(), 0..0);
        for (place, option) in options.iter().enumerate() {
            let text = self.building.write(option);
            self.building.letters.push('\n');
            chosen = if place == *index { text } else { chosen };
        }
        let all = Kind::Chooser(start..self.building.letters.len());
        self.control(id, label, (all, chosen), old != *index)
    }

    /// One line of text. A click or Enter starts the typing, and a pad gets a keyboard on the screen.
    pub fn text_field(&mut self, label: impl Display, text: &mut String) -> Widget<'_> {
        let (id, label) = self.labelled("field", label);
        let max_length = self.shown.index(id).and_then(|at| self.shown.nodes[at].max_length);
        let edits = events_of(&self.events, id).filter_map(|event| match event {
            Event::Edit(edit) => Some(edit),
            _ => None,
        });
        let changed = self.editor.apply(id, edits, text, max_length);
        let shown = self.editor.write(id, text, &mut self.building.letters);
        self.control(id, label, (Kind::Field, shown), changed)
    }

    fn labelled(&mut self, kind: &str, label: impl Display) -> (Id, Range<usize>) {
        let label = self.building.write(label);
        (self.building.identify(kind, label.clone(), &self.shown), label)
    }

    fn control(
        &mut self,
        id: Id,
        label: Range<usize>,
        (kind, text): (Kind, Range<usize>),
        changed: bool,
    ) -> Widget<'_> {
        let at = self.nest(Kind::Control, id, |ui| {
            if !label.is_empty() {
                ui.leaf(Kind::Label, label);
            }
            ui.leaf(kind, text);
        });
        Widget { changed, ..Widget::new(self, at) }
    }
}

fn events_of(events: &[(Id, Event)], id: Id) -> impl Iterator<Item = Event> {
    events.iter().filter(move |event| event.0 == id).map(|event| event.1)
}

/// Within 0 to 1. NaN gives 0.
fn unit(fraction: f64) -> f64 {
    if fraction > 0.0 { fraction.min(1.0) } else { 0.0 }
}
