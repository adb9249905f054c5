//! The game's rules, lights and costs, stepped with no display.

use bowsprite::collision::Body;
use bowsprite::prelude::*;
use bowsprite::{Bus, InputEvent};
use bowsprite_demo::game::{Hero, Night, Phase, Setup};

use crate::player::{Game, playing};

#[test]
fn a_pause_holds_the_effects_and_lowers_the_music_which_then_goes_on() {
    let mut game = Game::new(Setup::default());
    let (music, _) = game.0.unique::<Audio>().playing().next().unwrap();
    game.wait(0.6);
    game.key(Key::Enter);
    game.wait(1.0);
    for (phase, level) in [(Phase::Paused, 0.35), (Phase::Playing, 1.0)] {
        game.key(Key::Escape);
        game.wait(1.0);
        assert_eq!(game.phase(), phase);
        let audio = game.0.unique::<Audio>();
        assert_eq!(audio.levels(music), [level; 2]);
        assert_eq!(audio.is_bus_paused(Bus::EFFECTS), phase == Phase::Paused);
    }
}

#[test]
fn a_pillar_and_the_fence_stop_the_archer_and_the_horde_goes_round_the_pillar() {
    let mut game = playing();
    let pillar = game.hero().position + vec2(-112.0, -62.0);
    for (start, stop) in [(pillar + vec2(30.0, 0.0), pillar.x), (vec2(44.0, 1024.0), 40.0)] {
        game.0.world.run(|bodies: View<Body>, mut sprites: SpritesMut| {
            (&bodies, &mut sprites).iter().for_each(|(_, mut legs)| legs.teleport(start));
        });
        game.send(&[InputEvent::KeyDown(Key::A)]);
        game.wait(0.4);
        assert!((2.9..12.0).contains(&(game.hero().position.x - stop)), "{:?}", game.hero());
    }
    let mut game = Game::new(Setup { horde: Some(2000), ..Setup::default() });
    game.wait(2.0);
    let nearest = game.enemies().iter().map(|it| it.distance(pillar)).fold(f32::MAX, f32::min);
    assert!((9.0..20.0).contains(&nearest), "{nearest}");
}

#[test]
fn a_hero_who_stands_still_falls_and_one_who_lasts_sees_the_dawn() {
    let mut game = Game::new(Setup { horde: Some(600), ..Setup::default() });
    while game.phase() != Phase::Over {
        game.key(Key::Enter);
        game.wait(0.6);
        assert!(game.night().seconds < 200.0);
    }
    assert!(!game.hero().is_alive() && game.night().kills > 0);

    let mut game = Game::new(Setup { horde: Some(0), ..Setup::default() });
    game.0.unique::<Night>().seconds = 299.99;
    game.wait(0.1);
    assert!(game.phase() == Phase::Over && game.hero().is_alive());
    assert!(game.enemies().len() > 60_000, "the horde has grown");
}

#[test]
fn the_lantern_lights_the_ground_but_not_behind_a_pillar_and_dawn_lights_both() {
    let mut game = playing();
    game.0.unique::<Screen>().resize(480, 480);
    game.0.unique::<Time>().paused = true;
    game.wait(1.0);
    // A pillar stands at (-112, -62) from the archer.
    let (archer, [lit, shaded]) =
        (game.hero().position, [vec2(-150.0, -30.0), vec2(-134.0, -74.0)]);
    let mut levels = |seconds| {
        game.0.unique::<Night>().seconds = seconds;
        game.send(&[]);
        let picture = Offscreen::software().screenshot(&mut game.0).unwrap();
        let (cameras, screen) = (game.0.unique::<Cameras>(), game.0.unique::<Screen>());
        [lit, shaded].map(|place| {
            let at = cameras.main.world_to_screen(&screen, archer + place).as_uvec2();
            picture.get(at.x, at.y).unwrap().r
        })
    };
    let (night, dawn) = (levels(1.0), levels(299.0));
    assert!(night[0] / 2 > night[1] && dawn[1] / 2 > night[1], "{night:?} {dawn:?}");
}

#[test]
fn a_night_is_the_same_at_any_frame_rate_and_on_any_screen() {
    let outcome = |seed, rate: u32, width| {
        let mut game = Game::autoplaying(seed, Some(1500));
        game.0.unique::<Screen>().resize(width, 720);
        // Menus take real time, so the night's own clock says when to stop.
        game.0
            .on_fixed(|night: UniqueView<Night>, mut phase: UniqueViewMut<State<Phase>>| {
                if night.kills >= 400 {
                    phase.set(Phase::Paused);
                }
            })
            .unwrap();
        while game.phase() != Phase::Paused {
            game.0.step(1.0 / f64::from(rate)).unwrap();
        }
        (format!("{:?} {:?}", game.night(), game.hero()), game.enemies())
    };
    let first = outcome(1, 60, 1280);
    for other in [outcome(1, 25, 1280), outcome(1, 144, 500)] {
        assert_eq!(first.0, other.0);
        assert!(first.1 == other.1);
    }
    assert_ne!(first.0, outcome(2, 60, 1280).0);
}

#[test]
fn fifty_thousand_enemies_take_twelve_draws_at_most_and_keep_apart() {
    let mut game = Game::autoplaying(1, Some(50_000));
    for _ in 0..180 {
        game.send(&[]);
        assert!(game.0.stats().draws <= 12, "{:?}", game.0.stats());
    }
    let (stats, mut places) = (game.0.stats(), game.enemies());
    assert!(places.len() > 49_500 && stats.visible > 8000 && game.night().kills > 100, "{stats:?}");
    // Scattered at random, two in five would share a square of 7 units.
    let square = |place: &Vec2| (*place / 7.0).floor().as_ivec2().to_array();
    places.sort_by_key(square);
    let sharing = places.chunk_by(|a, b| square(a) == square(b)).filter(|it| it.len() > 1);
    let sharing: usize = sharing.map(<[_]>::len).sum();
    assert!(sharing < places.len() / 10, "{sharing}");
}

#[test]
fn twenty_minutes_of_play_leave_memory_and_the_gpu_flat() {
    // Ten nights of two minutes, in long steps. They are small enough to stay on this thread.
    let (mut game, step) = (Game::autoplaying(1, None), 1.0 / 12.0);
    game.0.unique::<Time>().fixed_step = step;
    game.0.unique::<Screen>().resize(320, 180);
    let (mut target, mut heap) = (Offscreen::software(), 0);
    let nights = [(); 10].map(|()| {
        let counted = allocation_counter::measure(|| {
            while game.night().seconds < 120.0 {
                game.0.unique::<Hero>().heal(100.0);
                game.0.step(step).unwrap();
            }
            assert!(game.night().kills > 500 && game.hero().level > 5);
            target.step(&mut game.0, step).unwrap();
            game.0.unique::<State<Phase>>().set(Phase::Dusk);
            target.step(&mut game.0, 0.0).unwrap();
        });
        heap += counted.bytes_current;
        let (stats, atlases) = (game.0.stats(), game.0.unique::<Assets>().atlas_count());
        (heap as usize, stats.gpu_bytes, (stats.sprites, atlases))
    });
    let (third, last) = (nights[2], nights[9]);
    assert!(last.0 <= third.0 + third.0 / 20, "bytes of memory: {nights:?}");
    assert!(last.1 <= third.1 + third.1 / 20, "bytes on the GPU: {nights:?}");
    assert!(nights.iter().all(|night| night.2 == last.2), "sprites and atlases: {nights:?}");
}
