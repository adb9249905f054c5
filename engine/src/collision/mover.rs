//! Moves one body through one step by its own velocity: it slides, walks, falls or bounces.

use glam::{DVec2, Vec2};

use super::body::{Body, Contacts};
use super::convex::Hull;
use super::push::{Corner, MOST_HITS, glide};
use super::scene::{Scene, Touch, limited};

/// The most strides in one step of a walk. A longer walk takes longer strides.
const MOST_STRIDES: f64 = 4096.0;
/// Slopes past this are walls, so that following one cannot take a body far.
const STEEPEST: f32 = 85f32.to_radians();

#[derive(Clone, Copy, PartialEq)]
enum Surface {
    Floor,
    Wall,
    Ceiling,
}

pub(super) struct Mover<'a> {
    scene: Scene<'a>,
    pub hull: Hull,
    /// From the hull's centre to the sprite's position.
    offset: DVec2,
    body: &'a mut Body,
    velocity: DVec2,
    up: DVec2,
    /// The cosine of the steepest floor.
    floor: f64,
    /// From 0 to 1.
    bounce: f64,
    /// The least speed of a bounce, so that a ball comes to rest.
    least_bounce: f64,
    has_stood: bool,
}

impl<'a> Mover<'a> {
    pub fn new(scene: Scene<'a>, hull: Hull, offset: DVec2, body: &'a mut Body) -> Self {
        let finite = |own: Vec2| Vec2::select(own.is_finite_mask(), own, Vec2::ZERO);
        body.gravity = finite(body.gravity);
        let slope = if body.max_slope > 0.0 { body.max_slope.min(STEEPEST) } else { 0.0 };
        Self {
            scene,
            hull,
            offset,
            velocity: finite(body.velocity).as_dvec2(),
            up: body.up().as_dvec2().normalize(),
            floor: f64::from(slope).cos() - 1e-6,
            bounce: if body.bounce > 0.0 { body.bounce.min(1.0).into() } else { 0.0 },
            least_bounce: 0.0,
            has_stood: false,
            body,
        }
    }

    /// Moves by its own velocity, and writes the outcome to the body.
    pub fn advance(&mut self, seconds: f32, is_crushed: bool) {
        let (time, up) = (f64::from(seconds), self.up);
        let mut stands = self.body.ground().is_some() && self.velocity.dot(up) <= 1e-3;
        self.body.contacts = Contacts { is_crushed, ..Contacts::default() };
        let nudges = limited(std::mem::take(&mut self.body.nudges).as_dvec2());
        self.hull = glide(self.scene, self.hull, nudges);
        if std::mem::take(&mut self.body.wants_to_drop) && self.drop_through(time) {
            stands = false;
        }
        if self.body.gravity == Vec2::ZERO {
            self.slide(limited(self.velocity * time));
        } else {
            let gain = self.body.gravity.as_dvec2().length() * time;
            let room = f64::from(self.body.max_fall) + self.velocity.dot(up);
            self.velocity -= up * gain.min(room).max(0.0);
            self.least_bounce = 2.0 * gain;
            self.fall_or_walk(limited(self.velocity * time), stands);
        }
        let Self { body, velocity, .. } = self;
        body.velocity = velocity.as_vec2();
        if self.has_stood || velocity.dot(up) > 0.0 {
            body.dropped_from = None;
        }
        body.air_time = match velocity.dot(up) > 1e-3 {
            true => f32::INFINITY,
            false if self.has_stood => 0.0,
            false => body.air_time + seconds,
        };
    }

    /// Sinks far enough into a one-way floor that it no longer counts.
    fn drop_through(&mut self, time: f64) -> bool {
        let down = DVec2::Y * 8.0 * self.hull.slop();
        let is_open = Scene { has_one_ways: false, ..self.scene }.cast(self.hull, down).is_none();
        let Some(floor) = self.scene.cast(self.hull, down).filter(|_| is_open) else {
            return false;
        };
        self.hull.center += down;
        self.body.dropped_from = floor.piece.layer.is_none().then_some(floor.entity);
        // A map cannot be passed over whole, so the body keeps ahead of one that is on its way down.
        let mut maps = self.scene.obstacles.maps.iter().map(|own| own.owner);
        if let Some(map) = maps.find(|own| own.entity == floor.entity).filter(|_| time > 0.0) {
            self.velocity.y += map.moved.y.max(0.0) / time;
        }
        self.body.air_time = f32::INFINITY;
        true
    }

    /// With no gravity.
    fn slide(&mut self, mut motion: DVec2) {
        let mut corner = Corner::default();
        for _ in 0..MOST_HITS {
            let Some((touch, rest)) = self.travel(motion) else { return };
            let (normal, side) = (touch.normal, touch.normal.perp());
            if let Some(rest) = self.slip(&touch, rest, &[side, -side]) {
                motion = rest;
                continue;
            }
            self.record(&touch);
            motion = self.rebound(normal, rest).unwrap_or_else(|| {
                self.velocity -= normal * self.velocity.dot(normal).min(0.0);
                rest - normal * rest.dot(normal)
            });
            if corner.catches(self.hull, normal, motion).is_some() && self.bounce == 0.0 {
                self.velocity = DVec2::ZERO;
                return;
            }
        }
    }

    fn fall_or_walk(&mut self, mut motion: DVec2, mut stands: bool) {
        for _ in 0..MOST_HITS {
            if stands {
                let fall = motion - self.level(motion);
                let Some(rest) = self.walk(self.level(motion)) else {
                    self.velocity = self.level(self.velocity);
                    return;
                };
                motion = rest + fall;
            }
            let Some(rest) = self.fly(motion) else { return };
            (motion, stands) = (rest, true);
        }
    }

    /// Moves through the air. If it lands, returns the level motion that is left.
    fn fly(&mut self, mut motion: DVec2) -> Option<DVec2> {
        let (up, side, mut corner) = (self.up, self.up.perp(), Corner::default());
        for _ in 0..MOST_HITS {
            let (touch, rest) = self.travel(motion)?;
            let (normal, surface) = (touch.normal, self.surface(touch.normal));
            let ways: &[DVec2] = match surface {
                Surface::Floor => &[],
                Surface::Wall => &[up],
                Surface::Ceiling => &[side, -side],
            };
            if let Some(rest) = self.slip(&touch, rest, ways) {
                motion = rest;
                continue;
            }
            self.record(&touch);
            if let Some(rest) = self.rebound(normal, rest) {
                motion = rest;
                continue;
            }
            motion = match surface {
                Surface::Floor => {
                    self.velocity = self.level(self.velocity);
                    return Some(self.level(rest)).filter(|rest| *rest != DVec2::ZERO);
                }
                Surface::Wall => {
                    self.stop_at(normal);
                    onto(normal, rest, side)
                }
                Surface::Ceiling => {
                    self.velocity -= up * self.velocity.dot(up).max(0.0);
                    onto(normal, rest, up)
                }
            };
            if let Some(other) = corner.catches(self.hull, normal, motion) {
                // It can stand between two steep slopes, or it could never jump out.
                if rest.dot(up) < 0.0 && normal.dot(up).max(other.dot(up)) > 0.0 {
                    self.record(&Touch { normal: up, ..touch });
                }
                self.velocity = DVec2::ZERO;
                break;
            }
        }
        None
    }

    /// Follows the ground. If that ends, returns the level motion that is left.
    fn walk(&mut self, motion: DVec2) -> Option<DVec2> {
        let (up, slop) = (self.up, self.hull.slop());
        let steepness = (1.0 - self.floor * self.floor).sqrt() / self.floor;
        // Strides of half its width, so that it steps over no pit.
        let strides = motion.length() / self.hull.extent().min_element().max(0.5);
        let strides = strides.ceil().clamp(1.0, MOST_STRIDES);
        for left in (0..strides as u32).rev() {
            let start = self.hull.center;
            let is_free = self.stride(motion / strides);
            let (moved, step) = (self.hull.center - start, self.step());
            let reach = moved.dot(up).max(0.0) + self.level(moved).length() * steepness + step;
            let below = self.scene.cast(self.hull, -up * (reach + 4.0 * slop));
            let Some(ground) = below.filter(|own| self.surface(own.normal) == Surface::Floor)
            else {
                self.body.contacts.ground = None;
                return Some(motion * if is_free { f64::from(left) / strides } else { 0.0 });
            };
            self.hull.center = ground.center;
            self.record(&ground);
            if !is_free {
                break;
            }
        }
        None
    }

    /// Moves level, and up any floor or step. Returns false if it was stopped.
    fn stride(&mut self, mut motion: DVec2) -> bool {
        for _ in 0..MOST_HITS {
            let Some((touch, rest)) = self.travel(motion) else { return true };
            if self.surface(touch.normal) == Surface::Floor {
                motion = onto(touch.normal, rest, self.up);
            } else if let Some(rest) = self.slip(&touch, self.level(rest), &[self.up]) {
                motion = rest;
            } else {
                self.record(&touch);
                if self.rebound(self.level(touch.normal).normalize_or_zero(), rest).is_none() {
                    self.stop_at(touch.normal);
                }
                break;
            }
        }
        false
    }

    /// Moves until it touches something. Returns that, and the motion that is left.
    fn travel(&mut self, motion: DVec2) -> Option<(Touch, DVec2)> {
        let touch = self.scene.cast(self.hull, motion);
        self.hull.center = touch.map_or(self.hull.center + motion, |touch| touch.center);
        touch.map(|touch| (touch, motion * (1.0 - touch.time)))
    }

    /// Corner correction: if a box has only clipped a piece, moves it clear along one of `ways`, and
    /// just past the corner. Returns the motion that is left.
    fn slip(&mut self, touch: &Touch, rest: DVec2, ways: &[DVec2]) -> Option<DVec2> {
        let hull = Some(self.hull).filter(|own| own.radius == 0.0 && self.bounce == 0.0)?;
        ways.iter().filter(|way| way.dot(rest) >= -0.5 * rest.length()).find_map(|&way| {
            let aside =
                touch.piece.shape.support(way) - way.dot(hull.center) + way.abs().dot(hull.half);
            let ahead =
                (way * way.dot(touch.normal) - touch.normal).try_normalize()? * 4.0 * hull.slop();
            let beside = hull.at(hull.center + way * aside);
            let is_clear = aside <= self.step() + hull.slop()
                && !touch.piece.is_one_way
                && self.scene.cast(hull, way * aside).is_none()
                && self.scene.cast(beside, ahead).is_none();
            is_clear.then(|| {
                self.hull.center = beside.center + ahead;
                rest - ahead.clamp_length_max(rest.dot(ahead.normalize()).max(0.0))
            })
        })
    }

    /// If it bounces, reflects its velocity and returns the reflected motion.
    fn rebound(&mut self, normal: DVec2, rest: DVec2) -> Option<DVec2> {
        let (bounce, speed) = (self.bounce, -self.velocity.dot(normal));
        (bounce > 0.0 && speed * bounce > self.least_bounce).then(|| {
            self.velocity += normal * speed * (1.0 + bounce);
            rest - normal * rest.dot(normal) * (1.0 + bounce)
        })
    }

    /// Takes away the level velocity, if it goes into a surface.
    fn stop_at(&mut self, normal: DVec2) {
        if self.level(self.velocity).dot(normal) < 0.0 {
            self.velocity -= self.level(self.velocity);
        }
    }

    fn record(&mut self, touch: &Touch) {
        let (hit, surface) = (Some(touch.to_hit(self.offset)), self.surface(touch.normal));
        let contacts = &mut self.body.contacts;
        match surface {
            Surface::Floor => (contacts.ground, self.has_stood) = (hit, true),
            Surface::Wall => contacts.wall = hit,
            Surface::Ceiling => contacts.ceiling = hit,
        }
    }

    fn surface(&self, normal: DVec2) -> Surface {
        match normal.dot(self.up) {
            rise if rise >= self.floor => Surface::Floor,
            rise if rise <= -self.floor => Surface::Ceiling,
            _ => Surface::Wall,
        }
    }

    /// The part of a vector that is neither up nor down.
    fn level(&self, vector: DVec2) -> DVec2 {
        vector - self.up * vector.dot(self.up)
    }

    /// No higher than the body, which bounds the sweeps.
    fn step(&self) -> f64 {
        f64::from(self.body.step).max(0.0).min(2.0 * self.hull.extent().max_element())
    }
}

/// Changes a motion only along `axis`, so that it runs along a surface.
fn onto(normal: DVec2, motion: DVec2, axis: DVec2) -> DVec2 {
    motion - axis * (motion.dot(normal) / axis.dot(normal))
}
