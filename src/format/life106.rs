//! Life 1.06: the coordinates of one cell a line.

use std::io::{self, Write};

use super::header::Header;
use super::lines::Lines;
use super::picture::{near_point, read_life_comment};
use crate::error::Result;
use crate::geometry::Offset;
use crate::pattern::Pattern;
use crate::store::Store;
use crate::tree::{Canvas, Tree};

pub(super) fn read(lines: &mut Lines<'_>, header: &mut Header, store: &mut Store) -> Result<Tree> {
    let mut canvas = Canvas::new(store, &Offset::default());
    while let Some(line) = lines.next()? {
        match line.trim_ascii() {
            [] => {}
            comment @ [b'#', ..] => read_life_comment(comment, header)?,
            cell => near_point(cell).and_then(|(x, y)| canvas.paint(x, y, 1))?,
        }
    }
    canvas.finish()
}

pub(super) fn write(pattern: &Pattern, out: &mut impl Write) -> io::Result<()> {
    writeln!(out, "#Life 1.06")?;
    pattern.state.tree.try_for_each_cell(&pattern.store, &Offset::default(), |x, y| writeln!(out, "{x} {y}"))
}
