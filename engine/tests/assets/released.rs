//! An atlas that release 0.1.0 packed. The files in `released/` must never be made again.
//!
//! They are from `bowsprite pack art --out vermin.json --max-size 48 --fps 12.5 --mip-levels 1`.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use bowsprite::{Assets, Atlas, ErrorKind, Image, Packer};

use crate::support::*;

const OUTPUT: [&str; 3] = ["vermin.json", "vermin.png", "vermin.page1.png"];

fn released(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/assets/released").join(name)
}

fn copy() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    OUTPUT.iter().for_each(|name| write(folder.path(), name, fs::read(released(name)).unwrap()));
    folder
}

#[test]
fn it_opens_whole() {
    let atlas = silently(|| Atlas::load(released("vermin.json")));
    assert_eq!(names(&atlas), ["bat_0", "bat_1", "bat_2", "slime/1", "slime/2", "twin"]);
    for frame in atlas.frames() {
        let source = Image::load(released(&format!("art/{}.png", frame.name()))).unwrap();
        assert_eq!(picture(&atlas, frame.name()), source, "{}", frame.name());
        assert_ne!(frame.area().height, frame.full_size().y, "it is trimmed");
    }
    assert_eq!(
        (atlas.pages().len(), region(&atlas, "slime/1").page(), atlas.mip_levels()),
        (2, 1, 1)
    );
    assert_eq!(region(&atlas, "twin").area(), region(&atlas, "bat_0").area());
    let clips = atlas.clips().iter().map(|clip| (&*clip.name, &*clip.frames, clip.passes));
    assert!(clips.eq([("bat", &[0, 1, 2][..], None), ("slime", &[3, 4], None)]));
    let mut durations = atlas.clips().iter().flat_map(|clip| &clip.durations);
    assert!(durations.all(|&duration| duration == Duration::from_millis(80)));
    Assets::default().add(atlas).unwrap();
}

#[test]
fn the_packer_replaces_it_whatever_its_line_ends() {
    for line_end in ["\n", "\r\n"] {
        let folder = copy();
        let out = folder.path().join("vermin.json");
        let text = fs::read_to_string(&out).unwrap().replace("\r\n", "\n");
        fs::write(&out, text.replace('\n', line_end)).unwrap();
        Packer::default().pack_folder(released("art"), &out, |_, _| {}).unwrap();
        assert_eq!(Atlas::load(out).unwrap().pages().len(), 1);
        assert!(!folder.path().join("vermin.page1.png").exists());
    }
}

#[test]
fn the_packer_keeps_it_once_it_has_been_edited() {
    let text = fs::read_to_string(released("vermin.json")).unwrap();
    let page = Image::load(released("vermin.page1.png")).unwrap();
    let mut painted = Vec::new();
    let quality = image::codecs::png::CompressionType::Best;
    let encoder =
        image::codecs::png::PngEncoder::new_with_quality(&mut painted, quality, Default::default());
    let (bytes, size) = (bytemuck::cast_slice(page.pixels()), page.size());
    image::ImageEncoder::write_image(
        encoder,
        bytes,
        size.x,
        size.y,
        image::ExtendedColorType::Rgba8,
    )
    .unwrap();
    let edits = [
        ("vermin.json", text.replacen("\"x\": 22", "\"x\": 21", 1).into_bytes()),
        ("vermin.json", text.replacen("{", "{\"author\": \"me\",", 1).into_bytes()),
        ("vermin.page1.png", painted),
        ("vermin.png", png(&["a"])),
    ];
    for (name, bytes) in edits {
        let folder = copy();
        write(folder.path(), name, &bytes);
        let packed = Packer::default().pack_folder(
            released("art"),
            folder.path().join(OUTPUT[0]),
            |_, _| {},
        );
        assert_fails(packed, ErrorKind::Invalid, &format!("{name} is not from an earlier packing"));
        assert_eq!(fs::read(folder.path().join(name)).unwrap(), bytes);
    }
}
