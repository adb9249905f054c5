//! Bodies with no gravity.

use super::*;

const BOX: Collider = Collider::rect(vec2(16.0, 16.0));
const BALL: Collider = Collider::circle(8.0);

#[test]
fn a_body_pressed_against_a_wall_of_tiles_slides_without_a_snag() {
    for shape in [BOX, BALL] {
        for origin in [0.0, -777.3, 100_000.1] {
            let mut level = Level::new(&["", &"#".repeat(40)]);
            level.edit_map(|map| map.position = Vec2::splat(origin));
            let body = level.spawn(vec2(8.0, 8.0) + origin, shape, Body::default().step(0.0));
            for _ in 0..200 {
                level.edit(body, |own| own.velocity = vec2(120.0, 77.0));
                level.step(1);
                assert_eq!(level.body(body).velocity, vec2(120.0, 0.0), "{shape:?} {origin}");
            }
            assert_near(level.at(body) - origin, vec2(408.0, 8.0));
        }
    }
}

#[test]
fn a_gap_of_exactly_its_width_fits_a_body() {
    for shape in [BOX, BALL] {
        for origin in [0.0, 0.1, -5000.7] {
            let mut level = Level::new(&["", "# #", "# #", "# #", "# #", "###"]);
            level.edit_map(|map| map.position = Vec2::splat(origin));
            let body = Body::moving(vec2(0.0, 100.0)).step(0.0);
            let body = level.spawn(vec2(24.0, 0.0) + origin, shape, body);
            level.step(60);
            assert_near(level.at(body) - origin, vec2(24.0, 72.0));
            assert!(!level.body(body).is_crushed());
        }
    }
}

#[test]
fn a_box_that_clips_a_doorway_by_under_its_step_is_moved_into_it() {
    for (x, end) in [(23.3, vec2(24.0, 40.0)), (24.9, vec2(24.0, 40.0)), (25.5, vec2(25.5, 8.0))] {
        let mut level = Level::new(&["", "# #", "# #", "###"]);
        let body = level.spawn(vec2(x, 0.0), BOX, Body::moving(vec2(0.0, 100.0)));
        level.step(60);
        assert_near(level.at(body), end);
    }
}

#[test]
fn nothing_tunnels_at_any_speed() {
    for shape in [BOX, BALL, Collider::circle(0.0)] {
        for speed in [600_000.0, 1e9, f32::MAX] {
            let mut level = Level::new(&[]);
            level
                .edit_map(|map| map.layers_mut()[0].set_value(ivec2(500, 0), b'#'.into()).unwrap());
            level.add(vec2(-9000.0, 8.0), Collider::rect(vec2(0.0, 100.0)).solid());
            let [right, left] = [speed, -speed]
                .map(|x| level.spawn(vec2(0.0, 8.0), shape, Body::moving(vec2(x, 0.0))));
            level.step(1);
            assert_near(level.at(right), vec2(8000.0 - shape.size.x / 2.0, 8.0));
            assert_near(level.at(left), vec2(-9000.0 + shape.size.x / 2.0, 8.0));
            let hit = level.body(right).wall().unwrap();
            assert_eq!(
                (hit.entity, hit.layer, hit.cell),
                (level.map, Some(0), Some(ivec2(500, 0)))
            );
            assert_eq!((hit.normal, hit.position), (Vec2::NEG_X, level.at(right)));
        }
    }
}

#[test]
fn a_body_slides_round_a_circle_and_stops_in_a_corner() {
    for shape in [BOX, BALL] {
        let mut level = Level::new(&["      #", "      #", "      #", "#######"]);
        level.add(vec2(30.0, 0.0), Collider::circle(10.0).solid());
        let body = level.spawn(vec2(0.0, 12.0), shape, Body::default());
        for step in 0..200 {
            level.edit(body, |own| own.velocity = vec2(90.0, if step < 60 { 0.0 } else { 50.0 }));
            level.step(1);
            assert!(level.ask().matching(SOLID).fits(shape, level.at(body)));
        }
        assert_eq!((level.at(body), level.body(body).velocity), (vec2(88.0, 40.0), Vec2::ZERO));
    }
}

#[test]
fn a_ball_bounces_and_with_gravity_comes_to_rest() {
    let mut level = Level::new(&["   #", "####"]);
    let ball = level.spawn(vec2(0.0, 4.0), BALL, Body::moving(vec2(3000.0, 0.0)).bounce(1.0));
    level.step(1);
    assert_near(level.at(ball), vec2(30.0, 4.0));
    assert_eq!(level.body(ball).velocity, vec2(-3000.0, 0.0));

    let ball = level.spawn(vec2(20.0, -40.0), BALL, Body::falling(GRAVITY).bounce(0.5));
    let mut fastest_rise = 0.0f32;
    for _ in 0..120 {
        level.step(1);
        fastest_rise = fastest_rise.max(-level.body(ball).velocity.y);
    }
    assert!((140.0..160.0).contains(&fastest_rise), "{fastest_rise}");
    assert_eq!((level.at(ball), level.body(ball).velocity), (vec2(20.0, 8.0), Vec2::ZERO));
}

#[test]
fn masks_say_what_blocks_a_body() {
    let mut level = Level::new(&["  H #"]);
    let ends = [(SOLID, 56.0), (SOLID | LADDER, 24.0), (0, 108.0)].map(|(mask, end)| {
        (level.spawn(vec2(8.0, 8.0), BOX.blocked_by(mask), Body::moving(vec2(6000.0, 0.0))), end)
    });
    level.step(1);
    ends.into_iter().for_each(|(body, end)| assert_near(level.at(body), vec2(end, 8.0)));
}

#[test]
fn a_body_that_is_put_in_a_wall_comes_out_the_short_way_or_is_crushed() {
    let mut level = Level::new(&["#      ", "#######", "#######", "#######", "#######"]);
    let cases = [(vec2(49.0, 23.0), vec2(49.0, 16.0)), (vec2(19.0, 18.0), vec2(21.0, 16.0))];
    for (start, end) in cases {
        let hero = level.hero(start.x, start.y);
        assert_near(level.at(hero), end);
        assert!(!level.body(hero).is_crushed());
    }
    let buried = level.hero(49.0, 55.0);
    level.step(30);
    assert!(level.body(buried).is_crushed() && level.at(buried).distance(vec2(49.0, 55.0)) < 16.0);
}

#[test]
fn a_body_and_a_map_can_have_parents() {
    let mut level = Level::new(&["", "########"]);
    let turned = Sprite::empty().at(vec2(100.0, 50.0)).rotation(1.0).scale(vec2(2.0, -0.5));
    let parent = level.engine.world.add_entity(turned);
    level.engine.world.add_component(level.map, Parent::new(parent));
    let body = level.spawn(vec2(3.0, 4.0), BOX, Body::moving(vec2(0.0, 600.0)));
    level.engine.world.add_component(body, Parent::new(parent));
    let place = |level: &Level| {
        let parents = level.engine.world.borrow::<View<Parent>>().unwrap();
        level.engine.sprites().to_world(body, Vec2::ZERO, &parents).unwrap()
    };
    let start = place(&level);
    level.step(10);
    assert_near(place(&level), vec2(start.x, 58.0));
}

#[test]
fn numbers_that_are_not_finite_harm_nothing() {
    let mut level = Level::new(&["", "###"]);
    for bad in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, -1.0, f32::MAX] {
        let odd = Body::falling(GRAVITY).max_fall(bad).max_slope(bad).step(bad);
        let standing = [odd, Body::falling(GRAVITY).velocity(vec2(bad * f32::NAN, 0.0))];
        let standing = standing.map(|body| level.spawn(vec2(24.0, 16.0), HERO, body));
        level.spawn(vec2(bad, 0.0), HERO.solid().watches(!0), Body::falling(bad).bounce(bad));
        let sized = level.spawn(vec2(500.0, 0.0), Collider::circle(bad), Body::falling(GRAVITY));
        level.engine.world.add_entity((HERO, Body::default()));
        level.step(3);
        assert_eq!(standing.map(|hero| level.at(hero)), [vec2(24.0, 16.0); 2], "{bad}");
        assert!(level.at(sized).is_finite() || bad == f32::MAX);
        assert!(level.ask().ray(vec2(f32::NAN, 0.0), vec2(8.0, 99.0)).is_none());
    }
}

#[test]
fn a_bounce_is_held_between_0_and_1() {
    for (bounce, speed) in [(f32::INFINITY, -600.0), (3.0, -600.0), (f32::NAN, 0.0), (-1.0, 0.0)] {
        let mut level = Level::new(&[" #"]);
        let ball = level.spawn(vec2(0.0, 8.0), BALL, Body::moving(vec2(600.0, 0.0)).bounce(bounce));
        level.step(1);
        assert_eq!(level.body(ball).velocity, vec2(speed, 0.0), "{bounce}");
        assert!(level.at(ball).is_finite());
    }
}
