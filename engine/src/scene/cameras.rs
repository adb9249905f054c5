//! The list of cameras.

use shipyard::Unique;

use super::{Camera, Layer};
use crate::base::error::{Error, error};

/// A camera that was added to the main one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct CameraId(u64);

/// The cameras. A unique in the world. The main one paints first, then the others in the order that
/// they were added, except that targets are drawn before whatever shows them.
#[derive(Clone, Debug, Default, Unique)]
pub struct Cameras {
    /// The camera that every game has.
    pub main: Camera,
    others: Vec<(CameraId, Camera)>,
    added: u64,
}

impl Cameras {
    /// Adds a camera, for a second player or a map.
    pub fn add(&mut self, camera: Camera) -> CameraId {
        self.added += 1;
        self.others.push((CameraId(self.added), camera));
        CameraId(self.added)
    }

    /// An added camera.
    ///
    /// # Errors
    /// If it has been removed.
    pub fn get(&self, id: CameraId) -> Result<&Camera, Error> {
        Ok(&self.others[self.find(id)?].1)
    }

    /// An added camera, to change.
    ///
    /// # Errors
    /// If it has been removed.
    pub fn get_mut(&mut self, id: CameraId) -> Result<&mut Camera, Error> {
        let index = self.find(id)?;
        Ok(&mut self.others[index].1)
    }

    /// Takes an added camera away.
    ///
    /// # Errors
    /// If it has been removed already.
    pub fn remove(&mut self, id: CameraId) -> Result<Camera, Error> {
        Ok(self.others.remove(self.find(id)?).1)
    }

    /// All of them, in painting order.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &Camera> {
        std::iter::once(&self.main).chain(self.others.iter().map(|(_, camera)| camera))
    }

    pub(crate) fn iter_mut(&mut self) -> impl Iterator<Item = &mut Camera> {
        std::iter::once(&mut self.main).chain(self.others.iter_mut().map(|(_, camera)| camera))
    }

    /// Whether the sprites of a layer are drawn on whole units.
    pub(crate) fn snaps(&self, layer: Layer) -> bool {
        self.iter().any(|camera| camera.resolution().is_some() && camera.layers.contains(layer))
    }

    fn find(&self, id: CameraId) -> Result<usize, Error> {
        let index = self.others.iter().position(|(other, _)| *other == id);
        index.ok_or_else(|| error!(NotFound, "{id:?} has been removed"))
    }
}
