//! Catagolue's symmetries: how the 256 bits of a seed's hash are laid out, and copied.
//!
//! The layouts are those of Adam P. Goucher's apgsearch, and must never change. They are given here with each row's first
//! bit on the left, and then mirrored, since apgsearch puts it on the right.

use std::fmt;
use std::str::FromStr;

use sha2::{Digest, Sha256};

use crate::base::Transform::{self, Flip, FlipX, FlipY, Identity, Rccw, Rcw, SwapXy, SwapXyFlip};
use crate::base::{Error, Result, quote};
use crate::rule::Rule;
use crate::tree::store::ones;

const BITS: i64 = 256;

/// Which of the hash's cells are copied.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Source {
    /// All, in rows of this width.
    Rows(i64),
    /// All of the square, with its axes swapped unless the seed starts with `l_`.
    Transposed,
    /// Those of the square that are on its diagonal or above it.
    Triangle,
    /// Those, and upside down in the quadrant above, those on the diagonal or below it.
    BothTriangles,
    /// A larger square of this side, which takes a hash for every 256 cells.
    Large(i64),
}

/// Where the centre lies on the x axis and on the y axis: at cell 0, or 1 if between that and cell -1.
type Centring = (i64, i64);
const CELL: Centring = (0, 0);
const EDGE: Centring = (1, 0);
const CORNER: Centring = (1, 1);

/// The shape and symmetry of a soup, by its name on Catagolue.
///
/// ```
/// use hashlife::SoupSymmetry;
///
/// assert_eq!("d4_+1".parse::<SoupSymmetry>()?.to_string(), "D4_+1");
/// assert_eq!(SoupSymmetry::default().to_string(), "C1");
/// # Ok::<(), hashlife::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct SoupSymmetry {
    name: &'static str,
    source: Source,
    group: &'static [Transform],
    centring: Centring,
    /// How many times each cell is made into four.
    inflations: u8,
}

const C2: &[Transform] = &[Identity, Flip];
const C4: &[Transform] = &[Identity, Rcw, Flip, Rccw];
const D2_ORTHOGONAL: &[Transform] = &[Identity, FlipY];
const D2_DIAGONAL: &[Transform] = &[Identity, SwapXy];
const D4_ORTHOGONAL: &[Transform] = &[Identity, FlipX, FlipY, Flip];
const D4_DIAGONAL: &[Transform] = &[Identity, SwapXy, SwapXyFlip, Flip];
const SQUARE: Source = Source::Rows(16);

const ALL: [SoupSymmetry; 20] = [
    named("C1", SQUARE, &[Identity], CELL),
    named("C2_1", SQUARE, C2, CELL),
    named("C2_2", Source::Transposed, C2, EDGE),
    named("C2_4", SQUARE, C2, CORNER),
    named("C4_1", SQUARE, C4, CELL),
    named("C4_4", SQUARE, C4, CORNER),
    named("D2_+1", SQUARE, D2_ORTHOGONAL, CELL),
    named("D2_+2", SQUARE, D2_ORTHOGONAL, CORNER),
    named("D2_x", Source::Triangle, D2_DIAGONAL, CELL),
    named("D4_+1", SQUARE, D4_ORTHOGONAL, CELL),
    named("D4_+2", SQUARE, D4_ORTHOGONAL, EDGE),
    named("D4_+4", SQUARE, D4_ORTHOGONAL, CORNER),
    named("D4_x1", Source::BothTriangles, D4_DIAGONAL, CELL),
    named("D4_x4", Source::BothTriangles, D4_DIAGONAL, CORNER),
    named("D8_1", Source::Triangle, &Transform::ALL, CELL),
    named("D8_4", Source::Triangle, &Transform::ALL, CORNER),
    named("8x32", Source::Rows(32), &[Identity], CELL),
    named("4x64", Source::Rows(64), &[Identity], CELL),
    named("2x128", Source::Rows(128), &[Identity], CELL),
    named("1x256", Source::Rows(BITS), &[Identity], CELL),
];

/// Mateon1 devised these.
const LARGE: [SoupSymmetry; 5] = [
    named("Mateon1_32x32_Test", Source::Large(32), &[Identity], CELL),
    named("Mateon1_64x64_Test", Source::Large(64), &[Identity], CELL),
    named("Mateon1_128x128_Test", Source::Large(128), &[Identity], CELL),
    named("Mateon1_256x256_Test", Source::Large(256), &[Identity], CELL),
    named("Mateon1_512x512_Test", Source::Large(512), &[Identity], CELL),
];

/// No soup is inflated past this many cells.
const MOST_CELLS: i64 = 512 * 512;

const fn named(name: &'static str, source: Source, group: &'static [Transform], centring: Centring) -> SoupSymmetry {
    SoupSymmetry { name, source, group, centring, inflations: 0 }
}

/// What a transform looks like in a left-right mirror.
fn in_mirror(transform: Transform) -> Transform {
    match transform {
        Rcw => Rccw,
        Rccw => Rcw,
        SwapXy => SwapXyFlip,
        SwapXyFlip => SwapXy,
        other => other,
    }
}

impl SoupSymmetry {
    /// Every one that has 256 random cells and is not inflated, with C1 first. A name may also be that of a larger
    /// square, such as `Mateon1_64x64_Test`, and each `i` before a name doubles the size of every cell.
    pub fn all() -> impl Iterator<Item = Self> {
        ALL.into_iter()
    }

    /// Fails if the rule would not keep a soup symmetric.
    pub(crate) fn check_kept_by(self, rule: &Rule) -> Result<()> {
        let is_kept = |symmetry: &Self| symmetry.group.iter().all(|&transform| rule.has_symmetry(in_mirror(transform)));
        if is_kept(&self) {
            return Ok(());
        }
        let kept = Vec::from_iter(Self::all().filter(is_kept).map(|symmetry| symmetry.name)).join(", ");
        Err(Error::invalid(format!("the rule {rule} lacks the symmetry {self}; it allows {kept}")))
    }

    /// How many copies it makes of each cell.
    pub(crate) fn order(self) -> usize {
        self.group.len()
    }

    /// The width and height of the random cells.
    fn size(self) -> [i64; 2] {
        match self.source {
            Source::Rows(width) => [width, BITS / width],
            Source::Large(side) => [side; 2],
            _ => [BITS.isqrt(); 2],
        }
    }

    /// The first cell and the size of the box that its soups fill, before they are inflated.
    fn frame(self) -> ([i64; 2], [i64; 2]) {
        let [width, height] = self.size();
        let copies = [(0, 0), (width - 1, height - 1)].into_iter().flat_map(|corner| self.copies(corner));
        let (left, top) = copies.fold((0, 0), |(left, top), (x, y)| (left.min(x), top.min(y)));
        ([left, top], [width - left, height - top])
    }

    /// The width and height of the box that its soups fill.
    pub(crate) fn extent(self) -> [i64; 2] {
        self.frame().1.map(|side| side << self.inflations)
    }

    /// Visits each cell of a seed's soup once, measured from the corner of that box.
    pub(crate) fn lay_out(self, seed: &str, mut visit: impl FnMut(i64, i64)) {
        let (([left, top], [width, _]), side) = (self.frame(), 1 << self.inflations);
        let mut place = |(x, y): (i64, i64)| match (width - 1 - (x - left), y - top) {
            (x, y) if side == 1 => visit(x, y),
            (x, y) => (0..side * side).for_each(|part| visit(x * side + part % side, y * side + part / side)),
        };
        if self.order() == 1 {
            return self.for_each_random_cell(seed, place);
        }
        let (mut rows, is_transposed) = ([0u32; 32], self.source == Source::Transposed && !seed.starts_with("l_"));
        let mut copy = |cell| self.copies(cell).for_each(|(x, y)| rows[(y - top) as usize % 32] |= 1 << (x - left));
        self.for_each_random_cell(seed, |(x, y)| {
            if x >= y || !matches!(self.source, Source::Triangle | Source::BothTriangles) {
                copy(if is_transposed { (y, x) } else { (x, y) });
            }
            if x <= y && self.source == Source::BothTriangles {
                copy(self.image(FlipY, (x, y)));
            }
        });
        (top..).zip(rows).for_each(|(y, row)| ones(row).for_each(|x| place((left + x as i64, y))));
    }

    fn for_each_random_cell(self, seed: &str, mut visit: impl FnMut((i64, i64))) {
        let [width, height] = self.size();
        for block in 0..width * height / BITS {
            let suffix = if block == 0 { String::new() } else { format!(":{block:03}") };
            let hash: [u8; 32] = Sha256::new().chain_update(seed).chain_update(suffix).finalize().into();
            for (&word, number) in hash.as_chunks::<8>().0.iter().zip(4 * block..) {
                for bit in ones(u64::from_be_bytes(word).reverse_bits()).map(|bit| bit as i64) {
                    let (place, squares) = (64 * number + bit, width / 8);
                    visit(match self.source {
                        // Each word is a square of 8×8, and those go from the other side.
                        Source::Large(_) => {
                            (8 * (squares - 1 - number % squares) + bit % 8, 8 * (number / squares) + bit / 8)
                        }
                        _ => (place & (width - 1), place >> width.ilog2()),
                    });
                }
            }
        }
    }

    fn copies(self, cell: (i64, i64)) -> impl Iterator<Item = (i64, i64)> {
        self.group.iter().map(move |&transform| self.image(transform, cell))
    }

    /// It is worked out in half cells from the centre.
    fn image(self, transform: Transform, (x, y): (i64, i64)) -> (i64, i64) {
        let (x, y) = transform.symmetry().apply(2 * x + self.centring.0, 2 * y + self.centring.1);
        (x >> 1, y >> 1)
    }
}

impl Default for SoupSymmetry {
    fn default() -> Self {
        ALL[0]
    }
}

impl FromStr for SoupSymmetry {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let name = text.trim().trim_start_matches('i');
        let found =
            Self::all().chain(LARGE).find(|symmetry| symmetry.name.eq_ignore_ascii_case(name)).ok_or_else(|| {
                let (names, first, last) =
                    (ALL.map(|symmetry| symmetry.name).join(", "), LARGE[0], LARGE[LARGE.len() - 1]);
                Error::invalid(format!(
                    "{} is not a symmetry of soups; those are {names}, and {first} to {last}",
                    quote(text)
                ))
            })?;
        let inflated = Self { inflations: (text.trim().len() - name.len()).min(16) as u8, ..found };
        match inflated.extent() {
            [width, height] if width * height <= MOST_CELLS => Ok(inflated),
            _ => Err(Error::invalid(format!("{} is inflated past the area of 512×512 cells", quote(text)))),
        }
    }
}

impl fmt::Display for SoupSymmetry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", "i".repeat(self.inflations.into()), self.name)
    }
}

impl fmt::Debug for SoupSymmetry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
