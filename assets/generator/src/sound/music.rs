//! Twenty bars in A minor: a riff, a tune over it, and a build back to the start.

use super::synth::{BELL, HOLLOW, Note, RATE, REED, SINE, Track, Wave, hertz};

/// The samples in a sixteenth note, which makes 164 beats a minute. A bar then just fits in gzip's
/// window, so one that repeats the last costs no bytes.
const STEP: usize = 2016;
const BAR: usize = 16 * STEP;

/// The bass's key, and three for the riff.
type Chord = (i32, [i32; 3]);
const A_MINOR: Chord = (45, [57, 60, 64]);
const C: Chord = (48, [55, 60, 64]);
const D_MINOR: Chord = (50, [57, 62, 65]);
const E: Chord = (40, [56, 59, 64]);
const F: Chord = (41, [57, 60, 65]);
const G: Chord = (43, [55, 59, 62]);

const RIFF: [Chord; 4] = [A_MINOR, F, G, E];
const BUILD: [Chord; 2] = [F, E];
/// Each bar's chord, and its keys with their lengths in steps.
const TUNE: [(Chord, &[(i32, usize)]); 8] = [
    (A_MINOR, &[(76, 6), (74, 2), (72, 4), (74, 2), (76, 2)]),
    (F, &[(77, 6), (76, 2), (72, 4), (69, 4)]),
    (G, &[(74, 6), (72, 2), (71, 4), (72, 2), (74, 2)]),
    (C, &[(76, 12), (79, 4)]),
    (D_MINOR, &[(81, 6), (79, 2), (77, 4), (74, 4)]),
    (A_MINOR, &[(76, 6), (74, 2), (72, 4), (69, 4)]),
    (E, &[(71, 4), (76, 4), (74, 3), (72, 3), (71, 2)]),
    (A_MINOR, &[(69, 12)]),
];

fn note(wave: Wave, key: i32, steps: usize) -> Note {
    Note::new(wave, hertz(key), (steps * STEP) as f64 / RATE)
}

/// The drums, the bass and a broken chord. Nothing rings past the bar.
fn backing(track: &mut Track, bar: usize, (root, keys): Chord, kicks: &[usize]) {
    let mut add = |step: usize, note: Note| track.add(bar * BAR + step * STEP, note);
    for &step in kicks {
        add(step, Note::new(SINE, 170.0, 0.15).to(48.0).decay(3.0).gain(0.8));
    }
    for step in [4, 12] {
        add(step, Note::new(Wave::Noise, 2400.0, 0.14).gain(0.34));
        add(step, Note::new(SINE, 260.0, 0.08).to(175.0).gain(0.25));
    }
    for step in (0..16).step_by(2) {
        let is_offbeat = step % 4 == 2;
        add(step, Note::new(Wave::Noise, 9000.0, 0.05).gain(if is_offbeat { 0.14 } else { 0.06 }));
        let key = if step % 8 == 6 { root + 12 } else { root };
        add(step, note(REED, key, 2).decay(1.3).gain(if is_offbeat { 0.42 } else { 0.3 }));
    }
    for step in 0..16 {
        let key = keys[[0, 1, 2, 1][step % 4]];
        add(step, note(HOLLOW, key, 1).decay(1.5).gain(0.13));
    }
}

pub fn compose() -> Track {
    let (mut track, mut bar) = (Track::default(), 0);
    let twice = |chord| [chord; 2];
    for chord @ (_, keys) in RIFF.into_iter().flat_map(twice) {
        backing(&mut track, bar, chord, &[0, 8, 10]);
        for (step, which) in [(0, 2), (3, 0), (6, 1), (8, 2), (11, 1), (14, 0)] {
            let chime = note(BELL, keys[which] + 12, (16 - step).min(4));
            track.add(bar * BAR + step * STEP, chime.decay(3.0).gain(0.3));
        }
        bar += 1;
    }
    for (chord, phrase) in TUNE {
        backing(&mut track, bar, chord, &[0, 6, 8]);
        let mut start = bar * BAR;
        for &(key, steps) in phrase {
            let lead = note(REED, key, steps).decay(0.9).vibrato(0.006);
            track.add(start, lead.gain(0.27));
            track.add(start + 3 * STEP, lead.gain(0.06));
            start += steps * STEP;
        }
        bar += 1;
    }
    for chord @ (_, keys) in BUILD.into_iter().flat_map(twice) {
        backing(&mut track, bar, chord, &[0, 4, 8, 12]);
        for (step, key) in [0, 6, 12].into_iter().flat_map(|step| keys.map(|key| (step, key))) {
            track.add(bar * BAR + step * STEP, note(REED, key + 12, 4).decay(2.0).gain(0.13));
        }
        bar += 1;
    }
    track.looped(bar * BAR).with_peak(0.5)
}
