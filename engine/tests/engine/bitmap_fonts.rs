//! BMFont in its three forms.

use bowsprite::prelude::*;
use fastrand::Rng;

use crate::rig::{Rig, STEP, count};
use crate::text::{measure, shot, sketch, write};

const TEXT: &str = r#"info face="A = B" size=-4 charset="" unicode=1 padding=0,0,0,0
common lineHeight=5 base=4 scaleW=8 scaleH=4 pages=1 packed=0 alphaChnl=0
page id=0 file="my page.png"
chars count=3
char id=70 x=0 y=0 width=3 height=4 xoffset=0 yoffset=0 xadvance=5 page=0 chnl=15 letter="F"
char id=34 letter=""" x=4 y=0 width=1 height=2 xoffset=1 yoffset=-1 xadvance=3 page=0 chnl=15
char id=32 x=0 y=0 width=0 height=0 xoffset=0 yoffset=0 xadvance=2 page=0 chnl=15 letter=" "
kerning first=70 second=34 amount=-2
"#;

const XML: &str = r#"<?xml version="1.0"?>
<font>
  <info face="A &amp; B" size="4"/>
  <common lineHeight="5" base="4"/>
  <pages><page id="0" file="my page.png"/></pages>
  <chars>
    <char id="70" x="0" y="0" width="3" height="4" xoffset="0" yoffset="0" xadvance="5" page="0"/>
    <char id="34" x="4" y="0" width="1" height="2" xoffset="1" yoffset="-1" xadvance="3" page="0"/>
    <char id="32" x="0" y="0" width="0" height="0" xoffset="0" yoffset="0" xadvance="2" page="0"/>
  </chars>
  <kernings><kerning first="70" second="34" amount="-2"/></kernings>
</font>"#;

/// `F" F`.
const PICTURE: &str = "
    #
### #   ###
#       #
##      ##
#       #";

fn binary() -> Vec<u8> {
    let words = |words: &[i16]| words.iter().flat_map(|word| word.to_le_bytes()).collect();
    let letters = [[70, 0, 0, 0, 3, 4, 0, 0, 5, 0], [34, 0, 4, 0, 1, 2, 1, -1, 3, 0]];
    let blocks: [Vec<u8>; 5] = [
        words(&[4, 0x40, 100, 0, 0, 0, 0, 65]),
        [words(&[5, 4, 8, 4, 1]), vec![0; 5]].concat(),
        b"my page.png\0".into(),
        words(&[letters[0], letters[1], [32, 0, 0, 0, 0, 0, 0, 0, 2, 0]].concat()),
        words(&[70, 0, 34, 0, -2]),
    ];
    let blocks =
        (1..).zip(blocks).flat_map(|(kind, block)| [vec![kind, block.len() as u8, 0, 0, 0], block]);
    b"BMF\x03".iter().copied().chain(blocks.flatten()).collect()
}

fn page(ink: Color, paper: Color) -> Vec<u8> {
    let rows = ["###.#...", "#...#...", "##......", "#......."];
    let pixels = rows.concat().bytes().map(|cell| if cell == b'#' { ink } else { paper }).collect();
    let file = tempfile::NamedTempFile::new().unwrap();
    Image::from_pixels(8, 4, pixels).unwrap().save_png(&file).unwrap();
    std::fs::read(file).unwrap()
}

fn add(rig: &Rig, font: &[u8], page: &[u8]) -> Result<TextStyle, Error> {
    let files = [("a.fnt", font), ("my page.png", page)];
    Ok(TextStyle::new(4.0).font(rig.engine.unique::<Assets>().add_bitmap_font(&files)?))
}

#[test]
fn every_form_and_every_way_of_saving_gives_the_same_picture() {
    let (mut rig, white) = (Rig::software((40, 20)), page(Color::WHITE, Color::CLEAR));
    let utf_16 = format!("\u{feff}{XML}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let (before, after) = TEXT.split_once("A = B").unwrap();
    let packed = TEXT.replace("packed=0", "packed=1").replace("chnl=15", "chnl=2");
    let cases: [(Vec<u8>, _); 10] = [
        (TEXT.into(), &white),
        (XML.into(), &white),
        (binary(), &white),
        (utf_16, &white),
        (format!("\u{feff}{}", TEXT.replace('\n', "\r\n")).into(), &white),
        (TEXT.to_uppercase().replace('\n', "\r").into(), &white),
        (TEXT.replace("my ", "C:\\art\\my ").replace("advance=5", "advance=4.8").into(), &white),
        ([before.as_bytes(), b"caf\xe9", after.as_bytes()].concat(), &white),
        (TEXT.into(), &page(Color::WHITE, Color::BLACK)),
        (packed.into(), &page(Color::rgba(0, 255, 0, 0), Color::rgb(255, 0, 255))),
    ];
    for (case, (font, page)) in cases.iter().enumerate() {
        let style = add(&rig, font, page).unwrap();
        assert_eq!(sketch(&shot(&mut rig, "F\" F", vec2(-9.0, 0.0), style)), PICTURE, "{case}");
        assert_eq!(measure(&rig, "F\" F\n", style), vec2(13.0, 10.0), "{case}");
        assert_eq!(count(&shot(&mut rig, "F", Vec2::ZERO, style.size(8.0)), Color::WHITE), 7 * 4);
    }
}

#[test]
fn a_font_on_disk_finds_its_page_and_keeps_its_colours() {
    let (mut rig, folder) = (Rig::software((20, 20)), tempfile::tempdir().unwrap());
    std::fs::write(folder.path().join("a.fnt"), TEXT).unwrap();
    let error = rig.engine.load_font(folder.path().join("a.fnt")).unwrap_err().to_string();
    assert!(error.contains("a.fnt") && error.contains("my page.png does not exist"), "{error}");
    std::fs::write(folder.path().join("my page.png"), page(Color::RED, Color::CLEAR)).unwrap();
    let style =
        TextStyle::new(4.0).font(rig.engine.load_font(folder.path().join("a.fnt")).unwrap());
    assert_eq!(count(&shot(&mut rig, "F", Vec2::ZERO, style), Color::RED), 7);
}

#[test]
fn a_broken_font_says_where_and_why() {
    let (rig, page) = (Rig::software((1, 1)), page(Color::WHITE, Color::CLEAR));
    let russian =
        TEXT.replace(r#""" unicode=1"#, r#""RUSSIAN" unicode=0"#).replace("id=70", "id=200");
    let cases: [(Vec<u8>, _); 10] = [
        (Vec::new(), "no BMFont"),
        (TEXT.replace("width=3", "width=wide").into(), "line 5: width: \"wide\" is not a number"),
        (TEXT.replace("width=3", "width=-3").into(), "line 5: width: -3 is below"),
        (TEXT.replace(" xadvance=3", "").into(), "line 6: there is no `xadvance`"),
        (TEXT.replace("x=4", "x=8").into(), "char 34: it ends at [9, 2], outside page 0"),
        (TEXT.replace("page=0", "page=1").into(), "char 70: there is no page 1"),
        (russian.into(), "export the font as Unicode"),
        (XML.replace("</font>", "").into(), "the file ends before </font>"),
        (binary()[..100].into(), "byte 62: block 4: the file ends within it"),
        (b"BMF\x02".into(), "only version 3"),
    ];
    for (font, words) in cases {
        let error = add(&rig, &font, &page).unwrap_err().to_string();
        assert!(error.starts_with("a.fnt: ") && error.contains(words), "{error}");
    }
}

#[test]
fn no_damage_to_a_bitmap_font_makes_loading_or_drawing_panic() {
    let rounds = std::env::var("BOWSPRITE_MUTATIONS").map_or(500, |count| count.parse().unwrap());
    let (mut rig, page) = (Rig::software((8, 8)), page(Color::WHITE, Color::CLEAR));
    let field = format!("{TEXT}distanceField fieldType=msdf distanceRange=2");
    for good in [TEXT.into(), XML.into(), field.into(), binary()] {
        let loaded = (0..rounds).filter(|&seed| {
            let (mut random, mut bytes) = (Rng::with_seed(seed), Vec::clone(&good));
            for _ in 0..random.u8(1..4) {
                let (at, any) = (random.usize(..bytes.len()), [random.u8(..)]);
                let is_number = |byte: &u8| byte.is_ascii_digit() || good[0] == b'B';
                let at = at + bytes[at..].iter().position(is_number).unwrap_or(0);
                let new = [&any[..], b"\xff", b"\x7f", b"\0", b"0", b"1", b"32767", b"-32768"];
                bytes.splice(at..=at, random.choice(new).unwrap().iter().copied());
            }
            let Ok(style) = add(&rig, &bytes, &page) else { return false };
            write(&rig, "F\"\tF?", Vec2::ZERO, style.size(9.0).outline(1.0, Color::RED).wrap(9.0));
            rig.try_step(STEP).is_ok()
        });
        assert!((1..rounds).contains(&(loaded.count() as u64)));
        rig = Rig::software((8, 8));
    }
}

#[test]
#[cfg(feature = "all-formats")]
#[ignore = "needs real files in the folder that BOWSPRITE_CORPUS names"]
fn real_bitmap_fonts_are_drawn() {
    let corpus = crate::corpus::truth::folder();
    let mut rig = Rig::software((400, 400));
    let mut draw = |name: &str, text: &str, size: f32| {
        let font = rig.engine.load_font(corpus.join("bmfont").join(name)).unwrap();
        let style = TextStyle::new(size).font(font).align(Align::Center);
        (measure(&rig, text, style), shot(&mut rig, text, Vec2::ZERO, style))
    };
    let forms = ["text", "xml", "binary"]
        .map(|form| draw(&format!("text-xml-binary/test-font-{form}.fnt"), "FJ", 32.0));
    assert!(forms.iter().all(|form| *form == forms[0]) && count(&forms[0].1, Color::WHITE) > 50);
    assert_eq!(forms[0].0, vec2(17.0 + 18.0 - 1.0, 16.0));

    let [a, c, both] = ["a", "c", "ac"].map(|text| draw("text-kerning/Orbitron.fnt", text, 64.0).0);
    assert_eq!(both.x, a.x + c.x - 2.0);
    // A distance field has edges a pixel wide at seven times its size.
    let large = draw("xml-five-pages-msdf/Roboto-Regular.fnt", "H", 300.0).1;
    let (white, black) = (count(&large, Color::WHITE), count(&large, Color::BLACK));
    assert!(white > 10_000 && 400 * 400 - white - black < white / 8, "{white} and {black}");
}
