//! Finds the chunks of a layer that a view touches, and the pieces in each.

use glam::{DVec2, Vec2};

use super::art::{Piece, TileImage};
use super::cut::{Area, Chunking, Key};
use crate::asset::FrameBits;
use crate::base::error::{Error, error};
use crate::base::math::Rect;
use crate::tilemap::{Cell, MapLayer, MapObject, Slot, TileKind};

/// The most chunks of one layer in view: twice those of 4096x4096 cells.
const MAX_CHUNKS: usize = 1 << 15;
/// The number of objects in a chunk.
const RUN: usize = 256;

/// A layer, and the kinds of its map.
#[derive(Clone, Copy)]
pub(super) struct LayerTiles<'a> {
    pub layer: &'a MapLayer,
    pub kinds: &'a [TileKind],
    /// One for each kind.
    pub arts: &'a [Option<TileImage>],
}

/// Cached data about a layer, so that a frame need not scan all of it.
pub(super) struct Index {
    pub cut: Chunking,
    /// The objects that are drawn, in painting order.
    objects: Vec<u32>,
    /// The bounding box of each run of `RUN` objects.
    runs: Vec<Area>,
}

impl LayerTiles<'_> {
    fn frame_bits(&self) -> FrameBits {
        FrameBits(0).with_blend(self.layer.blend)
    }

    /// A cell's piece, relative to the top left of the cell's box.
    #[inline]
    fn tile(&self, cell: Cell) -> Option<Piece> {
        let (kind, art) = (&self.kinds[cell.kind()], self.arts[cell.kind()].as_ref()?);
        let grid = self.layer.grid;
        let mut pose =
            kind.pose(cell, art.size, kind.size.unwrap_or(art.size), grid.is_hexagonal());
        pose.middle.y += grid.cell_size().y as f32;
        let piece = art.piece(kind, pose, self.frame_bits());
        Some(Piece { foot: piece.foot + grid.foot(), ..piece })
    }

    /// An object's piece, relative to the object's position.
    fn object(&self, object: &MapObject) -> Option<Piece> {
        let tile = object.tile.filter(|tile| object.visible && tile.map == self.layer.map)?;
        let (kind, art) = (&self.kinds[tile.cell.kind()], self.arts[tile.cell.kind()].as_ref()?);
        let pose = object.pose(tile, kind, art.size, self.layer.grid.is_hexagonal());
        let mut piece = art.piece(kind, pose, self.frame_bits());
        piece.instance.transformed.tint =
            kind.tint.with_alpha(kind.tint.to_unit().w * object.opacity);
        piece.foot += (1.0 - object.pivot.y) * object.size.y;
        (piece.position() + piece.half + object.position).is_finite().then_some(piece)
    }

    /// Every tile that its cells have held.
    fn used(&self) -> impl Iterator<Item = Cell> {
        self.layer.used.iter().enumerate().filter(|(_, sets)| **sets != 0).flat_map(
            |(kind, &sets)| {
                let flags = (0..u16::BITS).filter(move |set| sets >> set & 1 != 0);
                flags.map(move |set| Cell::new(kind, set << Cell::FLAG_SHIFT))
            },
        )
    }

    /// How many of its kinds and objects are not drawn, since their handles are stale.
    pub fn count_stale(&self) -> usize {
        let used = self.layer.used.iter().zip(self.arts);
        let tiles = self.layer.objects.iter().filter_map(|object| object.tile);
        used.filter(|(sets, art)| **sets != 0 && art.is_none()).count()
            + tiles
                .filter(|t| t.map != self.layer.map || self.arts[t.cell.kind()].is_none())
                .count()
    }
}

impl Index {
    pub fn new(layer: &MapLayer) -> Self {
        Self {
            cut: Chunking::new(layer.grid, Rect::default()),
            objects: Vec::new(),
            runs: Vec::new(),
        }
    }

    /// Returns whether the chunking changed, which invalidates the built chunks.
    pub fn update_cut(&mut self, source: LayerTiles) -> bool {
        let bounds = source.used().filter_map(|cell| source.tile(cell)).map(|piece| piece.bounds());
        let reach = bounds.filter(|bounds| bounds.size().is_finite()).reduce(Rect::union);
        let cut = Chunking::new(source.layer.grid, reach.unwrap_or_default());
        let before = std::mem::replace(&mut self.cut, cut);
        (before.skew, before.overlaps) != (cut.skew, cut.overlaps)
    }

    pub fn update_objects(&mut self, source: LayerTiles) {
        let objects = &source.layer.objects;
        self.objects.clear();
        let drawn = (0..).zip(objects).filter(|(_, object)| source.object(object).is_some());
        self.objects.extend(drawn.map(|(index, _)| index));
        if source.layer.top_down {
            let y = |index: &u32| objects[*index as usize].position.y;
            self.objects.sort_unstable_by(|a, b| y(a).total_cmp(&y(b)).then(a.cmp(b)));
        }
        self.runs.clear();
        self.runs.extend(self.objects.chunks(RUN).map(|run| {
            let run = run.iter().map(|&index| &objects[index as usize]);
            let bounds =
                run.filter_map(|own| Some(source.object(own)?.moved(own.position).bounds()));
            Area::of(bounds.fold(Rect::NOTHING, Rect::union), DVec2::ZERO)
        }));
    }

    /// Lists, in painting order, the chunks that may show in any of the areas.
    pub fn find(&self, layer: &MapLayer, areas: &[Area], keys: &mut Vec<Key>) -> Result<(), Error> {
        let cut = &self.cut;
        keys.clear();
        if cut.skew > Chunking::MAX_SKEW {
            let (columns, most) = (cut.skew, Chunking::MAX_SKEW);
            return Err(error!(
                Limit,
                "its tiles reach over {columns} cells, past the limit of {most}"
            ));
        }
        for &area in areas {
            let window = cut.window(area);
            if let Some((_, repeats)) = layer.image {
                let chunks = cut.chunks(window.repeating(repeats));
                add(keys, chunks.map(|(band, column)| Key::Image { band, column }))?;
            }
            for (plane, cells) in layer.planes.iter().enumerate() {
                let key = |(band, column)| Key::Cells { plane, band, column };
                // Iterate the chunks in view or the stored chunks, whichever are fewer.
                if cut.chunks(window).nth(cells.chunks().len()).is_none() {
                    add(keys, cut.chunks(window).map(key))?;
                } else {
                    let parts = cells.chunks().map(|first| window.and(cut.stored(first)));
                    add(keys, parts.flat_map(|part| cut.chunks(part)).map(key))?;
                }
            }
            let runs = self.runs.iter().enumerate().filter(|(_, run)| run.overlaps(area));
            add(keys, runs.map(|(run, _)| Key::Objects(run)))?;
        }
        settle(keys)
    }

    /// Whether a chunk is in an area or beside it.
    pub fn is_near(&self, key: Key, area: Area) -> bool {
        match key {
            Key::Image { band, column } | Key::Cells { band, column, .. } => {
                self.cut.touches(self.cut.window(area).expanded(16), band, column)
            }
            Key::Objects(run) => self.runs.get(run).is_some_and(|run| run.overlaps(area)),
        }
    }

    /// Appends a chunk's pieces in painting order, and returns the origin they are relative to.
    pub fn pieces(&self, source: LayerTiles, key: Key, pieces: &mut Vec<Piece>) -> DVec2 {
        let (cut, layer) = (&self.cut, source.layer);
        let mut add_tiles = |band, column, word_at: &mut dyn FnMut(Slot) -> u32| {
            let origin = cut.origin(band, column);
            for slot in cut.slots(band, column) {
                let cell = Some(word_at(slot)).filter(|&word| word != 0).map(Cell);
                let piece = cell.and_then(|cell| source.tile(cell));
                pieces.extend(
                    piece.map(|own| own.moved((cut.lattice.corner(slot) - origin).as_vec2())),
                );
            }
            origin
        };
        match (key, layer.image) {
            (Key::Image { band, column }, Some((tile, repeats))) => {
                let window = cut.window(Area::EVERYTHING).repeating(repeats);
                add_tiles(band, column, &mut |slot| if window.contains(slot) { tile.0 } else { 0 })
            }
            (Key::Image { .. }, None) => DVec2::ZERO,
            (Key::Cells { plane, band, column }, _) => {
                let mut read = layer.planes[plane].reader();
                add_tiles(band, column, &mut |slot| read(cut.grid.cell(slot)))
            }
            (Key::Objects(run), _) => {
                let origin: Vec2 = self.runs[run].min.floor().as_vec2();
                let objects = self.objects[run * RUN..].iter().take(RUN);
                let objects = objects.map(|&index| &layer.objects[index as usize]);
                pieces.extend(
                    objects
                        .filter_map(|own| Some(source.object(own)?.moved(own.position - origin))),
                );
                origin.as_dvec2()
            }
        }
    }
}

fn add(keys: &mut Vec<Key>, more: impl Iterator<Item = Key>) -> Result<(), Error> {
    for key in more {
        keys.push(key);
        if keys.len() == 2 * MAX_CHUNKS {
            settle(keys)?;
        }
    }
    Ok(())
}

fn settle(keys: &mut Vec<Key>) -> Result<(), Error> {
    keys.sort_unstable();
    keys.dedup();
    if keys.len() > MAX_CHUNKS {
        return Err(error!(Limit, "over {MAX_CHUNKS} chunks of 32x32 cells are in view"));
    }
    Ok(())
}
