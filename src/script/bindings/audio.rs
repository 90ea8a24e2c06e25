//! Sound. Only a game in a window has a speaker.

use mlua::{Table, Value};

use super::{AssetLibrary, Bindings};
use crate::audio::{BusEffects, Clip, MAX_BUSES, MAX_VOICES, Voice, mix};
use crate::script::plain_data::from_value;

fn clip(library: &AssetLibrary, id: u32) -> Option<&Clip> {
    library.loaded.get(&id)?.decoded.content.as_ref()?.downcast_ref()
}

pub fn install(bindings: &Bindings) -> mlua::Result<()> {
    bindings.table.set("voice_limit", MAX_VOICES)?;
    bindings.table.set("bus_limit", MAX_BUSES)?;
    bindings.table.set("has_speaker", bindings.shared.setup.has_speaker)?;
    bindings.bind("start_voice", |_, shared, (id, sound, voice): (u64, u32, Value)| {
        let (voice, library) = (from_value(voice)?, shared.library.borrow());
        shared.watchdog_pause.during(|| {
            clip(&library, sound).inspect(|clip| shared.speaker.borrow_mut().start(id, clip, voice))
        });
        Ok(())
    })?;
    bindings.bind("poll_audio_device", |_, shared, ()| {
        Ok(shared.watchdog_pause.during(|| shared.speaker.borrow_mut().check(std::time::Instant::now())))
    })?;
    bindings.bind("adjust_voice", |_, shared, (id, voice): (u64, Value)| {
        from_value(voice).map(|voice| shared.speaker.borrow_mut().adjust(id, voice))
    })?;
    bindings.bind("set_buses", |_, shared, buses: Value| {
        from_value(buses).map(|buses| shared.speaker.borrow_mut().set_buses(buses))
    })?;
    bindings.bind("end_voice", |_, shared, (id, is_cut_short): (u64, bool)| {
        shared.speaker.borrow_mut().end(id, is_cut_short);
        Ok(())
    })?;
    bindings.bind("mix", |_, shared, (voices, buses, seconds): (Vec<Table>, Value, f64)| {
        let buses: Vec<BusEffects> = from_value(buses)?;
        let read = |voice: Table| {
            mlua::Result::<(u32, Voice)>::Ok((voice.raw_get("sound")?, from_value(Value::Table(voice))?))
        };
        let (voices, library) =
            (voices.into_iter().map(read).collect::<mlua::Result<Vec<_>>>()?, shared.library.borrow());
        let samples = shared.watchdog_pause.during(|| {
            mix(voices.iter().filter_map(|(id, voice)| Some((clip(&library, *id)?, *voice))), &buses, seconds)
        });
        let channel = |first: usize| Vec::from_iter(samples.iter().skip(first).step_by(2).copied());
        Ok((channel(0), channel(1)))
    })
}
