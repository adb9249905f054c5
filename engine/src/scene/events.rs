use shipyard::{EntityId, Unique};

use crate::asset::ClipId;

/// What the clips did in the last step. A unique in the world, which a game's systems see during
/// the step after.
#[derive(Debug, Default, Unique)]
pub struct ClipEvents(pub(crate) Vec<ClipEvent>);

impl ClipEvents {
    /// The most marks that one sprite may pass in one step. Past that, the step reports an error
    /// and only the last of them are sent.
    pub const MAX_MARKS: usize = 4096;

    /// Each sprite's events are together and in the order that they happened.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = ClipEvent> {
        self.0.iter().copied()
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
