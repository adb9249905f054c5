//! When each part of a tween plays. A timeline only goes forwards, and stops at the start of each part
//! on its way, so a part begins with the same values however long the step is.

use std::any::Any;
use std::sync::Arc;

use shipyard::EntityId;

use super::change::{Change, Scene};
use super::seconds::past;
use crate::Commands;

/// Of more cycles in one step, only the last are played.
const MAX_CYCLES: u32 = 4096;

pub(super) type Message = Arc<dyn Any + Send + Sync>;

#[derive(Default)]
pub(super) struct Timeline {
    /// In the order of their starts.
    parts: Vec<Part>,
    /// In seconds. It may be infinite.
    pub length: f64,
    time: f64,
    /// The parts before this one are done, and those from `begun` on have not started.
    first_active: usize,
    begun: usize,
}

struct Part {
    start: f64,
    length: f64,
    action: Action,
    is_done: bool,
}

pub(super) enum Action {
    /// The index is into the tween's changes. The way back of a change has the same one.
    Change {
        index: usize,
        is_backwards: bool,
    },
    Send(Message),
    Despawn(EntityId),
    Repeat(Box<Repeat>),
}

pub(super) struct Repeat {
    body: Timeline,
    /// It may be infinite.
    times: f64,
    cycles_done: f64,
    cycle_start: f64,
}

/// What a timeline acts on as it plays.
pub(super) struct Playback<'a, 'b> {
    pub scene: &'a mut Scene<'b>,
    pub changes: &'a mut [Change],
    /// Takes each message, with how many seconds before the end of the step it was sent.
    pub send: &'a mut dyn FnMut(&Message, f64),
    /// Every change is lost, so nothing more is to happen.
    pub is_stopped: bool,
    pub has_despawned: &'a mut bool,
}

impl Timeline {
    pub fn of(action: Action, length: f64) -> Self {
        let parts = vec![Part { start: 0.0, length, action, is_done: false }];
        Self { parts, length, ..Self::default() }
    }

    pub fn empty(length: f64) -> Self {
        Self { length, ..Self::default() }
    }

    /// Adds the parts of `other` from a time on.
    pub fn insert(&mut self, start: f64, other: Self) {
        let is_in_order = self.parts.last().is_none_or(|last| last.start <= start);
        self.length = self.length.max(start + other.length);
        self.parts.extend(other.parts.into_iter().map(|it| Part { start: start + it.start, ..it }));
        if !is_in_order {
            self.parts.sort_by(|a, b| a.start.total_cmp(&b.start));
        }
    }

    /// For when its tween's changes come after `offset` others.
    pub fn shift_indices(&mut self, offset: usize) {
        for part in &mut self.parts {
            match &mut part.action {
                Action::Change { index, .. } => *index += offset,
                Action::Repeat(repeat) => repeat.body.shift_indices(offset),
                Action::Send(_) | Action::Despawn(_) => {}
            }
        }
    }

    /// Its length is finite and not 0.
    pub fn repeated(self, times: f64) -> Self {
        let length = self.length * times;
        let repeat = Repeat { body: self, times, cycles_done: 0.0, cycle_start: 0.0 };
        Self::of(Action::Repeat(Box::new(repeat)), length)
    }

    /// Its changes alone, mirrored in time. Its length is finite.
    pub fn backwards(&self) -> Self {
        let mut mirrored = Self::empty(self.length);
        for part in self.parts.iter().rev() {
            let inner = match &part.action {
                &Action::Change { index, is_backwards } => {
                    Self::of(Action::Change { index, is_backwards: !is_backwards }, part.length)
                }
                Action::Repeat(repeat) => repeat.body.backwards().repeated(repeat.times),
                Action::Send(_) | Action::Despawn(_) => continue,
            };
            mirrored.insert(self.length - (part.start + part.length), inner);
        }
        mirrored
    }

    /// Plays up to `time`, which is `ago` seconds before the end of the step.
    pub fn play_to(&mut self, time: f64, ago: f64, playback: &mut Playback) {
        while let Some(&Part { start, .. }) = self.parts.get(self.begun)
            && let Some(over) = past(time, start)
        {
            if start > self.time {
                self.move_active_parts(start, ago + over, playback);
            }
            playback.scene.is_jump = true;
            self.parts[self.begun].play_to(start, ago + over, playback);
            playback.scene.is_jump = false;
            self.begun += 1;
        }
        self.move_active_parts(time, ago, playback);
    }

    fn move_active_parts(&mut self, time: f64, ago: f64, playback: &mut Playback) {
        self.time = time;
        let active = &mut self.parts[self.first_active..self.begun];
        active.iter_mut().for_each(|part| part.play_to(time, ago, playback));
        self.first_active += active.iter().take_while(|part| part.is_done).count();
    }

    /// Writes the values of `lag` seconds ago, for the changes that are under way and that the engine
    /// does not interpolate. No part begins or ends.
    pub fn show(&self, lag: f64, changes: &mut [Change], scene: &mut Scene) {
        for part in self.parts[self.first_active..self.begun].iter().filter(|it| !it.is_done) {
            match &part.action {
                &Action::Change { index, is_backwards } if !changes[index].is_interpolated => {
                    let fraction = part.fraction(self.time - lag);
                    changes[index].write(scene, directed(fraction, is_backwards));
                }
                Action::Repeat(repeat) => repeat.body.show(lag, changes, scene),
                _ => {}
            }
        }
    }

    fn rewind(&mut self) {
        for part in &mut self.parts {
            part.is_done = false;
            if let Action::Repeat(repeat) = &mut part.action {
                (repeat.cycles_done, repeat.cycle_start) = (0.0, 0.0);
                repeat.body.rewind();
            }
        }
        (self.time, self.first_active, self.begun) = (0.0, 0, 0);
    }
}

fn directed(fraction: f32, is_backwards: bool) -> f32 {
    if is_backwards { 1.0 - fraction } else { fraction }
}

impl Part {
    fn fraction(&self, time: f64) -> f32 {
        (past(time, self.start).unwrap_or(0.0) / self.length) as f32
    }

    fn play_to(&mut self, time: f64, ago: f64, playback: &mut Playback) {
        if self.is_done || playback.is_stopped {
            return;
        }
        self.is_done = past(time, self.start + self.length).is_some();
        let fraction = if self.is_done { 1.0 } else { self.fraction(time) };
        match &mut self.action {
            &mut Action::Change { index, is_backwards } => {
                let Playback { scene, changes, is_stopped, .. } = playback;
                if !changes[index].write(scene, directed(fraction, is_backwards)) {
                    changes[index].is_lost = true;
                    *is_stopped = changes.iter().all(|change| change.is_lost);
                }
            }
            Action::Send(message) => (playback.send)(message, ago),
            Action::Despawn(entity) => {
                *playback.has_despawned = true;
                if let Ok(mut commands) = playback.scene.world.borrow::<Commands>() {
                    commands.despawn(*entity);
                }
            }
            Action::Repeat(repeat) => {
                repeat.play_to(time - self.start, self.is_done, ago, playback);
            }
        }
    }
}

impl Repeat {
    /// If it `ends`, the last cycle is completed even where rounding leaves `time` short of that.
    fn play_to(&mut self, time: f64, ends: bool, ago: f64, playback: &mut Playback) {
        let period = self.body.length;
        let due = ((time - self.cycle_start) / period).min(self.times - self.cycles_done);
        let skipped = (due - f64::from(MAX_CYCLES)).floor().max(0.0);
        self.cycles_done += skipped;
        self.cycle_start += skipped * period;
        for _ in 0..MAX_CYCLES + 2 {
            if self.cycles_done >= self.times {
                return;
            }
            let within = (time - self.cycle_start).max(0.0);
            let Some(over) = past(within, period).or(ends.then_some(0.0)) else {
                return self.body.play_to(within, ago, playback);
            };
            self.body.play_to(period, ago + over, playback);
            self.body.rewind();
            (self.cycles_done, self.cycle_start) = (self.cycles_done + 1.0, time - over);
        }
    }
}
