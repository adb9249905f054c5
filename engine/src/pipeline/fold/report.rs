//! What folding did.

use std::collections::BTreeSet;

use super::{Unfit, examine};
use crate::asset::{Assets, Look};
use crate::pack::Packs;
use crate::pipeline::cull::Culler;
use crate::pipeline::{Pipeline, Plan};
use crate::scene::PackTag;
use crate::scene::fields::LOOK;

/// What has become of the sprites that are [marked static](crate::Sprite::mark_static). From
/// [`Engine::fold_report`](crate::Engine::fold_report).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct FoldReport {
    /// The sprites and meshes that are folded.
    pub folded: usize,
    /// The squares of the world that they are filed in.
    pub chunks: usize,
    /// The chunks in which the last step refiled a sprite.
    pub rebuilt_chunks: usize,
    /// The folded sprites that are near enough to a view to be drawn.
    pub submitted: usize,
    /// The draws that they take for one camera, with the other sprites of their layers.
    pub draws: usize,
    /// The draws saved, against one for each that is submitted. Sprites that are not folded share
    /// draws too; what folding alone saves is the work of culling and sorting them.
    pub draws_removed: usize,
    /// Left alone because they are hidden or empty.
    pub hidden: usize,
    /// Left alone because they have a clip.
    pub animated: usize,
    /// Left alone because they have a parent or children.
    pub related: usize,
    /// Left alone because one of their numbers is not finite.
    pub not_finite: usize,
    /// Left alone because most of their layer is not static, which makes one pass over it faster.
    pub outnumbered: usize,
    /// Left alone because [`Settings::folding`](crate::Settings::folding) is off.
    pub switched_off: usize,
}

impl Pipeline {
    /// The packs are as the stages left them.
    pub fn fold_report(&self, packs: &Packs, assets: &Assets, folding: bool) -> FoldReport {
        let (mut report, mut chunks) = (FoldReport::default(), BTreeSet::new());
        for (index, (pack, state)) in packs.all().iter().zip(&self.packs).enumerate() {
            let order = PackTag(pack.tag()).layer().order;
            let culler = Culler { pack, assets, order, kin: self.poses.kin(index), views: &[] };
            for row in (0..pack.len()).filter(|&row| pack.column(LOOK)[row].has(Look::STATIC)) {
                *match examine(&culler, row) {
                    Err(Unfit::Hidden) => &mut report.hidden,
                    Err(Unfit::Animated) => &mut report.animated,
                    Err(Unfit::Related) => &mut report.related,
                    Err(Unfit::NotFinite) => &mut report.not_finite,
                    Ok(_) if !folding => &mut report.switched_off,
                    Ok(_) if state.fold.is_none() => &mut report.outnumbered,
                    Ok(_) => {
                        chunks.extend(self.cells.home(pack.entities()[row]));
                        &mut report.folded
                    }
                } += 1;
            }
            if let Some(fold) = state.fold.as_ref().filter(|_| state.plan != Plan::Nothing) {
                report.submitted += fold.window.folded_count();
                report.draws += state.runs.len();
            }
        }
        let draws_removed = report.submitted.saturating_sub(report.draws);
        FoldReport { chunks: chunks.len(), draws_removed, ..report }
    }
}

impl std::fmt::Display for FoldReport {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { folded, chunks, submitted, draws, draws_removed, .. } = self;
        write!(
            f,
            "{folded} folded into {chunks} chunks; {submitted} near the view in {draws} draws"
        )?;
        write!(f, ", {draws_removed} fewer than one each")?;
        let left = [
            (self.hidden, "hidden or empty"),
            (self.animated, "animated"),
            (self.related, "with a parent or children"),
            (self.not_finite, "not finite"),
            (self.outnumbered, "outnumbered in their layer"),
            (self.switched_off, "with folding off"),
        ];
        left.into_iter()
            .filter(|(count, _)| *count > 0)
            .try_for_each(|(count, why)| write!(f, "; left {count} {why}"))
    }
}
