//! Words for people, as Fluent messages.

use anyhow::{Result, anyhow};
pub use fluent_bundle::FluentArgs as Variables;
use fluent_bundle::{FluentResource, concurrent::FluentBundle};

/// A bundle for each file, so that a later file can replace one attribute and keep the others.
#[derive(Default)]
pub struct Wording(Vec<FluentBundle<FluentResource>>);

impl Wording {
    /// Adds an English `.ftl` file, whose texts come before those of earlier files.
    pub fn add(&mut self, file: &str, text: &str) -> Result<()> {
        let resource = FluentResource::try_new(text.to_owned()).map_err(|(_, errors)| {
            let line =
                text.bytes().take(errors[0].pos.start).filter(|&byte| byte == b'\n').count() + 1;
            anyhow!("{file}, line {line}: {}", errors[0])
        })?;
        let mut bundle = FluentBundle::new_concurrent(vec!["en".parse().expect("a language tag")]);
        // The invisible direction marks would end up in subjects, and in references that people copy.
        bundle.set_use_isolating(false);
        bundle.add_resource_overriding(resource);
        self.0.push(bundle);
        Ok(())
    }

    pub fn has(&self, message: &str) -> bool {
        self.0.iter().any(|bundle| bundle.has_message(message))
    }

    /// The text of `message` or `message.attribute`. One that uses a variable which is not given
    /// does not count.
    pub fn text(&self, id: &str, variables: &Variables) -> Option<String> {
        self.0.iter().rev().find_map(|bundle| {
            let pattern = match id.split_once('.') {
                Some((message, attribute)) => {
                    bundle.get_message(message)?.get_attribute(attribute)?.value()
                }
                None => bundle.get_message(id)?.value()?,
            };
            let mut errors = Vec::new();
            let text = bundle.format_pattern(pattern, Some(variables), &mut errors);
            errors.is_empty().then(|| text.into_owned())
        })
    }
}
