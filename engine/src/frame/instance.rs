//! How the properties of instanced sprites lie in buffers.

use std::mem::offset_of;

use bytemuck::{Pod, Zeroable};
use glam::Vec2;

use super::{BufferId, Owner, Part};
use crate::asset::{Look, Placement};
use crate::math::Color;

/// A property of an instance, in the order of the shader's inputs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Attribute {
    Position,
    Look,
    Scale,
    Rotation,
    Tint,
    Pivot,
    Custom,
    /// A number in a column. A record has a [`Coat`](super::Coat) in its key.
    Flash,
}

impl Attribute {
    pub const ALL: [Self; 8] = {
        use Attribute::*;
        [Position, Look, Scale, Rotation, Tint, Pivot, Custom, Flash]
    };

    /// In bytes.
    pub const fn width(self) -> usize {
        match self {
            Self::Look | Self::Rotation | Self::Tint | Self::Flash => 4,
            Self::Position | Self::Scale | Self::Pivot => 8,
            Self::Custom => 16,
        }
    }

    /// In a record.
    pub const fn offset(self) -> usize {
        match self {
            Self::Position => offset_of!(Slim, position),
            Self::Look => offset_of!(Slim, look),
            Self::Scale => offset_of!(Plain, scale),
            Self::Rotation => offset_of!(Plain, rotation),
            Self::Tint => offset_of!(Plain, tint),
            Self::Pivot => offset_of!(Wide, pivot),
            Self::Custom => offset_of!(Wide, custom),
            Self::Flash => offset_of!(Slim, key),
        }
    }
}

/// A set of attributes. One that a draw lacks has its value in [`Wide::DEFAULT`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Attributes(pub u8);

impl Attributes {
    pub const REQUIRED: Self = Self(0b11);

    pub fn has(self, attribute: Attribute) -> bool {
        self.0 >> attribute as u8 & 1 != 0
    }

    pub fn set(&mut self, attribute: Attribute, on: bool) {
        self.0 = self.0 & !(1 << attribute as u8) | u8::from(on) << attribute as u8;
    }

    pub fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn iter(self) -> impl Iterator<Item = Attribute> {
        Attribute::ALL.into_iter().filter(move |&attribute| self.has(attribute))
    }
}

/// The kinds of record. Each starts with the one before.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Layout {
    #[default]
    Slim,
    Plain,
    Wide,
}

impl Layout {
    /// The smallest that holds the attributes.
    pub fn holding(mut attributes: Attributes) -> Self {
        attributes.set(Attribute::Flash, false);
        let holds = |layout: &Self| layout.attributes().union(attributes) == layout.attributes();
        [Self::Slim, Self::Plain].into_iter().find(holds).unwrap_or(Self::Wide)
    }

    pub fn attributes(self) -> Attributes {
        match self {
            Self::Slim => Attributes::REQUIRED,
            Self::Plain => Attributes(0b1_1111),
            Self::Wide => Attributes(0b111_1111),
        }
    }

    /// In bytes.
    pub fn stride(self) -> usize {
        match self {
            Self::Slim => size_of::<Slim>(),
            Self::Plain => size_of::<Plain>(),
            Self::Wide => size_of::<Wide>(),
        }
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Slim {
    pub position: Vec2,
    pub look: Look,
    /// For the sort, after which it may be a [`Coat`](super::Coat).
    pub key: u32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Plain {
    pub slim: Slim,
    pub scale: Vec2,
    pub rotation: f32,
    pub tint: Color,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Wide {
    pub plain: Plain,
    pub pivot: Vec2,
    pub custom: [f32; 4],
}

impl Wide {
    pub const DEFAULT: Self = {
        let slim = Slim { position: Vec2::ZERO, look: Look(0), key: 0 };
        let plain = Plain { slim, scale: Vec2::ONE, rotation: 0.0, tint: Color::WHITE };
        Self { plain, pivot: Vec2::ZERO, custom: [0.0; 4] }
    };

    /// From the bytes of a record of any layout.
    #[inline]
    pub fn read(record: &[u8]) -> Self {
        let mut wide = Self::DEFAULT;
        bytemuck::bytes_of_mut(&mut wide)[..record.len()].copy_from_slice(record);
        wide
    }

    #[inline]
    pub fn placement(&self) -> Placement {
        let Plain { slim, scale, rotation, .. } = self.plain;
        Placement { look: slim.look, rotation, scale, pivot: self.pivot }
    }
}

/// Where a draw finds its instances.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Instances {
    /// A buffer for each attribute.
    Columns(Owner, Attributes),
    Records(Owner, Layout),
}

/// Where the values of an attribute are, in bytes.
pub(crate) struct Binding {
    pub buffer: BufferId,
    pub offset: usize,
    pub stride: usize,
}

impl Instances {
    pub fn attributes(self) -> Attributes {
        match self {
            Self::Columns(_, attributes) => attributes,
            Self::Records(_, layout) => layout.attributes(),
        }
    }

    pub fn binding(self, attribute: Attribute) -> Binding {
        let (owner, part, offset, stride) = match self {
            Self::Columns(owner, _) => (owner, Part::Column(attribute), 0, attribute.width()),
            Self::Records(owner, of) => (owner, Part::Records, attribute.offset(), of.stride()),
        };
        Binding { buffer: BufferId { owner, part }, offset, stride }
    }
}
