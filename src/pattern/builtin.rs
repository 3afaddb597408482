//! The classic patterns of the `patterns` folder, built into the library.

use super::Pattern;
use super::format::LoadOptions;
use super::format::apgcode_prefix::is_apgcode;
use crate::base::Result;

macro_rules! files {
    ($($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!("../../patterns/", $name, ".rle")))),*]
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
    "block-laying-switch-engine",
    "space-rake",
    "max",
    "replicator"
];

impl Pattern {
    /// The pattern that an apgcode or a built-in name stands for, or `None` if the text is neither. In a name,
    /// case, spaces, hyphens and underscores do not count.
    ///
    /// ```
    /// use hashlife::Pattern;
    ///
    /// let named = |name| Pattern::from_name(name, &Default::default());
    /// assert_eq!(named("R Pentomino").transpose()?, Pattern::builtin("r-pentomino"));
    /// assert_eq!(named("xs4_33").transpose()?, Pattern::builtin("block"));
    /// assert!(named("3o!").is_none());
    /// # Ok::<(), hashlife::Error>(())
    /// ```
    pub fn from_name(name: &str, options: &LoadOptions) -> Option<Result<Self>> {
        fn letters(name: &str) -> impl Iterator<Item = char> {
            name.chars().filter(|character| !"-_ ".contains(*character)).map(|letter| letter.to_ascii_lowercase())
        }
        if is_apgcode(name.as_bytes()) {
            return Some(Self::from_apgcode(name, options));
        }
        let (_, text) = Self::builtins().find(|(known, _)| letters(known).eq(letters(name)))?;
        Some(Self::read(text.as_bytes(), options))
    }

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
