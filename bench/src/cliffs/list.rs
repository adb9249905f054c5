//! The cases, and what each has to reach.

use bench::scenes::army::Feature::{self, *};
use bench::scenes::army::Mix;

use super::Figure::{self, *};

/// An upper bound.
#[derive(Clone, Copy, Debug, serde::Serialize)]
pub struct Limit {
    pub figure: Figure,
    pub required: Option<f64>,
    pub aim: Option<f64>,
}

#[derive(Clone, Copy, Debug)]
pub struct Case {
    pub name: &'static str,
    pub mix: Mix,
    pub baseline: Mix,
    pub limits: &'static [Limit],
}

const fn require(figure: Figure, limit: f64) -> Limit {
    Limit { figure, required: Some(limit), aim: None }
}

/// An aim with nothing required.
const fn hope(figure: Figure, limit: f64) -> Limit {
    Limit { figure, required: None, aim: Some(limit) }
}

impl Limit {
    const fn aim(self, limit: f64) -> Self {
        Self { aim: Some(limit), ..self }
    }
}

const fn case(name: &'static str, features: &[Feature], limits: &'static [Limit]) -> Case {
    Case { name, mix: Mix::of(features), baseline: Mix::HORDE, limits }
}

impl Case {
    /// The case's features are added to these.
    const fn against(self, features: &[Feature]) -> Self {
        Self { mix: self.mix.with(features), baseline: Mix::of(features), ..self }
    }

    const fn in_battle(self) -> Self {
        Self { mix: self.mix.union(Mix::BATTLE), ..self }
    }
}

const SHAPES: &[Limit] = &[require(Cost, 1.6).aim(1.2), require(BytesRatio, 2.0)];
const TRACKED: &[Limit] = &[require(Cost, 1.1)];

pub const CASES: &[Case] = &[
    case("triple", &[Triple], &[]),
    case("parts", &[Parts], &[require(Cost, 5.0).aim(3.5)]),
    case("parts-still", &[Parts, Still], &[require(Cost, 0.05)]),
    case("parts-few", &[Parts, FewMove], &[require(Cost, 1.5).aim(0.3)]),
    case("parts-turnover", &[Parts, Turnover], &[require(Cost, 6.0).aim(4.0)]),
    case("parts-wide", &[Parts, Wide], &[require(Cost, 2.0).aim(1.0)]),
    case("level", &[Level], &[require(Cost, 1.2)]).against(&[Deserted, Wide, Props]),
    case("huge-atlases", &[HugeAtlases], &[require(Cost, 1.2), require(Draws, 2.0).aim(1.0)]),
    case("sheets", &[Sheets], &[require(Cost, 1.3), require(Draws, 4.0).aim(1.0)]),
    case("materials", &[Materials], &[require(Cost, 2.0).aim(1.3), require(Draws, 4.0).aim(1.0)]),
    case("flashes", &[Flashes], &[]),
    case("teams", &[Teams, Outlines], &[require(Draws, 1.0), require(BytesRatio, 1.1)]),
    case("multiply", &[Wide, Multiply], &[require(Cost, 2.5), require(Draws, 4.0)]),
    case("multiply-color", &[Wide, MultiplyColor], &[hope(Cost, 2.5), hope(Draws, 4.0)]),
    case("slices", &[Slices], SHAPES),
    case("meshes", &[Meshes], SHAPES),
    case("pivot", &[Pivot], &[require(BytesRatio, 1.1)]),
    case("one-moves", &[OneMoves], &[require(Cost, 0.05), require(Bytes, 1e5)]),
    case("wide", &[Wide], &[require(Cost, 0.7).aim(0.4)]),
    case("bars", &[Wide, Bars], &[require(Bytes, 1e6)]),
    case("tracked", &[Tracked], TRACKED).against(&[Wide]),
    case("tracked-parts", &[Tracked], TRACKED).against(&[Wide, Parts]),
    case("front", &[Wide, Front], &[require(Cost, 6.0).aim(3.0)]),
    case("apart", &[Apart], &[require(Cost, 1.5)]).against(&[Wide, Neighbours]),
    case("fog", &[Wide, Trees, Fog], &[require(Cost, 1.5)]),
    case("battle", &[], &[require(Cost, 8.0).aim(4.0)]).in_battle(),
    case(
        "battle-demo",
        &[Atlases, Teams, Materials, Fog, Minimap],
        &[require(Cost, 10.0), require(Draws, 16.0)],
    )
    .in_battle(),
];
