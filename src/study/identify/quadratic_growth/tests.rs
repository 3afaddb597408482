//! Each check of the proof, on a case that the others let through.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::*;
use crate::base::{Offset, Rect};
use crate::pattern::Pattern;
use crate::study::identify::sketch::Sketch;
use crate::tree::SetOperation;

/// Max fills the diamond between four ships at c/2.
fn diamond() -> Triangulation {
    let (joints, strands) = (vec![[0, 0], [1, 0], [0, 1], [-1, 0], [0, -1]], vec![[1, 2], [2, 3], [3, 4], [1, 4]]);
    triangulate(Sketch { joints, denominator: 2, strands }, 1)
}

/// Whether a triangulation holds for Max at 2 to some power, once the cells of some 2×2 squares have been flipped there.
fn holds(triangulation: &Triangulation, exponent: u32, period: u32, flipped: &[Offset]) -> bool {
    Subject::with(&Pattern::builtin("max").unwrap(), |subject| {
        let mut state = subject.advance(&subject.start.clone(), BigUint::from(1u8) << exponent).unwrap();
        for corner in flipped {
            let square = Tree::rectangle(subject.store, &Rect::from_edges(0, 0, 2, 2).translated(corner)).unwrap();
            state.tree = state.tree.combined(subject.store, SetOperation::SymmetricDifference, &square).unwrap();
        }
        triangulation.holds(subject, &state, &period.into()).unwrap()
    })
}

#[test]
fn the_triangles_must_tile_the_square() {
    let changed = |change: &dyn Fn(&mut Triangulation)| {
        let mut triangulation = diamond();
        change(&mut triangulation);
        holds(&triangulation, 16, 4, &[])
    };
    assert!(changed(&|_| {}));
    assert!(!changed(&|all| _ = all.triangles.pop()));
    assert!(!changed(&|all| all.triangles.extend(all.triangles.clone())));
    assert!(!changed(&|all| all.sketch.joints[..4].iter_mut().flatten().for_each(|side| *side /= 2)));
    // With the middle outside the diamond, one triangle is inside out.
    let mut folded = diamond();
    folded.sketch.joints[4] = [1, 1];
    assert_eq!(folded.periods_needed(1), None);
}

#[test]
fn a_shift_must_be_whole_and_keep_the_rule() {
    let has_shift = |rule: &str, vertex: usize, period: u8| {
        let pattern: Pattern = format!("x = 1, y = 1, rule = {rule}\no!").parse().unwrap();
        Subject::with(&pattern, |subject| diamond().shift_of(subject, vertex, &period.into()).is_some())
    };
    let [middle, east] = [4, 5];
    assert_eq!([0, 1, 2].map(|period| has_shift("Life", east, period)), [false, false, true]);
    assert_eq!([1, 2].map(|period| has_shift("B03/S23", middle, period)), [false, true]);
    assert_eq!([2, 4].map(|period| has_shift("R1,C0,S1,B2,NL", east, period)), [false, true]);
}

#[test]
fn the_plane_must_be_unbounded() {
    let holds_in = |rule: &str| {
        let block: Pattern = format!("x = 2, y = 2, rule = {rule}\n2o$2o!").parse().unwrap();
        Subject::with(&block, |subject| {
            let state = subject.advance(&subject.start.clone(), 1u32 << 16).unwrap();
            diamond().holds(subject, &state, &4u8.into()).unwrap()
        })
    };
    assert_eq!(["B3/S23", "B3/S23:P1000000,1000000"].map(holds_in), [true, false]);
}

#[test]
fn nothing_may_lie_beyond_the_square() {
    assert!(!holds(&diamond(), 16, 4, &[Offset::new(3 << 16, 0)]));
}

#[test]
fn the_corners_of_the_square_are_vertices_too() {
    // No other vertex has a quarter of the weight there.
    assert!(!holds(&diamond(), 16, 4, &[Offset::new(98_000, 98_000)]));
}

#[test]
fn the_time_must_be_long_beside_the_period() {
    assert_eq!(diamond().periods_needed(1), Some((72u32 * 5).into()));
    assert_eq!([180, 184].map(|period| holds(&diamond(), 16, period, &[])), [true, false]);
}

#[test]
fn the_period_must_be_that_of_every_vertex() {
    assert!(!holds(&diamond(), 16, 2, &[]));
}

proptest! {
    #![proptest_config(Config { cases: 48, rng_seed: RngSeed::Fixed(1970), failure_persistence: None, ..Config::default() })]

    /// That goes for a block ahead of it, and for a flaw in its agar.
    #[test]
    fn a_flaw_is_seen_wherever_it_lies(exponent in 16..=80u32, x in -1400..1400i32, y in -1400..1400i32, is_near: bool) {
        let (x, y) = if is_near { (x / 3, y / 3) } else { (x, y) };
        let place = |thousandths: i32| (num_bigint::BigInt::from(thousandths) << exponent) / 1000;
        prop_assert!(!holds(&diamond(), exponent, 4, &[Offset::new(place(x), place(y))]));
    }
}
