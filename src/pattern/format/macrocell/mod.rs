//! Golly's macrocell format: the quadtree itself, one node a line. It is never expanded to cells.

mod nodes;
mod repeats;
mod timeline;
mod write;

use super::header::Header;
use super::lines::{Lines, after};
use super::rule_file::embedded;
use super::tags::{is_rule, numbers_after, position_after, rule_after};
use crate::base::{Error, Result, quote};
use crate::tree::store::{BitBlock, Stack, Store};
use crate::tree::{Canvas, Level, Tree, states_of, zipped};
use nodes::{BLOCK_LEVEL, Nodes};
use timeline::Timeline;
pub(super) use write::{write, write_without_rule_file};

/// Nodes are folded once their list takes the memory limit over this.
const FOLDING_SHARE: u64 = 32;

/// The planes of a file's nodes, from the lowest. There is always one.
struct Planes(Vec<Nodes>);

impl Planes {
    /// Of the nodes, and number 0.
    fn count(&self) -> usize {
        self.0[0].count()
    }

    fn add_block(&mut self, block: BitBlock) {
        self.0.iter_mut().zip(0..).for_each(|(plane, bit)| plane.push(BLOCK_LEVEL, if bit == 0 { block } else { 0 }));
    }

    fn read_branch(&mut self, line: &[u8], number: u64, header: &mut Header, store: &mut Store) -> Result<()> {
        let malformed = || Error::invalid(format!("{} is not a node, which is a level and four numbers", quote(line)));
        let [level, mut children @ ..] = five_numbers(line).ok_or_else(malformed)?;
        let level = match u32::try_from(level) {
            Ok(0) => return Err(malformed()),
            Ok(level) if level <= Level::MAX.0 + 1 => level,
            _ => return Err(Error::too_large(format!("level {level} is past the limit of {}", Level::MAX.0 + 1))),
        };
        for state in children.iter_mut().filter(|_| level == 1) {
            if header.has_lifelibs_states && *state > 1 {
                *state = super::lifelib_states::state_in_golly(*state, &header.rule_as_written())?;
            }
            header.states.add(*state, number)?;
            while *state >> self.0.len() != 0 {
                self.0.push(self.0[0].cleared());
            }
        }
        self.0.iter_mut().zip(0..).try_for_each(|(plane, bit)| plane.add_branch(level, children, bit, store))?;
        if let [only] = &mut self.0[..]
            && Level(level) == Level::LEAF
            && only.bytes() > header.memory() / FOLDING_SHARE
        {
            only.fold(store);
        }
        Ok(())
    }

    /// A node as a whole pattern, centred on the origin.
    fn tree(&self, number: usize, store: &mut Store) -> Result<Tree> {
        let (level, mut planes) = (self.0[0].level(number), Stack::default());
        for (node, plane) in planes.iter_mut().zip(&self.0) {
            *node = plane.stored(number, store)?;
        }
        let node = zipped(store, planes, level.max(Level::LEAF))?;
        if level > Level::LEAF || node.is_empty() {
            return Ok(Tree::trimming(store, node, level)?);
        }
        let (occupied, state_at) = (store.occupied(node), states_of(store, node));
        let cells: Vec<_> = occupied.cells().map(|(x, y)| ((x as i64, y as i64), state_at(x, y))).collect();
        drop(state_at);
        Canvas::of_states(store, &level.square().corner(), cells)
    }
}

#[inline]
fn five_numbers(mut line: &[u8]) -> Option<[u64; 5]> {
    let mut numbers = [0; 5];
    for number in &mut numbers {
        line = line.trim_ascii_start();
        let length = line.len();
        while let [digit @ b'0'..=b'9', rest @ ..] = line {
            (*number, line) = (u64::wrapping_mul(*number, 10).wrapping_add((digit - b'0').into()), rest);
        }
        if !(1..=18).contains(&(length - line.len())) {
            return None;
        }
    }
    line.is_empty().then_some(numbers)
}

/// Reads an 8×8 leaf such as `.*$..*$***$`. No branch depends on which cell a byte is.
#[inline]
fn read_block(line: &[u8]) -> Result<BitBlock> {
    let (mut block, mut x, mut y, mut wrong) = (0, 0u64, 0u64, false);
    for &byte in line {
        let (alive, ends_row) = (byte == b'*', byte == b'$');
        wrong |= !(alive | ends_row | (byte == b'.')) | (!ends_row & (x >= 8)) | (y >= 8);
        block |= u64::from(alive) << ((8 * y + x) % 64);
        (x, y) = ((x + 1) * u64::from(!ends_row), y + u64::from(ends_row));
    }
    if wrong {
        return Err(Error::invalid(format!(
            "{} is not a leaf, which is at most 8 rows of 8 cells, in `.`, `*` and `$`",
            quote(line)
        )));
    }
    Ok(block)
}

pub(crate) fn read(lines: &mut Lines<'_>, header: &mut Header, store: &mut Store) -> Result<Tree> {
    let (mut nodes, mut timeline, mut is_tidy) = (Planes(vec![Nodes::new()]), Timeline::default(), false);
    while let Some((line, number)) = lines.next_trimmed()? {
        match line.first() {
            None => {}
            Some(b'0'..=b'9') => nodes.read_branch(line, number, header, store)?,
            Some(b'#') if embedded::starts_in_comments(line) => {
                let heading = line.to_vec();
                let rule = embedded::read_from_comments(&heading, lines, header.memory())?;
                header.pass_over_rule(&rule.to_string());
                header.rule.define(rule)?;
            }
            Some(b'#') if timeline.read(line, number)? => {}
            Some(b'#') => read_tag(line, number, header)?,
            Some(b'[') if nodes.count() == 1 && after(line, "[M2]").is_some() => {
                // These programs write no node that the root does not hold.
                is_tidy = ["(golly", "(hashlife", "(lifelib"]
                    .iter()
                    .any(|name| after(line[4..].trim_ascii(), name).is_some());
            }
            Some(_) => nodes.add_block(read_block(line)?),
        }
        if number.is_multiple_of(4096) {
            store.fits_beside(nodes.0.iter().map(Nodes::bytes).sum())?;
        }
    }
    let root = root(&nodes, timeline, is_tidy, header)?;
    nodes.tree(root, store)
}

/// The number of the node that is the pattern.
fn root(nodes: &Planes, timeline: Timeline, is_tidy: bool, header: &mut Header) -> Result<usize> {
    if let Some((frame, generation)) = timeline.finish()? {
        header.leave_out(
            "other frames",
            format!("the file holds a timeline; only its last frame was read, at generation {generation}"),
        );
        header.generation = generation;
        let missing = || Error::invalid(format!("the file has no node {}", frame.node)).at_line(frame.line);
        return usize::try_from(frame.node).ok().filter(|&number| number < nodes.count()).ok_or_else(missing);
    }
    if nodes.0[0].unused() > 1 {
        if is_tidy {
            return Err(Error::invalid("the file was cut short: its last node does not hold all the others"));
        }
        header.leave_out("other nodes", "the file may have been cut short: its last node does not hold all the others");
    }
    Ok(nodes.count() - 1)
}

fn read_tag(line: &[u8], number: u64, header: &mut Header) -> Result<()> {
    // A small `g` may be a comment's first word.
    let generation = if line.starts_with(b"#G") { position_after(line, "#G") } else { numbers_after(line, "#g") };
    match (rule_after(line), generation) {
        (Some(rule), _) if line.starts_with(b"#R") || !rule.contains(&b' ') || is_rule(rule) => {
            header.set_rule(rule, number);
            header.rule.take_fault().map_or(Ok(()), Err)?;
        }
        (_, Some(generation)) => header.set_generation(generation)?,
        _ => header.describe(line)?,
    }
    Ok(())
}
