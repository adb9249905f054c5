//! Applies parents' transforms to their children. Nothing here recurses.

use std::ops::Range;

use glam::Vec2;
use shipyard::{EntityId, Unique};

use super::drawn::Drawn;
use super::interpolation::Motion;
use super::subtrees::{Member, Subtrees};
use crate::asset::FrameBits;
use crate::base::error::Error;
use crate::pack::{DirtyMask, Pack, PackId, Packs};
use crate::pipeline::radix::float_key;
use crate::scene::fields::*;
use crate::scene::{Links, Space, TransformFields, cycle};

/// The flags of a sprite that a parent changes.
const FLAGS: u32 = FrameBits::FLIP_X | FrameBits::FLIP_Y | FrameBits::HIDDEN;

/// What a parent passes down.
#[derive(Clone, Copy)]
struct Outer {
    space: Space,
    hidden: bool,
}

impl Outer {
    const WORLD: Self = Self { space: Space::WORLD, hidden: false };
    /// For sprites in a parent cycle. The NaN position keeps them out of draws and queries.
    const NOWHERE: Self =
        Self { space: Space { origin: Vec2::NAN, ..Space::WORLD }, hidden: false };
}

/// Marks a row's transform dirty. Skips unused columns, since marking one would make the whole pack
/// pay for it.
fn mark_changed(pack: &Pack, row: usize) {
    let if_used = |is_used, field| if is_used { DirtyMask::of(field) } else { DirtyMask::NONE };
    let turns = [ROTATION, WORLD_ROTATION, DRAWN_ROTATION].into_iter().any(|it| pack.uses(it));
    let always = DirtyMask::of(POSITION) | DirtyMask::of(SCALE) | DirtyMask::of(FRAME_BITS);
    pack.mark(always | if_used(turns, ROTATION) | if_used(pack.uses(DEPTH), DEPTH), row..row + 1);
}

/// Copies the local columns to the world columns, for the dirty chunks or for `all`.
fn copy_to_world(pack: &mut Pack, all: bool) {
    for chunk in if all { 0..pack.chunk_count() } else { pack.dirty_chunks() } {
        let (dirty, rows) =
            (if all { DirtyMask::ROWS } else { pack.dirty_mask_of(chunk) }, pack.rows_of(chunk));
        if dirty.touches(DirtyMask::of(POSITION)) {
            pack.copy(POSITION, WORLD_POSITION, rows.clone());
        }
        if dirty.touches(DirtyMask::of(ROTATION)) {
            pack.copy(ROTATION, WORLD_ROTATION, rows.clone());
        }
        if dirty.touches(DirtyMask::of(SCALE)) {
            pack.copy(SCALE, WORLD_SCALE, rows.clone());
        }
        if dirty.touches(DirtyMask::of(FRAME_BITS) | FRAME_ADVANCED) {
            pack.copy(FRAME_BITS, WORLD_FRAME_BITS, rows);
        }
    }
}

/// Every parent and child, flattened.
#[derive(Default, Unique)]
pub(crate) struct Hierarchy {
    /// The version of the links that `nodes` was built from.
    version: u64,
    /// Every parent before its children, and siblings together.
    nodes: Vec<Node>,
    /// The painting order within the subtrees must be worked out again.
    reordered: bool,
    /// Scratch: links sorted by parent, sorted node ids, a traversal stack and a flag per pack.
    by_parent: Vec<(EntityId, EntityId)>,
    by_id: Vec<u64>,
    visits: Vec<Visit>,
    has_children: Vec<bool>,
}

/// Which columns hold a pack's transforms, and its subtrees.
pub(super) struct PackTransform {
    /// The columns with world values as of the latest fixed step, and those with drawn values.
    pub world: TransformFields,
    pub drawn: TransformFields,
    pub subtrees: Subtrees,
}

impl Default for PackTransform {
    fn default() -> Self {
        Self {
            world: TransformFields::LOCAL,
            drawn: TransformFields::LOCAL,
            subtrees: Subtrees::default(),
        }
    }
}

#[derive(Clone)]
struct Node {
    entity: EntityId,
    upright: bool,
    above: Above,
    children: Range<usize>,
    at: Option<(PackId, usize)>,
    depth: u32,
    /// The local values, the world values, and the values last drawn.
    local: Cells,
    placed: Cells,
    shown: Cells,
    /// The transform that children inherit: as of the latest fixed step, and as drawn.
    inner: Outer,
    drawn: Drawn,
}

#[derive(Clone, Copy, PartialEq)]
enum Above {
    Nothing,
    Node(usize),
    Cycle,
}

/// The cells of a row that a parent changes.
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Cells {
    position: Vec2,
    rotation: f32,
    scale: Vec2,
    flags: u32,
}

#[derive(Clone, Copy)]
struct Visit {
    node: usize,
    root: u32,
    /// Second visit: the children are already on the stack, so emit the node itself.
    opened: bool,
}

impl Cells {
    fn read(pack: &Pack, row: usize) -> Self {
        Self {
            position: pack.column(POSITION)[row],
            rotation: pack.cell(ROTATION, row),
            scale: pack.column(SCALE)[row],
            flags: pack.column(FRAME_BITS)[row].0 & FLAGS,
        }
    }

    fn write_to_world(self, pack: &mut Pack, row: usize) {
        pack.put(WORLD_POSITION, row, self.position);
        pack.put(WORLD_ROTATION, row, self.rotation);
        pack.put(WORLD_SCALE, row, self.scale);
        pack.put(
            WORLD_FRAME_BITS,
            row,
            FrameBits(pack.column(FRAME_BITS)[row].0 & !FLAGS | self.flags),
        );
    }

    /// The space in which its children are measured, within its parent's.
    fn space(self, frame_bits: FrameBits) -> Space {
        let sign = |flag| if self.flags & flag != 0 { -1.0 } else { 1.0 };
        let scale = if frame_bits.has(FrameBits::SIZED) { Vec2::ONE } else { self.scale }
            * Vec2::new(sign(FrameBits::FLIP_X), sign(FrameBits::FLIP_Y));
        Space { origin: self.position, rotation: self.rotation, scale }
    }

    /// Applies the parent. Returns the world values, and the transform that children inherit.
    fn within(self, Outer { space: outer, hidden }: Outer, frame_bits: FrameBits) -> (Self, Outer) {
        let own = outer.compose(self.space(frame_bits));
        // Inherit mirroring as flip flags: a negative scale would need a wider record layout.
        let mirrored = outer.flips();
        let hidden = hidden || FrameBits(self.flags).has(FrameBits::HIDDEN);
        let flags = FrameBits(self.flags ^ mirrored.0).with(FrameBits::HIDDEN, hidden).0;
        let scale = self.scale * outer.scale.abs();
        let cells = Self { position: own.origin, rotation: own.rotation, scale, flags };
        (cells, Outer { space: own, hidden })
    }

    /// Returns whether the value changed, compared bitwise so that NaN equals itself.
    fn replace(&mut self, new: Self) -> bool {
        bytemuck::bytes_of(&std::mem::replace(self, new)) != bytemuck::bytes_of(&new)
    }
}

impl Node {
    fn new(entity: EntityId, above: Above) -> Self {
        let [local, placed, shown] = [Cells::default(); 3];
        let (inner, drawn) = (Outer::WORLD, Drawn::WORLD);
        Self {
            entity,
            upright: false,
            above,
            children: 0..0,
            at: None,
            depth: 0,
            local,
            placed,
            shown,
            inner,
            drawn,
        }
    }
}

impl Hierarchy {
    /// Each child, with its local position and rotation as of the last [`Self::place`].
    pub(super) fn children(&self) -> impl Iterator<Item = (EntityId, Vec2, f32)> {
        let children = self.nodes.iter().filter(|node| node.above != Above::Nothing);
        children.map(|node| (node.entity, node.local.position, node.local.rotation))
    }

    /// Rebuilds the nodes, breadth first, if any link has changed. A cycle is an error.
    pub(super) fn link(&mut self, links: &Links, packs: &Packs) -> Result<(), Error> {
        if std::mem::replace(&mut self.version, links.version) == links.version {
            return Ok(());
        }
        // Mark all old nodes dirty, so that those which leave revert to their local values.
        for (pack, row) in self.nodes.drain(..).filter_map(|node| packs.locate(node.entity)) {
            mark_changed(packs.get(pack), row);
        }
        let (Self { nodes, by_parent, by_id, reordered, .. }, own) = (self, links.pairs());
        *reordered = true;
        by_parent.clear();
        by_parent.extend(own.iter().map(|(child, link)| (*child, link.get())));
        by_parent.sort_unstable_by_key(|(child, parent)| (parent.inner(), child.inner()));
        let heads = by_parent.chunk_by(|a, b| a.1 == b.1).map(|siblings| siblings[0].1);
        let roots = heads.filter(|&parent| links.parent_of(parent).is_none());
        nodes.extend(roots.map(|root| Node::new(root, Above::Nothing)));
        let (roots, mut next) = (nodes.len(), 0);
        while let Some(&Node { entity, .. }) = nodes.get(next) {
            let (first, start) =
                (by_parent.partition_point(|link| link.1.inner() < entity.inner()), nodes.len());
            let children = by_parent[first..].iter().take_while(|link| link.1 == entity);
            nodes.extend(children.map(|link| Node::new(link.0, Above::Node(next))));
            nodes[next].upright = links.is_upright(entity);
            nodes[next].children = start..nodes.len();
            next += 1;
        }
        if nodes.len() - roots == own.len() {
            return Ok(());
        }
        by_id.clear();
        by_id.extend(nodes.iter().map(|node| node.entity.inner()));
        by_id.sort_unstable();
        let lost = own.iter().filter(|link| by_id.binary_search(&link.0.inner()).is_err());
        nodes.extend(lost.map(|link| Node::new(link.0, Above::Cycle)));
        Err(cycle(nodes[next].entity))
    }

    fn outer(&self, node: usize) -> Outer {
        match self.nodes[node].above {
            Above::Nothing => Outer::WORLD,
            Above::Node(parent) => self.nodes[parent].inner,
            Above::Cycle => Outer::NOWHERE,
        }
    }

    /// Writes the world columns of the packs that have children.
    pub(super) fn update_world(&mut self, packs: &mut Packs, transforms: &mut [PackTransform]) {
        if !self.reordered && packs.all().iter().all(|pack| pack.dirty_mask() == DirtyMask::NONE) {
            return;
        }
        self.has_children.clear();
        self.has_children.resize(transforms.len(), false);
        for node in &mut self.nodes {
            let at = packs.locate(node.entity);
            self.reordered |= std::mem::replace(&mut node.at, at) != at;
            if let Some((pack, _)) = at {
                self.has_children[pack.index()] |= node.above != Above::Nothing;
            }
        }
        for (((_, pack), own), &has_children) in
            packs.iter_mut().zip(&mut *transforms).zip(&self.has_children)
        {
            let fields = if has_children { TransformFields::WORLD } else { TransformFields::LOCAL };
            let is_new = std::mem::replace(&mut own.world, fields) != fields;
            if has_children {
                pack.note_use();
                copy_to_world(pack, is_new);
            }
        }
        for index in 0..self.nodes.len() {
            let (outer, node) = (self.outer(index), &mut self.nodes[index]);
            let outer = Outer { space: outer.space.for_child(node.upright), ..outer };
            node.inner = outer;
            let Some((pack, row)) = node.at else { continue };
            let pack = packs.get_mut(pack);
            let depth = float_key(pack.cell(DEPTH, row));
            self.reordered |= std::mem::replace(&mut node.depth, depth) != depth;
            node.local = Cells::read(pack, row);
            let placed;
            (placed, node.inner) = node.local.within(outer, pack.column(FRAME_BITS)[row]);
            if node.above != Above::Nothing {
                placed.write_to_world(pack, row);
                if node.placed.replace(placed) {
                    mark_changed(pack, row);
                }
            }
        }
        if std::mem::take(&mut self.reordered) {
            self.order(packs, transforms);
        }
    }

    /// Writes the children's drawn columns. With no `lag` their world columns are drawn instead.
    pub(super) fn update_drawn(&mut self, packs: &mut Packs, motions: &[Motion], lag: Option<f32>) {
        for index in 0..self.nodes.len() {
            let outer = match self.nodes[index].above {
                Above::Nothing => Drawn::WORLD,
                Above::Node(parent) => self.nodes[parent].drawn,
                Above::Cycle => Drawn { exact: Outer::NOWHERE.space, position: Vec2::NAN },
            };
            let node = &mut self.nodes[index];
            let outer = Drawn { exact: outer.exact.for_child(node.upright), ..outer };
            node.drawn = outer;
            let Some((id, row)) = node.at else { continue };
            let (pack, is_child, mut shown) =
                (packs.get_mut(id), node.above != Above::Nothing, node.placed);
            if let Some(lag) = lag {
                let local = node.local.space(pack.column(FRAME_BITS)[row]);
                node.drawn = outer.compose(local, (pack, row), lag, motions[id.index()].snapped);
                (shown.position, shown.rotation) = (node.drawn.position, node.drawn.exact.rotation);
                if is_child {
                    pack.put(DRAWN_POSITION, row, shown.position);
                    pack.put(DRAWN_ROTATION, row, shown.rotation);
                }
            }
            if is_child && node.shown.replace(shown) {
                mark_changed(pack, row);
            }
        }
    }

    fn order(&mut self, packs: &Packs, transforms: &mut [PackTransform]) {
        let Self { nodes, visits, .. } = self;
        transforms.iter_mut().for_each(|own| own.subtrees.clear());
        let pack_of = |node: &Node| node.at.map(|(pack, _)| pack);
        let mut rank = 0;
        for (index, node) in nodes.iter().enumerate() {
            let Some((pack, row)) = node.at else { continue };
            mark_changed(packs.get(pack), row);
            if matches!(node.above, Above::Node(parent) if pack_of(&nodes[parent]) == Some(pack)) {
                continue;
            }
            visits.push(Visit { node: index, root: row as u32, opened: false });
            while let Some(visit) = visits.pop() {
                let node = &nodes[visit.node];
                if visit.opened {
                    let row = node.at.map_or(0, |(_, row)| row as u32);
                    transforms[pack.index()].subtrees.push(Member { row, root: visit.root, rank });
                    rank += 1;
                    continue;
                }
                let first = visits.len();
                let children = node.children.clone().filter(|&i| pack_of(&nodes[i]) == Some(pack));
                visits.extend(children.map(|node| Visit { node, ..visit }));
                visits.push(Visit { opened: true, ..visit });
                visits[first..].sort_unstable_by_key(|own| {
                    let Node { depth, at, .. } = nodes[own.node];
                    std::cmp::Reverse(if own.opened { (float_key(0.0), None) } else { (depth, at) })
                });
            }
        }
        transforms.iter_mut().for_each(|own| own.subtrees.finish());
    }
}
