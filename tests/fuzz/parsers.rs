//! Feeds the same bytes to every parser. Whatever one accepts must survive a round trip, or run.
#![no_main]

use hashlife::{Format, LoadOptions, Natural, Pattern, Resources, Rule, Universe};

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
    match Rule::read(bytes) {
        Ok(rule) => {
            let cells = (0..30).map(|k| (k % 6, k / 6, (k * k / 3 % rule.states() as i64) as u8));
            let pattern = Pattern::from_states(cells, rule.clone(), Resources::default()).unwrap();
            assert!(Universe::new(pattern).compare(&2.into(), &Default::default()).unwrap().difference.is_none());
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
        let _ = Pattern::from_name(text, &within(8 << 20));
    }
});
