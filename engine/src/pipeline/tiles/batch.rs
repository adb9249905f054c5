//! The buffer of one chunk, and the draws that it takes.
//!
//! An animation never changes the buffer. An instance names a clip by its place among the draw's,
//! and the draw carries their current frames. Vertices cannot do that, so there the buffer has the
//! tiles in every frame of the clip, and the range of the current one is drawn.

use std::ops::Range;

use glam::Vec2;

use super::art::{Piece, current_frame};
use crate::asset::{Assets, Look, PageId, Ticks};
use crate::frame::{
    Attributes, BufferId, Draw, Frame, Instances, Layout, Owner, PageSet, Part, Quad, Shading,
    Shapes, TileDraw, Wide,
};
use crate::pipeline::DrawPath;

#[derive(Default)]
pub(super) struct Batch {
    bytes: Vec<u8>,
    /// `None` for quads.
    layout: Option<Layout>,
    segments: Vec<Segment>,
    /// Those of each segment in turn.
    clips: Vec<u32>,
    /// The GPU lacks these bytes.
    changed: bool,
}

struct Segment {
    range: Range<u32>,
    pages: PageSet,
    /// Into the batch's.
    clips: Range<usize>,
    shading: Shading,
    /// A clip, and the frame of it during which alone this is drawn.
    during: Option<(u32, u32)>,
}

impl Batch {
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    fn stride(&self) -> usize {
        self.layout.map_or(size_of::<Quad>(), Layout::stride)
    }

    pub fn build(&mut self, pieces: &[Piece], assets: &Assets, path: DrawPath) {
        let attributes = pieces.iter().map(Piece::attributes);
        let layout = Layout::holding(attributes.fold(Attributes::REQUIRED, Attributes::union));
        self.layout = (path == DrawPath::Instanced).then_some(layout);
        self.bytes.clear();
        self.bytes.reserve(pieces.len().next_power_of_two() * self.stride());
        self.segments.clear();
        self.clips.clear();
        self.changed = true;
        for alike in pieces.chunk_by(|a, b| a.clip == b.clip) {
            let Some((id, timeline)) = alike[0].clip.and_then(|clip| assets.timeline(clip)) else {
                alike.iter().for_each(|piece| self.add_still(piece.instance, None, assets));
                continue;
            };
            let pages = assets.group(id.first.atlas).map_or(&[][..], |group| &group.pages);
            if self.layout.is_some() && pages.len() <= PageSet::MAX {
                alike.iter().for_each(|piece| self.add_animated(piece, id.index, pages));
                continue;
            }
            for (step, frame) in timeline.frames().enumerate() {
                if timeline.frames().take(step).all(|earlier| earlier != frame) {
                    let during = Some((id.index, frame));
                    alike.iter().for_each(|own| self.add_still(own.showing(frame), during, assets));
                }
            }
        }
    }

    /// The last segment with one more in its range, or else a new one.
    fn extend(
        &mut self,
        (look, pages): (Look, &[PageId]),
        during: Option<(u32, u32)>,
        has_room: impl FnOnce(&[u32]) -> bool,
    ) -> &mut Segment {
        let shading = Shading { blend: look.blend().state(), ..Shading::default() };
        let longest = if self.layout.is_some() { u32::MAX } else { Quad::MAX };
        let last = self.segments.last().filter(|last| {
            (last.shading, last.during) == (shading, during)
                && last.range.end - last.range.start < longest
                && has_room(&self.clips[last.clips.clone()])
        });
        let joined = last.and_then(|last| last.pages.with(pages));
        if joined.is_none() {
            let (start, clips) =
                (self.segments.last().map_or(0, |last| last.range.end), self.clips.len());
            let (range, clips, pages) = (start..start, clips..clips, PageSet::EMPTY);
            self.segments.push(Segment { range, pages, clips, shading, during });
        }
        let segment = self.segments.last_mut().expect("there is one by now");
        segment.pages = joined.or_else(|| PageSet::EMPTY.with(pages)).unwrap_or(PageSet::EMPTY);
        segment.range.end += 1;
        segment
    }

    fn add_still(&mut self, instance: Wide, during: Option<(u32, u32)>, assets: &Assets) {
        let look = instance.plain.slim.look;
        let record = assets.table.of(look);
        self.extend((look, &[record.page]), during, |_| true);
        match self.layout {
            Some(layout) => self.bytes.extend(&bytemuck::bytes_of(&instance)[..layout.stride()]),
            None => self.bytes.extend(bytemuck::bytes_of(&Quad::of_instance(
                record,
                &instance,
                Vec2::ZERO,
            ))),
        }
    }

    fn add_animated(&mut self, piece: &Piece, clip: u32, pages: &[PageId]) {
        let has_room = |clips: &[u32]| clips.len() < TileDraw::MAX_CLIPS || clips.contains(&clip);
        let (look, stride) = (piece.instance.plain.slim.look, self.stride());
        let first = self.extend((look, pages), None, has_room).clips.start;
        let place =
            self.clips[first..].iter().position(|&known| known == clip).unwrap_or_else(|| {
                self.clips.push(clip);
                self.clips.len() - 1 - first
            });
        if let Some(segment) = self.segments.last_mut() {
            segment.clips.end = self.clips.len();
        }
        let mut instance = piece.showing(place as u32);
        instance.plain.slim.look.0 |= Look::ANIMATED_TILE;
        self.bytes.extend(&bytemuck::bytes_of(&instance)[..stride]);
    }

    fn part(&self) -> Part {
        if self.layout.is_some() { Part::Records } else { Part::Quads }
    }

    /// `draw` has the shift and the tint.
    pub fn draws(
        &self,
        (owner, draw): (Owner, &TileDraw),
        (assets, clock): (&Assets, Ticks),
        frames: &mut Vec<u32>,
        mut add: impl FnMut(Draw),
    ) {
        let current = |clip| current_frame(assets, clip, clock);
        let shapes = match self.layout {
            Some(layout) => Shapes::Instances(Instances::Records(owner, layout)),
            None => Shapes::Quads { owner, origin: Vec2::ZERO },
        };
        for Segment { range, pages, clips, shading, during } in &self.segments {
            if during.is_none_or(|(clip, frame)| current(clip) == frame) {
                let start = frames.len();
                frames.extend(self.clips[clips.clone()].iter().map(|&clip| current(clip)));
                let tiles = Some(TileDraw { frames: start..frames.len(), ..*draw });
                add(Draw { shading: *shading, pages: *pages, shapes, range: range.clone(), tiles });
            }
        }
    }
}

/// The batches of all the maps. A place is used again, so that a panning camera allocates nothing.
#[derive(Default)]
pub(super) struct Batches {
    all: Vec<(Batch, bool)>,
    free: Vec<u32>,
}

impl Batches {
    /// So many free batches keep their memory.
    const SPARE: usize = 256;

    pub fn build(&mut self, pieces: &[Piece], assets: &Assets, path: DrawPath) -> Option<u32> {
        pieces.first()?;
        let place = self.free.pop().unwrap_or_else(|| {
            self.all.push(Default::default());
            self.free.reserve(self.all.capacity());
            self.all.len() as u32 - 1
        });
        let (batch, used) = &mut self.all[place as usize];
        batch.build(pieces, assets, path);
        *used = true;
        Some(place)
    }

    pub fn release(&mut self, place: Option<u32>) {
        let Some(place) = place else { return };
        self.all[place as usize].1 = false;
        self.free.push(place);
        if let Some(old) = self.free.len().checked_sub(Self::SPARE + 1) {
            self.all[self.free[old] as usize].0 = Batch::default();
        }
    }

    pub fn get(&self, place: u32) -> &Batch {
        &self.all[place as usize].0
    }

    /// A backend frees the buffers that are no longer listed.
    pub fn list(&mut self, frame: &mut Frame) {
        for (place, (batch, _)) in (0..).zip(&mut self.all).filter(|(_, (_, used))| *used) {
            let change = std::mem::take(&mut batch.changed).then_some(0..batch.bytes.len());
            frame.list(BufferId { owner: Owner::Tiles(place), part: batch.part() }, change);
        }
    }
}
