//! MP3, without the encoder's delay and padding where a LAME header gives them.

use symphonia::core::packet::Packet;
use symphonia::default::formats::MpaReader;

use super::stream::{Stream, packet, source};
use super::tags;
use crate::base::error::Error;

/// The audio frames in a frame of MPEG 1. Those of MPEG 2 and 2.5 have half as many.
const MPEG_1_PACKET: usize = 1152;
/// A file with no MPEG frame within this many bytes is not searched further.
const MOST_JUNK: usize = 1 << 16;

/// Whether the first bytes are the sync code of layer III, in MPEG 2.5, 2 or 1.
pub(super) fn starts_with_frame(bytes: &[u8]) -> bool {
    matches!(bytes, [0xff, 0xe2..=0xe3 | 0xf2..=0xf3 | 0xfa..=0xfb, ..])
}

pub(super) fn read(bytes: &[u8]) -> Result<Stream, Error> {
    let reader = MpaReader::try_new(source(tags::without_trailing(bytes)), Default::default());
    let mut first = None;
    let (mut stream, track) = Stream::demux("MP3", reader, |Packet { data, .. }| {
        // Junk between or after the frames may hold a sync code, but seldom with the version, layer
        // and rate of the first frame.
        let kind = [data[1] & 0x1e, data[2] & 0x0c];
        // Symphonia counts the delay and the padding twice in a packet's duration.
        let frames = if data[1] & 0x18 == 0x18 { MPEG_1_PACKET } else { MPEG_1_PACKET / 2 };
        (*first.get_or_insert(kind) == kind).then(|| packet(frames, data))
    })?;
    let [delay, padding] = [track.delay, track.padding].map(|it| u64::from(it.unwrap_or(0)));
    // Some encoders count the header's own frame. More frames than stated are two files joined.
    let stated = track.num_frames.map_or(0, |frames| delay + frames + padding);
    stream.is_cut_short = stream.frames + (MPEG_1_PACKET as u64) < stated;
    stream.kept = delay..stream.frames.max(stated).saturating_sub(padding);
    Ok(stream)
}

/// For a file that starts with no known mark, as one cut from a longer MP3 does. `None` unless most
/// of it is MPEG frames, since any binary file has a few false ones.
pub(super) fn read_after_junk(bytes: &[u8]) -> Result<Option<Stream>, Error> {
    let is_mostly_frames = |bytes: &[u8], stream: &Stream| {
        let framed: usize = stream.packets.iter().map(|packet| packet.data.len()).sum();
        stream.packets.len() > 2 && 2 * framed > bytes.len()
    };
    let start = &bytes[..bytes.len().min(2 * MOST_JUNK)];
    if !read(start).is_ok_and(|stream| is_mostly_frames(start, &stream)) {
        return Ok(None);
    }
    read(bytes).map(Some)
}
