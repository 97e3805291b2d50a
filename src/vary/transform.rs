//! Which transforms to apply, and to which types.

use std::str::FromStr;

use crate::check::Contract;
use crate::diagnostic::{Diagnostic, suggestion};
use crate::value::{Name, Type};

/// Each kind of transform, with what a message calls the types that it suits.
const KINDS: [(&str, &str); 3] =
    [("rename", "`symbol` type"), ("swap", "`interchangeable` enum"), ("shift", "`instant` type")];

/// One or more kinds of transform, as in `rename:Tag+shift`. Each is for one named type, or for all that it
/// suits.
#[derive(Clone, Debug)]
pub struct Transform(Vec<(&'static str, Option<Name>)>);

/// The transform that suits a type.
pub fn kind_for(ty: &Type) -> Option<&'static str> {
    match ty {
        Type::Symbol(_) => Some("rename"),
        Type::Enum(declared) if declared.interchangeable => Some("swap"),
        Type::Instant(_) => Some("shift"),
        _ => None,
    }
}

impl FromStr for Transform {
    type Err = Diagnostic;

    fn from_str(text: &str) -> Result<Self, Diagnostic> {
        let part = |part: &str| {
            let (word, ty) =
                part.split_once(':').map_or((part, None), |(word, ty)| (word, Some(ty.trim().into())));
            match KINDS.iter().find(|(kind, _)| *kind == word.trim()) {
                Some((kind, _)) => Ok((*kind, ty)),
                None => Err(Diagnostic::new(format!("unknown transform `{word}`"))
                    .hint(suggestion(word, KINDS.map(|(kind, _)| kind)))),
            }
        };
        text.split('+').map(part).collect::<Result<_, _>>().map(Transform)
    }
}

impl std::fmt::Display for Transform {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let part = |(kind, ty): &(&str, Option<Name>)| {
            ty.as_ref().map_or(kind.to_string(), |ty| format!("{kind}:{ty}"))
        };
        f.write_str(&self.0.iter().map(part).collect::<Vec<_>>().join("+"))
    }
}

impl Transform {
    /// The kinds alone, each once, as rows name the transform.
    pub fn label(&self) -> Name {
        let mut kinds: Vec<&str> = Vec::new();
        for (kind, _) in &self.0 {
            if !kinds.contains(kind) {
                kinds.push(kind);
            }
        }
        kinds.join("+").into()
    }

    /// The types that it changes, in source order.
    pub fn types<'a>(&self, contract: &'a Contract) -> Result<Vec<&'a Type>, Diagnostic> {
        let selects = |(kind, name): &(&str, Option<Name>), ty: &Type| {
            kind_for(ty) == Some(kind) && name.as_ref().is_none_or(|name| ty.name() == Some(name))
        };
        if let Some((kind, name)) =
            self.0.iter().find(|part| !contract.types.iter().any(|ty| selects(part, ty)))
        {
            let (_, needed) =
                KINDS.iter().find(|(known, _)| known == kind).expect("only known kinds are parsed");
            let suited = contract
                .types
                .iter()
                .filter(|ty| kind_for(ty) == Some(kind))
                .filter_map(|ty| Some(&**ty.name()?));
            return Err(match name {
                Some(name) => {
                    Diagnostic::new(format!("`{name}` is no {needed}")).hint(suggestion(name, suited))
                }
                None => Diagnostic::new(format!("the contract `{}` has nothing to {kind}", contract.name))
                    .hint(format!("`{kind}` changes each {needed}, and it declares none")),
            });
        }
        Ok(contract.types.iter().filter(|ty| self.0.iter().any(|part| selects(part, ty))).collect())
    }
}
