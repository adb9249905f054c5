//! Reads emitter files.

use std::path::Path;

use serde::Deserialize;

use super::Emission;
use super::spelling::Version;
use crate::asset::files::Files;
use crate::asset::format::{json, text};
use crate::base::error::{Error, error};

const MAX_BYTES: usize = 1 << 20;

pub(super) fn decode(bytes: &[u8]) -> Result<Emission, Error> {
    /// It is read first, so that a later version is refused for what it is, and not for a new field.
    #[derive(Deserialize)]
    #[serde(expecting = "an emitter, which is an object")]
    struct Heading {
        version: Option<Version>,
    }
    if bytes.len() > MAX_BYTES {
        let length = bytes.len();
        return Err(error!(
            Limit,
            "{length} bytes are over the limit of {MAX_BYTES} in an emitter"
        ));
    }
    let text = text(bytes)?;
    // serde would read the items of a list as the fields, in their order.
    if text.trim_start().starts_with('[') {
        return Err(error!(Decode, "it is a list, and an emitter file is one object"));
    }
    if json::parse::<Heading>(&text)?.version.is_none() {
        return Err(error!(Decode, "it is no emitter file: it lacks `\"version\": 1`"));
    }
    let emission: Emission = json::parse(&text)?;
    emission.check().map(|()| emission)
}

pub(super) fn read(files: &dyn Files, path: &Path) -> Result<Emission, Error> {
    decode(&files.read(path)?).map_err(|error| error.within(path.display()))
}
