//! What egui is given, and what the game is then not.

use bowsprite::prelude::*;
use bowsprite::tools::{Egui, egui};
use bowsprite::{Cursor, TouchId, TouchPhase};

use super::User;

const OUTSIDE: Vec2 = vec2(600.0, 380.0);

#[derive(Default, Unique)]
struct Model {
    clicks: u32,
    text: String,
    scrolled: f32,
    is_asking: bool,
}

fn show(egui: UniqueView<Egui>, mut model: UniqueViewMut<Model>) {
    egui::SidePanel::left("side").show(&egui, |ui| ui.label("Panel"));
    egui::Window::new("Window").default_pos([250.0, 130.0]).show(&egui, |ui| {
        model.clicks += u32::from(ui.button("Button").clicked());
        ui.add(egui::TextEdit::singleline(&mut model.text).hint_text("Field"));
        let list = egui::ScrollArea::vertical().max_height(64.0);
        let rows = |ui: &mut egui::Ui| (0..30).for_each(|row| _ = ui.label(format!("Row {row}")));
        model.scrolled = list.show(ui, rows).state.offset.y;
    });
    if model.is_asking {
        egui::Modal::new("question".into()).show(&egui, |ui| ui.label("Sure?"));
    }
}

fn user() -> User {
    let mut user = User::new(uvec2(640, 400));
    user.engine.world.add_unique(Model::default());
    user.engine.on_update(show).unwrap();
    user.wait(3);
    user
}

fn model(user: &User) -> UniqueViewMut<'_, Model> {
    user.engine.unique()
}

#[test]
fn clicks_taps_and_the_wheel_go_to_egui_or_to_the_game_and_never_to_both() {
    let mut user = user();
    user.click("Button");
    user.tap(user.find("Button"));
    let down_and_up =
        [InputEvent::ButtonDown, InputEvent::ButtonUp].map(|way| way(MouseButton::Left));
    user.send(down_and_up);
    user.click("Panel");
    user.send([InputEvent::MouseMoved(user.find("Row 1"))]);
    user.send([InputEvent::Wheel(Vec2::NEG_Y)]);
    user.wait(9);
    assert!(model(&user).scrolled > 20.0);
    assert_eq!((model(&user).clicks, user.heard()), (3, "".into()));

    user.click_at(OUTSIDE);
    user.tap(OUTSIDE);
    user.send([InputEvent::Wheel(Vec2::Y)]);
    assert_eq!((model(&user).clicks, user.heard()), (3, "click touch wheel".into()));

    model(&user).is_asking = true;
    user.wait(2);
    user.click_at(OUTSIDE);
    assert_eq!(user.heard(), "");
}

#[test]
fn the_pointer_follows_the_scale_and_the_zoom() {
    let mut user = user();
    let before = user.find("Button");
    user.engine.unique::<Screen>().resize(1920, 1200);
    user.engine.unique::<Screen>().set_scale(2.0);
    user.wait(1);
    user.engine.unique::<Egui>().set_zoom_factor(1.5);
    user.wait(3);
    assert!(user.find("Button").distance(1.5 * before) < 3.0, "{before}, {}", user.find("Button"));
    user.click("Button");
    assert_eq!((model(&user).clicks, user.heard()), (1, "".into()));
}

#[test]
fn the_game_s_own_ui_under_a_window_is_not_pressed() {
    let mut user = user();
    let (under, beside) = (user.find("Button"), vec2(500.0, 40.0));
    let hud = move |mut ui: UniqueViewMut<Ui>, mut model: UniqueViewMut<Model>| {
        for (label, at) in [("Under", under), ("Beside", beside)] {
            model.clicks +=
                100 * u32::from(ui.button(label).anchor(Align::Center).at(at).clicked());
        }
    };
    user.engine.add_ui().unwrap().on_update(hud).unwrap().unique::<Ui>().guard_time = 0.0;
    user.wait(2);
    user.click_at(under);
    assert_eq!(model(&user).clicks, 1);
    user.click_at(beside);
    assert_eq!(model(&user).clicks, 101);
}

#[test]
fn a_field_takes_the_keyboard_only_while_it_has_the_focus() {
    let mut user = user();
    user.press(&[Key::Tab]);
    user.press(&[Key::W]);
    assert_eq!(
        (user.heard(), user.engine.unique::<Screen>().text_area()),
        ("key key".into(), None)
    );

    let field = user.find("Field");
    user.click_at(field);
    assert!(user.engine.unique::<Screen>().text_area().is_some_and(|area| area.contains(field)));
    let backspace = [InputEvent::KeyDown, InputEvent::KeyRepeat, InputEvent::KeyUp]
        .map(|way| way(Key::Backspace));
    let typed = |text: &'static str| text.chars().map(InputEvent::Typed);
    user.send(typed("Zoë Ant?").chain(backspace).chain(typed("n-9")));
    assert_eq!((model(&user).text.clone(), user.heard()), ("Zoë Ann-9".into(), "".into()));

    user.press(&[Key::Escape]);
    user.wait(1);
    user.press(&[Key::W]);
    assert_eq!(user.heard(), "key");
}

#[test]
fn shortcuts_go_by_the_layout_and_reach_the_clipboard() {
    let mut user = user();
    user.click("Field");
    user.write("seed 12");
    // On AZERTY the A is where a US keyboard has its Q.
    user.send([InputEvent::KeyLabel(Key::Q, 'a')]);
    user.press(&[Key::LeftControl, Key::Q]);
    user.press(&[Key::LeftControl, Key::X]);
    user.engine.unique::<Screen>().paste();
    user.wait(1);
    assert_eq!(user.engine.unique::<Screen>().pasted(), Some("seed 12"));
    assert_eq!(model(&user).text, "");
}

#[test]
fn an_input_method_s_text_is_shown_and_then_replaced() {
    let mut user = user();
    user.click("Field");
    for (committed, composing, text) in [
        ("a", "", "a"),
        ("", "ni", "ani"),
        ("", "nih", "anih"),
        ("你", "h", "a你h"),
        ("", "", "a你"),
    ] {
        user.engine.unique::<Input>().apply_text(committed);
        user.engine.unique::<Input>().apply_composition(composing);
        user.wait(2);
        assert_eq!(model(&user).text, text);
    }
}

#[test]
fn the_game_s_cursor_comes_back_when_the_pointer_leaves() {
    let mut user = user();
    user.engine.unique::<Screen>().set_cursor(&Cursor::HIDDEN);
    for (at, cursor) in [
        (user.find("Button"), Cursor::ARROW),
        (user.find("Field"), Cursor::TEXT),
        (OUTSIDE, Cursor::HIDDEN),
    ] {
        user.send([InputEvent::MouseMoved(at)]);
        assert_eq!(*user.engine.unique::<Screen>().cursor(), cursor);
    }
}

#[test]
fn a_cancelled_press_clicks_nothing() {
    let mut user = user();
    let at = user.find("Button");
    for phase in [TouchPhase::Started, TouchPhase::Cancelled] {
        user.send([InputEvent::Touch(TouchId(1), phase, at)]);
    }
    user.send([InputEvent::MouseMoved(at)]);
    user.send([InputEvent::ButtonDown(MouseButton::Left)]);
    user.send([InputEvent::FocusLost, InputEvent::FocusGained]);
    assert_eq!(model(&user).clicks, 0);
    user.click_at(at);
    assert_eq!(model(&user).clicks, 1);
}
