//! The text of the shaders, in the variant that a draw needs and the dialect that the driver speaks.

use miniquad::gl::*;

use super::dialect::Dialect;
use crate::asset::{FrameBits, FrameRecord, FrameTable, Material, PageId};
use crate::frame::{Attribute, Attributes, Corner, Pass, ShadingBits, TileDraw};

macro_rules! shader {
    ($name:literal) => {
        include_str!(concat!("shaders/", $name))
    };
}

/// The bit layouts and other numbers that the shaders share with Rust, as `#define` lines.
fn constants() -> String {
    let attribute = |of: Attribute| 1 << of as u32;
    let unsigned = [
        ("FRAME", FrameBits::FRAME),
        ("ANIMATED_TILE", FrameBits::ANIMATED_TILE),
        ("FLIP_X", FrameBits::FLIP_X),
        ("FLIP_Y", FrameBits::FLIP_Y),
        ("HIDDEN", FrameBits::HIDDEN),
        ("SIZED", FrameBits::SIZED),
        ("OWN_PIVOT", FrameBits::OWN_PIVOT),
        ("ADDITIVE", FrameBits::ADDITIVE),
        ("TRIMMED_SIDES", FrameRecord::TRIMMED.into()),
        ("NEAREST", FrameRecord::NEAREST.into()),
        ("CLOCKWISE", FrameRecord::CLOCKWISE.into()),
        ("COUNTER_CLOCKWISE", FrameRecord::COUNTER_CLOCKWISE.into()),
        ("LEVELS", FrameRecord::LEVELS.into()),
        ("LEVELS_SHIFT", FrameRecord::LEVELS.trailing_zeros()),
        ("SHADING_TAG", ShadingBits::TAG),
        ("FLASH_STEPS", ShadingBits::STEPS.into()),
        ("QUARTER_TURN", std::f32::consts::FRAC_PI_2.to_bits()),
    ];
    let signed = [
        ("TABLE_ROW", FrameTable::ROW),
        ("HAS_REQUIRED", Attributes::REQUIRED.0.into()),
        ("HAS_SCALE", attribute(Attribute::Scale)),
        ("HAS_ROTATION", attribute(Attribute::Rotation)),
        ("HAS_TINT", attribute(Attribute::Tint)),
        ("HAS_PIVOT", attribute(Attribute::Pivot)),
        ("HAS_CUSTOM", attribute(Attribute::Custom)),
        ("HAS_FLASH", attribute(Attribute::Flash)),
    ];
    // The older dialects have no bit operations, so a corner's flags are floats there.
    let floats = [
        ("CORNER_NEAREST", FrameRecord::NEAREST.into()),
        ("CORNER_ADDITIVE", Corner::ADDITIVE.into()),
        ("CORNER_LEVEL", f32::from(1u16 << Corner::LEVELS_SHIFT)),
        ("CORNER_FLASH", f32::from(1u16 << Corner::FLASH_SHIFT)),
        ("FULL_FLASH", ShadingBits::STEPS.into()),
        ("NO_PAGE", PageId::NONE.0.into()),
        ("TIE", Pass::TIE),
    ];
    let unsigned = unsigned.map(|(name, value)| format!("#define {name} {value}u\n"));
    let signed = signed.map(|(name, value)| format!("#define {name} {value}\n"));
    let floats = floats.map(|(name, value)| format!("#define {name} {value:?}\n"));
    let locations = Attribute::ALL.map(|it| format!("#define AT_{it:?} {}\n", it.location()));
    [unsigned.concat(), signed.concat(), floats.concat(), locations.concat()].concat()
}

/// A shader permutation, so that a draw pays only for the features that it uses.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Variant {
    pub instanced: bool,
    /// The instances have only a position and `FrameBits`.
    pub position_only: bool,
    /// The number of texture slots: 1, 2, 4 or 8.
    pub slots: usize,
    pub trimmed: bool,
    pub mips: bool,
    pub tiles: bool,
    pub flashes: bool,
    /// The material's slot and serial.
    pub material: Option<(u16, u64)>,
    /// A full-screen pass of the material.
    pub effect: bool,
    /// The shader that scales up a pixel camera's small picture.
    pub enlarges: bool,
}

impl Variant {
    /// The vertex shader and the fragment shader.
    pub fn sources(self, dialect: Dialect, material: Option<&Material>) -> [String; 2] {
        let bias = FrameRecord::NEAREST_BIAS;
        let mut defines = format!("#define SLOTS {}\n#define NEAREST_BIAS {bias:?}\n", self.slots);
        if self.position_only {
            defines += "#define POSITION_ONLY\n";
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
        // Vertex shader only: in the fragment shader they could collide with a material's names.
        vertex += &constants();
        if self.enlarges {
            return [vertex + shader!("enlarge.vert"), fragment + shader!("enlarge.frag")];
        }
        let (place, sprite) = (shader!("place.vert"), shader!("sprite.frag"));
        let Some(material) = material else { return [vertex + place + main, fragment + sprite] };

        if self.effect {
            vertex += shader!("effect.vert");
            fragment += shader!("effect.frag");
        } else {
            // Rename the built-in shaders' functions, so that a material's can wrap them.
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
