//! What the checker makes of a project's texts, errors and all.

use std::sync::Arc;

use super::index::Index;
use super::project::{Project, Texts};
use crate::check::{CheckedSources, Contract, NameLog, Scenario, check_noting_names};
use crate::diagnostic::{Error, Source};
use crate::syntax::{self, Landmark};

pub struct Analysis {
    pub project: Project,
    pub texts: Texts,
    /// There is none while the project has no contract.
    pub checked: Option<CheckedSources>,
    /// The contract and the scenarios of all the files.
    pub landmarks: Vec<Landmark>,
    pub index: Index,
}

#[derive(Clone, Copy, PartialEq)]
pub enum FileKind {
    Scn,
    Book,
    Macros,
    Settings,
}

impl Analysis {
    pub fn new(project: Project, texts: Texts) -> Analysis {
        let names = NameLog::keeping();
        let checked = check_noting_names(&texts.scenarios, texts.edition, &names, &mut Error::default());
        let landmarks: Vec<Landmark> = texts.scenarios.iter().flat_map(syntax::outline).collect();
        let contract = checked.as_ref().map(|checked| &checked.contract);
        let index = Index::new(&texts, contract, &landmarks, names.take().mentions);
        Analysis { project, texts, checked, landmarks, index }
    }

    pub fn contract(&self) -> Option<&Contract> {
        self.checked.as_ref().map(|checked| &checked.contract)
    }

    /// The contract and the scenarios of this file that can be run, if the contract has no error.
    pub fn runnable_in(&self, source: &Arc<Source>) -> Option<(&Contract, Vec<&Scenario>)> {
        let checked = self.checked.as_ref().filter(|checked| checked.is_sound)?;
        let is_here =
            |one: &&Scenario| one.span.as_ref().is_some_and(|span| Arc::ptr_eq(&span.source, source));
        Some((&checked.contract, checked.scenarios.iter().filter(is_here).collect()))
    }

    pub fn landmarks_in<'a>(&'a self, source: &'a Arc<Source>) -> impl Iterator<Item = &'a Landmark> {
        self.landmarks.iter().filter(move |landmark| Arc::ptr_eq(&landmark.span.source, source))
    }

    pub fn kind_of(&self, source: &Arc<Source>) -> FileKind {
        let is_it = |other: &Arc<Source>| Arc::ptr_eq(source, other);
        if self.texts.scenarios.iter().any(is_it) {
            FileKind::Scn
        } else if self.texts.settings.iter().any(is_it) {
            FileKind::Settings
        } else if self.texts.macros.iter().any(is_it) {
            FileKind::Macros
        } else {
            FileKind::Book
        }
    }
}
