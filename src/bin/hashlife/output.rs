//! Where output goes: a file, which is replaced whole or not at all, or a stream.

use std::fs::OpenOptions;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use hashlife::{Draft, Pattern};

use crate::console::{self, Stream};
use crate::failure::{Failure, Outcome};
use crate::input::is_stream;
use crate::pipe::{Pipe, is_standard_stream};

/// A place that was found writable: a file, or `-` for standard output.
#[derive(Clone, Debug)]
pub struct Destination {
    path: PathBuf,
    /// The ordinary file that the path leads to.
    target: Option<PathBuf>,
    /// Decided at the start, since a write may replace the file.
    report_stream: Stream,
}

impl Destination {
    /// Checks the place now, so that no long run ends with nowhere to go.
    pub fn new(path: &Path) -> Outcome<Self> {
        let is_taken = leads_to(path, Stream::Out) && path != Path::new("/dev/null");
        let mut destination = Self {
            path: path.to_owned(),
            target: None,
            report_stream: if is_taken { Stream::Err } else { Stream::Out },
        };
        if path.is_dir() || path.as_os_str().as_encoded_bytes().ends_with(b"/") {
            return Err(destination.failure(io::Error::from(io::ErrorKind::IsADirectory).into()));
        }
        if !destination.is_stream() {
            let draft = Draft::new(path).and_then(|draft| draft.check_unlocked().map(|()| draft));
            destination.target = Some(draft.map_err(|error| destination.failure(error))?.target().to_owned());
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
        is_descriptor || is_stream(&self.path)
    }

    /// Whether both lead to one ordinary file.
    pub fn is_same_file(&self, other: &Self) -> bool {
        self.target.is_some() && self.target == other.target
    }

    /// Refuses to put a table or a picture in place of the file that a pattern came from.
    pub fn check_apart_from(&self, input: &Pattern) -> Outcome<()> {
        match !self.is_stream() && input.is_from(&self.path) {
            true => Err(Failure::bad_input(format!(
                "{}: not written: it is the input; write to another file",
                self.path.display()
            ))),
            false => Ok(()),
        }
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
            let mut draft = Draft::new(&self.path)?;
            if fill(&mut draft)? {
                return draft.keep().map(|()| self.path.clone());
            }
            draft.keep_as_new(numbered(&self.path.with_extension(""), ".partial", &self.extension()))
        };
        write().map_err(|error| self.failure(error))
    }

    pub fn failure(&self, error: hashlife::Error) -> Failure {
        let name = if is_standard_stream(&self.path) { "standard output".into() } else { self.path.to_string_lossy() };
        Failure::about(format!("{name}: not written"), error)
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

/// `STEM{label}.EXT`, `STEM{label}-2.EXT` and so on.
pub fn numbered(stem: &Path, label: &str, extension: &str) -> impl Iterator<Item = PathBuf> + Clone {
    (1u64..).map(move |number| {
        let mut name = stem.as_os_str().to_owned();
        name.push(if number == 1 { format!("{label}.{extension}") } else { format!("{label}-{number}.{extension}") });
        PathBuf::from(name)
    })
}

/// Writes a file under the first of some names that is free, as private as `model` if there is one. Returns that name.
pub fn write_new(
    names: impl Iterator<Item = PathBuf> + Clone,
    model: Option<&Destination>,
    fill: impl FnOnce(&mut dyn Write) -> hashlife::Result<()>,
) -> Outcome<PathBuf> {
    let free = names.clone().find(|name| name.symlink_metadata().is_err()).unwrap_or_default();
    let write = || {
        let mut draft = Draft::as_private_as(&free, model.map_or(&*free, Destination::path))?;
        fill(&mut draft)?;
        draft.keep_as_new(names)
    };
    write().map_err(|error| Failure::about(format!("{}: not written", free.display()), error))
}
