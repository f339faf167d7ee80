//! A relay in plain text that accepts every mail, and counts those that tell of an approval. Like
//! Postfix it offers PIPELINING, and answers all that it has read in one write.

use std::{io, rc::Rc};

use memchr::memmem;
use tokio::{io::AsyncWriteExt, net::TcpStream};

use super::Tally;
use crate::http::read_more;

const END_OF_LINE: &[u8] = b"\r\n";
const END_OF_MESSAGE: &[u8] = b"\r\n.\r\n";

pub async fn converse(mut stream: TcpStream, tally: Rc<Tally>) -> io::Result<()> {
    let (mut unread, mut recipient) = (Vec::new(), Vec::new());
    let mut replies = b"220 sink.example ESMTP\r\n".to_vec();
    let mut awaited = END_OF_LINE;
    loop {
        while let Some(length) = memmem::find(&unread, awaited) {
            let consumed = length + awaited.len();
            if awaited == END_OF_MESSAGE {
                let mail = &unread[..length];
                // ntfy writes its subject as an encoded word.
                if header(mail, "Subject").is_some_and(|it| memmem::find(it, b"Approved").is_some())
                {
                    tally.take(&recipient, header(mail, "Message-ID")).await;
                }
                replies.extend(b"250 2.0.0 Ok: queued\r\n");
                awaited = END_OF_LINE;
            } else {
                let line = &mut unread[..length];
                let verb = &mut line[..length.min(4)];
                verb.make_ascii_uppercase();
                let reply: &[u8] = match &*verb {
                    b"EHLO" => b"250-sink.example\r\n250-PIPELINING\r\n250 8BITMIME\r\n",
                    b"RCPT" => {
                        line.clone_into(&mut recipient);
                        b"250 2.1.5 Ok\r\n"
                    }
                    b"DATA" => {
                        awaited = END_OF_MESSAGE;
                        b"354 End data with <CR><LF>.<CR><LF>\r\n"
                    }
                    b"QUIT" => {
                        replies.extend(b"221 2.0.0 Bye\r\n");
                        return stream.write_all(&replies).await;
                    }
                    b"HELO" | b"MAIL" | b"NOOP" | b"RSET" => b"250 2.0.0 Ok\r\n",
                    _ => b"502 5.5.2 Error: command not recognized\r\n",
                };
                replies.extend(reply);
            }
            unread.drain(..consumed);
        }
        stream.write_all(&replies).await?;
        replies.clear();
        read_more(&mut stream, &mut unread).await?;
    }
}

fn header<'a>(mail: &'a [u8], name: &str) -> Option<&'a [u8]> {
    let mut head = mail.split(|&byte| byte == b'\n').take_while(|line| line.len() > 1);
    head.find_map(|line| {
        let (start, rest) = line.split_at_checked(name.len())?;
        rest.strip_prefix(b":").filter(|_| start.eq_ignore_ascii_case(name.as_bytes()))
    })
}
