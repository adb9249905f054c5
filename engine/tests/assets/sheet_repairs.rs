//! Sheets with a bad entry: the rest loads, and a warning says what became of it.

use bowsprite::{Assets, Atlas, Color, ErrorKind, IVec2, Image};
use fastrand::Rng;

use crate::json_sheets::{ASEPRITE, HASH, TEXTURES, VERSION_1};
use crate::support::*;
use crate::text_sheets::{NEW, SPARROW};

#[test]
fn a_tag_is_cut_to_the_frames_that_there_are() {
    let cases: [(_, _, &[usize]); 5] = [
        (
            "0, \"to\": 3",
            "from frame 0 to frame 3 in a sheet of 3 frames, and is cut to fit",
            &[0, 1, 2],
        ),
        ("2, \"to\": 99999999999", "is cut to fit", &[2]),
        ("-1, \"to\": 1", "is cut to fit", &[0, 1]),
        ("3, \"to\": 5", r#"a.json: tag "first" runs from frame 3 to frame 5"#, &[]),
        ("1, \"to\": 0", "is left out", &[]),
    ];
    let good = ASEPRITE.replacen("fall", "first", 1);
    for (range, words, frames) in cases {
        let atlas = warned(words, || sheet("a.json", good.replacen("0, \"to\": 1", range, 1)));
        let clip = atlas.clips().iter().find(|clip| clip.name == "first");
        assert_eq!(clip.map_or(&[][..], |clip| &clip.frames), frames);
        assert_eq!(atlas.clips().last().unwrap().frames, [0, 1, 2]);
    }
    let atlas =
        warned("plays forward", || sheet("a.json", good.replacen("reverse", "sideways", 1)));
    assert!(!atlas.clips()[0].reversed && !atlas.clips()[0].ping_pong);
}

#[test]
fn a_clip_plays_without_a_frame_that_the_sheet_lacks() {
    let words = r#"clip "spin" plays without the frame "turnd.png""#;
    let atlas = warned(words, || sheet("a.json", HASH.replace(r#"["turned"#, r#"["turnd"#)));
    assert_eq!(atlas.clips()[0].frames, [0, 1]);

    let text = VERSION_1.replace(r#""page": 1"#, r#""page": 2"#);
    let files =
        [("a.json", text.as_bytes()), ("page.png", &png(&PAGE)), ("other.png", &png(&["pq"]))];
    let (atlas, said) = warnings(|| Atlas::decode(&files).unwrap());
    assert_eq!((names(&atlas), &*atlas.clips()[0].frames), (vec!["a"], &[0][..]));
    assert!(said[0].contains(r#"frame "b" is on page 2 of 2, and is left out"#), "{said:?}");
}

#[test]
fn a_frame_past_its_page_is_as_if_the_page_were_clear_there() {
    const MARGIN: i32 = 8;
    let page = art(&PAGE);
    let wide = Image::from_fn(32, 32, |x, y| {
        page.get(x.wrapping_sub(MARGIN as u32), y.wrapping_sub(MARGIN as u32))
            .unwrap_or(Color::CLEAR)
    });
    let (wide, mut assets) = (encoded(&wide.unwrap(), image::ImageFormat::Png), Assets::default());
    for seed in 0..300 {
        let mut random = Rng::with_seed(seed);
        let (at, turn) = (IVec2::new(random.i32(-6..9), random.i32(-6..5)), random.u32(..4) * 90);
        let ([w, h], is_turned) = ([(); 2].map(|()| random.u32(..9)), turn == 90);
        let sheets = |IVec2 { x, y }| {
            let good = r#""good": {"frame": {"x": 0, "y": 0, "w": 1, "h": 1}}"#;
            let json = format!(
                r#"{{"frames": {{{good}, "f": {{"frame": {{"x": {x}, "y": {y}, "w": {w}, "h": {h}}},
                "rotated": {is_turned}, "spriteSourceSize": {{"x": 2, "y": 1}}, "sourceSize": {{"w": 11, "h": 10}}}}}}}}"#
            );
            let xml = format!(
                r#"<TextureAtlas><SubTexture name="good" x="0" y="0" width="1" height="1"/>
                <SubTexture name="f" x="{x}" y="{y}" width="{w}" height="{h}" rotated="{is_turned}"/></TextureAtlas>"#
            );
            let gdx =
                format!("page.png\ngood\nbounds:0,0,1,1\nf\nbounds:{x},{y},{w},{h}\nrotate:{turn}");
            [("page.json", json), ("page.xml", xml), ("page.atlas", gdx)]
        };
        for ((name, text), (_, inside)) in sheets(at).into_iter().zip(sheets(at + MARGIN)) {
            let expected =
                silently(|| Atlas::decode(&[(name, inside.as_bytes()), ("page.png", &wide)]));
            let (atlas, said) = warnings(|| sheet(name, &text).unwrap());
            assert_eq!(shown(&atlas, "f"), shown(&expected, "f"), "{text}");
            let [own, whole] = [&atlas, &expected].map(|it| region(it, "f").area());
            let is_cut = (own.width, own.height) != (whole.width, whole.height);
            assert_eq!(said.len(), usize::from(is_cut), "{text}: {said:?}");
            assets.add(atlas).unwrap();
        }
    }
}

#[test]
fn the_warning_names_the_file_the_frame_and_the_numbers() {
    let cases = [
        (
            "6",
            r#"a.json: frame "turned.png": 2x3 at (6, 0) reaches past its 7x3 image, and is cut to fit"#,
        ),
        ("-3", "2x3 at (-3, 0) lies outside its 7x3 image, so the frame is blank"),
        ("2.6", r#"frame "turned.png" is rounded to 2x3 at (3, 0)"#),
    ];
    for (x, words) in cases {
        let atlas =
            warned(words, || sheet("a.json", HASH.replace(r#""x": 3"#, &format!(r#""x": {x}"#))));
        assert_eq!(shown(&atlas, "plain.png"), UPRIGHT);
    }
    let words = r#"line 5: region "quarter" is turned by 45 degrees, and is left out"#;
    let atlas = warned(words, || sheet("a.atlas", NEW.replace(":90", ":45")));
    assert_eq!(names(&atlas), ["half", "three quarters"]);
}

#[test]
fn a_frame_that_cannot_be_read_is_blank() {
    let cases = [
        (
            "a.json",
            HASH,
            r#""x": 3, "#,
            "",
            r#"a.json: frame "turned.png" has no `frame` with x"#,
            "turned.png",
        ),
        ("a.json", HASH, r#""x": 3,"#, r#""x": null,"#, "has no `frame` with x", "turned.png"),
        (
            "a.atlas",
            NEW,
            "bounds:0,0,3,2\n",
            "",
            r#"line 9: region "half" has neither `bounds`"#,
            "half",
        ),
        ("a.xml", SPARROW, r#" x="3""#, "", "a.xml: line 5: <SubTexture> has no `x`", "run0000"),
        ("a.xml", SPARROW, "x='0'", "x='3px'", r#"line 7: x: "3px" is not a number"#, "run0001"),
        ("a.xml", SPARROW, "true", "yes", r#"line 5: rotated: "yes" is neither"#, "run0000"),
    ];
    for (name, good, from, to, words, frame) in cases {
        let atlas = warned(words, || sheet(name, good.replacen(from, to, 1)));
        assert_eq!(names(&atlas), names(&sheet(name, good).unwrap()));
        assert_eq!(shown(&atlas, frame), ["."]);
    }
    let atlas = sheet("a.json", HASH.replace("0.25", "null")).unwrap();
    assert_eq!(region(&atlas, "plain.png").pivot_point().to_array(), [0.5, 1.0]);
    assert_fails(
        sheet("a.json", HASH.replace(r#""frame""#, r#""rect""#)),
        ErrorKind::Decode,
        "2 of the 2",
    );
}

#[test]
fn a_page_with_no_frames_need_not_exist() {
    let atlas =
        warned("has no regions", || sheet("a.atlas", format!("{NEW}\nlost.png\nsize:1,1\n")));
    assert_eq!(atlas.frames().len(), 3);
    let (start, _) = TEXTURES.split_once(r#"{"filename": "b""#).unwrap();
    assert_eq!(names(&silently(|| sheet("a.json", format!("{start}]}}]}}")))), ["a"]);
}

#[test]
fn an_image_that_lacks_most_of_the_frames_is_the_wrong_one() {
    let text = SPARROW
        .replace("x=\"0\"", "x=\"50\"")
        .replace("x=\"3\"", "x=\"50\"")
        .replace("x='0'", "x='50'");
    let (result, said) = warnings(|| sheet("a.xml", text));
    assert_fails(
        result,
        ErrorKind::Invalid,
        "lies outside its 7x3 image (3 of the 4 frames are unusable)",
    );
    assert!(said.is_empty());
}

#[test]
fn many_bad_entries_give_few_warnings() {
    let lost = vec![r#""lost""#; 1000].join(",");
    let (_, said) = warnings(|| {
        sheet("a.json", HASH.replace(r#"["turned"#, &format!(r#"[{lost}, "turned"#))).unwrap()
    });
    assert!(said.len() == 9 && said[8].ends_with("992"), "{said:?}");
}
