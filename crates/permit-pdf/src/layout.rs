//! Where each part of a permit goes on A4 pages. Lengths are in points, from the top left.

use anyhow::Result;
use krilla::geom::Rect;

use super::{
    content::{Content, Phrase},
    lettering::{Lettering, Line, REPLACEMENT, Style},
    qr,
};

pub const PAGE_WIDTH: f32 = 595.28;
pub const PAGE_HEIGHT: f32 = 841.89;
const MARGIN: f32 = 56.0;
const WIDTH: f32 = PAGE_WIDTH - 2.0 * MARGIN;
const BOTTOM: f32 = PAGE_HEIGHT - 76.0;
const LABEL_WIDTH: f32 = 140.0;
const QR_SIDE: f32 = 92.0;
const AROUND_QR: f32 = 18.0;
const SMALLEST_URL: f32 = 7.0;

// The colours of the pages' stylesheet.
const INK: [u8; 3] = [0x14, 0x18, 0x1c];
const QUIET: [u8; 3] = [0x4d, 0x56, 0x5e];
const RULE: [u8; 3] = [0xc3, 0xc8, 0xcd];
const BRAND: [u8; 3] = [0x17, 0x3f, 0x63];

const TOWN: Style = Style { is_bold: true, size: 15.0, color: BRAND };
const CAPTION: Style = Style { is_bold: false, size: 13.0, color: QUIET };
const TITLE: Style = Style { is_bold: true, size: 24.0, color: INK };
const HEADING: Style = Style { is_bold: true, size: 12.5, color: BRAND };
const BODY: Style = Style { is_bold: false, size: 10.0, color: INK };
const LABEL: Style = Style { color: QUIET, ..BODY };
const SMALL: Style = Style { size: 8.0, ..LABEL };

/// What a screen reader takes a block for.
pub enum Role {
    Title,
    Heading,
    Paragraph,
    Figure { description: String },
    Decoration,
}

pub enum Mark {
    Text { left: f32, baseline: f32, line: Line, style: Style },
    Area { rectangles: Vec<Rect>, color: [u8; 3] },
}

pub struct Layout<'a> {
    lettering: Lettering<'a>,
    /// In reading order. A block may go on over several pages.
    pub blocks: Vec<Role>,
    /// Each mark with the index of its block.
    pub pages: Vec<Vec<(usize, Mark)>>,
    cursor: Cursor,
    has_missing_glyph: bool,
}

#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
struct Cursor {
    page: usize,
    y: f32,
}

pub fn arrange<'a>(content: &Content, lettering: Lettering<'a>) -> Result<Layout<'a>> {
    let (blocks, pages, cursor) = (Vec::new(), Vec::new(), Cursor { page: 0, y: MARGIN });
    let mut layout = Layout { lettering, blocks, pages, cursor, has_missing_glyph: false };
    layout.letterhead(content);
    layout.facts(content);
    // Before the conditions, so that it is on the first page however long they are.
    layout.check(content)?;
    layout.sections(content);
    layout.footers(content);
    Ok(layout)
}

impl Layout<'_> {
    fn letterhead(&mut self, content: &Content) {
        self.write(Role::Paragraph, &content.town, TOWN);
        self.skip(6.0);
        self.rule(3.0, BRAND);
        self.skip(26.0);
        self.write(Role::Paragraph, &content.say(Phrase::Caption), CAPTION);
        self.write(Role::Title, &content.title, TITLE);
        self.skip(6.0);
        self.write(Role::Paragraph, &content.say(Phrase::Grant), BODY);
        self.skip(16.0);
    }

    fn facts(&mut self, content: &Content) {
        self.rule(0.5, RULE);
        for (label, fact) in &content.facts {
            self.skip(5.5);
            self.keep_together(BODY.line_height());
            let top = self.cursor;
            self.write_in(Role::Paragraph, label, LABEL, 0.0, LABEL_WIDTH - 10.0);
            let below_label = std::mem::replace(&mut self.cursor, top);
            self.write_in(Role::Paragraph, fact, BODY, LABEL_WIDTH, WIDTH - LABEL_WIDTH);
            self.go_below(below_label);
            self.skip(5.5);
            self.rule(0.5, RULE);
        }
    }

    fn check(&mut self, content: &Content) -> Result<()> {
        self.skip(AROUND_QR);
        self.keep_together(QR_SIDE);
        let (top, url) = (self.cursor, &content.validity_url);
        let rectangles = qr::rectangles(url, MARGIN, top.y, QR_SIDE)?;
        self.blocks.push(Role::Figure { description: content.say(Phrase::QrCode) });
        self.add(Mark::Area { rectangles, color: [0; 3] });

        let (indent, width) = (LABEL_WIDTH, WIDTH - LABEL_WIDTH);
        self.skip(8.0);
        self.write_in(Role::Heading, &content.say(Phrase::CheckHeading), HEADING, indent, width);
        self.skip(3.0);
        self.write_in(Role::Paragraph, &content.say(Phrase::HowToCheck), BODY, indent, width);
        self.skip(6.0);
        // On one line if it can be, since a broken address is easily mistyped.
        let fitting = BODY.size * (width - 1.0) / self.lettering.width_of(url, BODY);
        let style = Style { size: fitting.clamp(SMALLEST_URL, BODY.size), color: BRAND, ..BODY };
        self.write_in(Role::Paragraph, url, style, indent, width);
        self.go_below(Cursor { y: top.y + QR_SIDE, ..top });
        self.skip(AROUND_QR);
        self.rule(0.5, RULE);
        Ok(())
    }

    fn sections(&mut self, content: &Content) {
        let conditions = match content.conditions.as_str() {
            "" => content.say(Phrase::NoConditions),
            conditions => conditions.to_owned(),
        };
        let conditions = (content.say(Phrase::ConditionsHeading), conditions);
        for (heading, text) in [&conditions].into_iter().chain(&content.annex) {
            self.skip(20.0);
            self.keep_together(HEADING.line_height() + 3.0 * BODY.line_height());
            self.write(Role::Heading, heading, HEADING);
            self.skip(5.0);
            self.write(Role::Paragraph, text, BODY);
        }
        if self.has_missing_glyph {
            self.skip(12.0);
            let note = content.say(Phrase::MissingGlyphs { sign: REPLACEMENT });
            self.write(Role::Paragraph, &note, SMALL);
        }
    }

    fn footers(&mut self, content: &Content) {
        let pages = self.pages.len();
        for page in 0..pages {
            self.cursor = Cursor { page, y: BOTTOM + 18.0 };
            self.rule(0.5, RULE);
            let number = content.say(Phrase::PageNumber { page: page + 1, pages });
            let number_at = WIDTH - self.lettering.width_of(&number, SMALL);
            for (text, indent) in [(content.say(Phrase::Caption), 0.0), (number, number_at)] {
                let line = self.lettering.wrap(&text, SMALL, WIDTH).swap_remove(0);
                let (left, baseline) = (MARGIN + indent, self.cursor.y + 14.0);
                self.add(Mark::Text { left, baseline, line, style: SMALL });
            }
        }
    }

    fn write(&mut self, role: Role, text: &str, style: Style) {
        self.write_in(role, text, style, 0.0, WIDTH);
    }

    fn write_in(&mut self, role: Role, text: &str, style: Style, indent: f32, width: f32) {
        self.blocks.push(role);
        for line in self.lettering.wrap(text, style, width) {
            self.keep_together(style.line_height());
            self.has_missing_glyph |= line.has_missing_glyph;
            let (left, baseline) = (MARGIN + indent, self.cursor.y + style.size * 1.05);
            self.add(Mark::Text { left, baseline, line, style });
            self.skip(style.line_height());
        }
    }

    fn rule(&mut self, thickness: f32, color: [u8; 3]) {
        let rectangles = Vec::from_iter(Rect::from_xywh(MARGIN, self.cursor.y, WIDTH, thickness));
        self.blocks.push(Role::Decoration);
        self.add(Mark::Area { rectangles, color });
        self.skip(thickness);
    }

    /// Adds the mark to the latest block.
    fn add(&mut self, mark: Mark) {
        self.pages.resize_with(self.pages.len().max(self.cursor.page + 1), Vec::new);
        self.pages[self.cursor.page].push((self.blocks.len() - 1, mark));
    }

    fn skip(&mut self, height: f32) {
        self.cursor.y += height;
    }

    fn keep_together(&mut self, height: f32) {
        if self.cursor.y + height > BOTTOM {
            self.cursor = Cursor { page: self.cursor.page + 1, y: MARGIN };
        }
    }

    /// Moves the cursor to the end of the longer of two columns.
    fn go_below(&mut self, other: Cursor) {
        if other > self.cursor {
            self.cursor = other;
        }
    }
}
