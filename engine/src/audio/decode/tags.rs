//! Strips the ID3 and APE tags that music libraries put around a file of any format. They are not
//! parsed, so a malformed one does no harm, and cover art is never mistaken for sound.

/// Without ID3v2 tags, and the zeros that pad them.
pub(super) fn without_leading(mut bytes: &[u8]) -> &[u8] {
    // The header: "ID3", two bytes of version, the flags, and the size in four digits of 7 bits.
    while let Some((&[b'I', b'D', b'3', _, _, flags, size @ ..], rest)) =
        bytes.split_first_chunk::<10>()
    {
        let size = size.iter().fold(0, |size, digit| size << 7 | usize::from(digit & 0x7f));
        let footer = if flags & 0x10 != 0 { 10 } else { 0 };
        let rest = rest.get(size + footer..).unwrap_or_default();
        bytes = &rest[rest.iter().take_while(|&&byte| byte == 0).count()..];
    }
    bytes
}

/// Without ID3v1 and APE tags.
pub(super) fn without_trailing(mut bytes: &[u8]) -> &[u8] {
    loop {
        bytes = match (bytes.split_last_chunk::<128>(), bytes.last_chunk::<32>()) {
            (_, Some(footer)) if footer.starts_with(b"APETAGEX") => {
                // The size counts the footer, and not the header that the top bit of the flags adds.
                let size = u32::from_le_bytes([footer[12], footer[13], footer[14], footer[15]]);
                let header = if footer[23] & 0x80 != 0 { 32 } else { 0 };
                let rest = bytes.len().checked_sub((size as usize).max(32).saturating_add(header));
                &bytes[..rest.unwrap_or(bytes.len() - 32)]
            }
            (Some((rest, tag)), _) if tag.starts_with(b"TAG") => rest,
            _ => return bytes,
        };
    }
}
