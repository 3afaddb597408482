//! Finds a small circuit for a transition table.
//!
//! Every gate picks one of two wires by a third. The inputs are the nine cells and the four bits of
//! their total, so a totalistic rule takes a handful of gates, and an isotropic one pays only for its
//! exceptions. The neighbourhoods are divided by one wire after another, as in a decision tree. A
//! part is done as soon as some wire, or one gate on any three wires, happens to be right for all of
//! it. With a few dozen wires to choose from, that is so for most parts of up to twenty.

use crate::rule::table::{ALL_ALIVE, Table};

/// Wires 0 and 1 carry those constants.
pub(super) const ONE: usize = 1;
/// The first of four wires with the total of the nine cells, lowest bit first.
pub(super) const TOTAL: usize = 2;
/// The first of nine wires with the cells, in reading order.
pub(super) const CELLS: usize = 6;
pub(super) const CENTRE: usize = CELLS + 4;
/// Gate n drives wire `INPUTS + n`.
pub(super) const INPUTS: usize = 15;

/// No more ways are tried once the squares of their numbers of gates add up to this: a millisecond or two.
const EFFORT: usize = 3000;

#[derive(Clone, Copy, Debug)]
pub(super) struct Gate {
    pub test: usize,
    pub then: usize,
    pub otherwise: usize,
}

impl Gate {
    pub fn inputs(self) -> [usize; 3] {
        [self.test, self.then, self.otherwise]
    }
}

/// The last gate gives the answer.
#[derive(Clone, Debug)]
pub(super) struct Circuit {
    pub gates: Vec<Gate>,
}

impl Circuit {
    /// The smallest of the circuits that a few ways to start give, unless none has at most `most_gates`.
    pub fn compile(table: &Table, most_gates: usize) -> Option<Self> {
        const BITS: [usize; 4] = [TOTAL, TOTAL + 1, TOTAL + 2, TOTAL + 3];
        let [ones, twos, fours, eights] = BITS;
        let openings: [&[usize]; 8] = [
            &[],
            &[CENTRE],
            &[ones],
            &[twos],
            &[fours],
            &[ones, twos],
            &[eights, fours, twos, ones, CENTRE],
            &[CENTRE, eights, fours, twos, ones],
        ];
        let inputs: Vec<Table> = (0..INPUTS).map(|wire| Table::from_fn(|cells| input(wire, cells))).collect();
        let (mut best, mut effort) = (None::<Self>, 0);
        for opening in openings {
            let most_gates = best.as_ref().map_or(most_gates, Self::cost).min(most_gates);
            let mut builder = Builder { wanted: *table, wires: inputs.clone(), gates: Vec::new(), most_gates };
            let output = builder.wire_for(!Table::default(), opening);
            effort += builder.gates.len().pow(2);
            if let Some(output @ ..INPUTS) = output {
                builder.gates.push(Gate { test: ONE, then: output, otherwise: output });
            }
            best = best.into_iter().chain(output.map(|_| Self { gates: builder.gates })).min_by_key(Self::cost);
            if effort > EFFORT {
                break;
            }
        }
        best
    }

    /// Whether any wire of a single neighbour is used.
    pub fn reads_neighbours(&self) -> bool {
        let mut used = self.gates.iter().flat_map(|gate| gate.inputs());
        used.any(|wire| (CELLS..INPUTS).contains(&wire) && wire != CENTRE)
    }

    /// Laying out the neighbours takes about as long as two gates.
    fn cost(&self) -> usize {
        self.gates.len() + 2 * usize::from(self.reads_neighbours())
    }
}

fn input(wire: usize, cells: usize) -> bool {
    match wire {
        ..TOTAL => wire == ONE,
        TOTAL..CELLS => cells.count_ones() >> (wire - TOTAL) & 1 != 0,
        _ => cells & 256 >> (wire - CELLS) != 0,
    }
}

struct Builder {
    wanted: Table,
    /// The function that each wire computes.
    wires: Vec<Table>,
    gates: Vec<Gate>,
    most_gates: usize,
}

impl Builder {
    /// A wire that is right for the neighbourhoods in `part`, unless that takes too many gates.
    fn wire_for(&mut self, part: Table, opening: &[usize]) -> Option<usize> {
        if let Some(wire) = (0..self.wires.len()).find(|&wire| self.is_right(wire, part)) {
            return Some(wire);
        }
        let gate = self.single_gate_for(part).or_else(|| self.divide(part, opening))?;
        if self.gates.len() == self.most_gates {
            return None;
        }
        let [test, then, otherwise] = gate.inputs().map(|wire| self.wires[wire]);
        self.wires.push(otherwise ^ (test & (then ^ otherwise)));
        self.gates.push(gate);
        Some(self.wires.len() - 1)
    }

    /// A gate that picks between the wires for two sides of a part. Those of `opening` divide it before any other.
    fn divide(&mut self, part: Table, opening: &[usize]) -> Option<Gate> {
        let first = opening.iter().copied().find(|&wire| self.sides(part, wire).is_some());
        let test = first.or_else(|| self.best_divider(part))?;
        let [high, low] = self.sides(part, test)?;
        // The easier side goes first, and leaves its wires for the harder one to choose from.
        Some(if self.information(high) <= self.information(low) {
            Gate { test, then: self.wire_for(high, opening)?, otherwise: self.wire_for(low, opening)? }
        } else {
            Gate { test, otherwise: self.wire_for(low, opening)?, then: self.wire_for(high, opening)? }
        })
    }

    /// Where in a part a wire is high and where it is low, if it is both.
    fn sides(&self, part: Table, wire: usize) -> Option<[Table; 2]> {
        Some([part & self.wires[wire], part & !self.wires[wire]]).filter(|sides| !sides.iter().any(Table::is_never))
    }

    fn is_right(&self, wire: usize, part: Table) -> bool {
        ((self.wires[wire] ^ self.wanted) & part).is_never()
    }

    /// A gate on wires that exist. A sample of 64 neighbourhoods rules out nearly all at little cost.
    fn single_gate_for(&self, part: Table) -> Option<Gate> {
        // An odd stride visits every neighbourhood, and spreads the sample over the table.
        let scattered = (0..=ALL_ALIVE).map(|step| step * 149 % (ALL_ALIVE + 1));
        let sample: Vec<usize> = scattered.filter(|&cells| part.get(cells)).take(64).collect();
        let sampled = |table: &Table| sample.iter().fold(0u64, |bits, &cells| bits << 1 | u64::from(table.get(cells)));
        let (values, wanted): (Vec<u64>, _) = (self.wires.iter().map(sampled).collect(), sampled(&self.wanted));
        let right_on = |side: Table, sampled_side: u64| {
            (0..values.len()).find(|&wire| (values[wire] ^ wanted) & sampled_side == 0 && self.is_right(wire, side))
        };
        (TOTAL..values.len()).find_map(|test| {
            let then = right_on(part & self.wires[test], values[test])?;
            Some(Gate { test, then, otherwise: right_on(part & !self.wires[test], !values[test])? })
        })
    }

    /// The wire that leaves least to be told. The part has two neighbourhoods or more, so some cell divides it.
    fn best_divider(&self, part: Table) -> Option<usize> {
        let left =
            |wire: usize| Some((self.sides(part, wire)?.map(|side| self.information(side)).iter().sum::<f32>(), wire));
        (TOTAL..self.wires.len()).filter_map(left).min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, wire)| wire)
    }

    /// The bits that it takes to say which neighbourhoods of a part come alive.
    fn information(&self, part: Table) -> f32 {
        let (all, alive) = (part.count() as f32, (part & self.wanted).count() as f32);
        let bits = |some: f32| if some > 0.0 { some * (all / some).log2() } else { 0.0 };
        bits(alive) + bits(all - alive)
    }
}
