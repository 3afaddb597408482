//! Golly's rule files: a name, then sections that each start with `@` and a word.

mod colours;
pub(crate) mod embedded;
mod search;
mod table;
mod tree;

use std::io::Read;

use super::lines::{Lines, after, decode, tagged};
use crate::base::{Control, Error, Resources, Result, quote};
use crate::rule::Rule;
use crate::rule::family::MAX_STATES;
use crate::rule::tabulated::Transitions;
pub(crate) use search::Preference;

const LARGEST_FILE: usize = 64 << 20;

/// The extensions of rule files. Golly's older ones each hold one section, without the heading given here.
const EXTENSIONS: [(&str, Option<&str>); 3] = [("rule", None), ("table", Some("@TABLE")), ("tree", Some("@TREE"))];

/// The lines of one section at a time.
struct Sections<'l, 'a> {
    lines: &'l mut Lines<'a>,
    /// All that has been read, but for the first `@RULE` line.
    text: String,
    /// The most bytes that the text and the transitions may take.
    memory: u64,
}

impl Sections<'_, '_> {
    fn keep(&mut self, line: &[u8]) -> Result<()> {
        self.text.extend([decode(line).trim_end(), "\n"]);
        if self.text.len() > LARGEST_FILE { Err(too_large()) } else { self.memory_left().map(drop) }
    }

    /// What the text leaves for the transitions. It is copied once, into the rule.
    fn memory_left(&self) -> Result<u64> {
        self.memory.checked_sub(2 * self.text.len() as u64).ok_or(Error::OutOfMemory)
    }

    /// The next line of this section that has more than a comment, without that.
    fn line(&mut self) -> Result<Option<String>> {
        while let Some(line) = self.lines.take()? {
            if matches!(line.text.trim_ascii(), [b'@', b'A'..=b'Z' | b'a'..=b'z', ..]) {
                self.lines.put_back(vec![line]);
                break;
            }
            self.keep(&line.text)?;
            let text = decode(before_comment(&line.text));
            if !text.trim().is_empty() {
                return Ok(Some(text.trim().to_owned()));
            }
        }
        Ok(None)
    }

    /// The first line of the next section.
    fn heading(&mut self) -> Result<Option<Vec<u8>>> {
        while self.line()?.is_some() {}
        Ok(self.lines.next()?.map(|line| line.trim_ascii().to_vec()))
    }
}

fn before_comment(line: &[u8]) -> &[u8] {
    line.split(|&byte| byte == b'#').next().unwrap_or(line).trim_ascii()
}

/// Whether a file's name is that of a rule, or of its colours or icons in an older Golly.
pub(super) fn is_rule_file(name: &str) -> bool {
    search::split_extension(name).is_some() || name.ends_with(".colors") || name.ends_with(".icons")
}

/// The name on a line that starts a rule file.
pub(super) fn name_in(line: &[u8]) -> Option<String> {
    after(before_comment(line), "@RULE").map(|name| decode(name).trim().to_owned())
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
    /// The numbers on each line.
    colours: Option<Vec<Vec<u8>>>,
    /// Whether it has a section that only says how a rule looks.
    has_looks: bool,
    text: String,
}

impl Contents {
    /// `heading` is that of a file which leaves it out.
    fn read(source: impl Read, heading: Option<&str>, memory: u64) -> Result<Self> {
        let mut lines = Lines::new(source, memory.min(2 * LARGEST_FILE as u64), Control::new())?;
        Self::of(&mut lines, heading, memory).map_err(|error| match error {
            Error::OutOfMemory if lines.length_in_hand() > LARGEST_FILE => too_large().at_line(lines.number()),
            error => error.at_line(lines.number()),
        })
    }

    fn of(lines: &mut Lines<'_>, heading: Option<&str>, memory: u64) -> Result<Self> {
        let (mut contents, mut sections) = (Self::default(), Sections { lines, text: String::new(), memory });
        if let Some(heading) = heading {
            contents.read_section(heading.as_bytes(), &mut sections)?;
        }
        while let Some(heading) = sections.heading()? {
            contents.read_section(&heading, &mut sections)?;
        }
        Ok(Self { text: sections.text, ..contents })
    }

    fn read_section(&mut self, heading: &[u8], sections: &mut Sections<'_, '_>) -> Result<()> {
        if let Some(name) = name_in(heading).filter(|_| self.name.is_none()) {
            self.name = Some(name);
            // The name is written anew, so a comment beside it takes a line of its own.
            return memchr::memchr(b'#', heading).map_or(Ok(()), |comment| sections.keep(&heading[comment..]));
        }
        sections.keep(heading)?;
        let line = sections.lines.number();
        let is = |word| tagged(before_comment(heading), word).is_some();
        self.has_looks |= ["@COLORS", "@ICONS", "@NAMES"].into_iter().any(is);
        if is("@COLORS") && self.colours.is_none() {
            self.colours = Some(colours::read(sections)?);
        } else if is("@TABLE") && self.transitions.is_none() {
            self.transitions = Some((line, table::read(sections)?));
        } else if is("@TREE") && self.transitions.is_none() {
            self.transitions = Some((line, tree::read(sections)?));
        }
        Ok(())
    }

    /// Whether it only says how a rule looks, which is defined elsewhere.
    fn is_looks_alone(&self) -> bool {
        self.transitions.is_none() && self.has_looks
    }

    /// Takes another file's colours, unless it has its own.
    fn borrow_colours(&mut self, lender: impl FnOnce() -> Option<Self>) {
        if self.colours.is_none()
            && let Some(lines) = lender().and_then(|lender| lender.colours)
        {
            self.text.push_str("@COLORS\n");
            self.text.extend(lines.iter().map(|line| Vec::from_iter(line.iter().map(u8::to_string)).join(" ") + "\n"));
            self.colours = Some(lines);
        }
    }

    /// A rule with this file's colours, if it has any.
    fn colouring(&self, rule: Rule) -> Rule {
        let Some(lines) = &self.colours else { return rule };
        let by_state = colours::by_state(lines, rule.states());
        rule.with_colours(&by_state)
    }

    fn into_rule(mut self, name: &str) -> Result<Rule> {
        let missing = || Error::invalid("this is no rule file: it has no @TABLE or @TREE section").at_line(1);
        let (line, transitions) = self.transitions.take().ok_or_else(missing)?;
        if !search::is_name(name) {
            let cause =
                format!("{} is not a rule's name; start the file with a line like `@RULE My-Rule`", quote(name));
            return Err(Error::invalid(cause).at_line(1));
        }
        Ok(self.colouring(Rule::tabulated(name, transitions, Some(&self.text)).map_err(|error| error.at_line(line))?))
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
        Self::read_named("", source, Resources::default().memory())
    }

    /// The rule in a file that is not on the disk. One of Golly's older kinds takes its name from `file`, which may be empty.
    pub(crate) fn read_named(file: &str, source: impl Read, memory: u64) -> Result<Self> {
        let (stem, heading) = search::split_extension(file).unwrap_or_default();
        let mut contents = Contents::read(source, heading, memory)?;
        let name = contents.name.take().unwrap_or_else(|| stem.to_owned());
        contents.into_rule(&name)
    }
}
