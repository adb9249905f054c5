//! The binary form, version 3: blocks of a type, a length and little-endian fields.

use glam::IVec2;

use super::{Charset, Common, Description, Letter};
use crate::base::error::{Error, error};

/// `bytes` start after `BMF`.
pub(super) fn read(bytes: &[u8], font: &mut Description) -> Result<(), Error> {
    let Some((3, mut rest)) = bytes.split_first() else {
        return Err(error!(Decode, "only version 3 of binary BMFont is read"));
    };
    while let Some((&kind, after)) = rest.split_first() {
        let place = format!("byte {}: block {kind}", 3 + bytes.len() - rest.len());
        let split = after.split_first_chunk().and_then(|(length, after)| {
            after.split_at_checked(u32::from_le_bytes(*length) as usize)
        });
        let block;
        (block, rest) = split.ok_or_else(|| error!(Decode, "{place}: the file ends within it"))?;
        add_block(kind, block, font).map_err(|error| error.within(&place))?;
    }
    Ok(())
}

fn add_block(kind: u8, block: &[u8], font: &mut Description) -> Result<(), Error> {
    let word = |of: &[u8], at: usize| u16::from_le_bytes([of[at], of[at + 1]]);
    let long = |of: &[u8], at: usize| i32::from(word(of, at)) | i32::from(word(of, at + 2)) << 16;
    match (kind, block.len()) {
        (1, 14..) => {
            font.size = word(block, 0) as i16;
            // Writers count the bit for Unicode from either end.
            if block[2] & 0x42 == 0 {
                font.charset = Charset::numbered(block[3]);
            }
        }
        (2, 15..) => {
            let (packed, encoded) = (block[10] != 0, block[11] == Common::ENCODED);
            let (line, base) = (word(block, 0), word(block, 2) as i16);
            font.common = Some(Common { line, base, packed, encoded });
        }
        (3, _) => {
            let names = block.split(|&byte| byte == 0).filter(|name| !name.is_empty());
            font.pages =
                (0..=u8::MAX).zip(names.map(|n| String::from_utf8_lossy(n).into())).collect();
        }
        (4, length) if length % 20 == 0 => {
            for letter in block.chunks_exact(20) {
                let pair = |at| IVec2::new(word(letter, at).into(), word(letter, at + 2).into());
                font.add_letter(Letter {
                    id: long(letter, 0),
                    origin: pair(4),
                    size: pair(8),
                    offset: pair(12).map(|number| (number as i16).into()),
                    advance: (word(letter, 16) as i16).into(),
                    page: letter[18].into(),
                    channel: letter[19],
                })?;
            }
        }
        (5, length) if length % 10 == 0 => {
            for pair in block.chunks_exact(10) {
                font.add_pair(long(pair, 0), long(pair, 4), word(pair, 8) as i16)?;
            }
        }
        (1..=5, length) => return Err(error!(Decode, "it cannot be {length} bytes long")),
        _ => font.repairs.note(format_args!("a block of the unknown type {kind} is left out")),
    }
    Ok(())
}
