//! Cuts a parsed item into the pieces that are laid out: tokens with their comments, and brackets with their members.

use crate::syntax::Rule;
use crate::syntax::node::Syntax;

pub enum Piece<'t> {
    Token(Token<'t>),
    Group(Group<'t>),
    /// An `if`, a `for` or a routine. Its blocks are indented from the line on which it starts.
    Construct(Vec<Piece<'t>>),
}

pub struct Token<'t> {
    pub text: &'t str,
    pub rule: Rule,
    pub parent: Rule,
    /// It is a hyphen of `2027-03-15`, which the grammar takes for a subtraction and the checker for a date.
    pub is_in_date: bool,
    pub gap: Gap<'t>,
}

/// What stood between a token and the one before it. The grammar skips comments, so they are found here.
#[derive(Default)]
pub struct Gap<'t> {
    /// The comment on the line of the token before.
    pub trailing: Option<&'t str>,
    /// The whole lines between the two tokens: comments, and `None` for blank ones.
    pub lines: Vec<Option<&'t str>>,
    pub has_line_end: bool,
}

/// A pair of brackets, with the members between them and without their separators.
pub struct Group<'t> {
    pub kind: GroupKind,
    pub open: Token<'t>,
    pub members: Vec<Vec<Piece<'t>>>,
    pub close: Token<'t>,
    /// Its members stand on lines of their own, between those of the brackets.
    pub is_spread: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum GroupKind {
    /// Declarations, statements or steps, or the value of one arm of an `if`.
    Block,
    /// Members in braces, which a line end separates as a comma does.
    Fields,
    /// Members in round or square brackets, which only a comma separates.
    List,
    /// One expression in round or square brackets.
    Single,
}

pub struct Cutter<'t> {
    text: &'t str,
    /// Where the last token ended.
    end: usize,
}

impl<'t> Cutter<'t> {
    pub fn new(text: &'t str) -> Self {
        Cutter { text, end: 0 }
    }

    pub fn cut(&mut self, item: &Syntax) -> Vec<Piece<'t>> {
        let mut pieces = Vec::new();
        self.add(item, Rule::item, &mut pieces);
        pieces
    }

    pub fn gap_before(&self, start: usize) -> Gap<'t> {
        let mut lines: Vec<&str> = self.text[self.end..start].split('\n').collect();
        let has_line_end = lines.len() > 1;
        // The last line is the token's own, unless the file ends there.
        if start < self.text.len() {
            lines.pop();
        }
        let trailing =
            if self.end == 0 || lines.is_empty() { None } else { Gap::comment_in(lines.remove(0)) };
        lines.retain(|line| line.trim().is_empty() || Gap::comment_in(line).is_some());
        Gap { trailing, lines: lines.into_iter().map(Gap::comment_in).collect(), has_line_end }
    }

    fn add(&mut self, node: &Syntax, parent: Rule, pieces: &mut Vec<Piece<'t>>) {
        match node.rule() {
            Rule::line_end => {}
            _ if node.is_token() => pieces.push(Piece::Token(self.token(node, parent))),
            Rule::if_ | Rule::for_ | Rule::branch | Rule::conditional | Rule::routine => {
                let mut inner = Vec::new();
                self.add_parts(node, &mut inner);
                pieces.push(Piece::Construct(inner));
            }
            _ => self.add_parts(node, pieces),
        }
    }

    fn add_parts(&mut self, node: &Syntax, pieces: &mut Vec<Piece<'t>>) {
        let start = pieces.len();
        let mut parts = node.parts();
        while let Some(part) = parts.next() {
            match group_kind(node.rule()).filter(|_| is_opening(part.rule())) {
                Some(kind) => {
                    pieces.extend(self.group(kind, node.rule(), &part, &mut parts).map(Piece::Group))
                }
                None => self.add(&part, node.rule(), pieces),
            }
        }
        if node.rule() == Rule::chain {
            break_before_operators(&mut pieces[start..]);
        }
    }

    fn group<'p>(
        &mut self,
        kind: GroupKind,
        owner: Rule,
        open: &Syntax,
        parts: &mut impl Iterator<Item = Syntax<'p>>,
    ) -> Option<Group<'t>> {
        let open = self.token(open, owner);
        let mut members = Vec::new();
        for part in parts.filter(|part| !matches!(part.rule(), Rule::line_end | Rule::comma)) {
            if is_closing(part.rule()) {
                let mut group =
                    Group { kind, open, members, close: self.token(&part, owner), is_spread: false };
                group.is_spread = group.must_spread();
                return Some(group);
            }
            let mut member = Vec::new();
            self.add(&part, owner, &mut member);
            members.push(member);
        }
        None
    }

    fn token(&mut self, node: &Syntax, parent: Rule) -> Token<'t> {
        let range = node.span().range();
        let gap = self.gap_before(range.start);
        self.end = range.end;
        let is_in_date = node.text() == "-" && is_hyphen_of_date(self.text, range.start);
        Token { text: &self.text[range], rule: node.rule(), parent, is_in_date, gap }
    }
}

fn is_hyphen_of_date(text: &str, hyphen: usize) -> bool {
    const FORM: &[u8] = b"0000-00-00";
    const HYPHENS_IN_FORM: [usize; 2] = [4, 7];
    let fits = |(byte, form): (&u8, &u8)| if *form == b'0' { byte.is_ascii_digit() } else { byte == form };
    let starts = HYPHENS_IN_FORM.into_iter().filter_map(|offset| hyphen.checked_sub(offset));
    let mut dates = starts.filter_map(|start| text.as_bytes().get(start..start + FORM.len()));
    dates.any(|date| date.iter().zip(FORM).all(fits))
}

/// A line that breaks at an operator breaks before it, so that the next line shows at once how it goes on.
fn break_before_operators(chain: &mut [Piece]) {
    for at in 1..chain.len() {
        let (before, after) = chain.split_at_mut(at);
        let Piece::Token(operator) = &mut before[at - 1] else { continue };
        let operand = &mut after[0].first_token_mut().gap;
        if operator.rule == Rule::operator && operand.has_line_end && !operator.gap.has_comments() {
            operator.gap = std::mem::take(operand);
        }
    }
}

fn group_kind(owner: Rule) -> Option<GroupKind> {
    use Rule::*;
    Some(match owner {
        scenario | contract | block | steps | actions | mistake | generate | drawn_theme => GroupKind::Block,
        choice | conditional => GroupKind::Block,
        enumeration | quantity | record | state | braces | say | drawn_initial => GroupKind::Fields,
        params | call | brackets => GroupKind::List,
        parens | index => GroupKind::Single,
        _ => return None,
    })
}

fn is_opening(rule: Rule) -> bool {
    matches!(rule, Rule::open_brace | Rule::open_paren | Rule::open_bracket)
}

fn is_closing(rule: Rule) -> bool {
    matches!(rule, Rule::close_brace | Rule::close_paren | Rule::close_bracket)
}

impl<'t> Gap<'t> {
    /// `line` lies between tokens, so it holds no text in quotes.
    pub fn comment_in(line: &str) -> Option<&str> {
        line.find("//").map(|start| line[start..].trim_end_matches([' ', '\t']))
    }

    pub fn has_comments(&self) -> bool {
        self.trailing.is_some() || self.lines.iter().any(Option::is_some)
    }
}

impl Group<'_> {
    fn must_spread(&self) -> bool {
        if self.members.is_empty() {
            return self.close.gap.has_comments();
        }
        let mut firsts = self.members.iter().map(|member| member[0].first_token());
        let is_broken = self.close.gap.has_line_end || firsts.any(|first| first.gap.has_line_end);
        let is_item = matches!(self.open.parent, Rule::scenario | Rule::contract);
        is_broken
            || self.kind == GroupKind::Block
                && (is_item || self.members.len() > 1 || self.members[0].iter().any(Piece::takes_lines))
    }
}

impl<'t> Piece<'t> {
    pub fn first_token(&self) -> &Token<'t> {
        match self {
            Piece::Token(token) | Piece::Group(Group { open: token, .. }) => token,
            Piece::Construct(pieces) => pieces[0].first_token(),
        }
    }

    fn first_token_mut(&mut self) -> &mut Token<'t> {
        match self {
            Piece::Token(token) | Piece::Group(Group { open: token, .. }) => token,
            Piece::Construct(pieces) => pieces[0].first_token_mut(),
        }
    }

    /// Whether a line will end before it or inside it.
    fn takes_lines(&self) -> bool {
        match self {
            Piece::Token(token) => token.keeps_line_end(),
            Piece::Group(group) => {
                group.is_spread
                    || group.open.keeps_line_end()
                    || group.members.iter().flatten().any(Piece::takes_lines)
            }
            Piece::Construct(pieces) => pieces.iter().any(Piece::takes_lines),
        }
    }
}

impl Token<'_> {
    /// Inside a statement, whether it starts a line. A comma, and the `{` of a block, join the line above.
    pub fn keeps_line_end(&self) -> bool {
        let joins = self.rule == Rule::comma || self.rule == Rule::open_brace && self.parent != Rule::braces;
        self.gap.has_line_end && (!joins || self.gap.has_comments())
    }
}
