//! Image files.

use bowsprite::{Atlas, Borders, Color, ErrorKind, Image, Packer};
use image::{DynamicImage, ImageFormat};

use crate::support::*;

const LOSSLESS: [(ImageFormat, bool); 5] = [
    (ImageFormat::Tga, true),
    (ImageFormat::Png, true),
    (ImageFormat::WebP, cfg!(feature = "webp")),
    (ImageFormat::Qoi, cfg!(feature = "qoi")),
    (ImageFormat::Bmp, cfg!(feature = "bmp")),
];

fn noise() -> Image {
    let mut random = fastrand::Rng::with_seed(1);
    Image::from_fn(9, 7, |_, _| bytemuck::cast::<u32, Color>(random.u32(..))).unwrap()
}

#[test]
fn lossless_files_keep_every_pixel_and_none_cut_short_is_misread() {
    for (format, _) in LOSSLESS.into_iter().filter(|&(_, enabled)| enabled) {
        let file = encoded(&noise(), format);
        assert_eq!(Image::decode(&file).unwrap(), noise(), "{format:?}");
        for length in 0..file.len() {
            match Image::decode(&file[..length]) {
                Ok(image) => assert_eq!(image, noise(), "{length} bytes of {format:?}"),
                Err(error) => assert_eq!(error.kind(), ErrorKind::Decode),
            }
        }
    }
}

#[test]
fn every_depth_and_kind_of_png_becomes_rgba() {
    let source = image::load_from_memory(&encoded(&noise(), ImageFormat::Png)).unwrap();
    let deep = image::ImageBuffer::from_fn(9, 7, |x, y| image::Luma([(x * 7001 + y * 129) as u16]));
    let kinds: [DynamicImage; 7] = [
        source.to_luma8().into(),
        source.to_luma_alpha8().into(),
        source.to_rgb8().into(),
        deep.into(),
        source.to_luma_alpha16().into(),
        source.to_rgb16().into(),
        source.to_rgba16().into(),
    ];
    for kind in kinds {
        let mut file = std::io::Cursor::new(Vec::new());
        kind.write_to(&mut file, ImageFormat::Png).unwrap();
        let decoded = Image::decode(file.get_ref()).unwrap();
        let bytes: &[u8] = bytemuck::cast_slice(decoded.pixels());
        assert_eq!(bytes, kind.to_rgba8().into_raw(), "{:?}", kind.color());
    }
}

#[cfg(feature = "jpeg")]
#[test]
fn a_jpeg_is_turned_as_its_camera_says_and_refused_if_cut_short() {
    let halves = |x, _| if x < 16 { Color::WHITE } else { Color::BLACK };
    let file = encoded(&Image::from_fn(32, 16, halves).unwrap(), ImageFormat::Jpeg);
    let orientation_6 =
        b"\xff\xe1\0\x22Exif\0\0MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06";
    let turned = [&file[..2], orientation_6, &[0; 6], &file[2..]].concat();
    for (bytes, size) in [(&file, [32, 16]), (&turned, [16, 32])] {
        let image = Image::decode(bytes).unwrap();
        assert_eq!(image.size().to_array(), size);
        assert!(image.pixels()[0].g > 250 && image.pixels()[511].g < 5);
    }
    assert!((0..file.len()).all(|length| Image::decode(&file[..length]).is_err()));
}

#[cfg(not(feature = "qoi"))]
#[test]
fn a_format_that_is_not_built_in_names_its_feature() {
    assert_fails(Image::decode(b"qoif\0\0\0\x01"), ErrorKind::Decode, "enable the `qoi` feature");
}

#[test]
fn a_tga_is_read_from_either_end_and_is_opaque_if_it_has_no_alpha() {
    let file = |descriptor: u8, alpha: u8| {
        let header = [0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 2, 0, 32, descriptor];
        Image::decode(&[&header[..], &[255, 0, 0, alpha, 0, 0, 255, alpha]].concat()).unwrap()
    };
    let (red, blue) = (Color::rgb(255, 0, 0), Color::rgb(0, 0, 255));
    assert_eq!(file(0x08, 255).pixels(), [red, blue]);
    assert_eq!(file(0x20, 0).pixels(), [blue, red]);
    assert_eq!([file(0x08, 0), file(0x00, 9)].map(|image| image.pixels()[0].a), [0, 9]);
}

#[test]
fn a_folder_takes_a_tga_unless_it_is_the_source_of_another_image() {
    let folder = tempfile::tempdir().unwrap();
    write(folder.path(), "a.png", png(&["p"]));
    for name in ["a.tga", "b.tga"] {
        write(folder.path(), name, encoded(&art(&["t"]), ImageFormat::Tga));
    }
    let atlas = silently(|| Atlas::load(folder.path()));
    assert_eq!(names(&atlas), ["a", "b"]);
    assert_eq!([shown(&atlas, "a"), shown(&atlas, "b")], [["p"], ["t"]]);
}

#[test]
fn the_guides_of_a_nine_patch_become_its_borders_by_every_route() {
    let rows = ["..#...", ".abcd.", "#efgh#", "#ijkl.", ".####."];
    let guided = |x: u32, y: u32| match rows[y as usize].as_bytes()[x as usize] {
        b'#' => Color::BLACK,
        code => letter(code),
    };
    let file = encoded(&Image::from_fn(6, 5, guided).unwrap(), ImageFormat::Png);
    let folder = tempfile::tempdir().unwrap();
    let [art, out] = ["art", "out.json"].map(|name| folder.path().join(name));
    write(&art, "ok.9.png", &file);
    Packer::default().pack_folder(&art, &out, |_, _| {}).unwrap();
    for path in [art.join("ok.9.png"), art.clone(), out] {
        let atlas = Atlas::load(path).unwrap();
        assert_eq!(shown(&atlas, "ok.9"), ["abcd", "efgh", "ijkl"]);
        assert_eq!(
            atlas.frames()[0].borders(),
            Some(Borders { left: 1, top: 1, right: 2, bottom: 0 })
        );
    }
    let mut assets = bowsprite::Assets::default();
    let loose = assets.load_image(art.join("ok.9.png")).unwrap();
    assert_eq!(assets.frame_size(loose).unwrap().to_array(), [4.0, 3.0]);

    // The ninth frame of an animation has no guides, whatever its edges look like. Nor has an
    // image whose edges are part of the picture.
    write(&art, "ok.8.png", &file);
    write(&art, "solid.9.png", png(&["abcdef"; 5]));
    let atlas = Atlas::load(art).unwrap();
    assert!(atlas.frames().iter().all(|it| it.full_size().x == 6 && it.borders().is_none()));
}
