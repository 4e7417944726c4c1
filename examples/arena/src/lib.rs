//! What surefoot's examples, tests and benchmarks share, so that all of them see identical levels
//! and input: built-in levels, level files, both contenders, scripted input and scoring.

pub mod burials;
pub mod courses;
pub mod driver;
pub mod file;
pub mod fuzz;
pub mod handles;
pub mod judge;
pub mod level;
pub mod levels;
pub mod playground;
pub mod score;
pub mod shapes;
pub mod soak;
pub mod spec;
pub mod stage;
pub mod walker;
pub mod wander;

pub use driver::Driver;
pub use level::{Block, Build, Level};
pub use spec::Spec;
pub use stage::Stage;
pub use walker::{Command, Tick, Walker};
