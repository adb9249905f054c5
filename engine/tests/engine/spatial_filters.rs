//! Queries by place with masks, closures and children, against a scan of every sprite.

use std::collections::HashMap;

use bowsprite::prelude::*;
use bowsprite::{Found, LayerIndex, SpatialQuery};
use fastrand::Rng;

const UNITS: Layer = Layer::y_sorted(0);
const OTHER: Layer = Layer::new(3);

struct Known {
    id: EntityId,
    position: Vec2,
    bounds: Rect,
    /// With its categories, and its position.
    root: (EntityId, u32, Vec2),
    categories: u32,
    /// Ascends in painting order.
    order: Vec<(i64, usize)>,
}

/// The sprites of [`UNITS`] in painting order.
fn scan(engine: &Engine) -> Vec<Known> {
    let (sprites, assets) = (engine.sprites(), engine.unique::<Assets>());
    let parents = engine.world.borrow::<View<Parent>>().unwrap();
    let parent_of = |id: &EntityId| parents.get(*id).ok().map(|parent| parent.get());
    let on_layer = |id: &EntityId| sprites.get(*id).is_ok_and(|it| it.layer() == UNITS);
    let place = |id| sprites.to_world(id, Vec2::ZERO, &parents).unwrap();
    let rows: HashMap<_, _> = sprites.ids().zip(1..).collect();
    let known = sprites.ids().filter(on_layer).map(|id| {
        let line = || std::iter::successors(Some(id), parent_of);
        let root = line().filter(|&it| sprites.contains(it)).last().unwrap();
        let is_shown = line().all(|it| sprites.get(it).map_or(true, |it| it.is_visible()))
            && sprites.get(id).unwrap().frame().is_some();
        let (position, subtree) = (place(id), Vec::from_iter(line().take_while(on_layer)));
        let depth = |id| sprites.get(id).unwrap().depth();
        let (&top, below) = subtree.split_last().unwrap();
        let mut order = vec![(((place(top).y + depth(top)) * 64.0).floor() as i64, rows[&top])];
        order.extend(below.iter().rev().map(|&it| (depth(it) as i64, rows[&it])).chain([(0, 0)]));
        let point = Rect { min: position, max: position };
        let categories = |id| sprites.get(id).unwrap().categories();
        Known {
            id,
            position,
            bounds: if is_shown { sprites.bounds(id, &assets).unwrap() } else { point },
            root: (root, categories(root), place(root)),
            categories: categories(id),
            order,
        }
    });
    let mut known = Vec::from_iter(known);
    known.sort_by(|a, b| a.order.cmp(&b.order));
    known
}

struct Editor {
    rng: Rng,
    ids: Vec<EntityId>,
    is_static: bool,
}

impl Editor {
    fn pair(&mut self, reach: i32) -> Vec2 {
        ivec2(self.rng.i32(-reach..=reach), self.rng.i32(-reach..=reach)).as_vec2()
    }

    fn sprite(&mut self, reach: i32) -> Sprite {
        let sprite = match self.rng.u32(..8) {
            0 => Sprite::empty(),
            1 => Sprite::new(FrameId::WHITE).scale(self.pair(2)),
            2 => Sprite::new(FrameId::WHITE).nine_slice(self.pair(30)).pivot(self.pair(1)),
            3 => Sprite::solid(Color::RED, self.pair(30)).pivot(self.pair(1)),
            _ => Sprite::solid(Color::RED, self.pair(12)),
        };
        let sprite = if self.is_static { sprite.mark_static() } else { sprite };
        let layer = if self.rng.u32(..5) == 0 { OTHER } else { UNITS };
        let sprite = sprite.at(self.pair(reach)).layer(layer).flip_x(self.rng.bool());
        sprite.categories(self.rng.u32(..8)).rotation(self.rng.u32(..3) as f32)
    }

    /// Older than the entity at `child`, so that there is no cycle.
    fn parent(&mut self, child: usize) -> Parent {
        let parent = self.ids[self.rng.usize(..child)];
        if self.rng.u32(..4) == 0 { Parent::position_only(parent) } else { Parent::new(parent) }
    }

    fn edit(&mut self, engine: &mut Engine, kind: u32) {
        let at = self.rng.usize(1..self.ids.len().max(2));
        let id = self.ids.get(at).copied().unwrap_or_default();
        let (near, far, world) = (self.sprite(40), self.sprite(600), &mut engine.world);
        match kind {
            0 => self.ids.push(world.add_entity(far)),
            1 => {
                let parent = self.parent(self.ids.len());
                self.ids.push(world.add_entity((near, parent)));
            }
            _ if !world.is_entity_alive(id) => {}
            2 => _ = world.delete_entity(id),
            // The new parent takes the old one's index.
            14 => {
                let Ok(old) = world.get::<&Parent>(id).map(|parent| parent.get()) else { return };
                world.delete_entity(old);
                let new = world.add_entity(());
                world.add_component(id, Parent::new(new));
            }
            3 => world.add_component(id, self.parent(at)),
            4 => world.delete_component::<Parent>(id),
            5 => _ = engine.sprites().remove(id),
            6 => world.add_component(id, near),
            _ => {
                let mut sprites = engine.sprites();
                let Ok(mut sprite) = sprites.get_mut(id) else { return };
                match kind {
                    7 => sprite.translate(self.pair(90)),
                    8 => sprite.set_rotation(self.rng.f32()),
                    9 => sprite.set_categories(self.rng.u32(..8)),
                    10 => sprite.set_depth(self.pair(2).x),
                    11 => sprite.set_visible(self.rng.bool()),
                    12 => sprite.set_flip_y(self.rng.bool()),
                    _ => sprite.set_layer([UNITS, OTHER, Layer::new(4)][self.rng.usize(..3)]),
                }
            }
        }
    }
}

/// `reported` gives what the query should make of a sprite.
fn check(
    query: SpatialQuery<impl Fn(Found) -> bool>,
    (center, radius): (Vec2, f32),
    known: &[Known],
    reported: impl Fn(&Known) -> Option<(EntityId, Vec2)>,
) {
    let once_each = |all: &mut dyn Iterator<Item = &Known>| {
        let mut seen = std::collections::HashSet::new();
        Vec::from_iter(all.filter_map(&reported).filter(|it| seen.insert(it.0)))
    };
    let plain = |found: &[Found]| Vec::from_iter(found.iter().map(|it| (it.entity, it.position)));
    let (area, mut found) = (Rect::centered(center, vec2(radius, radius * 2.0)), Vec::new());
    query.in_rect(area, &mut found);
    assert_eq!(plain(&found), once_each(&mut known.iter().filter(|it| it.bounds.overlaps(area))));

    let distance = |it: &Known| it.position.distance_squared(center);
    let mut near = Vec::from_iter(known.iter().filter(|it| distance(it) <= radius * radius));
    // Ties go to the order of spawning.
    let row = |it: &Known| it.order[it.order.len() - 2].1;
    near.sort_by_key(|it| (distance(it).to_bits(), row(it)));
    let mut expected = once_each(&mut near.into_iter());
    expected.truncate(4);
    assert_eq!(plain(&Vec::from_iter(query.nearest::<4>(center, radius))), expected);
}

fn check_every_filter(index: &LayerIndex, known: &[Known], mask: u32, circle: (Vec2, f32)) {
    let own = |it: &Known| (it.id, it.position);
    let root = |it: &Known| (it.root.0, it.root.2);
    let is_odd = |id: EntityId| id.index() % 2 == 1;
    check(index.filter(|_| true), circle, known, |it| Some(own(it)));
    check(index.matching(mask), circle, known, |it| (it.categories & mask != 0).then(|| own(it)));
    check(index.without_children(), circle, known, |it| (it.root.0 == it.id).then(|| own(it)));
    check(index.roots(), circle, known, |it| Some(root(it)));
    let query = index.filter(|it| is_odd(it.entity)).roots().matching(mask);
    check(query.filter(|it| it.position.x > -99.0), circle, known, |it| {
        (it.root.1 & mask != 0 && is_odd(it.root.0) && it.root.2.x > -99.0).then(|| root(it))
    });
}

#[test]
fn every_filtered_query_equals_a_scan_through_any_edits_of_a_hierarchy() {
    let seeds = std::env::var("BOWSPRITE_SEEDS").map_or(3, |count| count.parse().unwrap());
    for seed in 0..seeds {
        let mut engine = Engine::new();
        let level = engine.world.add_entity(());
        let mut editor =
            Editor { rng: Rng::with_seed(seed), ids: vec![level], is_static: seed % 3 != 0 };
        (0..3000).for_each(|i| editor.edit(&mut engine, u32::from(i % 3 == 0)));
        engine.unique::<Spatial>().track(UNITS);
        for _ in 0..30 {
            let only = editor.rng.u32(..28);
            for _ in 0..editor.rng.choice([0, 1, 2, 5, 20, 20, 400]).unwrap() {
                let kind = if only < 15 { only } else { editor.rng.u32(..15) };
                editor.edit(&mut engine, kind);
            }
            engine.step(0.01).unwrap();
            let (known, spatial) = (scan(&engine), engine.unique::<Spatial>());
            // The first few are answered by scans, and the rest by grids.
            for _ in 0..editor.rng.choice([0, 2, 12]).unwrap() {
                let radius = editor.rng.choice([3.3, 60.1, 300.7, 1e9]).unwrap();
                let circle = (editor.pair(600) + 0.37, radius);
                check_every_filter(spatial.on(UNITS).unwrap(), &known, editor.rng.u32(..3), circle);
            }
        }
    }
}

#[test]
fn more_masks_than_can_have_grids_are_still_answered() {
    let mut engine = Engine::new();
    let unit = |i: u32| Sprite::empty().at(Vec2::X * i as f32).categories(1 << i).layer(UNITS);
    let ids = engine.spawn_all((0..10).map(unit));
    engine.unique::<Spatial>().track(UNITS);
    engine.step(0.01).unwrap();
    let (spatial, mut found) = (engine.unique::<Spatial>(), Vec::new());
    for mask in (1..1024).cycle().take(10_000) {
        let query = spatial.on(UNITS).unwrap().matching(mask);
        let nearest = query.nearest::<1>(Vec2::ZERO, 99.0).next().unwrap();
        assert_eq!(nearest.entity, ids[mask.trailing_zeros() as usize]);
        query.in_radius(Vec2::ZERO, 99.0, &mut found);
        assert_eq!(found.len() as u32, mask.count_ones());
    }
}

#[test]
fn a_long_chain_is_found_in_order_and_a_cycle_is_not() {
    let mut engine = Engine::new();
    let link = Sprite::empty().at(Vec2::X).layer(UNITS);
    let mut ids = vec![engine.world.add_entity(link)];
    (0..20_000).for_each(|i| ids.push(engine.world.add_entity((link, Parent::new(ids[i])))));
    engine.unique::<Spatial>().track(UNITS);
    let listed = |engine: &Engine| {
        let (spatial, mut found) = (engine.unique::<Spatial>(), Vec::new());
        spatial.on(UNITS).unwrap().in_radius(Vec2::ZERO, 1e9, &mut found);
        Vec::from_iter(found.iter().map(|it| (it.entity, it.position.x as usize)))
    };
    engine.step(0.01).unwrap();
    assert_eq!(listed(&engine), Vec::from_iter(ids.iter().copied().zip(1..)));
    engine.world.add_component(ids[5], Parent::new(ids[7]));
    engine.step(0.01).unwrap_err();
    assert_eq!(listed(&engine), Vec::from_iter(ids.iter().copied().zip(1..6)));
}

#[test]
fn a_unit_is_picked_by_its_part_unless_it_has_been_despawned() {
    let mut engine = Engine::new();
    let square = Sprite::solid(Color::RED, Vec2::splat(4.0)).layer(UNITS);
    let under = engine.world.add_entity(square.at(vec2(10.0, -1.0)));
    let tank = engine.world.add_entity(square.categories(1).layer(OTHER));
    let turret = engine.world.add_entity((square.at(vec2(10.0, 0.0)), Parent::new(tank)));
    engine.unique::<Spatial>().track(UNITS);
    engine.step(0.01).unwrap();
    let picks = |spatial: UniqueView<Spatial>, sprites: Sprites, assets: UniqueView<Assets>| {
        let index = spatial.on(UNITS).unwrap();
        [index.roots(), index.roots().matching(1), index.without_children(), index.matching(1)]
            .map(|query| query.pick(vec2(10.0, 0.0), 0.5, &sprites, &assets))
    };
    assert_eq!(engine.world.run(picks), [Some(tank), Some(tank), Some(under), None]);
    engine.on_update(move |mut sprites: SpritesMut| _ = sprites.remove(tank)).unwrap();
    let check =
        move |spatial: UniqueView<Spatial>, sprites: Sprites, assets: UniqueView<Assets>| {
            assert_eq!(spatial.pick(vec2(10.0, 0.0), 0.5, &sprites, &assets), Some(turret));
            assert_eq!(picks(spatial, sprites, assets), [Some(under), None, Some(under), None]);
        };
    engine.on_update(check).unwrap().step(0.01).unwrap();
}
