//! Solids that move, and a whole small game.

use super::*;

const LIFT: Collider = Collider::rect(vec2(32.0, 8.0)).pivot(vec2(0.5, 0.0));

#[test]
fn a_platform_carries_its_rider_every_way_however_it_is_moved() {
    for lift in [LIFT.solid(), LIFT.one_way()] {
        for motion in [vec2(1.3, 0.0), vec2(0.0, -9.1), vec2(-2.0, 20.7)] {
            for has_body in [false, true] {
                let mut level = Level::new(&[]);
                let platform = level.add(Vec2::ZERO, lift.blocked_by(0));
                let hero = level.hero(3.0, 0.0);
                if has_body {
                    level.engine.world.add_component(platform, Body::moving(motion * 60.0));
                }
                for _ in 0..50 {
                    level.nudge(platform, if has_body { Vec2::ZERO } else { motion });
                    level.step(1);
                    assert_near(level.at(hero) - level.at(platform), vec2(3.0, 0.0));
                    assert_eq!(level.body(hero).ground().unwrap().entity, platform);
                }
                assert_near(level.at(platform), motion * 50.0);
            }
        }
    }
}

#[test]
fn a_map_that_moves_carries_too_and_one_that_jumps_does_not() {
    let mut level = Level::new(&["", "###"]);
    let hero = level.hero(24.0, 16.0);
    for _ in 0..20 {
        level.edit_map(|map| map.position += vec2(2.0, -1.0));
        level.step(1);
    }
    assert_eq!(level.at(hero), vec2(64.0, -4.0));
    level.edit_map(|map| map.position.x += 500.0);
    level.step(1);
    assert_eq!((level.at(hero).x, level.body(hero).ground()), (64.0, None));
}

#[test]
fn a_stack_of_solid_bodies_rides_a_lift() {
    let mut level = Level::new(&[]);
    let stack = [-28.0, -14.0, 0.0];
    let stack = stack.map(|y| (level.spawn(vec2(0.0, y), HERO.solid(), Body::falling(GRAVITY)), y));
    let lift = level.add(Vec2::ZERO, LIFT.solid());
    level.step(1);
    for motion in [vec2(1.0, -3.0), vec2(-2.0, 5.0)].into_iter().flat_map(|own| [own; 20]) {
        level.nudge(lift, motion);
        level.step(1);
        for (body, y) in stack {
            assert_near(level.at(body), level.at(lift) + Vec2::Y * y);
            assert!(!level.body(body).is_crushed());
        }
    }
}

#[test]
fn a_fast_platform_picks_up_what_is_in_its_way() {
    let mut level = Level::new(&["", "#"]);
    let hero = level.hero(8.0, 16.0);
    let rocket = Body::moving(vec2(0.0, -600_000.0));
    level.spawn(vec2(8.0, 5000.0), LIFT.one_way().blocked_by(0), rocket);
    level.step(1);
    assert_near(level.at(hero), vec2(8.0, -5000.0));
}

#[test]
fn a_wall_scrapes_a_rider_off() {
    let mut level = Level::new(&["   #"]);
    let platform = level.add(vec2(16.0, 16.0), LIFT.solid());
    let hero = level.hero(16.0, 16.0);
    for _ in 0..35 {
        level.nudge(platform, Vec2::X);
        level.step(1);
    }
    assert_eq!((level.at(hero), level.body(hero).is_crushed()), (vec2(43.0, 16.0), false));
}

#[test]
fn a_block_pushes_a_body_and_crushes_it_against_a_wall_but_never_through() {
    let mut level = Level::new(&["    #", "#####"]);
    let block = level.add(vec2(0.0, 0.0), Collider::rect(vec2(32.0, 32.0)).solid());
    let hero = level.hero(30.0, 16.0);
    for step in 1..=45 {
        level.nudge(block, Vec2::X);
        level.step(1);
        assert_eq!(level.at(hero), vec2((step as f32 + 21.0).clamp(30.0, 59.0), 16.0));
        assert_eq!(level.body(hero).is_crushed(), step > 38, "{step}");
    }
}

#[test]
fn a_hero_drops_through_a_platform_that_is_on_its_way_down() {
    let mut level = Level::new(&[]);
    let lift = level.spawn(Vec2::ZERO, LIFT.one_way(), Body::moving(vec2(0.0, 60.0)));
    let hero = level.hero(0.0, 0.0);
    level.step(30);
    assert!(level.body(hero).ground().is_some());
    level.edit(hero, Body::drop_through);
    level.step(30);
    assert!(level.at(hero).y > level.at(lift).y + 50.0);
}

#[derive(Component)]
struct Hero;

#[derive(Default, Unique)]
struct Purse(Vec<(u64, Vec2)>);

/// Runs right, and jumps at the end of the ground.
fn play(heroes: View<Hero>, mut bodies: ViewMut<Body>, sprites: Sprites, collisions: Collisions) {
    for (_, body, &feet) in (&heroes, &mut bodies, sprites.positions()).iter() {
        let rides = body.ground().is_some_and(|ground| ground.layer.is_none());
        body.velocity.x = if rides && feet.x < 230.0 || feet.x > 300.0 { 0.0 } else { 90.0 };
        let ahead = feet + vec2(2.0, -8.0);
        if body.ground().is_some() && collisions.ray(ahead, ahead + vec2(0.0, 24.0)).is_none() {
            body.jump(260.0);
        }
    }
}

fn collect(
    collisions: Collisions,
    (time, sprites): (UniqueView<Time>, Sprites),
    mut purse: UniqueViewMut<Purse>,
    mut commands: Commands,
) -> Result<(), Error> {
    for Overlap { entity, other, .. } in collisions.entered() {
        purse.0.push((time.tick, sprites.get(entity)?.position()));
        commands.despawn(other);
    }
    Ok(())
}

#[test]
fn a_hero_crosses_a_hill_a_ferry_and_a_ledge_alike_at_any_frame_rate() {
    let purses = [60.0, 144.0, 13.0].map(|rate| {
        let mut level = Level::new(&["", "  /#`            ---", "######", ""]);
        let ferry = Collider::rect(vec2(48.0, 8.0)).one_way().blocked_by(0);
        level.spawn(vec2(100.0, 40.0), ferry, Body::moving(vec2(30.0, 0.0)));
        level.add(vec2(300.0, 10.0), Collider::circle(3.0).categories(COIN));
        let hero = level.spawn(vec2(8.0, 32.0), HERO.watches(COIN), Body::falling(GRAVITY));
        let engine = &mut level.engine;
        engine.world.add_component(hero, Hero);
        engine.world.add_unique(Purse::default());
        engine.on_fixed(play).unwrap().on_fixed(collide).unwrap().on_fixed(collect).unwrap();
        (0..7 * rate as usize).for_each(|_| engine.step(1.0 / rate).unwrap());
        assert_eq!(level.at(hero).y, 16.0, "{}", level.at(hero));
        std::mem::take(&mut level.engine.unique::<Purse>().0)
    });
    assert_eq!(purses[0].len(), 1);
    assert_eq!([&purses[1], &purses[2]], [&purses[0]; 2]);
}

#[test]
fn a_steady_step_allocates_nothing() {
    let mut level = Level::new(&["#    H   #", "#  /-`   #", "##########"]);
    level.spawn(vec2(60.0, 0.0), LIFT.solid(), Body::moving(vec2(200.0, 0.0)).bounce(1.0));
    for x in 0..30 {
        let body = Body::falling(GRAVITY).velocity(vec2(300.0, 0.0)).bounce(1.0);
        let ball = Collider::circle(2.0).categories(COIN).watches(!0);
        let ball = level.spawn(vec2(20.0 + 4.0 * x as f32, 12.0), ball, body);
        level.engine.world.add_component(ball, Jostle::new(2.0));
    }
    let mut run = |steps| {
        for _ in 0..steps {
            level.engine.world.run(push_apart);
            level.step(1);
            assert!(level.ask().ray(vec2(20.0, 0.0), vec2(20.0, 99.0)).is_some());
        }
    };
    run(60);
    assert_eq!(allocation_counter::measure(|| run(20)).count_total, 0);
}

#[test]
fn a_hero_drops_through_the_plank_of_a_map_that_is_on_its_way_down() {
    let mut level = Level::new(&["", "---"]);
    let hero = level.hero(24.0, 16.0);
    for step in 0..40 {
        level.edit_map(|map| map.position.y += 1.0);
        if step == 10 {
            level.edit(hero, Body::drop_through);
        }
        level.step(1);
    }
    assert!(level.at(hero).y > 100.0, "{}", level.at(hero));
}

#[test]
fn a_hero_who_is_put_back_over_the_platform_that_he_dropped_through_lands_on_it() {
    let mut level = Level::new(&[]);
    level.add(Vec2::ZERO, LIFT.one_way());
    let hero = level.hero(0.0, 0.0);
    level.edit(hero, Body::drop_through);
    level.step(30);
    level.nudge(hero, vec2(0.0, -20.0) - level.at(hero));
    level.step(30);
    assert_eq!(level.at(hero), Vec2::ZERO);
}
