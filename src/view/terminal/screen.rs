//! The terminal: taking it over, drawing on it, and giving it back.

use std::io::{self, Write};

use crossterm::cursor::MoveTo;
use crossterm::event::{DisableBracketedPaste, EnableBracketedPaste};
use crossterm::style::Print;
use crossterm::terminal::{self, Clear, ClearType};
use crossterm::{execute, queue};

use super::blocks::picture;
use super::keys::{Controls, Effect, Question};
use crate::base::digits::grouped;
use crate::tree::raster::Viewport;
use crate::view::model::display_copy::Scene;
use crate::view::model::status::Status;

const KEYS: [&str; 2] = [
    "space play/pause  n step  + - speed  g go to  r reset  t toggle  s save  q quit",
    "arrows/hjkl pan  HJKL pan far  i o zoom  f fit  u undo  d drawings  esc stop",
];

/// The terminal is restored when this is dropped, and before a panic's message is printed.
pub(super) struct Screen(());

fn restore() {
    let _ = execute!(io::stdout(), DisableBracketedPaste);
    let _ = execute!(io::stdout(), terminal::EnableLineWrap, terminal::LeaveAlternateScreen);
    let _ = terminal::disable_raw_mode();
}

/// Such as "playing 8/s".
pub(super) fn activity(status: &Status) -> String {
    let doing = match status.progress() {
        Some(progress) => format!("working {:.0}%", 100.0 * progress.fraction),
        None => (if status.playing { "playing" } else { "paused" }).to_owned(),
    };
    format!("{doing} {}/s", grouped(num_bigint::BigUint::from(1u8) << status.speed))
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

    pub fn draw(&self, controls: &Controls, scene: &Scene, activity: &str) -> io::Result<()> {
        let Viewport { columns, rows, level, .. } = controls.viewport();
        let middle = if controls.zoom == 0 { (columns / 2 * 2, rows / 2) } else { (columns / 2, rows / 4) };
        let status = format!(
            "Gen {}  Pop {}  {activity}  1:{}  ({}, {})  {}",
            grouped(scene.pattern.generation()),
            grouped(&scene.population),
            grouped(level.side()),
            grouped(&controls.cursor.x),
            grouped(&controls.cursor.y),
            scene.pattern.rule()
        );
        let last_line = match &controls.prompt {
            Some((Question::Generation, text)) => format!("Go to generation: {text}"),
            Some((Question::FileName, text)) => format!("Save as (.rle, .mc, .cells or .lif): {text}"),
            Some((Question::Offer(about), _)) => format!("Enter opens, x deletes, d next. Drawing {about} "),
            Some((Question::Sure(Effect::Replace(path)), _)) => {
                format!("Replace the existing {}? (y/n) ", path.display())
            }
            Some((Question::Sure(Effect::Discard), _)) => "Delete that drawing for good? (y/n) ".to_owned(),
            Some((Question::Sure(_), _)) => "Quit without saving your drawing? (y/n) ".to_owned(),
            None if controls.message.is_empty() => KEYS[1].to_owned(),
            None => controls.message.clone(),
        };
        let cursor = match controls.prompt {
            Some(_) => MoveTo(last_line.chars().count() as u16, controls.picture_lines() + 2),
            None => MoveTo(middle.0 as u16, middle.1 as u16 + 1),
        };
        let mut frame = Vec::new();
        let plain = |line: &str| -> String {
            line.chars().filter(|character| !character.is_control()).take(controls.size.0.into()).collect()
        };
        let lines =
            [plain(&status)].into_iter().chain(picture(controls, scene)).chain([plain(KEYS[0]), plain(&last_line)]);
        for (line, number) in lines.zip(0..controls.size.1) {
            queue!(frame, MoveTo(0, number), Clear(ClearType::UntilNewLine), Print(line))?;
        }
        queue!(frame, cursor)?;
        io::stdout().write_all(&frame)?;
        io::stdout().flush()
    }
}
