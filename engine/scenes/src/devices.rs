//! For `?=devices`: loops a tone, and prints what the gamepads do. South changes the tone, and Start
//! stops it.

use bowsprite::host::print;
use bowsprite::prelude::*;

struct Devices {
    tone: Voice,
    pads: Vec<u8>,
    sticks: [Vec2; 2],
}

impl Unique for Devices {}

pub fn build(engine: &mut Engine) -> Result<(), Error> {
    let tone = engine.add_sound(include_bytes!("../../src/audio/tests/tone.ogg"))?;
    let blast = engine.load_sound("assets/game/blast.wav")?;
    engine.unique::<Audio>().play(blast);
    let tone = engine.unique::<Audio>().play(tone.looping());
    engine.world.add_unique(Devices { tone, pads: Vec::new(), sticks: [Vec2::ZERO; 2] });
    engine.on_fixed(follow)?;
    Ok(())
}

fn follow(
    input: UniqueView<Input>,
    mut audio: UniqueViewMut<Audio>,
    mut last: UniqueViewMut<Devices>,
) {
    let (any, pads) = (input.any_pad(), Vec::from_iter(input.pads().map(|(id, _)| id.0)));
    let sticks @ [left, right] = [any.left_stick(), any.right_stick()];
    if pads != last.pads {
        print(format_args!("pads {pads:?}"));
    }
    if sticks != last.sticks {
        print(format_args!("sticks {left:.2} {right:.2}"));
    }
    (last.pads, last.sticks) = (pads, sticks);
    for id in 0..3 {
        for button in [PadButton::South, PadButton::RightTrigger] {
            let pad = input.pad(PadId(id));
            let edges = [(pad.pressed(button), "down"), (pad.released(button), "up")];
            for (_, way) in edges.into_iter().filter(|edge| edge.0) {
                print(format_args!("{button:?} {way} on {id}"));
            }
        }
    }
    if any.pressed(PadButton::South) {
        audio.set_pitch(last.tone, 2.0);
        audio.set_volume(last.tone, 0.5);
    }
    if any.pressed(PadButton::Start) {
        audio.stop(last.tone);
    }
}
