//! Tells a device what has changed.

use std::sync::Arc;

use super::voices::News;
use super::{Audio, Samples, Sound};

/// Plays a sound on each of [`Audio::MAX_VOICES`] channels.
pub(crate) trait Output {
    /// All the sounds, by index, for an output that keeps copies. A removed one is `None`.
    fn update_sounds(&mut self, _sounds: &[Option<Arc<Samples>>]) {}
    fn set_master(&mut self, volume: f32);
    /// Stops what the channel was playing.
    fn start(&mut self, channel: usize, sound: Sound, samples: &Arc<Samples>);
    fn adjust(&mut self, channel: usize, sound: Sound);
    fn stop(&mut self, channel: usize);

    fn forget(&mut self) {
        (0..Audio::MAX_VOICES).for_each(|channel| self.stop(channel));
        self.update_sounds(&[]);
    }

    /// Until it is, loops wait and other sounds are lost, so that they do not pile up.
    fn is_awake(&mut self) -> bool {
        true
    }
}

impl Audio {
    pub(crate) fn has_news(&self) -> bool {
        self.has_news
    }

    /// A window's engine may be replaced, and the sounds of the one before must then end. True
    /// only the first time, when an output that is in use is to [forget](Output::forget) them.
    pub(crate) fn takes_over(&mut self) -> bool {
        std::mem::take(&mut self.is_new)
    }

    /// Whether a voice has ever started.
    #[cfg(not(target_arch = "wasm32"))]
    pub(crate) fn has_played(&self) -> bool {
        !self.slots.is_empty()
    }

    /// Each channel's last change is all that an output needs, however many there were.
    pub(crate) fn report(&mut self, output: &mut impl Output) {
        self.has_news = false;
        output.update_sounds(&self.sounds);
        let is_awake = output.is_awake();
        output.set_master(self.master);
        for (channel, slot) in self.slots.iter_mut().enumerate() {
            match (slot.news.take(), &self.sounds[slot.sound.index]) {
                (None, _) => {}
                (Some(News::Started), Some(samples)) if is_awake => {
                    output.start(channel, slot.sound, samples);
                }
                (Some(News::Adjusted), _) => output.adjust(channel, slot.sound),
                (news, _) => {
                    output.stop(channel);
                    if slot.is_playing && slot.sound.looping {
                        (slot.news, self.has_news) = (news, true);
                    }
                }
            }
        }
    }
}
