//! Toggles, sliders and choices.

use super::*;

fn options(ui: &mut Ui, model: &mut Model) {
    ui.menu("Options", |ui| {
        let label = format!("Volume {:.2}", model.number);
        let changes = [
            ui.slider(label, &mut model.number, 0.0..=1.0)
                .step(if model.page > 0 { 0.1 } else { 0.0 })
                .changed(),
            ui.toggle("Rumble", &mut model.on).changed(),
            ui.choice("Mode", &mut model.index, &["Easy", "Fair", "Hard"]).changed(),
        ];
        model.clicks.extend(changes.into_iter().filter(|&it| it).map(|_| String::from("!")));
    });
}

#[test]
fn every_device_changes_every_value() {
    use PadButton::*;
    let devices: [fn(&mut Player); 4] = [
        |it| {
            ["Volume 0.00", "Rumble", "Mode"]
                .into_iter()
                .for_each(|label| it.click(it.rect(label).center() + Vec2::X))
        },
        |it| {
            ["Volume 0.00", "Rumble", "Mode"]
                .into_iter()
                .for_each(|label| it.tap(it.rect(label).center() + Vec2::X))
        },
        |it| it.keys(&[&[Key::Right; 5][..], &[Key::Down, Key::Enter, Key::S, Key::D]].concat()),
        |it| it.pad(&[&[Right; 5][..], &[Down, South, Down, South]].concat()),
    ];
    for work in devices {
        let mut player = Player::of(options);
        player.model().page = 1;
        player.wait(1);
        work(&mut player);
        let model = player.model();
        assert_eq!((model.number, model.on, model.index), (0.5, true, 1));
    }
}

#[test]
fn a_slider_follows_a_drag_off_it_while_its_label_changes() {
    let mut player = Player::of(options);
    let track = player.rect("Volume 0.00");
    player.click(track.center().with_x(track.min.x - 40.0));
    assert_eq!(player.clicks(), "", "its label is no part of its track");
    player.mouse_down(track.center());
    for (x, value) in
        [(track.center().x, 0.5), (9000.0, 1.0), (track.min.x + 60.0, 0.25), (-5.0, 0.0)]
    {
        player.send([InputEvent::MouseMoved(vec2(x, 0.0))]);
        assert!((player.model().number - value).abs() < 0.03, "{}", player.model().number);
    }
}

#[test]
fn a_label_that_grows_with_its_value_shakes_neither_the_value_nor_the_menu() {
    let mut player = Player::of(|ui, model| {
        let label = if model.number > 0.5 { "Volume 1000000" } else { "Volume 1" };
        ui.menu("", |ui| _ = ui.slider(label, &mut model.number, 0.0..=1.0));
    });
    player.mouse_down(player.rect("Volume 1").center() + Vec2::X * 10.0);
    for _ in 0..4 {
        player.wait(1);
        assert_eq!(player.model().number, 0.55);
    }
    let wide = player.rect("Volume 1000000");
    player.mouse_up(Vec2::ZERO);
    player.wait(1);
    assert_eq!(player.rect("Volume 1"), wide);
}

#[test]
fn steps_give_round_values_and_stop_at_the_ends() {
    let mut player = Player::of(options);
    player.model().page = 1;
    player.wait(1);
    for value in [0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1.0, 1.0] {
        player.keys(&[Key::Right]);
        assert_eq!(player.model().number, value);
    }
    assert_eq!(player.model().clicks.len(), 10);
}

#[test]
fn a_choice_goes_round_both_ways() {
    let mut player = Player::of(options);
    let field = player.rect("Mode");
    for (x, index) in [(field.min.x, 2), (field.min.x, 1), (field.max.x, 2), (field.max.x, 0)] {
        player.click(field.center().with_x(x));
        assert_eq!(player.model().index, index);
    }
}

#[test]
fn a_value_that_is_out_of_range_is_kept_until_the_player_changes_it() {
    let mut player = Player::of(options);
    *player.model() = Model { number: 7.0, index: 99, ..Model::default() };
    player.rest();
    assert_eq!((player.clicks(), player.model().number), (String::new(), 7.0));
    player.keys(&[Key::Left, Key::Up, Key::Right]);
    let model = player.model();
    assert_eq!((model.number, model.index), (0.95, 0));
}

#[test]
fn a_step_that_does_not_divide_the_range_skips_no_value() {
    let mut player = Player::of(|ui, model| {
        ui.menu("", |ui| _ = ui.slider("Bet", &mut model.number, 0.0..=10.0).step(3.0));
    });
    let values = [[Key::Right; 4], [Key::Left; 4]].concat().into_iter().map(|key| {
        player.keys(&[key]);
        player.model().number
    });
    assert_eq!(Vec::from_iter(values), [3.0, 6.0, 9.0, 10.0, 9.0, 6.0, 3.0, 0.0]);
}
