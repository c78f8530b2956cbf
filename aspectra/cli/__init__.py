"""The `aspectra` command. Commands import what is heavy only when they run."""
