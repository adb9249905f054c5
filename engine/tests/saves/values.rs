//! What is stored comes back, from this release and from every earlier one.

use std::collections::{BTreeMap, HashMap};
use std::time::Duration;

use bowsprite::SaveErrorKind::Invalid;
use bowsprite::Saves;
use bowsprite::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{Folder, assert_fails};

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
enum Item {
    Key,
    Coins(u32),
    Map(i8, i8),
    Sword { damage: u16 },
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind")]
enum Tagged {
    Door { open: bool, item: Item },
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", content = "data")]
enum Adjacent {
    Rest,
    Walk(Vec2),
    Hold { item: Item },
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
enum Untagged {
    Number(i64),
    Text(String),
}

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
struct Flattened {
    #[serde(rename = "hit-points")]
    health: u8,
    #[serde(flatten)]
    rest: BTreeMap<String, f64>,
}

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
struct Seed(u64);

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
struct Everything {
    text: String,
    letters: [char; 3],
    seed: Seed,
    integers: (i64, u128, i128),
    floats: Vec<f64>,
    options: Vec<Option<Option<()>>>,
    chests: BTreeMap<(i32, i32), Vec<Item>>,
    counts: BTreeMap<Item, u8>,
    tiles: HashMap<IVec2, bool>,
    colors: Vec<Color>,
    area: Rect,
    played: Duration,
    tagged: Vec<Tagged>,
    adjacent: Vec<Adjacent>,
    untagged: Vec<Untagged>,
    flattened: Flattened,
}

fn everything() -> Everything {
    let items = || [Item::Key, Item::Coins(7), Item::Map(-1, 2), Item::Sword { damage: 9 }];
    Everything {
        text: "\u{feff}Zoë \"船\" 🦀\\\r\n\0// ) \u{2028} ".into(),
        letters: ['\r', '\n', '\''],
        seed: Seed(u64::MAX),
        integers: (i64::MIN, u128::MAX, i128::MIN),
        floats: vec![0.1, -2.5e-8, f64::INFINITY, f64::NEG_INFINITY],
        options: vec![None, Some(None), Some(Some(()))],
        chests: [((-3, 4), items().into())].into(),
        counts: items().into_iter().zip(1..).collect(),
        tiles: [(ivec2(1, -1), true)].into(),
        colors: vec![Color::rgba(1, 2, 3, 4)],
        area: Rect { min: vec2(0.1, 0.2), max: vec2(3.0, 4.0) },
        played: Duration::new(3600, 5),
        tagged: vec![Tagged::Door { open: true, item: Item::Coins(3) }],
        adjacent: vec![Adjacent::Rest, Adjacent::Walk(Vec2::X), Adjacent::Hold { item: Item::Key }],
        untagged: vec![Untagged::Number(-5), Untagged::Text("5".into())],
        flattened: Flattened { health: 3, rest: [("luck".into(), 0.1)].into() },
    }
}

/// Written by release 0.1.0. Never change or remove it.
const FORMAT_1: &str = include_str!("format-1.ron");

#[test]
fn a_save_of_format_1_opens_however_an_editor_has_saved_it() {
    let (folder, clean) = (Folder::new(), FORMAT_1.replace("\r\n", "\n"));
    let windows = format!("\u{feff}{}", clean.replace('\n', "\r\n"));
    for text in [&clean, &windows, clean.trim_end(), &format!("{clean}\n\n")] {
        folder.write("slot.ron", text);
        assert_eq!(folder.saves.load("slot").unwrap(), Some(everything()));
    }
}

#[test]
fn this_release_writes_format_1() {
    let folder = Folder::new();
    folder.saves.store("slot", &everything()).unwrap();
    let written = String::from_utf8(folder.read("slot.ron")).unwrap();
    assert_eq!(written, FORMAT_1.replace("\r\n", "\n"));
}

#[test]
fn every_float_comes_back_bit_for_bit_and_nan_as_nan() {
    let (saves, mut random) = (Saves::in_memory(), fastrand::Rng::with_seed(1));
    let edges = [f64::NAN, -0.0, f64::MIN, 5e-324, f64::INFINITY].map(|it| (it as f32, it));
    let any = |_| (f32::from_bits(random.u32(..)), f64::from_bits(random.u64(..)));
    let stored: Vec<_> = (0..2000).map(any).chain(edges).collect();
    saves.store("floats", &stored).unwrap();
    let loaded: Vec<(f32, f64)> = saves.load("floats").unwrap().unwrap();
    let bits = |value: f64| (!value.is_nan()).then_some(value.to_bits());
    let all_bits = |pairs: &[(f32, f64)]| {
        Vec::from_iter(pairs.iter().map(|&(a, b)| (bits(a.into()), bits(b))))
    };
    assert_eq!(all_bits(&loaded), all_bits(&stored));
}

#[test]
fn a_value_that_would_not_load_again_is_refused_and_the_last_stands() {
    #[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
    #[serde(untagged)]
    enum Wide {
        #[default]
        Nothing,
        Number(u128),
    }
    #[derive(Default, Serialize, Deserialize)]
    struct Chain(Option<Box<Chain>>);

    let saves = Saves::in_memory();
    saves.store("slot", &7).unwrap();
    assert_fails(saves.store("slot", &Wide::Number(u128::MAX)), Invalid, "would not load again");
    let chain = |length| (0..length).fold(Chain(None), |rest, _| Chain(Some(rest.into())));
    assert_fails(saves.store("slot", &chain(200)), Invalid, "recursion limit");
    assert_eq!(saves.load("slot").unwrap(), Some(7));
    saves.store("deep", &chain(30)).unwrap();
}

#[test]
fn a_system_stores_and_a_test_never_reaches_the_player_s_folder() {
    let open = |game| Saves::open("Bowsprite tests", game).unwrap();
    assert_eq!(open("one").location(), Saves::in_memory().location());
    let mut engine = Engine::new();
    engine.world.add_unique(open("one"));
    let save = |saves: UniqueView<Saves>| -> Result<(), Error> { Ok(saves.store("level", &2)?) };
    engine.on_update(save).unwrap().step(0.0).unwrap();

    let level = move |game| open(game).load::<u8>("level").unwrap();
    assert_eq!([level("one"), level("two")], [Some(2), None]);
    assert_eq!(std::thread::spawn(move || level("one")).join().unwrap(), None, "another test's");
}
