//! The stored form of bindings.

use bowsprite::{SavedBindings, Saves};

use super::*;

fn restored(text: &str) -> Actions<Act> {
    let mut actions = Actions::new(bindings());
    actions.restore(&ron::from_str(text).unwrap());
    actions
}

#[test]
fn only_changes_are_saved_and_they_come_back() {
    let mut actions = Actions::new(bindings());
    assert_eq!(actions.saved(), SavedBindings::default());
    actions.bindings.set(Map, [Key::Tab.into(), MouseButton::Middle.into()]);
    actions.bindings.set(Fire, []);
    let text = r#"{"Fire":[],"Map":["Key.Tab","Mouse.Middle"]}"#;
    assert_eq!(serde_json::to_string(&actions.saved()).unwrap(), text);

    let saves = Saves::in_memory();
    saves.store("controls", &actions.saved()).unwrap();
    let mut later = Actions::new(bindings());
    later.bindings.set(Jump, []);
    later.restore(&saves.load("controls").unwrap().unwrap());
    assert_eq!(later.bindings, actions.bindings);
}

/// Players have files like this one. Add to it, and change nothing in it.
#[test]
fn a_save_with_every_key_and_button_still_opens() {
    let actions = restored(include_str!("every-binding.ron"));
    let keys = Key::ALL.iter().map(|&key| Binding::Key(key));
    let mouse = MouseButton::ALL.iter().map(|&button| Binding::Mouse(button));
    let all = Vec::from_iter(keys.chain(mouse).chain(PadButton::ALL.iter().map(|&it| it.into())));
    assert_eq!(actions.bindings.of(Map), all);
    assert_eq!(actions.saved(), ron::from_str(include_str!("every-binding.ron")).unwrap());
}

#[test]
fn what_the_game_does_not_know_is_kept_and_leaves_the_rest_whole() {
    let mut actions = restored(
        r#"{"Dash": ["Key.X"], "Fire": ["Key.F24"], "jump": [" key.z", "Pedal.1", "Key.Z"]}"#,
    );
    assert_eq!(actions.bindings.of(Jump), [Key::Z.into()]);
    assert_eq!(actions.bindings.of(Fire), bindings().of(Fire));
    let again = r#"{"Dash": ["Key.X"], "Fire": ["Mouse.Left", "Pad.RightTrigger", "Key.F24"],
        "Jump": ["Key.Z", "Pedal.1"]}"#;
    assert_eq!(actions.saved(), ron::from_str(again).unwrap());
    assert_eq!(restored(again).saved(), actions.saved());
    actions.reset();
    assert_eq!(actions.saved(), SavedBindings::default());
}

#[test]
fn a_file_that_was_edited_on_windows_loads_and_a_broken_one_is_an_error() {
    let folder = tempfile::tempdir().unwrap();
    let load = |body: &str| {
        let text = format!("\u{feff}// Bowsprite save, format 1\r\n{body}\r\n");
        std::fs::write(folder.path().join("controls.ron"), text).unwrap();
        Saves::in_folder(folder.path()).load::<SavedBindings>("controls")
    };
    let mut actions = Actions::new(bindings());
    actions.restore(&load("{\r\n\t\"JUMP\": [\"pad.north\",],\r\n}").unwrap().unwrap());
    assert_eq!(actions.bindings.of(Jump), [PadButton::North.into()]);
    assert!(load(r#"{"Jump": "Key.K"}"#).is_err());
}
