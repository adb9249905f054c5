//! A pack's sorted records, with one for each of a shape's patches in place of the shape's own.

use std::ops::Range;

use glam::Vec2;

use super::Input;
use super::blending::Traits;
use crate::frame::runs::Run;
use crate::frame::{BufferId, DrawList, Part, Positioned, Shared};
use crate::pipeline::RowRef;
use crate::shape::{Patches, Span};

#[derive(Default)]
pub(super) struct PatchedRecords {
    words: Shared<u32>,
    patches: Patches,
    /// One for each shape, in order.
    marks: Vec<Mark>,
    /// The number of records that the words were made from.
    records: usize,
    /// The words that were written in this frame.
    written: Vec<Range<usize>>,
    /// Scratch: the new words and marks of a range of records.
    spare: (Vec<u32>, Vec<Mark>),
}

/// The record and the word that follow a shape.
#[derive(Clone, Copy, Default)]
struct Mark {
    record: usize,
    word: usize,
}

/// Whether to draw a shape at a position.
type Admits<'a> = &'a mut dyn FnMut(&Span, Vec2) -> bool;

impl PatchedRecords {
    /// The number of instances.
    pub fn len(&self, input: Input) -> usize {
        self.words.len() / input.sorted.records.layout.words()
    }

    /// Empties it, and the patches too if the assets have changed or most of them are unused.
    pub fn clear(&mut self, input: Input, has_new_assets: bool) {
        if has_new_assets || self.is_overgrown(input) {
            self.patches.clear();
        }
        self.words.edit().clear();
        self.marks.clear();
        self.records = input.sorted.records.len;
    }

    fn is_overgrown(&self, input: Input) -> bool {
        let used = (self.len(input) + 2 * self.marks.len()).saturating_sub(self.records);
        self.patches.is_overgrown(used)
    }

    /// Appends the records from `first` on. It stops after a shape that has to go as vertices, and
    /// returns that one's row and the next record.
    pub fn append(&mut self, input: Input, first: usize, admits: Admits) -> Option<(usize, usize)> {
        let to = (self.words.edit(), &mut self.marks);
        let stop = expand(input, first..self.records, &mut self.patches, to, admits);
        self.written.clear();
        self.written.push(0..self.words.len());
        stop
    }

    /// Writes again only the records that the sort has changed, where all shapes were patches and
    /// were admitted. Returns false if that would move the others.
    pub fn edit(&mut self, input: Input) -> bool {
        let (records, changes) = (&input.sorted.records, input.sorted.changes.ranges());
        let is_whole = changes.first() == Some(&(0..records.len));
        if is_whole || records.len != self.records || self.is_overgrown(input) {
            return false;
        }
        let Self { words, patches, marks, written, spare: (new_words, new_marks), .. } = self;
        for range in changes {
            let [(first, start), (last, end)] = [range.start, range.end].map(|record| {
                let count = marks.partition_point(|mark| mark.record <= record);
                let mark = marks[..count].last().copied().unwrap_or_default();
                (count, mark.word + (record - mark.record) * records.layout.words())
            });
            new_words.clear();
            new_marks.clear();
            let stop =
                expand(input, range.clone(), patches, (new_words, new_marks), &mut |_, _| true);
            if stop.is_some() || new_words.len() != end - start || new_marks.len() != last - first {
                return false;
            }
            words.edit()[start..end].copy_from_slice(new_words);
            for (old, new) in marks[first..].iter_mut().zip(&*new_marks) {
                *old = Mark { word: start + new.word, ..*new };
            }
            written.push(start..end);
        }
        true
    }

    /// Cuts the instances from `first` on into runs.
    pub fn cut(&self, input: Input, first: usize, runs: &mut Vec<Run>) {
        let (words, stride) = (&self.words[..], input.sorted.records.layout.words());
        let sprite = |i: usize| {
            let own = input.traits(&words[i * stride..][..stride]);
            Traits { frame_bits: self.patches.sprite_of(own.frame_bits), ..own }
        };
        input.cut(first..self.len(input), sprite, runs);
    }

    pub fn share(&mut self, Input { owner, .. }: Input, list: &mut DrawList) {
        let written = self.written.drain(..).map(|words| 4 * words.start..4 * words.end);
        if !self.words.is_empty() {
            list.share_changes(BufferId { owner, part: Part::Records }, self.words.all(), written);
        }
        if let Some((contents, new)) = self.patches.take_contents() {
            list.share_changes(BufferId { owner, part: Part::Patches }, contents, [new]);
        }
    }
}

/// As [`PatchedRecords::append`], for a range of records.
fn expand(
    Input { sorted, placed, assets, .. }: Input,
    range: Range<usize>,
    patches: &mut Patches,
    (words, marks): (&mut Vec<u32>, &mut Vec<Mark>),
    admits: Admits,
) -> Option<(usize, usize)> {
    let stride = sorted.records.layout.words();
    let mut rest = &sorted.records.words()[range.start * stride..range.end * stride];
    loop {
        let linked = |record| RowRef::from_position(Positioned::of(record).position);
        let mut records = rest.chunks_exact(stride).enumerate();
        let Some((plain, RowRef(row))) = records.find_map(|(i, record)| Some((i, linked(record)?)))
        else {
            words.extend_from_slice(rest);
            return None;
        };
        words.extend_from_slice(&rest[..plain * stride]);
        let record;
        (record, rest) = rest[plain * stride..].split_at(stride);
        let (head, position) = (*Positioned::of(record), placed.positions()[row]);
        let next = range.end - rest.len() / stride;
        let Some(span) = patches.of_row(placed, (row, head.frame_bits), assets) else {
            return Some((row, next));
        };
        for index in if admits(&span, position) { span.indices } else { 0..0 } {
            let (at, frame_bits) = (words.len(), head.frame_bits.with_frame(index));
            words.extend_from_slice(record);
            *Positioned::of_mut(&mut words[at..]) = Positioned { position, frame_bits, ..head };
        }
        marks.push(Mark { record: next, word: words.len() });
    }
}
