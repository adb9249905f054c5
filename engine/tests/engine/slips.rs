//! Ordinary slips, and ordinary ways to end things, which must not end the game.

use bowsprite::prelude::*;
use bowsprite::{CommandQueue, ErrorKind, Instances, Settings};

use crate::rig::{Rig, STEP, corner_of, count, everywhere, flat};

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    Menu,
    Play,
}

#[test]
fn a_menu_that_is_left_is_not_drawn_and_may_free_its_art() {
    for (frees, always_runs) in [(false, false), (true, false), (true, true)] {
        everywhere("menu", (60, 40), |rig| {
            let art = rig.image(flat(4, 4, Color::RED), Filter::Nearest);
            let menu = move |mut canvas: UniqueViewMut<Canvas>,
                             mut mode: UniqueViewMut<State<Mode>>,
                             time: UniqueView<Time>| {
                if mode.get() == Mode::Play {
                    return;
                }
                let mut pen = canvas.on(Layer::new(1));
                pen.image(art, Rect::new(-30.0, -20.0, 9.0, 9.0), Color::WHITE);
                pen.nine_slice(art, Rect::new(-20.0, -20.0, 9.0, 9.0), Color::WHITE);
                pen.instances(Instances::new(art, &[Vec2::ZERO])).unwrap();
                if !always_runs {
                    pen.text("Play", vec2(0.0, -20.0), TextStyle::new(8.0).color(Color::RED));
                }
                if time.frame == 2 {
                    mode.set(Mode::Play);
                }
            };
            // The second is a long run of glyphs, which takes the menu's text along into its batch.
            let hud = |letters: usize, y: f32| {
                move |mut canvas: UniqueViewMut<Canvas>| {
                    let mut pen = canvas.on(Layer::new(1));
                    pen.text(
                        "H".repeat(letters),
                        vec2(-30.0, y),
                        TextStyle::new(8.0).color(Color::GREEN),
                    );
                    pen.rect(Rect::new(20.0, y, 4.0, 4.0), Color::GREEN);
                }
            };
            let engine = &mut rig.engine;
            engine.add_state(Mode::Menu);
            engine.on_update(hud(1, 0.0)).unwrap();
            match always_runs {
                true => _ = engine.on_update(menu).unwrap(),
                false => _ = engine.during(Mode::Menu).on_update(menu).unwrap(),
            }
            engine.on_update(hud(1100, 10.0)).unwrap();
            let free = move |mut assets: UniqueViewMut<Assets>| {
                if frees { assets.remove(art.atlas()) } else { Ok(()) }
            };
            let build = |mut commands: Commands| {
                commands.spawn(Sprite::solid(Color::BLUE, Vec2::splat(99.0)))
            };
            engine.during(Mode::Menu).on_exit(free).unwrap();
            engine.during(Mode::Play).on_enter(build).unwrap();

            let [menu, switch, level] = [(); 3].map(|()| rig.picture());
            assert!(count(&menu, Color::RED) > 170 && count(&level, Color::GREEN) > 50);
            rig.same(&level, &switch, 0.0, "the frame of the switch");
        });
    }
}

#[test]
fn a_camera_keeps_its_last_good_view_and_the_step_says_so() {
    let mut rig = Rig::software((40, 40));
    rig.spawn(Sprite::solid(Color::RED, Vec2::splat(4.0)));
    rig.camera(|camera| (camera.position, camera.zoom) = (vec2(3.0, 4.0), 2.0));
    let expected = rig.picture();
    let slips: [fn(&mut Camera); 4] = [
        |camera| camera.position += Vec2::ZERO / Vec2::ZERO.length(),
        |camera| camera.zoom /= 0.0,
        |camera| camera.rotation = f32::NAN,
        |camera| camera.viewport.max.x = f32::NAN,
    ];
    for slip in slips {
        rig.camera(slip);
        assert_eq!(rig.try_step(STEP).unwrap_err().kind(), ErrorKind::Invalid);
        assert!(rig.picture() == expected);
    }
}

#[test]
fn no_system_is_given_a_sprite_that_has_been_despawned() {
    let rates = [10.0, 30.0, 60.0, 144.0];
    for (rate, way) in rates.into_iter().flat_map(|rate| [0, 1, 2, 3].map(|way| (rate, way))) {
        let mut engine = Engine::new();
        let tick = engine.add_clip(Clip::new([FrameId::WHITE], 200.0).mark(0)).unwrap();
        engine.spawn_all((0..1024).map(|i| Sprite::animated(tick).at(vec2(i as f32, 0.0))));
        engine.unique::<Spatial>().track(Layer::new(0));
        let kill = move |mut storages: AllStoragesViewMut| {
            let doomed = storages.run(|sprites: Sprites| Vec::from_iter(sprites.ids().step_by(3)));
            for id in doomed {
                match way {
                    0 => storages.run(|mut commands: Commands| commands.despawn(id)),
                    1 => _ = storages.run(|mut sprites: SpritesMut| sprites.remove(id)),
                    _ => _ = storages.delete_entity(id),
                }
                // These fill the pack, so it is compacted in the middle of the step.
                storages.run(|mut commands: Commands| commands.spawn(Sprite::animated(tick)));
            }
        };
        let touch = |spatial: UniqueView<Spatial>,
                     events: UniqueView<ClipEvents>,
                     time: UniqueView<Time>,
                     mut sprites: SpritesMut| {
            let (index, mut found) = (spatial.on(Layer::new(0))?, Vec::new());
            index.in_radius(Vec2::ZERO, 5000.0, &mut found);
            assert!(time.frame == 1 || found.len() > 600, "the living are still found");
            found.extend(index.nearest::<8>(vec2(300.0, 0.0), 5000.0));
            let mut ids = found.iter().map(|it| it.entity).chain(events.iter().map(|it| it.entity));
            ids.try_for_each(|id| sprites.get_mut(id).map(drop))
        };
        if way == 3 { engine.on_update(kill) } else { engine.on_fixed(kill) }.unwrap();
        engine.on_fixed(touch).unwrap().on_update(touch).unwrap();
        (0..12).for_each(|_| engine.step(1.0 / rate).unwrap());
    }
}

#[test]
fn the_children_of_a_parent_that_is_deleted_between_frames_go_before_any_system() {
    let mut rig = Rig::software((8, 8));
    let art = rig.image(flat(4, 4, Color::RED), Filter::Nearest);
    let level = rig.engine.world.add_entity(());
    let child = rig.engine.world.add_entity((Sprite::new(art), Parent::new(level)));
    rig.engine.unique::<Spatial>().track(Layer::new(0));
    rig.step();
    rig.engine.on_fixed(move |sprites: Sprites| assert!(!sprites.contains(child))).unwrap();
    rig.engine.world.delete_entity(level);
    rig.engine.unique::<Assets>().remove(art.atlas()).unwrap();
    assert_eq!((rig.step().sprites, rig.engine.unique::<Time>().tick), (0, 1));
}

#[test]
fn a_unique_of_the_engine_that_is_removed_is_an_error() {
    fn without<T: Unique + Send + Sync>() {
        for when in 0..3 {
            let mut rig = Rig::software((8, 8));
            let parent = rig.spawn(Sprite::solid(Color::RED, Vec2::ONE).at(Vec2::ONE));
            let child = rig.engine.world.add_entity((Sprite::empty(), Parent::new(parent)));
            rig.engine.on_fixed(|| {}).unwrap();
            rig.step();
            let remove = |storages: AllStoragesViewMut| _ = storages.remove_unique::<T>();
            match when {
                0 => rig.engine.world.run(remove),
                1 => _ = rig.engine.on_fixed(remove).unwrap(),
                _ => _ = rig.engine.on_update(remove).unwrap(),
            }
            _ = rig.try_step(STEP);
            let message = rig.try_step(STEP).unwrap_err().to_string();
            let name = std::any::type_name::<T>().rsplit("::").next().unwrap();
            assert!(message.contains(name), "{name}: {message}");
            assert_eq!(rig.engine.sprites().get(child).unwrap().position(), Vec2::ZERO);
        }
    }
    [without::<Assets>, without::<Audio>, without::<Cameras>, without::<Canvas>]
        .iter()
        .for_each(|it| it());
    [without::<ClipEvents>, without::<CommandQueue>, without::<Input>, without::<Screen>]
        .iter()
        .for_each(|it| it());
    [without::<Settings>, without::<Spatial>, without::<Stats>, without::<Time>]
        .iter()
        .for_each(|it| it());
}

#[test]
fn the_box_of_a_child_is_in_the_world() {
    let mut rig = Rig::software((60, 60));
    let body = Sprite::empty().at(vec2(505.0, 0.0)).scale(Vec2::splat(2.0)).flip_x(true);
    let hero = rig.spawn(body);
    let hand = rig.engine.world.add_entity((Sprite::empty().at(vec2(3.0, 1.0)), Parent::new(hero)));
    let blade = Sprite::solid(Color::RED, vec2(8.0, 2.0)).pivot(Vec2::ZERO);
    let sword = rig.engine.world.add_entity((blade, Parent::new(hand)));
    let bounds = |engine: &Engine| engine.sprites().bounds(sword, &engine.unique()).unwrap();
    assert_eq!(bounds(&rig.engine), Rect::new(483.0, 2.0, 16.0, 4.0));
    rig.camera(|camera| camera.position.x = 500.0);
    assert_eq!(corner_of(&rig.picture(), Color::RED), ivec2(13, 32));

    let drop_it =
        move |mut parents: ViewMut<Parent>, sprites: Sprites, assets: UniqueView<Assets>| {
            use bowsprite::shipyard::Remove;
            assert_eq!(sprites.bounds(sword, &assets).unwrap().min.x, 483.0);
            parents.remove(hand);
        };
    let look = move |sprites: Sprites, assets: UniqueView<Assets>| {
        assert_eq!(sprites.bounds(sword, &assets).unwrap(), Rect::new(3.0, 1.0, 8.0, 2.0));
    };
    rig.engine.on_update(drop_it).unwrap().on_update(look).unwrap();
    rig.step();
}

const MAP: &str = r#"<map orientation="orthogonal" width="1" height="1" tilewidth="4" tileheight="4">
<tileset firstgid="1" name="a" tilewidth="4" tileheight="4" tilecount="1" columns="1"><image source="a.png"/></tileset>
<layer name="ground" width="1" height="1"><data encoding="csv">1</data></layer></map>"#;

fn level(engine: &Engine) -> Tilemap {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a.tmx"), MAP).unwrap();
    flat(4, 4, Color::RED).save_png(folder.path().join("a.png")).unwrap();
    Tilemap::load(&mut engine.unique(), folder.path().join("a.tmx")).unwrap()
}

#[test]
fn a_level_that_is_despawned_frees_its_maps_art_once_nothing_shows_it() {
    let mut rig = Rig::software((20, 20));
    let atlases = |rig: &mut Rig| {
        rig.step();
        rig.engine.unique::<Assets>().atlas_count()
    };
    for _ in 0..3 {
        let (map, root) = (level(&rig.engine), rig.engine.world.add_entity(()));
        let tile = Sprite::new(map.kinds().next().unwrap().1.frame());
        rig.engine.world.add_entity((map, Parent::new(root)));
        rig.engine.world.add_entity((tile, Parent::new(root)));
        assert_eq!(atlases(&mut rig), 1);
        rig.engine.world.delete_entity(root);
        assert_eq!(atlases(&mut rig), 0);
    }

    let frame = level(&rig.engine).kinds().next().unwrap().1.frame();
    let loot = rig.engine.spawn_all([Sprite::new(frame); 2]);
    let mut minimap = Tilemap::new(TileGrid::orthogonal(4, 4)).unwrap();
    minimap.add_tile(frame).unwrap();
    let mut holders = loot.into_iter().rev();
    for _ in 0..2 {
        assert_eq!(atlases(&mut rig), 1);
        rig.engine.world.delete_entity(holders.next().unwrap());
    }
    let minimap = rig.engine.world.add_entity(minimap);
    assert_eq!(atlases(&mut rig), 1);
    rig.engine.world.delete_entity(minimap);
    rig.engine.unique::<Canvas>().on(Layer::new(0)).sprite(Sprite::new(frame));
    assert_eq!([atlases(&mut rig), atlases(&mut rig)], [1, 0]);

    let kept = level(&rig.engine).atlases()[0];
    rig.engine.unique::<Assets>().keep(kept);
    assert_eq!(atlases(&mut rig), 1);
}

#[test]
fn a_map_moves_and_is_hidden_with_its_parent() {
    let mut rig = Rig::software((40, 40));
    let (mut map, ship) = (level(&rig.engine), rig.spawn(Sprite::empty().at(vec2(5.0, -7.0))));
    map.position = vec2(1.0, 1.0);
    rig.engine.world.add_entity((map, Parent::new(ship)));
    let sail = move |mut sprites: SpritesMut| {
        sprites.get_mut(ship).map(|mut it| it.translate(Vec2::X * 8.0))
    };
    rig.engine.on_fixed(sail).unwrap();
    rig.try_step(1.5 * STEP).unwrap();
    assert_eq!(corner_of(&rig.screenshot().unwrap(), Color::RED), ivec2(30, 14));
    rig.engine.sprites().get_mut(ship).unwrap().set_visible(false);
    assert_eq!(count(&rig.screenshot().unwrap(), Color::RED), 0);
}

#[test]
fn a_box_is_known_after_a_change_among_many_links_and_with_a_removed_atlas() {
    let mut rig = Rig::software((8, 8));
    let art = rig.image(flat(4, 4, Color::RED), Filter::Nearest);
    let [root, hero] = [0.0, 500.0].map(|x| rig.spawn(Sprite::empty().at(vec2(x, 0.0))));
    let ids = rig.engine.spawn_all(vec![(Sprite::new(art), Parent::new(root)); 900]);
    let bounds = |engine: &Engine| engine.sprites().bounds(ids[0], &engine.unique()).unwrap();
    assert_eq!(bounds(&rig.engine), Rect::new(-2.0, -2.0, 4.0, 4.0));
    rig.engine.world.add_component(ids[0], Parent::new(hero));
    assert_eq!(bounds(&rig.engine), Rect::new(498.0, -2.0, 4.0, 4.0));
    rig.engine.unique::<Assets>().remove(art.atlas()).unwrap();
    assert_eq!(bounds(&rig.engine), Rect::new(500.0, 0.0, 0.0, 0.0));
}
