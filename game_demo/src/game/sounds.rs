//! The effects and the music.

use bowsprite::Bus;
use bowsprite::prelude::*;

use super::embed;

/// The menus are heard while the effects are paused.
const MENUS: Bus = Bus::new(0);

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
        let music = audio.add_music(embed!("music.wav").1)?.looping();
        let mut add = |(_, bytes)| audio.add(bytes);
        Ok(Self {
            shoot: add(embed!("shoot.wav"))?,
            hit: add(embed!("hit.wav"))?,
            kill: add(embed!("kill.wav"))?,
            gem: add(embed!("gem.wav"))?,
            level_up: add(embed!("levelup.wav"))?.bus(MENUS),
            hurt: add(embed!("hurt.wav"))?,
            death: add(embed!("death.wav"))?,
            click: add(embed!("click.wav"))?.bus(MENUS),
            blast: add(embed!("blast.wav"))?,
            music,
        })
    }
}

/// Music that is playing already goes on.
pub fn start_music(sounds: UniqueView<Sounds>, mut audio: UniqueViewMut<Audio>) {
    audio.crossfade(sounds.music, 0.5);
}

pub fn end_music(mut audio: UniqueViewMut<Audio>) {
    audio.fade_out_bus(Bus::MUSIC, 2.0);
}

/// Under a menu, the fight's sounds wait and the music steps back.
pub fn hush(mut audio: UniqueViewMut<Audio>) {
    audio.pause_bus(Bus::EFFECTS);
    audio.fade_bus(Bus::MUSIC, 0.35, 0.3);
}

pub fn unhush(mut audio: UniqueViewMut<Audio>) {
    audio.resume_bus(Bus::EFFECTS);
    audio.fade_bus(Bus::MUSIC, 1.0, 0.6);
}

/// For what happens hundreds of times a second: two voices at most, at a pitch that wanders.
pub fn play_sparingly(audio: &mut Audio, sound: Sound, time: &Time) {
    if audio.count(sound) < 2 {
        audio.play(sound.pitch(0.85 + (time.tick % 7) as f32 * 0.05));
    }
}
