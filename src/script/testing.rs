//! The test runner's interface to Lua tests. The other side is in tools/testing.lua.
//!
//! A test runs until it needs the engine, and then yields a `TestRequest`. The runner resumes it with a `TestReply`.

use std::path::PathBuf;
use std::time::Duration;

use mlua::{FromLua, FromLuaMulti, IntoLua, IntoLuaMulti, Lua, LuaSerdeExt, LuaString, Table, Value};
use serde::{Deserialize, Serialize};

use super::plain_data::from_value;
use super::{InputEvent, Script};
use crate::report::Fault;

pub struct TestCase {
    /// Includes the names of the enclosing `describe` blocks.
    pub name: String,
    pub seed: Option<u64>,
    pub scene: Option<String>,
    pub params: Option<Params>,
    pub timeout: Option<Duration>,
    pub mods: Option<Vec<String>>,
    pub allows_mod_failures: bool,
    pub save: Option<Params>,
    pub language: Option<String>,
    pub is_online: bool,
}

/// What a suspended test asks the runner to do.
#[derive(Deserialize)]
#[serde(tag = "request", rename_all = "snake_case")]
pub enum TestRequest {
    Step { ticks: f64, dt: Option<f64> },
    Input { event: InputEvent },
    Resize { width: u32, height: u32, density: f64, insets: [u32; 4] },
    Suspend { suspended: bool },
    Close,
    LoseDevice,
    Pixel { x: f64, y: f64 },
    Screenshot { path: PathBuf },
    Snapshot { name: String, tolerance: u8, pixels: u32 },
    Stats,
    Toasts,
    Hash,
    Merge { paths: Vec<String> },
    Replay { path: PathBuf, checks: bool },
    Rewind { ticks: f64 },
}

#[derive(Serialize)]
pub struct TestStats {
    pub entities: usize,
    pub images: usize,
    pub textures: usize,
    pub draw_calls: usize,
}

pub enum TestReply {
    Done,
    Closed(bool),
    Pixel([u8; 4]),
    Stats(TestStats),
    Text(String),
    Texts(Vec<String>),
    /// The request failed. The error is raised in the test, at the line that made it.
    Refused(Fault),
    /// The game raised an error. It is raised in the test with the game's traceback.
    GameFailed(Fault),
}

impl Script {
    /// Runs a test file, which defines its tests.
    pub fn load_tests(&self, path: &str) -> Result<Vec<TestCase>, Fault> {
        let cases: Vec<Table> = self.guarded("the test file", || self.call_testing("load", path))?;
        let read = |case: Table| {
            let options: Table = case.raw_get("options")?;
            Ok(TestCase {
                name: case.raw_get::<LuaString>("name")?.to_string_lossy(),
                seed: options.raw_get("seed")?,
                scene: options.raw_get::<Option<LuaString>>("scene")?.map(|name| name.to_string_lossy()),
                mods: options.raw_get("mods")?,
                allows_mod_failures: options.raw_get("allow_mod_failures")?,
                save: options.raw_get("save")?,
                language: options.raw_get("language")?,
                is_online: options.raw_get("online")?,
                params: options.raw_get("params")?,
                timeout: options.raw_get::<Option<f64>>("timeout")?.map(Duration::from_secs_f64),
            })
        };
        cases
            .into_iter()
            .map(read)
            .collect::<mlua::Result<_>>()
            .map_err(|error| Fault::new(format!("{path}: {}", self.fault(error))))
    }

    /// Selects the test that `resume_test` runs, by its index in the file.
    pub fn start_test(&self, index: usize) -> Result<(), Fault> {
        self.call_testing("start", index + 1)
    }

    /// Resumes the test with the reply to its last request. Returns its next request, or `None` when it has ended.
    pub fn resume_test(&self, reply: TestReply) -> Result<Option<TestRequest>, Fault> {
        let answer = |value: mlua::Result<Value>| {
            self.call_testing("resume", (mlua::Nil, mlua::Nil, value.map_err(|error| self.fault(error))?))
        };
        let request: Value = self.guarded("the test", || match reply {
            TestReply::Done => answer(Ok(Value::Nil)),
            TestReply::Closed(closed) => answer(Ok(Value::Boolean(closed))),
            TestReply::Pixel(pixel) => answer(pixel.into_lua(&self.lua)),
            TestReply::Stats(stats) => answer(self.lua.to_value(&stats)),
            TestReply::Text(text) => answer(text.into_lua(&self.lua)),
            TestReply::Texts(texts) => answer(texts.into_lua(&self.lua)),
            TestReply::Refused(fault) => self.call_testing("resume", fault.message),
            TestReply::GameFailed(fault) => {
                let frames = self.lua.to_value(&fault.traceback).map_err(|error| self.fault(error))?;
                self.call_testing("resume", (fault.message, frames))
            }
        })?;
        from_value(request).map_err(|error| self.fault(error))
    }

    fn call_testing<R: FromLuaMulti>(&self, name: &str, arguments: impl IntoLuaMulti) -> Result<R, Fault> {
        self.call("tool", ("testing", name, arguments))
    }
}

/// A test's `params` or `save`. It is read in one VM and used in another, so it must be plain data.
#[derive(Clone)]
pub enum Params {
    Flag(bool),
    Number(f64),
    Text(Vec<u8>),
    Table(Vec<(Params, Params)>),
}

impl Params {
    const MAX_VALUES: usize = 100_000;
    const MAX_DEPTH: usize = 32;

    fn copy(value: Value, depth: usize, values: &mut usize) -> mlua::Result<Self> {
        *values += 1;
        Ok(match value {
            _ if depth > Self::MAX_DEPTH || *values > Self::MAX_VALUES => {
                return Err(mlua::Error::runtime(
                    "a test's params or save are too large, or contain themselves",
                ));
            }
            Value::Boolean(flag) => Self::Flag(flag),
            Value::Integer(number) => Self::Number(number as f64),
            Value::Number(number) => Self::Number(number),
            Value::String(text) => Self::Text(text.as_bytes().to_vec()),
            Value::Table(table) if table.metatable().is_none() => {
                let mut copy = |value| Self::copy(value, depth + 1, values);
                let pairs =
                    table.pairs().map(|pair| pair.and_then(|(key, value)| Ok((copy(key)?, copy(value)?))));
                Self::Table(pairs.collect::<mlua::Result<_>>()?)
            }
            _ => {
                return Err(mlua::Error::runtime(
                    "a test's params and save may hold only numbers, strings, booleans and plain tables",
                ));
            }
        })
    }
}

impl FromLua for Params {
    fn from_lua(value: Value, _: &Lua) -> mlua::Result<Self> {
        Self::copy(value, 0, &mut 0)
    }
}

impl IntoLua for &Params {
    fn into_lua(self, lua: &Lua) -> mlua::Result<Value> {
        match self {
            Params::Flag(flag) => flag.into_lua(lua),
            Params::Number(number) => number.into_lua(lua),
            Params::Text(bytes) => lua.create_string(bytes).map(Value::String),
            Params::Table(pairs) => {
                lua.create_table_from(pairs.iter().map(|(key, value)| (key, value))).map(Value::Table)
            }
        }
    }
}
