//! A stub for `mod.rs`, on platforms where sound needs the `audio` feature and it is off.

use crate::audio::Audio;
use crate::base::host::warning;

#[derive(Default)]
pub(super) struct Speakers {
    has_warned: bool,
}

impl Speakers {
    pub fn update(&mut self, audio: &mut Audio) {
        if audio.has_played() && !std::mem::replace(&mut self.has_warned, true) {
            warning!(
                "the game has no sound: turn on bowsprite's `audio` feature, which needs ALSA's \
                 development package (libasound2-dev or alsa-lib-devel)"
            );
        }
    }
}
