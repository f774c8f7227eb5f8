"""One module per format, each with `recognises(source)` and `read(source)`."""
