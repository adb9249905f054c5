//! Finds where the occluders changed, and turns those near a view into walls.

use glam::Vec2;
use shipyard::{EntityId, Get, IntoIter};

use super::pose::{Pose, Poses};
use crate::base::error::{Error, Omissions, error};
use crate::base::math::Rect;
use crate::frame::Wall;
use crate::light::{Occluder, OccluderShape};
use crate::scene::{Space, View};
use crate::tilemap::{Serial, Tilemap};

type Maps<'a> = shipyard::View<'a, Tilemap>;

/// Each occluder as it was last seen, in the order of their storage.
#[derive(Default)]
pub(super) struct Occluders(Vec<Seen>);

struct Seen {
    occluder: Occluder,
    entity: EntityId,
    /// `None` if it casts nothing.
    pose: Option<Pose>,
    /// For tiles: the layer, and [`Tilemap::cell_writes`].
    cells: Option<(Serial, u64)>,
    bounds: Rect,
}

impl Occluders {
    /// Returns a box around all that changed since the last call.
    pub fn update(
        &mut self,
        occluders: &shipyard::View<Occluder>,
        maps: &Maps,
        poses: &Poses,
        omissions: &mut Omissions,
    ) -> Rect {
        let mut changed = Rect::NOTHING;
        for (index, (entity, occluder)) in occluders.iter().with_id().enumerate() {
            let (mut pose, mut cells, mut is_edited) = (poses.of(entity), None, false);
            if let OccluderShape::Tiles { layer, .. } = &occluder.shape {
                let found =
                    find_tiles(maps, entity, layer).map_err(|error| omissions.0.push(error));
                is_edited = found.is_ok_and(|(map, ..)| map.kinds_changed);
                cells = found.ok().map(|(map, layer, _)| (layer, map.cell_writes()));
                pose = poses.of_map(entity).zip(found.ok()).map(|(parent, (map, _, offset))| {
                    // The scale stands for the layer's offset, so that a change of either is seen.
                    let origin = parent.space.origin + map.position;
                    let layer = map.layer(layer).ok().map(|own| own.layer);
                    Pose { space: Space { origin, rotation: 0.0, scale: offset }, layer }
                });
            }
            let is_same = |old: &Seen| {
                (old.occluder.serial, old.entity, old.cells) == (occluder.serial, entity, cells)
                    && old.pose == pose
            };
            if !is_edited && self.0.get(index).is_some_and(is_same) {
                continue;
            }
            let bounds = pose.map_or(Rect::NOTHING, |pose| bounds_of(occluder, pose.space));
            let new = Seen { occluder: occluder.clone(), entity, pose, cells, bounds };
            changed = changed.union(bounds);
            match self.0.get_mut(index) {
                Some(old) => changed = changed.union(std::mem::replace(old, new).bounds),
                None => self.0.push(new),
            }
        }
        self.0.drain(occluders.len()..).fold(changed, |changed, gone| changed.union(gone.bounds))
    }

    /// Replaces `walls` with those of the view's occluders that touch `area`, in the world.
    pub fn collect(&self, maps: &Maps, (view, area): (&View, Rect), walls: &mut Vec<Wall>) {
        walls.clear();
        let tiled = self.0.iter().filter(|it| it.cells.is_some());
        let tiled = tiled.filter(|it| it.pose.is_some_and(|pose| pose.is_in(view)));
        let has_joints = tiled.clone().nth(1).is_some();
        for Seen { occluder, entity, pose, .. } in
            self.0.iter().filter(|it| it.bounds.overlaps(area))
        {
            let Some(Pose { space, .. }) = pose.filter(|pose| pose.is_in(view)) else { continue };
            match &occluder.shape {
                OccluderShape::Tiles { layer, is_solid } => {
                    let Ok(map) = maps.get(*entity) else { continue };
                    let Ok(layer) = map.layer(layer) else { continue };
                    let area = Rect { min: area.min - space.origin, max: area.max - space.origin };
                    layer.trace_outline(
                        area,
                        &|cell| is_solid(map, layer, cell),
                        &|cell| {
                            let Rect { min, max } = layer.cell_rect(cell);
                            let (min, max) = (min + space.origin, max + space.origin);
                            has_joints
                                && tiled.clone().any(|other| {
                                    other.entity != *entity
                                        && other.has_solid_cell(maps, Rect { min, max })
                                })
                        },
                        &mut |[from, to]| {
                            walls.push(Wall { from, to }.moved(space.origin));
                        },
                    );
                }
                &OccluderShape::Circle { center, radius } => {
                    let (center, radius) = circle_in(space, center, radius);
                    walls.push(Wall::circle(center, radius));
                }
                _ => add_polygon(corners_in(space, occluder), walls),
            }
        }
    }
}

impl Seen {
    /// Whether it has a solid cell with just this box in the world, as the next level of a world may.
    fn has_solid_cell(&self, maps: &Maps, area: Rect) -> bool {
        let (OccluderShape::Tiles { layer, is_solid }, Some(pose), Ok(map)) =
            (&self.occluder.shape, self.pose, maps.get(self.entity))
        else {
            return false;
        };
        let area = Rect { min: area.min - pose.space.origin, max: area.max - pose.space.origin };
        map.layer(layer).is_ok_and(|layer| {
            let cell = layer.cell_at(area.center());
            layer.is_filled(cell) && layer.cell_rect(cell) == area && is_solid(map, layer, cell)
        })
    }
}

/// The entity's map, and the serial and offset of its layer.
fn find_tiles<'a>(
    maps: &'a Maps,
    entity: EntityId,
    name: &str,
) -> Result<(&'a Tilemap, Serial, Vec2), Error> {
    let map = maps.get(entity).map_err(|_| {
        error!(NotFound, "{entity:?} has an occluder of the tiles of {name:?}, but no Tilemap")
    })?;
    let layer = map.layer(name).map_err(|error| error.within("an occluder of tiles"))?;
    Ok((map, layer.serial, layer.offset))
}

/// [`Rect::NOTHING`] if a number is not finite.
fn bounds_of(occluder: &Occluder, space: Space) -> Rect {
    match occluder.shape {
        OccluderShape::Tiles { .. } if (space.origin + space.scale).is_finite() => Rect::EVERYTHING,
        OccluderShape::Circle { center, radius } => match circle_in(space, center, radius) {
            (center, radius) if radius > 0.0 && (center + radius).is_finite() => {
                Rect { min: center - radius, max: center + radius }
            }
            _ => Rect::NOTHING,
        },
        _ if corners_in(space, occluder).all(Vec2::is_finite) => {
            Rect::around(corners_in(space, occluder))
        }
        _ => Rect::NOTHING,
    }
}

fn circle_in(space: Space, center: Vec2, radius: f32) -> (Vec2, f32) {
    let center = space.origin + space.axis().rotate(center * space.scale);
    (center, radius * space.scale.abs().max_element())
}

fn corners_in(space: Space, occluder: &Occluder) -> impl Iterator<Item = Vec2> + Clone {
    let axis = space.axis();
    occluder.corners().map(move |corner| space.origin + axis.rotate(corner * space.scale))
}

fn add_polygon(corners: impl Iterator<Item = Vec2> + Clone, walls: &mut Vec<Wall>) {
    let Some(first) = corners.clone().next() else { return };
    let (start, ends) = (walls.len(), corners.clone().skip(1).chain([first]));
    walls.extend(
        corners.zip(ends).filter(|(from, to)| from != to).map(|(from, to)| Wall { from, to }),
    );
    let added = &mut walls[start..];
    let twice_area: f32 = added.iter().map(|it| (it.from - first).perp_dot(it.to - first)).sum();
    if twice_area < 0.0 {
        added.iter_mut().for_each(|wall| std::mem::swap(&mut wall.from, &mut wall.to));
    }
}
