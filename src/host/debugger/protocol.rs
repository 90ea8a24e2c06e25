//! The Debug Adapter Protocol's messages, on stdin and stdout.

use std::io::{BufRead, Read, Write};
use std::sync::Mutex;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::files::lock;

const MAX_MESSAGE_BYTES: u64 = 16 << 20;
const MAX_HEADER_BYTES: u64 = 1000;

#[derive(Deserialize)]
pub struct Request {
    seq: u64,
    pub command: String,
    #[serde(default)]
    arguments: Value,
}

pub type Reply = Result<Value, String>;

impl Request {
    pub fn arguments<T: DeserializeOwned>(&self) -> Result<T, String> {
        let arguments = if self.arguments.is_null() { &json!({}) } else { &self.arguments };
        serde_path_to_error::deserialize(arguments)
            .map_err(|error| format!("the arguments of {} are wrong: {error}", self.command))
    }

    pub fn reply(&self, reply: Reply) {
        let mut response = json!({
            "type": "response", "request_seq": self.seq, "command": self.command, "success": reply.is_ok(),
        });
        match reply {
            Ok(body) => response["body"] = body,
            Err(message) => response["message"] = message.into(),
        }
        send(response);
    }
}

pub fn send_event(event: &str, body: Value) {
    send(json!({ "type": "event", "event": event, "body": body }));
}

pub fn send_output(category: &str, line: &str) {
    send_event("output", json!({ "category": category, "output": format!("{line}\n") }));
}

fn send(mut message: Value) {
    static SEQUENCE: Mutex<u64> = Mutex::new(0);
    let mut sequence = lock(&SEQUENCE);
    *sequence += 1;
    message["seq"] = (*sequence).into();
    drop_nulls(&mut message);
    let (text, mut stdout) = (message.to_string(), std::io::stdout().lock());
    // If the editor has gone, stdin ends too, which ends the session.
    _ = write!(stdout, "Content-Length: {}\r\n\r\n{text}", text.len()).and_then(|()| stdout.flush());
}

/// The protocol's optional fields must be absent, not null. The one exception says that nothing can be watched.
fn drop_nulls(value: &mut Value) {
    match value {
        Value::Object(fields) => {
            fields.retain(|name, value| !value.is_null() || name == "dataId");
            fields.values_mut().for_each(drop_nulls);
        }
        Value::Array(items) => items.iter_mut().for_each(drop_nulls),
        _ => {}
    }
}

/// Returns `None` at the end of the input.
pub fn receive(input: &mut impl BufRead) -> Result<Option<Request>, String> {
    let mut length = None;
    loop {
        let mut line = String::new();
        if input.take(MAX_HEADER_BYTES).read_line(&mut line).map_err(|error| error.to_string())? == 0 {
            return Ok(None);
        }
        match line.trim().split_once(':') {
            Some((name, value)) if name.eq_ignore_ascii_case("Content-Length") => {
                length = value.trim().parse().ok()
            }
            Some(_) if !line.starts_with('{') => {}
            _ if line.trim().is_empty() => break,
            _ => return Err(format!("{:.60} is no header", line.trim())),
        }
    }
    let length = length.filter(|length| *length <= MAX_MESSAGE_BYTES);
    let length = length.ok_or(format!("a message needs a Content-Length of at most {MAX_MESSAGE_BYTES}"))?;
    serde_json::from_reader(input.take(length))
        .map(Some)
        .map_err(|error| format!("a message is no request: {error}"))
}
