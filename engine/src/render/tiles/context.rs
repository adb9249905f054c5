//! What the parts of the tiles' stage share in one frame.

use super::art::Piece;
use super::cut::{Area, Key};
use crate::asset::{Assets, Ticks};
use crate::frame::DrawPath;
use crate::scene::Views;

#[derive(Clone, Copy)]
pub(super) struct Context<'a> {
    pub assets: &'a Assets,
    pub views: &'a Views,
    pub path: DrawPath,
    pub clock: Ticks,
    pub culls: bool,
}

#[derive(Default)]
pub(super) struct Scratch {
    pub views: Vec<Area>,
    pub keys: Vec<Key>,
    pub pieces: Vec<Piece>,
}
