//! What a file declares, and the other names in it that need no types to be understood. An editor shows these.

use std::sync::Arc;

use super::Rule;
use super::ast::Ident;
use super::node::Syntax;
use crate::diagnostic::{Error, Source, Span};

pub struct Landmark {
    pub kind: LandmarkKind,
    /// Its name, or its keyword if it has none.
    pub name: Ident,
    pub span: Span,
    pub children: Vec<Landmark>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LandmarkKind {
    Contract,
    Scenario,
    Enum,
    Record,
    Actions,
    /// A symbol, an instant or a quantity.
    OtherType,
    /// A member of an enum.
    Member,
    /// The singular or the plural of a quantity's unit.
    Unit,
    /// A field of a record.
    Field,
    /// A field of the state, or the trace.
    StateField,
    /// A function, tool, operation, event or action.
    Routine,
    Parameter,
    Invariant,
    Mistake,
    /// The rule that a mistake breaks.
    Rule,
    Generate,
    Pool,
    Family,
    Theme,
    Step,
    /// The verb of a built-in step.
    Verb,
    Remark,
    /// The name after `@`.
    Phrasing,
    /// The text of a `say` in one language, with its quotes.
    Saying,
}

/// Each scenario and contract of the file, without the parts that have syntax errors.
pub fn outline(source: &Arc<Source>) -> Vec<Landmark> {
    let items = super::parse_with(source, &mut Error::default(), |item, _| Ok(landmarks(item, Rule::item)));
    items.into_iter().flatten().collect()
}

fn landmarks(node: &Syntax, parent: Rule) -> Vec<Landmark> {
    if matches!(node.rule(), Rule::block | Rule::expr | Rule::chain | Rule::call | Rule::braces | Rule::ty) {
        return Vec::new();
    }
    let mut children: Vec<Landmark> = node.parts().flat_map(|part| landmarks(&part, node.rule())).collect();
    // These two have a second kind of name after their own.
    let later_names = |rule| node.parts().filter(move |part| part.rule() == rule).skip(1);
    match node.rule() {
        Rule::mistake => children.extend(later_names(Rule::slug).map(|rule| leaf(LandmarkKind::Rule, &rule))),
        Rule::enumeration => {
            children.extend(later_names(Rule::name).map(|one| leaf(LandmarkKind::Member, &one)))
        }
        Rule::unit => {
            let names = node.parts().filter(|part| part.rule() == Rule::name);
            children
                .extend(names.map(|name| Landmark { span: node.span(), ..leaf(LandmarkKind::Unit, &name) }))
        }
        _ => {}
    }
    match kind_of(node, parent).zip(name_of(node)) {
        Some((kind, name)) => vec![Landmark { kind, name, span: node.span(), children }],
        None => children,
    }
}

fn leaf(kind: LandmarkKind, node: &Syntax) -> Landmark {
    Landmark { kind, name: node.ident(), span: node.span(), children: Vec::new() }
}

fn kind_of(node: &Syntax, parent: Rule) -> Option<LandmarkKind> {
    Some(match (node.rule(), parent) {
        (Rule::contract, _) => LandmarkKind::Contract,
        (Rule::scenario, _) => LandmarkKind::Scenario,
        (Rule::enumeration, _) => LandmarkKind::Enum,
        (Rule::record, _) => LandmarkKind::Record,
        (Rule::actions, _) => LandmarkKind::Actions,
        (Rule::symbol | Rule::instant | Rule::quantity, _) => LandmarkKind::OtherType,
        (Rule::field, Rule::record) => LandmarkKind::Field,
        (Rule::field, Rule::params) => LandmarkKind::Parameter,
        (Rule::state_field | Rule::trace, _) => LandmarkKind::StateField,
        (Rule::function | Rule::tool | Rule::operation | Rule::event | Rule::action, _) => {
            LandmarkKind::Routine
        }
        (Rule::routine, Rule::actions) => LandmarkKind::Routine,
        (Rule::invariant, _) => LandmarkKind::Invariant,
        (Rule::mistake | Rule::own_mistake, _) => LandmarkKind::Mistake,
        (Rule::generate, _) => LandmarkKind::Generate,
        (Rule::pool, _) => LandmarkKind::Pool,
        (Rule::family | Rule::drawn_family, _) => LandmarkKind::Family,
        (Rule::theme | Rule::drawn_theme, _) => LandmarkKind::Theme,
        (Rule::step, _) => LandmarkKind::Step,
        (Rule::edit, _) => LandmarkKind::Verb,
        (Rule::remark, _) => LandmarkKind::Remark,
        (Rule::phrasing, _) => LandmarkKind::Phrasing,
        (Rule::said, _) => LandmarkKind::Saying,
        _ => return None,
    })
}

fn name_of(node: &Syntax) -> Option<Ident> {
    match node.rule() {
        Rule::name | Rule::slug => Some(node.ident()),
        Rule::generate | Rule::edit => node.parts().next().map(|keyword| keyword.ident()),
        Rule::said => node.parts().last().map(|text| text.ident()),
        // A call is named for what it calls, and any other step for its first part.
        Rule::step => {
            let body = node.parts().find(|part| part.rule() != Rule::prohibition)?;
            name_of(&body).or_else(|| Some(body.ident()))
        }
        _ => {
            let holds_name =
                |rule| matches!(rule, Rule::name | Rule::slug | Rule::routine | Rule::field | Rule::call);
            name_of(&node.parts().find(|part| holds_name(part.rule()))?)
        }
    }
}
