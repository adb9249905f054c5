//! Puts a snapshot's sprites in the world: composes their ancestors, and finds their boxes and their
//! painting order. Only queries come here.

use std::cmp::Ordering;
use std::f32::consts::SQRT_2;

use glam::Vec2;

use super::Slot;
use super::ancestors::{Ancestor, Link};
use super::changes::has_bit;
use super::columns::reach_of;
use super::outer::{Carried, DeepChains, Member, Outer, Rank, space_of};
use super::snapshot::Snapshot;
use crate::asset::{FrameBits, FrameRecord, Placement};
use crate::base::math::Rect;
use crate::pack::rows_in;
use crate::pipeline::cull::y_key;
use crate::pipeline::radix::float_key;
use crate::scene::{Order, Space};

/// Ancestors are composed anew for each child, unless it has more than this many.
const SHALLOW: usize = 32;

impl Snapshot {
    /// What a sprite of the layer inherits.
    #[inline(always)]
    pub fn outer(&self, slot: Slot) -> Outer {
        self.outer_through(self.columns.links.get(slot))
    }

    #[inline(always)]
    pub fn outer_through(&self, link: Link) -> Outer {
        let Some(index) = link.parent() else { return Outer::WORLD };
        let parent = &self.ancestors.0[index];
        match parent.link {
            Link::NONE => self.pass_down(Outer::WORLD, parent),
            _ => self.compose_chain(index),
        }
        .through(link)
    }

    /// What an ancestor passes to its children, given what its own parent does.
    #[inline(always)]
    fn pass_down(&self, above: Outer, ancestor: &Ancestor) -> Outer {
        let outer = above.through(ancestor.link);
        let is_dynamic = outer.is_dynamic || has_bit(&self.changes.dynamic, ancestor.slot);
        let Some(slot) = self.sprite_of(ancestor) else {
            return Outer { is_dynamic, subtree: None, ..outer };
        };
        let local = self.columns.placement(slot);
        let space = space_of(self.columns.positions[slot as usize], local);
        Outer {
            space: if ancestor.link == Link::NONE { space } else { outer.space.compose(space) },
            hidden: outer.hidden || local.frame_bits.has(FrameBits::HIDDEN),
            is_dynamic,
            root: outer.root.or(Some(slot)),
            subtree: Some(self.member(&outer, slot)),
        }
    }

    #[inline(always)]
    fn member(&self, outer: &Outer, slot: Slot) -> Member {
        match outer.subtree {
            Some(Member { top, level }) if self.share_a_pack(top, slot) => {
                Member { top, level: level + 1 }
            }
            _ => Member { top: slot, level: 0 },
        }
    }

    /// Composes from the root down, as drawing does: composition without shear is not associative.
    #[inline(never)]
    fn compose_chain(&self, index: usize) -> Outer {
        let (all, mut chain, mut next) = (&self.ancestors.0, [0; SHALLOW], Some(index));
        for count in 0..SHALLOW {
            let Some(own) = next else {
                let down = chain[..count].iter().rev().map(|&own| &all[own as usize]);
                return down.fold(Outer::WORLD, |above, own| self.pass_down(above, own));
            };
            (chain[count], next) = (own as u32, all[own].link.parent());
        }
        let deep = self.deep_chains.get_or_build(|deep| self.compose_all(deep));
        deep.passed[index].unwrap_or(Outer::NOWHERE)
    }

    fn compose_all(&self, DeepChains { passed, stack }: &mut DeepChains) {
        let all = &self.ancestors.0;
        passed.clear();
        passed.resize(all.len(), None);
        for start in 0..all.len() {
            let mut next = Some(start);
            while let Some(own) = next.filter(|&own| passed[own].is_none()) {
                // A cycle comes back to this.
                passed[own] = Some(Outer::NOWHERE);
                stack.push(own);
                next = all[own].link.parent();
            }
            let mut above = next.and_then(|own| passed[own]).unwrap_or(Outer::WORLD);
            while let Some(own) = stack.pop() {
                above = self.pass_down(above, &all[own]);
                passed[own] = Some(above);
            }
        }
    }

    /// A bit for each slot that has changed, or has an ancestor that has, since the last settling.
    #[inline]
    pub fn dynamic(&self) -> &[u64] {
        if self.columns.links.as_slice().is_empty() {
            return &self.changes.dynamic;
        }
        &self.carried.get_or_build(|carried| self.find_carried(carried)).dynamic
    }

    fn find_carried(&self, Carried { dynamic, count }: &mut Carried) {
        dynamic.clone_from(&self.changes.dynamic);
        *count = 0;
        let mut last = (Link::NONE, false);
        for (word, bits) in dynamic.iter_mut().enumerate() {
            for slot in rows_in(word, self.columns.linked[word] & self.columns.live[word] & !*bits)
            {
                let link = self.columns.links.get(slot as Slot);
                if link != last.0 {
                    last = (link, self.outer_through(link).is_dynamic);
                }
                *bits |= u64::from(last.1) << (slot % 64);
                *count += usize::from(last.1);
            }
        }
    }

    /// In the world. The slot is one of the layer's, or a root's.
    #[inline(always)]
    pub fn position(&self, slot: Slot) -> Vec2 {
        let local = self.columns.positions[slot as usize];
        if has_bit(&self.columns.linked, slot) { self.child_position(slot, local) } else { local }
    }

    fn child_position(&self, slot: Slot, origin: Vec2) -> Vec2 {
        self.outer(slot).space.compose(Space { origin, ..Space::WORLD }).origin
    }

    /// The corners of what a sprite draws, from its position.
    #[inline]
    fn corners(&self, slot: Slot, placement: Placement) -> [Vec2; 4] {
        let Placement { frame_bits, rotation, scale, .. } = placement;
        if !frame_bits.is_shaped() {
            return self.frames.record(frame_bits).corners(placement);
        }
        let [min, max] = self
            .columns
            .shape_boxes
            .get(slot)
            .map(|it| it * scale * Space::new(Vec2::ZERO, 0.0, Vec2::ONE, frame_bits).scale);
        Rect { min, max }.corners().map(|corner| FrameRecord::turn(rotation).rotate(corner))
    }

    /// The upright box in the world around what a sprite draws, or else its position.
    #[inline]
    pub fn bounds(&self, slot: Slot, outer: &Outer) -> Rect {
        let (position, placement) =
            outer.place(self.columns.positions[slot as usize], self.columns.placement(slot));
        let around = || Rect::around(self.corners(slot, placement).map(|it| position + it));
        let bounds = placement.frame_bits.is_drawn().then(around);
        bounds.filter(|it| it.size().is_finite()).unwrap_or(Rect { min: position, max: position })
    }

    /// A bound on how far a sprite's box reaches from its position along an axis, without a sine.
    #[inline(always)]
    pub fn reach(&self, slot: Slot, outer: &Space) -> f32 {
        let local = self.columns.placement(slot);
        let upright = if local.frame_bits.has(FrameBits::OWN_PIVOT | FrameBits::SHAPED) {
            self.measure_reach(slot)
        } else {
            self.frames.reach(local.frame_bits) * local.scale.abs().max_element()
        };
        // A little more, for rounding.
        let slack = if (local.rotation != 0.0) | (outer.rotation != 0.0) { SQRT_2 } else { 1.0 };
        // `min` also turns NaN into the largest number.
        (upright * outer.scale.abs().max_element() * slack * 1.001).min(f32::MAX)
    }

    #[inline(never)]
    fn measure_reach(&self, slot: Slot) -> f32 {
        reach_of(self.corners(slot, Placement { rotation: 0.0, ..self.columns.placement(slot) }))
    }

    #[inline]
    pub fn rank_of(&self, slot: Slot, outer: &Outer) -> Rank {
        let member = self.member(outer, slot);
        let depth = self.columns.depths.get(member.top);
        let key = match self.layer.order {
            Order::Spawn | Order::Grouped => 0,
            Order::Depth => float_key(depth),
            Order::Y => {
                y_key(self.position(member.top).y + if depth.is_nan() { 0.0 } else { depth })
            }
        };
        Rank { pack: self.pack_rank(slot), key, member, slot }
    }

    /// Compares two sprites by painting order. Within a subtree, it climbs to where their lines
    /// meet: siblings go by depth and then by row, and a negative depth goes before the parent.
    pub fn compare(&self, a: &Rank, b: &Rank) -> Ordering {
        a.of_subtree().cmp(&b.of_subtree()).then_with(|| {
            let place = |slot: Slot| (float_key(self.columns.depths.get(slot)), Some(slot));
            let mut lines = [a, b].map(|it| (it.member.level, it.slot, (float_key(0.0), None)));
            while lines[0].1 != lines[1].1 {
                let (level, slot, via) = &mut lines[usize::from(lines[1].0 > lines[0].0)];
                let Some(parent) = self.columns.links.get(*slot).parent() else { break };
                (*level, *via, *slot) = (*level - 1, place(*slot), self.ancestors.0[parent].slot);
            }
            lines[0].2.cmp(&lines[1].2)
        })
    }
}
