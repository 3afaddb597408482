//! A frame as SVG, in which a unit of the paths is a cell, or a shaded pixel.

use std::collections::BTreeMap;
use std::io::{self, Write};

use super::Figure;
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

fn write_samples(out: &mut dyn Write, palette: &Palette, frame: &mut Frame<'_>, has_shapes: bool) -> Result<()> {
    let (mut paths, mut y) = (BTreeMap::<Ink, String>::new(), 0);
    frame.take(&mut |row| {
        let mut x = 0;
        for run in row.chunk_by(|a, b| a == b && (!a.is_mark() || !has_shapes)) {
            let (ink, length) = (run[0], run.len());
            if ink != Ink::PAPER {
                let path = paths.entry(ink).or_default();
                path.push_str(&match ink {
                    Ink::BIRTH if has_shapes => format!("M{x} {y}{DOT}"),
                    Ink::DEATH if has_shapes => format!("M{x} {y}{CROSSED_SQUARE}"),
                    _ => format!("M{x} {y}h{length}v1h-{length}z"),
                });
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
    let (Page { width, height, cells, cell, .. }, theme) = (page, &palette.theme);
    writeln!(
        out,
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {width} {height}\" \
         fill=\"{}\" font-family=\"Menlo, 'DejaVu Sans Mono', monospace\">",
        theme.live
    )?;
    figure.title.iter().try_for_each(|title| writeln!(out, "<title>{}</title>", escaped(title)))?;
    writeln!(out, "<rect width=\"{width}\" height=\"{height}\" fill=\"{}\"/>", theme.background)?;
    // An inner image clips the cells to their area.
    writeln!(out, "<svg {}>\n<g transform=\"scale({cell})\" fill-rule=\"evenodd\">", attributes(cells))?;
    write_samples(out, palette, frame, *cell >= GRID_FROM)?;
    writeln!(out, "</g>")?;
    if *cell >= GRID_FROM {
        write_grid(out, palette, page)?;
    }
    writeln!(out, "</svg>")?;
    page.bar.iter().try_for_each(|bar| writeln!(out, "<rect {}/>", attributes(bar)))?;
    page.labels(&frame.pattern.generation()).iter().try_for_each(|label| write_label(out, label, page.zoom))?;
    Ok(writeln!(out, "</svg>")?)
}

fn attributes(Area { left, top, width, height }: &Area) -> String {
    format!("x=\"{left}\" y=\"{top}\" width=\"{width}\" height=\"{height}\"")
}
