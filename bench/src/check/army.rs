//! Holds an army against the oracle.
//!
//! The oracle paints plain sprites at rest. So each sprite is copied to a second world as it should
//! be drawn, in the order that the manual gives, and the oracle paints that.

use std::collections::HashMap;

use anyhow::{Result, anyhow};
use bench::scenes::army::Feature::*;
use bench::scenes::army::screen::{self, FOG_SIZE, Health, MARKS, Mist};
use bench::scenes::army::{self, Army, Mix, art};
use bench::scenes::art::CELL;
use bench::scenes::{Birth, STEP};
use bowsprite::prelude::*;
use bowsprite::{Settings, SpriteRef};
use bowsprite_oracle::{Art, Oracle, Stamp, differences};

/// Past the first shots' ends, and part of the way through a fixed step.
const FRAMES: usize = 34;

pub fn against_oracle(mix: Mix, units: usize, target: &mut Offscreen) -> Result<()> {
    let name = mix.to_string();
    // The oracle has neither text nor targets, so those are held to a picture with no short cuts.
    let known = mix.without(&[Labels, Minimap]);
    if known != mix {
        let [culled, whole] = [true, false].map(|culling| {
            let mut engine = army::build_small(mix, units)?;
            engine.unique::<Settings>().culling = culling;
            play(&mut engine, target)?;
            target.screenshot(&mut engine)
        });
        differences(&whole?, &culled?, 0.0, &name).map_err(|report| anyhow!(report))?;
    }
    let mut engine = army::build_small(known, units)?;
    let rotations = play(&mut engine, target)?;
    let picture = target.screenshot(&mut engine)?;

    let mut flat = Engine::new();
    std::mem::swap(&mut *flat.unique::<Screen>(), &mut *engine.unique::<Screen>());
    std::mem::swap(&mut *flat.unique::<Cameras>(), &mut *engine.unique::<Cameras>());
    let mut oracle = teach(&engine)?;
    oracle.spawned = flat.spawn_all(flatten(&engine, &rotations)?);
    engine.world.run(|healths: View<Health>, sprites: Sprites| {
        let stamp = |to, color| (MARKS, Stamp::over(FrameId::WHITE, to, color));
        screen::bars(&healths, &sprites, |to, color| oracle.canvas.push(stamp(to, color)))
    })?;
    oracle.paint(&flat).check(&picture, &name).map_err(|report| anyhow!(report))
}

/// Gives the rotations from before the last fixed step. The last frames are drawn, so that the
/// picture rests on what was uploaded for earlier ones.
fn play(engine: &mut Engine, target: &mut Offscreen) -> Result<HashMap<EntityId, f32>, Error> {
    let mut before = HashMap::new();
    for left in (0..FRAMES).rev() {
        let tick = engine.unique::<Time>().tick;
        let rotations: Vec<_> =
            engine.sprites().rotations().iter().with_id().map(|(id, &own)| (id, own)).collect();
        if left < 2 { target.step(engine, STEP) } else { engine.step(STEP) }?;
        if engine.unique::<Time>().tick != tick && engine.unique::<Army>().mix.has(Fixed) {
            before = rotations.into_iter().collect();
        }
    }
    Ok(before)
}

fn teach(engine: &Engine) -> Result<Oracle, Error> {
    let (mut oracle, army) = (Oracle::default(), engine.unique::<Army>());
    for (index, sheet) in army.art.sheets.iter().enumerate() {
        for (cell, &frame) in (0..).zip(&sheet.frames) {
            let image = Image::from_fn(CELL, CELL, |x, y| art::paint(index, cell, x, y))?;
            oracle.learn(frame, Art { borders: art::BORDERS, ..Art::new(image, sheet.filter) });
        }
    }
    let corners = art::hexagon();
    let fan = (2..corners.len()).map(|i| [corners[0], corners[i - 1], corners[i]]);
    oracle.meshes.insert(army.art.mesh, fan.collect());
    if let Ok(mist) = engine.world.borrow::<UniqueView<Mist>>() {
        let image = Image::from_pixels(FOG_SIZE.x, FOG_SIZE.y, mist.pixels.clone())?;
        oracle.learn(mist.frame, Art::new(image, Filter::Linear));
    }
    Ok(oracle)
}

/// The sprites in painting order, on unsorted layers and with no parents, clips or materials. No
/// parent in an army is scaled or is itself a child.
fn flatten(engine: &Engine, rotations: &HashMap<EntityId, f32>) -> Result<Vec<Sprite>, Error> {
    let (sprites, army) = (engine.sprites(), engine.unique::<Army>());
    let (parents, births) = engine.world.borrow::<(View<Parent>, View<Birth>)>()?;
    let blend = engine.unique::<Time>().blend;
    let birth = |id| births.get(id).map_or(0, |birth| birth.0);
    let turn = |id, own: SpriteRef| {
        let before = rotations.get(&id).copied().unwrap_or(own.rotation());
        before + (own.rotation() - before) * blend
    };
    let mut all = Vec::new();
    for id in sprites.ids() {
        let own = sprites.get(id)?;
        let parent = parents.get(id).ok().map(|parent| parent.get());
        let parent = parent.map(|id| sprites.get(id).map(|it| (id, it))).transpose()?;
        if parent.is_some_and(|(_, it)| !it.is_visible()) {
            continue;
        }
        let (root_id, root) =
            parent.filter(|(_, it)| it.layer() == own.layer()).unwrap_or((id, own));
        let is_sorted = own.layer() == Layer::y_sorted(own.layer().number());
        let y = sprites.drawn_position(root_id)?.y + root.depth();
        let key = if is_sorted { (y * 64.0).floor() as i64 } else { 0 };
        let side = if id == root_id { 0 } else { 1 - 2 * i8::from(own.depth() < 0.0) };
        let turner = parent.filter(|&(it, _)| parents[id] != Parent::position_only(it));
        let plain = plain(own, &army)
            .at(sprites.drawn_position(id)?)
            .rotation(turn(id, own) + turner.map_or(0.0, |(id, it)| turn(id, it)));
        all.push(((key, birth(root_id), side, birth(id)), plain));
    }
    all.sort_by_key(|(order, _)| *order);
    Ok(all.into_iter().map(|(_, sprite)| sprite).collect())
}

fn plain(own: SpriteRef, army: &Army) -> Sprite {
    let material = army.art.materials.iter().find(|(id, _)| Some(*id) == own.material());
    let tint = material.map_or(own.tint(), |&(_, opacity)| own.tint().with_alpha(opacity));
    let mut sprite = own.frame().map_or(Sprite::empty(), Sprite::new).tint(tint);
    sprite = own.size().map_or(sprite, |size| sprite.size(size));
    sprite = own.pivot().map_or(sprite, |pivot| sprite.pivot(pivot));
    sprite = own.outline().map_or(sprite, |(color, width)| sprite.outline(color, width));
    let sprite = sprite.layer(Layer::new(own.layer().number())).visible(own.is_visible());
    sprite.flash(own.flash()).team_color(own.team_color()).blend(own.blend()).shape(own.shape())
}
