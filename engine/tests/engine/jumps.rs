//! A sprite is drawn between two places that it really had in the world, and a game can ask where.

use bowsprite::prelude::*;
use fastrand::Rng;

use crate::rig::{Rig, corner_of, count};

const DOT: Vec2 = Vec2::splat(2.0);

/// With fixed steps at 10 Hz, and the world's x running from 0 to 400 across the picture.
fn slow_rig() -> Rig {
    let mut rig = Rig::software((400, 4));
    rig.camera(|camera| camera.position.x = 200.0);
    rig.engine.unique::<Time>().fixed_step = 0.1;
    rig
}

fn dot(x: f32) -> Sprite {
    Sprite::solid(Color::RED, DOT).at(vec2(x, 0.0))
}

/// Where the red dot is drawn in each of some frames at 50 Hz, in which it shows.
fn trace(rig: &mut Rig, frames: usize) -> Vec<i32> {
    let places = (0..frames).filter_map(|_| {
        rig.try_step(0.02).unwrap();
        let picture = rig.screenshot().unwrap();
        (count(&picture, Color::RED) > 0).then(|| corner_of(&picture, Color::RED).x + 1)
    });
    places.collect()
}

#[test]
fn a_sprite_that_changes_parent_stays_where_it_is() {
    for hero_speed in [0.0, 10.0] {
        let mut rig = slow_rig();
        let hero = rig.spawn(Sprite::empty().at(vec2(140.0 - hero_speed, 0.0)));
        let coin = rig.spawn(dot(150.0));
        let swap = move |time: UniqueView<Time>,
                         entities: EntitiesView,
                         mut parents: ViewMut<Parent>,
                         mut sprites: SpritesMut| {
            use bowsprite::shipyard::Remove;
            if time.tick == 1 {
                sprites.get_mut(hero)?.translate(vec2(hero_speed, 0.0));
                entities.add_component(coin, &mut parents, Parent::new(hero));
                sprites.get_mut(coin)?.set_position(vec2(10.0, 0.0));
            } else if time.tick == 3 {
                sprites.get_mut(hero)?.translate(vec2(hero_speed, 0.0));
                parents.remove(coin);
                sprites.get_mut(coin)?.set_position(vec2(150.0, 0.0));
            }
            Ok::<(), Error>(())
        };
        rig.engine.on_fixed(swap).unwrap();
        assert_eq!(trace(&mut rig, 25), [150; 25], "{hero_speed}");
    }
}

#[test]
fn a_sprite_that_appears_is_drawn_where_it_is() {
    type Edit = fn(&mut SpriteMut);
    let ways: [(Edit, Edit); 4] = [
        (|it| it.set_visible(false), |it| it.set_visible(true)),
        (|it| it.set_opacity(0.0), |it| it.set_opacity(1.0)),
        (|it| it.set_layer(Layer::new(0).on_screen()), |it| it.set_layer(Layer::new(0))),
        (|it| it.set_visible(false), |it| it.set_visible(true)),
    ];
    for (way, (hide, show)) in ways.into_iter().enumerate() {
        for (start, shows_first, in_update) in
            [(10.0, false, false), (0.0, true, false), (10.0, false, true)]
        {
            let mut rig = slow_rig();
            // In the last way it is its parent that is hidden.
            let parent = rig.spawn(Sprite::empty());
            let id = rig.engine.world.add_entity(dot(start));
            let switch = if way == 3 { parent } else { id };
            if way == 3 {
                rig.engine.world.add_component(id, Parent::new(parent));
            }
            hide(&mut rig.engine.sprites().get_mut(switch).unwrap());
            let reveal = move |time: UniqueView<Time>, mut sprites: SpritesMut| {
                if time.tick == 1 {
                    show(&mut sprites.get_mut(switch).unwrap());
                }
            };
            if shows_first {
                rig.engine.on_fixed(reveal).unwrap();
            }
            let go = move |mut sprites: SpritesMut| {
                *sprites.positions_mut().get_mut(id).unwrap() = vec2(300.0, 0.0)
            };
            rig.engine.on_fixed(go).unwrap();
            if in_update { rig.engine.on_update(reveal) } else { rig.engine.on_fixed(reveal) }
                .unwrap();
            rig.try_step(0.08).unwrap();
            assert_eq!(trace(&mut rig, 6), [300; 6], "way {way}, {shows_first}, {in_update}");
        }
    }
}

#[test]
fn a_followed_hero_who_blinks_leaves_the_camera_steady() {
    let mut rig = slow_rig();
    rig.engine.unique::<Screen>().resize(400, 200);
    let hero = rig.spawn(dot(0.0));
    let eyes = rig.engine.world.add_entity((Sprite::empty(), Parent::new(hero)));
    rig.camera(|camera| camera.follow = Some(Follow::new(eyes)));
    let walk = move |time: UniqueView<Time>, mut sprites: SpritesMut| {
        let mut hero = sprites.get_mut(hero).unwrap();
        hero.translate(vec2(10.0, 0.0));
        hero.set_visible(time.tick.is_multiple_of(2));
    };
    rig.engine.on_fixed(walk).unwrap();
    rig.engine.step(0.1).unwrap();
    for frame in 1..30 {
        rig.engine.step(0.02).unwrap();
        assert!((rig.engine.unique::<Cameras>().main.position.x - 2.0 * frame as f32).abs() < 0.01);
    }
}

#[test]
fn a_mover_that_is_put_somewhere_in_a_pause_is_drawn_there() {
    type Put = fn(&mut SpritesMut, EntityId);
    let puts: [Put; 3] = [
        |sprites, id| sprites.get_mut(id).unwrap().set_position(vec2(200.0, 0.0)),
        |sprites, id| *sprites.positions_mut().get_mut(id).unwrap() = vec2(200.0, 0.0),
        |sprites, id| sprites.get_mut(id).unwrap().translate(vec2(180.0, 0.0)),
    ];
    for (put, is_child) in puts.into_iter().flat_map(|put| [(put, false), (put, true)]) {
        let mut rig = slow_rig();
        let (parent, id) = (rig.spawn(Sprite::empty()), rig.spawn(dot(10.0)));
        if is_child {
            rig.engine.world.add_component(id, Parent::new(parent));
        }
        let walk = move |mut sprites: SpritesMut| {
            sprites.get_mut(id).map(|mut it| it.translate(vec2(10.0, 0.0)))
        };
        rig.engine.on_fixed(walk).unwrap();
        rig.try_step(0.15).unwrap();
        rig.engine.unique::<Time>().paused = true;
        rig.engine.sprites().positions_mut().slices_mut().for_each(drop);
        assert_eq!(trace(&mut rig, 2), [15; 2], "the pause itself moves nothing");
        put(&mut rig.engine.sprites(), id);
        assert_eq!(trace(&mut rig, 2), [200; 2], "{is_child}");
    }
}

#[test]
fn a_bar_at_the_drawn_position_keeps_its_place_on_its_sprite() {
    for (resolution, is_child) in
        [(None, false), (None, true), (Some(uvec2(100, 20)), false), (Some(uvec2(100, 20)), true)]
    {
        let mut rig = Rig::software((200, 40));
        rig.engine.unique::<Time>().fixed_step = 0.1;
        let (root, id) = (rig.spawn(Sprite::empty()), rig.spawn(dot(3.0)));
        if is_child {
            rig.engine.world.add_component(id, Parent::new(root));
        }
        rig.camera(|camera| {
            camera.set_resolution(resolution);
            camera.follow = Some(Follow::new(id).lag(0.15));
        });
        let walk =
            |mut sprites: SpritesMut| sprites.positions_mut().iter().for_each(|at| at.x += 7.3);
        let stroll = move |mut sprites: SpritesMut| {
            sprites.get_mut(root).map(|mut it| it.translate(vec2(1.5, 0.0)))
        };
        let bars = move |sprites: Sprites,
                         cameras: UniqueView<Cameras>,
                         screen: UniqueView<Screen>,
                         mut canvas: UniqueViewMut<Canvas>| {
            let at = sprites.drawn_position(id)?;
            canvas.on(Layer::new(1)).rect(Rect::centered(at - vec2(0.0, 4.0), DOT), Color::GREEN);
            let point = cameras.main.world_to_screen(&screen, at + vec2(-1.0, 4.0));
            canvas
                .on(Layer::new(0).on_screen())
                .rect(Rect { min: point, max: point + DOT }, Color::BLUE);
            Ok::<(), Error>(())
        };
        // The child's walk is not interpolated, and comes after the camera has first looked ahead.
        if is_child && resolution.is_some() {
            rig.engine.on_update(stroll)
        } else {
            rig.engine.on_fixed(walk)
        }
        .unwrap();
        rig.engine.on_update(bars).unwrap();
        for frame in 0..40 {
            rig.try_step(0.023).unwrap();
            let picture = rig.screenshot().unwrap();
            let [sprite, bar, label] =
                [Color::RED, Color::GREEN, Color::BLUE].map(|it| corner_of(&picture, it).x);
            assert_eq!([bar, label], [sprite; 2], "{resolution:?}, {is_child}, frame {frame}");
        }
    }
}

#[derive(Unique)]
struct Herd {
    rng: Rng,
    ids: Vec<EntityId>,
    /// Each one's place in the world before the latest step.
    before: Vec<Vec2>,
}

/// Moves all, and gives some another parent with no change to their place in the world.
fn regroup(
    mut herd: UniqueViewMut<Herd>,
    entities: EntitiesView,
    mut parents: ViewMut<Parent>,
    mut sprites: SpritesMut,
) {
    use bowsprite::shipyard::Remove;
    let Herd { rng, ids, before } = &mut *herd;
    *before = ids.iter().map(|&id| sprites.drawn_position(id).unwrap()).collect();
    let after =
        Vec::from_iter(before.iter().map(|at| *at + vec2(rng.f32(), rng.f32()) * 8.0 - 4.0));
    for (i, &id) in ids.iter().enumerate() {
        match rng.u32(..4) {
            0 => _ = parents.remove(id),
            1 if i > 0 => {
                entities.add_component(id, &mut parents, Parent::new(ids[rng.usize(..i)]))
            }
            _ => {}
        }
        let parent =
            parents.get(id).ok().and_then(|parent| ids.iter().position(|it| *it == parent.get()));
        sprites
            .get_mut(id)
            .unwrap()
            .set_position(after[i] - parent.map_or(Vec2::ZERO, |at| after[at]));
    }
}

#[test]
fn a_sprite_is_drawn_between_two_places_that_it_had_however_its_parents_change() {
    for seed in 0..8 {
        let (mut engine, mut rng) = (Engine::new(), Rng::with_seed(seed));
        let ids = engine.spawn_all((0..40).map(|_| dot(rng.f32() * 900.0)));
        engine.world.add_unique(Herd { rng: rng.fork(), ids: ids.clone(), before: Vec::new() });
        engine.on_fixed(regroup).unwrap().step(1.0 / 60.0).unwrap();
        for _ in 0..40 {
            engine.step(rng.f64() * rng.f64() / 20.0).unwrap();
            let (sprites, parents, herd, time) = (engine.world)
                .borrow::<(Sprites, View<Parent>, UniqueView<Herd>, UniqueView<Time>)>()
                .unwrap();
            for (&id, before) in ids.iter().zip(&herd.before) {
                let expected =
                    before.lerp(sprites.to_world(id, Vec2::ZERO, &parents).unwrap(), time.blend);
                let drawn = sprites.drawn_position(id).unwrap();
                assert!(drawn.abs_diff_eq(expected, 0.01), "seed {seed}: {drawn}, not {expected}");
            }
        }
    }
}

/// The red dot's trace after one fixed step, in which `edit` has the hero at 140 and the dot at 150.
fn after(
    is_child: bool,
    resolution: Option<UVec2>,
    edit: fn(&mut AllStoragesViewMut, EntityId, EntityId),
) -> Vec<i32> {
    let mut rig = slow_rig();
    rig.camera(|camera| camera.set_resolution(resolution));
    let hero = rig.spawn(Sprite::empty().at(vec2(140.0, 0.0)));
    let coin = match is_child {
        true => rig.engine.world.add_entity((dot(10.0), Parent::new(hero))),
        false => {
            let level = rig.engine.world.add_entity(());
            rig.engine.world.add_entity((dot(150.0), Parent::new(level)))
        }
    };
    rig.engine.on_fixed(move |mut all: AllStoragesViewMut| edit(&mut all, hero, coin)).unwrap();
    rig.try_step(0.08).unwrap();
    trace(&mut rig, 5)
}

fn change(all: &AllStoragesViewMut, id: EntityId, edit: impl FnOnce(&mut SpriteMut)) {
    edit(&mut all.borrow::<SpritesMut>().unwrap().get_mut(id).unwrap());
}

#[test]
fn no_way_of_changing_parent_sends_a_sprite_across_the_screen() {
    type Edit = fn(&mut AllStoragesViewMut, EntityId, EntityId);
    let cases: [(bool, Edit); 6] = [
        (true, |all, hero, coin| {
            all.delete_entity(coin);
            all.add_entity((dot(10.3), Parent::new(hero)));
        }),
        (true, |all, _, coin| {
            all.remove::<Parent>(coin);
            change(all, coin, |it| it.teleport(vec2(149.9, 0.0)));
            change(all, coin, |it| it.translate(vec2(0.2, 0.0)));
        }),
        (false, |all, hero, coin| all.add_component(coin, (dot(10.25), Parent::new(hero)))),
        (true, |all, hero, coin| {
            all.remove::<Parent>(coin);
            change(all, coin, |it| it.set_position(vec2(150.0, 0.0)));
            change(all, hero, |it| it.teleport(vec2(-300.0, 0.0)));
            change(all, hero, |it| it.set_flip_x(true));
        }),
        (true, |all, hero, coin| {
            all.remove::<Parent>(coin);
            change(all, coin, |it| it.set_position(vec2(150.0, 0.0)));
            all.delete_entity(hero);
        }),
        (false, |all, hero, coin| {
            all.add_component(coin, Parent::new(hero));
            change(all, hero, |it| it.set_position(vec2(100.0, 0.0)));
            change(all, coin, |it| it.set_position(vec2(50.0, 0.0)));
        }),
    ];
    for (case, (is_child, edit)) in cases.into_iter().enumerate() {
        for resolution in [None, Some(uvec2(400, 4))] {
            assert_eq!(after(is_child, resolution, edit), [150; 5], "{case}, {resolution:?}");
        }
    }
}

#[test]
fn a_sprite_that_fades_in_grows_or_leaves_a_hidden_parent_is_drawn_where_it_is() {
    for way in 0..3 {
        let mut rig = slow_rig();
        let bag = rig.spawn(Sprite::empty().visible(way != 2));
        let sprite = [dot(10.0).tint(Color::CLEAR), dot(10.0).size(Vec2::ZERO), dot(10.0)][way];
        let id = rig.engine.world.add_entity((sprite, Parent::new(bag)));
        let appear = move |mut all: AllStoragesViewMut| {
            all.remove::<Parent>(if way == 2 { id } else { bag });
            let mut sprites = all.borrow::<SpritesMut>().unwrap();
            let mut columns = sprites.split();
            *columns.positions.get_mut(id).unwrap() = vec2(300.0, 0.0);
            *columns.tints.get_mut(id).unwrap() = Color::RED;
            *columns.scales.get_mut(id).unwrap() = DOT;
        };
        rig.engine.on_fixed(appear).unwrap();
        assert_eq!(trace(&mut rig, 9), [300; 5], "{way}");
    }
}
