//! The shared options, turned into what the commands need.

use std::fmt::Display;
use std::time::Instant;

use bytesize::ByteSize;
use hashlife::{Control, LoadOptions, Resources};

use crate::args::Options;
use crate::console;
use crate::failure::Exit;

pub struct Context {
    pub options: Options,
    pub resources: Resources,
    /// Cancelled by a signal.
    pub interrupt: Control,
    /// The same, with the deadline of `--timeout`, counted from the start.
    pub control: Control,
    pub started: Instant,
}

impl Context {
    pub fn new(options: Options) -> Self {
        let (interrupt, defaults) = (Control::new(), Resources::default());
        let control = options.timeout.map_or(interrupt.clone(), |timeout| interrupt.with_timeout(timeout));
        // Past what the system can give, the job would be killed and not told.
        let most = Resources::available_memory() / 8 * 7;
        let memory = options.memory.unwrap_or(defaults.memory());
        let resources = defaults
            .with_memory(memory.min(most))
            .with_threads(options.threads.map_or(defaults.threads(), usize::from));
        let context = Self { options, resources, interrupt, control, started: Instant::now() };
        if memory > most {
            context.note(format!("--memory was lowered to {}, which is what this system can give", ByteSize(most)));
        }
        // A write past the limit on file sizes then fails like any other, and does not kill.
        #[cfg(unix)]
        let _ = signal_hook::flag::register(signal_hook::consts::SIGXFSZ, std::sync::Arc::default());
        context
    }

    pub fn load_options(&self) -> LoadOptions {
        let options = LoadOptions::default().with_resources(self.resources).with_control(self.control.clone());
        self.options.rule.iter().cloned().fold(options, LoadOptions::with_rule)
    }

    /// From now on, Ctrl-C and SIGTERM ask the work to stop, and a second one ends the program. Until
    /// now there was nothing to save, and a read from a terminal could not have been asked.
    pub fn catch_signals(&self) {
        let interrupt = self.interrupt.clone();
        // Without a handler a signal still ends the program, and every write is still atomic.
        let _ = ctrlc::set_handler(move || {
            if interrupt.is_cancelled() {
                std::process::exit(Exit::Interrupted as i32);
            }
            interrupt.cancel();
        });
    }

    pub fn note(&self, message: impl Display) {
        if !self.options.quiet {
            console::error(format!("note: {message}"));
        }
    }
}
