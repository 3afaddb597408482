//! Feeds the same bytes to every parser. Whatever one accepts must survive a round trip.
#![no_main]

use hashlife::{Format, LoadOptions, Natural, Pattern, Resources, Rule};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let within = |memory| LoadOptions::default().with_resources(Resources::default().with_memory(memory));
    match Pattern::read(bytes, &within(8 << 20)) {
        Ok(pattern) => {
            let mut file = Vec::new();
            pattern.write(&mut file, Format::Macrocell).unwrap();
            assert!(Pattern::read(&file[..], &within(256 << 20)).unwrap() == pattern);
        }
        Err(error) => assert!(!error.to_string().contains(char::is_control)),
    }
    if let Ok(text) = str::from_utf8(bytes) {
        if let Ok(rule) = text.parse::<Rule>() {
            assert_eq!(rule.to_string().parse::<Rule>().unwrap(), rule);
        }
        if let Ok(number) = text.parse::<Natural>() {
            assert_eq!(number.to_string().parse::<Natural>().unwrap(), number);
        }
        let _ = Pattern::from_apgcode(text, &within(8 << 20));
    }
});
