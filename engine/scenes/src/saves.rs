//! For `saves GAME [BYTES]`: counts its runs in a save of that game, beside that many bytes.

use bowsprite::Saves;
use bowsprite::host::{self, print};
use bowsprite::prelude::*;

type Runs = (u64, String);

pub fn run() -> Result<(), Error> {
    let word = |place: usize| host::args().get(place).map(|it| it.to_string_lossy().into_owned());
    let saves = Saves::open("Bowsprite tests", &word(2).unwrap_or_default())?;
    let bytes = word(3).map_or(Ok(0), |it| it.parse()).map_err(Error::other)?;
    let count = || {
        let (runs, _): Runs = saves.load("Runs ë")?.unwrap_or_default();
        saves.store::<Runs>("Runs ë", &(runs + 1, "船".repeat(bytes / 3)))?;
        saves.store("scratch", &f32::NAN).and_then(|()| saves.remove("scratch"))?;
        saves.names().map(|names| format!("run {} of {names:?}", runs + 1))
    };
    let outcome = count().unwrap_or_else(|error| format!("{:?}: {error}", error.kind()));
    print(format_args!("saves: {outcome}"));
    Ok(())
}
