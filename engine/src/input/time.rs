use shipyard::Unique;

/// The game's clock. A unique in the world, set before the game's systems run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Unique)]
#[non_exhaustive]
pub struct Time {
    /// The seconds that this step covers.
    pub delta: f32,
    /// The seconds that all the steps cover, this one included.
    pub elapsed: f64,
    /// The number of this step, from 1.
    pub frame: u64,
}
