//! Reports as text for people.

use std::fmt::{self, Display};

use super::grouped;
use crate::base::Rect;

/// A sentence, and a table of labelled values. It displays as the command prints it. The words and the
/// rows may change between releases.
///
/// ```
/// use hashlife::report::Summary;
/// use hashlife::{Control, Pattern, Rule, Universe};
///
/// let analysis = Universe::new(Pattern::builtin("diehard").unwrap()).identify(&Control::new())?;
/// let summary = Summary::of_analysis("Diehard", &Rule::default(), &analysis);
/// assert!(summary.to_string().starts_with("Diehard dies after 130 generations.\n  Rule "));
/// # Ok::<(), hashlife::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Summary {
    /// The answer.
    pub headline: Option<String>,
    /// Each label and its value, which may have several lines.
    pub rows: Vec<(&'static str, String)>,
}

impl Summary {
    /// Sets the headline.
    pub fn headline(&mut self, sentence: impl Display) -> &mut Self {
        self.headline = Some(sentence.to_string());
        self
    }

    /// Adds a row.
    pub fn row(&mut self, label: &'static str, value: impl Display) -> &mut Self {
        self.optional(label, Some(value))
    }

    /// Adds a row if there is a value.
    pub fn optional(&mut self, label: &'static str, value: Option<impl Display>) -> &mut Self {
        self.rows.extend(value.map(|value| (label, value.to_string())));
        self
    }
}

impl Display for Summary {
    /// Further lines of a value are aligned under its first.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let width = self.rows.iter().map(|(label, _)| label.len() + 2).max().unwrap_or(0);
        let indent = if self.headline.is_some() { "  " } else { "" };
        let next_line = format!("\n{indent}{:width$}", "");
        let rows =
            self.rows.iter().map(|(label, value)| format!("{indent}{label:width$}{}", value.replace('\n', &next_line)));
        f.write_str(&Vec::from_iter(self.headline.iter().cloned().chain(rows)).join("\n"))
    }
}

/// A place or a shift as a summary gives it, such as `(1,000, -3)`.
pub fn point(x: impl Display, y: impl Display) -> String {
    format!("({}, {})", grouped(x), grouped(y))
}

/// A rectangle as a summary gives it, such as `36 x 9 at (0, 0)`.
pub fn rectangle(rect: &Rect) -> String {
    format!("{} x {} at {}", grouped(rect.width()), grouped(rect.height()), point(rect.x(), rect.y()))
}
