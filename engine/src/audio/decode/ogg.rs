//! Vorbis and FLAC in Ogg (RFC 3533).

use symphonia::core::checksum::Crc32;
use symphonia::core::io::Monitor;
use symphonia::default::formats::OggReader;

use super::stream::{Stream, source};
use crate::base::error::{Error, error};

/// A page's header, up to its table of segments.
const HEADER: usize = 27;
/// The flags of a stream's first and last pages.
const FIRST: u8 = 2;
const LAST: u8 = 4;
/// Padding is shorter than Vorbis's longest block.
const MOST_PADDING: u64 = 8192;

/// A whole page, and where it starts in the file.
struct Page<'a> {
    start: usize,
    bytes: &'a [u8],
}

impl Page<'_> {
    fn has(&self, flag: u8) -> bool {
        self.bytes[5] & flag != 0
    }

    fn field<const N: usize>(&self, at: usize) -> [u8; N] {
        std::array::from_fn(|i| self.bytes[at + i])
    }

    /// The frames of a stream up to the end of this page, if it is of that stream and says so.
    fn granule_position(&self, serial: u32) -> Option<u64> {
        let position = i64::from_le_bytes(self.field(6));
        u64::try_from(position).ok().filter(|_| self.field(14) == serial.to_le_bytes())
    }

    fn is_intact(&self) -> bool {
        let mut checksum = Crc32::new(0);
        for part in [&self.bytes[..22], &[0; 4], &self.bytes[26..]] {
            checksum.process_buf_bytes(part);
        }
        self.field(22) == checksum.crc().to_le_bytes()
    }
}

/// One stream for each link of a chained file, which is several files joined.
pub(super) fn read(file: &[u8]) -> Result<Vec<Stream>, Error> {
    let (pages, is_cut_short) = pages(file)?;
    let links = pages.chunk_by(|before, page| before.has(FIRST) || !page.has(FIRST));
    let mut streams = links.map(|pages| link(file, pages)).collect::<Result<Vec<_>, _>>()?;
    let last = streams.last_mut().ok_or_else(|| error!(Decode, "the Ogg file is cut short"))?;
    last.is_cut_short = is_cut_short;
    Ok(streams)
}

fn link(file: &[u8], pages: &[Page]) -> Result<Stream, Error> {
    let last = &pages[pages.len() - 1];
    let bytes = &file[pages[0].start..last.start + last.bytes.len()];
    let reader = OggReader::try_new(source(bytes), Default::default());
    let (mut stream, track) = Stream::demux("Ogg", reader, Some)?;
    // The first packet of Vorbis only primes the decoder.
    stream.kept.start = stream.packets.first().map_or(0, |packet| packet.trim_start.get());
    // The length holds even where the end-of-stream flag is missing, or is on an empty packet.
    let length = pages.iter().rev().find_map(|page| page.granule_position(track.id));
    let end = length.filter(|&length| length > 0).map(|length| stream.kept.start + length);
    stream.kept.end = end.filter(|end| end + MOST_PADDING > stream.frames).unwrap_or(u64::MAX);
    Ok(stream)
}

/// The whole pages, and whether the file ends in part of one. What lies between them is passed over.
fn pages(file: &[u8]) -> Result<(Vec<Page<'_>>, bool), Error> {
    let (mut pages, mut start) = (Vec::<Page>::new(), 0);
    // The file may end within a page's marker.
    let is_marked = |at: &usize| file[*at..].iter().zip(b"OggS").all(|(a, b)| a == b);
    while let Some(marker) = (start..file.len()).find(is_marked) {
        start = marker;
        let Some(bytes) = whole_page(&file[start..]) else {
            let has_ended = pages.last().is_some_and(|page| page.has(LAST));
            return Ok((pages, !has_ended));
        };
        let page = Page { start, bytes };
        // Symphonia would skip the page in silence.
        if !page.is_intact() {
            return Err(error!(Decode, "the Ogg file is broken: a checksum fails at byte {start}"));
        }
        start += bytes.len();
        pages.push(page);
    }
    Ok((pages, false))
}

fn whole_page(bytes: &[u8]) -> Option<&[u8]> {
    let segments = bytes.get(HEADER..HEADER + usize::from(*bytes.get(HEADER - 1)?))?;
    let body: usize = segments.iter().map(|&length| usize::from(length)).sum();
    bytes.get(..HEADER + segments.len() + body)
}
