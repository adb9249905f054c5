//! What is playing.

use std::fmt::Display;
use std::path::Path;
use std::sync::Arc;

use shipyard::Unique;

use super::decode::{Decoded, decode};
use super::{Samples, Sound};
use crate::asset::files::{self, Files};
use crate::base::error::{Error, error};
use crate::base::host::warning;

/// One playing of a [`Sound`]. Once that is over, calls with it do nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Voice(u64);

/// Loads and plays sounds. A unique in the world.
///
/// Only a [`Window`](crate::Window) opens a device. With or without one, voices last by the seconds
/// given to [`Engine::step`](crate::Engine::step), so a test sees what a player would hear.
/// Playing allocates nothing.
#[derive(Debug, Unique)]
pub struct Audio {
    /// A place is never used again, so a stale handle finds `None`.
    pub(super) sounds: Vec<Option<Arc<Samples>>>,
    pub(super) slots: Vec<Slot>,
    pub(super) master: f32,
    /// The output has yet to be told of something.
    pub(super) has_news: bool,
    /// No output has met it yet.
    pub(super) is_new: bool,
    /// Counts the starts and ends of voices.
    serial: u64,
    /// A bit for each [`Mistake`] that has been reported.
    warned: u8,
}

/// A channel of the output, and the last voice that had it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Slot {
    pub sound: Sound,
    pub news: Option<News>,
    pub is_playing: bool,
    voice: Voice,
    /// When it started or, once it has, ended.
    serial: u64,
    /// Seconds of the recording.
    left: f64,
}

/// A voice that runs out is no news: the device, a little behind, finishes it by itself.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum News {
    Started,
    Adjusted,
    Stopped,
}

#[derive(Clone, Copy)]
enum Mistake {
    Stale,
    AllLoop,
    Volume,
    Pitch,
}

impl Default for Audio {
    fn default() -> Self {
        let (sounds, slots) = (Vec::new(), Vec::new());
        Self { sounds, slots, master: 1.0, has_news: false, is_new: true, serial: 0, warned: 0 }
    }
}

impl Audio {
    /// The most voices at once. See [`Audio::play`].
    pub const MAX_VOICES: usize = 64;

    /// Like [`Audio::add`], from a file, which is looked for as in
    /// [`Atlas::load`](crate::Atlas::load). Each call makes a new sound.
    ///
    /// # Errors
    /// If the file cannot be read, or as [`Audio::add`].
    pub fn load(&mut self, path: impl AsRef<Path>) -> Result<Sound, Error> {
        let files = files::of_platform();
        let path = files.locate(path.as_ref())?;
        let decoded = decode(&files.read(&path)?).map_err(|error| error.within(path.display()))?;
        Ok(self.insert(decoded, path.display()))
    }

    /// Decodes the whole of a WAV, Ogg Vorbis, MP3 or FLAC file, mono or stereo, to 2 bytes a
    /// sample. One that is cut short gives as much as it has.
    ///
    /// # Errors
    /// If it is of another kind, broken or empty, or has over 2²⁷ samples, which is 23 minutes of
    /// stereo at 48 kHz.
    pub fn add(&mut self, bytes: &[u8]) -> Result<Sound, Error> {
        Ok(self.insert(decode(bytes)?, "a sound"))
    }

    fn insert(&mut self, Decoded { samples, is_partial }: Decoded, name: impl Display) -> Sound {
        if is_partial {
            let seconds = samples.seconds();
            warning!("{name} is cut short or damaged: {seconds:.2} s of it could be read");
        }
        self.sounds.push(Some(Arc::new(samples)));
        self.slots.reserve_exact(Self::MAX_VOICES - self.slots.len());
        self.has_news = true;
        Sound { index: self.sounds.len() - 1, volume: 1.0, pitch: 1.0, looping: false }
    }

    /// Stops a sound's voices and frees its memory.
    ///
    /// # Errors
    /// If it has been removed already.
    pub fn remove(&mut self, sound: Sound) -> Result<(), Error> {
        let samples = self.sounds.get_mut(sound.index).and_then(Option::take);
        samples.ok_or_else(|| error!(Stale, "the sound has been removed already"))?;
        self.stop_where(|slot| slot.sound.index == sound.index);
        self.has_news = true;
        Ok(())
    }

    /// Starts a voice.
    ///
    /// With [`Audio::MAX_VOICES`] playing, the oldest voice of the same sound gives way, or else the
    /// oldest of any. A loop never does. If all are loops, or the sound has been removed, nothing
    /// starts, and the first such call warns.
    pub fn play(&mut self, sound: Sound) -> Voice {
        self.serial += 1;
        let (serial, voice) = (self.serial, Voice(self.serial));
        let Some(Some(samples)) = self.sounds.get(sound.index) else {
            self.warn(Mistake::Stale);
            return voice;
        };
        let left = samples.seconds();
        let sound = sound.volume(self.sane_volume(sound.volume));
        let sound = sound.pitch(self.sane_pitch(sound.pitch));
        let new = Slot { sound, news: Some(News::Started), is_playing: true, voice, serial, left };
        self.has_news = true;
        if self.slots.len() < Self::MAX_VOICES {
            self.slots.push(new);
            return voice;
        }
        // Of the free ones, that which has been free for longest has surely fallen silent.
        let rank = |slot: &&mut Slot| {
            (slot.is_playing, slot.is_playing && slot.sound.index != sound.index, slot.serial)
        };
        let open = self.slots.iter_mut().filter(|slot| !(slot.is_playing && slot.sound.looping));
        match open.min_by_key(rank) {
            Some(slot) => *slot = new,
            None => self.warn(Mistake::AllLoop),
        }
        voice
    }

    /// Ends a voice, with a fade of a few milliseconds so that it does not click.
    pub fn stop(&mut self, voice: Voice) {
        self.stop_where(|slot| slot.voice == voice);
    }

    /// Ends every voice.
    pub fn stop_all(&mut self) {
        self.stop_where(|_| true);
    }

    /// Replaces a voice's [volume](Sound::volume).
    pub fn set_volume(&mut self, voice: Voice, volume: f32) {
        let volume = self.sane_volume(volume);
        self.adjust(voice, |sound| sound.volume(volume));
    }

    /// Replaces a voice's [pitch](Sound::pitch).
    pub fn set_pitch(&mut self, voice: Voice, pitch: f32) {
        let pitch = self.sane_pitch(pitch);
        self.adjust(voice, |sound| sound.pitch(pitch));
    }

    /// What every voice's volume is multiplied by: 1 until it is set.
    pub fn master_volume(&self) -> f32 {
        self.master
    }

    /// Sets that, from 0 to 16.
    pub fn set_master_volume(&mut self, volume: f32) {
        let volume = self.sane_volume(volume);
        self.has_news |= volume != std::mem::replace(&mut self.master, volume);
    }

    /// Whether a voice has neither run out, nor been stopped, nor given way.
    pub fn is_playing(&self, voice: Voice) -> bool {
        self.playing().any(|(playing, _)| playing == voice)
    }

    /// The number of voices that play a sound, with whatever settings.
    pub fn count(&self, sound: Sound) -> usize {
        self.playing().filter(|(_, playing)| playing.index == sound.index).count()
    }

    /// Every voice, with its sound as it is now set.
    pub fn playing(&self) -> impl Iterator<Item = (Voice, Sound)> {
        self.slots.iter().filter(|slot| slot.is_playing).map(|slot| (slot.voice, slot.sound))
    }

    pub(crate) fn advance(&mut self, seconds: f64) {
        self.serial += 1;
        for slot in self.slots.iter_mut().filter(|slot| slot.is_playing && !slot.sound.looping) {
            slot.left -= seconds * f64::from(slot.sound.pitch);
            // Steps that add up to the length may fall short of it by rounding.
            if slot.left < 1e-9 {
                (slot.is_playing, slot.serial) = (false, self.serial);
            }
        }
    }

    /// Also silences a voice that has only just run out, which the device may still be playing.
    fn stop_where(&mut self, is_chosen: impl Fn(&Slot) -> bool) {
        self.serial += 1;
        for slot in self.slots.iter_mut().filter(|slot| is_chosen(slot)) {
            (slot.is_playing, slot.serial, slot.news) = (false, self.serial, Some(News::Stopped));
            self.has_news = true;
        }
    }

    fn adjust(&mut self, voice: Voice, change: impl Fn(Sound) -> Sound) {
        let slot = self.slots.iter_mut().find(|slot| slot.is_playing && slot.voice == voice);
        if let Some(slot) = slot.filter(|slot| change(slot.sound) != slot.sound) {
            slot.sound = change(slot.sound);
            slot.news.get_or_insert(News::Adjusted);
            self.has_news = true;
        }
    }

    /// A fade may well overshoot 0, so that is no mistake.
    fn sane_volume(&mut self, volume: f32) -> f32 {
        if volume.is_nan() || volume > 16.0 {
            self.warn(Mistake::Volume);
        }
        if volume.is_finite() { volume.clamp(0.0, 16.0) } else { 0.0 }
    }

    fn sane_pitch(&mut self, pitch: f32) -> f32 {
        let sane = if pitch.is_finite() { pitch.clamp(1.0 / 16.0, 16.0) } else { 1.0 };
        if sane != pitch {
            self.warn(Mistake::Pitch);
        }
        sane
    }

    #[cold]
    fn warn(&mut self, mistake: Mistake) {
        if self.warned >> mistake as u8 & 1 != 0 {
            return;
        }
        self.warned |= 1 << mistake as u8;
        let most = Self::MAX_VOICES;
        match mistake {
            Mistake::Stale => warning!("a sound was not played: it has been removed"),
            Mistake::AllLoop => warning!("a sound was not played: all {most} voices are loops"),
            Mistake::Volume => warning!("a volume counts as 16 at most, and as 0 if not finite"),
            Mistake::Pitch => warning!("a pitch counts as 1/16 to 16, and as 1 if not finite"),
        }
    }
}
