//! The terminal: taking it over, drawing on it, and giving it back.

use std::io::{self, Write};

use crossterm::cursor::MoveTo;
use crossterm::event::{DisableBracketedPaste, EnableBracketedPaste};
use crossterm::style::Print;
use crossterm::terminal::{self, Clear, ClearType};
use crossterm::{execute, queue};
use hashlife::report::grouped;
use hashlife::{Natural, Pattern};

use super::picture::picture;
use super::state::{Question, Viewer};

const KEYS: [&str; 2] = [
    "space play/pause  n step  + - speed  g go to  r reset  t toggle  s save  q quit",
    "arrows/hjkl pan  HJKL pan far  i o zoom in/out  f fit  d drawings  esc stop",
];

/// The terminal is restored when this is dropped, and before a panic's message is printed.
pub struct Screen(());

fn restore() {
    let _ = execute!(io::stdout(), DisableBracketedPaste);
    let _ = execute!(io::stdout(), terminal::EnableLineWrap, terminal::LeaveAlternateScreen);
    let _ = terminal::disable_raw_mode();
}

impl Drop for Screen {
    fn drop(&mut self) {
        restore();
    }
}

impl Screen {
    pub fn open() -> io::Result<Self> {
        let report_panic = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            restore();
            report_panic(panic);
        }));
        terminal::enable_raw_mode()?;
        let screen = Self(());
        execute!(io::stdout(), terminal::EnterAlternateScreen, terminal::DisableLineWrap)?;
        // Pasted text then comes whole, and not as keys. Some consoles cannot do that.
        let _ = execute!(io::stdout(), EnableBracketedPaste);
        Ok(screen)
    }

    /// `working` is the share done of a step that is taking long.
    pub fn draw(
        &self,
        viewer: &Viewer,
        pattern: &Pattern,
        population: &Natural,
        working: Option<f64>,
    ) -> hashlife::Result<()> {
        let (columns, rows) = viewer.samples();
        let picture = picture(viewer, pattern)?;
        let middle = if viewer.zoom == 0 { (columns / 2 * 2, rows / 2) } else { (columns / 2, rows / 4) };
        let activity = match working {
            Some(done) => format!("working {:.0}%", 100.0 * done),
            None => (if viewer.playing { "playing" } else { "paused" }).to_owned(),
        };
        let status = format!(
            "Gen {}  Pop {}  {activity} {}/s  1:{}  ({}, {})  {}",
            grouped(pattern.generation()),
            grouped(population),
            grouped(viewer.rate()),
            grouped(viewer.scale()),
            grouped(&viewer.cursor.0),
            grouped(&viewer.cursor.1),
            pattern.rule()
        );
        let last_line = match &viewer.prompt {
            Some((Question::Generation, text)) => format!("Go to generation: {text}"),
            Some((Question::FileName, text)) => format!("Save as (.rle, .mc, .cells or .lif): {text}"),
            Some((Question::Offer(about), _)) => format!("Enter opens, x deletes, d next. Drawing {about} "),
            Some((Question::Sure(effect), _)) => format!("{} (y/n) ", effect.warning()),
            None if viewer.message.is_empty() => KEYS[1].to_owned(),
            None => viewer.message.clone(),
        };
        let cursor = match viewer.prompt {
            Some(_) => MoveTo(last_line.chars().count() as u16, viewer.picture_lines() + 2),
            None => MoveTo(middle.0 as u16, middle.1 as u16 + 1),
        };
        let mut frame = Vec::new();
        let plain = |line: &str| -> String {
            line.chars().filter(|character| !character.is_control()).take(viewer.size.0.into()).collect()
        };
        let lines = [plain(&status)].into_iter().chain(picture).chain([plain(KEYS[0]), plain(&last_line)]);
        for (line, number) in lines.zip(0..viewer.size.1) {
            queue!(frame, MoveTo(0, number), Clear(ClearType::UntilNewLine), Print(line))?;
        }
        queue!(frame, cursor)?;
        io::stdout().write_all(&frame)?;
        Ok(io::stdout().flush()?)
    }
}
