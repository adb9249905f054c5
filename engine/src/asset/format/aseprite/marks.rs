//! The chunks of an Aseprite file that hold its tags and slices.

use glam::{IVec2, UVec2};

use super::chunks::{cut_short, dword, word};
use super::{Direction, Tag};
use crate::asset::format::json::Whole;
use crate::asset::{Borders, Slice, SliceKey};
use crate::base::error::Error;

pub(super) fn tags(chunk: &[u8]) -> Result<Vec<Tag>, Error> {
    let mut at = 10;
    let tags = (0..word(chunk, 0)?).map(|_| {
        let (name, end) = string(chunk, at + 17)?;
        let direction = match chunk[at + 4] {
            0 => Direction::Forward,
            1 => Direction::Reverse,
            2 => Direction::Pingpong,
            3 => Direction::PingpongReverse,
            _ => Direction::Unknown,
        };
        let (from, to, repeat) = (word(chunk, at)?, word(chunk, at + 2)?, word(chunk, at + 5)?);
        at = end;
        let (from, to, repeat) = (Whole(from.into()), Whole(to.into()), Whole(repeat.into()));
        Ok(Tag { name, from, to, direction: Some(direction), repeat: Some(repeat) })
    });
    tags.collect()
}

pub(super) fn slice(chunk: &[u8]) -> Result<Slice, Error> {
    let (count, flags, (name, mut at)) = (dword(chunk, 0)?, dword(chunk, 4)?, string(chunk, 12)?);
    let [has_center, has_pivot] = [1, 2].map(|bit| flags & bit != 0);
    let mut next = || dword(chunk, at).inspect(|_| at += 4);
    let keys = (0..count).map(|_| {
        let frame = next()? as usize;
        let mut pair = || Ok::<_, Error>(UVec2::new(next()?, next()?));
        let (origin, size) = (pair()?.as_ivec2(), pair()?);
        let center = if has_center { Some((pair()?.as_ivec2(), pair()?)) } else { None };
        let pivot: Option<IVec2> = if has_pivot { Some(pair()?.as_ivec2()) } else { None };
        let borders = center.map(|center| Borders::around(center, size));
        Ok(SliceKey { frame, origin, size, borders, pivot })
    });
    Ok(Slice { name, keys: keys.collect::<Result<_, Error>>()? })
}

/// The text at `at`, and the place after it.
fn string(chunk: &[u8], at: usize) -> Result<(String, usize), Error> {
    let end = at + 2 + usize::from(word(chunk, at)?);
    let bytes = chunk.get(at + 2..end).ok_or_else(cut_short)?;
    Ok((String::from_utf8_lossy(bytes).into_owned(), end))
}
