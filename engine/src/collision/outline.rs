//! Cuts the outlines of a map's objects into convex pieces.

use std::f64::consts::TAU;

use glam::{DAffine2, DVec2};

use super::convex::{Convex, signed_area};
use crate::{MapObject, ObjectShape};

/// Of the polygon that stands for an ellipse or a capsule.
const CORNERS_IN_QUARTER: u8 = 8;
/// Ear clipping is cubic at worst, so a concave polygon with more corners is only its edges.
const MOST_CORNERS: usize = 1024;

/// The pieces of an object, measured as its position is. `fill` is what a rectangle holds, in
/// fractions of its size.
pub(super) fn pieces(object: &MapObject, fill: &Convex, is_one_way: bool) -> Vec<Convex> {
    let points = corners(object, fill);
    match object.shape {
        _ if points.is_empty() => Vec::new(),
        ObjectShape::Polyline(_) => {
            points.windows(2).map(|pair| Convex::new([pair[0], pair[1]])).collect()
        }
        _ if is_one_piece(&points) => vec![Convex::new(points)],
        _ if is_one_way => tops(&points, DAffine2::IDENTITY).collect(),
        _ => decompose(points),
    }
}

/// The corners of an object, for [`tops`], if its [`pieces`] may have inner edges.
pub(super) fn corners_if_cut(object: &MapObject, fill: &Convex) -> Option<Vec<DVec2>> {
    let is_line = matches!(object.shape, ObjectShape::Polyline(_));
    Some(corners(object, fill)).filter(|points| !is_line && !is_one_piece(points))
}

/// The edges of a clockwise outline that face up once it is transformed. They stand for a one-way
/// shape of several pieces, whose inner edges would catch a body on its way through.
pub(super) fn tops(points: &[DVec2], transform: DAffine2) -> impl Iterator<Item = Convex> {
    let winding = transform.matrix2.determinant().signum();
    let edges = edges(points).map(move |edge| edge.map(|at| transform.transform_point2(at)));
    // The slack keeps out an upright edge that a turn's rounding has tilted.
    let faces_up = move |along: DVec2| along.x * winding > 1e-4 * along.y.abs();
    edges.filter(move |[start, end]| faces_up(*end - *start)).map(Convex::new)
}

/// Those of a closed outline are clockwise.
fn corners(object: &MapObject, fill: &Convex) -> Vec<DVec2> {
    let (size, turn) = (object.size.as_dvec2(), DVec2::from_angle(object.rotation.into()));
    let corner = -object.pivot.as_dvec2() * size;
    let rounded = |radii: DVec2| {
        let quarters = [(1.0, 1.0), (-1.0, 1.0), (-1.0, -1.0), (1.0, -1.0)].map(DVec2::from);
        let around = quarters.into_iter().zip(0..).flat_map(|(signs, quarter)| {
            (0..=CORNERS_IN_QUARTER).map(move |step| {
                let turns = f64::from(quarter) + f64::from(step) / f64::from(CORNERS_IN_QUARTER);
                DVec2::from_angle(turns * TAU / 4.0) * radii + signs * (size / 2.0 - radii)
            })
        });
        around.map(|point| corner + size / 2.0 + point).collect()
    };
    let mut points: Vec<DVec2> = match &object.shape {
        ObjectShape::Rect => fill.points().iter().map(|&point| corner + point * size).collect(),
        ObjectShape::Ellipse => rounded(size / 2.0),
        ObjectShape::Capsule => rounded(DVec2::splat(size.min_element() / 2.0)),
        ObjectShape::Polygon(points) | ObjectShape::Polyline(points) => {
            points.iter().map(|point| point.as_dvec2()).collect()
        }
        _ => Vec::new(),
    };
    points.iter_mut().for_each(|point| *point = object.position.as_dvec2() + turn.rotate(*point));
    points.dedup_by(|a, b| a.abs_diff_eq(*b, 1e-6));
    if points.len() < 2 || !points.iter().all(|point| point.is_finite()) {
        return Vec::new();
    }
    if matches!(object.shape, ObjectShape::Polyline(_)) {
        return points;
    }
    if points[0].abs_diff_eq(points[points.len() - 1], 1e-6) {
        points.pop();
    }
    if signed_area(&points) < 0.0 {
        points.reverse();
    }
    points
}

fn is_one_piece(points: &[DVec2]) -> bool {
    points.len() <= Convex::MOST_POINTS && signed_area(points) > 0.0 && is_convex(points)
}

/// The points are clockwise.
fn decompose(mut points: Vec<DVec2>) -> Vec<Convex> {
    let has_area = signed_area(&points) > 0.0;
    if has_area && is_convex(&points) {
        let (rest, stride) = (&points[1..], Convex::MOST_POINTS - 2);
        let fan = |start: usize| rest[start..].iter().take(stride + 1).chain(&points[..1]).copied();
        return (0..rest.len() - 1).step_by(stride).map(|start| Convex::new(fan(start))).collect();
    }
    let (mut pieces, mut at, mut misses) = (Vec::new(), 0, 0);
    while has_area && (3..=MOST_CORNERS).contains(&points.len()) && misses < points.len() {
        at %= points.len();
        let ear = [0, 1, 2].map(|step| points[(at + step) % points.len()]);
        let holds = |point: &DVec2| {
            !ear.contains(point) && edges(&ear).all(|[a, b]| (b - a).perp_dot(*point - a) >= 0.0)
        };
        if signed_area(&ear) > 0.0 && !points.iter().any(holds) {
            pieces.push(Convex::new(ear));
            points.remove((at + 1) % points.len());
            misses = 0;
        } else {
            misses += 1;
        }
        at += 1;
    }
    // What has no ear has no area, or crosses itself. Its edges still block.
    if points.len() > 2 || pieces.is_empty() {
        pieces.extend(edges(&points).map(Convex::new));
    }
    pieces
}

/// It turns right at every corner, and once in all.
fn is_convex(points: &[DVec2]) -> bool {
    let sides: Vec<_> = edges(points).map(|[start, end]| end - start).collect();
    let turns =
        edges(&sides).map(|[before, after]| before.perp_dot(after).atan2(before.dot(after)));
    turns.map(f64::abs).sum::<f64>() < TAU + 1e-6
}

fn edges(points: &[DVec2]) -> impl Iterator<Item = [DVec2; 2]> {
    (0..points.len()).map(|index| [points[index], points[(index + 1) % points.len()]])
}
