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

fn assert_draws(rig: &mut Rig, files: &[(&str, &[u8])], case: &str) {
    let font = rig.engine.unique::<Assets>().add_bitmap_font(files).expect(case);
    let style = TextStyle::new(4.0).font(font);
    assert_eq!(sketch(&shot(rig, "F\" F", vec2(-9.0, 0.0), style)), PICTURE, "{case}");
}

#[test]
fn a_bad_entry_leaves_the_other_letters_as_they_are() {
    let (mut rig, page) = (Rig::software((40, 20)), page(Color::WHITE, Color::CLEAR));
    let unused = "char id=65 x=6 y=0 width=2 height=4 xoffset=0 yoffset=0 xadvance=5 page=0";
    let slips = [
        ("width=2", "width=4"),
        ("height=4", "height=60000"),
        ("x=6", "x=-1"),
        ("x=6", "x=70000"),
        ("width=2", "width=-2"),
        ("xadvance=5", "xadvance=99999"),
        (" xadvance=5", ""),
        ("id=65", "id=A"),
        ("page=0", "page=3"),
        ("page=0", "page=-1 chnl=-1"),
    ];
    let others = ["page id=1 file=\"lost.png\"", "kerning first=4294967295 second=70 amount=99999"];
    for line in
        slips.map(|(from, to)| unused.replace(from, to)).iter().map(|it| &**it).chain(others)
    {
        let font = format!("{TEXT}{line}");
        assert_draws(&mut rig, &[("a.fnt", font.as_bytes()), ("my page.png", &page)], line);
    }
    let unknown_block = [binary(), vec![9, 1, 0, 0, 0, 7]].concat();
    assert_draws(&mut rig, &[("a.fnt", &unknown_block), ("my page.png", &page)], "binary");
}

#[test]
fn a_letter_that_reaches_past_its_page_shows_the_part_on_it() {
    let (mut rig, page) = (Rig::software((40, 20)), page(Color::WHITE, Color::CLEAR));
    let wider = "x=-2 y=-1 width=5 height=9 xoffset=-2 yoffset=-1";
    let font = TEXT.replace("x=0 y=0 width=3 height=4 xoffset=0 yoffset=0", wider);
    assert_draws(&mut rig, &[("a.fnt", font.as_bytes()), ("my page.png", &page)], wider);
}

#[test]
fn a_page_may_be_a_tga_of_8_or_32_bits() {
    let mut rig = Rig::software((40, 20));
    let image = Image::decode(&page(Color::WHITE, Color::CLEAR)).unwrap();
    let header = |kind, bits, descriptor| {
        [0, 0, kind, 0, 0, 0, 0, 0, 0, 0, 0, 0, 8, 0, 4, 0, bits, descriptor]
    };
    let grey = header(3, 8, 0x20).into_iter().chain(image.pixels().iter().map(|pixel| pixel.a));
    let bottom_up =
        image.pixels().chunks(8).rev().flatten().flat_map(|it| [it.b, it.g, it.r, it.a]);
    let font = TEXT.replace(".png", ".tga");
    for page in [Vec::from_iter(grey), header(2, 32, 8).into_iter().chain(bottom_up).collect()] {
        assert_draws(&mut rig, &[("a.fnt", font.as_bytes()), ("my page.tga", &page)], "TGA");
    }
}

#[test]
fn a_page_may_be_a_region_of_a_libgdx_atlas() {
    let mut rig = Rig::software((40, 20));
    let upright = Image::decode(&page(Color::WHITE, Color::CLEAR)).unwrap();
    // The page's five left columns lie at (2, 1), and again turned counter-clockwise at (8, 1).
    let skin = Image::from_fn(13, 7, |x, y| match (x, y) {
        (2..=6, 1..=4) => upright.get(x - 2, y - 1).unwrap(),
        (8..=11, 1..=5) => upright.get(5 - y, x - 8).unwrap(),
        _ => Color::RED,
    });
    let file = tempfile::NamedTempFile::new().unwrap();
    skin.unwrap().save_png(&file).unwrap();
    let skin = std::fs::read(file).unwrap();
    let cases = [
        ("ui/a.fnt", "my page\nbounds:2,1,5,4"),
        ("ui/a.fnt", "a\nbounds:8,1,5,4\nrotate:true\noffsets:0,0,8,4"),
        ("ui/a.fnt", "a\nbounds:0,0,1,1\nindex:1\na\nbounds:2,1,5,4\nindex:0"),
        ("ui/fonts/a.fnt", "fonts/my page\nbounds:2,1,5,4"),
    ];
    for (font, regions) in cases {
        let atlas = format!("lost.png\nother\nbounds:0,0,1,1\n\nskin.png\n{regions}");
        let files = [
            (font, TEXT.as_bytes()),
            ("ui/broken.atlas", b"a.png\nbounds:x"),
            ("ui/skin.atlas", atlas.as_bytes()),
            ("ui/skin.png", &skin),
        ];
        assert_draws(&mut rig, &files, regions);
    }
}

#[test]
fn the_letters_of_a_code_page_are_found_by_their_unicode() {
    let (mut rig, page) = (Rig::software((40, 20)), page(Color::WHITE, Color::CLEAR));
    let in_charset = |name: &str| TEXT.replace(r#""" unicode=1"#, &format!("{name:?} unicode=0"));
    let mut binary = binary();
    (binary[11], binary[12], binary[67], binary[132]) = (0, 204, 0xc8, 0xc8);
    for font in [in_charset("RUSSIAN").replace("=70", "=200").into(), binary] {
        let style = add(&rig, &font, &page).unwrap();
        assert_eq!(sketch(&shot(&mut rig, "И\" И", vec2(-9.0, 0.0), style)), PICTURE);
    }
    let font =
        in_charset("OEM") + "char id=200 x=0 y=0 width=1 height=1 xoffset=0 yoffset=0 xadvance=1";
    assert_draws(&mut rig, &[("a.fnt", font.as_bytes()), ("my page.png", &page)], "OEM");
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
    let cases: [(Vec<u8>, _); 8] = [
        (Vec::new(), "no BMFont"),
        (TEXT.replace("width=", "width=w").into(), "line 5: width: \"w3\" is not a number"),
        (TEXT.replace(" base=4", "").into(), "line 2: there is no `base`"),
        (TEXT.replace(" y=0", " y=4").into(), "char 70: it starts at [0, 4], outside page 0"),
        (TEXT.replace("page=0", "page=1").into(), "char 70: there is no page 1"),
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
