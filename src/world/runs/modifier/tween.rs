//! Tweens, the leaves of a modifier: values interpolated over a duration.

use glam::{DVec2, dvec2};

use super::CallbackId;
use crate::files::Checksum;
use crate::world::entity::columns::FieldAccess;
use crate::world::runs::schedule::{Interrupted, Player};
use crate::world::{Ease, Field, Slot};

const AXES: [Field; 2] = [Field::X, Field::Y];

#[derive(Clone)]
pub struct Tween {
    duration: f64,
    elapsed: f64,
    /// The eased progress last applied.
    progress: f64,
    easing: Easing,
    tween_kind: TweenKind,
    /// For a jump or a curve: whether it still drives `x`, and `y`.
    drives_axes: [bool; 2],
}

#[derive(Clone, Copy)]
pub(super) enum Easing {
    Named(Ease),
    Script(CallbackId),
}

#[derive(Clone)]
pub(super) enum TweenKind {
    To(Box<[Channel]>),
    By(Box<[Channel]>),
    Jump(Box<Jump>),
    Bezier(Box<[DVec2]>),
    Spline(Box<Spline>),
}

#[derive(Clone, Copy)]
pub(super) struct Channel {
    pub target: Target,
    /// Whether `start` is read from the entity each time the tween begins.
    pub reads_start: bool,
    pub start: f64,
    /// The end value, or for `by` the amount.
    pub end: f64,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Target {
    Field(Field),
    Script(CallbackId),
}

#[derive(Clone)]
pub(super) struct Jump {
    /// Per axis; `None` is the entity's position when the jump begins.
    pub from: [Option<f64>; 2],
    pub to: [Option<f64>; 2],
    pub height: f64,
    pub jumps: f64,
    pub start: DVec2,
}

#[derive(Clone)]
pub(super) struct Spline {
    pub points: Box<[DVec2]>,
    pub tension: f64,
}

impl Tween {
    pub(super) fn new(duration: f64, easing: Easing, tween_kind: TweenKind) -> Self {
        let drives_axes = [!matches!(tween_kind, TweenKind::To(_) | TweenKind::By(_)); 2];
        Self { duration, elapsed: 0.0, progress: 0.0, easing, tween_kind, drives_axes }
    }

    pub(super) fn times(&self, fast: Option<f64>) -> [f64; 2] {
        [fast.unwrap_or(self.elapsed), self.duration]
    }

    pub(super) fn give_up(&mut self, target: Target) -> bool {
        if let TweenKind::To(channels) | TweenKind::By(channels) = &mut self.tween_kind {
            let drove = channels.iter().any(|channel| channel.target == target);
            *channels = channels.iter().copied().filter(|channel| channel.target != target).collect();
            return drove;
        }
        let axis = AXES.iter().position(|field| target == Target::Field(*field));
        axis.is_some_and(|axis| std::mem::take(&mut self.drives_axes[axis]))
    }

    pub(super) fn drives_anything(&self) -> bool {
        self.drives_axes != [false; 2]
            || matches!(&self.tween_kind, TweenKind::To(channels) | TweenKind::By(channels) if !channels.is_empty())
    }

    pub fn remaining(&self) -> f64 {
        self.duration - self.elapsed
    }

    pub(super) fn begin(&mut self, player: &mut Player) -> Result<(), Interrupted> {
        (self.elapsed, self.progress) = (0.0, 0.0);
        match &mut self.tween_kind {
            TweenKind::To(channels) => {
                for channel in channels {
                    match channel.reads_start {
                        true => channel.start = channel.target.read(player)?,
                        false => channel.target.write(channel.start, player)?,
                    }
                }
            }
            TweenKind::Jump(jump) => {
                let [x, y] = jump.from;
                jump.start = dvec2(x.unwrap_or(player.get(Field::X)), y.unwrap_or(player.get(Field::Y)));
            }
            _ => {}
        }
        if self.duration == 0.0 { self.advance_by(0.0, player) } else { Ok(()) }
    }

    pub(super) fn advance_by(&mut self, seconds: f64, player: &mut Player) -> Result<(), Interrupted> {
        // The tolerance makes branches whose ends differ only by rounding end at the same boundary.
        let ends = seconds >= self.remaining() - 1e-9;
        self.elapsed = if ends { self.duration } else { self.elapsed + seconds };
        let t = if ends { 1.0 } else { self.elapsed / self.duration };
        let progress = match self.easing {
            Easing::Named(ease) => ease.at(t),
            Easing::Script(callback) => player.ease(callback, t)?,
        };
        let delta = progress - std::mem::replace(&mut self.progress, progress);
        let position = match &self.tween_kind {
            TweenKind::To(channels) => {
                return channels
                    .iter()
                    .try_for_each(|c| c.target.write(lerp(c.start, c.end, progress), player));
            }
            TweenKind::By(channels) => {
                return channels
                    .iter()
                    .try_for_each(|c| c.target.write(c.target.read(player)? + c.end * delta, player));
            }
            TweenKind::Jump(jump) => jump.at(progress),
            TweenKind::Bezier(points) => bezier(points, progress),
            TweenKind::Spline(spline) => spline.at(progress),
        };
        (0..2).filter(|axis| self.drives_axes[*axis]).for_each(|axis| player.set(AXES[axis], position[axis]));
        Ok(())
    }

    pub(super) fn prefetch(&self) {
        if let TweenKind::To(channels) | TweenKind::By(channels) = &self.tween_kind {
            std::hint::black_box(channels.last().map(|channel| channel.end));
        }
    }

    /// The tween as a `FastPath`, if it is a `to` or a `by` with a built-in ease and at most two fields, both built
    /// in.
    pub fn fast_path(&self) -> Option<FastPath> {
        let (Easing::Named(ease), TweenKind::To(channels) | TweenKind::By(channels)) =
            (self.easing, &self.tween_kind)
        else {
            return None;
        };
        let additive = matches!(self.tween_kind, TweenKind::By(_));
        let mut fast_path =
            FastPath { ease, additive, elapsed: self.elapsed, ..FastPath::waiting(self.duration) };
        for (index, channel) in channels.iter().enumerate() {
            let Target::Field(field) = channel.target else { return None };
            *fast_path.fields.get_mut(index)? = Some(field);
            fast_path.starts[index] = if additive { self.progress } else { channel.start };
            fast_path.deltas[index] = if additive { channel.end } else { channel.end - channel.start };
        }
        if !additive && channels.len() == 1 {
            // Writing one field twice is quicker than a branch that cannot be predicted.
            (fast_path.fields, fast_path.starts, fast_path.deltas) =
                ([fast_path.fields[0]; 2], [fast_path.starts[0]; 2], [fast_path.deltas[0]; 2]);
        }
        Some(fast_path)
    }

    /// Copies the progress back from the `FastPath` that was made from this tween.
    pub fn resume_from(&mut self, fast_path: &FastPath) {
        self.elapsed = fast_path.elapsed;
        if fast_path.additive {
            self.progress = fast_path.starts[0];
        }
    }

    /// Copies the elapsed time and the start values from the version that a reload replaces. Returns false if the
    /// two are incompatible.
    pub(super) fn adopt_progress(&mut self, old: &Tween) -> bool {
        // If the new duration has passed already, a sliver of time is left so that the end value is still written.
        (self.elapsed, self.progress) = (old.elapsed.min(self.duration - 1e-7).max(0.0), old.progress);
        let fits = match (&mut self.tween_kind, &old.tween_kind) {
            (TweenKind::To(new), TweenKind::To(old)) => {
                new.iter_mut().filter(|new| new.reads_start).all(|new| {
                    old.iter().find(|old| old.target == new.target).map(|old| new.start = old.start).is_some()
                })
            }
            (TweenKind::Jump(new), TweenKind::Jump(old)) => {
                new.start = dvec2(new.from[0].unwrap_or(old.start.x), new.from[1].unwrap_or(old.start.y));
                true
            }
            (new, old) => std::mem::discriminant(new) == std::mem::discriminant(old),
        };
        fits && self.duration > 0.0
    }

    pub(super) fn describe(&self, elapsed: Option<f64>) -> String {
        let names = |verb: &str, channels: &[Channel]| {
            let name = |channel: &Channel| match channel.target {
                Target::Field(field) => {
                    format!("{} {verb} {}", Field::ALL[field as usize].1, channel.end as f32)
                }
                Target::Script(_) => format!("a field {verb} {}", channel.end as f32),
            };
            if channels.is_empty() {
                "delay".to_owned()
            } else {
                Vec::from_iter(channels.iter().map(name)).join(", ")
            }
        };
        let tween_kind = match &self.tween_kind {
            TweenKind::To(channels) => names("to", channels),
            TweenKind::By(channels) => names("by", channels),
            TweenKind::Jump(_) => "jump".to_owned(),
            TweenKind::Bezier(_) | TweenKind::Spline(_) => "curve".to_owned(),
        };
        format!("{tween_kind}, {:.2} of {:.2} s", elapsed.unwrap_or(self.elapsed), self.duration)
    }

    pub(super) fn add_to_checksum(&self, checksum: &mut Checksum) {
        let curve = match self.easing {
            Easing::Named(ease) => Some(ease.at(0.4)),
            Easing::Script(_) => None,
        };
        checksum.number(self.duration);
        checksum.number(self.elapsed);
        checksum.optional_number(curve);
        if let TweenKind::To(channels) | TweenKind::By(channels) = &self.tween_kind {
            channels
                .iter()
                .flat_map(|channel| [channel.start, channel.end])
                .for_each(|end| checksum.number(end));
        }
    }
}

impl Target {
    fn read(self, player: &mut Player) -> Result<f64, Interrupted> {
        match self {
            Self::Field(field) => Ok(player.get(field)),
            Self::Script(name) => player.read(name),
        }
    }

    fn write(self, value: f64, player: &mut Player) -> Result<(), Interrupted> {
        match self {
            Self::Field(field) => player.set(field, value),
            Self::Script(name) => player.write(name, value)?,
        }
        Ok(())
    }
}

/// The fast path: a compact copy of the only tween that a modifier is playing, stored inline in the schedule's
/// array. Most ticks of most modifiers need only this, and never touch the tree of steps. With no fields, it is a
/// plain wait.
#[derive(Clone, Copy)]
pub struct FastPath {
    pub elapsed: f64,
    pub duration: f64,
    /// The start values or, if `additive`, the progress applied so far.
    starts: [f64; 2],
    deltas: [f64; 2],
    fields: [Option<Field>; 2],
    ease: Ease,
    additive: bool,
}

impl FastPath {
    pub fn waiting(duration: f64) -> Self {
        let (starts, deltas) = ([0.0; 2], [0.0; 2]);
        Self {
            elapsed: 0.0,
            duration,
            starts,
            deltas,
            fields: [None; 2],
            ease: Ease::LINEAR,
            additive: false,
        }
    }

    #[inline]
    pub fn advance_by(&mut self, seconds: f64, slot: Slot, numbers: &mut impl FieldAccess) {
        self.elapsed += seconds;
        if self.fields[0].is_none() {
            return;
        }
        let progress = self.ease.at(self.elapsed / self.duration);
        for index in 0..2 {
            let Some(field) = self.fields[index] else { break };
            let value = match self.additive {
                true => {
                    let delta = progress - std::mem::replace(&mut self.starts[index], progress);
                    numbers.get(slot, field) + self.deltas[index] * delta
                }
                false => self.starts[index] + self.deltas[index] * progress,
            };
            numbers.set(slot, field, value);
        }
    }
}

/// Linear interpolation that returns exactly `end` at a progress of 1.
fn lerp(start: f64, end: f64, progress: f64) -> f64 {
    if progress == 1.0 { end } else { start + (end - start) * progress }
}

impl Jump {
    fn at(&self, progress: f64) -> DVec2 {
        let [x, y] =
            [0, 1].map(|axis| lerp(self.start[axis], self.to[axis].unwrap_or(self.start[axis]), progress));
        // An ease that overshoots slides along the ground; it does not start another arc.
        let arc = (progress.clamp(0.0, 1.0) * self.jumps).fract();
        dvec2(x, y - 4.0 * self.height * arc * (1.0 - arc))
    }
}

/// De Casteljau's algorithm, for up to four control points.
fn bezier(points: &[DVec2], t: f64) -> DVec2 {
    let mut level = [DVec2::ZERO; 4];
    level[..points.len()].copy_from_slice(points);
    for count in (1..points.len()).rev() {
        for index in 0..count {
            level[index] = level[index] * (1.0 - t) + level[index + 1] * t;
        }
    }
    level[0]
}

impl Spline {
    /// A cardinal spline, in which each span takes an equal fraction of the progress.
    fn at(&self, progress: f64) -> DVec2 {
        let last = self.points.len() - 1;
        let along = progress * last as f64;
        let span = (along as usize).min(last - 1);
        let (t, from, to) = (along - span as f64, self.points[span], self.points[span + 1]);
        if !(0.0..1.0).contains(&t) {
            // An ease that overshoots extrapolates in a straight line.
            return from * (1.0 - t) + to * t;
        }
        // A Hermite span is a Bezier curve with its handles a third of the way along the tangents.
        let handle = |index: usize| {
            (self.points[(index + 1).min(last)] - self.points[index.saturating_sub(1)]) * (1.0 - self.tension)
                / 6.0
        };
        bezier(&[from, from + handle(span), to - handle(span + 1), to], t)
    }
}
