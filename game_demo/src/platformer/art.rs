//! The handles of pictures and sounds, and the particles' effects.

use std::f32::consts::{FRAC_PI_2, PI};

use bowsprite::prelude::*;
use bowsprite::{Area, Emitter, Particles};
use shipyard::{BorrowInfo, WorldBorrow};

use super::{ACTORS, embed};

pub const FLAME: Color = Color::hex(0xffc070);
pub const GOLD: Color = Color::hex(0xffc844);
pub const AQUA: Color = Color::hex(0x58e0e8);

#[derive(Unique)]
pub struct Art {
    /// An entity's picture has the name of its kind in LDtk.
    pub sheet: AtlasId,
    pub logo: FrameId,
    pub ember: FrameId,
    pub stand: ClipId,
    pub run: ClipId,
    pub rise: ClipId,
    pub fall: ClipId,
    pub flame: ClipId,
    pub crab: ClipId,
    pub keeper: ClipId,
    pub hermit: ClipId,
    pub dust: Emitter,
    pub sparks: Emitter,
    pub embers: Emitter,
    pub smoke: Emitter,
    pub fireflies: Emitter,
}

#[derive(Unique)]
pub struct Sounds {
    pub jump: Sound,
    pub ember: Sound,
    pub lamp: Sound,
    pub fall: Sound,
    pub blip: Sound,
}

/// What a system needs to make an event seen and heard.
#[derive(WorldBorrow, BorrowInfo)]
pub struct Effects<'v> {
    pub art: UniqueView<'v, Art>,
    pub sounds: UniqueView<'v, Sounds>,
    pub audio: UniqueViewMut<'v, Audio>,
    pub particles: Particles<'v>,
}

pub fn add_to(engine: &mut Engine) -> Result<(), Error> {
    let art = Art::load(&mut engine.unique())?;
    let sounds = Sounds::load(&mut engine.unique())?;
    engine.world.add_unique(art);
    engine.world.add_unique(sounds);
    Ok(())
}

impl Art {
    fn load(assets: &mut Assets) -> Result<Self, Error> {
        let sheet = assets.add_sheet(&[embed!("sprites.json"), embed!("sprites.png")])?;
        let (logo, ember) = (assets.frame(sheet, "logo")?, assets.frame(sheet, "flame_0")?);
        let puff = Emitter::new(assets.frame(sheet, "puff")?).layer(ACTORS).direction(-FRAC_PI_2);
        let speck = Emitter::new(FrameId::WHITE).layer(ACTORS).blend(Blend::Additive);
        let spark = speck.clone().color_over_life([Color::WHITE, GOLD, Color::RED, Color::CLEAR]);
        let (haze, glimmer) = (Color::rgba(220, 220, 240, 150), Color::hex(0xc0f090));
        let mut clip = |name, fps| assets.add_clip(Clip::numbered(sheet, name, fps));
        Ok(Self {
            sheet,
            logo,
            ember,
            stand: clip("stand", 2.0)?,
            run: clip("run", 14.0)?,
            rise: clip("rise", 1.0)?,
            fall: clip("fall", 1.0)?,
            flame: clip("flame", 9.0)?,
            crab: clip("crab", 6.0)?,
            keeper: clip("Keeper", 1.5)?,
            hermit: clip("Hermit", 2.5)?,
            dust: (puff.clone().burst(6).life(0.2..0.4).speed(15.0..45.0).spread(PI).drag(4.0))
                .size_over_life([0.9, 0.3])
                .color_over_life([haze, Color::CLEAR]),
            smoke: (puff.rate(3.0).prewarm(4.0).life(3.0..4.0).speed(7.0..10.0).spread(0.4))
                .gravity(vec2(2.5, 0.0))
                .size_over_life([0.7, 2.2])
                .color_over_life([haze, Color::CLEAR]),
            sparks: (spark.clone().burst(28).life(0.3..0.8).speed(30.0..120.0).size(1.0..2.0))
                .gravity(vec2(0.0, 90.0))
                .drag(3.0),
            embers: spark
                .rate(4.0)
                .life(0.6..1.4)
                .speed(8.0..20.0)
                .direction(-FRAC_PI_2)
                .spread(1.2),
            fireflies: (speck.rate(12.0).prewarm(5.0).life(3.0..5.0).speed(2.0..7.0))
                .area(Area::Box(vec2(640.0, 200.0)))
                .color_over_life([Color::CLEAR, glimmer, Color::CLEAR]),
        })
    }
}

impl Sounds {
    /// It starts the music too.
    fn load(audio: &mut Audio) -> Result<Self, Error> {
        let music = audio.add_music(embed!("music.wav").1)?;
        audio.play(music.looping().fade_in(2.0));
        let mut add = |(_, bytes)| audio.add(bytes);
        Ok(Self {
            jump: add(embed!("jump.wav"))?,
            ember: add(embed!("ember.wav"))?,
            lamp: add(embed!("lamp.wav"))?,
            fall: add(embed!("fall.wav"))?,
            blip: add(embed!("blip.wav"))?,
        })
    }
}
