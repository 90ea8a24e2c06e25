//! Compares two versions of some Lua files for hot reload: maps each new function and line to the old one that it came
//! from, in whichever file, and finds the names that were renamed.
//!
//! Functions form trees, which are matched top-down. The first pairs are the files themselves, and any unique,
//! unchanged function that has moved to another parent. The children of each matched pair are then aligned as lists
//! (align.rs). The functions that remain are aligned across all files by their keys alone, and the descent is
//! repeated from those pairs. Lines are aligned separately, as one flat list. Both mappings are one-to-one.

mod align;
mod lexer;
mod mentions;
mod names;
mod outline;
mod renames;
mod short_function;
mod top_level;

use std::collections::BTreeMap;

use align::{Item, align};
pub use mentions::mentions;
pub use names::uses_of;
pub use outline::Outline;
pub use renames::{Renames, find_renames};
pub use top_level::top_level;

pub struct Comparison {
    /// For each new function, the index of the old one that it matches.
    pub functions: Vec<Option<usize>>,
    /// Pairs of indices of an old and a new line.
    pub lines: Vec<(usize, usize)>,
    /// The fraction of lines that are paired, from 0 to 1.
    pub similarity: f64,
}

/// The two outlines have the same number of files, and each file is a version of the one at its index.
pub fn compare(old: &Outline, new: &Outline) -> Comparison {
    let (mut old_index, mut is_taken) = (vec![None; new.functions.len()], vec![false; old.functions.len()]);
    let files = old.files.iter().copied().zip(new.files.iter().copied());
    let mut found = Vec::from_iter(files.chain(moved_functions(old, new)));
    // The second round finds edited functions that have moved into or out of another.
    for is_last_round in [false, true] {
        let mut pending = Vec::new();
        loop {
            for (a, b) in found {
                if old_index[b].is_none() && !is_taken[a] {
                    (old_index[b], is_taken[a]) = (Some(a), true);
                    pending.push((a, b));
                }
            }
            let Some((a, b)) = pending.pop() else { break };
            let a = old.functions[a].children.iter().copied().filter(|&a| !is_taken[a]);
            let b = new.functions[b].children.iter().copied().filter(|&b| old_index[b].is_none());
            found = align(&items(old, a), &items(new, b), true);
        }
        if is_last_round {
            break;
        }
        let (a, b) = (
            (0..is_taken.len()).filter(|&a| !is_taken[a]),
            (0..old_index.len()).filter(|&b| old_index[b].is_none()),
        );
        found = align(&items(old, a), &items(new, b), false);
    }
    let (old_lines, new_lines) = (old.line_items(), new.line_items());
    let lines = align(&old_lines, &new_lines, true);
    let similarity = lines.len() as f64 / old_lines.len().max(new_lines.len()).max(1) as f64;
    let mut comparison = Comparison { functions: old_index, lines, similarity };
    for file in (0..old.files.len()).filter(|&file| renames::is_renaming(old, new, file)) {
        comparison.pair_in_order(old, new, file);
    }
    comparison
}

impl Comparison {
    fn pair_in_order(&mut self, old: &Outline, new: &Outline, file: usize) {
        let (old_functions, new_functions) = (old.functions_of(file), new.functions_of(file));
        self.functions
            .iter_mut()
            .for_each(|paired| _ = paired.take_if(|index| old_functions.contains(index)));
        new_functions.zip(old_functions).for_each(|(b, a)| self.functions[b] = Some(a));
        self.lines.retain(|&(a, b)| old.lines[a].file != file && new.lines[b].file != file);
        let [a, b] = [old, new]
            .map(|outline| (0..outline.lines.len()).filter(move |&at| outline.lines[at].file == file));
        self.lines.extend(a.zip(b));
    }
}

/// Pairs the functions that are unchanged, occur once in each version, and whose file or parent's label has changed.
fn moved_functions(old: &Outline, new: &Outline) -> impl Iterator<Item = (usize, usize)> {
    let mut by_key = BTreeMap::<u64, [Vec<usize>; 2]>::new();
    for (side, outline) in [old, new].into_iter().enumerate() {
        let inner = (0..outline.functions.len()).filter(|&index| outline.functions[index].parent != index);
        for item in items(outline, inner) {
            by_key.entry(item.keys[0]).or_default()[side].push(item.id);
        }
    }
    let place = |outline: &Outline, index: usize| {
        let function = &outline.functions[index];
        (function.file, outline.function_item(function.parent).keys[1])
    };
    let unique =
        by_key.into_values().filter(|[a, b]| a.len() == 1 && b.len() == 1).map(|[a, b]| (a[0], b[0]));
    unique.filter(move |&(a, b)| place(old, a) != place(new, b))
}

fn items<'a>(outline: &'a Outline, functions: impl Iterator<Item = usize>) -> Vec<Item<'a>> {
    functions.map(|index| outline.function_item(index)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn origins(old: &str, new: &str) -> Vec<Option<usize>> {
        compare(&Outline::of(&[old.as_bytes()]), &Outline::of(&[new.as_bytes()])).functions[1..].to_vec()
    }

    #[test]
    fn keywords_in_strings_and_comments_open_nothing() {
        let source = "#!function\r\nlocal a = 'function\\'' --[=[ function ]] \r\n]=] .. [[end]]\n\r\
                      function t:m\n(x) if x then repeat until x end while x do end end -- function";
        let outline = Outline::of(&[source.as_bytes()]);
        let [_, method] = &outline.functions[..] else { panic!("{} functions", outline.functions.len()) };
        assert_eq!((method.line, method.parameters_line, method.is_method), (4, 5, true));
        assert_eq!(&source[method.bytes.clone()], "(x) if x then repeat until x end while x do end end");
    }

    #[test]
    fn a_short_function_ends_where_its_expression_does() {
        let source = "local f = x -> x + 1.5e-3 g(|a, b| -> t[a]:m 's' .. {b}, || -> do if a then end end)\n\
                      local h = a -> b -> not a and function() end or -b\nreturn y -> y ? 1 : 2";
        let outline = Outline::of(&[source.as_bytes()]);
        let texts =
            Vec::from_iter(outline.functions[1..].iter().map(|function| &source[function.bytes.clone()]));
        let curried = "a -> b -> not a and function() end or -b";
        let wanted = ["x -> x + 1.5e-3", "|a, b| -> t[a]:m 's' .. {b}", "|| -> do if a then end end"];
        assert_eq!(texts, [&wanted[..], &[curried, &curried[5..], "() end", "y -> y ? 1 : 2"]].concat());
    }

    #[test]
    fn functions_are_known_by_name_before_body() {
        let swapped = origins(
            "function a() return 1 end function b() return 2 end",
            "function b() return 1 end function c() end function a() return 2 end",
        );
        assert_eq!(swapped, [Some(2), None, Some(1)]);
    }

    #[test]
    fn a_callback_is_known_when_edited_or_moved_out() {
        let old =
            "function f()\n e:on('a', function() x = x + 1 end)\n e:every(1, function() y = y + 1 end)\nend";
        let new = "function g()\n e:on('a', function() x = x + 1 end)\nend\n\
                   function f()\n e:after(9, function() end)\n e:every(2, function() y = y + 2 end)\nend";
        assert_eq!(origins(old, new), [None, Some(2), Some(1), None, Some(3)]);
    }

    #[test]
    fn a_block_inserted_before_its_like_is_the_new_one() {
        let block = |text: &str| format!("add(ms.text {{\n text = '{text}',\n}})\n");
        let sources = [block("b"), block("a") + &block("b")];
        let [old, new] = sources.each_ref().map(|source| Outline::of(&[source.as_bytes()]));
        assert!(compare(&old, &new).lines.contains(&(0, 3)));
    }

    #[test]
    fn a_function_is_known_in_another_file() {
        let old = Outline::of(&[b"local function a() return 1 end function b() end", b""]);
        let new = Outline::of(&[b"function b() end", b"function M.a() return 1 end"]);
        assert_eq!(compare(&old, &new).functions, [Some(0), Some(2), Some(3), Some(1)]);
    }
}
