//! The stages that work out what is drawn, where and in which order. `schedule/stages.rs` lists them.
//!
//! Invariants:
//! - A stage is a system whose parameters are all that it reads and writes. It keeps its results for
//!   each pack, and works them out again only for the dirty chunks. Only sync clears the dirty masks.
//! - Rows move only in prepare. No stage changes what a game wrote, except that a clip sets its
//!   sprite's frame and a stale handle is emptied.
//! - A failure leaves its part out of the frame, and is added to the `Omissions`. No stage stops.

pub(crate) mod anim;
pub(crate) mod cull;
mod entries;
pub(crate) mod handles;
pub(crate) mod hierarchy;
pub(crate) mod invalidation;
pub(crate) mod prepare;
pub(crate) mod radix;
mod row_ref;
mod settings;
pub(crate) mod sort;
pub mod stages;
pub(crate) mod summary;
pub(crate) mod transform;

pub use cull::FoldReport;
pub(crate) use row_ref::RowRef;
pub use settings::Settings;
