//! The progress bar. It shows only on a terminal, and only once a run has lasted long enough.

use std::io::{self, IsTerminal};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use hashlife::Control;
use hashlife::report::grouped;
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use crate::context::Context;

const DELAY: Duration = Duration::from_millis(500);
const REFRESH: Duration = Duration::from_millis(100);
const LENGTH: u64 = 10_000;

/// Does some work, and meanwhile shows the progress reported through `control`.
pub fn watching<T>(context: &Context, control: &Control, work: impl FnOnce() -> T) -> T {
    let status = || {
        let progress = control.progress();
        (progress.fraction(), format!("generation {}", grouped(progress.generation())))
    };
    showing(context, status, |_| work())
}

/// Does some work, and meanwhile shows a fraction and a message. The work may print through the bar.
pub fn showing<T>(
    context: &Context,
    status: impl Fn() -> (f64, String) + Send,
    work: impl FnOnce(&ProgressBar) -> T,
) -> T {
    let bar = ProgressBar::with_draw_target(Some(LENGTH), ProgressDrawTarget::hidden());
    if context.options.quiet || !io::stderr().is_terminal() {
        return work(&bar);
    }
    let template = "{spinner} {elapsed:>3} [{bar:30}] {percent_precise:>7}% {wide_msg}";
    bar.set_style(ProgressStyle::with_template(template).unwrap_or(ProgressStyle::default_bar()).progress_chars("=> "));
    let (running, ended) = mpsc::channel::<()>();
    std::thread::scope(|scope| {
        let bar = &bar;
        scope.spawn(move || {
            let mut wait = DELAY;
            while ended.recv_timeout(wait) == Err(RecvTimeoutError::Timeout) {
                if std::mem::replace(&mut wait, REFRESH) == DELAY {
                    bar.set_draw_target(ProgressDrawTarget::stderr());
                }
                let (fraction, message) = status();
                bar.set_message(message);
                bar.set_position((fraction * LENGTH as f64) as u64);
                bar.tick();
            }
            bar.finish_and_clear();
        });
        let outcome = work(bar);
        drop(running);
        outcome
    })
}
