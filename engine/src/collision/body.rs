//! What moves by itself, and what it has run into.

use glam::{IVec2, Vec2};
use shipyard::{Component, EntityId};

/// Has [`collide`](super::collide) move an entity's sprite, as far as its [`Collider`](super::Collider)
/// can go.
///
/// With no gravity it slides along whatever it meets, as in a game seen from above. With gravity it
/// stands on slopes, follows them up and down, and rides moving platforms.
#[derive(Clone, Copy, Debug, PartialEq, Component)]
pub struct Body {
    /// In units a second. The part that goes into a surface is taken away. Not finite counts as 0.
    pub velocity: Vec2,
    /// In units a second squared. Its opposite is up, for this body.
    pub gravity: Vec2,
    /// The fastest that gravity makes it fall. It starts with no limit.
    pub max_fall: f32,
    /// The steepest slope that it stands on, in radians. It starts as 50 degrees.
    pub max_slope: f32,
    /// The highest step that a box walks up, and the most that it is moved aside to pass a corner.
    /// It starts as 1.
    pub step: f32,
    /// The part of its speed into a surface with which it comes back, from 0 to 1.
    pub bounce: f32,
    /// For how many seconds after walking off an edge it [can jump](Self::can_jump). It starts as 0.1.
    pub coyote_time: f32,
    pub(super) contacts: Contacts,
    /// The seconds since it stood, or infinity after a jump.
    pub(super) air_time: f32,
    pub(super) wants_to_drop: bool,
    /// The sum of its nudges since the last step.
    pub(super) nudges: Vec2,
    /// The one-way collider that it is dropping through, which may be on its way down too.
    pub(super) dropped_from: Option<EntityId>,
}

/// What a body met in one step.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Contacts {
    pub ground: Option<Hit>,
    pub wall: Option<Hit>,
    pub ceiling: Option<Hit>,
    pub is_crushed: bool,
}

/// Where a body, a ray or a cast shape met something.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// The collider or the map. It may have been despawned since, if this is a [`Body`]'s.
    pub entity: EntityId,
    /// The categories of what was hit.
    pub categories: u32,
    /// Where the ray ended, or the position of the body or the shape as it touched.
    pub position: Vec2,
    /// A unit vector out of the surface.
    pub normal: Vec2,
    /// In a map, the index of the layer.
    pub layer: Option<usize>,
    /// The cell in that layer, unless an object was hit.
    pub cell: Option<IVec2>,
}

impl Default for Body {
    fn default() -> Self {
        Self::moving(Vec2::ZERO)
    }
}

impl Body {
    /// A body with no gravity.
    pub const fn moving(velocity: Vec2) -> Self {
        Self {
            velocity,
            gravity: Vec2::ZERO,
            max_fall: f32::INFINITY,
            max_slope: 50f32.to_radians(),
            step: 1.0,
            bounce: 0.0,
            coyote_time: 0.1,
            contacts: Contacts { ground: None, wall: None, ceiling: None, is_crushed: false },
            air_time: f32::INFINITY,
            wants_to_drop: false,
            nudges: Vec2::ZERO,
            dropped_from: None,
        }
    }

    /// A body at rest, with this much gravity down the screen.
    pub const fn falling(gravity: f32) -> Self {
        Self { gravity: Vec2::new(0.0, gravity), ..Self::moving(Vec2::ZERO) }
    }

    /// Sets [`velocity`](field@Self::velocity).
    pub const fn velocity(self, velocity: Vec2) -> Self {
        Self { velocity, ..self }
    }

    /// Sets [`max_fall`](field@Self::max_fall).
    pub const fn max_fall(self, max_fall: f32) -> Self {
        Self { max_fall, ..self }
    }

    /// Sets [`max_slope`](field@Self::max_slope).
    pub const fn max_slope(self, max_slope: f32) -> Self {
        Self { max_slope, ..self }
    }

    /// Sets [`step`](field@Self::step).
    pub const fn step(self, step: f32) -> Self {
        Self { step, ..self }
    }

    /// Sets [`bounce`](field@Self::bounce).
    pub const fn bounce(self, bounce: f32) -> Self {
        Self { bounce, ..self }
    }

    /// What it stands on, or came down on in the last step.
    pub fn ground(&self) -> Option<Hit> {
        self.contacts.ground
    }

    /// What it ran into in the last step that is too steep to stand on.
    pub fn wall(&self) -> Option<Hit> {
        self.contacts.wall
    }

    /// What it struck from below in the last step.
    pub fn ceiling(&self) -> Option<Hit> {
        self.contacts.ceiling
    }

    /// Its wall, or else its ceiling, or else its ground.
    pub fn hit(&self) -> Option<Hit> {
        self.wall().or(self.ceiling()).or(self.ground())
    }

    pub(super) fn hits(&self) -> impl Iterator<Item = Hit> + use<> {
        [self.ground(), self.wall(), self.ceiling()].into_iter().flatten()
    }

    /// Whether it is inside something solid and could not be moved out, as under a falling block.
    pub fn is_crushed(&self) -> bool {
        self.contacts.is_crushed
    }

    /// Whether it stands, or walked off an edge within its [`coyote_time`](Self::coyote_time).
    pub fn can_jump(&self) -> bool {
        self.air_time.is_finite() && self.air_time <= self.coyote_time
    }

    /// Sets its upward speed, wherever it is.
    pub fn jump(&mut self, speed: f32) {
        let up = self.up();
        self.velocity = self.velocity - up * self.velocity.dot(up) + up * speed;
        self.air_time = f32::INFINITY;
    }

    /// Moves it by an offset in the next step, as far as it can go, and leaves its velocity alone. It
    /// is for wind and conveyors: walls do not stop a move of the sprite itself.
    pub fn nudge(&mut self, offset: Vec2) {
        self.nudges += offset;
    }

    /// Sets its velocity for a step of `seconds` along a [path](super::NavGrid::path), and takes from
    /// the path the places that it has reached. At the end, or as near to that as a solid lets it
    /// come, it is at rest, and the path is empty.
    pub fn follow(&mut self, path: &mut Vec<Vec2>, position: Vec2, speed: f32, seconds: f32) {
        let rounding = 0.01 + 4.0 * f32::EPSILON * position.abs().max_element();
        let is_passed = |pair: &&[Vec2]| {
            let (way, distance) = (pair[0] - position).normalize_and_length();
            // A long stride may pass over a place on a straight, but it must land on a turn.
            let is_straight = way.dot((pair[1] - pair[0]).normalize_or_zero()) > 0.999;
            distance <= self.step.max(rounding) || is_straight && distance <= speed * seconds
        };
        let passed = path.windows(2).take_while(is_passed).count();
        path.drain(..passed);
        let is_stopped = |way| {
            self.velocity.length() * seconds <= rounding
                && self.hits().any(|hit| hit.normal.dot(way) < 0.0)
        };
        if let [last] = path[..]
            && (last.distance(position) <= rounding || is_stopped(last - position))
        {
            path.clear();
        }
        let (way, distance) =
            (*path.first().unwrap_or(&position) - position).normalize_and_length();
        self.velocity =
            if distance > 0.0 { way * speed.min(distance / seconds) } else { Vec2::ZERO };
    }

    /// Falls through the one-way platform that it stands on, if it stands on one.
    pub fn drop_through(&mut self) {
        self.wants_to_drop = true;
    }

    pub(super) fn up(&self) -> Vec2 {
        (-self.gravity.as_dvec2()).try_normalize().map_or(Vec2::NEG_Y, |up| up.as_vec2())
    }
}
