//! WAV in every encoding, and with the mistakes that its writers make.

use super::{assert_is_tone, chunk, file, format, riff, samples, wav};

const DATA: [u8; 4] = [0, 0x40, 0, 0x80];

fn with(mut file: Vec<u8>, at: usize, bytes: &[u8]) -> Vec<u8> {
    file[at..at + bytes.len()].copy_from_slice(bytes);
    file
}

fn extensible(tag: u8, bits: u16, valid_bits: u8) -> Vec<u8> {
    let guid = b"\0\0\0\0\0\x10\0\x80\0\0\xaa\0\x38\x9b\x71";
    [&format(0xfffe, 1, 8000, bits)[..], &[22, 0, valid_bits, 0, 4, 0, 0, 0, tag], guid].concat()
}

/// The same two samples, however they are stored.
pub fn encodings() -> Vec<Vec<u8>> {
    let (wide, floats) = ([0, 0, 0, 0x40, 0, 0, 0, 0x80], [0.5_f32, -7.0]);
    vec![
        wav(&format(1, 1, 8000, 8), &[192, 0]),
        wav(&format(1, 1, 8000, 16), &DATA),
        wav(&format(1, 2, 8000, 16), &DATA),
        wav(&with(format(1, 1, 8000, 16), 14, &[12]), &DATA),
        wav(&format(1, 1, 8000, 24), &[0, 0, 0x40, 0, 0, 0x80]),
        wav(&with(format(1, 1, 8000, 32), 14, &[24]), &[0, 0, 0x40, 0, 0, 0, 0x80, 0xff]),
        wav(&format(1, 1, 8000, 32), &wide),
        wav(&extensible(1, 32, 24), &wide),
        wav(&extensible(1, 16, 0), &DATA),
        wav(&format(3, 1, 8000, 32), bytemuck::cast_slice(&floats)),
        wav(&extensible(3, 32, 32), bytemuck::cast_slice(&floats)),
        wav(&format(3, 1, 8000, 64), bytemuck::cast_slice(&floats.map(f64::from))),
    ]
}

#[test]
fn every_encoding_gives_the_same_samples() {
    for (i, file) in encodings().iter().enumerate() {
        let samples = samples(file);
        assert_eq!((&samples.data[..], samples.rate), (&[16_384, -32_768][..], 8000), "file {i}");
    }
    assert_eq!(samples(&wav(&format(6, 1, 8000, 8), &[0xaa, 0x55])).data, [32_256, -8]);
    assert_eq!(samples(&wav(&format(7, 1, 8000, 8), &[0x80, 0xff])).data, [32_124, 0]);
}

#[test]
fn a_sloppy_header_changes_nothing() {
    let plain = format(1, 1, 8000, 16);
    let (good, fmt, data) = (wav(&plain, &DATA), chunk("fmt ", &plain), chunk("data", &DATA));
    let set = |at: usize, number: u32| with(good.clone(), at, &number.to_le_bytes());
    for (mistake, file) in [
        ("a byte rate of 0", set(28, 0)),
        ("a wrong byte rate", set(28, 8000)),
        ("a block of 0", with(good.clone(), 32, &[0])),
        ("a block for stereo", with(good.clone(), 32, &[4])),
        ("0 bits", with(good.clone(), 34, &[0])),
        ("a RIFF length of 0", set(4, 0)),
        ("an overstated RIFF length", set(4, 9999)),
        ("an overstated fmt length", set(16, 18)),
        ("a data length of 0", set(40, 0)),
        ("a data length that counts the header", set(40, 48)),
        ("an open-ended data length, and a stray byte", [set(40, u32::MAX), vec![0]].concat()),
        ("RF64", with(set(40, u32::MAX), 0, b"RF64")),
        ("a long fmt", wav(&[&plain[..], &[0; 5]].concat(), &DATA)),
        (
            "odd chunks",
            riff(&[chunk("LIST", b"data!"), fmt.clone(), data.clone(), chunk("x", b"x")]),
        ),
        ("no pad byte", riff(&[fmt.clone(), b"LIST\x03\0\0\0odd".into(), data.clone()])),
        ("data before fmt", riff(&[data, fmt])),
        ("ID3 tags", [b"ID3\x03\0\0\0\0\0\x01?", &good[..], b"TAG", &[b' '; 125]].concat()),
    ] {
        assert_eq!(samples(&file).data, [16_384, -32_768], "{mistake}");
    }
}

#[test]
fn adpcm_has_its_exact_length_and_may_end_in_part_of_a_block() {
    for name in ["ima-mono.wav", "ima-stereo.wav", "ms-mono.wav", "ms-stereo.wav"] {
        let (file, whole) = (file(name), samples(&file(name)));
        assert_is_tone(&whole, 0.08, name);
        let part = samples(&file[..file.len() - 84]);
        assert!((1750..2000).contains(&part.frames()), "{name}: {part:?}");
        assert!(whole.data.starts_with(&part.data), "{name}");
    }
}

#[test]
fn mp3_may_be_inside() {
    let file = wav(&format(0x55, 2, 48_000, 0), &file("lame-vbr.mp3"));
    assert_is_tone(&samples(&file), 0.06, "MP3");
}
