//! Covers the screen with a colour, switches a state under it, and uncovers it.

use std::any::type_name;

use shipyard::{Unique, UniqueView, UniqueViewMut, World};

use super::seconds::{duration, past};
use crate::{Canvas, Color, Engine, Error, HookPoint, Layer, Rect, Screen, State, Time, Vec2};

/// The first frames of a new state may be long with loading, and so are not counted.
const HELD_FRAMES: u8 = 2;
/// In real seconds. Fixed steps that take longer, as in slow motion, would hold the switch up.
const LONGEST_STEP: f64 = 0.125;

type Switch = Box<dyn FnOnce(&World) -> Result<(), Error> + Send + Sync>;

/// Fades the whole screen between two [states](State). A unique in the world, from
/// [`Engine::add_fade`].
///
/// It takes real time, so it works in a pause. The game goes on under it.
#[derive(Unique)]
pub struct Fade {
    /// What covers the screen: black unless it is set.
    pub color: Color,
    /// How long each of the two halves takes: 0.3 unless it is set.
    pub seconds: f32,
    /// The screen layer that it is drawn on: over all but the statistics overlay, unless it is set.
    pub layer: Layer,
    cover: f32,
    phase: Phase,
}

enum Phase {
    /// `passed` counts fixed steps while there are any, so that the switch comes in the same one at
    /// any frame rate.
    Covering {
        passed: f64,
        switch: Switch,
    },
    /// In the frame that makes the switch.
    Switching,
    Uncovering {
        held_frames: u8,
    },
}

impl Fade {
    pub(crate) fn add_to(engine: &mut Engine) {
        if engine.world.borrow::<UniqueView<Self>>().is_err() {
            let phase = Phase::Uncovering { held_frames: 0 };
            let layer = Layer::depth_sorted(i16::MAX).on_screen();
            engine.world.add_unique(Self {
                color: Color::BLACK,
                seconds: 0.3,
                layer,
                cover: 0.0,
                phase,
            });
            engine
                .add_hook(|world, point| world.borrow::<UniqueViewMut<Self>>()?.run(world, point));
        }
    }

    /// Covers the screen, [sets](State::set) the state in a frame that shows none of it, and uncovers
    /// it. Further calls are ignored until that frame has ended, so a door may ask in every step.
    ///
    /// If the game has no state of that type, the step that would switch it fails.
    pub fn to<S: Copy + Send + Sync + 'static>(&mut self, next: S) {
        if matches!(self.phase, Phase::Uncovering { .. }) {
            let switch: Switch = Box::new(move |world| {
                let name = type_name::<S>();
                let unknown =
                    |_| Error::other(format!("cannot fade to {name}: call add_state first"));
                world.borrow::<UniqueViewMut<State<S>>>().map_err(unknown)?.set(next);
                Ok(())
            });
            self.phase = Phase::Covering { passed: 0.0, switch };
        }
    }

    /// Covers the screen at once and uncovers it, as a game that starts from black. It does nothing on
    /// the way to a state.
    pub fn reveal(&mut self) {
        if matches!(self.phase, Phase::Uncovering { .. }) {
            (self.cover, self.phase) = (1.0, Phase::Uncovering { held_frames: 1 });
        }
    }

    /// Whether a state is about to be switched, so that a game can ignore the player meanwhile.
    pub fn is_leaving(&self) -> bool {
        !matches!(self.phase, Phase::Uncovering { .. })
    }

    /// How much it hides in this frame, from 0 to 1. Fade the music by it.
    pub fn opacity(&self) -> f32 {
        self.cover
    }

    fn run(&mut self, world: &World, point: HookPoint) -> Result<(), Error> {
        let time = *world.borrow::<UniqueView<Time>>()?;
        let counts_steps = time.fixed_step <= LONGEST_STEP * f64::from(time.scale);
        match point {
            HookPoint::FrameStart if matches!(self.phase, Phase::Switching) => {
                self.phase = Phase::Uncovering { held_frames: HELD_FRAMES };
                Ok(())
            }
            HookPoint::BeforeFixedStep if counts_steps => {
                self.count(time.delta / time.scale, world)
            }
            HookPoint::BeforeUpdate { has_fixed_steps, .. } => {
                let is_stepping = has_fixed_steps && counts_steps && time.delta > 0.0;
                let counted = self.count(if is_stepping { 0.0 } else { time.real_delta }, world);
                self.advance_cover(time.real_delta);
                counted.and(self.draw(world))
            }
            _ => Ok(()),
        }
    }

    /// Switches the state once enough seconds have been counted.
    fn count(&mut self, seconds: f32, world: &World) -> Result<(), Error> {
        let Phase::Covering { passed, .. } = &mut self.phase else { return Ok(()) };
        *passed += f64::from(seconds);
        if past(*passed, duration(self.seconds)).is_some()
            && let Phase::Covering { switch, .. } =
                std::mem::replace(&mut self.phase, Phase::Switching)
        {
            return switch(world);
        }
        Ok(())
    }

    fn advance_cover(&mut self, seconds: f32) {
        let step = if self.seconds > 0.0 { seconds / self.seconds } else { 1.0 };
        match &mut self.phase {
            Phase::Covering { .. } => self.cover = (self.cover + step).min(1.0),
            Phase::Switching => self.cover = 1.0,
            Phase::Uncovering { held_frames: 0 } => self.cover = (self.cover - step).max(0.0),
            Phase::Uncovering { held_frames } => *held_frames -= 1,
        }
    }

    fn draw(&self, world: &World) -> Result<(), Error> {
        if self.cover > 0.0 {
            let (screen, mut canvas) =
                world.borrow::<(UniqueView<Screen>, UniqueViewMut<Canvas>)>()?;
            let color = self.color.with_alpha(f32::from(self.color.a) / 255.0 * self.cover);
            // A point too large, so that it is whole even if the size in points was rounded down.
            canvas
                .on(self.layer.on_screen())
                .rect(Rect { min: Vec2::ZERO, max: screen.size() + 1.0 }, color);
        }
        Ok(())
    }
}

impl std::fmt::Debug for Fade {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Fade").field("cover", &self.cover).finish_non_exhaustive()
    }
}
