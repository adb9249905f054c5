//! Rays, sight and casts.

use super::*;

fn level() -> Level {
    let mut level = Level::new(&["      # ", " -   # ", "   /    ", "########", "########"]);
    level.step(1);
    level
}

#[test]
fn a_ray_gives_the_place_the_normal_and_the_cell() {
    let level = level();
    let slope = -Vec2::ONE.normalize();
    for (from, to, position, normal, cell) in [
        (vec2(8.0, 0.0), vec2(8.0, 1e9), vec2(8.0, 48.0), Vec2::NEG_Y, ivec2(0, 3)),
        (vec2(8.0, 48.0), vec2(8.0, 50.0), vec2(8.0, 48.0), Vec2::NEG_Y, ivec2(0, 3)),
        (vec2(0.0, 40.0), vec2(99.0, 40.0), vec2(56.0, 40.0), slope, ivec2(3, 2)),
        (vec2(24.0, 0.0), vec2(24.0, 99.0), vec2(24.0, 16.0), Vec2::NEG_Y, ivec2(1, 1)),
        (vec2(24.0, 16.0), vec2(24.0, 18.0), vec2(24.0, 16.0), Vec2::NEG_Y, ivec2(1, 1)),
        (vec2(9000.0, 8.0), vec2(0.0, 8.0), vec2(112.0, 8.0), Vec2::X, ivec2(6, 0)),
        (vec2(8.0, 50.0), vec2(8.0, 99.0), vec2(8.0, 50.0), Vec2::NEG_Y, ivec2(0, 3)),
    ] {
        let hit = level.ask().ray(from, to).unwrap();
        assert_near(hit.position, position);
        assert_near(hit.normal, normal);
        assert_eq!((hit.entity, hit.cell, hit.categories), (level.map, Some(cell), SOLID));
    }
    assert_eq!(level.ask().ray(vec2(24.0, 40.0), vec2(24.0, 0.0)), None);
    assert_eq!(level.ask().ray(vec2(8.0, 0.0), vec2(8.0, 47.9)), None);
}

#[test]
fn sight_runs_along_floors_and_past_platforms_but_not_through_joints() {
    let level = level();
    for (a, b, sees) in [
        (vec2(2.0, 48.0), vec2(45.0, 48.0), true),
        (vec2(24.0, 0.0), vec2(24.0, 48.0), true),
        (vec2(0.0, 47.9), vec2(40.0, 48.0), true),
        (vec2(8.0, 8.0), vec2(8.0, 8.0), true),
        (vec2(32.0, 40.0), vec2(32.0, 90.0), false),
        (vec2(-9.0, 64.0), vec2(200.0, 64.0), false),
        (vec2(88.0, 8.0), vec2(104.0, 24.0), false),
    ] {
        assert_eq!([level.ask().sees(a, b), level.ask().sees(b, a)], [sees; 2], "{a} {b}");
    }
}

#[test]
fn a_probe_has_a_mask_and_can_leave_out_the_one_that_asks() {
    let mut level = level();
    let [gunner, foe] =
        [0.0, 40.0].map(|x| level.add(vec2(x, 8.0), Collider::circle(5.0).categories(COIN)));
    level.step(1);
    let (all, from, to) = (level.ask(), vec2(0.0, 5.0), vec2(200.0, 5.0));
    assert_eq!(all.ray(from, to).unwrap().position, vec2(96.0, 5.0));
    assert_eq!(all.matching(COIN).ray(from, to).unwrap().entity, gunner);
    let hit = all.matching(SOLID | COIN).without(gunner).ray(from, to).unwrap();
    assert_eq!((hit.entity, hit.cell, hit.position), (foe, None, vec2(36.0, 5.0)));
    assert_near(hit.normal, vec2(-0.8, -0.6));
}

#[test]
fn a_shape_is_cast_and_tried_for_room() {
    let level = level();
    let all = level.ask();
    let hit = all.matching(SOLID).cast(HERO, vec2(6.0, 0.0), vec2(6.0, 500.0)).unwrap();
    assert_eq!(hit.position, vec2(6.0, 48.0));
    for (at, fits) in [(vec2(6.0, 48.0), true), (vec2(6.0, 48.1), false), (vec2(24.0, 30.0), true)]
    {
        assert_eq!(all.matching(SOLID).fits(HERO, at), fits);
    }
}

#[test]
fn the_outlines_are_drawn_where_the_solids_are() {
    let mut level = Level::new(&["#"]);
    level.add(vec2(-10.0, -10.0), Collider::circle(6.0).solid());
    level.engine.unique::<Screen>().resize(64, 64);
    level.engine.unique::<Screen>().background = Color::BLACK;
    let draw = |collisions: Collisions, mut canvas: UniqueViewMut<Canvas>| {
        let area = Rect::centered(Vec2::ZERO, Vec2::splat(64.0));
        let mut pen = canvas.on(Layer::new(9));
        collisions.outlines(area, |[from, to], _| pen.line(from, to, 2.0, Color::RED));
    };
    level.engine.on_fixed(collide).unwrap().on_update(draw).unwrap().step(0.02).unwrap();
    let picture = Offscreen::software().screenshot(&mut level.engine).unwrap();
    let reds = [(40, 32), (48, 40), (40, 40), (28, 22), (22, 22)];
    let reds = reds.map(|(x, y)| picture.get(x, y) == Some(Color::RED));
    assert_eq!(reds, [true, true, false, true, false]);
}

#[test]
fn collisions_can_be_asked_from_within_a_tuple_before_and_after_the_first_step() {
    let mut engine = Engine::new();
    engine.world.add_entity((Sprite::empty(), Collider::circle(6.0).solid()));
    let sees =
        |(collisions, _): (Collisions, Sprites)| collisions.sees(-Vec2::X * 9.0, Vec2::X * 9.0);
    assert!(engine.world.run(sees));
    engine.on_fixed(collide).unwrap().step(0.02).unwrap();
    assert!(!engine.world.run(sees));
}
