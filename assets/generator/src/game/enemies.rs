//! The horde. Each kind faces right, and has a hue and a head of its own, since a crowd hides the rest.

use super::colors::*;
use super::sheet::Sheet;
use crate::canvas::{Canvas, Point, wave};
use crate::palette::*;

const CELL: (i32, i32) = (18, 22);
const FOOT: (i32, i32) = (9, 19);

pub fn vermin() -> Sheet {
    let mut sheet = Sheet::default();
    sheet.clip(("slime", 4), CELL, FOOT, slime);
    sheet.clip(("bat", 4), CELL, FOOT, bat);
    sheet
}

pub fn undead() -> Sheet {
    let mut sheet = Sheet::default();
    sheet.clip(("skeleton", 4), CELL, FOOT, skeleton);
    sheet.clip(("ghost", 4), CELL, FOOT, ghost);
    sheet
}

pub fn fiends() -> Sheet {
    let mut sheet = Sheet::default();
    sheet.clip(("imp", 4), CELL, FOOT, imp);
    sheet.clip(("ogre", 8), (56, 60), (28, 53), ogre);
    sheet
}

fn slime(canvas: &mut Canvas, step: i32) {
    let (top, body) = [
        (13, "...34443... .344*43333. 33443#33#33 33333#33#32 .222222222."),
        (11, "....344.... ..34*4333.. .344333333. .3433#33#3. .3333#33#2. .233333322. ..2222222.."),
        (
            8,
            "....34..... ...34433... ..34*4333.. ..344#3#3.. ..333#3#3.. ..3333332.. ..2333322.. ...22222...",
        ),
        (11, "...34443... ..34*4333.. .3443#33#3. .3333#33#3. .333333332. .233333322. ..2222222.."),
    ][step as usize];
    canvas.shadow(FOOT, (5, 1));
    canvas.figure((3, top + 1), &[OOZE], body);
}

fn bat(canvas: &mut Canvas, step: i32) {
    let wings = [
        "44...........44 334.........433 2334.......4332 .2333.....3332. .2.233...332.2.",
        "............... ............... ..444.....444.. 443333...333344 323233...332323 2...2.....2...2",
        "............... ............... ............... ...444...444... ..4333...3334.. .4332.....2334. .332.......233. .2...........2.",
    ];
    let top = 5 + [1, 0, -1, 0][step as usize];
    canvas.shadow(FOOT, (3, 1));
    canvas.solid(|canvas| {
        canvas.stamp((1, top), &[DUSK], wings[[0, 1, 2, 1][step as usize]]);
        canvas.stamp((6, top + 1), &[DUSK, GOLD], "4...4 44344 3d3d3 33333 2*2*2 .222.");
    });
}

fn skeleton(canvas: &mut Canvas, step: i32) {
    let skull = ".44444. 4444443 43##4## 33#c3#c .233433 ..3#3#3";
    let legs = [
        ".3..3. 3....3 3....33",
        "..33.. ..33.. ..333.",
        ".3..3. .2...3 22...3",
        "..33.. .3.2.. ...22.",
    ];
    let top = 6 + step % 2;
    canvas.shadow(FOOT, (4, 1));
    canvas.solid(|canvas| {
        canvas.stamp((5, 16), &[BONE], legs[step as usize]);
        canvas.stamp((5, top + 6), &[BONE], "..22.... .3333334 .2#2#... ..333...");
        canvas.stamp((5, top), &[BONE, RED], skull);
    });
}

fn ghost(canvas: &mut Canvas, step: i32) {
    let head = "...4444.. ..444443. .44444433 .443#43#3 .433#33#3 .33333333 .3333##32 333333332";
    let tails = [
        "23333322. 22.232.2. ....2....",
        ".2333322. 222.22.2.",
        "23333322. .22.2.22. .2.......",
        "23332322. 2.22..2..",
    ];
    let top = 5 + wave(2 * step, 10);
    canvas.shadow(FOOT, (3, 1));
    canvas.solid(|canvas| {
        canvas.stamp((4, top), &[SPECTRE], head);
        canvas.stamp((4, top + 8), &[SPECTRE], tails[step as usize]);
    });
}

fn imp(canvas: &mut Canvas, step: i32) {
    let body = "
        .d.......d.
        .cd.....dc.
        ..c44443c..
        ..4433333..
        ..43zy3zy..
        ..3333333..
        ..23#*#*2..
        3..22222...
        2.3344333..
        .22233322..";
    let legs = [".3...3. 22...22", "..3.3.. ..2.22.", "3.....3 2.....2", "..33... ..222.."];
    canvas.shadow(FOOT, (4, 1));
    canvas.solid(|canvas| {
        canvas.stamp((5, 17), &[GORE], legs[step as usize]);
        canvas.stamp((3, 7 + step % 2), &[GORE, BONE, GOLD], body);
    });
}

fn ogre(canvas: &mut Canvas, step: i32) {
    let face = "
        dd..............dd
        dc..............cd
        dcc....4444....ccd
        .dcc.44444443.ccb.
        .bccc44433333cccb.
        ..bb4433333333bb..
        ....43##333##3....
        ....33zy#3#yz3....
        ....3333333333....
        ....3d333223d3....
        ....2dc####cd2....
        ....2cc#xx#cc2....
        .....23333332.....
        ......222222......";
    let (bob, swing) = (wave(2 * step, 10), wave(step, 30));
    let limb = |canvas: &mut Canvas, parts: &[(Point, Point)]| {
        canvas.solid(|canvas| parts.iter().for_each(|&(at, radii)| canvas.ball(at, radii, HIDE)));
    };
    canvas.shadow((28, 53), (19, 5));
    for (hip, lead) in [(34, 0), (21, 4)] {
        let (x, lift) = (hip + wave(step + lead, 30), wave(step + lead + 2, 20).max(0));
        limb(canvas, &[((hip, 44), (4, 5)), ((x + 1, 50 - lift), (5, 2))]);
    }
    limb(canvas, &[((42, 26 + bob), (5, 6)), ((45 - swing / 2, 37 + bob), (5, 6))]);
    limb(canvas, &[((27, 35 + bob), (11, 9)), ((27, 25 + bob), (15, 11))]);
    canvas.figure((18, 40 + bob), &[GORE, GOLD], "bbbbbbbbbdcbbbbbbbb .33333334cb3333322. ..333333333333222.. ...2.2333332.22.... ......23.32........");
    canvas.stamp((25, 30 + bob), &[CYAN], "..3.3.. .3.4.3. 3.444.3 .3.4.3. ..3.3..");
    limb(
        canvas,
        &[((13, 25 + bob), (6, 6)), ((11, 32 + bob), (4, 5)), ((10 + swing, 40 + bob), (6, 6))],
    );
    for (x, y) in [(8, 16), (13, 14), (19, 12)] {
        canvas.figure((x, y + bob), &[BONE], "4.. 44. 433 332");
    }
    canvas.figure((22, 9 + bob), &[HIDE, BONE, ORANGE], face);
}
