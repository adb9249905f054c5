//! Records the text calls of a canvas layer.
//!
//! A call has no access to fonts or cameras. It reserves a *blank* (a placeholder quad or instance)
//! in painting order for each glyph that it may need, and `render/text` fills the blanks.

use std::fmt::{Display, Write};
use std::ops::Range;

use glam::Vec2;

use super::{Canvas, CanvasLayer, Geometry, Instance, Item, Views};
use crate::asset::{Assets, AtlasId, FrameBits};
use crate::base::error::Error;
use crate::base::math::{Color, Rect};
use crate::text::{TextStyle, Typesetter, View};

/// Consecutive texts with this many blanks become instances: a quarter the size of quads, with no
/// limit per draw. Shorter runs stay quads, which batch with the shapes around them.
const LONG_RUN: usize = 1024;

/// Fills the blanks of all the canvas's layers.
type LayOut = fn(&mut Canvas, &mut Assets, &Views, &mut Option<Typesetter>, &mut Vec<Error>);

#[derive(Default)]
pub(crate) struct Texts {
    pub letters: String,
    pub calls: Vec<TextCall>,
    /// The view that the blanks were filled for, and the number of calls filled so far.
    pub filled: (View, usize),
    /// Registered by the first text, so that a program which draws none links no layout or font.
    pub lay_out: Option<LayOut>,
    /// The index of the first call in the current run of consecutive texts.
    run: usize,
}

pub(crate) struct TextCall {
    /// A byte range of [`Texts::letters`].
    pub letters: Range<usize>,
    pub position: Vec2,
    pub style: TextStyle,
    /// A range of the layer's instances if `instanced`, otherwise of its items.
    pub blanks: Range<usize>,
    pub instanced: bool,
    /// See [`TextStyle::needs_compositing`].
    pub composited: bool,
}

impl Texts {
    #[inline]
    pub fn clear(&mut self) {
        self.letters.clear();
        self.calls.clear();
        self.filled.1 = 0;
    }

    /// Empties these calls and resets their font, which may be about to be removed.
    pub(super) fn withdraw(&mut self, calls: Range<usize>) {
        for call in &mut self.calls[calls] {
            (call.letters, call.style) = (0..0, TextStyle::new(0.0));
        }
        self.filled.1 = 0;
    }
}

impl CanvasLayer {
    /// `frame_bits` carries only the blend mode.
    pub(crate) fn add_text(
        &mut self,
        text: &dyn Display,
        at: Vec2,
        style: &TextStyle,
        frame_bits: FrameBits,
    ) {
        let start = self.texts.letters.len();
        _ = write!(self.texts.letters, "{text}");
        let letters = start..self.texts.letters.len();
        // An upper bound on the glyphs: counts UTF-8 lead bytes, except ASCII spaces and controls.
        let bytes = self.texts.letters.as_bytes()[start..].iter();
        let count = bytes.filter(|byte| matches!(byte, b'!'..=b'~' | 0xc0..)).count();

        let (run, calls) = (self.open_run(), self.texts.calls.len());
        let instanced = run.is_some_and(|last| last.instanced);
        if run.is_none() {
            self.texts.run = calls;
        }
        let blanks = self.add_blanks(frame_bits, count * style.passes(), instanced);
        let end = blanks.end;
        let (style, composited) = (*style, style.needs_compositing(frame_bits.blend()));
        self.texts.calls.push(TextCall {
            letters,
            position: at,
            style,
            blanks,
            instanced,
            composited,
        });
        if !instanced && end - self.texts.calls[self.texts.run].blanks.start >= LONG_RUN {
            self.move_run_to_instances();
        }
    }

    /// The last text, unless something else has been drawn since.
    fn open_run(&self) -> Option<&TextCall> {
        let batch_is_last = self.batches.last().is_some_and(|last| last.0 == self.items.len());
        self.texts.calls.last().filter(|last| {
            let list = if last.instanced { self.instances.len() } else { self.items.len() };
            last.blanks.end == list && last.instanced == batch_is_last
        })
    }

    fn add_blanks(&mut self, frame_bits: FrameBits, count: usize, instanced: bool) -> Range<usize> {
        if instanced {
            let start = self.instances.len();
            self.instances.resize(start + count, blank_instance(frame_bits));
            self.end_batch(start);
            return start..start + count;
        }
        let (start, geometry) = (self.items.len(), Geometry::Whole(Rect::default()));
        let blank = Item { frame_bits, atlas: AtlasId::BUILT_IN, tint: Color::CLEAR, geometry };
        self.items.resize(start + count, blank);
        start..start + count
    }

    #[cold]
    fn move_run_to_instances(&mut self) {
        let run = self.texts.run;
        let (from, to) = (self.texts.calls[run].blanks.start, self.instances.len());
        self.instances.extend(self.items.drain(from..).map(|item| blank_instance(item.frame_bits)));
        for call in &mut self.texts.calls[run..] {
            call.blanks = call.blanks.start - from + to..call.blanks.end - from + to;
            call.instanced = true;
        }
        self.author_starts.iter_mut().for_each(|start| start.item = start.item.min(from));
        self.end_batch(to);
        self.texts.filled.1 = self.texts.filled.1.min(run);
    }
}

fn blank_instance(frame_bits: FrameBits) -> Instance {
    let (position, scale, tint) = (Vec2::ZERO, Vec2::ZERO, Color::CLEAR);
    Instance { frame_bits, atlas: AtlasId::BUILT_IN, position, rotation: 0.0, scale, tint }
}
