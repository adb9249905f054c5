//! Applies parents' transforms to their children, at a cost that follows what changed and is seen.
//!
//! Linked entities are flattened into [trees], which are [placed](place) on all cores. The result
//! goes in the world columns of each pack that has children. A tree that changes far from every view
//! is *parked*: hidden in those columns, and not placed until a view comes near. So only drawing may
//! read them; anything else composes the few transforms that it needs from the links.
//!
//! [Subtrees](subtrees) hold the painting order, and [tints] are passed down apart from both. Nothing here recurses.

mod anchors;
mod context;
mod extent;
mod forest;
mod place;
mod shift;
mod subtrees;
mod tints;
mod trees;
mod world;

use shipyard::{EntityId, Unique, UniqueView, UniqueViewMut};

use self::context::Context;
use self::extent::{Areas, PackState};
use self::forest::Forest;
use self::subtrees::PaintLists;
pub(crate) use self::subtrees::{Members, Subtrees};
use self::tints::Tints;
use super::Settings;
use super::handles::AtlasUses;
use super::invalidation::Invalidation;
use super::transform::Transforms;
use crate::asset::Assets;
use crate::base::error::{Error, Omissions};
use crate::base::parallel;
use crate::pack::{CHUNK, DirtyMask, PackId, Packs, rows_in};
use crate::scene::fields::*;
use crate::scene::{Links, Parent, SpriteStorage, SpritesMut, Views};

#[derive(Default, Unique)]
pub(crate) struct Hierarchy {
    forest: Forest,
    lists: PaintLists,
    tints: Tints,
    /// The rows from this serial on have not been checked for links.
    next_serial: u64,
    areas: Areas,
    /// By [`PackId::index`].
    packs: Vec<PackState>,
    /// A pack has gained or lost its world columns, so every tree is to be placed.
    is_reset: bool,
    /// Scratch: the entities whose place in the hierarchy may have changed.
    changed: Vec<EntityId>,
}

impl Hierarchy {
    pub fn subtrees<'a>(&'a self, id: PackId, packs: &'a Packs) -> Subtrees<'a> {
        self.lists.of(id, packs, self.forest.members(id))
    }
}

/// Brings the trees and the painting order up to date with the links and the rows.
pub(crate) fn link(
    mut sprites: SpritesMut,
    mut hierarchy: UniqueViewMut<Hierarchy>,
    mut transforms: UniqueViewMut<Transforms>,
    mut omissions: UniqueViewMut<Omissions>,
) {
    transforms.fit(&sprites.packs);
    if !Parent::any_made() {
        return;
    }
    let SpriteStorage { packs, links, .. } = &mut *sprites;
    omissions.0.extend(hierarchy.relink(links, packs).err());
    links.end_frame();
    for (id, pack) in packs.iter_mut() {
        if transforms.set_has_children(id, hierarchy.forest.has_children(id)) {
            (0..pack.chunk_count()).for_each(|chunk| world::mark(pack, pack.rows_of(chunk)));
            hierarchy.is_reset = true;
        }
    }
    if Parent::any_tinted() {
        hierarchy.tints.update(&mut sprites, &mut transforms);
    }
}

impl Hierarchy {
    /// Takes apart the trees and subtrees that an edit has reached, and builds them again.
    fn relink(&mut self, links: &Links, packs: &Packs) -> Result<(), Error> {
        let Self { forest, lists, tints, changed, .. } = self;
        let first_new = std::mem::replace(&mut self.next_serial, packs.next_serial());
        lists.begin(packs);
        if links.is_empty() && forest.is_empty() {
            return Ok(());
        }
        forest.follow_rows(packs, changed);
        changed.extend(links.changed());
        for (id, pack) in packs.ids().zip(packs.all()) {
            let new_rows =
                (pack.first_row_from(first_new)..pack.len()).filter(|&it| !pack.is_dead(it));
            let is_linked =
                |&it: &_| links.link_of(it).is_some() || links.children(it).next().is_some();
            changed
                .extend(new_rows.map(|row| packs.entity(pack.entities()[row])).filter(is_linked));
            lists.check_depths(id, packs, forest.members(id));
        }
        for entity in changed.drain(..) {
            forest.dissolve_around(entity, links, packs);
            lists.dissolve(entity, packs);
        }
        let built = forest.build(links, packs);
        if Parent::any_tinted() {
            tints.relink(&forest.pending, links);
        }
        forest.pending.clear();
        lists.build(links, packs, |id| forest.members(id));
        built
    }
}

/// What the place of a tree, or how far it reaches, depends on.
const PLACED: DirtyMask = DirtyMask::of(POSITION)
    .union(DirtyMask::of(ROTATION))
    .union(FRAME_ADVANCED)
    .union(PackState::SIZES);

/// Writes the world columns.
pub(crate) fn apply_parents(
    mut sprites: SpritesMut,
    (assets, uses, invalid): (UniqueView<Assets>, UniqueView<AtlasUses>, UniqueView<Invalidation>),
    (transforms, views, settings): (
        UniqueView<Transforms>,
        UniqueView<Views>,
        UniqueView<Settings>,
    ),
    mut hierarchy: UniqueViewMut<Hierarchy>,
    mut omissions: UniqueViewMut<Omissions>,
) {
    let Hierarchy { forest, areas, packs: own, is_reset, .. } = &mut *hierarchy;
    if !Parent::any_made() || forest.is_empty() {
        return own.clear();
    }
    let mut is_renewed = areas.update(&views, settings.culling);
    own.resize_with(sprites.packs.all().len(), PackState::default);
    for (id, own) in sprites.packs.ids().zip(&mut *own) {
        if !forest.members(id).is_empty() {
            is_renewed |= own.update(
                (id, forest.below_top(id)),
                (&sprites, &transforms, &views),
                (&assets, &uses, &invalid),
            );
        }
    }
    let is_reset = std::mem::take(is_reset);
    let is_dirty = sprites.packs.all().iter().any(|pack| pack.dirty_mask().touches(PLACED));
    let has_moved_anchors = forest.anchors.update(&sprites, is_dirty, &mut omissions);
    let rows = forest.find_due(
        &sprites.packs,
        is_reset || invalid.of_assets(),
        has_moved_anchors,
        is_renewed,
    );

    let turns = sprites.packs.all().iter().any(|pack| pack.uses(ROTATION));
    for ((id, pack), own) in sprites.packs.iter_mut().zip(&*own).filter(|(_, own)| own.has_children)
    {
        world::copy_unlinked(pack, own.local, forest.members(id), own.snapped, turns);
    }
    if rows > 0 {
        let (lag, (groups, anchors)) = (sprites.lag, forest.groups_and_anchors());
        let context = Context {
            rows: sprites.packs.share(),
            packs: own,
            areas,
            anchors,
            lag,
            is_reset,
            is_renewed,
        };
        let due = groups.iter_mut().filter(|group| group.is_due());
        parallel::for_each(rows, due, |group| place::place_group(group, &context));
    }
}

/// The rows of a chunk whose bit is set in `members` and in `other(word)`.
fn members_in(
    members: &[u64],
    chunk: usize,
    other: impl Fn(usize) -> u64,
) -> impl Iterator<Item = usize> {
    let words = members.iter().enumerate().skip(chunk * CHUNK / 64).take(CHUNK / 64);
    // `other` is not asked about words past the end of a pack that has shrunk.
    words
        .filter(|(_, bits)| **bits != 0)
        .flat_map(move |(word, bits)| rows_in(word, bits & other(word)))
}
