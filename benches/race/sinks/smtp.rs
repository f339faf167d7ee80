//! A relay that accepts every mail, and counts those that tell of an approval. Like Postfix it
//! offers PIPELINING, and answers all that it has read in one write.

use std::{io, rc::Rc};

use memchr::memmem;
use tokio::{
    io::{AsyncRead, AsyncWrite, AsyncWriteExt},
    net::TcpStream,
};
use tokio_rustls::TlsAcceptor;

use super::Tally;
use crate::http::read_more;

const END_OF_LINE: &[u8] = b"\r\n";
const END_OF_MESSAGE: &[u8] = b"\r\n.\r\n";

#[derive(Clone, Copy, PartialEq, Eq)]
enum Phase {
    Plain,
    /// It takes no mail yet.
    BeforeTls,
    /// A mail counts only if it has a DKIM signature.
    Encrypted,
}

/// With `tls` it requires STARTTLS.
pub async fn converse(
    mut stream: TcpStream,
    tls: Option<TlsAcceptor>,
    tally: Rc<Tally>,
) -> io::Result<()> {
    stream.write_all(b"220 sink.example ESMTP\r\n").await?;
    let Some(tls) = tls else { return serve(&mut stream, Phase::Plain, &tally).await };
    serve(&mut stream, Phase::BeforeTls, &tally).await?;
    serve(&mut tls.accept(stream).await?, Phase::Encrypted, &tally).await
}

/// Until QUIT or STARTTLS.
async fn serve(
    stream: &mut (impl AsyncRead + AsyncWrite + Unpin),
    phase: Phase,
    tally: &Tally,
) -> io::Result<()> {
    let (mut unread, mut recipient, mut replies) = (Vec::new(), Vec::new(), Vec::<u8>::new());
    let mut awaited = END_OF_LINE;
    loop {
        while let Some(length) = memmem::find(&unread, awaited) {
            let consumed = length + awaited.len();
            if awaited == END_OF_MESSAGE {
                let mail = &unread[..length];
                if counts(mail, phase) {
                    tally.take(&recipient, header(mail, "Message-ID")).await;
                }
                replies.extend(b"250 2.0.0 Ok: queued\r\n");
                awaited = END_OF_LINE;
            } else {
                let line = &mut unread[..length];
                let verb = &mut line[..length.min(4)];
                verb.make_ascii_uppercase();
                let reply: &[u8] = match &*verb {
                    b"EHLO" if phase == Phase::BeforeTls => b"250-sink.example\r\n250 STARTTLS\r\n",
                    b"STAR" if phase == Phase::BeforeTls => {
                        replies.extend(b"220 2.0.0 Ready to start TLS\r\n");
                        return stream.write_all(&replies).await;
                    }
                    _ if phase == Phase::BeforeTls => b"530 5.7.0 Issue STARTTLS first\r\n",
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
        stream.flush().await?;
        replies.clear();
        read_more(stream, &mut unread).await?;
    }
}

fn counts(mail: &[u8], phase: Phase) -> bool {
    // ntfy writes its subject as an encoded word.
    header(mail, "Subject").is_some_and(|it| memmem::find(it, b"Approved").is_some())
        && (phase == Phase::Plain || header(mail, "DKIM-Signature").is_some())
}

fn header<'a>(mail: &'a [u8], name: &str) -> Option<&'a [u8]> {
    let mut head = mail.split(|&byte| byte == b'\n').take_while(|line| line.len() > 1);
    head.find_map(|line| {
        let (start, rest) = line.split_at_checked(name.len())?;
        rest.strip_prefix(b":").filter(|_| start.eq_ignore_ascii_case(name.as_bytes()))
    })
}
