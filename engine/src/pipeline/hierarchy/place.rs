//! Places the trees that are due and near a view, and parks the others that are due.

use glam::Vec2;

use super::anchors::Anchors;
use super::trees::{Above, Group, NONE, Node, State};
use crate::asset::{Assets, FrameBits};
use crate::base::math::Rect;
use crate::pack::{DirtyMask, PackId, SharedRow, SharedRows, rows_in};
use crate::pipeline::handles::AtlasUses;
use crate::pipeline::invalidation::Invalidation;
use crate::pipeline::summary::PackSummary;
use crate::pipeline::transform::{Drawn, Local, Transforms};
use crate::scene::fields::*;
use crate::scene::{PackTag, Placed, Space, SpriteStorage, TransformFields, Views};

/// The flags of a sprite that a parent changes.
const FLAGS: u32 = FrameBits::FLIP_X | FrameBits::FLIP_Y | FrameBits::HIDDEN;

/// For each view, the area within which no tree is parked: the view and 1/8 of it on each side. So a
/// moving camera has the parked trees looked at only now and then.
#[derive(Default)]
pub(super) struct Areas(Vec<Rect>);

impl Areas {
    /// The views are named by the bits of a word. With more than that, nothing is parked.
    const MAX: usize = u64::BITS as usize;

    /// Returns whether they have changed.
    pub fn update(&mut self, views: &Views, culls: bool) -> bool {
        let (culls, mut changed) = (culls && views.all().len() <= Self::MAX, false);
        self.0.resize(views.all().len().min(Self::MAX), Rect::default());
        for (area, view) in self.0.iter_mut().zip(views.all()) {
            let view = if culls { view.culled_area() } else { Rect::EVERYTHING };
            if !area.holds(view) || area.size().cmpgt(view.size() * 2.0).any() {
                *area = if culls { view.expanded(view.size() / 8.0) } else { view };
                changed = true;
            }
        }
        changed
    }
}

/// What placing needs to know of a pack.
pub(super) struct PackView {
    /// It has world columns.
    pub has_children: bool,
    pub snapped: bool,
    /// The columns with its interpolated local values.
    pub local: TransformFields,
    /// A bit for each of the [`Areas`] whose view shows it.
    views: u64,
    /// Of its local columns, and of [`Self::SIZES`] alone.
    summary: PackSummary,
}

impl Default for PackView {
    fn default() -> Self {
        let (local, summary) = (TransformFields::LOCAL, PackSummary::default());
        Self { has_children: false, snapped: false, local, views: 0, summary }
    }
}

impl PackView {
    /// What the size of a sprite depends on.
    pub const SIZES: DirtyMask = DirtyMask::of(ATLAS)
        .union(DirtyMask::of(FRAME_BITS))
        .union(DirtyMask::of(SCALE))
        .union(DirtyMask::of(PIVOT))
        .union(DirtyMask::of(STYLE))
        .union(DirtyMask::of(SHAPE));

    /// Returns whether other views show it than before.
    pub fn update(
        &mut self,
        id: PackId,
        is_in_trees: bool,
        (sprites, transforms, views): (&SpriteStorage, &Transforms, &Views),
        (assets, uses, invalid): (&Assets, &AtlasUses, &Invalidation),
    ) -> bool {
        if !is_in_trees {
            return false;
        }
        let (pack, layer) = (sprites.packs.get(id), PackTag(sprites.packs.get(id).tag()).layer());
        (self.has_children, self.local) = (transforms.has_children(id), transforms.local(id));
        self.snapped = sprites.snapped[id.index()];
        let (placed, anew) =
            (Placed { pack, fields: TransformFields::LOCAL }, self.summary.chunks.is_empty());
        self.summary.is_invalid = anew || invalid.of_assets();
        if self.summary.is_invalid || pack.dirty_mask().touches(Self::SIZES) {
            self.summary.update(placed, &uses.0[id.index()], assets, Self::SIZES, anew);
        }
        let shown = views.all().iter().enumerate().filter(|(_, view)| view.shows(layer));
        let views = shown.fold(0, |all, (index, _)| all | 1 << (index % Areas::MAX));
        std::mem::replace(&mut self.views, views) != views
    }
}

pub(super) struct Context<'a> {
    pub rows: SharedRows<'a>,
    pub packs: &'a [PackView],
    pub areas: &'a Areas,
    pub anchors: &'a Anchors,
    pub lag: f32,
    /// Every tree is to be placed, near or not.
    pub is_reset: bool,
    /// A view may have come near a parked tree.
    pub is_renewed: bool,
}

/// Bounds that hold for every tree of a group.
struct Extent {
    /// A sprite's bounding radius, and the most that its ancestors can enlarge it and its offset.
    radius: f32,
    scale: f32,
    height: f32,
    /// As [`PackView::views`].
    views: u64,
}

impl Extent {
    fn of(group: &Group, packs: &[PackView]) -> Self {
        let (mut radius, mut scale, mut views) = (0f32, 1f32, 0);
        for &(id, chunk) in &group.sources {
            let pack = &packs[id.index()];
            let summary = &pack.summary.chunks[chunk as usize];
            (radius, scale) =
                (radius.max(summary.radius() + 2.0 * summary.outline), scale.max(summary.scale()));
            views |= pack.views;
        }
        Self { radius, scale: scale.powi(group.height as i32), height: group.height as f32, views }
    }
}

pub(super) fn place_group(group: &mut Group, context: &Context) {
    let (extent, mut has_parked) = (Extent::of(group, context.packs), false);
    for tree in group.trees.iter_mut().filter(|tree| !tree.nodes.is_empty()) {
        let (outer, outer_changed) = match tree.above {
            Above::World => (&Drawn::WORLD, false),
            Above::Hub(id) => (&context.anchors.get(id).drawn, context.anchors.get(id).has_changed),
            Above::Cycle => (&Drawn::NOWHERE, false),
        };
        let is_due = std::mem::take(&mut tree.is_due) | group.is_all_due | outer_changed;
        if is_due || tree.state == State::Parked && context.is_renewed {
            let nodes = &group.nodes[tree.range()];
            let may_park = tree.state != State::New && !tree.holds_hub && !context.is_reset;
            let is_far = may_park
                && context.is_far(nodes, (tree.above != Above::World).then_some(outer), &extent);
            if !is_far || tree.state == State::Placed && context.is_static(nodes[0]) {
                context.place(nodes, (outer, outer_changed), &mut group.inherited);
                tree.state = State::Placed;
            } else if std::mem::replace(&mut tree.state, State::Parked) != State::Parked {
                context.park(nodes);
            }
        }
        has_parked |= tree.state == State::Parked;
    }
    (group.has_parked, group.is_any_due) = (has_parked, false);
}

impl Context<'_> {
    #[inline(always)]
    fn row(&self, node: Node) -> Option<SharedRow<'_>> {
        (node.row != NONE).then(|| self.rows.get(node.pack, node.row as usize))
    }

    #[inline(always)]
    fn offset(&self, node: Node) -> Vec2 {
        self.row(node)
            .map_or(Vec2::ZERO, |row| row.get(self.packs[node.pack.index()].local.position))
    }

    /// A static tree is never parked, so that it stays folded.
    fn is_static(&self, top: Node) -> bool {
        self.row(top).is_some_and(|row| row.get(FRAME_BITS).has(FrameBits::STATIC))
    }

    /// Whether no sprite of a tree can reach an area. False where a number is NaN.
    #[inline(always)]
    fn is_far(&self, nodes: &[Node], hub: Option<&Drawn>, extent: &Extent) -> bool {
        let (mut top, mut scale) = (self.offset(nodes[0]), extent.scale);
        if let Some(hub) = hub.map(|hub| hub.for_child(nodes[0].is_upright)) {
            top = hub.exact.compose_along(hub.axis, Space { origin: top, ..Space::WORLD }).origin;
            scale *= hub.exact.scale.abs().max_element().max(1.0);
        }
        let gap_to = |area: Rect| (area.min - top).max(top - area.max).max_element();
        let gaps = rows_in(0, extent.views).map(|view| gap_to(self.areas.0[view]));
        let gap = gaps.fold(f32::INFINITY, |least, gap| if gap >= least { least } else { gap });
        gap > 0.0 && {
            let offsets = nodes[1..].iter().map(|&node| self.offset(node).abs().element_sum());
            let offset = offsets.fold(0.0, |most, own| if own > most { own } else { most });
            // Rounding to pixels can move each node by up to 1 on each axis.
            gap > ((offset + 2.0) * extent.height + extent.radius + 2.0) * scale
        }
    }

    fn park(&self, nodes: &[Node]) {
        for &node in nodes {
            if let Some(row) = self.row(node).filter(|_| self.packs[node.pack.index()].has_children)
            {
                row.replace(WORLD_FRAME_BITS, FrameBits(FrameBits::HIDDEN));
                row.mark(DirtyMask::of(FRAME_BITS));
            }
        }
    }

    /// `inherited` is scratch.
    #[inline(always)]
    fn place(
        &self,
        nodes: &[Node],
        (above, has_moved): (&Drawn, bool),
        inherited: &mut Vec<Drawn>,
    ) {
        if inherited.len() < nodes.len() {
            inherited.resize(nodes.len(), Drawn::WORLD);
        }
        // After a node that moved, all are marked: a subtree's sort key is its root's.
        let mut moved = if has_moved { DirtyMask::of(POSITION) } else { DirtyMask::NONE };
        for (index, &node) in nodes.iter().enumerate() {
            let outer =
                inherited.get(node.parent as usize).unwrap_or(above).for_child(node.is_upright);
            let Some(row) = self.row(node) else {
                inherited[index] = outer;
                continue;
            };
            let (pack, frame_bits, scale) =
                (&self.packs[node.pack.index()], row.get(FRAME_BITS), row.get(SCALE));
            let local = Local {
                space: Space::new(row.get(POSITION), row.cell(ROTATION), scale, frame_bits),
                travel: row.cell(TRAVEL),
                spin: row.cell(SPIN),
                is_hidden: frame_bits.has(FrameBits::HIDDEN),
            };
            let drawn = outer.compose(local, self.lag, pack.snapped);
            if node.has_children {
                inherited[index] = drawn.with_axis();
            }
            if !pack.has_children {
                continue;
            }
            // Inherit mirroring as flip flags: a negative scale would need a wider record layout.
            let frame_bits = FrameBits(frame_bits.0 ^ outer.exact.flips().0)
                .with(FrameBits::HIDDEN, drawn.is_hidden);
            let if_so = |is_so, dirty| if is_so { dirty } else { DirtyMask::NONE };
            moved =
                moved | if_so(row.update(WORLD_POSITION, drawn.position), DirtyMask::of(POSITION));
            let scaled = row.update(WORLD_SCALE, scale * outer.exact.scale.abs());
            let turned =
                row.uses(WORLD_ROTATION) && row.update(WORLD_ROTATION, drawn.exact.rotation);
            // The rest of the bits are marked already, by whatever changed them.
            let flagged = (row.replace(WORLD_FRAME_BITS, frame_bits).0 ^ frame_bits.0) & FLAGS != 0;
            let dirty = moved
                | if_so(scaled, DirtyMask::of(SCALE))
                | if_so(turned, DirtyMask::of(ROTATION))
                | if_so(flagged, DirtyMask::of(FRAME_BITS));
            if dirty != DirtyMask::NONE {
                row.mark(dirty);
            }
        }
    }
}
