//! Damages good files at random. Each must load and register, or give an error that names it.
//!
//! `BOWSPRITE_MUTATIONS` sets how many are tried of each file.

use bowsprite::{Assets, Atlas, Engine, Screen};
use fastrand::Rng;

use crate::support::{PAGE, png};
use crate::{json_sheets, map_files, old_maps, text_sheets};

const NUMBERS: [&str; 14] = [
    "0",
    "1",
    "-1",
    "3",
    "0.5",
    "32767",
    "32768",
    "-32768",
    "65536",
    "2147483647",
    "-2147483648",
    "4294967295",
    "1e39",
    "1e-45",
];
const TOKENS: [&str; 12] =
    ["\n", "\n\n", ":", ",", "\"", "null", "[]", "{}", "<a>", "&#0;", "\u{feff}", "é"];

fn samples() -> Vec<(&'static str, Vec<u8>)> {
    vec![
        ("page.json", json_sheets::HASH.into()),
        ("page.json", json_sheets::TEXTURES.into()),
        ("page.json", json_sheets::ASEPRITE.into()),
        ("page.json", json_sheets::VERSION_1.into()),
        ("page.atlas", text_sheets::OLD.into()),
        ("page.atlas", text_sheets::NEW.into()),
        ("page.xml", text_sheets::SPARROW.into()),
        #[cfg(feature = "aseprite")]
        ("page.ase", crate::aseprite_file::layered()),
        #[cfg(feature = "aseprite")]
        ("page.ase", crate::aseprite_writer::with_group_styles(crate::aseprite_file::layered())),
        #[cfg(feature = "aseprite")]
        ("page.ase", crate::aseprite_file::tiled()),
        #[cfg(feature = "aseprite")]
        ("page.ase", crate::aseprite_file::indexed()),
    ]
}

/// Mostly changes numbers, since that leaves the syntax whole and so reaches furthest.
fn mutate_text(bytes: &mut Vec<u8>, random: &mut Rng) {
    let at = random.usize(..=bytes.len());
    let span = at..bytes.len().min(at + random.usize(..40));
    let (span, new) = match random.u8(..10) {
        0 => (span, Vec::new()),
        1 => (at..at, bytes[span].to_vec()),
        2 => (at..at, random.choice(TOKENS).unwrap().into()),
        3 => (at..span.end.min(at + 1), vec![random.u8(..)]),
        _ => {
            let start = at + bytes[at..].iter().take_while(|byte| !byte.is_ascii_digit()).count();
            let digits = bytes[start..].iter().take_while(|byte| byte.is_ascii_digit()).count();
            (start..start + digits, random.choice(NUMBERS).unwrap().into())
        }
    };
    bytes.splice(span, new);
}

fn mutate_binary(bytes: &mut [u8], random: &mut Rng) {
    let (at, small, any) = (random.usize(..bytes.len()), random.u8(..20), random.u8(..));
    let new =
        random.choice([&[small][..], &[any], &[0; 4], &[0xff; 4], &[0, 0x80]]).unwrap().to_vec();
    bytes[at..].iter_mut().zip(new).for_each(|(byte, new)| *byte = new);
}

fn rounds() -> u64 {
    std::env::var("BOWSPRITE_MUTATIONS").map_or(2000, |count| count.parse().unwrap())
}

#[test]
fn no_damage_makes_a_reader_panic() {
    let rounds = rounds();
    let (page, other, mut assets) = (png(&PAGE), png(&["pq"]), Assets::default());
    for (sample, (name, good)) in samples().into_iter().enumerate() {
        let mut loaded = 0;
        for seed in 0..rounds {
            let (mut random, mut bytes) = (Rng::with_seed(seed), good.clone());
            for _ in 0..random.u8(1..5) {
                match name {
                    "page.ase" => mutate_binary(&mut bytes, &mut random),
                    _ => mutate_text(&mut bytes, &mut random),
                }
            }
            let files = [(name, &bytes[..]), ("page.png", &page), ("other.png", &other)];
            let attempt = || match Atlas::decode(&files) {
                Ok(atlas) => {
                    let atlas = assets.add(atlas).unwrap();
                    assets.remove(atlas).unwrap();
                    loaded += 1;
                }
                Err(error) => assert!(error.to_string().starts_with(name), "{error}"),
            };
            let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(attempt));
            assert!(outcome.is_ok(), "sample {sample}, seed {seed}: {}", bytes.escape_ascii());
        }
        assert!(0 < loaded && loaded < rounds, "sample {sample}: {loaded} of {rounds} loaded");
    }
}

#[test]
fn no_damage_to_a_map_makes_a_reader_or_a_step_panic() {
    let mut engine = Engine::new();
    engine.unique::<Screen>().resize(32, 32);
    for good in [map_files::TMX, map_files::TMJ, map_files::LDTK, old_maps::TILED, old_maps::LDTK] {
        let loaded = (0..rounds() / 2).filter(|&seed| {
            let (mut random, mut bytes) = (Rng::with_seed(seed), Vec::from(good));
            (0..random.u8(1..4)).for_each(|_| mutate_text(&mut bytes, &mut random));
            let attempt = || {
                let map = map_files::decode(&mut engine.unique::<Assets>(), ("map", &bytes), None);
                let named =
                    |error: &bowsprite::Error| assert!(error.to_string().starts_with("map: "));
                let entity = engine.world.add_entity(map.inspect_err(named).ok()?);
                // A tile may reach past a limit, which is an error.
                _ = engine.step(0.1);
                let (map,) = engine.world.remove::<(bowsprite::Tilemap,)>(entity);
                map.map(|map| map.unload(&mut engine.unique::<Assets>()))
            };
            let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(attempt));
            outcome.unwrap_or_else(|_| panic!("seed {seed}: {}", bytes.escape_ascii())).is_some()
        });
        assert!((1..rounds() / 2).contains(&(loaded.count() as u64)));
    }
}
