"""LexRank over text, code and XML together (Ponzanelli, Mocci and Lanza, 2015). See docs/holirank.md."""
