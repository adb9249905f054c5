//! Makes maps by inserting. `collect` sorts first, and each use of it adds a sort of its own to a
//! web build: about 3 kB gzipped.

use std::collections::BTreeMap;

use crate::error::Error;

/// Of equal keys, the last counts.
pub(super) fn map_of<K: Ord, V>(pairs: impl IntoIterator<Item = (K, V)>) -> BTreeMap<K, V> {
    let mut map = BTreeMap::new();
    map.extend(pairs);
    map
}

pub(super) fn try_map_of<K: Ord, V>(
    pairs: impl Iterator<Item = Result<(K, V), Error>>,
) -> Result<BTreeMap<K, V>, Error> {
    pairs.collect::<Result<Vec<_>, _>>().map(map_of)
}
