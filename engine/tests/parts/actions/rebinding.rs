//! "Press a key".

use super::*;

fn keys<const N: usize>(keys: [Key; N]) -> Vec<Binding> {
    keys.map(Binding::Key).into()
}

fn on_keyboard(game: &Game, player: usize, action: Act) -> Vec<Binding> {
    let all = game.actions().players()[player].bindings.of(action).to_vec();
    all.into_iter().filter(|binding| binding.device() == Device::Keyboard).collect()
}

#[test]
fn the_answer_replaces_a_binding_on_its_device_and_nothing_else_sees_it() {
    let mut game = Game::new();
    game.0.world.add_unique(Counts::default());
    let menu = |input: UniqueViewMut<Input>, mut actions: UniqueViewMut<Actions<Act>>| {
        if input.raw().pressed(Key::Enter) {
            actions.rebind(Jump);
        }
    };
    let count =
        |input: UniqueView<Input>, time: UniqueView<Time>, mut seen: UniqueViewMut<Counts>| {
            seen.0[usize::from(time.is_fixed)] += u32::from(input.raw().held(Key::K));
        };
    game.0.on_update(menu).unwrap().on_update(count).unwrap().on_fixed(count).unwrap();

    assert_eq!(game.step(&tap(Key::Enter)).rebinding(), Some(Jump));
    assert_eq!(game.edges(Jump, &[KeyDown(Key::K)]), [0; 3]);
    assert_eq!(game.actions().rebound(), Some(Jump));
    assert_eq!(game.edges(Jump, &[KeyRepeat(Key::K)]), [0; 3]);
    assert_eq!(game.edges(Jump, &[KeyUp(Key::K)]), [0; 3]);
    assert_eq!((game.0.unique::<Counts>().0, game.actions().rebound()), ([0; 2], None));
    assert_eq!(game.edges(Jump, &tap(Key::K)), [1, 0, 1]);

    // The menu's own key can be the answer, and does not ask again.
    game.step(&tap(Key::Enter));
    assert_eq!(game.step(&tap(Key::Enter)).rebinding(), None);
    game.step(&tap(Key::Enter));
    game.step(&[PadMoved(PAD, PadAxis::RightY, -1.0)]);
    let expected = [Key::Enter.into(), Key::Up.into(), Binding::Pad(PadButton::RightStickUp)];
    assert_eq!(game.actions().bindings.of(Jump), expected);
    game.actions().reset();
    assert_eq!(game.actions().bindings, bindings());
}

#[test]
fn the_press_that_asks_in_a_fixed_step_is_not_the_answer() {
    let mut game = Game::new();
    let ask = |mut actions: UniqueViewMut<Actions<Act>>| {
        if actions.pressed(Jump) {
            actions.rebind(Fire);
        }
    };
    game.0.on_fixed(ask).unwrap();
    assert_eq!(game.step(&tap(Key::Space)).rebinding(), Some(Fire));
}

#[test]
fn the_press_that_joins_a_player_is_not_their_first_answer() {
    let mut game = Game::new();
    let join = |input: UniqueView<Input>, mut actions: UniqueViewMut<Actions<Act>>| {
        if input.pad(PAD).pressed(PadButton::Start) {
            let number = actions.add_player(bindings(), Pads::One(PAD));
            actions.players_mut()[number].rebind(Jump);
        }
    };
    game.0.on_update(join).unwrap();
    assert_eq!(game.step(&[PadDown(PAD, PadButton::Start)]).players()[1].rebinding(), Some(Jump));
    assert_eq!(game.step(&[PadDown(PAD, PadButton::North)]).players()[1].prompt(Jump), "Y");
}

#[test]
fn escape_and_a_touch_cancel() {
    let touch = Touch(bowsprite::TouchId(1), bowsprite::TouchPhase::Started, Vec2::ONE);
    for event in [KeyDown(Key::Escape), touch] {
        let mut game = Game::new();
        game.actions().rebind(Jump);
        let actions = game.step(&[event]);
        assert_eq!((actions.rebinding(), actions.rebound()), (None, None));
        assert_eq!(actions.bindings, bindings());
    }
}

#[test]
fn a_key_that_is_in_use_is_exchanged_so_no_action_is_left_without() {
    let mut game = Game::new();
    let second = Bindings::new().bind(Jump, Key::Enter).bind(Jump, PadButton::East);
    game.actions().add_player(second, Pads::One(PAD));
    let rebind = |game: &mut Game, action, slot, events: &[InputEvent]| {
        game.actions().rebind_slot(action, slot);
        game.step(events);
    };
    rebind(&mut game, Jump, 0, &tap(Key::W));
    assert_eq!(on_keyboard(&game, 0, Jump), keys([Key::W, Key::Up]));
    assert_eq!(on_keyboard(&game, 0, Up), keys([Key::Space]));
    rebind(&mut game, Jump, 0, &tap(Key::Up));
    assert_eq!(on_keyboard(&game, 0, Jump), keys([Key::Up, Key::W]));
    rebind(&mut game, Jump, 1, &tap(Key::Enter));
    assert_eq!(on_keyboard(&game, 1, Jump), keys([Key::W]));
    assert_eq!(game.actions().players()[1].rebound(), Some(Jump));
    rebind(&mut game, Map, 0, &tap(Key::A));
    assert_eq!([Map, Left].map(|it| on_keyboard(&game, 0, it)), [keys([Key::A]), keys([Key::A])]);

    // The other player's pad is no answer, and keeps its buttons.
    rebind(&mut game, Jump, 0, &[PadDown(PAD, PadButton::North)]);
    assert_eq!(game.actions().rebinding(), Some(Jump));
    let actions = game.step(&[PadDown(PadId(0), PadButton::East)]);
    let has_east =
        |it: &bowsprite::Player<Act>| it.bindings.of(Jump).contains(&PadButton::East.into());
    assert!(actions.players().iter().all(has_east));
}
