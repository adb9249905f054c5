//! What a game asks: overlaps, rays and casts.

use std::f64::consts::TAU;

use glam::{DVec2, Vec2};
use shipyard::advanced::atomic_refcell::SharedBorrow;
use shipyard::advanced::tracking::TrackingTimestamp;
use shipyard::all_storages::AllStorages;
use shipyard::borrow::Borrow;
use shipyard::error::GetStorage;
use shipyard::{BorrowInfo, EntitiesView, EntityId, UniqueView, View};

use super::body::Hit;
use super::bounds::Bounds;
use super::collider::{Collider, SOLID};
use super::convex::{Convex, Hull};
use super::map::Piece;
use super::overlaps::Overlap;
use super::scene::{Maps, Owner, Scene, Touch, limited, stops_one_way};
use super::step::State;
use crate::{Rect, Tilemap};

/// A system's parameter that knows the colliders as [`collide`](super::collide) last left them, less
/// those that have been despawned since, and the maps' cells as they are now.
///
/// It borrows the maps and the entities, so it cannot be in a system with a `ViewMut<Tilemap>` or an
/// `EntitiesViewMut`.
#[derive(BorrowInfo)]
pub struct Collisions<'v> {
    state: UniqueView<'v, State>,
    maps: View<'v, Tilemap>,
    entities: EntitiesView<'v>,
}

// shipyard's `UniqueOrDefaultView` would add the state too, but cannot stand in a tuple.
impl Borrow for Collisions<'_> {
    type View<'v> = Collisions<'v>;

    fn borrow<'v>(
        storages: &'v AllStorages,
        all: Option<SharedBorrow<'v>>,
        last_run: Option<TrackingTimestamp>,
        now: TrackingTimestamp,
    ) -> Result<Collisions<'v>, GetStorage> {
        if let Err(GetStorage::MissingStorage { .. }) = storages.borrow::<UniqueView<State>>() {
            storages.add_unique(State::default());
        }
        <(UniqueView<State>, View<Tilemap>, EntitiesView)>::borrow(storages, all, last_run, now)
            .map(|(state, maps, entities)| Collisions { state, maps, entities })
    }
}

impl<'v> Collisions<'v> {
    /// The overlaps of the last step, in order of their entities.
    pub fn overlaps(&self) -> impl Iterator<Item = Overlap> {
        let is_alive = |entity| self.entities.is_alive(entity);
        let all = self.state.overlaps.now.iter().copied();
        all.filter(move |own| is_alive(own.entity) && is_alive(own.other))
    }

    /// Those that began in the last step. Read them in a fixed system, to see each once.
    pub fn entered(&self) -> impl Iterator<Item = Overlap> {
        self.overlaps().filter(|own| self.state.overlaps.before.binary_search(own).is_err())
    }

    /// Those that ended in the last step. The [`other`](Overlap::other) may have been despawned.
    pub fn left(&self) -> impl Iterator<Item = Overlap> {
        let (now, before) = (&self.state.overlaps.now, &self.state.overlaps.before);
        let ended = before.iter().copied().filter(|own| now.binary_search(own).is_err());
        ended.filter(|own| self.entities.is_alive(own.entity))
    }

    /// Whether an entity overlaps anything of a category of `mask` that it watches.
    pub fn touches(&self, entity: EntityId, mask: u32) -> bool {
        let all = &self.state.overlaps.now;
        let from = &all[all.partition_point(|own| own.entity < entity)..];
        let mut own = from.iter().take_while(|own| own.entity == entity);
        own.any(|own| own.categories & mask != 0 && self.entities.is_alive(own.other))
    }

    /// For asking about what is in any category of `mask`.
    pub fn matching(&self, mask: u32) -> CollisionQuery<'_, 'v> {
        CollisionQuery { collisions: self, mask, ignored: None }
    }

    /// Gives each line of the outlines of all that is near an area, with its shape's categories.
    /// It includes the colliders that are in none.
    pub fn outlines(&self, area: Rect, mut line: impl FnMut([Vec2; 2], u32)) {
        let mut add = |piece: &Piece| outline(&piece.shape, |ends| line(ends, piece.categories));
        self.matching(u32::MAX).pieces_near(area, &mut add);
        let rest = self.state.obstacles.colliders.iter().filter(|own| {
            own.collider.categories == 0
                && own.hull.bounds().meets(DVec2::ZERO, area.into()).is_some()
                && self.entities.is_alive(own.owner.entity)
        });
        rest.for_each(|own| add(&own.piece()));
    }

    /// [`CollisionQuery::ray`], against what is [`SOLID`].
    pub fn ray(&self, from: Vec2, to: Vec2) -> Option<Hit> {
        self.matching(SOLID).ray(from, to)
    }

    /// [`CollisionQuery::sees`], past what is [`SOLID`].
    pub fn sees(&self, from: Vec2, to: Vec2) -> bool {
        self.matching(SOLID).sees(from, to)
    }
}

/// The queries of [`Collisions::matching`]. A place that is not finite meets nothing.
#[derive(Clone, Copy)]
pub struct CollisionQuery<'a, 'v> {
    collisions: &'a Collisions<'v>,
    mask: u32,
    ignored: Option<EntityId>,
}

impl CollisionQuery<'_, '_> {
    /// Leaves out one entity, such as the one that asks.
    pub fn without(self, entity: EntityId) -> Self {
        Self { ignored: Some(entity), ..self }
    }

    /// The first thing on a line. One that the line starts in is hit at `from`, one that it only runs
    /// along is not hit, and a one-way platform is hit only from above.
    pub fn ray(self, from: Vec2, to: Vec2) -> Option<Hit> {
        self.ask(|scene| ray(scene, from.as_dvec2(), to.as_dvec2(), 0.0))
            .map(|touch| touch.to_hit(DVec2::ZERO))
    }

    /// Whether nothing lies between two places but one-way platforms. Either may be on a surface.
    pub fn sees(self, from: Vec2, to: Vec2) -> bool {
        let (from, to) = (from.as_dvec2(), to.as_dvec2());
        let short = Hull::default().at(to).slop();
        self.ask(|scene| ray(Scene { has_one_ways: false, ..scene }, from, to, short)).is_none()
    }

    /// What would first stop a shape that moved in a line from one position to another.
    pub fn cast(self, shape: Collider, from: Vec2, to: Vec2) -> Option<Hit> {
        let (from, to) = (from.as_dvec2(), to.as_dvec2());
        let hull = shape.hull(from)?;
        let touch = self.ask(|scene| scene.cast(hull, limited(to - from)))?;
        Some(touch.to_hit(from - hull.center))
    }

    /// Whether a shape at a position would overlap nothing but one-way platforms. It may touch.
    pub fn fits(self, shape: Collider, position: Vec2) -> bool {
        let hull = shape.hull(position.as_dvec2());
        hull.is_none_or(|hull| self.ask(|scene| scene.deepest(hull).0 <= hull.slop()))
    }

    fn pieces_near(self, area: Rect, mut visit: impl FnMut(&Piece)) {
        let area = Bounds::from(area);
        let hull = Hull { center: area.center(), half: (area.max - area.min) / 2.0, radius: 0.0 };
        let visit = |_: &Owner, piece: &Piece| {
            visit(piece);
            1.0
        };
        if hull.center.is_finite() {
            self.ask(|scene| scene.along(hull, DVec2::ZERO, visit));
        }
    }

    fn ask<R>(self, question: impl FnOnce(Scene) -> R) -> R {
        let Collisions { state, maps, entities } = self.collisions;
        let accepts =
            |own: &Owner| Some(own.entity) != self.ignored && entities.is_alive(own.entity);
        question(Scene {
            accepts: &accepts,
            ..Scene::new(&state.obstacles, Maps::World(maps), self.mask)
        })
    }
}

fn outline(shape: &Convex, mut line: impl FnMut([Vec2; 2])) {
    let mut line = |a: DVec2, b: DVec2| line([a.as_vec2(), b.as_vec2()]);
    let rim = |step| DVec2::from_angle(f64::from(step) * TAU / 24.0) * shape.radius;
    for step in (0..24).filter(|_| shape.radius > 0.0) {
        line(shape.points()[0] + rim(step), shape.points()[0] + rim(step + 1));
    }
    shape.edges().for_each(|(start, end, _)| line(start, end));
}

/// A line is stopped only if two lines just beside it both are. So it passes along a floor, and not
/// along the joint between two tiles. It ends `short` before `to`.
fn ray(scene: Scene, from: DVec2, to: DVec2, short: f64) -> Option<Touch> {
    /// Gives a segment a thickness.
    const GROWTH: f64 = 1e-7;
    let slop = Hull::default().at(from).slop();
    let (direction, length) = limited(to - from).normalize_and_length();
    // It starts a little ahead too, since `from` may be on a surface.
    let motion = direction * Some(length - slop - short).filter(|length| *length > 0.0)?;
    let beside = |side: f64| {
        let point = Hull::default().at(from + (direction + direction.perp() * side / 2.0) * slop);
        scene.first(point, motion, |piece| {
            let entry = piece.shape.sweep(point, motion, -GROWTH)?;
            let is_from_above = stops_one_way(entry)
                && entry.normal.dot(motion) < 0.0
                && (entry.time >= 0.0 || piece.shape.separation(point).0 >= -3.0 * slop);
            Some(entry).filter(|_| !piece.is_one_way || is_from_above)
        })
    };
    let (left, right) = (beside(-1.0)?, beside(1.0)?);
    let touch = if left.time > right.time { left } else { right };
    // The point of the line itself that is on that surface.
    let exact = touch.piece.shape.sweep(Hull::default().at(from), direction * length, 0.0);
    let near = exact.map_or(slop + touch.time * motion.length(), |entry| entry.time * length);
    Some(Touch { center: from + direction * near.max(0.0), ..touch })
}

impl std::fmt::Debug for Collisions<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Collisions").finish_non_exhaustive()
    }
}

impl std::fmt::Debug for CollisionQuery<'_, '_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("CollisionQuery").field("mask", &self.mask).finish_non_exhaustive()
    }
}
