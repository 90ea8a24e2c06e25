//! `t:snapshot`: compares a rendered image with the reference image in tests/snapshots.

use std::path::Path;

use crate::render::Picture;
use crate::report::Fault;

const DIFFERENT: [u8; 4] = [255, 0, 255, 255];

pub struct Snapshot<'a> {
    pub root: &'a Path,
    pub name: &'a str,
    /// The largest difference in a colour channel that still counts as equal.
    pub tolerance: u8,
    /// How many pixels may exceed the tolerance.
    pub pixels: u32,
}

impl Snapshot<'_> {
    /// With `update`, a missing or different reference image is replaced, and the check passes.
    pub fn check(&self, actual: &Picture, update: bool) -> Result<(), Fault> {
        let name = self.name.strip_suffix(".png").unwrap_or(self.name);
        if name
            .split('/')
            .any(|part| part.is_empty() || part.starts_with('.') || part.contains(['\\', ':', '\0']))
        {
            return Err(Fault::new(format!(
                "a snapshot's name is a path inside tests/snapshots, not {name:?}"
            )));
        }
        let [stored, seen, diff] =
            ["", ".actual", ".diff"].map(|kind| format!("tests/snapshots/{name}{kind}.png"));
        [&seen, &diff].into_iter().for_each(|stale| _ = std::fs::remove_file(self.root.join(stale)));

        let problem = match Picture::load(&self.root.join(&stored)) {
            Err(_) if !self.root.join(&stored).exists() => format!("there is no {stored} yet"),
            Err(problem) => format!("cannot read {stored}: {problem}"),
            Ok(old) if old.size != actual.size => {
                format!(
                    "{stored} is {}x{}, and the picture is {}x{}",
                    old.size.x, old.size.y, actual.size.x, actual.size.y
                )
            }
            Ok(old) => {
                let (count, worst, marked) = self.compare(&old, actual);
                if count <= self.pixels {
                    return Ok(());
                } else if !update {
                    marked.save(&self.root.join(&diff))?;
                }
                format!("{count} pixels differ from {stored}, by up to {worst}; {diff} marks them")
            }
        };
        actual.save(&self.root.join(if update { &stored } else { &seen }))?;
        let advice = format!("The picture is in {seen}. If it is right, run with --update-snapshots");
        if update { Ok(()) } else { Err(Fault::new(format!("{problem}. {advice}"))) }
    }

    /// Returns the number of differing pixels, the largest channel difference, and a diff image that highlights them.
    fn compare(&self, old: &Picture, new: &Picture) -> (u32, u8, Picture) {
        let (mut count, mut worst, mut rgba) = (0, 0, Vec::with_capacity(new.rgba.len()));
        for (a, b) in old.rgba.as_chunks::<4>().0.iter().zip(new.rgba.as_chunks::<4>().0) {
            let gap = a.iter().zip(b).map(|(a, b)| a.abs_diff(*b)).max().unwrap_or(0);
            (count, worst) = (count + u32::from(gap > self.tolerance), worst.max(gap));
            rgba.extend(if gap > self.tolerance { DIFFERENT } else { [b[0] / 4, b[1] / 4, b[2] / 4, 255] });
        }
        (count, worst, Picture { size: new.size, rgba })
    }
}
