"""Large ranked semantic lexicons from a patent corpus and a few seed terms."""
