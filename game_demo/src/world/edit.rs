//! Highlights, plants, removes and moves props. A folded sprite is edited like any other.

use bowsprite::prelude::*;

use super::land::Land;
use super::props::Flora;
use super::{ACTORS, Dice};
use crate::pointer::Pointer;
use crate::view::Steering;

/// The opacity at which a prop counts as being under the pointer. Its shadow has less.
const SOLID: f32 = 0.5;
/// How many points a press may stray and still be a click.
const SLOP: f32 = 6.0;

/// What the player is doing, for the systems below.
#[derive(Default, Unique)]
pub struct Hand {
    /// Where the pointer is in the world.
    place: Vec2,
    /// The prop under the pointer, or the one that it holds.
    prop: Option<EntityId>,
    /// From the pointer to that prop's foot.
    grip: Vec2,
    gesture: Gesture,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Gesture {
    #[default]
    Hover,
    /// It went down at this point of the screen, and has stayed near it.
    Press(Vec2),
    Drag,
    /// It came up from a press in this step.
    Click,
}

#[expect(clippy::too_many_arguments, reason = "a system's arguments are what it borrows")]
pub fn follow_pointer(
    input: UniqueView<Input>,
    screen: UniqueView<Screen>,
    cameras: UniqueView<Cameras>,
    spatial: UniqueView<Spatial>,
    assets: UniqueView<Assets>,
    sprites: Sprites,
    mut hand: UniqueViewMut<Hand>,
    mut steering: UniqueViewMut<Steering>,
) -> Result<(), Error> {
    let Some(pointer) = Pointer::read(&input) else {
        *hand = Hand::default();
        return Ok(());
    };
    hand.place = cameras.main.screen_to_world(&screen, pointer.position);

    if pointer.pressed || !(pointer.held || pointer.released) {
        let found = spatial.pick(hand.place, SOLID, &sprites, &assets);
        hand.prop = None;
        if let Some(entity) = found {
            let sprite = sprites.get(entity)?;
            hand.prop = sprite.is_static().then_some(entity);
            hand.grip = sprite.position() - hand.place;
        }
        hand.gesture =
            if pointer.pressed { Gesture::Press(pointer.position) } else { Gesture::Hover };
    }
    hand.gesture = match hand.gesture {
        Gesture::Press(start) if start.distance(pointer.position) > SLOP => Gesture::Drag,
        Gesture::Press(_) if pointer.released => Gesture::Click,
        gesture => gesture,
    };
    steering.drag_pans = hand.prop.is_none();
    Ok(())
}

pub(super) fn plant_or_remove(
    land: UniqueView<Land>,
    flora: UniqueView<Flora>,
    mut dice: UniqueViewMut<Dice>,
    mut hand: UniqueViewMut<Hand>,
    mut commands: Commands,
) {
    if hand.gesture != Gesture::Click {
        return;
    }
    hand.gesture = Gesture::Hover;
    if let Some(prop) = hand.prop.take() {
        commands.despawn(prop);
    } else if let Some(prop) = flora.prop(land.at(hand.place), hand.place, &mut dice.0) {
        commands.spawn(prop);
    }
}

pub fn carry(hand: UniqueView<Hand>, mut sprites: SpritesMut) -> Result<(), Error> {
    if let (Gesture::Drag, Some(prop)) = (hand.gesture, hand.prop) {
        sprites.get_mut(prop)?.set_position((hand.place + hand.grip).round());
    }
    Ok(())
}

/// Adds the prop's picture to itself on the canvas. A tint could only darken it, and would refile
/// its chunk.
pub fn highlight(
    hand: UniqueView<Hand>,
    sprites: Sprites,
    mut canvas: UniqueViewMut<Canvas>,
) -> Result<(), Error> {
    if let Some(prop) = hand.prop {
        let glow = sprites.get(prop)?.to_sprite().blend(Blend::Additive);
        canvas.on(ACTORS).sprite(glow);
    }
    Ok(())
}
