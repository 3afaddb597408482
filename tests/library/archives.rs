//! Zip files.

use std::io::{Cursor, Write};

use hashlife::{Error, Format, LoadOptions, Pattern, Resources};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

const GLIDER: &str = "x = 3, y = 3\nbo$2bo$3o!";
const FUSE: &str = "@RULE Fuse\n@TABLE\nn_states:3\nneighborhood:oneDimensional\nsymmetries:reflect\n1,2,0,2\n";

fn zipped(files: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in files {
        zip.start_file(name, SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn read(files: &[(&str, &str)]) -> hashlife::Result<Pattern> {
    Pattern::read(&zipped(files)[..], &LoadOptions::default())
}

#[test]
fn the_only_pattern_is_read_under_the_rule_beside_it() {
    let pattern = read(&[
        ("__MACOSX/demo/._a.rle", "\0\0"),
        ("demo/README.txt", "A fuse."),
        ("demo/a.rle", "x = 2, y = 1, rule = Fuse\nBA!"),
        ("rules/Fuse.rule", FUSE),
        ("rules/Other.rule", "@TABLE\nbroken"),
        ("init.lua", "g.run(1)"),
    ])
    .unwrap();
    assert_eq!((pattern.rule().to_string(), pattern.rule().states()), ("Fuse".into(), 3));
    assert!(pattern.notes()[0].contains("`init.lua`; no script is run"));
    let mut saved = Vec::new();
    pattern.write(&mut saved, Format::Rle).unwrap();
    assert_eq!(Pattern::read(&saved[..], &LoadOptions::default()).unwrap(), pattern);
    assert_eq!(read(&[("glider.txt", GLIDER)]).unwrap(), GLIDER.parse().unwrap());
}

#[test]
fn of_several_rule_files_the_nearest_counts() {
    let (pattern, other) = ("x = 2, y = 1, rule = Fuse\nBA!", &FUSE.replace("n_states:3", "n_states:4")[..]);
    let states = |far: &str, near: &str| {
        read(&[(far, other), ("b/c/p.rle", pattern), (near, FUSE)]).map(|found| found.rule().states())
    };
    for (far, near) in [("a/Fuse.rule", "b/c/Fuse.rule"), ("Fuse.rule", "b/Fuse.rule"), ("a/Fuse.rule", "Fuse.rule")] {
        assert_eq!(states(far, near).unwrap(), 3);
    }
    assert!(states("a/Fuse.rule", "d/Fuse.rule").unwrap_err().to_string().contains("`a/Fuse.rule` or `d/Fuse.rule`"));
}

#[test]
fn a_path_goes_on_into_the_file_to_choose_a_pattern() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("all.zip");
    std::fs::write(&path, zipped(&[("a/x.rle", "o!"), ("b/x.rle", "2o!"), ("b/y.rle", "3o!")])).unwrap();
    let load =
        |member: &str| Pattern::load(path.join(member), &LoadOptions::default()).map_err(|error| error.to_string());
    assert_eq!(
        ["a/x.rle", "b/x.rle", "y.rle"].map(|member| load(member).unwrap().population()),
        [1, 2, 3].map(Into::into)
    );
    assert!(
        Pattern::load(&path, &LoadOptions::default())
            .unwrap_err()
            .to_string()
            .contains("3 patterns: `a/x.rle`, `b/x.rle`, `b/y.rle`")
    );
    assert!(load("x.rle").unwrap_err().contains("2 patterns"));
    assert!(load("z.rle").unwrap_err().contains("no `z.rle`"));
}

#[test]
fn a_fault_is_named_with_its_file() {
    for (files, cause) in [
        (&[("make.lua", "g.new()")][..], "only the script `make.lua`"),
        (&[], "no pattern"),
        (&[("a.rle", "x = 1, y = 1\no?o!")], "in `a.rle`, line 2"),
        (&[("a.rle", "x = 1, y = 1, rule = Fuse\nA!"), ("Fuse.rule", "@TABLE\nn_states:x")], "in `Fuse.rule`, line 2"),
    ] {
        let refusal = read(files).unwrap_err().to_string();
        assert!(refusal.contains(cause), "{refusal}");
    }
}

#[test]
fn a_damaged_file_is_refused_or_read_as_it_was() {
    let (whole, glider) = (zipped(&[("a.rle", GLIDER)]), GLIDER.parse::<Pattern>().unwrap());
    for place in 4..whole.len() {
        let mut changed = whole.clone();
        changed[place] ^= 0x55;
        for damaged in [&changed[..], &whole[..place]] {
            assert!(Pattern::read(damaged, &LoadOptions::default()).ok().is_none_or(|pattern| pattern == glider));
        }
    }
}

#[test]
fn the_memory_limit_holds_for_the_file_and_for_what_it_unpacks_to() {
    let options = LoadOptions::default().with_resources(Resources::default().with_memory(1 << 20));
    let endless = std::io::Read::chain(&b"PK\x03\x04"[..], std::io::repeat(0));
    assert!(matches!(Pattern::read(endless, &options), Err(Error::TooLarge { .. })));
    assert!(Pattern::read(&zipped(&[("a.rle", &"#C long\n".repeat(1 << 19))])[..], &options).is_err());
}
