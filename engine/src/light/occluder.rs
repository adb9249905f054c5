//! The [`Occluder`] component.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use glam::{IVec2, Vec2};
use shipyard::Component;

use crate::base::math::Rect;
use crate::tilemap::{MapLayer, Tilemap};

/// Casts the shadows of the [lights](crate::Light) that have them. A shadow starts at its far side, so
/// it is lit itself.
///
/// Its shape is measured from the pivot of the entity's sprite, and moves, turns, mirrors and scales as
/// a [child](crate::Parent) would. It casts nothing while the sprite is hidden, or if a number is not
/// finite. To change the shape, replace the component.
#[derive(Clone, Debug, Component)]
pub struct Occluder {
    pub(crate) shape: OccluderShape,
    /// Equal only for clones, so that a change is found without comparing shapes.
    pub(crate) serial: u64,
}

#[derive(Clone, Debug)]
pub(crate) enum OccluderShape {
    Rect(Rect),
    Circle { center: Vec2, radius: f32 },
    Polygon(Arc<[Vec2]>),
    Tiles { layer: Arc<str>, is_solid: fn(&Tilemap, &MapLayer, IVec2) -> bool },
}

impl Occluder {
    fn new(shape: OccluderShape) -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self { shape, serial: NEXT.fetch_add(1, Relaxed) }
    }

    /// A box.
    pub fn rect(rect: Rect) -> Self {
        Self::new(OccluderShape::Rect(rect))
    }

    /// A circle. It stays round, and takes the larger of the sprite's two scales.
    pub fn circle(center: Vec2, radius: f32) -> Self {
        Self::new(OccluderShape::Circle { center, radius })
    }

    /// A closed outline, in either direction. It may be concave, but must not cross itself. Two corners
    /// make a thin wall.
    pub fn polygon(corners: impl IntoIterator<Item = Vec2>) -> Self {
        Self::new(OccluderShape::Polygon(corners.into_iter().collect()))
    }

    /// For an entity that has a [`Tilemap`]: the cells of the layer of this [name](Tilemap::layer) that have
    /// a tile or, if it has [numbers](MapLayer::value), a number. Cells that touch are one wall.
    pub fn tiles(layer: &str) -> Self {
        Self::tiles_where(layer, |_, layer, cell| layer.value(cell) != 0 || !layer.has_values())
    }

    /// The cells of that layer that have a tile or a number, and that `is_solid` chooses. It is asked
    /// again whenever a cell or a kind of tile in the map changes.
    pub fn tiles_where(layer: &str, is_solid: fn(&Tilemap, &MapLayer, IVec2) -> bool) -> Self {
        Self::new(OccluderShape::Tiles { layer: layer.into(), is_solid })
    }

    /// Its corners if it is a box or a polygon, and else none.
    #[doc(hidden)] // For the oracle.
    pub fn corners(&self) -> impl Iterator<Item = Vec2> + Clone {
        let (rect, polygon) = match &self.shape {
            OccluderShape::Rect(rect) => (Some(rect.corners()), &[][..]),
            OccluderShape::Polygon(corners) => (None, &corners[..]),
            _ => (None, &[][..]),
        };
        rect.into_iter().flatten().chain(polygon.iter().copied())
    }

    /// Its centre and radius, if it is a circle.
    #[doc(hidden)] // For the oracle.
    pub fn as_circle(&self) -> Option<(Vec2, f32)> {
        let OccluderShape::Circle { center, radius } = self.shape else { return None };
        Some((center, radius))
    }
}
