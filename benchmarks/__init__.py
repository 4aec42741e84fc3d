"""The published figures beside their peers. docs/benchmarks.md says how to run them."""
