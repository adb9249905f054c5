//! Pausing the game, and stepping it.

use egui::Ui;

use crate::Time;

#[derive(Default)]
pub(super) struct Clock {
    is_paused: bool,
    wants_step: bool,
    /// The game's own [`Time::paused`], while this overrules it.
    game_s_pause: Option<bool>,
    /// What this left in [`Time::paused`] in the last frame. Any other value is the game's.
    written: bool,
}

impl Clock {
    pub fn show(&mut self, ui: &mut Ui, time: &Time) {
        self.is_paused ^= ui.button(if self.is_paused { "Resume" } else { "Pause" }).clicked();
        if ui.button("Step").on_hover_text("Pause, and run one fixed step.").clicked() {
            (self.is_paused, self.wants_step) = (true, true);
        }
        ui.weak(format!("step {}, at {:.2} s", time.tick, time.elapsed));
    }

    pub fn resume(&mut self) {
        (self.is_paused, self.wants_step) = (false, false);
    }

    /// Sets how the next frame runs.
    pub fn apply(&mut self, time: &mut Time) {
        if time.paused != self.written {
            self.game_s_pause = None;
        }
        if self.is_paused {
            self.game_s_pause.get_or_insert(time.paused);
            // A game's systems may look at the pause themselves, so a step lifts it.
            time.paused = !self.wants_step;
        } else if let Some(paused) = self.game_s_pause.take() {
            time.paused = paused;
        }
        self.written = time.paused;
        if std::mem::take(&mut self.wants_step) {
            time.step_once();
        }
    }
}
