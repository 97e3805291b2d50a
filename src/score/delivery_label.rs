//! What reports and messages call a delivery.

use crate::delivery::{Delivery, Protocol};
use crate::diagnostic::count;

/// The delivery's name, followed by each setting that is not the default.
pub fn delivery_label(
    Protocol { deliver, steps_per_turn, calls_per_turn, system, shots }: Protocol,
) -> String {
    let has_other_bound = deliver == Delivery::Tools && calls_per_turn != Protocol::default().calls_per_turn;
    let parts = [
        Some(deliver.word().to_string()),
        (steps_per_turn > 1).then(|| format!("{steps_per_turn} steps a turn")),
        has_other_bound.then(|| format!("{} a turn", count(calls_per_turn, "call"))),
        system.then(|| "with a system message".into()),
        (shots > 0).then(|| count(shots, "shot")),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
}
