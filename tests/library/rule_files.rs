//! Reading and finding Golly's rule files.

use hashlife::{Error, Format, LoadOptions, Pattern, Rule, Transform};

use crate::advanced;

pub const SPARKS: &str = include_str!("../fixtures/Sparks.rule");
const HEAD: &str = "@RULE R\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:rotate4\n";
/// A cell takes the state of its western neighbour.
pub const DRIFT: &str = "@RULE Drift\n@TREE\nnum_states=3\nnum_neighbors=4\nnum_nodes=11\n\
    1 0 0 0\n1 1 1 1\n1 2 2 2\n2 0 0 0\n2 1 1 1\n2 2 2 2\n3 3 3 3\n3 4 4 4\n3 5 5 5\n4 6 7 8\n5 9 9 9\n";

fn read(text: &str) -> Rule {
    Rule::read(text.as_bytes()).unwrap_or_else(|error| panic!("{error} in {text}"))
}

fn under(rule: &Rule, body: &str) -> Pattern {
    Pattern::read(format!("x = 0, y = 0\n{body}").as_bytes(), &LoadOptions::default().with_rule(rule.clone())).unwrap()
}

#[test]
fn a_tree_branches_on_its_cells_in_gollys_order() {
    let later = advanced(&under(&read(DRIFT), "AB$.A!"), &1000.into());
    assert_eq!(later.states(9).unwrap(), [(1000, 0, 1), (1001, 0, 2), (1001, 1, 1)]);
    assert!(later.rule().has_symmetry(Transform::FlipY) && !later.rule().has_symmetry(Transform::FlipX));
}

#[test]
fn spellings_of_one_table_are_one_rule() {
    let plain = read(&format!("{HEAD}0,1,0,0,0,2\n2,0,0,0,0,0"));
    for text in [
        format!("{HEAD}010002\n200000 # dies"),
        format!("{HEAD}0 1 0 0 0 2\n2, 0,\t0, 0, 0, 0 dies\n@ICONS\ncircles\n@TREE\nnot read"),
        format!("{HEAD}var one = {{ 1 }}\nvar two={{2}}\n0,0,one,0,0,two\n200000"),
        format!("\u{feff}[code]{HEAD}010002\n200000[/code]").replace('\n', "\r\n"),
        "@RULE R\n@table\nNeighbourhood: von Neumann\nsymmetries : Permute\nn_states: 3\n010002\n200000".to_owned(),
    ] {
        assert_eq!(read(&text), plain, "{text}");
    }
    assert_ne!(read(&format!("{HEAD}010001")), plain);
}

#[test]
fn the_first_transition_and_the_first_binding_win() {
    let rule = read(&format!("{HEAD}var a={{2,1}}\nvar b={{1,2}}\n0,a,0,b,0,a\n0,1,0,2,0,1"));
    assert_eq!(advanced(&under(&rule, "A.B!"), &1.into()).state(&1.into(), &0.into()), 2);
}

#[test]
fn a_two_state_file_runs_as_any_two_state_rule() {
    let rule = read(
        "@RULE Conway-1\n@TABLE\nn_states:2\nneighborhood:Moore\nsymmetries:permute\nvar a={0,1}\n\
         0111000001\n1110000001\n1111000001\nvar b={a}\nvar c={a}\nvar d={a}\nvar e={a}\nvar f={a}\nvar g={a}\nvar h={a}\n\
         1,a,b,c,d,e,f,g,h,0",
    );
    let glider = under(&rule, "bo$2bo$3o!");
    let analysis = hashlife::Universe::new(glider.clone()).identify(&Default::default()).unwrap();
    assert_eq!(analysis.apgcode.unwrap(), "xq4_153");
    let mut file = Vec::new();
    glider.write(&mut file, Format::Macrocell).unwrap();
    assert!(!file.contains(&b'*'), "Golly reads no bitmaps under a rule file");
}

#[test]
fn colours_are_by_state_or_a_gradient() {
    assert_eq!(read(SPARKS).colours(), [[20, 20, 60], [200, 120, 40], [255; 3], [255, 0, 0]]);
    let rule = read(&format!("{HEAD}@COLORS\n0 0 255  200 0 0 blue to red\n9 1 1 1\nwords\n0 1 2 3"));
    assert_eq!(rule.colours(), [[1, 2, 3], [0, 0, 255], [200, 0, 0]]);
}

#[test]
fn a_broken_file_names_the_line_and_the_cause() {
    let moore = "@RULE R\n@TABLE\nn_states:256\nneighborhood:Moore\nsymmetries:permute\n";
    let all = Vec::from_iter((0..256).map(|state| state.to_string())).join(",");
    let tree = |rest: &str| format!("@RULE R\n@TREE\nnum_states=2\nnum_neighbors=4\n{rest}");
    for (text, at, words) in [
        (String::new(), 1, "no @TABLE or @TREE"),
        (HEAD.replace("@RULE R", "@RULE ../R"), 1, "not a rule's name"),
        (HEAD.replace(":3", ":257"), 3, "from 2 to 256"),
        (HEAD.replace("vonNeumann", "Margolus"), 4, "Moore, vonNeumann"),
        (HEAD.replace("rotate4", "rotate8") + "\n010002", 5, "symmetries of a vonNeumann table"),
        (HEAD.replace("n_states:3\n", "") + "010002", 5, "starts with n_states"),
        (format!("{HEAD}010002\nsymmetries:none"), 7, "changes in the middle"),
        (format!("{HEAD}0,1,0,0,2"), 6, "has 6 entries"),
        (format!("{HEAD}0,1,0,0,0,0,0,0,0,2"), 6, "has 10"),
        (format!("{HEAD}0,1,0,0,0,3"), 6, "state 3 is past"),
        (format!("{HEAD}0,a,0,0,0,1"), 6, "`a` is neither"),
        (format!("{HEAD}var a={{}}"), 6, "is not like"),
        (format!("{HEAD}var a={{1,2}}\n0,1,0,0,0,a"), 7, "no input names it"),
        (format!("{HEAD}000001"), 2, "empty space comes alive"),
        (format!("{moore}var a={{{all}}}\nvar b={{a}}\nvar c={{a}}\n1,a,a,b,b,c,c,0,0,1"), 9, "limit of 262,144"),
        (format!("{moore}{}", "1,2,3,4,5,6,7,8,9,1\n".repeat(7)), 12, "limit of 262,144"),
        (tree("1 0 0"), 5, "starts with num_states"),
        (tree("num_nodes=99999999"), 5, "limit"),
        (tree("num_nodes=2\n1 0 0"), 6, "cut short"),
        (tree("num_nodes=1\n1 0 0\n1 0 1"), 7, "more than"),
        (tree("num_nodes=1\n1 0 0"), 6, "root"),
        (tree("num_nodes=2\n1 0"), 6, "not a node"),
        (tree("num_nodes=2\n1 0 2"), 6, "state 2"),
        (tree("num_nodes=2\n1 0 0\n2 0 1"), 7, "does not come before"),
        (tree("num_nodes=2\n1 0 0\n3 0 0"), 7, "of depth 1"),
    ] {
        let error = Rule::read(text.as_bytes()).unwrap_err();
        assert!(
            matches!(&error, Error::Invalid { line: Some(line), cause, .. } if *line == at && cause.contains(words)),
            "{text}: {error}"
        );
    }
}

#[test]
fn a_rule_is_sought_in_each_folder_in_turn() {
    let folders = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let paths = folders.each_ref().map(|folder| folder.path().to_owned());
    let put = |folder: usize, name: &str, text: &str| std::fs::write(paths[folder].join(name), text).unwrap();
    let find = |text: &str| {
        crate::find_rule(text, &paths).map(|rule| (rule.to_string(), rule.states())).map_err(|error| error.to_string())
    };
    assert!(find("Mine-1").unwrap_err().contains(&format!("no Mine-1.rule in {}", paths[0].display())));
    put(1, "Mine-1.rule", SPARKS);
    assert_eq!(find("mine-1:t9"), Ok(("Mine-1:T9,9".into(), 4)));
    put(0, "Mine-1.rule", DRIFT);
    put(0, "Mine-shared.rule", "@RULE Mine-shared\n@COLORS\n1 7 8 9");
    assert_eq!(crate::find_rule("Mine-1", &paths).unwrap().colours()[1..2], [[7, 8, 9]]);
    assert_eq!(find(&format!("{}/Mine-1.rule:P5", paths[1].display())), Ok(("Mine-1:P5,5".into(), 4)));
    put(1, "WireWorld.rule", DRIFT);
    put(1, "Seeds.rule", DRIFT);
    assert_eq!((find("WireWorld"), find("Seeds")), (Ok(("WireWorld".into(), 3)), Ok(("Seeds".into(), 3))));
    put(1, "Bad.rule", &format!("{HEAD}0,1"));
    assert!(find("Bad").unwrap_err().contains("Bad.rule:6: a vonNeumann transition"));
}

#[test]
fn a_pattern_file_cannot_name_a_path() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("Sparks.rule"), SPARKS).unwrap();
    let options = LoadOptions::default().with_rule_folder(folder.path());
    let load = |rule: &str| Pattern::read(format!("x = 1, y = 1, rule = {rule}\nC!").as_bytes(), &options);
    assert!(load("Sparks").is_ok() && load("Sparks.rule").is_ok());
    assert!(load("./Sparks").is_err() && load(&format!("{}/Sparks.rule", folder.path().display())).is_err());
}

#[test]
fn a_rule_table_counts_toward_the_memory_limit() {
    let all = Vec::from_iter((0..=255).map(|state| state.to_string())).join(",");
    let table =
        format!("n_states:256\nneighborhood:vonNeumann\nsymmetries:none\nvar a={{{all}}}\nvar b={{a}}\n1,a,a,b,b,2\n");
    let file = format!("x = 1, y = 1, rule = Large\nA!\n@RULE Large\n@TABLE\n{table}");
    let within = |bytes| LoadOptions::default().with_resources(hashlife::Resources::default().with_memory(bytes));
    assert!(matches!(Pattern::read(file.as_bytes(), &within(8 << 20)), Err(hashlife::Error::OutOfMemory)));
    let universe = hashlife::Universe::new(Pattern::read(file.as_bytes(), &within(16 << 20)).unwrap());
    assert!(universe.stats().peak_memory > 10 << 20);
}
