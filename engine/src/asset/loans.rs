//! Atlases that a loaded map holds, so that they can be freed once it has been dropped.

use std::sync::{Arc, Weak};

use shipyard::EntityId;

use super::{Assets, AtlasId};

/// What the holder keeps, for as long as it lives.
pub(crate) struct Receipt(#[expect(dead_code, reason = "it is only counted")] Arc<()>);

pub(crate) struct Loan {
    holder: Weak<()>,
    pub atlas: AtlasId,
    /// A sprite that was last seen to show the atlas.
    pub user: Option<EntityId>,
}

impl Loan {
    pub fn is_returned(&self) -> bool {
        self.holder.strong_count() == 0
    }
}

impl Assets {
    pub(crate) fn lend(&mut self, atlases: &[AtlasId]) -> Receipt {
        let receipt = Arc::new(());
        let loan = |&atlas| Loan { holder: Arc::downgrade(&receipt), atlas, user: None };
        self.loans.extend(atlases.iter().map(loan));
        Receipt(receipt)
    }

    /// Makes an atlas that came with a [map](crate::Tilemap::atlases) last until it is
    /// [removed](Assets::remove), as any other does.
    pub fn keep(&mut self, atlas: AtlasId) {
        self.loans.retain(|loan| loan.atlas != atlas);
    }
}
