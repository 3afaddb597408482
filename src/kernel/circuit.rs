//! Compiles a transition table into a bit-sliced program.
//!
//! The program is a decision diagram, in which every gate picks one of two wires by a third. Its
//! inputs are the nine cells and the four bits of their total, so a totalistic rule takes a handful
//! of gates, and an isotropic one pays only for its exceptions.

use crate::rule::table::Table;

/// Wires 0 and 1 carry those constants.
pub(super) const ONE: usize = 1;
/// The first of four wires with the total of the nine cells, lowest bit first.
pub(super) const TOTAL: usize = 2;
/// The first of nine wires with the cells, in reading order.
pub(super) const CELLS: usize = 6;
/// Gate n drives wire `INPUTS + n`.
pub(super) const INPUTS: usize = 15;

const CENTRE: usize = CELLS + 4;

#[derive(Clone, Copy, Debug)]
pub(super) struct Gate {
    pub test: usize,
    pub then: usize,
    pub otherwise: usize,
}

#[derive(Clone, Debug)]
pub(super) struct Circuit {
    pub gates: Vec<Gate>,
    pub output: usize,
    /// Whether any wire of a single neighbour is used.
    pub reads_neighbours: bool,
}

impl Circuit {
    /// The smallest of the diagrams that a few orders of the inputs give.
    pub fn compile(table: &Table) -> Self {
        let inputs: Vec<Table> = (0..INPUTS).map(|wire| Table::from_fn(|cells| input(wire, cells))).collect();
        let [t0, t1, t2, t3] = [TOTAL, TOTAL + 1, TOTAL + 2, TOTAL + 3];
        let totals: [&[usize]; 4] =
            [&[t3, t2, t1, t0, CENTRE], &[CENTRE, t3, t2, t1, t0], &[t3, t0, t1, t2, CENTRE], &[]];
        let around = [
            [4, 0, 1, 2, 3, 5, 6, 7, 8],
            [4, 1, 7, 3, 5, 0, 8, 2, 6],
            [4, 0, 8, 2, 6, 1, 7, 3, 5],
            [4, 1, 2, 5, 8, 7, 6, 3, 0],
        ];
        let build = |order: Vec<usize>| {
            let mut builder = Builder { wires: inputs.clone(), gates: Vec::new() };
            let output = builder.wire_for(table, !Table::default(), &order);
            let used = builder.gates.iter().flat_map(|gate| [gate.test, gate.then, gate.otherwise]);
            let reads_neighbours = used.chain([output]).any(|wire| (CELLS..INPUTS).contains(&wire) && wire != CENTRE);
            Self { gates: builder.gates, output, reads_neighbours }
        };
        let orders = totals.iter().flat_map(|first| {
            around.iter().map(|cells| first.iter().copied().chain(cells.map(|cell| CELLS + cell)).collect())
        });
        let cost = |circuit: &Self| circuit.gates.len() + 4 * usize::from(circuit.reads_neighbours);
        orders.map(build).min_by_key(cost).expect("there are orders to try")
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
    /// The function that each wire computes.
    wires: Vec<Table>,
    gates: Vec<Gate>,
}

impl Builder {
    /// A wire that equals `wanted` on the neighbourhoods in `care`. `order` ends with all nine
    /// cells, so it cannot run out before one neighbourhood is left and a constant serves.
    fn wire_for(&mut self, wanted: &Table, care: Table, order: &[usize]) -> usize {
        if let Some(wire) = self.wires.iter().position(|&wire| ((wire ^ *wanted) & care).is_never()) {
            return wire;
        }
        let (test, rest) = (order[0], &order[1..]);
        let (high, low) = (care & self.wires[test], care & !self.wires[test]);
        if high.is_never() || low.is_never() {
            return self.wire_for(wanted, care, rest);
        }
        let gate = Gate { test, then: self.wire_for(wanted, high, rest), otherwise: self.wire_for(wanted, low, rest) };
        let otherwise = self.wires[gate.otherwise];
        self.wires.push(otherwise ^ (self.wires[test] & (self.wires[gate.then] ^ otherwise)));
        self.gates.push(gate);
        self.wires.len() - 1
    }
}
