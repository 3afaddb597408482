//! Rules of many states, and their files.

use serde_json::json;

use crate::Folder;

const RING: &str = "x = 3, y = 3, rule = Sparks\nCBA$A.A$3A!";

/// A folder with `ring.rle`, and its rule in `rules/`.
fn with_sparks() -> Folder {
    let folder = Folder::new();
    std::fs::create_dir(folder.0.path().join("rules")).unwrap();
    std::fs::write(folder.0.path().join("rules/Sparks.rule"), include_str!("../fixtures/Sparks.rule")).unwrap();
    std::fs::write(folder.0.path().join("ring.rle"), RING).unwrap();
    folder
}

#[test]
fn a_rule_file_is_found_by_every_route() {
    let folder = with_sparks();
    let missing = folder.expect(2, "hashlife advance ring.rle --gens 1").err;
    assert!(missing.starts_with("ring.rle:1: ") && missing.contains("no Sparks.rule in ., "), "{missing}");
    for start in [
        "hashlife advance ring.rle --rule-path rules",
        "HASHLIFE_RULE_PATH=nowhere:rules hashlife advance ring.rle",
        "hashlife advance ring.rle --rule rules/Sparks.rule",
        "cp ring.rle rules; hashlife advance rules/ring.rle",
        "hashlife advance rules/ring.rle --rule sparks",
        "cd rules; hashlife advance - < ../ring.rle",
    ] {
        let report = folder.expect(0, &format!("{start} --gens 2^80 --json")).json();
        assert_eq!((&report["rule"], &report["states"]), (&json!("Sparks"), &json!({"1": "6", "2": "1", "3": "1"})));
    }
    let broken = folder
        .expect(2, "sed 's/b,c,2/b,c,9/' rules/Sparks.rule > Sparks.rule; hashlife period ring.rle --rule-path rules");
    assert!(broken.err.contains("./Sparks.rule:13: state 9 is past the last"), "{}", broken.err);
}

#[test]
fn a_checkpoint_notices_a_change_to_what_its_rule_does() {
    let (folder, fixture) = (with_sparks(), include_bytes!("../fixtures/checkpoint-rule-file.mc"));
    std::fs::write(folder.0.path().join("run.mc"), fixture).unwrap();
    let resume = "hashlife advance ring.rle --gens 1001 --rule-path rules --checkpoint run.mc";
    let reworded =
        folder.expect(0, &format!("sed 's/wire/fuse/; s/255/250/' rules/Sparks.rule > Sparks.rule; {resume}"));
    assert!(reworded.err.contains("resuming from generation 1,001"));
    let changed = folder.expect(2, &format!("sed 's/d,1/d,0/' rules/Sparks.rule > Sparks.rule; {resume}"));
    assert!(changed.err.contains("another version of the rule file"), "{}", changed.err);
    assert_eq!(folder.read("run.mc"), fixture);
}

#[test]
fn history_runs_and_resumes_with_its_states() {
    let (folder, run) = (Folder::new(), "hashlife advance glider --rule LifeHistory --gens 8 --json");
    assert_eq!(
        (&folder.expect(0, run).json()["live"], &folder.expect(0, run).json()["population"]),
        (&json!("5"), &json!("15"))
    );
    for note in ["", "resuming"] {
        let kept = folder.expect(0, &format!("{run} --checkpoint run.mc"));
        assert_eq!((kept.json()["states"]["1"].as_str(), kept.err.is_empty()), (Some("5"), note.is_empty()));
    }
}

#[test]
fn a_result_that_its_format_cannot_hold_is_saved_as_macrocell() {
    let folder = Folder::new();
    assert!(folder.expect(2, "hashlife advance block --rule /2/3 --gens 1 -o out.cells").err.contains("two states"));
    assert_eq!(folder.names(), ["out.mc"]);
    assert_eq!(folder.expect(0, "hashlife compare out.mc --gens 40 --json").json()["equal"], true);
}
