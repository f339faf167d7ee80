//! Words for people, as Fluent messages.

use anyhow::{Result, anyhow};
pub use fluent_bundle::FluentArgs as Variables;
use fluent_bundle::{FluentResource, concurrent::FluentBundle};

pub struct Wording(FluentBundle<FluentResource>);

impl Wording {
    pub fn english() -> Self {
        let mut bundle = FluentBundle::new_concurrent(vec!["en".parse().expect("a language tag")]);
        // The invisible direction marks would end up in subjects, and in references that people copy.
        bundle.set_use_isolating(false);
        Self(bundle)
    }

    /// Adds the messages of a `.ftl` file, in place of earlier ones with the same id.
    pub fn add(&mut self, file: &str, text: &str) -> Result<()> {
        let resource = FluentResource::try_new(text.to_owned()).map_err(|(_, errors)| {
            let line =
                text.bytes().take(errors[0].pos.start).filter(|&byte| byte == b'\n').count() + 1;
            anyhow!("{file}, line {line}: {}", errors[0])
        })?;
        self.0.add_resource_overriding(resource);
        Ok(())
    }

    pub fn has(&self, message: &str) -> bool {
        self.0.has_message(message)
    }

    /// The text of `message` or `message.attribute`. `None` if there is no such text, or if it
    /// uses a variable that is not given.
    pub fn text(&self, id: &str, variables: &Variables) -> Option<String> {
        let pattern = match id.split_once('.') {
            Some((message, attribute)) => {
                self.0.get_message(message)?.get_attribute(attribute)?.value()
            }
            None => self.0.get_message(id)?.value()?,
        };
        let mut errors = Vec::new();
        let text = self.0.format_pattern(pattern, Some(variables), &mut errors);
        errors.is_empty().then(|| text.into_owned())
    }
}
