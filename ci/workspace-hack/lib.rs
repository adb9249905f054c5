//! Cargo builds a dependency again for each set of its features, and with it all that depends on it.
//! The checks build the engine alone, with the workspace, and in several games. Each of those
//! builds includes this package, whose manifest asks for the union of their features.
//!
//! A feature that is missing there only costs time. To find one, compare what
//! `cargo tree -f '{p} {f}' --all-features` gives with `--workspace`, and with
//! `-p bowsprite -p workspace-hack`.
