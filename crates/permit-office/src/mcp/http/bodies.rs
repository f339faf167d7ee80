//! What a JSON body will cost in memory once it is parsed, known before it is.

/// A value of two bytes, such as `0,`, takes about this much in the trees that rmcp builds.
const BYTES_PER_VALUE: usize = 256;

#[derive(Default)]
pub struct BodySize {
    pub bytes: usize,
    /// Keys count too.
    pub values: usize,
    in_string: bool,
    after_backslash: bool,
}

impl BodySize {
    pub fn add(&mut self, chunk: &[u8]) {
        self.bytes += chunk.len();
        for byte in chunk {
            match byte {
                _ if self.after_backslash => self.after_backslash = false,
                b'\\' => self.after_backslash = true,
                b'"' => self.in_string = !self.in_string,
                b'[' | b'{' | b',' | b':' if !self.in_string => self.values += 1,
                _ => {}
            }
        }
    }

    pub fn weight(&self) -> usize {
        self.bytes + self.values * BYTES_PER_VALUE
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn punctuation_in_a_text_is_no_value_wherever_the_chunks_end() {
        let body = br#"{"text":"a, \"b: [c]\\","list":[1,2]}"#;
        for size in 1..=body.len() {
            let mut measured = BodySize::default();
            body.chunks(size).for_each(|chunk| measured.add(chunk));
            assert_eq!((measured.bytes, measured.values), (body.len(), 6));
        }
    }
}
