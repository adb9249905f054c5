//! Finds sprites by place. The index is a copy, so a system can read it while it moves the sprites.
//!
//! It is brought up to date from the packs' dirty masks, which it leaves as they are, and it holds
//! places in the world as of the latest step: never interpolated or snapped.

mod grid;
mod hit;
mod index;
mod query;

use shipyard::{EntityId, Unique, UniqueView, UniqueViewMut};

pub use query::{Found, LayerIndex};

use self::index::{PackIndex, Scratch};
use crate::asset::Assets;
use crate::base::error::{Error, error};
use crate::pack::Packs;
use crate::pipeline::cull::Culler;
use crate::pipeline::invalidation::Invalidation;
use crate::pipeline::transform::Transforms;
use crate::scene::{Layer, PackTag, SpriteStorage, Sprites};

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
    /// In painting order.
    layers: Vec<LayerIndex>,
    scratch: Scratch,
    /// Registered by [`Self::track`], so that a program which tracks nothing does not link it.
    update: Option<Update>,
}

type Update = fn(&mut Spatial, &SpriteStorage, &Assets, &Invalidation, &Transforms);

impl Spatial {
    /// Indexes a layer from the next frame on. In a step, that costs about as much as sorting the
    /// sprites that changed.
    pub fn track(&mut self, layer: Layer) {
        self.update = Some(update);
        if let Err(at) = self.find(layer) {
            self.layers.insert(at, LayerIndex { layer, packs: Vec::new() });
        }
    }

    /// Stops indexing a layer, and frees the memory.
    pub fn forget(&mut self, layer: Layer) {
        self.layers.retain(|index| index.layer != layer);
    }

    /// The index of a layer, for queries.
    ///
    /// # Errors
    /// If the layer is not tracked.
    pub fn on(&self, layer: Layer) -> Result<&LayerIndex, Error> {
        let untracked = |_| error!(NotFound, "{layer:?} has no index: call Spatial::track first");
        Ok(&self.layers[self.find(layer).map_err(untracked)?])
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
        let in_world = self.layers.iter().filter(|index| !index.layer.is_on_screen());
        in_world.rev().find_map(|layer| layer.pick(place, alpha, sprites, assets))
    }

    /// Keeps the sprites that have been despawned since the index was made out of its answers.
    pub(crate) fn forget_despawned(&mut self, packs: &Packs) {
        for LayerIndex { layer, packs: indices } in &mut self.layers {
            for (_, pack) in packs.with_tags(PackTag::all_of(*layer)) {
                let own = indices.iter_mut().find(|own| own.tag.0 == pack.tag());
                own.into_iter().for_each(|own| own.index.forget_despawned(packs, pack));
            }
        }
    }

    fn find(&self, layer: Layer) -> Result<usize, usize> {
        self.layers.binary_search_by_key(&layer, |index| index.layer)
    }
}

impl std::fmt::Debug for Spatial {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_list().entries(&self.layers).finish()
    }
}

pub(crate) fn index(
    sprites: Sprites,
    (assets, invalid): (UniqueView<Assets>, UniqueView<Invalidation>),
    transforms: UniqueView<Transforms>,
    mut spatial: UniqueViewMut<Spatial>,
) {
    if let Some(update) = spatial.update {
        update(&mut spatial, &sprites, &assets, &invalid, &transforms);
    }
}

fn update(
    Spatial { layers, scratch, .. }: &mut Spatial,
    sprites: &SpriteStorage,
    assets: &Assets,
    invalid: &Invalidation,
    transforms: &Transforms,
) {
    for LayerIndex { layer, packs } in layers.iter_mut() {
        for (id, pack) in sprites.packs.with_tags(PackTag::all_of(*layer)) {
            let tag = PackTag(pack.tag());
            let known = packs.iter().position(|own| own.tag == tag);
            if known.is_none() {
                packs.push(PackIndex::new(tag));
            }
            let at = known.unwrap_or(packs.len() - 1);
            let culler =
                Culler::new(transforms.world(id, &sprites.packs), transforms.subtrees(id), assets);
            packs[at].update(
                &sprites.packs,
                &culler,
                known.is_none() || invalid.of_assets(),
                scratch,
            );
        }
        packs.sort_unstable_by_key(|own| (own.registered, own.tag.0));
    }
}
