//! A page in the browser on which to explore and draw patterns.
//!
//! The engine stays in this process, and the page is a window on it: it sends actions and a viewport, and gets
//! pixels. The server listens on loopback only, and answers only at its own [address](Viewer::url). Its routes
//! are private to the page that it serves, and may change in any release.
//!
//! ```
//! use hashlife::Pattern;
//! use hashlife::view::{ViewOptions, Viewer};
//!
//! let viewer = Viewer::start(Pattern::builtin("gun").unwrap(), &ViewOptions::default())?;
//! assert!(viewer.url().starts_with("http://127.0.0.1:"));
//! assert_eq!(viewer.pattern().population(), 36.into());
//! # Ok::<(), hashlife::Error>(())
//! ```

mod autosave;
mod model;
mod server;
#[cfg(feature = "cli")]
mod terminal;

use std::fmt;
use std::path::Path;
use std::sync::OnceLock;

use crate::base::Result;
use crate::pattern::Pattern;
use crate::pattern::format::LoadOptions;
pub use autosave::{Autosave, LeftOver, Unsaved};
use model::handle::Job;
use model::opening::Source;
use model::{Model, Running};
use server::Server;
use server::launch::page_leading_to;
#[cfg(feature = "cli")]
pub use terminal::watch;

/// Where a [`Viewer`] listens, and how it reads the patterns that are opened in it.
#[derive(Clone, Debug, Default)]
pub struct ViewOptions {
    port: u16,
    title: Option<String>,
    loading: LoadOptions,
    autosave: Option<Autosave>,
}

impl ViewOptions {
    /// On this port, and not on any that is free.
    #[must_use]
    pub fn with_port(self, port: u16) -> Self {
        Self { port, ..self }
    }

    /// Calling the first pattern this, unless it has a name.
    #[must_use]
    pub fn with_title(self, title: impl Into<String>) -> Self {
        Self { title: Some(title.into()), ..self }
    }

    /// With these folders for rule files and this choice of History's states. Their resources are those of the whole
    /// viewer. Their rule and their control are ignored.
    #[must_use]
    pub fn with_loading(self, loading: LoadOptions) -> Self {
        Self { loading, ..self }
    }

    /// Keeping unsaved drawings with this, and not in [the user's state folder](Autosave::in_state_folder). The viewer
    /// [finishes](Autosave::finish) it when it stops.
    #[must_use]
    pub fn with_autosave(self, autosave: Autosave) -> Self {
        Self { autosave: Some(autosave), ..self }
    }

    fn start_model(&self, pattern: Pattern) -> Result<Running> {
        let autosave = self.autosave.clone().unwrap_or_else(Autosave::in_state_folder);
        Model::start(pattern, self.title.as_deref(), &self.loading, autosave)
    }
}

/// A running viewer, on threads of its own. It stops when it is dropped.
pub struct Viewer {
    // The server stops before the model does.
    server: Server,
    model: Running,
    launch_page: OnceLock<tempfile::TempPath>,
}

impl Viewer {
    /// Starts to serve a pattern. It fails if the port is taken, or if the pattern is too large for the memory limit.
    pub fn start(pattern: Pattern, options: &ViewOptions) -> Result<Self> {
        let model = options.start_model(pattern)?;
        Ok(Self { server: Server::start(options.port, model.handle.clone())?, model, launch_page: OnceLock::new() })
    }

    /// The page's address. It holds a random token, and whoever has it can see and change the pattern.
    pub fn url(&self) -> &str {
        &self.server.url
    }

    /// A private file that leads to that address, for as long as the viewer runs. Start a browser on this, and not on the
    /// address, since other users can read a command line.
    pub fn launch_page(&self) -> Result<&Path> {
        match self.launch_page.get() {
            Some(page) => Ok(page),
            None => Ok(page_leading_to(self.url()).map(|page| &**self.launch_page.get_or_init(|| page))?),
        }
    }

    /// The pattern that is on the page now.
    pub fn pattern(&self) -> Pattern {
        self.model.handle.scene().pattern.clone()
    }

    /// Puts another pattern on the page, and waits until it is there. The page's Undo brings back the one before.
    pub fn show(&self, pattern: Pattern) -> Result<()> {
        self.model.handle.submit(Job::Open(Source::Pattern(pattern))).wait().map(drop)
    }
}

impl fmt::Debug for Viewer {
    /// It leaves out the address, which is a secret.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Viewer").finish_non_exhaustive()
    }
}
