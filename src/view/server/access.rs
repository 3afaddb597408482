//! Who may talk to the server.
//!
//! Other users of the machine lack the token. Other sites in the browser lack it too, and are also told by their
//! origin, or by their host name if they have pointed that at this machine.

use std::io;
use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::header::{self, HeaderName};
use axum::http::uri::Authority;
use axum::http::{HeaderValue, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use constant_time_eq::constant_time_eq;

/// Any port will do, since a tunnel may have another.
const OWN_HOSTS: [&str; 3] = ["127.0.0.1", "localhost", "[::1]"];

const POLICY: &str = "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";
const PRECAUTIONS: [(HeaderName, &str); 4] = [
    (header::CACHE_CONTROL, "no-store"),
    (header::CONTENT_SECURITY_POLICY, POLICY),
    // Under `no-referrer`, some browsers give the page's own origin as null.
    (header::REFERRER_POLICY, "same-origin"),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
];

/// The first part of every path.
#[derive(Clone)]
pub(super) struct Token(pub Arc<str>);

impl Token {
    pub fn random() -> io::Result<Self> {
        let mut bytes = [0; 16];
        getrandom::fill(&mut bytes).map_err(io::Error::other)?;
        Ok(Self(format!("{:032x}", u128::from_le_bytes(bytes)).into()))
    }

    fn check(&self, request: &Request) -> Result<(), &'static str> {
        let host = request.headers().get(header::HOST).and_then(|host| host.to_str().ok()).unwrap_or_default();
        let is_own = |host: Authority| OWN_HOSTS.iter().any(|own| own.eq_ignore_ascii_case(host.host()));
        if !host.parse().is_ok_and(is_own) {
            return Err("This viewer answers only to the names 127.0.0.1 and localhost.");
        }
        if request.headers().get(header::ORIGIN).is_some_and(|origin| *origin != format!("http://{host}")) {
            return Err("This viewer answers only its own page.");
        }
        let token = request.uri().path().split('/').nth(1).unwrap_or_default();
        match constant_time_eq(token.as_bytes(), self.0.as_bytes()) {
            true => Ok(()),
            false => Err("This address lacks the viewer's token. Open the whole address that the viewer printed."),
        }
    }
}

pub(super) async fn guard(State(token): State<Token>, request: Request, next: Next) -> Response {
    let mut response = match token.check(&request) {
        Ok(()) => next.run(request).await,
        Err(reason) => (StatusCode::FORBIDDEN, reason).into_response(),
    };
    response.headers_mut().extend(PRECAUTIONS.map(|(name, value)| (name, HeaderValue::from_static(value))));
    response
}
