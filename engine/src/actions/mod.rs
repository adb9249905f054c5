//! A game's own actions, bound to keys, mouse buttons, pads and controls on the screen.
//!
//! An action's state is derived from the `Input` that the systems see, whenever that may have
//! changed. So it has the same rules in fixed steps, in a pause and under a UI. This folder uses only
//! the engine's public API, which `tests/parts` checks.

mod binding;
mod bindings;
mod player;
mod rebind;
mod saved;
mod state;
mod touch;

use std::fmt::Debug;
use std::ops::{Deref, DerefMut};

use shipyard::{Unique, UniqueView, UniqueViewMut, World};

pub use self::binding::{Binding, Device};
pub use self::bindings::Bindings;
pub use self::player::{Pads, Player};
pub use self::saved::SavedBindings;
pub use self::touch::TouchControl;
use self::touch::TouchControls;
use crate::{Canvas, Engine, Error, HookPoint, Input, Layer, Screen, Time, Vec2};

/// What a game's type of action needs. An enum that derives these traits has it.
pub trait Action: Copy + PartialEq + Debug + Send + Sync + 'static {}

impl<A: Copy + PartialEq + Debug + Send + Sync + 'static> Action for A {}

/// The players' actions. A unique in the world, from [`Engine::add_actions`].
///
/// It dereferences to the first [`Player`], which has the queries.
#[derive(Clone, Debug)]
pub struct Actions<A> {
    /// Never empty.
    players: Vec<Player<A>>,
    touch: TouchControls<A>,
}

impl<A: Action> Unique for Actions<A> {}

impl<A: Action> Actions<A> {
    /// With one player, who has every pad.
    pub fn new(bindings: Bindings<A>) -> Self {
        Self { players: vec![Player::new(bindings, Pads::Any)], touch: TouchControls::default() }
    }

    /// Puts a stick or a button on the screen, for the first player. They show from the first touch
    /// until that player uses another device.
    #[must_use]
    pub fn touch(mut self, control: TouchControl<A>) -> Self {
        self.touch.push(control);
        self
    }

    /// The layer of the controls on the screen. By default it is number 32,000, above a game's own.
    #[must_use]
    pub fn touch_layer(mut self, layer: Layer) -> Self {
        self.touch.layer = layer.on_screen();
        self
    }

    pub(crate) fn add_to(self, engine: &mut Engine) -> Result<(), Error> {
        let is_first = engine.world.remove_unique::<Self>().is_err();
        engine.world.add_unique(self);
        if is_first {
            engine.add_hook(|world, point| match point {
                HookPoint::InputChanged => Self::read(world),
                _ => Ok(()),
            });
            engine.on_late_update(Self::finish_frame)?;
        }
        Ok(())
    }

    /// Adds a local player, and gives the new number. The first player is 0. One who has
    /// [`Pads::Any`] no longer gets a pad that another has alone.
    pub fn add_player(&mut self, bindings: Bindings<A>, pads: Pads) -> usize {
        self.players.push(Player::joining(&self.players[0], bindings, pads));
        self.players.len() - 1
    }

    /// Takes out a player, whose successors move down by one. The only player stays.
    pub fn remove_player(&mut self, number: usize) -> Option<Player<A>> {
        (number < self.players.len() && self.players.len() > 1).then(|| self.players.remove(number))
    }

    /// The players, by number.
    pub fn players(&self) -> &[Player<A>] {
        &self.players
    }

    /// The players, to rebind or to take buffered presses.
    pub fn players_mut(&mut self) -> &mut [Player<A>] {
        &mut self.players
    }

    /// The first player's [prompt](Player::prompt). While they play by touch, it is the label of the
    /// action's button on the screen, if it has one.
    pub fn prompt(&self, action: A) -> String {
        let label = self.touch.label(action).filter(|_| self.device() == Device::Touch);
        label.map_or_else(|| self.players[0].prompt(action), String::from)
    }

    /// Switches the controls on the screen on, as they start, or off, as for a cutscene. Under a menu
    /// they go by themselves. What they hold is released in the next step.
    pub fn set_touch_enabled(&mut self, is_enabled: bool) {
        self.touch.is_enabled = is_enabled;
    }

    /// Whether a touch that [began](crate::Touch::origin) here works a control on the screen, and so
    /// is not meant for the world.
    pub fn is_on_touch_control(&self, point: Vec2) -> bool {
        self.touch.is_enabled && self.touch.at(point).is_some()
    }

    fn read(world: &World) -> Result<(), Error> {
        // The game may have removed it.
        let Ok(mut actions) = world.borrow::<UniqueViewMut<Self>>() else { return Ok(()) };
        let (mut input, mut screen, time) =
            world.borrow::<(UniqueViewMut<Input>, UniqueViewMut<Screen>, UniqueView<Time>)>()?;
        let Self { players, touch } = &mut *actions;
        touch.screen = screen.size();
        let owned = players.iter().fold(0, |bits, player| bits | player.pads.owned());
        let mut is_new_frame = false;
        for (number, player) in players.iter_mut().enumerate() {
            player.take_pads(owned);
            let is_new_step = player.begin_step(&time);
            if number == 0 {
                touch.set_step(time.is_fixed, is_new_step);
            }
            if is_new_step && !time.is_fixed {
                player.begin_frame(&input, &mut screen, number == 0);
                is_new_frame = true;
            }
        }
        if is_new_frame {
            (0..players.len()).for_each(|number| rebind::listen(players, number, &mut input));
        }
        for (number, player) in players.iter_mut().enumerate() {
            player.read(&input, (number == 0).then_some(&*touch));
        }
        Ok(())
    }

    /// Blocks here, after any system that calls `rebind`, so that the answer reaches no fixed step.
    fn finish_frame(
        actions: Option<UniqueView<Self>>,
        mut input: UniqueViewMut<Input>,
        mut canvas: UniqueViewMut<Canvas>,
    ) {
        let Some(actions) = actions else { return };
        rebind::block(&actions.players, &mut input);
        if actions.device() == Device::Touch {
            actions.touch.draw(&input, &mut canvas);
        }
    }
}

impl<A> Deref for Actions<A> {
    type Target = Player<A>;

    fn deref(&self) -> &Player<A> {
        &self.players[0]
    }
}

impl<A> DerefMut for Actions<A> {
    fn deref_mut(&mut self) -> &mut Player<A> {
        &mut self.players[0]
    }
}
