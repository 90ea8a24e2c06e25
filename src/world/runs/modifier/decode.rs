//! Decodes a modifier from the flat list of numbers that the prelude writes.
//!
//! ```text
//! node     = kind delay on_start on_finish body
//! to, by   = duration ease count (target from end)...
//! jump     = duration ease from_x from_y x y height jumps
//! path     = duration ease on_waypoint points
//! bezier   = duration ease points
//! spline   = duration ease tension points
//! sequence, parallel = count node...
//! loop     = count on_loop node
//! points   = count (x y)...
//! ```
//!
//! A negative number is a `CallbackId`, and a callback of 0 is none. An ease or a target that is not
//! negative is the index of an `Ease` or a `Field`. NaN stands for a value that was left out.

use glam::{DVec2, dvec2};

use super::tween::{Channel, Easing, Jump, Spline, Target, TweenKind};
use super::{CallbackId, Node, Step, Tween};
use crate::world::{Ease, Field};

pub const NODE_KINDS: [&str; 9] =
    ["to", "by", "jump", "path", "bezier", "spline", "sequence", "parallel", "loop"];

/// `None` if the numbers are not a valid encoding.
pub fn decode(numbers: &[f64]) -> Option<Node> {
    let mut reader = Reader(numbers.iter());
    reader.node().filter(|_| reader.0.len() == 0)
}

struct Reader<'a>(std::slice::Iter<'a, f64>);

fn callback(number: f64) -> Option<CallbackId> {
    CallbackId::new(-number as u32)
}

impl Target {
    pub fn decode(number: f64) -> Option<Self> {
        callback(number).map(Self::Script).or_else(|| Some(Self::Field(Field::ALL.get(number as usize)?.0)))
    }
}

fn tween(duration: f64, easing: Easing, tween_kind: TweenKind) -> Node {
    Node::new(Step::Tween(Tween::new(duration, easing, tween_kind)))
}

impl Reader<'_> {
    fn number(&mut self) -> Option<f64> {
        self.0.next().copied()
    }

    fn optional(&mut self) -> Option<Option<f64>> {
        self.number().map(|number| (!number.is_nan()).then_some(number))
    }

    fn list<T>(&mut self, item: impl Fn(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        let count = (self.number()? as usize).min(self.0.len());
        let mut items = Vec::with_capacity(count);
        for _ in 0..count {
            items.push(item(self)?);
        }
        Some(items)
    }

    fn node(&mut self) -> Option<Node> {
        let kind = *NODE_KINDS.get(self.number()? as usize)?;
        let (delay, on_start, on_finish) = (self.number()?, self.number()?, self.number()?);
        let mut node = match kind {
            "sequence" => Node::sequence(self.list(Self::node)?),
            "parallel" => Node::new(Step::Parallel(self.list(Self::node)?.into())),
            "loop" => {
                let (count, on_loop) = (self.number()?, callback(self.number()?));
                Node::new(Step::Loop { body: Box::new(self.node()?), count, iterations: 0.0, on_loop })
            }
            _ => self.leaf(kind)?,
        };
        node.on_start = callback(on_start);
        if delay > 0.0 {
            node = Node::sequence(vec![
                tween(delay, Easing::Named(Ease::LINEAR), TweenKind::To([].into())),
                node,
            ]);
        }
        node.on_finish = callback(on_finish);
        Some(node)
    }

    fn leaf(&mut self, kind: &str) -> Option<Node> {
        let (duration, ease) = (self.number()?, self.number()?);
        let easing = match callback(ease) {
            Some(function) => Easing::Script(function),
            None => Easing::Named(Ease::from_index(ease as usize)?),
        };
        let tween_kind = match kind {
            "to" => TweenKind::To(self.list(Self::channel)?.into()),
            "by" => TweenKind::By(self.list(Self::channel)?.into()),
            "jump" => TweenKind::Jump(Box::new(Jump {
                from: [self.optional()?, self.optional()?],
                to: [self.optional()?, self.optional()?],
                height: self.number()?,
                jumps: self.number()?,
                start: DVec2::ZERO,
            })),
            "bezier" => TweenKind::Bezier(self.points().filter(|points| points.len() <= 4)?.into()),
            "spline" => {
                TweenKind::Spline(Box::new(Spline { tension: self.number()?, points: self.points()?.into() }))
            }
            _ => return Some(path(duration, easing, callback(self.number()?), &self.points()?)),
        };
        Some(tween(duration, easing, tween_kind))
    }

    fn channel(&mut self) -> Option<Channel> {
        let (target, from, end) = (self.number()?, self.optional()?, self.number()?);
        let target = Target::decode(target)?;
        Some(Channel { target, reads_start: from.is_none(), start: from.unwrap_or_default(), end })
    }

    fn points(&mut self) -> Option<Vec<DVec2>> {
        self.list(|reader| Some(dvec2(reader.number()?, reader.number()?))).filter(|points| points.len() >= 2)
    }
}

/// A sequence of straight segments, which divide the duration in proportion to their lengths.
fn path(duration: f64, easing: Easing, on_waypoint: Option<CallbackId>, points: &[DVec2]) -> Node {
    let length: f64 = points.windows(2).map(|leg| leg[0].distance(leg[1])).sum();
    let leg = |seconds: f64, easing: Easing, from: DVec2, to: DVec2| {
        let channel =
            |field, start, end| Channel { target: Target::Field(field), reads_start: false, start, end };
        tween(
            seconds,
            easing,
            TweenKind::To([channel(Field::X, from.x, to.x), channel(Field::Y, from.y, to.y)].into()),
        )
    };
    let mut steps = Vec::new();
    if on_waypoint.is_some() {
        steps.push(leg(0.0, Easing::Named(Ease::LINEAR), points[0], points[0]));
    }
    for (index, &point) in points.iter().enumerate() {
        if let Some(&from) = index.checked_sub(1).map(|previous| &points[previous]) {
            let fraction =
                if length > 0.0 { from.distance(point) / length } else { 1.0 / (points.len() - 1) as f64 };
            steps.push(leg(duration * fraction, easing, from, point));
        }
        steps.extend(
            on_waypoint.map(|callback| Node::new(Step::Waypoint { callback, index: index as u32 + 1 })),
        );
    }
    // The zero-length move to the first point is part of the path's start, so it too waits for a tick with time left.
    Node { starts_with_duration: duration > 0.0, ..Node::sequence(steps) }
}
