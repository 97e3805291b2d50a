//! The names in `.scn` files: those that the outline shows, and those that the checker resolved.

use std::collections::BTreeSet;

use super::{Found, Occurrence, Role, TemplateReader, TemplateUse, sole};
use crate::check::{Contract, Mention, Referent, ReferentKind, RoutineKind};
use crate::syntax::{Landmark, LandmarkKind};
use crate::value::{Name, Type};

pub fn add_landmarks(
    found: &mut Found,
    contract: Option<&Contract>,
    landmarks: &[Landmark],
    parent: Option<&Landmark>,
) {
    for landmark in landmarks {
        add_landmark(found, contract, landmark, parent);
        match landmark.kind {
            // An override repeats the header of a routine, and declares nothing.
            LandmarkKind::Routine if parent.is_some_and(|parent| parent.kind == LandmarkKind::Mistake) => {
                for parameter in &landmark.children {
                    let kind = ReferentKind::Parameter(landmark.name.text.clone());
                    found.add(&parameter.name.span, kind, Role::Use);
                }
            }
            _ => add_landmarks(found, contract, &landmark.children, Some(landmark)),
        }
    }
}

fn add_landmark(
    found: &mut Found,
    contract: Option<&Contract>,
    landmark: &Landmark,
    parent: Option<&Landmark>,
) {
    let name = &landmark.name;
    let owner = || parent.map(|parent| parent.name.text.clone()).unwrap_or_default();
    let is_override = parent.is_some_and(|parent| parent.kind == LandmarkKind::Mistake);
    let declared = Role::Declaration(landmark.span.clone());
    let (kind, role) = match landmark.kind {
        LandmarkKind::Enum | LandmarkKind::Record | LandmarkKind::Actions | LandmarkKind::OtherType => {
            (ReferentKind::Type, declared)
        }
        LandmarkKind::Member => (ReferentKind::Member(owner()), declared),
        LandmarkKind::Unit => (ReferentKind::Unit(owner()), declared),
        LandmarkKind::Field => (ReferentKind::Field(owner()), declared),
        LandmarkKind::StateField => (ReferentKind::StateField, declared),
        LandmarkKind::Routine if is_override => (ReferentKind::Routine, Role::Use),
        LandmarkKind::Routine => (ReferentKind::Routine, declared),
        LandmarkKind::Parameter => (ReferentKind::Parameter(owner()), declared),
        LandmarkKind::Invariant => (ReferentKind::Invariant, declared),
        LandmarkKind::Mistake => (ReferentKind::Mistake, declared),
        LandmarkKind::Scenario => (ReferentKind::Scenario, declared),
        LandmarkKind::Pool => {
            (contract.map_or(ReferentKind::Pool, |one| pool_kind(one, &name.text)), Role::Pool)
        }
        LandmarkKind::Rule => (ReferentKind::Rule, Role::Use),
        LandmarkKind::Family => (ReferentKind::Family, Role::Use),
        LandmarkKind::Theme => (ReferentKind::Theme, Role::Use),
        LandmarkKind::Verb => (ReferentKind::Verb, Role::Use),
        LandmarkKind::Remark => (ReferentKind::Remark, Role::Use),
        LandmarkKind::Phrasing => (ReferentKind::Phrasing, Role::Use),
        LandmarkKind::Saying => {
            if let Some(contract) = contract {
                let mut reader = TemplateReader::new(contract, TemplateUse::Phrasing(&owner()));
                reader.read_text(&name.span);
                found.0.extend(reader.found);
            }
            return;
        }
        LandmarkKind::Contract | LandmarkKind::Generate | LandmarkKind::Step => return,
    };
    found.add(&name.span, kind, role);
}

pub fn add_mentions(found: &mut Found, contract: &Contract, mentions: Vec<Mention>) {
    for Mention { span, mut referent, ty } in mentions {
        let role = match referent.kind {
            ReferentKind::Local(bound_at) if bound_at == span.range().start => {
                Role::Declaration(span.clone())
            }
            ReferentKind::Pool => {
                referent.kind = pool_kind(contract, &referent.name);
                Role::Pool
            }
            _ => Role::Use,
        };
        found.0.push(Occurrence { span, referent, role, ty });
    }
    for one in found.0.iter_mut().filter(|one| one.ty.is_none()) {
        one.ty = declared_type_of(contract, &one.referent);
    }
}

/// A pool is named for a type, or for all the fields and parameters of one name. If there are several of those, it
/// stands for itself.
fn pool_kind(contract: &Contract, name: &Name) -> ReferentKind {
    if contract.declared_type(name).is_some() {
        return ReferentKind::Type;
    }
    let bears_it = |ty: &Type| ty.fields().iter().any(|field| field.name == *name);
    let mut bearers = BTreeSet::new();
    if bears_it(&contract.shown) {
        bearers.insert(ReferentKind::StateField);
    }
    let records = contract.types.iter().filter(|ty| bears_it(ty)).filter_map(Type::name);
    bearers.extend(records.cloned().map(ReferentKind::Field));
    let drawn =
        contract.routines.iter().filter(|one| one.kind != RoutineKind::Function || one.can_be_asked());
    let routines = drawn.filter(|routine| routine.params.position(name).is_some());
    bearers.extend(routines.map(|routine| ReferentKind::Parameter(routine.name().clone())));
    sole(bearers.into_iter()).unwrap_or(ReferentKind::Pool)
}

fn declared_type_of(contract: &Contract, Referent { kind, name }: &Referent) -> Option<Type> {
    let fields = match kind {
        ReferentKind::Member(owner) => return contract.declared_type(owner).cloned(),
        ReferentKind::Field(owner) => contract.declared_type(owner)?.fields(),
        ReferentKind::Parameter(owner) => &contract.routines[contract.routine(owner)?].params.fields,
        ReferentKind::StateField => match contract.state.iter().find(|field| field.name == *name) {
            Some(field) => return Some(field.ty.clone()),
            None => contract.trace.as_slice(),
        },
        _ => return None,
    };
    fields.iter().find(|field| field.name == *name).map(|field| field.ty.clone())
}
