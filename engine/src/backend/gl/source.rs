//! The text of the shaders, in the variant that a draw needs and the dialect that the driver speaks.

use miniquad::gl::*;

use super::dialect::Dialect;
use crate::asset::{FrameRecord, Material};
use crate::frame::{Pass, TileDraw};

/// A file of `shaders`, less its comments and indents, which a web page would have to download.
macro_rules! shader {
    ($name:literal) => {{
        const FILE: &str = include_str!(concat!("shaders/", $name));
        const LEAN: ([u8; FILE.len()], usize) = lean(FILE.as_bytes());
        const BYTES: &[u8; LEAN.1] = &{ *LEAN.0.first_chunk().unwrap() };
        const TEXT: &str = if let Ok(text) = str::from_utf8(BYTES) { text } else { panic!() };
        TEXT
    }};
}

/// The bytes to keep, and how many they are.
const fn lean<const N: usize>(text: &[u8]) -> ([u8; N], usize) {
    let (mut kept, mut count, mut i, mut in_comment) = ([0; N], 0, 0, false);
    while i < N {
        in_comment =
            text[i] != b'\n' && (in_comment || matches!(text.split_at(i).1, [b'/', b'/', ..]));
        let starts_line = count == 0 || kept[count - 1] == b'\n';
        if !(in_comment || starts_line && text[i].is_ascii_whitespace()) {
            (kept[count], count) = (text[i], count + 1);
        }
        i += 1;
    }
    (kept, count)
}

/// A draw pays for no texture, rotation, fading, mipmap or flash that it does not use.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Variant {
    pub instanced: bool,
    /// The instances have only a position and a look.
    pub slim: bool,
    /// 1, 2, 4 or 8.
    pub slots: usize,
    pub trimmed: bool,
    pub mips: bool,
    pub tiles: bool,
    pub flashes: bool,
    /// The slot and the serial.
    pub material: Option<(u16, u64)>,
    /// A full-screen pass of the material.
    pub effect: bool,
    /// The copy of a pixel camera's small picture.
    pub enlarges: bool,
}

impl Variant {
    /// The vertex shader and the fragment shader.
    pub fn sources(self, dialect: Dialect, material: Option<&Material>) -> [String; 2] {
        let mut defines = format!(
            "#define SLOTS {}\n#define TIE ({}e-8)\n#define NEAREST_BIAS ({}e-8)\n",
            self.slots,
            (Pass::TIE * 1e8) as u32,
            (FrameRecord::NEAREST_BIAS * 1e8) as u32,
        );
        if self.slim {
            defines += "#define SLIM\n";
        }
        if self.trimmed {
            defines += "#define TRIMMED\n";
        }
        if self.mips {
            defines += "#define MIPS\n";
        }
        if self.flashes {
            defines += "#define FLASH\n";
        }
        if self.tiles {
            defines += &format!("#define TILES {}\n", TileDraw::MAX_CLIPS);
        }
        let main = if self.instanced { shader!("instanced.vert") } else { shader!("quads.vert") };
        let [mut vertex, mut fragment] = [GL_VERTEX_SHADER, GL_FRAGMENT_SHADER]
            .map(|stage| dialect.prelude(stage).concat() + &defines);
        if self.enlarges {
            return [vertex + shader!("enlarge.vert"), fragment + shader!("enlarge.frag")];
        }
        let (place, sprite) = (shader!("place.vert"), shader!("sprite.frag"));
        let Some(material) = material else { return [vertex + place + main, fragment + sprite] };

        if self.effect {
            vertex += shader!("effect.vert");
            fragment += shader!("effect.frag");
        } else {
            // The plain shaders run first, under names that leave the usual ones free.
            let rename = "#define main u_main\n#define shade u_shade\n#define take u_take\n";
            let kind = if self.instanced { "#define INSTANCED\n" } else { "" };
            vertex.extend([rename, kind, place, main, shader!("material.vert")]);
            fragment.extend([rename, sprite, shader!("material.frag")]);
        }
        for (name, value) in &material.uniforms {
            fragment.extend(["uniform ", value.kind(), " ", name, ";\n"]);
        }
        fragment.extend([dialect.restart_lines(), &material.source, "\n"]);
        [vertex, fragment]
    }
}
