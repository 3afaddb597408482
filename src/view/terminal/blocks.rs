//! The cells in view as lines of block characters, in the rule's colours if it has many states.

use crossterm::style::{Color, Stylize};

use super::keys::Controls;
use crate::view::model::display_copy::Scene;
use crate::view::model::samples::paint;

/// A state that stands for a sample's cells, or 0 if it has none.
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

pub(super) fn picture(controls: &Controls, scene: &Scene) -> Vec<String> {
    let (viewport, rule) = (controls.viewport(), scene.pattern.rule());
    let (samples, columns) = (paint(scene, &viewport).states, viewport.columns);
    let colours = Vec::from_iter(rule.colours().into_iter().map(|[r, g, b]| Color::Rgb { r, g, b }));
    let run = |run: &[Glyph]| {
        let (text, states) = (String::from_iter(run.iter().map(|glyph| glyph.0)), run[0].1);
        let [front, behind] = states.map(|state| colours[usize::from(state)]);
        if rule.has_many_states() { text.with(front).on(behind).to_string() } else { text }
    };
    let lines = if controls.zoom == 0 { whole_cells(&samples, columns) } else { half_blocks(&samples, columns) };
    lines.iter().map(|line| line.chunk_by(|a, b| a.1 == b.1).map(run).collect()).collect()
}
