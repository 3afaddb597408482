//! Reports, built once and shown as text or as JSON.

use std::fmt::Display;
use std::path::Path;

use bytesize::ByteSize;
use hashlife::{Background, Pattern, Rect, Stats};
use serde_json::{Map, Value, json};

use crate::console::Stream;
use crate::context::Context;
use crate::digits::grouped;
use crate::failure::Outcome;

#[derive(Default)]
pub struct Report {
    json: Map<String, Value>,
    headline: Option<String>,
    rows: Vec<(&'static str, String)>,
}

impl Report {
    /// A report that starts with the schema and the pattern's name.
    pub fn about(pattern: &Path) -> Self {
        let mut report = Self::default();
        report.key("schema", 1).key("pattern", pattern.to_string_lossy());
        report
    }

    /// The report of `advance`.
    pub fn of_state(name: &Path, pattern: &Pattern, complete: bool) -> Self {
        let mut report = Self::about(name);
        report.row("Pattern", name.display()).text("rule", "Rule", pattern.rule()).key("complete", complete);
        report.key("generation", pattern.generation().to_string());
        report.row("Generation", grouped(pattern.generation()) + if complete { "" } else { " (stopped early)" });
        report.integer("population", "Population", pattern.population());
        report.rectangle("bounding_box", "Bounding box", pattern.bounding_box().as_ref());
        if pattern.rule().has_b0() {
            report.text(
                "background",
                "Background",
                if pattern.background() == Background::Live { "live" } else { "dead" },
            );
        }
        report
    }

    /// The sentence with which the text starts.
    pub fn headline(&mut self, sentence: String) -> &mut Self {
        self.headline = Some(sentence);
        self
    }

    /// Adds to the JSON alone.
    pub fn key(&mut self, key: &str, value: impl Into<Value>) -> &mut Self {
        self.json.insert(key.to_owned(), value.into());
        self
    }

    /// Adds to the text alone. Further lines of a value are aligned under its first.
    pub fn row(&mut self, label: &'static str, value: impl Display) -> &mut Self {
        self.rows.push((label, value.to_string()));
        self
    }

    pub fn text(&mut self, key: &str, label: &'static str, value: impl Display) -> &mut Self {
        self.key(key, value.to_string()).row(label, value)
    }

    /// In JSON it is a decimal string, since most outgrow a double.
    pub fn integer(&mut self, key: &str, label: &'static str, value: impl Display) -> &mut Self {
        self.key(key, value.to_string()).row(label, grouped(value))
    }

    pub fn rectangle(&mut self, key: &str, label: &'static str, rectangle: Option<&Rect>) -> &mut Self {
        let Some(rectangle) = rectangle else { return self.key(key, Value::Null).row(label, "none") };
        let [x, y, width, height] = rectangle_fields(rectangle);
        self.row(label, format!("{} x {} at ({}, {})", grouped(&width), grouped(&height), grouped(&x), grouped(&y)));
        self.key(key, json!({"x": x, "y": y, "width": width, "height": height}))
    }

    /// Adds the engine's figures, if they were asked for.
    pub fn stats(&mut self, stats: &Stats, context: &Context) -> &mut Self {
        if !context.options.stats {
            return self;
        }
        let Stats { nodes, memo_hit_rate, collections, peak_memory, threads, backend, .. } = *stats;
        self.row("Nodes", grouped(nodes)).row("Memo hit rate", format!("{:.1}%", 100.0 * memo_hit_rate));
        self.row("Collections", grouped(collections));
        self.row("Peak memory", format!("{} of {}", ByteSize(peak_memory), ByteSize(context.resources.memory())));
        self.row("Threads", threads).row("Back end", backend);
        let seconds = || stats.methods.iter().map(|&(method, time)| (method, time.as_secs_f64()));
        let listed: Vec<_> = seconds().map(|(method, seconds)| format!("{method} ({seconds:.2} s)")).collect();
        self.row("Methods", if listed.is_empty() { "none".to_owned() } else { listed.join(", ") });
        self.key(
            "stats",
            json!({"nodes": nodes, "memo_hit_rate": memo_hit_rate, "collections": collections,
                   "peak_memory": peak_memory, "threads": threads, "backend": backend,
                   "methods": Value::from_iter(seconds())}),
        )
    }

    pub fn to_json(&self) -> String {
        Value::Object(self.json.clone()).to_string()
    }

    pub fn print(&self, stream: Stream, context: &Context) -> Outcome<()> {
        if context.options.json {
            return stream.print(self.to_json());
        }
        let width = self.rows.iter().map(|(label, _)| label.len() + 2).max().unwrap_or(0);
        let indent = if self.headline.is_some() { "  " } else { "" };
        let next_line = format!("\n{indent}{:width$}", "");
        let rows =
            self.rows.iter().map(|(label, value)| format!("{indent}{label:width$}{}", value.replace('\n', &next_line)));
        stream.print(self.headline.iter().cloned().chain(rows).collect::<Vec<_>>().join("\n"))
    }
}

/// x, y, width and height, in decimal.
pub fn rectangle_fields(rectangle: &Rect) -> [String; 4] {
    [
        rectangle.x().to_string(),
        rectangle.y().to_string(),
        rectangle.width().to_string(),
        rectangle.height().to_string(),
    ]
}
