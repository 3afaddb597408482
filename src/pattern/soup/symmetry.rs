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

const fn named(name: &'static str, source: Source, group: &'static [Transform], centring: Centring) -> SoupSymmetry {
    SoupSymmetry { name, source, group, centring }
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
    /// Every one, with C1 first.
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

    /// That of the hash's own rows.
    fn width(self) -> i64 {
        if let Source::Rows(width) = self.source { width } else { BITS.isqrt() }
    }

    /// The first cell and the size of the box that its soups fill.
    pub(super) fn extent(self) -> ([i64; 2], [i64; 2]) {
        let corners = [(0, 0), (self.width() - 1, BITS / self.width() - 1)];
        let copies = corners.into_iter().flat_map(|corner| self.copies(corner));
        let (left, top) = copies.fold((0, 0), |(left, top), (x, y)| (left.min(x), top.min(y)));
        ([left, top], [self.width() - left, BITS / self.width() - top])
    }

    /// Sets `cells` to those of a seed's soup, each listed once.
    pub(crate) fn lay_out(self, seed: &str, cells: &mut Vec<(i64, i64)>) {
        self.lay_out_unmirrored(seed, cells);
        let ([left, _], [width, _]) = self.extent();
        cells.iter_mut().for_each(|(x, _)| *x = 2 * left + width - 1 - *x);
    }

    fn lay_out_unmirrored(self, seed: &str, cells: &mut Vec<(i64, i64)>) {
        cells.clear();
        let width = self.width();
        let hash: [u8; 32] = Sha256::digest(seed).into();
        for (word, start) in hash.as_chunks::<8>().0.iter().zip((0..BITS).step_by(64)) {
            let places = ones(u64::from_be_bytes(*word).reverse_bits()).map(|bit| start + bit as i64);
            cells.extend(places.map(|place| (place & (width - 1), place >> width.ilog2())));
        }
        if self.group.len() == 1 {
            return;
        }
        let (hashed, is_transposed) =
            (std::mem::take(cells), self.source == Source::Transposed && !seed.starts_with("l_"));
        for (x, y) in hashed {
            let is_triangular = matches!(self.source, Source::Triangle | Source::BothTriangles);
            if x >= y || !is_triangular {
                cells.extend(self.copies(if is_transposed { (y, x) } else { (x, y) }));
            }
            if x <= y && self.source == Source::BothTriangles {
                cells.extend(self.copies(self.image(FlipY, (x, y))));
            }
        }
        cells.sort_unstable();
        cells.dedup();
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
        Self::all().find(|symmetry| symmetry.name.eq_ignore_ascii_case(text.trim())).ok_or_else(|| {
            let names = ALL.map(|symmetry| symmetry.name).join(", ");
            Error::invalid(format!("{} is not a symmetry of soups; those are {names}", quote(text)))
        })
    }
}

impl fmt::Display for SoupSymmetry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}

impl fmt::Debug for SoupSymmetry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
