//! Quoted-printable (RFC 2045), which copies each run of plain characters whole.

/// A line has at most 76 characters, with the `=` of a soft break.
const WIDTH: usize = 75;
const HEX: &[u8; 16] = b"0123456789ABCDEF";

/// Each line break in `text` must be a CRLF.
pub fn encode(text: &str, output: &mut String) {
    for line in text.split_inclusive('\n') {
        let content = line.strip_suffix("\r\n").unwrap_or(line);
        encode_line(content, output);
        output.push_str(&line[content.len()..]);
    }
}

fn encode_line(line: &str, output: &mut String) {
    let is_plain = |byte: &&u8| matches!(**byte, b'\t' | b' '..=b'<' | b'>'..=b'~');
    // White space at the end of a line may be dropped on the way, so the last of it is escaped.
    let may_stay = line.strip_suffix([' ', '\t']).unwrap_or(line).as_bytes();
    let (mut done, mut room) = (0, WIDTH);
    while let Some(&byte) = line.as_bytes().get(done) {
        let run = may_stay[done..].iter().take(room).take_while(is_plain).count();
        if run > 0 {
            output.push_str(&line[done..done + run]);
            (done, room) = (done + run, room - run);
        } else if room >= 3 {
            let escape = [b'=', HEX[usize::from(byte >> 4)], HEX[usize::from(byte & 15)]];
            output.extend(escape.map(char::from));
            (done, room) = (done + 1, room - 3);
        } else {
            output.push_str("=\r\n");
            room = WIDTH;
        }
    }
}

#[cfg(test)]
mod tests {
    use mail_parser::decoders::quoted_printable::quoted_printable_decode;

    use super::*;

    fn encoded(text: &str) -> String {
        let mut output = String::new();
        encode(text, &mut output);
        output
    }

    #[test]
    fn only_what_could_be_misread_is_escaped() {
        assert_eq!(encoded("a =\té \r\n\r\nb\t"), "a =3D\t=C3=A9=20\r\n\r\nb=09");
    }

    #[test]
    fn wherever_a_long_line_breaks_it_fits_and_decodes_to_the_same_text() {
        for length in 65..160 {
            for end in ["", " ", "  ", "é", "=", " x", "🎪 🎪"] {
                let text = format!("{}{end}\r\nz", "a".repeat(length));
                let output = encoded(&text);
                assert!(output.lines().all(|it| it.len() <= 76 && !it.ends_with(' ')), "{output}");
                assert_eq!(quoted_printable_decode(output.as_bytes()).unwrap(), text.as_bytes());
            }
        }
    }
}
