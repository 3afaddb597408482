//! The library through its public face.

mod algebra;
mod analysis;
mod archives;
mod breeders;
mod census;
#[cfg(feature = "report")]
mod census_files;
mod circuits;
mod collisions;
mod debris;
mod drawings;
mod engine;
mod families;
#[cfg(feature = "picture")]
mod figures;
mod formats;
mod growth;
mod history;
mod infobox;
mod labels;
mod layers;
mod long_range;
mod mutation;
mod objects;
mod packs;
mod pictures;
mod rewinding;
mod rule_files;
mod rules;
mod saved_rules;
mod search;
mod sets;
mod states;
mod strategies;
mod tables;
mod workspace;

use hashlife::{Control, LoadOptions, Natural, Oracle, Pattern, Resources, Universe};
use proptest::test_runner::{Config, RngSeed};

fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(1970),
        failure_persistence: None,
        max_shrink_iters: 200,
        ..Config::default()
    }
}

fn n(text: &str) -> Natural {
    text.parse().unwrap()
}

fn advanced(pattern: &Pattern, generations: &Natural) -> Pattern {
    let mut universe = Universe::new(pattern.try_clone().unwrap());
    universe.advance(generations).unwrap();
    universe.pattern().try_clone().unwrap()
}

fn by_oracle(pattern: &Pattern, generations: u64) -> Pattern {
    let mut oracle = Oracle::new(pattern).unwrap();
    oracle.advance(generations, &Control::new()).unwrap();
    oracle.pattern().unwrap()
}

fn soup(seed: u64, side: u64, rule: &str, resources: Resources) -> Pattern {
    let options = LoadOptions::default().with_rule(rule.parse().unwrap()).with_resources(resources);
    Pattern::soup(&seed.to_string(), side, side, 0.5, &options).unwrap()
}

/// Some RLE bodies or built-in patterns, each at a position, as one pattern in Life.
fn scene(parts: &[(&str, i64, i64)]) -> Pattern {
    let cells = parts.iter().flat_map(|&(part, dx, dy)| {
        let pattern = Pattern::builtin(part).unwrap_or_else(|| part.parse().unwrap());
        pattern.cells(10_000).unwrap().into_iter().map(move |(x, y)| (x + dx, y + dy))
    });
    Pattern::from_cells(cells, Default::default(), Default::default()).unwrap()
}

/// A built-in pattern, an apgcode or RLE.
fn named(text: &str) -> Pattern {
    Pattern::from_name(text, &Default::default()).unwrap_or_else(|| text.parse()).unwrap()
}

fn find_rule(text: &str, folders: &[std::path::PathBuf]) -> hashlife::Result<hashlife::Rule> {
    hashlife::Rule::find(text, &folders.iter().fold(Default::default(), hashlife::LoadOptions::with_rule_folder))
}
