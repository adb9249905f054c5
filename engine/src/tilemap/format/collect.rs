//! Makes maps by inserting. `collect` sorts first, and each use of it adds a sort of its own to a
//! web build: about 3 kB gzipped.

use std::collections::BTreeMap;

/// Of equal keys, the last counts.
pub(super) fn map_of<K: Ord, V>(pairs: impl IntoIterator<Item = (K, V)>) -> BTreeMap<K, V> {
    let mut map = BTreeMap::new();
    map.extend(pairs);
    map
}
