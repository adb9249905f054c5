//! `bowsprite info`

use bowsprite::Color;
use serde_json::{Value, json};

use crate::Project;

fn hero(image: &str) -> Project {
    let project = Project::new();
    project.draw("hero.png", 3, Color::RED);
    let sheet = json!({
        "frames": [
            { "filename": "a", "frame": { "x": 0, "y": 0, "w": 2, "h": 3 }, "duration": 40 },
            { "filename": "b", "frame": { "x": 2, "y": 0, "w": 3, "h": 2 }, "rotated": true },
        ],
        "meta": {
            "image": image,
            "frameTags": [{ "name": "go", "from": 0, "to": 1, "direction": "pingpong" }],
        },
    });
    project.write("hero.json", &sheet.to_string());
    project
}

#[test]
fn it_lists_pages_frames_and_clips() {
    let printed = hero("hero.png").run("info hero.json", 0);
    let expected = [
        "hero.json: 1 page, 2 frames, 1 clip, 100.0% utilization",
        "page 0: 4x3",
        r#"frame "a": 2x3, stored 2x3 at (0, 0) on page 0"#,
        r#"frame "b": 3x2, stored 2x3 at (2, 0) on page 0, turned clockwise"#,
        r#"clip "go": 2 frames, 140 ms, pingpong, looping"#,
    ];
    assert_eq!(Vec::from_iter(printed.out.lines()), expected);
    assert_eq!(printed.err, "");
}

#[test]
fn a_warning_leaves_the_json_whole() {
    let printed = hero("sheet.png").run("info hero.json --json", 0);
    let warning = "warning: hero.json: its image sheet.png does not exist; using hero.png\n";
    assert_eq!(printed.err, warning);
    let info: Value = serde_json::from_str(&printed.out).unwrap();
    assert_eq!(info["files"], json!(["hero.json", "hero.png"]));
    assert_eq!(info["frames"][1]["size"], json!([3, 2]));
    assert_eq!(info["clips"][0]["durations_ms"], json!([40.0, 100.0]));
}

#[test]
fn a_bad_file_is_an_error() {
    let project = Project::new();
    project.write("hero.json", "{\n\"frames\": [,");
    project.fails("info hero.json", "hero.json: expected value at line 2");
    project.fails("info lost.json", "there is no file or folder lost.json");
}
