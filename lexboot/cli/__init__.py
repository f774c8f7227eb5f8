"""The `lexboot` command. Modules here import their work inside each command, so that --help is instant."""
