//! One local player: the queries of actions, the devices and the names of bindings.

use super::binding::pad_name;
use super::rebind::Listening;
use super::state::{Buffer, Reading};
use super::touch::TouchControls;
use super::{Action, Binding, Bindings, Device, SavedBindings};
use crate::{Input, Key, KeyName, Pad, PadButton, PadId, Rumble, Screen, Time, Vec2};

/// The gamepads that a player uses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Pads {
    /// Every pad that no other player has alone.
    Any,
    /// This one.
    One(PadId),
    /// No pad.
    None,
}

impl Pads {
    /// A bit for the pad that it has alone.
    pub(super) fn owned(self) -> u32 {
        if let Self::One(PadId(id)) = self { 1u32.unbounded_shl(id.into()) } else { 0 }
    }
}

/// A local player's actions in this step. [`Actions`](super::Actions) has one or more.
///
/// As with [`Input`], a press or a release is seen by one update and by one fixed step.
#[derive(Clone, Debug)]
pub struct Player<A> {
    /// What works each action now. A game may change it at any time.
    pub bindings: Bindings<A>,
    /// Likewise, the pads.
    pub pads: Pads,
    pub(super) defaults: Bindings<A>,
    /// What a save had that this game does not know. It is written back.
    pub(super) unknown: SavedBindings,
    pub(super) listening: Option<Listening<A>>,
    pub(super) rebound: Option<A>,
    /// The latest update and the latest fixed step, and which of them this is.
    steps: [Time; 2],
    phase: usize,
    states: Vec<State<A>>,
    /// A bit for each pad that is the player's.
    pad_bits: u32,
    last_pad: Option<PadId>,
    pub(super) device: Device,
    rumble: Option<Rumble>,
    /// In the order of [`Key::ALL`].
    key_names: Vec<KeyName>,
}

#[derive(Clone, Debug)]
struct State<A> {
    action: A,
    now: Reading,
    buffers: [Buffer; 2],
}

impl<A: Action> Player<A> {
    pub(super) fn new(bindings: Bindings<A>, pads: Pads) -> Self {
        let us = Input::default();
        Self {
            defaults: bindings.clone(),
            bindings,
            pads,
            unknown: SavedBindings::default(),
            listening: None,
            rebound: None,
            steps: Default::default(),
            phase: 0,
            states: Vec::new(),
            pad_bits: 0,
            last_pad: None,
            device: if matches!(pads, Pads::One(_)) { Device::Pad } else { Device::Keyboard },
            rumble: None,
            key_names: Key::ALL.iter().map(|&key| us.key_name(key)).collect(),
        }
    }

    /// In the step that `other` is in, so that the press which adds it answers no rebinding.
    pub(super) fn joining(other: &Self, bindings: Bindings<A>, pads: Pads) -> Self {
        let Self { steps, phase, key_names, .. } = other.clone();
        Self { steps, phase, key_names, ..Self::new(bindings, pads) }
    }

    /// Whether any of the action's bindings is down.
    pub fn held(&self, action: A) -> bool {
        self.now(action).held
    }

    /// Whether it went down since the last step. A second key is no press while the first is held.
    pub fn pressed(&self, action: A) -> bool {
        self.now(action).pressed
    }

    /// Whether its last binding came up since the last step.
    pub fn released(&self, action: A) -> bool {
        self.now(action).released
    }

    /// How far it is pushed, from 0 to 1. Only sticks and triggers give values between.
    pub fn value(&self, action: A) -> f32 {
        self.now(action).value
    }

    /// From -1 to 1: one action's [value](Self::value) less another's.
    pub fn axis(&self, negative: A, positive: A) -> f32 {
        self.value(positive) - self.value(negative)
    }

    /// The direction of left, right, up and down, with y down. It is no longer than 1, so a
    /// diagonal is no faster.
    pub fn vector(&self, [left, right, up, down]: [A; 4]) -> Vec2 {
        Vec2::new(self.axis(left, right), self.axis(up, down)).clamp_length_max(1.0)
    }

    /// Whether the action was pressed within these seconds of game time, and that press has not been
    /// taken. So `is_on_ground && take_press(Jump, 0.1)` honours a press just before the landing.
    pub fn take_press(&mut self, action: A, seconds: f32) -> bool {
        let (phase, now) = (self.phase, self.steps[self.phase].elapsed);
        let state = self.states.iter_mut().find(|state| state.action == action);
        state.is_some_and(|state| state.buffers[phase].take(now, seconds))
    }

    /// What the player last used.
    pub fn device(&self) -> Device {
        self.device
    }

    /// A binding's name in English, to show to the player: a key's on their layout, `Left Mouse`,
    /// or a pad's button as on an Xbox pad.
    pub fn name(&self, binding: Binding) -> String {
        match binding {
            Binding::Key(key) => self.key_names[key as usize].to_string(),
            Binding::Mouse(button) => format!("{button:?} Mouse"),
            Binding::Pad(button) => pad_name(button),
        }
    }

    /// The [name](Self::name) of the action's first binding on the device that the player last used,
    /// or else of its first, for "Press E". It is empty if nothing is bound.
    pub fn prompt(&self, action: A) -> String {
        let all = self.bindings.of(action);
        let first = all.iter().find(|binding| binding.device() == self.device).or(all.first());
        first.map(|&binding| self.name(binding)).unwrap_or_default()
    }

    /// Vibrates the pad that the player is using, by the next frame. At another device it does nothing.
    pub fn rumble(&mut self, rumble: Rumble) {
        self.rumble = Some(rumble);
    }

    fn now(&self, action: A) -> Reading {
        let state = self.states.iter().find(|state| state.action == action);
        state.map(|state| state.now).unwrap_or_default()
    }

    /// The number of the frame that the latest step was in.
    pub(super) fn frame(&self) -> u64 {
        self.steps[self.phase].frame
    }

    /// `owned` has a bit for each pad that some player has alone.
    pub(super) fn take_pads(&mut self, owned: u32) {
        self.pad_bits = if self.pads == Pads::Any { !owned } else { self.pads.owned() };
    }

    /// The player's pads, also one that has just been unplugged and so has releases.
    pub(super) fn own_pads(&self, input: &Input) -> impl Iterator<Item = (PadId, Pad)> {
        let (ids, bits) = (0..Pad::MAX as u8, self.pad_bits);
        let pads = ids.filter(move |id| bits >> id & 1 != 0).map(PadId);
        pads.map(|id| (id, input.pad(id))).filter(|(_, pad)| *pad != Pad::default())
    }

    /// Returns whether the step is new, and not being read again.
    pub(super) fn begin_step(&mut self, time: &Time) -> bool {
        self.phase = time.is_fixed.into();
        let last = std::mem::replace(&mut self.steps[self.phase], *time);
        let is_new = if time.is_fixed { last.tick != time.tick } else { last.frame != time.frame };
        if is_new {
            self.states.iter_mut().for_each(|it| it.buffers[self.phase].advance(&last, time));
        } else {
            // A system may have paused or resumed. What counts is how the step began.
            self.steps[self.phase] = last;
        }
        is_new
    }

    pub(super) fn begin_frame(&mut self, input: &Input, screen: &mut Screen, has_touch: bool) {
        self.rebound = None;
        for (name, &key) in self.key_names.iter_mut().zip(Key::ALL) {
            *name = input.key_name(key);
        }
        // What a menu takes still shows which device is in use.
        let input = input.raw();
        let mut bound = self.bindings.0.iter().flat_map(|(_, list)| list);
        if bound.any(|&binding| Reading::of(binding, input, &Pad::default()).pressed) {
            self.device = Device::Keyboard;
        }
        let is_used = |pad: &Pad| PadButton::ALL.iter().any(|&button| pad.pressed(button));
        let used = self.own_pads(input).find(|(_, pad)| is_used(pad));
        if let Some((id, _)) = used {
            (self.device, self.last_pad) = (Device::Pad, Some(id));
        }
        if has_touch && input.touches().iter().any(|touch| touch.started) {
            self.device = Device::Touch;
        }

        let pad = if let Pads::One(id) = self.pads { Some(id) } else { self.last_pad };
        let pad = pad
            .filter(|id| self.device == Device::Pad && self.pad_bits & Pads::One(*id).owned() != 0);
        if let Some((rumble, pad)) = self.rumble.take().zip(pad) {
            screen.rumble(pad, rumble);
        }
    }

    pub(super) fn read(&mut self, input: &Input, touch: Option<&TouchControls<A>>) {
        let on_screen = touch.into_iter().flat_map(TouchControls::actions);
        for action in self.bindings.actions().chain(on_screen) {
            if self.states.iter().all(|state| state.action != action) {
                self.states.push(State {
                    action,
                    now: Reading::default(),
                    buffers: Default::default(),
                });
            }
        }
        // A pad at rest stands for the keyboard and the mouse, which need none.
        let mut pads = [Pad::default(); 1 + Pad::MAX];
        let own = pads[1..].iter_mut().zip(self.own_pads(input));
        let count = 1 + own.map(|(place, (_, pad))| *place = pad).count();
        for state in &mut self.states {
            let read =
                |&binding| pads[..count].iter().map(move |it| Reading::of(binding, input, it));
            let bound = self.bindings.of(state.action).iter().flat_map(read);
            let touched = touch.into_iter().flat_map(|touch| touch.read(state.action, input));
            state.now = Reading::join(bound.chain(touched));
            state.buffers[self.phase].is_pressed = state.now.pressed;
        }
    }
}
