"""From a comment's body to its units: sentences, code, XML and logs, each with its offsets."""
