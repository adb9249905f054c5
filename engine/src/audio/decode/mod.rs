//! Decodes WAV, Ogg, MP3 and FLAC files, which are told apart by their contents.
//!
//! Symphonia decodes every codec. Each format's module turns a file into a [`Stream`] of packets,
//! forgiving the mistakes in headers that players forgive. The limits are checked on the packets,
//! before any is decoded. Only `Audio::add` and `Audio::load` reach this module, so a game that
//! loads no sound links none of it.

mod flac;
mod mp3;
mod ogg;
mod stream;
mod tags;
mod wav;

use stream::Stream;

use super::Samples;
use crate::base::error::{Error, error};

const FORMATS: &str = "WAV, Ogg Vorbis, MP3 or FLAC";

#[derive(Debug)]
pub(super) struct Decoded {
    pub samples: Samples,
    /// The file is cut short or damaged, and this is the part that could be read.
    pub is_partial: bool,
}

pub(super) fn decode(file: &[u8]) -> Result<Decoded, Error> {
    // Symphonia panics on a few malformed Vorbis headers. Accidental damage fails a checksum first.
    std::panic::catch_unwind(|| join(streams(file)?))
        .unwrap_or_else(|_| Err(error!(Decode, "the sound is broken: its decoder gave up")))
}

fn streams(file: &[u8]) -> Result<Vec<Stream>, Error> {
    let bytes = tags::without_leading(file);
    let has = |at: usize, mark: &[u8]| bytes.get(at..at + mark.len()) == Some(mark);
    let other = |kind| Err(error!(Decode, "the sound is {kind}: save it as {FORMATS}"));
    let stream = match bytes {
        _ if file.is_empty() => Err(error!(Decode, "the file is empty")),
        _ if (has(0, b"RIFF") || has(0, b"RF64")) && has(8, b"WAVE") => wav::read(&bytes[12..]),
        _ if has(0, b"OggS") && has(28, b"OpusHead") => other("Ogg Opus"),
        _ if has(0, b"OggS") => return ogg::read(bytes),
        _ if has(0, b"fLaC") => flac::read(tags::without_trailing(bytes)),
        _ if file.get(4..8) == Some(b"ftyp") => other("MP4 or AAC"),
        [0xff, 0xf0 | 0xf1 | 0xf8 | 0xf9, ..] => other("AAC"),
        _ if has(0, b"FORM") => other("AIFF"),
        _ if has(0, b"MThd") => other("MIDI"),
        _ if has(0, b"version https://git-lfs") => {
            Err(error!(Decode, "this is a Git LFS pointer: run `git lfs pull`"))
        }
        _ if file.starts_with(b"ID3") || mp3::starts_with_frame(bytes) => mp3::read(bytes),
        _ => mp3::read_after_junk(bytes)?.ok_or(error!(Decode, "this is not a {FORMATS} file")),
    };
    Ok(vec![stream?])
}

/// Decodes one or more streams, one after another.
fn join(streams: Vec<Stream>) -> Result<Decoded, Error> {
    let (channels, rate) = (streams[0].channels, streams[0].rate);
    if streams.iter().any(|stream| (stream.channels, stream.rate) != (channels, rate)) {
        return Err(error!(
            Decode,
            "the file's streams differ in rate or channels: save it as one"
        ));
    }
    let frames = streams.iter().map(|stream| stream.frames).sum();
    let mut data = Vec::with_capacity(stream::sample_count(frames, channels)?);
    let mut is_partial = false;
    for stream in &streams {
        is_partial |= !stream.decode_onto(&mut data)? || stream.is_cut_short;
    }
    if data.is_empty() {
        let cause = if is_partial { ": it is cut short" } else { "" };
        return Err(error!(Decode, "the sound has no samples{cause}"));
    }
    data.shrink_to_fit();
    Ok(Decoded { samples: Samples { data, channels, rate }, is_partial })
}
