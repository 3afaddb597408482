//! What makes two searches parts of one census.

use std::ops::Range;

use crate::base::digits::grouped;
use crate::base::{Error, Result, quote};
use crate::pattern::soup::SoupSymmetry;
use crate::rule::{Rule, Tiling};

/// What Catagolue has in place of a symmetry, for patterns that are not soups.
pub(crate) const OWN_PATTERNS: &str = "stdin";
const LONGEST_SEED: usize = 256;
const MOST_GENERATIONS: u64 = 1 << 40;

/// Which soups a [`Census`](super::Census) is of, and how far each is run.
///
/// ```
/// use hashlife::CensusOptions;
///
/// let options = CensusOptions::default().with_rule("HighLife".parse()?).with_seed("ada_").with_symmetry("D8_1".parse()?);
/// assert_eq!(options.seed_of(12), "ada_12");
/// # Ok::<(), hashlife::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CensusOptions {
    rule: Rule,
    seed: String,
    symmetry: SoupSymmetry,
    has_own_patterns: bool,
    max_generations: u64,
    /// Whether the soups are the mirror images of Catagolue's, as in a file of version 1, and the rule tells them apart.
    pub(crate) is_mirrored: bool,
}

impl Default for CensusOptions {
    /// Life, the seed `k_`, the symmetry C1, and 2^20 generations.
    fn default() -> Self {
        Self {
            rule: Rule::default(),
            seed: "k_".to_owned(),
            symmetry: SoupSymmetry::default(),
            has_own_patterns: false,
            max_generations: 1 << 20,
            is_mirrored: false,
        }
    }
}

impl CensusOptions {
    /// Sets the rule, which has two states or is of Generations or Larger than Life, on the plane or on a torus. Of a rule
    /// with a suffix such as `History`, the live cells run.
    #[must_use]
    pub fn with_rule(self, rule: Rule) -> Self {
        Self { rule: rule.of_live_cells(), ..self }
    }

    /// Sets the text that each soup's seed starts with: at most 256 bytes, and no control character.
    #[must_use]
    pub fn with_seed(self, seed: impl Into<String>) -> Self {
        Self { seed: seed.into(), ..self }
    }

    /// Sets the symmetry, which the rule must have.
    #[must_use]
    pub fn with_symmetry(self, symmetry: SoupSymmetry) -> Self {
        Self { symmetry, ..self }
    }

    /// Makes it a census of [the user's own patterns](super::Census::add_patterns), which are numbered as soups are.
    #[must_use]
    pub fn with_own_patterns(self) -> Self {
        Self { has_own_patterns: true, symmetry: SoupSymmetry::default(), ..self }
    }

    /// Sets the generation, from 1 to 2^40, by about which a soup is proved or else listed as unresolved.
    #[must_use]
    pub fn with_max_generations(self, max_generations: u64) -> Self {
        Self { max_generations, ..self }
    }

    /// The rule.
    pub fn rule(&self) -> &Rule {
        &self.rule
    }

    /// The text that each soup's seed starts with.
    pub fn seed(&self) -> &str {
        &self.seed
    }

    /// The symmetry.
    pub fn symmetry(&self) -> SoupSymmetry {
        self.symmetry
    }

    /// Whether it is of the user's own patterns.
    pub fn has_own_patterns(&self) -> bool {
        self.has_own_patterns
    }

    /// Catagolue's name for its soups.
    pub(crate) fn symmetry_name(&self) -> String {
        if self.has_own_patterns { OWN_PATTERNS.to_owned() } else { self.symmetry.to_string() }
    }

    /// The budget of generations.
    pub fn max_generations(&self) -> u64 {
        self.max_generations
    }

    /// The seed of the soup with this number, for [`Pattern::symmetric_soup`](crate::Pattern::symmetric_soup).
    pub fn seed_of(&self, soup: u64) -> String {
        format!("{}{soup}", self.seed)
    }

    /// Some soups in words for people, such as `k_0 to k_99`.
    pub fn seeds_of(&self, soups: &Range<u64>) -> String {
        match soups.end.saturating_sub(soups.start) {
            0 => "none".to_owned(),
            1 => self.seed_of(soups.start),
            _ => format!("{} to {}", self.seed_of(soups.start), self.seed_of(soups.end - 1)),
        }
    }

    pub(super) fn check(&self) -> Result<()> {
        let rule = &self.rule;
        let [width, height] = self.symmetry.extent();
        let fault = match () {
            () if !rule.has_objects() => {
                format!(
                    "a census needs a rule of two states, of Generations or of Larger than Life, and {rule} has {} states",
                    rule.states()
                )
            }
            () if rule.tiling() == Tiling::Triangular => {
                format!("a census has no soups of triangles, which {rule} needs")
            }
            () if rule.grid().is_some() && rule.torus().is_none() => {
                format!("a census runs on the unbounded plane or on a plain torus, and {rule} is neither")
            }
            () if !self.has_own_patterns && rule.torus().is_some_and(|sides| sides.0 < width || sides.1 < height) => {
                format!("the soups of {} are {width}×{height}, and do not fit on the torus of {rule}", self.symmetry)
            }
            () if self.seed.len() > LONGEST_SEED => format!("the seed is longer than {LONGEST_SEED} bytes"),
            () if self.seed.contains(char::is_control) => {
                format!("the seed {} has a control character", quote(&self.seed))
            }
            () if !(1..=MOST_GENERATIONS).contains(&self.max_generations) => {
                "the budget of a soup is from 1 to 2^40 generations".to_owned()
            }
            () if self.is_mirrored => return Ok(()),
            () => return self.symmetry.check_kept_by(rule),
        };
        Err(Error::invalid(fault))
    }

    fn layout(&self) -> String {
        (if self.is_mirrored { "the mirror image of Catagolue's" } else { "Catagolue's" }).to_owned()
    }

    /// Fails unless a census with the `other` options can be added to one with these.
    pub(super) fn check_same(&self, other: &Self) -> Result<()> {
        let (what, theirs, ours) = match () {
            () if !self.rule.runs_like(&other.rule) => ("rule", other.rule.to_string(), self.rule.to_string()),
            () if self.seed != other.seed => ("seed", quote(&other.seed), quote(&self.seed)),
            () if self.symmetry_name() != other.symmetry_name() => {
                ("symmetry", other.symmetry_name(), self.symmetry_name())
            }
            () if self.max_generations != other.max_generations => {
                ("budget of generations", grouped(other.max_generations), grouped(self.max_generations))
            }
            () if self.is_mirrored != other.is_mirrored => ("layout of soups", other.layout(), self.layout()),
            () => return Ok(()),
        };
        Err(Error::invalid(match theirs == ours {
            true => format!("it has a different {what}, also written {ours}"),
            false => format!("it has a different {what}: {theirs}, not {ours}"),
        }))
    }
}
