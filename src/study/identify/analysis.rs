//! The answer to "what is this pattern?".

use std::fmt;

use num_bigint::BigUint;
use num_integer::Integer as _;
use num_traits::One;

use super::formula::PopulationFormula;
use crate::base::{Natural, Rect};
use crate::objects::{Encounter, Motion, Objects};
use crate::pattern::soup::SoupSymmetry;
use crate::rule::Rule;

/// What a pattern turns out to be. It displays as its name in JSON, such as `still_life`.
///
/// ```
/// assert_eq!(hashlife::Kind::StillLife.to_string(), "still_life");
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Kind {
    /// It stops changing.
    StillLife,
    /// It recurs in place.
    Oscillator,
    /// It recurs elsewhere.
    Spaceship,
    /// Nothing is left.
    Dies,
    /// It becomes separate periodic objects that never meet again, some of them moving apart.
    Stabilizes,
    /// A stationary engine emits spaceships.
    Gun,
    /// A moving engine leaves only spaceships.
    Rake,
    /// A moving engine leaves something stationary, or stretches a wick.
    Puffer,
    /// It fills areas that grow for ever: a breeder or a spacefiller.
    Quadratic,
    /// The search ended with no proof.
    #[default]
    Unknown,
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::StillLife => "still_life",
            Self::Oscillator => "oscillator",
            Self::Spaceship => "spaceship",
            Self::Dies => "dies",
            Self::Stabilizes => "stabilizes",
            Self::Gun => "gun",
            Self::Rake => "rake",
            Self::Puffer => "puffer",
            Self::Quadratic => "quadratic",
            Self::Unknown => "unknown",
        })
    }
}

/// A fraction in lowest terms. It displays as `1/6`, or as `2` if it is whole.
///
/// ```
/// use hashlife::{Control, Pattern, Universe};
///
/// let gun = Universe::new(Pattern::builtin("gun").unwrap()).identify(&Control::new())?;
/// assert_eq!(gun.growth.unwrap().to_string(), "1/6");
/// # Ok::<(), hashlife::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fraction {
    /// The part above the line.
    pub numerator: Natural,
    /// The part below, at least 1.
    pub denominator: Natural,
}

impl Fraction {
    pub(crate) fn new((numerator, denominator): (i128, i128)) -> Self {
        Self::of(numerator.unsigned_abs().into(), denominator.unsigned_abs().into())
    }

    pub(crate) fn of(numerator: BigUint, denominator: BigUint) -> Self {
        let divisor = numerator.gcd(&denominator);
        Self { numerator: Natural(numerator / &divisor), denominator: Natural(denominator / divisor) }
    }

    /// As a term such as `5t/48` or `t^2/4`.
    pub(super) fn times_power(&self, power: u32) -> String {
        let unless_one = |sign: &str, n: &BigUint| if n.is_one() { String::new() } else { format!("{sign}{n}") };
        let [above, exponent, below] =
            [unless_one("", &self.numerator.0), unless_one("^", &power.into()), unless_one("/", &self.denominator.0)];
        if power == 0 { self.to_string() } else { format!("{above}t{exponent}{below}") }
    }
}

impl fmt::Display for Fraction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.numerator)?;
        if self.denominator.0.is_one() { Ok(()) } else { write!(f, "/{}", self.denominator) }
    }
}

/// A part of a pattern that makes something for ever.
///
/// ```
/// use hashlife::{Control, Kind, Pattern, Universe};
///
/// let (gun, rake) = (Pattern::builtin("gun").unwrap(), Pattern::builtin("space-rake").unwrap());
/// let both = Universe::new(gun.union(&rake.shifted(&0.into(), &(-500).into())?)?).identify(&Control::new())?;
/// assert_eq!(Vec::from_iter(both.engines.iter().map(|engine| engine.kind)), [Kind::Rake, Kind::Gun]);
/// # Ok::<(), hashlife::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Engine {
    /// A gun, a rake or a puffer.
    pub kind: Kind,
    /// The least period of it and its output, and its displacement.
    pub motion: Motion,
    /// The objects that it leaves in one period, if there are any and they could be named.
    pub emits: Option<Vec<Objects>>,
    /// Whether it takes in what another makes, as where two streams collide.
    pub is_fed: bool,
    /// Whether it lengthens a wick: a line of cells that does not fall into separate objects.
    pub stretches_wick: bool,
    /// The least time after which that is the same in the same place, if that is at most 256 generations.
    pub wick_period: Option<Natural>,
}

/// The population over the time to the power of `degree` tends to `coefficient`. It displays as `t^2/4` or `5t/48`.
///
/// ```
/// use hashlife::{Control, Pattern, Universe};
///
/// let filler = Universe::new(Pattern::builtin("max").unwrap()).identify(&Control::new())?;
/// assert_eq!(filler.growth_law.unwrap().to_string(), "t^2/4");
/// assert!(filler.proved);
/// # Ok::<(), hashlife::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct GrowthLaw {
    /// 1 or 2.
    pub degree: u32,
    /// It is never 0. Where the population beats, it is the first of `by_phase`.
    pub coefficient: Fraction,
    /// Empty, unless the population *beats*, as when all the ships of a stream swell and shrink together. Then the
    /// limit depends on the remainder of the time by the length of this, which has the limit for each remainder.
    pub by_phase: Vec<Fraction>,
}

impl GrowthLaw {
    /// The longest beat that is reported.
    pub(super) const MOST_PHASES: usize = 128;

    /// `limits` has one for each remainder of the time, and may repeat itself.
    pub(crate) fn new(degree: u32, mut limits: Vec<Fraction>) -> Option<Self> {
        let repeats =
            |&beat: &usize| limits.len().is_multiple_of(beat) && limits[beat..] == limits[..limits.len() - beat];
        let beat = (1..=limits.len().min(Self::MOST_PHASES)).find(repeats)?;
        limits.truncate(beat);
        Some(Self { degree, coefficient: limits[0].clone(), by_phase: if beat > 1 { limits } else { Vec::new() } })
    }
}

impl fmt::Display for GrowthLaw {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.coefficient.times_power(self.degree))
    }
}

/// What fills the areas of a breeder or a spacefiller: the last letter of a breeder's class. It displays as its name in JSON.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Filling {
    /// Still lifes, oscillators or an agar.
    Still,
    /// Spaceships.
    Moving,
    /// Some of each.
    Mixed,
}

impl fmt::Display for Filling {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Still => "still",
            Self::Moving => "moving",
            Self::Mixed => "mixed",
        })
    }
}

/// How a population seems to grow. It displays as its name in JSON. See [`Trend`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TrendKind {
    /// As a power of the logarithm of the time.
    Logarithmic,
    /// In proportion to the time.
    Linear,
    /// As its square, like a breeder or a spacefiller.
    Quadratic,
    /// To ever higher peaks, between which it falls to next to nothing.
    Sawtooth,
    /// The same in leaps, as when all the copies of something make more at once.
    Replicator,
}

impl fmt::Display for TrendKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Logarithmic => "logarithmic",
            Self::Linear => "linear",
            Self::Quadratic => "quadratic",
            Self::Sawtooth => "sawtooth",
            Self::Replicator => "replicator",
        })
    }
}

/// What exact populations at distant generations suggest. It is no proof. See [`GrowthLaw`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Trend {
    /// The manner of growth.
    pub kind: TrendKind,
    /// The last generation that was looked at.
    pub checked_to: Natural,
}

/// What a search that ended on [`Kind::Unknown`] has ruled out.
///
/// ```
/// use hashlife::{Control, Pattern, Universe};
///
/// let control = Control::new().with_timeout(std::time::Duration::from_millis(200));
/// let replicator = Universe::new(Pattern::builtin("replicator").unwrap()).identify(&control)?;
/// let searched = replicator.searched.unwrap();
/// println!("generation {} has no period up to {}", searched.generation, searched.max_period);
/// # Ok::<(), hashlife::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Searched {
    /// The state at this generation has no period up to `max_period`, and so no earlier one has.
    pub generation: Natural,
    /// The longest period ruled out.
    pub max_period: Natural,
    /// An estimate: the population was growing as the time to this power.
    pub growth_exponent: Option<f64>,
    /// Whether more memory, and not only more time, would take the search further.
    pub short_of_memory: bool,
}

impl Searched {
    /// The word for [`growth_exponent`](Self::growth_exponent): `none`, `linear`, `quadratic` or `irregular`.
    pub fn growth_kind(&self) -> Option<&'static str> {
        Some(match self.growth_exponent? {
            ..0.1 => "none",
            0.9..1.1 => "linear",
            1.85..2.15 => "quadratic",
            _ => "irregular",
        })
    }
}

/// The cost of a pattern that is made only of ships.
///
/// ```
/// use hashlife::{Control, Pattern, Universe};
///
/// let pair: Pattern = "bo$2bo$3o3$5b3o$5bo$6bo!".parse()?;
/// assert_eq!(Universe::new(pair).identify(&Control::new())?.synthesis.unwrap().gliders, Some(2.into()));
/// # Ok::<(), hashlife::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Synthesis {
    /// The number of ships.
    pub ships: Natural,
    /// The same, if all are gliders.
    pub gliders: Option<Natural>,
}

/// All that [`Universe::identify`](crate::Universe::identify) found. A field is `None` where it does
/// not apply to the kind, or is listed in `omitted`. Times count from the state examined.
///
/// ```
/// use hashlife::{Control, Kind, Pattern, Universe};
///
/// let acorn = Universe::new(Pattern::builtin("acorn").unwrap()).identify(&Control::new())?;
/// assert_eq!((acorn.kind, acorn.proved), (Kind::Stabilizes, true));
/// assert_eq!((acorn.lifespan, acorn.final_population), (Some(5206.into()), Some(633.into())));
/// # Ok::<(), hashlife::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Analysis {
    /// What the pattern is, or becomes.
    pub kind: Kind,
    /// Whether the answer rests on exact comparison alone.
    pub proved: bool,
    /// What was seen, where the answer is not proved.
    pub evidence: Option<String>,
    /// The least period and the displacement, of the whole pattern or of an emitter's engine.
    pub motion: Option<Motion>,
    /// The generations before the whole pattern recurs or dies.
    pub pre_period: Option<Natural>,
    /// The first generation at which the pattern equals its final objects, or its engines with their output and
    /// debris, run backwards.
    pub lifespan: Option<Natural>,
    /// The population at that generation, unless it grows for ever.
    pub final_population: Option<Natural>,
    /// The final objects, the commonest first.
    pub census: Option<Vec<Objects>>,
    /// The whole pattern's name on Catagolue.
    pub apgcode: Option<String>,
    /// The whole pattern's common name, if the rule is Life and it has one.
    pub name: Option<&'static str>,
    /// The mod: the least time after which it recurs, allowing the rule's rotations and reflections.
    pub modulus: Option<Natural>,
    /// The mean of births plus deaths in a generation.
    pub heat: Option<f64>,
    /// The share of an oscillator's cells that change.
    pub volatility: Option<f64>,
    /// The share that change with its full period.
    pub strict_volatility: Option<f64>,
    /// The cells of an oscillator that are always alive.
    pub stator: Option<Natural>,
    /// Those that change.
    pub rotor: Option<Natural>,
    /// The heat over the rotor.
    pub temperature: Option<f64>,
    /// Each least period that some of those cells have, rising, with their number.
    pub cell_periods: Option<Vec<(u64, u64)>>,
    /// The isotropic rule with the fewest births and survivals in which every phase runs the same.
    pub min_rule: Option<Rule>,
    /// That with the most.
    pub max_rule: Option<Rule>,
    /// The symmetry that each phase has, on the square grid.
    pub symmetry: Option<SoupSymmetry>,
    /// The least population over all phases.
    pub min_population: Option<Natural>,
    /// The greatest.
    pub max_population: Option<Natural>,
    /// The box around all phases of the first period.
    pub envelope: Option<Rect>,
    /// The cells that an emitter gains in a generation, on average.
    pub growth: Option<Fraction>,
    /// What an emitter leaves in one period.
    pub emits: Option<Vec<Objects>>,
    /// The objects of an emitter that are neither an engine nor its periodic output, the commonest first.
    pub debris: Option<Vec<Objects>>,
    /// The engines of an emitter that is proved. The first is the one that `kind`, `motion` and `emits` are about.
    pub engines: Vec<Engine>,
    /// The leading term of the population. It is proved unless there is a `trend`.
    pub growth_law: Option<GrowthLaw>,
    /// The exact population, where growth is proved.
    pub population_formula: Option<PopulationFormula>,
    /// Under quadratic growth, the velocities of the corners of the areas that it fills, each in lowest terms.
    pub corners: Vec<Motion>,
    /// What a sample of those areas holds.
    pub filling: Option<Filling>,
    /// How the population seems to grow, where that is not proved.
    pub trend: Option<Trend>,
    /// What the pattern costs, if it is made only of ships that are proved to come from any distance without meeting.
    pub synthesis: Option<Synthesis>,
    /// Two that would have met on their way, if it is made only of ships that cannot.
    pub not_rewindable: Option<Encounter>,
    /// How far a search that found nothing went.
    pub searched: Option<Searched>,
    /// The JSON keys of what was left out, because it would have cost far more than the search or
    /// has no meaning on a bounded grid or with many states.
    pub omitted: Vec<&'static str>,
}
