//! Writes RLE, with the rule's file after it if the name is not enough.

use std::io::{self, Write};

use num_traits::Zero;

use super::LINE_WIDTH;
use crate::base::Rect;
use crate::pattern::Pattern;
use crate::pattern::format::description::write_description;
use crate::pattern::format::rule_file::embedded::write_standard_mark;

/// Writes runs, and breaks lines between them.
struct RunWriter<W> {
    out: W,
    line: Vec<u8>,
}

impl<W: Write> RunWriter<W> {
    #[inline]
    fn run(&mut self, count: i128, tag: &str) -> io::Result<()> {
        let start = self.line.len();
        match count {
            0 => return Ok(()),
            1 => {}
            2..=9 => self.line.push(b'0' + count as u8),
            _ => write!(self.line, "{count}")?,
        }
        tag.bytes().for_each(|byte| self.line.push(byte));
        if self.line.len() > LINE_WIDTH {
            self.out.write_all(&self.line[..start])?;
            self.out.write_all(b"\n")?;
            self.line.drain(..start);
        }
        Ok(())
    }
}

/// The tag of each state of a rule.
pub(crate) fn state_tags(states: usize) -> Vec<String> {
    const LETTERS: u8 = 24;
    let tag =
        |state: u8| match state.checked_sub(1).map(|number| (number / LETTERS, char::from(b'A' + number % LETTERS))) {
            _ if states == 2 => (if state == 0 { "b" } else { "o" }).to_owned(),
            None => ".".to_owned(),
            Some((0, letter)) => letter.to_string(),
            Some((laps, letter)) => format!("{}{letter}", char::from(b'p' + laps - 1)),
        };
    (0..=u8::MAX).take(states).map(tag).collect()
}

pub(in crate::pattern::format) fn write(pattern: &Pattern, out: &mut impl Write) -> io::Result<()> {
    let bounds = pattern.bounding_box().unwrap_or(Rect::from_edges(0, 0, 0, 0));
    // Golly honours this line only at the very top.
    write!(out, "#CXRLE Pos={},{}", bounds.left, bounds.top)?;
    if !pattern.state.generation.is_zero() {
        write!(out, " Gen={}", pattern.state.generation)?;
    }
    writeln!(out)?;
    write_description(out, &pattern.description, ["#N ", "#O ", "#C "])?;
    write_standard_mark(pattern.rule(), out)?;
    writeln!(out, "x = {}, y = {}, rule = {}", bounds.width(), bounds.height(), pattern.rule())?;
    let (mut writer, tags) = (RunWriter { out, line: Vec::new() }, state_tags(pattern.rule().states()));
    // The run in hand ends before (`end`, `row`).
    let (mut row, mut end, mut length, mut held) = (0, 0, 0, 0);
    pattern.state.tree.try_for_each_run(&pattern.store(), &bounds.corner(), |x, y, count, state| {
        if (x, y, state) != (end, row, held) {
            writer.run(std::mem::take(&mut length), &tags[usize::from(held)])?;
            writer.run(y - row, "$")?;
            writer.run(if y == row { x - end } else { x }, &tags[0])?;
        }
        (row, end, length, held) = (y, x + count as i128, length + count as i128, state);
        io::Result::Ok(())
    })?;
    writer.run(length, &tags[usize::from(held)])?;
    writer.run(1, "!")?;
    writer.line.push(b'\n');
    writer.out.write_all(&writer.line)?;
    pattern.rule().file_to_embed().map_or(Ok(()), |file| write!(writer.out, "\n{file}"))
}
