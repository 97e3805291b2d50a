#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| scenc::fuzzing::episodes(bytes));
