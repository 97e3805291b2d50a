//! Evaluates a pool of a `generate` block, and checks its values.

use super::{Interpreter, Machine};
use crate::check::{Contract, Pool};
use crate::diagnostic::{Diagnostic, Result};
use crate::value::{Value, conform};

/// The values of a pool, which must have at least one. A pool that reads the state gives none here, since it
/// is evaluated at each draw.
pub fn pool_values(contract: &Contract, pool: &Pool) -> Result<Vec<Value>> {
    if pool.reads_state {
        return Ok(Vec::new());
    }
    let name = &pool.name;
    let mut machine = Machine::new(contract, contract.defaults());
    let values = Interpreter::drawing(&mut machine, None).eval(&pool.values);
    let values =
        values.map_err(|fault| fault.explain(&format!("in the pool `{}`", name.text), Some(&name.span)))?;
    let problem = match values.items().iter().find_map(|value| conform(&pool.item, value).err()) {
        Some(mismatch) => mismatch.to_string(),
        None if values.items().is_empty() => "it is empty".into(),
        None => return Ok(values.items().to_vec()),
    };
    let message = format!("the pool `{}` is not usable: {problem}", name.text);
    Err(Diagnostic::at(&name.span, message)
        .hint(format!("list one or more values of `{}`", pool.item))
        .into())
}
