//! Packing loose images.

use bowsprite::{Atlas, Color, ErrorKind, Image, Packer, PixelRect};
use fastrand::Rng;

use crate::support::*;

/// Noise of any opacity, in a clear border that may be all of the image.
fn loose_images(seed: u64, count: usize) -> Vec<(String, Image)> {
    let mut random = Rng::with_seed(seed);
    let images = (0..count).map(|i| {
        let [width, height] = [(); 2].map(|()| random.u32(1..40));
        let [left, top, right, bottom] = [(); 4].map(|()| random.u32(..4));
        let image = Image::from_fn(width, height, |x, y| {
            let inside = x >= left && y >= top && x + right < width && y + bottom < height;
            let noise = Color::rgba(random.u8(..), random.u8(..), 7, random.u8(1..));
            if inside { noise } else { Color::CLEAR }
        });
        (format!("image {i}"), image.unwrap())
    });
    images.collect()
}

#[test]
fn every_packed_frame_equals_its_loose_image_and_is_ringed_by_its_own_edge() {
    for seed in 0..24 {
        let mut random = Rng::with_seed(seed);
        let (padding, levels, side) = (random.u32(..4), random.u32(..4), random.u32(64..300));
        let images = loose_images(seed, random.usize(1..60));
        let packer = Packer::default().padding(padding).mip_levels(levels).max_side(side);
        let atlas = packer.trim(random.bool()).pack(images.clone()).unwrap();
        assert!(atlas.pages().iter().all(|page| page.image.size().max_element() <= side));

        // A linear filter at the last level reads the blocks that the frame touches, and one more.
        let block = 1 << levels;
        let ring = if levels == 0 { padding } else { padding.max(block) };
        for (name, image) in &images {
            assert_eq!(&picture(&atlas, name), image, "seed {seed}, {name}");
            let frame = region(&atlas, name);
            let (PixelRect { x, y, width, height }, page) = (frame.area(), frame.page());
            assert_eq!((x % block, y % block), (0, 0));
            let page = &atlas.pages()[page].image;
            for row in y - ring..y + height.next_multiple_of(block) + ring {
                for column in x - ring..x + width.next_multiple_of(block) + ring {
                    let edge =
                        page.get(column.clamp(x, x + width - 1), row.clamp(y, y + height - 1));
                    assert_eq!(page.get(column, row), edge, "seed {seed}, {name}");
                }
            }
        }
    }
}

#[test]
fn images_that_look_alike_once_trimmed_are_stored_once() {
    let hidden_red = Image::from_pixels(1, 1, vec![Color::rgba(255, 0, 0, 0)]).unwrap();
    let images = [art(&UPRIGHT), art(&UNTRIMMED), art(&["..", ".."]), hidden_red];
    let named = ["a", "b", "c", "d"].map(String::from).into_iter().zip(images);
    let atlas = Packer::default().pack(named).unwrap();
    let [a, b, c, d] = [0, 1, 2, 3].map(|i| atlas.frames()[i].area());
    assert_eq!((a, c, a.width, a.height), (b, d, 3, 2));
    assert_eq!(shown(&atlas, "b"), UNTRIMMED);
}

#[test]
fn pages_are_nine_tenths_full_and_spill_when_they_must() {
    let packer = Packer::default().padding(0);
    let one = packer.pack(loose_images(1, 500)).unwrap();
    let several = packer.max_side(200).pack(loose_images(1, 500)).unwrap();
    assert!(one.pages().len() == 1 && several.pages().len() > 3);
    for atlas in [one, several] {
        assert!(atlas.utilization() >= 0.9, "{}", atlas.utilization());
    }
}

#[test]
fn a_written_sheet_is_the_same_bytes_each_time_and_reads_back_as_it_was_packed() {
    let images = loose_images(2, 40);
    let outputs = [false, true].map(|backwards| {
        let (folder, mut images) = (tempfile::tempdir().unwrap(), images.clone());
        if backwards {
            images.reverse();
        }
        for (name, image) in images {
            image.save_png(folder.path().join(name + ".png")).unwrap();
        }
        let (packer, out) =
            (Packer::default().max_side(128).mip_levels(1), folder.path().join("out/a.json"));
        let packed = packer.pack_folder(&folder, &out, |_, _| {}).unwrap();
        let read = Atlas::load(out).unwrap();
        assert_eq!((read.frames(), read.clips()), (packed.frames(), packed.clips()));
        assert!(read.pages().len() > 1 && read.mip_levels() == 1);
        assert!(read.pages().iter().zip(packed.pages()).all(|(a, b)| a.image == b.image));
        Vec::from_iter(read.files().iter().map(|path| std::fs::read(path).unwrap()))
    });
    assert!(outputs[0] == outputs[1]);
}

#[test]
fn what_cannot_be_packed_is_an_error_with_numbers() {
    use ErrorKind::{Invalid, Limit};
    let (packer, one) = (Packer::default, || [("a".to_owned(), art(&UPRIGHT))]);
    assert_fails(packer().max_side(6).pack(one()), Limit, r#""a" is 7x6 with its padding"#);
    assert_fails(packer().mip_levels(9).pack(one()), Limit, "9 mip levels are over the limit of 8");
    assert_fails(packer().padding(u32::MAX).pack(one()), Limit, "a padding of 4294967295");
    assert_fails(packer().padding(8000).pack(loose_images(1, 20)), Limit, "limit of 1073741824");
    assert_fails(packer().fps(0.0).pack(one()), Invalid, "0 is not a usable number of frames");
    assert_fails(packer().pack([]), Invalid, "there is no image to pack");
    assert_fails(packer().pack([one(), one()].concat()), Invalid, r#"are both named "a""#);
}
