//! Turns the words of a permit into a PDF. It knows no database, no permit rule and no language:
//! the caller gives every word. Internal to Lasthop.
//!
//! `layout` places the `content` on pages with the help of `lettering` and `qr`, and `pdf` writes
//! those pages out.

mod content;
mod layout;
mod lettering;
mod pdf;
mod qr;

pub use content::{Content, Phrase};

/// The same content gives the same bytes. It takes long enough to need a thread that may block.
pub fn render(content: &Content) -> anyhow::Result<Vec<u8>> {
    pdf::write(content, &layout::arrange(content)?)
}
