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

    /// Adds a page unless it is present. Returns false if there is no room for it.
    #[inline]
    #[must_use]
    pub fn insert(&mut self, page: PageId) -> bool {
        // A fold with no early exit, so that it compiles to one SIMD comparison.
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

    /// The union, or `None` if it exceeds [`Self::MAX`].
    pub fn with(mut self, pages: &[PageId]) -> Option<Self> {
        pages.iter().all(|&page| self.insert(page)).then_some(self)
    }
}
