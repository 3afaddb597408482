//! Life 1.06: the coordinates of one cell a line.

use std::io::{self, Write};

use super::header::{Header, near_point, read_life_tag};
use super::lines::{Lines, after};
use crate::base::{Error, Offset, Result};
use crate::pattern::Pattern;
use crate::tree::store::Store;
use crate::tree::{Canvas, Tree};

pub(crate) fn read(lines: &mut Lines<'_>, header: &mut Header, store: &mut Store) -> Result<Tree> {
    let mut canvas = Canvas::new(store, &Offset::default());
    let (mut is_announced, mut is_binary, mut pairs) = (false, true, 0u64);
    while let Some((line, number)) = lines.next_trimmed()? {
        match line {
            [] => {}
            comment @ [b'#', ..] => {
                is_announced |= after(comment, "#Life").is_some();
                read_life_tag(comment, number, header)?;
            }
            cell => {
                let (x, y) = near_point(cell)?;
                is_binary &= matches!((x, y), (0 | 1, 0 | 1));
                pairs += 1;
                canvas.paint(x, y, 1)?;
            }
        }
    }
    let tree = canvas.finish()?;
    if is_binary && !is_announced {
        if tree.population(store) < pairs.into() {
            return Err(Error::invalid("these pairs could be coordinates or a matrix; draw a matrix in `.` and `O`"));
        }
        header.note("the pairs of 0 and 1 were read as coordinates, and not as a matrix");
    }
    Ok(tree)
}

pub(crate) fn write(pattern: &Pattern, out: &mut impl Write) -> io::Result<()> {
    writeln!(out, "#Life 1.06")?;
    pattern.state.tree.try_for_each_cell(&pattern.store(), &Offset::default(), |x, y, _| writeln!(out, "{x} {y}"))
}
