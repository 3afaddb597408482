//! What the page can fetch. A failure is answered with its cause, in plain text.

use std::time::{Duration, Instant};

use axum::body::Bytes;
use axum::extract::rejection::BytesRejection;
use axum::extract::{DefaultBodyLimit, Path, Query, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::assets::asset;
use super::frame::{FrameRequest, frame};
use super::nearest::nearest_cell;
use super::preview::Preview;
use crate::base::{Error, Integer, Offset, Rect};
use crate::pattern::Pattern;
use crate::pattern::format::Format;
use crate::view::model::action::{Action, Area};
use crate::view::model::handle::{Handle, Job, Pending, Reply};
use crate::view::model::opening::{Source, Upload};
use crate::view::model::recovery::{self, Entry};
use crate::view::model::status::{SLOW, SentStatus, explained};

const LARGEST_UPLOAD_MIB: usize = 64;
/// RLE is made in memory, and grows with the cells.
const MOST_CELLS_IN_RLE: u64 = 20_000_000;
/// How long a request for the status is kept waiting while nothing is going on.
const QUIET: Duration = Duration::from_secs(10);

struct Refusal(StatusCode, String);

type Answer<T> = Result<T, Refusal>;

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        (self.0, self.1).into_response()
    }
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        let code = if matches!(error, Error::Cancelled) { StatusCode::CONFLICT } else { StatusCode::BAD_REQUEST };
        Self(code, explained(&error))
    }
}

impl From<BytesRejection> for Refusal {
    fn from(rejection: BytesRejection) -> Self {
        let too_large = format!(
            "the page takes at most {LARGEST_UPLOAD_MIB} MiB; gzip the file, or name it when you start the viewer"
        );
        let code = rejection.status();
        Self(code, if code == StatusCode::PAYLOAD_TOO_LARGE { too_large } else { rejection.body_text() })
    }
}

type Body = Result<Bytes, BytesRejection>;

/// A number that was typed is refused in the words of its own parser, with no place in the JSON.
fn parsed<T: DeserializeOwned>(body: Body) -> Answer<T> {
    let value = serde_json::from_slice(&body?).and_then(serde_json::from_value);
    value.map_err(|error| Refusal(StatusCode::BAD_REQUEST, error.to_string()))
}

/// Does some work away from the thread that serves.
async fn aside<T: Send + 'static>(work: impl FnOnce() -> crate::Result<T> + Send + 'static) -> Answer<T> {
    let failed = |_| Refusal(StatusCode::INTERNAL_SERVER_ERROR, "the viewer failed at this".to_owned());
    Ok(tokio::task::spawn_blocking(work).await.map_err(failed)??)
}

async fn reply_of(pending: Pending) -> Answer<Json<Reply>> {
    aside(|| pending.wait()).await.map(Json)
}

#[derive(Deserialize)]
struct Known {
    version: u64,
}

/// The status, once it is newer than the page's or there may be progress to show.
async fn status(State(handle): State<Handle>, Query(known): Query<Known>) -> Json<SentStatus> {
    let (mut changes, asked) = (handle.shared.0.subscribe(), Instant::now());
    handle.shared.note(|status| status.last_asked = asked);
    while asked.elapsed() < QUIET {
        let has_changed = changes.wait_for(|status| status.version != known.version);
        if tokio::time::timeout(SLOW / 2, has_changed).await.is_ok() || handle.status().task.is_some() {
            break;
        }
    }
    Json(handle.status().to_send(handle.autosave.fault()))
}

async fn picture(State(handle): State<Handle>, body: Body) -> Answer<impl IntoResponse> {
    let (request, shown) = (parsed::<FrameRequest>(body)?, handle.status().shown.clone());
    Ok(([(header::CONTENT_ENCODING, "gzip")], aside(move || frame(&shown, &request)).await?))
}

async fn act(State(handle): State<Handle>, body: Body) -> Answer<Json<Reply>> {
    match handle.act(parsed::<Action>(body)?) {
        Some(pending) => reply_of(pending).await,
        None => Ok(Json::default()),
    }
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Role {
    #[default]
    Pattern,
    Rule,
    /// A rule file that came with a pattern.
    SuppliedRule,
}

#[derive(Deserialize)]
struct Named {
    name: String,
    #[serde(default)]
    role: Role,
}

async fn open(
    State(handle): State<Handle>,
    Query(Named { name, role }): Query<Named>,
    body: Body,
) -> Answer<Json<Reply>> {
    let file = Upload { name, bytes: body? };
    let job = match role {
        Role::Pattern => Job::Open(Source::File(file)),
        Role::Rule => Job::RuleFile(file),
        Role::SuppliedRule => Job::SupplyRule(file),
    };
    reply_of(handle.submit(job)).await
}

async fn paste(State(handle): State<Handle>, Query(middle): Query<Offset>, body: Body) -> Answer<Json<Reply>> {
    reply_of(handle.submit(Job::Paste(Upload { name: "Pasted text".to_owned(), bytes: body? }, middle))).await
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Written {
    Rle,
    Macrocell,
}

#[derive(Deserialize)]
struct Export {
    format: Written,
    /// Only these cells, and not all.
    area: Option<Area>,
    /// Whether it is for a file that the user keeps.
    is_download: bool,
}

fn written(pattern: &Pattern, format: Written) -> crate::Result<Vec<u8>> {
    let format = match format {
        Written::Rle if pattern.population() > MOST_CELLS_IN_RLE.into() => {
            return Err(Error::too_large("there are over 20 million cells, too many for RLE; download a macrocell"));
        }
        Written::Rle => Format::Rle,
        Written::Macrocell => Format::Macrocell,
    };
    let mut text = Vec::new();
    pattern.write(&mut text, format).map(|()| text)
}

async fn export(State(handle): State<Handle>, body: Body) -> Answer<Vec<u8>> {
    let (export, shown) = (parsed::<Export>(body)?, handle.status().shown.clone());
    aside(move || {
        let pattern =
            export.area.map_or_else(|| Ok(shown.scene.pattern.clone()), |area| shown.selected(&area.rect()))?;
        let text = written(&pattern, export.format)?;
        if export.is_download && pattern == shown.scene.pattern {
            handle.note_saved(&shown);
        }
        Ok(text)
    })
    .await
}

/// The last drawing as RLE, for the page to keep in case the server goes. It is empty if there is none, or it is large.
async fn drawing(State(handle): State<Handle>) -> Answer<Vec<u8>> {
    const MOST_CELLS: u64 = 100_000;
    let drawing = handle.status().drawing.clone();
    let small = move || drawing.filter(|drawing| drawing.population() <= MOST_CELLS.into());
    aside(move || small().map_or(Ok(Vec::new()), |drawing| written(&drawing, Written::Rle))).await
}

async fn left_over(State(handle): State<Handle>) -> Answer<Json<Vec<Entry>>> {
    aside(move || Ok(recovery::entries(&handle.autosave))).await.map(Json)
}

async fn preview(State(handle): State<Handle>, id: String) -> Answer<Json<Preview>> {
    aside(move || Preview::of(&recovery::find(&handle.autosave, &id)?.read(&handle.loading)?)).await.map(Json)
}

async fn discard(State(handle): State<Handle>, id: String) -> Answer<()> {
    aside(move || recovery::find(&handle.autosave, &id)?.discard()).await
}

async fn nearest(State(handle): State<Handle>, body: Body) -> Answer<Json<Option<Rect>>> {
    let (place, pattern) = (parsed::<Offset>(body)?, handle.scene().pattern);
    aside(move || Ok(nearest_cell(&pattern, &place).as_ref().map(Rect::of_cell))).await.map(Json)
}

/// The value of a coordinate as it was typed, such as `-2^100`.
async fn number(text: String) -> Answer<Json<Integer>> {
    Ok(Json(text.trim().parse()?))
}

#[derive(Serialize)]
struct Builtin {
    id: &'static str,
    description: String,
    preview: Preview,
}

async fn builtins() -> Answer<Json<Vec<Builtin>>> {
    let entry = |(id, text): (&'static str, &str)| {
        let pattern: Pattern = text.parse()?;
        Ok(Builtin { id, description: pattern.comments().join(" "), preview: Preview::of(&pattern)? })
    };
    aside(move || Pattern::builtins().map(entry).collect()).await.map(Json)
}

/// Each path starts with the token, which the [guard](super::access) has checked.
pub(crate) fn routes(handle: Handle) -> Router {
    Router::new()
        .route("/{token}", get(async |Path(token): Path<String>| Redirect::temporary(&format!("/{token}/"))))
        .route("/{token}/", get(async || asset("index.html")))
        .route("/{token}/{file}", get(async |Path((_, file)): Path<(String, String)>| asset(&file)))
        .route("/{token}/status", get(status))
        .route("/{token}/builtins", get(builtins))
        .route("/{token}/drawing", get(drawing))
        .route("/{token}/left-over", get(left_over))
        .route("/{token}/preview", post(preview))
        .route("/{token}/discard", post(discard))
        .route("/{token}/nearest", post(nearest))
        .route("/{token}/frame", post(picture))
        .route("/{token}/act", post(act))
        .route("/{token}/open", post(open))
        .route("/{token}/paste", post(paste))
        .route("/{token}/export", post(export))
        .route("/{token}/number", post(number))
        .layer(DefaultBodyLimit::max(LARGEST_UPLOAD_MIB << 20))
        .with_state(handle)
}
