use super::{TONE, chunk, format, riff, wav};
use crate::audio::Samples;
use crate::error::ErrorKind::{Decode, Limit};

/// The same two samples, however they are stored.
fn wavs() -> Vec<Vec<u8>> {
    let (plain, data) = (format(1, 1, 8000, 16), [0, 0x40, 0, 0x80]);
    let pcm = b"\x01\0\0\0\0\0\x10\0\x80\0\0\xaa\0\x38\x9b\x71";
    let extensible = [&format(0xfffe, 1, 8000, 32)[..], &[22, 0, 24, 0, 4, 0, 0, 0], pcm].concat();
    let wide = [0, 0, 0, 0x40, 0, 0, 0, 0x80];
    let mut piped = [wav(&plain, &data), vec![0]].concat();
    piped[40..44].fill(0xff);
    vec![
        wav(&format(1, 1, 8000, 8), &[192, 0]),
        wav(&plain, &data),
        wav(&format(1, 2, 8000, 16), &data),
        wav(&format(1, 1, 8000, 24), &[0, 0, 0x40, 0, 0, 0x80]),
        wav(&format(1, 1, 8000, 32), &wide),
        wav(&extensible, &wide),
        wav(&format(3, 1, 8000, 32), bytemuck::cast_slice(&[0.5_f32, -7.0])),
        riff(&[
            chunk("LIST", b"odd"),
            chunk("fmt ", &plain),
            chunk("data", &data),
            chunk("id3 ", b"x"),
        ]),
        piped,
    ]
}

#[test]
fn every_kind_of_wav_gives_the_same_samples() {
    for (i, file) in wavs().iter().enumerate() {
        let samples = Samples::decode(file).unwrap();
        assert_eq!((&samples.data[..], samples.rate), (&[16_384, -32_768][..], 8000), "file {i}");
    }
}

#[test]
fn vorbis_has_its_exact_length_even_with_a_tag_after_it() {
    for file in [TONE, &[TONE, b"TAG", &[b' '; 125]].concat()] {
        let samples = Samples::decode(file).unwrap();
        assert_eq!((samples.frames(), samples.channels, samples.rate), (12_000, 2, 48_000));
        for (i, &left) in samples.data.iter().step_by(2).enumerate() {
            let expected = 0.5 * (std::f32::consts::TAU * 440.0 * i as f32 / 48_000.0).sin();
            assert!((f32::from(left) / 32_768.0 - expected).abs() < 0.06, "frame {i}");
        }
    }
}

#[test]
fn a_bad_file_is_refused_with_its_cause() {
    let (plain, mut flipped, mut endless) = (format(1, 1, 8000, 16), TONE.to_vec(), TONE.to_vec());
    flipped[TONE.len() - 9] ^= 1;
    let last_page = TONE.windows(4).rposition(|bytes| bytes == b"OggS").unwrap();
    endless[last_page + 9] = 8;
    for (file, kind, words) in [
        (vec![], Decode, "empty"),
        (b"<html>".into(), Decode, "not a WAV or Ogg Vorbis"),
        (b"ID3\x04".into(), Decode, "is MP3"),
        (b"fLaC".into(), Decode, "is FLAC"),
        ([&TONE[..28], b"OpusHead"].concat(), Decode, "is Ogg Opus"),
        (wav(&plain, &[]), Decode, "no samples"),
        (wav(&plain, &[0; 100])[..60].into(), Decode, "has 16 of 100 bytes"),
        (riff(&[chunk("fmt ", &plain)]), Decode, "no data chunk"),
        (wav(&format(7, 1, 8000, 8), &[0]), Decode, "not PCM"),
        (wav(&format(3, 1, 8000, 64), &[0; 8]), Decode, "float of 32"),
        (wav(&format(1, 6, 8000, 8), &[0; 6]), Limit, "6 channels"),
        (wav(&format(1, 1, 0, 8), &[0]), Limit, "0 Hz"),
        (TONE[..TONE.len() - 1].into(), Decode, "cut short"),
        (TONE[..last_page].into(), Decode, "cut short"),
        (flipped, Decode, "broken"),
        (TONE.repeat(2), Decode, "several streams"),
        (endless, Limit, "over the limit of 134217728"),
    ] {
        let error = Samples::decode(&file).expect_err(words);
        assert!(error.kind() == kind && error.to_string().contains(words), "{words}: {error}");
    }
}

#[test]
fn damage_gives_whole_frames_or_an_error() {
    let (mut random, mut loaded) = (fastrand::Rng::with_seed(1), 0);
    for good in wavs() {
        for _ in 0..5000 {
            let mut file = good.clone();
            for _ in 0..random.u8(1..4) {
                let (at, any) = (random.usize(..file.len()), random.u8(..));
                file[at] = random.choice([0, 1, 2, 8, 24, 32, 64, 255, any]).unwrap();
            }
            if let Ok(samples) = Samples::decode(&file) {
                assert!(samples.frames() > 0 && samples.data.len() % samples.channels == 0);
                loaded += 1;
            }
        }
    }
    assert!((1000..40_000).contains(&loaded), "{loaded}");
}
