//! `bowsprite render` against Tiled's `tmxrasterizer` and LDtk's own export.

use std::path::{Path, PathBuf};
use std::process::Command;

use bowsprite::{Assets, Color, Image, MapObject, Tilemap};

use crate::Project;

fn corpus() -> PathBuf {
    let folder = std::env::var_os("BOWSPRITE_CORPUS").filter(|folder| !folder.is_empty());
    std::path::absolute(folder.expect("BOWSPRITE_CORPUS names no folder")).unwrap()
}

fn files_in(folder: &Path, extensions: &[&str]) -> Vec<PathBuf> {
    let entries = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let is_wanted =
        |path: &PathBuf| extensions.iter().any(|own| path.extension() == Some(own.as_ref()));
    let files = entries
        .flat_map(|path| if path.is_dir() { files_in(&path, extensions) } else { vec![path] });
    let mut files: Vec<_> = files.filter(is_wanted).collect();
    files.sort();
    files
}

#[track_caller]
fn picture(command: &mut Command, out: &Path) -> Image {
    let output = command.arg(out).output().unwrap_or_else(|cause| panic!("{command:?}: {cause}"));
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    Image::load(out).unwrap()
}

fn ours(project: &Project, map: &Path, options: &[&str]) -> Image {
    let mut command = Command::new(env!("CARGO_BIN_EXE_bowsprite"));
    picture(command.arg("render").arg(map).args(options).arg("--out"), &project.path("ours.png"))
}

fn tileds(project: &Project, map: &Path, options: &[&str]) -> Image {
    let mut command = Command::new("tmxrasterizer");
    command.env("QT_QPA_PLATFORM", "offscreen").arg("--no-smoothing").args(options).arg(map);
    picture(&mut command, &project.path("tileds.png"))
}

/// Holds a picture against its reference. At most `share` of the pixels may differ by over 2/255 in
/// a premultiplied channel. A failure leaves both in the temporary folder.
fn compare(name: &str, found: &Image, expected: &Image, share: f64) -> Result<(), String> {
    let channels = |&Color { r, g, b, a }: &Color| {
        [r, g, b, 255].map(|c| (u32::from(c) * u32::from(a) + 127) / 255)
    };
    let pairs = found.pixels().iter().map(channels).zip(expected.pixels().iter().map(channels));
    let differences = pairs.map(|(a, b)| (0..4).map(|i| a[i].abs_diff(b[i])).max().unwrap());
    let (worst, wrong) = differences
        .fold((0, 0), |(worst, wrong), own| (own.max(worst), wrong + usize::from(own > 2)));
    let (size, wanted) = (found.size(), expected.size());
    let report =
        format!("{name}: {size} for {wanted}, {wrong} pixels differ, the worst by {worst}/255");
    println!("{report}");
    if size == wanted && wrong as f64 <= share * found.pixels().len() as f64 {
        return Ok(());
    }
    let stem = name.replace(|c: char| !c.is_alphanumeric(), "-");
    for (picture, whose) in [(found, "found"), (expected, "expected")] {
        picture
            .save_png(std::env::temp_dir().join(format!("bowsprite-{stem}-{whose}.png")))
            .unwrap();
    }
    Err(report)
}

#[test]
#[ignore = "needs real files in the folder that BOWSPRITE_CORPUS names"]
fn real_tiled_maps_are_drawn_as_tiled_draws_them() {
    let corpus = corpus();
    let (project, maps) =
        (Project::new(), files_in(&corpus.join("tiled"), &["tmx", "tmj", "json"]));
    assert!(maps.len() >= 26, "{maps:#?}");
    let failures = maps.iter().filter_map(|path| {
        // Tiled also draws the outlines of objects, which are only data here.
        let map = Tilemap::load(&mut Assets::default(), path).unwrap();
        // And version 1.8 of its rasterizer reads no template.
        let has_templates = map.files().iter().any(|file| file.extension() == Some("tx".as_ref()));
        let is_outlined = |object: &MapObject| object.tile.is_none() || has_templates;
        let outlined = map.layers().iter().filter(|layer| layer.objects().iter().any(is_outlined));
        let hidden: Vec<_> = outlined.flat_map(|layer| ["--hide-layer", &layer.name]).collect();
        let name = path.strip_prefix(&corpus).unwrap().to_string_lossy();
        // With cells of an odd width, Tiled rounds some layers a pixel further left than others.
        let is_odd = map.layers()[0].grid().cell_size().x % 2 == 1;
        let share = if is_odd && name.contains("isometric") { 0.005 } else { 0.0 };
        compare(&name, &ours(&project, path, &hidden), &tileds(&project, path, &hidden), share)
            .err()
    });
    assert_eq!(Vec::from_iter(failures), [""; 0]);
}

#[test]
#[ignore = "needs real files in the folder that BOWSPRITE_CORPUS names"]
fn real_ldtk_levels_are_drawn_as_ldtk_exports_them() {
    let corpus = corpus();
    let (project, folder) = (Project::new(), corpus.join("ldtk/platform-level"));
    for (export, options) in [("Floor.png", &[][..]), ("_composite.png", &["--background"])] {
        let expected = Image::load(folder.join("level/simplified/Level_0").join(export)).unwrap();
        compare(export, &ours(&project, &folder.join("level.ldtk"), options), &expected, 0.0)
            .unwrap();
    }
    for path in files_in(&corpus.join("ldtk"), &["ldtk"]) {
        let json: serde_json::Value =
            serde_json::from_slice(&std::fs::read(&path).unwrap()).unwrap();
        for (level, name) in
            json["levels"].as_array().unwrap().iter().zip(Tilemap::levels(&path).unwrap())
        {
            // Where there is no export, the tiles are painted one by one in the order of the file.
            let map = Tilemap::load_level(&mut Assets::default(), &path, &name).unwrap();
            let Some(layers) = level["layerInstances"].as_array() else {
                assert!(map.layers()[0].values().count() > 0, "{name} is in a file of its own");
                continue;
            };
            let plain = layers.iter().filter(|layer| layer["__tilesetRelPath"].is_null());
            let plain = plain.map(|layer| layer["__identifier"].as_str().unwrap());
            let background = map.layer("__background").ok().map(|layer| &*layer.name);
            let hidden = plain.chain(background).flat_map(|name| ["--hide-layer", name]);
            let found = ours(&project, &path, &Vec::from_iter(hidden.chain(["--level", &name])));
            compare(&name, &found, &painted(&path, layers, &found), 0.0).unwrap();
        }
    }
}

fn painted(project: &Path, layers: &[serde_json::Value], like: &Image) -> Image {
    let (size, mut sums) = (like.size().as_ivec2(), vec![[0.0; 4]; like.pixels().len()]);
    let whole = |value: &serde_json::Value| value.as_i64().unwrap() as i32;
    for layer in layers.iter().rev() {
        let Some(file) = layer["__tilesetRelPath"].as_str() else { continue };
        let (sheet, side) =
            (Image::load(project.with_file_name(file)).unwrap(), whole(&layer["__gridSize"]));
        let tiles = ["autoLayerTiles", "gridTiles"].map(|key| layer[key].as_array().unwrap());
        for (tile, i) in
            tiles.into_iter().flatten().flat_map(|tile| (0..side * side).map(move |i| (tile, i)))
        {
            let (within, offsets) =
                ([i % side, i / side], ["__pxTotalOffsetX", "__pxTotalOffsetY"]);
            let [x, y] = [0, 1]
                .map(|axis| whole(&tile["px"][axis]) + whole(&layer[offsets[axis]]) + within[axis]);
            let [u, v] = [0, 1].map(|axis| {
                let flipped = whole(&tile["f"]) >> axis & 1 != 0;
                whole(&tile["src"][axis])
                    + if flipped { side - 1 - within[axis] } else { within[axis] }
            });
            if (0..size.x).contains(&x) && (0..size.y).contains(&y) {
                let Color { r, g, b, a } = sheet.get(u as u32, v as u32).unwrap();
                let alpha = f64::from(a) / 255.0 * layer["__opacity"].as_f64().unwrap();
                let sum = &mut sums[(y * size.x + x) as usize];
                *sum = std::array::from_fn(|c| {
                    f64::from([r, g, b, 255][c]) * alpha + sum[c] * (1.0 - alpha)
                });
            }
        }
    }
    let pixels = sums.iter().map(|sum| {
        let [r, g, b, _] = sum.map(|channel| (channel * 255.0 / sum[3]).round() as u8);
        Color::rgba(r, g, b, sum[3].round() as u8)
    });
    Image::from_pixels(size.x as u32, size.y as u32, pixels.collect()).unwrap()
}

/// A map of 40x40 cells, so that it has several chunks, with tiles that overlap in every flip.
fn generated(attributes: &str, flags: &[u32], more: &str) -> String {
    let gid = |i: u32| {
        let random = i.wrapping_mul(0x9e37_79b9) >> 8;
        ((random % 9) | flags[(random / 9) as usize % flags.len()] << 28).to_string()
    };
    let cells = Vec::from_iter((0..1600).map(gid)).join(",");
    format!(
        r#"<map version="1.8" width="40" height="40" {attributes}>
         <tileset firstgid="1" name="sheet" tilewidth="20" tileheight="28" margin="2" spacing="3">
          <tileoffset x="-3" y="5"/><image source="sheet.png" trans="ff00ff"/>
         </tileset>
         <tileset firstgid="7" name="things" tilewidth="30" tileheight="12" objectalignment="right">
          <tile id="0"><image source="wide.png"/></tile><tile id="1"><image source="small.png"/></tile>
         </tileset>
         <layer name="tiles" width="40" height="40"><data encoding="csv">{cells}</data></layer>{more}
        </map>"#
    )
}

#[test]
fn every_orientation_order_and_flip_is_drawn_as_tiled_draws_it() {
    if let Err(error) =
        Command::new("tmxrasterizer").arg("--version").env("QT_QPA_PLATFORM", "offscreen").output()
    {
        return bowsprite_oracle::not_run(format!("Tiled's tmxrasterizer: {error}"));
    }
    let project = Project::new();
    for (name, width, height) in [("sheet", 70, 63), ("wide", 30, 12), ("small", 8, 6)] {
        let pixel = |x: u32, y: u32| match (x + 2 * y) % 11 {
            0 if name == "sheet" => Color::hex(0xff00ff),
            1 => Color::CLEAR,
            _ => Color::rgb(
                (x * 255 / width) as u8,
                (y * 255 / height) as u8,
                (x / 3 * y / 3 % 4 * 60) as u8,
            ),
        };
        Image::from_fn(width, height, pixel)
            .unwrap()
            .save_png(project.path(&format!("{name}.png")))
            .unwrap();
    }
    let objects = (0..32u32).map(|i| {
        let (gid, x, y) =
            ([2, 7][i as usize / 16] | (i % 8) << 29, 40 + i % 8 * 25, 300 - i / 8 * 33 - i % 3);
        let size = ["", r#"width="40" height="56" rotation="90""#][i as usize / 8 % 2];
        format!(r#"<object id="{}" gid="{gid}" x="{}" y="{}" {size}/>"#, i + 1, x * 2, y * 2)
    });
    let more = format!(
        r##"<group offsetx="-9" offsety="4" opacity="0.8" tintcolor="#ffc080">
         <imagelayer offsetx="-20" offsety="30"><image source="sheet.png"/></imagelayer>
         <imagelayer offsetx="0" offsety="90" repeatx="1"><image source="wide.png"/></imagelayer>
        </group><objectgroup>{}</objectgroup>"##,
        String::from_iter(objects)
    );
    let (all, mirrors) = (&[0, 2, 4, 6, 8, 10, 12, 14][..], &[0, 4, 8, 12][..]);
    // On hexagons a flag is a sixth of a turn, after which some samples fall between two pixels.
    const TURNED: f64 = 0.0002;
    let mut cases = Vec::new();
    for order in ["right-down", "right-up", "left-down", "left-up"] {
        cases.push((
            format!(
                r#"orientation="orthogonal" renderorder="{order}" tilewidth="16" tileheight="16""#
            ),
            all,
            0.0,
        ));
    }
    cases.push((r#"orientation="isometric" tilewidth="16" tileheight="8""#.into(), all, 0.0));
    for (axis, index) in [("x", "odd"), ("x", "even"), ("y", "odd"), ("y", "even")] {
        let grid = format!(
            r#"staggeraxis="{axis}" staggerindex="{index}" tilewidth="18" tileheight="14""#
        );
        cases.push((format!(r#"orientation="staggered" {grid}"#), all, 0.0));
        cases.push((
            format!(r#"orientation="hexagonal" hexsidelength="6" {grid}"#),
            mirrors,
            TURNED,
        ));
    }
    let turned = r#"orientation="hexagonal" hexsidelength="8" tilewidth="28" tileheight="32""#;
    cases.push((turned.into(), &[0, 1, 2, 9, 6, 3], TURNED));
    let failures = cases.iter().filter_map(|(attributes, flags, share)| {
        // The rasterizer orders isometric objects by their y in the file, and not as they are seen.
        let by_index = more.replace("<objectgroup>", r#"<objectgroup draworder="index">"#);
        let more = if attributes.contains("orthogonal") { &more } else { &by_index };
        project.write("map.tmx", &generated(attributes, flags, more));
        let path = project.path("map.tmx");
        compare(attributes, &ours(&project, &path, &[]), &tileds(&project, &path, &[]), *share)
            .err()
    });
    assert_eq!(Vec::from_iter(failures), [""; 0]);
}
