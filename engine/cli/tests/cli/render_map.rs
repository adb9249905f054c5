use bowsprite::{Color, Image, UVec2};

use crate::Project;

fn project() -> Project {
    let project = Project::new();
    project.draw("tiles.png", 3, Color::RED);
    let layer = r#"{"type":"tilelayer","name":"a","width":2,"height":1,"data":[1,2147483649],"parallaxx":0.5}"#;
    let map = format!(
        r##"{{"orientation":"orthogonal","width":2,"height":1,"tilewidth":4,"tileheight":3,
        "backgroundcolor":"#0000ff","layers":[{layer}],
        "tilesets":[{{"firstgid":1,"image":"tiles.png","tilewidth":4,"tileheight":3}}]}}"##
    );
    project.write("map.json", &map);
    project
}

#[test]
fn a_map_is_drawn_whole_with_no_parallax() {
    let project = project();
    let picture = |options: &str| {
        let printed = project
            .run(&format!("render map.json --out new/map.png --backend software{options}"), 0);
        assert!(printed.out.starts_with(r#"wrote "map" (1 layer, "#), "{}", printed.out);
        Image::load(project.path("new/map.png")).unwrap()
    };
    let expected =
        |around| Image::from_fn(8, 3, |x, _| if x % 7 == 0 { around } else { Color::RED }).unwrap();
    assert_eq!(picture(""), expected(Color::CLEAR));
    assert_eq!(picture(" --background"), expected(Color::BLUE));
    assert_eq!(picture(" --scale 3").size(), UVec2::new(24, 9));
    assert_eq!(picture(" --hide-layer a").pixels(), [Color::CLEAR; 24]);
}

#[test]
fn what_cannot_be_drawn_is_an_error() {
    let project = project();
    project.fails("render map.json --out tiles.png", "tiles.png was read for the map");
    project.fails("render map.json --out a.png --level One", "only an LDtk project has levels");
    project.fails("render map.json --out a.png --hide-layer b", r#"the nearest is "a""#);
    project.fails("render map.json --out a.png --scale 0", "not a positive number");
    project.fails("render map.json --out a.png --scale 3000", "24000x9000 is over the limit");
    project.fails("render map.json --out frames --scale 2", "frames must end in .png");
    project.fails("render absent.tmx --out a.png", "absent.tmx");
}

#[test]
fn a_picture_of_the_user_s_is_kept() {
    let project = project();
    project.draw("title.png", 3, Color::BLUE);
    project.write("notes.png", "not a picture");
    let before = project.files(".");
    for name in ["title.png", "notes.png"] {
        project.fails(&format!("render map.json --out {name}"), "is not from an earlier");
    }
    assert_eq!(project.files("."), before);
}
