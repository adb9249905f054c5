//! A small additive synthesiser. No harmonic passes half the rate, so nothing aliases.

use std::f64::consts::TAU;

pub const RATE: f64 = 22_050.0;

/// The strengths of a wave's harmonics, or noise.
#[derive(Clone, Copy)]
pub enum Wave {
    Harmonics(&'static [f64]),
    /// A band of noise about the note's frequency.
    Noise,
}

pub const SINE: Wave = Wave::Harmonics(&[1.0]);
pub const BELL: Wave = Wave::Harmonics(&[1.0, 0.25, 0.0, 0.12]);
pub const HOLLOW: Wave = Wave::Harmonics(&[1.0, 0.0, 0.3, 0.0, 0.14, 0.0, 0.06]);
pub const REED: Wave = Wave::Harmonics(&[1.0, 0.5, 0.3, 0.18, 0.11, 0.07, 0.04, 0.02]);

/// The frequency of a MIDI note.
pub fn hertz(key: i32) -> f64 {
    440.0 * (f64::from(key - 69) / 12.0).exp2()
}

#[derive(Clone, Copy)]
pub struct Note {
    wave: Wave,
    from: f64,
    to: f64,
    seconds: f64,
    gain: f64,
    /// It falls by e to this power over its length.
    decay: f64,
    /// As a part of the frequency.
    vibrato: f64,
}

impl Note {
    pub fn new(wave: Wave, hertz: f64, seconds: f64) -> Self {
        Self { wave, from: hertz, to: hertz, seconds, gain: 1.0, decay: 4.0, vibrato: 0.0 }
    }

    /// Glides to a frequency, quickly at first.
    pub fn to(self, to: f64) -> Self {
        Self { to, ..self }
    }

    pub fn gain(self, gain: f64) -> Self {
        Self { gain, ..self }
    }

    pub fn decay(self, decay: f64) -> Self {
        Self { decay, ..self }
    }

    pub fn vibrato(self, vibrato: f64) -> Self {
        Self { vibrato, ..self }
    }

    /// They start and end at 0.
    fn samples(self) -> impl Iterator<Item = f64> {
        let (mut phase, mut seed, mut low, mut band) = (0.0_f64, 1_u32, 0.0, 0.0);
        (0..(self.seconds * RATE) as usize).map(move |i| {
            let time = i as f64 / RATE;
            let part = time / self.seconds;
            let wobble = 1.0 + self.vibrato * (time * 4.0).min(1.0) * (TAU * 5.5 * time).sin();
            let hertz = self.to * (self.from / self.to).powf((1.0 - part).powi(3)) * wobble;
            phase += TAU * hertz / RATE;
            let value = match self.wave {
                Wave::Harmonics(strengths) => {
                    let heard = (1..).map(f64::from).take_while(|n| n * hertz < RATE * 0.45);
                    // The higher ones die first, as on a string.
                    let dull = |n: f64| (-0.06 * (n - 1.0) * self.decay * part).exp();
                    heard.zip(strengths).map(|(n, it)| it * dull(n) * (n * phase).sin()).sum()
                }
                Wave::Noise => {
                    seed = seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
                    let pull = 1.0 - (-TAU * hertz / RATE).exp();
                    band += pull * (f64::from(seed as i32) / f64::from(i32::MAX) - band);
                    low += pull * 0.5 * (band - low);
                    (band - low) * 2.0 / pull.sqrt()
                }
            };
            let edges = (time / 0.002).min((self.seconds - time) / 0.015).min(1.0);
            value * self.gain * edges * (-self.decay * part).exp()
        })
    }
}

#[derive(Default)]
pub struct Track(pub Vec<f64>);

impl Track {
    /// Adds a note, from this sample on.
    pub fn add(&mut self, start: usize, note: Note) {
        for (i, sample) in (start..).zip(note.samples()) {
            self.0.resize(self.0.len().max(i + 1), 0.0);
            self.0[i] += sample;
        }
    }

    pub fn peak(&self) -> f64 {
        self.0.iter().fold(0.0, |peak, sample| sample.abs().max(peak))
    }

    pub fn with_peak(self, peak: f64) -> Self {
        let gain = peak / self.peak();
        Self(self.0.into_iter().map(|sample| sample * gain).collect())
    }

    /// Folds what rings on past the end onto the start, so that it loops with no seam.
    pub fn looped(mut self, length: usize) -> Self {
        self.0.resize(self.0.len().max(length), 0.0);
        let tail = self.0.split_off(length);
        self.0.iter_mut().zip(tail).for_each(|(sample, ringing)| *sample += ringing);
        self
    }
}
