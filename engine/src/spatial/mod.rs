//! Finds sprites by place, at the cost of what is asked.
//!
//! The stage only copies a tracked layer's dirty chunks into a [`Snapshot`], and leaves the dirty
//! masks as they are. Queries do the rest: they compose parents, scan, and build grids when scans
//! would cost more. Places are those of the latest step: never interpolated or snapped.

mod ancestors;
mod changes;
mod columns;
mod grid;
mod hit;
mod index;
mod lazy;
mod nearest;
mod outer;
mod place;
mod query;
mod scan;
mod search;
mod snapshot;

use shipyard::{EntityId, Unique, UniqueView, UniqueViewMut};

pub use query::{LayerIndex, SpatialQuery};
pub use search::Found;

use self::index::Index;
use self::snapshot::Snapshot;
use crate::asset::Assets;
use crate::base::error::{Error, error};
use crate::pack::Packs;
use crate::pipeline::invalidation::Invalidation;
use crate::scene::{Layer, SpriteStorage, Sprites};

/// The index of a sprite in the columns of a [`Snapshot`].
type Slot = u32;

const NO_SLOT: Slot = Slot::MAX;

/// Finds sprites by place, as they were when the last frame was made, or in a fixed system as they
/// were when its step began. No system is given one that has been despawned since. A unique in the
/// world.
///
/// It knows only the layers that it has been told to [track](Spatial::track), and the others cost
/// nothing. Queries take `&self`, so a [parallel join](crate::Join) can make them.
///
/// ```
/// # use bowsprite::prelude::*;
/// let (mut engine, layer) = (Engine::new(), Layer::new(0));
/// let coin = engine.world.add_entity(Sprite::solid(Color::RED, vec2(8.0, 8.0)).at(vec2(30.0, 0.0)));
/// engine.unique::<Spatial>().track(layer);
/// engine.step(0.016)?;
///
/// let spatial = engine.unique::<Spatial>();
/// let mut near = spatial.on(layer)?.nearest::<4>(Vec2::ZERO, 50.0);
/// assert_eq!(near.next().map(|found| found.entity), Some(coin));
/// # Ok::<(), Error>(())
/// ```
#[derive(Default, Unique)]
pub struct Spatial {
    /// Made by [`Self::track`], so that a program which tracks nothing links none of it.
    tracked: Option<Box<dyn Tracked>>,
}

/// The tracked layers, in painting order.
trait Tracked: Send + Sync {
    fn layers(&self) -> &[LayerIndex];
    fn layers_mut(&mut self) -> &mut Vec<LayerIndex>;
    fn update(&mut self, sprites: &SpriteStorage, assets: &Assets, reloaded: bool);
    fn forget_despawned(&mut self, packs: &Packs);
}

impl Tracked for Vec<LayerIndex> {
    fn layers(&self) -> &[LayerIndex] {
        self
    }

    fn layers_mut(&mut self) -> &mut Vec<LayerIndex> {
        self
    }

    fn update(&mut self, sprites: &SpriteStorage, assets: &Assets, reloaded: bool) {
        for LayerIndex { snapshot, grids } in self {
            grids.invalidate(snapshot.update(sprites, assets, reloaded));
        }
    }

    fn forget_despawned(&mut self, packs: &Packs) {
        self.iter_mut().for_each(|layer| layer.snapshot.forget_despawned(packs));
    }
}

impl Spatial {
    /// Indexes a layer from the next frame on. Until it is asked, that costs only a copy of the
    /// places that changed.
    pub fn track(&mut self, layer: Layer) {
        if let Err(at) = self.find(layer) {
            let index = LayerIndex { snapshot: Snapshot::new(layer), grids: Index::default() };
            let tracked = self.tracked.get_or_insert_with(|| Box::new(Vec::new()));
            tracked.layers_mut().insert(at, index);
        }
    }

    /// Stops indexing a layer, and frees the memory.
    pub fn forget(&mut self, layer: Layer) {
        if let (Ok(at), Some(tracked)) = (self.find(layer), &mut self.tracked) {
            tracked.layers_mut().remove(at);
        }
    }

    /// The index of a layer, for queries.
    ///
    /// # Errors
    /// If the layer is not tracked.
    pub fn on(&self, layer: Layer) -> Result<&LayerIndex, Error> {
        let untracked = |_| error!(NotFound, "{layer:?} has no index: call Spatial::track first");
        Ok(&self.layers()[self.find(layer).map_err(untracked)?])
    }

    /// The topmost sprite of the tracked layers that is drawn at a place in the world with an
    /// opacity of at least `alpha`, from 0 to 1. With 0, any part of its quad or mesh counts,
    /// except a clear border that was trimmed away. Screen layers are left out: ask
    /// [their own index](LayerIndex::pick), with a point of the screen.
    ///
    /// The opacity is the tinted image's. A material does not count, and a
    /// [target](crate::Target) counts as clear.
    pub fn pick(
        &self,
        place: glam::Vec2,
        alpha: f32,
        sprites: &SpriteStorage,
        assets: &Assets,
    ) -> Option<EntityId> {
        let in_world = self.layers().iter().filter(|index| !index.snapshot.layer.is_on_screen());
        in_world.rev().find_map(|layer| layer.pick(place, alpha, sprites, assets))
    }

    /// Keeps the sprites that have been despawned since the index was made out of its answers.
    pub(crate) fn forget_despawned(&mut self, packs: &Packs) {
        if let Some(tracked) = &mut self.tracked {
            tracked.forget_despawned(packs);
        }
    }

    fn layers(&self) -> &[LayerIndex] {
        self.tracked.as_ref().map_or(&[], |tracked| tracked.layers())
    }

    fn find(&self, layer: Layer) -> Result<usize, usize> {
        self.layers().binary_search_by_key(&layer, |index| index.snapshot.layer)
    }
}

impl std::fmt::Debug for Spatial {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_list().entries(self.layers()).finish()
    }
}

pub(crate) fn index(
    sprites: Sprites,
    (assets, invalid): (UniqueView<Assets>, UniqueView<Invalidation>),
    mut spatial: UniqueViewMut<Spatial>,
) {
    if let Some(tracked) = &mut spatial.tracked {
        tracked.update(&sprites, &assets, invalid.of_assets());
    }
}
