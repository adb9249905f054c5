//! Nothing that a game passes in panics, or harms another sprite.

use bowsprite::prelude::*;
use bowsprite::{ErrorKind, PixelRect, Region};

use crate::random::LAYERS;
use crate::rig::{Rig, STEP, count, everywhere, flat};

#[track_caller]
fn fails<T>(result: Result<T, Error>, kind: ErrorKind, says: &[&str]) {
    let error = result.err().expect("it should fail");
    assert!(
        error.kind() == kind && says.iter().all(|part| error.to_string().contains(part)),
        "{error}"
    );
}

#[test]
fn bad_assets_are_named_with_their_numbers() {
    let mut engine = Engine::new();
    let image = || flat(10, 6, Color::RED);
    let ship = include_bytes!("../../../assets/ship.png");
    fails(engine.add_image(b"not a picture"), ErrorKind::Decode, &[]);
    fails(engine.add_image(&ship[..ship.len() / 2]), ErrorKind::Decode, &[]);
    fails(Image::from_fn(70_000, 1, |_, _| Color::RED), ErrorKind::Limit, &["70000"]);
    fails(Atlas::grid(image(), Grid::new(0, 3)), ErrorKind::Invalid, &["0 columns"]);
    fails(Atlas::grid(image(), Grid::new(3, 2)), ErrorKind::Invalid, &["3 columns", "10x6"]);
    let outside = Region::new("foot", PixelRect::new(8, 0, 4, 4));
    fails(
        engine.add_atlas(Atlas::regions(image(), [outside])),
        ErrorKind::Invalid,
        &["foot", "4x4 at (8, 0)", "10x6"],
    );
    let atlas = engine.add_atlas(Atlas::image(image())).unwrap();
    fails(engine.unique::<Assets>().frame(atlas, "hat"), ErrorKind::NotFound, &["hat"]);
    fails(engine.unique::<Assets>().frame_at(atlas, 5), ErrorKind::NotFound, &["5"]);
    assert_eq!(engine.unique::<Assets>().atlas_count(), 1);
}

#[test]
fn a_grid_has_its_margin_and_spacing() {
    let mut rig = Rig::software((8, 8));
    let grid = Grid::new(2, 2).margin(2).spacing(1);
    fails(Atlas::grid(flat(14, 9, Color::RED), grid), ErrorKind::Invalid, &["margin of 2"]);
    let page = Image::from_fn(11, 9, |x, y| {
        if (6..9).contains(&x) && (5..7).contains(&y) { Color::GREEN } else { Color::RED }
    });
    let atlas = rig.engine.add_atlas(Atlas::grid(page.unwrap(), grid).unwrap()).unwrap();
    let last = rig.engine.unique::<Assets>().frame_at(atlas, 3).unwrap();
    rig.spawn(Sprite::new(last).pivot(Vec2::ZERO));
    assert_eq!(count(&rig.picture(), Color::GREEN), 6);
}

#[test]
fn a_number_that_is_not_finite_hides_only_its_sprite() {
    everywhere("not finite", (32, 32), |rig| {
        for (layer, y) in LAYERS.into_iter().zip([-12.0, -6.0, 0.0, 6.0, 12.0]) {
            let good =
                |x| Sprite::solid(Color::GREEN, Vec2::splat(2.0)).at(vec2(x, y)).layer(layer);
            let bad = good(0.0).tint(Color::RED);
            rig.spawn(good(-4.0).depth(f32::NAN));
            for number in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY] {
                let (x, y) = (vec2(number, 1.0), vec2(1.0, number));
                rig.engine.spawn_all([
                    bad.at(x),
                    bad.at(y),
                    bad.size(x),
                    bad.scale(y),
                    bad.pivot(x),
                    bad.rotation(number),
                ]);
                let mut canvas = rig.engine.unique::<Canvas>();
                canvas.keep(layer, true);
                canvas.on(layer).rect(Rect { min: x, max: Vec2::splat(5.0) }, Color::RED);
                canvas.on(layer).circle(Vec2::ZERO, number, Color::RED);
                canvas.on(layer).line(x, y, 2.0, Color::RED);
                canvas.on(layer).region(
                    FrameId::WHITE,
                    Rect { min: x, max: y },
                    Rect::new(0.0, 0.0, 3.0, 3.0),
                    Color::RED,
                );
                canvas.on(layer).sprite(bad.at(y));
            }
            rig.spawn(good(4.0).depth(f32::INFINITY));
        }
        for position in [Vec2::ZERO, Vec2::ONE] {
            rig.camera(|camera| camera.position = position);
            let picture = rig.check(position);
            assert_eq!(
                [Color::GREEN, Color::BLACK].map(|c| count(&picture, c)),
                [40, 32 * 32 - 40]
            );
        }
    });
}

#[test]
fn a_screen_of_no_size_draws_nothing_and_recovers() {
    everywhere("no size", (16, 16), |rig| {
        let id = rig.spawn(Sprite::solid(Color::RED, Vec2::splat(4.0)));
        rig.step();
        for (width, height) in [(0, 0), (16, 0), (0, 16)] {
            rig.engine.unique::<Screen>().resize(width, height);
            rig.engine.sprites().get_mut(id).unwrap().translate(Vec2::ONE);
            assert_eq!(rig.step().draws, 0);
            fails(rig.screenshot(), ErrorKind::Invalid, &["screenshot"]);
        }
        rig.engine.unique::<Screen>().resize(1 << 20, 16);
        fails(rig.try_step(STEP), ErrorKind::Limit, &["1048576x16"]);
        rig.engine.unique::<Screen>().resize(16, 16);
        assert_eq!(count(&rig.check("after"), Color::RED), 16);
    });
}

#[test]
fn a_broken_camera_is_reported_and_recovers() {
    let mut rig = Rig::software((16, 16));
    rig.spawn(Sprite::solid(Color::RED, Vec2::splat(4.0)));
    rig.camera(|camera| camera.zoom = f32::NAN);
    fails(rig.try_step(STEP), ErrorKind::Invalid, &["zoom NaN"]);
    for zoom in [0.0, 1e-38, 1e38, -1.0] {
        rig.camera(|camera| camera.zoom = zoom);
        rig.step();
    }
    assert_eq!(count(&rig.picture(), Color::RED), 16);
}

#[test]
fn a_stale_handle_is_an_error_and_never_another_picture() {
    everywhere("stale", (16, 16), |rig| {
        let old = rig.image(flat(4, 4, Color::GREEN), Filter::Linear);
        let clip = rig.engine.add_clip(Clip::new([old], 10.0)).unwrap();
        let ids = rig
            .engine
            .spawn_all([Sprite::new(old), Sprite::animated(clip).layer(Layer::y_sorted(1))]);
        assert_eq!(count(&rig.picture(), Color::GREEN), 16);
        assert_eq!(rig.engine.sprites().count_in(old.atlas()), 2);

        rig.engine.unique::<Assets>().remove(old.atlas()).unwrap();
        let new = rig.image(flat(4, 4, Color::RED), Filter::Linear);
        rig.engine.add_clip(Clip::new([new], 10.0)).unwrap();
        fails(rig.try_step(STEP), ErrorKind::Stale, &["1 sprites"]);
        assert_eq!(rig.engine.sprites().get(ids[1]).unwrap().frame(), None);
        assert_eq!(count(&rig.picture(), Color::BLACK), 256);

        rig.engine.spawn_all([Sprite::new(old), Sprite::animated(clip)]);
        fails(rig.try_step(STEP), ErrorKind::Stale, &["2 sprites"]);
        assert_eq!(count(&rig.screenshot().unwrap(), Color::BLACK), 256);
        rig.engine.unique::<Canvas>().on(Layer::new(0)).sprite(Sprite::new(old));
        fails(rig.try_step(STEP), ErrorKind::Stale, &["canvas"]);
        assert_eq!(count(&rig.screenshot().unwrap(), Color::BLACK), 256);
        fails(rig.engine.unique::<Assets>().frame_size(old), ErrorKind::Stale, &[]);
        fails(rig.engine.unique::<Assets>().remove(old.atlas()), ErrorKind::Stale, &[]);
    });
}
