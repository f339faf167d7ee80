//! Turns the words of a permit into a PDF. It knows no database, no permit rule and no language:
//! the caller gives every word. Internal to Lasthop.
//!
//! `layout` places the `content` on pages with the help of `lettering` and `qr`, and `pdf` writes
//! those pages out.

mod content;
mod fonts;
mod layout;
mod lettering;
mod pdf;
mod qr;
mod typeface;

pub use content::{Content, Phrase};
pub use fonts::Fonts;

/// The same content and fonts give the same bytes. It takes long enough to need a thread that may block.
pub fn render(content: &Content, fonts: &Fonts) -> anyhow::Result<Vec<u8>> {
    let further = fonts.needed_for(&content.all_words());
    pdf::write(content, &layout::arrange(content, lettering::Lettering::new(&further))?)
}
