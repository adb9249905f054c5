//! Checks the readers and the packer against real files, from the folder in `BOWSPRITE_CORPUS`.
//! They need the `all-formats` feature.

mod truth;

use super::testing::shown;
use super::{Assets, Atlas, Packer};

#[test]
#[ignore = "needs real files in the folder that BOWSPRITE_CORPUS names"]
fn every_sheet_loads_and_every_frame_matches_its_truth() {
    let corpus = truth::folder();
    let (cases, mut assets) = (truth::cases(&corpus), Assets::default());
    let (mut differences, mut wrong) = (Vec::new(), Vec::new());
    for case in &cases {
        let atlas = assets.load(&case.path).unwrap();
        for (place, expected) in &case.frames {
            let frame = assets.frame_at(atlas, *place).unwrap();
            let difference = truth::difference(&shown(&assets, frame), expected);
            if difference > truth::TOLERANCE {
                wrong
                    .push(format!("{}: frame {place} is off by {difference}", case.path.display()));
            }
            differences.push(difference);
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
    let (frames, worst) = (differences.len(), differences.iter().max().unwrap());
    println!("{} files load, and {frames} frames match within {worst}/255", cases.len());
}

#[test]
#[ignore = "needs real files in the folder that BOWSPRITE_CORPUS names"]
fn a_real_skin_packs_to_nine_tenths_and_keeps_every_pixel() {
    let corpus = truth::folder();
    let out = tempfile::tempdir().unwrap();
    let sheet = out.path().join("skin.json");
    let folder = corpus.join("libgdx/new-ninepatch/truth");
    let packed = Packer::default().padding(0).pack_folder(folder, &sheet, |_, _| {}).unwrap();
    println!("{:.1}% utilization", packed.utilization() * 100.0);
    assert!(packed.utilization() >= 0.9);
    assert_eq!((packed.pages().len(), packed.frames().len()), (1, 245));

    let libgdx = Atlas::load(corpus.join("libgdx/new-ninepatch/uiskin.atlas")).unwrap();
    for frame in packed.frames() {
        let name = frame.name().trim_end_matches(".9");
        let theirs = libgdx.frames().iter().find(|other| other.name() == name).unwrap();
        // libGDX misses a guide that is not fully opaque.
        let Some(expected) = theirs.borders() else { continue };
        let own = frame.borders().unwrap();
        assert_eq!((own.left, own.right), (expected.left, expected.right), "{name}");
        // Where libGDX sees no guide on the left, it makes the whole height a border.
        if expected.bottom < theirs.full_size().y {
            assert_eq!(own, expected, "{name}");
        }
    }

    let mut assets = Assets::default();
    let atlas = assets.add(Atlas::load(sheet).unwrap()).unwrap();
    for (frame, path) in assets.frames(atlas).unwrap().zip(packed.files()) {
        let original = truth::original(path);
        assert_eq!(truth::difference(&shown(&assets, frame), &original), 0, "{}", path.display());
    }
}
