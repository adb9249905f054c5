//! Brings Tiled's XML into the shape of its JSON. Values are checked here, where the line is known.

use quick_xml::Reader;
use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};
use serde_json::{Map, Value, json};

use crate::asset::format::{boolean, line_at, number, whole};
use crate::base::error::{Error, error};

const MAX_NESTING: usize = 64;
const MAX_ATTRIBUTES: usize = 128;

struct Element {
    tag: String,
    fields: Map<String, Value>,
    text: String,
}

/// The document's one element, which must be a `root`.
pub(super) fn to_json(text: &str, root: &str) -> Result<Value, Error> {
    let (mut reader, mut open) = (Reader::from_str(text), Vec::<Element>::new());
    reader.config_mut().expand_empty_elements = true;
    let mut document = None;
    loop {
        let start = reader.buffer_position() as usize;
        let mut step = || {
            let mut append = |more: &str| open.last_mut().map(|element| element.text += more);
            match reader.read_event().map_err(malformed)? {
                Event::Text(text) => _ = append(&text.xml10_content().map_err(malformed)?),
                Event::CData(text) => _ = append(&text.xml10_content().map_err(malformed)?),
                Event::GeneralRef(name) => {
                    let reference = format!("&{};", name.decode().map_err(malformed)?);
                    append(&unescape(&reference).map_err(malformed)?);
                }
                Event::Start(_) if open.len() == MAX_NESTING => {
                    return Err(error!(
                        Limit,
                        "elements nest deeper than the limit of {MAX_NESTING}"
                    ));
                }
                Event::Start(start) => {
                    let element = Element::new(&start)?;
                    if open.is_empty() && (element.tag != root || document.is_some()) {
                        let tag = element.tag;
                        return Err(error!(
                            Decode,
                            "a {root} is one <{root}>, and here is <{tag}>"
                        ));
                    }
                    open.push(element);
                }
                // The reader refuses an end that has no start.
                Event::End(_) => match (open.pop(), open.last_mut()) {
                    (Some(child), Some(parent)) => parent.adopt(child),
                    (root, _) => document = root.map(|root| Value::Object(root.fields)),
                },
                Event::Eof => {
                    let early = || error!(Decode, "the file ends before </{root}>");
                    return document.take().ok_or_else(early).map(Some);
                }
                _ => {}
            }
            Ok(None)
        };
        let place = |error: Error| error.within(format_args!("line {}", line_at(text, start)));
        if let Some(document) = step().map_err(place)? {
            return Ok(document);
        }
    }
}

fn malformed(cause: impl std::fmt::Display) -> Error {
    error!(Decode, "{cause}")
}

/// An attribute as the JSON has it.
fn typed(tag: &str, key: &str, text: &str) -> Result<Value, Error> {
    Ok(match (tag, key) {
        ("property" | "item" | "text", _) => text.into(),
        // The stated size of an image is not used, so any will do.
        ("image", _) => text.into(),
        ("object", "x" | "y" | "width" | "height")
        | (_, "opacity" | "rotation" | "offsetx" | "offsety" | "parallaxx" | "parallaxy")
        | (_, "parallaxoriginx" | "parallaxoriginy") => number(text)?.into(),
        ("layer" | "chunk" | "tileoffset" | "imagelayer" | "objectgroup", "x" | "y") => {
            number(text).and_then(whole::<i32>)?.into()
        }
        (_, "tileid") => number(text).and_then(whole::<i64>)?.into(),
        (_, "x" | "y" | "width" | "height" | "tilewidth" | "tileheight" | "hexsidelength")
        | (_, "firstgid" | "gid" | "margin" | "spacing" | "columns" | "duration")
        | ("tile" | "object", "id") => number(text).and_then(whole::<u32>)?.into(),
        (_, "visible" | "infinite" | "repeatx" | "repeaty") => match text.trim() {
            digit @ ("0" | "1") => (digit == "1").into(),
            word => boolean(word).ok_or_else(|| error!(Decode, "{word:?} is not 0 or 1"))?.into(),
        },
        (_, "points") => {
            let points = text.split_whitespace().map(|point| {
                let pair = point.split_once(',');
                let (x, y) = pair.ok_or_else(|| error!(Decode, "{point:?} is not x,y"))?;
                Ok(json!({ "x": number(x)?, "y": number(y)? }))
            });
            points.collect::<Result<_, Error>>()?
        }
        _ => text.into(),
    })
}

impl Element {
    fn new(start: &BytesStart) -> Result<Self, Error> {
        let tag = String::from_utf8_lossy(start.local_name().as_ref()).to_ascii_lowercase();
        let mut fields = Map::new();
        for attribute in start.attributes() {
            if fields.len() == MAX_ATTRIBUTES {
                return Err(error!(Limit, "<{tag}> has over {MAX_ATTRIBUTES} attributes"));
            }
            let attribute = attribute.map_err(malformed)?;
            let key = String::from_utf8_lossy(attribute.key.as_ref()).to_ascii_lowercase();
            let text = attribute.decode_and_unescape_value(start.decoder()).map_err(malformed)?;
            let value = typed(&tag, &key, &text);
            let value = value.map_err(|error| error.within(format_args!("{key} of <{tag}>")))?;
            fields.insert(key, value);
        }
        Ok(Self { tag, fields, text: String::new() })
    }

    fn adopt(&mut self, child: Self) {
        let Self { tag, mut fields, text } = child;
        match (&*self.tag, &*tag) {
            ("data" | "chunk", "tile") => {
                // The oldest encoding is read as CSV.
                self.text += &format!("{},", fields.get("gid").unwrap_or(&0.into()));
            }
            ("image", "data") => self.set("source", format!("data:;base64,{text}")),
            (_, "data") => {
                if !fields.contains_key("chunks") {
                    fields.insert("data".into(), text.into());
                }
                self.fields.append(&mut fields);
            }
            (_, "chunk") => {
                fields.insert("data".into(), text.into());
                self.push("chunks", fields);
            }
            ("tile", "objectgroup") | ("template", _) | (_, "tileoffset") => self.set(&tag, fields),
            (_, "layer" | "objectgroup" | "imagelayer" | "group") => {
                fields
                    .insert("type".into(), if tag == "layer" { "tilelayer" } else { &tag }.into());
                self.push("layers", fields);
            }
            (_, "tileset" | "tile" | "object") => self.push(&format!("{tag}s"), fields),
            (_, "frame") => self.push("animation", fields),
            (_, "property" | "item") => {
                fields.entry("value").or_insert(text.into());
                self.push(if tag == "item" { "items" } else { "properties" }, fields);
            }
            (_, "properties" | "animation") => self.fields.append(&mut fields),
            (_, "image") => {
                for (from, to) in [("source", "image"), ("trans", "transparentcolor")] {
                    self.fields.extend(fields.remove(from).map(|value| (to.into(), value)));
                }
            }
            (_, "ellipse" | "capsule" | "point") => self.set(&tag, true),
            (_, "polygon" | "polyline") => {
                self.set(&tag, fields.remove("points").unwrap_or_else(|| json!([])));
            }
            (_, "text") => self.set("text", json!({ "text": text })),
            // The rest is for the editor: Wang sets, terrains and its settings.
            _ => {}
        }
    }

    fn set(&mut self, key: &str, value: impl Into<Value>) {
        self.fields.insert(key.to_owned(), value.into());
    }

    fn push(&mut self, key: &str, fields: Map<String, Value>) {
        match self.fields.get_mut(key) {
            Some(Value::Array(items)) => items.push(fields.into()),
            _ => self.set(key, vec![Value::from(fields)]),
        }
    }
}
