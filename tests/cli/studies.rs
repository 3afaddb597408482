//! `period --each`, `objects`, `advance --back`, `collide` and `circuit`.

use serde_json::{Value, json};

use crate::Folder;

fn lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn each_pattern_is_reported_in_order_and_a_damaged_one_stops_nothing() {
    let script = r#"printf 'Searching\nb2o$2o$bo!\nx = 3, y = 1\n3%%!\nxp2_7\n' > found.txt; hashlife period found.txt glider --each --json"#;
    let run = Folder::new().expect(2, script);
    let reports = lines(&run.out);
    let names = Vec::from_iter(reports.iter().map(|report| report["pattern"].as_str().unwrap()));
    assert_eq!(names, ["found.txt:2", "found.txt:3", "found.txt:5", "glider"]);
    assert_eq!([&reports[0]["lifespan"], &reports[2]["name"]], ["1103", "blinker"]);
    assert!(run.err.contains("found.txt:4: "), "{}", run.err);
}

#[test]
fn each_report_comes_before_the_next_pattern_is_written() {
    let writer = r#"echo '3o!'; until [ -s out ]; do sleep 0.02; done; echo '2o$2o!'"#;
    let folder = Folder::new();
    folder.expect(0, &format!("({writer}) | timeout 60 hashlife period - --each --json > out"));
    assert_eq!(lines(&String::from_utf8(folder.read("out")).unwrap()).len(), 2);
}

#[test]
fn an_endless_search_ends_when_its_reader_does_and_an_empty_one_is_refused() {
    let folder = Folder::new();
    assert_eq!(
        folder.expect(0, "yes xq4_153 | timeout 60 hashlife period - --each --json | head -n 500").out.lines().count(),
        500
    );
    assert!(folder.expect(2, "echo nothing found | hashlife period - --each").err.contains("holds no pattern"));
}

#[test]
fn objects_exits_with_3_if_cells_are_left_over() {
    let report = Folder::new().expect(3, "hashlife objects gun --gens 60 --json").json();
    assert_eq!(
        (&report["census"], &report["left_over"]["population"]),
        (&json!({"xq4_153": "2", "xs4_33": "2"}), &json!("28"))
    );
}

#[test]
fn a_pattern_that_cannot_be_rewound_writes_nothing() {
    let folder = Folder::new();
    assert!(
        folder.expect(2, "hashlife advance acorn --back 1 -o earlier.rle").err.contains("not made of periodic objects")
    );
    assert_eq!(folder.names(), [""; 0]);
}

#[test]
fn collide_exits_with_1_if_nothing_makes_the_object_and_never_replaces_its_input() {
    let folder = Folder::new();
    assert_eq!(
        folder.expect(1, "hashlife collide glider block --makes pulsar -o made.rle --json").json()["count"],
        "0"
    );
    assert_eq!(folder.names(), [""; 0]);
    let run =
        folder.expect(2, "hashlife convert block it.rle && hashlife collide --gliders 2 --makes it.rle -o it.rle");
    assert!(run.err.contains("it is the input"));
}

#[test]
fn a_circuit_that_is_not_restored_lists_what_it_lost_and_gained() {
    let report = Folder::new()
        .expect(0, "hashlife collide glider block --makes block -o - 2>/dev/null | hashlife circuit - --json")
        .json();
    assert_eq!((&report["restored"], &report["repeat_time"]), (&json!(false), &Value::Null));
    assert_eq!([&report["lost"][0]["name"], &report["gained"][0]["name"]], ["block", "block"]);
}
