//! The distance between two glyphs: from the pairs of GPOS's `kern` feature or, in a font that has
//! none, from the `kern` table.

use std::collections::BTreeSet;

use skrifa::raw::TableProvider;
use skrifa::raw::tables::gpos::{Gpos, PairPos, PositionSubtables};
use skrifa::raw::tables::kern::SubtableKind;
use skrifa::{FontRef, GlyphId, GlyphId16, Tag};

use crate::base::error::{Error, error};

/// Bounds the search for one pair. Real fonts have a few hundred at most.
const MAX_SUBTABLES: usize = 4096;
/// Bounds the work of loading.
const MAX_MENTIONS: usize = 1 << 20;

pub(super) struct Kerning {
    /// The GPOS lookups for pair adjustment, without duplicates: several scripts may share one.
    lookups: Vec<u16>,
}

impl Kerning {
    pub fn new(font: &FontRef) -> Result<Self, Error> {
        let (mut lookups, mut subtables) = (Vec::new(), 0);
        if let Ok(gpos) = font.gpos() {
            for index in default_lookups(&gpos).unwrap_or_default() {
                if let Some(PositionSubtables::Pair(pairs)) = lookup(&gpos, index) {
                    lookups.push(index);
                    subtables += pairs.len().max(1);
                }
            }
        }
        if subtables > MAX_SUBTABLES {
            return Err(error!(
                Limit,
                "{subtables} tables of kerning are over the limit of {MAX_SUBTABLES}"
            ));
        }
        Ok(Self { lookups })
    }

    pub fn between(&self, font: &FontRef, first: u16, second: u16) -> i32 {
        let Some(gpos) = font.gpos().ok().filter(|_| !self.lookups.is_empty()) else {
            return in_kern_table(font, first.into(), second.into()).unwrap_or(0);
        };
        // Lookups add up, and in each the first subtable that has the pair decides.
        let amounts = self.lookups.iter().filter_map(|&index| {
            let PositionSubtables::Pair(pairs) = lookup(&gpos, index)? else { return None };
            pairs.iter().flatten().find_map(|pairs| in_pairs(&pairs, first.into(), second.into()))
        });
        amounts.map(i32::from).sum()
    }
}

/// The lookups of the `kern` features of each script's default language.
fn default_lookups(gpos: &Gpos) -> Option<BTreeSet<u16>> {
    let (scripts, features) = (gpos.script_list().ok()?, gpos.feature_list().ok()?);
    let languages = scripts
        .script_records()
        .iter()
        .filter_map(|record| record.script(scripts.offset_data()).ok()?.default_lang_sys()?.ok());
    let named = languages.flat_map(|language| language.feature_indices()).take(MAX_MENTIONS);
    let records = named.filter_map(|i| features.feature_records().get(usize::from(i.get())));
    let kerns = records.filter(|record| record.feature_tag() == Tag::new(b"kern"));
    let kerns = kerns.filter_map(|record| record.feature(features.offset_data()).ok());
    let indices = kerns.flat_map(|feature| feature.lookup_list_indices()).take(MAX_MENTIONS);
    Some(indices.map(|index| index.get()).collect())
}

fn lookup<'a>(gpos: &Gpos<'a>, index: u16) -> Option<PositionSubtables<'a>> {
    gpos.lookup_list().ok()?.lookups().get(index.into()).ok()?.subtables().ok()
}

fn in_pairs(pairs: &PairPos, first: GlyphId16, second: GlyphId16) -> Option<i16> {
    match pairs {
        PairPos::Format1(listed) => {
            let set = listed.pair_sets().get(listed.coverage().ok()?.get(first)?.into()).ok()?;
            let records = set.pair_value_records();
            let mut records = records.iter().flatten().take_while(|r| r.second_glyph() <= second);
            let record = records.find(|record| record.second_glyph() == second)?;
            Some(record.value_record1().x_advance().unwrap_or(0))
        }
        PairPos::Format2(classes) => {
            classes.coverage().ok()?.get(first)?;
            let row = classes.class_def1().ok()?.get(first).into();
            let column = classes.class_def2().ok()?.get(second).into();
            let row = classes.class1_records().get(row).ok()?;
            Some(row.class2_records().get(column).ok()?.value_record1().x_advance().unwrap_or(0))
        }
    }
}

fn in_kern_table(font: &FontRef, first: GlyphId, second: GlyphId) -> Option<i32> {
    let tables = font.kern().ok()?.subtables().take(MAX_SUBTABLES).flatten();
    let along = tables.filter(|t| t.is_horizontal() && !t.is_cross_stream() && !t.is_variable());
    let amounts = along.filter_map(|table| match table.kind().ok()? {
        SubtableKind::Format0(pairs) => pairs.kerning(first, second),
        SubtableKind::Format2(classes) => classes.kerning(first, second),
        SubtableKind::Format3(classes) => classes.kerning(first, second),
        SubtableKind::Format1(_) => None,
    });
    Some(amounts.fold(0, i32::saturating_add))
}
