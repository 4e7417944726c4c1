//! What holds the capsule up, which side of a surface it stays on, and how it gets out of one.

mod burial;
mod one_way;
mod parts;
mod support;
mod turning;
