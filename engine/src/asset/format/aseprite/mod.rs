//! Aseprite's tags and slices, as its JSON spells them. Its own files hold the same.

#[cfg(feature = "aseprite")]
mod blend;
#[cfg(feature = "aseprite")]
mod chunks;
#[cfg(feature = "aseprite")]
mod colors;
#[cfg(feature = "aseprite")]
pub(super) mod file;
#[cfg(feature = "aseprite")]
mod flatten;
#[cfg(feature = "aseprite")]
mod marks;
#[cfg(feature = "aseprite")]
mod tiles;

use std::time::Duration;

use serde::Deserialize;

use super::Sheet;
use super::json::{Bounds, Whole};
use super::texture_packer::Point;
use crate::asset::{Borders, NamedClip, Slice, SliceKey};
use crate::base::error::Error;

#[derive(Deserialize)]
#[serde(expecting = "an object that describes a tag")]
pub(super) struct Tag {
    pub name: String,
    pub from: Whole<i64>,
    pub to: Whole<i64>,
    pub direction: Option<Direction>,
    /// Each way of a ping-pong counts, and 0 is for ever.
    pub repeat: Option<Whole<u32>>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Direction {
    Forward,
    Reverse,
    Pingpong,
    PingpongReverse,
    /// Aseprite plays it forward.
    #[serde(other)]
    Unknown,
}

/// Adds a clip for each tag. `durations` are those of the frames from `first` on. An animation
/// with no tag becomes the clip `all`, or its timing would be lost.
pub(super) fn add_tags(
    sheet: &mut Sheet,
    first: usize,
    durations: &[Option<Duration>],
    tags: Vec<Tag>,
) -> Result<(), Error> {
    let count = durations.len();
    let step = |i: usize| (first + i, durations[i].unwrap_or(NamedClip::DEFAULT_DURATION));
    if tags.is_empty() && count > 1 && durations.iter().any(Option::is_some) {
        return sheet.add_clip(NamedClip::looping("all".to_owned(), (0..count).map(step)));
    }
    for Tag { name, from, to, direction, repeat } in tags {
        let (Whole(from), Whole(to)) = (from, to);
        let (start, end) = (from.max(0), to.min(count as i64 - 1));
        if start > end || (start, end) != (from, to) {
            let outcome = if start > end { "left out" } else { "cut to fit" };
            sheet.repairs.note(format_args!(
                "tag {name:?} runs from frame {from} to frame {to} in a sheet of {count} frames, \
                 and is {outcome}"
            ));
        }
        if start > end {
            continue;
        }
        if let Some(Direction::Unknown) = direction {
            sheet
                .repairs
                .note(format_args!("tag {name:?} has an unknown direction, and plays forward"));
        }
        sheet.add_clip(NamedClip {
            reversed: matches!(direction, Some(Direction::Reverse | Direction::PingpongReverse)),
            ping_pong: matches!(direction, Some(Direction::Pingpong | Direction::PingpongReverse)),
            passes: repeat.map(|repeat| repeat.0).filter(|&passes| passes > 0),
            ..NamedClip::looping(name, (start as usize..=end as usize).map(step))
        })?;
    }
    Ok(())
}

#[derive(Deserialize)]
#[serde(expecting = "an object that describes a slice")]
pub(super) struct JsonSlice {
    name: String,
    keys: Vec<Key>,
}

#[derive(Deserialize)]
#[serde(expecting = "an object with a frame and bounds")]
struct Key {
    frame: Whole<u32>,
    bounds: Bounds,
    /// This and the pivot are measured from the top left of the bounds.
    center: Option<Bounds>,
    pivot: Option<Point>,
}

impl JsonSlice {
    /// `first` is the place in the atlas of the file's frame 0.
    pub fn starting_at(self, first: usize) -> Slice {
        let keys = self.keys.into_iter().map(|key| {
            let (origin, size) = key.bounds.parts();
            SliceKey {
                frame: first.saturating_add(key.frame.0 as usize),
                origin,
                size,
                borders: key.center.map(|center| Borders::around(center.parts(), size)),
                pivot: key.pivot.map(Point::rounded),
            }
        });
        Slice { name: self.name, keys: keys.collect() }
    }
}
