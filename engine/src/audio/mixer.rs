//! Sums the voices for a desktop's device. In a browser, Web Audio does it.

use std::sync::Arc;

use glam::Vec2;

use super::{Audio, Output, Samples, Sound};

/// The seconds in which a gain moves by 1. A jump would click.
const GLIDE: f32 = 0.005;
/// The seconds in which the limiter lets go.
const RELEASE: f32 = 0.25;

/// Nothing here allocates, as the device's thread must not.
pub(crate) struct Mixer {
    playing: [Option<Channel>; Audio::MAX_VOICES],
    /// Each channel's last sound, while it fades out.
    fading: [Option<Channel>; Audio::MAX_VOICES],
    master: f32,
    /// What the sum is divided by, to keep it from clipping.
    peak: f32,
}

struct Channel {
    samples: Arc<Samples>,
    sound: Sound,
    /// In frames of the recording.
    position: f64,
    gain: f32,
    /// Until it has been, it can stop with no fade.
    is_heard: bool,
}

impl Default for Mixer {
    fn default() -> Self {
        let silence = || std::array::from_fn(|_| None);
        Self { playing: silence(), fading: silence(), master: 1.0, peak: 1.0 }
    }
}

impl Mixer {
    /// Writes the next frames, left and right, each from -1 to 1.
    pub fn mix(&mut self, frames: &mut [Vec2], rate: u32) {
        frames.fill(Vec2::ZERO);
        for channel in &mut self.playing {
            channel.take_if(|channel| !channel.add_to(frames, rate, self.master));
        }
        for channel in &mut self.fading {
            channel.take_if(|channel| !channel.add_to(frames, rate, 0.0) || channel.gain == 0.0);
        }
        let decay = 1.0 - 1.0 / (RELEASE * rate as f32);
        for frame in frames {
            self.peak = (self.peak * decay).max(frame.abs().max_element()).max(1.0);
            *frame /= self.peak;
        }
    }
}

impl Channel {
    /// Returns whether there is more.
    fn add_to(&mut self, frames: &mut [Vec2], rate: u32, master: f32) -> bool {
        self.is_heard = true;
        let Samples { data, channels, .. } = &*self.samples;
        let at =
            |i: usize| Vec2::new(data[i * channels].into(), data[(i + 1) * channels - 1].into());
        let count = self.samples.frames();
        let after_last = if self.sound.looping { at(0) } else { Vec2::ZERO };
        let stride = f64::from(self.sound.pitch) * f64::from(self.samples.rate) / f64::from(rate);
        let (wanted, glide) = (self.sound.volume * master, 1.0 / (GLIDE * rate as f32));
        for frame in frames {
            let i = self.position as usize;
            let next = if i + 1 < count { at(i + 1) } else { after_last };
            self.gain += (wanted - self.gain).clamp(-glide, glide);
            *frame += at(i).lerp(next, (self.position - i as f64) as f32) * (self.gain / 32_768.0);
            self.position += stride;
            if self.position >= count as f64 {
                if !self.sound.looping {
                    return false;
                }
                self.position %= count as f64;
            }
        }
        true
    }
}

impl Output for Mixer {
    fn set_master(&mut self, volume: f32) {
        self.master = volume;
    }

    fn start(&mut self, channel: usize, sound: Sound, samples: &Arc<Samples>) {
        self.stop(channel);
        let (samples, gain) = (Arc::clone(samples), sound.volume * self.master);
        self.playing[channel] =
            Some(Channel { samples, sound, position: 0.0, gain, is_heard: false });
    }

    fn adjust(&mut self, channel: usize, sound: Sound) {
        if let Some(channel) = &mut self.playing[channel] {
            channel.sound = sound;
        }
    }

    fn stop(&mut self, channel: usize) {
        if let Some(begun) = self.playing[channel].take().filter(|it| it.is_heard) {
            self.fading[channel] = Some(begun);
        }
    }
}
