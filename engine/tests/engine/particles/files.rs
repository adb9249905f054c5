//! Emitter files. Those in `released/` are as the first release with particles read them, and must
//! never be changed.

use std::time::Duration;

use bowsprite::prelude::*;
use bowsprite::{Area, Emission, Emitter, ErrorKind, Form, PixelRect, Region, Saves};

use super::{SIZE, particles};
use crate::rig::{Rig, count, flat};

const FIRE: &str = include_str!("released/fire.json");

fn emission(bytes: impl AsRef<[u8]>) -> Emission {
    Emitter::decode(bytes.as_ref()).unwrap().emission().clone()
}

#[test]
fn the_released_file_opens_whole() {
    let mut expected = Emitter::new(FrameId::WHITE)
        .clip_over_life(true)
        .rate(40.0)
        .burst(12)
        .burst_every(0.25, 3)
        .duration(8.0)
        .prewarm(0.5)
        .area(Area::Ring(2.0, 6.5))
        .life(0.5..1.25)
        .speed(30.0)
        .direction(-1.5)
        .spread(0.75)
        .outward(true)
        .gravity(vec2(4.0, -20.0))
        .drag(0.5)
        .angle(0.0..3.0)
        .spin(-2.0..=2.0)
        .size(0.5..1.0)
        .size_over_life([0.5, 1.0, 0.0])
        .color_over_life([Color::hex(0xfff0c0), Color::rgba(255, 96, 0, 128), Color::CLEAR])
        .blend(Blend::Additive)
        .local(true)
        .form(Form::Trail(0.125));
    expected.emission_mut().clip = Some("flame".into());
    expected.emission_mut().bursts[1].time = 0.5;
    assert_eq!(emission(FIRE), *expected.emission());
    assert_eq!(emission(serde_json::to_vec(expected.emission()).unwrap()), emission(FIRE));
    assert_eq!(emission(r#"{"version": 1}"#), Emission::default());

    let windows = format!("\u{feff}{}", FIRE.replace('\n', "\r\n"));
    assert_eq!(emission(&windows), emission(FIRE));
    let wide: Vec<_> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(emission(wide), emission(FIRE));
}

#[test]
fn the_other_released_spellings_keep_their_meanings() {
    let files: Vec<serde_json::Value> =
        serde_json::from_str(include_str!("released/spellings.json")).unwrap();
    let found = files.iter().map(|file| emission(file.to_string()));
    assert_eq!(
        Vec::from_iter(found.map(|it| (it.area, it.blend, it.form, it.frame))),
        [
            (Area::Point, Blend::Alpha, Form::Sprite, Some("spark".into())),
            (Area::Line(8.0), Blend::Multiply, Form::Aligned, None),
            (Area::Circle(8.0), Blend::Screen, Form::Ribbon, None),
            (Area::Box(vec2(8.0, 4.0)), Blend::Alpha, Form::Sprite, None),
        ]
    );
}

#[test]
fn a_list_is_no_emitter_file() {
    for text in ["[1]", &format!("[{FIRE}]")] {
        let said = Emitter::decode(text.as_bytes()).unwrap_err().to_string();
        assert!(said.contains("it is a list"), "{said}");
    }
}

#[test]
fn a_saved_component_opens_whole() {
    let mut expected = Emitter::new(FrameId::WHITE)
        .rate(5.0)
        .area(Area::Box(vec2(3.0, 4.0)))
        .life(1.0..2.0)
        .form(Form::Ribbon)
        .at(vec2(1.0, 2.0))
        .rotation(0.5)
        .emitting(false)
        .layer(Layer::y_sorted(-3).on_screen())
        .seed(9)
        .tint(Color::RED)
        .scale(2.0);
    expected.emission_mut().frame = Some("spark".into());
    let saves = Saves::in_memory();
    saves.store("emitter", &Some(expected.clone())).unwrap();
    let loaded = saves.load::<Option<Emitter>>("emitter").unwrap().flatten().unwrap();
    let released: Emitter = ron::from_str(include_str!("released/saved.ron")).unwrap();
    let all = [expected, loaded, released].map(|it| format!("{:?}", it.frame(FrameId::WHITE)));
    assert_eq!([&all[1], &all[2]], [&all[0]; 2]);
}

#[test]
fn a_bad_file_is_refused_with_the_place_and_the_cause() {
    for (from, to, words) in [
        ("\"version\": 1,", "", "it lacks `\"version\": 1`"),
        (
            "\"version\": 1,",
            "\"wind\": 3, \"version\": 2,",
            "has version 2, and this release reads",
        ),
        ("\"drag\"", "\"darg\"", "unknown field `darg`"),
        ("\"drag\": 0.5", "\"drag\": 0.5, \"drag\": 1", "duplicate field `drag`"),
        ("\"speed\": 30", "\"speed\": \"30\"", "a range such as [1, 3] at line 11"),
        ("[0.5, 1.25]", "[0.5, 1, 2]", "invalid length 3"),
        ("\"rate\": 40", "\"rate\": 1e60", "rate is inf"),
        ("#FFF0C0", "#+FF0C0", "\"#+FF0C0\" is no colour"),
        ("additive", "add", "expected one of `alpha`, `additive`"),
        ("\"every\": 0.25", "\"every\": 0", "`every` of a burst is 0"),
        ("\"rate\"", "\"frame\": \"a\", \"rate\"", "both a frame and a clip"),
        ("{ \"trail\": 0.125 }", "\"ribbon\"", "a ribbon has no bursts"),
    ] {
        let said = Emitter::decode(FIRE.replace(from, to).as_bytes()).unwrap_err().to_string();
        assert!(said.contains(words), "{said}");
    }
    for length in 0..FIRE.trim_end().len() {
        assert!(Emitter::decode(&FIRE.as_bytes()[..length]).is_err());
    }
    assert_eq!(Emitter::decode(&vec![b' '; 2 << 20]).unwrap_err().kind(), ErrorKind::Limit);
    assert!(Emitter::load("no/such.json").unwrap_err().to_string().contains("such.json"));
}

#[test]
fn saving_a_file_changes_its_emitters_and_their_clones() {
    let (mut rig, folder) = (Rig::software(SIZE), tempfile::tempdir().unwrap());
    let path = folder.path().join("dot.json");
    let save = |frame: &str, size: u32| {
        let text = format!(
            r#"{{"version": 1, "frame": "{frame}", "size": {size}, "life": 0.01, "bursts": [{{"count": 1, "every": 0.001}}], "duration": 9999}}"#
        );
        std::fs::write(&path, text).unwrap();
    };
    let mut page = flat(4, 2, Color::RED).pixels().to_vec();
    page[2..4].fill(Color::BLUE);
    let regions =
        [("red", 0), ("blue", 2)].map(|(name, x)| Region::new(name, PixelRect::new(x, 0, 1, 1)));
    let atlas = Atlas::regions(Image::from_pixels(4, 2, page).unwrap(), regions);
    let atlas = rig.engine.add_atlas(atlas).unwrap();

    save("red", 2);
    let loaded = Emitter::load(&path).unwrap().atlas(atlas);
    rig.engine.world.add_entity(loaded.clone());
    rig.engine.world.add_entity(loaded.clone().size(4.0).at(vec2(20.0, 0.0)));
    assert_eq!(count(&rig.picture(), Color::RED), 4 + 16);

    save("blue", 10);
    // The bound only ends a test that has failed.
    let reloaded = (0..6000).any(|_| {
        std::thread::sleep(Duration::from_millis(20));
        count(&rig.picture(), Color::BLUE) == 100
    });
    assert!(reloaded);
    particles(&rig.engine).emit(&loaded, vec2(-20.0, 0.0));
    let picture = rig.picture();
    assert_eq!([Color::BLUE, Color::RED].map(|it| count(&picture, it)), [200, 16]);
}
