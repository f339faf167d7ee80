//! One font, for shaping and for embedding.

use std::{
    borrow::Cow,
    sync::{Arc, LazyLock},
};

use krilla::text::Font;
use rustybuzz::Face;

pub static REGULAR: LazyLock<Typeface> = LazyLock::new(|| built_in(dejavu::sans::regular()));
pub static BOLD: LazyLock<Typeface> = LazyLock::new(|| built_in(dejavu::sans::bold()));

pub struct Typeface {
    file: Arc<Cow<'static, [u8]>>,
    /// Its place in a file that has several.
    index: u32,
    pub font: Font,
}

impl Typeface {
    pub fn new(file: Cow<'static, [u8]>, index: u32) -> Option<Self> {
        Face::from_slice(&file, index)?;
        let file = Arc::new(file);
        let shared: Arc<dyn AsRef<[u8]> + Send + Sync> = file.clone();
        Some(Self { font: Font::new(shared.into(), index)?, file, index })
    }

    pub fn shaper(&self) -> Face<'_> {
        Face::from_slice(&self.file, self.index).expect("it was read before")
    }
}

fn built_in(file: &'static [u8]) -> Typeface {
    Typeface::new(file.into(), 0).expect("the font is built in")
}
