//! A decision tree that branches on one cell after another, and shares equal branches.

use sha2::{Digest, Sha256};

use super::Shape;
use crate::base::{Error, Result};
use crate::rule::Neighbourhood;
use crate::rule::place::{C, E, N, NE, NW, S, SE, SW, W};

/// The cells on which it branches, from the root down. A von Neumann tree has only the last five.
const ORDER: [usize; 9] = [NW, NE, SW, SE, N, W, E, S, C];

#[derive(PartialEq)]
pub(crate) struct DecisionTree {
    states: usize,
    /// Each node's height. One of height 1 branches on the last cell.
    heights: Vec<u8>,
    /// For each node and state in turn, the next node, or from height 1 the next state. The root is last.
    children: Vec<u32>,
}

impl DecisionTree {
    /// The most nodes times states. The tree then takes 64 MiB.
    pub const MOST_CHILDREN: usize = 1 << 24;

    pub fn new(states: usize) -> Self {
        Self { states, heights: Vec::new(), children: Vec::new() }
    }

    /// The memory that a tree of this size takes.
    pub fn bytes_for(nodes: usize, states: usize) -> u64 {
        (nodes * (1 + states * size_of::<u32>())) as u64
    }

    pub fn nodes(&self) -> usize {
        self.heights.len()
    }

    /// Adds a node, with a child for each state.
    pub fn add(&mut self, height: u8, children: &[u32]) -> Result<()> {
        for &child in children {
            let fault = match self.heights.get(child as usize) {
                _ if height == 1 && (child as usize) < self.states => continue,
                _ if height == 1 => format!("state {child} is past the last, {}", self.states - 1),
                Some(&below) if below + 1 == height => continue,
                Some(below) => format!("a node of depth {height} has node {child}, of depth {below}, as a child"),
                None => format!("node {} refers to node {child}, which does not come before it", self.nodes()),
            };
            return Err(Error::invalid(fault));
        }
        self.heights.push(height);
        self.children.extend(children);
        Ok(())
    }

    /// Whether its last node branches on every cell of a shape.
    pub fn is_whole(&self, shape: Shape) -> bool {
        self.heights.last().is_some_and(|&height| usize::from(height) == shape.places().len())
    }

    /// It must be [whole](Self::is_whole).
    pub(super) fn next_state(&self, shape: Shape, cells: &Neighbourhood) -> u8 {
        let child =
            |node: usize, &place: &usize| self.children[node * self.states + usize::from(cells[place])] as usize;
        ORDER[ORDER.len() - shape.places().len()..].iter().fold(self.nodes() - 1, child) as u8
    }

    pub(super) fn add_to(&self, hash: &mut Sha256) {
        self.children.iter().for_each(|child| hash.update(child.to_le_bytes()));
    }
}
