//! The checksum of a game's state, and the hash of a file. Both are unseeded 64-bit XXH3.
//!
//! Recordings store them, so every value is hashed in a fixed encoding that does not depend on compiler or platform.

use std::hash::Hasher;

use twox_hash::XxHash3_64;

/// Stored in each recording; checksums of another version are not compared. Increment it with any change to the
/// encoding in this file, or to what is written into a `Checksum`.
pub const CHECKSUM_VERSION: u32 = 2;

#[derive(Default)]
pub struct Checksum(XxHash3_64);

impl Checksum {
    pub fn integer(&mut self, value: impl Into<u64>) {
        self.0.write(&value.into().to_le_bytes());
    }

    /// All NaNs hash alike, because their bit patterns differ between processors.
    pub fn number(&mut self, value: f64) {
        self.integer(if value.is_nan() { u64::MAX } else { value.to_bits() });
    }

    pub fn optional_number(&mut self, value: Option<f64>) {
        self.integer(value.is_some());
        value.into_iter().for_each(|value| self.number(value));
    }

    pub fn text(&mut self, text: impl AsRef<[u8]>) {
        self.integer(text.as_ref().len() as u64);
        self.0.write(text.as_ref());
    }

    pub fn finish(&self) -> u64 {
        self.0.finish()
    }
}

pub fn digest_of(bytes: &[u8]) -> u64 {
    XxHash3_64::oneshot(bytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_are_hashed_as_the_manual_lays_them_out() {
        assert_eq!(digest_of(b""), 0x2d06_8005_38d3_94c2, "the value that XXH3 publishes");
        let mut checksum = Checksum::default();
        checksum.text("ab");
        checksum.number(1.0);
        checksum.optional_number(Some(-f64::NAN));
        let bytes =
            b"\x02\0\0\0\0\0\0\0ab\0\0\0\0\0\0\xf0\x3f\x01\0\0\0\0\0\0\0\xff\xff\xff\xff\xff\xff\xff\xff";
        assert_eq!(checksum.finish(), digest_of(bytes));
    }
}
