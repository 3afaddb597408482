//! The `@TREE` section: three sizes, and then a node to a line, as its depth and a child for each state.

use super::{Sections, count_states};
use crate::base::digits::grouped;
use crate::base::{Error, Result, quote};
use crate::rule::tabulated::{DecisionTree, Definition, Shape, Transitions};

struct Sizes {
    states: usize,
    shape: Shape,
    nodes: usize,
}

fn read_sizes(sections: &mut Sections<'_, '_>) -> Result<Sizes> {
    let (mut states, mut shape, mut nodes) = (None, None, None::<usize>);
    loop {
        if let (Some(states), Some(shape), Some(nodes)) = (states, shape, nodes) {
            return Ok(Sizes { states, shape, nodes });
        }
        let line = sections.line()?.unwrap_or_default();
        match line.split_once('=').map(|(key, value)| (key.trim(), value.trim())) {
            Some(("num_states", value)) => states = Some(count_states(value)?),
            Some(("num_neighbors", "4")) => shape = Some(Shape::VonNeumann),
            Some(("num_neighbors", "8")) => shape = Some(Shape::Moore),
            Some(("num_neighbors", value)) => {
                return Err(Error::invalid(format!("a tree has 4 or 8 neighbours, not {}", quote(value))));
            }
            Some(("num_nodes", value)) => {
                nodes = Some(value.parse().map_err(|_| Error::invalid(format!("{} is not a number", quote(value))))?);
            }
            _ => return Err(Error::invalid("a tree starts with num_states=, num_neighbors= and num_nodes=")),
        }
    }
}

pub(super) fn read(sections: &mut Sections<'_, '_>) -> Result<Transitions> {
    let Sizes { states, shape, nodes } = read_sizes(sections)?;
    if nodes > DecisionTree::MOST_CHILDREN / states {
        let most = grouped(DecisionTree::MOST_CHILDREN / states);
        return Err(Error::too_large(format!("a tree of {states} states is past the limit of {most} nodes")));
    }
    if DecisionTree::bytes_for(nodes, states) > sections.memory_left()? {
        return Err(Error::OutOfMemory);
    }
    let (mut tree, depth) = (DecisionTree::new(states), shape.places().len() as u32);
    while let Some(line) = sections.line()? {
        let numbers: Vec<u32> = line.split_whitespace().map(str::parse).collect::<Result<_, _>>().unwrap_or_default();
        match numbers.split_first() {
            _ if tree.nodes() == nodes => {
                return Err(Error::invalid(format!("the tree has more than its {nodes} nodes")));
            }
            Some((&height, children)) if (1..=depth).contains(&height) && children.len() == states => {
                tree.add(height as u8, children)?;
            }
            _ => {
                let form = format!("a depth from 1 to {depth} and {states} more numbers");
                return Err(Error::invalid(format!("{} is not a node, which is {form}", quote(line))));
            }
        }
    }
    if tree.nodes() < nodes {
        return Err(Error::invalid(format!("the tree has {} of its {nodes} nodes; was it cut short?", tree.nodes())));
    }
    if !tree.is_whole(shape) {
        return Err(Error::invalid(format!("the tree's last node must be its root, of depth {depth}")));
    }
    Ok(Transitions::new(states, shape, Definition::Tree(tree)))
}
