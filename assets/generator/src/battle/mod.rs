//! The pictures of the battle, in `assets/battle/`: a sheet for each kind of unit, and the effects.

mod effects;
mod guns;
mod hulls;

use self::guns::Gun::{self, *};
use self::hulls::Drive::{self, *};
use crate::Files;
use crate::canvas::Point;
use crate::game::sheet::Sheet;
use crate::palette::Ramp;

/// Magenta, which the engine repaints in a team's colour.
const TEAM: Ramp = [0x400c40, 0xa008a0, 0xf010f0, 0xff78ff];
const STEEL: Ramp = [0x1c1c30, 0x484c62, 0x7c8498, 0xc0c8d4];

/// Each kind's name and drive, half the size of its deck, and its gun with the turret's radius.
const KINDS: [(&str, Drive, Point, Gun, i32); 10] = [
    ("scout", Wheels, (7, 3), Cannon(6), 2),
    ("launcher", Wheels, (10, 4), Rockets, 4),
    ("tankette", Tracks, (7, 4), Cannon(8), 3),
    ("tank", Tracks, (10, 5), Cannon(12), 4),
    ("howitzer", Tracks, (11, 4), Cannon(18), 3),
    ("crusher", Tracks, (13, 6), Twin(14), 5),
    ("walker", Legs(5), (5, 3), Twin(7), 3),
    ("strider", Legs(11), (9, 5), Beam(13), 4),
    ("skimmer", Hover, (9, 4), Beam(8), 2),
    ("fortress", Tracks, (19, 9), Twin(22), 8),
];

pub fn add(files: &mut Files) {
    let units = KINDS.map(|(name, drive, deck, gun, radius)| {
        let mut sheet = Sheet::default();
        hulls::add(&mut sheet, drive, deck);
        guns::add(&mut sheet, gun, radius);
        (name, sheet)
    });
    for (name, sheet) in units.into_iter().chain([("effects", effects::sheet())]) {
        let (image, json) = sheet.pack(name);
        files.images.push((format!("battle/{name}.png"), image));
        files.texts.push((format!("battle/{name}.json"), json));
    }
}
