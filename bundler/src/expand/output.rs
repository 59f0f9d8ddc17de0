//! The tokens that the first stage has produced, with the layout kept tidy as things come and go.

use crate::syntax::{self, Kind, Token, Tokens, substitute};

#[derive(Default)]
pub struct Output {
    pub tokens: Vec<Token>,
    /// The layout of something left out, which the next token takes over.
    vacated: Option<String>,
    wants_blank_line: bool,
}

impl Output {
    pub fn copy(&mut self, tokens: &[Token], indent: u16) {
        for token in tokens {
            let mut token = Token { indent: token.indent.max(indent), ..token.clone() };
            if let Some(lead) = self.vacated.take().filter(|_| token.kind != Kind::Close) {
                token.lead = lead + token.lead.trim_start();
            }
            let starts_line = token.lead.starts_with('\n') && token.kind != Kind::Close;
            if std::mem::take(&mut self.wants_blank_line) && starts_line {
                token.lead = format!("\n\n{}", token.lead.trim_start_matches('\n'));
            }
            self.tokens.push(token);
        }
    }

    /// Writes `text` in the place of the token `at`.
    pub fn write(&mut self, text: &str, at: &Token, indent: u16) {
        self.copy(&substitute(text, at), indent);
    }

    /// Lets the next token stand where one with this layout did.
    pub fn vacate(&mut self, lead: &str) {
        self.vacated.get_or_insert_with(|| lead.to_owned());
    }

    /// Sets the next token apart, if it starts a line.
    pub fn blank_line(&mut self) {
        self.wants_blank_line = true;
    }

    /// Takes back the `std::` or `$crate::a::` before a macro's name.
    pub fn unwrite_path(&mut self) {
        let mut start = self.tokens.len();
        while self.tokens.before(start).is("::") {
            start -= if syntax::is_leading(&self.tokens, start - 1) { 1 } else { 2 };
        }
        start -= usize::from(start < self.tokens.len() && self.tokens.before(start).is("$"));
        self.vacated = self.tokens.drain(start..).next().map(|t| t.lead).or(self.vacated.take());
    }

    /// Takes back the outer attributes that were written last.
    pub fn unwrite_attributes(&mut self) -> Vec<Token> {
        self.tokens.split_off(self.tokens.item_start(self.tokens.len()))
    }
}
