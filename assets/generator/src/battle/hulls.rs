//! Hulls and their shadows. A hull faces right, and its pivot is the middle of its deck.

use super::{STEEL, TEAM};
use crate::canvas::{Canvas, Point, wave};
use crate::game::sheet::Sheet;
use crate::palette::*;

#[derive(Clone, Copy)]
pub enum Drive {
    Tracks,
    Wheels,
    /// Of this length.
    Legs(i32),
    Hover,
}

/// Adds the clip `hull`, and the frame `shadow` with the same pivot.
pub fn add(sheet: &mut Sheet, drive: Drive, deck @ (rx, ry): Point) {
    let height = match drive {
        Drive::Legs(length) => length + 3,
        _ => 6,
    };
    let (size, middle) = ((2 * rx + 16, 2 * ry + height + 10), (rx + 7, ry + 3));
    sheet.clip(("hull", 4), size, middle, |canvas, step| {
        canvas.solid(|canvas| match drive {
            Drive::Tracks => tracked(canvas, middle, deck, step),
            Drive::Wheels => wheeled(canvas, middle, deck, step),
            Drive::Legs(length) => legged(canvas, middle, deck, length, step),
            Drive::Hover => hovering(canvas, middle, deck, step),
        });
    });
    sheet.frame("shadow", size, middle, |canvas| {
        canvas.shadow((middle.0 + 2, middle.1 + ry + height - 3), (rx + 5, ry.min(6)));
    });
}

/// A plate with cut corners, lit from the upper left, over a side two pixels high.
fn plate(canvas: &mut Canvas, (x, y): Point, (rx, ry): Point) {
    for dy in -ry..=ry + 2 {
        let nose = if dy == -ry || dy == ry + 2 { 2 } else { i32::from(dy.abs() >= ry - 1) };
        let tone = if dy > ry { SHADE } else { BASE + usize::from(dy == -ry) };
        canvas.line((x - rx + nose / 2, y + dy), (x + rx - nose, y + dy), TEAM, tone);
    }
    // The engine's grille, and the lamps.
    for dx in (1..rx / 2).step_by(2) {
        canvas.line((x - rx + dx, y - ry + 2), (x - rx + dx, y + ry - 1), STEEL, SHADE);
    }
    canvas.line((x + rx - 3, y - ry + 1), (x + rx - 3, y + ry), TEAM, LIGHT);
    for dy in [-ry / 2, ry / 2 + 1] {
        canvas.dot((x + rx - 1, y + dy), YELLOW, LIGHT);
    }
}

fn tracked(canvas: &mut Canvas, (x, y): Point, (rx, ry): Point, step: i32) {
    let links = |canvas: &mut Canvas, row: i32, reach: i32, shift: i32| {
        for dx in -reach..=reach {
            let tone = if (dx - shift).rem_euclid(4) < 2 { BASE } else { SHADE };
            canvas.dot((x + dx, row), STEEL, tone);
        }
    };
    links(canvas, y - ry - 1, rx, step);
    plate(canvas, (x, y), (rx, ry));
    links(canvas, y + ry + 2, rx + 1, step);
    canvas.block((x - rx - 1, y + ry + 3), (x + rx + 1, y + ry + 4), STEEL, LINE);
    links(canvas, y + ry + 5, rx, -step);
    for dx in (1 - rx..rx).step_by(4) {
        canvas.stamp(
            (x + dx, y + ry + 3),
            &[STEEL],
            ["43 32", "34 23", "23 34", "32 43"][step as usize],
        );
    }
}

fn wheeled(canvas: &mut Canvas, (x, y): Point, (rx, ry): Point, step: i32) {
    plate(canvas, (x, y), (rx, ry));
    canvas.line((x + rx - 3, y - ry + 1), (x + rx - 3, y + ry - 1), CYAN, BASE);
    let wheels = [
        ".111. 12321 12421 12221 .111.",
        ".111. 12221 12431 12221 .111.",
        ".111. 12221 12421 12321 .111.",
        ".111. 12221 13421 12221 .111.",
    ];
    for dx in (1 - rx..rx - 3).step_by(7) {
        canvas.stamp((x + dx, y + ry + 1), &[STEEL], wheels[step as usize]);
    }
}

fn legged(canvas: &mut Canvas, (x, y): Point, (rx, ry): Point, length: i32, step: i32) {
    let hips = if rx > 6 { vec![3 - rx, -2, 2, rx - 3] } else { vec![-2, 2] };
    for (leg, dx) in (0..).zip(hips) {
        let phase = 2 * step + 4 * leg;
        let (stride, lift) = (wave(phase, 25), wave(phase + 2, 20).max(0));
        let hip = (x + dx, y + ry);
        let knee = (hip.0 + dx.signum() * 3 + stride / 2, hip.1 + length / 2 + 1 - lift);
        let foot = (hip.0 + dx.signum() + stride, hip.1 + length + 1 - lift);
        canvas.line(hip, knee, STEEL, LIGHT);
        canvas.line(knee, foot, STEEL, BASE);
        canvas.line((foot.0 - 1, foot.1), (foot.0 + 1, foot.1), STEEL, LIGHT);
    }
    canvas.ball((x, y + 1), (rx, ry), TEAM);
    canvas.line((x + rx - 2, y + 2), (x + rx, y + 2), YELLOW, LIGHT);
}

fn hovering(canvas: &mut Canvas, (x, y): Point, (rx, ry): Point, step: i32) {
    canvas.ball((x, y + 2), (rx, ry), STEEL);
    canvas.ball((x, y), (rx, ry), TEAM);
    canvas.line((x + rx - 3, y - 1), (x + rx - 3, y + 1), CYAN, LIGHT);
    for dy in [-2, 3] {
        canvas.line((x - rx, y + dy), (x - rx + 3, y + dy), STEEL, LIGHT);
        canvas.line((x - rx - 2 - step % 2 * 2, y + dy), (x - rx - 1, y + dy), CYAN, BASE);
    }
}
