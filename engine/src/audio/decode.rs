//! WAV and Ogg Vorbis, told apart by their contents.

use std::io::{Cursor, Read};

use hound::{SampleFormat, WavReader};
use lewton::VorbisError;
use lewton::inside_ogg::OggStreamReader;

use crate::error::{Error, error};

const MOST_SAMPLES: usize = 1 << 27;
const KINDS: &str = "save it as WAV or Ogg Vorbis";

/// At least one frame, of one or two channels.
pub(crate) struct Samples {
    /// Interleaved.
    pub data: Vec<i16>,
    pub channels: usize,
    /// Frames a second.
    pub rate: u32,
}

impl Samples {
    pub fn decode(bytes: &[u8]) -> Result<Self, Error> {
        let has = |at: usize, mark: &[u8]| bytes.get(at..at + mark.len()) == Some(mark);
        let other = |kind| Err(error!(Decode, "the sound is {kind}: {KINDS}"));
        let mut samples = match bytes {
            [] => Err(error!(Decode, "the file is empty")),
            _ if has(0, b"RIFF") && has(8, b"WAVE") => wav(&bytes[12..]),
            _ if has(28, b"OpusHead") => other("Ogg Opus"),
            _ if has(0, b"fLaC") || has(29, b"FLAC") => other("FLAC"),
            _ if has(0, b"OggS") => vorbis(bytes),
            [b'I', b'D', b'3', ..] | [0xff, 0xe2..=0xe3 | 0xf2..=0xf3 | 0xfa..=0xfb, ..] => {
                other("MP3")
            }
            _ if has(4, b"ftyp") => other("MP4 or AAC"),
            _ if has(0, b"FORM") => other("AIFF"),
            _ if has(0, b"version https://git-lfs") => {
                Err(error!(Decode, "this is a Git LFS pointer: run `git lfs pull`"))
            }
            _ => Err(error!(Decode, "this is not a WAV or Ogg Vorbis file")),
        }?;
        if samples.data.is_empty() {
            return Err(error!(Decode, "the sound has no samples"));
        }
        samples.data.shrink_to_fit();
        Ok(samples)
    }

    fn new(channels: usize, rate: u32) -> Result<Self, Error> {
        if !(1..=2).contains(&channels) {
            return Err(error!(
                Limit,
                "the sound has {channels} channels: save it as mono or stereo"
            ));
        }
        if !(1_000..=384_000).contains(&rate) {
            return Err(error!(Limit, "a rate of {rate} Hz is not within 1000 to 384000"));
        }
        Ok(Self { data: Vec::new(), channels, rate })
    }

    pub fn frames(&self) -> usize {
        self.data.len() / self.channels
    }

    pub fn seconds(&self) -> f64 {
        self.frames() as f64 / f64::from(self.rate)
    }
}

impl std::fmt::Debug for Samples {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} x {} samples at {} Hz", self.channels, self.frames(), self.rate)
    }
}

fn check_count(count: u64) -> Result<(), Error> {
    if count > MOST_SAMPLES as u64 {
        return Err(error!(
            Limit,
            "{count} samples are over the limit of {MOST_SAMPLES} in a sound"
        ));
    }
    Ok(())
}

/// Finds a chunk of a WAV file. hound loses its place after one of odd length, as tags often are.
fn chunk<'a>(mut chunks: &'a [u8], name: &str) -> Result<&'a [u8], Error> {
    while let Some((&[a, b, c, d, length @ ..], rest)) = chunks.split_first_chunk::<8>() {
        let length = u32::from_le_bytes(length) as usize;
        if [a, b, c, d] != name.as_bytes() {
            chunks = rest.get(length.saturating_add(length % 2)..).unwrap_or_default();
            continue;
        }
        // A program that writes to a pipe cannot go back to give the length, and gives a huge one.
        let is_open_ended = length >= 0x7fff_0000;
        return rest.get(..length).or(is_open_ended.then_some(rest)).ok_or_else(|| {
            let (name, found) = (name.trim(), rest.len());
            error!(
                Decode,
                "the WAV file is cut short: its {name} chunk has {found} of {length} bytes"
            )
        });
    }
    Err(error!(Decode, "the WAV file has no {} chunk", name.trim()))
}

fn wav(chunks: &[u8]) -> Result<Samples, Error> {
    let (mut format, data) = (chunk(chunks, "fmt ")?.to_vec(), chunk(chunks, "data")?);
    match &mut format[..] {
        // Extensible. Valid bits fill a sample from the top, but hound would read them from the bottom.
        [0xfe, 0xff, rest @ ..] if rest.len() >= 38 => {
            rest[16..18].fill(0);
            format.truncate(40);
        }
        _ => format.truncate(16),
    }
    // Open-ended data takes in the byte that pads it, and hound refuses part of a frame.
    let frame = format.get(12).map_or(1, |&bytes| usize::from(bytes).max(1));
    let data = &data[..data.len() - data.len() % frame];
    let length = |bytes: &[u8]| (bytes.len() as u32).to_le_bytes();
    let head =
        [b"RIFF\0\0\0\0WAVEfmt ", &length(&format)[..], &format, b"data", &length(data)].concat();
    let broken = |cause| match cause {
        hound::Error::FormatError(cause) if format.starts_with(&[1, 0]) => {
            error!(Decode, "the WAV file is broken: {cause}")
        }
        _ => error!(Decode, "the WAV file is not PCM of 8, 16, 24 or 32 bits, or float of 32"),
    };
    let mut reader = WavReader::new(head.as_slice().chain(data)).map_err(broken)?;
    let spec = reader.spec();
    let mut samples = Samples::new(spec.channels.into(), spec.sample_rate)?;
    check_count(reader.len().into())?;
    let data: Result<_, _> = match spec.sample_format {
        SampleFormat::Float => {
            reader.samples().map(|x| x.map(|x: f32| (x * 32_768.0) as i16)).collect()
        }
        SampleFormat::Int => {
            let narrow = |x: i32| (x << (32 - spec.bits_per_sample) >> 16) as i16;
            reader.samples().map(|x| x.map(narrow)).collect()
        }
    };
    samples.data = data.map_err(broken)?;
    Ok(samples)
}

fn vorbis(bytes: &[u8]) -> Result<Samples, Error> {
    let broken = |cause: VorbisError| {
        error!(Decode, "the Ogg Vorbis file is broken or cut short: {cause}")
            .caused_by(cause.into())
    };
    let mut reader = OggStreamReader::new(Cursor::new(bytes)).map_err(broken)?;
    let channels = usize::from(reader.ident_hdr.audio_channels);
    let mut samples = Samples::new(channels, reader.ident_hdr.audio_sample_rate)?;
    let count = stated_frames(bytes)?.saturating_mul(channels as u64);
    check_count(count)?;
    // It stops short of any tag that follows the stream.
    while samples.data.len() < count as usize
        && let Some(packet) = reader.read_dec_packet_itl().map_err(broken)?
    {
        samples.data.extend(packet);
    }
    // lewton leaves the padding on a stream of one page, which would be a gap in a loop.
    samples.data.truncate(count as usize);
    Ok(samples)
}

/// The position of the page that ends an Ogg stream (RFC 3533, section 6).
fn stated_frames(bytes: &[u8]) -> Result<u64, Error> {
    let mut ends = bytes.windows(14).filter_map(|head| match *head {
        [b'O', b'g', b'g', b'S', 0, 4..=7, ref position @ ..] => position.try_into().ok(),
        _ => None,
    });
    match (ends.next(), ends.next()) {
        (Some(position), None) => Ok(u64::from_le_bytes(position)),
        (Some(_), Some(_)) => {
            Err(error!(Decode, "the Ogg file has several streams: save it as one"))
        }
        (None, _) => Err(error!(Decode, "the Ogg Vorbis file is cut short: it has no last page")),
    }
}
