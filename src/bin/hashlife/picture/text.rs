//! Frames as lines of text. A character is about half as wide as it is tall.

use super::{Mark, Row};

pub const LEGEND: &str = "++ will be born, xx will die";

/// Two characters for each sample, so that it comes out square.
pub fn line(row: Row<'_>) -> String {
    let shade = |shade: &f32| ["  ", "░░", "░░", "▒▒", "▓▓", "██"][(shade * 5.0).ceil().min(5.0) as usize];
    let mut line: String = match row {
        Row::Cells(marks) => marks.iter().map(|&mark| cell(mark)).collect(),
        Row::Shades(shades) => shades.iter().map(shade).collect(),
    };
    line.truncate(line.trim_end().len());
    line
}

fn cell(mark: Mark) -> &'static str {
    match mark {
        Mark::Dead => "· ",
        Mark::Alive => "██",
        Mark::AboutToBeBorn => "++",
        Mark::AboutToDie => "xx",
    }
}

/// Two samples in each character, one above the other, each lit if it has any live cell.
pub fn half_blocks(densities: &[f32], columns: usize) -> Vec<String> {
    let line = |pair: &[f32]| {
        let lit = |place: usize| usize::from(pair.get(place).is_some_and(|&density| density > 0.0));
        (0..columns).map(|x| [' ', '▀', '▄', '█'][lit(x) + 2 * lit(columns + x)]).collect()
    };
    densities.chunks(2 * columns).map(line).collect()
}
