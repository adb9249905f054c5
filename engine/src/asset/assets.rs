//! The registry of atlases and clips.

use std::collections::BTreeMap;
use std::ops::Range;

use glam::Vec2;
use shipyard::Unique;

use super::clip::Frames;
use super::pages::Pages;
use super::{
    Atlas, AtlasId, Clip, ClipId, Filter, FrameId, FrameRecord, FrameTable, Image, Page, PageId,
    Timeline,
};
use crate::error::{Error, error};

/// Every registered atlas and clip. A unique in the world.
#[derive(Unique)]
pub struct Assets {
    slots: Vec<Slot>,
    free_slots: Vec<u16>,
    registrations: u64,
    removals: u64,
    timelines: Vec<Option<(ClipId, Timeline)>>,
    free_timelines: Vec<u32>,
    default_filter: Filter,
    pub(crate) table: FrameTable,
    pub(crate) pages: Pages,
}

struct Slot {
    generation: u16,
    group: Option<Group>,
}

/// A registered atlas.
pub(crate) struct Group {
    /// Counts up with each registration.
    pub order: u64,
    pub pages: Vec<PageId>,
    pub reach: Reach,
    frames: Range<u32>,
    names: BTreeMap<String, u32>,
    timelines: Vec<u32>,
}

/// Bounds on the frames of one or more atlases, from which culling gets a safe radius.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Reach {
    /// The longest untrimmed side, in world units.
    pub side: f32,
    /// The furthest that a corner and a pivot lie from a frame's top left, along one axis, as
    /// fractions of its side.
    pub corner: f32,
    pub pivot: f32,
}

impl Reach {
    fn of(record: &FrameRecord) -> Self {
        let (full_size, covered) = (record.full_size(), record.covered());
        Self {
            side: full_size.max_element() * record.unit,
            corner: (covered.min.abs().max(covered.max.abs()) / full_size).max_element(),
            pivot: record.pivot.abs().max_element(),
        }
    }

    pub fn max(self, other: Self) -> Self {
        Self {
            side: self.side.max(other.side),
            corner: self.corner.max(other.corner),
            pivot: self.pivot.max(other.pivot),
        }
    }
}

impl Default for Assets {
    fn default() -> Self {
        let built_in = Group {
            order: 0,
            pages: Vec::new(),
            reach: Reach::of(&FrameRecord::WHITE),
            frames: 0..2,
            names: BTreeMap::new(),
            timelines: Vec::new(),
        };
        Self {
            slots: vec![Slot { generation: 0, group: Some(built_in) }],
            free_slots: Vec::new(),
            registrations: 0,
            removals: 0,
            timelines: Vec::new(),
            free_timelines: Vec::new(),
            default_filter: Filter::default(),
            table: FrameTable::new(),
            pages: Pages::default(),
        }
    }
}

impl Assets {
    const MAX_ATLASES: usize = u16::MAX as usize;
    pub(crate) const MAX_CLIPS: usize = 1 << 24;

    /// Sets the filter of the atlases added from now on that name none. It starts as linear.
    pub fn set_default_filter(&mut self, filter: Filter) {
        self.default_filter = filter;
    }

    /// Decodes an image file's bytes, and registers it as an atlas of one frame.
    ///
    /// # Errors
    /// As [`Image::decode`] and [`Assets::add`].
    pub fn add_image(&mut self, bytes: &[u8]) -> Result<FrameId, Error> {
        let atlas = self.add(Atlas::image(Image::decode(bytes)?))?;
        self.frame_at(atlas, 0)
    }

    /// Registers an atlas. Its pages go to the GPU with the next frame.
    ///
    /// # Errors
    /// If a region lies outside its image, two share a name, or there would be more than 65,535
    /// atlases, 65,535 pages or 2,097,152 frames. Nothing is registered then.
    pub fn add(&mut self, atlas: Atlas) -> Result<AtlasId, Error> {
        atlas.check()?;
        let mut names = BTreeMap::new();
        for (i, region) in (0..).zip(&atlas.regions) {
            if let Some(first) = names.insert(region.name.clone(), i) {
                let name = &region.name;
                return Err(error!(Invalid, "frames {first} and {i} are both named {name:?}"));
            }
        }
        if self.free_slots.is_empty() && self.slots.len() > Self::MAX_ATLASES {
            return Err(error!(Limit, "the limit of {} atlases is reached", Self::MAX_ATLASES));
        }
        self.pages.check_room(atlas.pages.len())?;
        let frames = self.table.allocate(atlas.regions.len() as u32)?;

        let filter = atlas.filter.unwrap_or(self.default_filter);
        let mut pages: Vec<_> = atlas.pages.into_iter().map(|p| Page::new(p, filter)).collect();
        for region in &atlas.regions {
            pages[region.page].trimmed |= region.trim.is_some();
        }
        let pages: Vec<_> = pages.into_iter().map(|page| self.pages.insert(page)).collect();
        let records = atlas.regions.iter().map(|r| FrameRecord::new(r, pages[r.page], filter));
        self.table.write(frames.start, records);
        let reach = frames.clone().map(|index| Reach::of(self.table.get(index)));
        let reach = reach.fold(Reach::default(), Reach::max);

        self.registrations += 1;
        let order = self.registrations;
        let slot = self.free_slots.pop().unwrap_or_else(|| {
            self.slots.push(Slot { generation: 0, group: None });
            (self.slots.len() - 1) as u16
        });
        let Slot { generation, group } = &mut self.slots[usize::from(slot)];
        *group = Some(Group { order, pages, reach, frames, names, timelines: Vec::new() });
        Ok(AtlasId { slot, generation: *generation })
    }

    /// Unregisters an atlas and its clips. The next frame frees its textures.
    ///
    /// Its handles are stale from now on. A sprite that still has one turns
    /// [empty](crate::Sprite::empty), and [`step`](crate::Engine::step) reports it.
    ///
    /// # Errors
    /// If the handle is stale already, or is the atlas of [`FrameId::WHITE`].
    pub fn remove(&mut self, atlas: AtlasId) -> Result<(), Error> {
        self.checked_group(atlas)?;
        if atlas == AtlasId::BUILT_IN {
            return Err(error!(Invalid, "the built-in atlas cannot be removed"));
        }
        let slot = &mut self.slots[usize::from(atlas.slot)];
        let group = slot.group.take().expect("checked above");
        // A slot that has used up its generations is never used again.
        if let Some(next) = slot.generation.checked_add(1) {
            slot.generation = next;
            self.free_slots.push(atlas.slot);
        }
        group.pages.into_iter().for_each(|page| self.pages.remove(page));
        self.table.release(group.frames);
        for index in group.timelines {
            self.timelines[index as usize] = None;
            self.free_timelines.push(index);
        }
        self.removals += 1;
        Ok(())
    }

    /// How many atlases are registered.
    pub fn atlas_count(&self) -> usize {
        self.slots[1..].iter().filter(|slot| slot.group.is_some()).count()
    }

    /// Looks a frame up by name. Do it once, and keep the handle.
    ///
    /// # Errors
    /// If the atlas is stale or has no such frame.
    pub fn frame(&self, atlas: AtlasId, name: &str) -> Result<FrameId, Error> {
        let group = self.checked_group(atlas)?;
        let count = group.frames.len();
        let unknown = || error!(NotFound, "none of the atlas's {count} frames is named {name:?}");
        let index = group.frames.start + group.names.get(name).ok_or_else(unknown)?;
        Ok(FrameId { atlas, index })
    }

    /// Looks a frame up by its place in the atlas, from 0. A grid runs row by row.
    ///
    /// # Errors
    /// If the atlas is stale or has too few frames.
    pub fn frame_at(&self, atlas: AtlasId, index: usize) -> Result<FrameId, Error> {
        let mut frames = self.checked_group(atlas)?.frames.clone();
        let count = frames.len();
        let outside =
            || error!(NotFound, "there is no frame {index} in an atlas of {count} frames");
        Ok(FrameId { atlas, index: frames.nth(index).ok_or_else(outside)? })
    }

    /// All the frames of an atlas, in order.
    ///
    /// # Errors
    /// If the atlas is stale.
    pub fn frames(
        &self,
        atlas: AtlasId,
    ) -> Result<impl ExactSizeIterator<Item = FrameId> + use<>, Error> {
        Ok(self.checked_group(atlas)?.frames.clone().map(move |index| FrameId { atlas, index }))
    }

    /// The untrimmed size of a frame, in world units at a scale of 1.
    ///
    /// # Errors
    /// If the handle is stale.
    pub fn frame_size(&self, frame: FrameId) -> Result<Vec2, Error> {
        self.record(frame).map(|record| record.full_size() * record.unit)
    }

    /// Registers a clip. It lasts as long as the atlas of its frames.
    ///
    /// # Errors
    /// If it has no frames, frames that are stale or from two atlases, or a mark past its end.
    pub fn add_clip(&mut self, clip: Clip) -> Result<ClipId, Error> {
        let (atlas, frames): (_, Vec<_>) = match clip.frames {
            Frames::Following { first, count } => {
                self.record(first)?;
                let end = self.checked_group(first.atlas)?.frames.end;
                (first.atlas, (first.index..end).take(count.max(1)).collect())
            }
            Frames::Listed(frames) => {
                let first =
                    frames.first().ok_or_else(|| error!(Invalid, "a clip needs a frame"))?;
                if let Some(i) = frames.iter().position(|frame| frame.atlas != first.atlas) {
                    return Err(error!(
                        Invalid,
                        "frames 0 and {i} of a clip are in different atlases: register them as one"
                    ));
                }
                self.record(*first)?;
                (first.atlas, frames.iter().map(|frame| frame.index).collect())
            }
        };
        let timeline = Timeline::new(&frames, &clip.playback)?;
        if self.free_timelines.is_empty() && self.timelines.len() == Self::MAX_CLIPS {
            return Err(error!(Limit, "the limit of {} clips is reached", Self::MAX_CLIPS));
        }
        let index = self.free_timelines.pop().unwrap_or_else(|| {
            self.timelines.push(None);
            self.timelines.len() as u32 - 1
        });
        let id = ClipId { first: FrameId { atlas, index: timeline.step(0).frame }, index };
        self.timelines[index as usize] = Some((id, timeline));
        let group = self.slots[usize::from(atlas.slot)].group.as_mut().expect("checked above");
        group.timelines.push(index);
        Ok(id)
    }

    /// Changes whenever something that the pipeline has worked out from an atlas may be wrong.
    pub(crate) fn revision(&self) -> u64 {
        self.removals
    }

    #[inline]
    pub(crate) fn group(&self, atlas: AtlasId) -> Option<&Group> {
        let slot = self.slots.get(usize::from(atlas.slot))?;
        slot.group.as_ref().filter(|_| slot.generation == atlas.generation)
    }

    /// When the atlas now in a slot was registered.
    pub(crate) fn order_of_slot(&self, slot: u16) -> u64 {
        let group = self.slots.get(usize::from(slot)).and_then(|slot| slot.group.as_ref());
        group.map_or(0, |group| group.order)
    }

    fn checked_group(&self, atlas: AtlasId) -> Result<&Group, Error> {
        self.group(atlas).ok_or_else(|| error!(Stale, "{atlas:?} is stale: the atlas was removed"))
    }

    pub(crate) fn record(&self, frame: FrameId) -> Result<&FrameRecord, Error> {
        if !self.checked_group(frame.atlas)?.frames.contains(&frame.index) {
            return Err(error!(Stale, "{frame:?} belongs to another engine"));
        }
        Ok(self.table.get(frame.index))
    }

    /// By [`ClipId::index`]. The caller has checked the clip's atlas.
    #[inline]
    pub(crate) fn timeline(&self, index: u32) -> Option<&(ClipId, Timeline)> {
        self.timelines.get(index as usize)?.as_ref()
    }
}

impl std::fmt::Debug for Assets {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Assets").field("atlases", &self.atlas_count()).finish_non_exhaustive()
    }
}
