//! `hashlife view` as a server. `tests/browser` drives its page.

use std::io::{BufRead, BufReader};
use std::process::Child;

use serde_json::json;
use ureq::Agent;

use crate::{Folder, Run};

struct Served {
    folder: Folder,
    child: Option<Child>,
    url: String,
    agent: Agent,
}

impl Served {
    fn new(folder: Folder, arguments: &str) -> Self {
        let mut child = folder.start(&format!("exec hashlife view --no-open {arguments}"));
        let url = BufReader::new(child.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();
        let agent = Agent::config_builder().http_status_as_error(false).proxy(None).build().into();
        Self { folder, child: Some(child), url, agent }
    }

    /// The address without its token.
    fn origin(&self) -> &str {
        self.url.trim_end_matches('/').rsplit_once('/').unwrap().0
    }

    fn get(&self, url: &str, headers: &[(&str, &str)]) -> u16 {
        let request = headers.iter().fold(self.agent.get(url), |request, (name, value)| request.header(*name, *value));
        request.call().unwrap().status().as_u16()
    }

    fn post(&self, path: &str, body: impl ToString) -> (u16, String) {
        let mut response = self.agent.post(format!("{}{path}", self.url)).send(body.to_string()).unwrap();
        (response.status().as_u16(), String::from_utf8_lossy(&response.body_mut().read_to_vec().unwrap()).into())
    }

    fn draw_a_blinker(&self) {
        let draw = json!({"origin": {"x": "7", "y": "0"}, "cells": [[0, 0], [1, 0], [2, 0]], "state": 1});
        assert_eq!(self.post("act", json!({"edit": {"edit": {"draw": draw}}})).0, 200);
    }

    fn stop(&mut self, signal: &str) -> Run {
        let child = self.child.take().unwrap();
        self.folder.expect(0, &format!("kill -{signal} {}", child.id()));
        child.wait_with_output().unwrap().into()
    }
}

impl Drop for Served {
    fn drop(&mut self) {
        if let Some(child) = &mut self.child {
            let _ = child.kill().and_then(|()| child.wait());
        }
    }
}

#[test]
fn only_its_own_page_at_its_own_address_is_answered() {
    let (served, other) = (Served::new(Folder::new(), "gun"), Served::new(Folder::new(), ""));
    let (origin, token) = (served.origin(), &served.url[served.origin().len()..]);
    assert!(origin.starts_with("http://127.0.0.1:") && token.len() == 34 && !other.url.ends_with(token));
    for path in ["/", "/main.js", "/status?version=0", &token[..32], &other.url[other.origin().len()..]] {
        assert_eq!(served.get(&format!("{origin}{path}"), &[]), 403, "{path}");
    }
    for (headers, code) in [
        (&[][..], 200),
        (&[("Origin", origin)], 200),
        (&[("Host", "localhost:9000"), ("Origin", "http://localhost:9000")], 200),
        (&[("Host", "other.test")], 403),
        (&[("Host", "localhost.other.test")], 403),
        (&[("Origin", "http://other.test")], 403),
        (&[("Origin", other.origin())], 403),
        (&[("Origin", "null")], 403),
    ] {
        assert_eq!(served.get(&served.url, headers), code, "{headers:?}");
    }
    assert_eq!(served.get(served.url.trim_end_matches('/'), &[]), 200);
}

#[test]
fn the_page_cannot_name_a_file() {
    let folder = Folder::new();
    folder.expect(0, "hashlife convert gun mine.rle; mkdir rules; printf '@RULE A\\n@TABLE\\nn_states:2\\nneighborhood:Moore\\nsymmetries:none\\n' > rules/A.rule");
    let served = Served::new(folder, "");
    assert_eq!(served.get(&format!("{}mine.rle", served.url), &[]), 404);
    assert_eq!(served.post("act", json!({"builtin": "mine.rle"})).0, 400);
    assert_eq!(served.post("act", json!({"rule": "rules/A.rule"})).0, 400);
    for path in ["preview", "discard"] {
        assert_eq!(served.post(path, "../../../mine.rle").0, 400);
    }
    assert_eq!(served.post("open?name=new.rle", "3o!").0, 200);
    assert_eq!(served.folder.names(), ["mine.rle", "rules"]);
}

#[test]
fn a_bad_request_is_refused_with_its_cause_and_changes_nothing() {
    let served = Served::new(Folder::new(), "blinker");
    let frame =
        |level: u64, side: u64| json!({"corner": {"x": "0", "y": "0"}, "level": level, "columns": side, "rows": side});
    for (path, body, cause) in [
        ("open?name=a.rle", "x = 3, y = 1\n3%!".to_owned(), "a.rle, line 2: `%`"),
        ("open?name=a.rule&role=rule", "@RULE A\n@TABLE\nn_states:many".to_owned(), "a.rule, line 3"),
        ("open?name=a.rle", "o".repeat((64 << 20) + 1), "at most 64 MiB"),
        ("paste?x=0&y=0", String::new(), "empty"),
        ("act", json!({"run": {"to": "soon"}}).to_string(), "`soon`"),
        ("act", json!({"rule": "B9"}).to_string(), "`B9`"),
        ("act", "{".to_owned(), "EOF"),
        ("frame", frame(0, 0).to_string(), "too large"),
        ("frame", frame(0, u64::MAX).to_string(), "too large"),
        ("frame", frame(1 << 31, 8).to_string(), "too large"),
    ] {
        let (code, message) = served.post(path, body);
        assert!((400..500).contains(&code) && message.contains(cause), "{path}: {code} {message}");
    }
    assert!(served.post("export", json!({"format": "rle", "is_download": false})).1.ends_with("\n3o!\n"));
}

#[test]
fn a_drawing_that_was_not_downloaded_outlasts_any_end() {
    for (signal, is_saved) in [("INT", false), ("KILL", false), ("TERM", true)] {
        let mut served = Served::new(Folder::new(), "--rule HighLife");
        served.draw_a_blinker();
        served.post("export", json!({"format": "macrocell", "is_download": is_saved}));
        served.post("act", json!("new"));
        assert!(served.folder.drawings().is_empty(), "the drawings of a running viewer are its own");
        let run = served.stop(signal);
        assert_eq!(served.folder.drawings(), Vec::from_iter((!is_saved).then_some("3o!")));
        let set_aside = served.folder.run("ls state/hashlife/drawings/old/*.mc").exit == Some(0);
        assert_eq!(set_aside, is_saved, "the browser may never have finished the download");
        assert_eq!(run.err.contains("your unsaved drawing is kept as"), signal == "INT", "{}", run.err);
    }
}

#[test]
fn a_drawing_that_the_state_folder_refuses_is_saved_in_the_working_folder() {
    let folder = Folder::new();
    folder.expect(0, "touch state");
    let mut served = Served::new(folder, "");
    served.draw_a_blinker();
    assert!(served.stop("TERM").err.contains("your drawing was saved as hashlife.drawing.mc"));
    assert!(served.folder.expect(0, "hashlife convert hashlife.drawing.mc -").out.ends_with("\n3o!\n"));
}

#[test]
fn a_port_that_is_taken_and_a_pattern_that_is_missing_are_errors() {
    let served = Served::new(Folder::new(), "");
    let port = served.origin().rsplit(':').next().unwrap();
    let taken = served.folder.expect(2, &format!("hashlife view --no-open --port {port}"));
    assert!(taken.err.starts_with(&format!("--port {port}: ")), "{}", taken.err);
    assert!(served.folder.expect(2, "hashlife view --no-open glidr").err.contains("did you mean glider"));
}

#[test]
#[cfg(target_os = "linux")]
fn the_browser_is_started_on_a_private_file_and_never_on_the_token() {
    let folder = Folder::new();
    let opener = r#"printf '#!/bin/sh\nstat -c %%a "$1" > mode; cp "$1" page; echo "$1" > t; mv t argument' > xdg-open; chmod +x xdg-open"#;
    let mut child = folder.start(&format!("{opener}; PATH=$PWD:$PATH exec hashlife view"));
    crate::safety::wait_until(&mut child, || folder.0.path().join("argument").exists());
    let url = crate::safety::signal(&folder, child, "TERM").out;
    let text = |name| String::from_utf8(folder.read(name)).unwrap();
    assert!(text("page").contains(url.trim()) && text("mode") == "600\n");
    assert!(!text("argument").contains("http") && !std::path::Path::new(text("argument").trim()).exists());
}
