//! Reads from Rust source what it imports, defines and calls.

use std::{collections::BTreeSet, fs, path::Path};

use proc_macro2::{Delimiter, TokenStream, TokenTree};

/// Such as `["store", "notices"]`. The crate's root is empty.
pub type ModulePath = Vec<String>;

#[derive(Default)]
pub struct Source {
    pub module: ModulePath,
    pub text: String,
    /// From the crate's root, each to the item or module that it names.
    pub imports: Vec<ModulePath>,
    pub types: BTreeSet<String>,
    /// The types that it gives methods of their own, as opposed to a trait's.
    pub extended_types: BTreeSet<String>,
    pub identifiers: BTreeSet<String>,
}

/// Every file of a crate's `src`.
pub fn read_all(folder: &Path, module: &[String]) -> Vec<Source> {
    let mut sources = Vec::new();
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let name = path.file_stem().unwrap().to_string_lossy().into_owned();
        let is_root = ["lib", "mod"].contains(&name.as_str());
        let module = Vec::from_iter(module.iter().cloned().chain((!is_root).then_some(name)));
        if path.is_dir() {
            sources.extend(read_all(&path, &module));
        } else if path.extension().is_some_and(|it| it == "rs") {
            sources.push(Source::parse(module, &fs::read_to_string(&path).unwrap()));
        }
    }
    sources
}

impl Source {
    pub fn parse(module: ModulePath, text: &str) -> Self {
        let mut source = Self { module: module.clone(), text: text.into(), ..Self::default() };
        source.scan(text.parse().unwrap(), &module);
        source
    }

    pub fn name(&self) -> String {
        self.module.join("::")
    }

    fn scan(&mut self, stream: TokenStream, module: &[String]) {
        let tokens = Vec::from_iter(stream);
        let word = |at: Option<usize>| match tokens.get(at?)? {
            TokenTree::Group(_) => None,
            token => Some(token.to_string()),
        };
        for (at, token) in tokens.iter().enumerate() {
            let before = |steps| word(at.checked_sub(steps)).unwrap_or_default();
            match token {
                TokenTree::Group(inner) if before(2) == "mod" => {
                    self.scan(inner.stream(), &[module, &[before(1)]].concat());
                }
                TokenTree::Group(inner) => self.scan(inner.stream(), module),
                TokenTree::Ident(name) => {
                    let (name, is_inside_a_path) =
                        (name.to_string(), before(1) == ":" && before(2) == ":");
                    match name.as_str() {
                        // A macro that other crates use names its own by `$crate`.
                        "crate" if before(1) == "$" => {}
                        "crate" | "super"
                            if !is_inside_a_path && word(Some(at + 1)).as_deref() == Some(":") =>
                        {
                            self.imports.extend(paths(&tokens[at..], module.to_vec()));
                        }
                        "struct" | "enum" => self.types.extend(word(Some(at + 1))),
                        // Anywhere else it is `impl Trait` as a type.
                        "impl" if ["", ";"].contains(&before(1).as_str()) => {
                            self.extended_types.extend(extended_type(&tokens[at + 1..]));
                        }
                        _ => {}
                    }
                    self.identifiers.insert(name);
                }
                _ => {}
            }
        }
    }
}

/// Those of the path or `use` tree with which `tokens` begin.
fn paths(tokens: &[TokenTree], mut path: ModulePath) -> Vec<ModulePath> {
    let is =
        |token: &TokenTree, sign| matches!(token, TokenTree::Punct(it) if it.as_char() == sign);
    match tokens {
        [TokenTree::Group(list), ..] if list.delimiter() == Delimiter::Brace => {
            let list = Vec::from_iter(list.stream());
            let branches = list.split(|token| is(token, ',')).filter(|it| !it.is_empty());
            branches.flat_map(|branch| paths(branch, path.clone())).collect()
        }
        [TokenTree::Ident(name), rest @ ..] => {
            match name.to_string().as_str() {
                "crate" => path.clear(),
                "super" => drop(path.pop()),
                "self" => {}
                name => path.push(name.into()),
            }
            match rest {
                [one, two, rest @ ..] if is(one, ':') && is(two, ':') => paths(rest, path),
                _ => vec![path],
            }
        }
        _ => vec![path],
    }
}

/// From what follows `impl`. `None` for a trait's implementation.
fn extended_type(tokens: &[TokenTree]) -> Option<String> {
    let is_body = |token: &&TokenTree| matches!(token, TokenTree::Group(it) if it.delimiter() == Delimiter::Brace);
    let (mut depth, mut name) = (0, None);
    for token in tokens.iter().take_while(|token| !is_body(token)) {
        match (token.to_string().as_str(), token) {
            ("<", _) => depth += 1,
            (">", _) => depth -= 1,
            ("for", _) if depth == 0 => return None,
            ("where", _) => break,
            (word, TokenTree::Ident(_)) if depth == 0 => name = Some(word.to_owned()),
            _ => {}
        }
    }
    name
}
