//! The textures that frames lie on, kept on the CPU so that any backend can be given them again.

use bytemuck::{Pod, Zeroable};
use glam::UVec2;

use super::Filter;
use super::atlas::AtlasPage;
use crate::error::{Error, error};
use crate::math::Color;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct PageId(pub u16);

impl PageId {
    /// The page of a frame that is plain white.
    pub const NONE: Self = Self(u16::MAX);

    #[inline]
    pub fn index(self) -> usize {
        self.0.into()
    }
}

#[derive(Clone)]
pub(crate) struct Page {
    pub size: UVec2,
    /// Premultiplied.
    pub pixels: Vec<Color>,
    pub filter: Filter,
    /// Whether any frame on it is trimmed, which takes a longer shader.
    pub trimmed: bool,
}

impl Page {
    pub fn new(source: AtlasPage, filter: Filter) -> Self {
        let size = source.image.size();
        let mut pixels = source.image.into_pixels();
        if !source.premultiplied {
            pixels.iter_mut().for_each(|pixel| *pixel = pixel.premultiplied());
        }
        Self { size, pixels, filter, trimmed: false }
    }
}

/// What a backend must do to keep its copy of a page.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PageChange {
    /// Make the texture anew, from all the pixels.
    Created(PageId),
    Removed(PageId),
}

#[derive(Default)]
pub(crate) struct Pages {
    slots: Vec<Option<Page>>,
    free: Vec<PageId>,
    /// At most one for a page.
    changes: Vec<PageChange>,
}

impl Pages {
    const MAX: usize = PageId::NONE.0 as usize;

    pub fn check_room(&self, count: usize) -> Result<(), Error> {
        let (total, most) = (self.slots.len() - self.free.len() + count, Self::MAX);
        if total > most {
            return Err(error!(Limit, "{total} pages are over the limit of {most}"));
        }
        Ok(())
    }

    /// There must be [room](Self::check_room).
    pub fn insert(&mut self, page: Page) -> PageId {
        let id = self.free.pop().unwrap_or_else(|| {
            self.slots.push(None);
            PageId(self.slots.len() as u16 - 1)
        });
        self.slots[id.index()] = Some(page);
        self.changes.retain(|change| *change != PageChange::Removed(id));
        self.changes.push(PageChange::Created(id));
        id
    }

    pub fn remove(&mut self, id: PageId) {
        self.slots[id.index()] = None;
        self.free.push(id);
        self.changes.retain(|change| *change != PageChange::Created(id));
        self.changes.push(PageChange::Removed(id));
    }

    pub fn get(&self, id: PageId) -> Option<&Page> {
        self.slots.get(id.index())?.as_ref()
    }

    pub fn iter(&self) -> impl Iterator<Item = (PageId, &Page)> {
        (0..).zip(&self.slots).filter_map(|(i, page)| Some((PageId(i), page.as_ref()?)))
    }

    pub fn drain_changes(&mut self) -> impl Iterator<Item = PageChange> {
        self.changes.drain(..)
    }
}
