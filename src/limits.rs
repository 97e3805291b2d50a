//! Bounds on input, set well above real use. `docs/limits.md` lists them.

pub const SOURCE_BYTES: u64 = 16 << 20;
pub const ITEM_BYTES: usize = 8 << 20;
pub const ITEM_TOKENS: usize = 1_000_000;
pub const NAME_BYTES: usize = 256;
pub const YAML_BYTES: u64 = 1 << 20;
pub const YAML_NODES: usize = 100_000;
pub const YAML_EXPANDED_BYTES: usize = 8 << 20;
pub const NESTING: usize = 48;
pub const EXPRESSION_DEPTH: usize = 200;
pub const TYPE_DEPTH: usize = 24;
pub const TYPE_SIZE: usize = 2_000;
pub const DECLARATIONS: usize = 2_000;
pub const LANGUAGES: usize = 64;
pub const STEPS: usize = 100_000;
pub const CHAINED_WRITES: usize = 200;
pub const CALL_DEPTH: usize = 64;
pub const STEP_FUEL: u64 = 20_000_000;
pub const SCENARIO_FUEL: u64 = 2_000_000_000;
pub const STORED_WEIGHT: u64 = 4_000_000;
pub const TEMPLATE_BYTES: usize = 65_536;
pub const TEMPLATE_FUEL: u64 = 200_000;
pub const TEMPLATE_VALUE_PARTS: u64 = 1_000_000;
pub const TEMPLATE_READ_PARTS: u64 = 4_000_000;
pub const RULE_CALLS: usize = 500;
pub const RENDERED_BYTES: usize = 1 << 20;
pub const FRAME_HOLES: usize = 16;
pub const TESTED_BYTES: usize = 64 << 20;
pub const PROMPT_BYTES: usize = 16 << 20;
pub const RECORD_BYTES: usize = 128 << 20;
pub const TABLE_COLUMNS: usize = 16_384;
pub const LINES_ABOVE_HEADER: usize = 20;
pub const JSON_DEPTH: usize = 64;
pub const CALLS_PER_TURN: usize = 10_000;
pub const SHOTS: usize = 256;
pub const ARGUMENT_BYTES: usize = 64 << 10;
pub const TURN_REPLY_BYTES: usize = 1 << 20;
pub const TRANSCRIPT_BYTES: usize = 16 << 20;
pub const MUTANTS: usize = 5_000;
pub const MUTATED_BYTES: usize = 8 << 20;
pub const RUNS: usize = 256;
pub const ERRORS_SHOWN: usize = 100;

/// The largest integer that every JSON reader holds exactly.
pub const MAX_INT: i64 = (1 << 53) - 1;

/// The deepest program that the limits above allow fits in this much stack, unoptimised too.
pub const STACK_BYTES: usize = 128 << 20;
