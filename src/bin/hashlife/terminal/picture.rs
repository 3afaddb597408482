//! The cells in view as lines of block characters, in the rule's colours while each has a sample to itself.

use crossterm::style::{Color, Stylize};
use hashlife::Pattern;

use super::state::Viewer;

/// A sample's state. Where a sample holds several cells, it is 1 if there is any.
type Sample = u8;

/// Some characters, and the states whose colours they have in front and behind.
type Glyph = (&'static str, [Sample; 2]);

/// Two characters for each cell, so that it comes out square.
fn whole_cells(samples: &[Sample], columns: usize) -> Vec<Vec<Glyph>> {
    let cell = |&state: &Sample| (if state == 0 { "· " } else { "██" }, [state, 0]);
    samples.chunks(columns).map(|row| row.iter().map(cell).collect()).collect()
}

/// Two samples in each character, one above the other.
fn half_blocks(samples: &[Sample], columns: usize) -> Vec<Vec<Glyph>> {
    let glyph = |above: Sample, below: Sample| match (above, below) {
        (0, 0) => (" ", [0, 0]),
        (0, _) => ("▄", [below, 0]),
        _ if above == below => ("█", [above, 0]),
        _ => ("▀", [above, below]),
    };
    let line = |pair: &[Sample]| (0..columns).map(|x| glyph(pair[x], *pair.get(columns + x).unwrap_or(&0))).collect();
    samples.chunks(2 * columns).map(line).collect()
}

pub fn picture(viewer: &Viewer, pattern: &Pattern) -> hashlife::Result<Vec<String>> {
    let (view, columns, rows) = (viewer.view(), viewer.samples().0 as usize, viewer.samples().1 as usize);
    let is_coloured = pattern.rule().states() > 2 && viewer.scale() == 1.into();
    let samples = match is_coloured {
        true => pattern.states_in(&view)?,
        false => {
            let least = if viewer.zoom == 0 { 0.5 } else { 0.0 };
            let densities = pattern.densities(&view, columns, rows)?;
            densities.into_iter().map(|density| Sample::from(density > least)).collect()
        }
    };
    let colours = Vec::from_iter(pattern.rule().colours().into_iter().map(|[r, g, b]| Color::Rgb { r, g, b }));
    let run = |run: &[Glyph]| {
        let (text, states) = (String::from_iter(run.iter().map(|glyph| glyph.0)), run[0].1);
        let [front, behind] = states.map(|state| colours[usize::from(state)]);
        if is_coloured { text.with(front).on(behind).to_string() } else { text }
    };
    let lines = if viewer.zoom == 0 { whole_cells(&samples, columns) } else { half_blocks(&samples, columns) };
    Ok(lines.iter().map(|line| line.chunk_by(|a, b| a.1 == b.1).map(run).collect()).collect())
}
