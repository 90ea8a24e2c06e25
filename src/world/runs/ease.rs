//! The easing curves. Each family is one `in` curve, from which `out` and `in_out` follow.

use std::f64::consts::{FRAC_PI_2, TAU};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ease {
    family: Family,
    ends: EaseMode,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Family {
    Linear,
    Quad,
    Cubic,
    Quart,
    Quint,
    Sine,
    Circular,
    Exponential,
    Back,
    Elastic,
    Bounce,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum EaseMode {
    In,
    Out,
    InOut,
}

const FAMILIES: [(&str, Family); 11] = [
    ("quad", Family::Quad),
    ("cubic", Family::Cubic),
    ("quart", Family::Quart),
    ("quint", Family::Quint),
    ("strong", Family::Quint),
    ("sine", Family::Sine),
    ("circular", Family::Circular),
    ("exponential", Family::Exponential),
    ("back", Family::Back),
    ("elastic", Family::Elastic),
    ("bounce", Family::Bounce),
];
const MODES: [(&str, EaseMode); 3] =
    [("in", EaseMode::In), ("out", EaseMode::Out), ("in_out", EaseMode::InOut)];

impl Ease {
    pub const LINEAR: Self = Self { family: Family::Linear, ends: EaseMode::In };

    /// In the order of `from_index`.
    pub fn names() -> impl Iterator<Item = String> {
        let eased = FAMILIES.iter().flat_map(|(family, _)| MODES.map(|(ends, _)| format!("{family}_{ends}")));
        std::iter::once("linear".to_owned()).chain(eased)
    }

    pub fn from_index(index: usize) -> Option<Self> {
        let Some(index) = index.checked_sub(1) else { return Some(Self::LINEAR) };
        Some(Self { family: FAMILIES.get(index / MODES.len())?.1, ends: MODES[index % MODES.len()].1 })
    }

    /// Exactly 0 at 0 and below, and exactly 1 at 1 and above.
    #[inline]
    pub fn at(self, t: f64) -> f64 {
        if t <= 0.0 {
            return 0.0;
        }
        if t >= 1.0 {
            return 1.0;
        }
        let (input, offset, gain) = match self.ends {
            EaseMode::In => (t, 0.0, 1.0),
            EaseMode::Out => (1.0 - t, 1.0, -1.0),
            EaseMode::InOut if t < 0.5 => (2.0 * t, 0.0, 0.5),
            EaseMode::InOut => (2.0 - 2.0 * t, 1.0, -0.5),
        };
        offset + gain * self.family.ease_in(input)
    }
}

impl Family {
    #[inline]
    fn ease_in(self, t: f64) -> f64 {
        /// Makes `back` overshoot by a tenth.
        const OVERSHOOT: f64 = 1.70158;
        const ELASTIC_PERIOD: f64 = 0.3;
        match self {
            Self::Linear => t,
            Self::Quad => t * t,
            Self::Cubic => t * t * t,
            Self::Quart => t * t * t * t,
            Self::Quint => t * t * t * t * t,
            Self::Sine => 1.0 - libm::cos(t * FRAC_PI_2),
            Self::Circular => 1.0 - (1.0 - t * t).sqrt(),
            Self::Exponential => libm::exp2(10.0 * (t - 1.0)),
            Self::Back => t * t * (t + OVERSHOOT * (t - 1.0)),
            Self::Elastic => libm::exp2(10.0 * (t - 1.0)) * libm::cos((t - 1.0) * TAU / ELASTIC_PERIOD),
            Self::Bounce => bounce_height(1.0 - t),
        }
    }
}

/// The height of a ball dropped from 1 that keeps half its speed at each of three bounces.
fn bounce_height(t: f64) -> f64 {
    // For each arc: the time of its peak and the duration of its fall, in units of the first fall's duration.
    const ARCS: [(f64, f64); 4] = [(0.0, 1.0), (1.5, 0.5), (2.25, 0.25), (2.625, 0.125)];
    let time = t * 2.75;
    let (peak, fall) = ARCS.into_iter().find(|(peak, fall)| time < peak + fall).unwrap_or(ARCS[3]);
    fall * fall - (time - peak) * (time - peak)
}
