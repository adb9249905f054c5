//! What the ids of a font's letters stand for.

use encoding_rs::{Encoding, WINDOWS_1252};

#[derive(Clone, Copy, Default)]
pub(super) enum Charset {
    /// Also used for the ANSI code page, which mostly matches the first 256 code points.
    #[default]
    Unicode,
    /// A code page with a byte for each letter.
    Bytes(&'static Encoding),
    /// A code page of which only ASCII is known here.
    Other,
}

/// Windows's character sets: the name in a text or XML font, the number in a binary one, and the
/// encoding if it has a byte for each letter.
static CODE_PAGES: [(&str, u8, Option<&Encoding>); 16] = [
    ("MAC", 77, Some(&encoding_rs::MACINTOSH_INIT)),
    ("SHIFTJIS", 128, None),
    ("HANGUL", 129, None),
    ("JOHAB", 130, None),
    ("GB2312", 134, None),
    ("CHINESEBIG5", 136, None),
    ("GREEK", 161, Some(&encoding_rs::WINDOWS_1253_INIT)),
    ("TURKISH", 162, Some(&encoding_rs::WINDOWS_1254_INIT)),
    ("VIETNAMESE", 163, Some(&encoding_rs::WINDOWS_1258_INIT)),
    ("HEBREW", 177, Some(&encoding_rs::WINDOWS_1255_INIT)),
    ("ARABIC", 178, Some(&encoding_rs::WINDOWS_1256_INIT)),
    ("BALTIC", 186, Some(&encoding_rs::WINDOWS_1257_INIT)),
    ("RUSSIAN", 204, Some(&encoding_rs::WINDOWS_1251_INIT)),
    ("THAI", 222, Some(&encoding_rs::WINDOWS_874_INIT)),
    ("EASTEUROPE", 238, Some(&encoding_rs::WINDOWS_1250_INIT)),
    ("OEM", 255, None),
];

impl Charset {
    pub fn named(name: &str) -> Self {
        Self::find(|own, _| own.eq_ignore_ascii_case(name))
    }

    pub fn numbered(number: u8) -> Self {
        Self::find(|_, own| own == number)
    }

    fn find(is_meant: impl Fn(&str, u8) -> bool) -> Self {
        let found = CODE_PAGES.iter().find(|&&(name, number, _)| is_meant(name, number));
        found.map_or(Self::Unicode, |&(.., encoding)| encoding.map_or(Self::Other, Self::Bytes))
    }

    pub fn character(self, id: i32) -> Option<char> {
        let decode = |encoding: &'static Encoding| {
            encoding.decode_without_bom_handling(&[id as u8]).0.chars().next()
        };
        match (self, id) {
            // Unicode has only controls here, where the ANSI code page has the euro and curly quotes.
            (Self::Unicode, 0x80..0xa0) => decode(WINDOWS_1252),
            (Self::Bytes(encoding), 0x80..0x100) => decode(encoding),
            (Self::Other, 0x80..) => None,
            _ => char::from_u32(id as u32),
        }
    }
}
