//! How a version of a file is written in a recording: as text if it is text, so that people can read it.

use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;
use serde::{Deserialize, Serialize};

use crate::files::Contents;

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum Stored {
    Text(String),
    Bytes { base64: String },
}

pub fn write(path: &str, contents: &Contents) -> String {
    let stored = contents.as_deref().map(|bytes| match std::str::from_utf8(bytes) {
        Ok(text) if !text.contains('\0') => Stored::Text(text.to_owned()),
        _ => Stored::Bytes { base64: BASE64_STANDARD.encode(bytes) },
    });
    serde_json::to_string(&(path, stored)).expect("it is plain data")
}

pub fn parse(text: &str) -> Option<(String, Contents)> {
    let (path, stored) = serde_json::from_str(text).ok()?;
    let contents = match stored {
        Some(Stored::Text(text)) => Some(text.into_bytes()),
        Some(Stored::Bytes { base64 }) => Some(BASE64_STANDARD.decode(base64).ok()?),
        None => None,
    };
    Some((path, contents.map(Into::into)))
}
