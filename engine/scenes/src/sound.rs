//! For `?=sound`: loops ten minutes of streamed music, or with `&=decoded` the last 20 seconds of
//! the same decoded. Each key does one thing to it.

use bowsprite::Bus;
use bowsprite::host::{self, print};
use bowsprite::prelude::*;

const RATE: u32 = 16_000;

struct Player {
    music: Sound,
    voice: Voice,
}

impl Unique for Player {}

/// A mono WAV file at half of full scale: 440 Hz, and then for its last ten seconds 660 Hz.
fn tones(seconds: usize) -> Vec<u8> {
    let second = |hertz: u32| {
        let turn = |i| std::f32::consts::TAU * (i * hertz % RATE) as f32 / RATE as f32;
        Vec::from_iter((0..RATE).flat_map(|i| ((turn(i).sin() * 16_384.0) as i16).to_le_bytes()))
    };
    let data = [second(440).repeat(seconds - 10), second(660).repeat(10)].concat();
    let [rate, length] = [RATE, data.len() as u32].map(u32::to_le_bytes);
    let start = b"RIFF\0\0\0\0WAVEfmt \x10\0\0\0\x01\0\x01\0";
    [start, &rate[..], b"\0\0\0\0\x02\0\x10\0data", &length, &data].concat()
}

pub fn build(engine: &mut Engine) -> Result<(), Error> {
    let music = match host::args().iter().any(|it| it == "decoded") {
        true => engine.add_sound(&tones(20))?.bus(Bus::MUSIC).looping_from(10.0),
        false => engine.add_music(tones(600).leak())?.looping_from(590.0),
    };
    let voice = engine.unique::<Audio>().play(music);
    engine.unique::<Audio>().pause(voice);
    engine.world.add_unique(Player { music, voice });
    engine.on_update(obey)?;
    Ok(())
}

fn obey(
    input: UniqueView<Input>,
    player: UniqueView<Player>,
    mut audio: UniqueViewMut<Audio>,
) -> Result<(), Error> {
    let Player { music, voice } = *player;
    let length = audio.duration(music).unwrap_or(0.0);
    let keys = [Key::R, Key::P, Key::S, Key::H, Key::B, Key::L, Key::W, Key::F, Key::X, Key::O];
    for key in keys.into_iter().filter(|&key| input.pressed(key)) {
        match key {
            Key::R => audio.resume(voice),
            Key::P => audio.pause(voice),
            Key::S => audio.seek(voice, length - 0.2),
            Key::H => audio.set_pitch(voice, 1.5),
            Key::B => audio.set_bus_volume(Bus::MUSIC, 0.5),
            Key::L => audio.set_pan(voice, -1.0),
            Key::W => audio.set_position(voice, vec2(1e5, 0.0)),
            Key::F => audio.fade_bus(Bus::MUSIC, 1.0, 1.0),
            Key::X => {
                let file = audio.load_music("assets/game/music.wav")?;
                audio.crossfade(file.looping(), 0.5);
            }
            _ => audio.fade_out_bus(Bus::MUSIC, 0.5),
        }
        print(format_args!("did {key:?}"));
    }
    Ok(())
}
