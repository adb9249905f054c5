//! Finding frames and clips by name.

use bowsprite::{Assets, Atlas, AtlasId, Clip, ErrorKind, PixelRect, Region};

use crate::json_sheets::ASEPRITE;
use crate::support::*;

fn with_frames(names: &[&str]) -> (Assets, AtlasId) {
    let regions = names.iter().map(|&name| Region::new(name, PixelRect::new(0, 0, 1, 1)));
    let mut assets = Assets::default();
    let atlas = assets.add(Atlas::regions(art(&["a"]), regions)).unwrap();
    (assets, atlas)
}

#[test]
fn numbered_frames_run_in_natural_order_and_take_no_other_frame() {
    let cases: [(&str, &[&str], &str, &str); 4] = [
        ("run", &["run_10", "run_fast_1", "run_9", "running_0", "run"], "run_9", "run_10"),
        ("run", &["run (10).png", "run/02.PNG"], "run/02.PNG", "run (10).png"),
        ("hero/", &["hero/0010", "hero/0002"], "hero/0002", "hero/0010"),
        ("hit1", &["hit10", "hit1_3", "hit1_2", "hit11_1"], "hit1_2", "hit1_3"),
    ];
    for (prefix, names, first, last) in cases {
        let (mut assets, atlas) = with_frames(names);
        let clip = Clip::numbered(atlas, prefix, 12.0);
        let ends = [clip.clone(), clip.clone().reversed()];
        let ends = ends.map(|clip| assets.add_clip(clip).unwrap().first_frame());
        assert_eq!(ends, [first, last].map(|name| assets.frame(atlas, name).unwrap()));
        assert_fails(assets.add_clip(clip.mark(2)), ErrorKind::Invalid, "a clip of 2 frames");
    }
}

#[test]
fn an_unknown_name_suggests_the_nearest() {
    let (mut assets, atlas) = with_frames(&["idle.png", "jump_1.png", "walk_1.png"]);
    for (asked, nearest) in [("idle", "idle.png"), ("Wlak_1", "walk_1.png")] {
        let words = format!("is named {asked:?}; the nearest is {nearest:?}");
        assert_fails(assets.frame(atlas, asked), ErrorKind::NotFound, &words);
    }
    let clip = assets.add_clip(Clip::numbered(atlas, "jmp", 12.0));
    assert_fails(clip, ErrorKind::NotFound, r#"the nearest is "jump_1.png""#);
}

#[test]
fn a_named_clip_is_registered_with_its_sheet_and_goes_with_it() {
    let (mut assets, page) = (Assets::default(), png(&PAGE));
    let atlas = assets.add_sheet(&[("a.json", ASEPRITE.as_bytes()), ("page.png", &page)]).unwrap();
    let (back, last) = (assets.clip(atlas, "back").unwrap(), assets.frame(atlas, "f 2").unwrap());
    assert_eq!(back.first_frame(), last);
    let once = assets.add_clip(assets.copy_clip(atlas, "back").unwrap().once()).unwrap();
    assert_eq!((once == back, once.first_frame()), (false, last));
    assert_fails(assets.clip(atlas, "bak"), ErrorKind::NotFound, r#"the nearest is "back""#);
    assets.remove(atlas).unwrap();
    assert_fails(assets.clip(atlas, "back"), ErrorKind::Stale, "the atlas was removed");
}
