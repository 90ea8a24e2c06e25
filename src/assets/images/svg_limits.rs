//! Rejects an SVG that would take minutes, or all the memory, to rasterise.
//!
//! Before usvg parses the file, `check_expansion` estimates how many elements its references expand to, by a memoised
//! depth-first walk of the XML. After parsing, `check_extents` limits coordinates, dash counts and pattern sizes.

use std::collections::HashMap;

use resvg::usvg;

use super::MAX_PIXELS;
use crate::assets::reader::parse_xml;

/// Beyond this coordinate an `f32` is coarser than a pixel, and the rasteriser loses track of its edges.
const FARTHEST: f32 = (1 << 24) as f32;

/// Counted after expanding markers, patterns and other references.
const MAX_ELEMENTS: f64 = 1e6;
const MAX_DASHES: f32 = 1e5;

/// Guards against a "billion laughs" file, whose few nested references the parser would expand into billions of shapes.
pub fn check_expansion(text: &str) -> Result<(), String> {
    // Leave syntax errors for usvg to report.
    let Ok(document) = parse_xml(text) else { return Ok(()) };
    let by_id = document.descendants().filter_map(|node| Some((node.attribute("id")?, node))).collect();
    match expanded_count(document.root_element(), &by_id, &mut HashMap::new(), 0) > MAX_ELEMENTS {
        true => Err(format!(
            "its markers, patterns and <use> make more than {MAX_ELEMENTS} elements; simplify it"
        )),
        false => Ok(()),
    }
}

type Element<'a> = roxmltree::Node<'a, 'a>;

/// Estimates how many elements `element` expands to. `known` memoises the results.
fn expanded_count(
    element: Element,
    by_id: &HashMap<&str, Element>,
    known: &mut HashMap<roxmltree::NodeId, f64>,
    depth: u32,
) -> f64 {
    if let Some(weight) = known.get(&element.id()).copied().or((depth > 1000).then_some(f64::INFINITY)) {
        return weight;
    }
    // Breaks cycles: an element that refers to itself is not drawn.
    known.insert(element.id(), 0.0);
    let children = element.children().filter(Element::is_element);
    let mut weight = 1.0 + children.map(|child| expanded_count(child, by_id, known, depth + 1)).sum::<f64>();
    for attribute in element.attributes().filter(|own| own.name() == "href" || own.value().contains("url(")) {
        let ids = attribute.value().split('#').skip(1).filter_map(|rest| rest.split([')', '"', '\'']).next());
        for target in ids.filter_map(|id| by_id.get(id)) {
            let is_repeated = target.has_tag_name("marker")
                && !attribute.name().ends_with("start")
                && !attribute.name().ends_with("end");
            let copies = match target.tag_name().name() {
                "marker" if is_repeated => element.descendants().map(count_points).sum(),
                "marker" | "pattern" => element.descendants().filter(Element::is_element).count(),
                "linearGradient" | "radialGradient" => 0,
                _ => 1,
            };
            weight += copies as f64 * expanded_count(*target, by_id, known, depth + 1);
        }
    }
    known.insert(element.id(), weight);
    weight
}

/// Estimates the number of vertices in a path or a polygon.
fn count_points(element: Element) -> usize {
    let numbers = element.attribute("d").or(element.attribute("points")).unwrap_or_default();
    numbers
        .split(|letter: char| !letter.is_ascii_digit() && letter != '.')
        .filter(|number| !number.is_empty())
        .count()
        / 2
}

/// `scale` converts the SVG's units to pixels.
fn check_paths(group: &usvg::Group, scale: f32) -> Result<(), String> {
    for node in group.children() {
        let mut inside = Ok(());
        node.subroots(|root| inside = inside.clone().and_then(|()| check_paths(root, scale)));
        inside?;
        match node {
            usvg::Node::Group(group) => check_paths(group, scale)?,
            usvg::Node::Path(path) => check_path(path, scale)?,
            _ => {}
        }
    }
    Ok(())
}

fn check_path(path: &usvg::Path, scale: f32) -> Result<(), String> {
    let sides =
        path.abs_stroke_bounding_box().map(|area| [area.left(), area.top(), area.right(), area.bottom()]);
    let reach = sides.into_iter().flatten().map(f32::abs).fold(0.0, f32::max);
    let period = path.stroke().and_then(usvg::Stroke::dasharray).map(|dashes| dashes.iter().sum::<f32>());
    let length = || path.data().points().array_windows().map(|[a, b]| a.distance(*b)).sum::<f32>();
    if reach * scale > FARTHEST {
        Err(format!(
            "a shape in it reaches to {reach}, and the limit is {FARTHEST} pixels; remove the stray point"
        ))
    } else if period.is_some_and(|period| length() / period > MAX_DASHES) {
        Err(format!("a line in it has more than {MAX_DASHES} dashes; make them longer"))
    } else {
        Ok(())
    }
}

pub fn check_extents(tree: &usvg::Tree, scale: f32) -> Result<(), String> {
    check_paths(tree.root(), scale)?;
    // Each pattern tile is rasterised in full, to a pixmap of its own.
    let is_huge = |pattern: &&std::sync::Arc<usvg::Pattern>| {
        let (x, y) = pattern.transform().get_scale();
        pattern.rect().width() * x * pattern.rect().height() * y * scale * scale > MAX_PIXELS as f32
    };
    match tree.patterns().iter().find(is_huge) {
        Some(pattern) => Err(format!("its pattern {:?} has more than {MAX_PIXELS} pixels", pattern.id())),
        None => Ok(()),
    }
}
