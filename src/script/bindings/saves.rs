//! Saves. Their contents, and whether a write succeeded, are external inputs, and so are recorded.
//!
//! A result is therefore one string: "+" and the text, or "-" and the error message.

use std::path::PathBuf;

use mlua::LuaString;

use super::Bindings;
use crate::report::say;
use crate::script::Shared;

pub fn install(bindings: &Bindings) -> mlua::Result<()> {
    bindings.table.set("preset_save", bindings.shared.setup.saves.preset.as_ref())?;
    bindings.bind("read_save", |_, shared, (is_recorded, name): (bool, String)| {
        Ok(encode_result(shared, is_recorded, |folder| {
            let (body, warning) =
                shared.setup.saves.store.read(&folder.join(name + ".save"), is_on_disk(shared))?;
            warning.inspect(|warning| say(format!("warning: {warning}")));
            Ok(body)
        }))
    })?;
    bindings.bind("list_saves", |_, shared, is_recorded: bool| {
        let list =
            |folder: PathBuf| Vec::from_iter(shared.setup.saves.store.list(&folder, is_on_disk(shared)));
        Ok(encode_result(shared, is_recorded, |folder| Ok(list(folder).join("\n"))))
    })?;
    bindings.bind("write_save", |_, shared, (name, body): (String, Option<LuaString>)| {
        // The store holds what the player saved last, and may be about to write it.
        let keeps_store = shared.is_in_past.get() && !shared.setup.saves.is_in_memory;
        if let Some(folder) = folder(shared).ok().filter(|_| !keeps_store) {
            let body = body.map(|body| body.to_string_lossy());
            shared.setup.saves.store.write(folder.join(name + ".save"), body, is_on_disk(shared));
        }
        Ok(())
    })?;
    bindings.bind("flush_saves", |_, shared, ()| {
        Ok(encode_result(shared, true, |_| shared.setup.saves.store.flush().map(|()| String::new())))
    })?;
    bindings.bind("external_text", |_, shared, real: String| {
        Ok(shared.external_inputs.borrow_mut().text(|| real))
    })
}

fn is_on_disk(shared: &Shared) -> bool {
    !shared.setup.saves.is_in_memory && !shared.is_replaying.get() && !shared.is_in_past.get()
}

fn game_data_folder(shared: &Shared) -> Option<PathBuf> {
    if is_on_disk(shared) { shared.claim_data_folder() } else { shared.data_folder() }
}

fn folder(shared: &Shared) -> Result<PathBuf, String> {
    // In-memory saves need no real folder, and are identified by name alone.
    let own = || {
        if shared.setup.saves.is_in_memory {
            Some("saves".into())
        } else {
            Some(game_data_folder(shared)?.join("saves"))
        }
    };
    let fallback = || (!is_on_disk(shared)).then(|| "saves".into());
    (shared.setup.saves.folder.clone().or_else(own).or_else(fallback))
        .ok_or("this system has no home folder for saves; give one with --save-dir".to_owned())
}

fn encode_result(
    shared: &Shared,
    is_recorded: bool,
    work: impl FnOnce(PathBuf) -> Result<String, String>,
) -> String {
    let real = || match shared.watchdog_pause.during(|| folder(shared).and_then(work)) {
        Ok(text) => format!("+{text}"),
        Err(problem) => format!("-{problem}"),
    };
    if is_recorded { shared.external_inputs.borrow_mut().text(real) } else { real() }
}
