//! Aseprite's own files.

use bowsprite::{Atlas, Borders, Color, Error, ErrorKind, IVec2};

use crate::aseprite_writer::*;
use crate::support::*;

fn read(bytes: &[u8]) -> Result<Atlas, Error> {
    Atlas::decode(&[("hero.aseprite", bytes)])
}

pub fn layered() -> Vec<u8> {
    let first = vec![
        layer(VISIBLE, 0, 0),
        layer(0, 1, 0),
        layer(VISIBLE, 0, 1),
        layer(VISIBLE | REFERENCE, 0, 0),
        layer(VISIBLE, 1, 0),
        layer(VISIBLE, 0, 1),
        chunk(0x7777, &[vec![1, 2, 3]]),
        tag("swing", [1, 2], 3, 2),
        slice("panel", [1, 0, 3, 1], [1, 0, 1, 1], [2, 1]),
        image_cel(0, 0, 0, &["aaa"]),
        image_cel(2, 0, 0, &["hhhh"]),
        image_cel(3, 0, 0, &["rrrr"]),
        image_cel(5, -1, 0, &["bc.d"]),
    ];
    let raised = vec![linked_cel(0, 5, 0), image_cel(5, 2, 0, &["efg"])];
    file([4, 1], 32, &[first, raised, vec![linked_cel(0, 0, 0)], vec![]])
}

pub fn tiled() -> Vec<u8> {
    let tiles = tilemap_cel(0, &[1, 0, 1 | FLIP_X, 1 | FLIP_Y, 1 | SWAP, 1 | SWAP | FLIP_X, 9]);
    file([14, 2], 32, &[vec![tileset(&["..", "..", "ab", "cd"]), layer(VISIBLE, 2, 0), tiles]])
}

pub fn indexed() -> Vec<u8> {
    let pixels = cel(0, 0, 0, 0, &[words(&[3, 1]), vec![2, 0, 1]]);
    file([3, 1], 8, &[vec![palette("xab"), layer(VISIBLE, 0, 0), pixels]])
}

#[test]
fn visible_layers_are_flattened_in_the_order_of_their_z_indices() {
    let atlas = read(&layered()).unwrap();
    assert_eq!(names(&atlas), ["hero 0", "hero 1", "hero 2", "hero 3"]);
    let frames: Vec<_> = names(&atlas).iter().flat_map(|name| shown(&atlas, name)).collect();
    assert_eq!(frames, ["cad.", "aaaf", "aaa.", "...."]);
}

#[test]
fn tags_and_slices_are_kept() {
    let atlas = read(&layered()).unwrap();
    let [clip] = atlas.clips() else { panic!("{atlas:?}") };
    assert_eq!((&*clip.name, &*clip.frames), ("swing", &[1, 2][..]));
    assert_eq!((clip.reversed, clip.ping_pong, clip.passes), (true, true, Some(2)));
    assert!(clip.durations.iter().map(|duration| duration.as_millis()).eq([200, 300]));
    let key = atlas.slices()[0].keys[0];
    assert_eq!((key.origin, key.pivot), (IVec2::X, Some(IVec2::new(2, 1))));
    assert_eq!(key.borders, Some(Borders { left: 1, top: 0, right: 1, bottom: 0 }));
}

#[test]
fn tiles_are_flipped() {
    assert_eq!(shown(&read(&tiled()).unwrap(), "hero"), ["ab..bacdacca..", "cd..dcabbddb.."]);
}

#[test]
fn the_clear_index_is_clear() {
    assert_eq!(shown(&read(&indexed()).unwrap(), "hero"), ["b.a"]);
}

#[test]
fn every_blend_mode_takes_any_colours() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut channel = || {
        let any = random.u8(..);
        random.choice([0, 1, 255, any, any]).unwrap()
    };
    let mut noise = |layer| {
        let pixels = (0..128 * 128 * 4).map(|_| channel()).collect();
        cel(layer, 0, 0, 0, &[words(&[128, 128]), pixels])
    };
    let (below, above) = (noise(0), noise(1));
    let blended = |mode| {
        let mut top = layer(VISIBLE, 0, 0);
        top[16] = mode;
        let chunks = vec![layer(VISIBLE, 0, 0), top, below.clone(), above.clone()];
        read(&file([128, 128], 32, &[chunks])).map(|atlas| picture(&atlas, "hero"))
    };
    let results: Vec<_> = (0..19).map(|mode| blended(mode).unwrap()).collect();
    assert!((1..19).all(|mode| !results[..mode].contains(&results[mode])));
    // Pins the rounding. The `ah-asefile` crate, a port of Aseprite's arithmetic, gives the same.
    let pixels: Vec<_> = results.iter().flat_map(|image| image.pixels()).copied().collect();
    assert_eq!(crc32fast::hash(bytemuck::cast_slice(&pixels)), 290_187_614);
    assert_fails(blended(19), ErrorKind::Decode, "blend mode");
}

/// The one row of a file whose groups have styles.
fn row(width: u16, chunks: Vec<Vec<u8>>) -> Vec<Color> {
    let atlas = silently(|| read(&with_group_styles(file([width, 1], 32, &[chunks]))));
    picture(&atlas, "hero").pixels().to_vec()
}

const RED: Color = Color::rgb(255, 0, 0);
const BLUE: Color = Color::rgb(0, 0, 255);

#[test]
fn a_group_fades_as_one_picture() {
    let chunks = |opacity| {
        vec![
            styled(layer(VISIBLE, 1, 0), 0, opacity),
            layer(VISIBLE, 0, 1),
            layer(VISIBLE, 0, 1),
            row_cel(1, 0, 0, &[RED, RED]),
            row_cel(2, 1, 0, &[BLUE]),
        ]
    };
    assert_eq!(row(2, chunks(128)), [Color { a: 128, ..RED }, Color { a: 128, ..BLUE }]);
    // Without the header's flag, Aseprite writes an opacity of 0 and does not use it.
    let unflagged = silently(|| read(&file([2, 1], 32, &[chunks(0)])));
    assert_eq!(picture(&unflagged, "hero").pixels(), [RED, BLUE]);
}

#[test]
fn a_blend_mode_and_a_z_index_reach_no_further_than_their_group() {
    const MULTIPLY: u8 = 1;
    let chunks = |blend, z_index| {
        vec![
            layer(VISIBLE, 0, 0),
            layer(VISIBLE, 1, 0),
            styled(layer(VISIBLE, 0, 1), blend, 255),
            row_cel(0, 0, 0, &[RED]),
            row_cel(2, 0, z_index, &[BLUE]),
        ]
    };
    for (chunks, ungrouped) in [(chunks(MULTIPLY, 0), Color::BLACK), (chunks(0, -9), RED)] {
        assert_eq!(row(1, chunks.clone()), [BLUE]);
        assert_eq!(
            picture(&read(&file([1, 1], 32, &[chunks])).unwrap(), "hero").pixels(),
            [ungrouped]
        );
    }
}

#[test]
fn a_group_equals_one_layer_that_holds_its_flattened_picture() {
    for seed in 0..60 {
        let mut random = fastrand::Rng::with_seed(seed);
        let [outer, inner, a, b, c] = [(); 5].map(|()| (random.u8(..19), random.u8(..)));
        let rows = [(); 4].map(|()| {
            let pixels = (0..random.u8(1..5)).map(|_| bytemuck::cast(random.u32(..)));
            (Vec::<Color>::from_iter(pixels), random.i16(-2..5))
        });
        let with =
            |(blend, opacity), kind, depth| styled(layer(VISIBLE, kind, depth), blend, opacity);
        let cel = |layer, which: usize| row_cel(layer, rows[which].1, 0, &rows[which].0);
        let ground = || layer(VISIBLE, 0, 0);

        let layers = [
            ground(),
            with(outer, 1, 0),
            with(inner, 1, 1),
            with(a, 0, 2),
            with(b, 0, 2),
            with(c, 0, 1),
        ];
        let nested = row(6, [&layers[..], &[cel(0, 0), cel(3, 1), cel(4, 2), cel(5, 3)]].concat());
        let flat = row(6, vec![with(a, 0, 0), with(b, 0, 0), cel(0, 1), cel(1, 2)]);
        let flat =
            row(6, vec![with(inner, 0, 0), with(c, 0, 0), row_cel(0, 0, 0, &flat), cel(1, 3)]);
        let flat = row(6, vec![ground(), with(outer, 0, 0), cel(0, 0), row_cel(1, 0, 0, &flat)]);
        assert_eq!(nested, flat, "seed {seed}");
    }
}

#[test]
fn a_palette_holds_from_its_frame_on() {
    let pixels = cel(0, 0, 0, 0, &[words(&[3, 1]), vec![1, 2, 200]]);
    let first = vec![palette("xab"), layer(VISIBLE, 0, 0), pixels];
    let frames = [first, vec![palette("xc"), linked_cel(0, 0, 0)], vec![linked_cel(0, 0, 0)]];
    let atlas = silently(|| read(&file([3, 1], 8, &frames)));
    let frames: Vec<_> = names(&atlas).iter().flat_map(|name| shown(&atlas, name)).collect();
    assert_eq!(frames, ["ab.", "cb.", "cb."]);
}

#[test]
fn a_bad_tag_or_an_unused_outside_tileset_does_not_refuse_the_file() {
    let with =
        |chunk| file([1, 1], 32, &[vec![layer(VISIBLE, 0, 0), image_cel(0, 0, 0, &["a"]), chunk]]);
    let atlas = warned("is cut to fit", || read(&with(tag("far", [0, 7], 0, 0))));
    assert_eq!(atlas.clips()[0].frames, [0]);
    warned("plays forward", || read(&with(tag("odd", [0, 0], 9, 0))));
    let mut outside = tileset(&["a"]);
    outside[10] = 1;
    assert_eq!(shown(&silently(|| read(&with(outside))), "hero"), ["a"]);
}

#[test]
fn a_file_cut_short_is_refused() {
    let file = layered();
    assert!((0..file.len()).all(|length| read(&file[..length]).is_err()));
    assert_fails(read(&file[..200]), ErrorKind::Decode, "frame 0, byte 128: the data ends early");
}

#[test]
fn false_sizes_and_references_are_refused_before_anything_is_allocated() {
    use ErrorKind::{Decode, Limit};
    let faults = [
        (cel(0, 0, 0, 2, &[words(&[65535, 65535])]), Limit, "over the limit of 1073741824"),
        (cel(0, 0, 0, 0, &[words(&[20000, 20000])]), Decode, "the data ends early"),
        (cel(0, 0, 0, 2, &[words(&[1, 1]), compressed(&[0; 99999])]), Decode, "not the 4 bytes"),
        (image_cel(1, 0, 0, &["a"]), Decode, "a cel is on layer 1, and there are 1"),
        (linked_cel(0, 0, 0), Decode, "a cel links to frame 0, which has none"),
        (tilemap_cel(0, &[0]), Decode, "a tilemap has no tileset"),
        (layer(VISIBLE, 0, 1), Decode, "a layer is in a group that does not exist"),
    ];
    for (fault, kind, message) in faults {
        assert_fails(read(&file([1, 1], 32, &[vec![layer(VISIBLE, 0, 0), fault]])), kind, message);
    }
    assert_fails(read(&file([16384, 16384], 32, &vec![vec![]; 5])), Limit, "1342177280 pixels");
}
