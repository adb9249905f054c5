//! Dissolves the trees that an edit reaches, and builds only those again.

use shipyard::EntityId;

use super::{Forest, HOMELESS, Home, PackNodes, is_child};
use crate::base::error::Error;
use crate::pack::{CHUNK, DirtyMask, PackId, Packs};
use crate::pipeline::hierarchy::trees::{Above, Basis, Group, NONE, Node, State, Tree};
use crate::pipeline::hierarchy::world;
use crate::scene::fields::POSITION;
use crate::scene::{Links, cycle};

impl Forest {
    /// Dissolves the tree of an entity whose link or sprite has changed.
    pub fn dissolve_around(&mut self, entity: EntityId, links: &Links, packs: &Packs) {
        self.dissolve(entity);
        self.pending.push(entity);
        // Its children have had no need of an anchor, while it moved nothing.
        if links.is_hub(entity)
            && !self.anchors.contains(entity)
            && self.moves(entity, links, packs)
        {
            for (child, _) in links.children(entity) {
                self.dissolve(child);
                self.pending.push(child);
            }
        }
    }

    fn dissolve(&mut self, entity: EntityId) {
        let Some(home) = self.home(entity.uindex()) else { return };
        let group = &mut self.groups[home.group as usize];
        let tree = &mut group.trees[home.tree as usize];
        let nodes = group.nodes[tree.range()].iter_mut();
        for (node, &entity) in nodes.zip(&group.entities[tree.range()]) {
            self.homes[entity.uindex()] = HOMELESS;
            self.pending.push(entity);
            if node.row != NONE {
                let own = &mut self.packs[node.pack.index()];
                for bits in [&mut own.members, &mut own.below_top] {
                    bits[node.row as usize / 64] &= !(1 << (node.row % 64));
                }
                own.children -= usize::from(is_child(node, tree.above));
            }
            (node.row, node.has_children) = (NONE, false);
        }
        if let Above::Hub(anchor) = tree.above {
            self.anchors.release(anchor);
        }
        group.parked_tops.rows.clear();
        group.garbage += tree.nodes.len();
        group.parked -= usize::from(tree.state == State::Parked);
        (tree.nodes, tree.above, tree.state) = (0..0, Above::World, State::New);
        self.trees -= 1;
        if 2 * group.garbage > group.nodes.len() {
            self.compact(home.group);
        }
    }

    /// Drops a group's dissolved trees.
    fn compact(&mut self, index: u32) {
        let (group, mut kept) = (&mut self.groups[index as usize], 0);
        group.trees.retain(|tree| !tree.nodes.is_empty());
        for (place, tree) in (0..).zip(&mut group.trees) {
            group.nodes.copy_within(tree.range(), kept as usize);
            group.bases.copy_within(tree.range(), kept as usize);
            group.entities.copy_within(tree.range(), kept as usize);
            tree.nodes = kept..kept + tree.nodes.len() as u32;
            kept = tree.nodes.end;
            group.entities[tree.range()].iter().for_each(|it| self.homes[it.uindex()].tree = place);
        }
        group.nodes.truncate(kept as usize);
        group.bases.truncate(kept as usize);
        group.entities.truncate(kept as usize);
        group.garbage = 0;
        group.height =
            group.trees.iter().map(|it| height_of(&group.nodes[it.range()])).fold(0, u32::max);
        group.sources.clear();
        group.add_sources(0..kept as usize);
    }

    /// Whether an entity can move its children.
    fn moves(&self, entity: EntityId, links: &Links, packs: &Packs) -> bool {
        packs.locate(entity).is_some()
            || links.link_of(entity).is_some()
            || self.anchors.contains(entity)
    }

    /// Builds the trees of the entities that have lost theirs. A new cycle is an error.
    pub fn build(&mut self, links: &Links, packs: &Packs) -> Result<(), Error> {
        let (mut next, mut result) = (0, Ok(()));
        while let Some(&entity) = self.pending.get(next) {
            next += 1;
            if self.home(entity.uindex()).is_some() || !self.moves(entity, links, packs) {
                continue;
            }
            let goes_on = |parent| !links.is_hub(parent) && self.moves(parent, links, packs);
            let (top, is_cycle) = links.climb(entity, goes_on);
            let hub = links.parent_of(top).filter(|&it| self.moves(it, links, packs));
            self.flatten(top, links, packs);
            let above = match hub {
                Some(_) if is_cycle => {
                    result = result.and(Err(cycle(top)));
                    Above::Cycle
                }
                Some(hub) => Above::Hub(self.anchors.acquire(hub)),
                None if links.children(top).next().is_some() => Above::World,
                None => {
                    let row = packs.locate(top).into_iter();
                    row.for_each(|(id, row)| world::mark(packs.get(id), row..row + 1));
                    continue;
                }
            };
            self.plant(above, links, packs);
        }
        result
    }

    /// Lists a tree breadth first in `self.new`, and dissolves any that its entities were in.
    fn flatten(&mut self, top: EntityId, links: &Links, packs: &Packs) {
        let node = |entity, parent, is_upright| {
            let at = packs.locate(entity).map(|(pack, row)| (pack, row as u32));
            let (pack, row) = at.unwrap_or((PackId::default(), NONE));
            (
                entity,
                Node {
                    row,
                    parent,
                    pack,
                    is_upright,
                    has_children: false,
                    flags: 0,
                    has_basis: false,
                },
            )
        };
        self.new.clear();
        self.new.push(node(top, NONE, links.is_upright(top)));
        let mut next = 0;
        while let Some(&(entity, _)) = self.new.get(next) {
            self.dissolve(entity);
            if !links.is_hub(entity) {
                let (before, children) = (self.new.len(), links.children(entity));
                let children = children.filter(|&(child, _)| child != top);
                self.new.extend(
                    children.map(|(it, link)| node(it, next as u32, link.is_position_only())),
                );
                self.new[next].1.has_children = self.new.len() > before;
            }
            next += 1;
        }
    }

    /// Adds `self.new` to the group of the chunk that holds its first sprite.
    fn plant(&mut self, above: Above, links: &Links, packs: &Packs) {
        let first = self.new.iter().map(|(_, node)| node).find(|node| node.row != NONE);
        let (pack, chunk) = first.map_or((0, 0), |it| (it.pack.index(), it.row as usize / CHUNK));
        self.packs.resize_with(self.packs.len().max(1), PackNodes::default);
        let groups = &mut self.packs[pack].groups;
        groups.resize(groups.len().max(chunk + 1), NONE);
        if groups[chunk] == NONE {
            groups[chunk] = self.groups.len() as u32;
            self.groups.push(Group::default());
        }
        let group = &mut self.groups[groups[chunk] as usize];
        let home = Home { group: groups[chunk], tree: group.trees.len() as u32 };
        let start = group.nodes.len();
        for &(entity, node) in &self.new {
            self.homes.resize(self.homes.len().max(entity.uindex() + 1), HOMELESS);
            self.homes[entity.uindex()] = home;
            group.nodes.push(node);
            group.bases.push(Basis::default());
            group.entities.push(entity);
            if node.row != NONE {
                let own = &mut self.packs[node.pack.index()];
                own.add(&node, packs);
                // Its offset is now part of the reach of the trees in its chunk.
                packs
                    .get(node.pack)
                    .mark(DirtyMask::of(POSITION), node.row as usize..node.row as usize + 1);
                own.children += usize::from(is_child(&node, above));
            }
        }
        let nodes = start as u32..group.nodes.len() as u32;
        let top = (self.new[0].1.pack, self.new[0].1.row);
        let holds_hub = self.new.iter().any(|&(entity, _)| links.is_hub(entity));
        group.trees.push(Tree { nodes, top, above, state: State::New, is_due: true, holds_hub });
        group.add_sources(start..group.nodes.len());
        group.height = group.height.max(height_of(&group.nodes[start..]));
        group.has_hubs |= above != Above::World;
        (group.is_scan_due, group.has_new) = (true, true);
        group.parked_tops.rows.clear();
        self.trees += 1;
    }
}

/// The ancestors of a tree's last node, which is among its deepest.
fn height_of(nodes: &[Node]) -> u32 {
    std::iter::successors(nodes.last(), |node| nodes.get(node.parent as usize)).skip(1).count()
        as u32
}
