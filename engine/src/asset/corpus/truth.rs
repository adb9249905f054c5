//! The sheets of the corpus, and what their frames must look like.
//!
//! It uses only the public API, so a test of any backend can include it.

use std::path::{Path, PathBuf};

use crate::{Atlas, Color, Image};

/// The most that a premultiplied channel may differ from the truth.
pub const TOLERANCE: u8 = 2;

/// Where the pictures are that the frames of a sheet must equal. Paths start from its folder.
#[derive(Clone, Copy)]
enum Truth {
    /// `truth/NAME.png`, `truth/NAME.9.png` less its border, or `truth/NAME.bmp`, where there is one.
    Originals,
    /// The frames of the same names in a sheet that turns and trims nothing.
    SameNames(&'static str),
    /// The frames in the same places in such a sheet.
    SamePlaces(&'static str),
    /// `STEM.png` for one frame, or `STEM_01.png` and so on.
    Exports,
}

const PLAIN_ROBOTS: Truth = Truth::SameNames("../old-rotated-trimmed/SinglePageAtlasMap.atlas");

/// A sheet, its truth, and how many frames that covers.
const TRUTHS: [(&str, Truth, usize); 18] = [
    ("texturepacker/array-rotated-trimmed/atlas.json", Truth::Originals, 17),
    ("aseprite-json/array-repeat-tags/player.ase", Truth::SamePlaces("player.json"), 24),
    (
        "aseprite-json/array-tags-slices/complex.aseprite",
        Truth::SamePlaces("complex.aseprite.json"),
        9,
    ),
    ("aseprite-native/layers-cels-tags/background.aseprite", Truth::Exports, 1),
    ("aseprite-native/layers-cels-tags/basic-16x16.aseprite", Truth::Exports, 1),
    ("aseprite-native/layers-cels-tags/big.aseprite", Truth::Exports, 1),
    ("aseprite-native/layers-cels-tags/layers_and_tags.aseprite", Truth::Exports, 4),
    ("aseprite-native/layers-cels-tags/linked_cels.aseprite", Truth::Exports, 3),
    ("aseprite-native/layers-cels-tags/transparency.aseprite", Truth::Exports, 2),
    ("aseprite-native/colour-modes/256_color_old_palette_chunk.aseprite", Truth::Exports, 1),
    ("aseprite-native/colour-modes/grayscale.aseprite", Truth::Exports, 1),
    ("aseprite-native/colour-modes/indexed.aseprite", Truth::Exports, 1),
    ("aseprite-native/slices-tilemap/tilemap.aseprite", Truth::Exports, 1),
    ("libgdx/old-rotated-trimmed/SingleTrimmedPageAtlasMap.atlas", PLAIN_ROBOTS, 12),
    ("libgdx/new-multipage-rotated/MultiplePageAtlasMap.atlas", PLAIN_ROBOTS, 12),
    ("libgdx/new-ninepatch/uiskin.atlas", Truth::Originals, 245),
    ("sparrow/starling-rotated-trimmed/atlas.xml", Truth::Originals, 4),
    ("forge-gpu/materials/atlas.json", Truth::Originals, 4),
];

const SHEET_FOLDERS: [&str; 6] =
    ["aseprite-json", "aseprite-native", "forge-gpu", "libgdx", "sparrow", "texturepacker"];
const SHEET_EXTENSIONS: [&str; 5] = ["ase", "aseprite", "atlas", "json", "xml"];

/// One file to load.
pub struct Case {
    pub path: PathBuf,
    /// The place in the atlas of each frame that has a truth, and that truth in straight alpha.
    pub frames: Vec<(usize, Image)>,
}

/// The folder in `BOWSPRITE_CORPUS`. A test that needs it is `#[ignore]`d, and fails without it.
pub fn folder() -> PathBuf {
    let folder = std::env::var_os("BOWSPRITE_CORPUS").filter(|folder| !folder.is_empty());
    std::path::absolute(folder.expect("BOWSPRITE_CORPUS names no folder")).unwrap()
}

/// Every sheet, with a truth or not, and every image of PngSuite.
pub fn cases(corpus: &Path) -> Vec<Case> {
    let with_truth = TRUTHS.map(|(sheet, truth, count)| (corpus.join(sheet), truth, count));
    let images = listed(&corpus.join("pngsuite/valid"), &["png"]);
    let images = images.into_iter().map(|path| (path, Truth::Originals, 1));
    let checked = with_truth.into_iter().chain(images).map(|(path, truth, count)| {
        let frames = truth.frames(&path);
        assert_eq!(frames.len(), count, "frames with a truth in {}", path.display());
        Case { path, frames }
    });
    let mut cases: Vec<_> = checked.collect();
    for format in SHEET_FOLDERS {
        for folder in listed(&corpus.join(format), &[]) {
            for path in listed(&folder, &SHEET_EXTENSIONS) {
                if cases.iter().all(|case| case.path != path) {
                    cases.push(Case { path, frames: Vec::new() });
                }
            }
        }
    }
    cases
}

/// The largest difference in a channel between `premultiplied` pixels and a straight `truth`.
pub fn difference(premultiplied: &Image, truth: &Image) -> u8 {
    assert_eq!(premultiplied.size(), truth.size());
    let pairs = premultiplied.pixels().iter().zip(truth.pixels());
    let differences = pairs.flat_map(|(found, &Color { r, g, b, a })| {
        let scaled = |channel: u8| (f32::from(channel) * f32::from(a) / 255.0).round() as u8;
        [(found.r, scaled(r)), (found.g, scaled(g)), (found.b, scaled(b)), (found.a, a)]
    });
    differences.map(|(found, expected)| found.abs_diff(expected)).max().unwrap()
}

/// An original, less the guides around it if it is a `.9.png`.
pub fn original(path: &Path) -> Image {
    let image = Image::load(path).unwrap();
    let border = u32::from(path.to_string_lossy().ends_with(".9.png"));
    let size = image.size() - 2 * border;
    Image::from_fn(size.x, size.y, |x, y| image.get(x + border, y + border).unwrap()).unwrap()
}

impl Truth {
    fn frames(self, sheet: &Path) -> Vec<(usize, Image)> {
        let (folder, stem) = (sheet.parent().unwrap(), sheet.file_stem().unwrap().display());
        let first_of = |names: &[String]| {
            let path = names.iter().map(|name| folder.join(name)).find(|path| path.is_file());
            path.map(|path| original(&path))
        };
        let plain = match self {
            Self::SameNames(other) | Self::SamePlaces(other) => cut_up(&folder.join(other)),
            Self::Originals | Self::Exports => Vec::new(),
        };
        let atlas = Atlas::load(sheet).unwrap();
        let truths = atlas.frames().iter().enumerate().filter_map(|(i, frame)| {
            let name = frame.name().trim_end_matches(".png");
            let truth = match self {
                Self::Originals => {
                    first_of(&["png", "9.png", "bmp"].map(|end| format!("truth/{name}.{end}")))
                }
                Self::Exports => {
                    first_of(&[format!("{stem}_{:02}.png", i + 1), format!("{stem}.png")])
                }
                Self::SameNames(_) => plain.iter().find(|it| it.0 == name).map(|it| it.1.clone()),
                Self::SamePlaces(_) => plain.get(i).map(|(_, image)| image.clone()),
            };
            Some((i, truth?))
        });
        truths.collect()
    }
}

fn cut_up(plain_sheet: &Path) -> Vec<(String, Image)> {
    let atlas = Atlas::load(plain_sheet).unwrap();
    let frames = atlas.frames().iter().map(|frame| {
        let (area, page) = (frame.area(), &atlas.pages()[frame.page()].image);
        assert_eq!((frame.turn(), frame.full_size()), (None, [area.width, area.height].into()));
        let pixel = |x, y| page.get(area.x + x, area.y + y).unwrap();
        (frame.name().to_owned(), Image::from_fn(area.width, area.height, pixel).unwrap())
    });
    frames.collect()
}

/// The files with one of `extensions`, or with none given, the folders.
fn listed(folder: &Path, extensions: &[&str]) -> Vec<PathBuf> {
    let entries = folder.read_dir().unwrap_or_else(|e| panic!("{}: {e}", folder.display()));
    let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| match extensions {
        [] => path.is_dir(),
        _ => path.extension().is_some_and(|end| extensions.iter().any(|known| end == *known)),
    });
    paths.sort();
    paths
}
