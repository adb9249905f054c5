//! Sorts the passes topologically, so that each target is drawn before whatever samples it.

use crate::asset::{Assets, PageId};
use crate::base::error::{Error, error};
use crate::base::math::{Color, PixelRect};
use crate::frame::{Draw, Frame, Pass};

/// Order: clear the targets, draw each, then draw the screen. Cameras that share a target keep
/// their order. `painted` holds the last frame's targets on entry, and this frame's on return.
pub(super) fn order_passes(
    frame: &mut Frame,
    painted: &mut Vec<PageId>,
    assets: &Assets,
) -> Result<(), Error> {
    let Frame { passes, draws, page_changes, .. } = frame;
    // Find last frame's targets that only need clearing. A changed page is blank or not a target.
    painted.retain(|&page| page_changes.iter().all(|change| change.page() != page));
    painted.retain(|&page| passes.iter().all(|pass| pass.target != Some(page)));
    let (idle, mut done, mut result) = (painted.len(), 0, Ok(()));
    while let Some(first) = passes[done..].iter().find_map(|pass| pass.target) {
        let rest = &passes[done..];
        let is_due = |page: PageId| rest.iter().any(|pass| pass.target == Some(page));
        let passes_of = |target| rest.iter().filter(move |pass| pass.target == Some(target));
        let waits = |target: PageId| {
            let own = passes_of(target).flat_map(|pass| &draws[pass.draws.clone()]);
            own.flat_map(|draw| draw.pages.as_slice()).any(|&page| page != target && is_due(page))
        };
        let next = rest.iter().filter_map(|pass| pass.target).find(|&target| !waits(target));
        if next.is_none() {
            result = Err(error!(
                Invalid,
                "targets show one another in a ring, so one is left out of another: put their \
                 sprites on layers that the cameras' masks keep apart"
            ));
        }
        let next = next.unwrap_or(first);
        for pass in passes_of(next) {
            // Unbind unfinished targets. A backend skips the sprites whose page is not bound.
            let leave_out = |draw: &mut Draw| draw.pages = draw.pages.without(is_due);
            draws[pass.draws.clone()].iter_mut().for_each(leave_out);
        }
        let unordered = done..passes.len();
        for place in unordered {
            if passes[place].target == Some(next) {
                passes[done..=place].rotate_right(1);
                done += 1;
            }
        }
        painted.push(next);
    }
    let count = passes.len();
    passes.extend(painted.iter().filter_map(|&page| {
        let size = assets.pages.get(page)?.size;
        let (clip, background) = (PixelRect::whole(size), Some(Color::CLEAR));
        Some(Pass { target: Some(page), size, clip, background, ..Pass::default() })
    }));
    passes.rotate_left(count);
    painted.drain(..idle);
    result
}
