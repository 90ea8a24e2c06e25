//! The stages of loading an asset: `Pending` on a worker, `Decoded` in memory, and `Loaded` into the atlas.

use std::any::Any;
use std::sync::Arc;

use glam::UVec2;

use super::atlas::{Atlas, AtlasEntry, BorderedImage};
use super::reader::Reader;
use super::workers::{Failure, JOB_TIMEOUT, Job, Workers};
use crate::draw::Filter;
use crate::world::{Content, Fit, ImageDesc, Region};

/// The limit on the whole atlas: 2 GiB of pixels in memory, and as much again on the GPU.
const MAX_TEXELS: u64 = 1 << 29;

/// A decoder's output.
#[derive(Clone, Default)]
pub struct Decoded {
    pub(super) images: Vec<BorderedImage>,
    /// The default size of an entity that shows the asset.
    pub size: UVec2,
    /// Passed to the prelude as a Lua table.
    pub metadata: serde_json::Value,
    /// The data that does not go in the atlas: a map, a font, a shader or a sound.
    pub content: Option<Content>,
    pub(super) fit: Fit,
    pub(super) mip_levels: u32,
    /// The second half of `images` holds the normal maps of the first.
    pub(super) has_normals: bool,
}

impl Decoded {
    pub fn without_images(content: impl Any + Send + Sync, metadata: serde_json::Value) -> Self {
        Self { size: UVec2::ONE, metadata, content: Some(Arc::new(content)), ..Self::default() }
    }
}

type Outcome = (Result<Decoded, String>, Vec<(String, String)>);

pub struct Pending {
    path: String,
    filter: Filter,
    job: Job<Outcome>,
}

#[derive(Clone)]
pub struct Loaded {
    pub(super) atlas_entries: Vec<AtlasEntry>,
    /// Its `images` are empty, having been moved into the atlas.
    pub decoded: Decoded,
    /// The asset name and file path of each file that it was decoded from.
    pub sources: Vec<(String, String)>,
}

impl Loaded {
    pub fn desc(&self) -> ImageDesc {
        ImageDesc {
            size: self.decoded.size.as_dvec2(),
            fit: self.decoded.fit,
            mip_levels: self.decoded.mip_levels,
            has_normals: self.decoded.has_normals,
        }
    }

    /// The asset's atlas regions. The world needs at least one, so an asset without images gets a blank one.
    pub fn regions(&self) -> Vec<Region> {
        let blank = self.atlas_entries.is_empty().then_some(Region::BLANK);
        self.atlas_entries.iter().map(|spot| spot.region).chain(blank).collect()
    }
}

impl Pending {
    pub(super) fn start(
        workers: &mut Workers,
        (mut reader, name, filter): (Reader, String, Filter),
        decode: impl FnOnce(&mut Reader, &str) -> Result<Decoded, String> + Send + 'static,
    ) -> Self {
        let path = reader.path_of(&name);
        Self { path, filter, job: workers.run(move || (decode(&mut reader, &name), reader.sources)) }
    }

    /// Whether `finish` would not have to wait.
    pub fn is_ready(&self) -> bool {
        self.job.is_finished()
    }

    pub(super) fn finish(self, workers: &mut Workers, atlas: &mut Atlas) -> Result<Loaded, String> {
        let (decoded, sources) = workers.wait(self.job).map_err(|failure| match failure {
            Failure::Panicked => format!("cannot load {}: the file is damaged", self.path),
            Failure::TimedOut => format!(
                "cannot load {}: decoding it took more than {} s; make it smaller or simpler",
                self.path,
                JOB_TIMEOUT.as_secs()
            ),
        })?;
        let mut decoded = decoded?;
        let texels: u64 =
            decoded.images.iter().map(|picture| u64::from(picture.size.element_product())).sum();
        if texels > 0 && atlas.texels() + texels > MAX_TEXELS {
            return Err(format!(
                "cannot load {}: all the images in use may have {MAX_TEXELS} pixels; load fewer at once, or smaller ones",
                self.path
            ));
        }
        let atlas_entries =
            decoded.images.drain(..).map(|picture| atlas.insert(picture, self.filter)).collect();
        Ok(Loaded { atlas_entries, decoded, sources })
    }
}
