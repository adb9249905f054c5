//! Real output through ALSA. It reads its configuration once, so each test runs a second process.

use std::io::Read;
use std::process::{Child, Command, Stdio};

use super::Speakers;
use crate::audio::Audio;

/// Runs [`play`] in a child process, with `devices` as its whole ALSA configuration.
fn player(devices: &str) -> (Child, tempfile::NamedTempFile) {
    let configuration = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&configuration, devices).unwrap();
    let mut player = Command::new(std::env::current_exe().unwrap());
    player.args(["speakers::tests::play", "--ignored", "--nocapture"]);
    player.env("ALSA_CONFIG_PATH", configuration.path()).env("BOWSPRITE_PLAYER", "1");
    player.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::piped());
    (player.spawn().unwrap(), configuration)
}

#[test]
#[ignore = "the other tests run it"]
fn play() {
    assert!(std::env::var_os("BOWSPRITE_PLAYER").is_some(), "only the other tests run this");
    let (mut audio, mut speakers) = (Audio::default(), Speakers::default());
    let tone = audio.add(include_bytes!("../../../audio/tests/tone.ogg")).unwrap();
    for volume in [0.5, 0.0, 0.0] {
        audio.play(tone.volume(volume).looping());
        speakers.update(&mut audio);
    }
    std::io::stdin().read_to_end(&mut Vec::new()).unwrap();
}

#[test]
fn a_loop_reaches_the_device() {
    let (mut player, _file) = player("pcm.default { type file; file 2; slave.pcm { type null } }");
    // A second of what cpal prefers: stereo floats at 48 kHz.
    let mut frames = vec![[0.0_f32; 2]; 48_000];
    let read = player.stderr.as_mut().unwrap().read_exact(bytemuck::cast_slice_mut(&mut frames));
    player.kill().and_then(|()| player.wait()).and(read).unwrap();
    for (i, frame) in frames.into_iter().enumerate() {
        let turn = std::f32::consts::TAU * (i % 12_000) as f32 / 48_000.0;
        let expected = [0.25 * (440.0 * turn).sin(), 0.125 * (880.0 * turn).sin()];
        let is_near = |side: usize| (frame[side] - expected[side]).abs() < 0.03;
        assert!(is_near(0) && is_near(1), "frame {i} is {frame:?}, not {expected:?}");
    }
}

#[test]
fn a_new_engine_ends_the_music_of_the_one_before() {
    // With no stream, only the test mixes.
    let mut speakers = Speakers::default();
    let mut is_heard = |audio: &mut Audio| {
        speakers.stream = Some(Err(cpal::ErrorKind::DeviceNotAvailable.into()));
        speakers.has_warned = true;
        speakers.update(audio);
        let mut frames = [glam::Vec2::ZERO; 4800];
        speakers.shared.mixer().mix(&mut frames, 48_000);
        frames[2400..].iter().any(|frame| frame.length() > 0.01)
    };
    let mut audio = Audio::default();
    let tone = audio.add(include_bytes!("../../../audio/tests/tone.ogg")).unwrap();
    audio.play(tone.looping());
    assert!(is_heard(&mut audio) && is_heard(&mut audio));
    assert!(!is_heard(&mut Audio::default()));
}

#[test]
fn with_no_device_there_is_one_warning() {
    let (player, _file) = player("");
    let output = player.wait_with_output().unwrap();
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success() && said.lines().count() == 1, "{said}");
    assert!(said.starts_with("warning: the game has no sound"), "{said}");
}
