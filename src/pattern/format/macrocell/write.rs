//! Writes a tree as macrocell, with each distinct square once.

use std::io::{self, Write};

use num_traits::Zero;
use rustc_hash::FxHashMap;

use super::nodes::quartet_of;
use super::numberer::Numberer;
use super::repeats::{BloomFilter, Repeats};
use super::states::SmallSquares;
use crate::pattern::Pattern;
use crate::pattern::format::description::write_description;
use crate::pattern::format::rule_file::embedded;
use crate::tree::store::quadrant::{column, row};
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

/// The blocks and quartets of a two-state tree that have been written.
struct Bitmaps {
    /// Only these are worth remembering.
    shared: Repeats,
    blocks: FxHashMap<BitBlock, u32>,
    quartets: FxHashMap<[u32; 4], u32>,
}

impl Bitmaps {
    fn quartet(&mut self, out: &mut Numberer<impl Write>, blocks: [BitBlock; 4]) -> io::Result<u32> {
        let mut children = [0; 4];
        for (block, child) in blocks.into_iter().zip(&mut children) {
            *child = self.block(out, block)?;
        }
        if let Some(&number) = self.quartets.get(&children) {
            return Ok(number);
        }
        let number = out.branch(4, children)?;
        if self.shared.holds(blocks) {
            self.quartets.insert(children, number);
        }
        Ok(number)
    }

    fn block(&mut self, out: &mut Numberer<impl Write>, block: BitBlock) -> io::Result<u32> {
        if let Some(&number) = self.blocks.get(&block) {
            return Ok(number);
        }
        let number = out.block(block)?;
        if self.shared.holds(block) {
            self.blocks.insert(block, number);
        }
        Ok(number)
    }
}

/// The two forms in which a file gives the insides of leaves.
enum Insides {
    Bitmaps(Bitmaps),
    States(SmallSquares),
}

struct NodePrinter<'a, W> {
    out: Numberer<W>,
    store: &'a Store,
    insides: Insides,
    nodes: FxHashMap<NodeId, u32>,
}

impl<W: Write> NodePrinter<'_, W> {
    fn node(&mut self, node: NodeId, level: Level) -> io::Result<u32> {
        if let Some(&number) = self.nodes.get(&node) {
            return Ok(number);
        }
        let (mut children, below) = ([0; 4], level.below());
        for (quadrant, child) in children.iter_mut().enumerate() {
            *child = match &mut self.insides {
                _ if level > Level::LEAF => {
                    with_stack(level, || self.node(self.store.children(node)[quadrant], below))?
                }
                Insides::Bitmaps(bitmaps) => {
                    bitmaps.quartet(&mut self.out, quartet_of(self.store.leaf(node), quadrant))?
                }
                Insides::States(squares) => {
                    let corner = (column(quadrant) << below.0, row(quadrant) << below.0);
                    squares.number(&mut self.out, &states_of(self.store, node), below.0, corner)?
                }
            };
        }
        let number = self.out.branch(level.0, children)?;
        self.nodes.insert(node, number);
        Ok(number)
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
    // Golly reads no bitmaps under a rule file, even one of two states.
    let insides = match pattern.rule().numbers_its_states() {
        true => Insides::States(SmallSquares::default()),
        false => Insides::Bitmaps(Bitmaps {
            shared: shared_parts(tree, store),
            blocks: FxHashMap::from_iter([(0, 0)]),
            quartets: FxHashMap::from_iter([([0; 4], 0)]),
        }),
    };
    let nodes = FxHashMap::from_iter([(NodeId::EMPTY, 0)]);
    NodePrinter { out: Numberer { out, written: 0 }, store, insides, nodes }.node(tree.node(), tree.level()).map(drop)
}
