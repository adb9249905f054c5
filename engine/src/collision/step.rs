//! The system that moves the bodies.

use std::collections::HashMap;

use glam::{DMat2, DVec2, Vec2};
use shipyard::views::UniqueOrDefaultViewMut;
use shipyard::{
    BorrowInfo, EntityId, Get, IntoIter, Unique, UniqueView, View, ViewMut, WorldBorrow,
};

use super::body::{Body, Contacts};
use super::collider::Collider;
use super::map::MapSolids;
use super::mover::Mover;
use super::overlaps::{Overlap, Overlaps};
use super::push::{escape, yield_to};
use super::scene::{Maps, Obstacles, Owner, PlacedCollider, PlacedMap, Scene};
use super::solids::Solids;
use crate::{Assets, Error, Parent, SpriteStorage, SpritesMut, Tilemap, Time, host};

/// What is kept from one step to the next.
#[derive(Default, Unique)]
pub(super) struct State {
    pub obstacles: Obstacles,
    pub overlaps: Overlaps,
    /// Where each collider's sprite ended the last step, and how far its parent's body had moved it
    /// from where the other bodies met it.
    positions: HashMap<EntityId, (DVec2, DVec2)>,
    /// The indices of the colliders that have bodies, in the order of moving.
    order: Vec<usize>,
    /// The solids that have moved near one body.
    moving: Vec<Owner>,
    has_warned: bool,
}

/// What [`collide`] borrows.
#[derive(WorldBorrow, BorrowInfo)]
pub struct Views<'v> {
    state: UniqueOrDefaultViewMut<'v, State>,
    time: UniqueView<'v, Time>,
    assets: UniqueView<'v, Assets>,
    maps: View<'v, Tilemap>,
    solids: View<'v, Solids>,
    colliders: View<'v, Collider>,
    bodies: ViewMut<'v, Body>,
    parents: View<'v, Parent>,
    sprites: SpritesMut<'v>,
}

/// The system that moves every [`Body`], and brings [`Collisions`](super::Collisions) up to date.
/// Add it with `on_fixed`, after the systems that set velocities and move platforms.
///
/// # Errors
/// If a map's [`Solids`] name a layer or a value that it does not have.
pub fn collide(mut views: Views) -> Result<(), Error> {
    views.place_maps()?;
    views.place_colliders();
    views.move_bodies()?;
    views.place_parts();
    views.find_overlaps();
    Ok(())
}

impl Views<'_> {
    fn place_maps(&mut self) -> Result<(), Error> {
        let Self { state, assets, maps, solids, parents, sprites, .. } = self;
        let placed = &mut state.obstacles.maps;
        placed.retain(|own| maps.contains(own.owner.entity) && solids.contains(own.owner.entity));
        for (entity, (map, rules)) in (&*maps, &*solids).iter().with_id() {
            let parent = ancestors(entity, parents).find(|own| sprites.contains(own.get()));
            let origin = parent.and_then(|own| position_of(own.get(), sprites, parents));
            let position = origin.unwrap_or_default() + map.position.as_dvec2();
            let owner = Owner { entity, position, moved: DVec2::ZERO, is_waiting: false };
            match placed.iter_mut().find(|own| own.owner.entity == entity) {
                None => {
                    placed.push(PlacedMap { owner, solids: MapSolids::new(assets, map, rules)? })
                }
                Some(own) => {
                    if !own.solids.is_current(map, rules) {
                        own.solids = MapSolids::new(assets, map, rules)?;
                    }
                    let shift = position - own.owner.position;
                    let is_steady = shift.length() <= own.solids.cell_side();
                    let moved = if is_steady { shift } else { DVec2::ZERO };
                    own.owner = Owner { moved, ..owner };
                }
            }
        }
        Ok(())
    }

    fn place_colliders(&mut self) {
        let Self { state, colliders, bodies, parents, sprites, .. } = self;
        let State { obstacles, positions, order, has_warned, .. } = &mut **state;
        obstacles.colliders.clear();
        order.clear();
        for (entity, &collider) in colliders.iter().with_id() {
            let Some(position) = position_of(entity, sprites, parents) else { continue };
            let Some(hull) = collider.hull(position) else { continue };
            // What the game moves by more than its size in a step has jumped: it passes nothing.
            let size = 2.0 * hull.extent().max_element();
            let last = positions.get(&entity).filter(|(last, _)| position.distance(*last) <= size);
            let (shift, lag) = last.map(|&(last, lag)| (position - last, lag)).unwrap_or_default();
            let is_new_here = last.is_none();
            let is_waiting = bodies.contains(entity);
            if let Ok(mut body) = (&mut *bodies).get(entity) {
                order.push(obstacles.colliders.len());
                if is_new_here {
                    body.dropped_from = None;
                    (body.contacts, body.air_time) = (Contacts::default(), f32::INFINITY);
                    positions.remove(&entity);
                }
            }
            let owner = Owner { entity, position, moved: shift + lag, is_waiting };
            obstacles.colliders.push(PlacedCollider { owner, collider, hull, lag });
        }
        let is_any_left_out =
            order.len() < bodies.len() || obstacles.colliders.len() < colliders.len();
        if is_any_left_out && !std::mem::replace(has_warned, true) {
            host::note(
                "warning: a Body with no Collider, or a Collider with no sprite or with a number \
                 that is not finite, is left out of collision",
            );
        }
    }

    fn move_bodies(&mut self) -> Result<(), Error> {
        let Self { state, time, maps, bodies, parents, sprites, .. } = self;
        let State { obstacles, positions, order, moving, .. } = &mut **state;
        let all = &obstacles.colliders;
        let blocking = order.iter().fold(0, |mask, &index| mask | all[index].collider.blocked_by);
        // What can carry or push a body moves before it: the unstoppable, and then from the lowest up.
        order.sort_unstable_by(|&a, &b| {
            let rank = |index: usize| match &all[index] {
                own if own.collider.categories & blocking == 0 => f64::INFINITY,
                own if own.collider.blocked_by == 0 => f64::NEG_INFINITY,
                own => -own.hull.bounds().max.y,
            };
            rank(a).total_cmp(&rank(b)).then(a.cmp(&b))
        });
        obstacles.index(blocking);
        for &index in &*order {
            let PlacedCollider { owner, collider, hull, .. } = obstacles.colliders[index];
            let mut body = (&mut *bodies).get(owner.entity)?;
            let passed = body.dropped_from;
            let accepts = |own: &Owner| own.entity != owner.entity && Some(own.entity) != passed;
            let scene = Scene::new(obstacles, Maps::World(maps), collider.blocked_by);
            let scene = Scene { accepts: &accepts, ..scene };
            let carrier = body.ground().filter(|_| body.gravity != Vec2::ZERO).map(|it| it.entity);
            moving.clear();
            // A body that is new, or has jumped, was not there when the solids moved.
            if positions.contains_key(&owner.entity) {
                find_moving(obstacles, index, carrier, moving);
            }
            let mut pushed = hull;
            let is_pushed = yield_to(scene, &mut pushed, moving, carrier);
            let is_free = escape(scene, &mut pushed, body.up().as_dvec2().normalize(), is_pushed);
            let mut mover = Mover::new(scene, pushed, owner.position - hull.center, &mut body);
            mover.advance(time.delta, !is_free);

            let motion = mover.hull.center - hull.center;
            let own = &mut obstacles.colliders[index];
            own.owner.is_waiting = false;
            if motion != DVec2::ZERO {
                let position = shift(owner.entity, motion, sprites, parents)?;
                own.hull = collider.hull(position).unwrap_or(hull);
                own.owner.moved += position - owner.position;
                own.owner.position = position;
                if collider.categories & blocking != 0 {
                    obstacles.tree.grow(index, own.hull.bounds());
                }
            }
        }
        Ok(())
    }

    /// Takes the colliders of children to where their parents' bodies have gone.
    fn place_parts(&mut self) {
        let Self { state, parents, sprites, .. } = self;
        let State { obstacles, positions, .. } = &mut **state;
        positions.clear();
        for PlacedCollider { owner, collider, hull, lag } in &mut obstacles.colliders {
            let met = owner.position;
            if parents.contains(owner.entity)
                && let Some(position) = position_of(owner.entity, sprites, parents)
                && let Some(placed) = collider.hull(position)
            {
                (*hull, owner.position) = (placed, position);
            }
            owner.moved += owner.position - met - *lag;
            positions.insert(owner.entity, (owner.position, owner.position - met));
        }
    }

    fn find_overlaps(&mut self) {
        let Self { state, maps, colliders, bodies, .. } = self;
        let State { obstacles, overlaps, order, .. } = &mut **state;
        obstacles.index(u32::MAX);
        // What a body has run into counts too, since a bounce takes it away within the step.
        let (colliders, bodies) = (&*colliders, &*bodies);
        let struck = order.iter().map(|&index| &obstacles.colliders[index]).flat_map(|own| {
            let hits = bodies.get(own.owner.entity).into_iter().flat_map(Body::hits);
            hits.flat_map(move |hit| {
                let other = colliders.get(hit.entity).ok().filter(|_| hit.layer.is_none());
                Overlap::of_hit(own, hit, other.map_or(0, |other| other.watches))
            })
        });
        overlaps.update(obstacles, Maps::World(maps), struck);
    }
}

/// Lists the solids that have moved and may have met the collider at `index`.
fn find_moving(
    Obstacles { maps, colliders, tree }: &Obstacles,
    index: usize,
    carrier: Option<EntityId>,
    moving: &mut Vec<Owner>,
) {
    let PlacedCollider { collider, hull, .. } = &colliders[index];
    let has_moved = |own: &Owner| own.moved != DVec2::ZERO && !own.is_waiting;
    let area = hull.bounds().expanded(DVec2::splat(4.0 * hull.slop()));
    let list = |motion: DVec2, moving: &mut Vec<Owner>| {
        moving.clear();
        moving.extend(maps.iter().map(|own| own.owner).filter(has_moved));
        tree.along(area, motion, collider.blocked_by, |item| {
            moving.extend(Some(colliders[item].owner).filter(has_moved));
        });
    };
    list(DVec2::ZERO, moving);
    // It may be carried into others.
    if let Some(carrier) = moving.iter().find(|own| Some(own.entity) == carrier) {
        list(carrier.moved, moving);
    }
}

fn position_of(entity: EntityId, sprites: &SpriteStorage, parents: &View<Parent>) -> Option<DVec2> {
    let own = *sprites.positions().get(entity)?;
    let position = match parents.contains(entity) {
        true => sprites.to_world(entity, Vec2::ZERO, parents).ok()?,
        false => own,
    };
    Some(position.as_dvec2())
}

/// The links from an entity up to its root, or round its cycle a few times.
fn ancestors(entity: EntityId, parents: &View<Parent>) -> impl Iterator<Item = Parent> {
    let link_of = |child| parents.get(child).ok().copied();
    std::iter::successors(link_of(entity), move |own| link_of(own.get())).take(parents.len())
}

/// Moves a sprite by a motion in the world, and returns its position there.
fn shift(
    entity: EntityId,
    mut motion: DVec2,
    sprites: &mut SpriteStorage,
    parents: &View<Parent>,
) -> Result<DVec2, Error> {
    let mut links = ancestors(entity, parents).take_while(|link| !link.is_position_only());
    if let Some(parent) = links.find(|link| sprites.contains(link.get())) {
        // The parent's axes, measured over a length that leaves little to rounding.
        const LENGTH: f32 = 4096.0;
        let [origin, x, y] = [Vec2::ZERO, Vec2::X, Vec2::Y]
            .map(|axis| sprites.to_world(parent.get(), axis * LENGTH, parents));
        let origin = origin?.as_dvec2();
        let axes = DMat2::from_cols(x?.as_dvec2() - origin, y?.as_dvec2() - origin);
        motion = (axes / f64::from(LENGTH)).inverse_or_zero() * motion;
    }
    let mut sprite = sprites.get_mut(entity)?;
    sprite.set_position((sprite.position().as_dvec2() + motion).as_vec2());
    Ok(sprites.to_world(entity, Vec2::ZERO, parents)?.as_dvec2())
}
