//! Reads the part of LuaLS's annotation syntax that the definitions file uses.

use std::collections::{BTreeMap, BTreeSet};

/// The owner of functions that are globals.
pub const GLOBALS: &str = "Globals";

#[derive(Default)]
pub struct Definitions {
    pub items: Vec<Item>,
}

pub enum Item {
    Section(String),
    Class {
        name: String,
        parent: Option<String>,
        doc: String,
        fields: Vec<Entry>,
    },
    /// `values` are its string literals; `others` is the rest of its type.
    Alias {
        name: String,
        doc: String,
        values: Vec<Entry>,
        others: Vec<String>,
    },
    Function {
        owner: String,
        name: String,
        is_method: bool,
        doc: String,
        parameters: Vec<Entry>,
        returns: Option<String>,
    },
}

/// A field, parameter or value.
pub struct Entry {
    pub name: String,
    pub optional: bool,
    pub type_name: String,
    pub doc: String,
}

impl Entry {
    /// From `name? type words`.
    fn parse(text: &str) -> Self {
        let (name, rest) = text.split_once(' ').expect("a name is followed by a type");
        // The type ends at the first space that is outside brackets and does not lead to a result.
        let mut depth = 0;
        let ends_type = |&(at, letter): &(usize, char)| {
            depth += i32::from("({<".contains(letter)) - i32::from(")}>".contains(letter));
            letter == ' ' && depth == 0 && !rest[..at].ends_with([':', ','])
        };
        let (type_name, doc) =
            rest.split_at(rest.char_indices().find(ends_type).map_or(rest.len(), |(at, _)| at));
        Self {
            name: name.trim_end_matches('?').into(),
            optional: name.ends_with('?'),
            type_name: type_name.into(),
            doc: doc.trim().into(),
        }
    }

    fn value(literal: &str, doc: &str) -> Self {
        Self {
            name: literal.trim_matches('"').into(),
            optional: false,
            type_name: String::new(),
            doc: doc.into(),
        }
    }
}

impl Definitions {
    pub fn parse(source: &str) -> Self {
        let mut items = Vec::new();
        // The class that each local variable stands for.
        let mut owners: BTreeMap<&str, String> = BTreeMap::new();
        let (mut doc, mut parameters, mut returns) = (Vec::new(), Vec::new(), None);
        for line in source.lines() {
            let (tag, rest) = line.split_once(' ').unwrap_or((line, ""));
            match (tag, items.last_mut()) {
                ("--", _) => items.extend(rest.strip_prefix("# ").map(|title| Item::Section(title.into()))),
                ("---@class", _) => {
                    let (name, parent) = rest
                        .split_once(": ")
                        .map_or((rest, None), |(name, parent)| (name, Some(parent.into())));
                    items.push(Item::Class {
                        name: name.into(),
                        parent,
                        doc: doc.join(" "),
                        fields: Vec::new(),
                    });
                }
                ("---@field", Some(Item::Class { fields, .. })) => fields.push(Entry::parse(rest)),
                ("---@alias", _) => {
                    let (name, choices) = rest.split_once(' ').unwrap_or((rest, ""));
                    let (values, others): (Vec<_>, Vec<_>) =
                        choices.split_terminator('|').partition(|choice| choice.starts_with('"'));
                    let values = values.into_iter().map(|value| Entry::value(value, "")).collect();
                    items.push(Item::Alias {
                        name: name.into(),
                        doc: doc.join(" "),
                        values,
                        others: others.into_iter().map(Into::into).collect(),
                    });
                }
                ("---|", Some(Item::Alias { values, .. })) => {
                    let (value, doc) = rest.split_once(" # ").unwrap_or((rest, ""));
                    values.push(Entry::value(value, doc));
                }
                ("---@param", _) => parameters.push(Entry::parse(rest)),
                ("---@return", _) => returns = Some(rest.to_owned()),
                ("local", Some(Item::Class { name, .. })) => {
                    _ = owners.insert(rest.split(' ').next().unwrap(), name.clone())
                }
                ("function", _) => {
                    let path = rest.split('(').next().unwrap();
                    let (owner, name) = path
                        .split_once(['.', ':'])
                        .map_or((GLOBALS, path), |(local, name)| (&owners[local], name));
                    items.push(Item::Function {
                        owner: owner.into(),
                        name: name.into(),
                        is_method: path.contains(':'),
                        doc: doc.join(" "),
                        parameters: std::mem::take(&mut parameters),
                        returns: returns.take(),
                    });
                }
                ("", _) => doc.clear(),
                _ => doc.extend(line.strip_prefix("---").filter(|text| !text.starts_with('@'))),
            }
        }
        Self { items }
    }

    /// What each class has, with all that it inherits, and each alias's values.
    pub fn names(&self) -> BTreeMap<String, BTreeSet<String>> {
        let (mut own, mut parents) = (BTreeMap::<&str, BTreeSet<String>>::new(), BTreeMap::new());
        for item in &self.items {
            let named = |entries: &'_ [Entry]| {
                entries
                    .iter()
                    .map(|entry| entry.name.clone())
                    .filter(|name| !name.starts_with('['))
                    .collect::<Vec<_>>()
            };
            match item {
                Item::Section(_) => {}
                Item::Class { name, parent, fields, .. } => {
                    own.entry(name).or_default().extend(named(fields));
                    parents.extend(parent.as_deref().map(|parent| (name.as_str(), parent)));
                }
                Item::Alias { name, values, .. } => own.entry(name).or_default().extend(named(values)),
                Item::Function { owner, name, .. } => _ = own.entry(owner).or_default().insert(name.clone()),
            }
        }
        let inherited = |name| {
            std::iter::successors(Some(name), |name| parents.get(name).copied())
                .flat_map(|name| own.get(name).cloned().unwrap_or_default())
                .collect()
        };
        own.keys().map(|&name| (name.to_owned(), inherited(name))).collect()
    }
}
