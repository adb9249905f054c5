//! Features together.

use bowsprite::prelude::*;
use bowsprite::{CameraId, ErrorKind, Mesh, Settings, TileKind, Vertex};

use crate::maps::{edit, filled};
use crate::random::{Dice, LAYERS};
use crate::rig::{Rig, STEP, count, everywhere};
use crate::targets::{film, only, target};

const SIZE: (u32, u32) = (48, 40);
const HUD: Layer = Layer::y_sorted(0).on_screen();

#[derive(Component)]
struct Drift(Vec2);

fn drift(time: UniqueView<Time>, drifts: View<Drift>, mut sprites: SpritesMut) {
    if !time.tick.is_multiple_of(5) {
        (&drifts, &mut sprites).par_for_each(|(drift, mut sprite)| {
            sprite.translate(drift.0);
            sprite.set_rotation(sprite.rotation() + drift.0.x.trunc() / 4.0);
        });
    }
}

/// A game that uses everything but materials, which the software backend cannot run.
struct Game {
    dice: Dice,
    map: EntityId,
    filmer: CameraId,
}

impl Game {
    fn new(rig: &mut Rig, seed: u64) -> Self {
        let mut dice = Dice::new(rig, seed);
        dice.spread = 50.0;
        rig.engine.on_fixed(drift).unwrap();
        rig.engine.unique::<Spatial>().track(LAYERS[1]);
        let kinds = [TileKind::from(dice.frames[2]), dice.clips[0].into()];
        let mut map = filled(TileGrid::orthogonal(16, 16), &kinds, IVec2::ZERO, 6);
        map.layers_mut()[0].layer = LAYERS[1];
        let picture = target(rig, 20, 16);
        let filmer = film(rig, LayerMask::only([LAYERS[0], LAYERS[1]]), picture);
        rig.spawn(Sprite::new(picture.frame()).at(Vec2::splat(10.0)).layer(HUD));
        for i in 0..60 {
            dice.spawn(rig);
            let id = *rig.oracle.spawned.last().unwrap();
            rig.engine.sprites().get_mut(id).unwrap().set_static(i % 5 > 0);
        }
        rig.engine.unique::<Canvas>().keep(LAYERS[1], true);
        Self { dice, map: rig.engine.world.add_entity(map), filmer }
    }

    fn edit(&mut self, rig: &mut Rig) {
        let dice = &mut self.dice;
        let [id, other] = [0; 2].map(|_| dice.pick(&rig.oracle.spawned));
        let (place, world) = (dice.pair(-20.0, 20.0), &mut rig.engine.world);
        match dice.rng.u32(..20) {
            0 | 1 if id.index() > other.index() => world.add_component(id, Parent::new(other)),
            2 => _ = world.remove::<Parent>(id),
            3 => world.add_component(id, Drift(place / 10.0)),
            4 => _ = world.remove::<Drift>(id),
            5 => {
                let tiled = Shape::Tiled { scale: Vec2::splat(0.5), offset: place };
                let shape = dice.pick(&[Shape::Plain, tiled]);
                rig.engine.sprites().get_mut(id).unwrap().set_shape(shape);
            }
            6 => rig.engine.sprites().get_mut(id).unwrap().set_static(dice.rng.bool()),
            7 => rig.engine.sprites().get_mut(id).unwrap().set_flash(dice.pick(&[0.0, 0.6])),
            8 => rig.engine.sprites().get_mut(id).unwrap().teleport(place),
            9 => {
                let layer = dice.pick(&[LAYERS[0], LAYERS[1], LAYERS[1], HUD]);
                edit(rig, self.map, |map| {
                    (map.position, map.layers_mut()[0].layer) = (place, layer)
                });
            }
            10 => {
                let resolution = dice.rng.bool().then_some(UVec2::new(24, 20));
                rig.camera(|camera| camera.set_resolution(resolution));
            }
            11 => dice.aim(rig),
            12 => rig.engine.unique::<Cameras>().get_mut(self.filmer).unwrap().position = place,
            13 => {
                let style = TextStyle::new(dice.pick(&[8.0, 11.0]));
                rig.engine
                    .unique::<Canvas>()
                    .on(dice.pick(&[LAYERS[1], HUD]))
                    .text("hi", place, style);
            }
            14 => rig.engine.sprites().get_mut(id).unwrap().set_layer(HUD),
            15 => rig.engine.sprites().shrink_to_fit(),
            _ => dice.edit(rig),
        }
    }

    fn step(&mut self, rig: &mut Rig) -> Image {
        for _ in 0..self.dice.pick(&[0, 1, 1, 4]) {
            self.edit(rig);
        }
        rig.try_step(STEP * self.dice.pick(&[0.0, 0.4, 1.0, 2.3])).unwrap();
        // A parent's end takes its children along.
        rig.oracle.spawned.retain(|&id| rig.engine.sprites().contains(id));
        rig.screenshot().unwrap()
    }
}

/// A removal has the stages work out again all that they keep.
fn forget_everything(rig: &Rig) {
    let corner = Vertex { position: Vec2::ZERO, uv: Vec2::ZERO, color: Color::WHITE };
    let mut assets = rig.engine.unique::<Assets>();
    let mesh = assets.add_mesh(Mesh::fan(&[corner; 3]).unwrap());
    assets.remove_mesh(mesh).unwrap();
}

#[test]
fn culling_folding_and_what_is_kept_never_change_the_picture() {
    for seed in 0..4 {
        let [mut usual, mut plain] = [SIZE; 2].map(Rig::software);
        for rig in [&usual, &plain].into_iter().filter(|_| seed % 2 == 1) {
            rig.engine.unique::<Settings>().path = bowsprite::DrawPath::Vertices;
        }
        plain.engine.unique::<Settings>().culling = false;
        plain.engine.unique::<Settings>().folding = false;
        let [mut first, mut second] = [&mut usual, &mut plain].map(|rig| Game::new(rig, seed));
        let mut folded = 0;
        for round in 0..100 {
            forget_everything(&plain);
            let (found, expected) = (first.step(&mut usual), second.step(&mut plain));
            usual.same(&expected, &found, 1.0, format_args!("seed {seed}, round {round}"));
            folded += usual.engine.fold_report().unwrap().folded;
        }
        assert!(folded > 500, "{folded}");
    }
}

#[test]
fn a_target_is_cleared_even_by_a_frame_that_the_screen_misses() {
    everywhere("missed clear", (8, 8), |rig| {
        let shown = target(rig, 8, 8);
        rig.spawn(Sprite::solid(Color::RED, Vec2::splat(2.0)).layer(Layer::new(1)));
        rig.spawn(Sprite::new(shown.frame()));
        rig.camera(|camera| camera.layers = only(0));
        for width in [0, 1 << 20] {
            let camera = film(rig, only(1), shown);
            assert_eq!(count(&rig.picture(), Color::RED), 4);
            rig.engine.unique::<Cameras>().remove(camera).unwrap();
            rig.engine.unique::<Screen>().resize(width, 8);
            assert_eq!(rig.try_step(STEP).is_ok(), width == 0);
            rig.engine.unique::<Screen>().resize(8, 8);
            assert_eq!(count(&rig.picture(), Color::RED), 0, "{}: {width}", rig.name);
        }
    });
}

#[test]
fn a_failure_to_draw_does_not_hide_that_of_the_step() {
    let mut rig = Rig::software((1 << 20, 8));
    let gone = target(&rig, 1, 1).frame();
    rig.spawn(Sprite::new(gone));
    rig.engine.unique::<Assets>().remove(gone.atlas()).unwrap();
    let kinds = [0; 2].map(|_| rig.try_step(STEP).unwrap_err().kind());
    assert_eq!(kinds, [ErrorKind::Stale, ErrorKind::Limit]);
}
