//! `hashlife patterns`.

use hashlife::Pattern;
use hashlife::report::StateReport;

use crate::console::Stream;
use crate::context::Context;
use crate::failure::{Exit, Outcome};
use crate::text::print_json;

#[derive(serde::Serialize)]
struct Entry<'a> {
    #[serde(flatten)]
    state: StateReport,
    name: Option<&'a str>,
    discoverer: &'a str,
    description: String,
}

pub fn run(context: &Context) -> Outcome<Exit> {
    for (name, text) in Pattern::builtins() {
        let pattern: Pattern = text.parse()?;
        let (discoverer, description) = (pattern.author().unwrap_or("unknown"), pattern.comments().join(" "));
        if context.options.json {
            let entry =
                Entry { state: StateReport::new(name, &pattern), name: pattern.name(), discoverer, description };
            print_json(&entry, Stream::Out)?;
        } else {
            let credit = if discoverer == "unknown" { "discoverer unknown" } else { discoverer };
            Stream::Out.print(format!("{name:15} {description} ({credit})"))?;
        }
    }
    Ok(Exit::Done)
}
