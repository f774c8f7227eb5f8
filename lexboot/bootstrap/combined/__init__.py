"""The `combined` method. docs/combined.md describes it, and `method.learn` is its outline."""
