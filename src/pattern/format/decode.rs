//! A file as text, however it was compressed or encoded.

use std::io::{self, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::read::MultiGzDecoder;

use crate::base::{Error, Result};

/// How other packed files start, what they are, and what opens them.
const ARCHIVES: [(&[u8], &str, &str); 5] = [
    (b"PK\x03\x04", "a zip file", "unzip"),
    (b"7z\xbc\xaf", "a 7-Zip file", "extract"),
    (b"\xfd7zX", "an xz file", "decompress"),
    (b"\x28\xb5\x2f\xfd", "a Zstandard file", "decompress"),
    (b"BZh9", "a bzip2 file", "decompress"),
];

pub(crate) struct Text<'a> {
    pub reader: Box<dyn Read + 'a>,
    pub is_gzipped: bool,
}

impl<'a> Text<'a> {
    pub fn new(mut source: impl Read + 'a) -> Result<Self> {
        let mut magic = Vec::new();
        source.by_ref().take(4).read_to_end(&mut magic)?;
        if let Some((_, kind, verb)) = ARCHIVES.iter().find(|(start, ..)| magic.starts_with(start)) {
            return Err(Error::invalid(format!("this is {kind}; {verb} it first, since only gzip is read here")));
        }
        let is_gzipped = magic.starts_with(&[0x1f, 0x8b]);
        let source = io::Cursor::new(magic).chain(source);
        let bytes: Box<dyn Read + 'a> =
            if is_gzipped { Box::new(MultiGzDecoder::new(source)) } else { Box::new(source) };
        let reader = Box::new(DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes));
        Ok(Self { reader, is_gzipped })
    }
}
