//! Passes each message to the feature that it asks for.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use lsp_server::{ErrorCode, Notification, Request, Response};
use serde::Deserialize;
use serde_json::json;

use super::analysis::Analysis;
use super::client::{self, Abilities};
use super::cursor::Cursor;
use super::diagnostics::Checker;
use super::documents::{Document, Documents};
use super::positions::{Locator, Position, Range};
use super::project::Project;
use super::{completion, formatting, hints, hover, navigation, outline, quick_fix, rename, uri};
use crate::diagnostic::Diagnostic;
use crate::value::Json;

/// The protocol's number for a server that wants the whole text at each change. One lost message then does no harm.
const WHOLE_TEXTS: u8 = 1;

/// The answer to `initialize`.
pub fn introduction() -> Json {
    json!({
        "serverInfo": {"name": "scenc", "version": env!("CARGO_PKG_VERSION")},
        "capabilities": {
            "textDocumentSync": {"openClose": true, "change": WHOLE_TEXTS, "save": true},
            "completionProvider": {"triggerCharacters": [".", "@"]},
            "hoverProvider": true,
            "definitionProvider": true,
            "referencesProvider": true,
            "documentHighlightProvider": true,
            "renameProvider": {"prepareProvider": true},
            "documentSymbolProvider": true,
            "documentFormattingProvider": true,
            "inlayHintProvider": true,
            "codeActionProvider": {"codeActionKinds": [quick_fix::KIND]},
        },
    })
}

pub struct Server {
    abilities: Abilities,
    documents: Documents,
    checker: Checker,
    /// The projects that each open document belongs to, by its address.
    projects: BTreeMap<String, Vec<Project>>,
    /// An editor sends several requests about each version of a text.
    latest: Option<Analysis>,
}

/// The parameters of the requests, each of which has some of these.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Asked {
    text_document: Address,
    position: Option<Position>,
    range: Option<Range>,
    #[serde(default)]
    new_name: String,
    #[serde(default)]
    context: Json,
}

#[derive(Deserialize)]
struct Address {
    uri: String,
}

/// What a feature is given besides the cursor.
struct Extras<'a> {
    asked: &'a Asked,
    abilities: Abilities,
    documents: &'a Documents,
}

/// Answers a request, or says why it cannot be done.
type Feature = fn(&Cursor, &mut Locator, &Extras) -> Result<Json, String>;

fn feature(method: &str) -> Option<Feature> {
    Some(match method.strip_prefix("textDocument/")? {
        "completion" => |cursor, locator, _| Ok(completion::at(cursor, locator)),
        "hover" => |cursor, locator, extras| Ok(hover::at(cursor, locator, &extras.documents.unsaved())),
        "definition" => |cursor, locator, _| Ok(navigation::definitions(cursor, locator)),
        "references" => |cursor, locator, extras| {
            Ok(navigation::references(cursor, locator, extras.asked.context["includeDeclaration"] != false))
        },
        "documentHighlight" => |cursor, locator, _| Ok(navigation::highlights(cursor, locator)),
        "prepareRename" => |cursor, locator, _| rename::prepare(cursor, locator),
        "rename" => |cursor, locator, extras| {
            rename::rename(cursor, locator, &extras.asked.new_name, &extras.documents.unsaved())
        },
        "documentSymbol" => |cursor, locator, extras| Ok(outline::of(cursor, locator, extras.abilities)),
        "formatting" => |cursor, locator, _| Ok(formatting::edits(cursor, locator)),
        "inlayHint" => |cursor, locator, _| Ok(hints::within(cursor, locator)),
        "codeAction" => |cursor, locator, extras| {
            Ok(quick_fix::offer(cursor, locator, &extras.asked.context["diagnostics"], extras.abilities))
        },
        _ => return None,
    })
}

impl Server {
    pub fn start(params: &Json) -> Result<Server, Diagnostic> {
        let abilities = Abilities::of(&params["capabilities"]);
        let checker = Checker::start(abilities)?;
        Ok(Server {
            abilities,
            documents: Documents::default(),
            checker,
            projects: BTreeMap::new(),
            latest: None,
        })
    }

    pub fn answer(&mut self, Request { id, method, params }: Request) -> Response {
        let refusal = |code: ErrorCode, why: String| Response::new_err(id.clone(), code as i32, why);
        let Some(feature) = feature(&method) else {
            return refusal(ErrorCode::MethodNotFound, format!("scenc does not answer `{method}`"));
        };
        let asked: Asked = match serde_json::from_value(params) {
            Ok(asked) => asked,
            Err(error) => return refusal(ErrorCode::InvalidParams, error.to_string()),
        };
        // A fault in one feature must not take the others from the author.
        match catch_unwind(AssertUnwindSafe(|| self.use_feature(feature, &asked))) {
            Ok(Ok(result)) => Response::new_ok(id, result),
            Ok(Err(why)) => refusal(ErrorCode::RequestFailed, why),
            Err(_) => refusal(ErrorCode::InternalError, format!("`{method}` met a fault in scenc itself")),
        }
    }

    fn use_feature(&mut self, feature: Feature, asked: &Asked) -> Result<Json, String> {
        let address = &asked.text_document.uri;
        let path = uri::to_path(address);
        let projects = self.projects.get(address).cloned().unwrap_or_else(|| self.projects_with(&path));
        let Some(project) = projects.into_iter().next() else { return Ok(Json::Null) };
        let texts = project.read(&self.documents.unsaved());
        self.latest.take_if(|latest| latest.project != project || !latest.texts.are_same(&texts));
        let analysis = self.latest.get_or_insert_with(|| Analysis::new(project, texts));
        let Some(source) = analysis.texts.source_at(&path) else { return Ok(Json::Null) };

        let mut locator = Locator::new(&self.documents);
        let selection = match asked.position.map(|at| Range { start: at, end: at }).or(asked.range) {
            Some(Range { start, end }) => {
                let start = locator.offset(source, start);
                start..locator.offset(source, end).max(start)
            }
            None => 0..source.text.len(),
        };
        let extras = Extras { asked, abilities: self.abilities, documents: &self.documents };
        feature(&Cursor { analysis, source, selection }, &mut locator, &extras)
    }

    pub fn notice(&mut self, Notification { method, params }: Notification) {
        let document = &params["textDocument"];
        let address = document["uri"].as_str().unwrap_or_default();
        match method.as_str() {
            "initialized" if self.abilities.watches_files => watch_files(),
            "textDocument/didOpen" => self.edit(document, std::slice::from_ref(document)),
            "textDocument/didChange" => {
                self.edit(document, params["contentChanges"].as_array().map_or(&[], |all| all))
            }
            "textDocument/didSave" => self.check_around(Some(address)),
            "textDocument/didClose" => {
                self.documents.close(address);
                self.check_around(Some(address));
            }
            "workspace/didChangeWatchedFiles" => self.check_around(None),
            _ => {}
        }
    }

    fn edit(&mut self, document: &Json, changes: &[Json]) {
        let Some(address) = document["uri"].as_str() else { return };
        let path = uri::to_path(address);
        let mut text = self.documents.get(&path).map(|old| old.text.to_string()).unwrap_or_default();
        for change in changes {
            let Some(new_text) = change["text"].as_str() else { continue };
            // Some editors send only the range that changed, whatever the server asked for.
            let replaced =
                Range::deserialize(&change["range"]).map_or(0..text.len(), |Range { start, end }| {
                    let start = start.offset_in(&text);
                    start..end.offset_in(&text).max(start)
                });
            text.replace_range(replaced, new_text);
        }
        let version = document["version"].as_i64().unwrap_or_default();
        self.documents.put(Document { uri: address.into(), path, version, text: text.into() });
        self.check_around(Some(address));
    }

    fn projects_with(&self, path: &Path) -> Vec<Project> {
        Project::all_with(path, &self.documents.unsaved(), self.projects.values().flatten())
    }

    /// Checks what a change to this document bears on, or else everything that is open.
    fn check_around(&mut self, address: Option<&str>) {
        // A change to `suite.yaml` can move other files into a suite or out of it.
        let moves_others = address.is_none_or(|address| address.ends_with(crate::suite::SETTINGS));
        let projects_of = |document: &Document| match self.projects.get(&document.uri) {
            Some(known) if !moves_others && address != Some(&document.uri) => known.clone(),
            _ => self.projects_with(&document.path),
        };
        let now =
            self.documents.iter().map(|document| (document.uri.clone(), projects_of(document))).collect();
        let before = std::mem::replace(&mut self.projects, now);

        let is_concerned = |(other, _): &(&String, _)| moves_others || address == Some(other.as_str());
        let concerned =
            before.iter().chain(&self.projects).filter(is_concerned).flat_map(|(_, projects)| projects);
        for project in concerned.collect::<std::collections::BTreeSet<_>>() {
            let members = self.projects.iter().filter(|(_, projects)| projects.contains(project));
            let mut open: Vec<&str> = members.map(|(member, _)| member.as_str()).collect();
            open.sort_by_key(|member| address != Some(member));
            self.checker.check(project, &open, &self.documents);
        }
    }
}

fn watch_files() {
    let watchers = json!({"watchers": [{"globPattern": "**/*.{scn,yaml,jinja}"}]});
    let method = "workspace/didChangeWatchedFiles";
    let registration = json!({"id": method, "method": method, "registerOptions": watchers});
    client::ask("client/registerCapability", json!({"registrations": [registration]}));
}
