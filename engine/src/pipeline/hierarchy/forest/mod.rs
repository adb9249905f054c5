//! All the [trees](super::trees), and which one each entity and each row is in.

mod build;
mod changes;

use shipyard::EntityId;

use super::anchors::Anchors;
use super::trees::{Above, Group, NONE, Node};
use crate::pack::{PackId, Packs};

/// The tree that an entity is in.
#[derive(Clone, Copy)]
struct Home {
    group: u32,
    tree: u32,
}

const HOMELESS: Home = Home { group: NONE, tree: NONE };

#[derive(Default)]
struct PackNodes {
    /// A bit for each row that is in a tree. Empty if none has ever been.
    members: Vec<u64>,
    /// The same for those that are below the top of their tree.
    below_top: Vec<u64>,
    /// How many members have an ancestor.
    children: usize,
    /// By chunk, the group for its new trees, or [`NONE`].
    groups: Vec<u32>,
}

#[derive(Default)]
pub(super) struct Forest {
    groups: Vec<Group>,
    pub anchors: Anchors,
    /// By entity index.
    homes: Vec<Home>,
    /// By [`PackId::index`].
    packs: Vec<PackNodes>,
    trees: usize,
    /// The entities that may need a tree. Clear it after [`Self::build`].
    pub pending: Vec<EntityId>,
    /// Scratch: the tree that is being built.
    new: Vec<(EntityId, Node)>,
}

impl Forest {
    pub fn is_empty(&self) -> bool {
        self.trees == 0
    }

    /// A bit for each row that is in a tree. It may end early.
    pub fn members(&self, id: PackId) -> &[u64] {
        self.packs.get(id.index()).map_or(&[], |own| &own.members)
    }

    pub fn below_top(&self, id: PackId) -> &[u64] {
        &self.packs[id.index()].below_top
    }

    pub fn has_children(&self, id: PackId) -> bool {
        self.packs.get(id.index()).is_some_and(|own| own.children > 0)
    }

    pub fn groups_and_anchors(&mut self) -> (&mut [Group], &Anchors) {
        (&mut self.groups, &self.anchors)
    }

    fn home(&self, index: usize) -> Option<Home> {
        self.homes.get(index).copied().filter(|home| home.group != NONE)
    }
}

fn is_child(node: &Node, above: Above) -> bool {
    node.parent != NONE || above != Above::World
}

impl PackNodes {
    fn add(&mut self, node: &Node, packs: &Packs) {
        let (word, bit) = (node.row as usize / 64, 1 << (node.row % 64));
        if self.members.len() <= word {
            let words = packs.get(node.pack).capacity().div_ceil(64);
            self.members.resize(words, 0);
            self.below_top.resize(words, 0);
        }
        self.members[word] |= bit;
        self.below_top[word] |= if node.parent == NONE { 0 } else { bit };
    }
}
