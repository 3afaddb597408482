//! Reports as text for people, and the choice between that and JSON.

use bytesize::ByteSize;
use hashlife::report::{StateReport, Summary, grouped, rectangle};
use hashlife::{Natural, Stats};
use serde::Serialize;

use crate::console::Stream;
use crate::context::Context;
use crate::failure::{Failure, Outcome};

/// All of a report but its statistics, which come last.
pub fn summarise(report: &StateReport) -> Summary {
    let mut text = Summary::default();
    text.row("Pattern", &report.pattern).row("Rule", &report.rule);
    text.row("Generation", grouped(&report.generation) + if report.complete { "" } else { " (stopped early)" });
    text.row("Population", grouped(&report.population)).optional("Live", report.live.as_ref().map(grouped));
    text.optional("By state", report.states.as_deref().filter(|states| !states.is_empty()).map(populations));
    text.row("Bounding box", report.bounding_box.as_ref().map_or("none".to_owned(), rectangle));
    text.optional("Background", report.background).optional("Viewport", report.viewport.as_ref().map(rectangle));
    let met = report.met.map_or("", |met| if met { ", reached" } else { ", not reached" });
    text.optional("Region", report.region.as_ref().map(|region| rectangle(region) + met));
    text.optional("Written to", report.output.as_ref());
    text
}

/// What the command adds to a summary.
pub trait Printed {
    fn stats(&mut self, stats: Option<&Stats>, context: &Context) -> &mut Self;

    /// Prints this, or with `--json` the report that it describes.
    fn print(&self, report: &impl Serialize, stream: Stream, context: &Context) -> Outcome<()>;
}

impl Printed for Summary {
    fn stats(&mut self, stats: Option<&Stats>, context: &Context) -> &mut Self {
        let Some(stats) = stats else { return self };
        self.row("Nodes", grouped(stats.nodes)).row("Memo hit rate", format!("{:.1}%", 100.0 * stats.memo_hit_rate));
        self.row("Collections", grouped(stats.collections));
        self.row("Peak memory", format!("{} of {}", ByteSize(stats.peak_memory), ByteSize(context.resources.memory())));
        self.row("Threads", stats.threads).row("Back end", stats.backend);
        let listed: Vec<_> =
            stats.methods.iter().map(|(method, time)| format!("{method} ({:.2} s)", time.as_secs_f64())).collect();
        self.row("Methods", if listed.is_empty() { "none".to_owned() } else { listed.join(", ") })
    }

    fn print(&self, report: &impl Serialize, stream: Stream, context: &Context) -> Outcome<()> {
        if context.options.json { print_json(report, stream) } else { stream.print(self.to_string()) }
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
    summarise(report).stats(report.stats.as_ref(), context).print(report, stream, context)
}
