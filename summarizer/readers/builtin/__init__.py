"""The default reader: our own network, learned from answer keys."""
