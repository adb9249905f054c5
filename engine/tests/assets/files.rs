//! Files as people save and move them, and the search for a sheet's image.

use bowsprite::{Assets, Atlas, ErrorKind, Vec2};

use crate::json_sheets::HASH;
use crate::support::*;
use crate::text_sheets::{NEW, OLD, SPARROW};

#[test]
fn line_ends_byte_order_marks_and_letter_case_change_nothing() {
    for (name, text) in [("a.json", HASH), ("a.atlas", OLD), ("a.atlas", NEW), ("a.xml", SPARROW)] {
        let clean = sheet(name, text).unwrap();
        let marked = format!("\u{feff}{text}");
        let saved: [Vec<u8>; 7] = [
            text.replace('\n', "\r\n").into(),
            text.replace('\n', "\r").into(),
            text.replace('\n', " \t\n").into(),
            format!("{text}\n\n").into(),
            marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            marked.into(),
        ];
        for (i, bytes) in saved.iter().enumerate() {
            let atlas = sheet(&name.to_uppercase(), bytes).unwrap_or_else(|e| panic!("{i}: {e}"));
            assert_eq!(atlas.frames(), clean.frames(), "{name}, saved in way {i}");
        }
    }
}

#[test]
fn names_may_be_in_any_script_and_other_encodings_are_named() {
    let atlas = sheet("a.atlas", NEW.replace("half", "勇者/бег")).unwrap();
    assert_eq!(names(&atlas)[1], "勇者/бег");
    let latin_1 = b"page.png\ncaf\xe9\nbounds:0,0,1,1\n";
    assert_fails(sheet("a.atlas", latin_1), ErrorKind::Decode, "line 2: the text is not UTF-8");
}

#[test]
fn a_game_s_own_paths_may_have_backslashes() {
    let (folder, page) = (tempfile::tempdir().unwrap(), png(&PAGE));
    write(folder.path(), "art/hero.json", HASH);
    write(folder.path(), "art/page.png", &page);
    let embedded = Atlas::decode(&[(r"art\hero.json", HASH.as_bytes()), (r"art\page.png", &page)]);
    for atlas in [Atlas::load(folder.path().join(r"art\hero.json")), embedded] {
        assert_eq!(shown(&atlas.unwrap(), "plain.png"), UPRIGHT);
    }
}

#[test]
fn a_later_version_of_the_atlas_file_is_named_whatever_it_holds() {
    assert_fails(sheet("a.json", r#"{"version": 2}"#), ErrorKind::Decode, "it is version 2");
}

#[test]
fn the_image_is_found_as_its_author_meant() {
    let places = [
        (r"images\\page.png", "art/images/page.png"),
        (r"..\\shared\\page.png", "shared/page.png"),
        ("Page.PNG", "art/page.png"),
        (r"..\\Shared\\Page.png", "shared/page.png"),
        (r"C:\\Users\\me\\page.png", "art/page.png"),
        ("/no/such/folder/page.png", "art/page.png"),
        ("sheet.png", "art/hero.png"),
        ("page.pvr.ccz", "art/Hero.PNG"),
        ("page.webp", "art/page.png"),
    ];
    for (named, place) in places {
        let folder = tempfile::tempdir().unwrap();
        write(folder.path(), "art/hero.json", HASH.replace("page.png", named));
        write(folder.path(), place, png(&PAGE));
        write(folder.path(), "art/unrelated.png", png(&["q"]));
        let atlas = Atlas::load(folder.path().join("art/hero.json")).unwrap();
        assert_eq!(shown(&atlas, "plain.png"), UPRIGHT, "{named}");
    }
}

#[test]
fn the_image_of_the_same_stem_stands_in_for_no_page_of_several() {
    let text = NEW.replace("\npage.png", "\npage2.png");
    assert_fails(sheet("page.atlas", text), ErrorKind::Io, "its image page2.png does not exist");
}

#[test]
fn a_folder_is_one_atlas_in_natural_order() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["run_10.png", "run_2.PNG", "ui/ok.png", "ui/.hidden.png", ".git/a.png", "a.txt"] {
        write(folder.path(), name, png(&UNTRIMMED));
    }
    let atlas = Atlas::load(folder.path()).unwrap();
    assert_eq!(names(&atlas), ["run_2", "run_10", "ui/ok"]);
    assert_eq!(shown(&atlas, "ui/ok"), UNTRIMMED);
    assert_eq!((&*atlas.clips()[0].name, &*atlas.clips()[0].frames), ("run", &[0, 1][..]));
}

#[test]
fn an_image_is_one_frame_named_by_its_stem() {
    let (folder, mut assets) = (tempfile::tempdir().unwrap(), Assets::default());
    write(folder.path(), "ship.v2.png", png(&UPRIGHT));
    let atlas = assets.load(folder.path().join("ship.v2.png")).unwrap();
    let loose = assets.load_image(folder.path().join("ship.v2.png")).unwrap();
    for frame in [assets.frame(atlas, "ship.v2").unwrap(), loose] {
        assert_eq!(assets.frame_size(frame).unwrap(), Vec2::new(3.0, 2.0));
    }
}

#[test]
fn what_cannot_be_loaded_says_why_and_registers_nothing() {
    use ErrorKind::{Decode, Io, NotFound};
    let (folder, mut assets) = (tempfile::tempdir().unwrap(), Assets::default());
    let pointer = "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 1\n";
    let files = [
        ("empty.json", "", Decode, "empty.json: the file is empty"),
        ("notes.doc", "hello", Decode, "notes.doc: it is not an image, nor a JSON"),
        ("pointer.png", pointer, Decode, "not PNG, JPEG, WebP, QOI, BMP or TGA"),
        ("none.json", r#"{"frames": []}"#, Io, "none.png does not exist"),
    ];
    for (name, text, kind, words) in files {
        write(folder.path(), name, text);
        assert_fails(assets.load(folder.path().join(name)), kind, words);
    }
    assert_fails(assets.load(folder.path().join("lost.png")), Io, "there is no file or folder");
    assert_fails(assets.load_image(folder.path()), Io, "it is not a file");
    assert_fails(assets.load(tempfile::tempdir().unwrap()), NotFound, "holds no PNG");
    assert_eq!(assets.atlas_count(), 0);
}

#[test]
fn a_download_is_done_at_once_on_the_desktop() {
    let folder = tempfile::tempdir().unwrap();
    let download = bowsprite::Download::start([folder.path()]).unwrap();
    assert_eq!((download.is_done().unwrap(), download.progress()), (true, 1.0));
    let error = bowsprite::Download::start([folder.path().join("level2")]).unwrap_err();
    assert!(error.to_string().contains("level2"), "{error}");
}
