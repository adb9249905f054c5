//! Text in the default font: its picture, its layout and its costs. And the overlay.

use bowsprite::prelude::*;
use bowsprite::{InputEvent, Instances};

use crate::rig::{Rig, STEP, count, everywhere};

const LAYER: Layer = Layer::new(0);
const SMALL: TextStyle = TextStyle::new(8.0);

pub fn write(rig: &Rig, text: impl std::fmt::Display, at: Vec2, style: TextStyle) {
    rig.engine.unique::<Canvas>().on(LAYER).text(text, at, style);
}

/// For the tests that fill the glyph atlas with texts out of view.
pub fn stop_culling(engine: &Engine) {
    engine.unique::<bowsprite::Settings>().culling = false;
}

/// A line for each row that has ink, with `#` for white, from the first column that has ink.
pub fn sketch(picture: &Image) -> String {
    let rows = picture.pixels().chunks(picture.size().x as usize);
    let rows: Vec<_> = rows.filter(|row| row.iter().any(|pixel| *pixel != Color::BLACK)).collect();
    let left = rows.iter().filter_map(|row| row.iter().position(|pixel| *pixel != Color::BLACK));
    let left = left.min().unwrap_or(0);
    let sign = |pixel: &Color| match *pixel {
        Color::BLACK => ' ',
        Color::WHITE => '#',
        _ => '+',
    };
    let line = |row: &&[Color]| row[left..].iter().map(sign).collect::<String>();
    rows.iter().map(|row| format!("\n{}", line(row).trim_end())).collect()
}

pub fn measure(rig: &Rig, text: &str, style: TextStyle) -> Vec2 {
    rig.engine.unique::<Assets>().measure_text(text, style).unwrap()
}

pub fn shot(rig: &mut Rig, text: &str, at: Vec2, style: TextStyle) -> Image {
    write(rig, text, at, style);
    rig.picture()
}

/// Around the pixels that are not black, from the centre of the screen.
pub fn ink(picture: &Image) -> Rect {
    let (size, pixels) = (picture.size(), (0..).zip(picture.pixels()));
    let inked = pixels.filter(|(_, pixel)| **pixel != Color::BLACK);
    let places = inked.map(|(i, _)| UVec2::new(i % size.x, i / size.x).as_vec2());
    let (min, max) = places.fold((Vec2::MAX, Vec2::MIN), |(a, b), at| (a.min(at), b.max(at + 1.0)));
    Rect { min: min - (size / 2).as_vec2(), max: max - (size / 2).as_vec2() }
}

#[test]
fn letters_are_kerned_and_a_missing_one_is_a_box() {
    let expected = "
######      #####
  ##        #   #
  ##   ###  #   #
  ##  ## ## #   #
  ##  ## ## #   #
  ##  ## ## #   #
  ##   ###  #####";
    everywhere("letters", (40, 20), |rig| {
        let picture = shot(rig, "\u{feff}To字", vec2(-15.3, -7.6), SMALL);
        assert_eq!(sketch(&picture), expected, "{}", rig.name);
    });
}

#[test]
fn the_default_font_has_every_letter_of_latin_1_and_of_central_europe() {
    let mut rig = Rig::software((16, 16));
    let missing = shot(&mut rig, "字", Vec2::splat(-6.0), SMALL);
    let latin = ('!'..='~').chain('¡'..='¬').chain('®'..='ÿ');
    for letter in latin.chain("ČĎĚŇŘŠŤŮŽďťůĄĆĘŁŃŚŹŻłŐŰĂȘȚĞİıŞŒœ€…←♥".chars())
    {
        let picture = shot(&mut rig, &letter.to_string(), Vec2::splat(-6.0), SMALL);
        assert!(picture != missing && count(&picture, Color::WHITE) > 0, "{letter}");
    }
}

#[test]
fn lines_break_where_a_reader_expects() {
    let mut rig = Rig::software((200, 120));
    for (text, fits, lines) in [
        ("one two three", "one two", "one two\nthree"),
        ("one   two", "one ", "one\ntwo"),
        ("well-known", "known-", "well-\nknown"),
        ("at -5", "at -", "at\n-5"),
        ("a 10\u{a0}km", "10 km", "a\n10 km"),
        ("oooooooo", "ooo", "ooo\nooo\noo"),
        ("ab", "", "a\nb"),
        ("字字字。字", "字字字", "字字\n字。字"),
        ("字字字“字”字", "字字字“", "字字字\n“字”字"),
        ("“字”“字”", "“字”“", "“字”\n“字”"),
        ("“字字”字", "“字字”", "“字字”\n字"),
        ("字。字", "", "字。\n字"),
        ("字ーーーーーー", "字字字字", "字ーーー\nーーー"),
        ("가 가가가", "가 가가", "가\n가가가"),
        ("oo oo !", "oo oo", "oo\noo !"),
        ("a and/or", "a and/", "a and/\nor"),
        ("a oo\u{ad}oo", "a ooo", "a\noooo"),
        ("ooo\u{200b}oo", "oooo", "ooo\noo"),
        ("a\r\nb\rc\n\nd", "abcd", "a\nb\nc\n\nd"),
    ] {
        let (at, plain) = (vec2(0.0, -50.0), SMALL.align(Align::Top));
        let wrapped = plain.wrap(measure(&rig, fits, SMALL).x);
        assert_eq!(measure(&rig, text, wrapped), measure(&rig, lines, plain), "{text}");
        let expected = sketch(&shot(&mut rig, lines, at, plain));
        assert_eq!(sketch(&shot(&mut rig, text, at, wrapped)), expected, "{text}");
    }
    assert_eq!(measure(&rig, "", SMALL), vec2(0.0, 11.0));
    assert_eq!(measure(&rig, "H\tH\n", SMALL.size(16.0).line_spacing(2.0)), vec2(46.0, 66.0));
}

#[test]
fn the_aligned_point_of_the_measured_box_lies_at_the_position() {
    use Align::*;
    let (mut rig, style) = (Rig::software((100, 100)), SMALL.size(16.0));
    let size = measure(&rig, "HH\nHH", style);
    assert_eq!(size, vec2(28.0, 44.0));
    let aligns = [TopLeft, Top, TopRight, Left, Center, Right, BottomLeft, Bottom, BottomRight];
    for (i, align) in aligns.into_iter().enumerate() {
        let corner = -size * vec2((i % 3) as f32, (i / 3) as f32) / 2.0;
        // Over a capital is room for an accent, and under it for a tail.
        let expected = Rect::new(corner.x, corner.y + 4.0, 26.0, 36.0);
        assert_eq!(ink(&shot(&mut rig, "HH\nHH", Vec2::ZERO, style.align(align))), expected);
    }
    assert_eq!(ink(&shot(&mut rig, "H", Vec2::ZERO, style.align(BaselineLeft))).max.y, 0.0);
}

#[test]
fn an_outline_and_a_shadow_lie_under_all_the_letters() {
    let mut rig = Rig::software((40, 30));
    let style = SMALL.outline(2.0, Color::RED).shadow(vec2(0.0, 3.0), Color::BLUE);
    let [plain, dressed] = [SMALL, style].map(|style| shot(&mut rig, "HH", -Vec2::ONE, style));
    assert_eq!(count(&dressed, Color::WHITE), count(&plain, Color::WHITE));
    let Rect { min, max } = ink(&plain);
    assert_eq!(ink(&dressed), Rect { min: min - 2.0, max: max + vec2(2.0, 5.0) });
    assert_eq!(count(&dressed, Color::BLUE), 17 * 3);
}

#[test]
fn zoom_and_scale_give_the_picture_of_a_larger_size() {
    everywhere("zoom", (160, 80), |rig| {
        for (zoom, scale) in [(2.0, 1.0), (1.0, 1.5), (1.25, 2.0), (4.54, 1.0), (0.7, 1.0)] {
            let draw = |rig: &mut Rig, zoom: f32, scale: f32, size: f32| {
                rig.camera(|camera| camera.zoom = zoom);
                rig.engine.unique::<Screen>().set_scale(scale);
                shot(rig, "Ag1", Vec2::ZERO, SMALL.size(size))
            };
            let expected = draw(rig, 1.0, 1.0, 8.0 * zoom * scale);
            let found = draw(rig, zoom, scale, 8.0);
            rig.same(&expected, &found, 0.0, format_args!("{zoom} x {scale}"));
        }
    });
}

#[test]
fn texts_keep_their_place_among_the_other_calls_whether_few_or_many() {
    everywhere("order", (60, 30), |rig| {
        let mut draw = |repeats: usize| {
            let mut canvas = rig.engine.unique::<Canvas>();
            let mut pen = canvas.on(LAYER);
            for (turn, color) in [Color::RED, Color::GREEN, Color::BLUE].into_iter().enumerate() {
                let at = vec2(turn as f32 * 5.0 - 25.0, -10.0);
                (0..repeats).for_each(|_| pen.text("HO HO", at, SMALL.size(16.0).color(color)));
                let (places, scales) = ([at + 9.0], [Vec2::splat(4.0)]);
                match turn {
                    0 => pen.rect(Rect::new(-30.0, -2.0, 60.0, 2.0), Color::WHITE),
                    _ => pen
                        .instances(Instances::new(FrameId::WHITE, &places).scales(&scales))
                        .unwrap(),
                }
            }
            drop(canvas);
            rig.picture()
        };
        let (few, many) = (draw(1), draw(300));
        rig.same(&few, &many, 0.0, "300 times");
        assert_eq!(few.get(5, 13), Some(Color::WHITE));
        assert_eq!(few.get(10, 13), Some(Color::GREEN));
    });
}

#[test]
fn five_thousand_changing_numbers_take_one_draw_and_a_hud_takes_another() {
    let (mut engine, style) = (Engine::new(), SMALL.outline(1.0, Color::BLACK));
    for frame in 0..3 {
        let mut canvas = engine.unique::<Canvas>();
        for i in 0..5000 {
            canvas.on(LAYER).text(1000 + i + frame, vec2(i as f32 / 10.0, 0.0), style);
        }
        for i in 0..20 {
            let mut pen = canvas.on(Layer::new(1));
            pen.rect(Rect::new(0.0, i as f32, 9.0, 9.0), Color::RED);
            pen.text(i, Vec2::ZERO, style);
        }
        drop(canvas);
        engine.step(STEP).unwrap();
        assert_eq!(engine.stats().draws, 2);
    }
    assert_eq!(engine.stats().uploaded_bytes, 5000 * 8 * 32 + (20 + 30 * 2) * 128);
}

#[test]
fn kept_text_uploads_nothing_and_follows_the_zoom() {
    let mut rig = Rig::software((80, 40));
    let larger = shot(&mut rig, "Kept", Vec2::ZERO, SMALL.size(12.0));
    rig.engine.unique::<Canvas>().keep(LAYER, true);
    shot(&mut rig, "Kept", Vec2::ZERO, SMALL);
    rig.camera(|camera| camera.position.x = 0.4);
    assert_eq!(rig.step().uploaded_bytes, 0);
    rig.camera(|camera| (camera.position.x, camera.zoom) = (0.0, 1.5));
    assert!(rig.picture() == larger);
}

#[test]
fn the_glyph_atlas_is_bounded_and_earlier_text_stays_intact() {
    everywhere("runaway", (120, 60), |rig| {
        let (kept, style) = (Layer::new(1), SMALL.size(13.0));
        stop_culling(&rig.engine);
        rig.engine.unique::<Canvas>().keep(kept, true);
        rig.engine.unique::<Canvas>().on(kept).text("kept", vec2(-50.0, 0.0), style);
        let expected = shot(rig, "first 0123", vec2(-50.0, -20.0), style);
        // Enough in all to overfill the largest atlas, and it grows within the first frame.
        for frame in 0..4 {
            write(rig, "first 0123", vec2(-50.0, -20.0), style);
            for size in 8..=128 {
                let letters = (0..4).filter_map(|i| char::from_u32(48 + frame * 4 + i));
                let style = SMALL.size(size as f32 + 0.5).outline(1.0, Color::RED);
                write(rig, String::from_iter(letters), Vec2::splat(500.0), style);
                write(rig, size, Vec2::splat(500.0), style.size(size as f32 / 2.0));
            }
            let found = rig.picture();
            rig.same(&expected, &found, 0.0, frame);
            assert!(rig.engine.stats().gpu_bytes < 2048 * 2048 * 4 + (2 << 20));
        }
    });
}

#[test]
fn more_glyphs_than_the_atlas_holds_are_all_drawn_and_sharpness_comes_back() {
    let (mut rig, style) = (Rig::software((200, 100)), SMALL.size(45.0).align(Align::Center));
    stop_culling(&rig.engine);
    let sharp = shot(&mut rig, "HUD", Vec2::ZERO, style);
    let letters = String::from_iter('!'..='~');
    for size in 30..63 {
        write(
            &rig,
            &letters,
            Vec2::splat(500.0),
            SMALL.size(size as f32 + 0.3).outline(4.0, Color::RED),
        );
    }
    let crowded = shot(&mut rig, "HUD", Vec2::ZERO, style);
    let (found, expected) = (ink(&crowded), ink(&sharp));
    assert!(
        crowded != sharp
            && found.min.distance(expected.min) + found.max.distance(expected.max) < 8.0
    );
    assert!(shot(&mut rig, "HUD", Vec2::ZERO, style) == sharp);
}

#[test]
fn a_negative_or_endless_number_is_no_error_and_harms_no_other_text() {
    let mut rig = Rig::software((60, 60));
    let mut draw = |style: TextStyle| {
        write(&rig, "a b\nc", Vec2::ZERO, style);
        (shot(&mut rig, "ok", Vec2::splat(-25.0), SMALL), measure(&rig, "a b\nc", style))
    };
    let (red, unseen) = (Color::RED, draw(SMALL.color(Color::CLEAR)).0);
    for bad in [-0.3, -1e30, f32::NEG_INFINITY, f32::NAN, f32::INFINITY] {
        let nothing = (unseen.clone(), Vec2::ZERO);
        assert!(draw(TextStyle::new(bad).outline(1.0, red).wrap(9.0)) == nothing, "{bad}");
        assert!(draw(SMALL.wrap(bad)) == draw(if bad < 0.0 { SMALL.wrap(0.0) } else { SMALL }));
        let spacing = if bad.is_finite() { 0.0 } else { 1.0 };
        assert!(draw(SMALL.line_spacing(bad)) == draw(SMALL.line_spacing(spacing)), "{bad}");
        let width = if bad > 0.0 { 4.0 } else { 0.0 };
        assert!(draw(SMALL.outline(bad, red)) == draw(SMALL.outline(width, red)), "{bad}");
        assert!(draw(SMALL.shadow(vec2(bad * 1e9, 0.0), red)) == draw(SMALL), "{bad}");
    }
}

#[test]
fn an_extreme_number_is_harmless() {
    let (mut rig, red) = (Rig::software((20, 20)), Color::RED);
    for far in [0.0, 1e-40, 1e-3, 3000.0, 1e20, f32::MAX] {
        let styles = [SMALL.size(far), SMALL.wrap(far), SMALL.line_spacing(far)];
        for style in styles.into_iter().flat_map(|style| [style, style.outline(far, red)]) {
            write(&rig, "a\tb\nc", Vec2::ZERO, style.shadow(Vec2::splat(far), red));
            let faded = style.color(red.with_alpha(0.5));
            write(&rig, "ab\nc", Vec2::ZERO, faded.shadow(Vec2::ONE, red));
            write(&rig, "ab\nc", vec2(far, f32::NAN), faded.shadow(Vec2::splat(far), red));
            write(&rig, "a", vec2(f32::NAN, far), style);
            rig.step();
        }
    }
}

#[test]
fn the_overlay_comes_and_goes_with_its_key_in_one_draw() {
    let mut rig = Rig::software((400, 440));
    rig.engine.add_overlay(Key::F1).and(rig.engine.add_overlay(Key::F3)).unwrap();
    let press = |rig: &mut Rig, key| {
        for event in [InputEvent::KeyDown(key), InputEvent::KeyUp(key)] {
            rig.engine.unique::<Input>().apply(event);
        }
        rig.step().draws
    };
    assert_eq!([Key::F1, Key::F3].map(|key| press(&mut rig, key)), [0, 1]);
    (0..30).for_each(|_| _ = rig.step());
    rig.try_step(0.1).unwrap();
    let before = rig.picture();
    // Each frame is a bar 2 pixels wide, and a hitch is a red one of the full height, less 3 lines.
    assert_eq!(count(&before, Color::hex(0xf2545b)), 2 * (60 - 3));

    let dot = Sprite::solid(Color::RED, Vec2::ONE);
    rig.engine.spawn_all([dot, dot.blend(Blend::Multiply)]);
    rig.step();
    // Two more lines: for the blending, and for the overlay's own layer.
    assert_eq!(ink(&rig.picture()).max.y, ink(&before).max.y + 2.0 * 20.0);
    assert_eq!(press(&mut rig, Key::F3), 2);
}
