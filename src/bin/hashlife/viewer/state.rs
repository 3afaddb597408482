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
    Save(PathBuf),
    Quit,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Question {
    Generation,
    FileName,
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
            KeyCode::Char('q') => return Some(Effect::Quit),
            KeyCode::Char(' ') if !self.playing => self.playing = true,
            KeyCode::Char(' ') | KeyCode::Esc => return self.pause(Effect::Interrupt),
            KeyCode::Char('n') | KeyCode::Enter => return self.pause(Effect::Run(Job::Advance(1.into()))),
            KeyCode::Char('r') => return self.pause(Effect::Run(Job::Reset)),
            KeyCode::Char('t') if self.zoom > 1 => self.message = "Zoom in to toggle a cell.".to_owned(),
            KeyCode::Char('t') => {
                return self.pause(Effect::Run(Job::Toggle(self.cursor.0.clone(), self.cursor.1.clone())));
            }
            KeyCode::Char(key @ ('g' | 's')) => {
                self.prompt = Some((if key == 'g' { Question::Generation } else { Question::FileName }, String::new()));
                return self.pause(Effect::Interrupt);
            }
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
        match (key, question) {
            (KeyCode::Esc, _) => return None,
            (KeyCode::Enter, _) if text.trim().is_empty() => return None,
            (KeyCode::Enter, Question::FileName) => return Some(Effect::Save(text.trim().into())),
            (KeyCode::Enter, Question::Generation) => {
                let generation = text.parse().inspect_err(|error: &hashlife::Error| self.message = error.to_string());
                return generation.ok().map(|generation| Effect::Run(Job::GoTo(generation)));
            }
            (KeyCode::Backspace, _) => _ = text.pop(),
            (KeyCode::Char(character), _) => text.push(character),
            _ => {}
        }
        self.prompt = Some((question, text));
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn typed(viewer: &mut Viewer, keys: &str) -> Vec<Effect> {
        let code = |key| match key {
            '\n' => KeyCode::Enter,
            '\x08' => KeyCode::Backspace,
            '\x1b' => KeyCode::Esc,
            key => KeyCode::Char(key),
        };
        keys.chars().filter_map(|key| viewer.press(code(key))).collect()
    }

    #[test]
    fn space_plays_and_pauses_and_a_step_pauses_too() {
        let viewer = &mut Viewer::new((80, 24));
        assert_eq!((typed(viewer, " "), viewer.playing), (vec![], true));
        assert_eq!((typed(viewer, " "), viewer.playing), (vec![Effect::Interrupt], false));
        assert_eq!((typed(viewer, " n"), viewer.playing), (vec![Effect::Run(Job::Advance(1.into()))], false));
        assert_eq!(typed(viewer, "rfq"), [Effect::Run(Job::Reset), Effect::Fit, Effect::Quit]);
    }

    #[test]
    fn speed_changes_the_frame_rate_and_then_the_step() {
        let viewer = &mut Viewer::new((80, 24));
        typed(viewer, "------");
        assert_eq!(viewer.frame(), (1.into(), Duration::from_secs(1)));
        typed(viewer, "++++++++");
        assert_eq!((viewer.rate(), viewer.frame()), (256.into(), (8.into(), Duration::from_secs(1) / 32)));
    }

    #[test]
    fn panning_moves_by_what_one_sample_shows() {
        let viewer = &mut Viewer::new((80, 23));
        assert_eq!(typed(viewer, "llkLt"), [Effect::Run(Job::Toggle(12.into(), (-1).into()))]);
        assert_eq!(typed(viewer, "ooohjt"), []);
        assert_eq!((viewer.cursor.clone(), viewer.message.is_empty()), ((8.into(), 3.into()), false));
    }

    #[test]
    fn fit_finds_the_closest_zoom_that_shows_everything() {
        let viewer = &mut Viewer::new((80, 23));
        for (width, zoom) in [("40", 0), ("41", 1), ("81", 2), ("80*2^1000", 1001)] {
            viewer.fit(Some(Rect::new(5.into(), 5.into(), width.parse().unwrap(), 3.into())));
            assert_eq!(viewer.zoom, zoom, "{width}");
        }
    }

    #[test]
    fn a_prompt_takes_every_key_until_it_is_answered() {
        let viewer = &mut Viewer::new((80, 24));
        assert_eq!(typed(viewer, "g2^11\x080\n")[1..], [Effect::Run(Job::GoTo(1024.into()))]);
        assert_eq!(typed(viewer, "sq r.rle\n")[1..], [Effect::Save("q r.rle".into())]);
        assert_eq!(typed(viewer, "g12\x1bq")[1..], [Effect::Quit]);
        assert_eq!(typed(viewer, "gsoon\n")[1..], []);
        assert!(viewer.message.contains("not a whole number"));
    }
}
