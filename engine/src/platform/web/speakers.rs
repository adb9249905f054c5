//! Plays voices through Web Audio. The other half is `web/sound.js`.

use std::cell::RefCell;
use std::sync::Arc;

use crate::audio::{Audio, Output, Samples, Sound};

#[link(wasm_import_module = "env")]
unsafe extern "C" {
    fn bowsprite_sound_add(
        index: usize,
        data: *const i16,
        frames: usize,
        channels: usize,
        rate: u32,
    );
    safe fn bowsprite_sound_remove(index: usize);
    safe fn bowsprite_sound_is_awake() -> bool;
    safe fn bowsprite_sound_master(volume: f32);
    safe fn bowsprite_sound_start(
        channel: usize,
        index: usize,
        volume: f32,
        pitch: f32,
        looping: bool,
    );
    safe fn bowsprite_sound_adjust(channel: usize, volume: f32, pitch: f32);
    safe fn bowsprite_sound_stop(channel: usize);
}

/// Whether the page has a copy of each sound.
struct Page(Vec<bool>);

thread_local! {
    static PAGE: RefCell<Page> = const { RefCell::new(Page(Vec::new())) };
}

pub(super) fn update(audio: &mut Audio) {
    if audio.takes_over() {
        PAGE.with_borrow_mut(Page::forget);
    }
    if audio.has_news() {
        PAGE.with_borrow_mut(|page| audio.report(page));
    }
}

impl Output for Page {
    fn update_sounds(&mut self, sounds: &[Option<Arc<Samples>>]) {
        self.0.resize(sounds.len(), false);
        for (index, (has_copy, sound)) in self.0.iter_mut().zip(sounds).enumerate() {
            match (std::mem::replace(has_copy, sound.is_some()), sound) {
                // SAFETY: the data has so many frames of so many channels, and the page copies it.
                (false, Some(it)) => unsafe {
                    bowsprite_sound_add(index, it.data.as_ptr(), it.frames(), it.channels, it.rate);
                },
                (true, None) => bowsprite_sound_remove(index),
                _ => {}
            }
        }
    }

    fn set_master(&mut self, volume: f32) {
        bowsprite_sound_master(volume);
    }

    fn start(&mut self, channel: usize, sound: Sound, _: &Arc<Samples>) {
        bowsprite_sound_start(channel, sound.index, sound.volume, sound.pitch, sound.looping);
    }

    fn adjust(&mut self, channel: usize, sound: Sound) {
        bowsprite_sound_adjust(channel, sound.volume, sound.pitch);
    }

    fn stop(&mut self, channel: usize) {
        bowsprite_sound_stop(channel);
    }

    fn is_awake(&mut self) -> bool {
        bowsprite_sound_is_awake()
    }
}
