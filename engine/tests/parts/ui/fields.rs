//! Text fields.

use super::*;

fn form(ui: &mut Ui, model: &mut Model) {
    ui.menu("", |ui| {
        let field = ui.text_field("Name", &mut model.text).focus();
        let field = if model.index > 0 { field.max_length(model.index) } else { field };
        model.clicks.extend(field.submitted().then(|| model.text.clone()));
        model.button(ui, "Start");
    });
}

impl Player {
    fn write(&mut self, text: &str) -> String {
        self.engine.unique::<Input>().apply_text(text);
        self.wait(1);
        self.model().text.clone()
    }

    fn chord(&mut self, modifier: Key, keys: &[Key]) {
        self.send([InputEvent::KeyDown(modifier)]);
        self.keys(keys);
        self.send([InputEvent::KeyUp(modifier)]);
    }

    fn is_typing(&self) -> bool {
        self.engine.unique::<Screen>().text_area().is_some()
    }
}

#[test]
fn typing_gives_just_that_and_enter_submits_it() {
    let mut player = Player::of(form);
    assert_eq!(player.engine.unique::<Screen>().text_area(), player.find("Name"));
    player.keys(&[Key::S, Key::Space]);
    player.write("Zoë Ann-");
    let rub = [InputEvent::KeyDown(Key::Backspace), InputEvent::KeyUp(Key::Backspace)];
    player.send([
        InputEvent::Typed('0'),
        rub[0],
        rub[1],
        InputEvent::Typed('9'),
        InputEvent::KeyDown(Key::Enter),
    ]);
    assert_eq!((player.clicks(), player.is_typing()), (String::from("Zoë Ann-9"), false));
    assert_eq!(player.write("more"), "Zoë Ann-9");
}

#[test]
fn the_caret_and_deleting_go_by_graphemes() {
    for letter in ["e\u{301}", "👩‍👩‍👧", "🇳🇴", "👍🏽", "한", "कि"] {
        let mut player = Player::of(form);
        player.write(&letter.repeat(4));
        player.keys(&[Key::Backspace, Key::Left, Key::Left, Key::Delete]);
        assert_eq!(player.write("|"), format!("{letter}|{letter}"));
    }
}

#[test]
fn the_length_counts_graphemes_and_bounds_any_paste() {
    let mut player = Player::of(form);
    assert_eq!(player.write(&"x".repeat(20_000)).len(), 256);
    *player.model() = Model { index: 3, ..Model::default() };
    player.wait(1);
    assert_eq!(player.write("a👍🏽e\u{301}o\u{308}"), "a👍🏽e\u{301}");
    assert!(player.write(&"\u{301}".repeat(5000)).len() <= 3 * 64);
}

#[test]
fn a_selection_is_replaced_copied_and_cut() {
    let mut player = Player::of(form);
    player.write("one two three");
    player.chord(Key::LeftControl, &[Key::Backspace, Key::Left]);
    player.chord(Key::LeftShift, &[Key::Home]);
    player.chord(Key::LeftControl, &[Key::X]);
    player.engine.unique::<Screen>().paste();
    player.wait(1);
    assert_eq!(player.engine.unique::<Screen>().pasted(), Some("one "));
    assert_eq!(player.write("a"), "atwo ");
    player.chord(Key::LeftControl, &[Key::A]);
    assert_eq!(player.write("new"), "new");
}

#[test]
fn the_mouse_places_the_caret_and_selects_and_a_click_elsewhere_ends_the_typing() {
    let mut player = Player::of(form);
    player.write("aaaaaa");
    let letter =
        player.engine.unique::<Assets>().measure_text("a", TextStyle::new(16.0)).unwrap().x;
    let field = player.rect("Name");
    let after = |letters: f32| field.center().with_x(field.min.x + 10.0 + letters * letter);
    player.mouse_down(after(1.2));
    player.mouse_up(after(3.8));
    assert_eq!(player.write("B"), "aBaa");
    player.click(Vec2::ONE);
    assert!(!player.is_typing());
    player.tap(after(0.0));
    assert_eq!(player.write("C"), "CaBaa");
}

#[test]
fn unfinished_text_is_shown_at_the_caret_and_is_not_the_games_yet() {
    let mut player = Player::of(form);
    player.write("ab");
    player.keys(&[Key::Left]);
    player.engine.unique::<Input>().apply_composition("にほ");
    assert_eq!(player.write(""), "ab");
    assert!(player.find("aにほb").is_some());
    player.engine.unique::<Input>().apply_composition("");
    assert_eq!(player.write("日本"), "a日本b");
    player.engine.unique::<Input>().apply_composition("ご");
    player.click(player.rect("Start").center());
    assert_eq!(player.write(""), "a日本ごb", "a press elsewhere keeps it");
}

#[test]
fn a_click_on_the_next_field_leaves_the_unfinished_text_in_its_own() {
    let mut player = Player::of(|ui, model| {
        ui.menu("", |ui| {
            ui.text_field("Name", &mut model.text).focus();
            ui.text_field("Town", &mut model.focused);
        });
    });
    player.write("홍길");
    player.engine.unique::<Input>().apply_composition("동");
    player.mouse_down(player.rect("Town").center());
    // A window then has its input method give the text up.
    assert_eq!((player.model().text.clone(), player.is_typing()), ("홍길동".into(), false));
    player.engine.unique::<Input>().apply_composition("");
    player.mouse_up(player.rect("Town").center());
    assert_eq!((player.write("서울"), &*player.model().focused), ("홍길동".into(), "서울"));
}

#[test]
fn every_kind_of_line_break_is_pasted_as_a_space() {
    let pasted = "a\r\nb\rc\u{b}d\u{c}e\u{85}f\u{2028}g\u{2029}h\n";
    assert_eq!(Player::of(form).write(pasted), "a b c d e f g h");
}

#[test]
fn enter_submits_under_the_keyboard_of_a_pad() {
    let mut player = Player::of(form);
    player.write("Ann");
    player.pad(&[PadButton::South]);
    player.rest();
    player.keys(&[Key::Enter]);
    assert_eq!((player.clicks(), player.find("q")), (String::from("Ann"), None));
}

#[test]
fn a_field_stays_in_view_when_the_screen_shrinks() {
    let mut player = Player::of(|ui, model| {
        ui.menu("", |ui| {
            ui.space().height(400.0);
            ui.text_field("Name", &mut model.text).focus();
        });
    });
    player.resize(uvec2(400, 200), 1.0);
    assert_eq!(player.rect("Name").size().y, 36.0);
}

#[test]
fn a_form_suits_the_device_that_opened_it() {
    let mut player = Player::of(|ui, model| {
        if model.on {
            form(ui, model);
        }
    });
    for by_pad in [true, false] {
        if by_pad {
            player.pad(&[PadButton::Start])
        } else {
            player.keys(&[Key::P])
        }
        player.model().on = true;
        player.rest();
        assert_eq!(player.find("q").is_some(), by_pad);
        player.model().on = false;
        player.rest();
    }
}

#[test]
fn a_pad_types_on_a_keyboard_of_its_own() {
    use PadButton::*;
    let mut player = Player::of(form);
    player.pad(&[South]);
    player.rest();
    player.pad(&[Down, Right, South, South]);
    for key in ["↑", "Z", "x", " ", "←", "y"] {
        player.tap(player.rect(key).center());
        player.wait(1);
    }
    player.pad(&[Down, Down, Down, Right, Right, South]);
    player.wait(1);
    assert_eq!((player.clicks(), player.find("q")), (String::from("wwZxy"), None));

    player.rest();
    player.pad(&[South]);
    assert!(player.find("q").is_some());
    player.pad(&[East]);
    player.pad(&[Down]);
    assert_eq!((player.is_typing(), &*player.model().focused), (false, "Start"));
}

#[test]
fn no_keys_and_no_change_by_the_game_upset_a_field() {
    use Key::*;
    let (mut player, mut rng) = (Player::of(form), fastrand::Rng::with_seed(3));
    let texts = ["é", "e\u{301}", "\u{301}", "🇳", "\u{200d}", "👩", "ab cd", "日\r\n本"];
    let keys =
        [Left, Right, Home, End, Backspace, Delete, A, X, LeftShift, LeftControl, Enter, Tab];
    let mut lengths = std::collections::HashSet::new();
    for _ in 0..500 {
        for _ in 0..rng.usize(..5) {
            let (mut input, key) = (player.engine.unique::<Input>(), rng.choice(keys).unwrap());
            let text = rng.choice(texts).unwrap();
            match rng.usize(..12) {
                0 => player.model().text = text.repeat(rng.usize(..4)),
                1 => input.apply_composition(if rng.bool() { text } else { "" }),
                2..5 => input.apply_text(text),
                _ if input.raw().held(key) => input.apply(InputEvent::KeyUp(key)),
                _ => input.apply(InputEvent::KeyDown(key)),
            }
        }
        if rng.usize(..4) == 0 {
            let field = player.rect("Name");
            player.tap(field.min + field.size() * rng.f32());
        }
        lengths.insert(player.write("").len());
    }
    assert!(lengths.len() > 20);
}

#[cfg(feature = "truetype")]
#[test]
fn the_caret_the_arrows_and_the_mouse_follow_a_text_from_right_to_left() {
    let mut player = Player::of(form);
    let font = player.engine.load_font("/usr/share/fonts/truetype/noto/NotoSansArabic-Regular.ttf");
    let Ok(font) = font.inspect_err(|error| bowsprite_oracle::not_run(error)) else { return };
    player.engine.unique::<Assets>().set_fallback_fonts(FontId::DEFAULT, &[font]).unwrap();
    player.write("سَلام");
    player.keys(&[Key::Right, Key::Right, Key::Right, Key::Left, Key::Backspace]);
    assert_eq!(player.write("ك"), "سَكام");

    let (mut boxes, field) = (Vec::new(), player.rect("Name"));
    let style = TextStyle::new(16.0);
    player.engine.unique::<Assets>().measure_letters("سَكام", style, &mut boxes).unwrap();
    let at = |x: f32| field.center().with_x(field.min.x + 10.0 + x);
    player.mouse_down(at(boxes[1].rect.max.x - 1.0));
    player.mouse_up(at(boxes[2].rect.min.x + 1.0));
    assert_eq!(player.write("ه"), "سَهم");
    player.click(at(100.0));
    assert_eq!(player.write("و"), "وسَهم");
}
