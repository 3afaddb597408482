//! Reports as text for people, and the choice between that and JSON.

use std::fmt::Display;

use bytesize::ByteSize;
use hashlife::report::{StateReport, grouped};
use hashlife::{Natural, Rect, Stats};
use serde::Serialize;

use crate::console::Stream;
use crate::context::Context;
use crate::failure::{Failure, Outcome};

/// A sentence, and a table of labelled values.
#[derive(Default)]
pub struct Text {
    headline: Option<String>,
    rows: Vec<(&'static str, String)>,
}

impl Text {
    /// All of a report but its statistics, which come last.
    pub fn of_state(report: &StateReport) -> Self {
        let mut text = Self::default();
        text.row("Pattern", &report.pattern).row("Rule", &report.rule);
        text.row("Generation", grouped(&report.generation) + if report.complete { "" } else { " (stopped early)" });
        text.row("Population", grouped(&report.population));
        text.optional("By state", report.states.as_deref().filter(|states| !states.is_empty()).map(populations));
        text.row("Bounding box", report.bounding_box.as_ref().map_or("none".to_owned(), rectangle));
        text.optional("Background", report.background).optional("Viewport", report.viewport.as_ref().map(rectangle));
        let met = report.met.map_or("", |met| if met { ", reached" } else { ", not reached" });
        text.optional("Region", report.region.as_ref().map(|region| rectangle(region) + met));
        text.optional("Written to", report.output.as_ref());
        text
    }

    pub fn headline(&mut self, sentence: impl Display) -> &mut Self {
        self.headline = Some(sentence.to_string());
        self
    }

    /// Further lines of a value are aligned under its first.
    pub fn row(&mut self, label: &'static str, value: impl Display) -> &mut Self {
        self.rows.push((label, value.to_string()));
        self
    }

    pub fn optional(&mut self, label: &'static str, value: Option<impl Display>) -> &mut Self {
        self.rows.extend(value.map(|value| (label, value.to_string())));
        self
    }

    pub fn stats(&mut self, stats: Option<&Stats>, context: &Context) -> &mut Self {
        let Some(stats) = stats else { return self };
        self.row("Nodes", grouped(stats.nodes)).row("Memo hit rate", format!("{:.1}%", 100.0 * stats.memo_hit_rate));
        self.row("Collections", grouped(stats.collections));
        self.row("Peak memory", format!("{} of {}", ByteSize(stats.peak_memory), ByteSize(context.resources.memory())));
        self.row("Threads", stats.threads).row("Back end", stats.backend);
        let listed: Vec<_> =
            stats.methods.iter().map(|(method, time)| format!("{method} ({:.2} s)", time.as_secs_f64())).collect();
        self.row("Methods", if listed.is_empty() { "none".to_owned() } else { listed.join(", ") })
    }

    /// Prints this, or with `--json` the report that it describes.
    pub fn print(&self, report: &impl Serialize, stream: Stream, context: &Context) -> Outcome<()> {
        if context.options.json {
            return print_json(report, stream);
        }
        let width = self.rows.iter().map(|(label, _)| label.len() + 2).max().unwrap_or(0);
        let indent = if self.headline.is_some() { "  " } else { "" };
        let next_line = format!("\n{indent}{:width$}", "");
        let rows =
            self.rows.iter().map(|(label, value)| format!("{indent}{label:width$}{}", value.replace('\n', &next_line)));
        stream.print(self.headline.iter().cloned().chain(rows).collect::<Vec<_>>().join("\n"))
    }
}

/// Each state with its number of cells, a few to a line.
fn populations(states: &[(u8, Natural)]) -> String {
    const PER_LINE: usize = 6;
    let entries = Vec::from_iter(states.iter().map(|(state, cells)| format!("{state}: {}", grouped(cells))));
    Vec::from_iter(entries.chunks(PER_LINE).map(|line| line.join("   "))).join("\n")
}

pub fn print_json(report: &impl Serialize, stream: Stream) -> Outcome<()> {
    stream.print(serde_json::to_string(report).map_err(Failure::bad_input)?)
}

pub fn print_state(report: &StateReport, stream: Stream, context: &Context) -> Outcome<()> {
    Text::of_state(report).stats(report.stats.as_ref(), context).print(report, stream, context)
}

pub fn point(x: impl Display, y: impl Display) -> String {
    format!("({}, {})", grouped(x), grouped(y))
}

pub fn rectangle(rect: &Rect) -> String {
    format!("{} x {} at {}", grouped(rect.width()), grouped(rect.height()), point(rect.x(), rect.y()))
}
