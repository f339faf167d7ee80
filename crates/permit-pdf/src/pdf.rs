//! A layout as a tagged PDF. It uses no time and nothing random, so the bytes never vary.

use std::num::NonZeroU16;

use anyhow::{Result, anyhow};
use krilla::{
    Document,
    color::rgb,
    geom::{PathBuilder, Point},
    metadata::Metadata,
    page::PageSettings,
    paint::Fill,
    surface::Surface,
    tagging::{Artifact, ContentTag, SpanTag, Tag, TagGroup, TagTree},
};

use super::{
    content::{Content, Phrase},
    layout::{Layout, Mark, PAGE_HEIGHT, PAGE_WIDTH, Role},
};

pub fn write(content: &Content, layout: &Layout) -> Result<Vec<u8>> {
    let mut document = Document::new();
    let mut groups = Vec::from_iter(layout.blocks.iter().map(group_for));
    let a4 = PageSettings::from_wh(PAGE_WIDTH, PAGE_HEIGHT).expect("both are positive");
    for marks in &layout.pages {
        let mut page = document.start_page_with(a4.clone());
        let mut surface = page.surface();
        for (block, mark) in marks {
            match (&mut groups[*block], mark) {
                (None, _) => _ = surface.start_tagged(ContentTag::Artifact(Artifact::default())),
                (Some(group), Mark::Area { .. }) => {
                    group.push(surface.start_tagged(ContentTag::Other));
                }
                (Some(group), Mark::Text { .. }) => {
                    group.push(surface.start_tagged(ContentTag::Span(SpanTag::empty())));
                }
            }
            draw(&mut surface, mark);
            surface.end_tagged();
        }
    }

    let language = content.language.clone();
    let mut tree = TagTree::new().with_lang(Some(language.clone()));
    groups.into_iter().flatten().for_each(|group| tree.push(group));
    document.set_tag_tree(tree);
    let title = format!("{}: {}", content.say(Phrase::Caption), content.title);
    let metadata = Metadata::new().title(title).authors(vec![content.town.clone()]);
    document.set_metadata(metadata.language(language));
    document.finish().map_err(|error| anyhow!("cannot write {}: {error:?}", content.reference))
}

fn group_for(role: &Role) -> Option<TagGroup> {
    let heading = |depth| TagGroup::new(Tag::Hn(NonZeroU16::MIN.saturating_add(depth), None));
    Some(match role {
        Role::Title => heading(0),
        Role::Heading => heading(1),
        Role::Paragraph => TagGroup::new(Tag::P),
        Role::Figure { description } => TagGroup::new(Tag::Figure(Some(description.clone()))),
        Role::Decoration => return None,
    })
}

fn draw(surface: &mut Surface, mark: &Mark) {
    let fill = |[red, green, blue]: [u8; 3]| {
        Some(Fill { paint: rgb::Color::new(red, green, blue).into(), ..Fill::default() })
    };
    match mark {
        Mark::Text { left, baseline, line, style } => {
            surface.set_fill(fill(style.color));
            let mut start = Point::from_xy(*left, *baseline);
            for run in &line.runs {
                surface.draw_glyphs(
                    start,
                    &run.glyphs,
                    run.font.clone(),
                    &line.text,
                    style.size,
                    false,
                );
                start.x += style.width_of_run(run);
            }
        }
        Mark::Area { rectangles, color } => {
            // One path, or a viewer would show seams between the modules of the QR code.
            let mut path = PathBuilder::new();
            rectangles.iter().for_each(|rectangle| path.push_rect(*rectangle));
            surface.set_fill(fill(*color));
            if let Some(path) = path.finish() {
                surface.draw_path(&path);
            }
        }
    }
}
