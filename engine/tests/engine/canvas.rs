//! Immediate drawing.

use bowsprite::prelude::*;
use bowsprite::{ErrorKind, Instances, Turn, Vertex};
use bowsprite_oracle::{Art, Stamp};

use crate::random::{Dice, LAYERS};
use crate::rig::{Rig, count, everywhere, flat, letter};

const LAYER: Layer = Layer::new(0);

#[test]
fn it_interleaves_with_entities() {
    everywhere("canvas", (120, 90), |rig| {
        let mut dice = Dice::new(rig, 80);
        (0..80).for_each(|_| dice.spawn(rig));
        for round in 0..4 {
            rig.oracle.canvas.clear();
            for call in 0..60 {
                let (layer, frame) = (
                    dice.pick(&[LAYERS[0], LAYERS[2], Layer::new(3)]),
                    dice.pick(&dice.frames.clone()),
                );
                let (at, tint) = (dice.pair(-60.0, 50.0), dice.color().with_alpha(0.8));
                let mut to = Rect { min: at, max: at + dice.pair(12.0, 30.0) };
                let mut canvas = rig.engine.unique::<Canvas>();
                match call % 4 {
                    0 => canvas.on(layer).image(frame, to, tint),
                    1 => canvas.on(layer).images(&[frame], &[to], &[tint]).unwrap(),
                    2 => canvas.on(layer).sprite(
                        Sprite::new(frame).at(at).size(to.size()).pivot(Vec2::ZERO).tint(tint),
                    ),
                    _ => {
                        let (places, sizes, tints) = ([to.center()], [to.size()], [tint]);
                        to = Rect::centered(places[0], sizes[0]);
                        let instances =
                            Instances::new(FrameId::WHITE, &places).scales(&sizes).tints(&tints);
                        canvas.on(layer).instances(instances).unwrap();
                    }
                }
                let frame = if call % 4 == 3 { FrameId::WHITE } else { frame };
                rig.oracle.canvas.push((layer, Stamp::over(frame, to, tint)));
            }
            dice.aim(rig);
            rig.check(round);
        }
        assert_eq!(rig.engine.unique::<Canvas>().layer_count(), 3);
    });
}

#[test]
fn a_region_is_its_own_picture() {
    for filter in [Filter::Linear, Filter::Nearest] {
        everywhere("region", (64, 64), |rig| {
            let whole = letter((16, 16), (4, 3), Color::RED);
            for (x, y, width, height) in
                [(5, 4, 4, 5), (0, 0, 8, 9), (3, 6, 13, 10), (10, 0, 3, 4), (0, 0, 4, 16)]
            {
                let cut =
                    Image::from_fn(width, height, |dx, dy| whole.get(x + dx, y + dy).unwrap());
                let cut = rig.image(cut.unwrap(), filter);
                let from = Rect::new(x as f32, y as f32, width as f32, height as f32);
                let to = Rect::new(-25.3, -27.1, 51.0, 49.0);
                rig.oracle.canvas = vec![(LAYER, Stamp::over(cut, to, Color::WHITE))];
                for (turn, trim) in [
                    (None, false),
                    (None, true),
                    (Some(Turn::Clockwise), true),
                    (Some(Turn::CounterClockwise), true),
                ] {
                    let frame = rig.stored(Art::new(whole.clone(), filter), turn, trim);
                    rig.engine
                        .unique::<Canvas>()
                        .on(LAYER)
                        .regions(frame, &[from], &[to], &[Color::WHITE])
                        .unwrap();
                    rig.check(format!("{filter:?} {x} {y} {turn:?} {trim}"));
                }
            }
        });
    }
}

#[test]
fn shapes_cover_their_areas_once() {
    everywhere("shapes", (128, 128), |rig| {
        let mut canvas = rig.engine.unique::<Canvas>();
        let mut pen = canvas.on(LAYER).blend(Blend::Additive);
        pen.circle(vec2(-30.0, -30.0), 25.0, Color::hex(0x400000));
        pen.line(vec2(0.0, 0.0), vec2(30.0, 40.0), 6.0, Color::hex(0x004000));
        pen.rect(Rect::new(-50.0, 20.0, 11.0, 7.0), Color::hex(0x000040));
        drop(canvas);
        let picture = rig.picture();
        let [circle, line, rect, rest] =
            [0x400000, 0x004000, 0x000040, 0].map(|c| count(&picture, Color::hex(c)));
        assert!(
            circle.abs_diff(1963) < 16 && line.abs_diff(300) < 12 && rect == 77,
            "{circle} {line}"
        );
        assert_eq!(circle + line + rect + rest, 128 * 128);
        assert_eq!(rig.engine.stats().draws, 1);
    });
}

#[test]
fn a_mesh_has_its_texture_and_vertex_colours() {
    everywhere("mesh", (64, 64), |rig| {
        let halves =
            Image::from_fn(2, 1, |x, _| if x == 0 { Color::WHITE } else { Color::hex(0xff0000) });
        let frame = rig.image(halves.unwrap(), Filter::Nearest);
        let corner = |uv: Vec2| Vertex {
            position: uv * 64.0 - 32.0,
            uv,
            color: Color::WHITE.lerp(Color::BLACK, uv.y),
        };
        let vertices = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y].map(corner);
        rig.engine
            .unique::<Canvas>()
            .on(LAYER)
            .mesh(frame, &vertices, &[0, 1, 2, 0, 3, 2])
            .unwrap();
        let expected = Image::from_fn(64, 64, |x, y| {
            let light = (255.0 * (63.5 - y as f32) / 64.0).round() as u8;
            if x < 32 { Color::rgb(light, light, light) } else { Color::rgb(light, 0, 0) }
        });
        let picture = rig.picture();
        rig.same(&expected.unwrap(), &picture, 1.0, "gradient");
    });
}

#[test]
fn calls_last_a_frame_unless_the_layer_is_kept() {
    let mut rig = Rig::software((8, 8));
    let dot = |rig: &Rig, x: f32| {
        rig.engine.unique::<Canvas>().on(LAYER).rect(Rect::new(x, 0.0, 1.0, 1.0), Color::RED)
    };
    let dots = |rig: &mut Rig| count(&rig.picture(), Color::RED);
    dot(&rig, 0.0);
    assert_eq!([dots(&mut rig), dots(&mut rig)], [1, 0]);

    rig.engine.unique::<Canvas>().keep(LAYER, true);
    dot(&rig, 0.0);
    assert_eq!(dots(&mut rig), 1);
    dot(&rig, 2.0);
    assert_eq!([dots(&mut rig), dots(&mut rig)], [2, 2]);
    assert_eq!(rig.engine.stats().uploaded_bytes, 0);
    rig.engine.unique::<Canvas>().clear(LAYER);
    assert_eq!(dots(&mut rig), 0);
}

#[test]
fn a_draw_takes_any_number_of_textures() {
    let mut rig = Rig::software((8, 8));
    for _ in 0..100 {
        let frame = rig.image(flat(2, 2, Color::RED), Filter::Linear);
        let mut canvas = rig.engine.unique::<Canvas>();
        canvas.on(LAYER).image(frame, Rect::new(0.0, 0.0, 2.0, 2.0), Color::WHITE);
        canvas.on(LAYER).circle(Vec2::ZERO, 2.0, Color::WHITE);
    }
    assert_eq!(rig.step().draws, 1);
}

#[test]
fn unequal_slices_are_errors_and_draw_nothing() {
    let mut rig = Rig::software((8, 8));
    let mut canvas = rig.engine.unique::<Canvas>();
    let (mut pen, frame, rect) = (canvas.on(LAYER), FrameId::WHITE, Rect::new(0.0, 0.0, 2.0, 2.0));
    let vertex = Vertex { position: Vec2::ZERO, uv: Vec2::ZERO, color: Color::RED };
    for (error, says) in [
        (pen.images(&[frame; 2], &[rect; 3], &[Color::RED; 2]), "2 frames but 3 rectangles"),
        (pen.regions(frame, &[rect; 2], &[rect; 2], &[Color::RED]), "2 sources but 1 tints"),
        (
            pen.instances(Instances::new(frame, &[Vec2::ZERO]).rotations(&[])),
            "1 positions but 0 rotations",
        ),
        (pen.mesh(frame, &[vertex; 3], &[0, 1]), "2 indices"),
        (pen.mesh(frame, &[vertex; 3], &[0, 1, 3]), "index 3"),
    ] {
        let error = error.unwrap_err();
        assert!(error.kind() == ErrorKind::Invalid && error.to_string().contains(says), "{error}");
    }
    drop(canvas);
    assert_eq!(rig.step().draws, 0);
}
