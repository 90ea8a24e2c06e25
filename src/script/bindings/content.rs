//! Images, text and outlines.

use std::sync::Arc;

use glam::DVec2;
use mlua::{IntoLuaMulti, LuaString};

use super::Host;
use crate::assets::{ImageRequest, Slicing};
use crate::world::{Align, Filter, Font, Slot, TextStyle};

pub fn install(host: &Host) -> mlua::Result<()> {
    host.bind("request_image", |_, shared, (name, nearest, across, down): (LuaString, bool, i32, i32)| {
        let slicing =
            |n: i32| if n > 0 { Slicing::Count(n.unsigned_abs()) } else { Slicing::Pixels(n.unsigned_abs()) };
        let request = ImageRequest {
            path: shared.files.layout.assets_prefix().to_owned() + &name.to_string_lossy(),
            filter: if nearest { Filter::Nearest } else { Filter::Linear },
            slicing: [across, down].map(slicing),
        };
        let mut requests = shared.image_requests.borrow_mut();
        requests.push(Some(shared.assets.borrow_mut().request_image(Arc::clone(&shared.files), request)));
        Ok(requests.len() - 1)
    })?;
    // The problem; or nil, the image's number, the size of a frame, and how many there are.
    host.bind("finish_image", |lua, shared, request: usize| {
        let pending = shared.image_requests.borrow_mut()[request]
            .take()
            .ok_or("its loading was interrupted".to_owned());
        let loaded = pending.and_then(|pending| shared.assets.borrow_mut().finish_image(pending));
        match loaded {
            Ok(image) => {
                let id = shared.world.borrow_mut().add_image(&image.frames, image.frame_size.as_dvec2());
                (mlua::Nil, id, image.frame_size.x, image.frame_size.y, image.frames.len())
                    .into_lua_multi(lua)
            }
            Err(problem) => problem.into_lua_multi(lua),
        }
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
