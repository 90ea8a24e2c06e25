//! What the network tells a game. Recordings hold these as they are.

use std::collections::BTreeMap;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde::{Deserialize, Serialize};

/// Any bytes, in a form that JSON can hold.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Payload {
    Text(String),
    Base64(String),
}

impl From<Vec<u8>> for Payload {
    fn from(bytes: Vec<u8>) -> Self {
        String::from_utf8(bytes)
            .map_or_else(|error| Self::Base64(BASE64_STANDARD.encode(error.as_bytes())), Self::Text)
    }
}

impl Payload {
    pub fn into_bytes(self) -> Vec<u8> {
        match self {
            Self::Text(text) => text.into_bytes(),
            Self::Base64(text) => BASE64_STANDARD.decode(text).unwrap_or_default(),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "what", rename_all = "snake_case")]
pub enum NetworkEvent {
    /// `url` is where the redirects led.
    Reply {
        status: u16,
        url: String,
        headers: BTreeMap<String, String>,
        body: Payload,
    },
    Opened {
        protocol: Option<String>,
    },
    Message {
        data: Payload,
        is_binary: bool,
    },
    Closed {
        code: u16,
        reason: String,
    },
    Failed(Failure),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Failure {
    pub cause: Cause,
    /// The prelude puts the host before it.
    pub detail: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Cause {
    Forbidden,
    Unreachable,
    Certificate,
    Timeout,
    CutShort,
    TooLarge,
    Protocol,
    Busy,
    Interrupted,
}

impl Cause {
    pub fn with(self, detail: impl ToString) -> Failure {
        Failure { cause: self, detail: detail.to_string() }
    }
}

impl Failure {
    pub fn timeout() -> Self {
        Cause::Timeout.with("it did not answer in time")
    }

    pub(super) fn too_large(limit: usize) -> Self {
        Cause::TooLarge.with(format!("it sent more than the max_size of {limit} bytes"))
    }

    pub(super) fn backlog() -> Self {
        Cause::Busy.with(format!("more than {} MB were waiting to be sent", super::MAX_BACKLOG_BYTES >> 20))
    }

    pub(super) fn cut_short() -> Self {
        Cause::CutShort.with("the connection was cut short")
    }
}
