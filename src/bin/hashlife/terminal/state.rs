//! What the viewer shows and what each key does. It touches neither the terminal nor the engine.

use std::path::PathBuf;
use std::time::Duration;

use crossterm::event::KeyCode;
use hashlife::{Integer, Natural, Rect};

/// Speeds are powers of two, in generations a second.
const SPEEDS: std::ops::RangeInclusive<i32> = 0..=4096;
/// Up to 2 to this power, each generation has a frame of its own.
const FRAME_RATE: i32 = 5;
const MAX_ZOOM: u32 = 16_384;
/// Lines that are not the picture: one of status and two of keys.
const TEXT_LINES: u16 = 3;

/// Work for the engine.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Job {
    Advance(Natural),
    GoTo(Natural),
    Toggle(Integer, Integer),
    Reset,
}

/// What a key asks of the world outside the viewer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Effect {
    /// Stops the job in hand, and starts this one.
    Run(Job),
    Interrupt,
    Fit,
    /// Unless that would replace a file.
    Save(PathBuf),
    Replace(PathBuf),
    /// Offers the latest of the drawings that earlier runs left, or else the next.
    Offer {
        goes_on: bool,
    },
    /// Opens the one on offer.
    Recover,
    Discard,
    Quit,
    /// Quits as Ctrl-C does.
    Abort,
}

impl Effect {
    /// What to ask before it loses something.
    pub fn warning(&self) -> String {
        match self {
            Self::Replace(path) => format!("Replace the existing {}?", path.display()),
            Self::Quit | Self::Abort => "Quit without saving your drawing?".to_owned(),
            Self::Discard => "Delete that drawing for good?".to_owned(),
            _ => "Go back, and leave your drawing?".to_owned(),
        }
    }
}

/// Cells that were toggled and not yet saved.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Drawing {
    /// That of the last toggle, once the engine has said.
    pub generation: Option<Natural>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Question {
    Generation,
    FileName,
    /// What to do with the drawing that these words are about.
    Offer(String),
    /// Whether to go ahead with this.
    Sure(Effect),
}

pub struct Viewer {
    pub playing: bool,
    speed: i32,
    /// At 0 a cell is two characters. Otherwise half a character is a square of side 2^(zoom-1).
    pub zoom: u32,
    /// The cell under the cursor, which stays in the middle of the picture.
    pub cursor: (Integer, Integer),
    /// The terminal's columns and lines.
    pub size: (u16, u16),
    pub prompt: Option<(Question, String)>,
    pub message: String,
    pub drawing: Option<Drawing>,
}

fn power_of_two(exponent: u32) -> Natural {
    format!("2^{exponent}").parse().unwrap_or(1.into())
}

impl Viewer {
    pub fn new(size: (u16, u16)) -> Self {
        Self {
            playing: false,
            speed: 3,
            zoom: 0,
            cursor: Default::default(),
            size,
            prompt: None,
            message: String::new(),
            drawing: None,
        }
    }

    /// Generations a second.
    pub fn rate(&self) -> Natural {
        power_of_two(self.speed as u32)
    }

    /// The generations in one frame of play, and the time that it lasts.
    pub fn frame(&self) -> (Natural, Duration) {
        (
            power_of_two((self.speed - FRAME_RATE).max(0) as u32),
            Duration::from_secs(1) / (1 << self.speed.min(FRAME_RATE)),
        )
    }

    /// The cells along the side of one sample.
    pub fn scale(&self) -> Natural {
        power_of_two(self.zoom.saturating_sub(1))
    }

    pub fn picture_lines(&self) -> u16 {
        self.size.1.saturating_sub(TEXT_LINES).max(1)
    }

    /// The columns and rows of samples in the picture.
    pub fn samples(&self) -> (u64, u64) {
        let (columns, lines) = (u64::from(self.size.0.max(2)), u64::from(self.picture_lines()));
        if self.zoom == 0 { (columns / 2, lines) } else { (columns, 2 * lines) }
    }

    pub fn view(&self) -> Rect {
        let ((columns, rows), scale) = (self.samples(), self.scale());
        let cells = |samples: u64| &scale * &samples.into();
        Rect::new(
            &self.cursor.0 - &cells(columns / 2).into(),
            &self.cursor.1 - &cells(rows / 2).into(),
            cells(columns),
            cells(rows),
        )
    }

    /// Centres a box, at the closest zoom that shows all of it.
    pub fn fit(&mut self, bounds: Option<Rect>) {
        let Some(bounds) = bounds else { return };
        let half = |side: Natural| Integer::from(side.checked_div(&2.into()).unwrap_or_default());
        self.cursor = (&bounds.x() + &half(bounds.width()), &bounds.y() + &half(bounds.height()));
        // No terminal has 2^17 samples a side, so nothing closer than this can do.
        self.zoom =
            ((bounds.width().max(bounds.height()).log10() / 2f64.log10()) as u32).saturating_sub(17).min(MAX_ZOOM);
        while self.zoom < MAX_ZOOM && self.view().union(&bounds) != self.view() {
            self.zoom += 1;
        }
    }

    pub fn press(&mut self, key: KeyCode) -> Option<Effect> {
        self.message.clear();
        if self.prompt.is_some() {
            return self.answer(key);
        }
        let (columns, rows) = self.samples();
        let (across, down) = ((columns / 4).max(1) as i64, (rows / 4).max(1) as i64);
        match key {
            KeyCode::Char('q') => return self.unless_it_loses(Effect::Quit),
            KeyCode::Char(' ') if !self.playing => self.playing = true,
            KeyCode::Char(' ') | KeyCode::Esc => return self.pause(Effect::Interrupt),
            KeyCode::Char('n') | KeyCode::Enter => return self.pause(Effect::Run(Job::Advance(1.into()))),
            KeyCode::Char('r') => return self.unless_it_loses(Effect::Run(Job::Reset)),
            KeyCode::Char('t') if self.zoom > 1 => self.message = "Zoom in to toggle a cell.".to_owned(),
            KeyCode::Char('t') => {
                self.drawing = Some(Drawing { generation: None });
                return self.pause(Effect::Run(Job::Toggle(self.cursor.0.clone(), self.cursor.1.clone())));
            }
            KeyCode::Char(key @ ('g' | 's')) => {
                self.prompt = Some((if key == 'g' { Question::Generation } else { Question::FileName }, String::new()));
                return self.pause(Effect::Interrupt);
            }
            KeyCode::Char('d') => return self.pause(Effect::Offer { goes_on: false }),
            KeyCode::Char('f') => return Some(Effect::Fit),
            KeyCode::Char('+' | '=') => self.speed = (self.speed + 1).min(*SPEEDS.end()),
            KeyCode::Char('-' | '_') => self.speed = (self.speed - 1).max(*SPEEDS.start()),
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

    /// Ctrl-C asks as `q` does, and a second is taken for yes.
    pub fn press_ctrl_c(&mut self) -> Option<Effect> {
        match self.prompt.take() {
            Some((Question::Sure(Effect::Quit | Effect::Abort), _)) => Some(Effect::Abort),
            _ => self.unless_it_loses(Effect::Abort),
        }
    }

    /// Pasted text can answer a question, and is never taken for keys.
    pub fn paste(&mut self, pasted: &str) {
        match &mut self.prompt {
            Some((Question::Generation | Question::FileName, text)) => {
                text.extend(pasted.trim().chars().take_while(|character| !character.is_control()));
            }
            Some((Question::Sure(_) | Question::Offer(_), _)) => {}
            None => {
                self.message = "Pasted text is ignored. To open a pattern, pipe it to `hashlife watch -`.".to_owned()
            }
        }
    }

    pub fn ask(&mut self, effect: Effect) -> Option<Effect> {
        self.prompt = Some((Question::Sure(effect), String::new()));
        self.pause(Effect::Interrupt)
    }

    /// Asks first, if the effect would drop a drawing.
    fn unless_it_loses(&mut self, effect: Effect) -> Option<Effect> {
        match (&self.drawing, &effect) {
            (None, _) => self.pause(effect),
            (Some(Drawing { generation: Some(drawn) }), Effect::Run(Job::GoTo(target))) if drawn <= target => {
                Some(effect)
            }
            _ => self.ask(effect),
        }
    }

    fn pause(&mut self, effect: Effect) -> Option<Effect> {
        self.playing = false;
        Some(effect)
    }

    fn pan(&mut self, across: i64, down: i64) {
        let scale = Integer::from(self.scale());
        self.cursor = (&self.cursor.0 + &(&scale * &across.into()), &self.cursor.1 + &(&scale * &down.into()));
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
                let generation = text.parse().inspect_err(|error: &hashlife::Error| self.message = error.to_string());
                return self.unless_it_loses(Effect::Run(Job::GoTo(generation.ok()?)));
            }
            (KeyCode::Backspace, _) => _ = text.pop(),
            (KeyCode::Char(character), _) => text.push(character),
            _ => {}
        }
        self.prompt = Some((question, text));
        None
    }
}
