//! The names of the common objects and engines of Conway's Life, as LifeWiki and Catagolue give them.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

/// Each apgcode with its name.
pub(crate) fn all() -> impl Iterator<Item = (&'static str, &'static str)> {
    include_str!("names.tsv").lines().filter_map(|line| line.split_once('\t'))
}

pub(crate) fn name(apgcode: &str) -> Option<&'static str> {
    static NAMES: LazyLock<FxHashMap<&str, &str>> = LazyLock::new(|| all().collect());
    NAMES.get(apgcode).copied()
}
