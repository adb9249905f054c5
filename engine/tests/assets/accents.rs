//! Names whose accents are composed, as people type them, or decomposed, as macOS may save them.

use bowsprite::{Assets, Atlas, Clip, Download, Image, Packer, Tilemap};
use fastrand::Rng;

use crate::json_sheets::HASH;
use crate::support::*;

/// Each word composed and decomposed: Latin, Japanese and Korean.
const WORDS: [(char, [&str; 2]); 3] = [
    ('1', ["\u{e9}t\u{e9}", "e\u{301}te\u{301}"]),
    ('2', ["\u{30ac}", "\u{30ab}\u{3099}"]),
    ('3', ["\u{d55c}", "\u{1112}\u{1161}\u{11ab}"]),
];

/// Puts a word for each digit, in the spelling that `form` picks.
fn spell(pattern: &str, mut form: impl FnMut() -> usize) -> String {
    let word = |letter| WORDS.iter().find(|(digit, _)| *digit == letter);
    pattern
        .chars()
        .map(|it| word(it).map_or(it.into(), |(_, forms)| forms[form()].to_owned()))
        .collect()
}

#[test]
fn every_file_is_found_in_any_spelling_on_disk_and_in_memory() {
    for seed in 0..16 {
        let mut random = Rng::with_seed(seed);
        let mut any = |pattern: &str| spell(pattern, || random.usize(..2));
        let (top, inner) = (any("1"), any("2"));
        let map = format!(
            r#"<map orientation="orthogonal" width="1" height="1" tilewidth="3" tileheight="3">
            <tileset firstgid="1" source="{}"/>
            <layer width="1" height="1"><data encoding="csv">1</data></layer></map>"#,
            any("2/1.tsx")
        );
        let set = format!(
            r#"<tileset tilewidth="3" tileheight="3"><image source="{}"/></tileset>"#,
            any("3.png")
        );
        let files = [
            (
                format!("{top}/{}", any("3.json")),
                HASH.replace("page.png", &any("2/3.png")).into_bytes(),
            ),
            (format!("{top}/{inner}/{}", any("3.png")), png(&PAGE)),
            (format!("{top}/{inner}/{}", any("1.tsx")), set.into()),
            (format!("{top}/{}", any("2.tmx")), map.into()),
        ];
        let (folder, mut assets) = (tempfile::tempdir().unwrap(), Assets::default());
        files.iter().for_each(|(name, bytes)| write(folder.path(), name, bytes));
        let mut path = |pattern: &str| folder.path().join(any(pattern));

        let atlas = silently(|| Atlas::load(path("1/3.json")));
        assert_eq!(shown(&atlas, "plain.png"), UPRIGHT);
        assert!(atlas.files().iter().all(|file| file.exists()), "seed {seed}");
        assert_eq!(Image::load(path("1/2/3.png")).unwrap(), art(&PAGE));
        assert_eq!(names(&Atlas::load(path("1/2")).unwrap()), [spell("3", || 0)]);
        assert_eq!(
            silently(|| Tilemap::load(&mut assets, path("1/2.tmx"))).layers()[0].tiles().count(),
            1
        );
        Download::start([path("1/2")]).unwrap();
        Packer::default().pack_folder(path("1/2"), path("out.json"), |_, _| {}).unwrap();

        let mut embedded: Vec<_> = files.iter().map(|(name, bytes)| (&**name, &**bytes)).collect();
        assert_eq!(shown(&silently(|| Atlas::decode(&embedded)), "plain.png"), UPRIGHT);
        embedded.reverse();
        assert_eq!(
            silently(|| Tilemap::decode(&mut assets, &embedded, None)).layers()[0].tiles().count(),
            1
        );
    }
}

#[test]
fn of_two_spellings_the_exact_one_is_read() {
    let [composed, decomposed] = [0, 1].map(|form| spell("1.png", || form));
    let (a, b) = (png(&["a"]), png(&["b"]));
    for (named, expected) in [(&composed, "a"), (&decomposed, "b")] {
        let sheet = format!("{named}\nf\nbounds:0,0,1,1");
        let files = [("a.atlas", sheet.as_bytes()), (&composed, &a), (&decomposed, &b)];
        assert_eq!(shown(&Atlas::decode(&files).unwrap(), "f"), [expected]);
    }
}

#[test]
fn frames_and_clips_are_found_in_either_spelling() {
    for (stored, asked) in [(0, 1), (1, 0), (1, 1)] {
        let (folder, mut assets) = (tempfile::tempdir().unwrap(), Assets::default());
        let [stored, asked] = [stored, asked].map(|form| spell("1", || form));
        let text = format!(
            r#"{{"frames": {{"{stored}_1": {{"frame": {{"x": 0, "y": 0, "w": 1, "h": 1}}}}}},
            "animations": {{"{stored}": ["{stored}_1"]}}, "meta": {{"image": "page.png"}}}}"#
        );
        for number in [1, 2] {
            write(folder.path(), &format!("{stored}_{number}.png"), png(&["a"]));
        }
        for atlas in [sheet("a.json", text), Atlas::load(folder.path())] {
            let atlas = assets.add(atlas.unwrap()).unwrap();
            assert_eq!(
                assets.frame(atlas, &format!("{asked}_1")).unwrap(),
                assets.frame_at(atlas, 0).unwrap()
            );
            assets.clip(atlas, &asked).unwrap();
            assets.copy_clip(atlas, &asked).unwrap();
            assets.add_clip(Clip::numbered(atlas, &asked, 10.0)).unwrap();
        }
    }
}
