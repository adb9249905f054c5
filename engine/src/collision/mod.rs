//! Collision, not physics: bodies that move through maps and slide, rays, overlaps, paths and crowds.
//! `docs/collision.md` is its manual.
//!
//! ```
//! use bowsprite::collision::*;
//! use bowsprite::prelude::*;
//!
//! let mut engine = Engine::new();
//! let floor = Collider::rect(vec2(100.0, 20.0)).solid();
//! engine.world.add_entity((Sprite::empty().at(vec2(0.0, 50.0)), floor));
//! let ball = engine.world.add_entity((Sprite::empty(), Collider::circle(4.0), Body::falling(900.0)));
//! engine.on_fixed(collide)?;
//! (0..60).try_for_each(|_| engine.step(1.0 / 60.0))?;
//! assert_eq!(engine.sprites().get(ball)?.position().y, 36.0);
//! # Ok::<(), Error>(())
//! ```

// This folder uses only the engine's public API, which `tests/parts` checks.
//
// Every solid is a set of convex pieces, and a move is a sweep against their Minkowski sums with the
// body, in `f64`. A sweep hits only what it would enter by more than a *slop*, and then stops at the
// true surface. So the joints between tiles catch nothing, and a body fits a gap of its own width.

mod body;
mod bounds;
mod collider;
mod convex;
mod crowd;
mod map;
mod mover;
mod outline;
mod overlaps;
mod paths;
mod push;
mod query;
mod scene;
mod solids;
mod step;
mod tree;

pub use self::body::{Body, Hit};
pub use self::collider::{Collider, SOLID};
pub use self::crowd::{Crowd, Jostle, push_apart};
pub use self::overlaps::Overlap;
pub use self::paths::{FlowField, NavGrid};
pub use self::query::{CollisionQuery, Collisions};
pub use self::solids::{GridValue, Solid, Solids};
pub use self::step::collide;
