//! Writes files whole or not at all.

use std::fs::{self, OpenOptions};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use hashlife::Control;
use tempfile::NamedTempFile;

use crate::console::{self, Stream};
use crate::failure::{Failure, Outcome};
use crate::input::is_standard_stream;
use crate::pipe::Pipe;

/// A place that was found writable: a file, or `-` for standard output.
#[derive(Clone, Debug)]
pub struct Destination {
    path: PathBuf,
    /// Decided at the start, since a write may replace the file.
    report_stream: Stream,
}

impl Destination {
    /// Checks the place now, so that no long run ends with nowhere to go.
    pub fn new(path: &Path) -> Outcome<Self> {
        let is_taken = leads_to(path, Stream::Out) && path != Path::new("/dev/null");
        let destination =
            Self { path: path.to_owned(), report_stream: if is_taken { Stream::Err } else { Stream::Out } };
        if path.is_dir() || path.as_os_str().as_encoded_bytes().ends_with(b"/") {
            return Err(destination.failure(io::Error::from(io::ErrorKind::IsADirectory).into()));
        }
        if !destination.is_stream() {
            let existing = OpenOptions::new().write(true).open(path).map(drop);
            let existing =
                existing.or_else(|error| if error.kind() == io::ErrorKind::NotFound { Ok(()) } else { Err(error) });
            existing
                .and_then(|()| draft_beside(&destination.target()))
                .map_err(|error| destination.failure(error.into()))?;
        }
        Ok(destination)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The extension, in lower case.
    pub fn extension(&self) -> String {
        self.path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
    }

    /// The stream that is free for a report.
    pub fn report_stream(&self) -> Stream {
        self.report_stream
    }

    /// A standard stream is written through its own descriptor. Opened again, it would have a second
    /// position, and what is printed later would overwrite the file.
    fn open_stream(&self) -> io::Result<Box<dyn Write>> {
        Ok(match [Stream::Out, Stream::Err].into_iter().find(|&stream| leads_to(&self.path, stream)) {
            Some(stream) => stream.writer(),
            None => Box::new(Pipe::open(&self.path, OpenOptions::new().append(true), &console::control())?),
        })
    }

    /// Whether this is standard output, a pipe or a device, none of which can be replaced.
    pub fn is_stream(&self) -> bool {
        // These name an open descriptor, even where that leads to an ordinary file.
        let is_descriptor =
            ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc"].iter().any(|name| self.path.starts_with(name));
        is_standard_stream(&self.path)
            || is_descriptor
            || fs::metadata(&self.path).is_ok_and(|metadata| !metadata.is_file())
    }

    /// The file itself, where the path is a link to it.
    pub fn target(&self) -> PathBuf {
        let unmade = || {
            std::path::absolute(
                fs::read_link(&self.path).map_or(self.path.clone(), |link| self.path.with_file_name(link)),
            )
        };
        fs::canonicalize(&self.path).or_else(|_| unmade()).unwrap_or(self.path.clone())
    }

    /// Writes a draft beside the file, and renames it only once it is safely on the disk.
    pub fn write(&self, fill: impl FnOnce(&mut dyn Write) -> hashlife::Result<()>) -> Outcome<()> {
        self.write_in_part(|out| fill(out).map(|()| true)).map(drop)
    }

    /// The same, where `fill` tells whether it got to the end. If not, the file is left alone, and
    /// the draft is kept as `NAME.partial.EXT`. Returns the name written.
    pub fn write_in_part(&self, fill: impl FnOnce(&mut dyn Write) -> hashlife::Result<bool>) -> Outcome<PathBuf> {
        let fill = |out: &mut dyn Write| -> hashlife::Result<bool> {
            let mut out = BufWriter::new(out);
            let whole = fill(&mut out)?;
            out.flush()?;
            Ok(whole)
        };
        let write = || -> hashlife::Result<PathBuf> {
            if self.is_stream() {
                return fill(&mut self.open_stream()?).map(|_| self.path.clone());
            }
            let mut draft = draft_beside(&self.target())?;
            let name = match fill(draft.as_file_mut())? {
                true => self.path.clone(),
                false => unused_path(&self.path.with_extension(""), ".partial", &self.extension()),
            };
            let target = Self { path: name.clone(), ..*self }.target();
            if let Ok(old) = fs::metadata(&target) {
                draft.as_file().set_permissions(old.permissions())?;
            }
            draft.as_file().sync_all()?;
            draft.persist(&target).map_err(|failure| failure.error)?;
            sync_folder_of(&target)?;
            Ok(name)
        };
        write().map_err(|error| self.failure(error))
    }

    fn failure(&self, error: hashlife::Error) -> Failure {
        let name = if is_standard_stream(&self.path) { "standard output".into() } else { self.path.to_string_lossy() };
        Failure::about(format!("{name}: not written"), error)
    }
}

/// A writer that fails a moment after its control says to stop. A short write still finishes.
pub struct Stoppable<'a> {
    out: &'a mut dyn Write,
    control: &'a Control,
    stopping_since: Option<Instant>,
}

impl<'a> Stoppable<'a> {
    pub fn new(out: &'a mut dyn Write, control: &'a Control) -> Self {
        Self { out, control, stopping_since: None }
    }
}

impl Write for Stoppable<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        const GRACE: Duration = Duration::from_millis(300);
        match self.control.stop_reason() {
            Some(stop) if self.stopping_since.get_or_insert_with(Instant::now).elapsed() > GRACE => {
                Err(io::Error::other(stop))
            }
            _ => self.out.write(bytes),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

/// Whether a path names the very file or pipe that a standard stream goes to.
fn leads_to(path: &Path, stream: Stream) -> bool {
    #[cfg(unix)]
    if !is_standard_stream(path) {
        use rustix::fs::{Stat, fstat, stat};
        let identity = |file: Stat| (file.st_dev, file.st_ino);
        let open = if stream == Stream::Out { fstat(io::stdout()) } else { fstat(io::stderr()) };
        return open.is_ok_and(|open| stat(path).map(identity) == Ok(identity(open)));
    }
    is_standard_stream(path) && stream == Stream::Out
}

/// Until its folder is on the disk, a power cut could undo a rename. Some folders cannot be opened or synced.
fn sync_folder_of(file: &Path) -> io::Result<()> {
    use io::ErrorKind::{InvalidInput, PermissionDenied, Unsupported};
    match fs::File::open(file.parent().unwrap_or(Path::new("."))).and_then(|folder| folder.sync_all()) {
        Err(error) if matches!(error.kind(), InvalidInput | PermissionDenied | Unsupported) => Ok(()),
        synced => synced,
    }
}

fn draft_beside(target: &Path) -> io::Result<NamedTempFile> {
    // Opened as any new file is, so that it gets the usual permissions and errors name no draft.
    let create = |path: &Path| OpenOptions::new().write(true).create_new(true).open(path);
    tempfile::Builder::new()
        .prefix(".hashlife-")
        .suffix(".tmp")
        .make_in(target.parent().unwrap_or(Path::new(".")), create)
}

/// The first of `STEM{label}.EXT`, `STEM{label}-2.EXT` and so on that does not exist.
pub fn unused_path(stem: &Path, label: &str, extension: &str) -> PathBuf {
    let numbered = |number: u64| {
        let mut name = stem.as_os_str().to_owned();
        name.push(if number == 1 { format!("{label}.{extension}") } else { format!("{label}-{number}.{extension}") });
        PathBuf::from(name)
    };
    (1..).map(numbered).find(|path| path.symlink_metadata().is_err()).unwrap_or_default()
}
