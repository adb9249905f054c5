//! Scenes that the tests draw in browsers and in a window, and hold against the offscreen picture.
//!
//! To cover a feature, add a function that builds it and a row to [`SCENES`].

mod bounced_light;
pub mod controls;
mod keys;
mod lights;
mod particles;
mod shading;

use std::path::Path;

use bowsprite::prelude::*;
use bowsprite::{Borders, DrawPath, Instances, PixelRect, Redraw, Settings};

pub use self::keys::KEYS;

/// The size in points at which every scene is drawn.
pub const SIZE: UVec2 = UVec2::new(512, 514);

/// Takes the path of the repository's `assets` folder.
pub type Build = fn(&mut Engine, &Path) -> Result<(), Error>;

/// It is stepped with no time passing, so it must look the same in every frame.
pub struct Scene {
    pub name: &'static str,
    pub build: Build,
    pub check: Check,
}

#[derive(Clone, Copy)]
pub enum Check {
    /// No channel differs by more than these 255ths, at pixel ratios 1 and 2. After two lost
    /// contexts the picture is the same.
    Within(u8),
    /// It is identical. For a scene so slow without a GPU that it is drawn only once.
    Once,
}

pub const SCENES: &[Scene] = &[
    Scene { name: "features", build: features, check: Check::Within(8) },
    Scene { name: "particles", build: particles::build, check: Check::Within(8) },
    Scene { name: "shapes", build: shapes, check: Check::Within(8) },
    Scene { name: "map", build: map, check: Check::Within(8) },
    Scene { name: "text", build: text, check: Check::Within(8) },
    Scene { name: "ui", build: ui, check: Check::Within(8) },
    Scene { name: "targets", build: targets, check: Check::Within(8) },
    Scene { name: "textures", build: textures, check: Check::Within(8) },
    Scene { name: "styles", build: styles, check: Check::Within(8) },
    Scene { name: "bloom", build: shading::bloom, check: Check::Within(8) },
    Scene { name: "lights", build: lights::lights, check: Check::Within(8) },
    Scene { name: "materials", build: shading::materials, check: Check::Within(8) },
    Scene { name: "bounced-light", build: bounced_light::room, check: Check::Within(8) },
    Scene { name: "depth", build: depth, check: Check::Within(8) },
    Scene { name: "points", build: points, check: Check::Within(8) },
    Scene { name: "quads-in-columns", build: quads_in_columns, check: Check::Once },
    Scene { name: "quads-in-records", build: quads_in_records, check: Check::Once },
    Scene { name: "quads-in-vertices", build: quads_in_vertices, check: Check::Once },
    Scene { name: "quads-folded", build: quads_folded, check: Check::Once },
    Scene { name: "quads-on-the-canvas", build: quads_on_the_canvas, check: Check::Once },
    Scene { name: "quads-as-instances", build: quads_as_instances, check: Check::Once },
];

/// Several pages, both filters, every blend, a sort, turns, flips and shapes.
fn features(engine: &mut Engine, assets: &Path) -> Result<(), Error> {
    let ship = engine.load_image(assets.join("ship.png"))?;
    let fish = Atlas::grid(Image::load(assets.join("fish.png"))?, Grid::new(8, 6))?;
    let fish = engine.add_atlas(fish.filter(Filter::Nearest))?;
    let fish: Vec<_> = engine.unique::<Assets>().frames(fish)?.collect();
    for (i, frame) in fish.into_iter().enumerate() {
        let spot = vec2((i % 8) as f32, (i / 8) as f32) * 60.0 - 210.0;
        let blend = [Blend::Alpha, Blend::Additive, Blend::Multiply, Blend::Screen][i % 4];
        let sprite = Sprite::new(frame).at(spot).scale(Vec2::splat(2.0)).flip_x(i % 3 == 0);
        engine.world.add_entity(sprite.blend(blend).layer(Layer::y_sorted(1)));
    }
    for i in 0..5 {
        let sprite = Sprite::new(ship).at(vec2(i as f32 * 90.0 - 180.0, 120.0 - i as f32));
        let tint = Color::rgba(255, 255 - i * 40, 255, 255 - i * 30);
        engine
            .world
            .add_entity(sprite.rotation(f32::from(i) * 0.4).tint(tint).layer(Layer::y_sorted(1)));
    }
    engine.on_update(|mut canvas: UniqueViewMut<Canvas>| {
        let band = Rect::centered(vec2(0.0, -100.0), vec2(480.0, 120.0));
        canvas.on(Layer::new(0)).rect(band, Color::hex(0xb08850));
    })?;
    Ok(())
}

/// Glyphs as quads and as instances, at whole and broken multiples of the font's size.
fn text(engine: &mut Engine, _: &Path) -> Result<(), Error> {
    engine.on_update(|mut canvas: UniqueViewMut<Canvas>| {
        let style = TextStyle::new(8.0).outline(1.0, Color::RED);
        for i in 0..400 {
            let spot = vec2((i % 20) as f32, (i / 20) as f32) * vec2(25.0, 12.0) - vec2(250.0, 0.0);
            canvas.on(Layer::new(0)).text(i, spot, style);
        }
        let style = style.size(37.0).wrap(480.0);
        canvas.on(Layer::new(0).on_screen()).text("Voilà a box for 字", Vec2::splat(9.0), style);
    })?;
    Ok(())
}

/// The default skin, and the clip rectangles of a list and a text field.
fn ui(engine: &mut Engine, _: &Path) -> Result<(), Error> {
    engine.add_ui()?.on_update(|mut ui: UniqueViewMut<Ui>| {
        ui.panel(|ui| {
            ui.slider("Volume", &mut 0.5, 0.0..=1.0);
            ui.text_field("Name", &mut "Too long for its field, by far".into());
            ui.list(140.0, |ui| (0..9).for_each(|item| _ = ui.button(item)));
        });
    })?;
    Ok(())
}

/// Mipmaps, a nine-slice, tiles and folded sprites.
fn shapes(engine: &mut Engine, assets: &Path) -> Result<(), Error> {
    let borders = Borders { left: 10, top: 12, right: 14, bottom: 16 };
    let ship = Atlas::image(Image::load(assets.join("ship.png"))?).nine_slice(borders);
    let ship = engine.add_atlas(ship.filter(Filter::Mipmapped))?;
    let ship = Sprite::new(engine.unique::<Assets>().frame_at(ship, 0)?);
    engine.world.add_entity(ship.at(vec2(-128.0, -128.0)).nine_slice(vec2(200.0, 160.0)));
    engine.world.add_entity(ship.at(vec2(128.0, -128.0)).tiled(vec2(200.0, 160.0)));
    engine.spawn_all((0..4).map(|i| {
        let small =
            ship.scale(Vec2::splat(0.5f32.powi(i))).at(vec2(i as f32 * 128.0 - 192.0, 96.0));
        small.layer(Layer::y_sorted(1)).mark_static()
    }));
    Ok(())
}

/// A Tiled map of several files, with parallax, flips, animated tiles, and tall ones around an actor.
fn map(engine: &mut Engine, assets: &Path) -> Result<(), Error> {
    let mut map = engine.load_map(assets.join("reef.tmx"))?;
    map.position = -map.bounds().center();
    map.layer_mut("jellies")?.layer = Layer::y_sorted(1);
    engine.world.add_entity(map);
    let ship = engine.load_image(assets.join("ship.png"))?;
    engine.world.add_entity(Sprite::new(ship).layer(Layer::y_sorted(1)));
    Ok(())
}

/// Folded sprites and text, filmed by a pixel camera into a target. That is shown plain and through
/// a material, beside a flash, under a full-screen pass and a HUD.
fn targets(engine: &mut Engine, assets: &Path) -> Result<(), Error> {
    const FILMED: Layer = Layer::y_sorted(1);
    let ship = Sprite::new(engine.load_image(assets.join("ship.png"))?);
    let mut assets = engine.unique::<Assets>();
    let target = assets.add_target(UVec2::new(240, 200), Filter::Linear)?;
    let shift = "vec4 material(vec4 color) {
        return mix(picture(UV + CUSTOM.xy), glow, UV.y * FRAME.z) * color.a;
    }";
    let shift = assets.add_material(Material::new(shift).uniform("glow", Color::RED))?;
    let shade = "vec4 material(vec4 color) { return vec4(color.rgb * (1.0 - UV.y * dark), 1.0); }";
    let shade = assets.add_material(Material::new(shade).uniform("dark", 0.5))?;
    drop(assets);

    let folded = |x| ship.at(vec2(x, 0.0)).scale(Vec2::splat(0.5)).layer(FILMED).mark_static();
    engine.spawn_all([-30.2, 0.0, 30.4].map(folded));
    let monitor = Sprite::new(target.frame());
    let shifted = monitor.material(shift).custom([0.1, 0.0, 0.0, 0.0]);
    engine.spawn_all([
        monitor.at(vec2(-128.0, -110.0)),
        shifted.at(vec2(128.0, -110.0)),
        ship.at(vec2(-128.0, 128.0)).flash(0.6),
    ]);

    let mut camera = Camera::default();
    (camera.layers, camera.target) = (LayerMask::only([FILMED]), Some(target));
    camera.background = Some(Color::hex(0x204060));
    camera.set_resolution(Some(UVec2::new(110, 90)));
    let mut cameras = engine.unique::<Cameras>();
    cameras.add(camera);
    (cameras.main.layers, cameras.main.effects) = (LayerMask::except([FILMED]), vec![shade]);
    drop(cameras);
    engine.on_update(move |mut canvas: UniqueViewMut<Canvas>| {
        canvas.on(FILMED).text("Filmed", vec2(-50.0, -40.0), TextStyle::new(8.0));
        canvas.on(Layer::new(0)).sprite(shifted.at(vec2(128.0, 128.0)));
        canvas.on(Layer::new(0).on_screen()).text("HUD", vec2(8.0, 8.0), TextStyle::new(16.0));
    })?;
    Ok(())
}

/// Many images of mixed sizes and filters in one sorted layer, each written anew in every frame, and
/// a target that is drawn only on request.
fn textures(engine: &mut Engine, _: &Path) -> Result<(), Error> {
    const SORTED: Layer = Layer::y_sorted(0);
    let mut frames = Vec::new();
    for i in 0..48 {
        let size = UVec2::new(16 + i % 5 * 11, 16 + i % 7 * 6);
        let filter = [Filter::Nearest, Filter::Linear, Filter::Mipmapped][i as usize % 3];
        let frame = engine.unique::<Assets>().add_blank(size, filter)?;
        let image =
            Image::from_fn(size.x, size.y, |x, y| Color::hex(0x050301 * i + 0x300 * x + 3 * y))?;
        let whole = PixelRect::new(0, 0, size.x, size.y);
        engine.unique::<Assets>().write_pixels(frame, whole, image.pixels())?;
        let spot = UVec2::new(i % 8, i / 8).as_vec2() * 56.0 - 240.0;
        engine.world.add_entity(Sprite::new(frame).pivot(Vec2::ZERO).at(spot).layer(SORTED));
        frames.push(frame);
    }
    engine.on_update(move |mut assets: UniqueViewMut<Assets>| {
        let (area, pixels) = (PixelRect::new(3, 5, 7, 4), [Color::rgba(255, 255, 0, 200); 28]);
        frames.iter().try_for_each(|&frame| assets.write_pixels(frame, area, &pixels))
    })?;

    let map = engine.unique::<Assets>().add_target(UVec2::splat(128), Filter::Nearest)?;
    engine.unique::<Assets>().set_redraw(map, Redraw::OnRequest)?;
    engine.world.add_entity(Sprite::new(map.frame()).at(vec2(0.0, 181.0)).layer(SORTED));
    let mut camera = Camera::default();
    camera.target = Some(map);
    engine.unique::<Cameras>().add(camera);
    Ok(())
}

/// A sorted crowd with a side table of several rows: team colours, outlines, pivots and two
/// materials, with grey shadows and tiled sprites in the same draw.
fn styles(engine: &mut Engine, _: &Path) -> Result<(), Error> {
    let paint = |x: u32, y: u32| {
        [Color::hex(0xff00ff), Color::GRAY, Color::CLEAR][(x / 2 + y / 4) as usize % 3]
    };
    let atlas =
        engine.add_atlas(Atlas::image(Image::from_fn(8, 8, paint)?).filter(Filter::Nearest))?;
    let unit = Sprite::new(engine.unique::<Assets>().frame_at(atlas, 0)?);
    let mut materials = Vec::new();
    for (swizzle, gain) in [("gbra", 0.9), ("brga", 0.6)] {
        let source = format!("vec4 material(vec4 color) {{ return color.{swizzle} * gain; }}");
        materials.push(
            engine.unique::<Assets>().add_material(Material::new(source).uniform("gain", gain))?,
        );
    }
    engine.spawn_all((0..1600u32).map(|i| {
        let own = unit.team_color(Color::hex(i * 0x28f1));
        let own = match i % 8 {
            0 => own.outline(Color::YELLOW, 1.0),
            1 | 2 => own.material(materials[i as usize % 2]),
            3 => own.pivot(Vec2::ZERO),
            4 => own.tiled(Vec2::splat(16.0)),
            5 => Sprite::solid(Color::GRAY, Vec2::splat(24.0)).blend(Blend::Multiply),
            _ => own,
        };
        own.at(UVec2::new(i % 41, i / 41).as_vec2() * 12.0 - 240.0).layer(Layer::y_sorted(0))
    }));
    Ok(())
}

/// A crowd with hard edges and many ties, which the depth test orders: on the screen, in a target and
/// in a pixel camera's small picture. The layer above it must blend again, whatever the depths.
fn depth(engine: &mut Engine, _: &Path) -> Result<(), Error> {
    const CROWD: Layer = Layer::y_sorted(0);
    let paint = |x: u32, y: u32| match (x + y) % 5 {
        0 => Color::CLEAR,
        shade => Color::hex(0x3f3f3f * shade),
    };
    let atlas =
        engine.add_atlas(Atlas::image(Image::from_fn(16, 16, paint)?).filter(Filter::Nearest))?;
    let unit = Sprite::new(engine.unique::<Assets>().frame_at(atlas, 0)?).layer(CROWD);
    engine.spawn_all((0..4200u32).map(|i| {
        let spot = UVec2::new(i * 37 % 251, i * 11 % 31 * 8).as_vec2() - 124.0;
        // One step of the sort apart, which a depth buffer of 16 bits cannot tell.
        let nudge = vec2(0.0, (i % 3) as f32 / 64.0);
        unit.at(spot + nudge).tint(Color::hex(i * 0xf9d))
    }));
    let veil = Sprite::solid(Color::rgba(0, 0, 255, 128), vec2(300.0, 20.0));
    engine.world.add_entity(veil.layer(Layer::new(1)));

    for (x, resolution) in [(-128.0, None), (128.0, Some(UVec2::splat(250)))] {
        let target = engine.unique::<Assets>().add_target(UVec2::splat(250), Filter::Nearest)?;
        let monitor = Sprite::new(target.frame()).at(vec2(x, 240.0));
        engine.world.add_entity(monitor.layer(Layer::new(2)));
        let mut camera = Camera::default();
        (camera.layers, camera.target) = (LayerMask::only([CROWD]), Some(target));
        camera.set_resolution(resolution);
        engine.unique::<Cameras>().add(camera);
    }
    Ok(())
}

/// Small soft sprites, which are drawn as points. Some have their centres off the screen.
fn points(engine: &mut Engine, _: &Path) -> Result<(), Error> {
    let paint = |x: u32, y: u32| Color::hex(0x100000 * x + 0x1400 * y + 99).with_alpha(0.8);
    let atlas = engine.add_atlas(Atlas::image(Image::from_fn(14, 12, paint)?))?;
    let sprite = Sprite::new(engine.unique::<Assets>().frame_at(atlas, 0)?);
    engine.spawn_all((0..48 * 48u32).map(|i| {
        let spot = (UVec2::new(i % 48, i / 48).as_vec2() - 23.5) * 11.03;
        sprite.at(spot).flip_x(i % 3 == 0).flip_y(i % 5 == 0)
    }));
    Ok(())
}

/// One more than 16 bits can count.
const QUADS: u32 = 65_537;
const QUAD: Vec2 = Vec2::splat(2.0);

/// They tile the screen, each in a colour of its own.
fn quads() -> impl Iterator<Item = (Vec2, Color)> {
    let corner = -SIZE.as_vec2() / 2.0;
    let center = move |i| corner + (UVec2::new(i % 256, i / 256).as_vec2() + 0.5) * QUAD;
    (0..QUADS).map(move |i| (center(i), Color::hex(i * 255 + 1)))
}

fn spawn_quads(engine: &mut Engine, layer: Layer) -> Result<(), Error> {
    engine.spawn_all(quads().map(|(spot, color)| Sprite::solid(color, QUAD).at(spot).layer(layer)));
    Ok(())
}

fn quads_in_columns(engine: &mut Engine, _: &Path) -> Result<(), Error> {
    spawn_quads(engine, Layer::new(0))
}

fn quads_in_records(engine: &mut Engine, _: &Path) -> Result<(), Error> {
    spawn_quads(engine, Layer::y_sorted(0))
}

fn quads_in_vertices(engine: &mut Engine, _: &Path) -> Result<(), Error> {
    engine.unique::<Settings>().path = DrawPath::Vertices;
    spawn_quads(engine, Layer::new(0))
}

fn quads_folded(engine: &mut Engine, _: &Path) -> Result<(), Error> {
    engine
        .spawn_all(quads().map(|(spot, color)| Sprite::solid(color, QUAD).at(spot).mark_static()));
    Ok(())
}

fn quads_on_the_canvas(engine: &mut Engine, _: &Path) -> Result<(), Error> {
    engine.on_update(|mut canvas: UniqueViewMut<Canvas>| {
        let mut pen = canvas.on(Layer::new(0));
        quads().for_each(|(spot, color)| pen.rect(Rect::centered(spot, QUAD), color));
    })?;
    Ok(())
}

fn quads_as_instances(engine: &mut Engine, _: &Path) -> Result<(), Error> {
    let (spots, tints): (Vec<_>, Vec<_>) = quads().unzip();
    let sizes = vec![QUAD; spots.len()];
    engine.on_update(move |mut canvas: UniqueViewMut<Canvas>| {
        let instances = Instances::new(FrameId::WHITE, &spots).scales(&sizes).tints(&tints);
        canvas.on(Layer::new(0)).instances(instances)
    })?;
    Ok(())
}
