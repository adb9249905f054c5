//! Team colours and outlines.

use bowsprite::prelude::*;
use bowsprite::{Turn, glam::vec2};
use bowsprite_oracle::Art;

use crate::rig::{Rig, count, everywhere, flat, letter};

#[test]
fn a_team_colour_repaints_shades_of_magenta_and_nothing_else() {
    let before = [0xff00ff, 0x800080, 0xff80ff, 0xff0000, 0x0000ff, 0x808080, 0xe0b090, 0x20c040];
    let after = [0x00ff40, 0x008020, 0x80ffa0, 0xff0000, 0x0000ff, 0x808080, 0xe0b090, 0x20c040];
    let strip =
        |colors: [u32; 8]| Image::from_fn(8, 2, |x, _| Color::hex(colors[x as usize])).unwrap();
    everywhere("team colour", (8, 2), |rig| {
        let plain = Sprite::new(rig.image(strip(before), Filter::Nearest));
        let (green, entity) = (plain.team_color(Color::hex(0x00ff40)), rig.spawn(plain));
        let sorted = green.layer(Layer::y_sorted(0));
        for sprite in [green, sorted, sorted.mark_static(), green.tiled(vec2(8.0, 2.0))] {
            rig.engine.world.add_component(entity, sprite);
            let found = rig.check("entity");
            rig.same(&strip(after), &found, 1.0, "entity");
            rig.engine.sprites().get_mut(entity).unwrap().set_team_color(Color::CLEAR);
            let found = rig.picture();
            rig.same(&strip(before), &found, 0.0, "taken away");
            rig.engine.unique::<Canvas>().on(Layer::new(1)).sprite(sprite);
            let found = rig.picture();
            rig.same(&strip(after), &found, 1.0, "canvas");
        }
    });
}

#[test]
fn an_outline_is_as_wide_in_the_world_however_the_frame_is_stored_or_stretched() {
    everywhere("outline", (48, 48), |rig| {
        let entity =
            rig.spawn(Sprite::solid(Color::RED, vec2(10.0, 4.0)).outline(Color::GREEN, 2.0));
        let picture = rig.check("solid");
        assert_eq!([Color::RED, Color::GREEN].map(|it| count(&picture, it)), [40, 14 * 8 - 40]);
        for filter in [Filter::Nearest, Filter::Linear] {
            // The letter touches two sides of its frame.
            let art = Art::new(letter((10, 14), (0, 4), Color::BLUE), filter);
            for turn in [None, Some(Turn::Clockwise), Some(Turn::CounterClockwise)] {
                let sprite = Sprite::new(rig.stored(art.clone(), turn, turn.is_some()));
                let sprite = sprite.scale(vec2(2.0, -3.0)).outline(Color::YELLOW, 1.0).flash(0.3);
                for sprite in [sprite, sprite.rotation(0.7).tint(Color::rgba(255, 0, 0, 200))] {
                    rig.engine.world.add_component(entity, sprite);
                    let of_entity = rig.check(format_args!("{filter:?} {turn:?}"));
                    rig.engine.world.add_component(entity, Sprite::empty());
                    rig.engine.unique::<Canvas>().on(Layer::new(0)).sprite(sprite);
                    let of_canvas = rig.picture();
                    if sprite.rotation(0.0) == sprite {
                        rig.same(&of_entity, &of_canvas, 2.0, "canvas");
                    }
                }
            }
        }
    });
}

#[test]
fn an_outline_shows_while_its_sprite_is_out_of_view() {
    everywhere("outline at the edge", (16, 16), |rig| {
        let outside = Sprite::solid(Color::RED, Vec2::splat(4.0)).at(vec2(13.0, 0.0));
        let (sorted, entity) = (outside.layer(Layer::y_sorted(0)), rig.spawn(outside));
        for sprite in [outside, sorted, sorted.mark_static()] {
            rig.engine.world.add_component(entity, sprite.outline(Color::GREEN, 4.0));
            assert_eq!(count(&rig.picture(), Color::GREEN), 12);
            for bad in [0.0, -1.0, f32::NAN, f32::INFINITY] {
                rig.engine.sprites().get_mut(entity).unwrap().set_outline(Color::GREEN, bad);
                assert_eq!(count(&rig.picture(), Color::BLACK), 256);
                assert_eq!(rig.engine.sprites().get(entity).unwrap().outline(), None);
            }
            rig.engine
                .unique::<Canvas>()
                .on(Layer::new(0))
                .sprite(sprite.outline(Color::GREEN, 4.0));
            assert_eq!(count(&rig.picture(), Color::GREEN), 12);
        }
    });
}

#[test]
fn two_armies_with_a_selection_are_one_draw_of_16_bytes_a_sprite() {
    let (mut rig, mut rng) = (Rig::software((500, 500)), fastrand::Rng::with_seed(1));
    let unit =
        Sprite::new(rig.image(flat(2, 2, Color::RED), Filter::Nearest)).layer(Layer::y_sorted(0));
    rig.engine.spawn_all((0..50_000).map(|i| {
        let unit = unit.at(vec2(rng.f32(), rng.f32()) * 400.0 - 200.0);
        unit.team_color([Color::RED, Color::BLUE][i % 2]).outline(Color::WHITE, (i % 3) as f32)
    }));
    rig.engine.step(0.0).unwrap();
    rig.engine.sprites().positions_mut().par_for_each(|position| position.x += 1.0);
    rig.engine.step(0.0).unwrap();
    let stats = rig.engine.stats();
    assert_eq!((stats.draws, stats.uploaded_bytes), (1, 16 * 50_000));
}
