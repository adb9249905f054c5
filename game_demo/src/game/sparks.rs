//! The particles. They are all in one layer, and so one draw. They take nothing from the dice.

use std::f32::consts::FRAC_PI_2;

use bowsprite::prelude::*;
use bowsprite::{Area, Emitter, Form};

use super::AIR;
use super::art::{EffectArt, GOLD};

const EMBER: [Color; 4] =
    [Color::hex(0xfff4c0), Color::hex(0xffb040), Color::hex(0xf05020), Color::CLEAR];

/// Emitters to clone. The white ones take a tint.
pub struct Sparks {
    /// Bursts: of a blow, a kill, a fallen star and the end of a night.
    pub hit: Emitter,
    pub remains: Emitter,
    pub blast: Emitter,
    pub farewell: Emitter,
    /// Steady: over a flame, behind what flies, and all around the hero.
    pub embers: Emitter,
    pub wake: Emitter,
    pub fireflies: Emitter,
}

impl Sparks {
    pub fn new(art: &EffectArt) -> Self {
        let glowing = |frame| {
            let fading = [Color::WHITE, Color::WHITE, Color::CLEAR];
            Emitter::new(frame).color_over_life(fading).blend(Blend::Additive).layer(AIR)
        };
        let (spark, dot) = (glowing(art.spark), glowing(FrameId::WHITE));
        let streak = dot.clone().form(Form::Trail(0.07)).drag(3.5).gravity(vec2(0.0, 90.0));
        let rising = dot.clone().direction(-FRAC_PI_2).spread(1.6).gravity(vec2(3.0, -10.0));
        Self {
            hit: streak.clone().burst(2).life(0.2..0.45).speed(60.0..190.0),
            remains: Emitter::animated(art.puff).burst(1).life(0.3).layer(AIR),
            blast: streak
                .burst(70)
                .life(0.4..1.1)
                .speed(80.0..420.0)
                .size(1.0..2.0)
                .color_over_life(EMBER),
            farewell: spark.clone().burst(120).life(0.4..1.2).speed(30.0..240.0).drag(2.0),
            embers: rising
                .rate(5.0)
                .prewarm(2.0)
                .life(0.8..2.0)
                .speed(4.0..14.0)
                .color_over_life(EMBER),
            wake: spark
                .clone()
                .rate(30.0)
                .area(Area::Circle(3.0))
                .life(0.25..0.6)
                .speed(0.0..10.0)
                .size_over_life([0.9, 0.3]),
            fireflies: spark
                .rate(24.0)
                .prewarm(4.0)
                .area(Area::Box(vec2(1000.0, 700.0)))
                .life(2.0..4.0)
                .speed(3.0..12.0)
                .size(0.4..0.7)
                .color_over_life([Color::CLEAR, GOLD, Color::hex(0xb0ff70), Color::CLEAR]),
        }
    }
}
