//! What each key does, and which cells are in view. It touches neither the terminal nor the model.

use std::path::PathBuf;

use crossterm::event::{Event, KeyCode, KeyEventKind, KeyModifiers};

use crate::base::{MAX_LOG2, Natural, Offset, Rect};
use crate::tree::Level;
use crate::tree::raster::Viewport;
use crate::view::model::undo::Way;

const MAX_ZOOM: u32 = MAX_LOG2 as u32;
/// Lines that are not the picture: one of status and two of keys.
const TEXT_LINES: u16 = 3;

/// What a key asks of the model or of the files.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Effect {
    PlayOrPause,
    Stop,
    Faster,
    Slower,
    Step,
    GoTo(Natural),
    Toggle,
    Go(Way),
    Reset,
    Fit,
    /// Unless that would replace a file.
    Save(PathBuf),
    Replace(PathBuf),
    Offer {
        goes_on: bool,
    },
    /// Opens the drawing on offer.
    Recover,
    Discard,
    Quit,
    /// Quits as Ctrl-C does.
    Abort,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Question {
    Generation,
    FileName,
    /// What to do with the drawing that these words are about.
    Offer(String),
    /// Whether to go ahead with this.
    Sure(Effect),
}

pub(super) struct Controls {
    /// At 0 a cell is two characters. Otherwise half a character is a square of side 2^(zoom-1).
    pub zoom: u32,
    /// The cell under the cursor, which stays in the middle of the picture.
    pub cursor: Offset,
    /// The terminal's columns and lines.
    pub size: (u16, u16),
    pub prompt: Option<(Question, String)>,
    pub message: String,
}

impl Controls {
    pub fn new(size: (u16, u16)) -> Self {
        Self { zoom: 0, cursor: Offset::default(), size, prompt: None, message: String::new() }
    }

    pub fn picture_lines(&self) -> u16 {
        self.size.1.saturating_sub(TEXT_LINES).max(1)
    }

    pub fn viewport(&self) -> Viewport {
        let (columns, lines) = (usize::from(self.size.0.max(2)), usize::from(self.picture_lines()));
        let (columns, rows) = if self.zoom == 0 { (columns / 2, lines) } else { (columns, 2 * lines) };
        let level = Level(self.zoom.saturating_sub(1));
        let corner = self.cursor.minus(&Offset::new(level.side() * (columns / 2), level.side() * (rows / 2)));
        Viewport::from_cell(&corner, level, columns, rows)
    }

    /// Centres a box, at the closest zoom that shows all of it.
    pub fn fit(&mut self, bounds: Option<Rect>) {
        let Some(bounds) = bounds else { return };
        let (width, height) = (&bounds.right - &bounds.left, &bounds.bottom - &bounds.top);
        // No terminal has 2^17 samples a side, so nothing closer than this can do.
        self.zoom = (width.bits().max(height.bits()) as u32).saturating_sub(17).min(MAX_ZOOM);
        self.cursor = bounds.corner().plus(&Offset::new(width / 2, height / 2));
        while self.zoom < MAX_ZOOM && !self.viewport().cells().contains(&bounds) {
            self.zoom += 1;
        }
    }

    pub fn hear(&mut self, event: Event, has_unsaved_drawing: bool) -> Option<Effect> {
        let is_sure = matches!(self.prompt, Some((Question::Sure(_), _)));
        let effect = match event {
            Event::Key(key) if key.kind != KeyEventKind::Release => {
                let is_held = |modifier| key.modifiers.contains(modifier);
                match (is_held(KeyModifiers::CONTROL), is_held(KeyModifiers::ALT)) {
                    (true, _) if key.code == KeyCode::Char('c') => Effect::Abort,
                    // AltGr is both, and types characters.
                    (control, alt) if control == alt => self.press(key.code)?,
                    _ => return None,
                }
            }
            Event::Resize(columns, lines) => {
                self.size = (columns, lines);
                return None;
            }
            Event::Paste(text) => return self.paste(&text),
            _ => return None,
        };
        // A second Ctrl-C is taken for yes.
        let must_ask = matches!(effect, Effect::Quit | Effect::Abort) && has_unsaved_drawing && !is_sure;
        if must_ask { self.ask(effect) } else { Some(effect) }
    }

    fn press(&mut self, key: KeyCode) -> Option<Effect> {
        self.message.clear();
        if self.prompt.is_some() {
            return self.answer(key);
        }
        let Viewport { columns, rows, .. } = self.viewport();
        let (across, down) = ((columns / 4).max(1) as i64, (rows / 4).max(1) as i64);
        match key {
            KeyCode::Char('q') => return Some(Effect::Quit),
            KeyCode::Char(' ') => return Some(Effect::PlayOrPause),
            KeyCode::Esc => return Some(Effect::Stop),
            KeyCode::Char('n') | KeyCode::Enter => return Some(Effect::Step),
            KeyCode::Char('r') => return Some(Effect::Reset),
            KeyCode::Char('u') => return Some(Effect::Go(Way::Undo)),
            KeyCode::Char('t') if self.zoom > 1 => self.message = "Zoom in to toggle a cell.".to_owned(),
            KeyCode::Char('t') => return Some(Effect::Toggle),
            KeyCode::Char('g') => return self.pose(Question::Generation),
            KeyCode::Char('s') => return self.pose(Question::FileName),
            KeyCode::Char('d') => return Some(Effect::Offer { goes_on: false }),
            KeyCode::Char('f') => return Some(Effect::Fit),
            KeyCode::Char('+' | '=') => return Some(Effect::Faster),
            KeyCode::Char('-' | '_') => return Some(Effect::Slower),
            KeyCode::Char('i') => self.zoom = self.zoom.saturating_sub(1),
            KeyCode::Char('o') => self.zoom = (self.zoom + 1).min(MAX_ZOOM),
            KeyCode::Left | KeyCode::Char('h') => self.pan(-1, 0),
            KeyCode::Right | KeyCode::Char('l') => self.pan(1, 0),
            KeyCode::Up | KeyCode::Char('k') => self.pan(0, -1),
            KeyCode::Down | KeyCode::Char('j') => self.pan(0, 1),
            KeyCode::Char('H') => self.pan(-across, 0),
            KeyCode::Char('L') => self.pan(across, 0),
            KeyCode::Char('K') => self.pan(0, -down),
            KeyCode::Char('J') => self.pan(0, down),
            _ => {}
        }
        None
    }

    /// Pasted text can answer a question, and is never taken for keys.
    fn paste(&mut self, pasted: &str) -> Option<Effect> {
        match &mut self.prompt {
            Some((Question::Generation | Question::FileName, text)) => {
                text.extend(pasted.trim().chars().take_while(|character| !character.is_control()));
            }
            Some((Question::Sure(_) | Question::Offer(_), _)) => {}
            None => {
                self.message = "Pasted text is ignored. To open a pattern, pipe it to `hashlife watch -`.".to_owned()
            }
        }
        None
    }

    pub fn ask(&mut self, effect: Effect) -> Option<Effect> {
        self.pose(Question::Sure(effect))
    }

    /// The pattern waits for the answer.
    fn pose(&mut self, question: Question) -> Option<Effect> {
        self.prompt = Some((question, String::new()));
        Some(Effect::Stop)
    }

    fn pan(&mut self, across: i64, down: i64) {
        let side = self.viewport().level.side();
        self.cursor = self.cursor.plus(&Offset::new(&side * across, &side * down));
    }

    fn answer(&mut self, key: KeyCode) -> Option<Effect> {
        let (question, mut text) = self.prompt.take()?;
        match (key, &question) {
            (KeyCode::Char('y' | 'Y'), Question::Sure(effect)) => return Some(effect.clone()),
            (KeyCode::Enter, Question::Offer(_)) => return Some(Effect::Recover),
            (KeyCode::Char('d'), Question::Offer(_)) => return Some(Effect::Offer { goes_on: true }),
            (KeyCode::Char('x'), Question::Offer(_)) => return self.ask(Effect::Discard),
            (KeyCode::Esc, _) | (_, Question::Sure(_) | Question::Offer(_)) => return None,
            (KeyCode::Enter, _) if text.trim().is_empty() => return None,
            (KeyCode::Enter, Question::FileName) => return Some(Effect::Save(text.trim().into())),
            (KeyCode::Enter, Question::Generation) => {
                let generation = text.parse().inspect_err(|error: &crate::Error| self.message = error.to_string());
                return generation.ok().map(Effect::GoTo);
            }
            (KeyCode::Backspace, _) => _ = text.pop(),
            (KeyCode::Char(character), _) => text.push(character),
            _ => {}
        }
        self.prompt = Some((question, text));
        None
    }
}
