//! Frees the atlases of the maps that have been dropped, once nothing else shows them.

use shipyard::{EntityId, IntoIter, UniqueView, UniqueViewMut, View, World};

use crate::asset::{Assets, AtlasId};
use crate::error::Error;
use crate::scene::fields::ATLAS;
use crate::scene::{Canvas, SpriteStorage, Sprites};
use crate::tilemap::Tilemap;

pub(crate) fn free_unused_tilesets(world: &World) -> Result<(), Error> {
    let mut assets = world.borrow::<UniqueViewMut<Assets>>()?;
    if !assets.loans.iter().any(|loan| loan.is_returned()) {
        return Ok(());
    }
    let (sprites, maps, canvas) = world.borrow::<(Sprites, View<Tilemap>, UniqueView<Canvas>)>()?;
    for place in (0..assets.loans.len()).rev() {
        let loan = &mut assets.loans[place];
        if !loan.is_returned() {
            continue;
        }
        let atlas = loan.atlas;
        // The sprites are searched again only when the one that was found lets go.
        let shows = |user: &EntityId| sprites.packs.column(ATLAS).get(*user) == Some(&atlas.into());
        loan.user = loan.user.filter(shows).or_else(|| last_user(&sprites, atlas));
        let mut kinds = maps.iter().flat_map(|map| &map.kinds);
        let mut layers = canvas.layers.iter();
        let is_used = loan.user.is_some()
            || kinds.any(|kind| kind.frame().atlas() == atlas)
            || layers.any(|calls| {
                calls.items.iter().any(|item| item.atlas == atlas)
                    || calls.instances.iter().any(|instance| instance.atlas == atlas)
            });
        if !is_used {
            assets.remove(atlas)?;
        }
    }
    Ok(())
}

/// From the back, since the youngest is likely to last the longest.
fn last_user(sprites: &SpriteStorage, atlas: AtlasId) -> Option<EntityId> {
    sprites.packs.all().iter().find_map(|pack| {
        let mut rows = pack.column(ATLAS).iter().enumerate();
        let (row, _) = rows.rfind(|&(row, own)| own.id() == atlas && !pack.is_dead(row))?;
        Some(sprites.packs.entity(pack.entities()[row]))
    })
}
