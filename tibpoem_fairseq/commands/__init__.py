"""The `tibpoem` command. Each module parses, calls and prints; heavy imports wait until a command runs."""
