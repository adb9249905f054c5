//! What the game still gets.

use super::*;

/// What the fixed steps and the update systems have seen.
#[derive(Default, Unique)]
struct Seen(Vec<&'static str>);

fn watch(input: UniqueView<Input>, mut seen: UniqueViewMut<Seen>) {
    let left = MouseButton::Left;
    let all = [
        (
            "click",
            input.button_pressed(left) || input.button_held(left) || input.button_released(left),
        ),
        ("touch", !input.touches().is_empty()),
        ("wheel", input.wheel() != Vec2::ZERO),
        ("Space", input.pressed(Key::Space)),
        ("Escape", input.pressed(Key::Escape)),
        ("P", input.pressed(Key::P)),
        ("text", !input.typed().is_empty() || !input.composing().is_empty()),
        ("South", input.any_pad().pressed(PadButton::South)),
        ("Start", input.any_pad().pressed(PadButton::Start)),
    ];
    for (name, _) in all.into_iter().filter(|it| it.1) {
        if !seen.0.contains(&name) {
            seen.0.push(name);
        }
    }
}

fn watched(declare: fn(&mut Ui, &mut Model), is_fixed: bool) -> Player {
    let mut player = Player::of(declare);
    player.engine.world.add_unique(Seen::default());
    if is_fixed { player.engine.on_fixed(watch) } else { player.engine.on_update(watch) }.unwrap();
    player
}

fn try_everything(player: &mut Player, at: Vec2) -> String {
    player.click(at);
    player.tap(at);
    player.send([InputEvent::Wheel(Vec2::Y)]);
    player.keys(&[Key::Space, Key::P, Key::Escape]);
    player.pad(&[PadButton::South, PadButton::Start]);
    std::mem::take(&mut player.engine.unique::<Seen>().0).join(" ")
}

#[test]
fn a_hud_takes_only_the_pointers_on_its_boxes() {
    for is_fixed in [false, true] {
        let hud = |ui: &mut Ui, model: &mut Model| {
            ui.column(|ui| {
                ui.label("Score");
                ui.panel(|ui| _ = ui.label("Quest"));
                model.button(ui, "Pause");
            });
        };
        let mut player = watched(hud, is_fixed);
        for (text, pointers) in [("Score", "click touch wheel "), ("Quest", ""), ("Pause", "")] {
            let at = player.rect(text).center();
            assert_eq!(
                try_everything(&mut player, at),
                format!("{pointers}Space P Escape South Start")
            );
        }
        assert_eq!(player.clicks(), "Pause Pause");
    }
}

#[test]
fn a_menu_takes_the_pointers_and_the_keys_that_it_uses() {
    for is_fixed in [false, true] {
        let menu = |ui: &mut Ui, model: &mut Model| match model.page {
            0 => _ = ui.menu("", |ui| _ = ui.button("Play")),
            1 => {
                _ = ui.menu("", |ui| {
                    model.index += usize::from(ui.button("Play").clicked() | ui.back())
                })
            }
            2 => _ = ui.menu("Press a key", |_| {}),
            _ => {}
        };
        let mut player = watched(menu, is_fixed);
        let all = "click touch wheel Space P Escape South Start";
        for (page, seen) in
            ["P Escape Start", "P Start", "Space P Escape South Start", all].iter().enumerate()
        {
            player.model().page = page;
            player.rest();
            assert_eq!(try_everything(&mut player, Vec2::ONE), *seen);
        }
        assert_eq!(player.model().index, 3);
    }
}

#[test]
fn a_field_takes_every_key_only_while_it_is_typed_in() {
    let mut player = watched(|ui, model| _ = ui.text_field("Chat", &mut model.text), true);
    let at = player.rect("Chat").center();
    player.click(at);
    player.send([InputEvent::Typed('a'), InputEvent::Composed('b')]);
    player.send([InputEvent::CompositionCleared]);
    assert_eq!(try_everything(&mut player, at), "South Start");
    assert_eq!(player.engine.unique::<Screen>().text_area(), None);
}

#[test]
fn the_press_that_closes_a_menu_never_reaches_the_game_and_a_drag_from_before_it_ends() {
    let menu = |ui: &mut Ui, model: &mut Model| {
        if model.on {
            ui.menu("", |ui| model.on = !ui.button("Resume").clicked());
        }
    };
    let mut player = watched(menu, true);
    player.touch(0, TouchPhase::Started, vec2(640.0, 360.0));
    player.model().on = true;
    player.rest();
    player.touch(0, TouchPhase::Ended, vec2(640.0, 360.0));
    assert!(player.model().on && player.engine.unique::<Input>().touches().is_empty());

    player.send([InputEvent::KeyDown(Key::Space)]);
    player.rest();
    player.send([InputEvent::KeyRepeat(Key::Space)]);
    assert!(!player.model().on && !player.engine.unique::<Input>().held(Key::Space));
    assert_eq!(player.engine.unique::<Seen>().0, ["touch"]);
}
