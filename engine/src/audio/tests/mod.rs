//! What the decoders and the mixer make of known samples.

mod decode;
#[cfg(any(feature = "audio", windows, target_os = "macos"))]
mod mixer;

/// A quarter of a second at 48 kHz: 440 Hz at 0.5 on the left, and 880 Hz at 0.25 on the right.
const TONE: &[u8] = include_bytes!("tone.ogg");

fn chunk(name: &str, body: &[u8]) -> Vec<u8> {
    [name.as_bytes(), &(body.len() as u32).to_le_bytes(), body, &[0][..body.len() % 2]].concat()
}

fn format(tag: u16, channels: u16, rate: u32, bits: u16) -> Vec<u8> {
    let frame = channels * bits / 8;
    let short = |numbers: [u16; 2]| numbers.map(u16::to_le_bytes);
    let long = [rate, rate * u32::from(frame)].map(u32::to_le_bytes);
    [short([tag, channels]).concat(), long.concat(), short([frame, bits]).concat()].concat()
}

fn riff(chunks: &[Vec<u8>]) -> Vec<u8> {
    chunk("RIFF", &[b"WAVE".into(), chunks.concat()].concat())
}

fn wav(format: &[u8], data: &[u8]) -> Vec<u8> {
    riff(&[chunk("fmt ", format), chunk("data", data)])
}
