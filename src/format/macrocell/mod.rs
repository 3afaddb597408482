//! Golly's macrocell format: the quadtree itself, one node a line. It is never expanded to cells.

mod lifelib;
mod repeats;
mod states;
mod timeline;
mod write;

use super::header::Header;
use super::lines::{Lines, after};
use super::rule_file::embedded;
use super::tags::{is_rule, numbers_after, position_after, rule_after};
use crate::error::{Error, Result, quote};
use crate::kernel::Leaf;
use crate::store::{NodeId, Stack, Store};
use crate::tree::{Canvas, Level, Tree, states_of, zipped};
use timeline::Timeline;
pub(super) use write::{write, write_without_rule_file};

/// Up to 8×8 cells, a byte to a row, in the top-left corner.
type Block = u64;
const BLOCK_LEVEL: u32 = 3;

/// One bit plane of a file's nodes, by their numbers. Those below a leaf's size stay out of the store.
struct Nodes {
    /// Each node's level, with [`USED`] once another refers to it.
    levels: Vec<u16>,
    /// A [`Block`], a place in `quartets`, or one in `ids`, by level.
    values: Vec<u64>,
    quartets: Vec<[Block; 4]>,
    ids: Vec<NodeId>,
}

const USED: u16 = 1 << 15;

impl Nodes {
    /// Number 0 is the empty square, at every level.
    fn new() -> Self {
        Self { levels: vec![USED], values: vec![0], quartets: vec![[0; 4]], ids: vec![NodeId::EMPTY] }
    }

    /// As many nodes, all empty.
    fn cleared(&self) -> Self {
        Self { levels: self.levels.clone(), values: vec![0; self.values.len()], ..Self::new() }
    }

    fn push(&mut self, level: u32, value: u64) {
        self.levels.push(level as u16);
        self.values.push(value);
    }

    fn bytes(&self) -> u64 {
        (10 * self.values.len() + 32 * self.quartets.len() + 4 * self.ids.len()) as u64
    }

    #[inline]
    fn child(&mut self, number: u64, parent_level: u32) -> Result<u64> {
        let defined = self.values.len() - 1;
        let Some(level) = usize::try_from(number).ok().and_then(|number| self.levels.get_mut(number)) else {
            return Err(Error::invalid(format!(
                "node {} refers to node {number}, which does not come before it",
                defined + 1
            )));
        };
        if number != 0 && u32::from(*level & !USED) + 1 != parent_level {
            let level = *level & !USED;
            return Err(Error::invalid(format!(
                "a node of level {parent_level} has node {number}, of level {level}, as a child"
            )));
        }
        *level |= USED;
        Ok(self.values[number as usize])
    }

    /// At level 1 the children are states, of which this plane takes one bit.
    #[inline]
    fn add_branch(&mut self, level: u32, mut children: [u64; 4], bit: usize, store: &mut Store) -> Result<()> {
        for child in &mut children {
            *child = if level == 1 { *child >> bit & 1 } else { self.child(*child, level)? };
        }
        let value = match level {
            ..=BLOCK_LEVEL => {
                let ([nw, ne, sw, se], half) = (children, 1 << (level - 1));
                nw | ne << half | (sw | se << half) << (8 * half)
            }
            4 => {
                self.quartets.push(children);
                self.quartets.len() as u64 - 1
            }
            _ => {
                let id = match Level(level) {
                    Level::LEAF => store.intern_leaf(&leaf_of(children.map(|child| self.quartets[child as usize])))?,
                    _ => store.join(children.map(|child| self.ids[child as usize]))?,
                };
                self.ids.push(id);
                self.ids.len() as u64 - 1
            }
        };
        self.push(level, value);
        Ok(())
    }

    /// A node in the store. One that is smaller than a leaf lies in the top-left corner of one.
    fn stored(&self, number: usize, store: &mut Store) -> Result<NodeId> {
        let value = self.values[number];
        let first = match u32::from(self.levels[number] & !USED) {
            ..=BLOCK_LEVEL => [value, 0, 0, 0],
            4 => self.quartets[value as usize],
            _ => return Ok(self.ids[value as usize]),
        };
        Ok(store.intern_leaf(&leaf_of([first, [0; 4], [0; 4], [0; 4]]))?)
    }
}

/// The planes of a file's nodes, from the lowest. There is always one.
struct Planes(Vec<Nodes>);

impl Planes {
    /// Of the nodes, and number 0.
    fn count(&self) -> usize {
        self.0[0].values.len()
    }

    fn add_block(&mut self, block: Block) {
        self.0.iter_mut().zip(0..).for_each(|(plane, bit)| plane.push(BLOCK_LEVEL, if bit == 0 { block } else { 0 }));
    }

    fn read_branch(&mut self, line: &[u8], number: u64, header: &mut Header<'_>, store: &mut Store) -> Result<()> {
        let malformed = || Error::invalid(format!("{} is not a node, which is a level and four numbers", quote(line)));
        let [level, mut children @ ..] = five_numbers(line).ok_or_else(malformed)?;
        let level = match u32::try_from(level) {
            Ok(0) => return Err(malformed()),
            Ok(level) if level <= Level::MAX.0 + 1 => level,
            _ => return Err(Error::too_large(format!("level {level} is past the limit of {}", Level::MAX.0 + 1))),
        };
        for state in children.iter_mut().filter(|_| level == 1) {
            if header.has_lifelibs_states && *state > 1 {
                *state = lifelib::state_in_golly(*state, &header.rule_as_written())?;
            }
            header.states.add(*state, number)?;
            while *state >> self.0.len() != 0 {
                self.0.push(self.0[0].cleared());
            }
        }
        self.0.iter_mut().zip(0..).try_for_each(|(plane, bit)| plane.add_branch(level, children, bit, store))
    }

    /// A node as a whole pattern, centred on the origin.
    fn tree(&self, number: usize, store: &mut Store) -> Result<Tree> {
        let (level, mut planes) = (Level((self.0[0].levels[number] & !USED).into()), Stack::default());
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
fn leaf_of(quadrants: [[Block; 4]; 4]) -> Leaf {
    let mut leaf = Leaf::EMPTY;
    for band in 0..4 {
        let (west, east, at) = (quadrants[band / 2 * 2], quadrants[band / 2 * 2 + 1], band % 2 * 2);
        let [a, b, c, d] = [west[at], west[at + 1], east[at], east[at + 1]];
        for y in 0..8 {
            let row = |block: Block| (block >> (8 * y)) as u8;
            *leaf.row_mut(8 * band + y) = u32::from_le_bytes([row(a), row(b), row(c), row(d)]);
        }
    }
    leaf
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
fn read_block(line: &[u8]) -> Result<Block> {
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

pub(super) fn read(lines: &mut Lines<'_>, header: &mut Header<'_>, store: &mut Store) -> Result<Tree> {
    let (mut nodes, mut timeline, mut is_tidy) = (Planes(vec![Nodes::new()]), Timeline::default(), false);
    while let Some((line, number)) = lines.next_trimmed()? {
        match line.first() {
            None => {}
            Some(b'0'..=b'9') => nodes.read_branch(line, number, header, store)?,
            Some(b'#') if embedded::starts_in_comments(line) => {
                header.rule.define(embedded::read_from_comments(&line.to_vec(), lines)?)?;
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
        if nodes.count().is_multiple_of(4096) {
            store.fits_beside(nodes.0.iter().map(Nodes::bytes).sum())?;
        }
    }
    let root = root(&nodes, timeline, is_tidy, header)?;
    nodes.tree(root, store)
}

/// The number of the node that is the pattern.
fn root(nodes: &Planes, timeline: Timeline, is_tidy: bool, header: &mut Header<'_>) -> Result<usize> {
    if let Some((frame, generation)) = timeline.finish()? {
        header.leave_out(
            "other frames",
            format!("the file holds a timeline; only its last frame was read, at generation {generation}"),
        );
        header.generation = generation;
        let missing = || Error::invalid(format!("the file has no node {}", frame.node)).at_line(frame.line);
        return usize::try_from(frame.node).ok().filter(|&number| number < nodes.count()).ok_or_else(missing);
    }
    if nodes.0[0].levels.iter().filter(|&level| level & USED == 0).count() > 1 {
        if is_tidy {
            return Err(Error::invalid("the file was cut short: its last node does not hold all the others"));
        }
        header.leave_out("other nodes", "the file may have been cut short: its last node does not hold all the others");
    }
    Ok(nodes.count() - 1)
}

fn read_tag(line: &[u8], number: u64, header: &mut Header<'_>) -> Result<()> {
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
