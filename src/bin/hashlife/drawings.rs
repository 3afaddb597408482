//! What `view` and `watch` say of unsaved drawings when they end.

use hashlife::Format;
use hashlife::report::counted;
use hashlife::view::Autosave;

use crate::console;
use crate::failure::Outcome;
use crate::output::{numbered, write_new};

/// Says where the drawings are. Any that the state folder would not take are saved in the working folder.
pub fn hand_over(autosave: &Autosave) -> Outcome<()> {
    let unsaved = autosave.finish();
    let kept = match &unsaved.files[..] {
        [] => None,
        [file] => Some(format!("your unsaved drawing is kept as {}", file.display())),
        [file, ..] => file.parent().map(|folder| {
            format!("your {} are kept in {}", counted(unsaved.files.len(), "unsaved drawing"), folder.display())
        }),
    };
    kept.into_iter()
        .for_each(|kept| console::error(format!("{kept}; `view` and `watch` offer such drawings at the start")));
    autosave.fault().into_iter().for_each(console::error);
    for drawing in &unsaved.unwritten {
        let names = numbered("hashlife".as_ref(), ".drawing", "mc");
        let path = write_new(names, None, |out| drawing.write(out, Format::Macrocell))?;
        console::error(format!("your drawing was saved as {}", path.display()));
    }
    Ok(())
}
