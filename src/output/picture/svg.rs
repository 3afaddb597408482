//! A frame as SVG, in which a unit of the paths is a cell, or a shaded pixel.

use std::collections::BTreeMap;
use std::io::{self, Write};

use super::Figure;
use super::lattice::{Lattice, Point};
use super::page::{Area, Font, GRID_FROM, Label, Page};
use super::palette::Palette;
use super::shading::Frame;
use super::theme::Ink;
use crate::base::Result;

/// A path is written out once it is this long, since parsers limit the length of an attribute.
const LONGEST_PATH: usize = 32 << 10;
/// These start from a cell's top-left corner. The cross is a hole in its square.
const DOT: &str = "m.2 .5a.3 .3 0 1 0 .6 0a.3 .3 0 1 0-.6 0z";
const CROSSED_SQUARE: &str =
    "h1v1h-1zm.5 .43l-.23-.23-.07 .07 .23 .23-.23 .23 .07 .07 .23-.23 .23 .23 .07-.07-.23-.23 .23-.23-.07-.07z";

/// Text that stays text in XML.
pub(super) fn escaped(text: &str) -> String {
    let is_forbidden = |character: char| character.is_control() || matches!(character, '\u{fffe}' | '\u{ffff}');
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace(is_forbidden, " ")
}

fn write_path(out: &mut dyn Write, palette: &Palette, ink: Ink, path: &str) -> io::Result<()> {
    writeln!(out, "<path fill=\"{}\" d=\"{path}\"/>", palette.colour(ink))
}

/// `shape` gives the path of some samples of one ink, from the column and row of the first and their number. Those of an
/// ink that `stands_alone` come one by one.
fn write_samples(
    out: &mut dyn Write,
    palette: &Palette,
    frame: &mut Frame<'_>,
    stands_alone: impl Fn(Ink) -> bool,
    shape: impl Fn(Ink, (usize, usize), usize) -> String,
) -> Result<()> {
    let (mut paths, mut y) = (BTreeMap::<Ink, String>::new(), 0);
    frame.take(&mut |row| {
        let mut x = 0;
        for run in row.chunk_by(|&a, &b| a == b && !stands_alone(a)) {
            let (ink, length) = (run[0], run.len());
            if ink != Ink::PAPER {
                let path = paths.entry(ink).or_default();
                path.push_str(&shape(ink, (x, y), length));
                if path.len() > LONGEST_PATH {
                    write_path(out, palette, ink, &std::mem::take(path))?;
                }
            }
            x += length;
        }
        y += 1;
        Ok(())
    })?;
    Ok(paths.iter().try_for_each(|(&ink, path)| write_path(out, palette, ink, path))?)
}

fn write_squares(out: &mut dyn Write, palette: &Palette, page: &Page, frame: &mut Frame<'_>) -> Result<()> {
    let has_marks = page.cell >= GRID_FROM;
    writeln!(out, "<g transform=\"scale({})\" fill-rule=\"evenodd\">", page.cell)?;
    let shape = |ink, (x, y), length| match ink {
        Ink::BIRTH if has_marks => format!("M{x} {y}{DOT}"),
        Ink::DEATH if has_marks => format!("M{x} {y}{CROSSED_SQUARE}"),
        _ => format!("M{x} {y}h{length}v1h-{length}z"),
    };
    write_samples(out, palette, frame, |ink| has_marks && ink.is_mark(), shape)?;
    writeln!(out, "</g>")?;
    if has_marks {
        write_grid(out, palette, page)?;
    }
    Ok(())
}

fn polygon((left, top): Point, vertices: impl IntoIterator<Item = Point>) -> String {
    format!(
        "M{}z",
        Vec::from_iter(vertices.into_iter().map(|(x, y)| format!("{:.1} {:.1}", left + x, top + y))).join(" ")
    )
}

/// The units of these paths are pixels.
fn write_lattice(out: &mut dyn Write, palette: &Palette, lattice: &Lattice, frame: &mut Frame<'_>) -> Result<()> {
    /// One arm of the cross, in cell sides. The others are its quarter turns.
    const ARM: [Point; 3] = [(0.0, -0.07), (0.23, -0.3), (0.3, -0.23)];
    let is_corner_odd = frame.pattern.rule().is_odd_cell(&frame.view.corner());
    let is_odd = |column: usize, row: usize| is_corner_odd != ((column + row) % 2 == 1);
    let has_marks = lattice.has_shapes && lattice.across >= GRID_FROM;
    let shape = |ink, (column, row), length: usize| {
        let ((left, top), is_odd) = (lattice.corner(column, row), is_odd(column, row));
        let (corner, ((dx, dy), side)) = ((left as f32, top as f32), lattice.middle(is_odd));
        let (centre, cell, radius) =
            ((corner.0 + dx, corner.1 + dy), polygon(corner, lattice.outline(is_odd)), 0.3 * side);
        let arm = |turns| ARM.map(|point| (0..turns).fold((side * point.0, side * point.1), |(x, y), _| (-y, x)));
        let half_circle = |way: f32| format!("a{radius:.1} {radius:.1} 0 1 0 {:.1} 0", way * 2.0 * radius);
        match ink {
            Ink::BIRTH if has_marks => {
                format!("M{:.1} {:.1}{}{}z", centre.0 - radius, centre.1, half_circle(1.0), half_circle(-1.0))
            }
            Ink::DEATH if has_marks => cell + &polygon(centre, (0..4).flat_map(arm)),
            _ if lattice.has_shapes => cell,
            _ => format!("M{left} {top}h{0}v{1}h-{0}z", length * lattice.across, lattice.down),
        }
    };
    writeln!(out, "<g transform=\"translate(.5 .5)\" fill-rule=\"evenodd\">")?;
    write_samples(out, palette, frame, |_| lattice.has_shapes, shape)?;
    if has_marks {
        // The grid is two rows of outlines, each used many times.
        writeln!(out, "<g fill=\"none\" stroke=\"{}\">", palette.colour(Ink::GRID))?;
        for row in 0..2 {
            let cell =
                |column: usize| polygon(((column * lattice.across) as f32, 0.0), lattice.outline(is_odd(column, row)));
            writeln!(
                out,
                "<defs><path id=\"row{row}\" d=\"{}\"/></defs>",
                String::from_iter((0..lattice.columns).map(cell))
            )?;
        }
        for (row, (x, y)) in (0..lattice.rows).map(|row| (row % 2, lattice.corner(0, row))) {
            writeln!(out, "<use href=\"#row{row}\" x=\"{x}\" y=\"{y}\"/>")?;
        }
        writeln!(out, "</g>")?;
    }
    Ok(writeln!(out, "</g>")?)
}

fn write_grid(out: &mut dyn Write, palette: &Palette, page: &Page) -> io::Result<()> {
    let Area { width, height, .. } = page.cells;
    let columns = (0..width).step_by(page.cell).map(|x| format!("M{x} 0h1v{height}h-1z"));
    let rows = (0..height).step_by(page.cell).map(|y| format!("M0 {y}h{width}v1H0z"));
    write_path(out, palette, Ink::GRID, &String::from_iter(columns.chain(rows)))
}

fn write_label(out: &mut dyn Write, label: &Label, zoom: usize) -> io::Result<()> {
    /// A monospaced letter's width as a share of the font's size, and the share of a line above its baseline.
    const ADVANCE: f32 = 0.602;
    const ASCENT: f32 = 0.75;
    let (letter, line) = label.font.size();
    let (size, baseline) = ((letter * zoom) as f32 / ADVANCE, label.top as f32 + (line * zoom) as f32 * ASCENT);
    let weight = if label.font == Font::Title { " font-weight=\"bold\"" } else { "" };
    let (left, text) = (label.left, escaped(&label.text));
    writeln!(out, "<text x=\"{left}\" y=\"{baseline}\" font-size=\"{size:.1}\"{weight}>{text}</text>")
}

pub(super) fn write(
    page: &Page,
    figure: &Figure,
    palette: &Palette,
    frame: &mut Frame<'_>,
    out: &mut dyn Write,
) -> Result<()> {
    let (Page { width, height, cells, .. }, theme) = (page, &palette.theme);
    writeln!(
        out,
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {width} {height}\" \
         fill=\"{}\" font-family=\"Menlo, 'DejaVu Sans Mono', monospace\">",
        theme.live
    )?;
    figure.title.iter().try_for_each(|title| writeln!(out, "<title>{}</title>", escaped(title)))?;
    writeln!(out, "<rect width=\"{width}\" height=\"{height}\" fill=\"{}\"/>", theme.background)?;
    // An inner image clips the cells to their area.
    writeln!(out, "<svg {}>", attributes(cells))?;
    match &page.lattice {
        Some(lattice) => write_lattice(out, palette, lattice, frame)?,
        None => write_squares(out, palette, page, frame)?,
    }
    writeln!(out, "</svg>")?;
    page.bar.iter().try_for_each(|bar| writeln!(out, "<rect {}/>", attributes(bar)))?;
    page.labels(&frame.pattern.generation()).iter().try_for_each(|label| write_label(out, label, page.zoom))?;
    Ok(writeln!(out, "</svg>")?)
}

fn attributes(Area { left, top, width, height }: &Area) -> String {
    format!("x=\"{left}\" y=\"{top}\" width=\"{width}\" height=\"{height}\"")
}
