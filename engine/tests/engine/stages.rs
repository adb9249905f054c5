//! The stages' functions on slices.

use bowsprite::glam::Affine2;
use bowsprite::prelude::*;
use bowsprite::stages::{self, SortScratch};

use crate::rig::flat;

#[test]
fn the_sort_is_the_standard_stable_sort() {
    let (mut rng, mut scratch) = (fastrand::Rng::with_seed(9), SortScratch::default());
    for count in [0, 1, 2, 31, 33, 300, 5000, 70_000] {
        for shape in 0..5 {
            let keys: Vec<f32> = std::iter::repeat_with(|| match shape {
                0 => 4.0,
                1 => rng.i32(-5..5) as f32,
                2 => rng.f32() * 720.0,
                3 => f32::from_bits(rng.u32(..)),
                _ => [1e30, -0.0, 0.0, 1.0, 1.0 + f32::EPSILON][rng.usize(..5)],
            })
            .take(count)
            .collect();
            let mut indices: Vec<_> = (0..count as u32).collect();
            rng.shuffle(&mut indices);
            let key = |index: &u32| {
                Some(keys[*index as usize]).filter(|key| !key.is_nan()).unwrap_or(0.0)
            };
            let mut expected = indices.clone();
            expected.sort_by(|a, b| key(a).partial_cmp(&key(b)).unwrap());
            stages::sort_indices(&mut indices, &keys, &mut scratch).unwrap();
            assert!(indices == expected, "{count} keys of shape {shape}");
        }
    }
    let error = stages::sort_indices(&mut [0, 2], &[0.0; 2], &mut scratch).unwrap_err();
    assert_eq!(error.to_string(), "index 2 is past the 2 keys");
}

#[test]
fn clips_give_frames_and_frames_give_rectangles() {
    let mut assets = Assets::default();
    let atlas = assets.add(Atlas::grid(flat(32, 8, Color::RED), Grid::new(4, 2)).unwrap()).unwrap();
    let all: Vec<_> = assets.frames(atlas).unwrap().collect();
    let clip = assets.add_clip(Clip::run(all[0], 6, 10.0)).unwrap();
    let (mut times, mut frames) = ([-3.0, 0.4, 0.6], [all[7]; 3]);
    stages::advance(&assets, clip, 0.1, &mut times, &mut frames).unwrap();
    assert_eq!((times[1], frames), (0.5, [all[0], all[5], all[1]]));

    let mut rects = [Rect::default(); 3];
    stages::uv_rects(&assets, &frames, &mut rects).unwrap();
    assert_eq!(rects[1], Rect::new(0.25, 0.5, 0.25, 0.5));

    let (quarter, mut transforms) = (std::f32::consts::FRAC_PI_2, [Affine2::ZERO; 3]);
    stages::transforms(
        &[vec2(10.0, 20.0); 3],
        &[0.0, quarter, 0.0],
        &[vec2(2.0, 1.0); 3],
        &mut transforms,
    )
    .unwrap();
    stages::rects(&assets, &frames, &transforms, &mut rects).unwrap();
    assert_eq!(rects[0], Rect::new(2.0, 18.0, 16.0, 4.0));
    assert!(rects[1].size().abs_diff_eq(vec2(4.0, 16.0), 1e-4));
    assert!(stages::uv_rects(&assets, &frames, &mut rects[..2]).is_err());
}
