//! The draws of one camera: in each layer the tiles, then the sprites, then the canvas.

use glam::Vec2;

use super::enlarge::enlarge;
use super::runs::Run;
use super::viewers::Viewers;
use super::{DrawPath, Pipeline, Plan};
use crate::asset::Assets;
use crate::frame::{Break, Breaks, Draw, Instances, Layout, Owner, Pass, Shading, Shapes};
use crate::linked::{MATERIALS, TARGETS, TILEMAPS};
use crate::pack::Packs;
use crate::scene::{Camera, Layer, PackTag};

/// Adds draws, and counts why each could not join the one before.
struct List<'a> {
    draws: &'a mut Vec<Draw>,
    breaks: &'a mut Breaks,
    last_layer: Option<Layer>,
}

impl List<'_> {
    fn add(&mut self, layer: Layer, cause: Break, draw: Draw) {
        let cause = match (self.last_layer.replace(layer), self.draws.last()) {
            (None, _) if layer.is_on_screen() => Break::Layer,
            (None, _) => Break::Camera,
            (Some(last), _) if last != layer => Break::Layer,
            (_, Some(Draw { tiles: Some(_), .. })) => Break::Chunks,
            _ => cause,
        };
        if !self.draws.is_empty() {
            self.breaks.count(cause);
        }
        self.draws.push(draw);
    }

    fn add_runs(
        &mut self,
        (layer, within): (Layer, Break),
        runs: &[Run],
        instances: Instances,
        (owner, origin, flashes): (Owner, Vec2, bool),
    ) {
        for Run { range, path, pages, blend, material, cause } in runs.iter().cloned() {
            let shapes = match path {
                DrawPath::Instanced => Shapes::Instances(instances),
                DrawPath::Vertices => Shapes::Quads { owner, origin },
            };
            let draw = Draw {
                shading: Shading { blend, flashes, material },
                pages,
                shapes,
                range,
                tiles: None,
            };
            self.add(layer, cause.unwrap_or(within), draw);
        }
    }
}

impl Pipeline {
    pub(super) fn add_pass(
        &mut self,
        camera: &Camera,
        viewers: Viewers,
        packs: &Packs,
        assets: &Assets,
    ) {
        let target = camera.target.filter(|_| TARGETS.is_linked());
        let target = match target.map(|target| assets.record(target.frame())).transpose() {
            Ok(record) => record.map(|record| record.page),
            Err(error) => {
                self.omissions.push(error.within("a camera's target"));
                return;
            }
        };
        let (first, screen) = (self.frame.draws.len(), viewers.screen);
        let mut list =
            List { draws: &mut self.frame.draws, breaks: &mut self.stats.breaks, last_layer: None };
        let shows = |layer: Layer| camera.layers.contains(layer);
        let mut tiles = self
            .tiles
            .layers()
            .zip(0..)
            .filter(|own| TILEMAPS.is_linked() && shows(own.0))
            .peekable();
        let sprites = self.order.iter().map(|&id| (PackTag(packs.get(id).tag()).layer(), id));
        let mut sprites = sprites.filter(|own| shows(own.0)).peekable();
        let mut canvas = self.canvas.iter().filter(|state| shows(state.layer)).peekable();
        loop {
            let next = [
                tiles.peek().map(|t| t.0),
                sprites.peek().map(|s| s.0),
                canvas.peek().map(|c| c.layer),
            ];
            let Some(layer) = next.into_iter().flatten().min() else { break };
            while let Some((_, place)) = tiles.next_if(|own| own.0 == layer) {
                let (frames, add) =
                    (&mut self.frame.tile_frames, |draw| list.add(layer, Break::Chunks, draw));
                self.tiles.draw(place, (camera, screen), (assets, self.clock), frames, add);
            }
            while let Some((_, id)) = sprites.next_if(|own| own.0 == layer) {
                let (state, owner) = (&self.packs[id.index()], Owner::Pack(id.index() as u32));
                let instances = match state.plan {
                    Plan::Columns => Instances::Columns(owner, state.resident),
                    _ => Instances::Records(owner, state.layout),
                };
                let source = (owner, state.origin, state.total.flashes());
                list.add_runs((layer, Break::Group), &state.runs, instances, source);
            }
            if let Some(state) = canvas.next_if(|state| state.layer == layer) {
                let owner = Owner::Canvas(layer.to_bits());
                let instances = Instances::Records(owner, Layout::Plain);
                list.add_runs(
                    (layer, Break::Canvas),
                    &state.runs,
                    instances,
                    (owner, state.origin, state.flashes),
                );
            }
        }
        let first_effect = self.frame.effects.len();
        for &effect in camera.effects.iter().filter(|_| MATERIALS.is_linked()) {
            if let Err(error) = assets.check_material(effect) {
                self.omissions.push(error.within("a camera's effect"));
                continue;
            }
            self.frame.effects.push(effect.slot);
            self.stats.breaks.count(Break::Material);
        }
        let mut pass = Pass {
            target,
            size: camera.surface(screen),
            effects: first_effect..self.frame.effects.len(),
            clip: camera.pixel_rect(screen),
            background: camera.background,
            eye: self.tiles.eye(camera, screen),
            center: camera.center(screen),
            to_pixels: camera.to_pixels(screen),
            draws: first..self.frame.draws.len(),
            ..Pass::default()
        };
        if camera.is_coarse() {
            pass.enlargements = enlarge(&mut self.frame, &pass, camera, screen);
            self.stats.breaks.camera += pass.enlargements.len();
        }
        self.frame.passes.push(pass);
    }
}
