//! What is saved. A save that cannot be read or written is noted, and the game goes on.

use std::collections::BTreeSet;

use bowsprite::host;
use bowsprite::prelude::*;
use bowsprite::{Bus, Saves};
use serde::{Deserialize, Serialize};

use super::Act;

const PROGRESS: &str = "progress";
const VOLUMES: &str = "volumes";
const CONTROLS: &str = "controls";
pub const BUSES: [(&str, Bus); 2] = [("Music", Bus::MUSIC), ("Effects", Bus::EFFECTS)];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Unique)]
pub struct Progress {
    pub name: String,
    pub checkpoint: Option<Checkpoint>,
    /// The iids of the lamps that are lit, and of the embers that are gathered.
    pub lamps: BTreeSet<String>,
    pub embers: BTreeSet<String>,
    pub falls: u32,
    pub seconds: f32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Checkpoint {
    pub level: String,
    pub lamp: String,
}

impl Default for Progress {
    fn default() -> Self {
        let (lamps, embers) = Default::default();
        Self { name: "Wren".into(), checkpoint: None, lamps, embers, falls: 0, seconds: 0.0 }
    }
}

pub fn add_to(engine: &mut Engine, saves: Saves) {
    let progress = saves.load(PROGRESS).inspect_err(|error| host::note(error));
    engine.world.add_unique::<Progress>(progress.ok().flatten().unwrap_or_default());
    if let Ok(Some(volumes)) =
        saves.load::<[f32; 2]>(VOLUMES).inspect_err(|error| host::note(error))
    {
        let mut audio = engine.unique::<Audio>();
        BUSES.into_iter().zip(volumes).for_each(|((_, bus), it)| audio.set_bus_volume(bus, it));
    }
    if let Ok(Some(controls)) = saves.load(CONTROLS).inspect_err(|error| host::note(error)) {
        engine.unique::<Actions<Act>>().restore(&controls);
    }
    engine.world.add_unique(saves);
}

pub fn store(saves: &Saves, progress: &Progress) {
    saves.store(PROGRESS, progress).unwrap_or_else(host::note);
}

pub fn store_options(
    saves: UniqueView<Saves>,
    audio: UniqueView<Audio>,
    actions: UniqueView<Actions<Act>>,
) {
    saves.store(VOLUMES, &BUSES.map(|(_, bus)| audio.bus_volume(bus))).unwrap_or_else(host::note);
    saves.store(CONTROLS, &actions.saved()).unwrap_or_else(host::note);
}

pub fn count_time(time: UniqueView<Time>, mut progress: UniqueViewMut<Progress>) {
    progress.seconds += time.delta;
}
