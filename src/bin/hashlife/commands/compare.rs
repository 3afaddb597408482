//! `hashlife compare`.

use std::path::PathBuf;

use hashlife::{Natural, Universe};
use serde_json::json;

use crate::console::Stream;
use crate::context::Context;
use crate::digits::grouped;
use crate::failure::{Exit, Failure, Outcome};
use crate::report::Report;
use crate::{input, progress};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  hashlife compare acorn --gens 1000
  hashlife soup --size 64x64 | hashlife compare - --gens 500 --rule B36/S23:T100,80")]
pub struct Args {
    /// A file, - for standard input, a built-in name or an apgcode
    pattern: PathBuf,
    /// How many generations to run
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    gens: Natural,
}

pub fn run(args: &Args, context: &Context) -> Outcome<Exit> {
    let mut universe = Universe::new(input::load(&args.pattern, context)?);
    context.catch_signals();
    let control = &context.control;
    let comparison =
        match progress::watching(context, control, || universe.compare(&args.gens, control)).map_err(Failure::from) {
            Ok(comparison) => comparison,
            Err(stop) if stop.exit >= Exit::Limit => {
                let mut report = Report::of_state(&args.pattern, universe.pattern(), false);
                report
                    .integer("naive_generation", "Naive reached", control.progress().generation())
                    .print(Stream::Out, context)?;
                return Err(stop);
            }
            Err(failure) => return Err(failure),
        };
    let (hashlife, naive) = (comparison.hashlife_time.as_secs_f64(), comparison.naive_time.as_secs_f64());
    let mut report = Report::of_state(&args.pattern, universe.pattern(), true);
    report.key("equal", comparison.difference.is_none()).key("seconds", json!({"hashlife": hashlife, "naive": naive}));
    report.row("HashLife", format!("{hashlife:.4} s")).row("Naive", format!("{naive:.4} s"));
    match &comparison.difference {
        None => report.headline("The two engines agree, cell for cell.".to_owned()),
        Some(difference) => {
            let cells = difference.cells.iter();
            let listed: Vec<_> = cells.clone().map(|(x, y)| json!({"x": x.to_string(), "y": y.to_string()})).collect();
            report
                .headline(format!("The two engines differ, first at generation {}.", grouped(&difference.generation)))
                .key("difference", json!({"generation": difference.generation.to_string(), "cells": listed}))
                .row("Differing cells", cells.map(|(x, y)| format!("({x}, {y})")).collect::<Vec<_>>().join(" "))
        }
    };
    report.stats(&universe.stats(), context).print(Stream::Out, context)?;
    Ok(if comparison.difference.is_none() { Exit::Done } else { Exit::CheckFailed })
}
