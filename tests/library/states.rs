//! Rules of many states: the engine against the oracle, editing against plain maps, and files.

use std::collections::BTreeMap;

use hashlife::{Control, Format, Kind, Leeway, LoadOptions, Pattern, Resources, Rule, Universe};
use proptest::prelude::*;

use crate::engine::assert_follows_oracle;
use crate::sets::{self, Cell, is_inside, rect};
use crate::strategies::{any_rule, grid, transform};
use crate::tables::{some_state, table};
use crate::{advanced, by_oracle, n, seeded};

type Map = BTreeMap<Cell, u8>;

fn has_b0(rule: &Rule) -> bool {
    let empty = Pattern::from_cells([], rule.clone(), Resources::default()).unwrap();
    crate::advanced(&empty, &1.into()).background() == hashlife::Background::Live
}

fn map(pattern: &Pattern) -> Map {
    pattern.states(usize::MAX).unwrap().into_iter().map(|(x, y, state)| ((x, y), state)).collect()
}

fn of_map(cells: &Map, rule: &Rule, resources: Resources) -> Pattern {
    Pattern::from_states(cells.iter().map(|(&(x, y), &state)| (x, y, state)), rule.clone(), resources).unwrap()
}

/// A rectangle about the origin, of which a third is empty, a third in state 1, and the rest in any state.
fn soup(seed: u64, (width, height): Cell, rule: &Rule, resources: Resources) -> Pattern {
    let (mut random, last) = (seed, rule.states() as u64 - 1);
    let cell = |place: i64| {
        random = random.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        let state = [0, 0, 1, 1, last, (random >> 40) % (last + 1)][(random >> 32) as usize % 6];
        (place % width - width / 2, place / width - height / 2, state as u8)
    };
    Pattern::from_states((0..width * height).map(cell), rule.clone(), resources).unwrap()
}

fn on_grid(rule: &Rule, grid: &str, folder: &std::path::Path) -> Rule {
    crate::find_rule(&format!("{rule}:{grid}"), &[folder.to_owned()]).unwrap()
}

fn live_rule() -> impl Strategy<Value = Rule> {
    any_rule().prop_map(|rule| rule.parse::<Rule>().unwrap()).prop_filter("B0", |rule| !has_b0(rule))
}

fn generations_or_history() -> impl Strategy<Value = Rule> {
    let states = prop_oneof![3..10usize, 3..=256usize, Just(256)];
    prop_oneof![
        2 => (live_rule(), states).prop_map(|(live, states)| format!("{live}/{states}").parse().unwrap()),
        1 => live_rule().prop_map(|live| format!("{live}History").parse::<Rule>().unwrap()),
    ]
}

/// Some cells in a rule of 256 states, across several leaves.
fn scattered(reach: i64, most: usize) -> impl Strategy<Value = Map> {
    let state = prop_oneof![some_state(256), any::<u8>()].prop_map(|state| state.max(1));
    prop::collection::btree_map((-reach..reach, -reach..reach), state, 1..most)
}

fn pattern(cells: &Map) -> Pattern {
    of_map(cells, &"/2/256".parse().unwrap(), Resources::default())
}

fn moved(cells: &Map, (dx, dy): Cell) -> Map {
    cells.iter().map(|(&(x, y), &state)| ((x + dx, y + dy), state)).collect()
}

fn kept(cells: &Map, test: impl Fn(&Cell, &u8) -> bool) -> Map {
    cells.iter().filter(|(cell, state)| test(cell, state)).map(|(&cell, &state)| (cell, state)).collect()
}

proptest! {
    #![proptest_config(seeded(120))]

    #[test]
    fn generations_and_history_follow_the_oracle(
        seed: u64,
        rule in generations_or_history(),
        (x, y) in (any::<i64>(), -70..70i64),
        steps in prop::collection::vec(0..24u64, 1..4),
    ) {
        let start = soup(seed, (12, 12), &rule, Resources::default());
        assert_follows_oracle(start.shifted(&x.into(), &y.into()).unwrap(), &steps);
    }

    #[test]
    fn tables_follow_the_oracle(seed: u64, table in table(), steps in prop::collection::vec(0..20u64, 1..4)) {
        assert_follows_oracle(soup(seed, (12, 12), &table.rule(), Resources::default()), &steps);
    }

    #[test]
    fn the_oracle_reads_a_table_as_it_is_written(seed: u64, table in table()) {
        let start = soup(seed, (14, 14), &table.rule(), Resources::default());
        let before = map(&start);
        let next = |(x, y): Cell| ((x, y), table.next_state(|dx, dy| *before.get(&(x + dx, y + dy)).unwrap_or(&0)));
        let after: Map = (-9..9).flat_map(|y| (-9..9).map(move |x| (x, y))).map(next).filter(|(_, state)| *state != 0).collect();
        prop_assert_eq!(map(&by_oracle(&start, 1)), after);
    }

    #[test]
    fn every_grid_follows_the_oracle_in_every_family(
        seed: u64,
        (rule, table) in (generations_or_history(), table()),
        (grid, width, height) in grid(),
        steps in prop::collection::vec(0..24u64, 1..3),
    ) {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("Random.rule"), table.text()).unwrap();
        let rule = if seed.is_multiple_of(2) { rule } else { table.rule() };
        assert_follows_oracle(soup(seed, (width, height), &on_grid(&rule, &grid, folder.path()), Resources::default()), &steps);
    }

    #[test]
    fn files_keep_every_state(cells in scattered(80, 300), run in 1..200i64, state in 1..=255u8) {
        let original = pattern(&(0..run).map(|x| ((x - 40, 90), state)).chain(cells).collect());
        for format in [Format::Rle, Format::Macrocell] {
            let mut file = Vec::new();
            original.write(&mut file, format).unwrap();
            prop_assert_eq!(&Pattern::read(&file[..], &Default::default()).unwrap(), &original);
        }
    }

    #[test]
    fn measures_agree_with_a_map(cells in scattered(50, 400), area in (-60..40i64, -60..40i64, 1..70u64, 1..70u64)) {
        let (ours, mut counts) = (pattern(&cells), BTreeMap::<u8, u64>::new());
        cells.values().for_each(|&state| *counts.entry(state).or_default() += 1);
        prop_assert_eq!(ours.populations(), Vec::from_iter(counts.into_iter().map(|(state, count)| (state, count.into()))));
        prop_assert_eq!(ours.population(), (cells.len() as u64).into());
        let flat = Pattern::from_cells(cells.keys().copied(), Rule::default(), Resources::default()).unwrap();
        prop_assert_eq!(ours.bounding_box(), flat.bounding_box());
        prop_assert_eq!(ours.densities(&rect((-64, -64, 128, 128)), 5, 5, 0..5).unwrap(), flat.densities(&rect((-64, -64, 128, 128)), 5, 5, 0..5).unwrap());
        let within = (area.1..).take(area.3 as usize).flat_map(|y| (area.0..).take(area.2 as usize).map(move |x| (x, y)));
        prop_assert_eq!(ours.states_in(&rect(area)).unwrap(), Vec::from_iter(within.map(|cell| *cells.get(&cell).unwrap_or(&0))));
        prop_assert_eq!(map(&ours.cropped(&rect(area)).unwrap()), kept(&cells, |&cell, _| is_inside(cell, area)));
    }

    #[test]
    fn cells_keep_their_states_when_moved(cells in scattered(50, 200), turn in transform(), shift in (-99..99i64, -99..99i64)) {
        let image = |cell: &Cell| sets::transformed(&[*cell].into(), turn).pop_first().unwrap();
        let turned = cells.iter().map(|(cell, &state)| (image(cell), state)).collect();
        prop_assert_eq!(map(&pattern(&cells).placed(turn, &shift.0.into(), &shift.1.into()).unwrap()), moved(&turned, shift));
    }

    #[test]
    fn set_operations_keep_the_states_that_they_promise(a in scattered(9, 200), b in scattered(9, 200)) {
        let (ours, theirs) = (pattern(&a), pattern(&b));
        let mut union = a.clone();
        union.extend(&b);
        let in_both = |cell: &Cell| a.contains_key(cell) && b.contains_key(cell);
        prop_assert_eq!(map(&ours.intersection(&theirs).unwrap()), kept(&a, |cell, _| in_both(cell)));
        prop_assert_eq!(map(&ours.difference(&theirs).unwrap()), kept(&a, |cell, _| !in_both(cell)));
        prop_assert_eq!(map(&ours.symmetric_difference(&theirs).unwrap()), kept(&union, |cell, _| !in_both(cell)));
        let diff = ours.diff(&theirs, &[]).unwrap();
        prop_assert_eq!(map(&diff.only_in_first), kept(&a, |cell, state| b.get(cell) != Some(state)));
        prop_assert_eq!(diff.differing().unwrap(), (kept(&union, |cell, _| a.get(cell) != b.get(cell)).len() as u64).into());
        prop_assert_eq!(map(&ours.union(&theirs).unwrap()), union);
        let parts: Vec<_> = ours.components().map(|part| map(&part.unwrap())).collect();
        let flat = Pattern::from_cells(a.keys().copied(), Rule::default(), Resources::default()).unwrap();
        prop_assert_eq!(parts.len(), flat.components().count());
        prop_assert_eq!(parts.into_iter().flatten().collect::<Map>(), a);
    }

    #[test]
    fn copies_keep_their_states_and_match_only_in_them(stamp in scattered(2, 4), places in scattered(40, 150)) {
        let mut copies = Map::new();
        for (cell, state) in places.keys().flat_map(|&place| moved(&stamp, place)) {
            copies.entry(cell).and_modify(|highest| *highest = state.max(*highest)).or_insert(state);
        }
        let ours = pattern(&places).convolved(&pattern(&stamp)).unwrap();
        prop_assert_eq!(&map(&ours), &copies);
        let fits = |&shift: &Cell| moved(&stamp, shift).iter().all(|(cell, state)| copies.get(cell) == Some(state));
        let (first, shifts) = (stamp.keys().next().unwrap(), copies.keys());
        let expected = shifts.map(|(x, y)| (x - first.0, y - first.1)).filter(fits).collect();
        prop_assert_eq!(sets::cells(&ours.matches(&pattern(&stamp), None).unwrap()), expected);
    }
}

#[test]
fn little_memory_and_many_threads_change_no_state() {
    for (rule, side, generations) in
        [("345/2/20:T150,140", 140, 900), ("B2/S2History:P200,200", 200, 500), ("WireWorld", 150, 300)]
    {
        let rule = rule.parse::<Rule>().unwrap();
        let start = |resources| soup(1, (side, side), &rule, resources);
        let expected = advanced(&start(Resources::default().with_threads(1)), &generations.into());
        let mut universe = Universe::new(start(Resources::default().with_memory(600 << 10).with_threads(3)));
        universe.advance(&generations.into()).unwrap();
        assert_eq!(*universe.pattern(), expected);
        assert!(universe.stats().collections > 0, "{rule}");
    }
}

#[test]
fn each_family_has_its_definition() {
    for (rule, body, next) in [
        ("/2/3", "AB$AB!", "#CXRLE Pos=-1,0\nx = 0, y = 0, rule = /2/3\nAB$AB!"),
        ("23/3/256", "yOA$.X!", "#CXRLE Pos=1,0\nx = 0, y = 0, rule = 23/3/256\nB$pA!"),
        ("WireWorld", "AC2.A$3.ACA$B!", "x = 0, y = 0, rule = WireWorld\nBA2.B$3.BCB$C!"),
        ("LifeHistory", ".D$ECA$.B!", "x = 0, y = 0, rule = LifeHistory\n.C$DCB$.A!"),
        ("LifeHistory", ".F$3A!", "x = 0, y = 0, rule = LifeHistory\n.F$3B$.A!"),
        ("B/S01234VHistory", "F.A$AA!", "x = 0, y = 0, rule = B/S01234VHistory\nF.A$BA!"),
    ] {
        let read = |text: &str| Pattern::read(text.as_bytes(), &LoadOptions::default()).unwrap();
        let start = read(&format!("x = 0, y = 0, rule = {rule}\n{body}"));
        assert_eq!(map(&advanced(&start, &1.into())), map(&read(next)), "{rule}");
    }
}

#[test]
fn many_state_files_of_this_release_open_and_are_written_alike() {
    let (rle, macrocell) = (include_bytes!("../fixtures/states.rle"), include_bytes!("../fixtures/states.mc"));
    for (bytes, format) in [(&rle[..], Format::Rle), (&macrocell[..], Format::Macrocell)] {
        let (pattern, mut written) = (Pattern::read(bytes, &Default::default()).unwrap(), Vec::new());
        assert_eq!(pattern.states(9).unwrap(), [(-1, 2, 1), (0, 2, 24), (1, 2, 25), (2, 2, 25), (40, 3, 255)]);
        pattern.write(&mut written, format).unwrap();
        assert_eq!(written, bytes);
    }
    let mcell: Pattern = "#MCell 4.0\n#GAME Generations\n#RULE 23/2/256\n#L AX2aA$41.jO".parse().unwrap();
    assert_eq!(mcell.states(9).unwrap(), [(0, 0, 1), (1, 0, 24), (2, 0, 25), (3, 0, 25), (41, 1, 255)]);
}

#[test]
fn a_format_of_two_states_flattens_nothing() {
    for format in [Format::Plaintext, Format::Life106] {
        let refusal = pattern(&[((0, 0), 2)].into()).write(Vec::new(), format).unwrap_err();
        assert!(refusal.to_string().contains("only two states"));
        assert!(pattern(&[((0, 0), 1)].into()).check_format(format).unwrap()[0].contains("the rule"));
    }
}

#[test]
fn recurrence_and_search_tell_states_apart() {
    let clock: Pattern = "x = 0, y = 0, rule = WireWorld\n.BAC$C3.C$.3C!".parse().unwrap();
    let analysis = Universe::new(clock.clone()).identify(&Control::new()).unwrap();
    assert_eq!((analysis.kind, analysis.motion.unwrap().period, analysis.heat), (Kind::Oscillator, 8.into(), None));
    let later = advanced(&clock, &n("2^70+3"));
    assert_eq!(clock.diff(&later, &[Leeway::Phase]).unwrap().mapping.phase, 3);
    let idle: Pattern = "#CXRLE Pos=9,0\nx = 0, y = 0, rule = WireWorld\n.3C$C3.C$.3C!".parse().unwrap();
    assert_eq!(later.union(&idle).unwrap().find(&clock, 9).unwrap().count, 1.into());
    let ship = Universe::new("x = 0, y = 0, rule = /2/3\nBA$BA!".parse().unwrap()).identify(&Control::new()).unwrap();
    assert_eq!((ship.motion.unwrap().speed().unwrap(), ship.apgcode), ("c orthogonal".into(), Some("xq1_03_3".into())));
}

#[test]
fn one_row_of_states_needs_no_header_under_a_rule_that_has_them() {
    let options = hashlife::LoadOptions::default().with_rule("WireWorld".parse().unwrap());
    for (text, states) in
        [("BA3C!", [2, 1, 3, 3, 3]), ("#C A wire.\nC.A.C!\n", [3, 0, 1, 0, 3]), ("ABABA!", [1, 2, 1, 2, 1])]
    {
        let row = Pattern::read(text.as_bytes(), &options).unwrap();
        assert_eq!(row, Pattern::from_rows(5, &states, &options).unwrap(), "{text}");
    }
}
