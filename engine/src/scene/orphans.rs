//! Despawns children with their parents.

use shipyard::all_storages::AllStorages;
use shipyard::{EntitiesView, EntityId, IntoIter, View};

use super::Parent;

/// Despawns the descendants of despawned entities. The vectors are reused scratch buffers.
#[derive(Default)]
pub(crate) struct Orphans {
    /// (Parent's id as bits, child), sorted for binary search by parent.
    links: Vec<(u64, EntityId)>,
    doomed: Vec<EntityId>,
}

impl Orphans {
    pub fn despawn(&mut self, storages: &mut AllStorages) {
        if !Parent::any_made() {
            return;
        }
        let Self { links, doomed } = self;
        storages.run(|entities: EntitiesView, parents: View<Parent>| {
            let children = || parents.iter().with_id();
            let orphans = children().filter(|(_, parent)| !entities.is_alive(parent.get()));
            doomed.extend(orphans.map(|(child, _)| child));
            links.clear();
            if !doomed.is_empty() {
                links.extend(children().map(|(child, parent)| (parent.get().inner(), child)));
                links.sort_unstable_by_key(|(parent, child)| (*parent, child.inner()));
            }
        });
        while let Some(entity) = doomed.pop() {
            let first = links.partition_point(|(parent, _)| *parent < entity.inner());
            let children = links[first..].iter().take_while(|link| link.0 == entity.inner());
            doomed.extend(children.map(|(_, child)| child));
            storages.delete_entity(entity);
        }
    }
}
