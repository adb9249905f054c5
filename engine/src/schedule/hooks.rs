//! Functions that run between a game's systems, whenever they were added.

use shipyard::{View, World};

use crate::base::error::Error;
use crate::engine::Engine;
use crate::scene::Parent;

/// A point of a frame at which [hooks](Engine::add_hook) run. A hook ignores those that it does not know.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum HookPoint {
    /// Once in each frame, after the start-up systems and before any fixed step.
    FrameStart,
    /// [`Input`](crate::Input) may differ from when this point last came. It comes just before each of
    /// the next two, and after any system that could have consumed input.
    InputChanged,
    /// In each fixed step, with that step's `Time` and `Input`.
    BeforeFixedStep,
    /// Once in each frame, after the fixed steps.
    #[non_exhaustive]
    BeforeUpdate {
        /// Whether the game takes fixed steps at all, though none may have been due in this frame.
        has_fixed_steps: bool,
    },
}

pub(super) type Hook = Box<dyn Fn(&World, HookPoint) -> Result<(), Error> + Send + Sync>;

impl Engine {
    /// Adds a function that brings something up to date before the game's systems see it, as
    /// [tweens](Engine::add_tweens) and [actions](Engine::add_actions) do. It runs at each
    /// [`HookPoint`], in every state, and does not itself make the game take fixed steps.
    ///
    /// It may borrow anything but `ViewMut<Parent>` and `AllStoragesViewMut`, and can use
    /// [`Commands`](crate::Commands) in their place. If it fails, it does so as a system does.
    pub fn add_hook(
        &mut self,
        hook: impl Fn(&World, HookPoint) -> Result<(), Error> + Send + Sync + 'static,
    ) -> &mut Self {
        self.upkeep.hooks.push(Box::new(move |world, point| {
            // While this is held no link can change, so none has to be compared afterwards.
            let _parents = world.borrow::<View<Parent>>()?;
            hook(world, point)
        }));
        self
    }
}
