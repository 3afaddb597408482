//! The listener and its thread.

mod access;
mod assets;
mod frame;
pub(crate) mod launch;
mod nearest;
mod next_step;
mod preview;
mod routes;
#[cfg(test)]
pub(crate) mod tests;

use std::net::{Ipv4Addr, TcpListener};
use std::thread::JoinHandle;
use std::{io, thread};

use axum::serve::ListenerExt;
use tokio::sync::oneshot;

use super::model::handle::Handle;
use access::{Token, guard};
use routes::routes;

pub(super) struct Server {
    pub url: String,
    /// The server runs until the sender is dropped.
    running: Option<(oneshot::Sender<()>, JoinHandle<()>)>,
}

impl Server {
    pub fn start(port: u16, handle: Handle) -> io::Result<Self> {
        let (listener, token) = (TcpListener::bind((Ipv4Addr::LOCALHOST, port))?, Token::random()?);
        let url = format!("http://{}/{}/", listener.local_addr()?, token.0);
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        listener.set_nonblocking(true)?;
        let listener = {
            let _context = runtime.enter();
            tokio::net::TcpListener::from_std(listener)?.tap_io(|stream| drop(stream.set_nodelay(true)))
        };
        let app = routes(handle).layer(axum::middleware::from_fn_with_state(token, guard));
        let (alive, stopped) = oneshot::channel();
        let thread = thread::Builder::new().name("hashlife server".into()).spawn(move || {
            runtime.spawn(axum::serve(listener, app).into_future());
            let _ = runtime.block_on(stopped);
            runtime.shutdown_background();
        })?;
        Ok(Self { url, running: Some((alive, thread)) })
    }
}

impl Drop for Server {
    /// Closes the port and every connection.
    fn drop(&mut self) {
        if let Some((alive, thread)) = self.running.take() {
            drop(alive);
            let _ = thread.join();
        }
    }
}
