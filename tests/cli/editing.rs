//! The commands that build, compare and search patterns.

use serde_json::{Value, json};

use crate::Folder;

fn bounds(x: &str, y: &str, width: &str, height: &str) -> Value {
    json!({"x": x, "y": y, "width": width, "height": height})
}

#[test]
fn rle_is_an_argument_unless_a_file_has_that_name() {
    let folder = Folder::new();
    let population = |script: &str| folder.expect(0, script).json()["population"].clone();
    assert_eq!(population("hashlife advance 'b2o$2o$bo!' --gens 1103 --json"), "116");
    assert_eq!(population(&format!("hashlife advance '{}!' --gens 0 --json", "ob".repeat(3000))), "3000");
    assert_eq!(population("hashlife advance 'x = 2, y = 1, rule = B2/S\n2o! ' --gens 1 --json"), "4");
    assert_eq!(population("echo '2o$2o!' > '3o!'; hashlife advance '3o!' --gens 0 --json"), "4");
    assert!(folder.expect(2, "hashlife advance '3o$2%o!' --gens 0").err.starts_with("3o$2%o!:1: "));
}

#[test]
fn convert_crops_then_transforms_then_shifts() {
    let folder = Folder::new();
    let command = "hashlife convert gun a.mc --shift -2^70,3 --transform rcw --crop 10,1,12,5";
    let expected = bounds("-1180591620717411303429", "13", "4", "12");
    assert_eq!(folder.expect(0, &format!("{command} --json")).json()["bounding_box"], expected);
    assert_eq!(folder.expect(0, "hashlife advance a.mc --gens 0 --json").json()["bounding_box"], expected);
    assert!(!folder.expect(0, "hashlife convert gun - --crop 0,4,2,2").out.contains("Gosper"));
    assert!(folder.expect(0, "hashlife convert gun - --crop 0,0,99,99 --shift 1,1").out.contains("Gosper"));
    assert!(folder.expect(0, command).out.contains("Population    16"));
    assert_eq!(folder.expect(0, "hashlife convert gun a.mc").out, "");
    assert!(folder.expect(0, "hashlife convert glider a.rle --rule B2/S34H --transform rcw").err.contains("lacks"));
}

#[test]
fn a_bad_edit_names_its_cause_and_writes_nothing() {
    let folder = Folder::new();
    for (command, cause) in [
        ("convert gun a.rle --rule Life:T40,12 --transform rcw", "outside the grid T40,12"),
        ("convert gun a.rle --transform left", "rccw"),
        ("convert gun a.rle --shift 1,000", "no comma inside"),
        ("convert gun a.rle --crop 0,0,0,5", "at least 1"),
        ("convert gun a.rle --crop 0,0,5", "4 numbers"),
        ("combine gun 'x = 1, y = 1, rule = B36/S23\no!' -o a.rle", "B3/S23 and B36/S23"),
        ("diff gun 'x = 1, y = 1, rule = B36/S23\no!'", "--rule sets one"),
        ("diff 'bo$2bo$3o' glider", "end it with `!`"),
        ("diff - -", "only one"),
        ("find gun 'b!'", "no live cells"),
        ("advance gun --gens 1 --until-alive 0,0,1,1 --engine naive", "hashlife engine"),
    ] {
        let run = folder.expect(2, &format!("hashlife {command}"));
        assert!(run.err.contains(cause) && folder.names().is_empty(), "{command}: {}", run.err);
    }
}

#[test]
fn combine_folds_its_patterns_from_the_left() {
    let folder = Folder::new();
    for (op, cells) in [("union", "5o"), ("intersection", "o"), ("difference", "o"), ("xor", "obobo")] {
        let run = folder.expect(0, &format!("hashlife combine '3o!' 'b3o!' '2b3o!' --op {op} -o -"));
        assert!(run.out.ends_with(&format!("\n{cells}!\n")) && run.err.contains("Population"), "{op}: {}", run.out);
    }
}

#[test]
fn diff_gives_the_mapping_or_the_cells() {
    let folder = Folder::new();
    let same = folder.expect(0, "hashlife diff glider 'obo$2o$bo!' --up-to phase,symmetry,shift --json").json();
    assert_eq!(same["mapping"], json!({"phase": "1", "transform": "flip_x", "dx": "2", "dy": "-1"}));
    let other = folder.expect(1, "hashlife diff '3o!' '2obo!' --json").json();
    assert_eq!((&other["equal"], &other["differing"]), (&json!(false), &json!("2")));
    assert_eq!(other["only_in_second"]["cells"], json!([{"x": "3", "y": "0"}]));
    assert!(folder.expect(1, "hashlife diff r-pentomino glider --up-to phase").err.contains("periodic"));
}

#[test]
fn find_counts_all_and_lists_the_first() {
    let folder = Folder::new();
    let found = folder.expect(0, "hashlife find gun glider --gens 2^40 --limit 2 --json").json();
    assert_eq!((&found["count"], found["positions"].as_array().unwrap().len()), (&json!("36650387593"), 2));
    let highlife = "printf 'x = 0, y = 0, rule = B36/S23\\n5bo$5bo$5bo!' | hashlife find - blinker --json";
    let position = json!([{"x": "5", "y": "0", "orientation": "rcw", "phase": "0"}]);
    assert_eq!(folder.expect(0, highlife).json()["positions"], position);
    assert_eq!(
        folder.expect(3, "hashlife find max block --gens 2^9000 --memory 1MiB --timeout 1s --json").json()["complete"],
        false
    );
}

#[test]
fn a_period_that_is_not_found_gives_no_verdict() {
    let folder = Folder::new();
    for command in [
        "diff replicator block --rule HighLife --up-to phase",
        "find replicator replicator",
        "render replicator --follow",
    ] {
        assert!(folder.expect(3, &format!("hashlife {command} --timeout 300ms")).err.contains("time limit"));
    }
    assert_eq!(folder.expect(0, "hashlife find max max --one-phase --json").json()["count"], "1");
    assert_eq!(folder.expect(0, "hashlife find glider pulsar --rule Life:T8,8 --json").json()["count"], "0");
}

#[test]
fn find_blames_the_objects_period_only_when_that_ran_out_of_time() {
    let folder = Folder::new();
    assert!(folder.expect(3, "hashlife find gun acorn --rule Seeds --timeout 300ms").err.contains("--one-phase"));
    let listing = folder.expect(3, "hashlife find max block --gens 2^9000 --memory 1MiB --timeout 300ms").err;
    let searching = folder.expect(3, "hashlife find gun glider --gens 2^900 --limit 1000000 --timeout 500ms").err;
    for message in [listing, searching] {
        assert!(message.contains("limit") && !message.contains("period"), "{message}");
    }
}

#[test]
fn until_alive_says_whether_it_was_met_and_resumes_only_its_own_run() {
    let folder = Folder::new();
    std::fs::write(folder.0.path().join("old.mc"), include_str!("../fixtures/checkpoint-until-alive.mc")).unwrap();
    let resumed = folder.expect(0, "hashlife advance acorn --gens 2^20 --until-alive 40,0,2,2 --checkpoint old.mc");
    assert!(resumed.err.contains("resuming from"));
    let spark = "hashlife advance r-pentomino --gens 5000 --until-alive -15,37,1,1 --checkpoint c.mc --json";
    for _ in 0..2 {
        let report = folder.expect(0, spark).json();
        assert_eq!((&report["generation"], &report["met"]), (&json!("185"), &json!(true)));
    }
    assert!(folder.expect(2, "hashlife advance r-pentomino --gens 5000 --checkpoint c.mc").err.contains("region"));
    let report = folder.expect(1, "hashlife advance glider --gens 1e9 --until-alive -50,0,9,9 -o a.rle --json").json();
    assert_eq!(
        (&report["met"], &report["complete"], &report["output"]),
        (&json!(false), &json!(true), &json!("a.rle"))
    );
}

#[test]
fn a_series_measures_only_its_region() {
    let rows = Folder::new().expect(0, "hashlife series glider --gens 8 --every 4 --region 0,0,3,3").out;
    assert_eq!(rows, "generation,population,x,y,width,height\n0,5,0,0,3,3\n4,1,2,1,1,1\n8,0,,,,\n");
}
