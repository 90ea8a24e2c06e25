//! libGDX's .atlas, which older versions called .pack.

use glam::{IVec2, UVec2};

use super::{Atlas, PackedFrame};
use crate::assets::reader::resolve_relative;
use crate::files::with_line_feeds;

pub(super) fn read(name: &str, text: &str) -> Result<Atlas, String> {
    let (mut frames, mut page, mut is_in_frame) = (Vec::<PackedFrame>::new(), None, false);
    let mut is_premultiplied = false;
    for (number, line) in (1..).zip(with_line_feeds(text).lines().map(str::trim)) {
        match (line.split_once(':'), frames.last_mut().filter(|_| is_in_frame)) {
            _ if line.is_empty() => (page, is_in_frame, is_premultiplied) = (None, false, false),
            (Some((key, values)), Some(frame)) => {
                frame
                    .set(key.trim(), values.trim())
                    .ok_or_else(|| format!("line {number} is not as libGDX writes it: {line:.60}"))?;
            }
            (Some(("pma", values)), None) => is_premultiplied = values.trim() == "true",
            (Some(_), None) => {}
            (None, _) => match page.clone() {
                Some(page) => {
                    frames.push(PackedFrame {
                        name: line.to_owned(),
                        page,
                        is_premultiplied,
                        ..PackedFrame::default()
                    });
                    is_in_frame = true;
                }
                None => page = Some(resolve_relative(name, line)?),
            },
        }
    }
    for frame in &mut frames {
        frame.original = if frame.original == UVec2::ZERO { frame.size } else { frame.original };
        // libGDX measures offsets from the bottom edge.
        frame.offset.y = frame.original.y as i32 - frame.size.y as i32 - frame.offset.y;
    }
    Ok(Atlas { frames, ..Atlas::default() })
}

impl PackedFrame {
    fn set(&mut self, key: &str, text: &str) -> Option<()> {
        let numbers = || {
            text.split(',')
                .map(|number| {
                    number
                        .trim()
                        .parse::<f64>()
                        .ok()
                        .filter(|number| number.fract() == 0.0 && number.abs() < 32_768.0)
                        .map(|number| number as i32)
                })
                .collect::<Option<Vec<_>>>()
        };
        let pair = |first: usize| numbers()?.get(first..first + 2).map(IVec2::from_slice);
        let extent = |first: usize| UVec2::try_from(pair(first)?).ok();
        match key {
            "xy" => self.corner = extent(0)?,
            "size" => self.size = extent(0)?,
            "bounds" => (self.corner, self.size) = (extent(0)?, extent(2)?),
            "orig" => self.original = extent(0)?,
            "offset" => self.offset = pair(0)?,
            "offsets" => (self.offset, self.original) = (pair(0)?, extent(2)?),
            "split" => {
                let (across, down) = (extent(0)?, extent(2)?);
                self.borders = Some([across.x, down.x, across.y, down.y].map(|border| border as u16));
            }
            "index" => self.index = u32::try_from(*numbers()?.first()?).ok(),
            "rotate" => {
                let quarter_turns = [("false", 0), ("0", 0), ("true", 3), ("90", 3), ("180", 2), ("270", 1)];
                self.quarter_turns =
                    quarter_turns.iter().find(|(word, _)| *word == text.strip_suffix(".0").unwrap_or(text))?.1
            }
            _ => {}
        }
        Some(())
    }
}
