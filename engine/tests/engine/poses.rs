//! Parents and interpolation together, against a plain recursive model.

use std::collections::HashMap;
use std::f32::consts::{PI, TAU};

use bowsprite::SpriteStorage;
use bowsprite::prelude::*;
use fastrand::Rng;

use crate::random::Dice;
use crate::rig::{Rig, STEP, everywhere};

const SIZE: (u32, u32) = (120, 90);
const LAYERS: [Layer; 3] = [Layer::new(-2), Layer::y_sorted(0), Layer::depth_sorted(0)];

#[derive(Unique)]
struct Model {
    rng: Rng,
    /// In the order of spawning.
    ids: Vec<EntityId>,
    /// What the latest fixed step added to the position and the rotation.
    changes: HashMap<EntityId, (Vec2, f32)>,
    /// Those that have been shown since the last frame.
    shown: Vec<EntityId>,
}

/// What an edit between frames does to a sprite that is on its way.
fn cut_short(rig: &mut Rig, id: EntityId, edit: impl FnOnce(&mut Rig)) {
    let read = |rig: &Rig| {
        let (sprites, parents) =
            (rig.engine.sprites(), rig.engine.world.borrow::<View<Parent>>().unwrap());
        let own = sprites.get(id).unwrap();
        (own.position(), own.rotation(), own.is_visible(), parents.get(id).ok().copied())
    };
    let before = read(rig);
    edit(rig);
    let (after, mut model) = (read(rig), rig.engine.unique::<Model>());
    model.shown.extend((after.2 && !before.2).then_some(id));
    let change = model.changes.entry(id).or_default();
    if after.0 != before.0 || after.3 != before.3 {
        change.0 = Vec2::ZERO;
    }
    if after.1 != before.1 || after.3 != before.3 {
        change.1 = 0.0;
    }
}

/// A sprite that was shown is where it is, and so are its descendants.
fn stop_the_shown(mut model: UniqueViewMut<Model>, parents: View<Parent>) {
    let shown = std::mem::take(&mut model.shown);
    let line = |id| std::iter::successors(Some(id), |&id| parents.get(id).ok().map(|it| it.get()));
    model.changes.retain(|&id, _| !line(id).any(|own| shown.contains(&own)));
}

fn stir(mut model: UniqueViewMut<Model>, mut entities: EntitiesViewMut, mut sprites: SpritesMut) {
    let Model { rng, ids, changes, .. } = &mut *model;
    changes.clear();
    for _ in 0..rng.choice([0, 3, 40]).unwrap() {
        let (id, step) = (*rng.choice(&*ids).unwrap(), vec2(rng.f32(), rng.f32()) * 16.0 - 8.0);
        let Ok(mut sprite) = sprites.get_mut(id) else { continue };
        let change = changes.entry(id).or_default();
        match rng.u32(..8) {
            0 => {
                sprite.teleport(sprite.position() + step);
                *change = Default::default();
            }
            1 => sprite.set_layer(rng.choice(LAYERS).unwrap()),
            2 => {
                let copy = sprite.to_sprite().at(step * 5.0);
                ids.push(entities.add_entity(&mut sprites, copy));
            }
            3 | 4 => {
                sprite.set_rotation(sprite.rotation() + step.x);
                change.1 += step.x;
            }
            _ => {
                sprite.translate(step);
                change.0 += step;
            }
        }
    }
}

struct Flattener<'a> {
    sprites: &'a SpriteStorage,
    parents: &'a View<'a, Parent>,
    model: &'a Model,
    lag: f32,
}

impl Flattener<'_> {
    fn parent(&self, id: EntityId) -> Option<EntityId> {
        self.parents.get(id).ok().map(|parent| parent.get())
    }

    /// The sprite as the world has it, then the position, rotation and scale for its children.
    fn world(&self, id: EntityId) -> (Sprite, Vec2, f32, Vec2, bool) {
        let own = self.sprites.get(id).unwrap();
        let above = self.parent(id).map(|parent| self.world(parent));
        let (_, origin, angle, outer, shown) =
            above.unwrap_or((Sprite::empty(), Vec2::ZERO, 0.0, Vec2::ONE, true));
        let is_upright = self.parents.get(id).is_ok_and(|link| link.is_position_only());
        let (angle, outer) = if is_upright { (0.0, Vec2::ONE) } else { (angle, outer) };
        let (travel, spin) = self.model.changes.get(&id).copied().unwrap_or_default();
        let spin = (spin + PI).rem_euclid(TAU) - PI;
        let local = (own.position() - travel * self.lag) * outer;
        let position = origin + Vec2::from_angle(angle).rotate(local);
        let rotation = angle + (own.rotation() - spin * self.lag) * (outer.x * outer.y).signum();
        let sprite = match own.size() {
            Some(size) => own.to_sprite().size(size * outer),
            None => own.to_sprite().scale(own.scale() * outer),
        };
        let flips = vec2(1.0 - 2.0 * f32::from(own.flip_x()), 1.0 - 2.0 * f32::from(own.flip_y()));
        let shown = shown && own.is_visible();
        let sprite = sprite.at(position).rotation(rotation).visible(shown);
        (sprite, position, rotation, outer * own.scale() * flips, shown)
    }

    fn in_layer(&self, layer: Layer, parent: Option<EntityId>) -> Vec<EntityId> {
        let is_here = |id: &EntityId| self.sprites.get(*id).is_ok_and(|own| own.layer() == layer);
        let ids = self.model.ids.iter().copied().filter(is_here);
        ids.filter(|&id| self.parent(id).filter(is_here) == parent).collect()
    }

    fn family(&self, layer: Layer, id: EntityId, painted: &mut Vec<Sprite>) {
        let depth = |id: &EntityId| self.sprites.get(*id).unwrap().depth();
        let mut children = self.in_layer(layer, Some(id));
        children.sort_by(|a, b| depth(a).total_cmp(&depth(b)));
        let (behind, over) = children.split_at(children.partition_point(|id| depth(id) < 0.0));
        behind.iter().for_each(|&child| self.family(layer, child, painted));
        painted.push(self.world(id).0.layer(Layer::new(0)));
        over.iter().for_each(|&child| self.family(layer, child, painted));
    }

    fn painted(&self) -> Vec<Sprite> {
        let mut painted = Vec::new();
        for (layer, weights) in LAYERS.into_iter().zip([(0.0, 0.0), (1.0, 1.0), (0.0, 1.0)]) {
            let mut heads = self.in_layer(layer, None);
            heads.sort_by_cached_key(|&id| {
                let depth = self.sprites.get(id).unwrap().depth();
                ((self.world(id).1.y * weights.0 + depth * weights.1) * 64.0).floor() as i64
            });
            heads.into_iter().for_each(|id| self.family(layer, id, &mut painted));
        }
        painted
    }
}

fn edit(rig: &mut Rig, dice: &mut Dice, statics: bool) {
    let mut ids = rig.engine.unique::<Model>().ids.clone();
    ids.retain(|&id| rig.engine.sprites().contains(id));
    let [a, b] = [(); 2].map(|()| dice.rng.usize(..ids.len().max(1)));
    match dice.rng.u32(..12) {
        kind if kind < 2 || ids.len() < 150 => {
            let (frame, layer) = (dice.frames[a % dice.frames.len()], dice.pick(&LAYERS));
            let place = (dice.pair(-50.0, 50.0) / 8.0).round() * 8.0;
            let sprite = Sprite::new(frame).at(place).layer(layer);
            ids.push(rig.engine.world.add_entity(if statics {
                sprite.mark_static()
            } else {
                sprite
            }));
        }
        2 => _ = rig.engine.world.delete_entity(ids[a]),
        3 => cut_short(rig, ids[a], |rig| _ = rig.engine.world.remove::<Parent>(ids[a])),
        // Either may be the older, and the ids rule out a cycle.
        4..7 if ids[a].index() > ids[b].index() => {
            cut_short(rig, ids[a], |rig| {
                let link = if a % 3 == 0 { Parent::position_only } else { Parent::new };
                rig.engine.world.add_component(ids[a], link(ids[b]));
                let mut sprites = rig.engine.sprites();
                let layer = sprites.get(ids[b]).unwrap().layer();
                let mut child = sprites.get_mut(ids[a]).unwrap();
                child.set_position(dice.pair(-6.0, 6.0).round());
                child.set_layer(if dice.rng.u32(..4) > 0 { layer } else { child.layer() });
            });
        }
        _ => {
            cut_short(rig, ids[a], |rig| dice.change(rig, ids[a]));
            let mut sprites = rig.engine.sprites();
            let mut sprite = sprites.get_mut(ids[a]).unwrap();
            sprite.stop();
            if !LAYERS.contains(&sprite.layer()) {
                sprite.set_layer(LAYERS[1]);
            }
        }
    }
    rig.engine.unique::<Model>().ids = ids;
}

#[test]
fn families_that_move_in_fixed_steps_are_drawn_as_the_model_says() {
    for seed in 0..4 {
        everywhere(&format!("poses {seed}"), SIZE, |rig| {
            let (mut dice, mut flat) = (Dice::new(rig, seed), Rig::software(SIZE));
            Dice::new(&mut flat, seed);
            let (ids, changes, shown) = Default::default();
            rig.engine.world.add_unique(Model { rng: Rng::with_seed(seed), ids, changes, shown });
            rig.engine.on_fixed(stir).unwrap();
            // So that a layer has several chunks, and is sent as columns or is folded.
            let pebble = Sprite::solid(Color::CLEAR, Vec2::ONE).layer(LAYERS[seed as usize % 2]);
            let pebble = if seed < 2 { pebble } else { pebble.mark_static() };
            (0..150).for_each(|_| edit(rig, &mut dice, seed >= 2));
            rig.engine.spawn_all([pebble; 1500]);
            rig.engine.unique::<Spatial>().track(LAYERS[1]);
            for round in 0..16 {
                (0..dice.pick(&[0, 0, 3, 90]) * round.min(1))
                    .for_each(|_| edit(rig, &mut dice, seed >= 2));
                rig.engine.world.run(stop_the_shown);
                rig.try_step(STEP * dice.pick(&[0.0, 0.25, 0.25, 1.0, 2.5])).unwrap();
                let picture = rig.screenshot().unwrap();

                let (sprites, parents, model, time) = (rig.engine.world)
                    .borrow::<(Sprites, View<Parent>, UniqueView<Model>, UniqueView<Time>)>()
                    .unwrap();
                let lag = 1.0 - time.blend;
                let painted =
                    Flattener { sprites: &sprites, parents: &parents, model: &model, lag }
                        .painted();
                flat.engine.world.clear();
                flat.oracle.spawned = flat.engine.spawn_all(painted);
                let name = format!("{}, round {round}", rig.name);
                if let Err(report) = flat.oracle.paint(&flat.engine).check(&picture, &name) {
                    panic!("{report}");
                }
            }
        });
    }
}
