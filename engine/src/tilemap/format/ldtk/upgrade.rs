//! Fills in what releases of LDtk before 1.0 leave out of a level, from the project's definitions.

use std::collections::BTreeMap;

use glam::{IVec2, UVec2};

use super::schema::{Definitions, Layer, Level};
use crate::base::error::Error;
use crate::tilemap::format::Reader;
use crate::tilemap::layer::check_area;

/// Before 0.8, an IntGrid value is its place in the list, from 1.
pub(super) fn definitions(defs: &mut Definitions) {
    for layer in &mut defs.layers {
        let values = (1..).zip(&mut layer.int_grid_values);
        values.filter(|(_, own)| own.value == 0).for_each(|(place, own)| own.value = place);
    }
}

pub(super) fn level(
    reader: &mut Reader,
    defs: &Definitions,
    level: &mut Level,
) -> Result<(), Error> {
    let layers = BTreeMap::from_iter(defs.layers.iter().map(|layer| (layer.uid, layer)));
    let entities = BTreeMap::from_iter(defs.entities.iter().map(|entity| (entity.uid, entity)));
    for layer in level.layer_instances.iter_mut().flatten() {
        if let Some(definition) = layers.get(&layer.layer_def_uid).filter(|_| layer.has_tiles()) {
            layer.tileset =
                layer.tileset.or(definition.tileset_def_uid).or(definition.auto_tileset_def_uid);
        }
        int_grid(reader, layer)
            .map_err(|e| e.within(format_args!("layer {:?}", layer.identifier)))?;
        for entity in &mut layer.entity_instances {
            let Some(definition) = entity.def_uid.and_then(|uid| entities.get(&uid)) else {
                continue;
            };
            entity.width.get_or_insert(definition.width);
            entity.height.get_or_insert(definition.height);
            entity.pivot.get_or_insert([definition.pivot_x, definition.pivot_y]);
            if entity.tags.is_none() {
                reader.hold(
                    definition.tags.iter().map(|tag| size_of::<String>() + tag.len()).sum(),
                )?;
                entity.tags = Some(definition.tags.clone());
            }
        }
    }
    Ok(())
}

/// Before 0.8, only the cells that have a value are listed.
fn int_grid(reader: &mut Reader, layer: &mut Layer) -> Result<(), Error> {
    let is_sparse = layer.kind == "IntGrid" && layer.int_grid_csv.is_empty();
    let Some(listed) = layer.int_grid.take().filter(|_| is_sparse) else { return Ok(()) };
    let size = UVec2::new(layer.columns, layer.rows);
    check_area(IVec2::ZERO, size)?;
    reader.hold(size.element_product() as usize * size_of::<u32>())?;
    layer.int_grid_csv = vec![0; size.element_product() as usize];
    for own in listed {
        match layer.int_grid_csv.get_mut(own.coord_id) {
            Some(value) => *value = own.v.saturating_add(1).max(0) as u32,
            None => reader.repairs.note(format_args!(
                "layer {:?}: the value of cell {} is left out, since the layer ends before it",
                layer.identifier, own.coord_id
            )),
        }
    }
    Ok(())
}
