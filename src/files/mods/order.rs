//! The deterministic load order of mods: a topological sort, by dependency depth and then by id.
//!
//! A mod is excluded if a required dependency is missing, has the wrong version or is itself excluded, or if it is in a
//! cycle of them. Optional dependencies are then added as edges one at a time, in reverse order of the dependent's id.
//! One that would close a cycle or has the wrong version is skipped with a warning, so the graph stays acyclic.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use super::manifest::Manifest;

#[derive(Default)]
pub struct Order {
    /// The mods that can load.
    pub ids: Vec<String>,
    /// Why each of the others cannot.
    pub problems: BTreeMap<String, String>,
    /// Those that depend on a mod which is not installed.
    pub missing_dependency: BTreeSet<String>,
    pub warnings: Vec<String>,
}

/// For each mod's id, the mods that must load before it.
type Graph<'a> = BTreeMap<&'a str, BTreeSet<&'a str>>;

pub fn order(mods: &BTreeMap<String, Manifest>) -> Order {
    let mut order = Order::default();
    let hard: Graph = mods
        .iter()
        .map(|(id, own)| (id.as_str(), own.depends.keys().map(String::as_str).collect()))
        .collect();
    for (id, manifest) in mods {
        let unmet = manifest.depends.iter().find_map(|(other, range)| match mods.get(other) {
            None => Some(format!("it depends on {other} {range}, which is missing")),
            Some(found) if !version_matches(range, found) => {
                Some(format!("it depends on {other} {range}, and that is {}", found.version))
            }
            Some(_) => None,
        });
        order
            .missing_dependency
            .extend(manifest.depends.keys().any(|other| !mods.contains_key(other)).then(|| id.clone()));
        order.problems.extend(unmet.map(|problem| (id.clone(), problem)));
    }
    let acyclic = depths(&hard);
    for &id in hard.keys().filter(|id| !acyclic.contains_key(*id)) {
        if let Some(cycle) = shortest_path(&hard, id, id) {
            order
                .problems
                .insert(id.to_owned(), format!("its dependencies form a cycle: {}", cycle.join(" -> ")));
        }
    }
    let mut by_depth: Vec<&str> = hard.keys().copied().collect();
    by_depth.sort_by_key(|id| acyclic.get(id).copied().unwrap_or(usize::MAX));
    for id in by_depth {
        let is_out = |other: &&&str| order.problems.contains_key(**other) || !acyclic.contains_key(**other);
        if let Some(other) = hard[id].iter().find(is_out) {
            order
                .problems
                .entry(id.to_owned())
                .or_insert(format!("it depends on {other}, which is left out"));
        }
    }

    let mut graph: Graph = hard.into_iter().filter(|(id, _)| !order.problems.contains_key(*id)).collect();
    for id in graph.keys().copied().rev().collect::<Vec<_>>() {
        for (other, range) in
            mods[id].optional.iter().filter(|(other, _)| !order.problems.contains_key(*other))
        {
            match mods.get(other).map(|found| (found, shortest_path(&graph, other, id))) {
                Some((found, _)) if !version_matches(range, found) => {
                    order
                        .warnings
                        .push(format!("mod {id} works with {other} {range}, and that is {}", found.version));
                }
                Some((_, Some(way))) => order.warnings.push(format!(
                    "optional dependencies form a cycle: {id} -> {}; {id} loads before {other}",
                    way.join(" -> ")
                )),
                Some(_) if other != id => _ = graph.entry(id).or_default().insert(other),
                _ => {}
            }
        }
    }
    let mut placed: Vec<(usize, &str)> = depths(&graph).into_iter().map(|(id, depth)| (depth, id)).collect();
    placed.sort_unstable();
    order.ids = placed.into_iter().map(|(_, id)| id.to_owned()).collect();
    order
}

/// Whether a mod's version is in a range. Unlike in `VersionReq::matches`, "*" also accepts a pre-release.
pub fn version_matches(range: &semver::VersionReq, manifest: &Manifest) -> bool {
    range.comparators.is_empty() || range.matches(&manifest.version)
}

/// The length of each mod's longest dependency chain, by Kahn's algorithm. Omits mods in or dependent on a cycle.
fn depths<'a>(graph: &Graph<'a>) -> BTreeMap<&'a str, usize> {
    let (mut waiting, mut above, mut depths) =
        (BTreeMap::new(), BTreeMap::<&str, Vec<&str>>::new(), BTreeMap::new());
    for (&id, below) in graph {
        let present = below.iter().filter(|other| graph.contains_key(*other));
        waiting.insert(id, present.inspect(|other| above.entry(other).or_default().push(id)).count());
    }
    let mut ready: VecDeque<(&str, usize)> =
        waiting.iter().filter(|(_, count)| **count == 0).map(|(id, _)| (*id, 0)).collect();
    while let Some((id, depth)) = ready.pop_front() {
        depths.insert(id, depth);
        for &next in above.get(id).into_iter().flatten() {
            let count = waiting.entry(next).or_default();
            *count -= 1;
            ready.extend((*count == 0).then_some((next, depth + 1)));
        }
    }
    depths
}

/// The shortest path of at least one edge from one mod to another, by breadth-first search.
fn shortest_path<'a>(graph: &Graph<'a>, from: &'a str, to: &'a str) -> Option<Vec<&'a str>> {
    let (mut came_from, mut pending) = (BTreeMap::new(), VecDeque::from([from]));
    while !came_from.contains_key(to) {
        let id = pending.pop_front()?;
        for &next in graph.get(id).into_iter().flatten() {
            came_from.entry(next).or_insert_with(|| {
                pending.push_back(next);
                id
            });
        }
    }
    let mut way = vec![to, came_from[to]];
    while way[way.len() - 1] != from {
        way.push(came_from[way[way.len() - 1]]);
    }
    way.reverse();
    Some(way)
}
