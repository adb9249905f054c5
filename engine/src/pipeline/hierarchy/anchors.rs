//! The transforms of the [hubs](crate::scene::Links::is_hub), whose children head trees of their own.
//! So a change to one of many children costs only its own tree, and the trees spread over threads.

use shipyard::EntityId;

use crate::base::error::Omissions;
use crate::pipeline::transform::Drawn;
use crate::scene::SpriteStorage;

/// An index into [`Anchors`].
#[derive(Clone, Copy, PartialEq)]
pub(super) struct AnchorId(u32);

pub(super) struct Anchor {
    hub: EntityId,
    /// The trees that hang from it. With none, the slot is free.
    trees: u32,
    pub drawn: Drawn,
    /// `drawn` differs from the last frame's.
    pub has_changed: bool,
    is_new: bool,
    is_in_cycle: bool,
}

/// There is at most one for each 256 links.
#[derive(Default)]
pub(super) struct Anchors {
    slots: Vec<Anchor>,
    /// The slots in use, sorted by hub.
    by_hub: Vec<(u64, AnchorId)>,
    /// That of the links, at the last update.
    version: u64,
}

impl Anchors {
    #[inline]
    pub fn get(&self, id: AnchorId) -> &Anchor {
        &self.slots[id.0 as usize]
    }

    fn find(&self, hub: EntityId) -> Result<usize, usize> {
        self.by_hub.binary_search_by_key(&hub.inner(), |own| own.0)
    }

    pub fn contains(&self, hub: EntityId) -> bool {
        self.find(hub).is_ok()
    }

    /// Counts one more tree under a hub.
    pub fn acquire(&mut self, hub: EntityId) -> AnchorId {
        let at = self.find(hub).unwrap_or_else(|at| {
            let (drawn, free) = (Drawn::NOWHERE, self.slots.iter().position(|it| it.trees == 0));
            let new = Anchor {
                hub,
                trees: 0,
                drawn,
                has_changed: false,
                is_new: true,
                is_in_cycle: false,
            };
            self.by_hub
                .insert(at, (hub.inner(), AnchorId(free.unwrap_or(self.slots.len()) as u32)));
            match free {
                Some(free) => self.slots[free] = new,
                None => self.slots.push(new),
            }
            at
        });
        let id = self.by_hub[at].1;
        self.slots[id.0 as usize].trees += 1;
        id
    }

    pub fn release(&mut self, id: AnchorId) {
        self.slots[id.0 as usize].trees -= 1;
        let Anchor { hub, trees, .. } = *self.get(id);
        if let (0, Ok(at)) = (trees, self.find(hub)) {
            self.by_hub.remove(at);
        }
    }

    /// Finds where each hub is drawn, and returns whether any has changed. `is_dirty` says whether
    /// any sprite has.
    pub fn update(
        &mut self,
        sprites: &SpriteStorage,
        is_dirty: bool,
        omissions: &mut Omissions,
    ) -> bool {
        let is_dirty = is_dirty
            | (std::mem::replace(&mut self.version, sprites.links.version)
                != sprites.links.version);
        let mut any = false;
        for anchor in self.slots.iter_mut().filter(|it| it.trees > 0) {
            anchor.has_changed = false;
            if std::mem::take(&mut anchor.is_new) | is_dirty {
                let drawn = sprites.drawn(anchor.hub).map(Drawn::with_axis);
                let was_in_cycle = std::mem::replace(&mut anchor.is_in_cycle, drawn.is_err());
                let drawn = drawn.unwrap_or_else(|error| {
                    omissions.0.extend((!was_in_cycle).then_some(error));
                    Drawn::NOWHERE
                });
                anchor.has_changed = std::mem::replace(&mut anchor.drawn, drawn) != drawn;
            }
            any |= anchor.has_changed;
        }
        any
    }
}
