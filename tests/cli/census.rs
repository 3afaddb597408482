//! `census`: resuming, merging, and the table.

use crate::safety::{signal, wait_until};
use crate::{Folder, Run};

fn has(folder: &Folder, name: &str) -> bool {
    folder.names().iter().any(|file| file == name)
}

#[test]
fn a_search_that_was_killed_or_stopped_ends_as_an_unbroken_one() {
    for (name, exit) in [("KILL", None), ("TERM", Some(130))] {
        let folder = Folder::new();
        let mut child = folder.start("exec hashlife census --soups 1e12 --seed a -o run.json");
        wait_until(&mut child, || has(&folder, "run.json"));
        assert_eq!(signal(&folder, child, name).exit, exit);
        let saved = folder.expect(0, "cat run.json").json();
        assert_eq!(saved["complete"], false);
        let last_gap = saved["gaps"].as_array().unwrap().last().unwrap();
        let soups = last_gap["first"].as_str().unwrap().parse::<u64>().unwrap() + 50;
        let resumed = folder.expect(0, &format!("hashlife census --soups {soups} --seed a -o run.json"));
        assert!(resumed.err.contains("resuming with"));
        let unbroken = folder.expect(0, &format!("hashlife census --soups {soups} --seed a --json"));
        assert_eq!(folder.read("run.json"), unbroken.out.as_bytes());
    }
}

#[test]
fn parts_merge_into_the_unbroken_search_and_gaps_are_named() {
    let folder = Folder::new();
    folder.expect(0, "for k in 0 100 200; do hashlife census --first $k --soups 100 -o $k.json.gz || exit; done");
    let unbroken = folder.expect(0, "hashlife census --soups 300 --json").out;
    let partial = folder.expect(1, "hashlife census --merge 200.json.gz 0.json.gz -o all.json --json");
    assert!(partial.err.contains("leave out k_100 to k_199") && partial.json()["complete"] == false);
    folder.expect(0, "hashlife census --merge all.json 100.json.gz -o all.json");
    assert_eq!(folder.read("all.json"), unbroken.as_bytes());
    assert_eq!(folder.expect(0, "gunzip -c *.gz | hashlife census --merge - --json").out, unbroken);
    let overlap = folder.expect(2, "hashlife census --first 250 --soups 99 -o x; hashlife census --merge all.json x");
    assert!(overlap.err.contains("x: it overlaps the others: k_250 to k_299"), "{}", overlap.err);
    assert!(folder.expect(2, "hashlife census --merge all.json --rule HighLife").err.contains("different rule"));
}

#[test]
fn no_file_is_replaced_that_holds_something_else() {
    let folder = Folder::new();
    folder.expect(0, "echo notes > notes; touch a; hashlife census --soups 20 -o a; hashlife census --soups 9 -o b");
    let before = (folder.read("a"), folder.read("notes"));
    for (arguments, cause) in [
        ("--soups 10 -o a", "besides these, such as k_10 to k_19"),
        ("--soups 20 --seed x -o a", "different seed"),
        ("--merge b -o a", "besides these"),
        ("--soups 20 -o notes", "notes:1: this is not a census"),
    ] {
        let run = folder.expect(2, &format!("hashlife census {arguments}"));
        assert!(run.err.contains(cause), "{}", run.err);
    }
    assert_eq!((folder.read("a"), folder.read("notes")), before);
}

#[test]
fn a_search_whose_folder_has_gone_is_saved_in_the_working_one() {
    let folder = Folder::new();
    let mut child = folder.start("mkdir d; exec hashlife census --soups 1e12 -o d/run.json");
    wait_until(&mut child, || folder.0.path().join("d/run.json").exists());
    folder.expect(0, "mv d e");
    assert!(signal(&folder, child, "INT").err.contains("saved as hashlife.census.json"));
    folder.expect(1, "hashlife census --merge hashlife.census.json");
}

#[test]
fn a_census_in_a_rule_file_merges_without_that_file() {
    let folder = Folder::new();
    let table = r"@RULE Lone\n@TABLE\nn_states:2\nneighborhood:Moore\nsymmetries:permute\n1000000000\n";
    folder.expect(0, &format!("printf '{table}' > Lone.rule; hashlife census --soups 3 --rule Lone -o a"));
    folder.expect(0, "sed s/1000000000/1100000000/ Lone.rule > new; mv new Lone.rule");
    assert!(folder.expect(2, "hashlife census --soups 5 --rule Lone -o a").err.contains("also written Lone"));
    assert_eq!(folder.expect(0, "rm Lone.rule; hashlife census --merge a --json").json()["rule"], "Lone");
}

#[test]
fn the_rarest_can_come_first_and_each_sample_holds_its_object() {
    let folder = Folder::new();
    let Run { out, .. } = folder.expect(0, "hashlife census --soups 40 --symmetry D4_x1 --rarest-first");
    let rows = Vec::from_iter(out.lines().skip_while(|line| !line.contains("Frequency")).skip(1));
    let rarest = Vec::from_iter(rows[0].split_whitespace());
    let [.., seed, apgcode] = rarest[..] else { panic!("{out}") };
    let soup = folder.expect(0, &format!("hashlife soup --seed {seed} --symmetry D4_x1 | hashlife period - --json"));
    assert_eq!((&soup.json()["census"][apgcode], rarest[0]), (&"1".into(), "1"));
}

#[test]
fn the_headline_tells_of_soups_that_added_nothing_and_a_seed_that_ends_in_a_digit_gets_a_note() {
    let run = Folder::new().expect(0, "hashlife census --soups 3 --seed 42 --max-gens 1");
    assert!(run.out.starts_with("3 soups, apart from 3 unresolved, left no objects.") && run.err.contains("42_"));
}

#[test]
fn a_time_limit_gives_what_was_done_and_bad_requests_are_refused() {
    let folder = Folder::new();
    assert_eq!(folder.expect(3, "hashlife census --soups 1e12 --timeout 0s --json").json()["complete"], false);
    for (arguments, cause) in [
        ("--soups 0", "at least 1"),
        ("--soups 2^64", "less than 2^64"),
        ("--soups 2 --first 2^64-2", "less than 2^64"),
        ("--soups 1 --symmetry C3", "not a symmetry"),
        ("--soups 1 --memory 10MiB", "96 MiB"),
        ("--soups 1 --rule WireWorld", "two states"),
        ("--merge a --seed b", "cannot be used with"),
        ("--merge missing.json", "missing.json"),
    ] {
        let run = folder.expect(2, &format!("hashlife census {arguments}"));
        assert!(run.err.contains(cause), "{}", run.err);
    }
}

#[test]
fn a_part_that_was_interrupted_gives_way_to_its_rerun_in_any_order() {
    let folder = Folder::new();
    let part = |first: u32, soups: u32| format!("hashlife census --first {first} --soups {soups} --json");
    folder.expect(0, &format!("({}; {}) > a; {} > b", part(0, 7), part(20, 20), part(0, 20)));
    let unbroken = folder.expect(0, &part(0, 40)).out;
    for files in ["a b", "b a", "a b a", "- < both"] {
        assert_eq!(folder.expect(0, &format!("cat a b > both; hashlife census --json --merge {files}")).out, unbroken);
    }
}

#[test]
fn a_second_search_cannot_take_the_file_of_one_that_is_running() {
    let folder = Folder::new();
    let mut child = folder.start("exec hashlife census --soups 1e12 -o run.json");
    wait_until(&mut child, || has(&folder, "run.json"));
    let second = folder.expect(2, "ln -s run.json link.json; hashlife census --soups 1e12 -o link.json");
    assert!(second.err.contains("another run is saving"), "{}", second.err);
    assert_eq!(signal(&folder, child, "TERM").exit, Some(130));
    assert_eq!(folder.names(), ["link.json", "run.json"]);
}

#[test]
fn a_search_programs_output_is_run_in_place_of_soups() {
    let folder = Folder::new();
    let output = "Searching...\\n.....\\nResults\\n*****\\n#N one\\nx = 3, y = 3\\nb2o$2o$\\nbo!\\nDone!\\n2o$2o!\\nxp2_7\\n\\
        5, B3/S23, 1, 1, 4, bo$2bo$3o!\\n.O.\\nO.O\\n.O.\\n\\nOO\\nOO\\n";
    folder.expect(0, &format!("printf '{output}' > found; sed 's/$/\\r/' found | gzip > found.gz"));
    let report = folder.expect(0, "hashlife census --from found -o saved --json").json();
    let census = &report["census"];
    assert_eq!([&report["soups"], &census["xs4_33"], &census["xq4_153"], &census["xs4_252"]], ["6", "10", "7", "1"]);
    assert!(report["patterns"]["pattern_2"].as_str().unwrap().contains("2o$2o!"));
    assert_eq!(folder.expect(0, "hashlife census --from - --json < found.gz").json(), report);
    assert!(folder.expect(2, "hashlife census --from found -o saved").err.contains("not empty"));
    folder.expect(0, "hashlife census --from found --first 7 -o more");
    assert_eq!(folder.expect(0, "hashlife census --merge saved more --json").json()["soups"], "12");
}

#[test]
fn a_bad_pattern_is_named_by_its_line_and_those_before_it_are_kept() {
    let folder = Folder::new();
    for (bad, cause) in
        [("x = 3, y = 2\\n3o$\\n3%%!", "found:5: "), ("x = 3, y = 1, rule = B36/S23\\n3o!", "found:3: pattern_2 is in")]
    {
        let run =
            folder.expect(2, &format!("printf '3o!\\nnext\\n{bad}\\n' > found; hashlife census --from found --json"));
        assert!(run.err.contains(cause) && run.json()["census"]["xp2_7"] == "1", "{}", run.err);
    }
    assert!(folder.expect(2, "echo nothing here | hashlife census --from -").err.contains("no pattern"));
    assert!(folder.expect(2, "hashlife census --from missing").err.contains("missing"));
}

#[test]
fn a_find_is_told_while_the_input_is_still_open() {
    let folder = Folder::new();
    let feed = "echo '2o$2o!'; until [ -s saved ]; do echo '2o$2o!'; sleep 0.2; done; sleep 1; \
        echo xp3_695qc8zx33; until grep -q -e xp3_695 -e limit log; do sleep 0.1; done";
    folder.expect(0, &format!("touch log; ({feed}) | hashlife census --from - -o saved --timeout 1m 2> log"));
    assert!(String::from_utf8(folder.read("log")).unwrap().contains("leaves a new object: xp3_695qc8zx33 (jam)"));
}

#[test]
fn no_pattern_is_split_or_passed_over_in_silence() {
    let folder = Folder::new();
    let run = |text: &str| folder.expect(0, &format!("printf '{text}' | hashlife census --from - --json"));
    for (text, patterns) in [
        ("#P 0 0\\n***\\n#P 10 10\\n**\\n**\\n", "1"),
        ("!Name: a\\n.O\\n..O\\n!mid\\nOOO\\n!Name: b\\nOOO\\n", "2"),
        (".X.\\n..X\\nXXX\\n\\n2o$2o!\\n", "2"),
        ("bo$2bo$3o\\n\\n3o!\\n", "2"),
    ] {
        assert_eq!(run(text).json()["soups"], patterns, "{text}");
    }
    assert!(
        run("3o!\\nFound: bo$2bo$3o!\\nxp2_7 44\\n")
            .err
            .contains(":2: a pattern among other words was passed over (2 lines")
    );
    folder.expect(2, "printf '3o!\\n3o!\\n' | hashlife census --from - --first 2^64-2");
}
