//! From text to lines of glyphs. Lengths are in points.

use std::ops::Range;

use krilla::text::{Font, GlyphId, KrillaGlyph};
use rustybuzz::{Direction, Face, Feature, UnicodeBuffer, ttf_parser::Tag};
use unicode_bidi::{BidiClass, Level, ParagraphBidiInfo, bidi_class};

use crate::typeface::{BOLD, REGULAR, Typeface};

/// Drawn for a character that no font has. The text beneath it stays as it was written.
pub const REPLACEMENT: char = char::REPLACEMENT_CHARACTER;

#[derive(Clone, Copy)]
pub struct Style {
    pub is_bold: bool,
    pub size: f32,
    pub color: [u8; 3],
}

#[derive(Default)]
pub struct Line {
    pub text: String,
    /// From left to right.
    pub runs: Vec<Run>,
    pub has_missing_glyph: bool,
}

/// It has one font, and one direction of writing.
pub struct Run {
    pub font: Font,
    pub glyphs: Vec<KrillaGlyph>,
}

/// The faces of one permit.
pub struct Lettering<'a> {
    regular: Shaper<'a>,
    bold: Shaper<'a>,
    further: Vec<Shaper<'a>>,
}

struct Shaper<'a> {
    shaper: Face<'a>,
    font: &'a Font,
}

impl<'a> Lettering<'a> {
    pub fn new(further: &'a [Typeface]) -> Self {
        let shaper =
            |typeface: &'a Typeface| Shaper { shaper: typeface.shaper(), font: &typeface.font };
        Self {
            regular: shaper(&REGULAR),
            bold: shaper(&BOLD),
            further: further.iter().map(shaper).collect(),
        }
    }

    pub fn width_of(&self, text: &str, style: Style) -> f32 {
        self.set(text, style, Level::ltr()).runs.iter().map(|run| style.width_of_run(run)).sum()
    }

    /// Keeps the writer's line breaks, and adds those that `width` needs.
    pub fn wrap(&self, text: &str, style: Style, width: f32) -> Vec<Line> {
        let (text, mut lines) = (text.replace("\r\n", "\n"), Vec::new());
        for paragraph in text.split(['\n', '\r', '\u{2028}', '\u{2029}']) {
            let paragraph = paragraph.replace(char::is_control, " ");
            let direction = ParagraphBidiInfo::new(&paragraph, None).paragraph_level;
            let unbroken = self.set(paragraph.trim_end(), style, direction);
            let parts = breaks(&unbroken, width / style.size);
            lines.extend(parts.into_iter().map(|part| self.set(part, style, direction)));
        }
        lines
    }

    fn set(&self, text: &str, style: Style, direction: Level) -> Line {
        let mut line = Line { text: text.to_owned(), ..Line::default() };
        if !text.is_empty() {
            let (levels, runs) =
                ParagraphBidiInfo::new(text, Some(direction)).visual_runs(0..text.len());
            for run in runs {
                let (level, mut pieces) = (levels[run.start], self.by_font(text, run, style));
                if level.is_rtl() {
                    pieces.reverse();
                }
                pieces.into_iter().for_each(|(face, piece)| face.add_run(&mut line, level, piece));
            }
        }
        line
    }

    /// An accent or a joiner stays with its letter, and a script with the font that it began in.
    fn by_font(
        &self,
        text: &str,
        run: Range<usize>,
        style: Style,
    ) -> Vec<(&Shaper<'a>, Range<usize>)> {
        let usual = if style.is_bold { &self.bold } else { &self.regular };
        let mut pieces: Vec<(&Shaper, Range<usize>)> = Vec::new();
        for (at, c) in text[run.clone()].char_indices() {
            let (start, last) = (run.start + at, pieces.last().map(|(face, _)| *face));
            let is_attached = matches!(bidi_class(c), BidiClass::NSM | BidiClass::BN);
            let preferred = last.filter(|_| is_attached).into_iter().chain([usual]).chain(last);
            let mut faces = preferred.chain([&self.regular]).chain(&self.further);
            let face = match faces.find(|face| face.shaper.glyph_index(c).is_some()) {
                _ if bidi_class(c) == BidiClass::BN => last.unwrap_or(usual),
                face => face.unwrap_or(usual),
            };
            match pieces.last_mut() {
                Some((last, piece)) if std::ptr::eq(*last, face) => {
                    piece.end = start + c.len_utf8()
                }
                _ => pieces.push((face, start..start + c.len_utf8())),
            }
        }
        pieces
    }
}

impl Shaper<'_> {
    fn add_run(&self, line: &mut Line, level: Level, run: Range<usize>) {
        let mut buffer = UnicodeBuffer::new();
        buffer.push_str(&line.text[run.clone()]);
        buffer.set_direction(if level.is_rtl() {
            Direction::RightToLeft
        } else {
            Direction::LeftToRight
        });
        // Some readers cannot search for a word that has a ligature.
        let no_ligatures = Feature::new(Tag::from_bytes(b"liga"), 0, ..);
        let shaped = rustybuzz::shape(&self.shaper, &[no_ligatures], buffer);

        let start_of = |cluster: u32| run.start + cluster as usize;
        let mut starts = Vec::from_iter(shaped.glyph_infos().iter().map(|it| start_of(it.cluster)));
        starts.sort_unstable();
        let ems = |units: i32| units as f32 / self.font.units_per_em();
        let mut glyphs = Vec::new();
        for (info, position) in shaped.glyph_infos().iter().zip(shaped.glyph_positions()) {
            let start = start_of(info.cluster);
            let end = starts.get(starts.partition_point(|&other| other <= start));
            let (mut id, mut advance) = (info.glyph_id, position.x_advance);
            if id == 0 {
                let replacement = self.shaper.glyph_index(REPLACEMENT).unwrap_or_default();
                let width = self.shaper.glyph_hor_advance(replacement).unwrap_or_default();
                (id, advance, line.has_missing_glyph) = (replacement.0.into(), width.into(), true);
            }
            glyphs.push(KrillaGlyph {
                glyph_id: GlyphId::new(id),
                text_range: start..*end.unwrap_or(&run.end),
                x_advance: ems(advance),
                x_offset: ems(position.x_offset),
                y_offset: ems(position.y_offset),
                y_advance: 0.0,
                location: None,
            });
        }
        line.runs.push(Run { font: self.font.clone(), glyphs });
    }
}

impl Style {
    pub fn line_height(self) -> f32 {
        self.size * 1.42
    }

    pub fn width_of_run(self, run: &Run) -> f32 {
        run.glyphs.iter().map(|glyph| glyph.x_advance).sum::<f32>() * self.size
    }
}

/// Breaks after a space if there is one, and else inside the word, but never between a letter and
/// its accent.
fn breaks(Line { text, runs, .. }: &Line, most_ems: f32) -> Vec<&str> {
    let mut glyphs = Vec::from_iter(runs.iter().flat_map(|run| &run.glyphs));
    glyphs.sort_by_key(|glyph| glyph.text_range.start);
    let (mut parts, mut line_start, mut word_start) = (Vec::new(), 0, 0);
    let (mut line_ems, mut word_ems) = (0.0, 0.0);
    for cluster in glyphs.chunk_by(|one, next| one.text_range == next.text_range) {
        let range = cluster[0].text_range.clone();
        let ems: f32 = cluster.iter().map(|glyph| glyph.x_advance).sum();
        if &text[range.clone()] == " " {
            (word_start, word_ems, line_ems) = (range.end, 0.0, line_ems + ems);
            continue;
        }
        while line_ems + ems > most_ems && line_start < range.start {
            if word_start == line_start {
                (word_start, word_ems) = (range.start, 0.0);
            }
            parts.push(text[line_start..word_start].trim_end());
            (line_start, line_ems) = (word_start, word_ems);
        }
        (line_ems, word_ems) = (line_ems + ems, word_ems + ems);
    }
    parts.push(&text[line_start..]);
    parts
}

#[cfg(test)]
mod tests {
    use super::*;

    const STYLE: Style = Style { is_bold: false, size: 10.0, color: [0; 3] };

    fn wrapped(text: &str, as_wide_as: &str) -> Vec<String> {
        let lettering = Lettering::new(&[]);
        let lines = lettering.wrap(text, STYLE, lettering.width_of(as_wide_as, STYLE) + 0.1);
        lines.into_iter().map(|line| line.text).collect()
    }

    #[test]
    fn lines_break_at_spaces_and_where_the_writer_broke_them() {
        let lines = wrapped("11 22 33\r\n\n\t44\u{2028}55", "00 00");
        assert_eq!(lines, ["11 22", "33", "", " 44", "55"]);
    }

    #[test]
    fn a_word_that_is_too_long_breaks_between_whole_letters() {
        assert_eq!(wrapped("1 2222222 3", "000"), ["1", "222", "222", "2 3"]);
        assert_eq!(wrapped(&"q\u{301}".repeat(3), "qq"), ["q\u{301}q\u{301}", "q\u{301}"]);
    }

    #[test]
    fn hebrew_runs_from_right_to_left_between_words_that_do_not() {
        let line = Lettering::new(&[]).wrap("a אב c", STYLE, 100.0).remove(0);
        let letter = |glyph: &KrillaGlyph| &line.text[glyph.text_range.clone()];
        assert_eq!(
            String::from_iter(line.runs.iter().flat_map(|run| &run.glyphs).map(letter)),
            "a בא c"
        );
        assert!(!line.has_missing_glyph);
    }
}
