//! What a game sees of its sounds, with no device.

use bowsprite::prelude::*;

/// A quarter of a second.
const TONE: &[u8] = include_bytes!("../../src/audio/tests/tone.ogg");

#[test]
fn a_voice_lasts_its_length_over_its_pitch_in_real_time() {
    let mut engine = Engine::new();
    let tone = engine.add_sound(TONE).unwrap();
    let sounds = [tone.pitch(2.5), tone, tone.pitch(0.5), tone.looping()];
    let voices = sounds.map(|sound| engine.unique::<Audio>().play(sound));
    engine.unique::<Time>().paused = true;
    let mut steps = [0; 4];
    for _ in 0..100 {
        for (voice, steps) in voices.iter().zip(&mut steps) {
            *steps += i32::from(engine.unique::<Audio>().is_playing(*voice));
        }
        engine.step(1.0 / 60.0).unwrap();
    }
    assert_eq!(steps, [6, 15, 30, 100]);
}

#[test]
fn a_flood_of_one_sound_takes_only_its_own_voices() {
    let mut audio = Audio::default();
    let [music, fanfare, shot] = [(); 3].map(|()| audio.add(TONE).unwrap());
    let kept = [audio.play(music.looping()), audio.play(fanfare)];
    let shots: Vec<_> = (0..1000).map(|_| audio.play(shot)).collect();
    assert!(kept.iter().chain(&shots[938..]).all(|&voice| audio.is_playing(voice)));
    assert_eq!(audio.count(shot), Audio::MAX_VOICES - 2);

    // Its place has gone to another, which it must not stop.
    audio.stop(shots[0]);
    assert_eq!(audio.playing().count(), Audio::MAX_VOICES);

    (1..Audio::MAX_VOICES).for_each(|_| _ = audio.play(music.looping()));
    let refused = audio.play(shot);
    assert!(!audio.is_playing(refused) && audio.is_playing(kept[0]));
    audio.stop_all();
    assert_eq!(audio.playing().count(), 0);
}

#[test]
fn wild_numbers_are_tamed_and_a_removed_sound_is_silent() {
    let mut audio = Audio::default();
    let tone = audio.add(TONE).unwrap();
    let voice = audio.play(tone.volume(f32::NAN).pitch(f32::INFINITY));
    assert_eq!(audio.playing().next(), Some((voice, tone.volume(0.0))));
    audio.set_volume(voice, 1e30);
    audio.set_pitch(voice, -1.0);
    assert_eq!(audio.playing().next(), Some((voice, tone.volume(16.0).pitch(0.0625))));
    audio.set_master_volume(-3.0);
    assert_eq!(audio.master_volume(), 0.0);

    audio.remove(tone).unwrap();
    assert_eq!(audio.remove(tone).unwrap_err().kind(), bowsprite::ErrorKind::Stale);
    assert_ne!(audio.add(TONE).unwrap(), tone);
    audio.play(tone);
    assert_eq!(audio.playing().count(), 0);
}

#[test]
fn a_file_is_known_by_its_contents_and_named_in_errors() {
    let (mut engine, folder) = (Engine::new(), tempfile::tempdir().unwrap());
    let path = folder.path().join("音 1.WAV");
    let mut load = || engine.load_sound(&path).map_err(|error| error.to_string());
    assert!(load().unwrap_err().contains("音 1.WAV"));
    std::fs::write(&path, TONE).unwrap();
    assert!(load().is_ok());
    std::fs::write(&path, include_bytes!("../../src/audio/tests/files/lame-vbr.mp3")).unwrap();
    assert!(load().is_ok());
    std::fs::write(&path, "FORM").unwrap();
    assert!(load().unwrap_err().contains("音 1.WAV: the sound is AIFF"));
}
