//! The shaders, in the variant that a draw needs and the dialect that the driver speaks.

use std::ffi::CStr;

use miniquad::gl::*;

use crate::asset::FrameRecord;
use crate::error::{Error, error};
use crate::frame::{PageSet, Pass, TileDraw};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Dialect {
    Es100,
    Es300,
    Desktop120,
    Desktop330,
}

impl Dialect {
    /// From `GL_VERSION`, whose form each specification lays down.
    pub fn of(version: &str) -> Self {
        let number = |text: &str| {
            let mut parts = text.split(['.', ' ']).map(|part| part.parse().unwrap_or(0));
            [parts.next().unwrap_or(0), parts.next().unwrap_or(0)]
        };
        match (version.strip_prefix("OpenGL ES "), version.strip_prefix("WebGL ")) {
            (Some(es), _) if number(es) >= [3, 0] => Self::Es300,
            (_, Some(web)) if number(web) >= [2, 0] => Self::Es300,
            (None, None) if number(version) >= [3, 3] => Self::Desktop330,
            (None, None) => Self::Desktop120,
            _ => Self::Es100,
        }
    }

    /// Whether it has instances, integers and vertex array objects.
    pub fn is_modern(self) -> bool {
        matches!(self, Self::Es300 | Self::Desktop330)
    }

    fn prelude(self, stage: GLenum) -> [&'static str; 2] {
        let version = match self {
            Self::Es100 => "#version 100\nprecision highp float;\n",
            Self::Es300 => "#version 300 es\nprecision highp float;\nprecision highp int;\n",
            Self::Desktop120 => "#version 120\n",
            Self::Desktop330 => "#version 330\n",
        };
        let words = match (self.is_modern(), stage) {
            (true, GL_VERTEX_SHADER) => "#define IN in\n#define OUT out\n#define FLAT flat\n",
            (false, GL_VERTEX_SHADER) => {
                "#define IN attribute\n#define OUT varying\n#define FLAT\n"
            }
            (true, _) => {
                "#define IN in\n#define FLAT flat\n#define SAMPLE(t, uv, l) textureLod(t, uv, l)\n\
                 out vec4 COLOR;\n"
            }
            (false, _) => {
                "#define IN varying\n#define FLAT\n#define SAMPLE(t, uv, l) texture2D(t, uv)\n\
                 #define COLOR gl_FragColor\n"
            }
        };
        [version, words]
    }
}

/// A draw pays for no texture, fading, mipmap or flash that it does not use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Variant {
    pub instanced: bool,
    /// 1, 2, 4 or 8.
    pub slots: usize,
    pub trimmed: bool,
    pub mips: bool,
    pub tiles: bool,
    pub flashes: bool,
}

pub(super) struct Program {
    pub variant: Variant,
    pub name: GLuint,
    pub to_pixels: GLint,
    pub camera: GLint,
    pub to_clip: GLint,
    pub pages: GLint,
    pub attributes: GLint,
    pub tint: GLint,
    pub frames: GLint,
    /// The inputs of `quads.vert`, in its order.
    pub corner: [GLint; 4],
}

/// The texture unit of the frame table, after those of the pages.
pub(super) const TABLE_UNIT: usize = PageSet::MAX;

impl Program {
    /// Leaves it in use.
    pub fn new(variant: Variant, dialect: Dialect) -> Result<Self, Error> {
        let mut defines = format!(
            "#define SLOTS {}\n#define TIE ({}e-8)\n#define NEAREST_BIAS ({}e-8)\n",
            variant.slots,
            (Pass::TIE * 1e8) as u32,
            (FrameRecord::NEAREST_BIAS * 1e8) as u32,
        );
        if variant.trimmed {
            defines += "#define TRIMMED\n";
        }
        if variant.mips {
            defines += "#define MIPS\n";
        }
        if variant.flashes {
            defines += "#define FLASH\n";
        }
        if variant.tiles {
            defines += &format!("#define TILES {}\n", TileDraw::MAX_CLIPS);
        }
        let main = match variant.instanced {
            true => include_str!("shaders/instanced.vert"),
            false => include_str!("shaders/quads.vert"),
        };
        let vertex = [&defines, include_str!("shaders/place.vert"), main];
        let fragment = [&defines, include_str!("shaders/sprite.frag")];
        let vertex = Shader::new(GL_VERTEX_SHADER, dialect, &vertex)?;
        let name = link([vertex, Shader::new(GL_FRAGMENT_SHADER, dialect, &fragment)?])?;

        // SAFETY: see the parent module. The names end with a zero.
        let uniform = |text: &CStr| unsafe { glGetUniformLocation(name, text.as_ptr()) };
        // SAFETY: as above.
        let input = |text: &CStr| unsafe { glGetAttribLocation(name, text.as_ptr()) };
        let units: [GLint; PageSet::MAX] = std::array::from_fn(|unit| unit as _);
        // SAFETY: see the parent module. There are no more slots than units.
        unsafe {
            glUseProgram(name);
            glUniform1iv(uniform(c"u_textures"), variant.slots as _, units.as_ptr());
            if variant.instanced {
                glUniform1i(uniform(c"u_table"), TABLE_UNIT as _);
            }
        }
        Ok(Self {
            variant,
            name,
            to_pixels: uniform(c"u_to_pixels"),
            camera: uniform(c"u_camera"),
            to_clip: uniform(c"u_to_clip"),
            pages: uniform(c"u_pages"),
            attributes: uniform(c"u_attributes"),
            tint: uniform(c"u_tint"),
            frames: uniform(c"u_frames"),
            corner: [c"a_place", c"a_area", c"a_color", c"a_page"].map(input),
        })
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        // SAFETY: see the parent module.
        unsafe { glDeleteProgram(self.name) }
    }
}

struct Shader(GLuint);

impl Shader {
    fn new(stage: GLenum, dialect: Dialect, parts: &[&str]) -> Result<Self, Error> {
        let source = dialect.prelude(stage).concat() + &parts.concat();
        let (text, length, mut compiled) = (source.as_ptr().cast(), source.len() as GLint, 0);
        // SAFETY: see the parent module. The length is the text's.
        let shader = unsafe {
            let shader = Self(glCreateShader(stage));
            glShaderSource(shader.0, 1, &text, &length);
            glCompileShader(shader.0);
            glGetShaderiv(shader.0, GL_COMPILE_STATUS, &mut compiled);
            shader
        };
        if compiled == 0 {
            // SAFETY: see the parent module, and `failure`.
            return Err(failure(|room, to| unsafe {
                glGetShaderInfoLog(shader.0, room, &mut 0, to)
            }));
        }
        Ok(shader)
    }
}

impl Drop for Shader {
    fn drop(&mut self) {
        // SAFETY: see the parent module. A program keeps what it needs of it.
        unsafe { glDeleteShader(self.0) }
    }
}

fn link(shaders: [Shader; 2]) -> Result<GLuint, Error> {
    let mut linked = 0;
    // SAFETY: see the parent module, and `failure`.
    unsafe {
        let program = glCreateProgram();
        shaders.iter().for_each(|shader| glAttachShader(program, shader.0));
        glLinkProgram(program);
        glGetProgramiv(program, GL_LINK_STATUS, &mut linked);
        if linked == 0 {
            let error = failure(|room, to| glGetProgramInfoLog(program, room, &mut 0, to));
            glDeleteProgram(program);
            return Err(error);
        }
        Ok(program)
    }
}

/// `read_log` is given room for as many bytes as it is told.
fn failure(read_log: impl FnOnce(GLsizei, *mut GLchar)) -> Error {
    let mut log = vec![0u8; 8192];
    read_log(log.len() as GLsizei - 1, log.as_mut_ptr().cast());
    let log = CStr::from_bytes_until_nul(&log).unwrap_or_default().to_string_lossy();
    error!(Platform, "the driver refuses a shader: {}", log.trim_end())
}

#[cfg(test)]
mod tests {
    use super::Dialect;

    #[test]
    fn the_dialect_follows_the_version() {
        for (version, dialect) in [
            ("4.5 (Compatibility Profile) Mesa 22.3.6", Dialect::Desktop330),
            ("3.3.0 NVIDIA 550.1", Dialect::Desktop330),
            ("3.1 Mesa 20", Dialect::Desktop120),
            ("OpenGL ES 3.2 Mesa 22.3.6", Dialect::Es300),
            ("OpenGL ES 2.0 Mesa 22.3.6", Dialect::Es100),
            ("WebGL 2.0 (OpenGL ES 3.0 Chromium)", Dialect::Es300),
            ("WebGL 1.0", Dialect::Es100),
        ] {
            assert_eq!(Dialect::of(version), dialect, "{version}");
        }
    }
}
