//! libGDX and Spine `.atlas`, and Sparrow XML.

use bowsprite::{Borders, ErrorKind, Vec2};

use crate::support::*;

pub const OLD: &str = "
page.png
size: 7, 3
format: RGBA8888
filter: Nearest, Nearest
repeat: none
ui: walk
  rotate: true
  xy: 5, 0
  size: 3, 2
  orig: 6, 5
  offset: 2, 2
  index: 10
ui: walk
  rotate: false
  xy: 0, 0
  size: 3, 2
  split: 1, 2, 0, 1
  orig: 3, 2
  offset: 0, 0
  index: -1
";

pub const NEW: &str = "page.png
size:7,3
pma:true
scale:0.5
quarter
bounds:5,0,3,2
offsets:2,2,6,5
rotate:90
half
bounds:0,0,3,2
rotate:180
custom:1,2,3

page.png
three quarters
bounds:3,0,3,2
rotate:270
";

pub const SPARROW: &str = r#"<?xml version="1.0" encoding="UTF-8"?>
<!-- <SubTexture name="comment"/> -->
<TextureAtlas imagePath="page.png">
  <SubTexture name="a &amp; b" x="0" y="0" width="3" height="2"/>
  <SubTexture name="run0000" x="3" y="0" width="2" height="3" rotated="true"
    frameX="-2" frameY="-1" frameWidth="6" frameHeight="5" pivotX="1.5" pivotY="5"/>
  <SubTexture name='run0001' x='0' y='0' width='3' height='2'></SubTexture>
  <SubTexture name="blank" x="0" y="0" width="0" height="0"/>
</TextureAtlas>
"#;

#[test]
fn old_libgdx_turns_counter_clockwise_and_trims_from_the_bottom() {
    let atlas = sheet("a.atlas", OLD).unwrap();
    assert_eq!(shown(&atlas, "ui: walk_10"), UNTRIMMED);
    assert_eq!(shown(&atlas, "ui: walk"), UPRIGHT);
    let borders = region(&atlas, "ui: walk").borders();
    assert_eq!(borders, Some(Borders { left: 1, right: 2, top: 0, bottom: 1 }));
}

#[test]
fn borders_that_overlap_are_cut_to_fit() {
    let atlas = sheet("a.atlas", OLD.replace("1, 2, 0, 1", "2, 2, 9, 1")).unwrap();
    let borders = region(&atlas, "ui: walk").borders();
    assert_eq!(borders, Some(Borders { left: 2, right: 1, top: 2, bottom: 0 }));
}

#[test]
fn new_libgdx_and_spine_have_every_turn_and_settings_for_each_page() {
    let indented = NEW.lines().map(|l| format!("{}{l}\n", if l.contains(':') { "\t" } else { "" }));
    for text in [NEW.to_owned(), indented.collect()] {
        let atlas = sheet("a.atlas.txt", text).unwrap();
        assert_eq!(shown(&atlas, "quarter"), UNTRIMMED);
        assert_eq!(shown(&atlas, "half"), ["fed", "cba"]);
        assert_eq!(shown(&atlas, "three quarters"), UPRIGHT);
        let settings = atlas.frames().iter();
        let settings =
            settings.map(|f| (atlas.pages()[f.page()].premultiplied, f.pixels_per_unit()));
        assert!(settings.eq([(true, 0.5), (true, 0.5), (false, 1.0)]));
    }
}

#[test]
fn sparrow_gives_stored_sizes_and_a_pivot_for_each_animation() {
    let atlas = sheet("a.xml", SPARROW).unwrap();
    assert_eq!(names(&atlas), ["a & b", "run0000", "run0001", "blank"]);
    assert_eq!(shown(&atlas, "a & b"), UPRIGHT);
    assert_eq!(shown(&atlas, "run0000"), UNTRIMMED);
    assert_eq!(shown(&atlas, "blank"), ["."]);
    let pivots = ["a & b", "run0000", "run0001"].map(|name| region(&atlas, name).pivot_point());
    assert_eq!(pivots, [Vec2::splat(0.5), Vec2::new(0.25, 1.0), Vec2::new(0.5, 2.5)]);
}

#[test]
fn errors_name_the_file_the_line_and_the_cause() {
    use ErrorKind::{Decode, Io};
    let libgdx = [
        ("5,0,3,2", "5,0,3", Decode, r#"a.atlas: line 6: bounds: "5,0,3" is not 4 numbers"#),
        ("5,0,3,2", "5,x,3,2", Decode, r#"line 6: bounds: "x" is not a number"#),
        (":90", ":left", Decode, r#"line 8: rotate: "left" is not true, false or a number"#),
        (
            "bounds:3,0,3,2\n",
            "",
            Decode,
            r#"line 15: region "three quarters" has neither `bounds`"#,
        ),
        ("half\n", "", Decode, r#"line 9: bounds: region "quarter" has a position already"#),
        ("page.png", "lost.png", Io, "line 1: its image lost.png does not exist"),
    ];
    for (from, to, kind, words) in libgdx {
        assert_fails(sheet("a.atlas", NEW.replacen(from, to, 1)), kind, words);
    }
    let sparrow = [
        ("</TextureAtlas>", "", "the file ends before </TextureAtlas>"),
        ("<TextureAtlas", "<map", "line 3: a sheet is one <TextureAtlas>, and here is <map>"),
    ];
    for (from, to, words) in sparrow {
        assert_fails(sheet("a.xml", SPARROW.replacen(from, to, 1)), Decode, words);
    }
}
