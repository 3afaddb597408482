//! The command keeps within the memory and the cores that it has.

use crate::Folder;

#[test]
fn more_threads_than_cores_do_no_harm() {
    let folder = Folder::new();
    folder
        .expect(0, "hashlife soup --seed 1 --size 512x512 -o soup.mc; hashlife advance soup.mc --gens 500 -o usual.mc");
    for method in ["plain", "tiles"] {
        folder.expect(
            0,
            &format!("HASHLIFE_METHOD={method} hashlife advance soup.mc --gens 500 --threads 1000 -o many.mc"),
        );
        assert_eq!(folder.read("many.mc"), folder.read("usual.mc"));
    }
}

#[test]
#[cfg(target_os = "linux")]
fn the_default_memory_respects_a_limit_on_addresses() {
    let folder = Folder::new();
    let command = "hashlife soup --seed 1 --size 1024x1024 | hashlife series - --gens 600 --every 200";
    let expected = folder.expect(0, command).out;
    for limit in ["-v 614400", "-v 120000", "-d 100000"] {
        assert_eq!(
            folder.expect(0, &format!("ulimit {limit}; HASHLIFE_METHOD=plain; export HASHLIFE_METHOD; {command}")).out,
            expected
        );
    }
}

#[test]
#[cfg(target_os = "linux")]
fn pictures_are_streamed() {
    // Each has more samples than the process has bytes, or for text than it has floats.
    for options in ["--size 7000x7000 -o a.png", "--size 7000x7000 -o a.gif", "--size 7000x3500 > /dev/null"] {
        Folder::new().expect(0, &format!("ulimit -d 40000; hashlife render gun --gens 2^40 --threads 1 {options}"));
    }
}

#[test]
fn a_picture_is_the_same_in_any_memory() {
    let folder = Folder::new();
    for options in ["--gens 3000 --size 300x300", "--gens 100 --changes"] {
        for format in ["png", "gif"] {
            let command = format!("hashlife render acorn {options} -o");
            folder.expect(0, &format!("{command} ample.{format} && {command} tight.{format} --memory 1MiB"));
            assert_eq!(folder.read(&format!("tight.{format}")), folder.read(&format!("ample.{format}")));
        }
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_deep_tree_and_a_thin_torus_keep_to_the_limit() {
    let folder = Folder::new();
    folder.expect(0, "hashlife soup --seed a --size 100000x2 --rule B3/S23:T100000,2 -o thin.rle");
    for (run, mebibytes) in [("gun --gens 2^3000", 48), ("thin.rle --gens 300", 16)] {
        let report = folder.expect(0, &format!("hashlife advance {run} --memory {mebibytes}MiB --stats --json")).json();
        let peak = report["stats"]["peak_memory"].as_u64().unwrap();
        // The system counts whole huge pages, and the program's own variables.
        assert!(peak < (mebibytes + 8) << 20, "{run}: {peak}");
    }
}

#[test]
fn a_diff_that_runs_out_of_time_says_so_in_json() {
    let run =
        Folder::new().expect(3, "hashlife diff replicator block --rule HighLife --up-to phase --timeout 100ms --json");
    assert_eq!((&run.json()["complete"], run.json().get("equal")), (&false.into(), None));
}
