//! Compiles a suite's own macros, so that its templates can call them.

use minijinja::machinery::ast::Stmt;

use super::Engine;
use super::facts::Facts;
use super::macros::OWN_MACROS;
use super::rewrite::{Quoting, Rewriter, variable_name};
use crate::diagnostic::Diagnostic;
use crate::wording::slot::SURROUNDINGS;
use crate::wording::template_text::TemplateText;

impl Engine {
    pub fn has_own_macro(&self, name: &str) -> bool {
        self.macros.own.contains_key(name)
    }

    pub fn macro_file(&self, name: &str) -> Option<&TemplateText> {
        self.macros.sources.get(name)
    }

    /// Adds a file of macros that the books share. It must be added after the files that it imports.
    pub fn add_shared(&mut self, name: &str, text: &TemplateText) -> Result<(), Diagnostic> {
        let facts = self.add_library(name, text)?;
        self.macros.files.insert(name.into(), facts);
        Ok(())
    }

    /// Adds a book's `macros`. Each gets its own facts, so that one which reads the state does not make the others
    /// count as doing so.
    pub fn add_own_macros(&mut self, text: &TemplateText) -> Result<(), Diagnostic> {
        let whole = self.add_library(OWN_MACROS, text)?;
        let Stmt::Template(tree) = self.parse(text)? else {
            unreachable!("the root of a tree is a template")
        };
        for statement in &tree.children {
            let mut rewriter = Rewriter::new(text, &self.words, Quoting::AsStyled);
            rewriter.statement(statement)?;
            let mut facts = rewriter.facts;
            facts.given = facts.names.intersection(&whole.given).cloned().collect();
            facts.printed_texts.extend(whole.printed_texts.iter().cloned());
            facts.inflects |= whole.inflects;
            let called: Vec<&Facts> =
                facts.names.iter().filter_map(|name| self.macros.own.get(name)).collect();
            called.into_iter().for_each(|other| facts.absorb(other));
            self.macros.absorb_files(&mut facts);
            self.macros
                .own
                .extend(defined_by(statement).into_iter().map(|name| (name.into(), facts.clone())));
        }
        Ok(())
    }

    fn add_library(&mut self, name: &str, text: &TemplateText) -> Result<Facts, Diagnostic> {
        let tree = self.parse(text)?;
        let mut template = self.rewritten(text, Quoting::AsStyled, |rewriter| rewriter.statement(&tree))?;
        let Stmt::Template(tree) = &tree else { unreachable!("the root of a tree is a template") };
        let defined: Vec<&str> = tree.children.iter().flat_map(defined_by).collect();
        if defined.is_empty() {
            let hint = "write one as `{% macro NAME(x) %}…{% endmacro %}`";
            return Err(Diagnostic::at(&text.span(), "this defines no macro").hint(hint));
        }
        self.macros.absorb_files(&mut template.facts);
        template.name = name.into();
        self.macros.sources.insert(name.into(), text.clone());
        Ok(self.compile(template, &[&defined[..], &SURROUNDINGS].concat())?.facts)
    }
}

fn defined_by<'t>(statement: &Stmt<'t>) -> Vec<&'t str> {
    match statement {
        Stmt::Macro(declared) => vec![declared.name],
        Stmt::Set(set) => variable_name(&set.target).into_iter().collect(),
        Stmt::FromImport(import) => import
            .names
            .iter()
            .filter_map(|(own, alias)| variable_name(alias.as_ref().unwrap_or(own)))
            .collect(),
        _ => Vec::new(),
    }
}
