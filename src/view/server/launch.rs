//! A page that leads a browser to the viewer. Any user can read a browser's command line, so the address, which holds
//! the token, must not be on it.

use std::io::{self, Write};

use tempfile::{Builder, TempPath};

/// Writes the page as a file that only this user can read, and that goes when it is dropped.
pub(crate) fn page_leading_to(url: &str) -> io::Result<TempPath> {
    let mut file = Builder::new().prefix("hashlife-view-").suffix(".html").tempfile()?;
    writeln!(
        file,
        r#"<!doctype html><meta charset="utf-8"><title>hashlife</title>
<meta http-equiv="refresh" content="0; url={url}"><a href="{url}">Open the viewer</a>"#
    )?;
    Ok(file.into_temp_path())
}
