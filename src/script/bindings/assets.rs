//! Loading. Every asset has a number among the world's images, so that all kinds are owned and freed alike.

use std::collections::HashMap;
use std::sync::Arc;

use mlua::{IntoLuaMulti, LuaSerdeExt, LuaString, Table, Value};
use serde::de::DeserializeOwned;
use serde_json::json;

use super::Host;
use super::files::from_json;
use crate::assets::{self, Decoded, Loaded, Overrides, Pending, Reader};
use crate::audio::Clip;
use crate::script::Shared;
use crate::world::{Filter, ImageForm, Region};

#[derive(Default)]
pub struct Library {
    last_request: u64,
    pending: HashMap<u64, Pending>,
    /// Decoded and not yet given to the world, by request.
    held: HashMap<u64, Loaded>,
    /// By the world's number.
    pub loaded: HashMap<u32, Loaded>,
    overrides: Arc<Overrides>,
}

impl Library {
    pub fn reader(&self, shared: &Shared) -> Reader {
        Reader::new(Arc::clone(&shared.setup.files), Arc::clone(&self.overrides))
    }
}

fn decode(
    reader: &mut Reader,
    name: &str,
    kind: &str,
    options: &serde_json::Value,
) -> Result<Decoded, String> {
    fn read<T: DeserializeOwned>(options: &serde_json::Value) -> Result<T, String> {
        T::deserialize(options).map_err(|error| error.to_string())
    }
    match kind {
        "image" => assets::decode_image(reader, name, &read(options)?),
        "blank" => assets::decode_blank(name, &read(options)?),
        "font" => assets::decode_font(reader, name, &read(options)?),
        "effect" => assets::decode_effect(reader, name, &read(options)?),
        "tilemap" => assets::decode_map(reader, name),
        _ => reader.load(name, |_, bytes| Clip::decode(bytes, kind == "music")).map(|clip| {
            let facts = json!({ "duration": clip.seconds });
            Decoded::without_pictures(clip, facts)
        }),
    }
}

pub fn install(host: &Host) -> mlua::Result<()> {
    host.bind("set_overrides", |_, shared, (files, folders)| {
        shared.library.borrow_mut().overrides = Arc::new(Overrides { files, folders });
        Ok(())
    })?;
    host.bind("asset_path", |_, shared, name: LuaString| {
        Ok(shared.library.borrow().overrides.path_of(&name.to_string_lossy()))
    })?;
    host.bind("request_asset", |lua, shared, (name, kind, options): (LuaString, String, Table)| {
        let filter = if options.raw_get("is_nearest")? { Filter::Nearest } else { Filter::Linear };
        let (options, library): (serde_json::Value, _) =
            (lua.from_value(Value::Table(options))?, &mut *shared.library.borrow_mut());
        let request = (library.reader(shared), name.to_string_lossy(), filter);
        let pending = shared
            .assets
            .borrow_mut()
            .request(request, move |reader, name| decode(reader, name, &kind, &options));
        library.last_request += 1;
        library.pending.insert(library.last_request, pending);
        Ok(library.last_request)
    })?;
    host.bind("is_asset_ready", |_, shared, request: u64| {
        // With no window to keep alive, waiting makes every run the same.
        let is_ready = shared.first_surface.get().is_none()
            || shared.library.borrow().pending.get(&request).is_none_or(Pending::is_ready);
        Ok(shared.outside.borrow_mut().number(is_ready.into()) != 0.0)
    })?;
    host.bind("cancel_asset", |_, shared, request: u64| {
        let library = &mut *shared.library.borrow_mut();
        library.pending.remove(&request);
        shared.assets.borrow_mut().free(library.held.remove(&request));
        Ok(())
    })?;
    // The problem, or nil and the facts. `place_asset` comes next.
    host.bind("finish_asset", |lua, shared, request: u64| match finish(shared, request) {
        Ok(mut asset) => {
            let mut facts = asset.decoded.facts.take();
            (facts["width"], facts["height"]) = (asset.decoded.size.x.into(), asset.decoded.size.y.into());
            facts["sources"] = asset.sources.drain(..).collect();
            shared.library.borrow_mut().held.insert(request, asset);
            (mlua::Nil, from_json(lua, facts)?).into_lua_multi(lua)
        }
        Err(problem) => problem.into_lua_multi(lua),
    })?;
    // Gives a finished asset to the world, in place of another if there is one. Returns its number.
    host.bind("place_asset", |_, shared, (request, replaced): (u64, Option<u32>)| {
        let (library, world) = (&mut *shared.library.borrow_mut(), &mut *shared.world.borrow_mut());
        let Some(asset) = library.held.remove(&request) else { return Ok(replaced) };
        let (regions, form, content) = (asset.regions(), asset.form(), asset.decoded.content.clone());
        let id = replaced.unwrap_or_else(|| world.add_image(&regions, form, content.clone()));
        if replaced.is_some() {
            world.replace_image(id, (&regions, form, content), &mut *shared.assets.borrow_mut());
        }
        shared.assets.borrow_mut().free(library.loaded.insert(id, asset));
        Ok(Some(id))
    })?;
    // For a world that is never drawn: an asset with its size and no pixels. Its content is that of a request or a number.
    host.bind(
        "sketch_asset",
        |_, shared, (width, height, request, id): (f64, f64, Option<u64>, Option<u32>)| {
            let (library, world) = (shared.library.borrow(), &mut *shared.world.borrow_mut());
            let asset = request
                .and_then(|request| library.held.get(&request))
                .or(id.and_then(|id| library.loaded.get(&id)));
            let form = ImageForm { size: glam::dvec2(width, height), ..ImageForm::default() };
            let sketch = world.add_image(
                &[Region::BLANK],
                form,
                asset.and_then(|asset| asset.decoded.content.clone()),
            );
            id.inspect(|&id| world.copy_painting(id, sketch));
            Ok(sketch)
        },
    )?;
    // Returns those that were freed; the others are still on some entity.
    host.bind("free_assets", |_, shared, ids: Vec<u32>| {
        let (freed, library) =
            (shared.world.borrow_mut().remove_unused_images(ids), &mut *shared.library.borrow_mut());
        shared.assets.borrow_mut().free(freed.iter().filter_map(|id| library.loaded.remove(id)));
        Ok(freed)
    })
}

fn finish(shared: &Shared, request: u64) -> Result<Loaded, String> {
    let pending =
        shared.library.borrow_mut().pending.remove(&request).ok_or("its loading was interrupted")?;
    shared.excuse.during(|| shared.assets.borrow_mut().finish(pending))
}
