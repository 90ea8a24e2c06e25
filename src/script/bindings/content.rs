//! Images, text and outlines.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{DVec2, dvec2};
use mlua::{IntoLuaMulti, LuaString};

use super::Host;
use crate::assets::{ImageRequest, LoadedImage, PendingImage, Slicing};
use crate::script::Shared;
use crate::world::{Align, Filter, Font, Region, Slot, TextStyle};

#[derive(Default)]
pub struct Images {
    last_request: u64,
    pending: HashMap<u64, PendingImage>,
    /// Decoded for a merge that has yet to be applied, by request.
    held: HashMap<u64, LoadedImage>,
    /// By the world's number.
    pub loaded: HashMap<u32, LoadedImage>,
}

pub fn install(host: &Host) -> mlua::Result<()> {
    host.bind("request_image", |_, shared, (path, nearest, across, down): (LuaString, bool, i32, i32)| {
        let slicing =
            |n: i32| if n > 0 { Slicing::Count(n.unsigned_abs()) } else { Slicing::Pixels(n.unsigned_abs()) };
        let request = ImageRequest {
            path: path.to_string_lossy(),
            filter: if nearest { Filter::Nearest } else { Filter::Linear },
            slicing: [across, down].map(slicing),
        };
        let images = &mut *shared.images.borrow_mut();
        images.last_request += 1;
        images.pending.insert(
            images.last_request,
            shared.assets.borrow_mut().request_image(Arc::clone(&shared.setup.files), request),
        );
        Ok(images.last_request)
    })?;
    host.bind("is_image_ready", |_, shared, request: u64| {
        // With no window to keep alive, waiting makes every run the same.
        let is_ready = shared.first_surface.get().is_none()
            || shared.images.borrow().pending.get(&request).is_none_or(PendingImage::is_ready);
        Ok(shared.outside.borrow_mut().number(is_ready.into()) != 0.0)
    })?;
    host.bind("cancel_image", |_, shared, request: u64| {
        let images = &mut *shared.images.borrow_mut();
        images.pending.remove(&request);
        images
            .held
            .remove(&request)
            .into_iter()
            .for_each(|image| shared.assets.borrow_mut().free_images([image]));
        Ok(())
    })?;
    // The problem; or nil, the size of a frame, and how many there are. `place_image` comes next.
    host.bind("finish_image", |lua, shared, request: u64| match finish(shared, request) {
        Ok(image) => {
            let facts = (mlua::Nil, image.frame_size.x, image.frame_size.y, image.frames().len());
            shared.images.borrow_mut().held.insert(request, image);
            facts.into_lua_multi(lua)
        }
        Err(problem) => problem.into_lua_multi(lua),
    })?;
    // Gives a finished image to the world, in place of another if there is one. Returns its number.
    host.bind("place_image", |_, shared, (request, replaced): (u64, Option<u32>)| {
        let (images, world) = (&mut *shared.images.borrow_mut(), &mut *shared.world.borrow_mut());
        let Some(image) = images.held.remove(&request) else { return Ok(replaced) };
        let (frames, size) = (image.frames(), image.frame_size.as_dvec2());
        let id = replaced.inspect(|&id| world.replace_image(id, &frames, size));
        let id = id.unwrap_or_else(|| world.add_image(&frames, size));
        images
            .loaded
            .insert(id, image)
            .into_iter()
            .for_each(|old| shared.assets.borrow_mut().free_images([old]));
        Ok(Some(id))
    })?;
    // An image with a size and no pixels, for a world that is never drawn.
    host.bind("sketch_image", |_, shared, (width, height): (f64, f64)| {
        Ok(shared.world.borrow_mut().add_image(&[Region { page: 0, texels: [0; 4] }], dvec2(width, height)))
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

fn finish(shared: &Shared, request: u64) -> Result<LoadedImage, String> {
    let pending = shared.images.borrow_mut().pending.remove(&request).ok_or("its loading was interrupted")?;
    shared.excuse.during(|| shared.assets.borrow_mut().finish_image(pending))
}
