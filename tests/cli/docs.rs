//! Runs every `console` block of the manual, each page in a folder of its own.
//!
//! A line that starts with `$ ` is a command, and the lines after it are its standard output. `[..]`
//! stands for the rest of a line, and a last line of `...` for any further lines.

use std::fs;
use std::path::Path;

use crate::Folder;

fn matches(expected: &[&str], actual: &str) -> bool {
    let (expected, open_ended) = expected.strip_suffix(&["..."]).map_or((expected, false), |start| (start, true));
    let same = |(expected, actual): (&&str, &str)| {
        expected.strip_suffix("[..]").map_or(*expected == actual, |start| actual.starts_with(start))
    };
    let count = actual.lines().count();
    (count == expected.len() || (open_ended && count > expected.len())) && expected.iter().zip(actual.lines()).all(same)
}

#[test]
fn the_manuals_examples_print_what_it_says() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let pages =
        fs::read_dir(root.join("docs")).unwrap().map(|entry| entry.unwrap().path()).chain([root.join("README.md")]);
    let mut examples = 0;
    for page in pages.filter(|page| page.extension().is_some_and(|extension| extension == "md")) {
        let (folder, text) = (Folder::new(), fs::read_to_string(&page).unwrap());
        for block in text.split("```console").skip(1).map(|rest| rest.split("```").next().unwrap()) {
            for example in block.split("\n$ ").skip(1) {
                let lines: Vec<&str> = example.lines().collect();
                let run = folder.expect(0, lines[0]);
                assert!(matches(&lines[1..], &run.out), "{}: {}\n{}", page.display(), lines[0], run.out);
                examples += 1;
            }
        }
    }
    assert!(examples > 20);
}
