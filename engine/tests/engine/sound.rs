//! What a game sees of its sounds, with no device.

use bowsprite::Bus;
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

const MUSIC: &[u8] = include_bytes!("../../../assets/game/music.wav");

fn wait(engine: &mut Engine, seconds: f64) {
    (0..(seconds * 20.0).round() as u32).for_each(|_| engine.step(0.05).unwrap());
}

#[track_caller]
fn assert_levels(engine: &Engine, voice: Voice, expected: [f32; 2]) {
    let levels = engine.unique::<Audio>().levels(voice);
    assert!(Vec2::from(levels).abs_diff_eq(expected.into(), 1e-3), "{levels:?}, not {expected:?}");
}

#[test]
fn a_bus_scales_pauses_and_stops_only_its_own_voices() {
    let mut engine = Engine::new();
    let (tone, music) = (engine.add_sound(TONE).unwrap(), engine.add_music(MUSIC).unwrap());
    let sounds = [tone.volume(0.5), music, tone.looping().bus(Bus::new(0))];
    let [effect, music, speech] = sounds.map(|sound| engine.unique::<Audio>().play(sound));
    engine.unique::<Audio>().set_master_volume(0.8);
    engine.unique::<Audio>().set_bus_volume(Bus::EFFECTS, 0.5);
    engine.unique::<Audio>().fade_bus(Bus::MUSIC, 0.0, 2.0);
    assert_levels(&engine, effect, [0.2; 2]);

    engine.unique::<Audio>().pause_bus(Bus::EFFECTS);
    wait(&mut engine, 1.0);
    assert_levels(&engine, effect, [0.0; 2]);
    assert_levels(&engine, music, [0.4; 2]);
    assert_levels(&engine, speech, [0.8; 2]);

    let mut audio = engine.unique::<Audio>();
    assert_eq!((audio.playhead(effect), audio.bus_volume(Bus::MUSIC)), (Some(0.0), 0.0));
    audio.resume(effect);
    assert!(audio.is_paused(effect) && !audio.is_paused(music));
    audio.pause(effect);
    audio.resume_bus(Bus::EFFECTS);
    audio.stop_bus(Bus::new(0));
    assert!(audio.is_paused(effect) && audio.is_playing(music) && !audio.is_playing(speech));
}

#[test]
fn the_playhead_follows_pitch_pauses_seeks_and_loops() {
    let mut engine = Engine::new();
    let music = engine.add_music(MUSIC).unwrap();
    let length = engine.unique::<Audio>().duration(music).unwrap();
    assert_eq!(length, 645_120.0 / 22_050.0);
    let sounds = [music.start_at(3.0).pitch(2.0), music.looping_from(10.0)];
    let voices @ [once, looped] = sounds.map(|sound| engine.unique::<Audio>().play(sound));
    let mut assert_playheads = |change: &dyn Fn(&mut Audio), expected: [Option<f64>; 2]| {
        change(&mut engine.unique());
        wait(&mut engine, 1.0);
        let rounded = |seconds: Option<f64>| seconds.map(|it| (it * 1e6).round());
        let found = voices.map(|voice| rounded(engine.unique::<Audio>().playhead(voice)));
        assert_eq!(found, expected.map(rounded));
    };
    assert_playheads(&|audio| audio.pause(looped), [Some(5.0), Some(0.0)]);
    assert_playheads(&|audio| audio.seek(looped, length - 0.25), [Some(7.0), Some(length - 0.25)]);
    assert_playheads(&|audio| audio.resume(looped), [Some(9.0), Some(10.75)]);
    assert_playheads(&|audio| audio.seek(once, -5.0), [Some(2.0), Some(11.75)]);
    assert_playheads(
        &|it| voices.iter().for_each(|&voice| it.seek(voice, length)),
        [None, Some(11.0)],
    );
}

#[test]
fn a_crossfade_keeps_its_power_and_may_be_asked_for_in_every_step() {
    let mut engine = Engine::new();
    let [day, night] = [(); 2].map(|()| engine.add_music(MUSIC).unwrap().looping());
    let wind = engine.add_sound(TONE).unwrap().looping();
    let [first, wind] = [day, wind].map(|sound| engine.unique::<Audio>().play(sound));
    for _ in 0..20 {
        assert!(engine.unique::<Audio>().is_playing(first));
        let second = engine.unique::<Audio>().crossfade(night, 1.0);
        wait(&mut engine, 0.05);
        let [a, b] = [first, second].map(|voice| engine.unique::<Audio>().levels(voice)[0]);
        assert!((a * a + b * b - 1.0).abs() < 1e-4, "{a} and {b}");
    }
    assert_eq!([day, night].map(|sound| engine.unique::<Audio>().count(sound)), [0, 1]);

    // Turning back takes up the same voice.
    let second = engine.unique::<Audio>().crossfade(night, 1.0);
    engine.unique::<Audio>().crossfade(day, 1.0);
    wait(&mut engine, 0.5);
    assert_eq!(engine.unique::<Audio>().crossfade(night, 1.0), second);
    wait(&mut engine, 1.0);
    assert_levels(&engine, second, [1.0; 2]);
    engine.unique::<Audio>().fade_out_bus(Bus::MUSIC, 0.5);
    wait(&mut engine, 0.5);
    assert_eq!(Vec::from_iter(engine.unique::<Audio>().playing().map(|it| it.0)), [wind]);
}

#[test]
fn a_place_is_heard_from_the_main_camera_or_from_the_game_s_listener() {
    let mut engine = Engine::new();
    engine.unique::<Screen>().resize(800, 600);
    let tone = engine.add_sound(TONE).unwrap().looping();
    let far_side = (0.75 * std::f32::consts::FRAC_PI_2).cos();
    let fire = engine.unique::<Audio>().play(tone.at(vec2(400.0, 0.0)));
    for (x, zoom, rotation, expected) in [
        (0.0, 1.0, 0.0, [far_side, 1.0]),
        (400.0, 1.0, 0.0, [1.0, 1.0]),
        (800.0, 2.0, 0.0, [0.25, 0.25 * far_side]),
        (0.0, 1.0, std::f32::consts::PI, [1.0, far_side]),
        (-800.0, 1.0, 0.0, [0.0, 0.0]),
    ] {
        let mut cameras = engine.unique::<Cameras>();
        (cameras.main.position.x, cameras.main.zoom, cameras.main.rotation) = (x, zoom, rotation);
        drop(cameras);
        wait(&mut engine, 0.05);
        assert_levels(&engine, fire, expected);
    }

    let ear = bowsprite::Listener::new(vec2(400.0, 60.0), 100.0);
    engine.unique::<Audio>().set_listener(Some(ear));
    let ember = engine.unique::<Audio>().play(tone.at(vec2(400.0, 0.0)).range(90.0).pan(-1.0));
    wait(&mut engine, 0.05);
    assert_levels(&engine, fire, [1.0; 2]);
    assert_levels(&engine, ember, [0.25, 0.0]);
    engine.unique::<Audio>().set_listener(None);
    wait(&mut engine, 0.05);
    assert_levels(&engine, fire, [0.0; 2]);
}

#[test]
fn no_number_makes_a_level_or_a_playhead_wild() {
    let wild = [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, f32::MAX, f32::MIN, -1.0, 0.0, 1e-40];
    let mut engine = Engine::new();
    let sounds = [engine.add_sound(TONE).unwrap(), engine.add_music(MUSIC).unwrap()];
    for (a, b, sound) in
        wild.iter().flat_map(|&a| wild.map(|b| sounds.map(|it| (a, b, it)))).flatten()
    {
        let mut audio = engine.unique::<Audio>();
        audio.stop_all();
        audio.set_listener(Some(bowsprite::Listener::new(vec2(b, 0.0), a)));
        let placed = sound.at(vec2(a, b)).range(b).pan(a);
        let voice = audio.play(placed.fade_in(b).start_at(a.into()).looping_from(b.into()));
        audio.fade_to(voice, a, b);
        audio.fade_bus(Bus::MUSIC, b, a);
        audio.seek(voice, b.into());
        drop(audio);
        wait(&mut engine, 0.05);
        let audio = engine.unique::<Audio>();
        assert!(audio.levels(voice).iter().all(|it| (0.0..=256.0).contains(it)), "{a}, {b}");
        let playhead = audio.playhead(voice).unwrap();
        assert!((0.0..=audio.duration(sound).unwrap()).contains(&playhead), "{a}, {b}");
    }
}

#[test]
fn music_never_gives_way_and_its_errors_name_the_file() {
    let (mut engine, folder) = (Engine::new(), tempfile::tempdir().unwrap());
    let path = folder.path().join("曲 1.OGG");
    let mut load = |path| engine.load_music(path).map_err(|error| error.to_string());
    assert!(load(folder.path()).unwrap_err().contains("it is not a file"));
    assert!(load(&path).unwrap_err().contains("曲 1.OGG"));
    std::fs::write(&path, "MThd").unwrap();
    assert!(load(&path).unwrap_err().contains("曲 1.OGG: the sound is MIDI"));
    std::fs::write(&path, MUSIC).unwrap();
    let music = load(&path).unwrap();

    let mut audio = engine.unique::<Audio>();
    let voice = audio.play(music);
    for _ in 0..2 * Audio::MAX_VOICES {
        let shot = audio.add(TONE).unwrap();
        audio.play(shot);
    }
    assert!(audio.is_playing(voice));
}
