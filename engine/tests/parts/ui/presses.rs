//! Which presses count.

use TouchPhase::{Ended, Moved, Started};

use super::*;

/// Each page has one button, in the same place, which leads to the next.
fn pages(ui: &mut Ui, model: &mut Model) {
    if model.page < 9 {
        ui.menu("", |ui| {
            model.page += usize::from(model.button(ui, &"ABCDEFGHI"[model.page..][..1]))
        });
    }
}

fn slots(ui: &mut Ui, model: &mut Model) {
    ui.menu("Saves", |ui| {
        ui.column(|ui| {
            (model.page..3).for_each(|slot| _ = model.button(ui, format!("Slot {slot}")))
        })
        .enabled(!model.on);
        if model.index > 0 {
            ui.menu("Sure?", |ui| _ = model.button(ui, "Yes")).anchor(Align::TopLeft);
        }
    });
}

#[test]
fn every_device_presses_a_button_once() {
    let mut player = Player::of(slots);
    let at = player.rect("Slot 1").center();
    player.click(at);
    player.tap(at);
    player.keys(&[Key::Down, Key::Enter, Key::Space]);
    player.pad(&[PadButton::Down, PadButton::South]);
    assert_eq!(player.clicks(), "Slot 1 Slot 1 Slot 2 Slot 2 Slot 0");
}

#[test]
fn a_press_must_begin_and_end_on_the_button() {
    let mut player = Player::of(slots);
    let [first, second] = ["Slot 0", "Slot 1"].map(|label| player.rect(label).center());
    for (from, to) in [(first, second), (first, Vec2::ZERO), (Vec2::ZERO, first)] {
        player.mouse_down(from);
        player.mouse_up(to);
        player.swipe(from, to - from);
    }
    player.mouse_down(first);
    player.send([InputEvent::FocusLost]);
    player.send([InputEvent::FocusGained]);
    assert_eq!(player.clicks(), "");

    player.mouse_down(first);
    player.send([InputEvent::MouseMoved(Vec2::ZERO)]);
    player.mouse_up(first);
    assert_eq!(player.clicks(), "Slot 0");
}

#[test]
fn a_held_button_that_vanishes_or_is_disabled_or_covered_is_not_clicked() {
    let changes: [fn(&mut Model); 4] =
        [|it| it.page = 1, |it| it.page = 2, |it| it.on = true, |it| it.index = 1];
    for (change, comes_back) in changes.into_iter().flat_map(|it| [(it, false), (it, true)]) {
        let mut player = Player::of(slots);
        let at = player.rect("Slot 0").center();
        player.mouse_down(at);
        change(&mut player.model());
        player.rest();
        if comes_back {
            *player.model() = Model::default();
            player.rest();
        }
        player.mouse_up(at);
        assert_eq!(player.clicks(), "");
    }
}

#[test]
fn a_double_click_of_any_speed_is_one_choice() {
    for (gap, by_touch) in [0, 6, 15, 26].into_iter().flat_map(|gap| [(gap, false), (gap, true)]) {
        let mut player = Player::of(pages);
        let at = player.rect("A").center();
        let press = |player: &mut Player| if by_touch { player.tap(at) } else { player.click(at) };
        press(&mut player);
        player.wait(gap);
        press(&mut player);
        assert_eq!(player.clicks(), "A", "{gap}");
        player.wait(32);
        press(&mut player);
        assert_eq!(player.clicks(), "B", "{gap}");
    }
}

#[test]
fn a_held_key_or_pad_button_presses_one_menu() {
    for down in [InputEvent::KeyDown(Key::Enter), InputEvent::PadDown(PAD, PadButton::South)] {
        let mut player = Player::of(pages);
        player.send([down]);
        for _ in 0..3 {
            player.rest();
            player.send([down, InputEvent::KeyRepeat(Key::Enter)]);
        }
        assert_eq!(player.clicks(), "A");
    }
}

#[test]
fn taps_from_the_fight_take_no_card_until_the_player_pauses_or_looks_or_insists() {
    for ending in ["pause", "look", "insist"] {
        let mut player = Player::of(|ui, model| {
            if model.on {
                ui.menu("Level up", |ui| _ = ["Bow", "Boots"].map(|card| model.button(ui, card)));
            }
        });
        for tap in 0..8 {
            player.model().on = tap >= 2;
            player.keys(&[Key::Space]);
            player.wait(10);
        }
        assert_eq!(player.clicks(), "");
        match ending {
            "pause" => player.wait(20),
            "look" => player.keys(&[Key::Down, Key::Up]),
            _ => {
                player.keys(&[Key::Space]);
                player.wait(20);
            }
        }
        player.keys(&[Key::Space]);
        assert_eq!(player.clicks(), "Bow", "{ending}");
    }
}

#[test]
fn a_button_whose_number_changes_takes_quick_clicks() {
    let mut player = Player::of(|ui, model| {
        model.index += usize::from(ui.button(format_args!("Buy ({})", model.index)).clicked());
    });
    let at = player.rect("Buy (0)").center();
    (0..12).for_each(|_| player.click(at));
    assert_eq!(player.model().index, 12);
}

#[test]
fn a_key_makes_the_same_answers_a_new_question() {
    let mut player = Player::of(|ui, model| {
        ui.keyed(model.page, |ui| model.page += usize::from(model.button(ui, "Yes")));
    });
    let at = player.rect("Yes").center();
    (0..2).for_each(|_| player.click(at));
    assert_eq!(player.clicks(), "Yes");
}

#[test]
fn a_second_thumb_presses_while_the_first_walks() {
    let mut player = Player::of(|ui, model| {
        ui.row(|ui| _ = ["Pause", "Map"].map(|label| model.button(ui, label)));
    });
    let [pause, map] = ["Pause", "Map"].map(|label| player.rect(label).center());
    player.touch(0, Started, vec2(600.0, 500.0));
    player.touch(1, Started, pause);
    player.touch(2, Started, map);
    player.touch(0, Moved, pause);
    player.send(
        [0, 1, 2].map(|id| InputEvent::Touch(TouchId(id), Ended, [pause, pause, map][id as usize])),
    );
    assert_eq!(player.clicks(), "Pause Map");
}

#[test]
fn two_thumbs_on_a_menu_make_one_choice() {
    let mut player = Player::of(slots);
    let places = ["Slot 0", "Slot 1"].map(|label| player.rect(label).center());
    for phase in [Started, Ended] {
        player.send([0, 1].map(|id| InputEvent::Touch(TouchId(id), phase, places[id as usize])));
    }
    assert_eq!(player.clicks(), "Slot 0");
}

#[test]
fn only_the_top_menu_takes_presses() {
    let mut player = Player::of(slots);
    player.model().index = 1;
    player.rest();
    player.click(player.rect("Slot 1").center());
    player.keys(&[Key::Down, Key::Enter]);
    assert_eq!(player.clicks(), "Yes");
}

#[test]
fn a_menu_may_leave_its_state_and_free_its_art() {
    let mut player = Player::of(|_, _| {});
    let image = Image::from_fn(2, 2, |_, _| Color::RED).unwrap();
    let art = player.engine.add_atlas(Atlas::image(image)).unwrap();
    let frame = player.engine.unique::<Assets>().frame_at(art, 0).unwrap();
    let menu = move |mut ui: UniqueViewMut<Ui>, mut is_open: UniqueViewMut<State<bool>>| {
        if ui.button("Play").background(frame.into()).clicked() {
            is_open.set(false);
        }
    };
    let free = move |mut assets: UniqueViewMut<Assets>| assets.remove(art);
    player.engine.add_state(true);
    player.engine.during(true).on_update(menu).unwrap().on_exit(free).unwrap();
    player.rest();
    player.tap(player.rect("Play").center());
    player.wait(1);
    assert_eq!((player.find("Play"), player.engine.stats().draws), (None, 0));
}

#[test]
fn a_system_that_was_added_before_the_ui_still_gets_each_click_once() {
    let mut engine = Engine::new();
    engine.world.add_unique(Model::default());
    let system =
        |mut ui: UniqueViewMut<Ui>, mut model: UniqueViewMut<Model>| slots(&mut ui, &mut model);
    engine.on_update(system).unwrap().add_ui().unwrap().add_ui().unwrap();
    let mut player = Player { engine };
    player.rest();
    player.tap(player.rect("Slot 2").center());
    player.wait(3);
    assert_eq!(player.clicks(), "Slot 2");
}

#[test]
fn buttons_with_the_same_words_are_themselves_from_their_first_frame() {
    for place in 0..2 {
        let mut player = Player::of(|ui, model| {
            for item in (0..2).filter(|_| model.on) {
                let button = ui.button("Buy").at(vec2(0.0, 100.0 * item as f32));
                model.clicks.extend(button.clicked().then(|| item.to_string()));
            }
        });
        player.engine.unique::<Ui>().guard_time = 0.0;
        player.model().on = true;
        player.wait(1);
        player.tap(vec2(9.0, 100.0 * place as f32 + 9.0));
        assert_eq!(player.clicks(), place.to_string());
    }
}

#[test]
fn a_cancelled_press_lets_go_with_no_click() {
    use InputEvent::{ButtonDown, FocusGained, FocusLost, MouseMoved};
    let mut player = Player::of(slots);
    let at = player.rect("Slot 1").center();
    let finger = |phase| InputEvent::Touch(TouchId(1), phase, at);
    let mouse = ButtonDown(MouseButton::Left);
    // A hidden game runs no step between losing the focus and getting it back.
    let away = [FocusLost, FocusGained];
    let cancel = [finger(TouchPhase::Cancelled)];
    for (down, end) in [(finger(Started), &cancel[..]), (finger(Started), &away), (mouse, &away)] {
        player.send([MouseMoved(at), down]);
        player.send(end.to_vec());
        player.send([&[down], end].concat());
        player.send([finger(Ended), InputEvent::ButtonUp(MouseButton::Left)]);
        assert_eq!(player.clicks(), "", "{down:?} {end:?}");
    }

    // A whole tap before the focus goes counts, and so does the press that brings it back.
    player.send([finger(Started), finger(Ended), FocusLost]);
    player.send([FocusGained, mouse]);
    player.send([FocusLost, FocusGained, mouse]);
    player.mouse_up(at);
    assert_eq!(player.clicks(), "Slot 1 Slot 1");
}
