//! No file is replaced by one that holds less, by another run's, or by one that others can read.

use crate::Folder;
use crate::safety::{ENDLESS, signal, start_endless};

const FUSE: &str = r"@RULE Fuse\n@TABLE\nn_states:3\nneighborhood:oneDimensional\nsymmetries:reflect\n1,2,1,2\n";

#[test]
fn an_input_is_replaced_only_with_all_that_it_held() {
    let folder = Folder::new();
    for (text, command, lost) in [
        (r"bo$2bo$3o!\n3o!", "convert a.rle a.rle", "other patterns"),
        (r"bo$2bo$3o!\n3o!", "convert a.rle ./a.rle --shift 1,1 --format rle", "other patterns"),
        (r"bo$2bo$3o!\n3o!", "combine block a.rle -o a.rle", "other patterns"),
        (r"bo$2bo$3o!\n3o!", "advance a.rle --gens 1 -o a.rle", "other patterns"),
        (r"[M2]\n#FRAMES 2 0 1\n*$\n#FRAME 0 1\n**$\n#FRAME 1 2", "convert a.mc a.mc", "other frames"),
        (r"#Life 1.05\n#D Mine\n#R 23/36\n#P 0 0\n***", "convert a.lif a.lif", "rule and its name and comments"),
        (&format!(r"x = 1, y = 1, rule = Fuse\nA!\n{FUSE}"), "convert a.rle a.rle --rule WireWorld", "rule file"),
        (r"0,1\n1,1", "series a.csv --gens 2 -o a.csv", "it is the input"),
        #[cfg(target_os = "linux")]
        (r"bo$2bo$3o!\n3o!", "convert - a.rle < a.rle", "other patterns"),
    ] {
        let name = command.split(' ').find(|word| word.starts_with("a.")).unwrap();
        let before = folder.expect(0, &format!("printf '{text}' | tee {name}")).out;
        let run = folder.expect(2, &format!("hashlife {command}"));
        assert!(run.err.contains(lost) && folder.read(name) == before.as_bytes(), "{command}: {}", run.err);
    }
    assert_eq!(folder.names(), ["a.csv", "a.lif", "a.mc", "a.rle"]);
    folder.expect(0, "hashlife convert a.lif a.lif --format life106");
    folder.expect(0, r"printf 'x = 2, y = 1, rule = LifeSuper\nAH!' > a.rle; hashlife convert a.rle a.rle --rule Life");
    let kept = folder.expect(
        0,
        r"printf 'x = 2, y = 1, rule = LifeHistory\nAD!\nA note' > a.rle; hashlife convert a.rle a.rle; cat a.rle",
    );
    assert!(kept.out.ends_with("#C A note\nx = 2, y = 1, rule = LifeHistory\nAD!\n"), "{}", kept.out);
}

#[test]
fn a_file_that_is_edited_in_place_keeps_its_name_and_comments() {
    let folder = Folder::new();
    for edit in
        ["convert a.rle a.rle --crop 0,0,2,1", "combine a.rle block -o a.rle", "combine block a.rle eater -o a.rle"]
    {
        folder.expect(
            0,
            &format!(r"printf '#N Mine\nx = 3, y = 1\n3o!\nrule = a thing to keep' > a.rle; hashlife {edit}"),
        );
        assert!(
            String::from_utf8_lossy(&folder.read("a.rle")).contains("#N Mine\n#C rule = a thing to keep\n"),
            "{edit}"
        );
    }
}

#[test]
fn the_rule_inside_a_file_can_be_given_a_grid_and_hides_no_other_in_silence() {
    let folder = Folder::new();
    folder.expect(0, &format!(r"printf 'x = 1, y = 1, rule = Fuse\nA!\n{FUSE}' > a.rle; hashlife convert a.rle a.mc"));
    for name in ["a.rle", "a.mc"] {
        let saved = folder.expect(0, &format!("hashlife convert {name} {name} --rule Fuse:T40,40; cat {name}")).out;
        assert!(saved.contains("Fuse:T40,40") && saved.contains("@TABLE"), "{saved}");
        let beside =
            |more: &str| folder.expect(0, &format!("printf '{FUSE}{more}' > Fuse.rule; hashlife convert {name} -")).err;
        assert!(beside("").is_empty() && beside("2,0,0,0").contains("your file of that name differs"));
        folder.expect(0, "rm Fuse.rule");
    }
}

#[test]
fn a_second_run_cannot_take_a_checkpoint_that_is_in_use() {
    let folder = Folder::new();
    let child = start_endless(&folder, "");
    assert!(
        folder
            .expect(2, &format!("{ENDLESS} --checkpoint run.mc"))
            .err
            .contains("run.mc: not written: another run is saving")
    );
    assert!(folder.expect(2, "hashlife convert block run.mc").err.contains("another run is saving"));
    assert_eq!(signal(&folder, child, "KILL").exit, None);
    folder.expect(3, &format!("{ENDLESS} --checkpoint run.mc --timeout 1s"));
}

#[test]
fn a_checkpoint_that_has_changed_is_refused() {
    let (folder, resume) = (Folder::new(), "hashlife advance acorn --gens 1000 --checkpoint run.mc");
    let fixture = include_str!("../fixtures/checkpoint-3.mc");
    let write = |text: &str| std::fs::write(folder.0.path().join("run.mc"), text).unwrap();
    for whole in [fixture.to_owned(), fixture.replace('\n', "\r\n")] {
        write(&whole);
        assert!(folder.expect(0, resume).err.contains("resuming from generation 1,000"));
    }
    for damaged in
        [fixture.replacen(".*", "**", 1), fixture.replace("#G 1000", "#G 100"), fixture.replace(" state=", " ")]
    {
        write(&damaged);
        assert!(folder.expect(2, resume).err.contains("checkpoint is damaged"));
    }
}

#[test]
fn what_is_saved_beside_a_private_file_is_as_private() {
    let folder = Folder::new();
    folder.expect(0, "umask 077; touch out.rle out.csv");
    folder.expect(2, "umask 022; hashlife advance gun --gens 2^40 -o out.rle");
    folder.expect(3, "umask 022; hashlife series acorn --rule Seeds --gens 2^50 -o out.csv --timeout 200ms");
    signal(&folder, start_endless(&folder, "umask 022;"), "TERM");
    let private = folder.expect(0, "find . -type f -perm 600 | sort").out;
    assert_eq!(private, "./out.csv\n./out.mc\n./out.partial.csv\n./out.partial.mc\n./out.rle\n");
}

#[test]
fn a_chain_of_links_to_a_missing_file_is_followed() {
    let script = "ln -s b a.rle; ln -s c b; hashlife convert block a.rle && test -L a.rle -a -L b -a -f c";
    Folder::new().expect(0, script);
}

#[cfg(target_os = "linux")]
#[test]
fn a_file_keeps_its_access_list() {
    use rustix::fs::{XattrFlags, getxattr, setxattr};

    const NAME: &str = "system.posix_acl_access";
    // The owner and user 1234 may read and write, within a mask that allows as much. The group and the rest may not.
    let entries = [(1, 6, u32::MAX), (2, 6, 1234), (4, 0, u32::MAX), (16, 6, u32::MAX), (32, 0, u32::MAX)];
    let words = entries.into_iter().flat_map(|(tag, access, id)| [tag | access << 16, id]);
    let list = Vec::from_iter([2].into_iter().chain(words).flat_map(u32::to_le_bytes));
    let folder = Folder::new();
    let (path, mut kept) = (folder.0.path().join("a.rle"), vec![0; list.len()]);
    folder.expect(0, "hashlife convert block a.rle");
    let has_lists = setxattr(&path, NAME, &list, XattrFlags::empty()).is_ok();
    folder.expect(0, "hashlife convert glider a.rle");
    assert_eq!(getxattr(&path, NAME, &mut kept[..]).is_ok() && kept == list, has_lists);
}
