//! No edit is lost, whatever happens to its sprite's row before the frame.

use bowsprite::prelude::*;
use bowsprite::shipyard::Remove;
use fastrand::Rng;

use crate::rig::{Rig, STEP, count};

const LAYERS: [Layer; 4] =
    [Layer::new(0), Layer::y_sorted(1), Layer::y_sorted(2), Layer::grouped(3)];
const TILED: Shape = Shape::Tiled { scale: Vec2::ONE, offset: Vec2::ONE };

#[test]
fn a_change_of_layer_outlasts_a_compaction_in_the_same_step() {
    for (wave, shrinks) in [(700, false), (1200, false), (2047, false), (5000, false), (1200, true)]
    {
        let mut rig = Rig::software((8, 8));
        let enemy = Sprite::solid(Color::BLUE, Vec2::splat(8.0));
        let enemies = rig.engine.spawn_all(vec![enemy; wave]);
        let hero = rig.spawn(Sprite::solid(Color::RED, Vec2::splat(2.0)));
        rig.step();
        rig.engine.sprites().get_mut(hero).unwrap().set_layer(Layer::new(1));
        enemies.into_iter().for_each(|id| _ = rig.engine.world.delete_entity(id));
        if shrinks {
            rig.engine.sprites().shrink_to_fit();
        }
        rig.engine.spawn_all(vec![enemy; wave]);
        assert_eq!(count(&rig.picture(), Color::RED), 4, "{wave}");
    }
}

#[test]
fn a_folded_sprite_that_changes_layer_and_is_despawned_in_one_frame_is_gone() {
    for [from, to] in [[LAYERS[1], LAYERS[2]], [LAYERS[2], LAYERS[1]]] {
        let mut rig = Rig::software((8, 8));
        for layer in &LAYERS[1..3] {
            let rock = Sprite::solid(Color::BLUE, Vec2::ONE).at(vec2(9000.0, 0.0)).layer(*layer);
            rig.engine.spawn_all([rock.mark_static(); 50]);
            rig.engine.unique::<Spatial>().track(*layer);
        }
        let id = rig.spawn(Sprite::solid(Color::RED, Vec2::splat(2.0)).layer(from).mark_static());
        rig.engine.spawn_all([Sprite::empty().layer(to); 3]);
        let leave = move |time: UniqueView<Time>,
                          mut sprites: SpritesMut,
                          mut commands: Commands| match time.tick {
            3 => sprites.get_mut(id).unwrap().set_layer(to),
            4 => commands.despawn(id),
            _ => {}
        };
        rig.engine.on_fixed(leave).unwrap();
        rig.step();
        assert_eq!(count(&rig.picture(), Color::RED), 4);
        rig.try_step(2.0 * STEP).unwrap();
        assert_eq!(count(&rig.screenshot().unwrap(), Color::RED), 0);
    }
}

#[derive(Unique)]
struct Editor {
    rng: Rng,
    /// In the order of spawning. Some may be dead.
    ids: Vec<EntityId>,
    frames: Vec<FrameId>,
    clip: ClipId,
    is_on: bool,
}

impl Editor {
    fn place(&mut self) -> Vec2 {
        let spread = self.rng.choice([50.0, 400.0]).unwrap();
        (vec2(self.rng.f32() - 0.5, self.rng.f32() - 0.5) * 2.0 * spread).round()
    }

    fn sprite(&mut self, layer: Layer) -> Sprite {
        let sprite = Sprite::new(*self.rng.choice(&self.frames).unwrap()).at(self.place());
        let sprite = sprite.layer(layer).tint(Color::hex(self.rng.u32(..)));
        if self.rng.u32(..10) > 0 { sprite.mark_static() } else { sprite }
    }

    fn change(&mut self, sprite: &mut SpriteMut) {
        match self.rng.u32(..17) {
            0 | 1 => sprite.set_position(self.place()),
            2..6 => sprite.set_layer(self.rng.choice(LAYERS).unwrap()),
            6 => sprite.set_static(self.rng.bool()),
            7 => sprite.set_visible(self.rng.bool()),
            8 => sprite.set_frame(*self.rng.choice(&self.frames).unwrap()),
            9 => sprite.play(self.clip),
            10 => sprite.set_blend(self.rng.choice([Blend::Alpha, Blend::Multiply]).unwrap()),
            11 => sprite.set_flash(self.rng.f32()),
            12 => sprite.set_depth(self.rng.i32(-9..9) as f32),
            13 => sprite.set_outline(Color::GREEN, self.rng.u32(..3) as f32),
            14 => sprite.set_pivot(self.rng.bool().then_some(Vec2::ONE)),
            15 => sprite.set_shape(self.rng.choice([Shape::Plain, TILED]).unwrap()),
            _ => sprite.set_scale(Vec2::splat(self.rng.u32(1..4) as f32)),
        }
    }
}

/// Edits a few sprites again and again, so that edits meet, and the crowd in waves.
fn edit(mut storages: AllStoragesViewMut) {
    let mut editor = storages.remove_unique::<Editor>().unwrap();
    for _ in 0..editor.rng.choice([0, 1, 3, 12]).unwrap() * u32::from(editor.is_on) {
        editor.ids.retain(|&id| storages.is_entity_alive(id));
        let (count, layer) = (editor.ids.len(), editor.rng.choice(LAYERS).unwrap());
        let at = (editor.rng.usize(..6) * count / 6 + editor.rng.usize(..2)).min(count - 1);
        let id = editor.ids[at];
        match editor.rng.u32(..24) {
            0 | 1 if count < 6000 => {
                for _ in 0..editor.rng.usize(..1500) {
                    let sprite = editor.sprite(layer);
                    editor.ids.push(storages.add_entity(sprite));
                }
            }
            2 if count > 3000 => {
                let wave = editor.ids[..at].iter().rev().take(1500);
                wave.for_each(|&id| _ = storages.delete_entity(id));
            }
            3 => storages.run(|mut sprites: SpritesMut| sprites.shrink_to_fit()),
            4..8 => _ = storages.delete_entity(id),
            8 => storages.add_component(id, editor.sprite(layer)),
            9 if at > 0 => storages.add_component(id, Parent::new(editor.ids[at - 1])),
            10 => _ = storages.run(|mut parents: ViewMut<Parent>| parents.remove(id)),
            11 => storages
                .run(|mut sprites: SpritesMut| sprites.get_mut(id).unwrap().teleport(Vec2::ZERO)),
            _ => storages
                .run(|mut sprites: SpritesMut| editor.change(&mut sprites.get_mut(id).unwrap())),
        }
    }
    storages.add_unique(editor);
}

/// The same art has the same handles in each.
fn stage(tracks: bool) -> (Rig, Vec<FrameId>, ClipId) {
    let mut rig = Rig::software((100, 100));
    let cells = [Color::WHITE, Color::RED].map(|color| crate::rig::flat(3, 3, color));
    let frames = [rig.sheet(&cells, Filter::Nearest), rig.sheet(&cells, Filter::Nearest)].concat();
    let clip = rig.engine.add_clip(Clip::run(frames[0], 2, 7.0)).unwrap();
    LAYERS.iter().filter(|_| tracks).for_each(|&layer| rig.engine.unique::<Spatial>().track(layer));
    (rig, frames, clip)
}

fn found_near_the_middle(engine: &Engine) -> Vec<Vec2> {
    let (spatial, mut found, mut places) = (engine.unique::<Spatial>(), Vec::new(), Vec::new());
    for index in LAYERS.iter().filter_map(|&layer| spatial.on(layer).ok()) {
        index.in_radius(Vec2::ZERO, 60.0, &mut found);
        places.extend(found.iter().map(|it| it.position));
    }
    places
}

#[test]
fn edits_across_chunks_folds_and_fixed_steps_equal_building_from_scratch() {
    let seeds = std::env::var("BOWSPRITE_SEEDS").map_or(4, |count| count.parse().unwrap());
    for seed in 0..seeds {
        let (mut edited, frames, clip) = stage(seed % 4 > 0);
        let mut editor =
            Editor { rng: Rng::with_seed(seed), ids: Vec::new(), frames, clip, is_on: true };
        editor.ids = edited.engine.spawn_all((0..5000).map(|i| editor.sprite(LAYERS[i % 7 % 4])));
        edited.engine.world.add_unique(editor);
        edited.engine.on_fixed(edit).unwrap();
        if seed % 2 == 0 {
            edited.engine.on_update(edit).unwrap();
        }
        for round in 0..12 {
            for is_on in [true, true, false] {
                let mut editor = edited.engine.unique::<Editor>();
                // The frame with no edits ends the interpolation.
                let steps =
                    if is_on { editor.rng.choice([0.5, 1.0, 2.0, 4.0]).unwrap() } else { 1.0 };
                editor.is_on = is_on;
                drop(editor);
                edited.try_step(steps * STEP).unwrap();
            }

            let (mut fresh, ..) = stage(seed % 4 > 0);
            let (sprites, parents, editor) = edited
                .engine
                .world
                .borrow::<(Sprites, View<Parent>, UniqueView<Editor>)>()
                .unwrap();
            let mut copies = std::collections::HashMap::new();
            for &id in editor.ids.iter().filter(|&&id| sprites.contains(id)) {
                let copy = fresh.engine.world.add_entity(sprites.get(id).unwrap().to_sprite());
                if let Ok(parent) = parents.get(id) {
                    fresh.engine.world.add_component(copy, Parent::new(copies[&parent.get()]));
                }
                copies.insert(id, copy);
            }
            drop((sprites, parents, editor));
            let (expected, found) = (fresh.screenshot().unwrap(), edited.screenshot().unwrap());
            edited.same(&expected, &found, 0.0, format!("seed {seed}, round {round}"));
            let [expected, found] = [&fresh, &edited].map(|rig| found_near_the_middle(&rig.engine));
            assert!(expected == found, "seed {seed}, round {round}: the index differs");
        }
    }
}
