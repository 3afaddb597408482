//! `hashlife watch` in a terminal.

use std::io::{BufReader, Read, Write};
use std::process::Child;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use pty_process::blocking::{Command, Pty, open};

use crate::Folder;

struct Terminal {
    pty: Arc<Pty>,
    drawn: Receiver<u8>,
    child: Child,
}

impl Terminal {
    fn watch(folder: &Folder, pattern: &str) -> Self {
        let (pty, pts) = open().unwrap();
        pty.resize(pty_process::Size::new(24, 100)).unwrap();
        let command = Command::new(env!("CARGO_BIN_EXE_hashlife")).args(["watch", pattern]).current_dir(&folder.0);
        let child = command.env("XDG_STATE_HOME", folder.state()).spawn(pts).unwrap();
        let (pty, (sender, drawn)) = (Arc::new(pty), mpsc::channel());
        let screen = pty.clone();
        std::thread::spawn(move || BufReader::new(&*screen).bytes().try_for_each(|byte| sender.send(byte.ok()?).ok()));
        let mut terminal = Self { pty, drawn, child };
        terminal.press("", "q quit");
        terminal
    }

    /// Types some keys, and reads until some words are drawn.
    #[track_caller]
    fn press(&mut self, keys: &str, words: &str) {
        (&*self.pty).write_all(keys.as_bytes()).unwrap();
        let (mut drawn, deadline) = (Vec::new(), Instant::now() + Duration::from_secs(30));
        while !drawn.ends_with(words.as_bytes()) {
            let byte = self.drawn.recv_timeout(deadline - Instant::now()).ok().filter(|_| Instant::now() < deadline);
            drawn.push(byte.unwrap_or_else(|| panic!("no {words:?} in {:?}", String::from_utf8_lossy(&drawn))));
        }
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

#[test]
fn a_drawing_outlasts_a_kill_and_is_offered_until_it_is_saved() {
    let folder = Folder::new();
    Terminal::watch(&folder, "obo!").press("t", "Pop 3 ");
    assert_eq!(folder.drawings(), ["3o!"]);

    let mut terminal = Terminal::watch(&folder, "gun");
    terminal.press("", "Press d for 1 unsaved drawing from earlier.");
    terminal.press("d", "1 of 1: 3 cells in B3/S23");
    terminal.press("\r", "Pop 3 ");
    terminal.press("smine.rle\r", "Saved mine.rle");
    terminal.press("q", "\x1b[?1049l");
    assert!(terminal.child.wait().unwrap().success());
    assert!(folder.drawings().is_empty() && folder.read("mine.rle").ends_with(b"\n3o!\n"));
}

#[test]
fn the_drawings_that_a_release_left_are_offered_and_can_be_deleted() {
    let folder = Folder::new();
    folder.expect(
        0,
        concat!(
            "mkdir -p state/hashlife; cp -r '",
            env!("CARGO_MANIFEST_DIR"),
            "/tests/fixtures/drawings' state/hashlife; touch -t 202001010000 state/hashlife/drawings/*.1.mc"
        ),
    );
    let mut terminal = Terminal::watch(&folder, "block");
    terminal.press("d", "1 of 2: 73 cells in B36/S23");
    terminal.press("x", "Delete that drawing for good?");
    terminal.press("y", "Deleted.");
    assert_eq!(folder.drawings(), ["bo$2bo$3o!"]);
}

#[test]
fn it_plays_steps_goes_back_and_undoes() {
    let folder = Folder::new();
    let mut terminal = Terminal::watch(&folder, "glider");
    for (keys, words) in [
        ("nnn", "Gen 3 "),
        ("++ ", "playing 32/s"),
        ("g2^40\r", "Gen 1,099,511,627,776 "),
        ("g7\r", "Gen 7 "),
        ("r", "Gen 0  Pop 5  paused 32/s"),
        ("u", "Gen 7 "),
    ] {
        terminal.press(keys, words);
    }
}

#[test]
fn saving_a_later_generation_leaves_the_drawing_unsaved() {
    let folder = Folder::new();
    let mut terminal = Terminal::watch(&folder, "obo!");
    terminal.press("tnslater.rle\r", "Saved later.rle");
    terminal.press("rjt", "(1, 1)");
    terminal.press("q", "Quit without saving your drawing?");
    drop(terminal);
    assert_eq!(folder.drawings().len(), 2);
    assert!(folder.drawings().contains(&"3o!".to_owned()));
    assert_eq!(folder.expect(0, "ls -A state/hashlife/drawings | grep -c lock").out.trim(), "1");
    Terminal::watch(&folder, "obo!").press("t", "Pop 3 ");
    assert_eq!(folder.expect(0, "ls -A state/hashlife/drawings | grep -c lock").out.trim(), "1");
}
