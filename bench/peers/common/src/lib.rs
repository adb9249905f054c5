//! What the native peers share, so that they differ only in their engine.

pub mod args;
pub mod art;
pub mod scene;
pub mod timing;
