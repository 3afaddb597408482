//! Frames as lines of text. A character is about half as wide as it is tall, so a sample takes two.
//! Under a rule of many states, a cell shows its state's letters in RLE. Each row of hexagons starts a character to the
//! left of the one above, and triangles point up or down.

use std::borrow::Cow;
use std::io::Write;

use super::Figure;
use super::layout::{Layout, Room};
use super::shading::{Frame, rows_of};
use super::theme::Ink;
use crate::base::digits::{counted, grouped};
use crate::base::{Rect, Result};
use crate::pattern::format::rle::state_tags;
use crate::rule::Tiling;

const DEFAULT_COLUMNS: u64 = 100;
const SHADES: [&str; 6] = ["  ", "░░", "░░", "▒▒", "▓▓", "██"];

pub(super) fn layout(region: &Rect, tiling: Tiling, figure: &Figure) -> Layout {
    let room = figure.room.unwrap_or(DEFAULT_COLUMNS);
    let (columns, rows) = figure.size.unwrap_or((room, room / 2));
    // Leaning rows may take up to half of the width.
    let (lean, rows) = match tiling {
        Tiling::Hexagonal if figure.size.is_some() => (rows.min(columns / 2), rows.min(columns / 2)),
        Tiling::Hexagonal => [region.height().to_u64().unwrap_or(rows).min(rows).min(columns / 2); 2].into(),
        _ => (0, rows),
    };
    let (width, height) = (((columns - lean) as usize / 2).max(1), (rows as usize).max(1));
    Layout::fit(region, Room { width, height, exact: figure.size.is_some(), largest_cell: 1 })
}

/// A legend says what each state from 1 up stands for, and takes the place of the generation.
pub(super) fn write(
    layout: &Layout,
    figure: &Figure,
    legend: &[String],
    frame: &mut Frame<'_>,
    out: &mut dyn Write,
) -> Result<()> {
    let note = match layout.cell {
        None => format!(" (the view is {} x {})", grouped(layout.view.width()), grouped(layout.view.height())),
        Some(_) if figure.changes => " (++ will be born, xx will die)".to_owned(),
        Some(_) => String::new(),
    };
    let (generation, population) = (frame.pattern.generation(), frame.pattern.population());
    if legend.is_empty() {
        writeln!(out, "Generation {}, {}{note}", grouped(generation), counted(population, "cell"))?;
    }
    for (entry, tag) in legend.iter().zip(&state_tags(frame.pattern.rule().states())[1..]) {
        writeln!(out, "{tag}: {entry}")?;
    }
    let characters = |ink: &Ink| match *ink {
        Ink::PAPER if layout.cell.is_some() => "· ",
        Ink::BIRTH => "++",
        Ink::DEATH => "xx",
        _ => SHADES[(ink.shade() * (SHADES.len() - 1) as f32).ceil() as usize],
    };
    let (pattern, view, mut y) = (frame.pattern, frame.view.clone(), 0);
    let tags = (layout.cell.is_some() && pattern.rule().has_many_states()).then(|| state_tags(pattern.rule().states()));
    let (tiling, is_corner_odd) = (pattern.rule().tiling(), pattern.rule().is_odd_cell(&view.corner()));
    let shows_triangles = tiling == Tiling::Triangular && layout.cell.is_some() && tags.is_none();
    frame.take(&mut |row| {
        let mut line: Vec<_> = row.iter().map(|ink| Cow::from(characters(ink))).collect();
        if let Some(tags) = &tags {
            let cells = line.iter_mut().zip(row).zip(pattern.states_in(&rows_of(&view, y..y + 1))?);
            for ((text, _), state) in cells.filter(|((_, ink), _)| **ink == Ink::LIVE) {
                *text = format!("{:2}", tags[usize::from(state)]).into();
            }
        }
        if shows_triangles {
            for ((text, _), x) in line.iter_mut().zip(row).zip(0..).filter(|((_, ink), _)| **ink == Ink::LIVE) {
                *text = if is_corner_odd != ((x + y) % 2 == 1) { "▲ " } else { "▼ " }.into();
            }
        }
        y += 1;
        let indent = if tiling == Tiling::Hexagonal { layout.rows - y } else { 0 };
        Ok(writeln!(out, "{}", (" ".repeat(indent) + &line.concat()).trim_end())?)
    })?;
    Ok(out.flush()?)
}
