//! The desktop around the game: its monitors, cursor and clipboard, and pictures of its window.

use std::sync::Arc;

use glam::{DVec2, UVec2};
use image::DynamicImage;
use image::imageops::{self, FilterType};
use mlua::LuaString;
use unicode_segmentation::UnicodeSegmentation;

use super::Bindings;
use crate::assets::encode_thumbnail;
use crate::draw::Frame;
use crate::files::lock;
use crate::platform::read_clipboard;
use crate::script::{CursorImage, Monitor, Shared};
use crate::world::LayerView;

pub fn install(bindings: &Bindings) -> mlua::Result<()> {
    bindings.table.set("has_window", bindings.shared.setup.host.has_window)?;
    // Returns JSON.
    bindings.bind("monitors", |_, shared, is_recorded: bool| {
        Ok(shared.external_text("monitors", is_recorded, || {
            let mut monitors = lock(&shared.setup.host.monitors).clone();
            if monitors.is_empty() {
                monitors.push(Monitor {
                    name: String::new(),
                    width: 1920,
                    height: 1080,
                    density: 1.0,
                    has_window: true,
                });
            }
            serde_json::to_string(&monitors).expect("it is plain data")
        }))
    })?;
    bindings.bind("safe_area", |_, shared, ()| {
        let area = shared.world.borrow().surface().safe_area();
        Ok([area.low.x, area.low.y, area.size().x, area.size().y])
    })?;
    bindings.bind("watch_tilt", |_, shared, ()| {
        shared.wants_tilt.set(true);
        shared.window_changed.set(true);
        Ok(())
    })?;
    // 0 asks for the size in the settings, and 1 for the monitor.
    bindings.bind("request_placement", |_, shared, which: usize| {
        shared.settings.borrow_mut().placement_requests[which] += 1;
        shared.window_changed.set(true);
        Ok(())
    })?;
    // Takes an asset id, a frame, a size and the tip's place; or nothing.
    bindings.bind("set_cursor_image", |_, shared, cursor: Option<[u32; 6]>| {
        let image = cursor.and_then(|[image, frame, width, height, x, y]| {
            let assets = &shared.world.borrow().assets;
            let picture = shared
                .assets
                .borrow()
                .picture_of(assets.regions[assets.region_of(image, frame.into()) as usize])?;
            let picture = imageops::resize(&picture, width, height, FilterType::Nearest);
            Some(Arc::new(CursorImage { picture, tip: [x as u16, y as u16] }))
        });
        shared.cursor_image.replace(image);
        shared.window_changed.set(true);
        Ok(())
    })?;
    // `own` stands in for the system's clipboard. The text is cut to `most` graphemes before it is recorded.
    bindings.bind(
        "read_clipboard",
        |_, shared, (is_recorded, own, most): (bool, Option<LuaString>, usize)| {
            Ok(shared.external_text("clipboard", is_recorded, || {
                own.map_or_else(read_clipboard, |own| own.to_string_lossy())
                    .graphemes(true)
                    .take(most)
                    .collect()
            }))
        },
    )?;
    // Returns an empty string if no picture can be taken.
    bindings.bind("take_thumbnail", |_, shared, (is_recorded, side): (bool, u32)| {
        Ok(shared.external_text("thumbnail", is_recorded, || {
            is_recorded.then(|| take_thumbnail(shared, side)).flatten().unwrap_or_default()
        }))
    })
}

/// `side` is the length of its longer side.
fn take_thumbnail(shared: &Shared, side: u32) -> Option<String> {
    let (photographer, mut frame) = (shared.setup.host.photographer.as_ref()?, Frame::default());
    let world = &mut *shared.world.borrow_mut();
    let surface = world.surface();
    frame.reset(surface.size);
    shared.painter.borrow_mut().paint(world, &mut frame, &mut *shared.assets.borrow_mut());
    let picture = DynamicImage::from(photographer(frame, shared.settings.borrow().backend)?);
    // Without the bars around the view.
    let placement = world.place(&LayerView::default());
    let [corner, size] = [placement.clip.low, placement.clip.size()].map(DVec2::as_uvec2);
    let shape = placement.clip.size() / placement.scale;
    let wanted = (shape * f64::from(side) / shape.max_element()).round().as_uvec2().max(UVec2::ONE);
    encode_thumbnail(&picture.crop_imm(corner.x, corner.y, size.x, size.y), wanted)
}
