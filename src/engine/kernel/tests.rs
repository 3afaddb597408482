//! Every back end against a cell-by-cell reading of the table.

use super::*;
use crate::rule::Rule;
use crate::rule::table::neighbour_bit;

fn by_table(
    compiled: &CompiledRule,
    leaves: &[Leaf; 4],
    generations: u32,
    parity: Parity,
    inside: &Range<usize>,
) -> Leaf {
    let mut cells: [[bool; 64]; 64] =
        std::array::from_fn(|y| std::array::from_fn(|x| leaves[y / 32 * 2 + x / 32].row(y % 32) >> (x % 32) & 1 != 0));
    for generation in 0..generations {
        let before = cells;
        for (y, x) in (1..63).flat_map(|y| (1..63).map(move |x| (y, x))) {
            let alive = (0..9).filter(|k| before[y + k / 3 - 1][x + k % 3 - 1]);
            let neighbourhood = alive.map(|k| neighbour_bit(k as i64 % 3 - 1, k as i64 / 3 - 1)).sum();
            cells[y][x] = compiled.table(parity.after(generation.into())).get(neighbourhood)
                && inside.contains(&x)
                && inside.contains(&y);
        }
    }
    Leaf::from_rows(|y| (0..32).map(|x| u32::from(cells[y + 16][x + 16]) << x).sum())
}

impl Kernel {
    /// The kernel on one of the back ends that this processor has, counted round from the slowest.
    pub fn on_backend(compiled: &CompiledRule, number: usize) -> Self {
        let backends: Vec<_> = Backend::available().collect();
        let backend = backends[number % backends.len()];
        Self { backend, logic: Logic::new(compiled, backend.most_gates()) }
    }
}

/// A circuit and a lookup on each back end, whichever would be chosen.
fn every_kernel(compiled: &CompiledRule) -> Vec<Kernel> {
    let logics = [usize::MAX, 0].map(|most_gates| Logic::new(compiled, most_gates));
    Backend::available().flat_map(|backend| logics.clone().map(|logic| Kernel { backend, logic })).collect()
}

fn generator(mut state: u64) -> impl FnMut() -> u32 {
    move || {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (state >> 32) as u32
    }
}

#[test]
fn every_back_end_follows_the_table() {
    let mut random = generator(1);
    let named =
        ["B3/S23", "B36/S23", "B/S", "B/S012345678", "B12345678/S8", "B2-a/S12", "B2/S34H", "B03/S23", "AntiLife"];
    let mut rules: Vec<Rule> = named.iter().map(|name| name.parse().unwrap()).collect();
    for _ in 0..8 {
        let code: String = (0..86).map(|_| char::from(b"ABQgw159+/kpXYZa"[random() as usize % 16])).collect();
        rules.push(format!("MAP{code}").parse().unwrap());
    }
    for rule in rules {
        let (compiled, kernels) = (rule.compiled(), every_kernel(&rule.compiled()));
        for generations in 0..=MAX_GENERATIONS {
            let leaves = [(); 4].map(|()| Leaf::from_rows(|_| random()));
            let parity = compiled.parity(&random().into());
            let inside = if generations % 3 == 2 { 19..41 } else { 0..64 };
            let mask = (inside.start > 0).then(|| Plane::rectangle(inside.clone(), inside.clone()));
            let expected = by_table(&compiled, &leaves, generations, parity, &inside);
            for kernel in &kernels {
                let actual = kernel.run(leaves.each_ref(), generations, parity, mask.as_ref(), &mut Scratch::default());
                assert_eq!(actual, expected, "{rule} on {kernel:?} for {generations}");
            }
        }
    }
}

#[test]
fn every_back_end_steps_a_tile_as_it_runs_a_square() {
    let mut random = generator(7);
    for rule in ["B3/S23", "B36/S23", "B2-a/S12", "B03/S23", "MAPGIEAABABBQACUAEAAMBAAI"] {
        let compiled = rule.parse::<Rule>().unwrap().compiled();
        let (parity, scratch) = (compiled.parity(&1u8.into()), &mut Scratch::default());
        let leaves: [[Leaf; 6]; 6] = std::array::from_fn(|_| std::array::from_fn(|_| Leaf::from_rows(|_| random())));
        let four = |x: usize, y: usize| [&leaves[y][x], &leaves[y][x + 1], &leaves[y + 1][x], &leaves[y + 1][x + 1]];
        let planes: [Plane; 9] = std::array::from_fn(|which| Plane::from_leaves(four(which % 3 * 2, which / 3 * 2)));
        for kernel in every_kernel(&compiled) {
            let expected = [(2, 2), (3, 2), (2, 3), (3, 3)].map(|(x, y)| {
                let around = [(x - 1, y - 1), (x, y - 1), (x - 1, y), (x, y)].map(|(x, y)| Leaf::centre(four(x, y)));
                kernel.run(around.each_ref(), 1, parity, None, scratch)
            });
            let mut target = Plane::EMPTY;
            kernel.step_tile(&planes.each_ref(), &mut target, parity, None, scratch);
            assert_eq!(target.leaves(), expected, "{rule} on {kernel:?}");
            for (x, y, dirty) in [(0, 0, 0o033), (63, 9, 0o060), (9, 63, 0o220), (63, 63, 0o660), (1, 62, 0o020)] {
                target.toggle(x, y);
                assert_eq!(kernel.step_tile(&planes.each_ref(), &mut target, parity, None, scratch), DirtyMask(dirty));
                assert_eq!(DirtyMask::of_cell(x, y), DirtyMask(dirty));
            }
        }
    }
}

#[test]
fn rules_near_life_compile_to_few_gates() {
    for (name, most) in [("HighLife", 5), ("Day & Night", 5), ("tlife", 22)] {
        let gates = Circuit::compile(name.parse::<Rule>().unwrap().compiled().table(Parity::Even), usize::MAX)
            .unwrap()
            .gates
            .len();
        assert!(gates <= most, "{name} takes {gates}");
    }
}

/// Four leaves with each shape's top-left cell at a place.
fn drawn(shapes: &[(&str, usize, usize)]) -> [Leaf; 4] {
    let mut leaves = [Leaf::EMPTY; 4];
    for &(shape, left, top) in shapes {
        for (y, row) in (top..).zip(shape.split('/')) {
            for (x, _) in (left..).zip(row.chars()).filter(|&(_, cell)| cell == 'O') {
                *leaves[y / 32 * 2 + x / 32].row_mut(y % 32) |= 1 << (x % 32);
            }
        }
    }
    leaves
}

/// For each axis, a ship that goes forward and one that goes backward.
const SHIPS: [(Axis, [&str; 2]); 4] = [
    (Axis::NorthSouth, [".O.O/O.../O.../O..O/OOO.", "OOO./O..O/O.../O.../.O.O"]),
    (Axis::WestEast, ["O..O./....O/O...O/.OOOO", ".O..O/O..../O...O/OOOO."]),
    (Axis::NorthwestSoutheast, [".O./..O/OOO", "OOO/O../.O."]),
    (Axis::NortheastSouthwest, [".O./O../OOO", "OOO/..O/.O."]),
];

fn life_kernels() -> impl Iterator<Item = Kernel> {
    let rules = ["B3/S23", "B38/S238"].map(|rule| rule.parse::<Rule>().unwrap().compiled());
    Backend::available().flat_map(move |backend| rules.map(|compiled| Kernel { backend, ..Kernel::new(&compiled) }))
}

#[test]
fn a_square_moves_only_if_all_its_ships_go_one_way() {
    for (kernel, (axis, [forward, backward])) in
        life_kernels().flat_map(|kernel| SHIPS.map(|ships| (kernel.clone(), ships)))
    {
        let velocities = |shapes: &[_]| {
            kernel.movement(drawn(shapes).each_ref(), &mut Scratch::default()).map(|movement| movement.velocities)
        };
        assert_eq!(velocities(&[(forward, 10, 12), (forward, 30, 30)]), Some(Velocities(1 << axis as u8)));
        assert_eq!(velocities(&[(backward, 30, 30)]), Some(Velocities(16 << axis as u8)));
        assert_eq!(velocities(&[(forward, 10, 12), (backward, 30, 30)]), None);
        assert_eq!(velocities(&[(forward, 10, 12), ("OO/OO", 30, 30)]), None);
    }
}

#[test]
fn splitting_picks_out_the_ships_that_go_backward() {
    for (kernel, (_, [forward, backward])) in
        life_kernels().flat_map(|kernel| SHIPS.map(|ships| (kernel.clone(), ships)))
    {
        let shapes = [(forward, 20, 20), ("OO/OO", 44, 20), (backward, 40, 42)];
        let run = |shapes| kernel.run(drawn(shapes).each_ref(), 16, Parity::Even, None, &mut Scratch::default());
        let parts = kernel.run_and_split(drawn(&shapes).each_ref(), 16, &mut Scratch::default());
        assert_eq!(parts, [run(&shapes[..2]), run(&shapes[2..])]);
        assert!(parts[1].population() >= 5);
    }
}

#[test]
fn every_back_end_follows_the_definition_of_many_states() {
    let mut random = generator(3);
    for (name, extra_states) in [
        ("23/3/3", ExtraStates::Generations { last_state: 2 }),
        ("345/2-a/21", ExtraStates::Generations { last_state: 20 }),
        ("3/2/256H", ExtraStates::Generations { last_state: 255 }),
        ("LifeHistory", ExtraStates::History { ring: crate::rule::table::RING }),
    ] {
        let rule = name.parse::<Rule>().unwrap();
        let mut state = |_| [0, 1, random() as usize % rule.states()][random() as usize % 3] as u8;
        let start: [[u8; 64]; 64] = std::array::from_fn(|_| std::array::from_fn(&mut state));
        let mut cells = start;
        for _ in 0..MAX_GENERATIONS {
            let before = cells;
            for (y, x) in (1..63).flat_map(|y| (1..63).map(move |x| (y, x))) {
                cells[y][x] =
                    rule.next_state(false, |dx, dy| before[(y as i64 + dy) as usize][(x as i64 + dx) as usize]);
            }
        }
        let plane = |cells: &[[u8; 64]; 64], bit: usize, (left, top): (usize, usize)| {
            Leaf::from_rows(|y| (0..32).map(|x| u32::from(cells[top + y][left + x] >> bit & 1) << x).sum())
        };
        let corners = [(0, 0), (32, 0), (0, 32), (32, 32)];
        let planes: Vec<_> = (0..rule.planes()).map(|bit| corners.map(|corner| plane(&start, bit, corner))).collect();
        let leaves: Vec<_> = planes.iter().map(<[Leaf; 4]>::each_ref).collect();
        let expected: Vec<_> = (0..rule.planes()).map(|bit| plane(&cells, bit, (16, 16))).collect();
        for kernel in every_kernel(&rule.compiled()) {
            let mut centres = vec![Leaf::EMPTY; leaves.len()];
            kernel.run_planes(extra_states, &leaves, MAX_GENERATIONS, None, &mut centres, &mut Scratch::default());
            assert_eq!(centres, expected, "{rule} on {kernel:?}");
        }
    }
}

#[test]
fn squares_by_blocks_are_as_when_run_whole_whatever_is_cached() {
    let mut random = generator(5);
    for name in
        ["B3/S23", "B2-a3i5k6c/S2-a3-an45ik7e", "B03/S23", "MAPGIEAABABBQACUAEAAMBAAI", "345/2-a/21", "LifeHistory"]
    {
        let (rule, scratch) = (name.parse::<Rule>().unwrap(), &mut Scratch::default());
        let planes = rule.planes();
        let steps = Steps { generations: MAX_GENERATIONS, parity: Parity::Even, inside: None };
        // From a few cells in a square to a quarter of them, so that each way to compute misses has its turn.
        let mut square = |sparseness: usize| {
            let mut state =
                |_| if random().trailing_zeros() as usize > sparseness { random() as usize % rule.states() } else { 0 };
            let states: [[usize; 1024]; 4] = [(); 4].map(|()| std::array::from_fn(&mut state));
            let leaf = |states: &[usize; 1024], k| {
                Leaf::from_rows(|y| (0..32).map(|x| (states[32 * y + x] as u32 >> k & 1) << x).sum())
            };
            Vec::from_iter((0..planes).map(|k| states.each_ref().map(|states| leaf(states, k))))
        };
        let leaves = Vec::from_iter((0..30).flat_map(|place| square(place % 10)));
        let squares = Vec::from_iter(leaves.iter().map(<[Leaf; 4]>::each_ref));
        for (backend, cache_bytes) in
            (0..Backend::available().count()).flat_map(|backend| [0, 9000, 1 << 20].map(|bytes| (backend, bytes)))
        {
            let (kernel, mut runner) = (Kernel::on_backend(&rule.compiled(), backend), BlockRunner::new(&rule));
            let [mut expected, mut centres] = [(); 2].map(|()| vec![Leaf::EMPTY; squares.len()]);
            BlockRunner::new(&rule).run_whole(&kernel, steps, &squares, &mut expected, scratch);
            runner.limit_to(cache_bytes);
            for count in [1, 30, 7] {
                centres.fill(Leaf::EMPTY);
                for (squares, centres) in squares.chunks(count * planes).zip(centres.chunks_mut(count * planes)) {
                    runner.advance_squares(&kernel, steps, squares, centres, scratch);
                }
                assert_eq!(centres, expected, "{rule} on {kernel:?}, {count} at a time");
            }
            assert!(runner.bytes() <= cache_bytes.max(40 * planes as u64));
        }
    }
}
