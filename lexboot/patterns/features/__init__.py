"""The features family, which the `combined` method learns from.

A *unit* is a term in one letter case that matters: `NO` and `no` are two units of the term `no`. Its
*profile* counts where it stands in phrases and the contexts around it.
"""
