//! The tile ids of a layer or a chunk, in each of Tiled's encodings.

use std::borrow::Cow;
use std::io::Read;

use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;
use flate2::read::{GzDecoder, ZlibDecoder};
use glam::UVec2;

use super::schema::{Data, Layer};
use crate::base::error::{Error, error};

/// One id for each cell of a checked `size`, row by row.
pub(super) fn ids<'a>(
    layer: &Layer,
    data: Option<&'a Data>,
    size: UVec2,
) -> Result<Cow<'a, [u32]>, Error> {
    let (UVec2 { x, y }, count) = (size, size.element_product() as usize);
    let ids: Cow<[u32]> = match (data, layer.encoding.as_deref()) {
        (None, _) => Cow::default(),
        (Some(Data::Ids(ids)), _) => ids.into(),
        (Some(Data::Text(text)), None | Some("csv")) => csv(text)?.into(),
        (Some(Data::Text(text)), Some("base64")) => {
            base64(text, layer.compression.as_deref().unwrap_or(""), count)?.into()
        }
        (_, Some(other)) => return Err(error!(Decode, "{other:?} is not csv or base64")),
    };
    if ids.len() != count {
        let found = if ids.len() > count { "more".to_owned() } else { ids.len().to_string() };
        return Err(error!(Decode, "{x}x{y} cells need {count} tile ids, and it has {found}"));
    }
    Ok(ids)
}

fn csv(text: &str) -> Result<Vec<u32>, Error> {
    let fields = text.trim().split_terminator(',').map(str::trim).zip(1..);
    let wrong = |field: &str, place: u64| {
        let field: String = field.chars().take(40).collect();
        error!(Decode, "value {place} is {field:?}, which is not a tile id")
    };
    fields.map(|(field, place)| field.parse().map_err(|_| wrong(field, place))).collect()
}

/// Reads no further than one id past `count`, however much the data would unpack to.
fn base64(text: &str, compression: &str, count: usize) -> Result<Vec<u32>, Error> {
    let packed = BASE64_STANDARD.decode(String::from_iter(text.split_ascii_whitespace()));
    let packed = packed.map_err(|cause| error!(Decode, "its data is not base64: {cause}"))?;
    let broken = |cause: &dyn std::fmt::Display| {
        error!(Decode, "its {compression} data cannot be unpacked: {cause}")
    };
    let unpacked: Box<dyn Read> = match compression {
        "" => Box::new(&packed[..]),
        "gzip" => Box::new(GzDecoder::new(&packed[..])),
        "zlib" => Box::new(ZlibDecoder::new(&packed[..])),
        #[cfg(feature = "zstd")]
        "zstd" => Box::new(
            ruzstd::decoding::StreamingDecoder::new(&packed[..]).map_err(|cause| broken(&cause))?,
        ),
        #[cfg(not(feature = "zstd"))]
        "zstd" => return Err(broken(&"enable the `zstd` feature of bowsprite")),
        other => return Err(error!(Decode, "{other:?} is not gzip, zlib or zstd")),
    };
    let mut bytes = Vec::new();
    unpacked.take(4 * count as u64 + 4).read_to_end(&mut bytes).map_err(|cause| broken(&cause))?;
    let (words, rest) = bytes.as_chunks();
    if !rest.is_empty() {
        return Err(error!(Decode, "its {} bytes are not whole tile ids", bytes.len()));
    }
    Ok(words.iter().map(|&word| u32::from_le_bytes(word)).collect())
}
