//! The work of the stages as functions on slices, for a game that keeps its own data. The engine's
//! own stages join this work into fewer passes, and skip what has not changed.
//!
//! To draw from slices, see [`Pen::instances`](crate::Pen::instances).

use glam::{Affine2, Vec2};

pub use super::entries::SortScratch;
use super::radix::float_key;
use crate::asset::{Assets, ClipId, FrameId, Ticks};
use crate::base::error::{Error, error, same_length};
use crate::base::math::Rect;

/// Finds where each frame's stored pixels lie in its page, from 0 to 1 across the page. The
/// answer for a loose image changes when its shared page grows.
///
/// # Errors
/// If the lengths differ, or a handle is stale.
pub fn uv_rects(assets: &Assets, frames: &[FrameId], rects: &mut [Rect]) -> Result<(), Error> {
    same_length(("frames", frames.len()), ("rectangles", rects.len()))?;
    for (&frame, rect) in frames.iter().zip(rects) {
        let record = assets.record(frame)?;
        let page = assets.pages.get(record.page).map_or(Vec2::ONE, |page| page.size.as_vec2());
        let [min, size] =
            [record.origin, record.stored_size()].map(|[x, y]| Vec2::new(x.into(), y.into()));
        *rect = Rect { min: min / page, max: (min + size) / page };
    }
    Ok(())
}

/// Adds `seconds` to each time, and finds the frame that the clip shows then. A negative time shows
/// the first frame.
///
/// # Errors
/// If the lengths differ, or a handle is stale.
pub fn advance(
    assets: &Assets,
    clip: ClipId,
    seconds: f64,
    times: &mut [f64],
    frames: &mut [FrameId],
) -> Result<(), Error> {
    same_length(("times", times.len()), ("frames", frames.len()))?;
    assets.record(clip.first)?;
    let foreign = || error!(Stale, "{clip:?} belongs to another engine");
    let (_, timeline) = assets.timeline(clip.index).ok_or_else(foreign)?;
    for (time, frame) in times.iter_mut().zip(frames) {
        *time += seconds;
        let index = timeline.step(timeline.step_at(Ticks::from_seconds(*time))).frame;
        *frame = FrameId { index, ..clip.first };
    }
    Ok(())
}

/// Builds the transforms that scale, then turn clockwise, then move.
///
/// # Errors
/// If the lengths differ.
pub fn transforms(
    positions: &[Vec2],
    rotations: &[f32],
    scales: &[Vec2],
    transforms: &mut [Affine2],
) -> Result<(), Error> {
    same_length(("positions", positions.len()), ("rotations", rotations.len()))?;
    same_length(("positions", positions.len()), ("scales", scales.len()))?;
    same_length(("positions", positions.len()), ("transforms", transforms.len()))?;
    for (i, transform) in transforms.iter_mut().enumerate() {
        *transform = Affine2::from_scale_angle_translation(scales[i], rotations[i], positions[i]);
    }
    Ok(())
}

/// Finds the upright rectangle around each frame, once its transform has placed its pivot.
///
/// # Errors
/// If the lengths differ, or a handle is stale.
pub fn rects(
    assets: &Assets,
    frames: &[FrameId],
    transforms: &[Affine2],
    rects: &mut [Rect],
) -> Result<(), Error> {
    same_length(("frames", frames.len()), ("transforms", transforms.len()))?;
    same_length(("frames", frames.len()), ("rectangles", rects.len()))?;
    for ((&frame, &transform), rect) in frames.iter().zip(transforms).zip(rects) {
        *rect = assets.record(frame)?.bounds(transform);
    }
    Ok(())
}

/// Sorts `indices` by `keys[index]`, ascending and stable, in linear time. NaN counts as 0.
///
/// # Errors
/// If an index is past the keys. The indices are left as they were.
pub fn sort_indices(
    indices: &mut [u32],
    keys: &[f32],
    scratch: &mut SortScratch,
) -> Result<(), Error> {
    if let Some(index) = indices.iter().find(|&&index| index as usize >= keys.len()) {
        return Err(error!(Invalid, "index {index} is past the {} keys", keys.len()));
    }
    let own_keys = indices.iter().map(|&index| float_key(keys[index as usize]));
    let sorted = scratch.sorted(own_keys, &|row| indices[row]);
    indices.iter_mut().zip(sorted).for_each(|(index, entry)| *index = entry.index);
    Ok(())
}
