//! Velocity from acceleration, then position from velocity (semi-implicit Euler).

use super::{Field, World, flag};

/// What changes, and at what rate, in the order applied.
const RATES: [(Field, Field); 5] = [
    (Field::VelocityX, Field::AccelerationX),
    (Field::VelocityY, Field::AccelerationY),
    (Field::X, Field::VelocityX),
    (Field::Y, Field::VelocityY),
    (Field::Rotation, Field::AngularVelocity),
];

impl World {
    pub fn integrate(&mut self, dt: f64) {
        let flags = self.tree.flags();
        for (value, rate) in RATES {
            if !self.numbers.was_written(rate) {
                continue;
            }
            let exempt =
                if matches!(value, Field::X | Field::Y | Field::Rotation) { flag::SIMULATED } else { 0 };
            let (values, rates) = self.numbers.column_pair(value, rate, flags.len());
            for ((value, rate), flags) in values.iter_mut().zip(rates).zip(&flags[1..]) {
                let moves = flags & (flag::ACTIVE | exempt) == flag::ACTIVE && *rate != 0.0;
                *value = if moves { *value + rate * dt } else { *value };
            }
        }
    }
}
