//! The global ids by which a Tiled map or template names the tiles of its tilesets.

use std::collections::BTreeMap;
use std::rc::Rc;

use glam::Vec2;

use crate::base::error::{Error, ErrorKind};
use crate::tilemap::{Cell, Properties, Tile};

#[derive(Default)]
pub(super) struct Tileset {
    pub name: String,
    /// By id, ascending. A collection may have gaps.
    pub tiles: Vec<(u32, Tile)>,
    /// The pivot of its tile objects, if the tileset states one.
    pub pivot: Option<Vec2>,
    /// What the file states for each tile that has a class, without that class's defaults.
    pub stated: BTreeMap<u32, Properties>,
    /// Why it could not be read at all.
    pub fault: Option<Fault>,
    /// Why each broken tile of an image collection could not be read, by id.
    pub faults: BTreeMap<u32, Fault>,
}

/// A deferred error: the load fails only if the map uses the broken tile or tileset.
pub(super) struct Fault {
    kind: ErrorKind,
    message: String,
}

impl From<&Error> for Fault {
    fn from(error: &Error) -> Self {
        Self { kind: error.kind(), message: error.to_string() }
    }
}

/// The tilesets of a map or a template, each after its first id, ascending.
#[derive(Default)]
pub(super) struct Ids(pub Vec<(u32, Rc<Tileset>)>);

impl Ids {
    pub fn is_empty(gid: u32) -> bool {
        gid & Cell::KIND == 0
    }

    /// The tile that a global id stands for, with its flags. `None` if the id is empty, or if no
    /// tileset has it. It is an error if its tileset or image could not be read.
    #[inline]
    pub fn find(&self, gid: u32) -> Result<Option<(Tile, &Tileset)>, Error> {
        let Some((set, id)) = self.split(gid) else { return Ok(None) };
        let tiles = &set.tiles;
        let likely = tiles.get(id as usize).filter(|(own, _)| *own == id);
        let found = likely.or_else(|| Some(&tiles[tiles.binary_search_by_key(&id, |t| t.0).ok()?]));
        if let Some(&(_, tile)) = found {
            return Ok(Some((Tile { cell: Cell::new(tile.cell.kind(), gid), ..tile }, set)));
        }
        let fault = set.fault.as_ref().or(set.faults.get(&id));
        fault.map_or(Ok(None), |fault| Err(Error::new(fault.kind, &fault.message)))
    }

    /// Says why [`Self::find`] has no tile for an id that is not empty.
    pub fn absence(&self, gid: u32) -> String {
        let global = gid & Cell::KIND;
        let Some((Tileset { name, tiles, .. }, id)) = self.split(gid) else {
            return format!("tile id {global} is in none of the tilesets");
        };
        let count = tiles.len();
        format!(
            "tile id {global} is tile {id} of the tileset {name:?}, which is not among its {count}"
        )
    }

    /// The tileset whose range an id is in, and the id within that.
    #[inline]
    fn split(&self, gid: u32) -> Option<(&Tileset, u32)> {
        let global = gid & Cell::KIND;
        let (first, set) =
            self.0[..self.0.partition_point(|(first, _)| *first <= global)].last()?;
        Some((set, global - first))
    }
}
