//! Each panel of the inspector.

use bowsprite::Settings;
use bowsprite::collision::{Collider, collide};
use bowsprite::prelude::*;
use bowsprite::tools::Inspector;
use serde::{Deserialize, Serialize};

use super::User;

const SIZE: UVec2 = uvec2(720, 640);
/// Where the camera shows (0, 0), which is left of the inspector.
const ORIGIN: Vec2 = vec2(120.0, 320.0);

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
enum Mood {
    Calm,
    Angry,
}

#[derive(Clone, Debug, Component, PartialEq, Serialize, Deserialize)]
struct Foe {
    health: u8,
    mood: Mood,
    seed: u64,
    speed: f32,
}

const FOE: Foe = Foe { health: 7, mood: Mood::Calm, seed: u64::MAX - 1, speed: 0.123_456_79 };

fn square(color: Color) -> Sprite {
    Sprite::solid(color, Vec2::splat(20.0))
}

/// With the inspector open, under a camera that doubles.
fn user() -> User {
    let mut user = User::new(SIZE);
    user.engine.unique::<Cameras>().main.zoom = 2.0;
    user.engine.unique::<Cameras>().main.position = (SIZE.as_vec2() / 2.0 - ORIGIN) / 2.0;
    user.engine.add_inspector(Key::F2).unwrap().unique::<Inspector>().component::<Foe>();
    user.wait(1);
    assert_eq!(user.engine.stats().draws, 0);
    user.press(&[Key::F2]);
    user.wait(2);
    user
}

fn selected(user: &User) -> Option<EntityId> {
    user.engine.unique::<Inspector>().selected
}

fn pixel(user: &mut User, offset: Vec2) -> Color {
    let at = (ORIGIN + offset).as_uvec2();
    user.picture().get(at.x, at.y).unwrap()
}

#[test]
fn clicks_select_each_sprite_that_shows_there_from_the_top_down() {
    let mut user = user();
    let clear = user.engine.unique::<Assets>().add_blank(UVec2::splat(20), Filter::Linear).unwrap();
    let ids = user.engine.spawn_all([
        square(Color::RED).layer(Layer::y_sorted(1)),
        square(Color::GREEN),
        square(Color::BLUE).at(ORIGIN).layer(Layer::new(-5).on_screen()),
        Sprite::new(clear).layer(Layer::new(2)),
        square(Color::GRAY).layer(Layer::new(3)),
    ]);
    user.engine.unique::<Cameras>().main.layers = LayerMask::except([Layer::new(3)]);
    for index in [2, 0, 1, 2] {
        user.click_at(ORIGIN);
        assert_eq!(selected(&user), Some(ids[index]));
    }
    user.tap(ORIGIN + 15.0);
    assert_eq!(selected(&user), Some(ids[0]));
    assert_eq!(pixel(&mut user, vec2(20.0, 5.0)), Color::YELLOW);
    user.click("Entity");
    assert_eq!(selected(&user), Some(ids[0]));
    user.click_at(ORIGIN + 25.0);
    assert_eq!((selected(&user), user.heard()), (None, "".into()));

    user.click("Pick");
    user.click_at(ORIGIN);
    assert_eq!((selected(&user), user.heard()), (None, "click".into()));
}

#[test]
fn looking_changes_nothing_and_an_edit_changes_only_its_own_value() {
    let mut user = user();
    let sprite = square(Color::rgba(9, 200, 31, 77)).rotation(0.123_456_7).at(vec2(0.000_123, 1.0));
    let entity = user.engine.world.add_entity((sprite, FOE));
    let read = |user: &User| {
        let foe = Foe::clone(&user.engine.world.get::<&Foe>(entity).unwrap());
        (user.engine.sprites().get(entity).unwrap().to_sprite(), foe)
    };
    user.click_at(ORIGIN);
    for _ in 0..2 {
        user.click("Style and clip");
    }
    let before = read(&user);
    assert_eq!((before.0, before.1.clone()), (sprite, FOE));

    user.enter("position", "-12.5");
    user.click("flip x");
    user.enter("layer", "4");
    user.enter("health", "42");
    user.enter("mood", "Angry");
    let edited = sprite.at(vec2(-12.5, 1.0)).flip_x(true).layer(Layer::new(4));
    assert_eq!(read(&user), (edited, Foe { health: 42, mood: Mood::Angry, ..FOE }));

    user.enter("mood", "Sleepy");
    assert!(user.shows("Not changed: unknown variant `Sleepy`"), "{:?}", user.texts());
    assert_eq!((read(&user).1.mood, user.heard()), (Mood::Angry, "".into()));

    user.engine.world.delete_entity(entity);
    user.wait(1);
    assert!(user.shows("has been despawned") && !user.shows("health"));
}

#[test]
fn numbers_that_are_not_finite_and_a_tiny_screen_do_no_harm() {
    let mut user = user();
    let sprite = square(Color::RED).at(Vec2::NAN).rotation(f32::INFINITY).size(Vec2::MAX);
    let entity =
        user.engine.world.add_entity((sprite.depth(f32::NAN), Foe { speed: f32::NAN, ..FOE }));
    user.engine.unique::<Inspector>().selected = Some(entity);
    user.wait(2);
    assert!(user.shows("NaN") && user.shows("Read-only"), "{:?}", user.texts());
    for tab in ["Layers", "Atlases", "Draws", "Entity"] {
        user.click(tab);
        for size in [UVec2::ZERO, UVec2::ONE, SIZE] {
            user.engine.unique::<Screen>().resize(size.x, size.y);
            user.wait(3);
        }
    }
    assert!(user.shows("position"), "{:?}", user.texts());
    user.enter("position", "3");
    let sprites = user.engine.sprites();
    let (position, rotation) =
        sprites.get(entity).map(|it| (it.position(), it.rotation())).unwrap();
    assert!(position.x == 3.0 && position.y.is_nan() && rotation == f32::INFINITY, "{position}");
}

#[derive(Debug, Unique, PartialEq, Serialize, Deserialize)]
struct Rules<T: Send + Sync + 'static> {
    lives: T,
    #[serde(skip)]
    secret: u32,
}

#[test]
fn a_unique_is_edited_unless_that_would_lose_a_field() {
    let mut user = user();
    user.engine.unique::<Inspector>().unique::<Rules<u8>>().unique_with(|ui, time: &mut Time| {
        time.scale *= if ui.button("Halve").clicked() { 0.5 } else { 1.0 };
    });
    user.click("Uniques");
    assert!(user.shows("Rules<u8>") && !user.shows("lives"), "a missing one is no error");
    user.engine.world.add_unique(Rules { lives: 3u8, secret: 0 });
    user.wait(2);
    user.enter("lives", "5");
    user.enter("lives", "-1");
    assert!(user.shows("Not changed"));
    user.engine.unique::<Rules<u8>>().secret = 9;
    user.enter("lives", "6");
    assert!(user.shows("Read-only"));
    assert_eq!(*user.engine.unique::<Rules<u8>>(), Rules { lives: 5, secret: 9 });
    user.click("Halve");
    assert_eq!(user.engine.unique::<Time>().scale, 0.5);
}

#[test]
fn the_pause_holds_a_game_that_sets_its_own_and_ends_with_the_inspector() {
    let mut user = user();
    user.engine.on_update(|mut time: UniqueViewMut<Time>| time.paused = false).unwrap();
    let tick = |user: &User| user.engine.unique::<Time>().tick;
    user.click("Pause");
    let paused_at = tick(&user);
    user.wait(3);
    for steps in 1..=2 {
        user.click("Step");
        assert_eq!(tick(&user), paused_at + steps);
    }
    user.click("Overdraw");
    assert!(user.engine.unique::<Settings>().overdraw && user.shows("Times drawn"));
    user.press(&[Key::F2]);
    user.wait(3);
    assert_eq!(tick(&user), paused_at + 5);
    assert!(!user.engine.unique::<Settings>().overdraw && user.texts().is_empty());
}

#[test]
fn resuming_leaves_a_game_in_its_own_pause() {
    let mut user = user();
    user.engine.unique::<Time>().paused = true;
    let tick = user.engine.unique::<Time>().tick;
    user.click("Step");
    user.click("Resume");
    let time = *user.engine.unique::<Time>();
    assert_eq!((time.tick, time.paused), (tick + 1, true));
}

#[test]
fn a_game_that_ends_its_own_pause_meanwhile_goes_on_after_resuming() {
    let mut user = user();
    user.engine.unique::<Time>().paused = true;
    user.click("Pause");
    user.engine.unique::<Time>().paused = false;
    user.wait(2);
    assert!(user.engine.unique::<Time>().paused);
    user.click("Resume");
    assert!(!user.engine.unique::<Time>().paused);
}

#[test]
fn a_click_past_the_sprites_selects_a_map_and_shows_its_tiles_there() {
    let mut user = user();
    let mut map = Tilemap::new(TileGrid::orthogonal(8, 8)).unwrap();
    let tile = map.add_tile(FrameId::WHITE).unwrap();
    map.kind_mut(tile).unwrap().class = "grass".into();
    for (name, visible) in [("ground", true), ("secret", false)] {
        map.add_layer(name).set(ivec2(2, 3), tile).unwrap();
        map.layer_mut(name).unwrap().visible = visible;
    }
    map.position = vec2(-20.0, -28.0);
    let ids = [user.engine.world.add_entity(square(Color::RED)), user.engine.world.add_entity(map)];
    for index in [0, 1, 0, 1] {
        user.click_at(ORIGIN);
        assert_eq!(selected(&user), Some(ids[index]));
        assert_eq!(user.shows("ground [2, 3]: tile 0 grass"), index == 1, "{:?}", user.texts());
        assert!(!user.shows("secret"));
    }
    user.click_at(ORIGIN + 25.0);
    assert_eq!(selected(&user), None);
}

#[test]
fn layers_list_their_sprites_and_maps_and_one_can_be_shown_alone() {
    let mut user = user();
    let ids = user
        .engine
        .spawn_all((0..5000).map(|_| square(Color::RED).visible(false).layer(Layer::y_sorted(2))));
    let mut map = Tilemap::new(TileGrid::orthogonal(8, 8)).unwrap();
    map.add_layer("walls");
    let map = user.engine.world.add_entity(map);
    user.click("Layers");
    assert!(user.shows("sprites: 5000"));
    user.click("0 plain");
    user.click("map: walls");
    assert!(!user.engine.world.get::<&Tilemap>(map).unwrap().layers()[0].visible);
    user.click("alone");
    assert_eq!(user.engine.unique::<Settings>().only_layer, Some(Layer::new(0)));

    user.click("2 y-sorted");
    user.send([InputEvent::Wheel(vec2(0.0, -100.0))]);
    user.wait(30);
    let rows = Vec::from_iter(user.texts().into_iter().filter(|text| text.starts_with("Entity ")));
    let index: usize = rows[5][7..].trim_end_matches("v0").parse().unwrap();
    assert!(index > 100 && rows.len() < 30, "{rows:?}");
    user.click(&rows[5]);
    assert!(selected(&user) == Some(ids[index]) && user.shows("position"));
}

#[test]
fn a_frame_of_an_atlas_is_enlarged_and_given_to_the_sprite() {
    let mut user = user();
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../assets/game/vermin.json");
    let atlas = user.engine.load(path).unwrap();
    let entity = user.engine.world.add_entity(square(Color::WHITE));
    user.click_at(ORIGIN);
    user.click("Atlases");
    assert!(!user.shows("Atlas 2"), "egui's own texture is left out");
    user.click("vermin.json (8)");
    user.click_at(user.find("vermin.json (8)") + vec2(30.0, 36.0));
    assert!(user.shows("slime_1") && user.shows("18 × 22"), "{:?}", user.texts());
    user.click("Give it to the selected sprite");
    let frame = user.engine.unique::<Assets>().frame(atlas, "slime_1").ok();
    assert_eq!(user.engine.sprites().get(entity).unwrap().frame(), frame);

    user.engine.world.delete_entity(entity);
    user.engine.unique::<Assets>().remove(atlas).unwrap();
    user.wait(1);
    assert!(!user.shows("slime_1") && !user.shows("vermin"));
}

#[test]
fn the_game_s_draws_are_listed_with_their_reasons() {
    let mut user = user();
    let red = square(Color::RED);
    user.engine.spawn_all([red, red, red.blend(Blend::Screen), red.layer(Layer::grouped(1))]);
    user.click("Draws");
    let texts = user.texts().into_iter().filter(|text| !text.is_empty());
    let rows = Vec::from_iter(texts.skip_while(|text| !text.starts_with("why")).skip(1).take(18));
    assert_eq!(
        rows.chunks(6).map(|row| row.join("|")).collect::<Vec<_>>(),
        [
            "1|1|0 plain|sprites|2|the first of its camera",
            "2|1|0 plain|sprites|1|another blend state",
            "3|1|1 grouped|sprites|1|another layer",
        ]
    );
    assert!(user.shows("The game's draws: 3."));
}

#[test]
fn collision_shapes_are_outlined_in_and_out_of_categories() {
    let mut user = user();
    let size = Vec2::splat(20.0);
    user.engine.world.add_entity((Sprite::empty(), Collider::rect(size).solid()));
    user.engine.world.add_entity((Sprite::empty().at(vec2(0.0, 40.0)), Collider::rect(size)));
    user.engine.on_fixed(collide).unwrap();
    user.click("Collision");
    let picture = user.picture();
    let [solid, other, inside] =
        [(140, 320), (140, 400), (130, 320)].map(|(x, y)| picture.get(x, y));
    assert_eq!([solid, other], [0x40ff70, 0x40d0ff].map(|rgb| Some(Color::hex(rgb))));
    assert_eq!(inside, Some(user.engine.unique::<Screen>().background));
}
