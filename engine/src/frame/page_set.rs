use crate::asset::PageId;

/// The textures of one draw.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct PageSet {
    /// [`PageId::NONE`] from `len` on.
    pages: [PageId; Self::MAX],
    len: u8,
}

impl PageSet {
    pub const MAX: usize = 8;
    pub const EMPTY: Self = Self { pages: [PageId::NONE; Self::MAX], len: 0 };

    pub fn as_slice(&self) -> &[PageId] {
        &self.pages[..self.len.into()]
    }

    /// Whether the page can be drawn with this set now.
    #[inline]
    #[must_use]
    pub fn insert(&mut self, page: PageId) -> bool {
        // A fold and not a search, so that it is one vector comparison.
        if self.pages.iter().fold(page == PageId::NONE, |found, own| found | (*own == page)) {
            return true;
        }
        let Some(free) = self.pages.get_mut(usize::from(self.len)) else { return false };
        *free = page;
        self.len += 1;
        true
    }

    pub fn without(self, is_left_out: impl Fn(PageId) -> bool) -> Self {
        let mut rest = Self::EMPTY;
        self.as_slice()
            .iter()
            .filter(|&&page| !is_left_out(page))
            .for_each(|&page| _ = rest.insert(page));
        rest
    }

    /// `None` if they are too many.
    pub fn with(mut self, pages: &[PageId]) -> Option<Self> {
        pages.iter().all(|&page| self.insert(page)).then_some(self)
    }
}
