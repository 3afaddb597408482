//! A [`Circuit`] laid out to run with little traffic to memory, and its interpreter.
//!
//! Each gate runs over a whole square, which spreads its decoding over 4,096 cells. Its output stays
//! in registers for the next gate, and is stored only if a later one wants it too. A stored wire gives
//! up its place after its last use, so that all of them stay in the nearest cache.
//!
//! ```text
//! vector  0      8      16        48       58       68       78
//!         zero | one  | total   | west   | centre | east   | gates' outputs, eight vectors each
//! ```
//!
//! The three columns of neighbours have ten vectors each, and a column's three wires are overlapping eights.

use super::circuit::{self, Circuit};
use super::two_states::{Rows, RunningSums, Square};
use super::vector::Vector;

const VECTORS: usize = 8;
const TOTAL: usize = circuit::TOTAL * VECTORS;
const COLUMNS: usize = circuit::CELLS * VECTORS;
const COLUMN: usize = VECTORS + 2;
const OUTPUTS: usize = COLUMNS + 3 * COLUMN;

#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
struct Stored([u64; 8]);

/// A thread's memory for the wires of programs. It is made when first needed.
#[derive(Default)]
pub(crate) struct Scratch(Vec<Stored>);

/// The input of a gate that the gate before has left in registers.
#[derive(Clone, Copy, Debug)]
enum Carried {
    None,
    Then,
    Otherwise,
}

/// Where a wire starts, in bytes, so that reaching it takes no arithmetic.
#[derive(Clone, Copy, Debug)]
struct WireOffset(u32);

impl WireOffset {
    fn of_vector(vector: usize) -> Self {
        Self((vector * size_of::<Stored>()) as u32)
    }

    #[inline(always)]
    fn within(self, wires: *mut Stored) -> *mut [Stored; VECTORS] {
        wires.wrapping_byte_add(self.0 as usize).cast()
    }
}

#[derive(Clone, Copy, Debug)]
struct Instruction {
    inputs: [WireOffset; 3],
    carried: Carried,
    output: Option<WireOffset>,
}

#[derive(Clone, Debug)]
pub(super) struct Program {
    instructions: Vec<Instruction>,
    reads_neighbours: bool,
    vectors: usize,
}

#[inline(always)]
fn place_of_input(wire: usize) -> usize {
    match wire.checked_sub(circuit::CELLS) {
        Some(cell) => COLUMNS + cell % 3 * COLUMN + cell / 3,
        None => wire * VECTORS,
    }
}

impl Program {
    pub fn new(circuit: &Circuit) -> Self {
        let wires = circuit::INPUTS + circuit.gates.len();
        // For each gate, how it gets its inputs, and for each wire the last gate that loads it.
        let (mut carries, mut last_load) = (Vec::new(), vec![None; wires]);
        for (wire, gate) in (circuit::INPUTS..).zip(&circuit.gates) {
            let is_carried = |input: usize| input >= circuit::INPUTS && input == wire - 1;
            let (carried, loaded) = match () {
                () if is_carried(gate.then) => (Carried::Then, [gate.test, gate.test, gate.otherwise]),
                () if is_carried(gate.otherwise) => (Carried::Otherwise, [gate.test, gate.then, gate.test]),
                () => (Carried::None, gate.inputs()),
            };
            loaded.into_iter().for_each(|input| last_load[input] = Some(wire));
            carries.push((carried, loaded));
        }
        let mut places: Vec<usize> = (0..circuit::INPUTS).map(place_of_input).collect();
        let (mut vacant, mut vectors, mut instructions) = (Vec::new(), OUTPUTS, Vec::new());
        for (wire, (carried, loaded)) in (circuit::INPUTS..).zip(carries) {
            for input in loaded.into_iter().filter(|&input| input >= circuit::INPUTS) {
                if last_load[input].take_if(|last| *last == wire).is_some() {
                    vacant.push(places[input]);
                }
            }
            let output = last_load[wire].map(|_| vacant.pop().unwrap_or(vectors));
            vectors = vectors.max(output.map_or(0, |place| place + VECTORS));
            places.push(output.unwrap_or(0));
            let inputs = loaded.map(|input| WireOffset::of_vector(places[input]));
            instructions.push(Instruction { inputs, carried, output: output.map(WireOffset::of_vector) });
        }
        Self { instructions, reads_neighbours: circuit.reads_neighbours(), vectors }
    }

    pub fn gates(&self) -> usize {
        self.instructions.len()
    }

    /// One generation of a square.
    #[inline(always)]
    pub fn run<V: Vector>(&self, rows: &impl Rows<V>, scratch: &mut Scratch) -> Square<V> {
        if scratch.0.len() < self.vectors {
            scratch.make_room(self.vectors);
        }
        let wires = &mut scratch.0[..];
        self.lay_out_inputs(rows, wires);
        let (mut value, wires) = ([V::from_array([0; 8]); VECTORS], wires.as_mut_ptr());
        for &Instruction { inputs: [test, then, otherwise], carried, output } in &self.instructions {
            // SAFETY: each place is that of a wire within `self.vectors`, for which there is room.
            let (test, then, otherwise) =
                unsafe { (&*test.within(wires), &*then.within(wires), &*otherwise.within(wires)) };
            match carried {
                Carried::None => {
                    for i in 0..VECTORS {
                        value[i] =
                            V::from_array(test[i].0).select(V::from_array(then[i].0), V::from_array(otherwise[i].0));
                    }
                }
                Carried::Then => {
                    for i in 0..VECTORS {
                        value[i] = V::from_array(test[i].0).select(value[i], V::from_array(otherwise[i].0));
                    }
                }
                Carried::Otherwise => {
                    for i in 0..VECTORS {
                        value[i] = V::from_array(test[i].0).select(V::from_array(then[i].0), value[i]);
                    }
                }
            }
            if let Some(place) = output {
                // SAFETY: as above, and the inputs are no longer borrowed.
                for (stored, value) in unsafe { &mut *place.within(wires) }.iter_mut().zip(&value) {
                    stored.0 = value.to_array();
                }
            }
        }
        value
    }

    #[inline(always)]
    fn lay_out_inputs<V: Vector>(&self, rows: &impl Rows<V>, wires: &mut [Stored]) {
        let wires = &mut wires[..OUTPUTS];
        let mut sums = RunningSums::new(rows);
        for i in 0..VECTORS {
            let (cells, [ones, twos, more_twos, fours]) = sums.next(rows.across(i + 2));
            let carry = twos.and(more_twos);
            for (bit, value) in [ones, twos.xor(more_twos), fours.xor(carry), fours.and(carry)].into_iter().enumerate()
            {
                wires[TOTAL + bit * VECTORS + i].0 = value.to_array();
            }
            wires[place_of_input(circuit::CENTRE) + i].0 = cells.to_array();
        }
        if self.reads_neighbours {
            for i in 0..COLUMN {
                let [west, centre, east] = rows.across(i);
                wires[COLUMNS + i].0 = west.to_array();
                wires[COLUMNS + COLUMN + i].0 = centre.to_array();
                wires[COLUMNS + 2 * COLUMN + i].0 = east.to_array();
            }
        }
    }
}

impl Scratch {
    #[cold]
    fn make_room(&mut self, vectors: usize) {
        self.0.resize(vectors, Stored([0; 8]));
        self.0[place_of_input(circuit::ONE)..][..VECTORS].fill(Stored([!0; 8]));
    }
}
