//! What holds for every scene, tried on seeded random ones. The law of time is in `anim`.

use bowsprite::prelude::*;
use bowsprite::{Settings, Turn};
use bowsprite_oracle::Art;

use crate::random::{Dice, LAYERS};
use crate::rig::{Rig, STEP, count, everywhere, letter};

const SIZE: (u32, u32) = (120, 90);

fn crowd(rig: &mut Rig, seed: u64, sprites: usize, spread: f32) -> Dice {
    let mut dice = Dice { spread, ..Dice::new(rig, seed) };
    rig.engine.unique::<Screen>().background = Color::hex(0x406080);
    (0..sprites).for_each(|_| dice.spawn(rig));
    dice
}

#[test]
fn the_picture_is_the_oracles_through_any_edits() {
    for seed in 0..6 {
        everywhere(&format!("oracle {seed}"), SIZE, |rig| {
            let mut dice = crowd(rig, seed, 150, [40.0, 70.0, 160.0][seed as usize % 3]);
            for round in 0..12 {
                rig.check(round);
                (0..dice.pick(&[0, 0, 1, 5, 200])).for_each(|_| dice.edit(rig));
                if dice.rng.bool() {
                    dice.aim(rig);
                }
            }
        });
    }
}

#[test]
fn culling_on_equals_culling_off() {
    everywhere("culling", SIZE, |rig| {
        let mut dice = crowd(rig, 11, 3000, 300.0);
        for round in 0..10 {
            dice.aim(rig);
            let mut take = |culling| {
                rig.engine.unique::<Settings>().culling = culling;
                // Counts as a change to every sprite, so that nothing is left from the last frame.
                rig.engine.sprites().positions_mut().slices_mut().for_each(drop);
                (rig.try_step(0.0).unwrap().visible, rig.screenshot().unwrap())
            };
            let ((few, culled), (all, whole)) = (take(true), take(false));
            assert!(few > 5 && few * 3 < all, "{few} of {all}");
            rig.same(&whole, &culled, 0.0, round);
        }
    });
}

#[test]
fn edits_equal_building_from_scratch() {
    for seed in 20..26 {
        let mut edited = Rig::software(SIZE);
        let mut dice = crowd(&mut edited, seed, 2500, 200.0);
        for _ in 0..30 {
            (0..dice.pick(&[0, 3, 700])).for_each(|_| dice.edit(&mut edited));
            dice.aim(&mut edited);
            edited.step();
        }

        let mut fresh = Rig::software(SIZE);
        crowd(&mut fresh, seed, 0, 0.0);
        fresh.camera(|camera| *camera = edited.engine.unique::<Cameras>().main.clone());
        for &id in &edited.oracle.spawned {
            fresh.spawn(edited.engine.sprites().get(id).unwrap().to_sprite());
        }
        let (expected, found) = (fresh.picture(), edited.picture());
        edited.same(&expected, &found, 0.0, seed);
    }
}

#[test]
fn a_packed_frame_equals_its_loose_image() {
    everywhere("packed", (64, 64), |rig| {
        let mut dice = Dice::new(rig, 30);
        for round in 0..12 {
            let image = letter((16, 14), (dice.rng.u32(..=10), dice.rng.u32(..=4)), dice.color());
            let filter = dice.pick(&[Filter::Linear, Filter::Nearest]);
            let art = Art { pivot: dice.pair(0.0, 1.0), ..Art::new(image.clone(), filter) };
            let loose = rig.engine.add_atlas(Atlas::image(image).filter(filter).pivot(art.pivot));
            let loose = rig.engine.unique::<Assets>().frame_at(loose.unwrap(), 0).unwrap();
            rig.oracle.learn(loose, art.clone());
            let sprite = Sprite::new(loose).at(dice.pair(-5.0, 5.0)).scale(dice.pair(1.0, 3.0));
            let id = rig.spawn(sprite.rotation(dice.number(0.0, 6.0)).flip_x(dice.rng.bool()));
            rig.check(format!("{round} loose"));
            for turn in [None, Some(Turn::Clockwise), Some(Turn::CounterClockwise)] {
                for trim in [false, true] {
                    let packed = rig.stored(art.clone(), turn, trim);
                    rig.engine.sprites().get_mut(id).unwrap().set_frame(packed);
                    rig.check(format!("{round} {turn:?} {trim}"));
                }
            }
            rig.engine.world.delete_entity(id);
        }
    });
}

#[test]
fn moving_the_world_with_the_camera_changes_nothing() {
    everywhere("moving", SIZE, |rig| {
        let mut dice = crowd(rig, 40, 150, 60.0);
        rig.try_step(STEP).unwrap();
        for offset in [vec2(3.25, -7.5), vec2(-1000.0, 4096.0), vec2(65_536.0, -131_072.0)] {
            dice.aim(rig);
            rig.try_step(0.0).unwrap();
            let expected = rig.oracle.paint(&rig.engine);
            for offset in [offset, -offset] {
                rig.engine.sprites().positions_mut().par_for_each(|position| *position += offset);
                rig.camera(|camera| camera.position += offset);
                let picture = rig.screenshot().unwrap();
                expected.check(&picture, &format!("{} {offset}", rig.name)).unwrap();
            }
        }
    });
}

#[test]
fn threads_change_no_pixel() {
    let pictures = [1, 2, 16].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| {
            let mut rig = Rig::software((900, 700));
            let mut dice = Dice::new(&mut rig, 50);
            for i in 0..140_000 {
                let at = (dice.pair(-1.0, 1.0) * vec2(480.0, 380.0)).round();
                let sprite = Sprite::solid(dice.color(), vec2(3.0, 4.0)).at(at + vec2(0.5, 0.0));
                let sprite =
                    if i % 50 == 0 { Sprite::animated(dice.clips[1]).at(at) } else { sprite };
                rig.spawn(
                    sprite
                        .layer(LAYERS[if i % 4 == 0 { 2 } else { 1 }])
                        .depth(dice.number(0.0, 3.0)),
                );
            }
            rig.engine.step(STEP).unwrap();
            rig.oracle
                .spawned
                .iter()
                .step_by(3)
                .for_each(|&id| _ = rig.engine.world.delete_entity(id));
            rig.check(threads)
        })
    });
    assert!(count(&pictures[0], Color::BLACK) < 900 * 700 / 2);
    assert!(pictures[0] == pictures[1] && pictures[0] == pictures[2]);
}

#[test]
fn a_backend_that_arrives_late_gets_everything() {
    everywhere("late", SIZE, |rig| {
        let mut dice = crowd(rig, 60, 100, 60.0);
        for round in 0..3 {
            // The first time, the backend has seen nothing. Later it has missed these frames.
            for _ in 0..20 {
                dice.edit(rig);
                let art = letter((9, 12), (1, 1), dice.color());
                dice.frames.push(rig.image(art, Filter::Linear));
                rig.engine.step(STEP).unwrap();
            }
            rig.check(round);
        }
    });
}

#[test]
fn two_engines_can_share_a_backend() {
    let (mut target, mut rigs) = (Offscreen::software(), [70, 71].map(|_| Rig::software(SIZE)));
    rigs.iter_mut().zip(70..).for_each(|(rig, seed)| _ = crowd(rig, seed, 60, 50.0));
    for turn in [0, 1, 0, 1] {
        let shared = target.screenshot(&mut rigs[turn].engine).unwrap();
        let own = rigs[turn].screenshot().unwrap();
        rigs[turn].same(&own, &shared, 0.0, turn);
    }
}
