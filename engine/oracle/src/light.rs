//! Casts rays from each pixel to each light, and tries every occluder on every ray.

use std::cell::OnceCell;
use std::collections::HashMap;

use bowsprite::glam::{DAffine2, DVec2, DVec3, DVec4};
use bowsprite::prelude::*;
use bowsprite::shipyard::View as Components;
use bowsprite::{LightKind, Occluder, SpriteStorage};

use crate::bounce::Bounce;
use crate::paint::DOUBT;
use crate::sample::Spot;
use crate::solid::Solid;
use crate::view::{View, is_snapped, nearest};
use crate::{Art, Stamp};

/// To a light whose source has a size.
const RAYS: u32 = 128;

/// It knows no parents and no maps.
pub struct Lighting<'a> {
    view: &'a View,
    ambient: DVec3,
    lamps: Vec<Lamp<'a>>,
    bounce: Option<Bounce>,
    /// For each pixel of the clip: what each light that reaches it gives, and the way to that light
    /// along the screen. `None` on the edge of a shadow.
    falls: Vec<OnceCell<Option<Vec<Fall>>>>,
}

type Fall = (DVec3, DVec2);

struct Lamp<'a> {
    light: Light,
    /// From its own space, in which it points along x, to the world.
    to_world: DAffine2,
    picture: Option<&'a Art>,
    /// Those that it can reach.
    solids: Vec<Solid>,
}

impl<'a> Lighting<'a> {
    /// `None` if the camera's picture is as it would be with no lighting.
    pub fn of(
        (engine, sprites, cameras): (&Engine, &SpriteStorage, &Cameras),
        camera: &Camera,
        view: &'a View,
        art: &'a HashMap<FrameId, Art>,
        stamps: &[(Layer, f64, Stamp)],
    ) -> Option<Self> {
        let (lights, occluders) =
            engine.world.borrow::<(Components<Light>, Components<Occluder>)>().ok()?;
        let space_of = |id: EntityId| {
            let Ok(sprite) = sprites.get(id) else { return Some((DVec2::ONE, 0.0, DVec2::ZERO)) };
            let sign = |flipped| if flipped { -1.0 } else { 1.0 };
            let scale =
                if sprite.size().is_some() { DVec2::ONE } else { sprite.scale().as_dvec2() };
            let scale = scale * DVec2::new(sign(sprite.flip_x()), sign(sprite.flip_y()));
            let at = sprite.position().as_dvec2();
            let at = if is_snapped(cameras, sprite.layer()) { nearest(at) } else { at };
            let counts = sprite.is_visible() && camera.layers.contains(sprite.layer());
            counts.then_some((scale, f64::from(sprite.rotation()), at))
        };
        let solids = occluders.iter().with_id().filter_map(|(id, occluder)| {
            let (scale, rotation, at) = space_of(id)?;
            let to_world = DAffine2::from_scale_angle_translation(scale, rotation, at);
            let place = |point: Vec2| to_world.transform_point2(point.as_dvec2());
            Some(match occluder.as_circle() {
                Some((center, radius)) => {
                    Solid::Circle(place(center), f64::from(radius) * scale.abs().max_element())
                }
                None => Solid::Polygon(occluder.corners().map(place).collect()),
            })
        });
        let solids: Vec<_> = solids.collect();
        let lamps = lights.iter().with_id().filter_map(|(id, &light)| {
            let (scale, rotation, at) = space_of(id)?;
            let to_world = DAffine2::from_scale_angle_translation(scale.signum(), rotation, at)
                * DAffine2::from_angle(light.direction.into());
            let reach = light.shadows.map(|size| match light.kind {
                LightKind::Directional => f64::INFINITY,
                _ => f64::from(light.radius + size),
            });
            let solids = solids
                .iter()
                .filter(|solid| reach.is_some_and(|reach| solid.may_be_within(reach, at)));
            let (picture, solids) =
                (light.image.map(|frame| &art[&frame]), solids.cloned().collect());
            Some(Lamp { light, to_world, picture, solids })
        });
        let lamps: Vec<_> = lamps.collect();
        let falls = vec![OnceCell::new(); view.clip[1].element_product() as usize];
        let stamps = stamps.iter().filter(|(layer, ..)| {
            camera.layers.contains(*layer) && camera.lit_layers.contains(*layer)
        });
        let bounce =
            camera.bounced_light.map(|light| Bounce::new(light, stamps.map(|it| it.2), solids));
        let is_lit = !lamps.is_empty() || camera.ambient() != Color::WHITE || bounce.is_some();
        is_lit.then(|| Self { view, ambient: strength_of(camera.ambient()), lamps, bounce, falls })
    }

    /// `normal` is along the screen. `None` on the edge of a shadow.
    pub fn apply(&self, color: DVec4, pixel: UVec2, normal: DVec2, glow: f64) -> Option<DVec4> {
        let index = pixel.y as usize * self.view.clip[1].x as usize + pixel.x as usize;
        let falls = self.falls[index].get_or_init(|| self.falls_on(pixel)).as_ref()?;
        let direct: DVec3 = falls.iter().map(|(light, way)| light * (1.0 + normal.dot(*way))).sum();
        let light = (self.ambient + direct).max(DVec3::splat(glow));
        Some((color.truncate() * light).min(DVec3::splat(color.w)).extend(color.w))
    }

    fn falls_on(&self, pixel: UVec2) -> Option<Vec<Fall>> {
        let View { to_screen, eye, zoom, .. } = *self.view;
        let at =
            eye + to_screen.inverse().transform_point2(self.view.sample_point(pixel.as_dvec2()));
        let mut falls = Vec::new();
        for lamp in self
            .lamps
            .iter()
            .filter(|lamp| lamp.source(at).distance(at) < 1.1 * f64::from(lamp.light.radius))
        {
            let light = lamp.light_at(at);
            let nudges = [DVec2::X, DVec2::Y, -DVec2::X, -DVec2::Y].map(|way| way * DOUBT / zoom);
            if nudges.iter().any(|nudge| !lamp.light_at(at + nudge).abs_diff_eq(light, 0.02)) {
                return None;
            }
            let way = (lamp.source(at) - at).extend(lamp.light.height.into()).normalize_or_zero();
            falls.push((
                light,
                to_screen.transform_vector2(way.truncate()) / to_screen.x_axis.length(),
            ));
        }
        let direct = |at| self.lamps.iter().map(|lamp| lamp.light_at(at)).sum();
        falls.extend(self.bounce.as_ref().map(|own| (own.light_at(at, &direct), DVec2::ZERO)));
        Some(falls)
    }
}

fn strength_of(color: Color) -> DVec3 {
    crate::compare::premultiplied(color).truncate()
}

impl Lamp<'_> {
    /// Where it is, as seen from a place.
    fn source(&self, at: DVec2) -> DVec2 {
        match self.light.kind {
            LightKind::Directional => at - self.to_world.x_axis * f64::from(self.light.radius),
            _ => self.to_world.translation,
        }
    }

    fn light_at(&self, at: DVec2) -> DVec3 {
        let mut color = strength_of(self.light.color) * f64::from(self.light.intensity);
        let own = self.to_world.inverse().transform_point2(at) / f64::from(self.light.radius);
        if self.light.kind != LightKind::Directional {
            if own.length() >= 1.0 {
                return DVec3::ZERO;
            }
            color *= (1.0 - own.length_squared()).powf(self.light.falloff.into());
            if let Some(art) = self.picture {
                let spot = Spot::in_box(art, Shape::Plain, DVec2::splat(2.0), own + 1.0);
                color *= spot.map_or(DVec3::ZERO, |spot| spot.texel(art, 1.0).truncate());
            }
        }
        if let LightKind::Cone { angle, fade } = self.light.kind {
            let [dark, full] = [angle, angle * (1.0 - fade)].map(|it| f64::from(it / 2.0).cos());
            let within = ((own.to_angle().cos() - dark) / (full - dark)).clamp(0.0, 1.0);
            color *= within * within * (3.0 - 2.0 * within);
        }
        let (source, size) = (self.source(at), f64::from(self.light.shadows.unwrap_or(0.0)));
        let (rays, across) =
            (if size > 0.0 { RAYS } else { 1 }, (source - at).perp().normalize_or_zero());
        let ends = (0..rays)
            .map(|i| source + across * size * (f64::from(2 * i + 1) / f64::from(rays) - 1.0));
        let near: Vec<_> =
            self.solids.iter().filter(|solid| solid.may_meet(at, across, size)).collect();
        let clear = ends.filter(|&end| !near.iter().any(|solid| solid.is_entered(at, end)));
        color * clear.count() as f64 / f64::from(rays)
    }
}
