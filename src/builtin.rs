//! The classic patterns of the `patterns` folder, built into the library.

use crate::pattern::Pattern;

macro_rules! files {
    ($($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!("../patterns/", $name, ".rle")))),*]
    };
}

/// Still lifes, oscillators, spaceships, guns, methuselahs, and patterns that grow as they move.
const FILES: &[(&str, &str)] = files![
    "block",
    "beehive",
    "loaf",
    "boat",
    "eater",
    "blinker",
    "toad",
    "beacon",
    "pulsar",
    "galaxy",
    "pentadecathlon",
    "queen-bee",
    "glider",
    "lwss",
    "mwss",
    "hwss",
    "loafer",
    "weekender",
    "copperhead",
    "sir-robin",
    "gun",
    "simkin-gun",
    "r-pentomino",
    "pi-heptomino",
    "diehard",
    "acorn",
    "rabbits",
    "lidka",
    "puffer-train",
    "blinker-puffer",
    "switch-engine",
    "space-rake",
    "max",
    "replicator"
];

impl Pattern {
    /// A classic pattern by its short name, such as `gun` or `acorn`, with the default options.
    ///
    /// ```
    /// let acorn = hashlife::Pattern::builtin("acorn").unwrap();
    /// assert_eq!(acorn.author(), Some("Charles Corderman"));
    /// ```
    pub fn builtin(name: &str) -> Option<Self> {
        Self::builtins().find(|&(known, _)| known == name)?.1.parse().ok()
    }

    /// The short name and the RLE text of each built-in pattern.
    ///
    /// ```
    /// assert!(hashlife::Pattern::builtins().any(|(name, rle)| name == "glider" && rle.contains("3o")));
    /// ```
    pub fn builtins() -> impl Iterator<Item = (&'static str, &'static str)> {
        FILES.iter().copied()
    }
}
