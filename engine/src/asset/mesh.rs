//! Triangles that are registered once, and placed like sprites.

use glam::Vec2;

use super::{Assets, MeshId};
use crate::base::error::{Error, error};
use crate::base::math::{Color, Rect};

/// A corner of a [`Mesh`], or of [one on the canvas](crate::Pen::mesh).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Vertex {
    /// In world units.
    pub position: Vec2,
    /// The place in the frame, from (0, 0) at its top left to (1, 1) at its bottom right.
    pub uv: Vec2,
    /// Multiplies the frame's colour.
    pub color: Color,
}

/// A polygon with vertex colours, for [`Assets::add_mesh`]. Its positions are measured from the
/// [sprite that shows it](crate::Sprite::mesh), whose frame is its texture.
///
/// ```
/// # use bowsprite::prelude::*;
/// # use bowsprite::{Mesh, Vertex};
/// # let mut engine = Engine::new();
/// let corner = |x, y, color| Vertex { position: vec2(x, y), uv: Vec2::ZERO, color };
/// let sail = Mesh::fan(&[
///     corner(0.0, -40.0, Color::WHITE),
///     corner(30.0, 0.0, Color::BLUE),
///     corner(0.0, 0.0, Color::WHITE),
/// ])?;
/// let sail = engine.unique::<Assets>().add_mesh(sail);
/// engine.world.add_entity(Sprite::new(FrameId::WHITE).mesh(sail).at(vec2(100.0, 50.0)));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Mesh {
    /// Each quad is the triangles 0 1 2 and 0 2 3. A lone triangle repeats its last corner.
    pub(crate) quads: Vec<[Vertex; 4]>,
    pub(crate) bounds: Rect,
}

impl Mesh {
    /// Triangles, three indices each, which paint in order.
    ///
    /// # Errors
    /// If there is no triangle, the indices are not whole triangles, one is past the vertices, or
    /// a vertex is not finite.
    pub fn new(vertices: &[Vertex], indices: &[u32]) -> Result<Self, Error> {
        let mut triangles = triangles(indices, vertices.len())?.iter().copied().peekable();
        if indices.is_empty() {
            return Err(error!(Invalid, "a mesh needs a triangle"));
        }
        if let Some(i) = vertices.iter().position(|v| !v.position.is_finite() || !v.uv.is_finite())
        {
            return Err(error!(Invalid, "vertex {i} of a mesh is not finite: {:?}", vertices[i]));
        }
        let mut quads = Vec::new();
        while let Some(first @ [a, b, c]) = triangles.next() {
            let pair = triangles.peek().and_then(|&second| joined(first, second));
            triangles.next_if(|_| pair.is_some());
            quads.push(pair.unwrap_or([a, b, c, c]).map(|index| vertices[index as usize]));
        }
        let bounds = Rect::around(quads.iter().flatten().map(|vertex| vertex.position));
        Ok(Self { quads, bounds })
    }

    /// A convex polygon from its corners in order, or any other whose first corner sees them all.
    ///
    /// # Errors
    /// If there are fewer than three, or one is not finite.
    pub fn fan(corners: &[Vertex]) -> Result<Self, Error> {
        let indices = (2..corners.len() as u32).flat_map(|i| [0, i - 1, i]);
        Self::new(corners, &indices.collect::<Vec<_>>())
    }
}

/// Checks indices into `count` vertices.
pub(crate) fn triangles(indices: &[u32], count: usize) -> Result<&[[u32; 3]], Error> {
    let (triangles, []) = indices.as_chunks::<3>() else {
        return Err(error!(Invalid, "{} indices are not whole triangles", indices.len()));
    };
    if let Some(index) = indices.iter().find(|&&index| index as usize >= count) {
        return Err(error!(Invalid, "index {index} is past a mesh's {count} vertices"));
    }
    Ok(triangles)
}

/// Two triangles that share an edge, as one quad.
fn joined([a, b, c]: [u32; 3], second: [u32; 3]) -> Option<[u32; 4]> {
    [[a, b, c], [b, c, a], [c, a, b]].into_iter().find_map(|[a, b, c]| {
        let apex = second.into_iter().find(|&index| index != a && index != c)?;
        (a != c && second.contains(&a) && second.contains(&c)).then_some([a, b, c, apex])
    })
}

#[derive(Default)]
pub(super) struct Meshes {
    /// Each slot's generation, and its mesh unless it is free.
    slots: Vec<(u32, Option<Mesh>)>,
    free: Vec<u32>,
}

impl Assets {
    /// Registers a mesh, for any number of sprites with any frames.
    pub fn add_mesh(&mut self, mesh: Mesh) -> MeshId {
        let Meshes { slots, free } = &mut self.meshes;
        let slot = free.pop().unwrap_or_else(|| {
            slots.push((0, None));
            slots.len() as u32 - 1
        });
        let (generation, held) = &mut slots[slot as usize];
        *held = Some(mesh);
        MeshId { slot, generation: *generation }
    }

    /// Unregisters a mesh. A sprite that still has it draws nothing, and
    /// [`step`](crate::Engine::step) reports it once it is in view.
    ///
    /// # Errors
    /// If the handle is stale already.
    pub fn remove_mesh(&mut self, id: MeshId) -> Result<(), Error> {
        self.mesh(id).ok_or_else(|| id.stale())?;
        self.meshes.slots[id.slot as usize] = (id.generation.wrapping_add(1), None);
        self.meshes.free.push(id.slot);
        self.removals += 1;
        Ok(())
    }

    #[inline]
    pub(crate) fn mesh(&self, id: MeshId) -> Option<&Mesh> {
        let (generation, mesh) = self.meshes.slots.get(id.slot as usize)?;
        mesh.as_ref().filter(|_| *generation == id.generation)
    }
}

impl MeshId {
    pub(crate) fn stale(self) -> Error {
        error!(Stale, "{self:?} is stale: the mesh was removed")
    }
}
