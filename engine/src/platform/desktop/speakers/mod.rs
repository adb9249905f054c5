//! Plays the mixer on the system's default device, through cpal.

#[cfg(all(test, target_os = "linux"))]
mod tests;

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use cpal::{Device, ErrorKind, FromSample, SampleFormat, SizedSample, Stream, StreamConfig};
use glam::Vec2;

use crate::audio::mixer::Mixer;
use crate::audio::{Audio, Output};
use crate::base::host::warning;

/// Sample frames mixed per lock of the mixer, which bounds how long the game thread can block.
const BLOCK: usize = 256;

#[derive(Default)]
pub(super) struct Speakers {
    shared: Arc<Shared>,
    /// Opened lazily: `None` until the game first needs sound.
    stream: Option<Result<Stream, cpal::Error>>,
    has_warned: bool,
}

#[derive(Default)]
struct Shared {
    mixer: Mutex<Mixer>,
    /// The device was unplugged, or another became the default.
    is_lost: AtomicBool,
}

impl Shared {
    fn mixer(&self) -> MutexGuard<'_, Mixer> {
        self.mixer.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Speakers {
    pub fn update(&mut self, audio: &mut Audio) {
        if audio.takes_over() {
            self.shared.mixer().forget();
        }
        if self.shared.is_lost.swap(false, Relaxed) {
            self.stream = None;
        } else if !audio.has_news() {
            return;
        }
        audio.report(&mut *self.shared.mixer());
        if let Err(cause) = self.stream.get_or_insert_with(|| open(&self.shared))
            && audio.has_played()
            && !std::mem::replace(&mut self.has_warned, true)
        {
            warning!("the game has no sound, as no output device can be opened: {cause}");
        }
    }
}

fn open(shared: &Arc<Shared>) -> Result<Stream, cpal::Error> {
    // With no device, ALSA would print a dozen lines of its own.
    #[cfg(target_os = "linux")]
    let _quiet = alsa::Output::local_error_handler();
    let device = cpal::default_host().default_output_device();
    let device = device.ok_or(cpal::Error::new(ErrorKind::DeviceNotAvailable))?;
    let config = device.default_output_config()?;
    let build = match config.sample_format() {
        SampleFormat::F32 => build::<f32>,
        SampleFormat::I32 => build::<i32>,
        _ => build::<i16>,
    };
    let stream = build(&device, config.config(), shared)?;
    stream.play()?;
    Ok(stream)
}

fn build<T: SizedSample + FromSample<f32>>(
    device: &Device,
    config: StreamConfig,
    shared: &Arc<Shared>,
) -> Result<Stream, cpal::Error> {
    let (channels, rate) = (usize::from(config.channels), config.sample_rate);
    let (source, watcher) = (Arc::clone(shared), Arc::clone(shared));
    let fill = move |out: &mut [T], _: &_| {
        for out in out.chunks_mut(BLOCK * channels) {
            let frames = &mut [Vec2::ZERO; BLOCK][..out.len() / channels];
            source.mixer().mix(frames, rate);
            for (out, frame) in out.chunks_mut(channels).zip(frames) {
                let sides =
                    if channels == 1 { [frame.element_sum() / 2.0; 2] } else { frame.to_array() };
                out.fill(T::EQUILIBRIUM);
                out.iter_mut().zip(sides).for_each(|(out, side)| *out = T::from_sample(side));
            }
        }
    };
    let on_error = move |error: cpal::Error| {
        if matches!(error.kind(), ErrorKind::DeviceNotAvailable | ErrorKind::StreamInvalidated) {
            watcher.is_lost.store(true, Relaxed);
        }
    };
    device.build_output_stream(config, fill, on_error, None)
}
