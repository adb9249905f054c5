//! Many units made of parts, of which few change or few are in view.

use std::collections::HashMap;

use bowsprite::prelude::*;
use bowsprite::shipyard::World;
use bowsprite::{CommandQueue, Settings, Slowdown};
use fastrand::Rng;

use crate::rig::{Rig, STEP, count, everywhere, flat};

const SIZE: (u32, u32) = (64, 64);
const LAYERS: [Layer; 3] = [Layer::y_sorted(0), Layer::new(1), Layer::depth_sorted(-1)];

struct Army {
    rng: Rng,
    /// In the order of spawning. Some may be dead.
    ids: Vec<EntityId>,
    hubs: Vec<EntityId>,
    clip: ClipId,
    statics: bool,
}

fn stage() -> (Rig, ClipId) {
    let mut rig = Rig::software(SIZE);
    let frames = rig.sheet(&[Color::WHITE, Color::RED].map(|it| flat(3, 3, it)), Filter::Nearest);
    let clip = rig.engine.add_clip(Clip::run(frames[0], 2, 20.0)).unwrap();
    (rig, clip)
}

impl Army {
    fn place(&mut self, spread: i32) -> Vec2 {
        IVec2::new(self.rng.i32(-spread..=spread), self.rng.i32(-spread..=spread)).as_vec2()
    }

    fn sprite(&mut self, spread: i32) -> Sprite {
        let layer = LAYERS[self.rng.usize(..8).saturating_sub(5)];
        let sprite = Sprite::solid(Color::hex(self.rng.u32(..)), Vec2::splat(4.0)).layer(layer);
        let sprite = sprite.at(self.place(spread)).depth(self.rng.i32(-1..2) as f32);
        if self.statics && self.rng.u32(..50) > 0 { sprite.mark_static() } else { sprite }
    }

    fn link(&mut self, parent: EntityId) -> Parent {
        if self.rng.u32(..4) == 0 { Parent::position_only(parent) } else { Parent::new(parent) }
    }

    fn spawn_unit(&mut self, world: &mut World) {
        let first = self.ids.len();
        let body = world.add_entity(self.sprite(200));
        self.ids.push(body);
        if let Some(&hub) = self.hubs.get(self.rng.usize(..8)) {
            world.add_component(body, self.link(hub));
        }
        for _ in 0..self.rng.usize(..4) {
            let parent = self.ids[self.rng.usize(first..self.ids.len())];
            let part = world.add_entity(self.link(parent));
            if self.rng.u32(..10) > 0 {
                world.add_component(part, self.sprite(6));
            }
            self.ids.push(part);
        }
    }

    /// One that the camera may see, more often than not.
    fn pick(&mut self, engine: &Engine) -> usize {
        let (sprites, eye) = (engine.sprites(), engine.unique::<Cameras>().main.position);
        let is_near = |id| sprites.drawn_position(id).is_ok_and(|at| at.distance(eye) < 45.0);
        let mut tries = std::iter::repeat_with(|| self.rng.usize(self.hubs.len()..self.ids.len()));
        let first = tries.next().unwrap();
        tries.take(30).find(|&at| is_near(self.ids[at])).unwrap_or(first)
    }

    fn change(&mut self, engine: &Engine, id: EntityId) {
        let mut sprites = engine.sprites();
        let Ok(mut sprite) = sprites.get_mut(id) else { return };
        match self.rng.u32(..12) {
            0..4 => sprite.translate(self.place(3)),
            4 => sprite.set_position(self.place(200)),
            5 => sprite.set_rotation(self.rng.f32() * 6.0),
            6 => sprite.set_scale(Vec2::splat(self.rng.choice([1.0, -2.0, 7.0]).unwrap())),
            7 => sprite.set_flip_x(self.rng.bool()),
            8 => sprite.set_visible(self.rng.u32(..3) > 0),
            9 => sprite.play(self.clip),
            10 => sprite.set_flash(self.rng.f32()),
            _ => sprite.set_tint(Color::hex(self.rng.u32(..))),
        }
    }

    /// Links only lead to older entities, so there is no cycle.
    fn restructure(&mut self, engine: &mut Engine) {
        let at = self.pick(engine);
        let (id, older) = (self.ids[at], self.ids[at - self.rng.usize(1..=at.min(5))]);
        let (hub, kind) = (*self.rng.choice(&self.hubs).unwrap(), self.rng.u32(..12));
        let has_sprite = engine.sprites().contains(id);
        match kind {
            _ if !engine.world.is_entity_alive(id) => {}
            0 => engine.unique::<CommandQueue>().despawn(id),
            1 => _ = engine.world.delete_entity(id),
            2 => engine.unique::<CommandQueue>().insert(id, self.link(older)),
            3 => engine.world.add_component(id, self.link(hub)),
            4 => _ = engine.world.remove::<Parent>(id),
            5 => _ = engine.sprites().remove(id),
            6 => {
                // A new sprite is the last in the order of spawning, so only a new entity gets one.
                let part = engine.world.add_entity((self.sprite(6), self.link(id)));
                self.ids.push(part);
            }
            7 if has_sprite => {
                engine.sprites().get_mut(id).unwrap().set_depth(self.rng.i32(-2..3) as f32)
            }
            8 if has_sprite => {
                engine.sprites().get_mut(id).unwrap().set_layer(self.rng.choice(LAYERS).unwrap())
            }
            9 => self.change(engine, hub),
            10 => engine.sprites().shrink_to_fit(),
            _ => self.spawn_unit(&mut engine.world),
        }
    }

    fn copy_into(&self, from: &Engine, to: &mut Engine) {
        let (sprites, parents, entities) =
            from.world.borrow::<(Sprites, View<Parent>, EntitiesView)>().unwrap();
        let mut copies = HashMap::new();
        for &id in self.ids.iter().filter(|&&id| entities.is_alive(id)) {
            let copy = to.world.add_entity(());
            if let Ok(sprite) = sprites.get(id) {
                to.world.add_component(copy, sprite.to_sprite());
            }
            if let Ok(link) = parents.get(id) {
                let new = if link.is_position_only() { Parent::position_only } else { Parent::new };
                to.world.add_component(copy, new(copies[&link.get()]));
            }
            copies.insert(id, copy);
        }
        to.unique::<Cameras>().main.position = from.unique::<Cameras>().main.position;
    }
}

#[test]
fn parked_folded_and_patched_parts_equal_building_from_scratch() {
    let seeds = std::env::var("BOWSPRITE_SEEDS").map_or(4, |count| count.parse().unwrap());
    for seed in 0..seeds {
        let (mut rig, clip) = stage();
        let (rng, statics) = (Rng::with_seed(seed), seed % 4 == 3);
        let mut army = Army { rng, ids: Vec::new(), hubs: Vec::new(), clip, statics };
        let world = &mut rig.engine.world;
        army.hubs = vec![world.add_entity(Sprite::empty().layer(LAYERS[0])), world.add_entity(())];
        army.hubs.push(world.add_entity((Sprite::empty(), Parent::new(army.hubs[1]))));
        army.ids = army.hubs.clone();
        (0..2400).for_each(|_| army.spawn_unit(world));
        for round in 0..14 {
            let kind = army.rng.u32(..5);
            for _ in 0..army.rng.usize(1..9) {
                for _ in 0..army.rng.choice([0, 1, 4, 12]).unwrap() {
                    let at = army.pick(&rig.engine);
                    army.change(&rig.engine, army.ids[at]);
                }
                match kind {
                    0 | 1 => {
                        (0..army.rng.usize(..8)).for_each(|_| army.restructure(&mut rig.engine))
                    }
                    2 => rig.engine.sprites().positions_mut().slices_mut().for_each(drop),
                    _ => {}
                }
                let spread = army.rng.choice([0, 0, 3, 40]).unwrap();
                rig.camera(|it| {
                    it.position = (it.position + army.place(spread)).clamp_length_max(150.0).round()
                });
                rig.try_step(STEP).unwrap();
            }
            let (mut fresh, _) = stage();
            fresh.engine.unique::<Settings>().culling = false;
            fresh.engine.unique::<Settings>().folding = false;
            army.copy_into(&rig.engine, &mut fresh.engine);
            let (expected, found) = (fresh.screenshot().unwrap(), rig.screenshot().unwrap());
            rig.same(&expected, &found, 0.0, format!("seed {seed}, round {round}"));
        }
    }
}

/// 2,000 units on a grid of `gap`, each with a shadow and a turret.
fn spawn_grid(rig: &mut Rig, gap: f32, edit: fn(Sprite) -> Sprite) -> Vec<EntityId> {
    let dot = edit(Sprite::solid(Color::WHITE, Vec2::ONE).layer(LAYERS[0]));
    let unit = |i: i32| {
        let body = rig
            .engine
            .world
            .add_entity(dot.at(IVec2::new(i % 50 - 25, i / 50 - 20).as_vec2() * gap));
        for depth in [-1.0, 1.0] {
            rig.engine.world.add_entity((dot.depth(depth), Parent::new(body)));
        }
        body
    };
    (0..2000).map(unit).collect()
}

#[test]
fn one_mover_uploads_only_what_it_passes() {
    for edit in [|it| it, Sprite::mark_static] {
        everywhere("one mover", SIZE, |rig| {
            let (units, settings) = (spawn_grid(rig, 1.0, edit), *rig.engine.unique::<Settings>());
            let hero = rig.spawn(
                Sprite::solid(Color::RED, Vec2::splat(2.0)).layer(LAYERS[0]).at(vec2(30.0, -4.0)),
            );
            let whole = rig.step().uploaded_bytes;
            assert_eq!((units.len(), rig.step().uploaded_bytes), (2000, 0));
            for frame in 0..8 {
                rig.engine.sprites().get_mut(hero).unwrap().translate(Vec2::Y);
                let stats = rig.step();
                if frame > 3 && settings.path == bowsprite::DrawPath::Instanced {
                    assert!(
                        stats.uploaded_bytes * 30 < whole,
                        "{} of {whole}",
                        stats.uploaded_bytes
                    );
                }
            }
            assert_eq!(rig.picture().get(62, 36), Some(Color::RED));
        });
    }
}

#[test]
fn static_children_fold_while_their_parent_is_still() {
    let mut rig = Rig::software(SIZE);
    let units = spawn_grid(&mut rig, 30.0, Sprite::mark_static);
    let mut report_after = |moves: bool| {
        if moves {
            rig.engine.sprites().get_mut(units[7]).unwrap().translate(Vec2::X);
        }
        rig.step();
        let report = rig.engine.fold_report().unwrap();
        (report.folded, report.related)
    };
    assert_eq!(
        [false, true, true, false].map(&mut report_after),
        [(6000, 0), (5997, 3), (5997, 3), (6000, 0)]
    );
}

#[test]
fn a_part_far_from_its_parent_is_seen_when_only_the_camera_has_moved() {
    let mut rig = Rig::software(SIZE);
    let units = spawn_grid(&mut rig, 100.0, |it| it);
    let flag = Sprite::solid(Color::RED, Vec2::splat(2.0)).at(vec2(9000.0, 0.0));
    let flag = rig.engine.world.add_entity((flag, Parent::new(units[0])));
    for _ in 0..3 {
        rig.engine.sprites().get_mut(units[0]).unwrap().translate(Vec2::X);
        assert_eq!(count(&rig.picture(), Color::RED), 0);
    }
    let place = rig.engine.sprites().drawn_position(flag).unwrap();
    rig.camera(|camera| camera.position = place);
    assert_eq!(count(&rig.picture(), Color::RED), 4);
}

#[test]
fn a_link_that_is_overwritten_between_frames_is_noticed() {
    let mut rig = Rig::software(SIZE);
    let units = spawn_grid(&mut rig, 100.0, |it| it);
    let [far, near] = [units[0], units[1025]].map(Parent::new);
    let flag = rig
        .engine
        .world
        .add_entity((Sprite::solid(Color::RED, Vec2::splat(2.0)).depth(2.0).layer(LAYERS[0]), far));
    spawn_grid(&mut rig, 101.0, |it| it.visible(false));
    assert_eq!(count(&rig.picture(), Color::RED), 0);
    **rig.engine.world.get::<&mut Parent>(flag).unwrap() = near;
    assert_eq!(count(&rig.picture(), Color::RED), 4);
}

#[test]
fn a_slow_layer_is_named_with_its_cause() {
    type Edit = fn(&mut SpriteMut, usize);
    let cases: [(Edit, Option<Slowdown>); 4] = [
        (|it, _| it.translate(Vec2::Y * 0.01), None),
        (|it, i| it.set_blend([Blend::Alpha, Blend::Screen][i % 2]), Some(Slowdown::Blending)),
        (|it, i| it.set_layer(LAYERS[usize::from(i % 999 == 0)]), Some(Slowdown::LayerChanges)),
        (|it, i| it.set_custom([i as f32; 4]), Some(Slowdown::WideRecords)),
    ];
    for (edit, expected) in cases {
        let mut engine = Engine::new();
        let dot = Sprite::solid(Color::RED, Vec2::ONE).layer(LAYERS[0]);
        let ids = engine.spawn_all(vec![dot; 12_000]);
        for frame in 0..14 {
            (frame..)
                .zip(&ids)
                .for_each(|(i, &id)| edit(&mut engine.sprites().get_mut(id).unwrap(), i));
            engine.step(STEP).unwrap();
        }
        let found = Vec::from_iter(engine.stats().slow_layers.iter());
        assert_eq!(found, Vec::from_iter(expected.map(|cause| (LAYERS[0], cause))));
    }
}

#[test]
fn an_old_sprite_that_gets_hundreds_of_children_at_once_shows_and_keeps_them() {
    let mut rig = Rig::software(SIZE);
    let dot = Sprite::solid(Color::RED, Vec2::ONE).pivot(Vec2::ZERO).layer(LAYERS[0]);
    let hub = rig.spawn(Sprite::empty().layer(LAYERS[0]));
    rig.engine.spawn_all(vec![dot.visible(false); 1100]);
    rig.step();
    let child = |i: i32| (dot.at(IVec2::new(i % 20, i / 20).as_vec2()), Parent::new(hub));
    rig.engine.spawn_all((0..300).map(child));
    assert_eq!(count(&rig.picture(), Color::RED), 300);
    rig.engine.sprites().get_mut(hub).unwrap().set_layer(LAYERS[1]);
    rig.spawn(dot.visible(false));
    assert_eq!(count(&rig.picture(), Color::RED), 300);
    rig.engine.sprites().remove(hub);
    assert_eq!(count(&rig.picture(), Color::RED), 300);
}
