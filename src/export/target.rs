//! The tools that a release can be exported for, and what each needs.

use crate::delivery::Delivery;
use crate::release::SCORER;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Target {
    /// A task for Inspect
    Inspect,
    /// A task for lm-evaluation-harness
    LmEval,
    /// A task for the Kaggle Benchmarks SDK
    Kaggle,
    /// Requests for the OpenAI Batch API
    Batch,
    /// Croissant metadata, with the rows that it describes
    Croissant,
    /// JSONL of chat messages, for fine-tuning
    Chat,
}

impl Target {
    /// Runs or reads the export, from inside its folder. A batch takes several steps, which its README gives.
    pub fn command(self) -> Option<&'static str> {
        Some(match self {
            Target::Inspect => "inspect eval task.py --model MODEL",
            Target::LmEval => "python run.py --model_args model=MODEL,base_url=URL/chat/completions",
            Target::Kaggle => "python task.py",
            Target::Batch => return None,
            Target::Croissant => "mlcroissant load --jsonld croissant.json --record_set rows --num_records 3",
            Target::Chat => {
                r#"python -c "import datasets; print(datasets.Dataset.from_json('messages.jsonl'))""#
            }
        })
    }

    pub(super) fn purpose(self) -> &'static str {
        match self {
            Target::Inspect => "for Inspect",
            Target::LmEval => "for lm-eval",
            Target::Kaggle => "for Kaggle Benchmarks",
            Target::Batch => "for the OpenAI Batch API",
            Target::Croissant => "as Croissant",
            Target::Chat => "as chat messages",
        }
    }

    pub(super) fn packages(self) -> &'static str {
        match self {
            Target::Inspect => r#""inspect-ai>=0.3.298" openai"#,
            Target::LmEval => r#""lm-eval[api]>=0.4.13""#,
            Target::Kaggle => r#""kaggle-benchmarks>=0.6.2" "hishel[httpx]<2""#,
            Target::Batch => "openai",
            Target::Croissant => "mlcroissant",
            Target::Chat => "datasets",
        }
    }

    /// What `scenc score` is given, from inside the folder.
    pub(super) fn responses(self) -> &'static str {
        match self {
            Target::Inspect | Target::LmEval => "logs",
            Target::Kaggle => ".",
            Target::Batch => "output.jsonl",
            Target::Croissant | Target::Chat => "RESPONSES",
        }
    }

    pub(super) fn takes_conversations(self) -> bool {
        matches!(self, Target::Inspect | Target::Croissant | Target::Chat)
    }

    pub(super) fn python_files(self, deliver: Delivery) -> Vec<(&'static str, &'static str)> {
        let mut files = match self {
            Target::Inspect => vec![
                ("task.py", template!("export/inspect_task.py")),
                ("inspect_replies.py", template!("export/inspect_replies.py")),
            ],
            Target::LmEval => vec![
                ("task.py", template!("export/lm_eval_task.py")),
                ("run.py", template!("export/lm_eval_run.py")),
            ],
            Target::Kaggle => vec![("task.py", template!("export/kaggle_task.py"))],
            Target::Batch | Target::Croissant | Target::Chat => return Vec::new(),
        };
        if deliver.is_conversation() {
            files.push(("inspect_episodes.py", template!("export/inspect_episodes.py")));
        }
        files.push(("scenc_calls.py", template!("export/scenc_calls.py")));
        files.push(("scenc_export.py", template!("export/scenc_export.py")));
        files.push((SCORER, template!("release/strict_scorer.py")));
        files
    }
}
