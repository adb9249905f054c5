//! What grows where.

use bowsprite::prelude::*;
use fastnoise_lite::FastNoiseLite;
use fastrand::Rng;

use super::ACTORS;
use super::land::{Land, Terrain, noise};

/// The frames of `props.json` that stand on a terrain, and how many of each on about 1,000 tiles.
/// Neighbours in a list tend to grow together.
#[rustfmt::skip]
fn natives(terrain: Terrain) -> &'static [(&'static str, usize)] {
    match terrain {
        Terrain::Sea => &[],
        Terrain::Shallows => &[("lily", 30)],
        Terrain::Sand => &[("palm", 70), ("stones", 25), ("reeds", 50)],
        Terrain::Grass => &[
            ("poppies", 70), ("tuft", 60), ("cherry", 10), ("daisies", 60), ("cottage", 3),
            ("bush", 14), ("tuft", 60), ("oak", 7), ("violets", 50), ("hut", 3), ("gorse", 12),
            ("stones", 8), ("tuft", 40),
        ],
        Terrain::Forest => &[
            ("pine", 170), ("toadstools", 40), ("fir", 100), ("berries", 40), ("oak", 130),
            ("bush", 40), ("birch", 80), ("maple", 70), ("tuft", 60),
        ],
        Terrain::Rock => &[("boulder", 60), ("stones", 110), ("fir", 60)],
        Terrain::Snow => &[("snowy pine", 110), ("snowy boulder", 40)],
    }
}

#[derive(Unique)]
pub struct Flora {
    /// For each terrain, its natives, each as often as it is common.
    frames: Vec<Vec<FrameId>>,
    groves: FastNoiseLite,
}

impl Flora {
    pub fn load(assets: &mut Assets, seed: i32) -> Result<Self, Error> {
        // The sheet gives each frame a name, and a pivot at its foot for the layer to sort by.
        let sheet = assets.add_sheet(&[
            ("props.json", include_bytes!("../../../assets/props.json")),
            ("props.png", include_bytes!("../../../assets/props.png")),
        ])?;
        let frames = Terrain::ALL.into_iter().map(|terrain| {
            let names = natives(terrain).iter().flat_map(|&(name, count)| vec![name; count]);
            names.map(|name| assets.frame(sheet, name)).collect()
        });
        Ok(Self { frames: frames.collect::<Result<_, _>>()?, groves: noise(seed, 0.0016, 1) })
    }

    /// A prop that suits a terrain, unless nothing grows on it.
    pub fn prop(&self, terrain: Terrain, place: Vec2, rng: &mut Rng) -> Option<Sprite> {
        let frames = &self.frames[terrain as usize];
        let grove = 1.0 + 0.5 * self.groves.get_noise_2d(place.x, place.y);
        let along = (grove + 0.45 * rng.f32()).fract();
        let frame = *frames.get((along * frames.len() as f32) as usize)?;
        Some(Sprite::new(frame).at(place.round()).layer(ACTORS).mark_static())
    }

    /// Exactly `count` props, spread over the land by how much grows on each terrain.
    pub fn scatter(&self, count: u32, land: &Land, rng: &mut Rng) -> impl Iterator<Item = Sprite> {
        let fertility = |terrain| self.frames[terrain as usize].len() as u64;
        let mut fertility_left: u64 = land.corners().map(|(_, terrain)| fertility(terrain)).sum();
        let (mut props_left, mut rounding) = (u64::from(count), rng.fork());
        // Each corner takes its share of the props that are left, rounded up or down by chance.
        let fertile = land.corners().filter(move |&(_, terrain)| fertility(terrain) > 0);
        let sites = fertile.flat_map(move |(corner, terrain)| {
            let share = props_left * fertility(terrain);
            let here = (share + rounding.u64(..fertility_left)) / fertility_left;
            props_left -= here;
            fertility_left -= fertility(terrain);
            std::iter::repeat_n((corner, terrain), here as usize)
        });
        sites.filter_map(|(corner, terrain)| {
            let nudge = (vec2(rng.f32(), rng.f32()) - 0.5) * 12.0;
            self.prop(terrain, corner + nudge, rng)
        })
    }
}
