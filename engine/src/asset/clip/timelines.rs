//! The table of every registered clip.

use crate::asset::{Assets, AtlasId, ClipId, FrameId, FrameTable, Timeline};
use crate::base::error::{Error, error};

#[derive(Default)]
pub(in crate::asset) struct Timelines {
    slots: Vec<Option<(ClipId, Timeline)>>,
    free: Vec<u32>,
}

impl Timelines {
    pub fn check_room(&self, count: usize) -> Result<(), Error> {
        if self.slots.len() - self.free.len() + count > Assets::MAX_CLIPS {
            return Err(error!(Limit, "the limit of {} clips is reached", Assets::MAX_CLIPS));
        }
        Ok(())
    }

    /// There must be [room](Self::check_room).
    pub fn insert(&mut self, atlas: AtlasId, timeline: Timeline) -> ClipId {
        let index = self.free.pop().unwrap_or_else(|| {
            self.slots.push(None);
            self.slots.len() as u32 - 1
        });
        let id = ClipId { first: FrameId { atlas, index: timeline.step(0).frame }, index };
        self.slots[index as usize] = Some((id, timeline));
        id
    }

    /// Keeps the [`ClipId`], even if the first frame changes, since games hold copies of it.
    pub fn replace(&mut self, index: u32, timeline: Timeline) {
        self.slots[index as usize].as_mut().expect("a clip lasts as long as its atlas").1 =
            timeline;
    }

    /// Sets [`Timeline::resizes`] by the frames as they are now.
    pub fn measure(&mut self, index: u32, table: &FrameTable) {
        if let Some((_, timeline)) = &mut self.slots[index as usize] {
            let first = table.get(timeline.step(0).frame);
            let is_even = timeline.frames().all(|frame| table.get(frame).has_box_of(first));
            timeline.resizes = !is_even;
        }
    }

    pub fn remove(&mut self, index: u32) {
        self.slots[index as usize] = None;
        self.free.push(index);
    }

    #[inline]
    pub fn get(&self, index: u32) -> Option<&(ClipId, Timeline)> {
        self.slots.get(index as usize)?.as_ref()
    }
}
