use std::fmt;

/// An enhanced status code (RFC 3463), such as 5.1.1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Status(pub u8, pub u16, pub u16);

impl Status {
    /// The code that `text` starts with.
    pub fn leading(text: &str) -> Option<Self> {
        Self::parse(numbers(text.trim_start()).next()?)
    }

    /// If one server quotes another's failure, the last code in the text is the original.
    pub fn last_in(text: &str) -> Option<Self> {
        numbers(text).filter_map(Self::parse).filter(|status| matches!(status.0, 4 | 5)).last()
    }

    fn parse(code: &str) -> Option<Self> {
        let [class, subject, detail] = Vec::from_iter(code.trim_matches('.').split('.'))[..] else {
            return None;
        };
        Some(Self(class.parse().ok()?, subject.parse().ok()?, detail.parse().ok()?))
    }
}

fn numbers(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_digit() && c != '.')
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}.{}.{}", self.0, self.1, self.2)
    }
}
