//! What the network tells a game. Recordings hold these as they are.

use std::collections::BTreeMap;
use std::io;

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

    pub(super) fn cut_short() -> Self {
        Cause::CutShort.with("the connection was cut short")
    }
}

impl From<&rustls::Error> for Failure {
    fn from(error: &rustls::Error) -> Self {
        match error {
            rustls::Error::InvalidCertificate(problem) => {
                Cause::Certificate.with(format!("its certificate cannot be trusted: {problem}"))
            }
            other => Cause::Protocol.with(format!("no secure connection could be made: {other}")),
        }
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        use io::ErrorKind::{
            BrokenPipe, ConnectionAborted, ConnectionReset, TimedOut, UnexpectedEof, WouldBlock,
        };
        if let Some(tls) = error.get_ref().and_then(|inner| inner.downcast_ref::<rustls::Error>()) {
            return tls.into();
        }
        match error.kind() {
            TimedOut | WouldBlock => Self::timeout(),
            UnexpectedEof | ConnectionReset | ConnectionAborted | BrokenPipe => Self::cut_short(),
            _ => Cause::Unreachable.with(format!("it cannot be reached: {error}")),
        }
    }
}
