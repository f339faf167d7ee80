//! Offers the channels besides email and the browser.

use anyhow::Result;

use super::{config_file::Draft, flags::Setup, questions::Questions};

/// It asks only about those that are on, and about ntfy if there is no other way to a phone.
pub fn choose(
    flags: &mut Setup,
    draft: &mut Draft,
    questions: Questions,
    has_email: bool,
) -> Result<()> {
    if flags.others.is_empty() && flags.email.is_none() && !flags.browser {
        let (config, others) = (draft.config()?, &mut flags.others);
        if draft.has("ntfy") || (draft.is_new() && !has_email) {
            let is_wanted =
                questions.confirm("Tell you on your phone, by the free app ntfy?", false)?;
            others.ntfy = is_wanted.then_some(None);
        }
        if let Ok(sms) = config.channels()?.sms() {
            others.sms =
                questions.ask("Your mobile number, or nothing to get no texts:", |typed| {
                    (!typed.is_empty())
                        .then(|| sms.number(typed).map(|_| typed.to_owned()))
                        .transpose()
                })?;
        }
        let channels = config.channels()?;
        let needs_no_more =
            |name: &&String| channels.commands().is_some_and(|it| !it.takes_to(name));
        for name in config.settings.commands.keys().filter(needs_no_more) {
            if questions.confirm(&format!("Tell you by the command {name}?"), false)? {
                others.command.push(name.clone());
            }
        }
    }
    if flags.others.ntfy.is_some() {
        draft.turn_on("ntfy");
    }
    flags.ntfy_url.iter().for_each(|url| draft.put("ntfy", "url", url));
    Ok(())
}
