//! Writes pieces as lines: the spaces between tokens, the separators, the indentation and the comments.

use unicode_width::UnicodeWidthStr;

use super::pieces::{Gap, Group, GroupKind, Piece, Token};
use crate::syntax::Rule;

const INDENT: &str = "  ";
/// At the start of a line, these would be read as going on with the line above.
const JOINING_WORDS: [&str; 6] = ["and", "or", "has", "lacks", "else", "where"];

/// `end` is what follows the last item.
pub fn file<'t>(items: &[Vec<Piece<'t>>], end: &Gap<'t>) -> String {
    let mut printer = Printer::default();
    for item in items {
        printer.comments(&item[0].first_token().gap, 0, Blanks::Between);
        printer.new_line(0);
        printer.pieces(item);
    }
    printer.comments(end, 0, Blanks::NotLast);
    printer.into_text()
}

#[derive(Default)]
struct Printer<'p, 't> {
    lines: Vec<Line<'t>>,
    /// The token before, on this line.
    last: Option<&'p Token<'t>>,
}

#[derive(Default)]
struct Line<'t> {
    indent: usize,
    code: String,
    comment: Option<&'t str>,
}

/// Which of the blank lines in a gap are kept. Several in a row always become one.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Blanks {
    None,
    All,
    NotFirst,
    NotLast,
    /// Only those between two comments.
    Inner,
    /// All, and there is one at the start in any case, as between two items.
    Between,
}

impl<'p, 't> Printer<'p, 't> {
    /// Writes a statement, or a member of a group. The caller has dealt with what stands before its first token.
    fn pieces(&mut self, pieces: &'p [Piece<'t>]) {
        let indent = self.line().indent;
        let starts_line = self.last.is_none();
        for (at, piece) in pieces.iter().enumerate() {
            let token = piece.first_token();
            if at > 0 && token.keeps_line_end() {
                let follows_block = matches!(&pieces[at - 1], Piece::Group(group) if group.is_spread);
                match token.rule {
                    Rule::kw_else if follows_block && !token.gap.has_comments() => {}
                    Rule::kw_else if starts_line => self.line_break(&token.gap, indent, Blanks::None),
                    _ => self.line_break(&token.gap, indent + 1, Blanks::None),
                }
            }
            match piece {
                Piece::Token(token) => self.token(token),
                Piece::Construct(inner) => self.pieces(inner),
                Piece::Group(group) if group.kind == GroupKind::Block => self.group(group, indent),
                Piece::Group(group) => self.group(group, self.lines.last().map_or(0, |line| line.indent)),
            }
        }
    }

    /// `indent` is that of the closing bracket, if the group is spread.
    fn group(&mut self, group: &'p Group<'t>, indent: usize) {
        self.token(&group.open);
        for (at, member) in group.members.iter().enumerate() {
            let first = member[0].first_token();
            let starts_line =
                group.is_spread && (at == 0 || group.kind == GroupKind::Block || first.gap.has_line_end);
            if at > 0 {
                self.line().code += separator(group.kind, first, starts_line);
            }
            if starts_line {
                self.line_break(&first.gap, indent + 1, if at == 0 { Blanks::NotFirst } else { Blanks::All });
            }
            self.pieces(member);
        }
        if group.is_spread {
            let last = group.members.last().map(|member| member[0].first_token());
            if group.kind == GroupKind::List && last.is_some_and(|last| last.parent != Rule::each) {
                self.line().code += ",";
            }
            self.comments(
                &group.close.gap,
                indent + 1,
                if last.is_some() { Blanks::NotLast } else { Blanks::Inner },
            );
            self.new_line(indent);
        }
        self.token(&group.close);
    }

    fn token(&mut self, token: &'p Token<'t>) {
        if self.last.replace(token).is_some_and(|last| has_space_between(last, token)) {
            self.line().code += " ";
        }
        self.line().code += token.text;
    }

    fn line_break(&mut self, gap: &Gap<'t>, indent: usize, blanks: Blanks) {
        self.comments(gap, indent, blanks);
        self.new_line(indent);
    }

    fn comments(&mut self, gap: &Gap<'t>, indent: usize, blanks: Blanks) {
        if gap.trailing.is_some() {
            self.line().comment = gap.trailing;
        }
        let keeps_first = matches!(blanks, Blanks::All | Blanks::NotLast | Blanks::Between);
        let keeps_last = matches!(blanks, Blanks::All | Blanks::NotFirst | Blanks::Between);
        let mut may_be_blank = keeps_first && !self.lines.is_empty();
        let mut is_blank_due = blanks == Blanks::Between && may_be_blank;
        for &line in &gap.lines {
            if line.is_none() {
                is_blank_due |= may_be_blank;
                continue;
            }
            self.lines.extend(std::mem::take(&mut is_blank_due).then(Line::default));
            self.lines.push(Line { indent, code: String::new(), comment: line });
            may_be_blank = blanks != Blanks::None;
        }
        self.lines.extend((is_blank_due && keeps_last).then(Line::default));
    }

    fn new_line(&mut self, indent: usize) {
        self.lines.push(Line { indent, ..Line::default() });
        self.last = None;
    }

    fn line(&mut self) -> &mut Line<'t> {
        self.lines.last_mut().expect("a line is begun before the first token")
    }

    /// Among neighbouring lines of one depth, the comments after code start in one column.
    fn into_text(self) -> String {
        let mut text = String::new();
        let is_neighbour =
            |one: &Line, next: &Line| one.indent == next.indent && !one.is_blank() && !next.is_blank();
        for lines in self.lines.chunk_by(is_neighbour) {
            let commented = lines.iter().filter(|line| line.comment.is_some());
            let column = commented.map(|line| line.code.width() + 2).max().unwrap_or(0);
            for line in lines {
                text += &INDENT.repeat(line.indent);
                text += &line.code;
                if line.comment.is_some() && !line.code.is_empty() {
                    text += &" ".repeat(column - line.code.width());
                }
                text += line.comment.unwrap_or_default();
                text += "\n";
            }
        }
        text
    }
}

impl Line<'_> {
    fn is_blank(&self) -> bool {
        self.code.is_empty() && self.comment.is_none()
    }
}

/// What goes after a member, given the first token of the next one.
fn separator(kind: GroupKind, next: &Token, starts_line: bool) -> &'static str {
    let line_end_separates = starts_line && !JOINING_WORDS.contains(&next.text);
    match kind {
        _ if next.parent == Rule::each => "",
        GroupKind::Block | GroupKind::Fields if line_end_separates => "",
        GroupKind::Block => ";",
        _ => ",",
    }
}

fn has_space_between(left: &Token, right: &Token) -> bool {
    use Rule::*;
    let holds_next =
        matches!(left.rule, open_paren | open_bracket | open_angle | dot | dots | at | slash | minus);
    let holds_last = match right.rule {
        close_paren | close_bracket | open_angle | close_angle | comma | colon | dot | dots | question
        | slash => true,
        open_paren => right.parent != parens,
        open_bracket => right.parent == index,
        close_brace => left.rule == open_brace,
        _ => false,
    };
    !(holds_next || holds_last || left.is_in_date || right.is_in_date)
}
