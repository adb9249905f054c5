//! Gives equal values one index.

/// A hash index into a list of values that the caller keeps, with linear probing. Values are words
/// and are compared by their bits.
#[derive(Default)]
pub(crate) struct Interner {
    /// An index plus 1, or 0. At most half are taken.
    slots: Vec<u32>,
}

impl Interner {
    /// Forgets all values, and makes room for `capacity` of them.
    pub fn reset(&mut self, capacity: usize) {
        self.slots.clear();
        self.slots.resize((2 * capacity).next_power_of_two(), 0);
    }

    /// How many values it has room for.
    pub fn capacity(&self) -> usize {
        self.slots.len() / 2
    }

    /// The index of `value` among `values`, to which it is appended if it is new. `None` if there is
    /// no room for it.
    #[inline]
    pub fn intern<const N: usize>(
        &mut self,
        values: &mut Vec<[u32; N]>,
        value: &[u32; N],
    ) -> Option<usize> {
        // Independent products, so that the multiplications overlap.
        let terms = value.iter().zip(0..).map(|(&word, i): (_, u32)| {
            u64::from(word).wrapping_mul(0x9e37_79b9_7f4a_7c15u64.rotate_left(5 * i) | 1)
        });
        let sum = terms.fold(0, u64::wrapping_add);
        let mut at = ((sum ^ sum >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9) >> 32) as usize;
        let (mask, is_full) = (self.slots.len().checked_sub(1)?, values.len() >= self.capacity());
        loop {
            let slot = &mut self.slots[at & mask];
            match (*slot as usize).checked_sub(1) {
                Some(index) if values[index] == *value => return Some(index),
                Some(_) => at += 1,
                None if is_full => return None,
                None => {
                    values.push(*value);
                    *slot = values.len() as u32;
                    return Some(values.len() - 1);
                }
            }
        }
    }

    /// As [`Self::intern`], doubling the room if there is none.
    #[inline]
    pub fn intern_growing<const N: usize>(
        &mut self,
        values: &mut Vec<[u32; N]>,
        value: &[u32; N],
    ) -> usize {
        loop {
            if let Some(index) = self.intern(values, value) {
                return index;
            }
            self.reset(2 * values.len().max(32));
            let old = std::mem::replace(values, Vec::with_capacity(self.capacity()));
            old.iter().for_each(|own| _ = self.intern(values, own));
        }
    }
}
