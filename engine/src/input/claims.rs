//! Input that a UI takes from the game.
//!
//! From the first claim on, an [`Input`] keeps an unfiltered twin. Something is hidden exactly while
//! it is down in the twin and not in the `Input`, so no list of hidden things is kept.

use glam::Vec2;

use super::{
    Input, InputEvent, Key, Keystroke, MouseButton, Pad, PadButton, PadId, TouchId, TouchPhase,
};
use crate::base::linking::LinkFlag;
use crate::base::math::Rect;

/// Set by the first claim, so that a game that makes none does not link the filter.
static ANY_MADE: LinkFlag = LinkFlag::new();

#[derive(Clone, Debug)]
pub(super) struct Claims {
    /// It has claims of its own after [`Input::swallow`] or [`Input::cover`].
    raw: Input,
    /// Those of this step, and those of the last.
    blocks: [Blocks; 2],
    /// What the fixed steps' `Input` has yet to forget.
    consumed: Vec<Claim>,
}

#[derive(Clone, Debug, Default)]
struct Blocks {
    areas: Vec<Rect>,
    /// A bit for each key, and for each button of every pad.
    keys: u128,
    pad_buttons: u32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Claim {
    Key(Key),
    Mouse(MouseButton),
    Touch(TouchId),
    Pad(PadId, PadButton),
    Wheel,
}

impl Claim {
    /// What an event is about.
    fn of(event: InputEvent) -> Option<Self> {
        use InputEvent::*;
        Some(match event {
            KeyDown(key) | KeyRepeat(key) | KeyUp(key) => Self::Key(key),
            ButtonDown(button) | ButtonUp(button) => Self::Mouse(button),
            Touch(id, ..) => Self::Touch(id),
            PadDown(id, button) | PadUp(id, button) => Self::Pad(id, button),
            PadMoved(id, axis, to) => Self::Pad(id, axis.button_towards(to)),
            Wheel(_) => Self::Wheel,
            _ => return None,
        })
    }

    fn is_held(self, input: &Input) -> bool {
        match self {
            Self::Key(key) => input.held(key),
            Self::Mouse(button) => input.button_held(button),
            Self::Touch(id) => input.touches.iter().any(|touch| touch.id == id && !touch.ended),
            Self::Pad(id, button) => input.pad(id).held(button),
            Self::Wheel => false,
        }
    }

    /// Leaves no trace of it: no press, no hold and no release.
    fn erase(self, input: &mut Input) {
        match self {
            Self::Key(key) => {
                input.keys.erase(1 << key as u32);
                input.typing.keystrokes.retain(|stroke| !Keystroke::is_of(*stroke, key));
            }
            Self::Mouse(button) => input.buttons.erase(1 << button as u32),
            Self::Touch(id) => input.touches.retain(|touch| touch.id != id),
            Self::Pad(id, button) => input.change_pad(id, |pad| pad.erase(button)),
            Self::Wheel => input.wheel = Vec2::ZERO,
        }
    }
}

/// For a UI, in an update system. Block what is known a frame ahead, and consume the rest.
impl Input {
    /// The input with nothing blocked or consumed, which is what a UI reads. A fixed step gets no
    /// more from it than from the ordinary queries.
    pub fn raw(&self) -> &Self {
        self.claims.as_ref().map_or(self, |claims| &claims.raw)
    }

    /// Keeps the clicks, touches and turns of the wheel that begin in an area from the game, until
    /// the end of the next frame. The area is in points from the top left of the screen.
    pub fn block(&mut self, area: Rect) {
        self.claims().blocks[0].areas.push(area);
    }

    /// Whether a point is in a [blocked](Self::block) area, so that the game can ignore hovering there.
    pub fn is_blocked(&self, point: Vec2) -> bool {
        self.any_block(|blocks| blocks.areas.iter().any(|area| area.contains(point)))
    }

    /// Keeps new presses of a key from the game, until the end of the next frame.
    pub fn block_key(&mut self, key: Key) {
        self.claims().blocks[0].keys |= 1 << key as u32;
    }

    /// [`Input::block_key`] for every key, and the text that is typed, as a text field needs.
    pub fn block_keys(&mut self) {
        self.claims().blocks[0].keys = u128::MAX;
    }

    /// Keeps new presses of a button, on any pad, from the game until the end of the next frame.
    pub fn block_pad_button(&mut self, button: PadButton) {
        self.claims().blocks[0].pad_buttons |= 1 << button as u32;
    }

    /// [`Input::block_pad_button`] for every button, stick and trigger.
    pub fn block_pads(&mut self) {
        self.claims().blocks[0].pad_buttons = u32::MAX;
    }

    /// [`Input::block`], for a tool that lies over the game's own UI: what begins in the area is kept
    /// from [`Input::raw`] too.
    pub fn cover(&mut self, area: Rect) {
        self.block(area);
        self.claims().raw.block(area);
    }

    /// [`Input::block_keys`], which keeps them from [`Input::raw`] too.
    pub fn cover_keys(&mut self) {
        self.claims().raw.block_keys();
    }

    /// The input with nothing covered or swallowed either, which is what such a tool reads.
    pub fn uncovered(&self) -> &Self {
        self.raw().raw()
    }

    /// Hides a key's press, its being held and its release from every later system and fixed step.
    pub fn consume_key(&mut self, key: Key) {
        self.consume(Claim::Key(key));
    }

    /// As [`Input::consume_key`].
    pub fn consume_button(&mut self, button: MouseButton) {
        self.consume(Claim::Mouse(button));
    }

    /// As [`Input::consume_key`], until the finger lifts.
    pub fn consume_touch(&mut self, id: TouchId) {
        self.consume(Claim::Touch(id));
    }

    /// As [`Input::consume_key`], on one pad, or with `None` on all. A trigger or a stick's
    /// direction then reads as 0.
    pub fn consume_pad_button(&mut self, pad: impl Into<Option<PadId>>, button: PadButton) {
        let only = pad.into();
        let ids = (0..Pad::MAX as u8).map(PadId).filter(|id| only.is_none_or(|only| only == *id));
        ids.for_each(|id| self.consume(Claim::Pad(id, button)));
    }

    /// Hides this step's turn of the wheel from every later system and fixed step.
    pub fn consume_wheel(&mut self) {
        self.consume(Claim::Wheel);
    }

    /// Consumes every key, button and touch, and hides them from [`Input::raw`] too. It is for
    /// "press any key", whose answer must not also work the menu behind it.
    pub fn swallow(&mut self) {
        let mut all = Vec::from_iter(self.raw().touches.iter().map(|it| Claim::Touch(it.id)));
        all.extend(Key::ALL.iter().copied().map(Claim::Key));
        all.extend(MouseButton::ALL.iter().copied().map(Claim::Mouse));
        for id in (0..Pad::MAX as u8).map(PadId) {
            all.extend(PadButton::ALL.iter().map(|&button| Claim::Pad(id, button)));
        }
        for claim in all {
            self.consume(claim);
            let raw = &mut self.claims().raw;
            raw.claims();
            claim.erase(raw);
        }
    }

    fn consume(&mut self, claim: Claim) {
        let consumed = &mut self.claims().consumed;
        if !consumed.contains(&claim) {
            consumed.push(claim);
        }
        claim.erase(self);
        // A stick's return to rest stays, or the fixed steps would keep its opposite direction.
        self.log.retain(|&event| {
            Claim::of(event) != Some(claim) || matches!(event, InputEvent::PadMoved(.., 0.0))
        });
    }

    fn claims(&mut self) -> &mut Claims {
        ANY_MADE.set();
        let claims = self.claims.take().unwrap_or_else(|| {
            let raw = Self { log: Vec::new(), ..self.clone() };
            Box::new(Claims { raw, blocks: Default::default(), consumed: Vec::new() })
        });
        self.claims.insert(claims)
    }

    fn any_block(&self, holds: impl Fn(&Blocks) -> bool) -> bool {
        self.claims.as_ref().is_some_and(|claims| claims.blocks.iter().any(holds))
    }

    fn made_claims(&mut self) -> Option<&mut Claims> {
        self.claims.as_deref_mut().filter(|_| ANY_MADE.is_set())
    }

    /// Gives an event to the unfiltered twin, and returns what the game is to get of it.
    #[inline]
    pub(super) fn filter(&mut self, event: InputEvent) -> Option<InputEvent> {
        if self.made_claims().is_some() { self.filter_claimed(event) } else { Some(event) }
    }

    fn filter_claimed(&mut self, event: InputEvent) -> Option<InputEvent> {
        let is_hidden = Claim::of(event).is_some_and(|claim| {
            let is_blocked = match (claim, event) {
                (Claim::Key(key), _) => self.any_block(|it| it.keys >> key as u32 & 1 != 0),
                (Claim::Pad(_, button), _) => {
                    self.any_block(|it| it.pad_buttons >> button as u32 & 1 != 0)
                }
                (Claim::Mouse(_) | Claim::Wheel, _) => self.is_blocked(self.mouse()),
                (_, InputEvent::Touch(_, TouchPhase::Started, at)) => self.is_blocked(at),
                _ => false,
            };
            !claim.is_held(self) && (is_blocked || claim.is_held(self.raw()))
        });
        let hides_text = self.any_block(|it| it.keys == u128::MAX);
        let raw = &mut self.claims().raw;
        let event = raw.filter(event)?;
        raw.change(event);
        match event {
            InputEvent::Typed(_) | InputEvent::Composed(_) if hides_text => None,
            _ if !is_hidden => Some(event),
            InputEvent::PadMoved(id, axis, _) => Some(InputEvent::PadMoved(id, axis, 0.0)),
            InputEvent::PadDown(id, _) => Some(InputEvent::PadConnected(id)),
            _ => None,
        }
    }

    /// Has the fixed steps' `Input` forget what has been consumed here.
    #[inline]
    pub(super) fn pass_on_claims(&mut self, fixed: &mut Self) {
        if let Some(claims) = self.made_claims() {
            claims.consumed.drain(..).for_each(|claim| claim.erase(fixed));
        }
    }

    #[inline]
    pub(super) fn end_step_of_claims(&mut self) {
        if let Some(Claims { raw, blocks, .. }) = self.made_claims() {
            raw.end_step();
            blocks.swap(0, 1);
            let [new, _] = blocks;
            (new.keys, new.pad_buttons) = (0, 0);
            new.areas.clear();
        }
    }
}
