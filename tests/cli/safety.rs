//! No stop, kill or failure loses work. These wait for files to appear, and never for a set time.

use std::process::Child;
use std::time::Duration;

use crate::{Folder, Run};

/// Seeds explodes, so this never ends.
pub const ENDLESS: &str = "exec hashlife advance acorn --rule Seeds --gens 2^50 --json --memory 256MiB";

pub fn wait_until(child: &mut Child, condition: impl Fn() -> bool) {
    while !condition() {
        assert!(child.try_wait().unwrap().is_none(), "the run ended first");
        std::thread::sleep(Duration::from_millis(2));
    }
}

fn a_draft_has_begun(folder: &Folder) -> bool {
    let has_bytes = |name: &String| folder.0.path().join(name).metadata().is_ok_and(|file| file.len() > 0);
    folder.names().iter().any(|name| name.ends_with(".tmp") && has_bytes(name))
}

pub fn signal(folder: &Folder, child: Child, name: &str) -> Run {
    folder.expect(0, &format!("kill -{name} {}", child.id()));
    child.wait_with_output().unwrap().into()
}

/// Starts a run, and waits until it has something to save.
pub fn start_endless(folder: &Folder, preamble: &str) -> Child {
    let mut child = folder.start(&format!("{preamble} {ENDLESS} -o out.rle --checkpoint run.mc --checkpoint-every 0s"));
    wait_until(&mut child, || folder.names().contains(&"run.mc".to_owned()));
    child
}

#[test]
fn a_kill_during_a_write_leaves_the_old_file_whole() {
    let folder = Folder::new();
    let mut child = folder.start("echo old > out.rle; exec hashlife advance gun --gens 5e9 -o out.rle");
    wait_until(&mut child, || a_draft_has_begun(&folder));
    assert_eq!(signal(&folder, child, "KILL").exit, None);
    assert_eq!(folder.read("out.rle"), b"old\n");
}

#[test]
fn a_signal_during_a_write_saves_the_result_as_macrocell() {
    let folder = Folder::new();
    let mut child = folder.start("exec hashlife advance gun --gens 5e9 -o out.rle");
    wait_until(&mut child, || a_draft_has_begun(&folder));
    assert_eq!((signal(&folder, child, "TERM").exit, folder.names()), (Some(130), vec!["out.mc".to_owned()]));
}

#[test]
fn a_failed_write_exits_2_and_leaves_the_old_file_whole() {
    let folder = Folder::new();
    let run = folder.expect(2, "echo old > out.rle; ulimit -f 1; hashlife advance gun --gens 1e5 -o out.rle");
    assert!(run.err.contains("out.rle: not written") && run.out.contains("100,000"));
    assert_eq!((folder.read("out.rle"), folder.names().len()), (b"old\n".to_vec(), 1));
}

#[test]
fn a_place_that_cannot_be_written_is_refused_before_the_run() {
    assert!(Folder::new().expect(2, &format!("{ENDLESS} -o nowhere/out.rle")).err.contains("nowhere/out.rle"));
}

#[test]
fn a_result_too_large_for_its_format_is_saved_beside_it_and_replaces_nothing() {
    let folder = Folder::new();
    let run = folder.expect(2, "echo old > out.mc; hashlife advance gun --gens 2^40 -o out.rle --json");
    assert_eq!((run.json()["output"].as_str(), folder.read("out.mc")), (Some("out-2.mc"), b"old\n".to_vec()));
    assert_eq!(folder.expect(0, "hashlife advance out-2.mc --gens 0 --json").json()["population"], "183251938004");
    assert_eq!(folder.names(), ["out-2.mc", "out.mc"]);
}

#[test]
fn a_signal_saves_the_generation_reached_under_another_name() {
    for name in ["INT", "TERM"] {
        let folder = Folder::new();
        let run = signal(&folder, start_endless(&folder, ""), name);
        let report = run.json();
        assert!(run.exit == Some(130) && report["complete"] == false && report["generation"] != "0");
        assert_eq!(folder.names(), ["out.partial.mc", "run.mc"]);
        for file in folder.names() {
            assert_eq!(
                folder.expect(0, &format!("hashlife advance {file} --gens 0 --json")).json()["generation"],
                report["generation"]
            );
        }
    }
}

#[test]
fn a_signal_sent_twice_at_once_still_saves() {
    for name in ["INT", "TERM", "HUP"] {
        let folder = Folder::new();
        let child = start_endless(&folder, "");
        folder.expect(0, &format!("kill -{name} {0} {0} {0}", child.id()));
        assert_eq!(child.wait_with_output().unwrap().status.code(), Some(130));
        assert_eq!(folder.names(), ["out.partial.mc", "run.mc"]);
    }
}

#[test]
fn a_signal_that_was_inherited_as_ignored_stays_ignored() {
    let folder = Folder::new();
    let mut child = start_endless(&folder, "trap '' HUP INT;");
    folder.expect(0, &format!("kill -HUP {0}; kill -INT {0}", child.id()));
    // A run that was stopping would save at most twice more.
    for _ in 0..3 {
        folder.expect(0, "rm run.mc");
        wait_until(&mut child, || folder.names().contains(&"run.mc".to_owned()));
    }
    assert_eq!(signal(&folder, child, "TERM").exit, Some(130));
}

#[test]
fn a_stream_that_blocks_does_not_outlast_the_timeout() {
    let folder = Folder::new();
    // Held open for reading and writing, `idle` neither ends nor drains.
    folder.expect(0, "mkfifo idle unopened");
    for command in [
        "advance - --gens 1 < idle",
        "advance idle --gens 1",
        "period unopened",
        "convert gun unopened",
        "series gun --gens 1e9 --every 1 > idle",
        "soup --size 1000x1000 -o idle",
    ] {
        let run = folder.expect(3, &format!("exec 3<> idle; hashlife --timeout 100ms {command}"));
        assert!(run.err.contains("time"), "{command}: {}", run.err);
    }
}

#[test]
fn a_signal_ends_a_wait_for_input() {
    let folder = Folder::new();
    // Once the first report is out, signals are being caught.
    let mut child = folder.start("mkfifo idle; exec hashlife period glider idle > report");
    wait_until(&mut child, || folder.0.path().join("report").metadata().is_ok_and(|file| file.len() > 0));
    assert_eq!(signal(&folder, child, "TERM").exit, Some(130));
}

#[test]
fn a_stream_does_not_hold_up_the_reports_before_it() {
    let folder = Folder::new();
    // The second pattern is written only once the first report has been read.
    let relay = "hashlife period glider later --json --timeout 60s | { read -r first; echo '3o!' > later; cat; }";
    folder.expect(0, "mkfifo later");
    for _ in 0..20 {
        assert_eq!(folder.expect(0, relay).json()["kind"], "oscillator");
    }
}

#[test]
fn a_huge_picture_can_be_stopped_and_leaves_no_file() {
    for name in ["out.png", "out.gif"] {
        let folder = Folder::new();
        folder.expect(3, &format!("hashlife render gun --size 16384x16384 -o {name} --timeout 50ms"));
        assert!(folder.names().is_empty());
    }
    let folder = Folder::new();
    let mut child = folder.start("exec hashlife render max --gens 9000 --size 16384x16384 -o out.png");
    wait_until(&mut child, || a_draft_has_begun(&folder));
    assert_eq!((signal(&folder, child, "INT").exit, folder.names()), (Some(130), vec![]));
}

#[test]
fn limits_of_time_and_memory_exit_3_with_a_report() {
    let folder = Folder::new();
    assert_eq!(folder.expect(3, &format!("{ENDLESS} --timeout 100ms")).json()["complete"], false);
    assert!(
        folder.expect(3, "hashlife advance acorn --rule Seeds --gens 2^50 --memory 100KiB").err.contains("--memory")
    );
}

#[test]
fn a_killed_run_resumes_to_the_result_of_an_unbroken_one() {
    let folder = Folder::new();
    // A small memory limit divides the run into stages, however fast the machine.
    let command = "hashlife advance acorn --rule Seeds --gens 1500 --memory 2MiB";
    folder.expect(0, &format!("{command} -o unbroken.mc"));
    let command = format!("{command} -o resumed.mc --checkpoint run.mc --checkpoint-every 0s");
    let mut child = folder.start(&format!("exec {command}"));
    wait_until(&mut child, || folder.names().contains(&"run.mc".to_owned()));
    signal(&folder, child, "KILL");
    assert!(folder.expect(0, &command).err.contains("resuming from generation"));
    assert_eq!(folder.read("resumed.mc"), folder.read("unbroken.mc"));
}

#[test]
fn a_released_checkpoint_serves_its_own_run_and_no_other() {
    let folder = Folder::new();
    let fixture = include_bytes!("../fixtures/checkpoint.mc");
    std::fs::write(folder.0.path().join("run.mc"), fixture).unwrap();
    for (run, words) in [
        ("acorn --gens 1001", "another generation"),
        ("gun --gens 1000", "another pattern"),
        ("acorn --gens 1000 --rule HighLife", "another rule"),
    ] {
        assert!(folder.expect(2, &format!("hashlife advance {run} --checkpoint run.mc")).err.contains(words));
    }
    assert!(
        folder
            .expect(2, "sed '$d' run.mc > cut.mc; hashlife advance acorn --gens 1000 --checkpoint cut.mc")
            .err
            .contains("not a whole")
    );
    assert!(
        folder
            .expect(0, "hashlife advance acorn --to 1000 --checkpoint run.mc")
            .err
            .contains("resuming from generation 1,000")
    );
    assert_eq!(folder.read("run.mc"), fixture);
}
