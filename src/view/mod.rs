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

mod model;
mod server;

use std::fmt;
use std::path::Path;
use std::sync::OnceLock;
use std::thread::JoinHandle;

use crate::base::error::Result;
use crate::pattern::Pattern;
use crate::pattern::format::LoadOptions;
use crate::pattern::save::autosave::Autosave;
use model::Model;
use model::handle::{Handle, Job};
use model::opening::Source;
use server::Server;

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
}

/// A running viewer, on threads of its own. It stops when it is dropped.
pub struct Viewer {
    handle: Handle,
    server: Server,
    launch_page: OnceLock<tempfile::TempPath>,
    engine: Option<JoinHandle<()>>,
}

impl Viewer {
    /// Starts to serve a pattern. It fails if the port is taken, or if the pattern is too large for the memory limit.
    pub fn start(pattern: Pattern, options: &ViewOptions) -> Result<Self> {
        let (handle, engine) = Model::new(pattern, options)?;
        let server = Server::start(options.port, handle.clone())?;
        let engine = std::thread::Builder::new().name("hashlife engine".into()).spawn(move || engine.serve())?;
        Ok(Self { handle, server, engine: Some(engine), launch_page: OnceLock::new() })
    }

    /// The page's address. It holds a random token, and whoever has it can see and change the pattern.
    pub fn url(&self) -> &str {
        self.server.url()
    }

    /// A private file that leads to that address, for as long as the viewer runs. Start a browser on this, and not on the
    /// address, since other users can read a command line.
    pub fn launch_page(&self) -> Result<&Path> {
        match self.launch_page.get() {
            Some(page) => Ok(page),
            None => {
                Ok(server::launch::page_leading_to(self.url()).map(|page| &**self.launch_page.get_or_init(|| page))?)
            }
        }
    }

    /// The pattern that is on the page now.
    pub fn pattern(&self) -> Pattern {
        self.handle.scene().pattern.clone()
    }

    /// Puts another pattern on the page, and waits until it is there. The page's Undo brings back the one before.
    pub fn show(&self, pattern: Pattern) -> Result<()> {
        self.handle.submit(Job::Open(Source::Pattern(pattern))).wait().map(drop)
    }

    /// The pattern as it was last drawn on, unless it has been downloaded since.
    pub fn unsaved_drawing(&self) -> Option<Pattern> {
        let status = self.handle.status();
        status.drawing.clone().filter(|_| !status.is_saved).map(|(_, drawing)| drawing)
    }
}

impl Drop for Viewer {
    fn drop(&mut self) {
        self.server.stop();
        self.handle.quit();
        self.engine.take().map(JoinHandle::join);
        self.handle.autosave.finish();
    }
}

impl fmt::Debug for Viewer {
    /// It leaves out the address, which is a secret.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Viewer").finish_non_exhaustive()
    }
}
