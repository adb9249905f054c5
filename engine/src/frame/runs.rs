//! Cuts a sequence of sprites into the longest stretches that one draw can take.

use std::ops::Range;

use super::{Break, PageSet, Quad, Shading};
use crate::asset::{Assets, BlendState, FrameBits, FrameTable, MaterialSet};

/// A way for sprites to reach the GPU.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DrawPath {
    /// An instance for each sprite. A GPU with no instancing gets vertices instead.
    #[default]
    Instanced,
    /// Four vertices for each sprite, as on the canvas.
    Vertices,
}

#[derive(Clone, Debug)]
pub(crate) struct Run {
    pub range: Range<u32>,
    pub path: DrawPath,
    pub pages: PageSet,
    pub shading: Shading,
    /// Why this run could not join the previous one. `None` for the first of a sequence.
    pub cause: Option<Break>,
}

fn longest(path: DrawPath) -> u32 {
    if path == DrawPath::Vertices { Quad::MAX } else { u32::MAX }
}

/// A fast [`cut`] for sprites known to share pages and blend state: splits only by length.
pub(crate) fn cut_alike(
    range: Range<u32>,
    path: DrawPath,
    (pages, blend): (PageSet, BlendState),
    runs: &mut Vec<Run>,
) {
    runs.extend(range.clone().step_by(longest(path) as usize).map(|start| Run {
        range: start..range.end.min(start.saturating_add(longest(path))),
        path,
        pages,
        shading: Shading { blend, ..Shading::default() },
        cause: (start > range.start).then_some(Break::Indices),
    }));
}

/// Splits sprites, numbered from `first`, by blend state, page limit and index limit.
#[inline]
pub(crate) fn cut(
    first: u32,
    all_frame_bits: impl Iterator<Item = FrameBits>,
    table: &FrameTable,
    path: DrawPath,
    runs: &mut Vec<Run>,
) {
    let mut open: Option<Run> = None;
    for (index, frame_bits) in
        (first..).zip(all_frame_bits).filter(|(_, frame_bits)| frame_bits.is_drawn())
    {
        let (page, blend) = (table.of(frame_bits).page, frame_bits.blend().state());
        let cause = match &mut open {
            None => None,
            Some(run) if run.shading.blend != blend => Some(Break::Blend),
            Some(run) if index - run.range.start >= longest(path) => Some(Break::Indices),
            Some(run) => {
                if run.pages.insert(page) {
                    run.range.end = index + 1;
                    continue;
                }
                Some(Break::Pages)
            }
        };
        let pages = PageSet::EMPTY.with(&[page]).unwrap_or(PageSet::EMPTY);
        runs.extend(open.replace(Run {
            range: index..index + 1,
            path,
            pages,
            shading: Shading { blend, ..Shading::default() },
            cause,
        }));
    }
    runs.extend(open);
}

/// As [`cut`], and also splits where the materials no longer fit one shader. `sprite` gives frame
/// bits and a material slot.
pub(crate) fn cut_by_material(
    range: Range<usize>,
    sprite: &dyn Fn(usize) -> (FrameBits, u16),
    assets: &Assets,
    path: DrawPath,
    runs: &mut Vec<Run>,
) {
    let (mut start, mut cause) = (range.start, None);
    while start < range.end {
        let (mut materials, first) = (MaterialSet::default(), runs.len());
        let end = (start..range.end).find(|&i| {
            let (frame_bits, slot) = sprite(i);
            frame_bits.is_drawn() && !materials.insert(slot, assets)
        });
        let end = end.unwrap_or(range.end);
        cut(start as u32, (start..end).map(|i| sprite(i).0), &assets.table, path, runs);
        runs[first..].iter_mut().for_each(|run| run.shading.materials = materials);
        runs[first..].iter_mut().take(1).for_each(|run| run.cause = cause.replace(Break::Material));
        start = end;
    }
}
