//! Mipmaps, shared pages and hot reload, as they reach the screen.

use std::time::Duration;

use bowsprite::prelude::*;
use bowsprite::{Packer, PixelRect, Region, Turn};
use bowsprite_oracle::Art;

use crate::rig::{Rig, count, everywhere, flat};

/// Green lines a pixel wide, which only mipmaps turn into an even colour.
fn stripes(side: u32) -> Image {
    Image::from_fn(side, side, |x, _| if x % 2 == 0 { Color::GREEN } else { Color::BLACK }).unwrap()
}

/// Stripes of 64 pixels in the middle of red.
fn among_red(margin: u32) -> Image {
    let (side, green) = (64 + 2 * margin, stripes(64));
    let pixel = |x: u32, y: u32| green.get(x.wrapping_sub(margin), y.wrapping_sub(margin));
    Image::from_fn(side, side, |x, y| pixel(x, y).unwrap_or(Color::RED)).unwrap()
}

fn frame_of(rig: &mut Rig, atlas: Atlas, index: usize) -> FrameId {
    let atlas = rig.engine.add_atlas(atlas).unwrap();
    rig.engine.unique::<Assets>().frame_at(atlas, index).unwrap()
}

#[test]
fn mipmaps_smooth_a_frame_and_never_bleed() {
    everywhere("mip bleed", (48, 48), |rig| {
        let red = |i: u32| flat(61 + i, 63, Color::RED);
        let images = (0..7).map(|i| (i.to_string(), if i == 3 { stripes(64) } else { red(i) }));
        let packed = Packer::default().padding(0).mip_levels(3).pack(images).unwrap();
        let packed = frame_of(rig, packed, 3);
        rig.engine.unique::<Assets>().set_default_filter(Filter::Mipmapped);
        let grid = frame_of(rig, Atlas::grid(among_red(64), Grid::new(3, 3)).unwrap(), 4);
        let region = Region::new("green", PixelRect::new(3, 3, 64, 64));
        let unaligned = frame_of(rig, Atlas::regions(among_red(3), [region]), 0);
        let loose =
            [red(0), stripes(62), red(1), red(2)].map(|it| frame_of(rig, Atlas::image(it), 0));
        let whole = frame_of(rig, Atlas::image(among_red(6)), 0);
        let entity = rig.spawn(Sprite::empty());
        for (i, frame) in [packed, grid, unaligned, loose[1], whole].into_iter().enumerate() {
            for side in [32.0, 21.0, 16.0, 8.0, 5.5, 4.0, 1.5] {
                let to = Rect::centered(vec2(0.3, 0.45), Vec2::splat(side));
                let sprite = Sprite::new(frame).size(to.size()).at(to.center()).rotation(side);
                rig.engine.world.add_component(entity, sprite.visible(frame != whole));
                if frame == whole {
                    let (from, mut canvas) =
                        (Rect::new(6.0, 6.0, 64.0, 64.0), rig.engine.unique::<Canvas>());
                    canvas.on(Layer::new(0)).region(frame, from, to, Color::WHITE);
                }
                let picture = rig.picture();
                let case = format!("{}: frame {i} at {side}", rig.name);
                assert!(picture.pixels().iter().all(|pixel| pixel.r == 0), "{case}");
                let middle = picture.get(24, 24).unwrap().g;
                assert!(middle.abs_diff(128) <= 14, "{case}: {middle}");
            }
        }
    });
}

#[test]
fn mipmaps_are_the_means_of_the_frame_even_on_a_page_that_grows_and_is_patched() {
    everywhere("mip levels", (64, 48), |rig| {
        let mut rng = fastrand::Rng::with_seed(2);
        let mut add = |rig: &mut Rig, filter, at: Vec2| {
            let blue = rng.u8(..);
            let pixel = |x, y| Color::rgba(6 * x as u8, 8 * y as u8, blue, 255 - rng.u8(..60));
            let image = Image::from_fn(41, 30, pixel).unwrap();
            let frame = frame_of(rig, Atlas::image(image.clone()).filter(filter), 0);
            rig.oracle.learn(frame, Art::new(image, filter));
            (frame, rig.spawn(Sprite::new(frame).at(at).rotation(at.x)))
        };
        let mut patches = 0;
        for i in 0..14 {
            let filter = [Filter::Mipmapped, Filter::Linear][i % 2];
            let (frame, entity) = add(rig, filter, vec2(i as f32 * 5.0 - 35.0, 3.0));
            rig.camera(|camera| camera.zoom = [0.9, 0.4, 0.22, 0.1, 0.05][i % 5]);
            rig.check(i);
            // A row of the frame table, and less than two images.
            patches += usize::from(rig.engine.stats().uploaded_bytes < 32_768 + 9_000);
            if i % 3 == 2 {
                rig.engine.world.delete_entity(entity);
                rig.engine.unique::<Assets>().remove(frame.atlas()).unwrap();
            }
        }
        assert!((3..12).contains(&patches), "{patches} of the images were patched in");
    });
}

#[test]
fn a_trimmed_and_turned_frame_fades_out_at_every_level() {
    everywhere("mip trim", (48, 48), |rig| {
        let pixel = |x, y| match (x, y) {
            (16..48, 32..48) => Color::rgb(5 * x as u8, 5 * y as u8, 90),
            _ => Color::CLEAR,
        };
        let art = Art::new(Image::from_fn(80, 64, pixel).unwrap(), Filter::Mipmapped);
        let frame = rig.stored(art, Some(Turn::Clockwise), true);
        rig.spawn(Sprite::new(frame).rotation(0.3));
        for zoom in [1.3, 0.6, 0.3, 0.15, 0.07] {
            rig.camera(|camera| camera.zoom = zoom);
            rig.check(zoom);
        }
    });
}

#[test]
fn five_hundred_loose_files_are_one_draw() {
    let folder = tempfile::tempdir().unwrap();
    let image = |i: u32| flat(2 + i % 7, 2 + i % 5, Color::hex(0x102030 + i * 30_011));
    let path = |i: u32| folder.path().join(format!("{i}.png"));
    (0..500).for_each(|i| image(i).save_png(path(i)).unwrap());
    for at_once in [true, false] {
        everywhere("loose", (200, 120), |rig| {
            let atlas = at_once.then(|| rig.engine.load(folder.path()).unwrap());
            for i in 0..500 {
                let frame = match atlas {
                    Some(atlas) => rig.engine.unique::<Assets>().frame(atlas, &i.to_string()),
                    None => rig.engine.load_image(path(i)),
                };
                let (frame, at) = (frame.unwrap(), UVec2::new(i % 25 * 8, i / 25 * 6).as_vec2());
                rig.oracle.learn(frame, Art::new(image(i), Filter::Linear));
                rig.spawn(Sprite::new(frame).pivot(Vec2::ZERO).at(at - vec2(100.0, 60.0)));
            }
            rig.check(at_once);
            assert_eq!(rig.engine.stats().draws, 1);
        });
    }
}

#[test]
fn saving_a_sheet_changes_the_picture_and_keeps_the_handles() {
    everywhere("reload", (32, 32), |rig| {
        let folder = tempfile::tempdir().unwrap();
        let [sheet, page, dot] = ["a.atlas", "a.png", "dot.png"].map(|it| folder.path().join(it));
        let save = |side: u32, color, names: [&str; 2]| {
            let pixel =
                |x, _| if (x < side) == (names[0] == "panel") { color } else { Color::WHITE };
            Image::from_fn(2 * side, side, pixel).unwrap().save_png(&page).unwrap();
            let region = |i: u32| {
                format!("{}\nbounds:{},0,{side},{side}\nsplit:1,1,1,1", names[i as usize], i * side)
            };
            std::fs::write(&sheet, format!("a.png\n{}\n{}", region(0), region(1))).unwrap();
            flat(side, side, color).save_png(&dot).unwrap();
        };
        save(4, Color::RED, ["panel", "other"]);
        let (atlas, loose) =
            (rig.engine.load(&sheet).unwrap(), rig.engine.load_image(&dot).unwrap());
        let panel = rig.engine.unique::<Assets>().frame(atlas, "panel").unwrap();
        rig.spawn(Sprite::new(panel).nine_slice(Vec2::splat(10.0)).at(vec2(-10.0, 0.0)));
        rig.spawn(Sprite::new(panel).layer(Layer::new(1)).at(vec2(8.0, -8.0)));
        rig.spawn(Sprite::new(loose).layer(Layer::y_sorted(2)).at(vec2(8.0, 8.0)));
        assert_eq!(count(&rig.picture(), Color::RED), 100 + 2 * 16);

        save(10, Color::BLUE, ["other", "panel"]);
        await_count(rig, Color::BLUE, 300);
        assert_eq!(rig.engine.unique::<Assets>().frame(atlas, "panel").unwrap(), panel);
    });
}

#[test]
fn saving_a_tileset_s_image_changes_the_map() {
    let (mut rig, folder) = (Rig::software((8, 8)), tempfile::tempdir().unwrap());
    let [map, image] = ["a.tmx", "a.png"].map(|name| folder.path().join(name));
    let text = r#"<map orientation="orthogonal" width="1" height="1" tilewidth="2" tileheight="2">
        <tileset firstgid="1" tilewidth="2" tileheight="2"><image source="a.png"/></tileset>
        <layer width="1" height="1"><data encoding="csv">1</data></layer></map>"#;
    std::fs::write(&map, text).unwrap();
    flat(2, 2, Color::RED).save_png(&image).unwrap();
    let map = rig.engine.load_map(map).unwrap();
    rig.engine.world.add_entity(map);
    assert_eq!(count(&rig.picture(), Color::RED), 4);
    flat(20, 2, Color::BLUE).save_png(&image).unwrap();
    await_count(&mut rig, Color::BLUE, 4);
}

fn await_count(rig: &mut Rig, color: Color, pixels: usize) {
    // The bound only ends a test that has failed.
    let reloaded = (0..6000).any(|_| {
        std::thread::sleep(Duration::from_millis(20));
        count(&rig.picture(), color) == pixels
    });
    assert!(reloaded, "{}", rig.name);
}
