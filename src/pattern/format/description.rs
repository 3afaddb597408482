//! A pattern's name, author and comments, as files hold them.

use std::io::{self, Write};

use crate::base::{Error, Result};
use crate::pattern::Description;

/// The most bytes of comments in a file.
const MAX_COMMENTS: usize = 16 << 20;
/// Longer comments are written over several lines, since Golly fails on very long ones.
pub(super) const COMMENT_WIDTH: usize = 2000;

/// Counts lines of text that are held in memory, against the limit on comments and the limit on memory.
#[derive(Default)]
pub(super) struct TextBudget {
    text_bytes: usize,
    memory_left: u64,
}

impl TextBudget {
    /// What a line costs besides its text, in a list that has room to grow and in the allocator.
    const LINE_BYTES: usize = 80;

    pub fn new(memory: u64) -> Self {
        Self { text_bytes: 0, memory_left: memory }
    }

    pub fn add(&mut self, line: &[u8]) -> Result<()> {
        self.text_bytes += line.len() + 1;
        if self.text_bytes > MAX_COMMENTS {
            return Err(Error::too_large(format!("the comments pass the limit of {} MiB", MAX_COMMENTS >> 20)));
        }
        let left = self.memory_left.checked_sub((line.len() + Self::LINE_BYTES) as u64);
        left.map(|left| self.memory_left = left).ok_or(Error::OutOfMemory)
    }
}

/// Writes the name, the author and the comments, each line after its own tag.
pub(super) fn write_description(
    out: &mut impl Write,
    description: &Description,
    [name, author, comment]: [&str; 3],
) -> io::Result<()> {
    let named = [(name, &description.name), (author, &description.author)];
    let named = named.into_iter().filter_map(|(tag, text)| Some((tag, text.as_ref()?)));
    for (tag, text) in named.chain(description.comments.iter().map(|text| (comment, text))) {
        let characters: Vec<char> = text.chars().collect();
        for piece in characters.chunks(COMMENT_WIDTH) {
            writeln!(out, "{tag}{}", String::from_iter(piece))?;
        }
        if text.is_empty() {
            writeln!(out, "{}", tag.trim_end())?;
        }
    }
    Ok(())
}
