//! Writing the pixels of registered frames.

use bowsprite::prelude::*;
use bowsprite::{ErrorKind, PixelRect, Turn};
use bowsprite_oracle::Art;

use crate::rig::{Rig, STEP, count, everywhere, flat, letter};
use crate::targets::target;

fn write(rig: &Rig, frame: FrameId, area: PixelRect, color: Color) -> Result<(), Error> {
    let pixels = vec![color; (area.width * area.height) as usize];
    rig.engine.unique::<Assets>().write_pixels(frame, area, &pixels)
}

/// Writes random pixels to a random part of `within`, and returns the image as it should now be.
fn scribble(rig: &Rig, (frame, image): (FrameId, &Image), within: PixelRect, seed: u64) -> Image {
    let mut rng = fastrand::Rng::with_seed(seed);
    let [x, y] = [within.width, within.height].map(|side| rng.u32(..side));
    let [width, height] = [within.width - x, within.height - y].map(|room| rng.u32(1..=room));
    let area = PixelRect::new(within.x + x, within.y + y, width, height);
    let color = |_, _| Color::rgba(rng.u8(..), rng.u8(..), rng.u8(..), rng.u8(..));
    let patch = Image::from_fn(width, height, color).unwrap();
    rig.engine.unique::<Assets>().write_pixels(frame, area, patch.pixels()).unwrap();
    let pixel = |x: u32, y: u32| {
        patch.get(x.wrapping_sub(area.x), y.wrapping_sub(area.y)).or(image.get(x, y)).unwrap()
    };
    Image::from_fn(image.size().x, image.size().y, pixel).unwrap()
}

#[test]
fn a_written_frame_equals_one_that_was_registered_so() {
    everywhere("written", (48, 48), |rig| {
        let entity = rig.spawn(Sprite::empty());
        let turns = [None, Some(Turn::Clockwise), Some(Turn::CounterClockwise)];
        for (seed, filter) in (0..).zip([Filter::Nearest, Filter::Linear, Filter::Mipmapped]) {
            for (turn, trim) in turns.into_iter().flat_map(|turn| [(turn, false), (turn, true)]) {
                let mut image = letter((19, 13), (7, 2), Color::RED);
                let written = rig.stored(Art::new(image.clone(), filter), turn, trim);
                rig.step();
                let within =
                    if trim { PixelRect::new(8, 3, 4, 8) } else { PixelRect::new(0, 0, 19, 13) };
                for round in 0..6 {
                    image = scribble(rig, (written, &image), within, 6 * seed + round);
                }
                let fresh = rig.stored(Art::new(image, filter), turn, trim);
                for scale in [2.0, 0.3] {
                    let [found, expected] = [written, fresh].map(|frame| {
                        let sprite = Sprite::new(frame).scale(Vec2::splat(scale));
                        rig.engine.world.add_component(entity, sprite);
                        rig.picture()
                    });
                    rig.same(&expected, &found, 1.0, format_args!("{filter:?} {turn:?} {trim}"));
                }
            }
        }
    });
}

#[test]
fn a_write_spares_its_neighbours_and_reaches_picking_and_a_late_backend() {
    everywhere("written neighbours", (16, 8), |rig| {
        let [left, right] = [(); 2].map(|()| Atlas::image(flat(8, 8, Color::RED))).map(|atlas| {
            let atlas = rig.engine.add_atlas(atlas).unwrap();
            rig.engine.unique::<Assets>().frame_at(atlas, 0).unwrap()
        });
        rig.spawn(Sprite::new(left).at(vec2(-4.0, 0.0)));
        let entity = rig.spawn(Sprite::new(right).at(vec2(4.0, 0.0)));
        rig.engine.unique::<Spatial>().track(Layer::new(0));
        rig.step();
        write(rig, right, PixelRect::new(0, 0, 4, 8), Color::CLEAR).unwrap();
        let picture = rig.picture();
        assert_eq!([Color::RED, Color::BLACK].map(|color| count(&picture, color)), [96, 32]);
        let pick = |spatial: UniqueView<Spatial>, sprites: Sprites, assets: UniqueView<Assets>| {
            [2.0, 6.0].map(|x| spatial.pick(vec2(x, 0.0), 0.5, &sprites, &assets))
        };
        assert_eq!(rig.engine.world.run(pick), [None, Some(entity)]);
        rig.engine.step(STEP).unwrap();
        assert!(rig.screenshot().unwrap() == picture);
    });
}

#[test]
fn only_the_rectangles_are_uploaded_and_no_layer_changes() {
    everywhere("written bytes", (32, 32), |rig| {
        let fog = rig.engine.unique::<Assets>().add_blank(uvec2(256, 144), Filter::Linear).unwrap();
        let layer = Layer::y_sorted(0);
        let tree = |i| Sprite::solid(Color::GREEN, Vec2::ONE).at(vec2(0.0, i as f32)).layer(layer);
        rig.engine.spawn_all((0..3000).map(|i| tree(i).mark_static()));
        rig.spawn(Sprite::new(fog).layer(layer));
        (0..3).for_each(|_| _ = rig.step());
        for area in [PixelRect::new(1, 1, 5, 3), PixelRect::new(200, 100, 2, 2)].repeat(2) {
            write(rig, fog, area, Color::RED).unwrap();
        }
        assert_eq!(rig.step().uploaded_bytes, 4 * (15 + 4));
        assert_eq!(rig.step().uploaded_bytes, 0);
        for i in 0..16 * 9 {
            write(rig, fog, PixelRect::new(i % 16 * 16, i / 16 * 16, 1, 1), Color::RED).unwrap();
        }
        assert!(rig.step().uploaded_bytes < 256 * 144);
    });
}

#[test]
fn a_tiled_sprite_seen_from_afar_shows_the_new_mean() {
    let mut rig = Rig::software((8, 8));
    let frame = rig.image(flat(1, 1, Color::RED), Filter::Nearest);
    rig.spawn(Sprite::new(frame).tiled(Vec2::splat(8.0)));
    for color in [Color::GREEN, Color::BLUE] {
        rig.step();
        write(&rig, frame, PixelRect::new(0, 0, 1, 1), color).unwrap();
        assert_eq!(count(&rig.picture(), color), 64);
    }
}

#[test]
fn a_write_that_cannot_be_is_refused() {
    let mut rig = Rig::software((8, 8));
    let art = Art::new(letter((16, 16), (7, 2), Color::RED), Filter::Nearest);
    let (frame, target) = (rig.stored(art, None, true), target(&rig, 4, 4).frame());
    let dot = PixelRect::new(0, 0, 1, 1);
    let mut assets = rig.engine.unique::<Assets>();
    for (frame, area, expected) in [
        (frame, PixelRect::new(16, 0, 1, 1), "1x1 at (16, 0) is outside a frame of 16x16"),
        (frame, PixelRect::new(u32::MAX, 1, u32::MAX, u32::MAX), "outside a frame"),
        (frame, PixelRect::new(7, 2, 2, 1), "has 2 pixels, not 1"),
        (frame, dot, "the 6x10 at (7, 2) that the frame was trimmed to"),
        (target, dot, "only cameras"),
        (FrameId::WHITE, dot, "no pixels"),
    ] {
        let error = assets.write_pixels(frame, area, &[Color::RED]).unwrap_err();
        assert!(error.to_string().contains(expected), "{error}");
    }
    assets.write_pixels(frame, PixelRect::new(3, 3, 0, 5), &[]).unwrap();
    assets.remove(frame.atlas()).unwrap();
    assert_eq!(
        assets.write_pixels(frame, dot, &[Color::RED]).unwrap_err().kind(),
        ErrorKind::Stale
    );
}
