//! Whether the program has lighting. If it never can, the linker drops all that this guards.

use crate::base::linking::LinkFlag;

static IS_USED: LinkFlag = LinkFlag::new();

#[inline]
pub(crate) fn note_use() {
    IS_USED.set();
}

#[inline(always)]
pub(crate) fn is_used() -> bool {
    IS_USED.is_set()
}
