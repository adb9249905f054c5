//! Pixel cameras, and their law: the picture is a whole enlargement of a small one, in which steady
//! motion never goes backwards.

use bowsprite::prelude::*;
use bowsprite::{Fit, Pixels};

use crate::random::{Dice, LAYERS};
use crate::rig::{Rig, STEP, corner_of, count, everywhere, flat, letter};

const STYLES: [Pixels; 3] = [Pixels::Coarse, Pixels::Smooth, Pixels::Fine];

#[test]
fn a_pixel_camera_takes_the_largest_whole_scale_and_agrees_with_the_mouse() {
    everywhere("letterbox", (0, 0), |rig| {
        rig.spawn(Sprite::solid(Color::RED, Vec2::splat(2.0)).at(vec2(13.4, -2.5)));
        rig.camera(|camera| {
            camera.set_resolution(Some(UVec2::new(21, 12)));
            (camera.position, camera.background) = (vec2(10.5, -0.6), Some(Color::GREEN));
        });
        for (size, density, scale, corner) in [
            ((63, 36), 1.0, 3, (0, 0)),
            ((100, 47), 1.5, 3, (18, 5)),
            ((45, 90), 2.0, 2, (1, 33)),
            ((15, 30), 1.0, 1, (0, 9)),
        ] {
            rig.engine.unique::<Screen>().resize(size.0, size.1);
            rig.engine.unique::<Screen>().set_scale(density);
            let picture = rig.check(size.0);
            assert_eq!(corner_of(&picture, Color::GREEN), corner.into());
            assert_eq!(count(&picture, Color::RED), 4 * scale * scale);
            let shown = (size.0 as usize).min(21) * 12;
            assert_eq!(count(&picture, Color::GREEN), (shown - 4) * scale * scale);

            let (screen, cameras) = (rig.engine.unique::<Screen>(), rig.engine.unique::<Cameras>());
            let (camera, place) = (&cameras.main, vec2(12.0, -3.0));
            let point = corner_of(&picture, Color::RED).as_vec2() / density;
            assert!(camera.screen_to_world(&screen, point).abs_diff_eq(place, 1e-4));
            assert!(camera.world_to_screen(&screen, place).abs_diff_eq(point, 1e-4));
            assert!((camera.world_rect(&screen).size().y - 12.0).abs() < 1e-4);
            assert_eq!(camera.position, vec2(10.5, -0.6));
        }
    });
}

#[test]
fn a_pixel_camera_shows_what_the_oracle_does() {
    everywhere("pixel oracle", (130, 100), |rig| {
        let mut dice = Dice::new(rig, 3);
        (0..80).for_each(|_| dice.spawn(rig));
        for round in 0..10 {
            let resolution = UVec2::new(dice.rng.u32(30..70), dice.rng.u32(30..60));
            rig.camera(|camera| {
                camera.set_resolution((round != 3).then_some(resolution));
                (camera.pixels, camera.fit) =
                    (STYLES[round % 3], [Fit::Letterbox, Fit::Fill][round % 2]);
            });
            dice.aim(rig);
            (0..20).for_each(|_| dice.edit(rig));
            rig.check(round);
        }
    });
}

#[test]
fn a_pixel_camera_does_not_jitter() {
    for fixed in [false, true] {
        everywhere("jitter", (150, 100), |rig| {
            let hero = rig.image(flat(31, 31, Color::RED), Filter::Nearest);
            let hero = rig.spawn(Sprite::new(hero).at(vec2(-7.3, -3.1)));
            let props = [(Color::GREEN, vec2(-20.5, 1.3)), (Color::BLUE, vec2(19.49, -7.8))];
            for (color, at) in props {
                rig.spawn(Sprite::solid(color, Vec2::splat(4.0)).at(at).layer(Layer::y_sorted(1)));
            }
            rig.camera(|camera| {
                camera.set_resolution(Some(UVec2::new(72, 48)));
                camera.follow = Some(Follow::new(hero));
            });
            let walk = move |mut sprites: SpritesMut| {
                sprites.get_mut(hero).map(|mut hero| hero.translate(vec2(0.37, 0.16)))
            };
            if fixed { rig.engine.on_fixed(walk) } else { rig.engine.on_update(walk) }.unwrap();
            let mut passed = Vec::new();
            for frame in 0..40 {
                rig.try_step(STEP * [1.0, 0.4, 1.5][frame % 3]).unwrap();
                let picture = rig.screenshot().unwrap();
                let [hero, green, blue] =
                    [Color::RED, Color::GREEN, Color::BLUE].map(|it| corner_of(&picture, it));
                assert_eq!((hero, blue - green), ((45, 20).into(), (78, -18).into()), "{frame}");
                passed.push(green.x);
            }
            assert!(passed.is_sorted_by(|a, b| a >= b) && passed[0] - passed[39] > 24);
        });
    }
}

#[test]
fn a_pixel_camera_stays_in_bounds_and_shakes_by_whole_pixels() {
    let mut rig = Rig::software((64, 48));
    let bounds = Rect::new(-20.0, -15.0, 40.0, 30.0);
    rig.spawn(Sprite::solid(Color::GREEN, bounds.size()));
    rig.spawn(Sprite::solid(Color::RED, Vec2::splat(2.0)).at(vec2(12.0, 9.0)));
    rig.camera(|camera| {
        camera.set_resolution(Some(UVec2::new(16, 12)));
        (camera.position, camera.bounds) = (vec2(70.3, 70.7), Some(bounds));
        camera.shake(3.0, 9.0);
    });
    let corners = (0..20).map(|_| {
        let picture = rig.picture();
        assert_eq!(count(&picture, Color::BLACK), 0);
        corner_of(&picture, Color::RED)
    });
    let corners: Vec<_> = corners.collect();
    assert!(corners.iter().all(|corner| corner % 4 == IVec2::ZERO));
    assert!(corners.iter().any(|corner| *corner != corners[0]));
}

/// Whether the picture is of squares of one colour each, with a corner at `corner`.
fn is_enlarged(picture: &Image, side: u32, corner: UVec2) -> bool {
    let start = |at: u32, corner: u32| at.saturating_sub((at + side - corner) % side);
    let size = picture.size();
    (0..size.y)
        .flat_map(|y| (0..size.x).map(move |x| (x, y)))
        .all(|(x, y)| picture.get(x, y) == picture.get(start(x, corner.x), start(y, corner.y)))
}

/// A map of one tile, which is at `at` while the camera is at the origin.
fn backdrop(color: Color, at: Vec2, parallax: f32, layer: Layer) -> Tilemap {
    let mut map = Tilemap::new(TileGrid::orthogonal(2, 2)).unwrap();
    let tile = map.add_tile(FrameId::WHITE).unwrap();
    let own = map.add_layer("far");
    own.set(IVec2::ZERO, tile).unwrap();
    (own.tint, own.offset, own.parallax, own.layer) = (color, at, Vec2::splat(parallax), layer);
    map
}

#[test]
fn all_that_a_pixel_camera_shows_is_on_one_grid() {
    everywhere("grid", (160, 120), |rig| {
        let mut dice = Dice { spread: 20.0, ..Dice::new(rig, 8) };
        (0..30).for_each(|_| dice.spawn(rig));
        rig.engine.world.add_entity(backdrop(Color::RED, vec2(3.3, -9.6), 0.37, Layer::new(9)));
        for round in 0..9 {
            let (style, position) = (STYLES[round % 3], dice.pair(-9.0, 9.0));
            rig.camera(|camera| {
                camera.set_resolution(Some(uvec2(40, 30)));
                (camera.pixels, camera.position) = (style, position);
            });
            let mut canvas = rig.engine.unique::<Canvas>();
            let mut pen = canvas.on(dice.pick(&LAYERS));
            pen.line(dice.pair(-20.0, 20.0), dice.pair(-20.0, 20.0), 1.3, Color::GREEN);
            pen.circle(dice.pair(-9.0, 9.0), 4.4, Color::BLUE);
            pen.text("Ag", dice.pair(-9.0, 9.0), TextStyle::new(dice.number(6.0, 20.0)));
            drop(canvas);
            let shift =
                if style == Pixels::Smooth { -(position * 4.0).round() } else { Vec2::ZERO };
            // The smooth camera's backdrop has a grid of its own.
            for map in (&mut rig.engine.world.borrow::<ViewMut<Tilemap>>().unwrap()).iter() {
                map.layers_mut()[0].visible = style != Pixels::Smooth;
            }
            let corner = shift.rem_euclid(Vec2::splat(4.0)).as_uvec2();
            assert_eq!(
                is_enlarged(&rig.picture(), 4, corner),
                style != Pixels::Fine,
                "{}, {round}",
                rig.name
            );
        }
    });
}

#[test]
fn a_pixel_camera_smooths_only_the_images_that_ask_for_it() {
    everywhere("filter", (90, 90), |rig| {
        let art =
            Image::from_fn(7, 7, |x, y| [Color::RED, Color::BLUE][(x + y) as usize % 2]).unwrap();
        let atlases = [Atlas::image(art.clone()), Atlas::image(art).filter(Filter::Linear)];
        let frames = atlases.map(|atlas| {
            let atlas = rig.engine.add_atlas(atlas).unwrap();
            rig.engine.unique::<Assets>().frame_at(atlas, 0).unwrap()
        });
        rig.camera(|camera| camera.set_resolution(Some(uvec2(30, 30))));
        for (frame, is_sharp) in frames.into_iter().zip([true, false]) {
            let id = rig.spawn(Sprite::new(frame).rotation(0.6).scale(Vec2::splat(1.5)));
            let bar = Rect::new(-13.3, -14.5, 7.0, 7.0);
            rig.engine.unique::<Canvas>().on(Layer::new(0)).image(frame, bar, Color::WHITE);
            let picture = rig.picture();
            let pure = [Color::RED, Color::BLUE, Color::BLACK].map(|color| count(&picture, color));
            assert_eq!(pure.iter().sum::<usize>() == 90 * 90, is_sharp, "{}", rig.name);
            rig.engine.world.delete_entity(id);
        }
    });
}

#[test]
fn a_pixel_font_is_hard_at_any_size_from_its_own_up() {
    everywhere("hard text", (180, 90), |rig| {
        rig.camera(|camera| camera.set_resolution(Some(uvec2(60, 30))));
        let mut minimap = Camera::default();
        (minimap.zoom, minimap.position) = (0.1, Vec2::splat(9000.0));
        rig.engine.unique::<Cameras>().add(minimap);
        for (size, outline) in [(8.0, 0.0), (10.0, 0.0), (13.7, 1.0), (16.0, 1.0)] {
            let style = TextStyle::new(size).outline(outline, Color::BLUE);
            rig.engine.unique::<Canvas>().on(Layer::new(0)).text("Hog", vec2(-20.3, -9.6), style);
            let picture = rig.picture();
            let pure =
                [Color::WHITE, Color::BLUE, Color::BLACK].map(|color| count(&picture, color));
            assert!(pure[0] > 300 && pure.iter().sum::<usize>() == 180 * 90, "{size}: {pure:?}");
        }
    });
}

#[test]
fn a_pixel_camera_blends_with_the_cameras_under_it_and_draws_into_a_target() {
    everywhere("stacked", (96, 72), |rig| {
        let mut dice = Dice { spread: 14.0, ..Dice::new(rig, 4) };
        rig.engine.unique::<Screen>().background = Color::hex(0x8090a0);
        (0..40).for_each(|_| dice.spawn(rig));
        rig.camera(|camera| camera.layers = LayerMask::only(LAYERS[..2].iter().copied()));
        let mut over = Camera::default();
        over.set_resolution(Some(uvec2(32, 24)));
        over.layers = LayerMask::only(LAYERS[2..].iter().copied());
        let id = rig.engine.unique::<Cameras>().add(over.clone());
        for blend in [Blend::Multiply, Blend::Screen, Blend::Additive] {
            let at = dice.pair(-9.0, 9.0);
            rig.spawn(
                Sprite::solid(Color::hex(0x60c080), vec2(12.0, 8.0))
                    .at(at)
                    .blend(blend)
                    .layer(LAYERS[4]),
            );
        }
        rig.check("over another");

        rig.engine.unique::<Cameras>().remove(id).unwrap();
        over.background = Some(Color::GREEN);
        rig.camera(|camera| *camera = over);
        let direct = rig.check("alone");
        let target =
            rig.engine.unique::<Assets>().add_target(uvec2(96, 72), Filter::Nearest).unwrap();
        rig.camera(|camera| camera.target = Some(target));
        let shown = Sprite::new(target.frame()).pivot(Vec2::ZERO).layer(Layer::new(0).on_screen());
        rig.engine.world.add_entity(shown);
        let through = rig.screenshot().unwrap();
        rig.same(&direct, &through, 0.0, "through a target");
    });
}

#[test]
fn a_filling_camera_has_even_pixels_up_to_every_edge() {
    everywhere("fill", (0, 0), |rig| {
        let checks = Image::from_fn(90, 90, |x, y| [Color::RED, Color::BLUE][(x + y) as usize % 2]);
        let checks = rig.image(checks.unwrap(), Filter::Nearest);
        rig.spawn(Sprite::new(checks));
        rig.camera(|camera| {
            camera.set_resolution(Some(uvec2(16, 9)));
            (camera.fit, camera.bounds) = (Fit::Fill, Some(Rect::new(-45.0, -45.0, 90.0, 90.0)));
        });
        for (size, side, to) in [((64, 36), 4, 0.0), ((79, 47), 4, 99.0), ((55, 101), 3, -99.0)] {
            rig.engine.unique::<Screen>().resize(size.0, size.1);
            rig.camera(|camera| camera.position = Vec2::splat(to));
            let picture = rig.picture();
            assert_eq!(count(&picture, Color::BLACK), 0, "{size:?}");
            let mut corners = (0..side * side).map(|i| uvec2(i % side, i / side));
            assert!(corners.any(|corner| is_enlarged(&picture, side, corner)), "{size:?}");
        }
    });
}

#[test]
fn parallax_moves_in_whole_pixels_of_the_art_or_of_the_screen() {
    for (style, unit) in [(Pixels::Coarse, 4), (Pixels::Smooth, 1)] {
        everywhere("parallax", (160, 40), |rig| {
            rig.engine.world.add_entity(backdrop(
                Color::RED,
                vec2(10.0, -3.0),
                0.3,
                Layer::new(-1),
            ));
            rig.engine.world.add_entity(backdrop(Color::BLUE, vec2(15.0, 3.0), 1.4, Layer::new(1)));
            rig.spawn(Sprite::solid(Color::GREEN, Vec2::splat(2.0)).at(vec2(12.0, 0.0)));
            let places: Vec<_> = (0..40)
                .map(|frame| {
                    rig.camera(|camera| {
                        camera.set_resolution(Some(uvec2(40, 10)));
                        (camera.pixels, camera.position.x) = (style, frame as f32 * 0.3);
                    });
                    let picture = rig.picture();
                    [Color::RED, Color::GREEN, Color::BLUE]
                        .map(|color| corner_of(&picture, color).x)
                })
                .collect();
            for (layer, parallax) in [0.3, 1.0, 1.4].into_iter().enumerate() {
                let steps =
                    Vec::from_iter(places.windows(2).map(|pair| pair[0][layer] - pair[1][layer]));
                assert!(steps.iter().all(|step| *step >= 0 && step % unit == 0), "{steps:?}");
                assert!(
                    style == Pixels::Coarse || steps.iter().all(|step| *step <= 2),
                    "{steps:?}"
                );
                let moved = steps.iter().sum::<i32>() as f32;
                assert!(
                    (moved - 39.0 * 0.3 * 4.0 * parallax).abs() <= 1.5 * unit as f32,
                    "{steps:?}"
                );
            }
        });
    }
}

#[test]
fn a_lagging_camera_holds_its_walker_still_and_never_goes_back() {
    let mut rng = fastrand::Rng::with_seed(8);
    for case in 0..120 {
        let speed = rng.choice([7.0, 45.0, 90.0, 100.0, 133.3, 420.0]).unwrap()
            * rng.choice([1.0, -1.0]).unwrap();
        let (lag, rate) =
            (rng.choice([0.03, 0.1, 0.25]).unwrap(), rng.choice([30, 60, 144]).unwrap());
        let (is_fixed, unevenness, style) =
            (rng.bool(), rng.choice([0.0, 0.4]).unwrap(), STYLES[case % 3]);
        let mut engine = Engine::new();
        let hero = engine.world.add_entity(Sprite::empty().at(vec2(rng.f32() * 9.0, 0.0)));
        let mut camera = Camera::default();
        camera.set_resolution(Some(uvec2(320, 180)));
        (camera.follow, camera.pixels) =
            (Some(Follow::new(hero).lag(lag).offset(vec2(0.3, 0.0))), style);
        engine.unique::<Cameras>().main = camera;
        let walk = move |time: UniqueView<Time>, mut sprites: SpritesMut| {
            let way = if time.elapsed < 6.0 { speed * time.delta } else { 0.0 };
            sprites.get_mut(hero).map(|mut hero| hero.translate(vec2(way, 0.0)))
        };
        if is_fixed { engine.on_fixed(walk) } else { engine.on_update(walk) }.unwrap();

        let (mut heroes, mut origins) = (Vec::new(), Vec::new());
        while engine.unique::<Time>().elapsed < 10.0 {
            engine.step((1.0 + unevenness * (rng.f64() - 0.5)) / f64::from(rate)).unwrap();
            let (cameras, screen) = (engine.unique::<Cameras>(), engine.unique::<Screen>());
            let on_screen =
                |place| cameras.main.world_to_screen(&screen, place).x.round() * speed.signum();
            let hero = on_screen(engine.sprites().drawn_position(hero).unwrap());
            heroes.push((engine.unique::<Time>().elapsed, hero));
            origins.push(on_screen(Vec2::ZERO));
        }
        let case = format!(
            "{speed} px/s, lag {lag}, {rate} fps ±{unevenness}, fixed: {is_fixed}, {style:?}"
        );
        let settled =
            Vec::from_iter(heroes.iter().filter(|it| (3.0..5.9).contains(&it.0)).map(|it| it.1));
        assert!(settled.is_sorted() || settled.iter().rev().is_sorted(), "{case}: {settled:?}");
        assert!(origins[rate as usize..].iter().rev().is_sorted(), "{case}: {origins:?}");
        assert_eq!(heroes.last().unwrap().1.abs(), 640.0, "{case}");
    }
}

#[test]
fn the_canvas_rounds_as_a_sprite_does() {
    everywhere("halves", (120, 40), |rig| {
        let frame = rig.image(letter((6, 10), (0, 0), Color::RED), Filter::Nearest);
        let id = rig.spawn(Sprite::new(frame).pivot(Vec2::ZERO).at(vec2(-29.0, -2.0)));
        rig.camera(|camera| camera.set_resolution(Some(uvec2(60, 20))));
        let walk = move |time: UniqueView<Time>,
                         mut sprites: SpritesMut,
                         mut canvas: UniqueViewMut<Canvas>| {
            let mut sprite = sprites.get_mut(id).unwrap();
            sprite.translate(vec2(90.0 * time.delta, 0.0));
            let at = sprite.position();
            canvas.on(Layer::new(1)).rect(Rect::new(at.x, at.y - 4.0, 6.0, 2.0), Color::GREEN);
        };
        rig.engine.on_update(walk).unwrap();
        for frame in 0..30 {
            let picture = rig.picture();
            let gap = corner_of(&picture, Color::RED) - corner_of(&picture, Color::GREEN);
            assert_eq!(gap, ivec2(0, 8), "{}, {frame}", rig.name);
        }
    });
}

#[test]
fn a_walker_on_a_platform_never_steps_back_and_a_part_keeps_its_distance() {
    let mut engine = Engine::new();
    engine.unique::<Cameras>().main.set_resolution(Some(uvec2(320, 180)));
    let platform = engine.world.add_entity(Sprite::empty().scale(Vec2::splat(8.0)));
    let [hero, mast] = [0.0, 2.55].map(|x| {
        engine.world.add_entity((Sprite::empty().at(vec2(x, 0.0)), Parent::new(platform)))
    });
    let walk = move |time: UniqueView<Time>, mut sprites: SpritesMut| {
        sprites.get_mut(platform)?.translate(vec2(-20.0 * time.delta, 0.0));
        sprites.get_mut(hero).map(|mut it| it.translate(vec2(45.0 / 8.0 * time.delta, 0.0)))
    };
    engine.on_fixed(walk).unwrap();
    let places = (0..400).map(|_| {
        engine.step(1.0 / 144.0).unwrap();
        let [platform, hero, mast] =
            [platform, hero, mast].map(|id| engine.sprites().drawn_position(id).unwrap().x);
        assert_eq!(mast - platform, 20.0);
        hero
    });
    let places = Vec::from_iter(places);
    assert!(places.is_sorted() && places[399] == 69.0, "{places:?}");
}

#[test]
fn props_keep_their_distance_as_the_camera_pans_at_any_zoom() {
    for zoom in [0.5, 1.5] {
        let mut rig = Rig::software((160, 40));
        for (color, x) in [(Color::RED, -4.0), (Color::BLUE, 17.0)] {
            rig.spawn(Sprite::solid(color, Vec2::splat(4.0)).at(vec2(x, 0.0)));
        }
        let gaps = Vec::from_iter((0..8).map(|x| {
            rig.camera(|camera| {
                camera.set_resolution(Some(uvec2(80, 20)));
                (camera.zoom, camera.position.x) = (zoom, x as f32);
            });
            let picture = rig.picture();
            corner_of(&picture, Color::BLUE).x - corner_of(&picture, Color::RED).x
        }));
        assert_eq!(gaps, [gaps[0]; 8], "{zoom}");
    }
}
