//! The command, end to end. The tests use a POSIX shell and signals.
#![cfg(unix)]

mod census;
mod commands;
mod docs;
mod editing;
mod limits;
mod replacing;
mod safety;
mod states;
mod studies;
mod view;
mod watch;

use std::path::{Path, PathBuf};
use std::process::{Child, Command, Output, Stdio};

use serde_json::Value;
use tempfile::TempDir;

/// An empty folder, in which `hashlife` is on the path.
struct Folder(TempDir);

struct Run {
    exit: Option<i32>,
    out: String,
    err: String,
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        let text = |bytes: Vec<u8>| String::from_utf8_lossy(&bytes).into_owned();
        Self { exit: output.status.code(), out: text(output.stdout), err: text(output.stderr) }
    }
}

impl Run {
    fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap_or_else(|_| panic!("not JSON: {}{}", self.out, self.err))
    }
}

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn start(&self, script: &str) -> Child {
        let binaries = Path::new(env!("CARGO_BIN_EXE_hashlife")).parent().unwrap();
        let mut shell = Command::new("sh");
        shell
            .args(["-c", script])
            .current_dir(&self.0)
            .env_remove("HASHLIFE_RULE_PATH")
            .env("XDG_STATE_HOME", self.state())
            .env("PATH", format!("{}:{}", binaries.display(), std::env::var("PATH").unwrap()));
        shell.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
    }

    /// The user's state folder. It is there only once something has been kept in it.
    fn state(&self) -> PathBuf {
        self.0.path().join("state")
    }

    /// The RLE of each unsaved drawing that a viewer would offer, without its header, and the latest first.
    fn drawings(&self) -> Vec<String> {
        let left_over = hashlife::view::Autosave::in_folder(self.state().join("hashlife/drawings")).left_over();
        let as_rle = |path: &Path| self.expect(0, &format!("hashlife convert {} - | tail -1", path.display())).out;
        left_over.iter().map(|drawing| as_rle(&drawing.path).trim().to_owned()).collect()
    }

    fn run(&self, script: &str) -> Run {
        self.start(script).wait_with_output().unwrap().into()
    }

    #[track_caller]
    fn expect(&self, exit: i32, script: &str) -> Run {
        let run = self.run(script);
        assert_eq!(run.exit, Some(exit), "{script}\n{}{}", run.out, run.err);
        run
    }

    fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.0.path().join(name)).unwrap()
    }

    fn names(&self) -> Vec<String> {
        let mut names: Vec<_> = std::fs::read_dir(&self.0)
            .unwrap()
            .map(|entry| entry.unwrap().file_name().into_string().unwrap())
            .collect();
        names.sort();
        names
    }
}
