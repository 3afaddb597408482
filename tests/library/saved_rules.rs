//! A file reopens under the rule that it was saved with, and a rule is found however it is kept.

use std::path::Path;

use hashlife::{Format, LoadOptions, Pattern, Rule};
use tempfile::TempDir;

const TABLE: &str = "n_states:3\nneighborhood:oneDimensional\nsymmetries:reflect\nvar a={0,1}\n1,2,a,2\n2,0,a,0\n";

fn rule_file(name: &str) -> String {
    format!("@RULE {name}\nIt burns.\n@TABLE\n{TABLE}@COLORS\n1 9 8 7\n")
}

fn folder_with(files: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, text)| std::fs::write(folder.path().join(name), text).unwrap());
    folder
}

fn read_in(folder: &Path, text: impl AsRef<[u8]>) -> Pattern {
    Pattern::read(text.as_ref(), &LoadOptions::default().with_rule_folder(folder)).unwrap()
}

fn written(pattern: &Pattern, format: Format) -> Vec<u8> {
    let mut file = Vec::new();
    pattern.write(&mut file, format).map(|()| file).unwrap()
}

#[test]
fn a_users_rule_travels_with_its_pattern_whatever_its_name() {
    let other = TABLE.replace("2,0,a,0", "2,0,a,1");
    for name in ["Fuse", "StarWars", "Life", "B36S23", "LifeHistory", "Wick,2"] {
        let long_comment = format!("# {}\n", "long ".repeat(3000));
        let rule = Rule::read((rule_file(name) + &long_comment).as_bytes()).unwrap();
        let pattern = Pattern::read("B2A!".as_bytes(), &LoadOptions::default().with_rule(rule)).unwrap();
        let elsewhere = folder_with(&[(&format!("{name}.table"), &other)]);
        for format in [Format::Rle, Format::Macrocell] {
            let file = written(&pattern, format);
            let again = read_in(elsewhere.path(), &file);
            assert_eq!((&again, again.rule().colours()[1]), (&pattern, [9, 8, 7]), "{name}");
            assert_eq!(written(&again, format), file);
            assert!(format == Format::Rle || file.split(|&byte| byte == b'\n').all(|line| line.len() < 2100));
        }
    }
}

#[test]
fn a_standard_rule_is_not_replaced_by_a_file_that_turns_up_beside_it() {
    let wire: Pattern = "x = 3, y = 1, rule = WireWorld\nBAC!".parse().unwrap();
    let folder = folder_with(&[("WireWorld.rule", &rule_file("WireWorld"))]);
    for format in [Format::Rle, Format::Macrocell] {
        let again = read_in(folder.path(), written(&wire, format));
        assert!(again == wire && again.comments().is_empty());
    }
}

#[test]
fn the_first_form_of_a_rule_in_a_file_still_opens() {
    let fuse = Pattern::read(
        "B2A!".as_bytes(),
        &LoadOptions::default().with_rule(Rule::read(rule_file("Fuse").as_bytes()).unwrap()),
    );
    for fixture in [include_str!("../fixtures/own-rule.mc"), include_str!("../fixtures/own-rule.rle")] {
        assert_eq!(fixture.parse::<Pattern>().unwrap(), *fuse.as_ref().unwrap());
    }
    let later = include_str!("../fixtures/own-rule.mc").replace("rule file 1", "rule file 2");
    assert!(later.parse::<Pattern>().unwrap_err().to_string().contains("later release"));
}

#[test]
fn a_rule_after_the_cells_wins_if_it_is_the_patterns_own() {
    for start in ["x = 3, y = 1, rule = Seeds\nB2A!\n", "x = 3, y = 1, rule = seeds:T9\nB2A\n", "B2A!\n"] {
        let pattern: Pattern = (start.to_owned() + &rule_file("Seeds")).parse().unwrap();
        assert_eq!((pattern.rule().states(), pattern.populations().len()), (3, 2), "{start}");
    }
    let unrelated: Pattern = format!("x = 3, y = 1, rule = B3/S23\n3o!\n{}", rule_file("Fuse")).parse().unwrap();
    assert!(unrelated.rule().states() == 2 && unrelated.comments().contains(&"1,2,a,2".to_owned()));
    let coloured: Pattern =
        "x = 1, y = 1, rule = LifeHistory\nC!\n@RULE LifeHistory\n@COLORS\n1 1 1 1".parse().unwrap();
    assert_eq!((coloured.rule().states(), coloured.comments().len()), (7, 3));
    let broken = format!("x = 1, y = 1, rule = Fuse\nA!\n{}", rule_file("Fuse").replace("1,2,a,2", "1,2,a,7"));
    assert!(broken.parse::<Pattern>().unwrap_err().to_string().starts_with("line 10: state 7"));
}

#[test]
fn a_file_wins_over_a_nickname_and_never_over_a_notation() {
    let folder = folder_with(&[("Flock.rule", &rule_file("Flock")), ("B3S12.rule", &rule_file("B3S12"))]);
    let states = |name| read_in(folder.path(), format!("x = 1, y = 1, rule = {name}\nA!")).rule().states();
    assert_eq!((states("Flock"), states("B3S12"), states("xflock")), (3, 2, 3));
}

#[test]
fn colours_alone_colour_the_rule_that_they_name() {
    let near = folder_with(&[
        ("WireWorld.rule", "@RULE WireWorld\n@COLORS\n1 1 2 3"),
        ("Fuse.rule", "@RULE Fuse\n@COLORS\n1 1 2 3"),
    ]);
    let far = folder_with(&[("Fuse.rule", &rule_file("Fuse"))]);
    for (name, states) in [("WireWorld", 4), ("Fuse", 3)] {
        let rule = crate::find_rule(name, &[near.path().into(), far.path().into()]).unwrap();
        assert_eq!((rule.states(), rule.colours()[1]), (states, [1, 2, 3]));
    }
    assert!(crate::find_rule("Fuse", &[near.path().into()]).unwrap_err().to_string().contains("no @TABLE or @TREE"));
}

#[test]
fn older_and_looser_files_give_the_same_rule() {
    let folder = folder_with(&[
        ("Fuse.table", &TABLE.replace("0,1}", "0,1]")),
        ("Fuse.colors", "# Colours\ncolor = 1 9 8 7\n"),
        ("Up.tree", "num_states=2\nnum_neighbors=4\nnum_nodes=5\n1 0 1\n2 0 0\n3 1 1\n4 2 2\n5 3 3\n"),
    ]);
    let find = |name: &str| crate::find_rule(name, &[folder.path().into()]).unwrap();
    let whole = Rule::read(rule_file("Fuse").as_bytes()).unwrap();
    for name in ["Fuse", "xfuse", "x2xfuse", folder.path().join("Fuse.table").to_str().unwrap()] {
        assert_eq!((find(name), find(name).colours()[1]), (whole.clone(), [9, 8, 7]));
    }
    assert_eq!(find("Up").to_string(), "Up");
}
