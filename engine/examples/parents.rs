//! An arm of twelve joints, each the child of the one before.

use bowsprite::prelude::*;

#[derive(Component)]
struct Joint {
    phase: f32,
}

fn main() -> Result<(), Error> {
    let mut engine = Engine::new();
    let bone = Sprite::solid(Color::hex(0x6cc6e8), vec2(24.0, 70.0)).pivot(vec2(0.5, 1.0));
    let mut parent = engine.world.add_entity(bone.at(vec2(0.0, 300.0)));
    for i in 0..12 {
        let next = bone.at(vec2(0.0, -46.0)).size(vec2(22.0 - i as f32, 50.0));
        parent =
            engine.world.add_entity((next, Joint { phase: i as f32 * 0.5 }, Parent::new(parent)));
    }
    engine.on_update(sway)?;
    Window::new("Parents").run(engine)
}

fn sway(time: UniqueView<Time>, joints: View<Joint>, mut sprites: SpritesMut) {
    for (joint, rotation) in (&joints, sprites.rotations_mut()).iter() {
        *rotation = 0.3 * (2.0 * time.elapsed as f32 - joint.phase).sin();
    }
}
