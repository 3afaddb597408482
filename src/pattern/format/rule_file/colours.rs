//! The `@COLORS` section. As in Golly, what it cannot use is passed over, since no result depends on it.

use super::Sections;
use crate::base::Result;
use crate::rule::{Rgb, gradient};

/// The numbers with which each line starts.
pub(super) fn read(sections: &mut Sections<'_, '_>) -> Result<Vec<Vec<u8>>> {
    let mut lines = Vec::new();
    while let Some(line) = sections.line()? {
        // The lines of an old `.colors` file start with `color=` or `gradient=`.
        let words = line.rsplit('=').next().unwrap_or_default().split([' ', ',']).filter(|word| !word.is_empty());
        lines.extend(
            Some(words.map_while(|word| word.parse().ok()).take(6).collect::<Vec<_>>())
                .filter(|numbers| numbers.len() >= 4),
        );
    }
    Ok(lines)
}

/// A line gives a state and its colour, or two colours between which all states but 0 are spread.
pub(super) fn by_state(lines: &[Vec<u8>], states: usize) -> Vec<Option<Rgb>> {
    let mut colours = vec![None; states];
    for line in lines {
        match line[..] {
            [r, g, b, last_r, last_g, last_b] => {
                let ends = [[r, g, b], [last_r, last_g, last_b]];
                colours[1..]
                    .iter_mut()
                    .zip(0..)
                    .for_each(|(colour, step)| *colour = Some(gradient(ends, step, states - 2)));
            }
            [state, r, g, b, ..] if usize::from(state) < states => colours[usize::from(state)] = Some([r, g, b]),
            _ => {}
        }
    }
    colours
}
