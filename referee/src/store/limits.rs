//! Limits as files hold them, for `#[serde(with = "limits")]`.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::model::Limits;

/// With `time_ms`, both other times hold the longest wait for a case.
#[derive(Serialize, Deserialize)]
pub struct StoredLimits {
    first_turn_ms: u64,
    turn_ms: u64,
    memory_mb: u64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    time_ms: Option<u64>,
}

impl From<Limits> for StoredLimits {
    fn from(limits: Limits) -> StoredLimits {
        let [first_turn_ms, turn_ms] = [true, false].map(|is_first| limits.wall_ms(is_first));
        let (memory_mb, time_ms) = (limits.memory_mb, limits.cpu_ms());
        StoredLimits { first_turn_ms, turn_ms, memory_mb, time_ms }
    }
}

pub(super) fn serialize<S: Serializer>(limits: &Limits, serializer: S) -> Result<S::Ok, S::Error> {
    StoredLimits::from(*limits).serialize(serializer)
}

pub(super) fn deserialize<'a, D: Deserializer<'a>>(deserializer: D) -> Result<Limits, D::Error> {
    let StoredLimits { first_turn_ms, turn_ms, memory_mb, time_ms } =
        <_>::deserialize(deserializer)?;
    let per_turn = Limits { memory_mb, ..Limits::timed(first_turn_ms, turn_ms) };
    Ok(time_ms.map_or(per_turn, |cpu_ms| Limits::per_case(cpu_ms, memory_mb)))
}
