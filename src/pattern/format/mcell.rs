//! MCell files. They are read, and never written.

use super::header::Header;
use super::lines::{Lines, after, decode, tagged};
use super::run_lengths::{Dialect, Runs};
use crate::base::{Error, Offset, Result, quote};
use crate::tree::store::Store;
use crate::tree::{Canvas, Tree};

/// The lines that together give the rule.
#[derive(Default)]
struct RuleLines {
    /// A long rule goes on over several lines. The number is that of the first.
    rule: Option<(u64, Vec<u8>)>,
    replacement: Option<(u64, Vec<u8>)>,
    game: Option<(u64, Vec<u8>)>,
    board: Option<(u64, String)>,
    wraps: bool,
    /// In the Life family, the states of a live cell only colour it by its age.
    has_colours: bool,
}

impl RuleLines {
    fn apply(self, header: &mut Header) -> Result<()> {
        if let (false, None, Some((line, game))) = (header.is_rule_forced(), &self.replacement, &self.game)
            && !(game.eq_ignore_ascii_case(b"generations") && self.rule.is_some())
        {
            let cause =
                format!("the family of rules {} is not supported; only `Life` and `Generations` are", quote(game));
            return Err(Error::invalid(cause).at_line(*line));
        }
        header.has_colours = self.has_colours && self.game.is_none() && self.replacement.is_none();
        if let Some((line, rule)) = self.replacement.or(self.rule) {
            header.set_rule(&rule, line);
            header.rule.take_fault().map_or(Ok(()), Err)?;
        }
        let rule = header.rule.get().cloned().unwrap_or_default();
        header.rule.replace(match self.board {
            Some((line, size)) if rule.grid().is_none() => {
                let sized = format!("Life:{}{}", if self.wraps { 'T' } else { 'P' }, size.replace(['x', 'X'], ","));
                let unreadable =
                    |_| Error::invalid(format!("the board {} is not like 300x200", quote(&size))).at_line(line);
                rule.on_grid_in(&sized).map_err(unreadable)?
            }
            _ => rule,
        });
        Ok(())
    }
}

/// What follows a tag. In capitals, it needs no space after it.
fn value_after<'l>(line: &'l [u8], tag: &str) -> Option<&'l [u8]> {
    tagged(line, tag).or(line.strip_prefix(tag.as_bytes()))
}

fn cells_after(line: &[u8]) -> Option<&[u8]> {
    let is_runs = |text: &&[u8]| text.iter().all(|byte| matches!(byte, b'0'..=b'9' | b'A'..=b'X' | b'.' | b'$'));
    tagged(line, "#L").or(line.strip_prefix(b"#L").filter(is_runs))
}

/// Reads a line that holds no cells. `rule_lines` are gone once any has.
fn read_tag(line: &[u8], number: u64, rule_lines: Option<&mut RuleLines>, header: &mut Header) -> Result<()> {
    let value = |tag| value_after(line, tag).map(|value| (number, value.to_vec()));
    if ["#RULE", "#GOLLY", "#GAME", "#BOARD", "#WRAP"].iter().any(|tag| value_after(line, tag).is_some()) {
        let late = || Error::invalid(format!("{} must stand before the cells", quote(line)));
        let found = rule_lines.ok_or_else(late)?;
        if let Some((_, more)) = value("#RULE") {
            found.rule.get_or_insert((number, Vec::new())).1.extend(more.iter().take(1024));
        }
        found.replacement = value("#GOLLY").or(found.replacement.take());
        found.game = value("#GAME").filter(|(_, game)| !game.eq_ignore_ascii_case(b"life")).or(found.game.take());
        found.board = value("#BOARD").map(|(_, size)| (number, decode(&size))).or(found.board.take());
        found.wraps |= value_after(line, "#WRAP") == Some(b"1");
        found.has_colours |= value("#GAME").is_some();
    } else if after(line, "#CCOLORS").is_some() {
        rule_lines.into_iter().for_each(|found| found.has_colours = true);
    } else if after(line, "#DIV").is_some() {
        header.leave_out("diversities", "MCell's diversities (#DIV) were ignored");
    } else if tagged(line, "#D").or(tagged(line, "#N")).is_some() {
        header.describe(line)?;
    } else if !line.is_empty() && !line.starts_with(b"#") {
        return Err(Error::invalid(format!("{} does not start with `#`, as every MCell line does", quote(line))));
    }
    Ok(())
}

pub(crate) fn read(lines: &mut Lines<'_>, header: &mut Header, store: &mut Store) -> Result<Tree> {
    let mut rule_lines = RuleLines::default();
    loop {
        let no_cells = || Error::invalid("the file has no #L line of cells; was it cut short?");
        let line = lines.take()?.ok_or_else(no_cells)?;
        if cells_after(line.text.trim_ascii()).is_some() {
            lines.put_back(vec![line]);
            break;
        }
        read_tag(line.text.trim_ascii(), line.number, Some(&mut rule_lines), header)?;
    }
    rule_lines.apply(header)?;
    header.unread.push("MCell settings");
    let mut runs = Runs::new(Canvas::new(store, &Offset::default()), Dialect::MCell);
    while let Some(line) = lines.take()? {
        match cells_after(line.text.trim_ascii()) {
            Some(body) => _ = runs.read(body, line.number, header)?,
            None => read_tag(line.text.trim_ascii(), line.number, None, header)?,
        }
    }
    let tree = runs.finish()?;
    let (Some(grid), Some(bounds)) = (header.grid(), tree.bounds(store)) else { return Ok(tree) };
    // Golly's way of centring.
    let centring = |size: i64, extent| if size == 0 { 0.into() } else { (size + 1 - extent) / 2 - size / 2 };
    let by = Offset {
        x: centring(grid.width, bounds.right - bounds.left),
        y: centring(grid.height, bounds.bottom - bounds.top),
    };
    Ok(tree.shifted(store, &by)?)
}
