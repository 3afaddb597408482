//! A file as lines, however they end, and whatever was pasted around them.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Read};

use super::decode::Text;
use crate::base::{Control, Error, Result};

/// The bytes read between two looks at the control.
const CHECK_INTERVAL: u64 = 1 << 20;
/// The most that a gzipped file may unpack to.
const MAX_UNPACKED: u64 = 4 << 30;

/// Text that surrounds a pattern on a forum, and white space that a browser puts into it.
const PASTED: [(&[u8], &[u8]); 6] = [
    (b"[code]", b""),
    (b"[/code]", b""),
    ("\u{a0}".as_bytes(), b" "),
    ("\u{200b}".as_bytes(), b""),
    ("\u{feff}".as_bytes(), b""),
    (b"\x1a", b""),
];

pub(super) struct Line {
    /// Counted from 1.
    pub number: u64,
    pub text: Vec<u8>,
}

pub(super) struct Lines<'a> {
    source: BufReader<Box<dyn Read + 'a>>,
    /// Lines that were read ahead and put back.
    returned: VecDeque<Line>,
    current: Line,
    lines_read: u64,
    /// The carriage returns that ended the last line, or followed it.
    returns: u8,
    /// The bytes left before the limit.
    allowance: u64,
    gzipped: bool,
    /// Whether a line has been quoted with `>`.
    has_quotes: bool,
    longest: usize,
    control: Control,
}

impl<'a> Lines<'a> {
    /// A line may take half of `memory`.
    pub fn new(source: impl Read + 'a, memory: u64, control: Control) -> Result<Self> {
        let text = Text::new(source)?;
        Ok(Self {
            source: BufReader::with_capacity(32 << 10, text.reader),
            returned: VecDeque::new(),
            current: Line { number: 0, text: Vec::new() },
            lines_read: 0,
            returns: 0,
            allowance: if text.is_gzipped { MAX_UNPACKED } else { u64::MAX },
            gzipped: text.is_gzipped,
            has_quotes: false,
            longest: usize::try_from(memory / 2).unwrap_or(usize::MAX),
            control,
        })
    }

    /// The number of the line last returned, and at least 1.
    pub fn number(&self) -> u64 {
        self.current.number.max(1)
    }

    /// The bytes of the line last returned, or of one that was too long as far as it was read.
    pub fn length_in_hand(&self) -> usize {
        self.current.text.len()
    }

    /// The next line, without its ending.
    #[inline]
    pub fn next(&mut self) -> Result<Option<&[u8]>> {
        if let Some(line) = self.returned.pop_front() {
            self.current = line;
        } else if self.read_line()? {
            self.lines_read += 1;
            self.current.number = self.lines_read;
            remove_pasted_text(&mut self.current.text);
            self.has_quotes |= remove_quote_marks(&mut self.current.text, self.has_quotes);
        } else {
            return Ok(None);
        }
        Ok(Some(&self.current.text))
    }

    /// The next line with its number, and without the white space around it.
    #[inline]
    pub fn next_trimmed(&mut self) -> Result<Option<(&[u8], u64)>> {
        let found = self.next()?.is_some();
        Ok(found.then(|| (self.current.text.trim_ascii(), self.current.number)))
    }

    /// The next line, to keep.
    pub fn take(&mut self) -> Result<Option<Line>> {
        let found = self.next()?.is_some();
        Ok(found.then(|| Line { number: self.current.number, text: std::mem::take(&mut self.current.text) }))
    }

    /// Has these lines come next.
    pub fn put_back(&mut self, lines: Vec<Line>) {
        lines.into_iter().rev().for_each(|line| self.returned.push_front(line));
    }

    /// A line ends in LF, CR or CR LF, or in the CR CR LF that comes of converting twice.
    #[inline]
    fn read_line(&mut self) -> Result<bool> {
        self.current.text.clear();
        loop {
            let buffer = match self.source.fill_buf() {
                Ok(buffer) => buffer,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                Err(error) => return Err(self.unreadable(error)),
            };
            match (self.returns, buffer.first()) {
                (0, _) => {}
                (1, Some(b'\r')) | (_, Some(b'\n')) => {
                    self.returns = if buffer[0] == b'\r' { 2 } else { 0 };
                    self.consume(1)?;
                    continue;
                }
                (1, _) => self.returns = 0,
                _ => {
                    self.returns = 1;
                    return Ok(true);
                }
            }
            if buffer.is_empty() {
                return Ok(!self.current.text.is_empty());
            }
            let end = memchr::memchr2(b'\n', b'\r', buffer);
            let length = end.unwrap_or(buffer.len());
            self.current.text.extend_from_slice(&buffer[..length]);
            self.returns = u8::from(end.is_some_and(|end| buffer[end] == b'\r'));
            self.consume(length + usize::from(end.is_some()))?;
            if end.is_some() {
                return Ok(true);
            }
            // Only a line that outruns the buffer gets here. One with a NUL will be refused as it is.
            if memchr::memchr(0, &self.current.text[self.current.text.len() - length..]).is_some()
                && self.current.text.len() > 1 << 20
            {
                return Ok(true);
            }
            if self.current.text.len() > self.longest {
                return Err(Error::OutOfMemory);
            }
        }
    }

    #[inline]
    fn consume(&mut self, bytes: usize) -> Result<()> {
        self.source.consume(bytes);
        let limit = || Error::too_large("the file unpacks to more than the limit of 4 GiB; decompress it first");
        let before = self.allowance;
        self.allowance = before.checked_sub(bytes as u64).ok_or_else(limit)?;
        if before.saturating_sub(1) / CHECK_INTERVAL != self.allowance.saturating_sub(1) / CHECK_INTERVAL {
            self.control.check()?;
        }
        Ok(())
    }

    fn unreadable(&self, error: io::Error) -> Error {
        if let Err(stop) = self.control.check() {
            stop.into()
        } else if self.gzipped && error.raw_os_error().is_none() {
            Error::invalid(format!("the gzip data is damaged or cut short: {error}")).at_line(self.lines_read + 1)
        } else {
            error.into()
        }
    }
}

#[inline]
fn remove_pasted_text(line: &mut Vec<u8>) {
    if !line.iter().fold(false, |odd, &byte| odd | (byte >= 0x80) | (byte == b'[') | (byte == b'`') | (byte == 0x1a)) {
        return;
    }
    let mut clean = Vec::with_capacity(line.len());
    let fence = line.trim_ascii().strip_prefix(b"```");
    // What follows an opening fence is the name of a language, unless it is the pattern itself.
    let mut rest = fence.map_or(&line[..], |rest| if rest.iter().all(u8::is_ascii_alphabetic) { b"" } else { rest });
    rest = rest.strip_suffix(b"```").unwrap_or(rest);
    // What shares a line with the opening tag is the post's text, unless it is a comment or a body.
    let opening = rest.windows(6).position(|word| word.eq_ignore_ascii_case(b"[code]"));
    if let Some(opening) = opening.filter(|&at| !rest[..at].iter().any(|byte| b"#$".contains(byte))) {
        rest = &rest[opening..];
    }
    while let [first, others @ ..] = rest {
        let starts = |text: &[u8]| rest.get(..text.len()).is_some_and(|start| start.eq_ignore_ascii_case(text));
        match PASTED.iter().find(|(text, _)| starts(text)) {
            Some((text, replacement)) => {
                clean.extend_from_slice(replacement);
                rest = &rest[text.len()..];
            }
            None => {
                clean.push(*first);
                rest = others;
            }
        }
    }
    *line = clean;
}

/// Removes the `> ` with which mail and forums quote a line, and tells whether it did. Until another line has been
/// quoted, one that could be a row drawn in `>` and `.` is left as it is.
#[inline]
fn remove_quote_marks(line: &mut Vec<u8>, follows_quotes: bool) -> bool {
    if !line.trim_ascii_start().starts_with(b">") {
        return false;
    }
    let length = line.iter().take_while(|&&byte| byte == b'>' || byte.is_ascii_whitespace()).count();
    let (marks, text) = line.split_at(length);
    let is_quoted_dots = marks.ends_with(b" ") && text.starts_with(b"..");
    let is_quoted = follows_quotes || is_quoted_dots || !text.iter().all(|byte| b">. ".contains(byte));
    if is_quoted {
        // Only one space belongs to the mark.
        let last = memchr::memrchr(b'>', marks).unwrap_or(0);
        line.drain(..length.min(last + 2));
    }
    is_quoted
}

/// What follows a prefix, in any letter case.
pub(super) fn after<'t>(text: &'t [u8], prefix: &str) -> Option<&'t [u8]> {
    text.split_at_checked(prefix.len())
        .filter(|(start, _)| start.eq_ignore_ascii_case(prefix.as_bytes()))
        .map(|(_, rest)| rest)
}

/// The rest of a line that starts with a word such as `#P`, in any letter case.
pub(super) fn tagged<'t>(line: &'t [u8], tag: &str) -> Option<&'t [u8]> {
    after(line, tag).filter(|rest| rest.first().is_none_or(u8::is_ascii_whitespace)).map(<[u8]>::trim_ascii)
}

/// Text in UTF-8, or failing that Windows-1252, with spaces for its control characters.
pub(super) fn decode(text: &[u8]) -> String {
    let text =
        str::from_utf8(text).map_or_else(|_| encoding_rs::WINDOWS_1252.decode_without_bom_handling(text).0, Into::into);
    text.replace(char::is_control, " ")
}
