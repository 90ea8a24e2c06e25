//! The kinds of asset. Each has a variant here, and an `assets.define` in the prelude whose loaders name that variant.

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::assets::{self, Decoded, Reader};
use crate::audio::Clip;

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Decoder {
    Blank,
    Effect,
    Font,
    Image,
    Music,
    Sound,
    Thumbnail,
    Tile,
    Tilemap,
}

impl Decoder {
    /// Runs on a worker thread. The prelude has already validated `options`.
    pub fn decode(self, reader: &mut Reader, name: &str, options: &Value) -> Result<Decoded, String> {
        match self {
            Self::Blank => assets::decode_blank(name, &read(options)?),
            Self::Effect => assets::decode_effect(reader, name, &read(options)?),
            Self::Font => assets::decode_font(reader, name, &read(options)?),
            Self::Image => assets::decode_image(reader, name, &read(options)?),
            Self::Music => decode_clip(reader, name, true),
            Self::Sound => decode_clip(reader, name, false),
            Self::Thumbnail => assets::decode_thumbnail(&read(options)?),
            Self::Tile => assets::decode_tile(reader, name, &read(options)?),
            Self::Tilemap => assets::decode_map(reader, name, &read(options)?),
        }
    }
}

fn read<T: DeserializeOwned>(options: &Value) -> Result<T, String> {
    T::deserialize(options).map_err(|error| error.to_string())
}

fn decode_clip(reader: &mut Reader, name: &str, is_streamed: bool) -> Result<Decoded, String> {
    let clip = reader.load(name, |_, bytes| Clip::decode(bytes, is_streamed))?;
    let metadata = json!({ "duration": clip.seconds });
    Ok(Decoded::without_images(clip, metadata))
}
