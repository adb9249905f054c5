use crate::asset::PageId;

/// The pages that a draw may sample.
///
/// Any number of images fit, since they lie in a few texture arrays. A Bloom filter of them only
/// spares a draw the arrays and the shader features that it has no use for. A target is a texture
/// of its own, and passes are ordered by the targets that they sample, so those are listed exactly.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct PageSet {
    /// The [bits](PageId::bit) of the pages that are not listed.
    images: u64,
    /// [`PageId::NONE`] from `len` on.
    listed: [PageId; Self::MAX_LISTED],
    len: u8,
}

impl PageSet {
    pub const MAX_LISTED: usize = 8;
    pub const EMPTY: Self = Self { images: 0, listed: [PageId::NONE; Self::MAX_LISTED], len: 0 };

    /// The pages that are textures of their own.
    pub fn listed(&self) -> &[PageId] {
        &self.listed[..self.len.into()]
    }

    /// Whether it may have an image whose [bit](PageId::bit) is among these.
    pub fn meets(&self, bits: u64) -> bool {
        self.images & bits != 0
    }

    pub fn may_have(&self, page: PageId) -> bool {
        self.with(&[page]) == Some(*self)
    }

    /// Returns false if the page is a target, and there is no room for it.
    #[inline]
    #[must_use]
    pub fn insert(&mut self, page: PageId) -> bool {
        if page.is_image() {
            self.images |= page.bit();
            return true;
        }
        self.list(page)
    }

    /// Lists a page of any kind, unless it is listed. Returns false if there is no room for it.
    #[inline]
    #[must_use]
    pub fn list(&mut self, page: PageId) -> bool {
        // A fold with no early exit, so that it compiles to one SIMD comparison.
        if self.listed.iter().fold(page == PageId::NONE, |found, own| found | (*own == page)) {
            return true;
        }
        let Some(free) = self.listed.get_mut(usize::from(self.len)) else { return false };
        *free = page;
        self.len += 1;
        true
    }

    /// Leaves out some of the listed pages.
    pub fn without(self, is_left_out: impl Fn(PageId) -> bool) -> Self {
        let mut rest = Self { images: self.images, ..Self::EMPTY };
        let kept = self.listed().iter().filter(|&&page| !is_left_out(page));
        kept.for_each(|&page| _ = rest.list(page));
        rest
    }

    /// `None` if there would be too many targets.
    pub fn with(mut self, pages: &[PageId]) -> Option<Self> {
        pages.iter().all(|&page| self.insert(page)).then_some(self)
    }

    /// `None` if there would be too many targets.
    pub fn union(self, other: Self) -> Option<Self> {
        Self { images: self.images | other.images, ..self }.with(other.listed())
    }
}
