//! What kind of ground is where: plain data, made from noise.

use bowsprite::prelude::*;
use fastnoise_lite::{FastNoiseLite, FractalType};

/// The side of a tile, in world units.
pub const TILE: u32 = 16;
/// How crowded the land is, with its lakes and seas counted in.
const PROPS_PER_TILE: f32 = 0.36;
/// The fewest tiles from the middle to an edge.
const MIN_REACH: i32 = 96;

/// From low to high, as in the rows of `terrain.png`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Terrain {
    Sea,
    Shallows,
    Sand,
    Grass,
    Forest,
    Rock,
    Snow,
}

impl Terrain {
    pub const ALL: [Self; 7] =
        [Self::Sea, Self::Shallows, Self::Sand, Self::Grass, Self::Forest, Self::Rock, Self::Snow];

    fn new(height: f32, wetness: f32) -> Self {
        match height {
            ..-0.40 => Self::Sea,
            ..-0.27 => Self::Shallows,
            ..-0.19 => Self::Sand,
            ..0.40 if height + wetness < 0.1 => Self::Grass,
            ..0.40 => Self::Forest,
            ..0.55 => Self::Rock,
            _ => Self::Snow,
        }
    }

    fn next(self) -> Self {
        *Self::ALL.get(self as usize + 1).unwrap_or(&self)
    }
}

/// A square around (0, 0), with a terrain at each corner of its tiles. Beyond it is the sea.
#[derive(Unique)]
pub struct Land {
    /// Tiles from the middle to an edge.
    pub reach: i32,
    /// Row by row.
    terrains: Vec<Terrain>,
}

impl Land {
    /// A land with room for this many props.
    pub fn generate(props: u32, seed: i32) -> Self {
        let reach = MIN_REACH.max((props as f32 / PROPS_PER_TILE).sqrt() as i32 / 2);
        let (heights, rains) = (noise(seed, 0.009, 4), noise(seed ^ 0x100, 0.03, 2));
        let terrain = |corner: IVec2| {
            let Vec2 { x, y } = corner.as_vec2();
            let wild = heights.get_noise_2d(x, y);
            // Whatever the seed, the first view rises from a bay to a peak, and the edges are sea.
            let home = (1.4 - vec2(x, y).length() / 80.0).clamp(0.0, 1.0);
            let slope = (0.06 + (x - y) / 100.0).clamp(-0.6, 0.6);
            let rain = rains.get_noise_2d(x, y);
            let height = wild + home * (slope + 0.14 * rain - 0.75 * wild);
            let inland = (reach - corner.abs().max_element()) as f32 / 24.0;
            Terrain::new(height - 1.5 * (1.0 - inland).max(0.0).powi(2), 0.35 * rain)
        };
        let mut land = Self { reach, terrains: square(reach).map(terrain).collect() };
        land.level_cliffs();
        land
    }

    /// Lowers corners until those of each tile are at most one terrain apart, since the art has
    /// edges only between such. One sweep carries a limit down the rows, and one back up.
    fn level_cliffs(&mut self) {
        let width = 2 * self.reach as usize + 1;
        for _ in 0..2 {
            for i in width + 1..self.terrains.len() {
                let before = [1, width - 1, width, width + 1].map(|back| self.terrains[i - back]);
                let lowest = before.into_iter().fold(Terrain::Snow, Terrain::min);
                self.terrains[i] = self.terrains[i].min(lowest.next());
            }
            self.terrains.reverse();
        }
    }

    /// Corner (0, 0) is the middle of the world, and the top left of tile (0, 0).
    pub fn at_corner(&self, corner: IVec2) -> Terrain {
        if corner.min_element() < -self.reach || corner.max_element() > self.reach {
            return Terrain::Sea;
        }
        let IVec2 { x, y } = corner + self.reach;
        self.terrains[(y * (2 * self.reach + 1) + x) as usize]
    }

    /// The terrain at a place in the world.
    pub fn at(&self, place: Vec2) -> Terrain {
        self.at_corner((place / TILE as f32).round().as_ivec2())
    }

    /// The place and the terrain of every corner.
    pub fn corners(&self) -> impl Iterator<Item = (Vec2, Terrain)> {
        let places = square(self.reach).map(|corner| corner.as_vec2() * TILE as f32);
        places.zip(self.terrains.iter().copied())
    }
}

fn square(reach: i32) -> impl Iterator<Item = IVec2> {
    (-reach..=reach).flat_map(move |y| (-reach..=reach).map(move |x| IVec2::new(x, y)))
}

/// Smooth values from -1 to 1.
pub fn noise(seed: i32, frequency: f32, octaves: i32) -> FastNoiseLite {
    // The crate adds to the seed for each octave, so it needs room above.
    let mut noise = FastNoiseLite::with_seed(seed / 2);
    noise.set_frequency(Some(frequency));
    noise.set_fractal_type(Some(FractalType::FBm));
    noise.set_fractal_octaves(Some(octaves));
    noise
}
