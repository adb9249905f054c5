//! The lie of the land: lanes that run from side to side, with woods between some of them.

use bowsprite::prelude::*;
use fastnoise_lite::FastNoiseLite;
use fastrand::Rng;

use super::kinds::KINDS;
use super::{BLIPS, GROUND, Team, UNITS};
use crate::world::ground;
use crate::world::land::{TILE, Terrain, noise};
use crate::world::props::Flora;

const GRASS: Color = Color::hex(0x7ebc50);
/// The room for one regiment, with the gaps around it.
pub const PLOT: Vec2 = vec2(320.0, 208.0);
/// The width of a wood, and the lanes from one to the next.
const WOOD: f32 = 96.0;
const LANES_TO_A_WOOD: u32 = 4;
/// From the middle of the field to the first plots.
const NO_MANS_LAND: f32 = 70.0;

pub struct Regiment {
    pub team: Team,
    /// An index into [`KINDS`].
    pub kind: usize,
    pub units: u32,
    pub center: Vec2,
}

#[derive(Unique)]
pub struct Field {
    /// In the proportion 16:9, with (0, 0) in the middle.
    pub size: Vec2,
    /// From an army's front to its rear.
    pub depth: f32,
    pub regiments: Vec<Regiment>,
    bends: FastNoiseLite,
}

impl Field {
    pub fn plan(units: u32, rng: &mut Rng) -> Self {
        let lanes = (units as f32 / 80.0).sqrt().max(2.0) as u32 / 2 * 2;
        let (mut regiments, mut depth) = (Vec::new(), PLOT.x);
        let lags: Vec<_> = (0..lanes).map(|_| rng.f32() * 60.0).collect();
        let bends = noise(rng.i32(..), 0.0006, 2);
        for (team, mut left) in [(Team::Blue, units.div_ceil(2)), (Team::Red, units / 2)] {
            for plot in 0.. {
                if left == 0 {
                    break;
                }
                let (column, lane) = (plot / lanes, plot % lanes);
                let kind = rng.u32(..KINDS.len() as u32) as usize;
                let units = KINDS[kind].formation.element_product().min(left);
                let y = lane_middle(lane as i32 - lanes as i32 / 2);
                let back = NO_MANS_LAND + lags[lane as usize] + (column as f32 + 0.5) * PLOT.x;
                let center = vec2(front(&bends, y) - team.facing() * back, y);
                regiments.push(Regiment { team, kind, units, center });
                (left, depth) = (left - units, depth.max((column + 1) as f32 * PLOT.x));
            }
        }
        let height = 2.0 * lane_middle(lanes as i32 / 2);
        let ninths = (height / 9.0).max(depth / 8.0).max(160.0);
        let size = vec2(16.0, 9.0) * (ninths / 32.0).ceil() * 32.0;
        Self { size, depth, regiments, bends }
    }

    /// The x at which the armies meet.
    pub fn front(&self, y: f32) -> f32 {
        front(&self.bends, y)
    }

    /// Points a camera at the front, and keeps it on the field.
    pub fn frame(&self, camera: &mut Camera) {
        camera.position = vec2(self.front(0.0) + 60.0, 160.0).round();
        camera.bounds = Some(Rect::centered(Vec2::ZERO, self.size));
        camera.layers = LayerMask::except([BLIPS]);
    }

    /// The front has been churned to sand, and the woods stop short of it.
    fn terrain(&self, place: Vec2) -> Terrain {
        let period = LANES_TO_A_WOOD as f32 * PLOT.y + WOOD;
        let from_wood = ((place.y + period / 2.0).rem_euclid(period) - period / 2.0).abs();
        let from_front = (place.x - self.front(place.y)).abs();
        if from_front > 480.0 && from_wood > WOOD {
            return Terrain::Grass;
        }
        let ragged = self.bends.get_noise_2d(place.x * 12.0, place.y * 12.0);
        match from_front + 90.0 * ragged {
            ..190.0 => Terrain::Sand,
            300.0.. if from_wood < WOOD / 2.0 * (0.8 + 0.6 * ragged) => Terrain::Forest,
            _ => Terrain::Grass,
        }
    }

    pub fn add_scenery(&self, engine: &mut Engine, rng: &mut Rng) -> Result<(), Error> {
        let reach = (self.size / (2 * TILE) as f32).as_ivec2();
        let corners = (-reach.y..=reach.y).flat_map(|y| (-reach.x..=reach.x).map(move |x| (x, y)));
        let places = corners.clone().map(|corner| IVec2::from(corner).as_vec2() * TILE as f32);
        let terrains: Vec<_> = places.clone().map(|place| self.terrain(place)).collect();
        let at = |corner: IVec2| {
            let IVec2 { x, y } = corner + reach;
            terrains[(y * (2 * reach.x + 1) + x) as usize]
        };
        // The background is the grass, so only what differs from it takes a sprite.
        engine.unique::<Screen>().background = GRASS;
        let frames = ground::add_frames(&mut engine.unique::<Assets>())?;
        let plain = ground::run_of(IVec2::ZERO, |_| Terrain::Grass);
        let cells = corners.map(IVec2::from).filter(|cell| cell.cmplt(reach).all());
        engine.spawn_all(cells.filter_map(|cell| {
            let run =
                Some(ground::run_of(cell, at)).filter(|&run| run != plain || rng.u8(..) < 24)?;
            let frame = frames[run * ground::RUN + rng.u32(..ground::RUN as u32) as usize];
            Some(
                Sprite::new(frame)
                    .layer(GROUND)
                    .at((cell.as_vec2() + 0.5) * TILE as f32)
                    .mark_static(),
            )
        }));

        let flora = Flora::load(&mut engine.unique::<Assets>(), rng.i32(..))?;
        let woods = places.zip(&terrains).filter(|(_, terrain)| **terrain == Terrain::Forest);
        let trees = woods.filter_map(|(corner, _)| {
            let place = corner + vec2(rng.f32() * 12.0 - 6.0, rng.f32() * 12.0);
            flora.prop(Terrain::Forest, place, rng).filter(|_| rng.bool())
        });
        engine.spawn_all(trees.map(|tree| tree.layer(UNITS)));
        Ok(())
    }
}

fn front(bends: &FastNoiseLite, y: f32) -> f32 {
    300.0 * bends.get_noise_2d(0.0, y)
}

/// The y of a lane. A wood lies above lane 0.
fn lane_middle(lane: i32) -> f32 {
    (lane as f32 + 0.5) * PLOT.y + (lane.div_euclid(LANES_TO_A_WOOD as i32) as f32 + 0.5) * WOOD
}
