//! The kinds of unit, and the pictures of them and their shots.

use bowsprite::prelude::*;

/// The JSON and the image of a sheet in `assets/battle`.
type Files = [(&'static str, &'static [u8]); 2];

macro_rules! sheet {
    ($name:literal) => {
        [sheet!($name, ".json"), sheet!($name, ".png")]
    };
    ($name:literal, $end:literal) => {
        (concat!($name, $end), include_bytes!(concat!("../../../assets/battle/", $name, $end)))
    };
}

pub struct Kind {
    sheet: Files,
    /// How many stand behind one another in a regiment, and how many side by side.
    pub formation: UVec2,
    pub health: f32,
    pub damage: f32,
    /// In world units.
    pub range: f32,
    /// From the turret's pivot.
    pub muzzle: f32,
    pub fires_rays: bool,
}

const fn kind(
    sheet: Files,
    formation: [u32; 2],
    [health, damage, range, muzzle]: [f32; 4],
) -> Kind {
    let formation = UVec2::from_array(formation);
    Kind { sheet, formation, health, damage, range, muzzle, fires_rays: false }
}

pub const KINDS: [Kind; 10] = [
    kind(sheet!("scout"), [10, 9], [5.0, 1.0, 200.0, 6.0]),
    kind(sheet!("launcher"), [8, 7], [6.0, 1.5, 320.0, 7.0]),
    kind(sheet!("tankette"), [10, 8], [7.0, 1.0, 220.0, 8.0]),
    kind(sheet!("tank"), [8, 7], [10.0, 1.5, 250.0, 12.0]),
    kind(sheet!("howitzer"), [7, 7], [7.0, 1.5, 380.0, 18.0]),
    kind(sheet!("crusher"), [7, 6], [15.0, 2.0, 250.0, 14.0]),
    kind(sheet!("walker"), [12, 8], [5.0, 1.0, 200.0, 7.0]),
    Kind { fires_rays: true, ..kind(sheet!("strider"), [8, 5], [12.0, 2.0, 300.0, 13.0]) },
    Kind { fires_rays: true, ..kind(sheet!("skimmer"), [8, 8], [7.0, 1.2, 240.0, 8.0]) },
    kind(sheet!("fortress"), [5, 4], [32.0, 4.0, 300.0, 22.0]),
];

pub struct Parts {
    pub hull: ClipId,
    pub shadow: FrameId,
    pub turret: FrameId,
}

#[derive(Unique)]
pub struct Art {
    /// For each of [`KINDS`].
    pub parts: Vec<Parts>,
    pub shell: FrameId,
    pub ray: FrameId,
    pub crater: FrameId,
    pub spark: ClipId,
    pub blast: ClipId,
}

impl Art {
    pub fn load(assets: &mut Assets) -> Result<Self, Error> {
        let parts = KINDS.iter().map(|kind| {
            let sheet = assets.add_sheet(&kind.sheet)?;
            Ok(Parts {
                hull: assets.add_clip(Clip::numbered(sheet, "hull", 8.0))?,
                shadow: assets.frame(sheet, "shadow")?,
                turret: assets.frame(sheet, "turret")?,
            })
        });
        let parts = parts.collect::<Result<_, Error>>()?;
        let effects = assets.add_sheet(&sheet!("effects"))?;
        Ok(Self {
            parts,
            shell: assets.frame(effects, "shell")?,
            ray: assets.frame(effects, "ray")?,
            crater: assets.frame(effects, "crater")?,
            spark: assets.add_clip(Clip::numbered(effects, "spark", 20.0).once())?,
            blast: assets.add_clip(Clip::numbered(effects, "blast", 16.0).once())?,
        })
    }
}
