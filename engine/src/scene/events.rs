use shipyard::{EntityId, Unique};

use crate::asset::ClipId;
use crate::pack::{PackId, Packs};

/// What the clips have done. A unique in the world.
///
/// The update systems see each event once, and so do the fixed systems, in the same fixed step at
/// any frame rate. The events of a sprite that has been despawned are left out.
#[derive(Debug, Default, Unique)]
pub struct ClipEvents {
    pub(crate) list: Vec<ClipEvent>,
    /// Scratch for a stable sort without allocating: (sprite's row, index in `list`, event).
    sorting: Vec<(Option<Place>, usize, ClipEvent)>,
}

type Place = (PackId, usize);

impl ClipEvents {
    /// The most marks that one sprite may pass in one step. Past that, the step reports an error
    /// and only the last of them are sent.
    pub const MAX_MARKS: usize = 4096;

    /// Each sprite's events are together and in the order that they happened.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = ClipEvent> {
        self.list.iter().copied()
    }

    pub(crate) fn extend_from(&mut self, other: &Self, first: usize) {
        self.list.reserve_exact(other.list.capacity().saturating_sub(self.list.len()));
        self.list.extend(&other.list[first..]);
    }

    pub(crate) fn forget_despawned(&mut self, packs: &Packs) {
        self.list.retain(|event| packs.locate(event.entity).is_some());
    }

    /// Sorts the events of several animation updates by sprite row, as one update would emit them.
    pub(crate) fn regroup(&mut self, packs: &Packs) {
        self.forget_despawned(packs);
        let Self { list, sorting } = self;
        if list.is_sorted_by_key(|event| packs.locate(event.entity)) {
            return;
        }
        sorting.reserve(list.capacity());
        sorting.extend(list.drain(..).enumerate().map(|(i, it)| (packs.locate(it.entity), i, it)));
        sorting.sort_unstable_by_key(|&(row, place, _)| (row, place));
        list.extend(sorting.drain(..).map(|(.., event)| event));
    }
}

/// Something that a sprite's clip did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ClipEvent {
    /// Whose clip.
    pub entity: EntityId,
    /// Which clip.
    pub clip: ClipId,
    /// What it did.
    pub kind: ClipEventKind,
}

/// The kinds of [`ClipEvent`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ClipEventKind {
    /// It reached this [marked](crate::Clip::mark) frame.
    Marked(usize),
    /// The time of its last frame ran out.
    Finished,
}
