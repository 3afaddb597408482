//! The page's files, which are part of the program.

use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};

macro_rules! files {
    ($($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!("../page/", $name)))),*]
    };
}

const FILES: &[(&str, &str)] = files![
    "api.js",
    "board.js",
    "camera.js",
    "commands.js",
    "controls.js",
    "cursor.js",
    "dialogs.css",
    "dialogs.js",
    "dom.js",
    "editor.js",
    "elements.css",
    "examples.js",
    "fields.js",
    "files.js",
    "follow.js",
    "icon.svg",
    "index.html",
    "layout.css",
    "legend.js",
    "main.js",
    "marks.js",
    "messages.js",
    "nearest.js",
    "numbers.js",
    "paint.js",
    "palette.js",
    "panel.css",
    "panel.js",
    "pointer.js",
    "recovery.js",
    "samples.js",
    "screens.css",
    "shapes.js",
    "state.js",
    "tiling.js",
    "thumbnail.js",
];

pub(super) fn asset(name: &str) -> Response {
    let Some(&(_, text)) = FILES.iter().find(|(known, _)| *known == name) else {
        return (StatusCode::NOT_FOUND, "The viewer has no such file.").into_response();
    };
    let media = match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/javascript; charset=utf-8",
    };
    ([(header::CONTENT_TYPE, media)], text).into_response()
}
