//! What each key does.

use std::time::Duration;

use crossterm::event::KeyCode;
use hashlife::Rect;

use super::state::*;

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

#[test]
fn nothing_drops_a_drawing_unasked() {
    for (keys, effect) in
        [("q", Effect::Quit), ("r", Effect::Run(Job::Reset)), ("g4\n", Effect::Run(Job::GoTo(4.into())))]
    {
        let viewer = &mut Viewer::new((80, 24));
        viewer.drawing = Some(Drawing { generation: Some(5.into()) });
        assert!(!typed(viewer, &format!("{keys}n{keys}\n{keys}")).contains(&effect));
        assert_eq!(typed(viewer, "y"), [effect]);
        assert_eq!(typed(viewer, "g5\n")[1..], [Effect::Run(Job::GoTo(5.into()))]);
    }
    let viewer = &mut Viewer::new((80, 24));
    typed(viewer, "t");
    assert_eq!([viewer.press_ctrl_c(), viewer.press_ctrl_c()], [Some(Effect::Interrupt), Some(Effect::Abort)]);
}

#[test]
fn pasted_text_is_never_keys() {
    let viewer = &mut Viewer::new((80, 24));
    viewer.paste("x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!");
    assert!(viewer.message.contains("ignored") && viewer.prompt.is_none() && viewer.drawing.is_none());
    typed(viewer, "s");
    viewer.paste("gun.rle\nqy");
    assert_eq!(typed(viewer, "\n"), [Effect::Save("gun.rle".into())]);
    viewer.ask(Effect::Quit);
    viewer.paste("y");
    assert!(viewer.prompt.is_some());
}
