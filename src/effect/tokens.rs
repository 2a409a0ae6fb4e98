//! Just enough of a WGSL tokenizer to find names and comments. The tokens, joined, are the source.

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// A name, keyword or run of digits.
    Word,
    /// Any other single character.
    Sign,
    Space,
    Comment,
}

#[derive(Clone, Copy)]
pub struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    /// Counted from 1.
    pub line: usize,
}

pub fn tokens(source: &str) -> Vec<Token<'_>> {
    let is_word = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_' || byte >= 0x80;
    let mut all = Vec::new();
    let (mut rest, mut line) = (source, 1);
    while let bytes @ [first, ..] = rest.as_bytes() {
        let run = |class: &dyn Fn(u8) -> bool| bytes.iter().take_while(|&&byte| class(byte)).count();
        let (kind, length) = match bytes {
            [b'/', b'/', ..] => (Kind::Comment, run(&|byte| byte != b'\n' && byte != b'\r')),
            [b'/', b'*', ..] => (Kind::Comment, block_comment(bytes)),
            _ if is_word(*first) => (Kind::Word, run(&is_word)),
            _ if *first <= b' ' => (Kind::Space, run(&|byte| byte <= b' ')),
            _ => (Kind::Sign, 1),
        };
        let text;
        (text, rest) = rest.split_at(length);
        all.push(Token { kind, text, line });
        line += text.bytes().filter(|&byte| byte == b'\n').count();
    }
    all
}

/// Block comments nest. One left open runs to the end.
fn block_comment(bytes: &[u8]) -> usize {
    let (mut depth, mut at) = (1, 2);
    while depth > 0 && at < bytes.len() {
        let change = match bytes[at..] {
            [b'/', b'*', ..] => 1,
            [b'*', b'/', ..] => -1,
            _ => 0,
        };
        depth += change;
        at += 1 + usize::from(change != 0);
    }
    at
}
