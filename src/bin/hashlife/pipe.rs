//! Reads and writes that may wait on another program, and that give up when the work is told to stop.

use std::fs::{File, OpenOptions};
use std::io::{self, Read, Write};
use std::path::Path;

use hashlife::Control;

pub fn is_standard_stream(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// A file, a pipe or a terminal, with no buffer.
pub struct Pipe<S> {
    stream: S,
    control: Control,
    /// An ordinary file never does.
    may_wait: bool,
}

impl Pipe<File> {
    /// Opening a FIFO would wait for its other end, so that is done here too.
    pub fn open(path: &Path, options: &mut OpenOptions, control: &Control) -> io::Result<Self> {
        Ok(Self::new(system::open(path, options, control)?, control))
    }
}

#[cfg(unix)]
mod system {
    use std::os::fd::AsFd;
    use std::os::unix::fs::{FileTypeExt, OpenOptionsExt};
    use std::time::Duration;

    use rustix::event::{PollFd, PollFlags, Timespec, poll};
    use rustix::fs::{FileType, fstat};
    use rustix::io::Errno;

    use super::*;

    /// How long the other end may stall once the work is to stop.
    const PATIENCE: Duration = Duration::from_millis(100);

    fn check(control: &Control) -> io::Result<()> {
        control.stop_reason().map_or(Ok(()), |stop| Err(io::Error::other(stop)))
    }

    pub fn open(path: &Path, options: &mut OpenOptions, control: &Control) -> io::Result<File> {
        if !path.metadata().is_ok_and(|metadata| metadata.file_type().is_fifo()) {
            return options.open(path);
        }
        loop {
            match options.custom_flags(libc::O_NONBLOCK).open(path) {
                // It has no reader yet.
                Err(error) if error.raw_os_error() == Some(libc::ENXIO) => check(control)?,
                opened => return opened,
            }
            std::thread::sleep(PATIENCE / 10);
        }
    }

    impl<S: AsFd> Pipe<S> {
        pub fn new(stream: S, control: &Control) -> Self {
            let is_file = fstat(&stream).is_ok_and(|stat| FileType::from_raw_mode(stat.st_mode).is_file());
            Self { stream, control: control.clone(), may_wait: !is_file }
        }

        fn when_ready(
            &self,
            event: PollFlags,
            mut transfer: impl FnMut() -> Result<usize, Errno>,
        ) -> io::Result<usize> {
            let patience = Timespec { tv_sec: 0, tv_nsec: PATIENCE.subsec_nanos().into() };
            loop {
                let ready =
                    if self.may_wait { poll(&mut [PollFd::new(&self.stream, event)], Some(&patience)) } else { Ok(1) };
                match ready.and_then(|ready| if ready == 0 { Err(Errno::AGAIN) } else { transfer() }) {
                    Err(Errno::AGAIN) => check(&self.control)?,
                    Err(Errno::INTR) => {}
                    outcome => return Ok(outcome?),
                }
            }
        }
    }

    impl<S: AsFd> Read for Pipe<S> {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            // A writer that trickles must not hold off a stop either.
            if self.may_wait {
                check(&self.control)?;
            }
            self.when_ready(PollFlags::IN, || rustix::io::read(&self.stream, &mut *buffer))
        }
    }

    impl<S: AsFd> Write for Pipe<S> {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            // A pipe that is ready has room for this much, and might wait for more.
            let length = if self.may_wait { bytes.len().min(libc::PIPE_BUF) } else { bytes.len() };
            self.when_ready(PollFlags::OUT, || rustix::io::write(&self.stream, &bytes[..length]))
        }

        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }
}

/// Other systems cannot poll every stream, and there a second Ctrl-C ends a wait.
#[cfg(not(unix))]
mod system {
    use super::*;

    pub fn open(path: &Path, options: &mut OpenOptions, _: &Control) -> io::Result<File> {
        options.open(path)
    }

    impl<S> Pipe<S> {
        pub fn new(stream: S, control: &Control) -> Self {
            Self { stream, control: control.clone(), may_wait: true }
        }
    }

    impl<S: Read> Read for Pipe<S> {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            match self.control.stop_reason().filter(|_| self.may_wait) {
                Some(stop) => Err(io::Error::other(stop)),
                None => self.stream.read(buffer),
            }
        }
    }

    impl<S: Write> Write for Pipe<S> {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            self.stream.write(bytes)
        }

        fn flush(&mut self) -> io::Result<()> {
            self.stream.flush()
        }
    }
}
