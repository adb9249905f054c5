//! An atlas while a reader fills it: the limits and repairs that every format shares.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::time::Duration;

use glam::UVec2;

use super::Repairs;
use super::frame::{Coverage, StatedFrame};
use crate::asset::{Atlas, AtlasPage, Borders, Image, NamedClip, Region, Slice};
use crate::base::error::{Error, error};

pub(super) struct Sheet {
    pub atlas: Atlas,
    pub repairs: Repairs,
    clip_steps: usize,
    /// How many frames are unreadable or wholly outside their page, and the fault of the first.
    unusable: Option<(usize, Error)>,
}

impl Sheet {
    /// Caps the total length of the clips. The file's size does not, as one tag can span every
    /// frame.
    const MAX_CLIP_STEPS: usize = 1 << 22;

    pub fn new(atlas: Atlas) -> Self {
        Self { atlas, repairs: Repairs::default(), clip_steps: 0, unusable: None }
    }

    pub fn add_page(&mut self, image: Image, premultiplied: bool) -> Result<usize, Error> {
        Atlas::check_page_count(self.atlas.pages.len() + 1)?;
        self.atlas.pages.push(AtlasPage { image, premultiplied });
        Ok(self.atlas.pages.len() - 1)
    }

    /// An unusable frame is kept as a blank one, since tags count the frames.
    pub fn add_frame(&mut self, page: usize, mut frame: StatedFrame) -> Result<(), Error> {
        Atlas::check_frame_count(self.atlas.regions.len() + 1)?;
        let (origin, size, is_rounded) = (frame.origin, frame.region.area.size(), frame.is_rounded);
        let mut unusable = frame.fault.take();
        let room = self.atlas.pages[page].image.size();
        let (mut region, coverage) = frame.cropped(room);
        let name = &region.name;
        let fault = |verb: &str| {
            let (stated, image) =
                (format!("{}x{}", size.x, size.y), format!("{}x{}", room.x, room.y));
            format!(
                "frame {name:?}: {stated} at ({}, {}) {verb} its {image} image",
                origin.x, origin.y
            )
        };
        match coverage {
            Coverage::Whole if is_rounded => {
                self.repairs.note(format_args!("frame {name:?} is rounded to {}", region.area));
            }
            Coverage::Whole => {}
            Coverage::Part => self.repairs.note(fault("reaches past") + ", and is cut to fit"),
            Coverage::Nothing => unusable = Some(error!(Invalid, "{}", fault("lies outside"))),
        }
        if let Some(fault) = unusable {
            self.repairs.note(format_args!("{fault}, so the frame is blank"));
            self.unusable.get_or_insert((0, fault)).0 += 1;
        }
        fit_borders(&mut self.repairs, &mut region);
        region.check(room).map_err(|e| e.within(format_args!("frame {:?}", region.name)))?;
        self.atlas.regions.push(Region { page, ..region });
        Ok(())
    }

    pub fn add_clip(&mut self, clip: NamedClip) -> Result<(), Error> {
        self.clip_steps += clip.frames.len();
        let (steps, most) = (self.clip_steps, Self::MAX_CLIP_STEPS);
        if steps > most {
            return Err(error!(Limit, "{steps} frames in clips are over the limit of {most}"));
        }
        self.atlas.clips.push(clip);
        Ok(())
    }

    /// Adds looping clips that list their frames by name. A repeated name means its first frame.
    pub fn add_listed_clips(
        &mut self,
        clips: Vec<(String, Vec<String>, Duration)>,
    ) -> Result<(), Error> {
        let regions = std::mem::take(&mut self.atlas.regions);
        let places: HashMap<_, _> =
            regions.iter().map(Region::name).zip(0..regions.len()).rev().collect();
        for (name, frames, duration) in clips {
            let mut steps = Vec::new();
            for frame in frames {
                match places.get(frame.as_str()) {
                    Some(&place) => steps.push((place, duration)),
                    None => self.repairs.note(format_args!(
                        "clip {name:?} plays without the frame {frame:?}, which the sheet lacks"
                    )),
                }
            }
            if steps.is_empty() {
                self.repairs.note(format_args!("clip {name:?} has no frames, and is left out"));
            } else {
                self.add_clip(NamedClip::looping(name, steps.into_iter()))?;
            }
        }
        self.atlas.regions = regions;
        Ok(())
    }

    pub fn add_slice(&mut self, mut slice: Slice) -> Result<(), Error> {
        let most = Region::MAX_UNTRIMMED;
        let too_far = slice.keys.iter().find(|key| {
            key.size.max(key.origin.map(i32::saturating_abs).as_uvec2()).max_element() > most
        });
        if let Some(key) = too_far {
            let (name, origin, UVec2 { x: width, y: height }) = (&slice.name, key.origin, key.size);
            return Err(error!(
                Limit,
                "slice {name:?}: {width}x{height} at {origin} is over the limit of {most} pixels"
            ));
        }
        slice.keys.sort_by_key(|key| key.frame);
        self.atlas.slices.push(slice);
        Ok(())
    }

    pub fn finish(self, path: &Path) -> Result<Atlas, Error> {
        let mut atlas = self.atlas;
        if atlas.regions.is_empty() {
            return Err(error!(Decode, "the sheet has no frames"));
        }
        let total = atlas.regions.len();
        // If over half the frames are unusable, the image or the format is the wrong one: fail.
        if let Some((count, first)) = self.unusable.filter(|(count, _)| 2 * count > total) {
            return Err(Error::new(
                first.kind(),
                format!("{first} ({count} of the {total} frames are unusable)"),
            ));
        }
        self.repairs.report(path);
        number_repeats(path, "frame", atlas.regions.iter_mut().map(|r| &mut r.name).collect());
        number_repeats(path, "clip", atlas.clips.iter_mut().map(|c| &mut c.name).collect());
        number_repeats(path, "slice", atlas.slices.iter_mut().map(|s| &mut s.name).collect());
        Ok(atlas)
    }
}

/// A sheet that disagrees with its image is probably out of date, though its frames may still fit.
pub(super) fn warn_of_size(path: &Path, stated: Option<UVec2>, image: &Image) {
    let UVec2 { x, y } = image.size();
    if let Some(UVec2 { x: width, y: height }) =
        stated.filter(|&stated| stated != image.size() && stated != UVec2::ZERO)
    {
        crate::base::host::warning!(
            "{}: it was made for a {width}x{height} image, not {x}x{y}",
            path.display()
        );
    }
}

/// Packers that scale a nine-slice can round its borders until they overlap.
fn fit_borders(repairs: &mut Repairs, region: &mut Region) {
    let (Some(stated), size) = (region.borders, region.full_size()) else { return };
    let (left, top) = (stated.left.min(size.x), stated.top.min(size.y));
    let (right, bottom) = (stated.right.min(size.x - left), stated.bottom.min(size.y - top));
    region.borders = Some(Borders { left, top, right, bottom });
    if region.borders != Some(stated) {
        let name = &region.name;
        repairs.note(format_args!("the borders of frame {name:?} overlap, and are cut to fit"));
    }
}

/// Renames the second `fall` to `fall#2`, passing over any such name that the file itself uses.
fn number_repeats(path: &Path, kind: &str, names: Vec<&mut String>) {
    let taken: HashSet<String> = names.iter().map(|name| (*name).clone()).collect();
    let repeats = names.len() - taken.len();
    if repeats == 0 {
        return;
    }
    let (mut counts, mut example) = (HashMap::new(), None);
    for name in names {
        let count: &mut u32 = counts.entry(name.clone()).or_default();
        *count += 1;
        if *count > 1 {
            while taken.contains(&format!("{name}#{count}")) {
                *count += 1;
            }
            *name = format!("{name}#{count}");
            example.get_or_insert_with(|| name.clone());
        }
    }
    let (path, example) = (path.display(), example.unwrap_or_default());
    crate::base::host::warning!(
        "{path}: repeated {kind} names are numbered, as in {example:?} ({repeats} in all)"
    );
}
