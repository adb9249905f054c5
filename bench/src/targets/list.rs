//! What the engine has to reach. A `Lead` is at least its figure, and all else is at most.

use bench::scenes::Scene::*;

use super::Measure::*;
use super::{Target, hope, require};
use crate::lab::Program::*;
use crate::lab::job;

const K: u32 = 1000;
const M: u32 = 1_000_000;
/// CI measures the build that its tests have made, in which all but the copy of memory is slower.
const SLOWER: f64 = if cfg!(debug_assertions) { 4.0 } else { 1.0 };

/// For `bench targets` and `bench report`, on a quiet machine.
pub const TARGETS: &[Target] = &[
    require(Lead(job(Swarm, M).on(Macroquad)), 15.0).aim(30.0),
    require(Lead(job(Horde, M).on(Macroquad)), 6.0).aim(12.0),
    require(Lead(job(Canvas, 200 * K).on(Macroquad)), 3.0).aim(6.0),
    require(Lead(job(Swarm, 100 * K).on(Bevy)), 40.0).aim(100.0),
    require(Lead(job(Horde, 100 * K).on(Bevy)), 40.0).aim(100.0),
    require(Lead(job(Swarm, 200 * K).on(Pixi)), 3.0).aim(8.0),
    require(Lead(job(Swarm, 100 * K).on(Macroquad).finished()), 1.0).within_noise(),
    require(Lead(job(Horde, 100 * K).on(Macroquad).finished()), 1.0).within_noise(),
    require(Cost(job(Game, 50 * K), job(Horde, 50 * K).on(Macroquad)), 1.5).aim(1.0),
    require(Draws(job(Game, 50 * K)), 12.0),
    require(Cost(job(Churn, 200 * K), job(Horde, 200 * K)), 2.0).aim(1.3),
    require(Cost(job(Churn, M), job(Horde, M)), 3.0).aim(1.5),
    require(Peak(job(Churn, 200 * K)), 3.0),
    require(Peak(job(Churn, M)), 3.0),
    require(Share(job(Still, M), job(Swarm, M)), 2.0),
    require(Bytes(job(Still, M)), 0.0),
    hope(Share(job(Still, M).panning(), job(Swarm, M)), 2.0),
    hope(Bytes(job(Still, M).panning()), 0.0),
    require(Cost(job(World, 4 * M), job(World, 400 * K)), 1.3).aim(1.0),
    require(Cost(job(Horde, M), job(Horde, 100 * K)), 20.0).aim(12.0),
    require(Cost(job(Horde, M).on(OursDebug), job(Horde, M)), 5.0),
    require(BytesEach(job(Swarm, M)), 32.0).aim(8.0),
    require(BytesEach(job(Horde, M)), 32.0),
    require(Memory(job(Horde, M), job(Horde, 100 * K)), 192.0).aim(128.0),
    require(Allocations(job(Swarm, M)), 0.0),
    require(Allocations(job(Horde, M)), 0.0),
    require(Allocations(job(Churn, 200 * K)), 0.0),
    require(Allocations(job(Still, M)), 0.0),
    require(Allocations(job(Canvas, 200 * K)), 0.0),
    require(Allocations(job(World, 400 * K)), 0.0),
    require(RayonAllocations(job(Churn, 200 * K)), 0.1),
];

/// For `bench guard`, on any machine. A count is held to what it is today. A time is taken on one
/// thread, so that the number of cores does not matter, and may be about four times what it is.
pub const GUARDS: &[Target] = &[
    require(Draws(job(Swarm, 200 * K)), 1.0),
    require(BytesEach(job(Swarm, 200 * K)), 8.0),
    require(Allocations(job(Swarm, 200 * K)), 0.0),
    require(Draws(job(Horde, 200 * K)), 1.0),
    require(BytesEach(job(Horde, 200 * K)), 16.0),
    require(Allocations(job(Horde, 200 * K)), 0.0),
    require(Draws(job(Churn, 100 * K)), 1.0),
    require(BytesEach(job(Churn, 100 * K)), 16.0),
    require(Allocations(job(Churn, 100 * K)), 0.0),
    require(Draws(job(Still, M).panning()), 1.0),
    require(Bytes(job(Still, M).panning()), 0.0),
    require(Allocations(job(Still, M).panning()), 0.0),
    require(Draws(job(Canvas, 50 * K)), 4.0),
    require(BytesEach(job(Canvas, 50 * K)), 128.0),
    require(Allocations(job(Canvas, 50 * K)), 0.0),
    require(Draws(job(World, 100 * K).serial()), 1.0),
    require(Cost(job(World, M).serial(), job(World, 100 * K).serial()), 4.0).within_noise(),
    require(Share(job(Still, M).serial(), job(Swarm, M).serial()), 2.0).within_noise(),
    require(Cost(job(Horde, M).serial(), job(Horde, 100 * K).serial()), 50.0).within_noise(),
    require(Cost(job(Churn, 100 * K).serial(), job(Horde, 100 * K).serial()), 8.0).within_noise(),
    require(Memory(job(Horde, M).serial(), job(Horde, 100 * K).serial()), 192.0),
    require(Copies(job(Swarm, M).serial()), 5.0 * SLOWER).within_noise(),
    require(Copies(job(Horde, 100 * K).serial()), 3.0 * SLOWER).within_noise(),
    require(Copies(job(Canvas, 50 * K).serial()), 2.0 * SLOWER).within_noise(),
];
