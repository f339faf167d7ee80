//! The form that carries a file. The request is always read to its end, or the browser would show a
//! broken connection in place of our answer.

use axum::extract::{Multipart, multipart::MultipartError};

use crate::model::document::{Format, LARGEST_FILE, LONGEST_TEXT};

/// A character takes at most four bytes, and a line break two.
const LARGEST_TEXT: usize = 4 * LONGEST_TEXT;

#[derive(Default)]
pub struct Upload {
    pub kind: String,
    pub text: String,
    /// `true`, or `first` from a page on which there was nothing to replace yet.
    pub adds: String,
    pub file: Vec<u8>,
    /// Whether a file was sent, even if its bytes were not kept.
    pub has_file: bool,
    /// A file was chosen, and has no bytes.
    is_file_empty: bool,
}

impl Upload {
    /// Keeps at most one byte over each field's limit, which is enough to refuse the field.
    pub async fn read(
        &mut self,
        mut form: Multipart,
        keeps_the_file: bool,
    ) -> Result<(), MultipartError> {
        while let Some(mut field) = form.next_field().await? {
            let name = field.name().unwrap_or_default().to_owned();
            let is_named = field.file_name().is_some_and(|name| !name.is_empty());
            let most = match (name.as_str(), keeps_the_file) {
                ("file", true) => LARGEST_FILE + 1,
                ("file", false) => 1,
                _ => LARGEST_TEXT + 1,
            };
            // A growing buffer would leave copies behind. Capacity that is never filled takes no
            // memory.
            let mut bytes = Vec::with_capacity(most);
            while let Some(chunk) = field.chunk().await? {
                bytes.extend_from_slice(&chunk[..chunk.len().min(most - bytes.len())]);
                self.has_file |= name == "file" && !bytes.is_empty();
            }
            match name.as_str() {
                "kind" => self.kind = String::from_utf8_lossy(&bytes).into(),
                "text" => self.text = String::from_utf8_lossy(&bytes).replace("\r\n", "\n"),
                "adds" => self.adds = String::from_utf8_lossy(&bytes).into(),
                "file" => (self.is_file_empty, self.file) = (is_named && bytes.is_empty(), bytes),
                _ => {}
            }
        }
        Ok(())
    }

    pub fn fault(&self, needs_file: bool) -> Option<&'static str> {
        let faults = [
            (self.file.len() > LARGEST_FILE, "upload.too-large"),
            (self.text.chars().count() > LONGEST_TEXT, "upload.too-long"),
            (self.is_file_empty, "upload.empty"),
            (self.has_file && Format::of(&self.file).is_none(), "upload.wrong-format"),
            (!self.has_file && (needs_file || self.text.trim().is_empty()), "upload.nothing"),
        ];
        faults.into_iter().find_map(|(holds, message)| holds.then_some(message))
    }
}
