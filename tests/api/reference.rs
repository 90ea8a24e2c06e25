//! Writes the definitions as docs/reference.md.

use std::fmt::Write;

use super::definitions::{Definitions, Entry, GLOBALS, Item};

const HEADER: &str = "# API reference

This page is made from [api/moonstage.lua](api/moonstage.lua) by `make reference`. Editors read that file for
completion and type checks. A `?` marks what may be left out.
";

pub fn render(definitions: &Definitions) -> String {
    let (mut contents, mut body) = (Vec::new(), String::new());
    for item in &definitions.items {
        match item {
            Item::Section(title) => {
                contents.push(format!("[{title}](#{})", title.to_lowercase().replace(' ', "-")));
                write!(body, "\n## {title}\n").unwrap();
            }
            // These only tell editors what a constructor returns.
            Item::Class { parent: Some(parent), .. } if parent == "ms.Class" => {}
            Item::Class { name, parent, doc, fields } => {
                let inherits =
                    parent.as_ref().map_or(String::new(), |parent| format!(" Has all of `{parent}`."));
                heading(&mut body, "###", name, &format!("{doc}{inherits}"));
                table(&mut body, "Field", fields.iter().filter(|field| !field.name.starts_with('[')));
            }
            Item::Alias { name, doc, values, others } => {
                heading(&mut body, "###", name, doc);
                let literals = values.iter().map(|value| format!("`\"{}\"`", value.name));
                if values.iter().any(|value| !value.doc.is_empty()) {
                    body += "\n| Value | Meaning |\n|---|---|\n";
                    literals.zip(values).for_each(|(literal, value)| {
                        writeln!(body, "| {literal} | {} |", value.doc).unwrap()
                    });
                } else {
                    let choices: Vec<String> =
                        literals.chain(others.iter().map(|other| format!("`{other}`"))).collect();
                    write!(body, "\n{}\n", choices.join(", ")).unwrap();
                }
            }
            Item::Function { owner, name, is_method, doc, parameters, returns } => {
                let receiver = match owner.as_str() {
                    GLOBALS => String::new(),
                    "ms.Test" => "t:".to_owned(),
                    "ms.Input" | "ms.Director" | "ms" => format!("{}.", owner.to_lowercase()),
                    class => format!(
                        "{}{}",
                        class.trim_start_matches("ms.").to_lowercase(),
                        if *is_method { ':' } else { '.' }
                    ),
                };
                let names: Vec<String> = parameters.iter().map(label).collect();
                let result = returns.as_ref().map_or(String::new(), |result| format!(" Returns `{result}`."));
                heading(
                    &mut body,
                    "####",
                    &format!("{receiver}{name}({})", names.join(", ")),
                    &format!("{doc}{result}"),
                );
                table(&mut body, "Parameter", parameters.iter());
            }
        }
    }
    format!("{HEADER}\n{}\n{body}", contents.join(" · "))
}

fn heading(body: &mut String, level: &str, title: &str, doc: &str) {
    write!(body, "\n{level} `{title}`\n").unwrap();
    if !doc.is_empty() {
        write!(body, "\n{}\n", doc.trim()).unwrap();
    }
}

fn label(entry: &Entry) -> String {
    format!("{}{}", entry.name, if entry.optional { "?" } else { "" })
}

fn table<'a>(body: &mut String, title: &str, entries: impl Iterator<Item = &'a Entry>) {
    for (index, entry) in entries.enumerate() {
        if index == 0 {
            write!(body, "\n| {title} | Type | |\n|---|---|---|\n").unwrap();
        }
        writeln!(body, "| `{}` | `{}` | {} |", label(entry), entry.type_name.replace('|', "\\|"), entry.doc)
            .unwrap();
    }
}
