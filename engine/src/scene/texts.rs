//! The text calls of a canvas layer.
//!
//! A call has no access to fonts or cameras, so it only stores its string. Once it is known to be in
//! view, it gets a *blank* (a placeholder quad or instance) in painting order for each glyph that it
//! may need, and `render/text` fills the blanks.

use std::ops::Range;

use glam::Vec2;

use super::{Calls, Canvas, Geometry, Instance, Item, Seen, Views};
use crate::asset::{Assets, AtlasId, FrameBits};
use crate::base::error::Error;
use crate::base::math::{Color, Rect};
use crate::text::{LayerScale, TextStyle, Typesetter};

/// Consecutive texts with this many blanks become instances: a quarter the size of quads, with no
/// limit per draw. Shorter runs stay quads, which batch with the shapes around them.
const LONG_RUN: usize = 1024;

pub(crate) struct TextStages {
    /// Gives a text, by its index, its blanks if it is in view. The bits carry its blend mode.
    pub cull: fn(&mut Seen, &Texts, (u32, FrameBits), &Assets),
    pub lay_out: LayOut,
}

/// Fills the blanks of all the canvas's layers.
type LayOut = fn(&mut Canvas, &mut Assets, &Views, &mut Option<Typesetter>, &mut Vec<Error>);

#[derive(Default)]
pub(crate) struct Texts {
    pub letters: String,
    pub calls: Vec<TextCall>,
    /// Registered by the first text, so that a program which draws none links no layout or font.
    pub stages: Option<&'static TextStages>,
}

pub(crate) struct TextCall {
    /// A byte range of [`Texts::letters`].
    pub letters: Range<usize>,
    pub position: Vec2,
    pub style: TextStyle,
}

impl Texts {
    #[inline]
    pub fn clear(&mut self) {
        self.letters.clear();
        self.calls.clear();
    }

    #[inline]
    pub fn get(&self, index: u32) -> (&TextCall, &str) {
        let call = &self.calls[index as usize];
        (call, &self.letters[call.letters.clone()])
    }
}

/// The blanks of the texts that are in view.
#[derive(Default)]
pub(crate) struct Blanks {
    pub texts: Vec<TextBlanks>,
    /// The view that they were filled for.
    pub filled: Option<LayerScale>,
    /// The index of the first in the current run of consecutive texts.
    run: usize,
}

pub(crate) struct TextBlanks {
    /// An index into [`Texts::calls`].
    pub call: u32,
    /// Of the instances if `instanced`, otherwise of the items.
    pub range: Range<usize>,
    pub instanced: bool,
    /// See [`TextStyle::needs_compositing`].
    pub composited: bool,
}

impl Blanks {
    pub fn clear(&mut self) {
        self.texts.clear();
        self.filled = None;
    }

    /// Adds those of a text to `calls`. `frame_bits` carries only the blend mode.
    pub fn add(&mut self, calls: &mut Calls, texts: &Texts, (call, frame_bits): (u32, FrameBits)) {
        let (TextCall { style, .. }, letters) = texts.get(call);
        // An upper bound on the glyphs: counts UTF-8 lead bytes, except ASCII spaces and controls.
        let count = letters.bytes().filter(|byte| matches!(byte, b'!'..=b'~' | 0xc0..)).count();
        let run = self.open_run(calls);
        let instanced = run.is_some_and(|last| last.instanced);
        if run.is_none() {
            self.run = self.texts.len();
        }
        let range = add_blanks(calls, frame_bits, count * style.passes(), instanced);
        let (end, composited) = (range.end, style.needs_compositing(frame_bits.blend()));
        self.texts.push(TextBlanks { call, range, instanced, composited });
        if !instanced && end - self.texts[self.run].range.start >= LONG_RUN {
            self.move_run_to_instances(calls);
        }
    }

    /// The last text, unless something else has been added since.
    fn open_run(&self, calls: &Calls) -> Option<&TextBlanks> {
        let batch_is_last = calls.batches.last().is_some_and(|last| last.0 == calls.items.len());
        self.texts.last().filter(|last| {
            let list = if last.instanced { calls.instances.len() } else { calls.items.len() };
            last.range.end == list && last.instanced == batch_is_last
        })
    }

    #[cold]
    fn move_run_to_instances(&mut self, calls: &mut Calls) {
        let (from, to) = (self.texts[self.run].range.start, calls.instances.len());
        calls
            .instances
            .extend(calls.items.drain(from..).map(|item| blank_instance(item.frame_bits)));
        for text in &mut self.texts[self.run..] {
            text.range = text.range.start - from + to..text.range.end - from + to;
            text.instanced = true;
        }
        calls.end_batch(to);
    }
}

fn add_blanks(
    calls: &mut Calls,
    frame_bits: FrameBits,
    count: usize,
    instanced: bool,
) -> Range<usize> {
    if instanced {
        let start = calls.instances.len();
        calls.instances.resize(start + count, blank_instance(frame_bits));
        calls.end_batch(start);
        return start..start + count;
    }
    let (start, geometry) = (calls.items.len(), Geometry::Whole(Rect::default()));
    let blank = Item { frame_bits, atlas: AtlasId::BUILT_IN, tint: Color::CLEAR, geometry };
    calls.items.resize(start + count, blank);
    start..start + count
}

fn blank_instance(frame_bits: FrameBits) -> Instance {
    let (position, scale, tint) = (Vec2::ZERO, Vec2::ZERO, Color::CLEAR);
    Instance { frame_bits, atlas: AtlasId::BUILT_IN, position, rotation: 0.0, scale, tint }
}
