//! Golly's rule files: a name, then sections that each start with `@` and a word.

mod colours;
mod search;
mod table;
mod tree;

use std::io::Read;

use super::lines::{Lines, after, decode, tagged};
use crate::control::Control;
use crate::error::{Error, Result, quote};
use crate::rule::family::MAX_STATES;
use crate::rule::tabulated::Transitions;
use crate::rule::{Rgb, Rule};

const LARGEST_FILE: usize = 64 << 20;

/// The lines of one section at a time.
struct Sections<'a> {
    lines: Lines<'a>,
    bytes: usize,
    /// The section so far, without its comments.
    text: String,
}

impl Sections<'_> {
    /// The next line of this section that has more than a comment, without that.
    fn line(&mut self) -> Result<Option<String>> {
        while let Some(line) = self.lines.take()? {
            self.bytes += line.text.len() + 1;
            if self.bytes > LARGEST_FILE {
                return Err(too_large());
            }
            if matches!(line.text.trim_ascii(), [b'@', b'A'..=b'Z' | b'a'..=b'z', ..]) {
                self.lines.put_back(vec![line]);
                break;
            }
            let text = decode(line.text.split(|&byte| byte == b'#').next().unwrap_or_default());
            if !text.trim().is_empty() {
                self.text.extend([text.trim(), "\n"]);
                return Ok(Some(text.trim().to_owned()));
            }
        }
        Ok(None)
    }

    /// The first line of the next section.
    fn heading(&mut self) -> Result<Option<Vec<u8>>> {
        while self.line()?.is_some() {}
        let heading = self.lines.next()?.map(|line| line.split(|&byte| byte == b'#').next().unwrap_or(line));
        let heading = heading.map(|line| line.trim_ascii().to_vec());
        self.text = decode(heading.as_deref().unwrap_or_default()) + "\n";
        Ok(heading)
    }
}

fn too_large() -> Error {
    Error::too_large(format!("a rule file is past the limit of {} MiB", LARGEST_FILE >> 20))
}

/// What a rule file holds. Of two sections for one purpose, the first counts.
#[derive(Default)]
struct Contents {
    name: Option<String>,
    /// With the line at which they start.
    transitions: Option<(u64, Transitions)>,
    /// The section that gave those.
    section: String,
    /// The numbers on each line.
    colours: Option<Vec<Vec<u8>>>,
}

impl Contents {
    fn read(source: impl Read) -> Result<Self> {
        let lines = Lines::new(source, 2 * LARGEST_FILE as u64, Control::new())?;
        let mut sections = Sections { lines, bytes: 0, text: String::new() };
        Self::of(&mut sections).map_err(|error| match error {
            Error::OutOfMemory => too_large().at_line(sections.lines.number()),
            error => error.at_line(sections.lines.number()),
        })
    }

    fn of(sections: &mut Sections<'_>) -> Result<Self> {
        let mut contents = Self::default();
        while let Some(heading) = sections.heading()? {
            let line = sections.lines.number();
            match after(&heading, "@RULE") {
                Some(name) => contents.name = contents.name.or(Some(decode(name).trim().to_owned())),
                _ if tagged(&heading, "@COLORS").is_some() && contents.colours.is_none() => {
                    contents.colours = Some(colours::read(sections)?);
                }
                _ if contents.transitions.is_some() => {}
                _ if tagged(&heading, "@TABLE").is_some() => {
                    contents.transitions = Some((line, table::read(sections)?))
                }
                _ if tagged(&heading, "@TREE").is_some() => contents.transitions = Some((line, tree::read(sections)?)),
                _ => {}
            }
            if contents.transitions.is_some() && contents.section.is_empty() {
                contents.section = std::mem::take(&mut sections.text);
            }
        }
        Ok(contents)
    }

    fn into_rule(self, name: &str) -> Result<Rule> {
        let missing = || Error::invalid("this is no rule file: it has no @TABLE or @TREE section").at_line(1);
        let (line, transitions) = self.transitions.ok_or_else(missing)?;
        if !search::is_name(name) {
            let cause =
                format!("{} is not a rule's name; start the file with a line like `@RULE My-Rule`", quote(name));
            return Err(Error::invalid(cause).at_line(1));
        }
        let colours: Vec<Option<Rgb>> = colours::by_state(&self.colours.unwrap_or_default(), transitions.states);
        Ok(Rule::tabulated(name, transitions, colours).map_err(|error| error.at_line(line))?.defined_by(&self.section))
    }
}

/// The value of `n_states` or `num_states`.
fn count_states(text: &str) -> Result<usize> {
    let states = text.parse().ok().filter(|states| (2..=MAX_STATES).contains(states));
    states.ok_or_else(|| Error::invalid(format!("a rule has from 2 to {MAX_STATES} states, not {}", quote(text))))
}

impl Rule {
    /// Reads one of Golly's rule files, with a `@TABLE` or a `@TREE` and perhaps `@COLORS`.
    ///
    /// ```
    /// let file = "@RULE Fuse\n@TABLE\nn_states:3\nneighborhood:oneDimensional\nsymmetries:reflect\n1,2,1,2";
    /// let rule = hashlife::Rule::read(file.as_bytes())?;
    /// assert_eq!((rule.to_string(), rule.states()), ("Fuse".into(), 3));
    /// # Ok::<(), hashlife::Error>(())
    /// ```
    pub fn read(source: impl Read) -> Result<Self> {
        let mut contents = Contents::read(source)?;
        let name = contents.name.take().unwrap_or_default();
        contents.into_rule(&name)
    }
}
