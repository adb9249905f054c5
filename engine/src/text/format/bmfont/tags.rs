//! The text and XML forms, which have the same tags and fields.

use std::borrow::Cow;

use glam::IVec2;
use quick_xml::Reader;
use quick_xml::events::Event;

use super::{Charset, Common, Description, Letter};
use crate::asset::format::{Lines, number, whole};
use crate::base::error::{Error, error};

pub(super) fn read(bytes: &[u8], font: &mut Description) -> Result<(), Error> {
    // Not strictly, since BMFont writes the name of the face, which is not used, in a code page.
    let text = encoding_rs::UTF_8.decode(bytes).0;
    if text.trim_start().starts_with('<') {
        return read_xml(&text, font);
    }
    for (index, line) in text.replace("\r\n", "\n").split(['\n', '\r']).enumerate() {
        let (tag, rest) = line.trim().split_once(char::is_whitespace).unwrap_or((line, ""));
        let added = add(tag, &Fields::of_line(rest), font, || index + 1);
        added.map_err(|error| error.within(format_args!("line {}", index + 1)))?;
    }
    Ok(())
}

fn read_xml(text: &str, font: &mut Description) -> Result<(), Error> {
    let (mut reader, mut depth, mut lines) = (Reader::from_str(text), 0, Lines::new(text));
    loop {
        let start = reader.buffer_position() as usize;
        let mut step = || {
            let event = reader.read_event().map_err(|cause| error!(Decode, "{cause}"))?;
            depth += i64::from(matches!(event, Event::Start(_)));
            match event {
                Event::Start(element) | Event::Empty(element) => {
                    let fields = Fields::of_element(&element)?;
                    add(
                        &String::from_utf8_lossy(element.local_name().as_ref()),
                        &fields,
                        font,
                        || lines.at(start),
                    )?;
                }
                Event::End(_) => depth -= 1,
                Event::Eof if depth > 0 => {
                    return Err(error!(Decode, "the file ends before </font>"));
                }
                Event::Eof => return Ok(true),
                _ => {}
            }
            Ok(false)
        };
        if step().map_err(|error| error.within(format_args!("line {}", lines.at(start))))? {
            return Ok(());
        }
    }
}

fn add(
    tag: &str,
    fields: &Fields,
    font: &mut Description,
    line: impl FnOnce() -> usize,
) -> Result<(), Error> {
    match tag.to_ascii_lowercase().as_str() {
        "info" => {
            font.size = fields.or("size", 0)?;
            let charset = Charset::named(fields.text("charset").unwrap_or(""));
            if !matches!(charset, Charset::Unicode) && fields.or("unicode", 0u8)? == 0 {
                font.charset = charset;
            }
        }
        "common" => {
            font.common = Some(Common {
                line: fields.get("lineHeight")?,
                base: fields.get("base")?,
                packed: fields.or("packed", 0u8)? != 0,
                encoded: fields.or("alphaChnl", 0)? == Common::ENCODED,
            });
        }
        "page" => _ = font.pages.insert(fields.or("id", 0)?, fields.required("file")?.into()),
        "distancefield" if fields.text("fieldType") != Some("none") => {
            let range = fields.required("distanceRange").and_then(number)?;
            if !(0.001..=1024.0).contains(&range) {
                return Err(error!(Decode, "a distance field cannot have a range of {range}"));
            }
            font.field = Some(range as f32);
        }
        "char" => match fields.letter() {
            Ok(letter) => font.add_letter(letter)?,
            Err(fault) => font.leave_out("a letter", fault.within(format_args!("line {}", line()))),
        },
        "kerning" => match fields.kerning() {
            Ok((first, second, amount)) => font.add_pair(first, second, amount)?,
            Err(fault) => {
                font.leave_out("a kerning pair", fault.within(format_args!("line {}", line())))
            }
        },
        _ => {}
    }
    Ok(())
}

struct Fields<'a>(Vec<(&'a [u8], Cow<'a, str>)>);

impl<'a> Fields<'a> {
    /// Nothing is escaped, so a quoted value ends at a quote that ends a word: `letter="""`.
    fn of_line(mut rest: &'a str) -> Self {
        let mut fields = Vec::new();
        while let Some((before, after)) = rest.split_once('=') {
            let (value, after) = (after.trim_start().strip_prefix('"'), after.trim_start());
            let (value, after) = match value {
                Some(quoted) => {
                    let ends_word =
                        |at: usize| quoted[at + 1..].chars().take(1).all(char::is_whitespace);
                    let end = quoted.match_indices('"').find(|&(at, _)| ends_word(at));
                    end.map_or((quoted, ""), |(at, _)| (&quoted[..at], &quoted[at + 1..]))
                }
                None => after.split_once(char::is_whitespace).unwrap_or((after, "")),
            };
            let key = before.split_whitespace().next_back().unwrap_or("");
            fields.push((key.as_bytes(), value.into()));
            rest = after;
        }
        Self(fields)
    }

    fn of_element(element: &'a quick_xml::events::BytesStart) -> Result<Self, Error> {
        let (mut attributes, mut fields) = (element.attributes(), Vec::new());
        for attribute in attributes.with_checks(false) {
            let attribute = attribute.map_err(|cause| error!(Decode, "{cause}"))?;
            // Some tools write `letter="&"`, which is not used.
            let raw = || String::from_utf8_lossy(&attribute.value).into_owned().into();
            let value = attribute.decode_and_unescape_value(element.decoder());
            fields.push((attribute.key.into_inner(), value.unwrap_or_else(|_| raw())));
        }
        Ok(Self(fields))
    }

    fn text(&self, key: &str) -> Option<&str> {
        let mut fields = self.0.iter();
        fields.find_map(|(own, value)| own.eq_ignore_ascii_case(key.as_bytes()).then_some(&**value))
    }

    fn required(&self, key: &str) -> Result<&str, Error> {
        self.text(key).ok_or_else(|| error!(Decode, "there is no `{key}`"))
    }

    /// Some tools write fractions of a pixel.
    fn get<T: TryFrom<i64>>(&self, key: &str) -> Result<T, Error> {
        let value = number(self.required(key)?).and_then(|number| whole(number.round()));
        value.map_err(|error| error.within(key))
    }

    fn letter(&self) -> Result<Letter, Error> {
        Ok(Letter {
            id: self.id("id")?,
            origin: self.pair("x", "y")?,
            size: self.pair("width", "height")?,
            offset: self.pair("xoffset", "yoffset")?,
            advance: self.get("xadvance")?,
            page: self.or("page", 0)?,
            channel: self.or("chnl", 0i64)?.try_into().unwrap_or(0),
        })
    }

    fn kerning(&self) -> Result<(i32, i32, i16), Error> {
        Ok((self.id("first")?, self.id("second")?, self.get("amount")?))
    }

    /// The id -1 is also written as unsigned.
    fn id(&self, key: &str) -> Result<i32, Error> {
        Ok(self.get::<i64>(key)?.try_into().unwrap_or(-1))
    }

    fn pair(&self, x: &str, y: &str) -> Result<IVec2, Error> {
        Ok(IVec2::new(self.get(x)?, self.get(y)?))
    }

    fn or<T: TryFrom<i64>>(&self, key: &str, default: T) -> Result<T, Error> {
        self.text(key).map_or(Ok(default), |_| self.get(key))
    }
}
