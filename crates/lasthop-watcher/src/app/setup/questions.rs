//! Asks on the terminal. Answers may also be piped in.

use std::{
    fmt::Display,
    io::{self, IsTerminal, Write},
};

use anyhow::{Result, bail};
use lasthop_serve::process::print;

#[derive(Clone, Copy)]
pub struct Questions {
    /// By `--yes`.
    pub takes_usual_answers: bool,
}

impl Questions {
    pub fn confirm(self, question: &str, usual: bool) -> Result<bool> {
        let (question, usual_word) = match usual {
            true => (format!("{question} [Y/n]"), "y"),
            false => (format!("{question} [y/N]"), "n"),
        };
        self.ask(&question, |answer| {
            match &*[answer, usual_word][usize::from(answer.is_empty())].to_lowercase() {
                "y" | "yes" => Ok(true),
                "n" | "no" => Ok(false),
                _ => Err("answer y or n"),
            }
        })
    }

    pub fn text(self, question: &str, usual: &str) -> Result<String> {
        self.ask(&format!("{question} [{usual}]"), |answer| {
            Ok::<_, &str>(if answer.is_empty() { usual } else { answer }.to_owned())
        })
    }

    /// Until `read` takes the answer. The usual answer is the empty one.
    pub fn ask<T, E: Display>(
        self,
        question: &str,
        read: impl Fn(&str) -> Result<T, E>,
    ) -> Result<T> {
        loop {
            let answer = if self.takes_usual_answers { String::new() } else { line(question)? };
            match read(answer.trim()) {
                Ok(answer) => return Ok(answer),
                Err(why) if self.takes_usual_answers => bail!("{question} {why}"),
                Err(why) => print(format_args!("  {why}"))?,
            }
        }
    }

    pub fn secret(self, question: &str) -> Result<String> {
        match io::stdin().is_terminal() {
            true => Ok(rpassword::prompt_password(format!("{question} "))?),
            false => line(question),
        }
    }
}

fn line(question: &str) -> Result<String> {
    write!(io::stdout(), "{question} ").and_then(|()| io::stdout().flush())?;
    let mut line = String::new();
    if io::stdin().read_line(&mut line)? == 0 {
        print("")?;
        bail!("there is nobody to answer: give --yes and the flags in `lasthop setup --help`");
    }
    if !io::stdin().is_terminal() {
        print("")?;
    }
    Ok(line.trim_end_matches(['\r', '\n']).to_owned())
}
