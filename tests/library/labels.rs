//! LifeViewer's labels keep to their cells.

use hashlife::{Format, Label, Pattern, Transform};
use proptest::prelude::*;

use crate::{advanced, n, seeded};

/// The label is on the one cell that is on its own. The rows start above and to the left of all cells.
const MARKED: &str = "#CXRLE Pos=-4,7\n#C LABEL 1 2 is no script\n#C [[ LABELTRACK 1/4 -1/2\n\
    #C LABEL 9 1 8 FIXED \"a ]] LABEL 0 0\\nb\" ARROW 2 3 9 1.5 8 ]]\nx = 10, y = 5\n$9bo2$2b2o$2b2o!";

fn reread(pattern: &Pattern, format: Format) -> Pattern {
    let mut file = Vec::new();
    pattern.write(&mut file, format).unwrap();
    Pattern::read(&file[..], &Default::default()).unwrap()
}

fn is_on_lone_cell(pattern: &Pattern) -> bool {
    let lone = pattern.components().map(Result::unwrap).find(|part| part.population() == n("1")).unwrap();
    let (x, y) = lone.first_cells(1).unwrap().remove(0);
    pattern.labels() == [Label { x, y, text: "a ]] LABEL 0 0\nb".to_owned() }]
}

proptest! {
    #![proptest_config(seeded(32))]

    #[test]
    fn a_label_moves_with_its_cell_through_turns_shifts_and_files(moves in prop::collection::vec((0..8usize, -50..50i64, -50..50i64), 0..3)) {
        let mut pattern: Pattern = MARKED.parse().unwrap();
        for (turn, dx, dy) in moves {
            pattern = pattern.placed(Transform::ALL[turn], &dx.into(), &dy.into()).unwrap();
        }
        prop_assert!(is_on_lone_cell(&pattern));
        for format in [Format::Rle, Format::Macrocell, Format::Plaintext] {
            prop_assert!(is_on_lone_cell(&reread(&pattern, format)), "{format}");
        }
    }
}

#[test]
fn only_the_numbers_of_a_script_change() {
    let turned = MARKED.parse::<Pattern>().unwrap().transformed(Transform::Rcw).unwrap();
    let expected = [
        "LABEL 1 2 is no script",
        "[[ LABELTRACK 1/2 1/4",
        "LABEL 3 7 8 FIXED \"a ]] LABEL 0 0\\nb\" ARROW 1 0 2.5 7 8 ]]",
    ];
    assert_eq!(turned.comments(), expected);
}

#[test]
fn a_label_stays_in_place_as_the_pattern_runs() {
    let pattern: Pattern = MARKED.parse().unwrap();
    assert_eq!(reread(&advanced(&pattern, &n("5")), Format::Rle).labels(), pattern.labels());
}
