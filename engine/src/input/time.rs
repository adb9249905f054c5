use shipyard::Unique;

/// The game's clock. A unique in the world.
///
/// A game sets the last four fields, which count from the next step on, fixed or not. The engine
/// sets the rest.
#[derive(Clone, Copy, Debug, PartialEq, Unique)]
#[non_exhaustive]
pub struct Time {
    /// The seconds of game time that this step covers: 0 in a pause, and in a
    /// [fixed system](crate::Engine::on_fixed) the fixed step.
    pub delta: f32,
    /// The seconds of game time that all the steps cover, this one included. In a fixed system,
    /// those of the fixed steps.
    pub elapsed: f64,
    /// The seconds that this frame covers, whatever the pause and the scale.
    pub real_delta: f32,
    /// The number of this frame, from 1.
    pub frame: u64,
    /// The number of the latest fixed step, from 1.
    pub tick: u64,
    /// Whether this is a fixed step.
    pub is_fixed: bool,
    /// Counts up whenever [states](crate::State) switch, so that a press from before can be dropped.
    pub state_switches: u64,
    /// Sprites are drawn this far, from 0 to 1, along their way in the latest fixed step.
    pub blend: f32,
    /// Stops game time, and so fixed steps, clips and cameras. Update systems go on.
    pub paused: bool,
    /// Seconds of game time to a real second. At 0, or one that is negative or not finite, it is
    /// a pause.
    pub scale: f32,
    /// The seconds in a fixed step: 1/60 unless it is set.
    pub fixed_step: f64,
    /// The most fixed steps in a frame: 8 unless it is set. Time past that is dropped, so a
    /// machine that is too slow plays slowly and does not fall further behind.
    pub max_fixed_steps: u32,
    /// [`Time::step_once`] was called in this frame, and in the one before.
    wants_single_step: bool,
    is_single_step: bool,
}

impl Time {
    /// See [`Window::MAX_STEP`](crate::Window::MAX_STEP).
    pub(crate) const MAX_FRAME: f32 = 0.25;

    /// Has the next frame cover exactly one [fixed step](Self::fixed_step) of game time, however long
    /// it takes, and whatever the pause and the scale.
    pub fn step_once(&mut self) {
        self.wants_single_step = true;
    }

    /// Starts a frame of `seconds`, and returns the seconds of game time that it covers.
    pub(crate) fn begin_frame(&mut self, seconds: f64) -> f64 {
        self.is_single_step = std::mem::take(&mut self.wants_single_step);
        let scale = if self.is_stopped() { 0.0 } else { f64::from(self.scale) };
        if self.is_single_step { self.fixed_step } else { seconds * scale }
    }

    /// Whether game time stands still, by a pause or by its scale.
    pub(crate) fn is_stopped(&self) -> bool {
        !self.is_single_step && (self.paused || !(self.scale > 0.0 && self.scale.is_finite()))
    }
}

impl Default for Time {
    fn default() -> Self {
        Self {
            delta: 0.0,
            elapsed: 0.0,
            real_delta: 0.0,
            frame: 0,
            tick: 0,
            is_fixed: false,
            state_switches: 0,
            blend: 1.0,
            paused: false,
            scale: 1.0,
            fixed_step: 1.0 / 60.0,
            max_fixed_steps: 8,
            wants_single_step: false,
            is_single_step: false,
        }
    }
}
