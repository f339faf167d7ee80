//! A QR code as rectangles, so that it prints sharply at any size.

use anyhow::{Context, Result};
use krilla::geom::Rect;
use qrcode::{Color, QrCode};

/// The dark parts. A scanner needs four modules of blank paper around them.
pub fn rectangles(url: &str, left: f32, top: f32, side: f32) -> Result<Vec<Rect>> {
    let code = QrCode::new(url).ok().context("public_url is too long for a QR code")?;
    let module = side / code.width() as f32;
    let offset = |index: usize| index as f32 * module;
    let colors = code.to_colors().into_iter().enumerate();
    let dark = colors.filter(|(_, color)| *color == Color::Dark).filter_map(|(index, _)| {
        let (column, row) = (index % code.width(), index / code.width());
        Rect::from_xywh(left + offset(column), top + offset(row), module, module)
    });
    Ok(dark.collect())
}
