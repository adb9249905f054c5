//! One sprite's properties do not widen the records of its layer.

use bowsprite::prelude::*;

use crate::rig::{Rig, count, everywhere, flat, letter};

const UNITS: usize = 20_000;

fn army(unit: impl Fn(usize, Sprite) -> Sprite) -> (Rig, Vec<EntityId>) {
    let (mut rig, mut rng) = (Rig::software((500, 500)), fastrand::Rng::with_seed(1));
    let plain =
        Sprite::new(rig.image(flat(2, 2, Color::RED), Filter::Nearest)).layer(Layer::y_sorted(0));
    let units = (0..UNITS).map(|i| unit(i, plain.at(vec2(rng.f32(), rng.f32()) * 400.0 - 200.0)));
    let ids = rig.engine.spawn_all(units);
    rig.engine.step(0.0).unwrap();
    (rig, ids)
}

/// The bytes for each unit in a frame in which all move.
fn march(rig: &mut Rig) -> f32 {
    rig.engine.sprites().positions_mut().par_for_each(|position| position.x += 0.1);
    rig.engine.step(0.0).unwrap();
    assert_eq!(rig.engine.stats().draws, 1);
    rig.engine.stats().uploaded_bytes as f32 / UNITS as f32
}

#[test]
fn values_that_are_rare_or_shared_leave_the_records_narrow() {
    let all = |sprite: Sprite, x: f32| {
        let sprite = sprite.pivot(vec2(x, 1.0)).scale(vec2(x, 2.0)).rotation(x);
        sprite.tint(Color::BLUE).custom([x; 4])
    };
    assert_eq!(march(&mut army(|i, it| if i == 77 { all(it, 0.5) } else { it }).0), 16.0);
    assert_eq!(march(&mut army(|i, it| all(it, (i % 5) as f32 / 4.0 + 0.1)).0), 16.0);

    let (mut rig, ids) = army(|_, it| it);
    for frame in 0..100 {
        for &id in ids.iter().step_by(500) {
            rig.engine
                .sprites()
                .get_mut(id)
                .unwrap()
                .set_rotation(frame as f32 + id.index() as f32);
        }
        assert!(march(&mut rig) < 16.0 * 1.1);
    }
}

#[test]
fn values_that_are_many_or_keep_changing_widen_the_records_until_they_are_gone() {
    assert_eq!(march(&mut army(|i, it| it.custom([i as f32; 4])).0), 56.0);
    let (mut rig, ids) =
        army(|i, it| it.rotation(i as f32).pivot(Vec2::ZERO + (i == 0) as u8 as f32));
    assert_eq!(march(&mut rig), 32.0);
    ids[9..].iter().for_each(|&id| rig.engine.sprites().get_mut(id).unwrap().set_rotation(0.0));
    march(&mut rig);
    assert_eq!(march(&mut rig), 16.0);

    let bytes = (0..12).map(|frame| {
        rig.engine.sprites().rotations_mut().par_for_each(|rotation| *rotation = frame as f32);
        march(&mut rig)
    });
    assert_eq!(bytes.reduce(|_, last| last), Some(32.0));
}

#[test]
fn every_sprite_may_have_a_team_colour_of_its_own() {
    let mut rig = Rig::software((100, 50));
    let dot = Sprite::new(rig.image(flat(1, 1, Color::hex(0xff00ff)), Filter::Nearest));
    for i in 0..5000 {
        let at = IVec2::new(i % 100 - 50, i / 100 - 25).as_vec2() + 0.5;
        rig.spawn(dot.at(at).team_color(Color::hex(i as u32 * 3001)));
    }
    assert_eq!(count(&rig.check("colours"), Color::hex(0xff00ff)), 0);
}

#[test]
fn the_picture_holds_as_a_table_fills_is_rebuilt_and_is_outgrown() {
    for (layer, is_static) in
        [(Layer::y_sorted(0), false), (Layer::y_sorted(0), true), (Layer::new(0), false)]
    {
        everywhere("side table", (64, 64), |rig| {
            let mut rng = fastrand::Rng::with_seed(3);
            let frame = rig.image(letter((8, 12), (1, 1), Color::hex(0xe020e0)), Filter::Linear);
            let ids: Vec<_> = (0..1100)
                .map(|_| {
                    let at = IVec2::new(rng.i32(-150..150), rng.i32(-150..150)).as_vec2();
                    let id = rig.spawn(Sprite::new(frame).at(at).layer(layer).pivot(Vec2::ONE));
                    rig.engine.sprites().get_mut(id).unwrap().set_static(is_static);
                    id
                })
                .collect();
            for round in 0..24 {
                for _ in 0..if round % 8 == 7 { 1500 } else { 40 } {
                    // A few rows make much garbage, and then many rows outgrow the table.
                    let id = ids
                        [rng.usize(..if round % 8 == 7 { 1100 } else { 60 + 1000 * (round / 16) })];
                    let (mut sprites, x) = (rig.engine.sprites(), rng.f32());
                    let Ok(mut sprite) = sprites.get_mut(id) else { continue };
                    match rng.u32(..8) {
                        0 => sprite.set_rotation(x * 6.0),
                        1 => sprite.set_scale(Vec2::splat(0.8 + x)),
                        2 => sprite.set_tint(Color::hex(rng.u32(..))),
                        3 => sprite.set_pivot(rng.bool().then_some(Vec2::splat(x))),
                        4 => sprite.set_team_color(Color::hex(rng.u32(..4) * 0x3f1f0f)),
                        5 => sprite.set_flash(x - 0.5),
                        6 => sprite.set_outline(Color::GREEN, rng.u32(..2) as f32),
                        _ => sprite.set_position(
                            IVec2::new(rng.i32(-40..40), rng.i32(-40..40)).as_vec2()
                                * (1.0 + x * 3.0).floor(),
                        ),
                    }
                }
                if round == 12 {
                    ids.iter().step_by(3).for_each(|&id| _ = rig.engine.world.delete_entity(id));
                }
                rig.camera(|camera| camera.position.x = if round == 4 { 9000.0 } else { 0.0 });
                rig.check(format_args!("{layer:?} {is_static} {round}"));
            }
        });
    }
}

#[test]
fn shapes_among_an_army_share_its_draw_and_add_a_record_for_each_quad() {
    let size = |i: usize| Vec2::splat(3.0 + i as f32 / UNITS as f32);
    let (mut rig, _) =
        army(|i, it| if i % 100 == 0 { it.tiled(size(i)).rotation(0.3) } else { it });
    assert_eq!(march(&mut rig), 16.0 * 1.03);
}

#[test]
fn a_few_movers_among_shapes_upload_little_and_the_picture_follows() {
    let (mut rig, ids) = army(|i, it| if i % 100 == 0 { it.tiled(Vec2::splat(4.0)) } else { it });
    for round in 0..40 {
        let mut sprites = rig.engine.sprites();
        [0, 7]
            .into_iter()
            .for_each(|i| sprites.get_mut(ids[i]).unwrap().translate(Vec2::splat(0.1)));
        drop(sprites);
        assert!(rig.step().uploaded_bytes < 16 * UNITS / 20 || round < 30);
    }

    everywhere("movers among shapes", (64, 64), |rig| {
        let mut rng = fastrand::Rng::with_seed(2);
        let frame = rig.image(flat(2, 2, Color::hex(0xff00ff)), Filter::Nearest);
        let mut place = || IVec2::new(rng.i32(-30..30), rng.i32(-30..30)).as_vec2();
        let unit = Sprite::new(frame).layer(Layer::y_sorted(0)).size(Vec2::splat(4.0));
        let units = (0..5000).map(|i| unit.at(place()).team_color(Color::hex(i % 7 * 0x1f2f11)));
        let ids: Vec<_> = units.map(|unit| rig.spawn(unit)).collect();
        let tiled = Shape::Tiled { scale: Vec2::ONE, offset: Vec2::ZERO };
        for round in 0..40 {
            let mut sprites = rig.engine.sprites();
            for (i, &id) in ids[..4].iter().enumerate() {
                let (mut sprite, is_shaped) =
                    (sprites.get_mut(id).unwrap(), round % 20 < 15 && i < 3);
                sprite.set_shape(if is_shaped { tiled } else { Shape::Plain });
                sprite.translate(vec2(
                    1.0,
                    if round % 5 == 0 { 7.0 - round as f32 / 2.5 } else { 0.0 },
                ));
                sprite.set_depth(if i % 2 == 0 { 9.0 } else { 0.0 });
            }
            drop(sprites);
            rig.check(round);
        }
    });
}
