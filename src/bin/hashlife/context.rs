//! The shared options, turned into what the commands need.

use std::fmt::Display;
use std::fs::File;
use std::path::Path;
use std::time::Instant;

use bytesize::ByteSize;
use hashlife::{Control, LoadOptions, Pattern, Resources, Rule, Stats, Universe};

use crate::failure::{Failure, Outcome};
use crate::options::Options;
use crate::{console, signals};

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
        spare_addresses();
        let (interrupt, defaults) = (Control::new(), Resources::default());
        let control = options.timeout.map_or(interrupt.clone(), |timeout| interrupt.with_timeout(timeout));
        let most = Resources::most_memory();
        let memory = options.memory.unwrap_or(defaults.memory());
        let resources = defaults
            .with_memory(memory.min(most))
            .with_threads(options.threads.map_or(defaults.threads(), usize::from));
        let context = Self { options, resources, interrupt, control, started: Instant::now() };
        if memory > most {
            context.note(format!("--memory was lowered to {}, which is what this system can give", ByteSize(most)));
        }
        context
    }

    /// The rule of `--rule`, for a pattern from a file, or with `None` from elsewhere.
    pub fn rule(&self, file: Option<&Path>) -> Outcome<Option<Rule>> {
        let Some(name) = &self.options.rule else { return Ok(None) };
        let options = self.options_without_rule(file);
        // The rule may be inside the file, and be named here to give it another grid.
        let inside = || {
            let pattern = Pattern::read(File::open(file?).ok()?, &options).ok()?;
            Rule::find(name, &options.clone().with_known_rule(pattern.rule().clone())).ok()
        };
        let found = Rule::find(name, &options).or_else(|error| inside().ok_or(error));
        found.map(Some).map_err(|error| Failure::about("--rule", error))
    }

    /// How to load such a pattern.
    pub fn load_options(&self, file: Option<&Path>) -> Outcome<LoadOptions> {
        Ok(self.rule(file)?.into_iter().fold(self.options_without_rule(file), LoadOptions::with_rule))
    }

    /// The rule is sought beside the file first, or with `None` in the working folder.
    fn options_without_rule(&self, file: Option<&Path>) -> LoadOptions {
        let options = LoadOptions::default().with_resources(self.resources).with_control(self.control.clone());
        let options = if self.options.keep_states { options.with_all_states() } else { options };
        let beside = file.and_then(Path::parent).filter(|folder| !folder.as_os_str().is_empty());
        let options = options.with_rule_folder(beside.unwrap_or(".".as_ref()));
        self.options.rule_path.iter().fold(options, LoadOptions::with_rule_folder)
    }

    /// Half of the memory, for a command that holds two patterns.
    pub fn resources_for_two(&self) -> Resources {
        self.resources.with_memory(self.resources.memory() / 2)
    }

    /// From now on, a signal asks the work to stop. Until now there was nothing to save.
    pub fn catch_signals(&self) {
        signals::catch(self.interrupt.clone());
    }

    /// The engine's figures, if they were asked for. The memory is the system's own figure where it gives one.
    pub fn stats(&self, universe: &Universe) -> Option<Stats> {
        self.options.stats.then(|| {
            let mut stats = universe.stats();
            stats.peak_memory = Resources::peak_memory_of_process().unwrap_or(stats.peak_memory);
            stats
        })
    }

    pub fn note(&self, message: impl Display) {
        if !self.options.quiet {
            console::error(format!("note: {message}"));
        }
    }
}

/// glibc reserves 64 MiB for each thread's allocations, which under `ulimit -v` would leave little for nodes.
fn spare_addresses() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    if rustix::process::getrlimit(rustix::process::Resource::As).current.is_some() {
        // SAFETY: it only sets a parameter, and no other thread is running yet.
        unsafe { libc::mallopt(libc::M_ARENA_MAX, 1) };
    }
}
