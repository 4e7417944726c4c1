//! Faults that people have reported against character controllers, each as a small scene.

mod floors;
mod slopes;
mod steps;
mod traps;
mod walls;
