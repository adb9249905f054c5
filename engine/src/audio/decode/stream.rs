//! The packets of a sound in any codec, and their decoding.

use std::io::{ErrorKind, Read};
use std::ops::Range;

use symphonia::core::codecs::audio::{AudioCodecParameters, AudioDecoderOptions};
use symphonia::core::errors::Error as Cause;
use symphonia::core::formats::{FormatReader, Track};
use symphonia::core::io::{MediaSourceStream, ReadOnlySource};
use symphonia::core::packet::Packet;
use symphonia::core::units::{Duration, Timestamp};

use crate::base::error::{Error, error};

const MOST_SAMPLES: u64 = 1 << 27;

pub(super) struct Stream {
    /// The name of the file's format, for errors.
    format: &'static str,
    codec: AudioCodecParameters,
    pub channels: usize,
    pub rate: u32,
    pub packets: Vec<Packet>,
    /// In all the packets.
    pub frames: u64,
    /// The frames that are the sound. Those around them are the encoder's delay and padding, which
    /// would be a gap in a loop.
    pub kept: Range<u64>,
    pub is_cut_short: bool,
}

impl Stream {
    /// With no packets yet.
    pub fn new(format: &'static str, codec: AudioCodecParameters) -> Result<Self, Error> {
        let channels = codec.channels.as_ref().map_or(0, |channels| channels.count());
        let rate = codec.sample_rate.unwrap_or(0);
        check_channels(channels)?;
        if !(1_000..=384_000).contains(&rate) {
            return Err(error!(Limit, "a rate of {rate} Hz is not within 1000 to 384000"));
        }
        let (packets, kept) = (Vec::new(), 0..u64::MAX);
        Ok(Self { format, codec, channels, rate, packets, frames: 0, kept, is_cut_short: false })
    }

    /// Reads the packets of a container's first audio track through `filter`, and gives the track.
    pub fn demux(
        format: &'static str,
        reader: Result<impl FormatReader, Cause>,
        mut filter: impl FnMut(Packet) -> Option<Packet>,
    ) -> Result<(Self, Track), Error> {
        let mut reader = reader.map_err(|cause| broken(format, cause))?;
        let audio = |track: &Track| track.codec_params.as_ref()?.audio().cloned();
        let found = reader.tracks().iter().find_map(|track| Some((audio(track)?, track.clone())));
        let (codec, track) = found
            .ok_or_else(|| error!(Decode, "the {format} file has no Vorbis or FLAC stream"))?;
        let mut stream = Self::new(format, codec)?;
        loop {
            match reader.next_packet() {
                Ok(Some(packet)) if packet.track_id == track.id => {
                    filter(packet).map_or(Ok(()), |packet| stream.push(packet))?;
                }
                Ok(Some(_)) => {}
                Ok(None) => return Ok((stream, track)),
                // Many encoders leave out the mark of the end.
                Err(cause) if is_end_of_file(&cause) => return Ok((stream, track)),
                Err(cause) => return Err(broken(format, cause)),
            }
        }
    }

    /// A packet with no frames is left out.
    pub fn push(&mut self, packet: Packet) -> Result<(), Error> {
        let frames = packet.block_dur().get();
        self.frames = self.frames.saturating_add(frames);
        self.packets.extend((frames > 0).then_some(packet));
        sample_count(self.frames, self.channels).map(drop)
    }

    /// Appends the kept frames, interleaved. False if some packets were damaged, and are silence.
    pub fn decode_onto(&self, data: &mut Vec<i16>) -> Result<bool, Error> {
        let mut options = AudioDecoderOptions::default();
        // `kept` does the trimming. Symphonia's trusts lengths that a file may understate.
        options.gapless = false;
        let decoder = symphonia::default::get_codecs().make_audio_decoder(&self.codec, &options);
        let mut decoder = decoder.map_err(|cause| broken(self.format, cause))?;
        let (mut block, mut position, mut failures) = (Vec::new(), 0, 0);
        for packet in &self.packets {
            let frames = packet.block_dur().get();
            match decoder.decode(packet) {
                Ok(decoded) => decoded.copy_to_vec_interleaved(&mut block),
                Err(cause) if 2 * (failures + 1) > self.packets.len() => {
                    return Err(broken(self.format, cause));
                }
                Err(_) => {
                    failures += 1;
                    block.clear();
                }
            }
            block.resize(frames as usize * self.channels, 0);
            let [start, end] = [self.kept.start, self.kept.end.max(self.kept.start)]
                .map(|frame| frame.saturating_sub(position).min(frames) as usize * self.channels);
            data.extend_from_slice(&block[start..end]);
            position += frames;
        }
        Ok(failures == 0)
    }
}

pub(super) fn packet(frames: usize, bytes: impl Into<Box<[u8]>>) -> Packet {
    Packet::new(0, Timestamp::ZERO, Duration::new(frames as u64), bytes)
}

/// A source that cannot seek, so that a reader never guesses a length from the size of the file.
pub(super) fn source<'a>(bytes: impl Read + Send + Sync + 'a) -> MediaSourceStream<'a> {
    MediaSourceStream::new(Box::new(ReadOnlySource::new(bytes)), Default::default())
}

pub(super) fn check_channels(channels: usize) -> Result<(), Error> {
    if !(1..=2).contains(&channels) {
        return Err(error!(Limit, "the sound has {channels} channels: save it as mono or stereo"));
    }
    Ok(())
}

/// The samples in so many frames, unless they are over the limit.
pub(super) fn sample_count(frames: u64, channels: usize) -> Result<usize, Error> {
    match frames.saturating_mul(channels as u64) {
        count @ ..=MOST_SAMPLES => Ok(count as usize),
        count => Err(error!(
            Limit,
            "{count} samples or more are over the limit of {MOST_SAMPLES} in a sound"
        )),
    }
}

fn is_end_of_file(cause: &Cause) -> bool {
    matches!(cause, Cause::IoError(cause) if cause.kind() == ErrorKind::UnexpectedEof)
}

fn broken(format: &str, cause: Cause) -> Error {
    let error = match cause {
        _ if is_end_of_file(&cause) => error!(Decode, "the {format} file is broken or cut short"),
        Cause::Unsupported(what) => error!(Decode, "this kind of {format} is not read: {what}"),
        _ => error!(Decode, "the {format} file is broken: {cause}"),
    };
    error.caused_by(cause.into())
}
