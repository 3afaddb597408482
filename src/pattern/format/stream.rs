//! Many patterns in one text, such as a search program's output, with its messages between them.

use std::io::Read;

use super::LoadOptions;
use super::apgcode_prefix::is_apgcode;
use super::detect::{Syntax, announced};
use super::lines::{Line, Lines};
use crate::base::{Error, Result};
use crate::pattern::Pattern;

/// The comments above a pattern that are kept for it.
const MOST_COMMENTS: usize = 1000;
/// A line of RLE this long may have been wrapped before any row ended.
const WRAPPED: usize = 40;

/// The patterns of a text, each as soon as it has arrived. See [`Pattern::read_all`].
pub struct PatternStream<'a> {
    lines: Lines<'a>,
    options: LoadOptions,
    line: u64,
    doubtful: Option<(u64, u64)>,
    has_failed: bool,
}

impl Pattern {
    /// Reads one pattern after another: RLEs with or without headers, pictures, apgcodes one a line, and rows of
    /// `population, rule, dx, dy, period, RLE`. Any other line is passed over. An empty line ends a picture, unless that has
    /// `!` comments or a `#P` line above it. A macrocell, Life 1.05, Life 1.06 or MCell pattern goes on to the next line that names a format.
    ///
    /// ```
    /// use hashlife::Pattern;
    ///
    /// let text = "Searching...\nbo$2bo$3o!\nFound one more:\nxp2_7\n";
    /// let patterns = Pattern::read_all(text.as_bytes(), &Default::default())?.collect::<Result<Vec<_>, _>>()?;
    /// assert_eq!(Vec::from_iter(patterns.iter().map(Pattern::population)), [5.into(), 3.into()]);
    /// # Ok::<(), hashlife::Error>(())
    /// ```
    pub fn read_all<'a>(source: impl Read + 'a, options: &LoadOptions) -> Result<PatternStream<'a>> {
        let lines = Lines::new(source, options.resources.memory(), options.control.clone())?;
        Ok(PatternStream {
            lines,
            options: LoadOptions { source: None, ..options.clone() },
            line: 0,
            doubtful: None,
            has_failed: false,
        })
    }
}

/// Whether a line starts an RLE that has no header. Capitals alone are more likely to be a word.
fn starts_runs(line: &[u8]) -> bool {
    let runs = line.split(|&byte| byte == b'!').next().unwrap_or(line);
    let has_two_states = runs.iter().all(|byte| b"0123456789bo$".contains(byte)) && runs.contains(&b'o');
    let has_many = runs.iter().all(|byte| matches!(byte, b'0'..=b'9' | b'.' | b'$' | b'A'..=b'X' | b'p'..=b'y'));
    let is_wrapped = runs.len() >= WRAPPED && runs.contains(&b'b');
    (has_two_states && (runs != line || runs.contains(&b'$') || is_wrapped))
        || (has_many && runs.contains(&b'$') && runs.iter().any(u8::is_ascii_uppercase))
}

fn is_row(line: &[u8]) -> bool {
    !line.is_empty() && line.iter().all(|byte| b".*OoX".contains(byte))
}

/// Whether a line goes on with a picture that has comments or a position above it.
fn is_within_picture(line: &[u8]) -> bool {
    line.is_empty() || line.starts_with(b"#P") || (line.starts_with(b"!") && !line.starts_with(b"!Name"))
}

/// Whether a message has a pattern among its words.
fn mentions_pattern(line: &[u8]) -> bool {
    line.split(u8::is_ascii_whitespace).any(|word| is_apgcode(word) || (word.contains(&b'$') && starts_runs(word)))
}

/// The RLE of a row of a table of ships.
fn table_entry(line: &[u8]) -> Option<Vec<u8>> {
    let fields = Vec::from_iter(line.split(|&byte| byte == b',').map(<[u8]>::trim_ascii));
    let [population, rule, dx, dy, period, runs] = fields[..] else { return None };
    let is_number = |field: &[u8]| str::from_utf8(field).is_ok_and(|text| text.parse::<i64>().is_ok());
    [population, dx, dy, period]
        .into_iter()
        .all(is_number)
        .then(|| [b"x = 0, y = 0, rule = ", rule, b"\n", runs].concat())
}

impl PatternStream<'_> {
    /// The line on which the latest pattern starts, counted from 1, or 0 if there has been none.
    pub fn line(&self) -> u64 {
        self.line
    }

    /// How many of the messages so far have a pattern among their words, and the line of the first, if any do.
    pub fn messages_with_patterns(&self) -> Option<(u64, u64)> {
        self.doubtful
    }

    /// Adds lines to a text for as long as each `belongs`, and none has been the last.
    fn take_lines(
        &mut self,
        text: &mut Vec<u8>,
        belongs: impl Fn(&[u8]) -> bool,
        is_last: impl Fn(&[u8]) -> bool,
    ) -> Result<()> {
        while let Some(line) = self.lines.take()? {
            if !belongs(line.text.trim_ascii()) {
                self.lines.put_back(vec![line]);
                break;
            }
            text.push(b'\n');
            text.extend(&line.text);
            if is_last(line.text.trim_ascii()) {
                break;
            }
            if text.len() as u64 > self.options.resources.memory() / 4 {
                return Err(Error::OutOfMemory);
            }
        }
        Ok(())
    }

    /// The text of the pattern that starts on a line, if one does.
    fn text_from(&mut self, first: &[u8], is_under_title: bool) -> Result<Option<Vec<u8>>> {
        let (mut text, names_no_format) = (first.to_vec(), |line: &[u8]| announced(line).is_none());
        let ends_runs = |line: &[u8]| !line.starts_with(b"#") && line.contains(&b'!');
        match announced(first) {
            Some(Syntax::Rle) | None if ends_runs(first) && (starts_runs(first) || !names_no_format(first)) => {}
            Some(Syntax::Rle) => {
                self.take_lines(&mut text, |line| !line.starts_with(b"x") || names_no_format(line), ends_runs)?
            }
            Some(_) => self.take_lines(&mut text, names_no_format, |_| false)?,
            None if starts_runs(first) => {
                self.take_lines(&mut text, |line| !line.is_empty() && names_no_format(line), ends_runs)?
            }
            None if is_apgcode(first) => {}
            None if is_row(first) => {
                self.take_lines(
                    &mut text,
                    |line| is_row(line) || (is_under_title && is_within_picture(line)),
                    |_| false,
                )?;
                // Dots alone show progress, and one line of stars is a rule under a heading.
                let is_decoration =
                    |mark: u8| text.iter().all(|&byte| byte == mark || (mark == b'.' && byte.is_ascii_whitespace()));
                return Ok((is_under_title || !(is_decoration(b'.') || is_decoration(b'*'))).then_some(text));
            }
            None => return Ok(table_entry(first)),
        }
        Ok(Some(text))
    }

    /// The outer error is the text's, and the inner one a pattern's.
    fn read_next(&mut self) -> Result<Option<Result<Pattern>>> {
        let mut comments = Vec::<Line>::new();
        while let Some(line) = self.lines.take()? {
            let first = line.text.trim_ascii();
            let is_under_title =
                comments.iter().any(|comment| comment.text.starts_with(b"!") || comment.text.starts_with(b"#P"));
            if let Some(body) = self.text_from(first, is_under_title)? {
                self.line = line.number;
                let above = comments.iter().flat_map(|comment| [&comment.text[..], b"\n"]);
                let text = Vec::from_iter(above.chain([&body[..]])).concat();
                let in_whole = |own: u64| (line.number + own - 1 - comments.len() as u64).min(self.lines.number());
                return Ok(Some(Pattern::read(&text[..], &self.options).map_err(|error| match error {
                    Error::Invalid { line, cause } => Error::invalid(cause).at_line(line.map_or(self.line, in_whole)),
                    error => error,
                })));
            }
            if (first.is_empty() || first.starts_with(b"#") || first.starts_with(b"!"))
                && comments.len() < MOST_COMMENTS
            {
                comments.extend((!first.is_empty() || !comments.is_empty()).then_some(line));
            } else {
                comments.clear();
                if mentions_pattern(first) {
                    self.doubtful.get_or_insert((0, line.number)).0 += 1;
                }
            }
        }
        Ok(None)
    }
}

impl Iterator for PatternStream<'_> {
    type Item = Result<Pattern>;

    /// It goes on after a damaged pattern, and ends if the text itself cannot be read.
    fn next(&mut self) -> Option<Result<Pattern>> {
        let next = if self.has_failed { None } else { self.read_next().transpose() };
        self.has_failed |= matches!(next, Some(Err(_)));
        next.map(Result::flatten)
    }
}
