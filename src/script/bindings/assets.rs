//! Loading. Every asset has a number among the world's images, so that all kinds are owned and freed alike.

use std::collections::HashMap;
use std::sync::Arc;

use mlua::{IntoLuaMulti, LuaSerdeExt, LuaString, Table, Value};

use super::Bindings;
use super::decoders::Decoder;
use super::files::from_json;
use crate::assets::{Loaded, Overrides, Pending, Reader};
use crate::draw::Filter;
use crate::script::Shared;
use crate::world::{ImageDesc, Region};

#[derive(Default)]
pub struct AssetLibrary {
    last_request: u64,
    pending: HashMap<u64, Pending>,
    /// Decoded and not yet given to the world, by request.
    held: HashMap<u64, Loaded>,
    /// By the world's number.
    pub loaded: HashMap<u32, Loaded>,
    overrides: Arc<Overrides>,
}

impl AssetLibrary {
    pub fn reader(&self, shared: &Shared) -> Reader {
        Reader::new(Arc::clone(&shared.setup.files), Arc::clone(&self.overrides))
    }
}

pub fn install(bindings: &Bindings) -> mlua::Result<()> {
    bindings.bind("set_overrides", |_, shared, (files, folders)| {
        shared.library.borrow_mut().overrides = Arc::new(Overrides { files, folders });
        Ok(())
    })?;
    bindings.bind("asset_path", |_, shared, name: LuaString| {
        Ok(shared.library.borrow().overrides.path_of(&name.to_string_lossy()))
    })?;
    bindings.bind("request_asset", |lua, shared, (name, decoder, options): (LuaString, Value, Table)| {
        let decoder: Decoder = lua.from_value(decoder)?;
        let filter = if options.raw_get("is_nearest")? { Filter::Nearest } else { Filter::Linear };
        let (options, library): (serde_json::Value, _) =
            (lua.from_value(Value::Table(options))?, &mut *shared.library.borrow_mut());
        let request = (library.reader(shared), name.to_string_lossy(), filter);
        let pending = shared
            .assets
            .borrow_mut()
            .request(request, move |reader, name| decoder.decode(reader, name, &options));
        library.last_request += 1;
        library.pending.insert(library.last_request, pending);
        Ok(library.last_request)
    })?;
    bindings.bind("is_asset_ready", |_, shared, request: u64| {
        // With no window to keep alive, waiting makes every run the same.
        let is_ready = shared.first_surface.get().is_none()
            || shared.library.borrow().pending.get(&request).is_none_or(Pending::is_ready);
        Ok(shared.external_inputs.borrow_mut().number(is_ready.into()) != 0.0)
    })?;
    bindings.bind("cancel_asset", |_, shared, request: u64| {
        let library = &mut *shared.library.borrow_mut();
        library.pending.remove(&request);
        shared.assets.borrow_mut().free(library.held.remove(&request));
        Ok(())
    })?;
    // The problem, or nil and the facts. `place_asset` comes next.
    bindings.bind("finish_asset", |lua, shared, request: u64| match finish(shared, request) {
        Ok(mut asset) => {
            let mut metadata = asset.decoded.metadata.take();
            (metadata["width"], metadata["height"]) =
                (asset.decoded.size.x.into(), asset.decoded.size.y.into());
            metadata["sources"] = asset.sources.drain(..).collect();
            shared.library.borrow_mut().held.insert(request, asset);
            (mlua::Nil, from_json(lua, metadata)?).into_lua_multi(lua)
        }
        Err(problem) => problem.into_lua_multi(lua),
    })?;
    // Gives a finished asset to the world, in place of another if there is one. Returns its number.
    bindings.bind("place_asset", |_, shared, (request, replaced): (u64, Option<u32>)| {
        let (library, world) = (&mut *shared.library.borrow_mut(), &mut *shared.world.borrow_mut());
        let Some(asset) = library.held.remove(&request) else { return Ok(replaced) };
        let (regions, desc, content) = (asset.regions(), asset.desc(), asset.decoded.content.clone());
        let id = replaced.unwrap_or_else(|| world.assets.add(&regions, desc, content.clone()));
        if replaced.is_some() {
            world.replace_asset(id, (&regions, desc, content), &mut *shared.assets.borrow_mut());
        }
        free(shared, library.loaded.insert(id, asset));
        Ok(Some(id))
    })?;
    // For a world that is never drawn: an asset with its size and no pixels. Its content is that of a request or a number.
    bindings.bind(
        "placeholder_asset",
        |_, shared, (width, height, request, id): (f64, f64, Option<u64>, Option<u32>)| {
            let (library, world) = (shared.library.borrow(), &mut *shared.world.borrow_mut());
            let asset = request
                .and_then(|request| library.held.get(&request))
                .or(id.and_then(|id| library.loaded.get(&id)));
            let desc = ImageDesc { size: glam::dvec2(width, height), ..ImageDesc::default() };
            let placeholder = world.assets.add(
                &[Region::BLANK],
                desc,
                asset.and_then(|asset| asset.decoded.content.clone()),
            );
            id.inspect(|&id| world.assets.copy_pixels(id, placeholder));
            Ok(placeholder)
        },
    )?;
    // Returns those that were freed; the others are still on some entity.
    bindings.bind("free_assets", |_, shared, ids: Vec<u32>| {
        let (freed, library) =
            (shared.world.borrow_mut().remove_unused_assets(ids), &mut *shared.library.borrow_mut());
        free(shared, freed.iter().filter_map(|id| library.loaded.remove(id)));
        Ok(freed)
    })
}

fn free(shared: &Shared, assets: impl IntoIterator<Item = Loaded>) {
    let painter = &mut *shared.painter.borrow_mut();
    shared
        .assets
        .borrow_mut()
        .free(assets.into_iter().inspect(|asset| painter.forget_regions(&asset.regions())));
}

fn finish(shared: &Shared, request: u64) -> Result<Loaded, String> {
    let pending =
        shared.library.borrow_mut().pending.remove(&request).ok_or("its loading was interrupted")?;
    shared.watchdog_pause.during(|| shared.assets.borrow_mut().finish(pending))
}
