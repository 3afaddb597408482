//! What each key does. `tests/cli/watch.rs` runs the whole viewer.

use crossterm::event::{Event, KeyCode, KeyEvent, KeyModifiers};

use super::keys::*;
use crate::base::{Offset, Rect};

/// With a drawing that is not saved.
fn typed(controls: &mut Controls, keys: &str) -> Vec<Effect> {
    let event = |key| match key {
        '\n' => KeyCode::Enter.into(),
        '\x03' => KeyEvent::new(KeyCode::Char('c'), KeyModifiers::CONTROL),
        '\x08' => KeyCode::Backspace.into(),
        '\x1b' => KeyCode::Esc.into(),
        key => KeyCode::Char(key).into(),
    };
    keys.chars().filter_map(|key| controls.hear(Event::Key(event(key)), true)).collect()
}

#[test]
fn panning_moves_by_what_one_sample_shows() {
    let controls = &mut Controls::new((80, 23));
    assert_eq!((typed(controls, "llkLt"), &controls.cursor), (vec![Effect::Toggle], &Offset::new(12, -1)));
    assert_eq!((typed(controls, "ooohjt"), &controls.cursor), (vec![], &Offset::new(8, 3)));
}

#[test]
fn fit_finds_the_closest_zoom_that_shows_everything() {
    let controls = &mut Controls::new((80, 23));
    for (width, zoom) in [("40", 0), ("41", 1), ("81", 2), ("78*2^1000", 1001)] {
        controls.fit(Some(Rect::new(5.into(), 5.into(), width.parse().unwrap(), 3.into())));
        assert_eq!(controls.zoom, zoom, "{width}");
    }
}

#[test]
fn a_prompt_takes_every_key_until_it_is_answered() {
    let controls = &mut Controls::new((80, 24));
    assert_eq!(typed(controls, "g2^11\x080\n")[1..], [Effect::GoTo(1024.into())]);
    assert_eq!(typed(controls, "sq r.rle\n")[1..], [Effect::Save("q r.rle".into())]);
    assert_eq!(typed(controls, "g12\x1bn")[1..], [Effect::Step]);
    assert_eq!(typed(controls, "gsoon\n")[1..], []);
    assert!(controls.message.contains("not a whole number"));
}

#[test]
fn quitting_with_a_drawing_takes_a_yes() {
    let controls = &mut Controls::new((80, 24));
    assert_eq!(typed(controls, "qnqy"), [Effect::Stop, Effect::Stop, Effect::Quit]);
    assert_eq!(typed(controls, "\x03\x03"), [Effect::Stop, Effect::Abort]);
}

#[test]
fn pasted_text_is_never_keys() {
    let controls = &mut Controls::new((80, 24));
    assert_eq!(controls.hear(Event::Paste("x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!".into()), false), None);
    assert!(controls.message.contains("ignored") && controls.prompt.is_none());
    typed(controls, "s");
    controls.hear(Event::Paste("gun.rle\nqy".into()), false);
    assert_eq!(typed(controls, "\n"), [Effect::Save("gun.rle".into())]);
}
