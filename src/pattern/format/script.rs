//! Programs in and around patterns. None is run, so the user must hear of any that places cells.

/// Whether a line above a pattern's cells is source code, and not a title.
pub(super) fn is_source_code(line: &str) -> bool {
    const STARTS: [&str; 6] = ["#!/", "import golly", "import lifelib", "from glife", "from golly", "require \""];
    const STRING_OPENINGS: [&str; 5] = ["[[", "\"\"\"", "'''", "`", "\\"];
    let is_statement = line.contains(['=', '(']);
    STARTS.iter().any(|start| line.starts_with(start))
        || line.contains("golly()")
        || (is_statement && line.starts_with("local "))
        || (is_statement && STRING_OPENINGS.iter().any(|opening| line.ends_with(opening)))
}

/// Follows LifeViewer's scripts, which stand between `[[` and `]]` in comments of any number of lines.
#[derive(Default)]
pub(super) struct ViewerScript {
    is_open: bool,
}

impl ViewerScript {
    /// The first command in a line that adds or removes cells.
    pub fn edit_in(&mut self, line: &[u8]) -> Option<&'static str> {
        const EDITS: [&str; 3] = ["PASTE", "RANDOMIZE", "KILLGLIDERS"];
        let mut found = None;
        for word in line.split(u8::is_ascii_whitespace) {
            match word {
                b"[[" | b"]]" => self.is_open = word == b"[[",
                _ if self.is_open => found = found.or(EDITS.into_iter().find(|edit| edit.as_bytes() == word)),
                _ => {}
            }
        }
        found
    }
}
