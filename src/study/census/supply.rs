//! Where the threads of a search get their soups.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::mpsc::Receiver;

use crate::objects::Cell;

/// The most soups that a thread takes at once.
const LARGEST_SHARE: u64 = 8192;
/// The same for the user's patterns, which must be held meanwhile, and the most cells in them.
pub(super) const PATTERNS_AT_ONCE: usize = 256;
const CELLS_AT_ONCE: usize = 1 << 16;

pub(super) enum Supply {
    /// The soups that no thread has taken.
    Seeded(VecDeque<Range<u64>>),
    /// The user's patterns, as they arrive, and the number of the next.
    Given(Receiver<Vec<Cell>>, u64),
}

/// The soups that one thread has taken.
#[derive(Default)]
pub(super) struct Share {
    pub soups: Range<u64>,
    /// The cells of each, unless its seed gives those.
    pub patterns: Vec<Vec<Cell>>,
}

impl Supply {
    /// Shares shrink near the end, so that some threads finish together. It waits for one pattern, and no more.
    pub fn take_share(&mut self, threads: u64) -> Option<Share> {
        match self {
            Self::Seeded(waiting) => {
                let range = waiting.pop_front()?;
                let end = range.start + ((range.end - range.start) / (2 * threads - 1)).clamp(1, LARGEST_SHARE);
                if end < range.end {
                    waiting.push_front(end..range.end);
                }
                Some(Share { soups: range.start..end, patterns: Vec::new() })
            }
            Self::Given(arriving, next) => {
                let mut patterns = vec![arriving.recv().ok()?];
                let mut cells = patterns[0].len();
                while patterns.len() < PATTERNS_AT_ONCE
                    && cells < CELLS_AT_ONCE
                    && let Ok(pattern) = arriving.try_recv()
                {
                    cells += pattern.len();
                    patterns.push(pattern);
                }
                let first = std::mem::replace(next, next.checked_add(patterns.len() as u64)?);
                Some(Share { soups: first..*next, patterns })
            }
        }
    }
}
