//! Input at and past the stated limits.

use bowsprite::{Assets, Atlas, ErrorKind, Image};
use image::codecs::png::PngEncoder;
use image::{ExtendedColorType, ImageEncoder};

use crate::support::*;

#[test]
fn an_image_too_large_is_refused_from_its_header() {
    let mut file = Vec::new();
    PngEncoder::new(&mut file).write_image(&[0; 16_385], 16_385, 1, ExtendedColorType::L8).unwrap();
    let pixels_start = file.windows(4).position(|name| name == b"IDAT").unwrap() + 4;
    let words = "a 16385x1 image is over the limit of 16384 pixels a side";
    assert_fails(Image::decode(&file[..pixels_start]), ErrorKind::Limit, words);
}

#[test]
fn a_hundred_thousand_frames_load_in_every_format() {
    let all = |frame: fn(usize) -> String, between| {
        (0..100_000).map(frame).collect::<Vec<_>>().join(between)
    };
    let packed = all(|i| format!(r#""f{i}":{{"frame":{{"x":1,"y":1,"w":1,"h":1}}}}"#), ",");
    let entries = all(|i| format!(r#""f{i}":{{"x":1,"y":1,"width":1,"height":1}}"#), ",");
    let xml = all(|i| format!(r#"<SubTexture name="f{i}" x="1" y="1" width="1" height="1"/>"#), "");
    let sheets = [
        ("page.json", format!(r#"{{"frames":{{{packed}}}}}"#)),
        ("page.json", format!(r#"{{"version":1,"width":7,"height":3,"entries":{{{entries}}}}}"#)),
        ("page.xml", format!("<TextureAtlas>{xml}</TextureAtlas>")),
        ("page.atlas", format!("page.png\n{}", all(|i| format!("f{i}\nbounds:1,1,1,1"), "\n"))),
    ];
    let mut assets = Assets::default();
    for (name, text) in sheets {
        let atlas = assets.add(sheet(name, text).unwrap()).unwrap();
        assert_eq!(assets.frame(atlas, "f99999").unwrap(), assets.frame_at(atlas, 99_999).unwrap());
    }
}

#[test]
fn counts_and_nesting_past_a_limit_are_refused() {
    let frame = r#"{"frame":{"x":0,"y":0,"w":1,"h":1}}"#;
    let frames = vec![frame; 3000].join(",");
    let tags = vec![r#"{"name":"t","from":0,"to":2999}"#; 1500].join(",");
    let cases = [
        ("a.atlas", format!("page.png\n{}", "f\n".repeat(Atlas::MAX_FRAMES + 1)), "1048577 frames"),
        ("a.atlas", "page.png\n\n".repeat(4097), "4097 pages are over the limit of 4096"),
        ("a.atlas", "page.png\nf\nbounds:0,0,1,1\noffsets:0,0,40000,1".into(), "limit of 32767"),
        ("a.xml", format!("<TextureAtlas>{}", "<a>".repeat(100_000)), "limit of 128"),
        (
            "page.json",
            format!(r#"{{"frames":[{frames}],"meta":{{"frameTags":[{tags}]}}}}"#),
            "frames in clips are over the limit of 4194304",
        ),
    ];
    for (name, text, words) in cases {
        assert_fails(sheet(name, text), ErrorKind::Limit, words);
    }
}

#[test]
fn json_of_any_depth_is_passed_over_without_recursion() {
    let (open, close) = ("[".repeat(200_000), "]".repeat(200_000));
    let frames = r#"[{"frame":{"x":0,"y":0,"w":1,"h":1}}]"#;
    let atlas = sheet("page.json", format!(r#"{{"notes":{open}{close},"frames":{frames}}}"#));
    assert_eq!(shown(&atlas.unwrap(), "0"), ["a"]);
    assert_fails(sheet("page.json", format!(r#"{{"frames":{open}"#)), ErrorKind::Decode, "line 1");
}

#[cfg(unix)]
#[test]
fn a_loop_of_links_ends() {
    let folder = tempfile::tempdir().unwrap();
    std::os::unix::fs::symlink(".", folder.path().join("again")).unwrap();
    assert_fails(Atlas::load(folder.path()), ErrorKind::Limit, "nest deeper than the limit of 32");
}
