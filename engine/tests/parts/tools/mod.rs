//! egui and the inspector, worked by input events with no display.

mod backend;
mod input;
mod inspector;

use bowsprite::prelude::*;
use bowsprite::tools::Egui;
use bowsprite::{TouchId, TouchPhase};

const STEP: f64 = 1.0 / 60.0;

/// What the game's systems were given.
#[derive(Default, Unique)]
struct Heard(Vec<&'static str>);

fn listen(input: UniqueView<Input>, mut heard: UniqueViewMut<Heard>) {
    let all = [
        (input.button_pressed(MouseButton::Left), "click"),
        (input.touches().iter().any(|touch| touch.started), "touch"),
        (input.wheel() != Vec2::ZERO, "wheel"),
        (!input.raw().typed().is_empty() || !input.raw().composing().is_empty(), "text"),
        (Key::ALL.iter().any(|&key| input.pressed(key)), "key"),
    ];
    heard.0.extend(all.into_iter().filter(|own| own.0).map(|own| own.1));
}

struct User {
    engine: Engine,
}

impl User {
    fn new(size: UVec2) -> Self {
        let mut engine = Engine::new();
        engine.unique::<Screen>().resize(size.x, size.y);
        engine.world.add_unique(Heard::default());
        engine.add_egui().unwrap().on_fixed(listen).unwrap();
        engine.unique::<Egui>().all_styles_mut(|style| style.animation_time = 0.0);
        Self { engine }
    }

    fn wait(&mut self, frames: usize) {
        (0..frames).for_each(|_| self.engine.step(STEP).unwrap());
    }

    /// All in one frame.
    fn send(&mut self, events: impl IntoIterator<Item = InputEvent>) {
        events.into_iter().for_each(|event| self.engine.unique::<Input>().apply(event));
        self.wait(1);
    }

    fn heard(&self) -> String {
        std::mem::take(&mut self.engine.unique::<Heard>().0).join(" ")
    }

    fn texts(&self) -> Vec<String> {
        self.engine.unique::<Egui>().texts().map(|own| own.0.to_owned()).collect()
    }

    fn shows(&self, words: &str) -> bool {
        self.texts().iter().any(|text| text.contains(words))
    }

    #[track_caller]
    fn find(&self, text: &str) -> Vec2 {
        let found = self.engine.unique::<Egui>().find(text);
        found.unwrap_or_else(|| panic!("{text:?} is not among {:?}", self.texts())).center()
    }

    /// The first text to the right of a label.
    #[track_caller]
    fn beside(&self, label: &str) -> Vec2 {
        let (label, egui) = (self.find(label), self.engine.unique::<Egui>());
        let mut places = egui.texts().map(|own| own.1.center());
        places.find(|at| at.x > label.x && (at.y - label.y).abs() < 5.0).expect("it has a value")
    }

    fn click_at(&mut self, at: Vec2) {
        self.send([InputEvent::MouseMoved(at)]);
        self.send([InputEvent::ButtonDown(MouseButton::Left)]);
        self.send([InputEvent::ButtonUp(MouseButton::Left)]);
        // What a click opens is measured in one frame, and shown in the next.
        self.wait(2);
    }

    #[track_caller]
    fn click(&mut self, text: &str) {
        self.click_at(self.find(text));
    }

    /// Within one frame.
    fn tap(&mut self, at: Vec2) {
        let phases = [TouchPhase::Started, TouchPhase::Ended];
        self.send(phases.map(|phase| InputEvent::Touch(TouchId(3), phase, at)));
    }

    /// Holds them all, and lets go, within one frame.
    fn press(&mut self, keys: &[Key]) {
        let [down, up] =
            [InputEvent::KeyDown, InputEvent::KeyUp].map(|way| keys.iter().copied().map(way));
        self.send(down.chain(up));
    }

    fn write(&mut self, text: &str) {
        self.engine.unique::<Input>().apply_text(text);
        self.wait(1);
    }

    /// Replaces the value beside a label.
    #[track_caller]
    fn enter(&mut self, label: &str, text: &str) {
        self.click_at(self.beside(label));
        self.press(&[Key::LeftControl, Key::A]);
        self.write(text);
        self.press(&[Key::Enter]);
        self.wait(2);
    }

    fn picture(&mut self) -> Image {
        Offscreen::software().screenshot(&mut self.engine).unwrap()
    }
}
