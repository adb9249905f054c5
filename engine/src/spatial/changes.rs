//! Splits a layer's sprites into those that change and those that do not, so that only the first
//! are indexed again.
//!
//! A sprite that changes becomes *dynamic*, and the others are *settled*. Amortisation: once the
//! needless re-indexing of dynamic sprites adds up to half the layer, those at rest settle again.

use super::Slot;

/// A bit for each slot. Those past the end are clear.
#[inline(always)]
pub(super) fn has_bit(bits: &[u64], slot: Slot) -> bool {
    bits.get(slot as usize / 64).is_some_and(|word| word >> (slot % 64) & 1 != 0)
}

#[inline]
pub(super) fn set_bit(bits: &mut [u64], slot: Slot, on: bool) {
    let word = &mut bits[slot as usize / 64];
    *word = *word & !(1 << (slot % 64)) | u64::from(on) << (slot % 64);
}

/// What an update has invalidated. Each includes those before it.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Stale {
    #[default]
    Nothing,
    /// Dynamic sprites have changed.
    Dynamic,
    /// More sprites have become dynamic.
    Split,
    /// Sprites have settled.
    Settled,
}

#[derive(Default)]
pub(super) struct Changes {
    /// A bit for each slot.
    pub dynamic: Vec<u64>,
    dynamic_count: usize,
    /// The slots that changed in this update, as (word, bits).
    recent: Vec<(usize, u64)>,
    /// How many unchanged sprites would have been indexed again since the last settling.
    waste: usize,
    /// What this update invalidates whatever its slots are.
    forced: Stale,
}

impl Changes {
    pub fn reset(&mut self, slots: usize) {
        self.dynamic.resize(slots / 64, 0);
        self.recent.clear();
        self.recent.reserve(slots / 64);
        self.forced = Stale::Settled;
    }

    pub fn force(&mut self, stale: Stale) {
        self.forced = self.forced.max(stale);
    }

    #[inline]
    pub fn mark(&mut self, word: usize, bits: u64) {
        if bits != 0 {
            self.recent.push((word, bits));
        }
    }

    pub fn mark_slot(&mut self, slot: Slot) {
        self.mark(slot as usize / 64, 1 << (slot % 64));
    }

    /// Ends an update of `rows` rows. `carried` children are dynamic only through an ancestor.
    pub fn commit(&mut self, rows: usize, carried: usize) -> Stale {
        let forced = std::mem::take(&mut self.forced);
        if self.recent.is_empty() && forced == Stale::Nothing {
            return Stale::Nothing;
        }
        let before = self.dynamic_count;
        let changed = self.apply();
        // Whether a carried child has really moved is not known, so each counts a little.
        self.waste += self.dynamic_count.saturating_sub(changed) + carried / 8;
        let mut stale = if self.dynamic_count > before { Stale::Split } else { Stale::Dynamic };
        if forced == Stale::Settled || 2 * self.waste > rows {
            self.dynamic.fill(0);
            (self.dynamic_count, self.waste, stale) = (0, 0, Stale::Settled);
            self.apply();
        }
        self.recent.clear();
        stale.max(forced)
    }

    /// Makes the recent slots dynamic, and counts them.
    fn apply(&mut self) -> usize {
        let count = |bits: u64| if bits == u64::MAX { 64 } else { bits.count_ones() as usize };
        let mut changed = 0;
        for &(word, bits) in &self.recent {
            let new = bits & !self.dynamic[word];
            if new != 0 {
                self.dynamic[word] |= new;
                self.dynamic_count += count(new);
            }
            changed += count(bits);
        }
        changed
    }
}
