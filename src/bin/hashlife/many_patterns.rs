//! Reads one pattern after another from a file or a pipe.

use std::path::Path;

use hashlife::report::counted;
use hashlife::{Control, Error, LoadOptions, Pattern};

use crate::context::Context;
use crate::input;

/// The patterns of a file as they arrive, each with its line, or with 0 if the file cannot be read. It is opened only when the
/// first is asked for, since there may be thousands of files. Notes are printed on the way.
pub fn patterns_in<'a>(
    path: &Path,
    options: LoadOptions,
    control: &'a Control,
    context: &'a Context,
) -> impl Iterator<Item = (u64, hashlife::Result<Pattern>)> + use<'a> {
    let (name, mut path, mut stream) = (input::shown(path), Some(path.to_owned()), None);
    let options = options.with_control(control.clone());
    std::iter::from_fn(move || {
        if let Some(path) = path.take() {
            match input::open(&path, control).map_err(Error::from).and_then(|file| Pattern::read_all(file, &options)) {
                Ok(opened) => stream = Some(opened),
                Err(error) => return Some((0, Err(error))),
            }
        }
        let stream = stream.as_mut()?;
        let Some(pattern) = stream.next() else {
            if stream.line() == 0 {
                context.note(format!("{name} holds no pattern"));
            }
            if let Some((count, line)) = stream.messages_with_patterns() {
                let lines = counted(count, "line");
                context.note(format!("{name}:{line}: a pattern among other words was passed over ({lines} in all)"));
            }
            return None;
        };
        let notes = pattern.iter().flat_map(Pattern::notes);
        notes.for_each(|note| context.note(format!("{name}:{}: {note}", stream.line())));
        Some((stream.line(), pattern))
    })
}
