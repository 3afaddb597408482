//! Writes a tree as macrocell, with each distinct square once.

use std::io::{self, Write};

use num_traits::Zero;
use rustc_hash::FxHashMap;

use super::nodes::quartet_of;
use super::repeats::{BloomFilter, Repeats};
use crate::pattern::Pattern;
use crate::pattern::format::description::write_description;
use crate::pattern::format::rule_file::embedded;
use crate::tree::store::quadrant::{ALL, column, row};
use crate::tree::store::{BitBlock, NodeId, Store};
use crate::tree::{Level, Tree, states_of, with_stack};

const FIRST_LINE: &str = "[M2] (hashlife)";

/// The parts that a tree's distinct leaves have in common. In chaos those are few, and a table of
/// all its parts would be many times as large as the tree.
fn shared_parts(tree: &Tree, store: &Store) -> Repeats {
    const PARTS_PER_LEAF: usize = 4 + 16;
    let mut nodes = vec![tree.node()];
    for _ in Level::LEAF.0..tree.level().0 {
        nodes = nodes.iter().flat_map(|&node| store.children(node)).filter(|child| !child.is_empty()).collect();
        nodes.sort_unstable();
        nodes.dedup();
    }
    let mut filter = BloomFilter::new(PARTS_PER_LEAF * nodes.len());
    let quartets = nodes.iter().flat_map(|&leaf| (0..4).map(move |quadrant| quartet_of(store.leaf(leaf), quadrant)));
    for quartet in quartets.filter(|&quartet| quartet != [0; 4]) {
        filter.add(quartet);
        quartet.into_iter().filter(|&block| block != 0).for_each(|block| filter.add(block));
    }
    filter.finish()
}

/// Numbers squares as it writes them, children first, so the file depends on the cells alone.
struct Printer<'a, W> {
    out: W,
    store: &'a Store,
    written: u32,
    nodes: FxHashMap<NodeId, u32>,
    /// The blocks and quartets that are worth remembering. `None` in the form for many states, which has no 8×8
    /// bitmaps and goes down to squares of four cells.
    shared: Option<Repeats>,
    blocks: FxHashMap<BitBlock, u32>,
    quartets: FxHashMap<[u32; 4], u32>,
    /// The squares within leaves of many states, by their level and their children.
    small_squares: FxHashMap<(u32, [u32; 4]), u32>,
}

impl<W: Write> Printer<'_, W> {
    fn node(&mut self, node: NodeId, level: Level) -> io::Result<u32> {
        if let Some(&number) = self.nodes.get(&node) {
            return Ok(number);
        }
        let (mut children, below, store) = ([0; 4], level.below(), self.store);
        for quadrant in ALL {
            children[quadrant] = if level > Level::LEAF {
                with_stack(level, || self.node(store.children(node)[quadrant], below))?
            } else if self.shared.is_some() {
                self.quartet(quartet_of(store.leaf(node), quadrant))?
            } else {
                let corner = (column(quadrant) << below.0, row(quadrant) << below.0);
                self.small_square(&states_of(store, node), below.0, corner)?
            };
        }
        let number = self.branch(level.0, children)?;
        self.nodes.insert(node, number);
        Ok(number)
    }

    fn quartet(&mut self, blocks: [BitBlock; 4]) -> io::Result<u32> {
        let mut children = [0; 4];
        for (block, child) in blocks.into_iter().zip(&mut children) {
            *child = self.block(block)?;
        }
        if let Some(&number) = self.quartets.get(&children) {
            return Ok(number);
        }
        let number = self.branch(4, children)?;
        if self.shared.as_ref().is_some_and(|shared| shared.holds(blocks)) {
            self.quartets.insert(children, number);
        }
        Ok(number)
    }

    fn block(&mut self, block: BitBlock) -> io::Result<u32> {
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
        if self.shared.as_ref().is_some_and(|shared| shared.holds(block)) {
            self.blocks.insert(block, self.written);
        }
        Ok(self.written)
    }

    /// The number of a square whose top-left cell is (`x`, `y`), or at level 0 that cell's state.
    fn small_square(
        &mut self,
        state_at: &impl Fn(usize, usize) -> u8,
        level: u32,
        (x, y): (usize, usize),
    ) -> io::Result<u32> {
        let Some(below) = level.checked_sub(1) else { return Ok(state_at(x, y).into()) };
        let mut children = [0; 4];
        for quadrant in ALL {
            let corner = (x + (column(quadrant) << below), y + (row(quadrant) << below));
            children[quadrant] = self.small_square(state_at, below, corner)?;
        }
        if children == [0; 4] {
            return Ok(0);
        }
        if let Some(&number) = self.small_squares.get(&(level, children)) {
            return Ok(number);
        }
        let number = self.branch(level, children)?;
        self.small_squares.insert((level, children), number);
        Ok(number)
    }

    fn branch(&mut self, level: u32, [nw, ne, sw, se]: [u32; 4]) -> io::Result<u32> {
        writeln!(self.out, "{level} {nw} {ne} {sw} {se}")?;
        self.written += 1;
        Ok(self.written)
    }
}

pub(in crate::pattern::format) fn write(pattern: &Pattern, out: &mut impl Write) -> io::Result<()> {
    writeln!(out, "{FIRST_LINE}")?;
    embedded::write_as_comments(pattern.rule(), out)?;
    write_from_rule_on(pattern, out)
}

/// For a reader that has the rule already.
pub(in crate::pattern::format) fn write_without_rule_file(pattern: &Pattern, out: &mut impl Write) -> io::Result<()> {
    writeln!(out, "{FIRST_LINE}")?;
    write_from_rule_on(pattern, out)
}

fn write_from_rule_on(pattern: &Pattern, out: &mut impl Write) -> io::Result<()> {
    writeln!(out, "#R {}", pattern.rule())?;
    if !pattern.state.generation.is_zero() {
        writeln!(out, "#G {}", pattern.state.generation)?;
    }
    write_description(out, &pattern.description, ["#N ", "#O ", "#C "])?;
    let (store, tree) = (&pattern.store(), &pattern.state.tree);
    let mut printer = Printer {
        out,
        store,
        written: 0,
        nodes: FxHashMap::from_iter([(NodeId::EMPTY, 0)]),
        // Golly reads no bitmaps under a rule file, even one of two states.
        shared: (!pattern.rule().numbers_its_states()).then(|| shared_parts(tree, store)),
        blocks: FxHashMap::from_iter([(0, 0)]),
        quartets: FxHashMap::from_iter([([0; 4], 0)]),
        small_squares: FxHashMap::default(),
    };
    printer.node(tree.node(), tree.level()).map(drop)
}
