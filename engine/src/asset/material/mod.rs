//! Custom fragment shaders, and the values of their uniforms.

mod file;
mod namespace;
mod palette;
mod set;
mod uniform;

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use self::file::{Candidate, SourceFile};
pub(crate) use self::set::MaterialSet;
pub use self::uniform::Uniform;
pub(crate) use self::uniform::UniformValue;
use super::files::FileVersion;
use super::reload::Watcher;
use super::{Assets, FrameId, PageId, suggestion};
use crate::base::error::{Error, error};
use crate::base::linking::LinkFlag;

/// Set by [`Assets::add_material`], so that a game that never calls it links nothing of materials.
static ANY_USED: LinkFlag = LinkFlag::new();

/// A fragment shader for [`Assets::add_material`], which [sprites](crate::Sprite::material),
/// [maps](crate::MapLayer::material), [texts](crate::TextStyle::material) and
/// [cameras](crate::Camera::effects) can then use.
///
/// The source is GLSL ES 3.00 with no `#version` and no `main`. It defines
/// `vec4 material(vec4 color)`, which is given the colour that would be drawn and returns the one
/// to draw, both premultiplied. `docs/rendering.md` lists what else it can read.
///
/// ```
/// # use bowsprite::prelude::*;
/// let fade = Material::new("vec4 material(vec4 color) { return color * step(edge, UV.y); }");
/// let mut assets = Assets::default();
/// let fade = assets.add_material(fade.uniform("edge", 0.0))?;
/// assets.set_uniform(fade, "edge", 0.5)?;
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Material {
    pub(crate) source: String,
    pub(crate) uniforms: Vec<(String, Uniform)>,
    swaps_palette: bool,
    /// The file on disk that it was loaded from.
    origin: Option<Box<FileVersion>>,
}

impl PartialEq for Material {
    fn eq(&self, other: &Self) -> bool {
        (&self.source, &self.uniforms, self.swaps_palette)
            == (&other.source, &other.uniforms, other.swaps_palette)
    }
}

impl Material {
    /// With no uniforms yet.
    pub fn new(source: impl AsRef<str>) -> Self {
        let source = source.as_ref().trim_start_matches('\u{feff}');
        // Code that is copied from a web page is often indented with no-break spaces.
        let source = source.replace("\r\n", "\n").replace('\r', "\n").replace('\u{a0}', " ");
        Self { source, uniforms: Vec::new(), swaps_palette: false, origin: None }
    }

    /// Declares a uniform for the source, which must not declare it again, with its first value.
    /// A frame is a texture that is clamped to its edges.
    pub fn uniform(mut self, name: impl Into<String>, value: impl Into<Uniform>) -> Self {
        self.uniforms.push((name.into(), value.into()));
        self
    }

    /// Declares a texture uniform that repeats in both directions, with no seam.
    pub fn tiled(self, name: impl Into<String>, frame: FrameId) -> Self {
        self.uniform(name, Uniform(UniformValue::Texture { frame, is_tiled: true }))
    }

    /// Whether the program has registered any.
    #[inline]
    pub(crate) fn any_used() -> bool {
        ANY_USED.is_set()
    }

    fn check(&self) -> Result<(), Error> {
        let is_word = |letter: char| letter.is_ascii_alphanumeric() || letter == '_';
        for (i, (name, _)) in self.uniforms.iter().enumerate() {
            if !name.starts_with(|first: char| first.is_ascii_alphabetic())
                || !name.chars().all(is_word)
            {
                return Err(error!(Invalid, "the uniform {name:?} has no name that GLSL allows"));
            }
            if self.uniforms[..i].iter().any(|(earlier, _)| earlier == name) {
                return Err(error!(Invalid, "the uniform {name:?} is declared twice"));
            }
        }
        // A driver's log may call this an unexpected end of the file.
        if let Some((line, character)) = namespace::foreign_character(&self.source) {
            return Err(error!(
                Invalid,
                "line {line} of a material has {character:?}, which GLSL allows only in a comment"
            ));
        }
        // A uniform that the source declares would compile, but could never be set.
        let declares = |line: &str| line.split_whitespace().next() == Some("uniform");
        match self.source.lines().position(declares) {
            None => Ok(()),
            Some(line) => Err(error!(
                Invalid,
                "line {} of a material declares a uniform: use Material::uniform",
                line + 1
            )),
        }
    }
}

/// What the engine gives to a source that uses the name and does not declare it.
#[derive(Clone, Copy)]
pub(crate) enum Input {
    Time,
    Cycle,
    Position,
}

impl Input {
    pub fn name(self) -> &'static str {
        ["TIME", "CYCLE", "POSITION"][self as usize]
    }
}

/// A registered [`Material`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MaterialId {
    /// From 1, so that 0 is no material.
    pub(crate) slot: u16,
    generation: u16,
}

impl MaterialId {
    /// Packed for a sprite column, with the slot in the low half. The top bit is never set.
    #[inline]
    pub(crate) fn to_bits(id: Option<Self>) -> u32 {
        id.map_or(0, |id| u32::from(id.generation) << 16 | u32::from(id.slot))
    }

    #[inline]
    pub(crate) fn from_bits(bits: u32) -> Option<Self> {
        (bits != 0).then_some(Self { slot: bits as u16, generation: (bits >> 16) as u16 })
    }
}

#[derive(Default)]
pub(super) struct Materials {
    slots: Vec<Slot>,
    free: Vec<u16>,
    watcher: Watcher<SourceFile>,
    candidates: Vec<Candidate>,
}

#[derive(Default)]
struct Slot {
    generation: u16,
    held: Option<Registered>,
}

pub(crate) struct Registered {
    pub material: Material,
    /// Unique in the process. Backends cache programs by it.
    pub serial: u64,
    pub inputs: Vec<Input>,
    /// The prefix of its global names in a shader that it shares with other materials, and its
    /// source with those names. `None` if it cannot share one.
    prefixed: Option<[String; 2]>,
}

impl Registered {
    fn new(material: Material, slot: u16) -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(1);
        let (prefix, uniforms) = (format!("u_{slot}m"), material.uniforms.iter());
        let names = uniforms.map(|(name, _)| &**name);
        let is_wanted = |input: &Input| {
            names.clone().all(|name| name != input.name())
                && namespace::is_used_undeclared(&material.source, input.name())
        };
        let inputs =
            [Input::Time, Input::Cycle, Input::Position].into_iter().filter(is_wanted).collect();
        let prefixed =
            namespace::prefixed(&material.source, names, &prefix).map(|source| [prefix, source]);
        Self { material, serial: NEXT.fetch_add(1, Relaxed), inputs, prefixed }
    }

    /// The prefix of its global names and its source, in a shader that it has to itself or shares.
    pub fn text(&self, is_shared: bool) -> [&str; 2] {
        match &self.prefixed {
            Some([prefix, source]) if is_shared => [prefix, source],
            _ => ["", &self.material.source],
        }
    }
}

impl Assets {
    /// Slots are 16 bits, with 0 for no material.
    const MAX_MATERIALS: usize = u16::MAX as usize;

    /// Registers a material. The driver compiles it when it is first drawn, and the step that
    /// draws it then fails with the log if it does not compile. The software backend can run only a
    /// [palette swap](Material::palette_swap).
    ///
    /// # Errors
    /// If a uniform's name is repeated or is not a word, if the source declares a uniform, if a
    /// texture is stale or a palette too wide, or if there would be more than 65,535 materials.
    pub fn add_material(&mut self, material: Material) -> Result<MaterialId, Error> {
        ANY_USED.set();
        material.check().map_err(|error| material.blame(error))?;
        for (name, value) in &material.uniforms {
            self.check_texture(&material, name, *value)?;
        }
        let Materials { slots, free, watcher, .. } = &mut self.materials;
        if free.is_empty() && slots.len() == Self::MAX_MATERIALS {
            return Err(error!(Limit, "the limit of {} materials is reached", slots.len()));
        }
        let slot = free.pop().unwrap_or_else(|| {
            slots.push(Slot::default());
            slots.len() as u16
        });
        let Slot { generation, held } = &mut slots[usize::from(slot) - 1];
        let id = MaterialId { slot, generation: *generation };
        if let Some(file) = &material.origin {
            watcher.watch(id, SourceFile(FileVersion::clone(file)));
        }
        *held = Some(Registered::new(material, slot));
        Ok(id)
    }

    /// Sets a uniform for all that use the material. It allocates nothing and uploads no buffer.
    ///
    /// # Errors
    /// If a handle is stale, the material has no such uniform, or the type is another. The
    /// message suggests the nearest name.
    pub fn set_uniform(
        &mut self,
        id: MaterialId,
        name: &str,
        value: impl Into<Uniform>,
    ) -> Result<(), Error> {
        let value = value.into();
        self.check_material(id)?;
        if let Some(own) = self.material_in(id.slot) {
            self.check_texture(&own.material, name, value)?;
        }
        let uniforms = &mut self.material_mut(id)?.material.uniforms;
        let Some((_, own)) = uniforms.iter_mut().find(|(own, _)| own == name) else {
            let hint = suggestion(name, uniforms.iter().map(|(own, _)| own.as_str()));
            return Err(error!(NotFound, "{id:?} has no uniform named {name:?}{hint}"));
        };
        if own.kind() != value.kind() {
            return Err(error!(
                Invalid,
                "the uniform {name:?} is a {}, not a {}",
                own.kind(),
                value.kind()
            ));
        }
        own.assign(value);
        Ok(())
    }

    /// Unregisters a material, and the next frame frees its programs. A sprite or a map's layer that
    /// still has it loses it, a call on the canvas that has it draws nothing, a camera skips it as an
    /// effect, and [`step`](crate::Engine::step) reports each.
    ///
    /// # Errors
    /// If the handle is stale already.
    pub fn remove_material(&mut self, id: MaterialId) -> Result<(), Error> {
        self.check_material(id)?;
        let slot = &mut self.materials.slots[usize::from(id.slot) - 1];
        slot.held = None;
        // A slot that has used up its generations is never used again.
        if let Some(next) = Some(slot.generation + 1).filter(|next| next >> 15 == 0) {
            slot.generation = next;
            self.materials.free.push(id.slot);
        }
        self.materials.watcher.forget(id);
        self.materials.candidates.retain(|own| own.id != id);
        self.removals += 1;
        Ok(())
    }

    #[inline]
    pub(crate) fn has_material(&self, id: MaterialId) -> bool {
        let slot = self.materials.slots.get(usize::from(id.slot) - 1);
        slot.is_some_and(|slot| slot.generation == id.generation && slot.held.is_some())
    }

    pub(crate) fn check_material(&self, id: MaterialId) -> Result<(), Error> {
        if self.has_material(id) {
            return Ok(());
        }
        Err(error!(Stale, "{id:?} is stale: the material was removed"))
    }

    /// The page that a value of one of a material's uniforms reads, if it is a texture.
    pub(crate) fn check_texture(
        &self,
        of: &Material,
        name: &str,
        value: Uniform,
    ) -> Result<Option<PageId>, Error> {
        let Some(frame) = value.frame() else { return Ok(None) };
        let record = self.record(frame);
        let record = record
            .map_err(|error| error.within(format_args!("the texture {name:?} of a material")))?;
        let (width, most) = (u32::from(record.full_size[0]), Material::MAX_PALETTE);
        if of.swaps_palette && width > most {
            return Err(error!(Limit, "a palette of {width} colours is over the limit of {most}"));
        }
        Ok(Some(record.page))
    }

    fn material_mut(&mut self, id: MaterialId) -> Result<&mut Registered, Error> {
        self.check_material(id)?;
        Ok(self.materials.slots[usize::from(id.slot) - 1].held.as_mut().expect("checked above"))
    }

    #[inline]
    pub(crate) fn material_in(&self, slot: u16) -> Option<&Registered> {
        let index = usize::from(slot).checked_sub(1).filter(|_| Material::any_used())?;
        self.materials.slots.get(index)?.held.as_ref()
    }
}
