//! FLAC (RFC 9639).

use std::io::Read;

use symphonia::default::formats::FlacReader;

use super::stream::{Stream, sample_count, source};
use crate::base::error::{Error, error};

/// The marker, and the header of a STREAMINFO block that is the last of the metadata.
const HEAD: &[u8] = b"fLaC\x80\0\0\x22";

pub(super) fn read(file: &[u8]) -> Result<Stream, Error> {
    let (info, frames) = split(&file[4..])
        .ok_or_else(|| error!(Decode, "the FLAC file is broken or cut short in its metadata"))?;
    // Symphonia refuses a file for a mistake in its comments or cover art, so it gets neither.
    let reader = FlacReader::try_new(source(HEAD.chain(info).chain(frames)), Default::default());
    let (mut stream, track) = Stream::demux("FLAC", reader, Some)?;
    let stated = track.num_frames.unwrap_or(0);
    sample_count(stated, stream.channels)?;
    stream.is_cut_short = stream.frames < stated;
    Ok(stream)
}

/// The body of the STREAMINFO block, and what follows the metadata.
fn split(mut blocks: &[u8]) -> Option<(&[u8], &[u8])> {
    let mut info = None;
    loop {
        let (&[kind, a, b, c], rest) = blocks.split_first_chunk()?;
        let (body, rest) = rest.split_at_checked(u32::from_be_bytes([0, a, b, c]) as usize)?;
        info = info.or(body.get(..34).filter(|_| kind & 0x7f == 0));
        // Some taggers leave no block marked as the last, and then a frame's sync code follows.
        if kind & 0x80 != 0 || rest.first() == Some(&0xff) {
            return Some((info?, rest));
        }
        blocks = rest;
    }
}
