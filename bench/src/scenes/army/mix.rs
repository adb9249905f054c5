//! The features that an army may have, and sets of them.

use std::fmt;
use std::str::FromStr;

use clap::ValueEnum;

/// One way in which an army differs from `horde`. Shares are of its units.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Feature {
    /// Nothing moves, and there are no clips
    Still,
    /// 1% move, and there are no clips
    FewMove,
    /// One unit moves, and there are no clips
    OneMoves,
    /// There are no units
    Deserted,
    /// Three times the units
    Triple,
    /// The field is 20 views
    Wide,
    /// Half of the units are 100,000 away
    Apart,
    /// The rules run in fixed steps at 20 Hz
    Fixed,
    /// Each unit has two children: a shadow and a turret
    Parts,
    /// Parts, with turrets that turn
    Aim,
    /// Parts, with shadows that multiply by a grey
    Multiply,
    /// Parts, with shadows that multiply by a colour
    MultiplyColor,
    /// 20% have an upright health bar as a child
    ChildBars,
    /// The units turn
    Spin,
    /// Each unit has one of two tints
    Tints,
    /// Each unit has one of two team colours
    Teams,
    /// One unit has a pivot of its own
    Pivot,
    /// 1% are nine-slices
    Slices,
    /// 1% are meshes
    Meshes,
    /// 10% have one of four materials
    Materials,
    /// 12 atlases of 512x512
    Atlases,
    /// 32 atlases of 2048x2048
    HugeAtlases,
    /// 200 sheets of mixed sizes and filters
    Sheets,
    /// 0.01% are replaced in each frame
    Deaths,
    /// 0.1% are replaced in each frame
    Turnover,
    /// 0.5% fire in each frame, and a shot flies for half a second
    Shots,
    /// In each frame 1% flash and change their clips
    Flashes,
    /// In each frame 1% are outlined, and the last 1% cease to be
    Outlines,
    /// In each frame 1% move to another layer, and the last 1% return
    Relayer,
    /// The same for depth
    Redepth,
    /// The same for being hidden
    Blink,
    /// A further 1% of sprites get a new parent in each frame
    Reparent,
    /// Half as many static props as units
    Props,
    /// 1.5 times as many static trees as units
    Trees,
    /// The props and trees have one parent
    Level,
    /// `Spatial` tracks the units
    Tracked,
    /// Two armies meet at a front, and each unit finds its nearest enemy within 100
    Front,
    /// Each unit finds its four nearest neighbours
    Neighbours,
    /// A box selects units in each frame
    Selection,
    /// 20% have a health bar on the canvas
    Bars,
    /// 1% have a label
    Labels,
    /// A 256x144 image over the field changes in each frame
    Fog,
    /// The camera roams
    Roam,
    /// Two cameras split the screen
    Split,
    /// A pixel camera
    Pixel,
    /// A camera draws the whole field into a small target, four times a second
    Minimap,
}

impl fmt::Display for Feature {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.to_possible_value().ok_or(fmt::Error)?.get_name())
    }
}

/// A set of features, written as `parts+wide`. The empty one is `horde`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Mix(u64);

impl Mix {
    pub const HORDE: Self = Self(0);
    pub const BATTLE: Self = {
        use Feature::*;
        Self::of(&[Wide, Fixed, Aim, Tints, Bars, Labels, Flashes, Deaths, Shots, Selection, Roam])
    };

    pub const fn of(features: &[Feature]) -> Self {
        Self::HORDE.with(features)
    }

    pub const fn with(self, features: &[Feature]) -> Self {
        match features {
            [] => self,
            [first, rest @ ..] => Self(self.0 | 1 << *first as u8).with(rest),
        }
    }

    pub fn without(self, features: &[Feature]) -> Self {
        Self(self.0 & !Self::of(features).0)
    }

    pub const fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn has(self, feature: Feature) -> bool {
        self.has_any(&[feature])
    }

    pub fn has_any(self, features: &[Feature]) -> bool {
        self.0 & Self::of(features).0 != 0
    }

    /// The frames after which its work repeats. Only a mean over as many says what a frame costs.
    pub fn period(self) -> usize {
        match (self.has(Feature::Minimap), self.has(Feature::Fixed)) {
            (true, _) => super::screen::MINIMAP_FRAMES,
            (_, true) => 3,
            _ => 1,
        }
    }

    /// The frames that it takes to reach a steady state.
    pub fn warm_up(self) -> usize {
        if self.has(Feature::Shots) { 45 } else { 6 }
    }
}

impl FromStr for Mix {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        text.split('+').try_fold(Self::HORDE, |mix, name| match name {
            "horde" => Ok(mix),
            "battle" => Ok(mix.union(Self::BATTLE)),
            _ => match <Feature as ValueEnum>::from_str(name, false) {
                Ok(feature) => Ok(mix.with(&[feature])),
                Err(_) => Err(format!("there is no case or feature {name:?}")),
            },
        })
    }
}

impl fmt::Display for Mix {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let features = Feature::value_variants().iter().filter(|&&feature| self.has(feature));
        let names: Vec<_> = features.map(Feature::to_string).collect();
        f.pad(&if names.is_empty() { "horde".into() } else { names.join("+") })
    }
}

#[test]
fn a_mix_is_read_as_it_is_written() {
    let every = Mix::of(Feature::value_variants());
    for mix in [Mix::HORDE, Mix::BATTLE, every] {
        assert_eq!(mix.to_string().parse(), Ok(mix));
    }
    assert_eq!("battle+fog".parse(), Ok(Mix::BATTLE.with(&[Feature::Fog])));
    assert!("parts+".parse::<Mix>().is_err());
}
