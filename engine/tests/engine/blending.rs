//! Sprites that multiply or screen share a draw with the rest where the picture stays the same.

use bowsprite::prelude::*;
use bowsprite::{DrawPath, PixelRect, Pixels, Settings};

use crate::rig::{Rig, everywhere, flat, letter};

/// Units with a shadow under each, interleaved by y.
fn parade(rig: &mut Rig, shadow: Sprite) {
    let unit = Sprite::new(rig.image(letter((8, 12), (1, 1), Color::RED), Filter::Nearest));
    for i in 0..30 {
        let at = vec2((i * 7 % 24) as f32 - 12.0, i as f32 - 15.0);
        for sprite in [shadow.size(vec2(10.0, 6.0)), unit] {
            rig.spawn(sprite.at(at).layer(Layer::y_sorted(0)));
        }
    }
}

#[test]
fn shadows_multiply_rightly_over_any_background_and_share_the_draw_where_they_can() {
    let (grey, blue) = (Color::rgba(120, 120, 120, 200), Color::rgba(90, 120, 250, 200));
    let cases = [
        // The image, the tint, and whether one alpha does over a clear and over an opaque picture.
        (grey, Color::WHITE, Blend::Multiply, [false, true]),
        (Color::WHITE, grey, Blend::Multiply, [false, true]),
        (blue, Color::rgba(0, 0, 0, 99), Blend::Multiply, [true, true]),
        (blue, Color::WHITE, Blend::Multiply, [false, false]),
        (grey, blue, Blend::Multiply, [false, false]),
        (grey, Color::WHITE, Blend::Screen, [false, false]),
    ];
    everywhere("shadows", (32, 32), |rig| {
        for (case, (image, tint, blend, joins)) in cases.into_iter().enumerate() {
            rig.engine.world.clear();
            let shadow = Sprite::new(rig.image(flat(2, 2, image), Filter::Linear));
            parade(rig, shadow.tint(tint).blend(blend));
            let [coarse, smooth] = [Pixels::Coarse, Pixels::Smooth].map(Some);
            for (alpha, pixels) in
                [(255, None), (60, None), (255, coarse), (60, coarse), (255, smooth)]
            {
                rig.engine.unique::<Screen>().background = Color::rgba(60, 200, 120, alpha);
                rig.camera(|camera| camera.set_resolution(pixels.map(|_| uvec2(32, 32))));
                rig.camera(|camera| camera.pixels = pixels.unwrap_or_default());
                rig.check(format_args!("{case} {alpha} {pixels:?}"));
                if rig.engine.unique::<Settings>().path == DrawPath::Instanced {
                    // Mesa has dual-source blending. Another driver may or may not.
                    let by_dual_source = pixels != smooth && rig.name.contains("llvmpipe");
                    let breaks = rig.engine.stats().breaks.blend;
                    if joins[usize::from(alpha == 255)] || by_dual_source {
                        assert_eq!(breaks, 0, "{}: {case} {alpha}", rig.name);
                    } else if pixels == smooth || rig.name.contains("software") {
                        assert!(breaks > 9, "{}: {case} {alpha}", rig.name);
                    }
                }
            }
        }
    });
}

#[test]
fn a_shadow_leaves_the_shared_draw_when_its_pixels_get_a_colour() {
    let mut rig = Rig::software((32, 32));
    let frame = rig.image(flat(1, 1, Color::GRAY), Filter::Linear);
    parade(&mut rig, Sprite::new(frame).blend(Blend::Multiply));
    for (color, draws) in [(Color::GRAY, 1), (Color::BLUE, 60), (Color::WHITE, 1)] {
        rig.engine
            .unique::<Assets>()
            .write_pixels(frame, PixelRect::new(0, 0, 1, 1), &[color])
            .unwrap();
        assert_eq!(rig.step().draws, draws);
    }
}
