use bowsprite::{Color, Image};

use crate::Project;

fn sheet(names: &[&str]) -> String {
    let frame =
        |name| serde_json::json!({"filename": name, "frame": {"x": 0, "y": 0, "w": 3, "h": 2}});
    let frames: Vec<_> = names.iter().map(frame).collect();
    serde_json::json!({"frames": frames, "meta": {"image": "page.png"}}).to_string()
}

#[test]
fn frames_come_out_upright_untrimmed_and_in_sheet_pixels() {
    let project = Project::new();
    let half = Color::rgba(255, 0, 0, 128);
    let page = Image::from_pixels(1, 2, vec![Color::BLUE, half]).unwrap();
    page.save_png(project.path("page.png")).unwrap();
    let region = "ui/hop\nbounds:0,0,2,1\noffsets:1,0,3,3\nrotate:90\nindex:7";
    project.write("a.atlas", &format!("page.png\nscale:2\n{region}"));
    let mut expected = vec![Color::CLEAR; 7];
    expected.extend([half, Color::BLUE]);
    for backend in ["", " --backend software"] {
        let printed = project.run(&format!("render a.atlas --out out{backend}"), 0);
        assert!(printed.out.starts_with("wrote 1 frame to out"), "{}", printed.out);
        assert_eq!(Image::load(project.path("out/ui/hop_7.png")).unwrap().pixels(), expected);
    }
    project.run("render page.png --out out --backend software", 0);
    assert_eq!(Image::load(project.path("out/page.png")).unwrap(), page);
}

#[test]
fn every_name_gets_a_file_of_its_own_inside_the_folder() {
    let project = Project::new();
    project.draw("page.png", 2, Color::RED);
    let absolute = project.path("absolute").display().to_string();
    let names = ["a.png", "a.JPG", "a#2", "v1.5", "", "../up", "..\\back", "nul\0", &absolute];
    project.write("a.json", &sheet(&names));
    let printed = project.run("render a.json --out out --backend software", 0);
    assert!(printed.err.contains(r#"frame "../up" is written as"#), "{}", printed.err);
    assert!(project.files(".").keys().eq(["a.json", "page.png"]));
    assert!(project.files("out/__").keys().eq(["back.png", "up.png"]));
    let files = project.files("out");
    assert_eq!(files.len(), 6, "{:?}", files.keys());
    assert!(["a.png", "a#2.png", "a#2#2.png", "v1.5.png"].iter().all(|f| files.contains_key(*f)));
}

#[test]
fn neither_a_source_nor_a_link_is_written_to() {
    let project = Project::new();
    project.draw("page.png", 2, Color::RED);
    project.write("a.json", &sheet(&["first", "page", "link/b"]));
    let before = project.files(".");
    project.fails("render a.json --out .", "would replace");
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(project.0.path(), project.path("out/link")).unwrap();
        project.fails("render a.json --out out", "is a link");
    }
    project.fails("render missing.json --out out", "missing.json");
    assert_eq!(project.files("."), before);
}

#[test]
fn the_sources_of_a_packed_sheet_are_kept() {
    let project = Project::new();
    project.draw("art/b.png", 2, Color::RED);
    project.draw("art/c.png", 2, Color::GREEN);
    project.run("pack art --out assets/art.json", 0);
    let before = project.files("art");
    let printed = project.run("render assets/art.json --out art --backend software", 0);
    assert!(printed.out.contains("kept 2 files with the same pixels"), "{}", printed.out);
    assert_eq!(project.files("art"), before);

    std::fs::remove_file(project.path("art/b.png")).unwrap();
    project.draw("art/c.png", 2, Color::BLUE);
    let before = project.files("art");
    project.fails(
        "render assets/art.json --out art",
        "c.png is not from an earlier `bowsprite render`",
    );
    project.fails("render assets/art.json --out missing/../art", "a folder that does not exist");
    assert!(project.files("art") == before && !project.path("missing").exists());
}

#[test]
fn an_earlier_picture_is_replaced_unless_it_has_been_edited() {
    let project = Project::new();
    project.write("a.json", &sheet(&["a"]));
    for color in [Color::RED, Color::BLUE] {
        project.draw("page.png", 2, color);
        project.run("render a.json --out out --backend software", 0);
        assert_eq!(Image::load(project.path("out/a.png")).unwrap().get(1, 0), Some(color));
    }
    // A paint program that keeps the text of the file, with other pixels.
    project.draw("mine.png", 2, Color::GREEN);
    let [ours, mine] =
        ["out/a.png", "mine.png"].map(|name| std::fs::read(project.path(name)).unwrap());
    let data = |png: &[u8]| png.windows(4).position(|kind| kind == b"IDAT").unwrap() - 4;
    let edited = [&ours[..data(&ours)], &mine[data(&mine)..]].concat();
    assert!(Image::decode(&edited).is_ok());
    std::fs::write(project.path("out/a.png"), &edited).unwrap();
    project.fails("render a.json --out out --backend software", "has been edited");
    assert_eq!(project.files("out")["a.png"], edited);
}
