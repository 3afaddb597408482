//! Saves patterns: which format, and what to do when the file asked for will not do.

use std::path::{Path, PathBuf};

use clap::ValueEnum;
use flate2::Compression;
use flate2::write::GzEncoder;
use hashlife::report::StateReport;
use hashlife::{Control, Format, Pattern};

use crate::context::Context;
use crate::failure::{Exit, Failure, Outcome};
use crate::output::{Destination, numbered, write_new};
use crate::text::print_state;

#[derive(Clone, Copy, ValueEnum)]
enum FormatName {
    Rle,
    #[value(alias = "mc")]
    Macrocell,
    #[value(alias = "cells")]
    Plaintext,
    #[value(aliases = ["lif", "life"])]
    Life106,
}

#[derive(clap::Args, Default)]
pub struct FormatArgs {
    /// The format to write [default: by the extension .rle, .mc, .cells or .lif; RLE for -]
    #[arg(long, ignore_case = true)]
    format: Option<FormatName>,
    /// Compress the output, as a name that ends in .gz does
    #[arg(long)]
    gzip: bool,
}

/// A place for a pattern, with its format.
pub struct PatternFile {
    pub destination: Destination,
    format: Format,
    /// Whether the user named the format, and so asked for what it leaves out.
    is_format_asked: bool,
    gzip: bool,
}

impl PatternFile {
    pub fn new(path: &Path, args: &FormatArgs) -> Outcome<Self> {
        let destination = Destination::new(path)?;
        let named_gzip = destination.extension() == "gz";
        let unknown = || {
            let advice = "end the name in .rle, .mc, .cells or .lif, or give --format";
            Failure::bad_input(format!("{}: the extension names no format; {advice}", path.display()))
        };
        let asked = args.format.map(|name| match name {
            FormatName::Rle => Format::Rle,
            FormatName::Macrocell => Format::Macrocell,
            FormatName::Plaintext => Format::Plaintext,
            FormatName::Life106 => Format::Life106,
        });
        let format =
            asked.or(Format::of_path(path)).or(destination.is_stream().then_some(Format::Rle)).ok_or_else(unknown)?;
        Ok(Self { destination, format, is_format_asked: asked.is_some(), gzip: args.gzip || named_gzip })
    }

    /// Refuses to replace the file that a pattern came from with one that holds less of it.
    pub fn check_replacing(&self, input: &Pattern) -> Outcome<()> {
        let implied = Some(self.format).filter(|_| !self.is_format_asked);
        input.check_replacing(self.destination.path(), implied).map_err(|error| self.destination.failure(error))
    }

    /// Refuses a pattern that is too large for the format, and otherwise tells what the format loses.
    pub fn check(&self, pattern: &Pattern) -> Outcome<Vec<String>> {
        pattern.check_format(self.format).map_err(|error| Failure::about(self.destination.path().display(), error))
    }

    pub fn write(&self, pattern: &Pattern, control: &Control) -> Outcome<()> {
        self.check_replacing(pattern)?;
        self.destination.write(|out| {
            if !self.gzip {
                return pattern.write_with(out, self.format, control);
            }
            let mut packed = GzEncoder::new(out, Compression::default());
            pattern.write_with(&mut packed, self.format, control)?;
            Ok(packed.try_finish()?)
        })
    }

    pub fn is_macrocell(&self) -> bool {
        self.format == Format::Macrocell
    }

    /// Writes the pattern, with a note on whatever that loses.
    pub fn save(&self, pattern: &Pattern, control: &Control, context: &Context) -> Outcome<()> {
        let pattern = &pattern.in_place_of(pattern, self.destination.path());
        let warnings = self.check(pattern)?;
        self.write(pattern, control)?;
        warnings.iter().for_each(|warning| context.note(format!("{}: {warning}", self.destination.path().display())));
        Ok(())
    }

    /// Saves a command's whole result, and reports on it: in text only if it `is_news`.
    pub fn deliver(&self, name: &str, pattern: &Pattern, is_news: bool, context: &Context) -> Outcome<Exit> {
        context.catch_signals();
        self.save(pattern, &context.control, context)?;
        if is_news || context.options.json {
            let mut report = StateReport::new(name, pattern);
            report.output = Some(self.destination.path().display().to_string());
            print_state(&report, self.destination.report_stream(), context)?;
        }
        Ok(Exit::Done)
    }

    /// Saves a pattern beside this file as `STEM{label}.mc`, or with a number after that, so that it replaces nothing.
    pub fn rescue(&self, pattern: &Pattern, label: &str) -> Outcome<PathBuf> {
        let mut stem =
            if self.destination.is_stream() { "hashlife".as_ref() } else { self.destination.path() }.to_owned();
        if self.destination.extension() == "gz" {
            stem.set_extension("");
        }
        let stem = stem.with_extension("");
        write_new(numbered(&stem, label, "mc"), Some(&self.destination), |out| pattern.write(out, Format::Macrocell))
    }
}
