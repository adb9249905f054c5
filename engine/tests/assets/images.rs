//! Image files.

use bowsprite::{Color, ErrorKind, Image};
use image::{DynamicImage, ImageFormat};

use crate::support::*;

const LOSSLESS: [(ImageFormat, bool); 4] = [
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
