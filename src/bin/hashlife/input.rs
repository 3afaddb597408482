//! Finds the pattern that an argument names.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};

use hashlife::{Checkpoint, Control, LoadOptions, Pattern};

use crate::context::Context;
use crate::failure::{Exit, Failure, Outcome};
use crate::pipe::{Pipe, is_standard_stream};

/// Whether the argument names something that can be read only once.
pub fn is_stream(argument: &Path) -> bool {
    // A device of Windows, such as `NUL`, has no metadata, and is in no folder.
    let is_device = |_| std::path::absolute(argument).is_ok_and(|path| path.parent().is_none());
    is_standard_stream(argument) || fs::metadata(argument).map_or_else(is_device, |metadata| !metadata.is_file())
}

/// Opens a file, or `-` for standard input.
pub fn open(argument: &Path, control: &Control) -> io::Result<Box<dyn Read>> {
    Ok(match is_standard_stream(argument) {
        true => Box::new(Pipe::new(io::stdin().lock(), control)),
        false => Box::new(Pipe::open(argument, File::options().read(true), control)?),
    })
}

/// How to load what an argument names.
pub fn options_for(argument: &Path, context: &Context) -> Outcome<LoadOptions> {
    context.load_options(archive_of(argument).or(Some(argument).filter(|file| file.is_file())))
}

/// The file that a path leads into, as `loops.zip/large.rle` does.
fn archive_of(argument: &Path) -> Option<&Path> {
    argument.ancestors().skip(1).find(|file| file.is_file())
}

/// The same in half of the memory.
pub fn options_for_one_of_two(argument: &Path, context: &Context) -> Outcome<LoadOptions> {
    Ok(options_for(argument, context)?.with_resources(context.resources_for_two()))
}

pub fn load(argument: &Path, context: &Context) -> Outcome<Pattern> {
    load_with(argument, &options_for(argument, context)?, &context.control, context)
}

/// Loads a pattern in half of the memory, for edits and searches that `--timeout` and signals stop.
pub fn load_one_of_two(argument: &Path, context: &Context) -> Outcome<Pattern> {
    let pattern = load_with(argument, &options_for_one_of_two(argument, context)?, &context.control, context)?;
    Ok(pattern.with_control(context.control.clone()))
}

/// Loads an object that belongs with a pattern. Unless it is a file, it takes that pattern's rule.
pub fn load_object(argument: &Path, pattern: &Pattern, context: &Context) -> Outcome<Pattern> {
    let options = match (is_stream(argument) || argument.is_file()) && context.options.rule.is_none() {
        true => options_for_one_of_two(argument, context)?,
        false => {
            LoadOptions::default().with_resources(context.resources_for_two()).with_rule(pattern.rule().unbounded())
        }
    };
    load_with(argument, &options, &context.control, context)
}

/// Adds the cure to a failure that may be due to the rules of two patterns.
pub fn advising_on_rules(failure: Failure, first: &Pattern, second: &Pattern) -> Failure {
    match failure.exit == Exit::BadInput && first.rule() != second.rule() {
        true => Failure::bad_input(format!("{}; --rule sets one for all", failure.message)),
        false => failure,
    }
}

/// Refuses a list of patterns that names standard input twice.
pub fn check_read_once<'a>(arguments: impl IntoIterator<Item = &'a PathBuf>) -> Outcome<()> {
    match arguments.into_iter().filter(|argument| is_standard_stream(argument)).count() {
        0 | 1 => Ok(()),
        _ => Err(Failure::bad_input("standard input can be only one of the inputs")),
    }
}

/// What a message calls the argument.
pub fn shown(argument: &Path) -> String {
    const LONGEST_RLE: usize = 40;
    let text = argument.to_string_lossy();
    match text.char_indices().nth(LONGEST_RLE) {
        _ if is_standard_stream(argument) => "<stdin>".to_owned(),
        Some((end, _)) if is_rle(argument) => format!("{}...", text[..end].replace('\n', " ")),
        _ if is_rle(argument) => text.trim().replace('\n', " "),
        _ => text.into_owned(),
    }
}

/// A file always wins. Failing that, the argument may be RLE, a built-in name or an apgcode.
pub fn load_with(argument: &Path, options: &LoadOptions, control: &Control, context: &Context) -> Outcome<Pattern> {
    let options = &options.clone().with_control(control.clone());
    let shown = shown(argument);
    let loaded = if is_rle(argument) {
        Pattern::read(unquoted(argument), options)
    } else if archive_of(argument).is_some() {
        Pattern::load(argument, options)
    } else {
        match open(argument, control) {
            Ok(file) if is_standard_stream(argument) || !argument.is_dir() => {
                let path = if is_standard_stream(argument) { "/dev/stdin".as_ref() } else { argument };
                Pattern::read(file, &options.clone().with_source(path))
            }
            Err(error) if argument.is_file() => Err(error.into()),
            opened => match (named(argument, options, context), opened) {
                (Some(named), _) => named,
                (None, Err(error)) if error.kind() != ErrorKind::NotFound => Err(error.into()),
                (None, _) => return Err(not_found(argument)),
            },
        }
    };
    let mut pattern = loaded.map_err(|error| Failure::about(&shown, error))?;
    Checkpoint::remove_label(&mut pattern);
    pattern.notes().iter().for_each(|note| context.note(format!("{shown}: {note}")));
    Ok(pattern)
}

fn is_rle(argument: &Path) -> bool {
    unquoted(argument).trim_ascii_end().ends_with(b"!") && !argument.exists()
}

/// Windows's cmd passes single quotes on.
fn unquoted(argument: &Path) -> &[u8] {
    match argument.as_os_str().as_encoded_bytes() {
        [b'\'', inner @ .., b'\''] => inner,
        whole => whole,
    }
}

/// An apgcode or a built-in name, which may have `.rle` after it.
fn named(argument: &Path, options: &LoadOptions, context: &Context) -> Option<hashlife::Result<Pattern>> {
    let text = argument.to_string_lossy();
    Pattern::from_name(&text, options).or_else(|| {
        let name = text.to_ascii_lowercase().strip_suffix(".rle")?.to_owned();
        let builtin = Pattern::from_name(&name, options)?;
        context.note(format!("there is no file {text}, so this is the built-in pattern `{name}`"));
        Some(builtin)
    })
}

fn not_found(path: &Path) -> Failure {
    if path.is_dir() {
        return Failure::bad_input(format!("{}: this is a folder, not a pattern", path.display()));
    }
    let lower = |part: Option<&std::ffi::OsStr>| part.unwrap_or_default().to_string_lossy().to_lowercase();
    let folder = path.parent().unwrap_or(Path::new(""));
    let files = fs::read_dir(Path::new(".").join(folder))
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| folder.join(entry.file_name()));
    let builtins = Pattern::builtins().map(|(name, _)| name.into());
    let likeness =
        |other: &Path| strsim::normalized_damerau_levenshtein(&lower(path.file_stem()), &lower(other.file_stem()));
    let mut near: Vec<_> =
        files.chain(builtins).map(|other| (likeness(&other), other)).filter(|near| near.0 >= 0.6).collect();
    near.sort_by(|a, b| b.0.total_cmp(&a.0));
    let names: Vec<_> = near.iter().take(3).map(|(_, name)| name.display().to_string()).collect();
    let advice = match names.as_slice() {
        [] if path.to_string_lossy().contains('$') => "if it is RLE, end it with `!`".to_owned(),
        [] => "`hashlife patterns` lists the built-in ones".to_owned(),
        names => format!("did you mean {}?", names.join(" or ")),
    };
    Failure::bad_input(format!("{}: no such file or built-in pattern; {advice}", path.display()))
}
