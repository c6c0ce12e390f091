"""The commands bench, model, study and report. Each has `main(argv) -> int`."""
