//! Answers the editor's requests for stacks and values.

use std::path::PathBuf;
use std::sync::Arc;

use serde::Deserialize;
use serde_json::{Value, json};

use super::protocol::{Reply, Request};
use super::session::Session;
use crate::host::line_map::{LineMap, read_script};
use crate::script::{Chunk, Intervention, Probe, Root, ScriptFrame, ValuePath, Variable};

/// The most items of a list that one reply has.
const MAX_ITEMS: usize = 10_000;

/// The arguments of all these requests. Frames and references count from 1.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Arguments {
    frame_id: Option<usize>,
    start_frame: usize,
    levels: usize,
    variables_reference: usize,
    source_reference: usize,
    filter: String,
    start: usize,
    count: usize,
    name: String,
    value: String,
    expression: String,
    context: String,
}

#[derive(Default)]
pub struct Inspection {
    /// The game's folder as the editor spells it, which may be through a link.
    pub program: PathBuf,
    /// What the references of this stop stand for.
    references: Vec<ValuePath>,
    results: usize,
    /// The texts that are not on the disk.
    sources: Vec<Arc<Chunk>>,
}

impl Inspection {
    pub fn clear(&mut self) {
        self.references.clear();
    }

    pub fn source(&self, reference: usize) -> Option<&Arc<Chunk>> {
        self.sources.get(reference.wrapping_sub(1))
    }

    fn refer_to(&mut self, path: ValuePath) -> usize {
        self.references.push(path);
        self.references.len()
    }

    fn path(&self, reference: usize) -> Result<ValuePath, String> {
        self.references
            .get(reference.wrapping_sub(1))
            .cloned()
            .ok_or("that value is from an earlier stop".to_owned())
    }

    /// `value_key` is what the reply calls the value.
    fn describe(&mut self, variable: Variable, path: ValuePath, value_key: &str) -> Value {
        let Variable { name, value, kind, has_children, length, expression } = variable;
        json!({
            "name": name, value_key: value, "type": kind, "evaluateName": expression, "indexedVariables": length,
            "variablesReference": if has_children { self.refer_to(path) } else { 0 },
        })
    }

    /// Code that has been edited since it was loaded is shown as it is running.
    fn locate(&mut self, ScriptFrame { chunk, line, .. }: &ScriptFrame) -> (Value, u32) {
        let on_disk = chunk.file.as_ref().and_then(|file| {
            let line = LineMap::new(&chunk.text, &read_script(file)?).follow_unchanged(*line)?;
            let spelt = Some(self.program.join(&chunk.path))
                .filter(|path| path.canonicalize().is_ok_and(|it| it == *file));
            Some((
                json!({ "name": chunk.path, "path": spelt.as_ref().unwrap_or(file).to_string_lossy() }),
                line,
            ))
        });
        on_disk.unwrap_or_else(|| {
            let known = self.sources.iter().position(|other| other.number == chunk.number);
            self.sources.extend(known.is_none().then(|| Arc::clone(chunk)));
            let reference = known.map_or(self.sources.len(), |index| index + 1);
            (json!({ "name": chunk.path, "path": chunk.path, "sourceReference": reference, "origin": "as it was loaded" }), *line)
        })
    }
}

impl ValuePath {
    fn at(root: Root) -> Self {
        Self { root, names: Vec::new() }
    }

    fn child(&self, name: &str) -> Self {
        Self { root: self.root.clone(), names: [&self.names[..], &[name.to_owned()]].concat() }
    }
}

/// Whether what was typed in the console is more than an expression with no call.
fn may_change_game(text: &str) -> bool {
    let without_comparisons =
        ["==", "~=", "<=", ">="].iter().fold(text.to_owned(), |text, it| text.replace(it, ""));
    without_comparisons.contains(['(', '=', '{', '"', '\''])
        || text.split_whitespace().any(|word| ["end", "until", "local", "return"].contains(&word))
}

impl Session {
    pub fn inspect(&mut self, request: &Request, probe: Option<&Probe>) -> Reply {
        let arguments: Arguments = request.arguments()?;
        let (frame, probe) =
            (arguments.frame_id.unwrap_or(1).saturating_sub(1), probe.ok_or("the game is not running"));
        match request.command.as_str() {
            "stackTrace" => self.stack_trace(&arguments, probe?),
            "scopes" => self.scopes(frame, probe?),
            "variables" => self.variables(&arguments, probe?),
            "evaluate" => self.evaluate(arguments, frame, probe?),
            "setVariable" => {
                let Arguments { variables_reference, name, value, .. } = arguments;
                let parent = self.inspection.path(variables_reference)?;
                let path = parent.child(&name);
                let variable = self.intervene(Intervention::Assign { parent, name, text: value }, probe?)?;
                Ok(self.inspection.describe(variable, path, "value"))
            }
            "dataBreakpointInfo" => {
                let reference = Some(arguments.variables_reference).filter(|reference| *reference > 0);
                let parent = reference.map(|reference| self.inspection.path(reference)).transpose()?;
                Ok(match probe?.find_watch(self.watches.next_id(), parent.as_ref(), frame, &arguments.name) {
                    Ok(watch) => self.watches.offer(watch),
                    Err(problem) => json!({ "dataId": null, "description": problem }),
                })
            }
            "exceptionInfo" => {
                let stop = self.stop.as_ref().filter(|stop| stop.reason == "exception");
                let message = &stop.ok_or("the game is not stopped on an error")?.text;
                Ok(json!({ "exceptionId": "error", "description": message, "breakMode": "unhandled" }))
            }
            "source" => {
                let chunk = self.inspection.source(arguments.source_reference);
                Ok(
                    json!({ "content": chunk.ok_or("there is no such source")?.text, "mimeType": "text/x-lua" }),
                )
            }
            other => Err(format!("this debugger has no request {other}")),
        }
    }

    fn stack_trace(&mut self, arguments: &Arguments, probe: &Probe) -> Reply {
        let (stop, frames) = (self.stop.as_ref().ok_or("the game is not stopped")?, probe.frames()?);
        if frames.is_empty() {
            // The editor needs a frame to show the scopes under.
            let name = stop.text.clone().unwrap_or_else(|| "between scripts".to_owned());
            let frame =
                json!({ "id": 1, "name": name, "line": 0, "column": 0, "presentationHint": "subtle" });
            return Ok(
                json!({ "stackFrames": Vec::from_iter((arguments.start_frame == 0).then_some(frame)), "totalFrames": 1 }),
            );
        }
        let first_line = self.breakpoints.first_line;
        let describe = |(id, frame): (usize, &ScriptFrame)| {
            let (source, line) = self.inspection.locate(frame);
            json!({ "id": id, "name": frame.name, "source": source, "line": line + first_line - 1, "column": 1 })
        };
        let count = if arguments.levels == 0 { usize::MAX } else { arguments.levels };
        let wanted = Vec::from_iter((1..).zip(&frames).skip(arguments.start_frame).take(count).map(describe));
        Ok(json!({ "stackFrames": wanted, "totalFrames": frames.len() }))
    }

    fn scopes(&mut self, frame: usize, probe: &Probe) -> Reply {
        let scopes = [
            ("Locals", Root::Locals(frame)),
            ("Upvalues", Root::Upvalues(frame)),
            ("Globals", Root::Globals(frame)),
            ("Scenes", Root::Scenes(())),
        ];
        let describe = |(name, root)| {
            let (reference, hint) =
                (self.inspection.refer_to(ValuePath::at(root)), (name == "Locals").then_some("locals"));
            json!({ "name": name, "variablesReference": reference, "expensive": false, "presentationHint": hint })
        };
        let skipped = if frame < probe.frames()?.len() { 0 } else { 2 };
        Ok(json!({ "scopes": Vec::from_iter(scopes.into_iter().skip(skipped).map(describe)) }))
    }

    fn variables(&mut self, arguments: &Arguments, probe: &Probe) -> Reply {
        let (path, mut children) = (self.inspection.path(arguments.variables_reference)?, Vec::new());
        if arguments.filter != "named" {
            let count = if arguments.count == 0 { MAX_ITEMS } else { arguments.count.min(MAX_ITEMS) };
            children = probe.children(&path, Some((arguments.start, count)))?;
        }
        if arguments.filter != "indexed" {
            children.extend(probe.children(&path, None)?);
        }
        let describe = |child: Variable| {
            let path = path.child(&child.name);
            self.inspection.describe(child, path, "value")
        };
        Ok(json!({ "variables": Vec::from_iter(children.into_iter().map(describe)) }))
    }

    fn evaluate(
        &mut self,
        Arguments { expression: text, context, .. }: Arguments,
        frame: usize,
        probe: &Probe,
    ) -> Reply {
        self.inspection.results += 1;
        let result = self.inspection.results;
        let variable = match ["repl", ""].contains(&context.as_str()) && may_change_game(&text) {
            true => self.intervene(Intervention::Execute { frame, text, result }, probe)?,
            false => probe.evaluate(frame, &text, result)?,
        };
        Ok(self.inspection.describe(variable, ValuePath::at(Root::Result(result)), "result"))
    }

    /// One that fails may have changed something first.
    fn intervene(&mut self, intervention: Intervention, probe: &Probe) -> Result<Variable, String> {
        let answer = probe.intervene(&intervention);
        self.note_intervention(intervention);
        self.watches.begin(probe);
        answer
    }
}
