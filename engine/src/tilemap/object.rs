//! What an editor places freely: Tiled's objects and LDtk's entities.

use glam::Vec2;

use super::properties::bytes_in;
use super::{Properties, Tile, TileKind, TileTransform};
use crate::base::math::Rect;

/// A Tiled object, an LDtk entity or a tile's collision shape.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct MapObject {
    /// Tiled's id in digits, or LDtk's iid, which is empty before LDtk 1.0.
    pub id: String,
    /// Its name in Tiled.
    pub name: String,
    /// Its class in Tiled, or else its tile's. The entity's identifier in LDtk.
    pub class: String,
    /// Its tags in LDtk.
    pub tags: Vec<String>,
    /// Where its pivot is in the map. On an isometric map too, that is as it is seen.
    pub position: Vec2,
    /// Its width and height.
    pub size: Vec2,
    /// As a fraction of the size, from the top left.
    pub pivot: Vec2,
    /// Radians clockwise, about the pivot.
    pub rotation: f32,
    /// Its outline.
    pub shape: ObjectShape,
    /// The picture that is stretched over it. The map draws nothing else of an object.
    pub tile: Option<Tile>,
    /// Whether its tile is drawn.
    pub visible: bool,
    /// Multiplies its tile's opacity.
    pub opacity: f32,
    /// Its own, over those of its template, over those of its tile, over the defaults of its class.
    pub properties: Properties,
}

/// The outline of a [`MapObject`]. Points are measured from its position, before its rotation.
///
/// On an isometric map, Tiled's rectangles, ellipses and capsules are skewed, and become polygons.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum ObjectShape {
    /// The box of its size.
    #[default]
    Rect,
    /// The ellipse in that box.
    Ellipse,
    /// That box, with half circles for ends.
    Capsule,
    /// Its position.
    Point,
    /// A closed outline.
    Polygon(Vec<Vec2>),
    /// An open line.
    Polyline(Vec<Vec2>),
    /// Text in the box of its size.
    #[non_exhaustive]
    Text {
        /// What it says.
        text: String,
    },
}

impl Default for MapObject {
    /// A visible rectangle of no size at (0, 0).
    fn default() -> Self {
        Self {
            id: String::new(),
            name: String::new(),
            class: String::new(),
            tags: Vec::new(),
            position: Vec2::ZERO,
            size: Vec2::ZERO,
            pivot: Vec2::ZERO,
            rotation: 0.0,
            shape: ObjectShape::default(),
            tile: None,
            visible: true,
            opacity: 1.0,
            properties: Properties::default(),
        }
    }
}

impl MapObject {
    /// An upright rectangle that holds its shape.
    pub fn bounds(&self) -> Rect {
        let corners = Rect { min: -self.pivot * self.size, max: (1.0 - self.pivot) * self.size };
        let points = match &self.shape {
            ObjectShape::Polygon(points) | ObjectShape::Polyline(points) if !points.is_empty() => {
                &points[..]
            }
            _ => &corners.corners(),
        };
        let turn = Vec2::from_angle(self.rotation);
        Rect::around(points.iter().map(|&point| self.position + turn.rotate(point)))
    }

    /// An estimate of its heap memory.
    pub(super) fn bytes(&self) -> usize {
        let shape = match &self.shape {
            ObjectShape::Polygon(points) | ObjectShape::Polyline(points) => size_of_val(&**points),
            ObjectShape::Text { text } => text.len(),
            _ => 0,
        };
        shape + self.name.len() + self.class.len() + bytes_in(&self.properties)
    }

    /// The transform of its tile's image, whose size is `own`, relative to the object's position.
    pub(crate) fn pose(
        &self,
        tile: Tile,
        kind: &TileKind,
        own: Vec2,
        hexagonal: bool,
    ) -> TileTransform {
        let pose = kind.pose(tile.cell, own, self.size, hexagonal);
        let middle = pose.middle + (Vec2::Y - self.pivot) * self.size;
        let middle = Vec2::from_angle(self.rotation).rotate(middle);
        TileTransform { middle, rotation: pose.rotation + self.rotation, ..pose }
    }
}
