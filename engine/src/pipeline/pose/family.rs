//! Takes children from their parents' spaces to the world. Nothing here recurses.

use std::ops::Range;

use glam::Vec2;
use shipyard::EntityId;

use super::kin::{Kin, Member};
use super::motion::{Smooth, change_of};
use crate::asset::Look;
use crate::error::Error;
use crate::pack::{Dirt, Pack, PackId, Packs};
use crate::pipeline::radix::float_key;
use crate::scene::fields::*;
use crate::scene::{Links, Space, cycle};

/// The part of a look that a parent changes.
const FLAGS: u32 = Look::FLIP_X | Look::FLIP_Y | Look::HIDDEN;

/// What a parent passes down.
#[derive(Clone, Copy)]
struct Outer {
    space: Space,
    hidden: bool,
}

impl Outer {
    const WORLD: Self = Self { space: Space::WORLD, hidden: false };
    /// A sprite whose position is not a number is neither drawn nor found.
    const NOWHERE: Self =
        Self { space: Space { origin: Vec2::NAN, ..Space::WORLD }, hidden: false };
}

/// Marks a row as placed anew. A column of zeros is left alone, or the whole pack would pay for it.
fn disturb(pack: &Pack, row: usize) {
    let used = |field| if pack.uses(field) { Dirt::of(field) } else { Dirt::NONE };
    let always = Dirt::of(POSITION).and(Dirt::of(SCALE)).and(Dirt::of(LOOK));
    pack.mark(always.and(used(ROTATION)).and(used(DEPTH)), row..row + 1);
}

#[derive(Default)]
pub(super) struct Families {
    /// That of the links which the nodes were made from.
    pub version: u64,
    /// Every parent before its children, and siblings together.
    nodes: Vec<Node>,
    /// By [`PackId::index`].
    pub kin: Vec<Kin>,
    /// The kin must be worked out again.
    reordered: bool,
    /// Scratch: the links by their parents, and the children by their ids.
    by_parent: Vec<(EntityId, EntityId)>,
    by_id: Vec<u64>,
    visits: Vec<Visit>,
}

#[derive(Clone)]
struct Node {
    entity: EntityId,
    above: Above,
    children: Range<usize>,
    at: Option<(PackId, usize)>,
    depth: u32,
    /// What the game wrote, and what took its place after the latest step and in the last frame.
    local: Cells,
    placed: Cells,
    shown: Cells,
    inner: Outer,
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
    anchor: u32,
    /// Its children have been listed, so it paints now.
    opened: bool,
}

impl Cells {
    fn read(pack: &Pack, row: usize) -> Self {
        Self {
            position: pack.column(POSITION)[row],
            rotation: if pack.uses(ROTATION) { pack.column(ROTATION)[row] } else { 0.0 },
            scale: pack.column(SCALE)[row],
            flags: pack.column(LOOK)[row].0 & FLAGS,
        }
    }

    fn write(self, pack: &mut Pack, row: usize) {
        pack.put(POSITION, row, self.position);
        pack.put(ROTATION, row, self.rotation);
        pack.put(SCALE, row, self.scale);
        pack.put(LOOK, row, Look(pack.column(LOOK)[row].0 & !FLAGS | self.flags));
    }

    /// As the world has them, and what they pass on to children.
    fn within(self, Outer { space: outer, hidden }: Outer, look: Look) -> (Self, Outer) {
        let sign = |flag| if self.flags & flag != 0 { -1.0 } else { 1.0 };
        let scale = if look.has(Look::SIZED) { Vec2::ONE } else { self.scale }
            * Vec2::new(sign(Look::FLIP_X), sign(Look::FLIP_Y));
        let own = outer.holding(Space { origin: self.position, rotation: self.rotation, scale });
        // As flips and not as a scale, so that a character that turns widens no record.
        let mirrored = outer.flips();
        let hidden = hidden || Look(self.flags).has(Look::HIDDEN);
        let flags = Look(self.flags ^ mirrored.0).with(Look::HIDDEN, hidden).0;
        let scale = self.scale * outer.scale.abs();
        let cells = Self { position: own.origin, rotation: own.rotation, scale, flags };
        (cells, Outer { space: own, hidden })
    }

    /// Returns whether that changed them.
    fn replace(&mut self, new: Self) -> bool {
        bytemuck::bytes_of(&std::mem::replace(self, new)) != bytemuck::bytes_of(&new)
    }
}

impl Node {
    fn new(entity: EntityId, above: Above) -> Self {
        let [local, placed, shown] = [Cells::default(); 3];
        let inner = Outer::WORLD;
        Self { entity, above, children: 0..0, at: None, depth: 0, local, placed, shown, inner }
    }
}

impl Families {
    /// The children that were last placed, each with the position and rotation that it had in its
    /// parent then.
    pub fn children(&self) -> impl Iterator<Item = (EntityId, Vec2, f32)> {
        let children = self.nodes.iter().filter(|node| node.above != Above::Nothing);
        children.map(|node| (node.entity, node.local.position, node.local.rotation))
    }

    /// Makes the nodes again if any link has changed.
    pub fn link(&mut self, links: &Links, packs: &Packs) -> Result<(), Error> {
        if std::mem::replace(&mut self.version, links.version) == links.version {
            return Ok(());
        }
        // Those that leave are drawn by their own values again.
        for (pack, row) in self.nodes.drain(..).filter_map(|node| packs.locate(node.entity)) {
            disturb(packs.get(pack), row);
        }
        let (Self { nodes, by_parent, by_id, reordered, .. }, own) = (self, links.pairs());
        *reordered = true;
        by_parent.clear();
        by_parent.extend(own);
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

    /// Writes the children's places as of the latest step, and keeps their local values.
    pub fn place(&mut self, packs: &mut Packs) {
        for index in 0..self.nodes.len() {
            let (outer, node) = (self.outer(index), &mut self.nodes[index]);
            let at = packs.locate(node.entity);
            self.reordered |= std::mem::replace(&mut node.at, at) != at;
            node.inner = outer;
            let Some((pack, row)) = at else { continue };
            let pack = packs.get_mut(pack);
            pack.note_use();
            let depth = float_key(if pack.uses(DEPTH) { pack.column(DEPTH)[row] } else { 0.0 });
            self.reordered |= std::mem::replace(&mut node.depth, depth) != depth;
            node.local = Cells::read(pack, row);
            let placed;
            (placed, node.inner) = node.local.within(outer, pack.column(LOOK)[row]);
            if node.above != Above::Nothing {
                placed.write(pack, row);
                if node.placed.replace(placed) {
                    disturb(pack, row);
                }
            }
        }
        if std::mem::take(&mut self.reordered) {
            self.order(packs);
        }
    }

    /// Writes the children's places as they are drawn. The stand-ins are swapped in. `turned` is
    /// told of the packs in which a child is rotated.
    pub fn show(
        &mut self,
        packs: &mut Packs,
        snapped: &[bool],
        lag: f32,
        mut turned: impl FnMut(usize),
    ) {
        for index in 0..self.nodes.len() {
            let (outer, node) = (self.outer(index), &mut self.nodes[index]);
            node.inner = outer;
            let Some((id, row)) = node.at else { continue };
            let (pack, snapped, mut local) = (packs.get_mut(id), snapped[id.index()], node.local);
            let (travel, spin) = (change_of(pack, row), change_of(pack, row));
            local.position = local.position.shown(travel, lag, snapped);
            local.rotation = local.rotation.shown(spin, lag, false);
            let mut shown;
            (shown, node.inner) = local.within(outer, pack.column(LOOK)[row]);
            shown.position = shown.position.settled(snapped);
            if node.above != Above::Nothing {
                shown.write(pack, row);
                if node.shown.replace(shown) {
                    disturb(pack, row);
                }
                if shown.rotation != 0.0 {
                    turned(id.index());
                }
            }
        }
    }

    pub fn put_back(&self, packs: &mut Packs) {
        for node in self.nodes.iter().filter(|node| node.above != Above::Nothing) {
            if let Some((pack, row)) = node.at {
                node.local.write(packs.get_mut(pack), row);
            }
        }
    }

    fn order(&mut self, packs: &Packs) {
        let Self { nodes, kin, visits, .. } = self;
        kin.resize_with(packs.all().len(), Kin::default);
        kin.iter_mut().for_each(Kin::clear);
        let pack_of = |node: &Node| node.at.map(|(pack, _)| pack);
        let mut rank = 0;
        for (index, node) in nodes.iter().enumerate() {
            let Some((pack, row)) = node.at else { continue };
            disturb(packs.get(pack), row);
            if matches!(node.above, Above::Node(parent) if pack_of(&nodes[parent]) == Some(pack)) {
                continue;
            }
            visits.push(Visit { node: index, anchor: row as u32, opened: false });
            while let Some(visit) = visits.pop() {
                let node = &nodes[visit.node];
                if visit.opened {
                    let row = node.at.map_or(0, |(_, row)| row as u32);
                    kin[pack.index()].push(Member { row, anchor: visit.anchor, rank });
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
        kin.iter_mut().for_each(Kin::finish);
    }
}
