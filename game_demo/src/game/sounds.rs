//! The effects and the music.

use bowsprite::prelude::*;

use super::embed;

#[derive(Unique)]
pub struct Sounds {
    pub shoot: Sound,
    pub hit: Sound,
    pub kill: Sound,
    pub gem: Sound,
    pub level_up: Sound,
    pub hurt: Sound,
    pub death: Sound,
    pub click: Sound,
    pub blast: Sound,
    music: Sound,
}

impl Sounds {
    pub fn load(audio: &mut Audio) -> Result<Self, Error> {
        let mut add = |(_, bytes)| audio.add(bytes);
        Ok(Self {
            shoot: add(embed!("shoot.wav"))?,
            hit: add(embed!("hit.wav"))?,
            kill: add(embed!("kill.wav"))?,
            gem: add(embed!("gem.wav"))?,
            level_up: add(embed!("levelup.wav"))?,
            hurt: add(embed!("hurt.wav"))?,
            death: add(embed!("death.wav"))?,
            click: add(embed!("click.wav"))?,
            blast: add(embed!("blast.wav"))?,
            music: add(embed!("music.wav"))?,
        })
    }
}

pub fn start_music(sounds: UniqueView<Sounds>, mut audio: UniqueViewMut<Audio>) {
    audio.play(sounds.music.looping());
}

/// For what happens hundreds of times a second: two voices at most, at a pitch that wanders.
pub fn play_sparingly(audio: &mut Audio, sound: Sound, time: &Time) {
    if audio.count(sound) < 2 {
        audio.play(sound.pitch(0.85 + (time.tick % 7) as f32 * 0.05));
    }
}
