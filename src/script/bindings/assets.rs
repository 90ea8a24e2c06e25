//! Asset loading. Every kind of asset gets an asset id in the world, so that all are owned and freed alike.
//!
//! `request_asset` starts decoding on a worker, `finish_asset` waits for the result, and `place_asset` adds it to the
//! world.

use std::collections::HashMap;
use std::sync::Arc;

use mlua::{IntoLuaMulti, LuaString, Table, Value};

use super::Bindings;
use super::data::from_json;
use super::decoders::Decoder;
use crate::assets::{Loaded, Overrides, Pending, Reader};
use crate::draw::Filter;
use crate::script::Shared;
use crate::script::plain_data::from_value;
use crate::world::{ImageDesc, Region};

#[derive(Default)]
pub struct AssetLibrary {
    last_request: u64,
    pending: HashMap<u64, (Request, Pending)>,
    /// Decoded but not yet added to the world, by request.
    finished: HashMap<u64, Loaded>,
    /// By asset id.
    pub loaded: HashMap<u32, Loaded>,
    overrides: Arc<Overrides>,
}

#[derive(Clone)]
struct Request {
    name: String,
    decoder: Decoder,
    filter: Filter,
    options: serde_json::Value,
    overrides: Arc<Overrides>,
}

impl Request {
    fn start(&self, shared: &Shared) -> (Self, Pending) {
        let Self { name, decoder, filter, options, overrides } = self.clone();
        let reader = Reader::new(Arc::clone(&shared.setup.files), overrides);
        let decode = move |reader: &mut Reader, name: &str| decoder.decode(reader, name, &options);
        (self.clone(), shared.assets.borrow_mut().request((reader, name, filter), decode))
    }
}

/// The library at one moment. What was being decoded then is decoded again when it is restored.
pub struct LibraryCopy {
    settled: AssetLibrary,
    pending: Vec<(u64, Request)>,
}

impl AssetLibrary {
    pub fn reader(&self, shared: &Shared) -> Reader {
        Reader::new(Arc::clone(&shared.setup.files), Arc::clone(&self.overrides))
    }

    fn without_pending(&self) -> Self {
        Self {
            last_request: self.last_request,
            pending: HashMap::new(),
            finished: self.finished.clone(),
            loaded: self.loaded.clone(),
            overrides: Arc::clone(&self.overrides),
        }
    }

    pub fn copy(&self) -> LibraryCopy {
        let pending = self.pending.iter().map(|(id, (request, _))| (*id, request.clone())).collect();
        LibraryCopy { settled: self.without_pending(), pending }
    }

    pub fn restore(&mut self, copy: &LibraryCopy, shared: &Shared) {
        let pending = copy.pending.iter().map(|(id, request)| (*id, request.start(shared))).collect();
        *self = Self { pending, ..copy.settled.without_pending() };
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
    bindings.bind("request_asset", |_, shared, (name, decoder, options): (LuaString, Value, Table)| {
        let decoder: Decoder = from_value(decoder)?;
        let filter = if options.raw_get("is_nearest")? { Filter::Nearest } else { Filter::Linear };
        let (options, library): (serde_json::Value, _) =
            (from_value(Value::Table(options))?, &mut *shared.library.borrow_mut());
        let (name, overrides) = (name.to_string_lossy(), Arc::clone(&library.overrides));
        library.last_request += 1;
        library.pending.insert(
            library.last_request,
            Request { name, decoder, filter, options, overrides }.start(shared),
        );
        Ok(library.last_request)
    })?;
    bindings.bind("is_asset_ready", |_, shared, request: u64| {
        // Without a window, always report ready: blocking on the asset freezes nothing, and keeps the run
        // deterministic.
        let is_ready = shared.first_surface.get().is_none()
            || shared.library.borrow().pending.get(&request).is_none_or(|(_, pending)| pending.is_ready());
        Ok(shared.external_inputs.borrow_mut().number(is_ready.into()) != 0.0)
    })?;
    bindings.bind("cancel_asset", |_, shared, request: u64| {
        let library = &mut *shared.library.borrow_mut();
        library.pending.remove(&request);
        shared.assets.borrow_mut().free(library.finished.remove(&request));
        Ok(())
    })?;
    // Waits for a request. Returns an error message, or nil and the metadata. `place_asset` comes next.
    bindings.bind("finish_asset", |lua, shared, request: u64| match finish(shared, request) {
        Ok(mut asset) => {
            let mut metadata = asset.decoded.metadata.take();
            (metadata["width"], metadata["height"]) =
                (asset.decoded.size.x.into(), asset.decoded.size.y.into());
            metadata["sources"] = asset.sources.drain(..).collect();
            shared.library.borrow_mut().finished.insert(request, asset);
            (mlua::Nil, from_json(lua, metadata)?).into_lua_multi(lua)
        }
        Err(problem) => problem.into_lua_multi(lua),
    })?;
    // Adds a finished asset to the world, under the id `replaced` if that is given. Returns its asset id.
    bindings.bind("install_asset", |_, shared, (request, replaced): (u64, Option<u32>)| {
        let (library, world) = (&mut *shared.library.borrow_mut(), &mut *shared.world.borrow_mut());
        let Some(asset) = library.finished.remove(&request) else { return Ok(replaced) };
        let (regions, desc, content) = (asset.regions(), asset.desc(), asset.decoded.content.clone());
        let id = replaced.unwrap_or_else(|| world.assets.add(&regions, desc, content.clone()));
        if replaced.is_some() {
            world.replace_asset(id, (&regions, desc, content), &mut *shared.assets.borrow_mut());
        }
        free(shared, library.loaded.insert(id, asset));
        Ok(Some(id))
    })?;
    // For a dry run, which is never drawn: adds an asset with a size but no atlas region. Its content comes from
    // `request`, or else from the asset `id`.
    bindings.bind(
        "placeholder_asset",
        |_, shared, (width, height, frames, request, id): (f64, f64, usize, Option<u64>, Option<u32>)| {
            let (library, world) = (shared.library.borrow(), &mut *shared.world.borrow_mut());
            let asset = request
                .and_then(|request| library.finished.get(&request))
                .or(id.and_then(|id| library.loaded.get(&id)));
            let desc = ImageDesc { size: glam::dvec2(width, height), ..ImageDesc::default() };
            let placeholder = world.assets.add(
                &vec![Region::BLANK; frames],
                desc,
                asset.and_then(|asset| asset.decoded.content.clone()),
            );
            id.inspect(|&id| world.assets.copy_pixels(id, placeholder));
            Ok(placeholder)
        },
    )?;
    // Returns the ids that were freed. The others are still used by some entity.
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
    let (_, pending) =
        shared.library.borrow_mut().pending.remove(&request).ok_or("its loading was interrupted")?;
    shared.watchdog_pause.during(|| shared.assets.borrow_mut().finish(pending))
}
