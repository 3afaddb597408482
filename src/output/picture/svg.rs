//! A frame as SVG, in which a unit of the paths is a cell, or a shaded pixel.

use std::collections::BTreeMap;
use std::io::{self, Write};

use super::Figure;
use super::lattice::{Lattice, Point};
use super::lettering::{Font, Lettering};
use super::page::{Area, GRID_FROM, Page};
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
fn write_lattice(
    out: &mut dyn Write,
    palette: &Palette,
    lattice: &Lattice,
    frame: &mut Frame<'_>,
    number: usize,
) -> Result<()> {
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
                "<defs><path id=\"frame{number}row{row}\" d=\"{}\"/></defs>",
                String::from_iter((0..lattice.columns).map(cell))
            )?;
        }
        for (row, (x, y)) in (0..lattice.rows).map(|row| (row % 2, lattice.corner(0, row))) {
            writeln!(out, "<use href=\"#frame{number}row{row}\" x=\"{x}\" y=\"{y}\"/>")?;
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

fn write_lettering(out: &mut dyn Write, lettering: &Lettering, zoom: usize) -> io::Result<()> {
    let (size, ascent) = lettering.font.em_and_ascent(zoom);
    let weight = if lettering.font == Font::Title { " font-weight=\"bold\"" } else { "" };
    let (left, baseline, text) = (lettering.left, lettering.top as f32 + ascent, escaped(&lettering.text));
    writeln!(out, "<text x=\"{left}\" y=\"{baseline}\" font-size=\"{size:.1}\"{weight}>{text}</text>")
}

/// A whole file of a page's size, around what `fill` writes.
pub(super) fn write_file(
    page: &Page,
    figure: &Figure,
    palette: &Palette,
    out: &mut dyn Write,
    fill: impl FnOnce(&mut dyn Write) -> Result<()>,
) -> Result<()> {
    let (Page { width, height, .. }, theme) = (page, &palette.theme);
    writeln!(
        out,
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {width} {height}\" \
         fill=\"{}\" font-family=\"Menlo, 'DejaVu Sans Mono', monospace\">",
        theme.live
    )?;
    figure.title.iter().try_for_each(|title| writeln!(out, "<title>{}</title>", escaped(title)))?;
    writeln!(out, "<rect width=\"{width}\" height=\"{height}\" fill=\"{}\"/>", theme.background)?;
    fill(out)?;
    Ok(writeln!(out, "</svg>")?)
}

/// A frame on its page. `number` tells it from the others in the file.
pub(super) fn write_frame(
    page: &Page,
    palette: &Palette,
    frame: &mut Frame<'_>,
    number: usize,
    out: &mut dyn Write,
) -> Result<()> {
    // An inner image clips the cells to their area.
    writeln!(out, "<svg {}>", attributes(&page.cells))?;
    match &page.lattice {
        Some(lattice) => write_lattice(out, palette, lattice, frame, number)?,
        None => write_squares(out, palette, page, frame)?,
    }
    writeln!(out, "</svg>")?;
    page.bar.iter().try_for_each(|bar| writeln!(out, "<rect {}/>", attributes(bar)))?;
    for (swatch, colour) in page.swatches.iter().zip(palette.of_states.iter().flatten().skip(1)) {
        writeln!(out, "<rect {} fill=\"{colour}\"/>", attributes(swatch))?;
    }
    Ok(write_text(page, palette, &page.lettering(&frame.pattern.generation(), &frame.view), out)?)
}

pub(super) fn write_text(
    page: &Page,
    palette: &Palette,
    lettering: &[Lettering],
    out: &mut dyn Write,
) -> io::Result<()> {
    for line in lettering {
        if (page.cells.top..page.cells.top + page.cells.height).contains(&line.top) {
            let (width, height) = line.size(page.zoom);
            let behind = Area { left: line.left, top: line.top, width, height };
            writeln!(out, "<rect {} fill=\"{}\"/>", attributes(&behind), palette.theme.background)?;
        }
        write_lettering(out, line, page.zoom)?;
    }
    Ok(())
}

fn attributes(Area { left, top, width, height }: &Area) -> String {
    format!("x=\"{left}\" y=\"{top}\" width=\"{width}\" height=\"{height}\"")
}
