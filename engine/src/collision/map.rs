//! Finds the convex pieces of a map. What follows from its kinds and objects is worked out once,
//! and its cells are read as they are needed.

use glam::{Affine2, DAffine2, DVec2, IVec2, Vec2};

use super::bounds::Bounds;
use super::convex::Convex;
use super::outline;
use super::solids::{GridValue, Solid, Solids};
use super::tree::{Node, Tree};
use crate::{
    Assets, Error, MapLayer, MapObject, Properties, Revision, Tile, TileGrid, TileKind, Tilemap,
};

/// One convex part of what collides.
#[derive(Clone, Copy, Debug)]
pub(super) struct Piece {
    pub shape: Convex,
    pub categories: u32,
    pub is_one_way: bool,
    pub layer: Option<usize>,
    pub cell: Option<IVec2>,
}

impl Piece {
    fn new(shape: Convex, Solid { categories, is_one_way, .. }: Solid) -> Self {
        Self { shape, categories, is_one_way, layer: None, cell: None }
    }
}

/// A box on its way, and the categories that it looks for.
#[derive(Clone, Copy)]
pub(super) struct Search {
    pub area: Bounds,
    pub motion: DVec2,
    pub mask: u32,
}

/// Takes a piece, and returns the fraction of the motion past which no more are wanted.
pub(super) type Visit<'a> = &'a mut dyn FnMut(&Piece) -> f64;

pub(super) struct MapSolids {
    rules: Solids,
    revision: Revision,
    kinds: Vec<KindSolids>,
    layers: Vec<LayerSolids>,
}

#[derive(Default)]
struct KindSolids {
    /// The rule of its class.
    rule: Option<Solid>,
    is_one_way: bool,
    shapes: Vec<KindShape>,
    picture: Vec2,
}

/// A collision shape in a kind's picture. Its layer may make it one-way and its tile may be flipped,
/// so its tops are found where it is used.
struct KindShape {
    pieces: Vec<Convex>,
    corners_if_cut: Option<Vec<DVec2>>,
    /// The rule of its own class.
    rule: Option<Solid>,
    is_one_way: bool,
}

struct LayerSolids {
    revision: Revision,
    has_parallax: bool,
    rule: Option<Solid>,
    values: Vec<(u32, Solid)>,
    /// Whether any kind has a shape or a rule.
    has_solid_kinds: bool,
    cell: CellShape,
    /// How far the shape of a tile can be outside its cell's box.
    overhang: DVec2,
    objects: Vec<Piece>,
    tree: Tree,
}

/// The shape of a grid's cells.
#[derive(Clone, Copy, Debug)]
pub(super) struct CellShape {
    pub grid: TileGrid,
    pub outline: Convex,
    pub size: DVec2,
    pub is_rect: bool,
}

impl CellShape {
    pub fn of(grid: TileGrid) -> Self {
        let outline = Convex::new(grid.outline().iter().map(|corner| corner.as_dvec2()));
        let is_rect = outline.points().len() == 4 && outline.points()[0] == DVec2::ZERO;
        Self { grid, outline, size: grid.cell_size().as_dvec2(), is_rect }
    }

    /// The cells from `first` to `last` whose boxes may touch an area.
    pub fn cells_in(
        &self,
        area: Bounds,
        (first, last): (IVec2, IVec2),
    ) -> impl Iterator<Item = IVec2> + use<> {
        let cell_at = |place: DVec2| self.grid.cell_at(place.as_vec2());
        let (min, max) = if self.is_rect {
            (cell_at(area.min), cell_at(area.max))
        } else {
            let [a, b, c, d] = area.expanded(self.size).corners().map(cell_at);
            (a.min(b).min(c).min(d), a.max(b).max(c).max(d))
        };
        let (min, max) = (min.max(first), max.min(last));
        (min.y..=max.y).flat_map(move |y| (min.x..=max.x).map(move |x| IVec2::new(x, y)))
    }
}

impl MapSolids {
    /// Fails if a rule names a layer or a value that the map lacks.
    pub fn new(assets: &Assets, map: &Tilemap, rules: &Solids) -> Result<Self, Error> {
        let kinds = map.kinds().map(|(_, kind)| KindSolids::new(assets, kind, rules));
        let kinds = kinds.collect::<Result<_, _>>()?;
        let mut own =
            Self { rules: rules.clone(), revision: map.revision(), kinds, layers: vec![] };
        own.layers =
            map.layers().iter().map(|layer| own.layer(map, layer)).collect::<Result<_, _>>()?;
        Ok(own)
    }

    /// Whether [`Self::new`] would give the same.
    pub fn is_current(&self, map: &Tilemap, rules: &Solids) -> bool {
        let layers = self.layers.iter().map(|own| (own.revision, own.has_parallax));
        self.revision == map.revision()
            && layers.eq(map.layers().iter().map(|own| (own.revision(), has_parallax(own))))
            && self.rules == *rules
    }

    /// The longest side of a cell.
    pub fn cell_side(&self) -> f64 {
        self.layers.iter().map(|own| own.cell.size.max_element()).fold(0.0, f64::max)
    }

    fn layer(&self, map: &Tilemap, layer: &MapLayer) -> Result<LayerSolids, Error> {
        let is_named = |name: &str| Ok::<_, Error>(std::ptr::eq(map.layer(name)?, layer));
        let (mut rule, mut values) = (None, Vec::new());
        for (name, solid) in &self.rules.layers {
            rule = if is_named(name)? { Some(*solid) } else { rule };
        }
        for (name, value, solid) in &self.rules.values {
            match value {
                _ if !is_named(name)? => {}
                GridValue::Number(number) => values.push((*number, *solid)),
                GridValue::Name(name) => values.push((layer.value_named(name)?, *solid)),
            }
        }
        // Scenery with parallax is not where it is seen.
        let rule = rule.or(has_parallax(layer).then_some(Solid::NONE));
        let is_off = rule == Some(Solid::NONE);
        let cell = CellShape::of(layer.grid());
        let objects = layer.objects().iter().filter(|_| !is_off);
        let objects: Vec<_> =
            objects.flat_map(|object| self.object(map, cell.grid, object, rule)).collect();
        let mut tree = Tree::default();
        tree.build(objects.iter().enumerate().map(|(item, piece)| Node {
            bounds: piece.shape.bounds(),
            categories: piece.categories,
            item,
        }));
        let is_solid = |kind: &KindSolids| kind.rule.is_some() || !kind.shapes.is_empty();
        Ok(LayerSolids {
            revision: layer.revision(),
            has_parallax: has_parallax(layer),
            rule: rule.filter(|_| !is_off),
            values,
            has_solid_kinds: !is_off && self.kinds.iter().any(is_solid),
            cell,
            overhang: self.overhang(map, &cell),
            objects,
            tree,
        })
    }

    fn overhang(&self, map: &Tilemap, cell: &CellShape) -> DVec2 {
        let rules = self.rules.layers.iter().chain(&self.rules.classes).map(|(_, solid)| solid);
        let rules = rules.chain(self.rules.values.iter().map(|(_, _, solid)| solid));
        // A part of a cell may reach outside it, on any side once its tile is flipped.
        let parts = rules.filter_map(Solid::shape).map(|shape| shape.bounds());
        let outside = parts.map(|own| (-own.min).max(own.max - 1.0).max_element());
        let mut overhang = cell.size * outside.fold(0.0, f64::max);
        for ((tile, kind), own) in map.kinds().zip(&self.kinds) {
            let boxes = own.shapes.iter().flat_map(|shape| &shape.pieces).map(Convex::bounds);
            let Some(all) = boxes.reduce(Bounds::union) else { continue };
            for pose in 0..12 {
                let tile = tile.flip_x(pose & 1 != 0).flip_y(pose & 2 != 0).turn_sixths(pose / 4);
                let transform = kind.in_cell(tile, own.picture, cell.grid).as_daffine2();
                let posed = Bounds::around(all.corners().map(|at| transform.transform_point2(at)));
                overhang = overhang.max(-posed.min).max(posed.max - cell.size);
            }
        }
        overhang
    }

    fn object(
        &self,
        map: &Tilemap,
        grid: TileGrid,
        object: &MapObject,
        layer_rule: Option<Solid>,
    ) -> Vec<Piece> {
        let tile = object.tile.and_then(|tile| Some((tile, map.kind(tile).ok()?)));
        let own = tile.map(|(tile, _)| &self.kinds[tile.index()]);
        let rule = self.rules.of_class(&object.class, &object.tags);
        let rule = rule.or(own.and_then(|own| own.rule)).or(layer_rule);
        let one_way = |solid| one_way_if(is_one_way(&object.properties), solid);
        if let (Some((tile, kind)), Some(own)) = (tile, own.filter(|own| !own.shapes.is_empty())) {
            let transform = kind.on_object(tile, own.picture, grid, object);
            let rule = one_way(rule.unwrap_or(Solid::BLOCK));
            let mut pieces = Vec::new();
            own.pieces(rule, transform, object.position.as_dvec2(), |piece| pieces.push(piece));
            return pieces;
        }
        let Some(rule) = rule.map(one_way) else { return Vec::new() };
        let fill = rule.shape().map(|shape| flipped(shape, object.tile));
        let shapes = outline::pieces(object, &fill.unwrap_or_else(unit_square), rule.is_one_way);
        shapes.into_iter().map(|shape| Piece::new(shape, rule)).collect()
    }

    /// Visits the pieces near a search, some more than once. `origin` is where the map is.
    pub fn along(&self, map: &Tilemap, origin: DVec2, search: Search, visit: Visit) {
        let mut limit = 1.0f64;
        for (index, (own, layer)) in self.layers.iter().zip(map.layers()).enumerate() {
            let origin = origin + layer.offset.as_dvec2();
            let Search { area, motion, mask } =
                Search { area: search.area.moved(-origin), ..search };
            let mut offer = |piece: Piece, limit: &mut f64| {
                if piece.categories & mask != 0 {
                    *limit = limit.min(visit(&Piece { layer: Some(index), ..piece }));
                }
            };
            if !origin.is_finite() {
                continue;
            }
            own.tree.along(area, motion, mask, |item| {
                let piece = own.objects[item];
                offer(Piece { shape: piece.shape.map(|at| at + origin), ..piece }, &mut limit);
            });
            let has_cells = own.rule.is_some() || own.has_solid_kinds || !own.values.is_empty();
            let Some(extent) = layer.extent().filter(|_| has_cells) else { continue };
            let area = area.expanded(own.overhang);
            let Some((first, last)) = area.meets(motion, own.bounds_of(extent)) else { continue };
            // A long motion goes a few cells at a time, and so ends at its first hit.
            let stride = (area.max - area.min).max(2.0 * own.cell.size).min_element();
            let strides = (motion.length() * (last - first) / stride).ceil().max(1.0);
            let (span, has_values) = ((last - first) / strides, layer.has_values());
            for start in (0..strides as u64).map(|stride| first + stride as f64 * span) {
                if start > limit {
                    break;
                }
                for cell in
                    own.cell.cells_in(area.moved(motion * start).swept(motion * span), extent)
                {
                    self.cell((map, layer, own), has_values, cell, origin, |piece| {
                        offer(Piece { cell: Some(cell), ..piece }, &mut limit);
                    });
                }
            }
        }
    }

    fn cell(
        &self,
        (map, layer, own): (&Tilemap, &MapLayer, &LayerSolids),
        has_values: bool,
        cell: IVec2,
        origin: DVec2,
        mut visit: impl FnMut(Piece),
    ) {
        let corner = || origin + own.cell.grid.cell_rect(cell).min.as_dvec2();
        let filled = |solid: Solid, tile: Option<Tile>| {
            let part = solid.shape().map(|part| flipped(part, tile).map(|at| at * own.cell.size));
            let corner = corner();
            Piece::new(part.unwrap_or(own.cell.outline).map(|at| at + corner), solid)
        };
        if has_values && let value @ 1.. = layer.value(cell) {
            let rule = own.values.iter().rfind(|(number, _)| *number == value);
            if let Some(solid) = rule.map(|(_, solid)| *solid).or(own.rule) {
                visit(filled(solid, None));
            }
        }
        // An IntGrid's tiles are decoration, and may lie on its empty cells.
        let layer_rule = own.rule.filter(|_| !has_values);
        if layer_rule.is_none() && !own.has_solid_kinds {
            return;
        }
        for tile in layer.stack(cell) {
            let (Some(solids), Ok(kind)) = (self.kinds.get(tile.index()), map.kind(tile)) else {
                continue;
            };
            let rule = solids.rule.or(layer_rule);
            if !solids.shapes.is_empty() {
                let transform = kind.in_cell(tile, solids.picture, own.cell.grid);
                solids.pieces(rule.unwrap_or(Solid::BLOCK), transform, corner(), &mut visit);
            } else if let Some(solid) = rule {
                visit(filled(one_way_if(solids.is_one_way, solid), Some(tile)));
            }
        }
    }
}

impl LayerSolids {
    fn bounds_of(&self, (first, last): (IVec2, IVec2)) -> Bounds {
        let corners = [first, first.with_x(last.x), last, first.with_y(last.y)];
        let boxes = corners.map(|cell| Bounds::from(self.cell.grid.cell_rect(cell)));
        // Staggered rows stick out past those at the corners.
        boxes.into_iter().fold(Bounds::NOTHING, Bounds::union).expanded(self.cell.size)
    }
}

impl KindSolids {
    fn new(assets: &Assets, kind: &TileKind, rules: &Solids) -> Result<Self, Error> {
        let rule = rules.of_class(&kind.class, &kind.tags);
        let mut own = Self { rule, is_one_way: is_one_way(&kind.properties), ..Self::default() };
        for shape in &kind.shapes {
            let pieces = outline::pieces(shape, &unit_square(), false);
            if pieces.is_empty() {
                continue;
            }
            own.shapes.push(KindShape {
                pieces,
                corners_if_cut: outline::corners_if_cut(shape, &unit_square()),
                rule: rules.of_class(&shape.class, &shape.tags),
                is_one_way: own.is_one_way || is_one_way(&shape.properties),
            });
            own.picture = assets.frame_size(kind.frame())?;
        }
        Ok(own)
    }

    /// Visits its shapes under `transform` and then moved to `origin`.
    fn pieces(&self, rule: Solid, transform: Affine2, origin: DVec2, mut visit: impl FnMut(Piece)) {
        let transform = DAffine2::from_translation(origin) * transform.as_daffine2();
        for own in self.shapes.iter().filter(|_| transform.is_finite()) {
            let rule = one_way_if(own.is_one_way, own.rule.unwrap_or(rule));
            let mut visit = |shape| visit(Piece::new(shape, rule));
            match &own.corners_if_cut {
                Some(corners) if rule.is_one_way => {
                    outline::tops(corners, transform).for_each(visit)
                }
                _ => {
                    for piece in &own.pieces {
                        visit(piece.map(|at| transform.transform_point2(at)));
                    }
                }
            }
        }
    }
}

fn has_parallax(layer: &MapLayer) -> bool {
    layer.parallax != Vec2::ONE
}

fn is_one_way(properties: &Properties) -> bool {
    properties.get("one_way").and_then(|own| own.as_bool()) == Some(true)
}

fn one_way_if(is_one_way: bool, solid: Solid) -> Solid {
    if is_one_way { solid.one_way() } else { solid }
}

fn unit_square() -> Convex {
    Convex::new(Bounds { min: DVec2::ZERO, max: DVec2::ONE }.corners())
}

/// A shape in the unit square, flipped as a tile is.
fn flipped(shape: Convex, tile: Option<Tile>) -> Convex {
    let Some(tile) = tile else { return shape };
    shape.map(|at| {
        let at = if tile.is_flipped_diagonally() { DVec2::new(at.y, at.x) } else { at };
        DVec2::select(tile.flips(), 1.0 - at, at)
    })
}
