//! The stick and the buttons on the screen, which is 1280x720.

use bowsprite::TouchPhase::{self, Ended, Moved, Started};
use bowsprite::{TouchControl, TouchId};

use super::*;

const STICK: Vec2 = vec2(100.0, 620.0);
const JUMP: Vec2 = vec2(1216.0, 656.0);
const FIRE: Vec2 = vec2(1128.0, 656.0);

fn game(stick: TouchControl<Act>) -> Game {
    let buttons = [TouchControl::button(Jump, "A"), TouchControl::button(Fire, "B")];
    Game::with(buttons.into_iter().fold(Actions::new(bindings()).touch(stick), Actions::touch))
}

fn finger(id: u64, phase: TouchPhase, at: Vec2) -> InputEvent {
    Touch(TouchId(id), phase, at)
}

#[test]
fn one_thumb_steers_from_where_it_lands_while_another_presses() {
    let (mut game, start) = (game(TouchControl::stick(MOVES)), STICK + vec2(60.0, -40.0));
    assert_eq!(game.step(&[finger(1, Started, start)]).vector(MOVES), Vec2::ZERO);
    assert_eq!(game.edges(Right, &[finger(1, Moved, start + vec2(33.6, 0.0))]), [1, 1, 0]);
    assert!(game.actions().vector(MOVES).abs_diff_eq(vec2(0.5, 0.0), 1e-5));
    assert_eq!(game.edges(Jump, &[finger(2, Started, JUMP)]), [1, 1, 0]);

    // A finger keeps its control wherever it slides.
    let actions = game.step(&[finger(1, Moved, FIRE), finger(2, Moved, STICK)]);
    assert!(actions.held(Jump) && !actions.held(Fire) && actions.value(Right) > 0.99);
    drop(actions);
    assert_eq!(game.edges(Right, &[finger(1, Ended, FIRE)]), [0, 0, 1]);
    assert_eq!(game.edges(Jump, &[FocusLost]), [0, 0, 1]);
    assert_eq!(game.edges(Fire, &[finger(1, Started, FIRE), finger(1, Ended, FIRE)]), [1, 0, 1]);
    let is_on = [STICK, vec2(640.0, 360.0)].map(|at| game.actions().is_on_touch_control(at));
    assert_eq!(is_on, [true, false]);
}

#[test]
fn a_stick_that_is_anywhere_takes_the_fingers_that_no_button_does() {
    let mut game = game(TouchControl::stick(MOVES).anywhere());
    let slide =
        |id, from: Vec2| [finger(id, Started, from), finger(id, Moved, from - 60.0 * Vec2::Y)];
    let actions = game.step(&slide(1, JUMP));
    assert!(actions.held(Jump) && actions.vector(MOVES) == Vec2::ZERO);
    drop(actions);
    assert_eq!(game.step(&slide(2, vec2(900.0, 200.0))).vector(MOVES), Vec2::NEG_Y);
}

#[test]
fn a_horizontal_stick_runs_at_full_speed_under_a_slanting_thumb() {
    let mut game = game(TouchControl::horizontal_stick(Left, Right));
    let slide = [finger(1, Started, STICK), finger(1, Moved, STICK - vec2(60.0, 200.0))];
    assert_eq!(game.step(&slide).vector(MOVES), Vec2::NEG_X);
}

#[test]
fn a_button_with_a_place_of_its_own_leaves_the_corner_to_the_others() {
    let pause = TouchControl::button(Map, "M").at(Vec2::X, vec2(-50.0, 50.0));
    assert!(game(pause).step(&[finger(1, Started, JUMP)]).pressed(Jump));
}

#[test]
fn the_controls_go_while_a_menu_is_open() {
    let mut game = game(TouchControl::stick(MOVES));
    let menu = |mut ui: UniqueViewMut<Ui>| _ = ui.menu("", |ui| _ = ui.label("Paused"));
    game.0.add_state(true);
    game.0.add_ui().unwrap().during(true).on_update(menu).unwrap();
    for has_menu in [true, false] {
        game.0.unique::<State<bool>>().set(has_menu);
        (0..3).for_each(|_| game.step_by(TICK, &[]));
        let tap = [finger(1, Started, JUMP), finger(1, Ended, JUMP)];
        assert_eq!(game.step(&tap).pressed(Jump), !has_menu);
        let picture = Offscreen::software().screenshot(&mut game.0).unwrap();
        assert_eq!(picture.get(STICK.x as u32, STICK.y as u32) == picture.get(0, 0), has_menu);
    }
}

#[test]
fn the_controls_show_from_a_touch_to_a_key_and_not_while_they_are_off() {
    let mut game = game(TouchControl::stick(MOVES));
    let shows = |game: &mut Game, events: &[InputEvent]| {
        game.step(events);
        let picture = Offscreen::software().screenshot(&mut game.0).unwrap();
        let [stick, button, clear] = [STICK, JUMP + 20.0, Vec2::ZERO]
            .map(|at| picture.get(at.x as u32, at.y as u32).unwrap());
        assert_eq!(stick == clear, button == clear);
        stick != clear
    };
    let touch = [finger(1, Started, Vec2::ONE), finger(1, Ended, Vec2::ONE)];
    assert!(shows(&mut game, &touch));
    assert_eq!([Fire, Up].map(|it| game.actions().prompt(it)), ["B", "W"]);
    assert!(!shows(&mut game, &tap(Key::Space)));
    assert_eq!(game.actions().prompt(Fire), "Left Mouse");
    game.actions().set_touch_enabled(false);
    assert!(!shows(&mut game, &touch));
    assert_eq!(game.edges(Jump, &[finger(1, Started, JUMP)]), [0; 3]);
}

#[test]
fn switching_the_controls_off_releases_what_they_hold_once_for_each_kind_of_step() {
    #[derive(Default, Unique)]
    struct Releases([[u8; 3]; 2]);
    let count = |kind: usize| {
        move |actions: UniqueView<Actions<Act>>, mut seen: UniqueViewMut<Releases>| {
            for (count, action) in seen.0[kind].iter_mut().zip([Jump, Right, Left]) {
                *count += u8::from(actions.released(action));
            }
        }
    };
    let switch_off = |mut actions: UniqueViewMut<Actions<Act>>| {
        if actions.held(Jump) {
            actions.set_touch_enabled(false);
        }
    };
    let mut game = game(TouchControl::stick(MOVES));
    game.0.world.add_unique(Releases::default());
    game.0.on_fixed(count(0)).unwrap().on_update(count(1)).unwrap().on_update(switch_off).unwrap();
    game.step(&[finger(1, Started, STICK), finger(1, Moved, FIRE), finger(2, Started, JUMP)]);
    assert_eq!(game.edges(Jump, &[]), [0, 0, 1]);
    game.step_by(3.0 * TICK, &[finger(1, Ended, FIRE), finger(2, Ended, JUMP)]);
    assert_eq!(game.0.unique::<Releases>().0, [[1, 1, 0]; 2]);
}

#[test]
fn a_cancelled_touch_ends_and_so_releases_its_button() {
    let mut game = game(TouchControl::stick(MOVES));
    game.step(&[finger(1, Started, JUMP)]);
    assert_eq!(game.edges(Jump, &[finger(1, TouchPhase::Cancelled, JUMP)]), [0, 0, 1]);
    assert!(game.0.unique::<Input>().touches().is_empty());
}
