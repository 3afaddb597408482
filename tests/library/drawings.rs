//! Files that draw their cells: pictures in any two symbols, matrices and dblife.

use hashlife::{LoadOptions, Pattern};
use proptest::prelude::*;

use crate::formats::{assert_refused, read};
use crate::{scene, seeded};

#[test]
fn a_glider_is_read_in_any_two_symbols() {
    for text in [
        ".#.\n..#\n###",
        "-X-\n--X\nXXX",
        "_x_\n__x\nxxx\n",
        "·●·\n··●\n●●●",
        "⬜⬛⬜\n⬜⬜⬛\n⬛⬛⬛",
        ".@\n..@\n@@@",
        "A glider\n--------------\n.#.\n..#\n###",
        "# A glider\n.#.\n..#\n###",
        "#C a banner follows\n#######\n#C and ends\n.O.\n..O\nOOO",
        "|.X.|\n|..X|\n|XXX|",
        "010\n001\n111",
        "0 1 0\n0 0 1\n1 1 1",
        "0,1,0\r\n0,0,1\r\n1,1,1\r\n",
        "0,1,0,\n0,0,1,\n1,1,1,",
        "a,b,c\n0E+00,1E+00,0E+00\n0E+00,0E+00,1E+00\n1E+00,1E+00,1E+00",
        "0;1;0\n0;0;1\n1;1;1",
        "0\t1\t0\n0\t0\t1\n1\t1\t1",
        ",1,\n,,1\n1,1,1",
        "[[0, 1, 0],\n [0, 0, 1],\n [1, 1, 1]]",
        "glider = np.array([[0,1,0],\n [0,0,1],\n [1,1,1]])",
        "#Life 1.05\n#D x\n#...\n#P 0 0\n.*\n#\n..*\n***",
        "1,0,\n2,1,\n0,2,\n1,2,\n2,2,",
        "0.0 1.0 0.0\n0.0 0.0 1.0\n1.0 1.0 1.0",
        "3 3\n010\n001\n111",
        "3 4\n.#..\n..#.\n###.",
        "! dblife\n2k3h@!\n.O\n2.O\n3O",
        ".O\n2.O\n3O",
        "#Life 1.05\n1 0\n2 1\n0 2\n1 2\n2 2",
        "#R\n1 0\n2 1\n0 2\n1 2\n2 2",
    ] {
        let cells = read(text).map(|pattern| pattern.cells(9)).map_err(|error| error.to_string());
        assert_eq!(cells, Ok(scene(&[("glider", 0, 0)]).cells(9)), "{text}");
    }
}

#[test]
fn a_row_of_hashes_is_never_dropped() {
    for (text, rle) in [("###\n#..\n.#.", "3o$o$bo!"), ("##\n##", "2o$2o!"), ("#.#\n...\n###", "obo2$3o!")] {
        assert_eq!(read(text).unwrap(), read(rle).unwrap(), "{text}");
    }
}

#[test]
fn empty_fields_are_dead_cells_and_never_pad_a_pair_of_coordinates() {
    for (text, rle) in [(",1,1\n1,1,\n,1,", "b2o$2o$bo!"), ("1,1,\n1,,1\n,1,", "2o$obo$bo!")] {
        assert_eq!(read(text).unwrap(), read(rle).unwrap(), "{text}");
    }
}

#[test]
fn dblife_counts_repeat_a_cell() {
    assert_eq!(read("! two\n3O9.3O\n.\n12.O").unwrap(), read("3o9b3o2$12bo!").unwrap());
    assert_eq!(read("!\n1000000000000.O").unwrap().cells(1).unwrap(), [(1_000_000_000_000, 0)]);
}

#[test]
fn what_could_be_read_two_ways_is_refused() {
    for (text, at, words) in [
        ("OXO\nOOX\nXXX", 1, "unclear what is alive"),
        ("bob\nbbo\nooo", 1, "one row or a picture"),
        (".O?\n..O\nOOO", 1, "`?`"),
        ("!Name: x\n-O-\n..O", 3, "`-`"),
        (" O\n  O\nOOO", 2, "dead cells or layout"),
        ("!\n.O.\n  O\nOOO", 3, "dead cells or layout"),
        (".O.\n. O\nOOO", 2, "dead cells or layout"),
        ("010\n01\n111", 2, "not as long"),
        ("010\n021\n111", 2, "`2`"),
        ("x = 3, y = 3\nbo\n2bo\n3o!", 2, "one row or a picture"),
        (".##.\n#..#\n#.o#\n.##.", 3, "`o`"),
        ("#.o#\n.##.", 1, "`o`"),
        (".###.\n#…#\n.###.", 2, "`…`"),
        (".#.\n..#\n### <- glider", 3, "`<`"),
        ("#####\n#.O.#\n#..O#\n#OOO#\n#####", 2, "`O`"),
        ("###\n# a glider\n#..\n.#.", 1, "live cells or a comment"),
        ("# a glider\n########\n.#.\n..#\n###", 2, "live cells or a comment"),
        ("1\t\t1\t\t1\n1\t1\t1", 1, "dead cells or layout"),
        ("1\t1\t\t\n1\t1\t\t\n\t\t1\t1\n\t\t1\t1", 4, "coordinates or a matrix"),
        (". O .\n.   O\nO O O", 1, "dead cells or layout"),
        ("NaN,1,0\n0,0,1\n1,1,1", 1, "`NaN` is not one cell"),
        (",1,0\n0,0,1\n1,1,1", 1, "an empty field"),
        ("010\n\n111", 2, "dead row or layout"),
        (".O.\n###\nOOO", 2, "live cells or a comment"),
        ("#Life 1.05\n#P 4 4\n1 0", 3, "from the origin or from the last `#P`"),
    ] {
        assert_refused(text, at, words);
    }
}

#[test]
fn a_convention_that_may_be_wrong_gets_a_note() {
    for (text, words) in [
        ("○●○\n○○●\n●●●", "`○` was read as a dead cell"),
        ("5 5\n010\n001\n111", "a size of 5 by 5"),
        ("0 1\n1 1\n1 0", "read as coordinates"),
    ] {
        assert!(read(text).unwrap().notes().concat().contains(words), "{text}");
    }
}

#[test]
fn a_picture_as_large_as_its_grid_keeps_its_margins() {
    let on = |grid: &str, text: &str| {
        let options = LoadOptions::default().with_rule(format!("B3/S23:{grid}").parse().unwrap());
        Pattern::read(text.as_bytes(), &options).unwrap().cells(9).unwrap()
    };
    assert_eq!(on("P5,4", "OO...\n.....\n.....\n....."), [(-2, -2), (-1, -2)]);
    assert_eq!(on("P5,4", "00000\n00000\n00000\n00011"), [(1, 1), (2, 1)]);
    assert_eq!(on("P50,40", "OO...\n.....\n.....\n....."), [(-1, 0), (0, 0)]);
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn any_drawing_is_read_cell_for_cell(
        rows in (3..9usize).prop_flat_map(|width| prop::collection::vec(prop::collection::vec(any::<bool>(), width), 1..6)),
        symbols in prop::sample::select(vec![[".", "O"], [".", "#"], ["-", "X"], ["0", "1"], ["·", "●"], ["_", "*"], ["-", "#"]]),
        separator in prop::sample::select(vec!["", " ", ",", "\t", ", "]),
    ) {
        prop_assume!(rows.concat().contains(&true) && rows.concat().contains(&false));
        let line = |row: &Vec<bool>| Vec::from_iter(row.iter().map(|&alive| symbols[usize::from(alive)])).join(separator);
        let text = Vec::from_iter(rows.iter().map(line)).join("\n");
        let cells = rows.iter().zip(0..).flat_map(|(row, y)| row.iter().zip(0..).filter(|cell| *cell.0).map(move |(_, x)| (x, y)));
        prop_assert_eq!(read(&text).map(|pattern| pattern.cells(99).unwrap()).ok(), Some(cells.collect()), "{}", text);
    }
}
