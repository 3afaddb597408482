//! Each command's reports, streams and exit codes.

use serde_json::{Value, json};

use crate::Folder;

#[test]
fn the_headline_command_works_in_an_empty_folder() {
    let run = Folder::new().expect(0, "hashlife --json advance gun.rle --gens 2^40");
    let bounds = json!({"x": "0", "y": "0", "width": "274877906962", "height": "274877906949"});
    let expected = json!({"schema": 1, "pattern": "gun.rle", "rule": "B3/S23", "complete": true,
                          "generation": "1099511627776", "population": "183251938004", "bounding_box": bounds});
    assert_eq!(run.json(), expected);
    assert!(run.err.contains("built-in"));
}

#[test]
fn a_file_wins_and_a_miss_suggests_near_names() {
    let folder = Folder::new();
    assert_eq!(
        folder.expect(0, "echo 'o!' > gun.rle; hashlife advance gun.rle --gens 1 --json").json()["bounding_box"],
        Value::Null
    );
    assert!(folder.expect(2, "hashlife advance acron --gens 1").err.contains("did you mean acorn"));
    folder.expect(2, "hashlife advance elsewhere/acorn.rle --gens 1");
}

#[test]
fn bad_input_exits_2_and_names_its_place() {
    let folder = Folder::new();
    assert!(
        folder
            .expect(2, "printf 'x = 1, y = 1\\no\\033!' > a.rle; hashlife advance a.rle --gens 1")
            .err
            .starts_with("a.rle:2: `\\u{1b}`")
    );
    for options in [
        "--gens 1.5",
        "--gens -1",
        "--gens 2^99999",
        "",
        "--gens 1 --to 1",
        "--gens 1 --rule 345/02/4",
        "--gens 1 --memory 64",
        "--gens 1 -o a.doc",
    ] {
        assert!(folder.expect(2, &format!("hashlife advance gun {options}")).out.is_empty());
    }
}

#[test]
fn a_pattern_on_standard_output_moves_the_report() {
    let run = Folder::new()
        .expect(0, "hashlife advance glider --gens 6 -o - | hashlife advance - --to 8 --engine naive --json");
    assert_eq!((&run.json()["generation"], &run.json()["bounding_box"]["x"]), (&json!("8"), &json!("2")));
    assert!(run.err.contains("Generation    6"));
}

#[test]
fn a_method_can_be_forced_where_the_rule_allows_it() {
    let folder = Folder::new();
    let run = |method: &str, rule: &str| {
        let command = format!("hashlife advance gun --gens 9999 --rule {rule} --stats --json -o {method}.mc");
        let report = folder.expect(0, &format!("HASHLIFE_METHOD={method} {command}")).json();
        report["stats"]["methods"].as_object().unwrap().keys().cloned().collect::<Vec<_>>()
    };
    assert_eq!([run("layers", "Life:P200,200"), run("changes", "Life")], [["plain"]; 2]);
    assert_eq!(
        (run("changes", "WireWorld"), run("blocks", "Life")),
        (vec!["changes".into()], vec!["blocks".into(), "plain".into()])
    );
    for method in ["plain", "layers", "tiles"] {
        assert_eq!(run(method, "Life"), [method]);
        assert_eq!(folder.read(&format!("{method}.mc")), folder.read("plain.mc"));
    }
    assert_eq!(folder.read("blocks.mc"), folder.read("plain.mc"));
}

#[test]
fn a_file_that_is_also_a_standard_stream_is_not_overwritten() {
    let folder = Folder::new();
    folder.expect(0, "hashlife advance gun --gens 99 -o expected.rle");
    for output in ["/dev/stdout > f", "/dev/fd/1 > f", "f --format rle > f", "/dev/stderr 2> f"] {
        let run = folder.expect(0, &format!("hashlife advance gun --gens 99 -o {output}"));
        assert!(
            folder.read("f") == folder.read("expected.rle") && (run.out + &run.err).contains("Population"),
            "{output}"
        );
    }
}

#[test]
fn a_closed_pipe_ends_the_program_quietly() {
    let run = Folder::new().expect(0, "{ hashlife series gun --gens 1e9 --every 1; echo $? >&2; } | head -n 2");
    assert_eq!(
        (run.out.as_str(), run.err.as_str()),
        ("generation,population,x,y,width,height\n0,36,0,0,36,9\n", "0\n")
    );
}

#[test]
fn output_is_the_same_for_any_threads_and_memory() {
    let folder = Folder::new();
    folder.expect(0, "hashlife soup --seed 1 --size 300x300 -o soup.mc.gz; hashlife advance soup.mc.gz --gens 999 --threads 1 -o one.mc");
    let stats = &folder
        .expect(0, "HASHLIFE_METHOD=plain hashlife advance soup.mc.gz --gens 999 --threads 7 --memory 1MiB -o many.mc --stats --json")
        .json()["stats"];
    assert!(stats["collections"].as_u64() > Some(0) && stats["threads"] == 7);
    assert_eq!(folder.read("one.mc"), folder.read("many.mc"));
}

#[test]
fn compare_agrees_and_refuses_what_would_hang() {
    let folder = Folder::new();
    let report = folder.expect(0, "hashlife compare acorn --gens 300 --rule B03/S23:K40*,30 --json").json();
    assert!(report["equal"] == true && report["seconds"]["naive"].is_f64() && report["background"] == "dead");
    assert!(folder.expect(2, "hashlife compare gun --gens 2^40").err.contains("it can manage about"));
}

#[test]
fn period_reports_each_pattern_in_order_and_exits_with_the_worst() {
    let run = Folder::new().expect(2, "hashlife identify acorn missing.rle xq4_153 gun --json --timeout 5m");
    let lines: Vec<Value> = run.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(
        lines.iter().map(|line| line["kind"].as_str()).collect::<Vec<_>>(),
        [Some("stabilizes"), None, Some("spaceship"), Some("gun")]
    );
    assert!(
        lines[1]["error"].is_string() && lines[0]["census"]["xq4_153"] == "13" && lines[2]["speed"] == "c/4 diagonal"
    );
    assert_eq!(
        lines[3]["emits"],
        json!([{"apgcode": "xq4_153", "count": "1", "displacement": {"dx": "1", "dy": "1"}}])
    );
}

#[test]
fn period_checks_claims_and_admits_defeat() {
    let folder = Folder::new();
    folder.expect(0, "hashlife period pulsar --expect 3");
    assert_eq!(folder.expect(1, "hashlife period pulsar --expect 6 --json").json()["period"], "3");
    assert_eq!(folder.expect(0, "hashlife period diehard --after 100 --json").json()["pre_period"], "30");
    let unproved = folder.expect(3, "hashlife period acorn --rule Seeds --expect 1e9 --timeout 300ms --json").json();
    assert!(unproved["proved"] == false && unproved.get("expected").is_none());
    assert!(unproved["evidence"].as_str().unwrap().contains("of the 1,000,000,000 generations"));
    let unknown = folder.expect(3, "hashlife period replicator --timeout 300ms --json").json();
    assert!(
        unknown["kind"] == "unknown" && unknown["proved"] == false && unknown["searched"]["max_period"].is_string()
    );
}

#[test]
fn what_period_omits_does_not_depend_on_the_threads() {
    let folder = Folder::new();
    // The statistics of this oscillator fit in the whole limit, and not in half of it.
    folder.expect(0, "for row in $(seq 200); do printf '3ob%.0s' $(seq 150); echo '4$'; done > field.rle");
    let run = |threads| {
        folder
            .expect(
                0,
                &format!("hashlife period field.rle field.rle --memory 32MiB --timeout 10m --json --threads {threads}"),
            )
            .out
    };
    assert!(run(1) == run(2) && !run(2).contains("omitted"));
}

#[test]
fn series_samples_both_ends_and_plots_past_a_double() {
    let folder = Folder::new();
    let generations =
        |options: &str| folder.expect(0, &format!("hashlife series glider {options} | cut -d, -f1 | xargs")).out;
    assert_eq!(generations("--gens 10 --every 4"), "generation 0 4 8 10\n");
    assert_eq!(generations("--gens 10 --log"), "generation 0 1 2 4 8 10\n");
    folder.expect(0, "hashlife series glider --gens 1e400 --every 1e399 -o plot.svg");
    let svg = String::from_utf8(folder.read("plot.svg")).unwrap();
    assert!(svg.contains(">400</tspan>") && !svg.contains("NaN") && !svg.contains("inf"));
}

#[test]
fn render_writes_images_of_the_size_asked() {
    let folder = Folder::new();
    folder.expect(0, "hashlife render blinker --viewport 0,0,4,1 --size 8x2 -o a.png; hashlife render gun --frames 3 --size 90x40 -o a.gif");
    let mut png = png::Decoder::new(std::io::Cursor::new(folder.read("a.png"))).read_info().unwrap();
    let mut pixels = [0; 16];
    png.next_frame(&mut pixels).unwrap();
    assert_eq!(pixels.map(|colour| colour != 0)[..8], [true, true, true, true, true, true, false, false]);
    let gif = gif::Decoder::new(std::io::Cursor::new(folder.read("a.gif"))).unwrap();
    assert_eq!((gif.width(), gif.height(), gif.into_iter().count()), (90, 40, 3));
    folder.expect(2, "hashlife render gun --frames 3 -o b.png");
    folder.expect(2, "hashlife render gun --gens 2^40 --changes");
}

#[test]
fn figures_take_their_options_and_text_refuses_them() {
    let folder = Folder::new();
    folder.expect(
        0,
        "hashlife render acorn --gens 6000 --ash --theme dark --color gold --title Ash --scale-bar --counter -o a.svg",
    );
    let svg = String::from_utf8(folder.read("a.svg")).unwrap();
    assert!(["#0f121a", "#ffd700", ">Ash<", ">20 cells<", ">Generation 6,000<"].iter().all(|part| svg.contains(part)));
    let followed = folder.expect(0, "hashlife render glider --frames 2 --step 400 --follow | grep -v Generation").out;
    assert_eq!(followed[..followed.len() / 2], followed[followed.len() / 2..]);
    folder.expect(
        0,
        "hashlife render gun --frames 2 --pan -1,1/4 -o a.gif; hashlife series gun --gens 9 --theme dark -o b.svg",
    );
    for options in
        ["--title T", "--colour white -o b.png", "--colour '#0008' -o b.png", "--follow", "--frames 2 -o b.svg"]
    {
        folder.expect(2, &format!("hashlife render gun {options}"));
    }
}

#[test]
fn every_command_has_examples_and_completions() {
    let folder = Folder::new();
    let completions = folder.expect(0, "hashlife completions bash").out;
    for command in
        "advance period compare convert combine diff find series render watch soup patterns completions".split(' ')
    {
        assert!(
            folder.expect(0, &format!("hashlife {command} --help")).out.contains("Examples:")
                && completions.contains(command)
        );
    }
    assert!(folder.expect(2, "hashlife watch gun").err.contains("needs a terminal"));
}
