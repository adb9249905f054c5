//! What folding did.

use std::collections::BTreeSet;

use shipyard::UniqueView;

use super::fold::{Unfit, examine};
use super::keys::Culler;
use super::{Route, Visible};
use crate::asset::{Assets, FrameBits};
use crate::pack::PackId;
use crate::pipeline::Settings;
use crate::pipeline::hierarchy::Hierarchy;
use crate::pipeline::transform::Transforms;
use crate::scene::Sprites;
use crate::scene::fields::FRAME_BITS;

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
    /// Left alone because they have a parent or children, and changed in the last frame.
    pub related: usize,
    /// Left alone because one of their numbers is not finite.
    pub not_finite: usize,
    /// Left alone because most of their layer is not static, which makes one pass over it faster.
    pub outnumbered: usize,
    /// Left alone because [`Settings::folding`](crate::Settings::folding) is off.
    pub switched_off: usize,
}

/// Everything is as the stages left it. `draws_of` counts the draws of a pack.
pub(crate) fn fold_report(
    draws_of: &dyn Fn(PackId) -> usize,
    (sprites, assets, settings): (Sprites, UniqueView<Assets>, UniqueView<Settings>),
    (transforms, hierarchy, visible): (
        UniqueView<Transforms>,
        UniqueView<Hierarchy>,
        UniqueView<Visible>,
    ),
) -> FoldReport {
    let (mut report, mut chunks) = (FoldReport::default(), BTreeSet::new());
    for (id, own) in sprites.packs.ids().zip(&visible.packs) {
        let placed = transforms.drawn(id, &sprites.packs);
        let culler = Culler::new(placed, hierarchy.subtrees(id, &sprites.packs), &assets);
        for row in (0..placed.pack.len())
            .filter(|&row| placed.pack.column(FRAME_BITS)[row].has(FrameBits::STATIC))
        {
            *match examine(&culler, row) {
                Err(Unfit::Hidden) => &mut report.hidden,
                Err(Unfit::Animated) => &mut report.animated,
                Err(Unfit::NotFinite) => &mut report.not_finite,
                Ok(_) if !settings.folding => &mut report.switched_off,
                Ok(_) if own.fold.is_none() => &mut report.outnumbered,
                Ok(_) if own.fold.as_ref().is_some_and(|it| it.is_unsettled(row)) => {
                    &mut report.related
                }
                Ok(_) => {
                    chunks.extend(visible.cells.home(placed.pack.entities()[row]));
                    &mut report.folded
                }
            } += 1;
        }
        if let Some(fold) = own.fold.as_ref().filter(|_| own.route != Route::Nothing) {
            report.submitted += fold.window.folded.len();
            report.draws += draws_of(id);
        }
    }
    let draws_removed = report.submitted.saturating_sub(report.draws);
    FoldReport { chunks: chunks.len(), draws_removed, ..report }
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
            (self.related, "moving with a parent or children"),
            (self.not_finite, "not finite"),
            (self.outnumbered, "outnumbered in their layer"),
            (self.switched_off, "with folding off"),
        ];
        left.into_iter()
            .filter(|(count, _)| *count > 0)
            .try_for_each(|(count, why)| write!(f, "; left {count} {why}"))
    }
}
