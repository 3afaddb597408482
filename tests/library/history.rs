//! History keeps its marks, and is studied by its live cells.

use hashlife::{Control, Kind, LoadOptions, Pattern, Rect, Rule, Universe};

use crate::{advanced, n};

const MARKED_GLIDER: &str = "x = 5, y = 3, rule = LifeHistory\n.C2.D$2.A$3A.B!";

fn read(text: &str) -> Pattern {
    text.parse().unwrap()
}

fn states(pattern: &Pattern) -> Vec<u8> {
    pattern.states(99).unwrap().into_iter().map(|(_, _, state)| state).collect()
}

#[test]
fn every_format_keeps_the_marks_until_a_two_state_rule_is_asked_for() {
    let in_life = LoadOptions::default().with_rule(Rule::default());
    for text in [
        "x = 3, y = 1, rule = LifeHistory\nCDF!",
        "[M2]\n#R LifeHistory\n1 3 4 6 0",
        "#MCell\n#GOLLY LifeHistory\n#L CDF",
    ] {
        let pattern = read(text);
        assert_eq!((pattern.rule().to_string(), states(&pattern)), ("LifeHistory".into(), vec![3, 4, 6]));
        assert!(pattern.notes().is_empty());
        assert_eq!(Pattern::read(text.as_bytes(), &in_life).unwrap(), pattern.live_cells().unwrap());
        assert_eq!(pattern.live_population(), Some(n("1")));
    }
}

#[test]
fn a_glider_with_a_trail_is_a_glider_unless_all_states_count() {
    let later = advanced(&read(MARKED_GLIDER), &n("40"));
    let analysis = Universe::new(later.clone()).identify(&Control::new()).unwrap();
    assert_eq!((analysis.kind, analysis.apgcode.as_deref()), (Kind::Spaceship, Some("xq4_153")));
    for glider in [Pattern::builtin("glider").unwrap(), read(MARKED_GLIDER)] {
        assert_eq!(later.find(&glider, 0).unwrap().count, n("1"));
    }
    assert_eq!(later.with_all_states().find_one_phase(&Pattern::builtin("glider").unwrap(), 0).unwrap().count, n("0"));
    let pre_period = |pattern| Universe::new(pattern).identify(&Control::new()).unwrap().pre_period.unwrap();
    let blinker = read("x = 3, y = 1, rule = LifeHistory\n3A!");
    assert_eq!((pre_period(blinker.clone()), pre_period(blinker.with_all_states())), (n("0"), n("1")));
}

#[test]
fn a_boundary_is_never_left_out() {
    let analysis = Universe::new(read("x = 3, y = 2, rule = LifeHistory\n2AF$2A!")).identify(&Control::new()).unwrap();
    assert_eq!((analysis.kind, analysis.final_population), (Kind::StillLife, Some(n("5"))));
    assert!(analysis.pre_period > Some(n("0")));
}

#[test]
fn a_two_state_pattern_joins_its_history_rule_from_either_side() {
    let (marked, block) = (read(MARKED_GLIDER), read("#CXRLE Pos=9,9\n2o$2o!"));
    let union = marked.union(&block).unwrap();
    assert_eq!((union.rule(), union.population()), (marked.rule(), n("11")));
    assert_eq!(block.union(&marked).unwrap(), union);
    assert!(marked.union(&read("x = 1, y = 1, rule = HighLife\no!")).is_err());
}

#[test]
fn a_hexagonal_table_is_indexed_as_golly_does_under_history() {
    let start = read("x = 3, y = 3, rule = MAPBTgAwAkyQChAAkAgIF8EAAHistory\n.2A$2A$.A!");
    let later = advanced(&start, &n("1"));
    assert_eq!(later.populations(), [(1, n("4")), (2, n("3"))]);
    let live = start.live_cells().unwrap();
    assert_eq!(advanced(&live, &n("1")), later.live_cells().unwrap());
    assert_eq!(live.rule().to_string().parse::<Rule>().unwrap(), *live.rule());
}

#[test]
fn live_cells_combine_as_if_there_were_no_marks() {
    let [a, b] = ["3.3A3B", ".AD.CD.AD"].map(|row| read(&format!("x = 9, y = 1, rule = LifeHistory\n{row}!")));
    for operation in [Pattern::union, Pattern::intersection, Pattern::difference, Pattern::symmetric_difference] {
        let of_live = operation(&a.live_cells().unwrap(), &b.live_cells().unwrap()).unwrap();
        assert_eq!(operation(&a, &b).unwrap().live_cells().unwrap(), of_live);
    }
    assert_eq!(states(&a.union(&b).unwrap()), [1, 4, 1, 3, 1, 2, 1, 4]);
    assert_eq!(states(&a.with_all_states().union(&b).unwrap()), [1, 4, 1, 3, 4, 2, 1, 4]);
}

#[test]
fn a_dead_mark_is_no_arrival() {
    let arrival = |pattern| {
        let (mut universe, mark) = (Universe::new(pattern), Rect::new(4.into(), 4.into(), 1.into(), 1.into()));
        assert!(universe.advance_until_alive(&mark, &n("99"), &Control::new(), |_| Ok(())).unwrap());
        universe.pattern().generation()
    };
    let marked = read("x = 5, y = 5, rule = LifeHistory\n.A$2.A$3A2$4.D!");
    assert_eq!(arrival(marked.clone()), arrival(marked.live_cells().unwrap()));
    assert_eq!(arrival(marked.with_all_states()), n("0"));
}
