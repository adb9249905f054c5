//! How solids move a body: they carry it, push it, and put it out of themselves.

use glam::DVec2;
use shipyard::EntityId;

use super::convex::Hull;
use super::scene::{Owner, Scene, Touch};

/// The most surfaces that one motion slides along. The rest of it is dropped.
pub(super) const MOST_HITS: usize = 32;

/// Takes a hull with its `carrier`, if that is one of `moving`, and out of the way of all of them.
/// Returns whether one pushed it.
pub(super) fn yield_to(
    scene: Scene,
    hull: &mut Hull,
    moving: &[Owner],
    carrier: Option<EntityId>,
) -> bool {
    // The moving solids are at their new places, so only those at rest can be swept against.
    let accepts = scene.accepts;
    let is_at_rest = |own: &Owner| accepts(own) && own.moved == DVec2::ZERO && !own.is_waiting;
    let (at_rest, start) = (Scene { accepts: &is_at_rest, ..scene }, *hull);
    if let Some(carrier) = moving.iter().find(|own| Some(own.entity) == carrier) {
        *hull = glide(at_rest, *hull, carrier.moved);
    }
    let mut is_pushed = false;
    for solid in moving {
        let is_it = |own: &Owner| own.entity == solid.entity && accepts(own);
        // In the solid's own frame, the body has come the other way.
        let from = start.at(start.center + solid.moved);
        let motion = hull.center - from.center;
        if let Some(touch) = (Scene { accepts: &is_it, ..scene }).cast(from, motion) {
            let depth = touch.normal.dot(touch.center - hull.center);
            *hull = glide(at_rest, *hull, touch.normal * depth);
            is_pushed = true;
        }
    }
    is_pushed
}

/// Moves a hull out of whatever it overlaps, never through anything else. Returns whether it is free.
pub(super) fn escape(scene: Scene, hull: &mut Hull, up: DVec2, is_pushed: bool) -> bool {
    // Of two bodies that overlap, the later gives way.
    let accepts = scene.accepts;
    let has_moved = |own: &Owner| accepts(own) && !own.is_waiting;
    let (scene, start, slop) = (Scene { accepts: &has_moved, ..scene }, *hull, hull.slop());
    for _ in 0..3 {
        match scene.deepest(*hull) {
            (depth, _) if depth <= slop / 2.0 => return true,
            (depth, way) => *hull = glide(scene, *hull, way * depth),
        }
    }
    if scene.deepest(*hull).0 <= 3.0 * slop {
        return true;
    }
    // Across a joint, the shortest way out of one tile leads into the next.
    let ways = [up, up.perp(), -up.perp(), -up];
    let exits = ways.into_iter().filter(|_| !is_pushed).filter_map(|way| exit(scene, start, way));
    let nearest = exits.min_by(|a, b| a.length().total_cmp(&b.length()));
    *hull = nearest.map_or(*hull, |motion| start.at(start.center + motion));
    nearest.is_some()
}

/// Where a hull ends that is pushed, and slides along what it meets.
pub(super) fn glide(scene: Scene, mut hull: Hull, mut motion: DVec2) -> Hull {
    let mut corner = Corner::default();
    for _ in 0..MOST_HITS {
        let Some(Touch { center, normal, time, .. }) = scene.cast(hull, motion) else {
            return hull.at(hull.center + motion);
        };
        (hull.center, motion) = (center, (motion - normal * motion.dot(normal)) * (1.0 - time));
        if corner.catches(hull, normal, motion).is_some() {
            break;
        }
    }
    hull
}

/// The motion along `way` that takes a hull out of all that it is in, if it is no longer than the
/// hull and enters nothing else.
fn exit(scene: Scene, hull: Hull, way: DVec2) -> Option<DVec2> {
    let (scene, slop) = (Scene { has_one_ways: false, ..scene }, hull.slop());
    let most = way * (2.0 * hull.extent().max_element() + 2.0 * slop);
    let (mut needed, mut free) = (0.0f64, 1.0f64);
    scene.along(hull, most, |_, piece| {
        match piece.shape.sweep(hull, most, slop) {
            Some(entry) if entry.time >= 0.0 => free = free.min(entry.time),
            Some(_) => {
                if let Some(back) = piece.shape.sweep(hull.at(hull.center + most), -most, slop) {
                    needed = needed.max(1.0 - back.time + slop / back.normal.dot(most).abs());
                }
            }
            None => {}
        }
        1.0
    });
    (needed <= free).then_some(most * needed)
}

/// Notices that a motion is caught between two surfaces.
#[derive(Default)]
pub(super) struct Corner {
    /// Where the last surface was touched, and its normal.
    last: Option<(DVec2, DVec2)>,
}

impl Corner {
    /// If `motion` leads straight back into the last surface, returns its normal.
    pub fn catches(&mut self, hull: Hull, normal: DVec2, motion: DVec2) -> Option<DVec2> {
        let (place, other) = self.last.replace((hull.center, normal))?;
        let is_there = place.distance(hull.center) <= 4.0 * hull.slop();
        (is_there && motion.dot(other) < -1e-6 * motion.length()).then_some(other)
    }
}
