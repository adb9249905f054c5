//! Tiled's objects, with what their templates and tiles add.

use std::f32::consts::TAU;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use glam::{Affine2, Mat2, Vec2};

use super::ids::Ids;
use super::{Tiled, parse, schema};
use crate::asset::files::normalized;
use crate::base::error::{Error, error};
use crate::base::math::Rect;
use crate::tilemap::{MapObject, ObjectShape};

pub(super) struct Template {
    path: PathBuf,
    object: schema::Object,
    ids: Ids,
}

/// The corners of a polygon that stands for an ellipse or a capsule.
const ROUND_CORNERS: u8 = 32;

impl Tiled<'_, '_> {
    /// The objects of a layer, where `projection` takes the file's places to the map's.
    pub(super) fn objects(
        &mut self,
        raw: &[schema::Object],
        (ids, file): (&Ids, &Path),
        projection: Affine2,
    ) -> Result<Vec<MapObject>, Error> {
        let objects = raw.iter().map(|raw| {
            let template = raw.template.as_ref().map(|name| self.template(file, name)).transpose();
            let object =
                template.and_then(|template| self.object(raw, template.as_deref(), ids, file));
            let object =
                object.map_err(|error| error.within(format_args!("object {}", raw.id.0)))?;
            self.reader.hold(object.bytes())?;
            Ok(projected(object, projection))
        });
        objects.collect()
    }

    /// A template that has a tile is refused here, since its tileset may be the one being read.
    pub(super) fn collision_shapes(
        &mut self,
        raw: &[schema::Object],
        file: &Path,
    ) -> Result<Vec<MapObject>, Error> {
        let outer = std::mem::replace(&mut self.in_tileset, true);
        let shapes = self.objects(raw, (&Ids::default(), file), Affine2::IDENTITY);
        self.in_tileset = outer;
        shapes
    }

    fn template(&mut self, file: &Path, name: &str) -> Result<Rc<Template>, Error> {
        let path = normalized(&self.reader.loader.find(file, name));
        if let Some(known) = self.templates.get(&path) {
            return Ok(known.clone());
        }
        let schema::Template { mut tileset, object } =
            self.reader.parse(&path, |_, text| parse(text, "template"))?;
        if self.in_tileset && tileset.is_some() {
            return Err(error!(Decode, "a collision shape cannot be a tile, as {name:?} is"));
        }
        let ids =
            self.tilesets(tileset.as_mut_slice(), &path).map_err(|e| e.within(path.display()))?;
        let template = Rc::new(Template { path: path.clone(), object, ids });
        self.templates.insert(path, template.clone());
        Ok(template)
    }

    fn object(
        &mut self,
        raw: &schema::Object,
        template: Option<&Template>,
        ids: &Ids,
        file: &Path,
    ) -> Result<MapObject, Error> {
        let base = template.map_or(raw, |template| &template.object);
        let (ids, gid) = match template.filter(|_| Ids::is_empty(raw.gid.0)) {
            Some(template) => (&template.ids, base.gid.0),
            None => (ids, raw.gid.0),
        };
        let tile = ids.find(gid)?;
        let class_of = |raw: &schema::Object| {
            [&raw.kind, &raw.class].into_iter().flatten().find(|class| !class.is_empty()).cloned()
        };
        let side = |own: Option<f32>, base: Option<f32>| own.or(base).unwrap_or(0.0);
        let mut object = MapObject {
            id: raw.id.0.to_string(),
            name: raw.name.clone().or(base.name.clone()).unwrap_or_default(),
            class: class_of(raw).or(class_of(base)).unwrap_or_default(),
            position: Vec2::new(raw.x, raw.y),
            size: Vec2::new(side(raw.width, base.width), side(raw.height, base.height)),
            rotation: raw.rotation.or(base.rotation).unwrap_or(0.0).to_radians(),
            shape: shape(raw).or_else(|| shape(base)).unwrap_or_default(),
            visible: raw.visible.or(base.visible).unwrap_or(true),
            opacity: raw.opacity.or(base.opacity).unwrap_or(1.0),
            ..MapObject::default()
        };
        if !Ids::is_empty(gid) {
            object.pivot =
                Vec2::new(if self.reader.map.grid.is_isometric() { 0.5 } else { 0.0 }, 1.0);
            if tile.is_none() {
                let (id, fault) = (raw.id.0, ids.absence(gid));
                self.reader.repairs.note(format_args!("object {id} has no picture: {fault}"));
            }
        }
        if let Some((tile, tileset)) = tile {
            let (map, assets) = (&self.reader.map, &*self.reader.assets);
            let kind = map.kind(tile)?;
            let own = assets.frame_size(kind.frame())?;
            (object.tile, object.pivot) = (Some(tile), tileset.pivot.unwrap_or(object.pivot));
            object.size = Vec2::select(object.size.cmpeq(Vec2::ZERO), own, object.size);
            object.properties = tileset.stated.get(&kind.id).unwrap_or(&kind.properties).clone();
            if object.class.is_empty() {
                object.class = kind.class.clone();
            }
        }
        if let Some(template) = template {
            object.properties.extend(self.stated(
                &base.properties,
                &base.propertytypes,
                &template.path,
            ));
        }
        object.properties.extend(self.stated(&raw.properties, &raw.propertytypes, file));
        object.properties = self.with_defaults(&object.class, object.properties)?;
        if !(object.position.is_finite() && object.size.is_finite() && object.rotation.is_finite())
        {
            return Err(error!(Limit, "its position, size or rotation is too large"));
        }
        Ok(object)
    }
}

fn shape(raw: &schema::Object) -> Option<ObjectShape> {
    let points = |points: &[schema::Point]| points.iter().map(|at| Vec2::new(at.x, at.y)).collect();
    Some(match raw {
        schema::Object { ellipse: true, .. } => ObjectShape::Ellipse,
        schema::Object { capsule: true, .. } => ObjectShape::Capsule,
        schema::Object { point: true, .. } => ObjectShape::Point,
        schema::Object { polygon: Some(own), .. } => ObjectShape::Polygon(points(own)),
        schema::Object { polyline: Some(own), .. } => ObjectShape::Polyline(points(own)),
        schema::Object { text: Some(own), .. } => ObjectShape::Text { text: own.text.clone() },
        _ => return None,
    })
}

/// Tiles and text stand upright on an isometric map, and other shapes lie on its ground.
fn projected(mut object: MapObject, projection: Affine2) -> MapObject {
    object.position = projection.transform_point2(object.position);
    if projection.matrix2 == Mat2::IDENTITY || object.tile.is_some() {
        return object;
    }
    let half = object.size / 2.0;
    let rounded = |radii: Vec2| {
        let around =
            (0..ROUND_CORNERS).map(|i| (f32::from(i) + 0.5) * TAU / f32::from(ROUND_CORNERS));
        let outline = around.map(Vec2::from_angle);
        ObjectShape::Polygon(
            outline.map(|to| half + to * radii + to.signum() * (half - radii)).collect(),
        )
    };
    object.shape = match object.shape {
        ObjectShape::Rect => {
            ObjectShape::Polygon(Rect { min: Vec2::ZERO, max: object.size }.corners().into())
        }
        ObjectShape::Ellipse => rounded(half),
        ObjectShape::Capsule => rounded(Vec2::splat(half.min_element())),
        other => other,
    };
    if let ObjectShape::Polygon(points) | ObjectShape::Polyline(points) = &mut object.shape {
        points.iter_mut().for_each(|point| *point = projection.matrix2 * *point);
    }
    object
}
