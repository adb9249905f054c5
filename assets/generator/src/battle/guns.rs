//! Turrets, seen from above. Each points right, and turns about its pivot.

use super::{STEEL, TEAM};
use crate::canvas::Canvas;
use crate::game::sheet::Sheet;
use crate::palette::*;

/// With the distance from the pivot to the muzzle.
#[derive(Clone, Copy)]
pub enum Gun {
    Cannon(i32),
    Twin(i32),
    Beam(i32),
    Rockets,
}

/// Adds the frame `turret`.
pub fn add(sheet: &mut Sheet, gun: Gun, radius: i32) {
    let reach = match gun {
        Gun::Cannon(length) | Gun::Twin(length) | Gun::Beam(length) => length,
        Gun::Rockets => radius + 3,
    };
    let (size, middle @ (x, y)) = ((radius + reach + 6, 2 * radius + 6), (radius + 3, radius + 3));
    let barrel = |canvas: &mut Canvas, dy: i32| {
        canvas.line((x, y + dy), (x + reach, y + dy), STEEL, LIGHT);
        if radius > 2 {
            canvas.line((x, y + dy + 1), (x + reach, y + dy + 1), STEEL, BASE);
        }
        canvas.dot((x + reach - 1, y + dy), STEEL, SHADE);
    };
    sheet.frame("turret", size, middle, |canvas| {
        canvas.solid(|canvas| match gun {
            Gun::Cannon(_) => barrel(canvas, -1),
            Gun::Twin(_) => {
                [-1 - radius / 2, radius / 2].into_iter().for_each(|dy| barrel(canvas, dy))
            }
            Gun::Beam(_) => {
                barrel(canvas, 0);
                (radius + 2..=reach).step_by(2).for_each(|dx| canvas.dot((x + dx, y), CYAN, BASE));
            }
            Gun::Rockets => {
                canvas.block((x - radius, y - radius + 1), (x + 1, y + radius - 1), STEEL, SHADE);
                for dy in (1 - radius..radius).step_by(2) {
                    canvas.line((x - radius + 1, y + dy), (x + reach, y + dy), WHITE, BASE);
                    canvas.line((x + reach - 1, y + dy), (x + reach, y + dy), ORANGE, BASE);
                }
            }
        });
        if !matches!(gun, Gun::Rockets) {
            canvas.solid(|canvas| {
                canvas.ball(middle, (radius, radius), TEAM);
                canvas.ball((x - radius / 3, y), (radius / 3, radius / 3), STEEL);
            });
        }
    });
}
