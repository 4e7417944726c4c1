//! Limits on what a small file can make the loader do.

use crate::file::{MOST_BYTES, MOST_TRIANGLES};

/// What is left of one limit.
pub struct Allowance {
    left: usize,
    refusal: String,
}

impl Allowance {
    /// Of [`MOST_BYTES`] in all, for `what`.
    pub fn of_bytes(what: &str) -> Self {
        let refusal = format!("{what} are over the limit of {} MiB", MOST_BYTES >> 20);
        Self { left: MOST_BYTES as usize, refusal }
    }

    /// Of visits to a primitive, an instance, or a vertex for a morph or a skin. Those need add no triangle.
    pub fn of_steps() -> Self {
        let left = 10 * MOST_TRIANGLES;
        Self {
            left,
            refusal: format!(
                "placing, morphing and skinning its meshes is over the limit of {left} steps"
            ),
        }
    }

    pub fn left(&self) -> usize {
        self.left
    }

    pub fn refusal(&self) -> String {
        self.refusal.clone()
    }

    pub fn spend(&mut self, amount: usize) -> Result<(), String> {
        self.left = self.left.checked_sub(amount).ok_or_else(|| self.refusal())?;
        Ok(())
    }
}
