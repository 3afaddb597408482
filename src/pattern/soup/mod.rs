//! Random patterns that depend on their seed alone.

mod symmetry;

use sha2::{Digest, Sha256};

use super::Pattern;
use super::format::LoadOptions;
use crate::base::{Error, Result};
pub use symmetry::SoupSymmetry;

const MAX_CELLS: u64 = 1 << 32;

/// The SHA-256 of the seed, then of the seed with `:1`, `:2` and so on after it. This stream and
/// its use below must never change: a seed gives the same soup in every release.
fn bytes(seed: &str) -> impl Iterator<Item = u8> {
    (0u64..).flat_map(move |block| {
        let suffix = if block == 0 { String::new() } else { format!(":{block}") };
        <[u8; 32]>::from(Sha256::new().chain_update(seed).chain_update(suffix).finalize())
    })
}

impl Pattern {
    /// A rectangle of at most 2^32 random cells, each alive with probability `density`. It is the
    /// same for the same arguments on every machine and in every release.
    ///
    /// At 16×16 and a density of 0.5, it is Catagolue's C1 soup for that seed.
    ///
    /// ```
    /// use hashlife::Pattern;
    ///
    /// let soup = |seed| Pattern::soup(seed, 16, 16, 0.5, &Default::default());
    /// assert_eq!(soup("abc")?, soup("abc")?);
    /// assert_eq!(soup("abc")?.population(), 120.into());
    /// # Ok::<(), hashlife::Error>(())
    /// ```
    pub fn soup(seed: &str, width: u64, height: u64, density: f64, options: &LoadOptions) -> Result<Self> {
        if !(0.0..=1.0).contains(&density) {
            return Err(Error::invalid(format!("the density {density} is not between 0 and 1")));
        }
        if width == 0 || height == 0 || width.saturating_mul(height) > MAX_CELLS {
            return Err(Error::invalid(format!("a soup has from 1 to 2^32 cells, not {width}x{height}")));
        }
        let comment = format!("A {width}x{height} soup of density {density}, from the seed {seed}");
        if (width, height, density) == (16, 16, 0.5) {
            let mut soup = Self::symmetric_soup(seed, SoupSymmetry::default(), options)?;
            soup.set_comments([comment]);
            return Ok(soup);
        }
        let (mut bytes, threshold) = (bytes(seed), (density * 65_536.0).round() as u32);
        let mut next = || bytes.next().unwrap_or(0);
        // A density of one half takes a bit a cell, the highest first, and starts each row on a new
        // byte. Any other takes two bytes a cell, as a fraction to compare with the density.
        let mut eight_cells = |cells: u64| match density {
            0.5 => u64::from(next().reverse_bits()) & ((1 << cells) - 1),
            _ => (0..cells).map(|x| u64::from(u32::from(u16::from_be_bytes([next(), next()])) < threshold) << x).sum(),
        };
        let mut soup = Self::painted(width as i64, height as i64, options, |canvas, _| {
            let mut places = (0..height).flat_map(|y| (0..width).step_by(8).map(move |x| (x, y)));
            places.try_for_each(|(x, y)| {
                // Small soups are never stopped.
                if x.is_multiple_of(1 << 16) && (x > 0 || y % 64 == 63) {
                    options.control.check()?;
                }
                canvas.paint(x.into(), y.into(), eight_cells((width - x).min(8)))
            })
        })?;
        soup.set_comments([comment]);
        Ok(soup)
    }

    /// Catagolue's soup for a seed and a symmetry. It fails if the rule lacks that symmetry.
    ///
    /// ```
    /// use hashlife::Pattern;
    ///
    /// let soup = Pattern::symmetric_soup("abc", "C4_4".parse()?, &Default::default())?;
    /// assert_eq!(soup.population(), 480.into());
    /// # Ok::<(), hashlife::Error>(())
    /// ```
    pub fn symmetric_soup(seed: &str, symmetry: SoupSymmetry, options: &LoadOptions) -> Result<Self> {
        let mut cells = Vec::new();
        symmetry.lay_out(seed, |x, y| cells.push((x, y)));
        let [width, height] = symmetry.extent();
        let mut soup = Self::painted(width, height, options, |canvas, _| {
            cells.iter().try_for_each(|&(x, y)| canvas.paint(x.into(), y.into(), 1))
        })?;
        symmetry.check_kept_by(soup.rule())?;
        soup.set_comments([format!("A soup of the symmetry {symmetry}, from the seed {seed}")]);
        Ok(soup)
    }
}
