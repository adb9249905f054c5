//! Plays a small copy of `particles`, and notes for the oracle where each emitter goes.

use anyhow::Result;
use bench::scenes::STEP;
use bench::scenes::particles::Fountain;
use bowsprite::Emitter;
use bowsprite::prelude::*;
use bowsprite_oracle::{Emitted, Oracle, Visit};

pub fn play(engine: &mut Engine, frames: u32, oracle: &mut Oracle) -> Result<()> {
    let mut all: Vec<_> = engine.world.run(|emitters: View<Emitter>, fountains: View<Fountain>| {
        let both = (&emitters, &fountains).iter().with_id();
        both.map(|(id, (emitter, own))| (id, Emitted::new(emitter, own.0, vec![own.1]))).collect()
    });
    for frame in 1..=frames {
        engine.step(STEP)?;
        for (id, emitted) in &mut all {
            let position = engine.sprites().drawn_position(*id)?.as_dvec2();
            emitted.visits.push(Visit { time: f64::from(frame) * STEP, position, rotation: 0.0 });
        }
    }
    let now = f64::from(frames) * STEP;
    all.iter().for_each(|(_, emitted)| oracle.add_particles(engine, emitted, now));
    Ok(())
}
