//! `hashlife patterns`.

use hashlife::Pattern;

use crate::console::Stream;
use crate::context::Context;
use crate::failure::{Exit, Outcome};
use crate::report::Report;

pub fn run(context: &Context) -> Outcome<Exit> {
    for (name, text) in Pattern::builtins() {
        let pattern: Pattern = text.parse()?;
        let (discoverer, description) = (pattern.author().unwrap_or("unknown"), pattern.comments().join(" "));
        if context.options.json {
            let mut report = Report::of_state(name.as_ref(), &pattern, true);
            report.key("name", pattern.name()).key("discoverer", discoverer).key("description", description);
            report.print(Stream::Out, context)?;
        } else {
            let credit = if discoverer == "unknown" { "discoverer unknown" } else { discoverer };
            Stream::Out.print(format!("{name:16}{description} ({credit})"))?;
        }
    }
    Ok(Exit::Done)
}
