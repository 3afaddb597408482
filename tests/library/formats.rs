//! Reading and writing files.

use std::io::Write;

use hashlife::{Error, Format, LoadOptions, Pattern, Resources};
use proptest::prelude::*;

use crate::{advanced, n, scene, seeded};

pub fn read(bytes: impl AsRef<[u8]>) -> hashlife::Result<Pattern> {
    Pattern::read(bytes.as_ref(), &LoadOptions::default())
}

#[track_caller]
pub fn assert_refused(text: &str, at: u64, words: &str) {
    let Err(Error::Invalid { line, cause, .. }) = read(text) else { panic!("{text:?} was read") };
    let is_right = line == Some(at) && cause.contains(words) && !cause.contains(char::is_control);
    assert!(is_right, "{text:?}: {line:?} {cause}");
}

fn written(pattern: &Pattern, format: Format) -> Vec<u8> {
    let mut bytes = Vec::new();
    pattern.write(&mut bytes, format).unwrap();
    bytes
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut packed = flate2::write::GzEncoder::new(Vec::new(), Default::default());
    packed.write_all(bytes).unwrap();
    packed.finish().unwrap()
}

#[test]
fn files_as_people_save_them_read_as_clean_ones() {
    let clean = "x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n";
    let utf16: Vec<u8> = format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let two_members = [gzip(&clean.as_bytes()[..31]), gzip(&clean.as_bytes()[31..])].concat();
    let texts = [
        "x = 3, y = 3\r\nbo$2bo$\r\n3o!",
        "x=3,y=3,rule=life\rbo$2bo$3o\r",
        "\u{feff}X = 1, Y = 99, RULE = 23/3\n\n  BO$2BO$3O!",
        "Code: Select all\n[code]x\u{a0}= 3, y = 3\nbo$2bo$3o![/code]\nNice, isn't it?",
        "```rle\nx = 3, y = 3, rule = B3/S23 bo$2bo$3o!\n```",
        "Look! [code]x = 3, y = 3\nbo$2bo$3o![/code]",
        "1970\nBob\nbo$2bo$3o!",
        "My glider\n=========\nbo$2b\no$3\no!",
        "x = 3, y = 3,\nrule = B3/S23\n#C between\nb o $ 2b o $ 3o !",
        "#r 23/3\nx = 3, y = 3\nbx$2by$03o!",
        "> x = 3, y = 3, rule = B3/S23\n> bo$2bo$\n>\n> 3o!",
        "You wrote:\n> > #N Glider\n> > bo$2bo$3o!",
        "> .O\n> ..O\n> OOO",
        ".>.\n..>\n>>>",
        "Period: 4\nOffset: 1\nStarting search\n\n.o.\n..o\nooo\n\nLength: 3\nSearch complete: 1 spaceship found.",
        ".o.\n..o\nooo\n1 spaceship found in 0.01 s",
        "x = 3, y = 3, rule = xlife\nbo$2bo$3o!",
        "!Name: Glider\r\r\n.O\r\r\n..O\r\r\nOOO",
        "A glider\n    .*.\n    ..*\n    ***\n",
        ". o .\n. . o\no o o",
        "#Life 1.05\n#N\n#P 1 0\n*\n#P 0 1\n..*\n***",
        "#life 1.06\n 1 0\n2\t1\n0 2\n+1 2\n2,2\n",
        "1 0\n2 1\n0 2\n1 2\n2 2",
        "#MCell 4.20\n#GAME Life\n#RULE 23/\n#RULE 3\n#L .A$2.A$\n#L 3A",
        "#MCell 4.20\n#GAME Life\n#RULE 23/3\n#CCOLORS 9\n#L .C$2.A$BHA",
        "x = 3, y = 3, rule = B3/S23, h = 2, v = 9, name = Glider\nbo$2bo$3o!",
        "#Random finds\n#RPentomino\n#Puffer food\n#p30\nbo$2bo$3o!",
        "[M2] (golly 2.0)\n$$$$$$$.*$\n..*$***$\n4 0 1 0 2",
    ];
    let others = [utf16, two_members, b"#C caf\xe9\nbo$2bo$3o!".to_vec()];
    for file in texts.map(|text| text.as_bytes().to_vec()).into_iter().chain(others) {
        assert_eq!(
            read(&file).map_err(|error| error.to_string()),
            Ok(read(clean).unwrap()),
            "{}",
            String::from_utf8_lossy(&file)
        );
    }
}

#[test]
fn position_and_generation_count_anywhere_before_the_body() {
    for text in [
        "#C first\n#CXRLE Pos=-5,7 Gen=0\nx = 1, y = 1\no!",
        "x = 1, y = 1\n#cxrle gen = 0 pos = -5, 7\no!",
        "#P -5 7\no!",
        "#R -5 7\no!",
        "#P-5 7\no!",
        "#CXRLEPos=-5,7\no!",
        "#Life 1.05\n#P-5 7\n*",
    ] {
        assert_eq!(read(text).unwrap().cells(1).unwrap(), [(-5, 7)], "{text}");
    }
}

#[test]
fn a_tag_needs_no_space_after_it() {
    for text in [
        "#RB36/S23\no!",
        "#r23/36\nx = 1, y = 1\no!",
        "#Rule: B36/S23\no!",
        "#Life 1.05\n#R23/36\n*",
        "[M2]\n#RB36/S23\n*$",
        "#MCell 4.20\n#RULE23/36\n#LA",
    ] {
        let pattern = read(text).unwrap();
        assert_eq!((pattern.rule().to_string(), pattern.population()), ("B36/S23".into(), 1.into()), "{text}");
    }
    assert_eq!(read("[M2]\n#G12\n*$").unwrap().generation(), 12.into());
}

#[test]
fn a_timeline_gives_its_last_frame_with_that_frames_generation() {
    // The third frame repeats the first, and so adds no node.
    let text = "[M2] (golly 3.3)\n#G 7\n#FRAMES 3 100 2^4\n*$\n#FRAME 0 1\n**$\n#FRAME 1 2\n#FRAME 2 1";
    let pattern = read(text).unwrap();
    assert_eq!((pattern.population(), pattern.generation()), (1.into(), 132.into()));
    assert!(pattern.notes().concat().contains("timeline"));
}

#[test]
fn broken_files_name_the_line_and_the_cause() {
    for (text, at, words) in [
        ("", 1, "empty"),
        ("#C only\n#C comments", 2, "no pattern"),
        ("x = 3, y = 3\n", 1, "no cells"),
        ("#C\nx = w, y = h\no!", 2, "header"),
        ("x = 3, y = 3\nbo$\n2b%$3o!", 3, "`%`"),
        ("x = 3, y = 3\nbo$3\n\n", 2, "nothing after"),
        ("x = 3, y = 3\nbo$3!", 2, "nothing after"),
        ("x = 3, y = 3\n0o!", 2, "count is 0"),
        ("x = 3, y = 3\n1000000000000000001o!", 2, "limit"),
        ("x = 3, y = 3\no\x1b[2J!", 2, "\\u{1b}"),
        ("x = 3, y = 3\n.AB!", 2, "LifeHistory"),
        ("x = 3, y = 3, rule = LifeSuper\nApB!", 2, "has 26 states"),
        ("x = 3, y = 3, rule = 345/2/4\nD!", 2, "has 4 states"),
        ("[M2]\n#R /2/9\n1 8 0 0 0\n#R /2/3", 3, "the rule has 3 states"),
        ("0,1,0\n#N/A,0,1\n1,1,1", 2, "error value"),
        ("#REF!;1;0\n0;0;1\n1;1;1", 1, "error value"),
        ("1 0\n#VALUE! 1\n0 2", 2, "error value"),
        (".o.\n..o\n\nA partial result\n\n.oo\noo.", 4, "one pattern or two"),
        ("x = 1, y = 1, rule = B03/S23History\nA!", 1, "B03/S23 runs the live cells"),
        ("#CXRLE Gen=-1\no!", 1, "negative"),
        ("#Life 1.06\n1 2\n3\n", 3, "two whole numbers"),
        ("[M2]\n*$\n4 1 0 2 0", 3, "does not come before"),
        ("[M2]\n*$\n5 1 0 0 0", 3, "level 3"),
        ("[M2]\n*********$", 2, "not a leaf"),
        ("[M2]\n99999 0 0 0 0", 2, "limit"),
        (" = 3, y = 3, rule = B36/S23\nbo$2bo$3o!", 1, "header"),
        ("bo$2bo$3o\n\nwow", 3, "cells or text"),
        ("x = 3, y = 3, rul = B36/S23\nbo$2bo$3o!", 1, "header"),
        ("#RB02/S/C3\nbo$2bo$3o!", 1, "Generations"),
        ("local g = golly()\ng.putcells(g.parse(\"bo$2bo$3o!\"))", 1, "script"),
        ("-- a gun\ngun = [[\nx = 3, y = 3\nbo$2bo$3o!\n]]", 2, "script"),
        ("[M2]\n#FRAMES 2 0 2^0\n*$\n#FRAME 0 1", 4, "cut short"),
        ("[M2] (golly 4.2)\n*$\n4 1 0 0 0\n.*$", 4, "cut short"),
        ("@RULE Banks\n@TABLE\n111000\n011101", 1, "rule file"),
        ("<html>\n<body>", 1, "web page"),
        ("\0\0\0\x01", 1, "binary"),
    ] {
        assert_refused(text, at, words);
    }
    assert!(read("PK\x03\x04\x14\0").unwrap_err().to_string().contains("zip file cannot be read"));
    let packed = gzip(b"bo$2bo$3o!");
    assert!(read(&packed[..packed.len() - 3]).unwrap_err().to_string().contains("gzip"));
}

#[test]
fn doubtful_files_load_with_a_note() {
    for (text, words) in [
        ("x = 3, y = 3\nbo$2bo", "cut short"),
        ("[M2]\n*$\n4 1 0 0 0\n.*$", "cut short"),
        ("bo$2bo$3o!\n3o!", "more than one pattern"),
        ("bo$2bo$3o! 2o$2o!", "more than one pattern"),
        ("xs4_33\nxp2_7", "more than one pattern"),
        ("xp10_9hr", "an oscillator of period 10, which its cells are not"),
        ("xp4_7", "period 4, which its cells are not"),
        ("xp4_153", "an oscillator of period 4, which"),
        ("xs3_7", "a still life, which"),
        ("#RB36/S23 HighLife\no!", "mentions B36/S23"),
        ("#RBanks\no!", "names no known rule"),
        ("!Rule: B36/S23 (HighLife)\n.O", "mentions B36/S23"),
        ("x = 1, y = 1, zoom = 4\no!", "`zoom = 4` in the header"),
        ("x = 1, y = 1\no!\n[[ RLE a 3o! PASTE a 5 5 ]]", "PASTE"),
        ("#C [[ ZOOM 4\n#C PASTE 3o! 5 5 ]]\nx = 1, y = 1\no!", "PASTE"),
        ("x = 2, y = 2\no$o!\nx = 1, y = 1\no!", "more than one pattern"),
    ] {
        assert!(read(text).unwrap().notes().concat().contains(words), "{text}");
    }
    for text in ["x = 3, y = 3\nbo$2bo$3o", "#C [[ ZOOM 4 ]] PASTE it into Golly\nx = 1, y = 1\no!"] {
        assert!(read(text).unwrap().notes().is_empty(), "{text}");
    }
}

#[test]
fn memory_follows_the_file_and_not_the_area() {
    let options = LoadOptions::default().with_resources(Resources::default().with_memory(1 << 20));
    let load = |text: &str| Pattern::read(text.as_bytes(), &options);
    assert_eq!(load("o1000000000$1000000000bo!").unwrap().population(), 2.into());
    assert_eq!(load("7b999999999999999999o$3o!").unwrap().population(), n("1e18+2"));
    let tiled: String = (4..=200).map(|level| format!("{level} {0} {0} {0} {0}\n", level - 3)).collect();
    assert_eq!(load(&format!("[M2]\n*$\n{tiled}")).unwrap().population(), n("4^197"));
    assert!(matches!(load(&"o99b".repeat(100_000)), Err(Error::OutOfMemory)));
}

#[test]
fn rows_of_more_leaves_than_are_ever_listed_are_written_in_order() {
    let body = "3000000o$2bo2999990b2o40$7b3000001o!";
    let file = String::from_utf8(written(&read(body).unwrap(), Format::Rle)).unwrap();
    assert_eq!(file.lines().last(), Some(body));
}

#[test]
fn a_format_says_what_it_loses_and_refuses_what_it_cannot_hold() {
    let fixture = read(include_bytes!("../fixtures/acorn.rle")).unwrap();
    assert!(fixture.check_format(Format::Rle).unwrap().is_empty());
    assert_eq!(fixture.check_format(Format::Plaintext).unwrap().len(), 3);
    let (gun, mut file) = (advanced(&Pattern::builtin("gun").unwrap(), &n("2^40")), Vec::new());
    for format in [Format::Rle, Format::Plaintext, Format::Life106] {
        assert!(gun.write(&mut file, format).unwrap_err().to_string().contains("macrocell") && file.is_empty());
    }
}

/// These files stand for all that releases have written. Add to them, and never change them.
#[test]
fn files_that_a_release_wrote_still_open_whole() {
    let acorn = scene(&[("acorn", -40, 25)]).cells(7);
    for file in [
        &include_bytes!("../fixtures/acorn.rle")[..],
        include_bytes!("../fixtures/acorn.mc"),
        include_bytes!("../fixtures/acorn.mc.gz"),
    ] {
        let pattern = read(file).unwrap();
        assert_eq!(
            (pattern.cells(7), pattern.rule().to_string(), pattern.generation()),
            (acorn.clone(), "B36/S23".into(), 7.into())
        );
        assert_eq!(
            (pattern.name(), pattern.author(), pattern.comments().len()),
            (Some("Fixture"), Some("hashlife"), 1)
        );
    }
    let plaintext = read(include_bytes!("../fixtures/acorn.cells")).unwrap();
    assert_eq!((plaintext.name(), &plaintext), (Some("Fixture"), &Pattern::builtin("acorn").unwrap()));
    assert_eq!(read(include_bytes!("../fixtures/acorn.lif")).unwrap().cells(7), acorn);
}

#[test]
fn a_seed_gives_the_same_soup_in_every_release() {
    let soup = |width, height, density| Pattern::soup("abc", width, height, density, &LoadOptions::default()).unwrap();
    // SHA-256("abc") starts ba 78 16 bf 8f 01 cf ea.
    assert_eq!(soup(16, 2, 0.5), read("O.OOO.O..OOOO...\n...O.OO.O.OOOOOO").unwrap());
    assert_eq!(soup(4, 1, 0.6), read(".OO.").unwrap());
    assert_eq!((soup(100, 70, 0.5).population(), soup(100, 70, 0.25).population()), (3423.into(), 1724.into()));
}

#[test]
fn every_file_in_the_patterns_folder_is_built_in_and_credited() {
    let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/patterns")).unwrap();
    assert_eq!(folder.count(), Pattern::builtins().count());
    for (name, _) in Pattern::builtins() {
        let pattern = Pattern::builtin(name).unwrap();
        assert!(pattern.author().is_some() && pattern.comments().len() == 1 && pattern.notes().is_empty(), "{name}");
    }
}

proptest! {
    #![proptest_config(seeded(128))]

    #[test]
    fn every_format_round_trips(
        runs in prop::collection::vec((-90..90i64, -90..90i64, prop_oneof![1..12i64, 50..300i64]), 0..40),
        far in prop_oneof![Just(0), -1i64 << 59..1 << 59],
    ) {
        let cells = runs.iter().flat_map(|&(x, y, length)| (x..x + length).map(move |x| (x + far, y)));
        let pattern = Pattern::from_cells(cells, Default::default(), Default::default()).unwrap();
        for format in [Format::Rle, Format::Macrocell, Format::Life106] {
            prop_assert_eq!(&read(gzip(&written(&pattern, format))).unwrap(), &pattern);
        }
        let picture = written(&pattern, Format::Plaintext);
        let reread = read(&picture).unwrap();
        prop_assert_eq!((written(&reread, Format::Plaintext), reread.population()), (picture, pattern.population()));
    }
}

#[test]
fn an_apgcode_in_a_file_is_its_pattern() {
    let pattern: Pattern = "#C Found today.\n\n  xq4_153\r\n".parse().unwrap();
    assert_eq!(pattern, Pattern::from_name("xq4_153", &LoadOptions::default()).unwrap().unwrap());
    assert_eq!((pattern.name(), pattern.notes()), (Some("xq4_153"), &[][..]));
    assert_eq!("xs4_33\n3o!".parse::<Pattern>().unwrap(), "3o!".parse().unwrap());
}

#[test]
fn text_after_the_cells_is_kept_as_comments() {
    let pattern: Pattern =
        "x = 3, y = 1, speed = 9\n3o! A blinker.\n\nOf period 2.\n#C Common.\n#N Next\n\n".parse().unwrap();
    assert_eq!(pattern.comments(), ["speed = 9", "A blinker.", "", "Of period 2.", "Common.", "#N Next"]);
    assert_eq!(pattern.name(), None);
    assert_eq!("bo$2bo$3o!\n3o!".parse::<Pattern>().unwrap().comments(), ["3o!"]);
}

#[test]
fn a_search_programs_rule_line_gives_the_rule() {
    let pattern: Pattern = "Rule: B36/S23\nPeriod: 4\n\n.o.\n..o\nooo".parse().unwrap();
    assert_eq!(pattern.rule().to_string(), "B36/S23");
}

#[test]
fn comments_are_all_kept_up_to_their_true_limit() {
    let with_comments = |line: &str, count: usize| format!("{}o!", line.repeat(count));
    assert_eq!(with_comments("#C\n", 500_000).parse::<Pattern>().unwrap().comments().len(), 500_000);
    let long = format!("#C {}\n", "x".repeat(1020));
    assert_eq!(with_comments(&long, 5000).parse::<Pattern>().unwrap().comments().len(), 5000);
    assert!(with_comments(&long, 16_385).parse::<Pattern>().unwrap_err().to_string().contains("limit of 16 MiB"));
    let cramped = LoadOptions::default().with_resources(hashlife::Resources::default().with_memory(1 << 20));
    assert!(matches!(Pattern::read(with_comments("#C\n", 500_000).as_bytes(), &cramped), Err(Error::OutOfMemory)));
}

#[test]
fn lifelibs_numbers_for_states_become_gollys() {
    for (rule, cells, rle) in [
        ("B2/S345/4", "1 1 6 2 0", "345/2/4\nAB$C!"),
        ("B2/S/256", "1 1014 2 1 0", "/2/256\nByO$A!"),
        ("LifeHistory", "1 3 2 11 10", "LifeHistory\nAB$CD!"),
        ("LifeHistory", "1 15 1 0 0", "LifeHistory\nEA!"),
    ] {
        let theirs: Pattern = format!("[M2]\n#CLL state-numbering lifelib\n#R {rule}\n{cells}").parse().unwrap();
        assert_eq!(theirs, format!("#CXRLE Pos=-1,0\nx = 2, y = 2, rule = {rle}").parse().unwrap(), "{rule}");
    }
}

#[test]
fn a_macrocell_file_reads_back_in_little_more_memory_than_its_pattern_takes() {
    let within = |bytes| LoadOptions::default().with_resources(hashlife::Resources::default().with_memory(bytes));
    // At the lower densities, later leaves share the blocks of earlier ones.
    for density in [0.5, 0.05, 0.01] {
        let (soup, mut file) = (Pattern::soup("a", 2048, 2048, density, &within(1 << 20)).unwrap(), Vec::new());
        soup.write(&mut file, Format::Macrocell).unwrap();
        assert_eq!(Pattern::read(&file[..], &within(if density == 0.5 { 1 << 20 } else { 2 << 20 })).unwrap(), soup);
    }
}
