//! Moving the focus, and scrolling.

use bowsprite::PadAxis;

use super::*;

fn levels(ui: &mut Ui, model: &mut Model) {
    ui.menu("Levels", |ui| {
        model.button(ui, "Top");
        ui.list(200.0, |ui| {
            (model.page..20).for_each(|level| _ = model.button(ui, level));
            ui.slider("Speed", &mut model.number, 0.0..=1.0);
        });
        model.button(ui, "Bottom");
    });
}

fn focus_after(player: &mut Player, keys: &[Key]) -> String {
    player.keys(keys);
    player.model().focused.clone()
}

#[test]
fn arrows_go_by_place_in_a_grid_and_skip_what_is_disabled() {
    let mut player = Player::of(|ui, model| {
        let grid = |ui: &mut Ui| {
            ui.row(|ui| {
                for label in ["a", "b", "c", "d", "e", "f", "g", "h", "i"] {
                    ui.column(|ui| _ = model.button(ui, label)).width(80.0).enabled(label != "e");
                }
            });
        };
        ui.menu("", grid).width(300.0);
    });
    use Key::*;
    for (key, label) in [
        (Down, "d"),
        (Down, "g"),
        (Right, "h"),
        (Right, "i"),
        (Right, "i"),
        (Up, "f"),
        (Up, "c"),
        (Tab, "d"),
        (Up, "a"),
        (Up, "i"),
        (Down, "a"),
    ] {
        assert_eq!(focus_after(&mut player, &[key]), label, "{key:?}");
    }
}

#[test]
fn the_focus_goes_through_a_list_in_order_and_is_always_in_view() {
    let mut player = Player::of(levels);
    let down = (0..20).map(|level| (Key::Down, level));
    for (key, level) in down.chain((0..19).rev().map(|level| (Key::Up, level))) {
        assert_eq!(focus_after(&mut player, &[key]), level.to_string());
        assert!(player.rect(&level.to_string()).size().y > 43.9);
    }
    assert_eq!(focus_after(&mut player, &[Key::Up, Key::Up]), "Bottom");
    assert!(
        ["2", "3"].contains(&&*focus_after(&mut player, &[Key::Up])),
        "it enters at what is in view"
    );
}

#[test]
fn a_held_direction_repeats_unless_it_was_held_before_the_menu() {
    let mut player = Player::of(|ui, model| {
        if model.on {
            levels(ui, model)
        }
    });
    let push = |to| [InputEvent::PadMoved(PAD, PadAxis::LeftY, to)];
    player.send(push(1.0));
    player.model().on = true;
    player.rest();
    assert_eq!(player.model().focused, "Top");
    player.send(push(0.0));
    player.send(push(1.0));
    player.wait(20);
    assert_eq!(player.model().focused, "0");
    player.wait(200);
    assert_eq!(player.model().focused, "Bottom", "a repeat does not go round");
}

#[test]
fn the_focus_moves_on_from_a_widget_that_vanishes_and_stays_on_one_that_moves() {
    let mut player = Player::of(levels);
    assert_eq!(focus_after(&mut player, &[Key::Down; 3]), "2");
    for (first, focused) in [(1, "2"), (3, "4"), (20, "Bottom")] {
        player.model().page = first;
        player.wait(2);
        assert_eq!(player.model().focused, focused);
    }
}

#[test]
fn going_back_restores_the_focus_and_opening_afresh_does_not() {
    let mut player = Player::of(|ui, model| match model.page {
        0 => _ = ui.menu("Pause", |ui| _ = ["Resume", "Options"].map(|it| model.button(ui, it))),
        1 => {
            _ = ui.menu("Sure?", |ui| {
                ui.button("Yes");
                if ui.button("No").focus().focused() {
                    model.focused = String::from("No");
                }
            })
        }
        _ => {}
    });
    player.keys(&[Key::Down]);
    for (page, focused) in [(1, "No"), (0, "Options"), (2, "Options"), (0, "Resume")] {
        player.model().page = page;
        player.wait(2);
        assert_eq!(player.model().focused, focused);
    }
}

#[test]
fn keys_reach_a_button_beside_a_slider() {
    let mut player = Player::of(|ui, model| {
        ui.menu("", |ui| {
            ui.row(|ui| {
                ui.slider("", &mut model.number, 0.0..=1.0);
                model.button(ui, "Reset");
            });
            model.button(ui, "Back");
        });
    });
    assert_eq!(focus_after(&mut player, &[Key::Down]), "Reset");
}

#[test]
fn keys_scroll_a_long_text_to_its_end() {
    let credits: fn(&mut Ui, &mut Model) = |ui, model| {
        let lines = |ui: &mut Ui| (0..60).for_each(|line| _ = ui.label(line));
        ui.menu("", |ui| {
            if model.page == 0 {
                _ = ui.list(200.0, lines)
            } else {
                lines(ui)
            }
            if model.page < 2 {
                model.button(ui, "Back");
            }
        });
    };
    for page in 0..3 {
        let mut player = Player::of(|_, _| {});
        player.model().page = page;
        let system = move |mut ui: UniqueViewMut<Ui>, mut model: UniqueViewMut<Model>| {
            credits(&mut ui, &mut model)
        };
        player.engine.on_update(system).unwrap();
        player.rest();
        for line in 0..60 {
            if player.find(&line.to_string()).is_none() {
                player.pad(&[PadButton::Down]);
            }
            assert!(player.find(&line.to_string()).is_some(), "{line} on page {page}");
        }
    }
}

#[test]
fn the_wheel_and_the_bar_scroll_and_what_is_hidden_cannot_be_clicked() {
    let mut player = Player::of(levels);
    let (first, top) = (player.rect("0"), player.rect("Top").center());
    player.send([InputEvent::MouseMoved(first.center()), InputEvent::Wheel(vec2(0.0, -3.0))]);
    assert_eq!((player.find("0"), player.rect("3")), (None, first));
    player.click(top);
    player.click(player.rect("Bottom").center());
    assert_eq!(player.clicks(), "Top Bottom");

    player.mouse_down(vec2(first.max.x + 6.0, first.center().y));
    player.mouse_up(vec2(0.0, 700.0));
    assert!(player.find("Speed").is_some() && player.clicks().is_empty());
}

#[test]
fn a_swipe_scrolls_and_flings_without_pressing_or_sliding() {
    let mut player = Player::of(levels);
    let start = player.rect("2").center();
    player.swipe(start, vec2(0.0, -100.0));
    let released = player.rect("4");
    player.wait(2);
    assert!(player.rect("4").min.y < released.min.y - 10.0);
    player.tap(start);
    let stopped = player.rect("4");
    player.rest();
    assert_eq!((player.rect("4"), player.clicks()), (stopped, String::new()));

    player.swipe(start, vec2(0.0, -400.0));
    player.rest();
    let track = player.rect("Speed").center();
    player.swipe(track, vec2(300.0, 4.0));
    assert_eq!(std::mem::take(&mut player.model().number), 1.0);
    player.swipe(track, vec2(4.0, 100.0));
    assert_eq!((player.model().number, player.find("Speed")), (0.0, None));
}

#[test]
fn going_back_to_numbered_buttons_restores_the_focus_though_the_first_asks_for_it() {
    let mut player = Player::of(|ui, model| match model.page {
        0 => {
            _ = ui.menu("Levels", |ui| {
                if ui.button("Level 1").focus().focused() {
                    model.focused = String::from("Level 1");
                }
                model.button(ui, "Level 2");
            })
        }
        _ => _ = ui.menu("Sure?", |ui| _ = ui.button("Yes")),
    });
    player.keys(&[Key::Down]);
    for page in [1, 0] {
        player.model().page = page;
        player.wait(4);
    }
    assert_eq!(player.model().focused, "Level 2");
}

#[test]
fn a_list_keeps_its_place_under_a_question_with_the_same_title() {
    let mut player = Player::of(|ui, model| {
        ui.menu("", |ui| _ = ui.list(150.0, |ui| (0..20).for_each(|it| _ = ui.button(it))));
        if model.on {
            ui.menu("", |ui| _ = ui.button("Yes"));
        }
    });
    player.keys(&[Key::Down; 10]);
    let place = player.rect("10");
    for is_asking in [true, false] {
        player.model().on = is_asking;
        player.wait(4);
        assert_eq!(player.find("10"), Some(place));
    }
}
