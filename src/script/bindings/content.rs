//! Images, text and outlines.

use std::collections::HashMap;
use std::sync::Arc;

use glam::DVec2;
use mlua::{IntoLuaMulti, LuaString};

use super::Host;
use crate::assets::{ImageRequest, LoadedImage, PendingImage, Slicing};
use crate::world::{Align, Filter, Font, Slot, TextStyle};

#[derive(Default)]
pub struct Images {
    last_request: u64,
    pending: HashMap<u64, PendingImage>,
    /// By the world's number.
    pub loaded: HashMap<u32, LoadedImage>,
}

pub fn install(host: &Host) -> mlua::Result<()> {
    host.bind("request_image", |_, shared, (name, nearest, across, down): (LuaString, bool, i32, i32)| {
        let slicing =
            |n: i32| if n > 0 { Slicing::Count(n.unsigned_abs()) } else { Slicing::Pixels(n.unsigned_abs()) };
        let request = ImageRequest {
            path: shared.files.layout.assets_prefix().to_owned() + &name.to_string_lossy(),
            filter: if nearest { Filter::Nearest } else { Filter::Linear },
            slicing: [across, down].map(slicing),
        };
        let images = &mut *shared.images.borrow_mut();
        images.last_request += 1;
        images.pending.insert(
            images.last_request,
            shared.assets.borrow_mut().request_image(Arc::clone(&shared.files), request),
        );
        Ok(images.last_request)
    })?;
    host.bind("is_image_ready", |_, shared, request: u64| {
        // With no window to keep alive, waiting makes every run the same.
        Ok(!shared.has_window.get()
            || shared.images.borrow().pending.get(&request).is_none_or(PendingImage::is_ready))
    })?;
    host.bind("cancel_image", |_, shared, request: u64| {
        shared.images.borrow_mut().pending.remove(&request);
        Ok(())
    })?;
    // The problem; or nil, the image's number, the size of a frame, and how many there are.
    host.bind("finish_image", |lua, shared, request: u64| {
        let pending = shared
            .images
            .borrow_mut()
            .pending
            .remove(&request)
            .ok_or("its loading was interrupted".to_owned());
        let finish = |pending| shared.excuse.during(|| shared.assets.borrow_mut().finish_image(pending));
        match pending.and_then(finish) {
            Ok(image) => {
                let (frames, size) = (image.frames(), image.frame_size);
                let id = shared.world.borrow_mut().add_image(&frames, size.as_dvec2());
                shared.images.borrow_mut().loaded.insert(id, image);
                (mlua::Nil, id, size.x, size.y, frames.len()).into_lua_multi(lua)
            }
            Err(problem) => problem.into_lua_multi(lua),
        }
    })?;
    // Returns those that were freed; the others are still on some sprite.
    host.bind("free_images", |_, shared, ids: Vec<u32>| {
        let (freed, images) =
            (shared.world.borrow_mut().remove_unused_images(ids), &mut *shared.images.borrow_mut());
        shared.assets.borrow_mut().free_images(freed.iter().filter_map(|id| images.loaded.remove(id)));
        Ok(freed)
    })?;
    host.bind(
        "set_text",
        |_, shared, (slot, text, font, size, align): (Slot, LuaString, usize, f32, usize)| {
            let style = TextStyle { font: Font::NAMED[font].1, size, align: Align::NAMED[align].1 };
            let bytes = text.as_bytes();
            shared.world.borrow_mut().set_text(
                slot,
                &String::from_utf8_lossy(&bytes),
                style,
                &mut *shared.assets.borrow_mut(),
            );
            Ok(())
        },
    )?;
    host.bind("set_outline", |_, shared, (slot, coordinates, thickness): (Slot, Vec<f64>, f64)| {
        let points = coordinates.as_chunks().0.iter().copied().map(DVec2::from_array).collect();
        Ok(shared.world.borrow_mut().set_outline(slot, points, thickness).err())
    })
}
