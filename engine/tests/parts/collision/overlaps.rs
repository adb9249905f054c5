//! The events of colliders that watch.

use super::*;

/// The others that were entered, are overlapped and were left.
fn events(level: &Level) -> [Vec<EntityId>; 3] {
    let (all, other) = (level.ask(), |own: Overlap| own.other);
    [
        all.entered().map(other).collect(),
        all.overlaps().map(other).collect(),
        all.left().map(other).collect(),
    ]
}

#[test]
fn an_overlap_begins_once_lasts_and_ends_once_and_only_watched_categories_count() {
    let mut level = Level::new(&[]);
    let coin = level.add(vec2(20.0, 0.0), Collider::circle(4.0).categories(COIN));
    level.add(vec2(20.0, 0.0), Collider::circle(4.0).categories(LADDER));
    let watcher = Collider::rect(Vec2::splat(8.0)).categories(COIN).watches(COIN);
    let hero = level.spawn(Vec2::ZERO, watcher, Body::moving(vec2(300.0, 0.0)));
    let counts = [(); 7].map(|()| {
        level.step(1);
        assert!(events(&level).concat().iter().all(|&other| other == coin));
        assert_eq!(level.ask().touches(hero, COIN | LADDER), !events(&level)[1].is_empty());
        events(&level).map(|others| others.len())
    });
    assert_eq!(counts, [[0; 3], [0; 3], [1, 1, 0], [0, 1, 0], [0, 1, 0], [0, 0, 1], [0; 3]]);
}

#[test]
fn bullets_that_cross_in_one_step_overlap_and_those_that_miss_do_not() {
    for (delay, hits) in [(0.0, 1), (500.0, 0)] {
        let mut level = Level::new(&[]);
        let bullet = Collider::circle(1.0);
        level.spawn(vec2(-5000.0, 0.0), bullet.watches(COIN), Body::moving(vec2(600_000.0, 0.0)));
        let down = Body::moving(vec2(0.0, 600_000.0));
        level.spawn(vec2(0.0, -5000.0 - delay), bullet.categories(COIN), down);
        level.step(1);
        assert_eq!(level.ask().entered().count(), hits);
    }
}

#[test]
fn a_bullet_hits_what_it_is_fired_in_and_a_teleport_passes_nothing() {
    let mut level = Level::new(&[]);
    let near = level.add(Vec2::ZERO, Collider::circle(4.0).categories(COIN));
    let bullet = level.spawn(Vec2::ZERO, HERO.watches(COIN), Body::moving(vec2(6000.0, 0.0)));
    level.step(1);
    assert_eq!(events(&level), [vec![near], vec![near], vec![]]);
    level.nudge(bullet, vec2(-900.0, 0.0));
    level.step(1);
    assert_eq!(events(&level), [vec![], vec![], vec![near]]);
}

#[test]
fn a_maps_area_is_one_overlap_and_a_solid_that_is_stood_on_counts() {
    let mut level = Level::new(&[" HH ", "####"]);
    let hero = level.spawn(vec2(8.0, 16.0), HERO.watches(LADDER | SOLID), Body::falling(GRAVITY));
    let mut seen = Vec::new();
    for _ in 0..50 {
        level.walk(hero, 60.0, 1);
        seen.extend(level.ask().entered().map(|own| (own.other, own.categories, true)));
        seen.extend(level.ask().left().map(|own| (own.other, own.categories, false)));
    }
    let map = level.map;
    assert_eq!(seen, [(map, SOLID, true), (map, LADDER, true), (map, LADDER, false)]);
}

#[test]
fn what_has_been_despawned_is_given_out_only_as_having_left() {
    let mut level = Level::new(&[]);
    let coin = level.add(Vec2::ZERO, Collider::circle(4.0).categories(COIN));
    let hero = level.add(Vec2::ZERO, HERO.watches(COIN));
    level.step(1);
    level.engine.world.delete_entity(coin);
    assert!(events(&level).concat().is_empty() && !level.ask().touches(hero, COIN));
    assert_eq!(level.ask().matching(COIN).ray(vec2(-9.0, 0.0), Vec2::ZERO), None);
    level.step(1);
    assert_eq!(events(&level), [vec![], vec![], vec![coin]]);
}

#[test]
fn a_sword_is_where_its_hero_has_just_gone_and_on_the_side_that_he_faces() {
    let mut level = Level::new(&[]);
    let foe = level.add(vec2(80.0, 0.0), Collider::circle(1.0).categories(COIN));
    let hero = level.spawn(Vec2::ZERO, HERO, Body::moving(vec2(6000.0, 0.0)));
    level.engine.sprites().get_mut(hero).unwrap().set_flip_x(true);
    let sword = level.add(vec2(20.0, 0.0), Collider::circle(2.0).watches(COIN));
    level.engine.world.add_component(sword, Parent::new(hero));
    level.step(1);
    assert_eq!(events(&level)[0], [foe]);
}

#[test]
fn the_overlaps_of_many_are_those_of_testing_every_pair() {
    let (mut level, mut rng) = (Level::new(&[]), fastrand::Rng::with_seed(3));
    let all = Vec::from_iter((0..300).map(|_| {
        let (at, radius) = (vec2(rng.f32(), rng.f32()) * 400.0, 1.0 + rng.f32().powi(8) * 60.0);
        let own = Collider::circle(radius).categories(rng.u32(..8)).watches(rng.u32(..8));
        (level.add(at, own), at, radius, own)
    }));
    level.step(1);
    let pairs = all.iter().flat_map(|a| all.iter().map(move |b| (a, b)));
    let pairs = pairs.filter(|(a, b)| a.0 != b.0 && a.3.watches & b.3.categories != 0);
    let expected = pairs.filter(|(a, b)| a.1.distance(b.1) <= a.2 + b.2).map(|(a, b)| (a.0, b.0));
    let found = Vec::from_iter(level.ask().overlaps().map(|own| (own.entity, own.other)));
    assert!(found.len() > 100);
    assert_eq!(found, Vec::from_iter(expected));
}

#[test]
fn a_ball_and_the_brick_that_it_bounces_off_within_a_step_overlap_once() {
    let mut level = Level::new(&[]);
    let brick = level.add(vec2(12.0, 0.0), Collider::rect(Vec2::splat(8.0)).solid().watches(COIN));
    let ball = Collider::circle(2.0).categories(COIN).watches(SOLID);
    let ball = level.spawn(Vec2::ZERO, ball, Body::moving(vec2(240.0, 0.0)).bounce(1.0));
    let entered = [(); 3].map(|()| {
        level.step(1);
        events(&level)[0].clone()
    });
    assert_eq!(entered, [vec![], vec![ball, brick], vec![]]);
}

#[test]
fn the_part_of_a_body_overlaps_what_is_on_its_way_in_that_step_and_nothing_else() {
    // The first coin is within the turn, and the second is on the way down.
    for (speed, coin, counts) in
        [(6.0, vec2(-1.0, 7.5), [0; 3]), (99.0, vec2(99.0, 50.0), [0, 1, 0])]
    {
        let mut level = Level::new(&[]);
        level.add(coin, Collider::circle(0.5).categories(COIN));
        let hero = level.spawn(Vec2::ZERO, HERO, Body::default());
        let part = level.add(Vec2::ZERO, Collider::circle(4.0).watches(COIN));
        level.engine.world.add_component(part, Parent::new(hero));
        let found = [Vec2::X, Vec2::Y, Vec2::ZERO].map(|way| {
            level.edit(hero, |body| body.velocity = way * speed * 60.0);
            level.step(1);
            level.ask().overlaps().count()
        });
        assert_eq!(found, counts, "{speed}");
    }
}
