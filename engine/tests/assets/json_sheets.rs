//! `atlas.json`, and the JSON of TexturePacker and Aseprite.

use bowsprite::{Assets, Atlas, Borders, ErrorKind, IVec2, UVec2, Vec2};

use crate::support::*;

pub const HASH: &str = r#"{
  "frames": {
    "plain.png": {"frame": {"x": 0, "y": 0, "w": 3, "h": 2}, "anchor": {"x": 0.25, "y": 1},
      "borders": {"left": 1, "top": 0, "right": 1, "bottom": 1}},
    "turned.png": {"frame": {"x": 3, "y": 0, "w": 3, "h": 2}, "rotated": true, "trimmed": true,
      "spriteSourceSize": {"x": 2, "y": 1, "w": 3, "h": 2}, "sourceSize": {"w": 6, "h": 5},
      "pivot": {"x": 0, "y": 0.5}, "scale9Borders": {"x": 1, "y": 2, "w": 2, "h": 1}}
  },
  "animations": {"spin": ["turned.png", "plain.png", "turned.png"]},
  "meta": {"image": "page.png", "size": {"w": 7, "h": 3}, "scale": "0.5"}
}"#;

pub const TEXTURES: &str = r#"{"textures": [
  {"image": "page.png", "scale": 2, "frames": [
    {"filename": "a", "frame": {"x": 0, "y": 0, "w": 3, "h": 2}}]},
  {"image": "other.png", "frames": [{"filename": "b", "frame": {"x": 1, "y": 0, "w": 1, "h": 1}}]}
]}"#;

pub const ASEPRITE: &str = r#"{
  "frames": [
    {"filename": "f 0", "frame": {"x": 0, "y": 0, "w": 3, "h": 3}, "duration": 50},
    {"filename": "f 1", "frame": {"x": 3, "y": 0, "w": 3, "h": 3}, "duration": 70},
    {"filename": "f 2", "frame": {"x": 4, "y": 0, "w": 3, "h": 3}, "duration": 900}
  ],
  "meta": {
    "image": "page.png",
    "frameTags": [
      {"name": "fall", "from": 0, "to": 1, "direction": "reverse"},
      {"name": "fall", "from": 1, "to": 2, "direction": "pingpong", "repeat": "3"},
      {"name": "back", "from": 0, "to": 2, "direction": "pingpong_reverse"}
    ],
    "slices": [{"name": "box", "keys": [
      {"frame": 1, "bounds": {"x": 1, "y": 0, "w": 2, "h": 3},
        "center": {"x": 1, "y": 1, "w": 1, "h": 1}, "pivot": {"x": 6, "y": 2}},
      {"frame": 2, "bounds": {"x": 0, "y": 0, "w": 0, "h": 0}}
    ]}]
  }
}"#;

/// Every later release must read this as it is read here.
pub const VERSION_1: &str = r#"{
  "version": 1, "width": 7, "height": 3, "padding": 0, "utilization": 0.5, "mip_levels": 0,
  "pages": [{"image": "page.png", "width": 7, "height": 3},
    {"image": "other.png", "width": 2, "height": 1}],
  "entries": {
    "a": {"x": 0, "y": 0, "width": 3, "height": 2, "page": 0,
      "trim": {"left": 2, "top": 1, "full_width": 6, "full_height": 5}},
    "b": {"x": 1, "y": 0, "width": 1, "height": 1, "page": 1, "from_the_future": [1]}
  },
  "clips": {"both": {"frames": ["b", "a"], "fps": 8}}
}"#;

fn two_pages(text: &str) -> Atlas {
    let (page, other) = (png(&PAGE), png(&["pq"]));
    Atlas::decode(&[("a.json", text.as_bytes()), ("page.png", &page), ("other.png", &other)])
        .unwrap()
}

fn milliseconds(atlas: &Atlas, clip: usize) -> Vec<u128> {
    atlas.clips()[clip].durations.iter().map(|duration| duration.as_millis()).collect()
}

#[test]
fn texture_packer_frames_are_turned_trimmed_pivoted_and_scaled() {
    let atlas = sheet("a.json", HASH).unwrap();
    assert_eq!(shown(&atlas, "plain.png"), UPRIGHT);
    assert_eq!(shown(&atlas, "turned.png"), UNTRIMMED);
    let [plain, turned] = atlas.frames() else { panic!("{atlas:?}") };
    assert_eq!([plain.pivot_point(), turned.pivot_point()], [Vec2::new(0.25, 1.0), Vec2::Y / 2.0]);
    assert_eq!(plain.borders(), Some(Borders { left: 1, top: 0, right: 1, bottom: 1 }));
    assert_eq!(turned.borders(), Some(Borders { left: 1, top: 2, right: 3, bottom: 2 }));
    assert_eq!((&*atlas.clips()[0].name, &*atlas.clips()[0].frames), ("spin", &[1, 0, 1][..]));

    let mut assets = Assets::default();
    let atlas = assets.add(atlas).unwrap();
    let turned = assets.frame(atlas, "turned.png").unwrap();
    assert_eq!(assets.frame_size(turned).unwrap(), Vec2::new(12.0, 10.0));
}

#[test]
fn a_polygon_shows_nothing_of_its_neighbour() {
    let frame = |corners| {
        format!(
            r#"{{"frame": {{"x": 1, "y": 0, "w": 3, "h": 3}}, "verticesUV": {corners}, "triangles": [[0, 1, 2]]}}"#
        )
    };
    let (upper, lower) =
        (frame("[[1, 0], [4.5, 0], [1, 3.5]]"), frame("[[4, 3], [4, 0.5], [1.5, 3]]"));
    let whole = r#"{"frame": {"x": 0, "y": 0, "w": 3, "h": 2}}"#;
    let text = format!(r#"{{"frames": {{"upper": {upper}, "whole": {whole}, "lower": {lower}}}}}"#);
    let atlas = silently(|| sheet("page.json", text));
    assert_eq!(shown(&atlas, "upper"), ["bcd", "ef.", "y.."]);
    assert_eq!(shown(&atlas, "lower"), ["...", "..e", ".zf"]);
    assert_eq!(shown(&atlas, "whole"), UPRIGHT);
}

#[test]
fn textures_are_pages() {
    let atlas = two_pages(TEXTURES);
    assert_eq!(shown(&atlas, "a"), UPRIGHT);
    assert_eq!(shown(&atlas, "b"), ["q"]);
    assert_eq!(["a", "b"].map(|name| region(&atlas, name).pixels_per_unit()), [2.0, 1.0]);
}

#[test]
fn related_packs_are_read_once_though_they_name_each_other() {
    let pack = |name: &str, other: &str| {
        format!(
            r#"{{"frames": {{"{name}": {{"frame": {{"x": 0, "y": 0, "w": 1, "h": 1}}}}}},
            "animations": {{"from {name}": ["{name}", "{other}"]}},
            "meta": {{"image": "{name}.png", "related_multi_packs": ["./{other}.json"]}}}}"#
        )
    };
    let (b, a, pages) = (pack("b", "a"), pack("a", "b"), [png(&["p"]), png(&["q"])]);
    let files = [
        ("art/b.json", b.as_bytes()),
        ("art/b.png", &pages[1]),
        ("art/a.png", &pages[0]),
        ("art/a.json", a.as_bytes()),
    ];
    let atlas = Atlas::decode(&files).unwrap();
    assert_eq!(names(&atlas), ["b", "a"]);
    assert_eq!([shown(&atlas, "a"), shown(&atlas, "b")], [["p"], ["q"]]);
    assert_eq!(atlas.clips()[0].frames, [0, 1]);
    assert_fails(Atlas::decode(&files[..3]), ErrorKind::Io, "a.json is not among the files");
}

#[test]
fn aseprite_tags_keep_their_timing_direction_and_repeat() {
    let atlas = sheet("a.json", ASEPRITE).unwrap();
    let clips = atlas.clips().iter();
    let clips: Vec<_> = clips.map(|c| (&*c.name, c.reversed, c.ping_pong, c.passes)).collect();
    let expected =
        [("fall", true, false, None), ("fall#2", false, true, Some(3)), ("back", true, true, None)];
    assert_eq!(clips, expected);
    assert_eq!((&*atlas.clips()[1].frames, milliseconds(&atlas, 1)), (&[1, 2][..], vec![70, 900]));

    let untagged = sheet("a.json", ASEPRITE.replace("frameTags", "other")).unwrap();
    assert_eq!(
        (&*untagged.clips()[0].name, milliseconds(&untagged, 0)),
        ("all", vec![50, 70, 900])
    );
}

#[test]
fn a_slice_holds_from_its_key_until_the_next() {
    let mut assets = Assets::default();
    let atlas = assets.add(sheet("a.json", ASEPRITE).unwrap()).unwrap();
    let keys: Vec<_> =
        assets.frames(atlas).unwrap().map(|f| assets.slice(f, "box").unwrap()).collect();
    let [None, Some(key), None] = keys[..] else { panic!("{keys:?}") };
    assert_eq!((key.origin, key.size), (IVec2::X, UVec2::new(2, 3)));
    assert_eq!(key.pivot, Some(IVec2::new(6, 2)));
    assert_eq!(key.borders, Some(Borders { left: 1, top: 1, right: 0, bottom: 1 }));
    let cutout = assets.slice_frame(atlas, "box").unwrap();
    assert_eq!(assets.frame_size(cutout).unwrap(), Vec2::new(2.0, 3.0));
    assert_fails(assets.slice_frame(atlas, "bx"), ErrorKind::NotFound, r#"nearest is "box""#);
}

#[test]
fn plain_atlas_json_uses_its_own_stem_and_its_integers() {
    let text = r#"{"version": 1, "width": 7, "height": 3, "padding": 4, "utilization": 0.1,
        "entries": {"a": {"x": 0, "y": 0, "width": 3, "height": 2,
        "u_offset": 0.9, "v_offset": 0.9, "u_scale": 0.1, "v_scale": 0.1}}}"#;
    assert_eq!(shown(&sheet("page.json", text).unwrap(), "a"), UPRIGHT);
}

#[test]
fn version_1_with_pages_trim_and_clips_reads_as_it_always_has() {
    let atlas = two_pages(VERSION_1);
    assert_eq!(shown(&atlas, "a"), UNTRIMMED);
    assert_eq!(shown(&atlas, "b"), ["q"]);
    assert_eq!((&*atlas.clips()[0].frames, milliseconds(&atlas, 0)), (&[1, 0][..], vec![125, 125]));
}

#[test]
fn errors_name_the_file_the_place_and_the_cause() {
    use ErrorKind::{Decode, Invalid};
    let faults = [
        (HASH, r#""x": 3"#, r#""x": "3px""#, Decode, r#"a.json: "3px" is not a number at line 5"#),
        (HASH, r#""w": 6, "#, "", Decode, "missing field `w` at line 6"),
        (HASH, r#""0.5""#, r#""0""#, Invalid, "the density 0 is not a positive number"),
        (HASH, r#""0.5""#, r#""0,5""#, Decode, r#""0,5" is not a number at line 10"#),
        (HASH, "frames", "sprites", Decode, "it has no `frames`, `textures` or `entries`"),
        (ASEPRITE, r#""to": 1"#, r#""to": 1.5"#, Decode, "1.5 is not a whole number at line 10"),
        (VERSION_1, "1,", "2,", Decode, "it is version 2, and only version 1 is known"),
        (VERSION_1, "3},", "4},", Decode, "page 0 should be 7x4, and its image is 7x3"),
    ];
    for (text, from, to, kind, words) in faults {
        assert_fails(sheet("a.json", text.replacen(from, to, 1)), kind, words);
    }
}
