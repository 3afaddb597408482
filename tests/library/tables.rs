//! Random rule tables, as text and as a plain reading of what that text means.

use hashlife::Rule;
use proptest::prelude::*;
use proptest::sample::select;

/// A neighbourhood's name, and its cells in the order of a transition.
type Shape = (&'static str, &'static [(i64, i64)]);

const MOORE: Shape = ("Moore", &[(0, 0), (0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)]);
const VON_NEUMANN: Shape = ("vonNeumann", &[(0, 0), (0, -1), (1, 0), (0, 1), (-1, 0)]);
const HEXAGONAL: Shape = ("hexagonal", &[(0, 0), (0, -1), (1, 0), (1, 1), (0, 1), (-1, 0), (-1, -1)]);
const LINE: Shape = ("oneDimensional", &[(0, 0), (-1, 0), (1, 0)]);

/// Each symmetry's name, its number of turns, and whether it mirrors. No turns stand for any order.
const KINDS: [(Shape, &str, usize, bool); 21] = [
    (MOORE, "none", 1, false),
    (MOORE, "reflect_horizontal", 1, true),
    (MOORE, "rotate4", 4, false),
    (MOORE, "rotate4reflect", 4, true),
    (MOORE, "rotate8", 8, false),
    (MOORE, "rotate8reflect", 8, true),
    (MOORE, "permute", 0, false),
    (VON_NEUMANN, "none", 1, false),
    (VON_NEUMANN, "reflect_horizontal", 1, true),
    (VON_NEUMANN, "rotate4", 4, false),
    (VON_NEUMANN, "rotate4reflect", 4, true),
    (VON_NEUMANN, "permute", 0, false),
    (HEXAGONAL, "none", 1, false),
    (HEXAGONAL, "rotate2", 2, false),
    (HEXAGONAL, "rotate3", 3, false),
    (HEXAGONAL, "rotate6", 6, false),
    (HEXAGONAL, "rotate6reflect", 6, true),
    (HEXAGONAL, "permute", 0, false),
    (LINE, "none", 1, false),
    (LINE, "reflect", 2, false),
    (LINE, "permute", 0, false),
];

#[derive(Clone, Copy, Debug)]
enum Entry {
    State(u8),
    Any,
    /// The last state or 1, and the same throughout a transition.
    Same,
}

#[derive(Clone, Debug)]
pub struct Table {
    kind: (Shape, &'static str, usize, bool),
    states: usize,
    /// The inputs and then the output.
    transitions: Vec<Vec<Entry>>,
}

/// A few of a rule's states, so that transitions often fit, and the highest among them.
pub fn some_state(states: usize) -> impl Strategy<Value = u8> + Clone {
    select(vec![0, 1, (states / 2) as u8, (states - 1) as u8])
}

pub fn table() -> impl Strategy<Value = Table> {
    (select(&KINDS[..]), select(&[2, 3, 4, 5, 9, 16, 17, 256][..])).prop_flat_map(|(kind, states)| {
        let cells = kind.0.1.len();
        let state = some_state(states).prop_map(Entry::State);
        let input = prop_oneof![2 => state.clone(), cells as u32 / 2 => Just(Entry::Any), 1 => Just(Entry::Same)];
        let transition =
            (prop::collection::vec(input, cells), state, any::<bool>()).prop_map(|(mut entries, output, copies)| {
                let has_same = entries.iter().any(|entry| matches!(entry, Entry::Same));
                entries.push(if copies && has_same { Entry::Same } else { output });
                entries
            });
        prop::collection::vec(transition, 1..12).prop_map(move |mut transitions| {
            transitions.insert(0, vec![Entry::State(0); cells + 1]);
            Table { kind, states, transitions }
        })
    })
}

/// Whether each entry can be given a cell of its own that it fits.
fn fits_in_any_order(entries: &[Entry], cells: &[u8], fits: &impl Fn(Entry, u8) -> bool) -> bool {
    let Some((&first, rest)) = entries.split_first() else { return true };
    if matches!(first, Entry::Any) {
        return fits_in_any_order(rest, cells, fits);
    }
    let without = |at: usize| [&cells[..at], &cells[at + 1..]].concat();
    (0..cells.len()).find(|&at| fits(first, cells[at])).is_some_and(|at| fits_in_any_order(rest, &without(at), fits))
}

impl Table {
    pub fn text(&self) -> String {
        let ((shape, _), symmetry, ..) = self.kind;
        let all = Vec::from_iter((0..self.states).map(|state| state.to_string())).join(",");
        let mut text =
            format!("@RULE Random\n@TABLE\nn_states:{}\nneighborhood:{shape}\nsymmetries:{symmetry}\n", self.states);
        text += &format!("var same={{{},1}}\n", self.states - 1);
        text.extend((0..9).map(|place| format!("var any{place}={{{all}}}\n")));
        for transition in &self.transitions {
            let word = |(place, entry): (usize, &Entry)| match entry {
                Entry::State(state) => state.to_string(),
                Entry::Any => format!("any{place}"),
                Entry::Same => "same".to_owned(),
            };
            text += &(Vec::from_iter(transition.iter().enumerate().map(word)).join(",") + "\n");
        }
        text
    }

    pub fn rule(&self) -> Rule {
        Rule::read(self.text().as_bytes()).unwrap()
    }

    /// The next state of a cell, given the state at each offset from it.
    pub fn next_state(&self, state_at: impl Fn(i64, i64) -> u8) -> u8 {
        let ((_, offsets), _, turns, mirrors) = self.kind;
        let cells: Vec<_> = offsets.iter().map(|&(dx, dy)| state_at(dx, dy)).collect();
        let (ring, n) = (&cells[1..], cells.len() - 1);
        for (entries, same) in
            self.transitions.iter().flat_map(|entries| [(entries, (self.states - 1) as u8), (entries, 1)])
        {
            let value = |entry| if let Entry::State(state) = entry { state } else { same };
            let fits = |entry, state| matches!(entry, Entry::Any) || value(entry) == state;
            let fits_from =
                |start: usize, step: usize| (0..n).all(|i| fits(entries[1 + i], ring[(start + step * i) % n]));
            let fits_ring = match turns {
                0 => fits_in_any_order(&entries[1..=n], ring, &fits),
                _ => (0..n).step_by(n / turns).any(|start| fits_from(start, 1) || (mirrors && fits_from(start, n - 1))),
            };
            if fits(entries[0], cells[0]) && fits_ring {
                return value(entries[n + 1]);
            }
        }
        cells[0]
    }
}
