//! The benchmark scenes, which the `bench` program and the web page share.

pub mod scenes;
pub mod timing;
