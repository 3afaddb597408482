//! The terminal: taking it over, drawing on it, and giving it back.

use std::io::{self, Write};

use crossterm::cursor::MoveTo;
use crossterm::event::{DisableBracketedPaste, EnableBracketedPaste};
use crossterm::style::Print;
use crossterm::terminal::{self, Clear, ClearType};
use crossterm::{execute, queue};
use hashlife::report::grouped;
use hashlife::{Natural, Pattern};

use super::state::{Question, Viewer};

const KEYS: [&str; 2] = [
    "space play/pause  n step  + - speed  g go to  r reset  t toggle  s save  q quit",
    "arrows/hjkl pan  HJKL pan far  i o zoom in/out  f fit  esc stop",
];

/// Two characters for each cell, so that it comes out square.
fn whole_cells(densities: &[f32], columns: usize) -> Vec<String> {
    let cell = |&density: &f32| if density > 0.5 { "██" } else { "· " };
    densities.chunks(columns).map(|row| row.iter().map(cell).collect()).collect()
}

/// Two samples in each character, one above the other, each lit if it has any live cell.
fn half_blocks(densities: &[f32], columns: usize) -> Vec<String> {
    let line = |pair: &[f32]| {
        let lit = |place: usize| usize::from(pair.get(place).is_some_and(|&density| density > 0.0));
        (0..columns).map(|x| [' ', '▀', '▄', '█'][lit(x) + 2 * lit(columns + x)]).collect()
    };
    densities.chunks(2 * columns).map(line).collect()
}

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
        let densities = pattern.densities(&viewer.view(), columns as usize, rows as usize)?;
        let (picture, middle) = match viewer.zoom {
            0 => (whole_cells(&densities, columns as usize), (columns / 2 * 2, rows / 2)),
            _ => (half_blocks(&densities, columns as usize), (columns / 2, rows / 4)),
        };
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
            Some((Question::Sure(effect), _)) => format!("{} (y/n) ", effect.warning()),
            None if viewer.message.is_empty() => KEYS[1].to_owned(),
            None => viewer.message.clone(),
        };
        let cursor = match viewer.prompt {
            Some(_) => MoveTo(last_line.chars().count() as u16, viewer.picture_lines() + 2),
            None => MoveTo(middle.0 as u16, middle.1 as u16 + 1),
        };
        let mut frame = Vec::new();
        let lines = [status].into_iter().chain(picture).chain([KEYS[0].to_owned(), last_line]);
        for (line, number) in lines.zip(0..viewer.size.1) {
            let shown: String =
                line.chars().filter(|character| !character.is_control()).take(viewer.size.0.into()).collect();
            queue!(frame, MoveTo(0, number), Clear(ClearType::UntilNewLine), Print(shown))?;
        }
        queue!(frame, cursor)?;
        io::stdout().write_all(&frame)?;
        Ok(io::stdout().flush()?)
    }
}
