//! Reads the packs' dirty masks: which rows have moved or gone, and which trees are to be placed.

use shipyard::EntityId;

use super::{Forest, PackNodes, is_child};
use crate::pack::{DirtyMask, Packs};
use crate::pipeline::hierarchy::trees::NONE;
use crate::pipeline::hierarchy::{PLACED, members_in};
use crate::scene::fields::POSITION;

impl Forest {
    /// Follows the rows that moved within their packs, and adds to `left` the entities that are no
    /// longer in theirs.
    pub fn follow_rows(&mut self, packs: &Packs, left: &mut Vec<EntityId>) {
        self.packs.resize_with(packs.all().len(), PackNodes::default);
        let has_moved = |id| packs.get(id).dirty_mask().has(DirtyMask::MOVED);
        for ((id, pack), own) in packs.ids().zip(packs.all()).zip(&mut self.packs) {
            if has_moved(id) {
                own.members.fill(0);
                own.below_top.fill(0);
            } else if pack.dirty_mask().has(DirtyMask::REMOVED) {
                let dead = |chunk| members_in(&own.members, chunk, |word| pack.tombstones()[word]);
                for index in pack.dirty_chunks().flat_map(dead).map(|row| pack.entities()[row]) {
                    // If it has no row its generation is not known, and dissolving needs none.
                    let gone = EntityId::new_from_index_and_gen(index.into(), 0);
                    left.push(packs.place_of(index).map_or(gone, |_| packs.entity(index)));
                }
            }
        }
        if !packs.ids().any(has_moved) {
            return;
        }
        for group in &mut self.groups {
            if !group.sources.iter().any(|&(id, _)| has_moved(id)) {
                continue;
            }
            group.sources.clear();
            group.parked_tops.rows.clear();
            for tree in 0..group.trees.len() {
                let range = group.trees[tree].range();
                let nodes =
                    group.nodes[range.clone()].iter_mut().zip(&group.entities[range.clone()]);
                for (node, &entity) in nodes.filter(|(it, _)| it.row != NONE && has_moved(it.pack))
                {
                    let own = &mut self.packs[node.pack.index()];
                    if let Some((_, row)) = packs.locate(entity).filter(|at| at.0 == node.pack) {
                        node.row = row as u32;
                        own.add(node, packs);
                    } else {
                        own.children -= usize::from(is_child(node, group.trees[tree].above));
                        node.row = NONE;
                        left.push(entity);
                    }
                }
                if let Some(top) = group.nodes[range.clone()].first() {
                    group.trees[tree].top.1 = top.row;
                }
                group.add_sources(range);
            }
        }
    }

    /// Flags the trees and groups that an edit may have moved, or `all`. Returns a measure
    /// of the work, in rows.
    pub fn find_due(
        &mut self,
        packs: &Packs,
        all: bool,
        hubs_moved: bool,
        views_moved: bool,
    ) -> usize {
        let mut is_any_dirty = false;
        for (pack, own) in packs.all().iter().zip(&self.packs) {
            let is_dirty = !own.members.is_empty() && pack.dirty_mask().touches(PLACED);
            is_any_dirty |= is_dirty;
            let chunks = if is_dirty { pack.dirty_chunks() } else { 0..0 };
            for chunk in
                chunks.filter(|&it| pack.is_watched(it) && pack.dirty_mask_of(it).touches(PLACED))
            {
                for row in members_in(&own.members, chunk, |word| pack.touched(word)) {
                    let home = self.homes[pack.entities()[row] as usize];
                    let group = &mut self.groups[home.group as usize];
                    if !std::mem::replace(&mut group.trees[home.tree as usize].is_due, true) {
                        group.due.push(home.tree);
                    }
                }
            }
        }
        let mut nodes = 0;
        for group in &mut self.groups {
            (group.dirty, group.is_all_due, group.is_marked) = (DirtyMask::NONE, all, is_any_dirty);
            for &(id, chunk) in if is_any_dirty { &group.sources[..] } else { &[] } {
                let (pack, chunk) = (packs.get(id), chunk as usize);
                group.dirty = group.dirty | pack.dirty_mask_of(chunk);
                group.is_marked &= pack.dirty_mask_of(chunk).has(DirtyMask::of(POSITION))
                    && !pack.is_watched(chunk);
                group.is_all_due |=
                    pack.dirty_mask_of(chunk).touches(PLACED) && !pack.is_watched(chunk);
            }
            group.is_scan_due |= hubs_moved && group.has_hubs || views_moved && group.parked > 0;
            nodes += if group.is_all_due || group.is_scan_due {
                group.nodes.len()
            } else {
                group.due.len()
            };
        }
        nodes
    }
}
