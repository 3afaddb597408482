//! A list of cases, of which the first that fits a neighbourhood gives its next state.
//!
//! A case allows a set of states in each place. Cases are indexed 64 at a time: for each place and state,
//! a word says which of them allow that. So those that fit are the AND of a word for each place.

use rustc_hash::FxHashMap;
use sha2::{Digest, Sha256};

use super::{Group, Shape};
use crate::base::digits::grouped;
use crate::base::{Error, Result};
use crate::rule::{Neighbourhood, place};

const MOST_CASES: usize = 1 << 20;
/// The most cases times states. The index then takes 72 MiB.
const LARGEST_INDEX: usize = 1 << 26;
const CASES_PER_WORD: usize = u64::BITS as usize;

/// A set of states, by its place in a [`CaseList`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct SetId(u32);

/// Cases as they are gathered.
pub(crate) struct CaseList {
    shape: Shape,
    /// Each in rising order.
    sets: Vec<Vec<u8>>,
    ids: FxHashMap<Vec<u8>, SetId>,
    cases: Cases,
    /// The most bytes that the cases may take.
    memory: u64,
}

#[derive(PartialEq)]
pub(crate) struct Cases {
    pub(super) group: Group,
    states: usize,
    /// By 64 cases, then by place in the shape, then by state.
    index: Vec<u64>,
    outputs: Vec<u8>,
}

impl CaseList {
    pub fn new(states: usize, shape: Shape, group: Group, memory: u64) -> Self {
        let cases = Cases { group, states, index: Vec::new(), outputs: Vec::new() };
        Self { shape, sets: Vec::new(), ids: FxHashMap::default(), cases, memory }
    }

    pub fn set_of(&mut self, states: &[u8]) -> SetId {
        let mut set = states.to_vec();
        set.sort_unstable();
        set.dedup();
        *self.ids.entry(set).or_insert_with_key(|set| {
            self.sets.push(set.clone());
            SetId(self.sets.len() as u32 - 1)
        })
    }

    /// Fails unless this many more cases are within the limit.
    pub fn check_room(&self, more: usize) -> Result<()> {
        let most = MOST_CASES.min(LARGEST_INDEX / self.cases.states);
        match more <= most - self.cases.outputs.len() {
            true => Ok(()),
            false => Err(Error::too_large(format!(
                "with its symmetries and repeated variables written out, the table passes the limit of {} transitions",
                grouped(most)
            ))),
        }
    }

    /// Adds a case, whose sets are in the shape's order, and its images under the group.
    pub fn add(&mut self, inputs: &[SetId], output: u8) -> Result<()> {
        let Cases { group, states, .. } = self.cases;
        let block_words = self.shape.places().len() * states;
        group.try_for_each_image(&inputs[1..], |ring| {
            self.check_room(1)?;
            let Cases { index, outputs, .. } = &mut self.cases;
            let (start, bit) = (outputs.len() / CASES_PER_WORD * block_words, outputs.len() % CASES_PER_WORD);
            index.try_reserve(start + block_words - index.len()).map_err(|_| Error::OutOfMemory)?;
            index.resize(start + block_words, 0);
            for (words, &SetId(set)) in index[start..].chunks_mut(states).zip(inputs[..1].iter().chain(ring)) {
                self.sets[set as usize].iter().for_each(|&state| words[usize::from(state)] |= 1 << bit);
            }
            outputs.push(output);
            if self.cases.bytes() <= self.memory { Ok(()) } else { Err(Error::OutOfMemory) }
        })
    }

    pub fn finish(mut self) -> Cases {
        self.cases.index.shrink_to_fit();
        self.cases
    }
}

impl Cases {
    pub(super) fn bytes(&self) -> u64 {
        (size_of_val(&self.index[..]) + self.outputs.len()) as u64
    }

    /// A cell that no case fits stays as it is.
    pub(super) fn next_state(&self, shape: Shape, cells: &Neighbourhood) -> u8 {
        let places = shape.places();
        let first_fit = |(block, outputs): (&[u64], &[u8])| {
            let mut allowing = block.chunks(self.states).zip(places).map(|(words, &at)| words[usize::from(cells[at])]);
            let fitting =
                allowing.try_fold(u64::MAX, |fitting, word| Some(fitting & word).filter(|&left| left != 0))?;
            Some(outputs[fitting.trailing_zeros() as usize])
        };
        let mut blocks = self.index.chunks(places.len() * self.states).zip(self.outputs.chunks(CASES_PER_WORD));
        blocks.find_map(first_fit).unwrap_or(cells[place::C])
    }

    pub(super) fn add_to(&self, hash: &mut Sha256) {
        self.index.iter().for_each(|word| hash.update(word.to_le_bytes()));
        hash.update(&self.outputs);
    }
}
