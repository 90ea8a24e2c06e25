//! An asset on its way from a worker into the atlas.

use std::any::Any;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::Receiver;

use glam::UVec2;

use super::atlas::{Atlas, Bordered, Spot};
use super::reader::Reader;
use super::workers::Workers;
use crate::world::{Content, Filter, Fit, ImageForm, Region};

/// What a worker makes of a file.
#[derive(Default)]
pub struct Decoded {
    pub(super) pictures: Vec<Bordered>,
    /// Of an entity that shows it.
    pub size: UVec2,
    /// What scripts are told.
    pub facts: serde_json::Value,
    /// What is no picture: a map, a font, a shader or a sound.
    pub content: Option<Content>,
    pub(super) fit: Fit,
    pub(super) halvings: u32,
}

impl Decoded {
    pub fn without_pictures(content: impl Any + Send + Sync, facts: serde_json::Value) -> Self {
        Self { size: UVec2::ONE, facts, content: Some(Arc::new(content)), ..Self::default() }
    }
}

type Outcome = (Result<Decoded, String>, Vec<(String, String)>);

pub struct Pending {
    name: String,
    filter: Filter,
    outcome: Receiver<Outcome>,
    /// The worker holds it weakly, and so knows when nobody is waiting any more.
    is_ready: Arc<AtomicBool>,
}

pub struct Loaded {
    pub(super) spots: Vec<Spot>,
    /// With its pictures gone to the atlas.
    pub decoded: Decoded,
    /// The name and the path of each file that it was made from.
    pub sources: Vec<(String, String)>,
}

impl Loaded {
    pub fn form(&self) -> ImageForm {
        ImageForm {
            size: self.decoded.size.as_dvec2(),
            fit: self.decoded.fit,
            halvings: self.decoded.halvings,
        }
    }

    /// At least one, as the world needs.
    pub fn regions(&self) -> Vec<Region> {
        let blank = self.spots.is_empty().then_some(Region::BLANK);
        self.spots.iter().map(|spot| spot.region).chain(blank).collect()
    }
}

impl Pending {
    pub(super) fn start(
        workers: &mut Workers,
        (mut reader, name, filter): (Reader, String, Filter),
        decode: impl FnOnce(&mut Reader, &str) -> Result<Decoded, String> + Send + 'static,
    ) -> Self {
        let (is_ready, own_name) = (Arc::<AtomicBool>::default(), name.clone());
        let ready = SetOnDrop(Arc::downgrade(&is_ready));
        let outcome = workers.run(move || {
            let ready = ready;
            let is_wanted = ready.0.upgrade().map(drop).ok_or("it was cancelled".to_owned());
            (is_wanted.and_then(|()| decode(&mut reader, &own_name)), reader.sources)
        });
        Self { name, filter, outcome, is_ready }
    }

    /// Whether `finish` would not have to wait.
    pub fn is_ready(&self) -> bool {
        self.is_ready.load(Ordering::Relaxed)
    }

    pub(super) fn finish(self, atlas: &mut Atlas) -> Result<Loaded, String> {
        let damaged = |_| format!("cannot load {}: the file is damaged", self.name);
        let (decoded, sources) = self.outcome.recv().map_err(damaged)?;
        let mut decoded = decoded?;
        let spots = decoded.pictures.drain(..).map(|picture| atlas.insert(picture, self.filter)).collect();
        Ok(Loaded { spots, decoded, sources })
    }
}

/// Marks an asset as ready however its decoding ends, by a panic too.
struct SetOnDrop(std::sync::Weak<AtomicBool>);

impl Drop for SetOnDrop {
    fn drop(&mut self) {
        self.0.upgrade().inspect(|is_ready| is_ready.store(true, Ordering::Relaxed));
    }
}
