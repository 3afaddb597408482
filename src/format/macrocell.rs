//! Golly's macrocell format: the quadtree itself, one node a line. It is never expanded to cells.

use std::io::{self, Write};

use num_traits::Zero;
use rustc_hash::FxHashMap;

use super::header::{Header, write_description};
use super::lines::{Lines, after, tagged};
use crate::error::{Error, Result, quote};
use crate::kernel::Leaf;
use crate::pattern::Pattern;
use crate::store::{NodeId, Store};
use crate::tree::{Canvas, Level, Tree, with_stack};

/// Up to 8×8 cells, a byte to a row, in the top-left corner.
type Block = u64;
const BLOCK_LEVEL: u32 = 3;

/// The nodes of a file by their numbers. Those below a leaf's size stay out of the store.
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

    fn read_branch(&mut self, line: &[u8], header: &Header, store: &mut Store) -> Result<()> {
        let malformed = || Error::invalid(format!("{} is not a node, which is a level and four numbers", quote(line)));
        let [level, mut children @ ..] = five_numbers(line).ok_or_else(malformed)?;
        let level = match u32::try_from(level) {
            Ok(0) => return Err(malformed()),
            Ok(level) if level <= Level::MAX.0 + 1 => level,
            _ => return Err(Error::too_large(format!("level {level} is past the limit of {}", Level::MAX.0 + 1))),
        };
        for child in &mut children {
            *child = match level {
                1 => header.is_alive(u32::try_from(*child).unwrap_or(u32::MAX))?.into(),
                _ => self.child(*child, level)?,
            };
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

    /// The last node, centred on the origin.
    fn root(&self, store: &mut Store) -> Result<Tree> {
        let last = self.values.len() - 1;
        let (level, value) = (Level((self.levels[last] & !USED).into()), self.values[last]);
        let leaf = match level.0 {
            0 => return Ok(Tree::empty(store)),
            1..=BLOCK_LEVEL => leaf_of([[value, 0, 0, 0], [0; 4], [0; 4], [0; 4]]),
            4 => leaf_of([self.quartets[value as usize], [0; 4], [0; 4], [0; 4]]),
            5 => *store.leaf(self.ids[value as usize]),
            _ => return Ok(Tree::trimming(store, self.ids[value as usize], level)?),
        };
        Canvas::of_cells(store, &level.square().corner(), leaf.cells().map(|(x, y)| (x as i64, y as i64)))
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

pub(super) fn read(lines: &mut Lines<'_>, header: &mut Header, store: &mut Store) -> Result<Tree> {
    let (mut nodes, mut has_timeline, mut is_tidy) = (Nodes::new(), false, false);
    while let Some(line) = lines.next()? {
        let line = line.trim_ascii();
        match line.first() {
            None => {}
            Some(b'0'..=b'9') => nodes.read_branch(line, header, store)?,
            Some(b'#') => match (tagged(line, "#R"), tagged(line, "#G")) {
                (Some(rule), _) => header.set_rule(rule)?,
                (_, Some(generation)) => header.set_generation(generation)?,
                _ if after(line, "#FRAME").is_some() => has_timeline = true,
                _ => header.describe(line),
            },
            Some(b'[') if nodes.values.len() == 1 && after(line, "[M2]").is_some() => {
                // These programs write no node that the root does not hold.
                is_tidy = ["(golly", "(hashlife", "(lifelib"]
                    .iter()
                    .any(|name| after(line[4..].trim_ascii(), name).is_some());
            }
            Some(_) => nodes.push(BLOCK_LEVEL, read_block(line)?),
        }
        if nodes.values.len().is_multiple_of(4096) {
            store.fits_beside(nodes.bytes())?;
        }
    }
    if has_timeline {
        header.note("the file holds a timeline; only its last node was read");
    } else if nodes.levels.iter().filter(|&level| level & USED == 0).count() > 1 {
        if is_tidy {
            return Err(Error::invalid("the file was cut short: its last node does not hold all the others"));
        }
        header.note("the file may have been cut short: its last node does not hold all the others");
    }
    nodes.root(store)
}

/// Numbers nodes as it writes them, children first, so the file depends on the cells alone.
struct Writer<'a, W> {
    out: W,
    store: &'a Store,
    written: u32,
    blocks: FxHashMap<Block, u32>,
    quartets: FxHashMap<[u32; 4], u32>,
    nodes: FxHashMap<NodeId, u32>,
}

impl<W: Write> Writer<'_, W> {
    fn node(&mut self, node: NodeId, level: Level) -> io::Result<u32> {
        if let Some(&number) = self.nodes.get(&node) {
            return Ok(number);
        }
        let mut children = [0; 4];
        for (quadrant, child) in children.iter_mut().enumerate() {
            *child = match level {
                Level::LEAF => self.quartet(self.store.leaf(node), quadrant)?,
                _ => with_stack(level, || self.node(self.store.children(node)[quadrant], level.below()))?,
            };
        }
        let number = self.branch(level.0, children)?;
        self.nodes.insert(node, number);
        Ok(number)
    }

    fn quartet(&mut self, leaf: &Leaf, quadrant: usize) -> io::Result<u32> {
        let mut children = [0; 4];
        for (part, child) in children.iter_mut().enumerate() {
            let (x, y) = (quadrant % 2 * 16 + part % 2 * 8, quadrant / 2 * 16 + part / 2 * 8);
            *child = self.block(u64::from_le_bytes(std::array::from_fn(|row| (leaf.row(y + row) >> x) as u8)))?;
        }
        if let Some(&number) = self.quartets.get(&children) {
            return Ok(number);
        }
        let number = self.branch(4, children)?;
        self.quartets.insert(children, number);
        Ok(number)
    }

    fn block(&mut self, block: Block) -> io::Result<u32> {
        if let Some(&number) = self.blocks.get(&block) {
            return Ok(number);
        }
        let mut line = Vec::with_capacity(73);
        for row in &block.to_le_bytes()[..8 - block.leading_zeros() as usize / 8] {
            line.extend((0..8 - row.leading_zeros()).map(|x| if row >> x & 1 != 0 { b'*' } else { b'.' }));
            line.push(b'$');
        }
        line.push(b'\n');
        self.out.write_all(&line)?;
        self.written += 1;
        self.blocks.insert(block, self.written);
        Ok(self.written)
    }

    fn branch(&mut self, level: u32, [nw, ne, sw, se]: [u32; 4]) -> io::Result<u32> {
        writeln!(self.out, "{level} {nw} {ne} {sw} {se}")?;
        self.written += 1;
        Ok(self.written)
    }
}

pub(super) fn write(pattern: &Pattern, out: &mut impl Write) -> io::Result<()> {
    writeln!(out, "[M2] (hashlife)\n#R {}", pattern.rule)?;
    if !pattern.state.generation.is_zero() {
        writeln!(out, "#G {}", pattern.state.generation)?;
    }
    write_description(out, &pattern.description, ["#N ", "#O ", "#C "])?;
    let mut writer = Writer {
        out,
        store: &pattern.store,
        written: 0,
        blocks: FxHashMap::from_iter([(0, 0)]),
        quartets: FxHashMap::from_iter([([0; 4], 0)]),
        nodes: FxHashMap::from_iter([(NodeId::EMPTY, 0)]),
    };
    writer.node(pattern.state.tree.node(), pattern.state.tree.level()).map(drop)
}
