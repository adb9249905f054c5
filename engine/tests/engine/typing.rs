//! Typed text, the names of keys and rumble, from scripted events.

use bowsprite::InputEvent::{FocusLost, KeyDown, KeyLabel, KeyRepeat, KeyUp, Typed};
use bowsprite::prelude::*;
use bowsprite::{Keystroke, Rumble};

#[test]
fn text_is_seen_once_by_updates_and_once_by_fixed_steps() {
    #[derive(Default, Unique)]
    struct Seen([String; 2]);
    fn read(input: UniqueView<Input>, time: UniqueView<Time>, mut seen: UniqueViewMut<Seen>) {
        seen.0[usize::from(time.is_fixed)] += input.typed();
    }
    for frame in [0.001, 1.0 / 60.0, 0.07] {
        let mut engine = Engine::new();
        engine.world.add_unique(Seen::default());
        engine.on_update(read).unwrap().on_fixed(read).unwrap();
        for part in ["Zoë", " Ann\u{8}", "-9"] {
            engine.unique::<Input>().apply_text(part);
            engine.step(frame).unwrap();
        }
        engine.step(0.1).unwrap();
        assert_eq!(engine.unique::<Seen>().0, ["Zoë Ann-9"; 2], "in frames of {frame} s");
    }
}

#[test]
fn a_paste_is_one_line_with_no_control_characters() {
    let mut input = Input::default();
    input.apply_text("one\r\ntwo\tthree\0\x1b\n👩‍🚀\rשלום\r\n");
    assert_eq!(input.typed(), "one two three 👩‍🚀 שלום");
}

#[test]
fn keystrokes_keep_their_order_their_number_and_their_modifiers() {
    let mut input = Input::default();
    let (back, left, shift) = (Key::Backspace, Key::Left, Key::RightShift);
    let events = [Typed('a'), KeyDown(back), KeyDown(back), KeyRepeat(back), Typed('b')];
    let more = [KeyDown(shift), KeyDown(left), KeyUp(shift), KeyRepeat(left)];
    events.into_iter().chain(more).for_each(|event| input.apply(event));
    let found = input.keystrokes().iter().map(|stroke| match *stroke {
        Keystroke::Char(character) => character.to_string(),
        Keystroke::Key { key, shift, control: false, .. } => {
            format!("{key:?}{}", if shift { "^" } else { "" })
        }
        other => panic!("{other:?}"),
    });
    assert_eq!(Vec::from_iter(found).join(" "), "a Backspace Backspace b RightShift^ Left^ Left");
    assert!(input.repeated(left) && !input.repeated(Key::Right));
}

#[test]
fn a_composition_lasts_until_it_is_replaced_and_a_wish_for_text_one_step() {
    let mut engine = Engine::new();
    let area = Rect::new(1.0, 2.0, 30.0, 4.0);
    let ask = move |time: UniqueView<Time>, mut screen: UniqueViewMut<Screen>| {
        if time.frame == 1 {
            screen.want_text(area);
        }
    };
    engine.on_update(ask).unwrap();
    engine.unique::<Input>().apply_composition("に");
    engine.unique::<Input>().apply_composition("にほ");
    for wanted in [Some(area), None] {
        engine.step(0.016).unwrap();
        assert_eq!(engine.unique::<Input>().composing(), "にほ");
        assert_eq!(engine.unique::<Screen>().text_area(), wanted);
    }
    engine.unique::<Input>().apply(FocusLost);
    assert_eq!(engine.unique::<Input>().composing(), "");
}

#[test]
fn keys_are_named_by_the_layout() {
    use Key::*;
    let mut input = Input::default();
    let names = |input: &Input, keys: &[Key]| {
        Vec::from_iter(keys.iter().map(|&key| input.key_name(key).to_string())).join("|")
    };
    let keys = [W, Digit0, Backslash, Space, F12, LeftShift, Numpad5, NumpadAdd, PageUp];
    assert_eq!(names(&input, &keys), r"W|0|\|Space|F12|Left Shift|Numpad 5|Numpad Add|Page Up");

    [(W, 'ц'), (V, 'м'), (Slash, '.')].into_iter().for_each(|(k, c)| input.apply(KeyLabel(k, c)));
    assert_eq!(names(&input, &[W, V]), "Ц|М");
    assert_eq!([V, Slash].map(|key| input.shortcut_letter(key)), [Some('v'), None]);

    let latin = [(W, ','), (V, 'k'), (Period, 'v'), (Minus, 'ß'), (Space, 'x')];
    latin.into_iter().for_each(|(key, character)| input.apply(KeyLabel(key, character)));
    assert_eq!(names(&input, &[W, V, Minus, Space]), ",|K|ß|Space");
    assert_eq!([W, V, Period].map(|key| input.shortcut_letter(key)), [None, Some('k'), Some('v')]);
}

#[test]
fn the_latest_rumble_is_kept_within_its_ranges() {
    let mut screen = Screen::default();
    screen.rumble(PadId(2), Rumble::new(0.5, 0.1));
    screen.rumble(PadId(2), Rumble::motors(7.0, f32::NAN, f32::INFINITY));
    screen.rumble(PadId(200), Rumble::STOP);
    let taken = [2, 2, 0, 200].map(|id| screen.take_rumble(PadId(id)));
    assert_eq!(taken, [Some(Rumble::motors(1.0, 0.0, 5.0)), None, None, None]);
}
