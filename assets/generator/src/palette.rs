//! The shared colour ramps. Shadows lean towards violet and lights towards yellow.

/// Four `0xRRGGBB` colours, indexed by the tones below.
pub type Ramp = [u32; 4];

pub const LINE: usize = 0;
pub const SHADE: usize = 1;
pub const BASE: usize = 2;
pub const LIGHT: usize = 3;

pub const RED: Ramp = [0x561638, 0xb02a48, 0xe8474b, 0xff8570];
pub const ORANGE: Ramp = [0x6b2230, 0xd9502a, 0xff8a2b, 0xffbb58];
pub const YELLOW: Ramp = [0x74421f, 0xe8a020, 0xffd633, 0xfff494];
pub const GREEN: Ramp = [0x0c4248, 0x1fa576, 0x52dd88, 0xb8f7a0];
pub const CYAN: Ramp = [0x1f5c94, 0x48aede, 0x8ce4f7, 0xe2fdff];
pub const BLUE: Ramp = [0x151c62, 0x2a52d4, 0x3a84ff, 0x7cc2ff];
pub const VIOLET: Ramp = [0x3a2278, 0x7e52dc, 0xb08aff, 0xe4d2ff];
pub const PINK: Ramp = [0x5e1a5e, 0xcc3c96, 0xff6cb4, 0xffb8d8];
pub const WHITE: Ramp = [0x3c3c68, 0xb4bedc, 0xf0f0f2, 0xffffff];
pub const INK: Ramp = [0x12122e, 0x1c1c44, 0x282856, 0x46487e];
pub const WOOD: Ramp = [0x2c1626, 0x66352f, 0x9a5a3a, 0xcf9056];
pub const SAIL: Ramp = [0x6e5058, 0xc9ab94, 0xf0dfbc, 0xfffae6];
