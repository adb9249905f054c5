//! The linked entities as flat trees, parents first. The [forest](super::forest) keeps them.
//!
//! A tree ends at a hub, whose children head trees of their own: see [`super::anchors`]. An entity
//! with neither a sprite nor a parent moves nothing, and is in no tree.

use std::ops::Range;

use glam::Vec2;
use shipyard::EntityId;

use super::anchors::AnchorId;
use crate::pack::{CHUNK, DirtyMask, PackId};
use crate::pipeline::transform::Drawn;

#[derive(Clone, Copy)]
pub(super) struct Node {
    /// [`NONE`] for an entity with no sprite, and in a dissolved tree.
    pub row: u32,
    /// The index of its parent within the tree, or [`NONE`] for the top.
    pub parent: u32,
    pub pack: PackId,
    pub is_upright: bool,
    pub has_children: bool,
    /// When it was last placed: its flags that children inherit, and whether the space that it was
    /// measured in was rotated, scaled or mirrored.
    pub flags: u8,
    pub has_basis: bool,
}

/// The scale and the x axis of the space that a node was measured in.
#[derive(Clone, Copy, Default)]
pub(super) struct Basis {
    pub scale: Vec2,
    pub axis: Vec2,
}

pub(super) const NONE: u32 = u32::MAX;

/// What the top of a tree is measured in.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Above {
    World,
    Hub(AnchorId),
    /// It is its own ancestor.
    Cycle,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum State {
    /// Its world columns have never been written.
    New,
    Placed,
    Parked,
}

pub(super) struct Tree {
    /// Into [`Group::nodes`]. Empty once it has been dissolved.
    pub nodes: Range<u32>,
    /// The pack and row of its first node, so that a far tree's nodes are not read.
    pub top: (PackId, u32),
    pub above: Above,
    pub state: State,
    pub is_due: bool,
    /// The sprites of other trees may take their sort key from it, so it is never parked.
    pub holds_hub: bool,
}

impl Tree {
    #[inline]
    pub fn range(&self) -> Range<usize> {
        self.nodes.start as usize..self.nodes.end as usize
    }
}

/// What a scan needs to know of a group's parked trees, so that it reads only the others.
#[derive(Default)]
pub(super) struct ParkedTops {
    pub pack: PackId,
    /// For each tree: the row of its top, if it is parked, hangs from no hub and has its top in
    /// `pack`, and else [`NONE`]. It is emptied whenever it may be out of date.
    pub rows: Vec<u32>,
}

/// The trees that began in one chunk: a thread's piece of work.
#[derive(Default)]
pub(super) struct Group {
    pub trees: Vec<Tree>,
    pub nodes: Vec<Node>,
    /// One for each node. A basis is valid only with [`Node::has_basis`].
    pub bases: Vec<Basis>,
    pub entities: Vec<EntityId>,
    /// The nodes of dissolved trees.
    pub garbage: usize,
    /// The chunks that hold its rows, sorted.
    pub sources: Vec<(PackId, u32)>,
    /// The most ancestors that a node has in its tree.
    pub height: u32,
    pub has_hubs: bool,
    /// Some tree has never been placed.
    pub has_new: bool,
    /// How many of its trees are parked.
    pub parked: usize,
    pub parked_tops: ParkedTops,
    /// The scans on end that have begun with none parked.
    pub unparked_scans: u32,
    /// What has changed in its sources.
    pub dirty: DirtyMask,
    /// Every source has its positions marked already, and keeps no bits for rows.
    pub is_marked: bool,
    /// The trees with [`Tree::is_due`], unless they are all to be looked at, or all to be placed.
    pub due: Vec<u32>,
    pub is_scan_due: bool,
    pub is_all_due: bool,
    /// Scratch: what each node of a tree passes down.
    pub inherited: Vec<Drawn>,
}

impl Group {
    pub fn is_due(&self) -> bool {
        self.is_all_due || self.is_scan_due || !self.due.is_empty()
    }

    pub fn add_sources(&mut self, nodes: Range<usize>) {
        let mut last = None;
        for node in self.nodes[nodes].iter().filter(|node| node.row != NONE) {
            let source = (node.pack, node.row / CHUNK as u32);
            if last.replace(source) != Some(source)
                && let Err(at) = self.sources.binary_search(&source)
            {
                self.sources.insert(at, source);
            }
        }
    }
}
