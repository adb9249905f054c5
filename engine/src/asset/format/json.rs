//! The pieces that the JSON formats share. Their errors come out with a line and a column.

use std::fmt;
use std::marker::PhantomData;

use glam::{DVec2, IVec2, UVec2};
use serde::de::{self, Deserializer, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Serialize, Serializer};

use crate::asset::Atlas;
use crate::base::error::{Error, error};

pub(crate) fn parse<'a, T: Deserialize<'a>>(text: &'a str) -> Result<T, Error> {
    serde_json::from_str(text).map_err(|cause| error!(Decode, "{cause}"))
}

/// A finite number, which exporters also write in a string.
#[derive(Clone, Copy, Serialize)]
pub(super) struct Number(pub f64);

impl<'de> Deserialize<'de> for Number {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Lenient;
        impl Visitor<'_> for Lenient {
            type Value = f64;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("a number")
            }

            fn visit_f64<E>(self, number: f64) -> Result<f64, E> {
                Ok(number)
            }

            fn visit_i64<E>(self, number: i64) -> Result<f64, E> {
                Ok(number as f64)
            }

            fn visit_u64<E>(self, number: u64) -> Result<f64, E> {
                Ok(number as f64)
            }

            fn visit_str<E: de::Error>(self, text: &str) -> Result<f64, E> {
                super::number(text).map_err(E::custom)
            }
        }
        deserializer.deserialize_any(Lenient).map(Self)
    }
}

/// An integer, however it is spelled: `2`, `2.0` or `"2"`.
#[derive(Clone, Copy, Default, Serialize)]
pub(crate) struct Whole<T>(pub T);

impl<'de, T: TryFrom<i64>> Deserialize<'de> for Whole<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Number(number) = Number::deserialize(deserializer)?;
        super::whole(number).map(Self).map_err(de::Error::custom)
    }
}

#[derive(Clone, Copy, Deserialize)]
#[serde(expecting = "an object with x, y, w and h")]
pub(super) struct Bounds {
    x: Number,
    y: Number,
    w: Number,
    h: Number,
}

impl Bounds {
    /// The origin and the size, in whole pixels. A negative side is 0.
    pub fn parts(self) -> (IVec2, UVec2) {
        let (origin, size) = (DVec2::new(self.x.0, self.y.0), DVec2::new(self.w.0, self.h.0));
        (origin.round().as_ivec2(), size.round().as_uvec2())
    }
}

/// The members of an object in the file's order, repeated keys included, or the items of an array,
/// which have no key. There are no more than an atlas can have frames.
pub(crate) struct Members<T>(pub Vec<(Option<String>, T)>);

impl<T> Default for Members<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> Members<T> {
    /// An item of an array is named by its place.
    pub fn named(self) -> impl Iterator<Item = (String, T)> {
        let members = self.0.into_iter().enumerate();
        members.map(|(i, (key, value))| (key.unwrap_or_else(|| i.to_string()), value))
    }

    fn gather<E: de::Error>(
        mut next: impl FnMut() -> Result<Option<(Option<String>, T)>, E>,
    ) -> Result<Self, E> {
        let mut members = Vec::new();
        while let Some(member) = next()? {
            Atlas::check_frame_count(members.len() + 1).map_err(E::custom)?;
            members.push(member);
        }
        Ok(Self(members))
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Members<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Either<T>(PhantomData<T>);
        impl<'de, T: Deserialize<'de>> Visitor<'de> for Either<T> {
            type Value = Members<T>;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("an object or an array")
            }

            fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Members<T>, A::Error> {
                Members::gather(|| Ok(map.next_entry()?.map(|(key, value)| (Some(key), value))))
            }

            fn visit_seq<A: SeqAccess<'de>>(self, mut seq: A) -> Result<Members<T>, A::Error> {
                Members::gather(|| Ok(seq.next_element()?.map(|value| (None, value))))
            }
        }
        deserializer.deserialize_any(Either(PhantomData))
    }
}

impl<T: Serialize> Serialize for Members<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer
            .collect_map(self.0.iter().map(|(key, value)| (key.as_deref().unwrap_or(""), value)))
    }
}
