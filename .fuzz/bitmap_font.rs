#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| moonstage::fuzzing::bitmap_font(bytes));
