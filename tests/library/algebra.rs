//! Each editing operation against plain sets of cells.

use std::collections::BTreeSet;

use hashlife::{Control, Error, Integer, Pattern, Rect, Resources, Rule, Transform, Universe};
use proptest::prelude::*;

use crate::sets::{self, Area, Cell, Cells, cells, rect};
use crate::strategies::transform;
use crate::{advanced, n, seeded, soup};

/// Where the patterns of a test live.
#[derive(Clone, Copy, Debug)]
enum Housing {
    OwnStores,
    OneStore,
    /// One small store, which is nearly full of garbage when each operation starts.
    Crowded,
}

struct Workshop {
    housing: Housing,
    empty: Pattern,
}

impl Workshop {
    fn new(housing: Housing) -> Self {
        let memory = if matches!(housing, Housing::Crowded) { 400 << 10 } else { 64 << 20 };
        let resources = Resources::default().with_memory(memory);
        Self { housing, empty: Pattern::from_cells([], Rule::default(), resources).unwrap() }
    }

    fn pattern(&self, cells: &Cells) -> Pattern {
        let alone = Pattern::from_cells(cells.iter().copied(), Rule::default(), Resources::default()).unwrap();
        match self.housing {
            Housing::OwnStores => alone,
            Housing::OneStore => self.empty.union(&alone).unwrap(),
            Housing::Crowded => {
                let pattern = self.empty.union(&alone).unwrap();
                self.litter();
                pattern
            }
        }
    }

    fn collections(&self) -> u64 {
        Universe::new(self.empty.clone()).stats().collections
    }

    /// Makes garbage until a collection, and then most of the way to the next.
    fn litter(&self) {
        let junk = self.empty.union(&soup(0, 90, "Life", Resources::default())).unwrap();
        let mut shifts = (1..).map(|step: i64| junk.shifted(&step.into(), &(step / 32).into()).unwrap());
        let mut until_collection = || {
            let before = self.collections();
            shifts.by_ref().take_while(|_| self.collections() == before).count()
        };
        until_collection();
        let room = until_collection();
        shifts.take(room * 9 / 10).for_each(drop);
    }
}

fn workshop() -> impl Strategy<Value = Housing> {
    prop_oneof![Just(Housing::OwnStores), Just(Housing::OneStore), Just(Housing::Crowded)]
}

fn coordinate() -> impl Strategy<Value = i64> {
    prop_oneof![3 => -40..40i64, 2 => -300..300i64, 1 => -(1i64 << 40)..1 << 40]
}

fn clump(side: i64, most: usize) -> impl Strategy<Value = Cells> {
    prop::collection::btree_set((0..side, 0..side), 1..most)
}

/// A few clumps, near and far.
fn scatter() -> impl Strategy<Value = Cells> {
    let part = (prop_oneof![clump(5, 12), clump(40, 300)], coordinate(), coordinate());
    prop::collection::vec(part, 0..4)
        .prop_map(|parts| parts.iter().flat_map(|(cells, x, y)| sets::shifted(cells, (*x, *y))).collect())
}

/// A small pattern, or a few cells that span several leaves.
fn stamp() -> impl Strategy<Value = Cells> {
    (prop_oneof![clump(3, 5), clump(90, 3)], -50..50i64, -50..50i64)
        .prop_map(|(cells, x, y)| sets::shifted(&cells, (x, y)))
}

fn area(largest: u64) -> impl Strategy<Value = Area> {
    (-70..70i64, -70..70i64, 0..largest, 0..largest)
}

/// Equal patterns have equal trees, so this also checks that a result is in its one right form.
#[track_caller]
fn assert_holds(pattern: hashlife::Result<Pattern>, expected: &Cells) {
    let pattern = pattern.unwrap();
    assert_eq!(cells(&pattern), *expected);
    assert_eq!(pattern, Pattern::from_cells(expected.iter().copied(), Rule::default(), Resources::default()).unwrap());
}

proptest! {
    #![proptest_config(seeded(72))]

    #[test]
    fn moves_and_crops_match_sets(
        housing in workshop(), a in scatter(), transform in transform(), dx in coordinate(), dy in coordinate(), area in area(150),
    ) {
        let (pattern, turned) = (Workshop::new(housing).pattern(&a), sets::transformed(&a, transform));
        assert_holds(pattern.shifted(&dx.into(), &dy.into()), &sets::shifted(&a, (dx, dy)));
        assert_holds(pattern.transformed(transform), &turned);
        assert_holds(pattern.placed(transform, &dx.into(), &dy.into()), &sets::shifted(&turned, (dx, dy)));
        assert_holds(pattern.cropped(&rect(area)), &a.iter().copied().filter(|&cell| sets::is_inside(cell, area)).collect());
        assert_holds(Ok(pattern), &a);
    }

    #[test]
    fn set_operations_match_sets(housing in workshop(), a in scatter(), b in scatter(), shared in scatter()) {
        let (shop, a, b) = (Workshop::new(housing), &a | &shared, &b | &shared);
        let (first, second) = (shop.pattern(&a), shop.pattern(&b));
        assert_holds(first.union(&second), &(&a | &b));
        assert_holds(first.intersection(&second), &(&a & &b));
        assert_holds(first.difference(&second), &(&a - &b));
        assert_holds(first.symmetric_difference(&second), &(&a ^ &b));
        assert_holds(first.difference(&first), &Cells::new());
    }

    #[test]
    fn convolution_matches_sets(housing in workshop(), a in scatter(), b in stamp()) {
        let shop = Workshop::new(housing);
        let (first, second, expected) = (shop.pattern(&a), shop.pattern(&b), sets::convolved(&a, &b));
        assert_holds(first.convolved(&second), &expected);
        assert_holds(second.convolved(&first), &expected);
        assert_holds(first.halo(), &sets::halo(&a));
    }

    #[test]
    fn matching_and_replacing_match_sets(
        housing in workshop(), noise in scatter(), places in clump(99, 6), old in stamp(), dead in stamp(), new in stamp(), kind in 0..3,
    ) {
        let (shop, a) = (Workshop::new(housing), &noise | &sets::convolved(&places, &old));
        let dead = [Cells::new(), sets::halo(&old), dead][kind as usize].clone();
        let [pattern, live, gaps, replacement] = [&a, &old, &dead, &new].map(|cells| shop.pattern(cells));
        let (gaps, found) = (Some(&gaps).filter(|_| kind > 0), sets::matches(&a, &old, &dead));
        assert_holds(pattern.matches(&live, gaps), &found);
        let expected = &(&a - &sets::convolved(&found, &old)) | &sets::convolved(&found, &new);
        assert_holds(pattern.replaced(&live, gaps, &replacement), &expected);
    }

    #[test]
    fn components_and_first_cells_match_sets(housing in workshop(), a in scatter(), dense in clump(70, 1500), limit in 0..40usize) {
        let a = &a | &sets::shifted(&dense, (-35, -35));
        let pattern = Workshop::new(housing).pattern(&a);
        let parts: Vec<_> = pattern.components().map(|part| cells(&part.unwrap())).collect();
        let expected = sets::components(&a);
        prop_assert_eq!(parts.len(), expected.len());
        prop_assert_eq!(BTreeSet::from_iter(parts), expected);
        let mut in_order = Vec::from_iter(a);
        in_order.sort_by_key(|&(x, y)| (y, x));
        let first: Vec<_> = in_order.iter().take(limit).map(|&(x, y)| (x.into(), y.into())).collect();
        prop_assert_eq!(pattern.first_cells(limit).unwrap(), first);
    }

    #[test]
    fn metafying_matches_sets(
        housing in workshop(), a in clump(12, 60), x in -40..40i64, off in stamp(), on in stamp(), width in 0..9u64,
        size in prop_oneof![1..70u64, Just(2048), Just(1 << 40)],
    ) {
        let (shop, a, region) = (Workshop::new(housing), sets::shifted(&a, (x, -6)), (x + 1, -4, width, 6));
        let mut expected = Cells::new();
        for cell @ (x, y) in (region.0..region.0 + width as i64).flat_map(|x| (-4..2).map(move |y| (x, y))) {
            let corner: Cell = (x * size as i64, y * size as i64);
            expected.extend(sets::shifted(if a.contains(&cell) { &on } else { &off }, corner));
        }
        assert_holds(shop.pattern(&a).metafied(&rect(region), &shop.pattern(&off), &shop.pattern(&on), size), &expected);
    }
}

#[test]
fn operations_that_fill_a_tiny_store_collect_and_go_on() {
    let pattern = soup(1, 150, "Life", Resources::default().with_memory(48 << 10));
    let (a, domino) = (cells(&pattern), Cells::from([(0, 0), (1, 1)]));
    let stamp: Pattern = "o$bo!".parse().unwrap();
    for (transform, step) in Transform::ALL.into_iter().zip(1..) {
        let moved = pattern.placed(transform, &step.into(), &3.into()).unwrap();
        let b = sets::shifted(&sets::transformed(&a, transform), (step, 3));
        assert_holds(moved.symmetric_difference(&pattern), &(&a ^ &b));
        assert_holds(moved.convolved(&stamp), &sets::convolved(&b, &domino));
        assert_holds(moved.matches(&stamp, None), &sets::matches(&b, &domino, &Cells::new()));
    }
    assert!(Universe::new(pattern).stats().collections > 8);
}

#[test]
fn the_cost_follows_the_nodes_and_not_the_cells() {
    let (gun, far) = (advanced(&Pattern::builtin("gun").unwrap(), &n("2^200")), Integer::from(n("3^200")));
    let moved = gun.placed(Transform::Rcw, &far, &far).unwrap();
    assert_eq!(moved.shifted(&-&far, &-&far).unwrap().transformed(Transform::Rccw).unwrap(), gun);
    assert_eq!(gun.union(&moved).unwrap().population(), &gun.population() * &2.into());
    let line: Pattern = "1000000000000000000o2b2o!".parse().unwrap();
    assert_eq!(Vec::from_iter(line.components().map(|part| part.unwrap().population())), [n("1e18"), 2.into()]);
    let (region, dot) = (Rect::new(0.into(), 0.into(), n("1e30"), n("1e30")), "o!".parse::<Pattern>().unwrap());
    assert_eq!(dot.metafied(&region, &dot, &"2o!".parse().unwrap(), 3).unwrap().population(), n("1e60+1"));
}

#[test]
fn clones_share_what_the_engine_has_learned() {
    let gun = Pattern::builtin("gun").unwrap();
    let [mut first, mut second] = [gun.clone(), gun.clone()].map(Universe::new);
    first.advance(&n("2^40")).unwrap();
    let nodes = first.stats().nodes;
    second.advance(&n("2^40")).unwrap();
    assert_eq!((second.pattern(), second.stats().nodes), (first.pattern(), nodes));
    assert_eq!(gun, Pattern::builtin("gun").unwrap());
}

#[test]
fn threads_may_combine_patterns_of_two_small_stores_in_either_order() {
    let resources = Resources::default().with_memory(300 << 10);
    let (a, b) = (soup(1, 40, "Life", resources), soup(2, 40, "Life", resources));
    std::thread::scope(|scope| {
        for (ours, theirs) in [(&a, &b), (&b, &a), (&a, &a), (&b, &a)] {
            scope.spawn(move || {
                for step in 0..60 {
                    let both = ours.union(&theirs.shifted(&step.into(), &7.into()).unwrap()).unwrap();
                    assert_eq!(cells(&both), &cells(ours) | &sets::shifted(&cells(theirs), (step, 7)));
                    let mut universe = Universe::new(both.clone());
                    universe.advance(&20.into()).unwrap();
                    assert_eq!(*universe.pattern(), advanced(&both, &20.into()));
                }
            });
        }
    });
    assert!(Universe::new(a).stats().collections > 0);
}

#[test]
fn bad_operands_are_refused_with_the_cause() {
    let parse = |text: &str| text.parse::<Pattern>().unwrap();
    let refusal = |outcome: hashlife::Result<Pattern>| outcome.unwrap_err().to_string();
    let (dot, ring) = (parse("o!"), parse("#CXRLE Pos=-4,0\nx = 1, y = 1, rule = B3/S23:T8,8\no!"));
    assert!(refusal(dot.union(&parse("x = 1, y = 1, rule = B36/S23\no!"))).contains("B3/S23 and B36/S23"));
    assert!(refusal(dot.convolved(&ring)).contains("different rules"));
    assert!(refusal(ring.transformed(Transform::FlipX)).contains("outside the grid T8,8"));
    assert_eq!(cells(&ring.placed(Transform::FlipX, &(-1).into(), &0.into()).unwrap()), Cells::from([(3, 0)]));
    assert!(refusal(dot.matches(&parse("b!"), None)).contains("no live cells"));
    let [even, odd] = [0, 1].map(|at| parse(&format!("#CXRLE Gen={at}\nx = 1, y = 1, rule = B03/S23\no!")));
    assert!(refusal(even.union(&odd)).contains("opposite backgrounds"));
    let farthest = Integer::from(n("2^16384"));
    assert!(refusal(dot.shifted(&(&farthest + &farthest), &0.into())).contains("2^16384"));
    let control = Control::new();
    control.cancel();
    assert!(matches!(dot.with_control(control).halo(), Err(Error::Cancelled)));
}
